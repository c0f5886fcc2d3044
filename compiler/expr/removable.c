/* A quotient that is 0/0 and does not simply cancel holds a function such as sin or exp, whose argument u is
 * 0 there. So each such argument at which a divisor vanishes is tried as a centre.
 *
 * The terms of a derivative, such as cos(x)/x - sin(x)/x^2, have poles that cancel only in their sum. So from
 * the leaves up, each sum and product with such a divisor is separated into terms cofactor*g(u). If no g has
 * a pole, which exact arithmetic decides, each becomes a choice between itself and its Taylor polynomial. */
#include "expr/removable.h"

#include "expr/laurent.h"
#include "expr/separate.h"
#include "expr/squares.h"
#include "expr/walk.h"

typedef struct {
    remover *owner;
    const expr *argument;
    separator terms, all_terms; /* the second finds more that cancels, but makes longer formulas */
    expr_map filled;            /* function -> what stands for it */
    expr_map functions;         /* the same, the other way round */
    bool is_filled;
} centre;

typedef LIST(centre *) centre_list;

struct remover {
    expr_pool *pool;
    arena *memory;
    const expr *symbol; /* of the functions, at all centres */
    expr_map has_pole;  /* by function */
    centre_list centres;
    expr_map by_argument; /* without its number -> its centre */
    expr_map by_part;     /* a call, or a moving factor of an argument -> centre_list */
    expr_map poles;       /* node -> the centre_list at which a divisor in it vanishes */
    expr_map seams, done;
    expr_list seams_with_poles; /* those whose arguments may have any */
};

static bool is_quotient(const expr *node)
{
    return node->kind == EXPR_POWER && (node->content & HAS_MOTION) &&
           node->operands[1]->kind == EXPR_NUMBER && fmpq_sgn(&node->operands[1]->number) < 0;
}

static bool is_among(const centre *at, const centre_list *list)
{
    LIST_EACH (centre *const, each, *list)
        if (*each == at)
            return true;
    return false;
}

static void include(const remover *pass, centre_list *list, const centre_list *more)
{
    for (int i = 0; more && i < more->count; i++)
        if (!is_among(more->items[i], list))
            LIST_PUSH(pass->memory, *list, more->items[i]);
}

/* ---- Finding the poles ---- */

static bool has_pole(remover *pass, const expr *function)
{
    if (expr_map_get_index(&pass->has_pole, function) < 0)
        expr_map_put_index(&pass->has_pole, function, laurent_order(function) < 0);
    return expr_map_get_index(&pass->has_pole, function);
}

/* A divisor can vanish at a centre only if it holds a call of that argument, or shares a factor with it. */
static void find_poles_of_quotient(remover *pass, const expr *quotient, centre_list *poles)
{
    const expr_list parts[] = {moving_bases(pass->memory, standard_product(pass->pool, quotient)),
                               expr_nodes(pass->memory, &quotient, 1)};
    centre_list suspects = {0};
    for (int k = 0; k < COUNT_OF(parts); k++)
        LIST_EACH (const expr *const, part, parts[k])
            if (k == 0 || (*part)->kind == EXPR_CALL)
                include(pass, &suspects, expr_map_get(&pass->by_part, *part));
    LIST_EACH (centre *, at, suspects) {
        const expr *function = separate_function(&(*at)->terms, quotient);
        if (function && has_pole(pass, function))
            LIST_PUSH(pass->memory, *poles, *at);
    }
}

static const centre_list *poles_of(remover *pass, const expr *node)
{
    static const centre_list none;
    if (!(node->content & HAS_MOTION) ||
        (node->kind != EXPR_SUM && node->kind != EXPR_PRODUCT && node->kind != EXPR_POWER))
        return &none;
    centre_list *poles = expr_map_get(&pass->poles, node);
    if (poles)
        return poles;
    poles = ARENA_NEW(pass->memory, centre_list, 1);
    if (is_quotient(node))
        find_poles_of_quotient(pass, node, poles);
    for (int i = 0; i < node->count && !is_quotient(node); i++)
        include(pass, poles, poles_of(pass, node->operands[i]));
    expr_map_put(&pass->poles, node, poles);
    return poles;
}

static bool divides(const centre *at, const expr *node)
{
    return is_among(at, poles_of(at->owner, node));
}

