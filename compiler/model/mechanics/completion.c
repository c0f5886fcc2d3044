/* Velocities that a start leaves out, solved from the constraints with the least kinetic energy. Each
 * velocity that is to stay counts as one more constraint, so that the whole rows of S decide what is
 * redundant. */
#include "model/mechanics/completion.h"

#include "expr/walk.h"
#include "model/mechanics/parts.h"

#include <float.h>

/* Half of what the check of a start allows. */
enum { ROUNDING_EPSILONS = 8 };

/* A condition for each rate. */
static const expr **free_rates(const hybrid_system *system, const expr *const *is_given)
{
    const mechanics *parts = system->mechanics;
    const expr **is_free = ARENA_NEW(system->memory, const expr *, parts->count);
    for (int i = 0; i < parts->count; i++)
        is_free[i] = expr_truth(system->pool, false);
    for (int i = 0; i < system->constraints.count; i++)
        LIST_EACH (const sparse_entry, entry, parts->rows[i])
            is_free[entry->column] = expr_not(system->pool, is_given[parts->first + entry->column]);
    return is_free;
}

static implicit_system pinned_system(const hybrid_system *system, const expr *const *is_free)
{
    const mechanics *parts = system->mechanics;
    const int count = system->constraints.count;
    sparse_row *rows = ARENA_NEW(system->memory, sparse_row, count + parts->count);
    for (int i = 0; i < count; i++)
        rows[i] = parts->rows[i];
    for (int i = 0; i < parts->count; i++) {
        const expr *pin =
            expr_if(system->pool, is_free[i], expr_integer(system->pool, 0), expr_integer(system->pool, 1));
        if (!expr_is_zero(pin))
            LIST_PUSH(system->memory, rows[count + i], (sparse_entry){i, pin});
    }
    return implicit_create(system->pool, parts->mass, parts->count, rows, count + parts->count);
}

/* -M v */
static const expr **slowing_impulse(const hybrid_system *system)
{
    const mechanics *parts = system->mechanics;
    const expr **impulse = ARENA_NEW(system->memory, const expr *, parts->count);
    for (int i = 0; i < parts->count; i++) {
        expr_list terms = {0};
        LIST_EACH (const sparse_entry, entry, parts->mass[i])
            LIST_PUSH(system->memory, terms,
                      expr_mul(system->pool, entry->value, parts->rates[entry->column]));
        impulse[i] = expr_neg(system->pool, expr_sum(system->pool, terms.items, terms.count));
    }
    return impulse;
}

const expr **mechanics_complete_velocities(const hybrid_system *system, const expr *const *is_given)
{
    expr_pool *pool = system->pool;
    const mechanics *parts = system->mechanics;
    const expr **state = system_state_symbols(system);
    if (!system->constraints.count)
        return state;
    const expr **is_free = free_rates(system, is_given);
    const implicit_system pinned = pinned_system(system, is_free);
    const expr **demands = ARENA_NEW(system->memory, const expr *, pinned.row_count);
    for (int i = 0; i < pinned.row_count; i++)
        demands[i] = i < system->constraints.count ? expr_neg(pool, system->constraints.items[i].residual)
                                                   : expr_integer(pool, 0);
    const expr **change = implicit_solve(&pinned, slowing_impulse(system), demands, NULL);

    /* The same step once more, from its own result, takes out the solve's rounding. */
    expr_map once = {0};
    const expr **rates = state + parts->first;
    for (int i = 0; i < parts->count; i++) {
        if (is_free[i]->kind != EXPR_FALSE)
            rates[i] = expr_if(pool, is_free[i], expr_add(pool, rates[i], change[i]), rates[i]);
        expr_map_put(&once, parts->rates[i], rates[i]);
    }
    for (int i = 0; i < parts->count; i++)
        if (is_free[i]->kind != EXPR_FALSE)
            rates[i] = expr_replace(pool, rates[i], &once);
    expr_map_clear(&once);
    return state;
}

/* The size of a value of rate i, as it is or weighted by the root of its mass. */
static const expr *size_of(const hybrid_system *system, int i, const expr *value, bool by_mass)
{
    expr_pool *pool = system->pool;
    const expr *mass = expr_call1(pool, CALL_ABS, sparse_at(pool, system->mechanics->mass[i], i));
    return expr_mul(pool, by_mass ? expr_sqrt(pool, mass) : expr_integer(pool, 1),
                    expr_call1(pool, CALL_ABS, value));
}

/* A change must be negligible by both sizes. The plain one depends on the units, and the other is 0 without a
 * mass. */
const expr **mechanics_rounded_velocities(const hybrid_system *system, const expr *const *is_given,
                                          bool single)
{
    expr_pool *pool = system->pool;
    const mechanics *parts = system->mechanics;
    const expr **state = mechanics_complete_velocities(system, is_given);
    if (!system->constraints.count)
        return state;
    const expr **rates = state + parts->first, *rounding[2];
    const expr *epsilon = expr_powi(pool, expr_integer(pool, 2), 1 - (single ? FLT_MANT_DIG : DBL_MANT_DIG));
    for (int by_mass = 0; by_mass <= 1; by_mass++) {
        const expr *greatest = size_of(system, 0, rates[0], by_mass);
        for (int i = 1; i < parts->count; i++)
            greatest = expr_call2(pool, CALL_MAX, greatest, size_of(system, i, rates[i], by_mass));
        rounding[by_mass] =
            expr_mul(pool, expr_mul(pool, expr_integer(pool, ROUNDING_EPSILONS), epsilon), greatest);
    }
    for (int i = 0; i < parts->count; i++) {
        const expr *change = expr_sub(pool, rates[i], parts->rates[i]), *is_rounding = expr_truth(pool, true);
        for (int by_mass = 0; by_mass <= 1; by_mass++)
            is_rounding = expr_and(
                pool, is_rounding,
                expr_compare(pool, EXPR_LESS, size_of(system, i, change, by_mass), rounding[by_mass]));
        rates[i] = expr_if(pool, is_rounding, parts->rates[i], rates[i]);
    }
    return state;
}
