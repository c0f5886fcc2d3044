/* Stage 1: the flow of each form. */
#include "model/mechanics/parts.h"

static bool is_rate_kind(variable_kind kind)
{
    return kind == VARIABLE_MOMENTUM || kind == VARIABLE_VELOCITY || kind == VARIABLE_ANGULAR_VELOCITY;
}

static mechanics *find_rates(const hybrid_system *system)
{
    mechanics *parts = ARENA_NEW(system->memory, mechanics, 1);
    LIST_EACH (const variable, item, system->state) {
        parts->first += item->kind == VARIABLE_COORDINATE || item->kind == VARIABLE_QUATERNION;
        parts->count += is_rate_kind(item->kind);
    }
    parts->rates = parts->momenta = system_state_symbols(system) + parts->first;
    return parts;
}

static void add_canonical_bracket(hybrid_system *system)
{
    for (int i = 0; i < system->mechanics->first; i++) {
        const bracket_entry pair = {i, system->state.items[i].partner, expr_integer(system->pool, 1)};
        LIST_PUSH(system->memory, system->bracket, pair);
    }
}

static void derive_hamiltonian_flow(hybrid_system *system)
{
    const expr **field = system_hamiltonian_field(system, system->generator.formula.value);
    LIST_EACH (const variable, item, system->state)
        if (item->force && item->kind == VARIABLE_COORDINATE)
            field[item->partner] = expr_add(system->pool, field[item->partner], item->force);
    for (int i = 0; i < system->state.count; i++)
        system->state.items[i].flow = field[i];
    system->energy = system->generator.formula;
}

bool mechanics_derive_flow(hybrid_system *system, diagnostics *report)
{
    system->mechanics = find_rates(system);
    if (system->form == FORM_CANONICAL)
        add_canonical_bracket(system);
    if (system->form == FORM_CANONICAL || system->form == FORM_POISSON)
        derive_hamiltonian_flow(system);
    if (system->form == FORM_LAGRANGIAN && !derive_lagrangian_flow(system, report))
        return false;
    LIST_EACH (variable, item, system->state)
        if (!item->flow)
            item->flow = expr_integer(system->pool, 0);
    return system->form == FORM_VECTOR_FIELD ||
           (check_flow_exists(system, report) && check_continuity(system, report));
}
