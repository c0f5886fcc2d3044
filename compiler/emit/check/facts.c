/* A claim about a named integral is restated in that integral's computed value and gradient. Any other
 * expression is differentiated here, and meets NAME.c in the flow or in the state after an impact. */
#include "emit/check/facts.h"

#include "emit/gradient.h"
#include "emit/parts/parts.h"
#include "emit/plan.h"
#include "expr/calculus.h"
#include "expr/magnitude.h"
#include "model/places.h"
#include "model/quantity.h"
#include "model/start.h"

static const expr *new_fact(fact_symbols *facts, const char *array, int index, const char *name)
{
    c_unit *unit = facts->unit;
    const expr *value = expr_new_symbol(unit->pool, name, HAS_AUXILIARY);
    const expr *size =
        expr_new_symbol(unit->pool, arena_printf(unit->memory, "size_%s", name), HAS_AUXILIARY);
    unit_place(unit, value, (place){array, index, ".value"});
    unit_place(unit, size, (place){array, index, ".size"});
    expr_map_put(&facts->sizes, value, size);
    return value;
}

static void store_known(routine *formulas, const char *array, int index, const expr *value)
{
    expr_pool *pool = formulas->unit->pool;
    value = expr_inline_functions(pool, value);
    routine_store_pair(formulas, array, index, value, expr_magnitude_with_loads(pool, value));
}

static const expr **zero_gradient(const c_unit *unit)
{
    const expr **gradient = ARENA_NEW(unit->memory, const expr *, unit->system->state.count);
    for (int i = 0; i < unit->system->state.count; i++)
        gradient[i] = expr_integer(unit->pool, 0);
    return gradient;
}

static void add_flow(fact_symbols *facts, routine *formulas)
{
    c_unit *unit = facts->unit;
    const hybrid_system *system = unit->system;
    const expr **start = start_to_solve(system, unit->options->single).state,
               **defaults = default_values(system);
    expr_map outwards = {0};
    LIST_EACH (const variable, each, system->state)
        expr_map_put(&outwards, each->symbol, each->symbol);
    for (int i = 0; i < system->parameters.count; i++)
        store_known(formulas, "known->defaults", i, defaults[i]);
    for (int i = 0; i < system->state.count; i++) {
        const variable *each = &system->state.items[i];
        const expr *flow = expr_inline_functions(unit->pool, each->flow);
        /* What follows from a guess has no formula. */
        store_known(formulas, "known->start", i,
                    start[i]->content & HAS_STATE ? expr_undefined(unit->pool) : start[i]);
        store_known(formulas, "known->rhs", i, flow);
        store_known(formulas, "known->slope", i, expr_derive(unit->pool, flow, &outwards));
        facts->rhs[i] = new_fact(facts, "before->rhs", i, arena_printf(unit->memory, "rate_%s", each->name));
        facts->state_after[i] =
            new_fact(facts, "after->state", i, arena_printf(unit->memory, "after_%s", each->name));
    }
    expr_map_clear(&outwards);
}

static void add_integral(fact_symbols *facts, routine *formulas, int index)
{
    c_unit *unit = facts->unit;
    const term *integral = &facts->integrals.items[index];
    store_known(formulas, "known->integrals", index, integral->formula.value);
    facts->before[index] = new_fact(facts, "before->integrals", index, integral->name);
    facts->after[index] =
        new_fact(facts, "after->integrals", index, arena_printf(unit->memory, "after_%s", integral->name));
    facts->gradients[index] = zero_gradient(unit);
    const partial_list partials =
        sparse_gradient(unit->system, integral->formula.value, HAS_STATE | HAS_DISCRETE);
    LIST_EACH (const partial, each, partials) {
        const expr_symbol *by = each->symbol->symbol;
        const int entry = index * unit->system->state.count + by->index;
        store_known(formulas, "known->gradients", entry, each->value);
        facts->gradients[index][by->index] =
            new_fact(facts, "before->gradients", entry,
                     arena_printf(unit->memory, "d%s_d%s", integral->name, by->name));
    }
}

static void add_columns_and_surfaces(const hybrid_system *system, routine *formulas)
{
    int outputs = 0;
    for (int i = 0; i < system->quantities.count; i++) {
        const expr *value = system_without_contact(system, system->quantities.items[i].term.formula.value);
        store_known(formulas, "known->quantities", i, value);
        if (system->quantities.items[i].kind == QUANTITY_OUTPUT)
            store_known(formulas, "known->outputs", outputs++, value);
    }
    for (int i = 0; i < system->surfaces.count; i++) {
        const surface *each = &system->surfaces.items[i];
        const bool is_crossed = each->trigger == TRIGGER_CROSSING;
        store_known(formulas, "known->surface_values", i,
                    is_crossed ? each->level.value : expr_integer(formulas->unit->pool, 1));
        store_known(formulas, "known->surface_rates", i,
                    is_crossed ? each->speed : plan_clock_rate(formulas->unit->pool, each));
        if (each->restitution.value)
            store_known(formulas, "known->restitutions", i, each->restitution.value);
    }
}

static void write_maps(c_unit *unit)
{
    routine function = {.unit = unit};
    for (int i = 0; i < unit->system->surfaces.count; i++) {
        const surface *on = &unit->system->surfaces.items[i];
        if (on->map.count > 0)
            routine_case(&function, "surface", i, on->name);
        LIST_EACH (const assignment, entry, on->map)
            store_known(&function, "x_after", entry->variable, entry->formula.value);
    }
    routine_finish(&function, "What an impact changes, by the model's formulas.",
                   "static void model_map(int surface, const ham_point *at, ham_sized *x_after)");
}

