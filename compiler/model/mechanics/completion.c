/* Velocities that a start leaves out, solved from the constraints with the least kinetic energy. Each
 * velocity that is to stay counts as one more constraint, so that the whole rows of S decide what is
 * redundant. */
#include "model/mechanics/parts.h"

#include "expr/walk.h"

static bool *free_rates(const hybrid_system *system, const bool *given)
{
    const mechanics *parts = system->mechanics;
    bool *is_free = ARENA_NEW(system->memory, bool, parts->count);
    for (int i = 0; i < system->constraints.count; i++)
        LIST_EACH (const sparse_entry, entry, parts->rows[i])
            is_free[entry->column] = !given[parts->first + entry->column];
    return is_free;
}

static implicit_system pinned_system(const hybrid_system *system, const bool *is_free)
{
    const mechanics *parts = system->mechanics;
    const int count = system->constraints.count;
    sparse_row *rows = ARENA_NEW(system->memory, sparse_row, count + parts->count);
    for (int i = 0; i < count; i++)
        rows[i] = parts->rows[i];
    for (int i = 0; i < parts->count; i++)
        if (!is_free[i])
            LIST_PUSH(system->memory, rows[count + i], (sparse_entry){i, expr_integer(system->pool, 1)});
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

const expr **mechanics_complete_velocities(const hybrid_system *system, const bool *given)
{
    expr_pool *pool = system->pool;
    const mechanics *parts = system->mechanics;
    const expr **state = system_state_symbols(system);
    if (!system->constraints.count)
        return state;
    const bool *is_free = free_rates(system, given);
    const implicit_system pinned = pinned_system(system, is_free);
    const expr **demands = ARENA_NEW(system->memory, const expr *, pinned.row_count);
    for (int i = 0; i < pinned.row_count; i++)
        demands[i] = i < system->constraints.count ? expr_neg(pool, system->constraints.items[i].residual)
                                                   : expr_integer(pool, 0);
    const expr **change = implicit_solve(&pinned, slowing_impulse(system), demands, NULL);

    /* The same step once more, from its own result, takes out the solve's rounding. */
    expr_map once = {0};
    for (int i = 0; i < parts->count; i++)
        if (is_free[i])
            expr_map_put(&once, parts->rates[i], expr_add(pool, parts->rates[i], change[i]));
    for (int i = 0; i < parts->count; i++)
        if (is_free[i])
            state[parts->first + i] = expr_replace(pool, expr_add(pool, parts->rates[i], change[i]), &once);
    expr_map_clear(&once);
    return state;
}
