/* A domain holds its condition and preferences. Points and normal forms are made when they are asked for. */
#include "prove/judge/kernel.h"

#include "expr/calculus.h"

#include <stdlib.h>

enum { PREFERRED_BITS = 8 };

domain *domain_create(expr_pool *pool, const expr *condition)
{
    domain *where = memory_allocate(1, sizeof *where);
    where->pool = pool;
    where->memory = arena_create();
    where->condition = condition;
    where->conjuncts = expr_conjuncts(where->memory, condition);
    where->capacity = RING_FIRST_CAPACITY;
    return where;
}

static void add_preference(domain *where, const expr *symbol, const expr *number)
{
    if (!expr_map_get(&where->preferred_values, symbol))
        LIST_PUSH(where->memory, where->preferred, symbol);
    expr_map_put(&where->preferred_values, symbol, number);
}

domain *domain_narrow(const domain *wider, const expr *condition)
{
    domain *where = domain_create(wider->pool, expr_and(wider->pool, wider->condition, condition));
    where->capacity = wider->capacity;
    LIST_EACH (const expr *, symbol, wider->preferred)
        add_preference(where, *symbol, expr_map_get(&wider->preferred_values, *symbol));
    return where;
}

domain *domain_part(domain *whole, const expr *condition)
{
    domain *part = domain_narrow(whole, condition);
    LIST_PUSH(whole->memory, whole->parts, part);
    return part;
}

void domain_destroy(domain *where)
{
    if (!where)
        return;
    LIST_EACH (point *, each, where->points)
        point_destroy(*each);
    LIST_EACH (domain *, part, where->parts)
        domain_destroy(*part);
    LIST_EACH (expr_map *, map, where->slope_maps)
        expr_map_clear(*map);
    expr_map_clear(&where->preferred_values);
    expr_map_clear(&where->slopes);
    expr_map_clear(&where->implications);
    expr_map_clear(&where->row_choices);
    expr_map_clear(&where->other_bodies);
    ring_destroy(where->ring);
    bracket_cache_destroy(where->brackets);
    arena_destroy(where->memory);
    free(where);
}

const expr *domain_condition(const domain *where)
{
    return where->condition;
}

/* A value that is not rational gives way to a simple fraction near it. */
static const expr *nearby_number(domain *where, const expr *value)
{
    point *start = point_create(where, 0);
    LIST_EACH (const expr *, symbol, where->preferred)
        point_set(start, *symbol, expr_map_get(&where->preferred_values, *symbol));
    const enclosure *near = evaluator_run(point_numbers(start, 0), value);
    const expr *number = near->is_exact ? expr_number(where->pool, near->exact) : NULL;
    if (!number && enclosure_is_finite(near)) {
        arb_t range;
        arb_init(range);
        arb_mul_2exp_si(range, near->ball, -PREFERRED_BITS);
        arb_get_mag(arb_radref(range), range);
        arf_set(arb_midref(range), arb_midref(near->ball));
        number = simplest_number(where->pool, range);
        arb_clear(range);
    }
    point_destroy(start);
    return number;
}

void domain_prefer(domain *where, const expr *symbol, const expr *value)
{
    const expr *number = value->kind == EXPR_NUMBER ? value : nearby_number(where, value);
    if (number && number->kind == EXPR_NUMBER)
        add_preference(where, symbol, number);
}

static expr_map *slopes_of(domain *where, const expr *f)
{
    expr_map *by_symbol = expr_map_get(&where->slopes, f);
    if (!by_symbol) {
        by_symbol = ARENA_NEW(where->memory, expr_map, 1);
        expr_map_put(&where->slopes, f, by_symbol);
        LIST_PUSH(where->memory, where->slope_maps, by_symbol);
    }
    return by_symbol;
}

void domain_learn_gradient(domain *where, const expr *f, expr_list symbols)
{
    expr_map *by_symbol = slopes_of(where, f);
    if (by_symbol->count >= symbols.count)
        return;
    const expr **partials = ARENA_NEW(where->memory, const expr *, symbols.count);
    expr_gradient(where->pool, f, symbols.items, symbols.count, partials);
    for (int i = 0; i < symbols.count; i++)
        expr_map_put(by_symbol, symbols.items[i], partials[i]);
}

const expr *domain_slope(domain *where, const expr *f, const expr *symbol)
{
    expr_map *by_symbol = slopes_of(where, f);
    const expr *slope = expr_map_get(by_symbol, symbol);
    if (!slope) {
        slope = expr_diff(where->pool, f, symbol);
        expr_map_put(by_symbol, symbol, slope);
    }
    return slope;
}