/* ---- Filling ---- */

static bool holds_quotient(arena *memory, const expr *function)
{
    const expr_list nodes = expr_nodes(memory, &function, 1);
    LIST_EACH (const expr *, node, nodes)
        if ((*node)->kind == EXPR_POWER && !expr_is_arithmetic(*node))
            return true;
    return false;
}

static bool is_polynomial(arena *memory, const expr *f)
{
    const expr_list nodes = expr_nodes(memory, &f, 1);
    LIST_EACH (const expr *const, node, nodes)
        if (((*node)->content & HAS_MOTION) && (*node)->count > 0 && !expr_is_arithmetic(*node))
            return false;
    return true;
}

/* g(u), or NULL if g has no polynomial that serves. */
static const expr *fill_anew(centre *at, const expr *function)
{
    expr_pool *pool = at->terms.pool;
    const expr *written = expr_substitute(pool, function, &at->terms.symbol, &at->argument, 1);
    approximation near;
    if (!holds_quotient(at->terms.memory, function))
        return written;
    if (!laurent_approximate(pool, function, at->argument, &near))
        return NULL;
    /* Equal comparisons are one node, and share a kink. So the seam lies just inside the radius, at no number
     * that a model would have for a jump or a corner of its own. */
    const expr *bound =
        expr_mul(pool, expr_ratio(pool, 1000000007, 1L << 30), expr_powi(pool, near.radius, 2));
    const expr *seam = expr_compare(pool, EXPR_LESS, expr_powi(pool, at->argument, 2), bound);
    const expr *choice = expr_if(pool, seam, near.value, written);
    if (expr_map_add(&at->owner->seams, seam) && !is_polynomial(at->terms.memory, at->argument))
        LIST_PUSH(at->terms.memory, at->owner->seams_with_poles, seam);
    expr_map_put(&at->functions, choice, function);
    return choice;
}

static const expr *fill(centre *at, const expr *function)
{
    const expr *result = expr_map_get(&at->filled, function);
    if (!result) {
        result = fill_anew(at, function);
        expr_map_put(&at->filled, function, result);
    }
    return result;
}

static bool is_free_of_poles(const centre *at, separated terms)
{
    LIST_EACH (const separated_term, term, terms)
        if (divides(at, term->cofactor) || has_pole(at->owner, term->function))
            return false;
    return true;
}

/* The factors under the node that have no pole, and that the separator takes apart. */
static void list_factors(centre *at, separator *pass, const expr *node, expr_map *seen, expr_list *factors)
{
    for (int i = 0; i < node->count && !is_quotient(node); i++) {
        const expr *part = node->operands[i];
        if (!(part->content & HAS_MOTION) || part->count == 0 || !expr_map_add(seen, part))
            continue;
        const separated terms = separate(pass, part);
        if (node->kind == EXPR_PRODUCT && !divides(at, part) &&
            (terms.count > 1 || terms.items[0].function->kind != EXPR_NUMBER))
            LIST_PUSH(pass->memory, *factors, part);
        if (part->kind == EXPR_SUM || part->kind == EXPR_PRODUCT || part->kind == EXPR_POWER)
            list_factors(at, pass, part, seen, factors);
    }
}

/* Terms with no pole, or none. A factor that is multiplied out loses its digits where it is small, as
 * (x - a)^6 does, and a steep one shrinks the radius. So each stays whole, unless a pole would then be left.
 */
static separated separate_sparingly(centre *at, separator *pass, const expr *node)
{
    separated best = separate(pass, node);
    if (!is_free_of_poles(at, best))
        return (separated){0};
    expr_map seen = {0}, whole = {0};
    expr_list factors = {0};
    list_factors(at, pass, node, &seen, &factors);
    LIST_EACH (const expr *, factor, factors) {
        separator trial = *pass;
        trial.whole = &whole;
        trial.done = (expr_map){0};
        trial.work = 0;
        expr_map_put(&whole, *factor, *factor);
        const separated terms = separate(&trial, node);
        if (is_free_of_poles(at, terms))
            best = terms;
        else
            expr_map_put(&whole, *factor, NULL);
        expr_map_clear(&trial.done);
    }
    expr_map_clear(&seen);
    expr_map_clear(&whole);
    return best;
}

