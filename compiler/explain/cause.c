/* The runtime knows that its steps have shrunk to nothing, but not why. Each operation that can be the reason
 * has a *distance*, a function that is 0 at its pole, edge or kink: the divisor of a quotient, or 1 - u^2 for
 * asin(u). The culprit is the operation whose distance, at its present rate, would be 0 soonest. */
#include "explain/cause.h"

#include "expr/calculus.h"
#include "expr/magnitude.h"
#include "expr/rescale.h"
#include "model/places.h"
#include "model/quantity.h"
#include "model/values.h"

#include <string.h>

enum { LONGEST_QUOTE = 60 };

/* A distance below this share of the size of its terms is 0. */
static const double ROUNDING = 0x1p-40;
/* Shares of the run's time within which a distance must reach 0. The second is for a run that is known to
 * have met an edge, or whose method has given up, since that may have been a whole step away. */
static const double SOON = 0x1p-20, WITHIN_A_STEP = 0x1p-5;

typedef struct {
    const hybrid_system *system;
    expr_pool *pool;
    arena *memory;
    const termination *end;
    const ham_point *at;
    expr_list roots;      /* the formulas to search */
    expr_map by_node;     /* the origins */
    expr_map by_argument; /* the same, for operations that derivatives and products turn into others */
} search;

/* An operation, at the run's last point. */
typedef struct {
    const expr *node;
    const written_origin *written;
    bool is_as_written; /* and not derived from that */
    double is_used, value, distance, size, rate;
} suspect;

typedef LIST(suspect) suspect_list;

static bool is_call(const expr *node, builtin call)
{
    return node->kind == EXPR_CALL && node->call == call;
}

/* ---- Where things were written ---- */

static void remember(search *self, const expr *node, const written_origin *written)
{
    if (!expr_map_get(&self->by_node, node))
        expr_map_put(&self->by_node, node, written);
    const bool has_heirs = node->kind == EXPR_POWER || is_call(node, CALL_LOG) || is_call(node, CALL_ABS);
    if (has_heirs && !expr_map_get(&self->by_argument, node->operands[0]))
        expr_map_put(&self->by_argument, node->operands[0], written);
}

/* The operations in a function's body were written in its formal arguments. */
static void remember_call(search *self, const expr *call)
{
    const expr_function *function = call->function;
    const expr_list nodes = expr_nodes(self->memory, &function->body, 1);
    LIST_EACH (const expr *, node, nodes) {
        const written_origin *written = expr_map_get(&self->by_node, *node);
        if (!written && (*node)->kind != EXPR_FUNCTION)
            continue;
        const expr *here =
            expr_substitute(self->pool, *node, function->formals, call->operands, function->arity);
        if (here->kind == EXPR_FUNCTION)
            remember_call(self, here);
        here = expr_inline_functions(self->pool, here);
        for (int i = 0; written && i < (here->kind == EXPR_PRODUCT ? here->count : 1); i++)
            remember(self, here->kind == EXPR_PRODUCT ? here->operands[i] : here, written);
    }
}

static void find_origins(search *self)
{
    LIST_EACH (const written_origin, written, self->system->origins)
        remember(self, written->operation, written);
    const expr_list nodes = expr_nodes(self->memory, self->roots.items, self->roots.count);
    LIST_EACH (const expr *, node, nodes)
        if ((*node)->kind == EXPR_FUNCTION)
            remember_call(self, *node);
}

static suspect suspect_of(const search *self, const expr *node)
{
    const written_origin *written = expr_map_get(&self->by_node, node);
    const bool may_be_heir = node->kind == EXPR_POWER || is_call(node, CALL_SIGN);
    if (written || !may_be_heir)
        return (suspect){.node = node, .written = written, .is_as_written = true};
    return (suspect){.node = node, .written = expr_map_get(&self->by_argument, node->operands[0])};
}

/* ---- Distances. Each function gives NULL for an operation that has none. ---- */

typedef const expr *distance_rule(expr_pool *pool, const expr *node);

static const expr *distance_to_singularity(expr_pool *pool, const expr *node)
{
    const expr *u = node->operands[0], *last = node->operands[node->count - 1], *one = expr_integer(pool, 1);
    if (node->kind == EXPR_POWER)
        return expr_is_integer(last) && fmpq_sgn(&last->number) > 0 ? NULL : u;
    switch (node->call) {
    case CALL_LOG:
    case CALL_CBRT:
        return u;
    case CALL_TAN:
        return expr_call1(pool, CALL_COS, u);
    case CALL_ASIN:
    case CALL_ACOS:
    case CALL_ATANH:
        return expr_sub(pool, one, expr_powi(pool, u, 2));
    case CALL_ACOSH:
        return expr_sub(pool, u, one);
    case CALL_ELLIPK:
    case CALL_ELLIPE:
        return expr_sub(pool, one, u);
    case CALL_ATAN2:
        return expr_dot(pool, node->operands, node->operands, 2);
    default:
        return NULL;
    }
}

