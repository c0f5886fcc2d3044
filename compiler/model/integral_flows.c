/* The derived system shares the model's expressions, and its state keeps the model's own variables. The pairs
 * are read off them, so a Lagrangian, or a bracket that pairs each coordinate with a velocity, needs no
 * change of variables. */
#include "model/integral_flows.h"

#include "expr/calculus.h"
#include "expr/magnitude.h"
#include "model/quantity.h"

static const expr *add_weight(hybrid_system *derived, int number)
{
    const char *name = arena_printf(derived->memory, "weight of flow %d", number);
    const expr *symbol = expr_new_symbol(derived->pool, name, HAS_PARAMETER);
    symbol->symbol->index = derived->parameters.count;
    const formula zero = {expr_integer(derived->pool, 0), expr_truth(derived->pool, true)};
    LIST_PUSH(derived->memory, derived->parameters,
              (parameter){.name = name, .symbol = symbol, .default_value = zero});
    return symbol;
}

static void add_quantity(hybrid_system *derived, const expr *value)
{
    const term column = {.name = arena_printf(derived->memory, "reading %d", derived->quantities.count),
                         .formula = {value, expr_truth(derived->pool, true)}};
    LIST_PUSH(derived->memory, derived->quantities, (quantity){QUANTITY_OUTPUT, .term = column});
}

/* The values, and then the sizes of their terms. */
static void add_sized_quantities(hybrid_system *derived, const expr *const *values, int count)
{
    for (int i = 0; i < count; i++)
        add_quantity(derived, values[i]);
    for (int i = 0; i < count; i++)
        add_quantity(derived, expr_magnitude(derived->pool, expr_inline_functions(derived->pool, values[i])));
}

static void add_variable(hybrid_system *derived, const char *name, const expr *symbol, variable_kind kind,
                         const expr *flow)
{
    LIST_PUSH(derived->memory, derived->state,
              (variable){.name = name, .symbol = symbol, .kind = kind, .partner = -1, .flow = flow});
}

static const expr **own_flow(const hybrid_system *system)
{
    const expr **flow = ARENA_NEW(system->memory, const expr *, system->state.count);
    for (int i = 0; i < system->state.count; i++)
        flow[i] = system->state.items[i].flow;
    return flow;
}

/* Adds the next weight times a field to the sum. */
static void add_field(hybrid_system *derived, const expr *const *field, int count, const expr **sum)
{
    const expr *weight = add_weight(derived, derived->parameters.count);
    for (int i = 0; i < count; i++)
        sum[i] = expr_add(derived->pool, sum[i], expr_mul(derived->pool, weight, field[i]));
}

static bool is_translation(const integral_flows *flows, const expr *const *field)
{
    for (int i = 0; i < 2 * flows->pairs; i++) {
        const expr *rate = system_derive_along(flows->system, flows->phase[i], field);
        if (i < flows->pairs ? (rate->content & HAS_MOTION) != 0 : !expr_is_zero(rate))
            return false;
    }
    for (int k = 0; k < flows->wall_count; k++) {
        const expr *level = flows->system->surfaces.items[flows->walls[k]].level.value;
        if (!expr_is_zero(system_derive_along(flows->system, level, field)))
            return false;
    }
    return true;
}

/* A discrete variable that nothing reads but its own assignments is a counter. */
static bool is_read(const integral_flows *flows, int index)
{
    const hybrid_system *system = flows->system;
    const expr *symbol = system->state.items[index].symbol;
    bool is_found = expr_contains(system->energy.value, symbol);
    LIST_EACH (const variable, each, system->state)
        is_found = is_found || expr_contains(each->flow, symbol);
    for (int k = 0; k < flows->wall_count; k++) {
        const surface *wall = &system->surfaces.items[flows->walls[k]];
        is_found =
            is_found || expr_contains(wall->level.value, symbol) || expr_contains(wall->guard.value, symbol);
        LIST_EACH (const assignment, entry, wall->map)
            is_found = is_found || (entry->variable != index && expr_contains(entry->formula.value, symbol));
    }
    return is_found;
}

