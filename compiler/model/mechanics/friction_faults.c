/* Frictions that have a meaning, but surely not the one that is meant. */
#include "model/mechanics/parts.h"

bool check_slip_moves(const hybrid_system *system, const friction *each, diagnostics *report)
{
    if (holds_rates(system, friction_power(system->pool, each, each->force)))
        return true;
    diagnose(report, SEVERITY_ERROR, each->slip_where,
             "a slip is a velocity, such as %s, and this reads none",
             system->form == FORM_CANONICAL ? "rate(x)" : "x'");
    return false;
}

/* A bound can hold the solution of the equations of motion only through reaction(). */
bool check_friction_bounds(const hybrid_system *system, diagnostics *report)
{
    LIST_EACH (const friction, each, system->frictions) {
        if (!((each->kinetic.value->content | each->at_rest.value->content) & HAS_SOLUTION))
            continue;
        LIST_EACH (const variable, moved, system->state)
            if (mechanics_friction_changes_reaction(system, moved)) {
                diagnose(
                    report, SEVERITY_ERROR, each->where,
                    "this is circular: the bound reads a reaction, and friction changes the reaction on %s",
                    moved->name);
                return false;
            }
    }
    return true;
}
