/* Each node of an expression becomes a series, once. Conditions become the constants 0 and 1. */
#include "emit/jets/lower.h"

#include "emit/code/records.h"
#include "emit/jets/factors.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

/* From this exponent on, a power is a wall that the other series may not see coming. */
enum { STEEP_POWER = 16 };

lowering lowering_create(value_graph *graph, expr_pool *pool, expr_list roots, bool single)
{
    return (lowering){.algebra = {.graph = graph, .single = single},
                      .pool = pool,
                      .users = factors_index(graph->memory, roots),
                      .roots = roots};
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

static series lower_product(lowering *pass, const expr *node)
{
    series_algebra *algebra = &pass->algebra;
    const expr_list factors = factors_in_order(algebra->graph->memory, &pass->users, node);
    expr_list last_divisors = {0};
    series product = number(pass, 1);
    LIST_EACH (const expr *, factor, factors) {
        const expr *divisor = factor_divisor(*factor);
        if (!divisor)
            product = series_product(algebra, product, lower(pass, *factor));
        else if (factor_divides_last(*factor) || series_is_constant(product))
            LIST_PUSH(algebra->graph->memory, last_divisors, divisor);
        else
            product = series_quotient(algebra, product, lower(pass, divisor));
    }
    LIST_EACH (const expr *, divisor, last_divisors)
        product = series_quotient(algebra, product, lower(pass, *divisor));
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
    if (!result.rest->varies || result.rest->meaning)
        return result;
    if (value_is(result.factor, 1))
        result.rest->meaning = node;
    else if (value_is(result.factor, 2) && pass->algebra.graph->halves_squares)
        result.rest->meaning = expr_div(pass->pool, node, expr_integer(pass->pool, 2));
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
