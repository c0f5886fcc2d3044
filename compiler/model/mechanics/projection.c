/* What keeps a run on its constraints: how far rounding may move each invariant, the way back for the
 * configuration, and a probe for a loss of rank. No verdict rests on these. The projection is one Newton step
 * in the metric of the kinetic energy: that is free of units, and from within rounding one step is enough. */
#include "model/mechanics/parts.h"

#include "expr/calculus.h"
#include "expr/magnitude.h"

const expr *sparse_at(expr_pool *pool, sparse_row row, int column)
{
    LIST_EACH (const sparse_entry, entry, row)
        if (entry->column == column)
            return entry->value;
    return expr_integer(pool, 0);
}

/* How far rounding in the other variables of its block can move each of `values`: its share, by mass, of
 * their kinetic norm. Without it, a constraint such as y' = 0 would have no scale at all. */
static const expr **spreads(const hybrid_system *system, const expr *const *values)
{
    expr_pool *pool = system->pool;
    const mechanics *parts = system->mechanics;
    const expr **result = ARENA_NEW(system->memory, const expr *, parts->count);
    LIST_EACH (const implicit_block, block, parts->block.blocks) {
        expr_list terms = {0};
        LIST_EACH (const int, i, block->unknowns) {
            result[*i] = expr_call1(pool, CALL_ABS, sparse_at(pool, parts->mass[*i], *i));
            LIST_PUSH(system->memory, terms, expr_mul(pool, result[*i], expr_powi(pool, values[*i], 2)));
        }
        const expr *norm = expr_sum(pool, terms.items, terms.count), *zero = expr_integer(pool, 0);
        LIST_EACH (const int, i, block->unknowns)
            result[*i] = expr_if(pool, expr_compare(pool, EXPR_LESS, zero, result[*i]),
                                 expr_sqrt(pool, expr_div(pool, norm, result[*i])), zero);
    }
    return result;
}

static void add_size(hybrid_system *system, sparse_row row, const expr *const *spread)
{
    expr_pool *pool = system->pool;
    const term *invariant = &system->invariants.items[system->invariant_sizes.count];
    expr_list terms = {0};
    LIST_PUSH(system->memory, terms, expr_magnitude(pool, invariant->formula.value));
    LIST_EACH (const sparse_entry, entry, row)
        LIST_PUSH(system->memory, terms,
                  expr_mul(pool, expr_call1(pool, CALL_ABS, entry->value), spread[entry->column]));
    LIST_PUSH(system->memory, system->invariant_sizes, expr_sum(pool, terms.items, terms.count));
}

/* Each rate's coordinate; an angle of 1 stands for an attitude. */
static const expr **positions(const hybrid_system *system)
{
    const expr **result = ARENA_NEW(system->memory, const expr *, system->mechanics->count);
    for (int i = 0; i < system->mechanics->count; i++) {
        const variable *rate = &system->state.items[system->mechanics->first + i];
        result[i] = rate->kind == VARIABLE_VELOCITY ? system->state.items[rate->partner].symbol
                                                    : expr_integer(system->pool, 1);
    }
    return result;
}

/* In the order of the invariants. */
static void list_sizes(hybrid_system *system)
{
    for (int i = 0; i < system->attitudes.count; i++)
        add_size(system, (sparse_row){0}, NULL);
    if (!system->constraints.count)
        return;
    const mechanics *parts = system->mechanics;
    const expr **in_place = spreads(system, positions(system)), **in_speed = spreads(system, parts->rates);
    for (int i = 0; i < system->constraints.count; i++) {
        if (system->constraints.items[i].is_holonomic)
            add_size(system, parts->rows[i], in_place);
        add_size(system, parts->rows[i], in_speed);
    }
}

/* The holonomic constraints alone, since one of them may be redundant with another kind in S. Those others
 * may be all that holds a massless coordinate, so such a one gets a mass here. */
static const expr **holonomic_correction(hybrid_system *system)
{
    const mechanics *parts = system->mechanics;
    const int count = system->constraints.count;
    sparse_row *rows = ARENA_NEW(system->memory, sparse_row, count);
    const expr **demands = ARENA_NEW(system->memory, const expr *, count);
    for (int i = 0; i < count; i++) {
        if (system->constraints.items[i].is_holonomic)
            rows[i] = parts->rows[i];
        demands[i] = expr_neg(system->pool, system->constraints.items[i].written.value);
    }
    sparse_row *mass = arena_copy(system->memory, parts->mass, (size_t)parts->count, sizeof *mass);
    for (int i = 0; i < parts->count; i++)
        if (!mass[i].count)
            LIST_PUSH(system->memory, mass[i], (sparse_entry){i, expr_integer(system->pool, 1)});
    const implicit_system holonomic = implicit_create(system->pool, mass, parts->count, rows, count);
    return implicit_solve(&holonomic, NULL, demands, NULL);
}

static assignment_list configuration_projection(hybrid_system *system)
{
    expr_pool *pool = system->pool;
    const expr **changes = configuration_field(system, holonomic_correction(system));
    LIST_EACH (const attitude, body, system->attitudes) {
        const expr *stretch = expr_mul(pool, expr_ratio(pool, -1, 2), norm_error(system, body));
        for (int i = body->quaternion; i < body->quaternion + 4; i++)
            changes[i] = expr_add(pool, changes[i], expr_mul(pool, stretch, system->state.items[i].symbol));
    }
    return map_of_changes(system, changes);
}

/* A function with a pole wherever the block loses rank, and NaN wherever it does not determine the
 * accelerations. It is c^T A^-1 c, for a vector c of no significance: the fractional parts of the multiples
 * of 0.618, plus 1. */
static const expr *block_probe(const hybrid_system *system, const implicit_block *block)
{
    const int size = block->unknowns.count + block->rows.count;
    const expr **c = ARENA_NEW(system->memory, const expr *, 2 * size), **z = c + size;
    for (int i = 0; i < size; i++)
        c[i] = z[i] = expr_ratio(system->pool, 1024 + 633 * i % 1024, 1024);
    implicit_solve_block(system->pool, block, z);
    return expr_dot(system->pool, c, z, size);
}

static const expr *rank_probe(const hybrid_system *system)
{
    const implicit_system *whole = &system->mechanics->block;
    expr_list probes = {0};
    LIST_EACH (const implicit_block, block, whole->blocks)
        if (block->matrix->content & HAS_MOTION)
            LIST_PUSH(system->memory, probes, block_probe(system, block));
    return probes.count ? expr_sum(system->pool, probes.items, probes.count) : NULL;
}

void derive_drift_control(hybrid_system *system)
{
    system->rank_probe = rank_probe(system);
    list_sizes(system);
    system->projection[0] = configuration_projection(system);
}
