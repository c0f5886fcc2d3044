/* A domain holds its condition and preferences. Points and normal forms are made when they are asked for. */
#include "prove/search/search.h"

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

domain *domain_part(domain *whole, const expr *condition)
{
    domain *part = domain_create(whole->pool, expr_and(whole->pool, whole->condition, condition));
    part->capacity = whole->capacity;
    LIST_EACH (const expr *, symbol, whole->preferred)
        add_preference(part, *symbol, expr_map_get(&whole->preferred_values, *symbol));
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
    expr_map *const maps[] = {&where->preferred_values, &where->slopes,       &where->implications,
                              &where->row_choices,      &where->other_bodies, &where->proofs,
                              &where->counterexamples,  &where->simplified};
    for (int i = 0; i < COUNT_OF(maps); i++)
        expr_map_clear(maps[i]);
    ring_destroy(where->ring);
    bracket_cache_destroy(where->brackets);
    arena_destroy(where->memory);
    free(where);
}

/* A value that is not rational gives way to a simple fraction near it. */
static const expr *nearby_number(domain *where, const expr *value)
{
    point *start = point_create(where, 0);
    LIST_EACH (const expr *, symbol, where->preferred)
        point_set(start, *symbol, expr_map_get(&where->preferred_values, *symbol));
    const enclosure *near = evaluator_run(point_numbers(start), value);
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

/* Where to look for points first. `value` may read symbols that were preferred earlier. */
static void prefer(domain *where, const expr *symbol, const expr *value)
{
    const expr *number = value->kind == EXPR_NUMBER ? value : nearby_number(where, value);
    if (number && number->kind == EXPR_NUMBER)
        add_preference(where, symbol, number);
}

/* A condition is brought to a standard order of its conjuncts, so that claims which mean the same domain
 * share one, with its points, its ring and its theorems. */
domain *domain_of(prover *work, const expr *condition)
{
    if (!work->search)
        work->search = ARENA_NEW(work->memory, struct search, 1);
    expr_map *domains = &work->search->domains;
    if (expr_map_get(domains, condition))
        return expr_map_get(domains, condition);
    const expr_list conjuncts = expr_conjuncts(work->memory, condition);
    expr_sort_by_age(conjuncts.items, conjuncts.count);
    const expr *standard = all_of(work->pool, conjuncts);
    domain *where = expr_map_get(domains, standard);
    if (!where) {
        where = domain_create(work->pool, standard);
        LIST_EACH (const parameter, each, work->system->parameters)
            if (each->default_value.value)
                prefer(where, each->symbol, each->default_value.value);
        LIST_EACH (const assignment, each, work->system->start)
            prefer(where, work->system->state.items[each->variable].symbol, each->formula.value);
        LIST_PUSH(work->memory, work->search->owned, where);
        expr_map_put(domains, standard, where);
    }
    expr_map_put(domains, condition, where);
    return where;
}

void search_finish(prover *work)
{
    if (!work->search)
        return;
    LIST_EACH (domain *, each, work->search->owned)
        domain_destroy(*each);
    expr_map_clear(&work->search->domains);
    work->search = NULL;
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
