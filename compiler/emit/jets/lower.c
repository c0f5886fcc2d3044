/* Each node of an expression becomes a series, once. Conditions become the constants 0 and 1. */
#include "emit/jets/lower.h"

#include "emit/code/records.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

/* From this exponent on, a power is a wall that the other series may not see coming. */
enum { STEEP_POWER = 16 };

lowering lowering_create(value_graph *graph, expr_pool *pool, expr_list roots, bool single)
{
    lowering pass = {.algebra = {.graph = graph, .single = single}, .pool = pool, .roots = roots};
    const expr_list nodes = expr_nodes(graph->memory, roots.items, roots.count);
    LIST_EACH (const expr *, node, nodes)
        for (int i = 0; (*node)->kind == EXPR_PRODUCT && i < (*node)->count; i++) {
            const expr *factor = (*node)->operands[i];
            expr_map_put_index(&pass.users, factor, expr_map_get_index(&pass.users, factor) + 1);
        }
    return pass;
}

void lowering_clear(lowering *pass)
{
    expr_map_clear(&pass->done);
    expr_map_clear(&pass->users);
}

void lower_define(lowering *pass, const expr *symbol, series meaning)
{
    expr_map_put(&pass->done, symbol, arena_copy(pass->algebra.graph->memory, &meaning, 1, sizeof meaning));
}

static series number(const lowering *pass, double constant)
{
    return series_constant(&pass->algebra, value_number(pass->algebra.graph, constant));
}

static series lower_power(lowering *pass, const expr *base, const expr *exponent)
{
    series_algebra *algebra = &pass->algebra;
    long power = 0;
    if (!expr_get_long(exponent, &power) || power < -LONG_MAX) {
        const series lowered = lower(pass, base);
        return series_power(algebra, lowered, lower(pass, exponent));
    }
    if (power < -2 && power > -STEEP_POWER && series_use_weights(algebra))
        return series_reciprocal_power(algebra, lower(pass, base), (unsigned long)-power);
    const series factor =
        power < 0 ? series_quotient(algebra, number(pass, 1), lower(pass, base)) : lower(pass, base);
    const series result = series_integer_power(
        algebra, labs(power) > 2 ? series_plain(algebra, factor) : factor, (unsigned long)labs(power));
    if (power >= STEEP_POWER)
        LIST_PUSH(algebra->graph->memory, algebra->poles, result);
    return result;
}

/* The d of a factor 1/d that is better divided by than formed; else NULL. */
static const expr *divisor(const expr *factor)
{
    long power = 0;
    const bool divides =
        factor->kind == EXPR_POWER && expr_get_long(factor->operands[1], &power) && power == -1;
    return divides ? factor->operands[0] : NULL;
}

/* Such a divisor, from roots.c, is not 0 within a step. So dividing early makes no pole that a later factor
 * would have cancelled. */
static bool divides_by_root(const expr *factor)
{
    const expr *choice = divisor(factor);
    return choice && choice->kind == EXPR_IF && choice->operands[1]->kind == EXPR_POWER &&
           expr_is_root(choice->operands[1]);
}

typedef struct {
    const expr *node;
    int users;
} ranked_factor;

static int compare_factors(const void *left, const void *right)
{
    const ranked_factor *a = left, *b = right;
    if (a->users != b->users)
        return b->users - a->users;
    const int by_kind = divides_by_root(a->node) - divides_by_root(b->node);
    return by_kind ? by_kind : a->node->id - b->node->id;
}

/* The commonest factors are multiplied first, so that products share their beginnings. */
static series lower_product(lowering *pass, const expr *node)
{
    ranked_factor *factors = ARENA_NEW(pass->algebra.graph->memory, ranked_factor, node->count);
    for (int i = 0; i < node->count; i++)
        factors[i] = (ranked_factor){node->operands[i], expr_map_get_index(&pass->users, node->operands[i])};
    qsort(factors, (size_t)node->count, sizeof *factors, compare_factors);
    series product = number(pass, 1);
    for (int i = 0; i < node->count; i++) {
        const expr *factor = factors[i].node;
        if (!divisor(factor))
            product = series_product(&pass->algebra, product, lower(pass, factor));
        else if (divides_by_root(factor) && !series_is_constant(product))
            product = series_quotient(&pass->algebra, product, lower(pass, divisor(factor)));
        else
            continue;
        factors[i].node = NULL;
    }
    for (int i = 0; i < node->count; i++)
        if (factors[i].node)
            product = series_quotient(&pass->algebra, product, lower(pass, divisor(factors[i].node)));
    return product;
}