static const expr *distance_to_kink(expr_pool *pool, const expr *node)
{
    if (!(node->content & HAS_MOTION))
        return NULL;
    if (is_call(node, CALL_MIN) || is_call(node, CALL_MAX))
        return expr_sub(pool, node->operands[0], node->operands[1]);
    const bool has_kink = is_call(node, CALL_ABS) || is_call(node, CALL_SIGN) || is_call(node, CALL_ATAN2);
    return has_kink ? node->operands[0] : NULL;
}

/* The mantissa of a distance has the same zeros, and does not seem to have one where it underflows. */
static void measure(const search *self, suspect_list suspects, expr_list distances, const expr_map *uses)
{
    enum { NUMBERS = 5 };
    rescaler ranges = rescaler_create(self->pool, NULL, 0);
    expr_list roots = {0};
    for (int i = 0; i < suspects.count; i++) {
        const expr *node = suspects.items[i].node, *distance = expr_mantissa(&ranges, distances.items[i]);
        /* The distance of acosh(1 + x) is x, but has the rounding of 1. */
        const expr *size = expr_add(self->pool, expr_magnitude(self->pool, distance),
                                    expr_integer(self->pool, is_call(node, CALL_ACOSH)));
        const expr *numbers[NUMBERS] = {expr_map_get(uses, node), node, distance, size,
                                        system_rate(self->system, distance)};
        for (int k = 0; k < NUMBERS; k++)
            LIST_PUSH(self->memory, roots, numbers[k]);
    }
    rescaler_clear(&ranges);
    const state_functions all = functions_create(self->system, roots, self->at->par);
    double *values = ARENA_NEW(self->memory, double, roots.count);
    functions_evaluate(&all, self->at->t, self->at->x, values);
    LIST_EACH (suspect, each, suspects) {
        double *const fields[NUMBERS] = {&each->is_used, &each->value, &each->distance, &each->size,
                                         &each->rate};
        for (int k = 0; k < NUMBERS; k++)
            *fields[k] = *values++;
    }
}

static suspect_list find_suspects(search *self, distance_rule *distance_of)
{
    find_origins(self);
    LIST_EACH (const expr *, root, self->roots)
        *root = expr_inline_functions(self->pool, *root);
    const expr_list nodes = expr_nodes(self->memory, self->roots.items, self->roots.count);
    suspect_list suspects = {0};
    expr_list distances = {0};
    LIST_EACH (const expr *, node, nodes) {
        const suspect next = suspect_of(self, *node);
        const expr *distance = next.written ? distance_of(self->pool, *node) : NULL;
        if (distance) {
            LIST_PUSH(self->memory, suspects, next);
            LIST_PUSH(self->memory, distances, distance);
        }
    }
    expr_map uses = expr_uses(self->pool, self->roots.items, self->roots.count);
    measure(self, suspects, distances, &uses);
    expr_map_clear(&uses);
    expr_map_clear(&self->by_node);
    expr_map_clear(&self->by_argument);
    return suspects;
}

/* ---- The choice. A score is less for a likelier culprit, and infinite for none. ---- */

typedef double scoring(const search *self, const suspect *each);

static bool is_at_zero(const suspect *each)
{
    return fabs(each->distance) <= ROUNDING * each->size && isfinite(each->size);
}

static double time_to_zero(const suspect *each)
{
    return fabs(each->distance / each->rate);
}

static double horizon(const termination *end)
{
    const bool is_sure = end->status == HAM_E_DOMAIN || end->trouble[0];
    return (is_sure ? WITHIN_A_STEP : SOON) * fmax(fabs(end->t), fabs(end->t - end->from));
}

static double score_missing_value(const search *self, const suspect *each)
{
    (void)self;
    return !isfinite(each->value) && (each->distance <= 0 || is_at_zero(each)) ? 0 : INFINITY;
}

/* A root may rest on its edge for a whole run, so such a one comes last. */
static double score_singularity(const search *self, const suspect *each)
{
    const termination *end = self->end;
    if (score_missing_value(self, each) == 0)
        return 0;
    const bool approaches = (each->distance > 0) != (each->rate * (end->t < end->from ? -1 : 1) > 0);
    if ((approaches || is_at_zero(each)) && time_to_zero(each) <= horizon(end))
        return time_to_zero(each);
    return is_at_zero(each) && end->status == HAM_E_DOMAIN ? DBL_MAX : INFINITY;
}

static double score_edge(const search *self, const suspect *each)
{
    (void)self;
    return expr_is_root(each->node) && is_at_zero(each) ? 0 : INFINITY;
}

/* Motion sticks where the flow jumps, and to a kink that it has just run into. */
static double score_kink(const search *self, const suspect *each)
{
    const bool has_arrived = time_to_zero(each) <= horizon(self->end);
    if (!has_arrived && !is_at_zero(each))
        return INFINITY;
    return 2 * !is_call(each->node, CALL_SIGN) + !has_arrived;
}

/* Its `node` is NULL if there is none. */
static suspect find_culprit(search *self, distance_rule *distance_of, scoring *score_of)
{
    const suspect_list suspects = find_suspects(self, distance_of);
    suspect best = {0};
    double least = INFINITY;
    LIST_EACH (const suspect, each, suspects) {
        const double score = each->is_used == 1 ? score_of(self, each) : INFINITY;
        if (score < least || (best.node && score == least && each->is_as_written && !best.is_as_written)) {
            best = *each;
            least = score;
        }
    }
    return best;
}

