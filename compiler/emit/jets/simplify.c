/* An expression is taken as a polynomial in velocities, sines and cosines. Each of its other parts is hidden
 * behind a symbol. So is a sum such as x - 1000, whose square would lose digits if it were multiplied out.
 * Each shorter polynomial leaves a lemma for the kernel: that it is equal, whatever values those symbols
 * have.
 *
 * Entries of a mass matrix often turn out to be 0. An unknown that is then coupled to no other leaves its
 * implicit block, and becomes a quotient. */
#include "emit/jets/simplify.h"

#include "expr/calculus.h"
#include "expr/squares.h"

/* The work is counted, so that the code is the same on every machine. */
enum { MOST_WORK = 40000, MOVES = HAS_MOTION | HAS_AUXILIARY };

simplifier simplifier_create(const ode *equations)
{
    simplifier pass = {.model = equations->model,
                       .identities = {equations->pool, equations->memory, MOST_WORK, {0}}};
    LIST_EACH (const variable, each, equations->model->system->state)
        if (each->kind == VARIABLE_VELOCITY || each->kind == VARIABLE_ANGULAR_VELOCITY)
            expr_map_add(&pass.velocities, each->symbol);
    return pass;
}

void simplifier_clear(simplifier *pass)
{
    expr_map *maps[] = {&pass->identities.expanded, &pass->done,   &pass->as_polynomial, &pass->meanings,
                        &pass->velocities,          &pass->turning};
    for (int i = 0; i < COUNT_OF(maps); i++)
        expr_map_clear(maps[i]);
}

/* ---- The parts that are not polynomials ---- */

static bool is_uncoupled(const expr *matrix, int row)
{
    const int size = expr_matrix_size(matrix);
    for (int column = 0; column < size; column++)
        if (column != row && !expr_is_zero(matrix->operands[row * size + column]))
            return false;
    return matrix->index == size;
}

static const expr *simplified_entry(simplifier *pass, const expr *entry)
{
    expr_pool *pool = pass->model->pool;
    const expr *solution = entry->operands[0], *written = solution->operands[0];
    const expr *matrix = simplified(pass, written);
    const int size = expr_matrix_size(matrix);
    if (is_uncoupled(matrix, entry->index))
        return expr_div(pool, simplified(pass, solution->operands[1 + entry->index]),
                        simplified_divisor(pass, written->operands[entry->index * (size + 1)]));
    int *kept = ARENA_NEW(pass->identities.memory, int, size), count = 0, place = 0;
    for (int i = 0; i < size; i++) {
        place = i == entry->index ? count : place;
        if (!is_uncoupled(matrix, i))
            kept[count++] = i;
    }
    const expr **entries = ARENA_NEW(pass->identities.memory, const expr *, count *count);
    const expr **z = ARENA_NEW(pass->identities.memory, const expr *, count);
    for (int i = 0; i < count * count; i++)
        entries[i] = matrix->operands[kept[i / count] * size + kept[i % count]];
    for (int i = 0; i < count; i++)
        z[i] = simplified(pass, solution->operands[1 + kept[i]]);
    expr_solve(pool, expr_matrix(pool, entries, count, matrix->index - (size - count)), z, z);
    return z[place];
}

/* The arguments of roots and calls stay as they are, since event functions follow those. */
static const expr *simplified_within(simplifier *pass, const expr *node)
{
    expr_pool *pool = pass->model->pool;
    if (node->kind == EXPR_ENTRY)
        return simplified_entry(pass, node);
    if (node->kind == EXPR_POWER && expr_is_integer(node->operands[1]))
        return expr_pow(pool, simplified_divisor(pass, node->operands[0]), node->operands[1]);
    if (node->kind != EXPR_IF && node->kind != EXPR_MATRIX)
        return node;
    const expr **operands = ARENA_NEW(pass->identities.memory, const expr *, node->count);
    for (int i = 0; i < node->count; i++)
        operands[i] = simplified(pass, node->operands[i]);
    return expr_rebuild(pool, node, operands);
}

/* ---- From an expression to a polynomial ---- */

