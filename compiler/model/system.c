#include "model/system.h"

#include "expr/calculus.h"
#include "expr/signs.h"

const expr **system_state_symbols(const hybrid_system *system)
{
    const expr **symbols = ARENA_NEW(system->memory, const expr *, system->state.count);
    for (int i = 0; i < system->state.count; i++)
        symbols[i] = system->state.items[i].symbol;
    return symbols;
}

hybrid_system *system_with_flow(const hybrid_system *system, const expr *const *flow)
{
    hybrid_system *copy = arena_copy(system->memory, system, 1, sizeof *system);
    copy->state.items =
        arena_copy(system->memory, system->state.items, (size_t)system->state.count, sizeof(variable));
    for (int i = 0; flow && i < system->state.count; i++)
        copy->state.items[i].flow = flow[i];
    return copy;
}

/* Along `field`, or along the flow and time if that is NULL. Only the symbols in f are looked at, so that
 * many small expressions in a large system stay cheap. */
static void derive_all(const hybrid_system *system, const expr *const *f, int count, const expr *const *field,
                       const expr **results)
{
    arena *scratch = arena_create();
    expr_map rates = {0};
    const expr_list symbols = expr_symbols(scratch, f, count, HAS_STATE | HAS_DISCRETE);
    LIST_EACH (const expr *, symbol, symbols) {
        const int index = (*symbol)->symbol->index;
        const expr *rate = field ? field[index] : system->state.items[index].flow;
        if (rate)
            expr_map_put(&rates, *symbol, rate);
    }
    if (!field)
        expr_map_put(&rates, system->time, expr_integer(system->pool, 1));
    for (int i = 0; i < count; i++)
        results[i] = expr_derive(system->pool, f[i], &rates);
    expr_map_clear(&rates);
    arena_destroy(scratch);
}

const expr *system_derive_along(const hybrid_system *system, const expr *f, const expr *const *field)
{
    derive_all(system, &f, 1, field, &f);
    return f;
}

const expr *system_rate(const hybrid_system *system, const expr *f)
{
    return system_derive_along(system, f, NULL);
}

void system_rates(const hybrid_system *system, const expr *const *f, int count, const expr **rates)
{
    derive_all(system, f, count, NULL, rates);
}

const expr *system_off_kinks(const hybrid_system *system, const expr *f, const expr *by)
{
    expr_pool *pool = system->pool;
    const expr *all = expr_truth(pool, true);
    arena *scratch = arena_create();
    const expr_list nodes = expr_nodes(scratch, &f, 1);
    expr_map uses = f->content & HAS_BRANCH ? expr_uses(pool, &f, 1) : (expr_map){0};
    LIST_EACH (const expr *, node, nodes) {
        const expr *s = expr_edge(pool, *node), *use = expr_map_get(&uses, *node);
        if (!s || !(by ? expr_contains(s, by) : s->content & HAS_MOTION))
            continue;
        const bool is_by_motion = !by || (by->content & HAS_MOTION && system->invariants.count == 0);
        const expr *const arguments[] = {s, is_by_motion ? NULL : expr_diff(pool, s, by)};
        const mark_kind kind = is_by_motion ? MARK_KINK : MARK_KINK_BY_SYMBOL;
        const expr *mark = is_nonzero(pool, expr_apply(pool, &system->marks[kind], NULL, arguments));
        if (expr_is_call(*node, CALL_ATAN2))
            mark = expr_or(pool, is_positive(pool, (*node)->operands[1]), mark);
        /* What stands in a branch need have no value outside it. */
        all = expr_and(pool, all, use ? expr_or(pool, expr_not(pool, use), mark) : mark);
    }
    expr_map_clear(&uses);
    arena_destroy(scratch);
    return all;
}

/* A map may put a whole region onto a kink. Derivatives are taken after it, so that is no flat region. */
static const expr *mark_after_map(void *context, const expr *node)
{
    const hybrid_system *system = context;
    expr_pool *pool = system->pool;
    const bool is_reading = system_is_mark(system, node, MARK_READING);
    if (!is_reading && !system_is_mark(system, node, MARK_KINK))
        return node;
    const expr *const arguments[] = {node->operands[0],
                                     is_reading ? expr_add(pool, node->operands[1], expr_integer(pool, 1))
                                                : expr_integer(pool, 0)};
    return expr_apply(pool, &system->marks[is_reading ? MARK_READING : MARK_KINK_BY_SYMBOL], NULL, arguments);
}

formula system_after(const hybrid_system *system, const surface *on, formula f)
{
    expr_map images = {0};
    const expr *defined = expr_truth(system->pool, true);
    const assignment_list map = on->friction ? on->rough_map : on->map;
    LIST_EACH (const assignment, entry, map) {
        expr_map_put(&images, system->state.items[entry->variable].symbol, entry->formula.value);
        defined = expr_and(system->pool, defined, entry->formula.defined);
    }
    f.defined = expr_rewrite_once(system->pool, f.defined, HAS_FUNCTION, mark_after_map, (void *)system);
    f.value = expr_replace(system->pool, f.value, &images);
    f.defined = expr_and(system->pool, defined, expr_replace(system->pool, f.defined, &images));
    expr_map_clear(&images);
    return f;
}

bool system_has_friction_statement(const hybrid_system *system)
{
    LIST_EACH (const friction, each, system->frictions)
        if (each->is_statement)
            return true;
    return false;
}

bool system_reads_friction(const hybrid_system *system, const expr *f)
{
    LIST_EACH (const friction, each, system->frictions)
        for (int i = 0; i < each->dimension; i++)
            if (expr_contains(f, each->is_statement ? each->force[i] : each->impulse[i]))
                return true;
    return false;
}