/* The sum of the filled terms, or NULL if a pole is left. */
static const expr *fill_terms(centre *at, separator *pass, const expr *node)
{
    const separated terms = separate_sparingly(at, pass, node);
    if (terms.count == 0)
        return NULL;
    expr_list filled = {0};
    LIST_EACH (const separated_term, term, terms) {
        const expr *function = fill(at, term->function);
        if (!function)
            return NULL;
        LIST_PUSH(at->terms.memory, filled, expr_mul(at->terms.pool, term->cofactor, function));
    }
    return expr_sum(at->terms.pool, filled.items, filled.count);
}

static const expr *fill_centre(centre *at, const expr *node)
{
    expr_pool *pool = at->terms.pool;
    if (!divides(at, node))
        return node;
    expr_list singular = {0}, regular = {0};
    for (int i = 0; node->kind == EXPR_SUM && i < node->count; i++) {
        expr_list *kind = divides(at, node->operands[i]) ? &singular : &regular;
        LIST_PUSH(at->terms.memory, *kind, node->operands[i]);
    }
    const expr *part = singular.count > 0 ? expr_sum(pool, singular.items, singular.count) : node;
    const expr *filled = fill_terms(at, &at->terms, part);
    if (!filled)
        filled = fill_terms(at, &at->all_terms, part);
    if (!filled)
        return node;
    at->is_filled = true;
    return expr_add(pool, filled, expr_sum(pool, regular.items, regular.count));
}

static const expr *fill_node(void *pass, const expr *node)
{
    const centre_list poles = node->kind == EXPR_POWER ? (centre_list){0} : *poles_of(pass, node);
    LIST_EACH (centre *, at, poles)
        node = fill_centre(*at, node);
    return node;
}

/* A run follows each kink, in a branch that is not taken too. But a model may have that branch to keep away
 * from a pole of the argument, so such a seam reads its argument only where its quotient is used. */
static const expr *guard_seams(remover *pass, const expr *f)
{
    expr_pool *pool = pass->pool;
    expr_map uses = expr_uses(pool, &f, 1), guarded = {0};
    LIST_EACH (const expr *, seam, pass->seams_with_poles) {
        const expr *use = expr_map_get(&uses, *seam), *const *sides = (*seam)->operands;
        if (!use || use->kind == EXPR_TRUE)
            continue;
        const expr *square = expr_if(pool, use, sides[0], expr_integer(pool, 0));
        const expr *condition = expr_compare(pool, EXPR_LESS, square, sides[1]);
        expr_map_put(&guarded, *seam, condition);
        expr_map_add(&pass->seams, condition);
    }
    f = expr_replace(pool, f, &guarded);
    expr_map_clear(&uses);
    expr_map_clear(&guarded);
    return f;
}

const expr *remove_singularities(remover *pass, const expr *f)
{
    if (pass->centres.count > 0)
        f = expr_rewrite(pass->pool, f, HAS_MOTION, fill_node, pass, &pass->done);
    return pass->seams_with_poles.count > 0 ? guard_seams(pass, f) : f;
}

bool remover_is_seam(const remover *pass, const expr *condition)
{
    return expr_map_get(&pass->seams, condition) != NULL;
}

bool remover_has_filled(remover *pass, const expr *divisor)
{
    if (pass->seams.count == 0)
        return false;
    const centre_list *poles = poles_of(pass, expr_powi(pass->pool, divisor, -1));
    LIST_EACH (centre *const, at, *poles)
        if ((*at)->is_filled)
            return true;
    return false;
}

/* ---- Listing the centres ---- */

static void index_centre(remover *pass, const expr *part, centre *at)
{
    if (!expr_map_get(&pass->by_part, part))
        expr_map_put(&pass->by_part, part, ARENA_NEW(pass->memory, centre_list, 1));
    include(pass, expr_map_get(&pass->by_part, part), &(centre_list){&at, 1, 1});
}