static value *condition_value(value_graph *graph, expr_kind kind, value *a, value *b)
{
    switch (kind) {
    case EXPR_LESS:
        return value_call(graph, "ham_less", a, b);
    case EXPR_EQUAL:
        return value_call(graph, "ham_equal", a, b);
    case EXPR_LESS_EQUAL:
        return value_add(graph, value_call(graph, "ham_less", a, b), value_call(graph, "ham_equal", a, b));
    case EXPR_NOT_EQUAL:
        return value_sub(graph, graph->one, value_call(graph, "ham_equal", a, b));
    case EXPR_AND:
        return value_select(graph, a, b, graph->zero);
    default:
        return value_select(graph, a, graph->one, b);
    }
}

static series lower_operation(lowering *pass, const expr *node)
{
    series_algebra *algebra = &pass->algebra;
    series *operands = ARENA_NEW(algebra->graph->memory, series, node->count);
    for (int i = 0; i < node->count; i++)
        operands[i] = lower(pass, node->operands[i]);
    switch (node->kind) {
    case EXPR_SUM:
        return series_sum(algebra, operands, node->count);
    case EXPR_CALL:
        return series_call(algebra, node->call, operands);
    case EXPR_FUNCTION: /* a record's reader, whose argument the plan has made constant within a step */
        return series_constant(algebra,
                               value_call(algebra->graph, records_spell_reader(algebra->graph->memory, node),
                                          series_plain(algebra, operands[0]).first, NULL));
    case EXPR_IF:
        return series_select(algebra, operands[0].first, operands[1], operands[2]);
    default:
        return series_constant(algebra, condition_value(algebra->graph, node->kind,
                                                        series_plain(algebra, operands[0]).first,
                                                        series_plain(algebra, operands[1]).first));
    }
}

static series lower_anew(lowering *pass, const expr *node)
{
    switch (node->kind) {
    case EXPR_NUMBER:
        return number(pass, expr_number_to_double(node));
    case EXPR_PI:
        return number(pass, M_PI);
    case EXPR_TRUE:
    case EXPR_FALSE:
        return number(pass, node->kind == EXPR_TRUE);
    case EXPR_PRODUCT:
        return lower_product(pass, node);
    case EXPR_POWER:
        return lower_power(pass, node->operands[0], node->operands[1]);
    case EXPR_ENTRY:
        return lower_solution(pass, node->operands[0])[node->index];
    case EXPR_UNDEFINED:
    case EXPR_SYMBOL:
    case EXPR_MATRIX:
    case EXPR_SOLUTION:
        return number(pass, NAN);
    default:
        return lower_operation(pass, node);
    }
}

static void claim_hazards(lowering *pass, const expr *owner, series_list *found, int from)
{
    for (int i = from; i < found->count; i++)
        LIST_PUSH(pass->algebra.graph->memory, pass->hazards,
                  (hazard){found->items[i], found == &pass->algebra.exponents, owner});
    found->count = from;
}

series lower(lowering *pass, const expr *node)
{
    const series *known = expr_map_get(&pass->done, node);
    if (known)
        return *known;
    const int poles = pass->algebra.poles.count, exponents = pass->algebra.exponents.count;
    const series result = lower_anew(pass, node);
    claim_hazards(pass, node, &pass->algebra.poles, poles);
    claim_hazards(pass, node, &pass->algebra.exponents, exponents);
    lower_define(pass, node, result);
    if (value_is(result.factor, 1) && result.rest->varies && !result.rest->meaning)
        result.rest->meaning = node;
    return result;
}

void lower_guard_hazards(lowering *pass)
{
    expr_map uses = expr_uses(pass->pool, pass->roots.items, pass->roots.count);
    for (int i = 0; i < pass->hazards.count; i++) {
        const expr *use = expr_map_get(&uses, pass->hazards.items[i].owner);
        value *is_used = use ? lower(pass, use).first : pass->algebra.graph->one;
        series *guarded = &pass->hazards.items[i].series;
        *guarded = series_select(&pass->algebra, is_used, *guarded, number(pass, 0));
    }
    expr_map_clear(&uses);
}