/* ---- Words ---- */

static const char *quote(arena *memory, const written_origin *written)
{
    char *words = span_text(memory, written->where);
    if (strlen(words) <= LONGEST_QUOTE)
        return arena_printf(memory, "%s%s", words, written->indices);
    int length = LONGEST_QUOTE;
    while ((words[length] & 0xC0) == 0x80) /* inside a character of UTF-8 */
        length--;
    return arena_printf(memory, "%.*s...%s", length, words, written->indices);
}

static const char *edge_of(const expr *operation)
{
    if (is_call(operation, CALL_ASIN) || is_call(operation, CALL_ACOS) || is_call(operation, CALL_ATANH))
        return "1 or -1";
    const bool is_one =
        is_call(operation, CALL_ACOSH) || is_call(operation, CALL_ELLIPK) || is_call(operation, CALL_ELLIPE);
    return is_one ? "1" : "0";
}

static cause describe_singularity(arena *memory, suspect culprit)
{
    if (!culprit.node)
        return (cause){0};
    const written_origin *written = culprit.written;
    const expr *operation = written->operation;
    const char *name = quote(memory, written),
               *verb = isnan(culprit.value) && !is_at_zero(&culprit) ? "is beyond" : "reaches";
    const bool is_cotangent_or_like =
        operation->kind == EXPR_POWER && expr_is_integer(operation->operands[1]);
    const char *words;
    if (written->kind == ORIGIN_DIVISION)
        words = arena_printf(memory, "division by zero, as the divisor %s %s 0", name, verb);
    else if (written->kind == ORIGIN_POWER)
        words = arena_printf(memory, "the base of the power %s %s 0", name, verb);
    else if (is_cotangent_or_like || is_call(operation, CALL_TAN))
        words = arena_printf(memory, "%s reaches a pole", name);
    else
        words = arena_printf(memory, "the argument of %s %s %s", name, verb, edge_of(operation));
    return (cause){written->where, words};
}

/* ---- The formulas to search ---- */

static search search_create(const hybrid_system *system, const termination *end, const ham_point *at)
{
    return (search){.system = system, .pool = system->pool, .memory = system->memory, .end = end, .at = at};
}

static void add_root(search *self, const expr *root)
{
    if (root)
        LIST_PUSH(self->memory, self->roots, root);
}

/* The flow alone would not do: the derivative of asin(x) no longer holds it. */
static void add_dynamics(search *self)
{
    add_root(self, self->system->generator.formula.value);
    LIST_EACH (const constraint, each, self->system->constraints)
        add_root(self, each->written.value);
    LIST_EACH (const variable, each, self->system->state)
        add_root(self, each->flow);
}

static void add_surfaces(search *self)
{
    LIST_EACH (const surface, each, self->system->surfaces)
        add_root(self, each->level.value);
    for (int i = 0; i < self->end->blamed_count && i < MAX_BLAMED; i++) {
        if (self->end->blamed[i] >= self->system->surfaces.count)
            continue;
        LIST_EACH (const assignment, entry, self->system->surfaces.items[self->end->blamed[i]].map)
            add_root(self, entry->formula.value);
    }
}

cause cause_of_singularity(const hybrid_system *system, const termination *end, const ham_point *at)
{
    search self = search_create(system, end, at);
    add_dynamics(&self);
    add_surfaces(&self);
    return describe_singularity(self.memory, find_culprit(&self, distance_to_singularity, score_singularity));
}

cause cause_of_missing_normal(const hybrid_system *system, const termination *end, const ham_point *at)
{
    search self = search_create(system, end, at);
    for (int i = 0; i < end->blamed_count && i < MAX_BLAMED; i++)
        if (end->blamed[i] < system->surfaces.count && system->surfaces.items[end->blamed[i]].is_wall)
            add_root(&self, system->surfaces.items[end->blamed[i]].level.value);
    cause found = describe_singularity(self.memory, find_culprit(&self, distance_to_singularity, score_edge));
    if (found.words)
        found.words = arena_printf(self.memory, "the gap has no gradient where %s", found.words);
    return found;
}

cause cause_of_missing_value(const hybrid_system *system, const termination *end, const ham_point *at,
                             int place)
{
    const expr *value = system->quantities.items[place].term.formula.value;
    const cause of_table = cause_of_missing_entry(system, value, at);
    if (of_table.words)
        return of_table;
    search self = search_create(system, end, at);
    add_root(&self, value);
    return describe_singularity(self.memory,
                                find_culprit(&self, distance_to_singularity, score_missing_value));
}

cause cause_of_kink(const hybrid_system *system, const termination *end, const ham_point *at)
{
    search self = search_create(system, end, at);
    add_dynamics(&self);
    const suspect culprit = find_culprit(&self, distance_to_kink, score_kink);
    return culprit.node ? (cause){culprit.written->where, quote(self.memory, culprit.written)} : (cause){0};
}