static void add_state(integral_flows *flows, const expr *const *sum)
{
    const hybrid_system *model = flows->system;
    const int count = model->state.count;
    const expr **rates = ARENA_NEW(model->memory, const expr *, flows->pairs);
    flows->is_mode = ARENA_NEW(model->memory, bool, count);
    for (int i = 0; i < count; i++) {
        const variable *each = &model->state.items[i];
        add_variable(&flows->derived, each->name, each->symbol,
                     i < flows->moving ? VARIABLE_PLAIN : VARIABLE_DISCRETE, sum[i]);
        flows->is_mode[i] = i >= flows->moving && is_read(flows, i);
    }
    for (int i = 0; i < flows->pairs; i++)
        rates[i] = system_derive_along(model, flows->phase[i], sum);
    const expr *area = expr_new_symbol(model->pool, "the area", HAS_STATE);
    area->symbol->index = count;
    add_variable(&flows->derived, area->symbol->name, area, VARIABLE_PLAIN,
                 expr_dot(model->pool, flows->phase + flows->pairs, rates, flows->pairs));
}

static void add_surfaces(integral_flows *flows, const expr *const *sum)
{
    const hybrid_system *model = flows->system;
    const expr *always = expr_truth(model->pool, true);
    for (int k = 0; k < flows->wall_count; k++) {
        const surface *wall = &model->surfaces.items[flows->walls[k]];
        LIST_PUSH(model->memory, flows->derived.surfaces,
                  (surface){.name = wall->name,
                            .where = wall->where,
                            .level = wall->level,
                            .guard = {always, always},
                            .speed = system_derive_along(model, wall->level.value, sum)});
    }
}

static void add_quantities(integral_flows *flows, const expr *const *sum)
{
    const hybrid_system *model = flows->system;
    const int n = flows->integrals.count;
    const expr **values = ARENA_NEW(model->memory, const expr *, 2 * flows->pairs + 1);
    for (int i = 0; i < 2 * flows->pairs; i++) {
        values[i] = system_derive_along(model, flows->phase[i], sum);
        add_quantity(&flows->derived, flows->phase[i]);
    }
    add_sized_quantities(&flows->derived, values, 2 * flows->pairs);
    for (int j = 0; j <= n; j++)
        values[j] = j < n ? flows->integrals.items[j].formula.value : model->energy.value;
    add_sized_quantities(&flows->derived, values, n + 1);
}

void integral_flows_derive(integral_flows *flows)
{
    const hybrid_system *model = flows->system;
    const int n = flows->integrals.count, count = model->state.count;
    flows->derived = (hybrid_system){.memory = model->memory,
                                     .pool = model->pool,
                                     .source = model->source,
                                     .name = model->name,
                                     .form = FORM_VECTOR_FIELD,
                                     .time = model->time,
                                     .direction = model->direction,
                                     .functions = model->functions,
                                     .records = model->records,
                                     .flow_defined = model->flow_defined};
    LIST_EACH (const parameter, each, model->parameters)
        LIST_PUSH(model->memory, flows->derived.parameters, *each);
    const expr **sum = ARENA_NEW(model->memory, const expr *, count);
    for (int i = 0; i < count; i++)
        sum[i] = expr_integer(model->pool, 0);
    flows->is_translation = ARENA_NEW(model->memory, bool, n);
    for (int j = 0; j < n; j++) {
        const expr *integral = flows->integrals.items[j].formula.value;
        const expr **field =
            integral == model->energy.value ? own_flow(model) : system_hamiltonian_field(model, integral);
        flows->is_translation[j] = is_translation(flows, field);
        add_field(&flows->derived, field, count, sum);
    }
    add_state(flows, sum);
    add_surfaces(flows, sum);
    add_field(&flows->derived, own_flow(model), count, sum);
    add_quantities(flows, sum);
}