static const expr *hide(simplifier *pass, const expr *meaning)
{
    const expr *symbol = expr_map_get(&pass->as_polynomial, meaning);
    if (meaning->count == 0 || is_sine_or_cosine(meaning))
        return meaning;
    if (symbol && symbol->kind == EXPR_SYMBOL)
        return symbol;
    symbol = expr_new_symbol(pass->model->pool, "a part",
                             meaning->content & MOVES ? HAS_AUXILIARY : HAS_PARAMETER);
    expr_map_put(&pass->as_polynomial, meaning, symbol);
    expr_map_put(&pass->meanings, symbol, meaning);
    LIST_PUSH(pass->identities.memory, pass->hidden, meaning);
    return symbol;
}

static const expr *revealed(simplifier *pass, const expr *polynomial)
{
    return expr_replace(pass->model->pool, polynomial, &pass->meanings);
}

static const expr *as_polynomial(simplifier *pass, const expr *node);

static const expr *sum_as_polynomial(simplifier *pass, const expr *sum)
{
    expr_pool *pool = pass->model->pool;
    expr_list open = {0}, closed = {0};
    bool turns = false;
    for (int i = 0; i < sum->count; i++) {
        const expr *part = as_polynomial(pass, sum->operands[i]);
        const bool has_angle = expr_map_get(&pass->turning, part) != NULL;
        expr_list *kind = has_angle || expr_map_get(&pass->velocities, part) ? &open : &closed;
        LIST_PUSH(pass->identities.memory, *kind, part);
        turns |= has_angle;
    }
    const expr *rest = expr_sum(pool, closed.items, closed.count);
    if (closed.count > 1)
        rest = hide(pass, revealed(pass, rest));
    const expr *whole = expr_add(pool, expr_sum(pool, open.items, open.count), rest);
    if (turns)
        expr_map_add(&pass->turning, whole);
    else if (open.count > 0)
        expr_map_add(&pass->velocities, whole);
    return whole;
}

/* A sum is multiplied out only up to its square, and never where it is a velocity less an offset. */
static bool stays_whole(simplifier *pass, const expr *power)
{
    const expr *base = as_polynomial(pass, power->operands[0]);
    bool has_offset = false;
    for (int i = 0; base->kind == EXPR_SUM && !expr_map_get(&pass->turning, base) && i < base->count; i++)
        has_offset |= !expr_map_get(&pass->velocities, base->operands[i]);
    return base->kind == EXPR_SUM && (has_offset || power->operands[1] != expr_integer(pass->model->pool, 2));
}

static const expr *product_as_polynomial(simplifier *pass, const expr *product)
{
    const expr **factors = ARENA_NEW(pass->identities.memory, const expr *, product->count);
    for (int i = 0; i < product->count; i++)
        factors[i] = as_polynomial(pass, product->operands[i]);
    const expr *whole = expr_rebuild(pass->model->pool, product, factors);
    for (int i = 0; i < product->count; i++) {
        if (expr_map_get(&pass->turning, factors[i]))
            expr_map_add(&pass->turning, whole);
        if (expr_map_get(&pass->velocities, factors[i]))
            expr_map_add(&pass->velocities, whole);
    }
    return whole;
}

static const expr *as_polynomial(simplifier *pass, const expr *node)
{
    const expr *result = expr_map_get(&pass->as_polynomial, node);
    if (result)
        return result;
    if (is_sine_or_cosine(node))
        expr_map_add(&pass->turning, node);
    if (node->count == 0 || is_sine_or_cosine(node))
        return node;
    if (!expr_is_arithmetic(node) || (node->kind == EXPR_POWER && stays_whole(pass, node)))
        result = hide(pass, simplified_within(pass, node));
    else
        result = (node->kind == EXPR_SUM ? sum_as_polynomial : product_as_polynomial)(pass, node);
    expr_map_put(&pass->as_polynomial, node, result);
    return result;
}

/* ---- The choice ---- */

static int count_products(simplifier *pass, const expr *polynomial)
{
    const expr_list nodes = expr_nodes(pass->identities.memory, &polynomial, 1);
    int count = 0;
    pass->identities.work_left -= nodes.count / 4;
    LIST_EACH (const expr *, node, nodes) {
        int moving = 0;
        for (int i = 0; (*node)->kind == EXPR_PRODUCT && i < (*node)->count; i++)
            moving += ((*node)->operands[i]->content & MOVES) != 0;
        count += moving > 1 ? moving - 1 : (*node)->kind == EXPR_POWER && ((*node)->content & MOVES);
    }
    return count;
}