static centre *add_centre(remover *pass, const expr *argument)
{
    const expr *multiple = standard_product(pass->pool, argument), *number;
    const expr *key = expr_split_coefficient(pass->pool, multiple, &number);
    centre *at = expr_map_get(&pass->by_argument, key);
    if (at)
        return at;
    at = ARENA_NEW(pass->memory, centre, 1);
    const separator terms = {.pool = pass->pool,
                             .memory = pass->memory,
                             .symbol = pass->symbol,
                             .multiple = multiple,
                             .defined = &at->functions};
    *at = (centre){.owner = pass, .argument = argument, .terms = terms, .all_terms = terms};
    at->all_terms.expands_all = true;
    LIST_PUSH(pass->memory, pass->centres, at);
    expr_map_put(&pass->by_argument, key, at);
    const expr_list bases = moving_bases(pass->memory, multiple);
    LIST_EACH (const expr *, base, bases)
        index_centre(pass, *base, at);
    return at;
}

/* The even powers of a root have values where the root has none. A seam and a polynomial in such an argument
 * would let the motion out of the domain, and beyond the radius too. */
static bool hides_edge(const expr *argument)
{
    bool hides = argument->kind == EXPR_POWER && !expr_is_integer(argument->operands[1]) &&
                 (argument->operands[0]->content & HAS_MOTION) &&
                 !expr_is_plainly_nonnegative(argument->operands[0]);
    for (int i = 0; argument->kind == EXPR_PRODUCT && i < argument->count; i++)
        hides |= hides_edge(argument->operands[i]);
    return hides;
}

/* A run passes a pole in the argument of atan, but could not follow a seam through it. */
static bool may_pass_pole(arena *memory, const expr *call)
{
    const expr_list nodes = call->call == CALL_ATAN ? expr_nodes(memory, call->operands, 1) : (expr_list){0};
    LIST_EACH (const expr *const, node, nodes)
        if (is_quotient(*node) || expr_is_call(*node, CALL_TAN))
            return true;
    return false;
}

static void add_centres(remover *pass, const expr *call)
{
    if (may_pass_pole(pass->memory, call))
        return;
    const expr *argument = call->operands[0], *origin = expr_integer(pass->pool, call->call == CALL_LOG);
    const expr *offset = expr_sub(pass->pool, argument, origin);
    if (!hides_edge(offset))
        index_centre(pass, call, add_centre(pass, offset));
    /* An arc that turns by b, from the heading a, has (sin(a + b) - sin(a))/b. */
    for (int i = 0; argument->kind == EXPR_SUM && i < argument->count; i++)
        if ((argument->operands[i]->content & HAS_MOTION) && !hides_edge(argument->operands[i]))
            add_centre(pass, argument->operands[i]);
}

remover *remover_create(expr_pool *pool, const expr *const *roots, int count)
{
    arena *memory = arena_create();
    remover *pass = ARENA_NEW(memory, remover, 1);
    *pass = (remover){.pool = pool, .memory = memory, .symbol = expr_new_symbol(pool, "u", HAS_AUXILIARY)};
    const expr_list nodes = expr_nodes(memory, roots, count);
    bool has_quotient = false;
    LIST_EACH (const expr *, node, nodes)
        has_quotient |= is_quotient(*node);
    LIST_EACH (const expr *, node, nodes)
        if (has_quotient && ((*node)->content & HAS_MOTION) && (*node)->kind == EXPR_CALL &&
            laurent_knows((*node)->call))
            add_centres(pass, *node);
    return pass;
}

void remover_destroy(remover *pass)
{
    LIST_EACH (centre *, at, pass->centres) {
        expr_map_clear(&(*at)->terms.done);
        expr_map_clear(&(*at)->all_terms.done);
        expr_map_clear(&(*at)->filled);
        expr_map_clear(&(*at)->functions);
    }
    expr_map *const maps[] = {&pass->has_pole, &pass->by_argument, &pass->by_part,
                              &pass->poles,    &pass->seams,       &pass->done};
    for (int i = 0; i < COUNT_OF(maps); i++)
        expr_map_clear(maps[i]);
    arena_destroy(pass->memory);
}

void remove_singularities_of_all(expr_pool *pool, const expr **each, int count)
{
    for (int i = 0; i < count; i++)
        each[i] = expr_inline_functions(pool, each[i]);
    remover *pass = remover_create(pool, each, count);
    for (int i = 0; i < count; i++)
        each[i] = remove_singularities(pass, each[i]);
    remover_destroy(pass);
}