fact_symbols facts_create(c_unit *unit)
{
    const term_list integrals = public_quantities(unit->system, false);
    fact_symbols facts = {.unit = unit,
                          .integrals = integrals,
                          .rhs = ARENA_NEW(unit->memory, const expr *, unit->system->state.count),
                          .state_after = ARENA_NEW(unit->memory, const expr *, unit->system->state.count),
                          .before = ARENA_NEW(unit->memory, const expr *, integrals.count),
                          .after = ARENA_NEW(unit->memory, const expr *, integrals.count),
                          .gradients = ARENA_NEW(unit->memory, const expr **, integrals.count)};
    routine formulas = {.unit = unit};
    add_flow(&facts, &formulas);
    for (int i = 0; i < integrals.count; i++)
        add_integral(&facts, &formulas, i);
    add_columns_and_surfaces(unit->system, &formulas);
    routine_finish(&formulas, "The facts at a point, by the model's formulas.",
                   "static void model_formulas(const ham_point *at, facts *known)");
    write_maps(unit);
    return facts;
}

void facts_clear(fact_symbols *facts)
{
    expr_map_clear(&facts->sizes);
}

static int find_integral(const fact_symbols *facts, const expr *f)
{
    for (int i = 0; i < facts->integrals.count; i++)
        if (facts->integrals.items[i].formula.value == f)
            return i;
    return -1;
}

static const expr **gradient_of(const fact_symbols *facts, const expr *f)
{
    const int named = find_integral(facts, f);
    if (named >= 0)
        return facts->gradients[named];
    const expr **gradient = zero_gradient(facts->unit);
    const partial_list partials = sparse_gradient(facts->unit->system, f, HAS_STATE | HAS_DISCRETE);
    LIST_EACH (const partial, each, partials)
        gradient[each->symbol->symbol->index] = each->value;
    return gradient;
}

const expr *facts_rate(fact_symbols *facts, const expr *f)
{
    const hybrid_system *system = facts->unit->system;
    const expr *carried = expr_dot(system->pool, gradient_of(facts, f), facts->rhs, system->state.count);
    return expr_add(system->pool, carried, expr_diff(system->pool, f, system->time));
}

const expr *facts_bracket(fact_symbols *facts, const expr *f, const expr *g)
{
    return bracket_of_gradients(facts->unit->system, gradient_of(facts, f), gradient_of(facts, g));
}

const expr *facts_table_error(fact_symbols *facts, int row, int column)
{
    const c_unit *unit = facts->unit;
    const char *name = arena_printf(unit->memory, "bracket_%d_%d", row, column);
    const expr *entry = new_fact(facts, "before->brackets", row * facts->integrals.count + column, name);
    return expr_sub(unit->pool, entry,
                    bracket_of_gradients(unit->system, facts->gradients[row], facts->gradients[column]));
}

const expr *facts_jump(fact_symbols *facts, const expr *f)
{
    const hybrid_system *system = facts->unit->system;
    const int named = find_integral(facts, f);
    if (named >= 0)
        return expr_sub(system->pool, facts->after[named], facts->before[named]);
    const expr *after = expr_substitute(system->pool, f, system_state_symbols(system), facts->state_after,
                                        system->state.count);
    return expr_sub(system->pool, after, f);
}

/* The first fact that is offered for a node stands for it. */
static void offer(expr_map *replacements, const expr *node, const expr *fact)
{
    if (node->count > 0 && !expr_map_get(replacements, node))
        expr_map_put(replacements, node, fact);
}

/* after() and the integrals' names are gone from a claim, but their nodes can still be found in it. */
const expr *facts_identity(fact_symbols *facts, const claim *identity)
{
    const hybrid_system *system = facts->unit->system;
    expr_map replacements = {0};
    for (int i = 0; i < facts->integrals.count; i++)
        offer(&replacements, facts->integrals.items[i].formula.value, facts->before[i]);
    if (identity->surface >= 0) {
        const surface *on = &system->surfaces.items[identity->surface];
        for (int i = 0; i < facts->integrals.count; i++)
            offer(&replacements, system_after(system, on, facts->integrals.items[i].formula).value,
                  facts->after[i]);
        LIST_EACH (const assignment, entry, on->map)
            offer(&replacements, entry->formula.value, facts->state_after[entry->variable]);
    }
    const expr *left = expr_replace(system->pool, identity->terms.items[0].formula.value, &replacements);
    const expr *right = expr_replace(system->pool, identity->terms.items[1].formula.value, &replacements);
    expr_map_clear(&replacements);
    return expr_sub(system->pool, left, right);
}

const expr *facts_size(fact_symbols *facts, const expr *residual)
{
    const hybrid_system *system = facts->unit->system;
    expr_pool *pool = system->pool;
    expr_list terms = {0};
    LIST_PUSH(system->memory, terms, expr_magnitude_with_loads(pool, expr_inline_functions(pool, residual)));
    const partial_list partials = sparse_gradient(system, residual, HAS_AUXILIARY);
    LIST_EACH (const partial, each, partials)
        LIST_PUSH(system->memory, terms,
                  expr_mul(pool, expr_call1(pool, CALL_ABS, each->value),
                           expr_map_get(&facts->sizes, each->symbol)));
    return expr_sum(pool, terms.items, terms.count);
}