static const expr *shortened(simplifier *pass, const expr *node, bool may_cancel)
{
    const expr *written = as_polynomial(pass, node);
    if (!expr_is_arithmetic(written) || pass->identities.work_left < 0)
        return revealed(pass, written);
    const expr *found = trigonometry_shorten(&pass->identities, written);
    const bool is_better =
        pass->identities.work_left >= 0 &&
        (expr_is_zero(found) || count_products(pass, found) < count_products(pass, written)) &&
        (may_cancel || found->kind != EXPR_SUM || !(found->content & MOVES) ||
         expr_is_sum_of_squares(found, MOVES));
    if (is_better)
        LIST_PUSH(pass->identities.memory, pass->lemmas, expr_sub(pass->model->pool, written, found));
    return revealed(pass, is_better ? found : written);
}

/* Divisors stay outside, and are not multiplied into each term. */
static const expr *simplified_quotient(simplifier *pass, const expr *node)
{
    expr_pool *pool = pass->model->pool;
    expr_list above = {0}, below = {0};
    for (int i = 0; node->kind == EXPR_PRODUCT && i < node->count; i++) {
        const expr *factor = node->operands[i];
        if (factor->kind == EXPR_POWER && !expr_is_arithmetic(factor))
            LIST_PUSH(pass->identities.memory, below, shortened(pass, factor, true));
        else
            LIST_PUSH(pass->identities.memory, above, factor);
    }
    const expr *numerator = below.count > 0 ? expr_product(pool, above.items, above.count) : node;
    return expr_mul(pool, shortened(pass, numerator, true), expr_product(pool, below.items, below.count));
}

const expr *simplified(simplifier *pass, const expr *node)
{
    const expr *result = expr_map_get(&pass->done, node);
    if (result || pass->identities.work_left < 0)
        return result ? result : node;
    result = node->kind == EXPR_MATRIX || expr_is_condition(node) ? simplified_within(pass, node)
                                                                  : simplified_quotient(pass, node);
    expr_map_put(&pass->done, node, result);
    return result;
}

const expr *simplified_divisor(simplifier *pass, const expr *node)
{
    return shortened(pass, node, false);
}

bool simplifier_finish(const simplifier *pass, ode *equations)
{
    if (pass->identities.work_left < 0)
        return false;
    LIST_EACH (const expr *, each, pass->lemmas)
        LIST_PUSH(equations->memory, equations->lemmas, *each);
    const expr_list roots = ode_expressions(equations);
    const expr_list kept = expr_nodes(equations->memory, roots.items, roots.count);
    const expr_list needed = expr_nodes(equations->memory, pass->hidden.items, pass->hidden.count);
    expr_map conditions = {0};
    LIST_EACH (const expr *, node, kept)
        expr_map_add(&conditions, expr_own_domain(equations->pool, *node));
    bool has_all = !expr_map_get(&conditions, expr_truth(equations->pool, false));
    LIST_EACH (const expr *, node, needed)
        has_all &= expr_map_get(&conditions, expr_own_domain(equations->pool, *node)) != NULL;
    expr_map_clear(&conditions);
    return has_all;
}

ode *ode_simplify(const ode *equations)
{
    if (equations->model->system->form != FORM_LAGRANGIAN)
        return NULL;
    simplifier pass = simplifier_create(equations);
    ode *copy = ode_copy(equations);
    LIST_EACH (unknown, each, copy->unknowns)
        each->rate = simplified(&pass, each->rate);
    LIST_EACH (const expr *, residual, copy->forces[0].residuals)
        *residual = simplified(&pass, *residual);
    if (plan_count(equations->model, HAM_RANK_MONITOR) > 0) {
        const expr **monitor = &copy->functions.items[copy->functions.count - 1];
        *monitor = simplified(&pass, *monitor);
    }
    const bool is_admitted = simplifier_finish(&pass, copy);
    simplifier_clear(&pass);
    return is_admitted && !ode_is_same(copy, equations) ? copy : NULL;
}
