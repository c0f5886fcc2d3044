/* Friction as mechanics. A force f along the slip s acts as the generalised force f ds/dv. */
#include "model/mechanics/parts.h"

#include "expr/calculus.h"
#include "expr/signs.h"

/* In the canonical form ds/dv is M ds/dp, and the block holds the inverse of M. */
const expr **slip_gradient(const hybrid_system *system, const expr *slip)
{
    const mechanics *parts = system->mechanics;
    const expr **gradient = ARENA_NEW(system->memory, const expr *, parts->count);
    expr_gradient(system->pool, slip, parts->rates, parts->count, gradient);
    return system->form == FORM_CANONICAL ? implicit_solve(&parts->block, gradient, NULL, NULL) : gradient;
}

const expr *friction_power(expr_pool *pool, const friction *each, const expr *const *force)
{
    const expr *const slip[] = {each->slip[0].value, each->slip[1].value};
    return expr_dot(pool, force, slip, each->dimension);
}

static bool check_slip(const hybrid_system *system, const friction *each, diagnostics *report)
{
    bool is_affine = true;
    for (int i = 0; i < each->dimension; i++) {
        const sparse_row gradient = rate_gradient(system, each->slip[i].value);
        is_affine &= !has_kink_in_rates(system, each->slip[i].value);
        LIST_EACH (const sparse_entry, entry, gradient)
            is_affine &= !holds_rates(system, entry->value);
    }
    if (!is_affine)
        diagnose(report, SEVERITY_ERROR, each->slip_where,
                 "a slip must be affine in the velocities, as x' - a*theta' is");
    return is_affine && check_slip_moves(system, each, report);
}

bool mechanics_derive_friction(hybrid_system *system, diagnostics *report)
{
    if (system->frictions.count == 0)
        return true;
    const char *objection = contact_objection(system);
    if (objection) {
        diagnose(report, SEVERITY_ERROR, system->frictions.items[0].where, "friction needs %s", objection);
        return false;
    }
    expr_list powers = {0};
    bool fine = true;
    LIST_EACH (const friction, each, system->frictions) {
        fine &= check_slip(system, each, report);
        LIST_PUSH(system->memory, powers, friction_power(system->pool, each, each->force));
    }
    if (!fine)
        return false;
    const mechanics *parts = system->mechanics;
    const expr **reaction = ARENA_NEW(system->memory, const expr *, parts->count);
    const expr **force = slip_gradient(system, expr_sum(system->pool, powers.items, powers.count));
    const expr **kick = response_to(system, force, reaction);
    for (int i = 0; i < system->state.count; i++) {
        variable *item = &system->state.items[i];
        item->friction_kick = kick[i];
        if (item->kind != VARIABLE_COORDINATE && item->kind != VARIABLE_ANGULAR_VELOCITY)
            continue;
        const int rate = (item->kind == VARIABLE_COORDINATE ? item->partner : i) - parts->first;
        item->friction_force = force[rate];
        item->friction_reaction = reaction[rate];
    }
    return check_friction_bounds(system, report);
}

/* The share of the statements in what all frictions add, which may be NULL. */
static const expr *by_statements(const hybrid_system *system, const expr *f)
{
    expr_map on_walls = {0};
    LIST_EACH (const friction, each, system->frictions)
        for (int i = 0; i < each->dimension && !each->is_statement; i++)
            expr_map_put(&on_walls, each->force[i], expr_integer(system->pool, 0));
    f = f ? expr_replace(system->pool, f, &on_walls) : expr_integer(system->pool, 0);
    expr_map_clear(&on_walls);
    return f;
}

const expr *mechanics_rate_by_friction(const hybrid_system *system, const expr *f)
{
    const expr **field = ARENA_NEW(system->memory, const expr *, system->state.count);
    for (int i = 0; i < system->state.count; i++)
        field[i] = by_statements(system, system->state.items[i].friction_kick);
    return system_derive_along(system, f, field);
}

const expr *mechanics_reaction_by_friction(const hybrid_system *system, const variable *moved)
{
    return by_statements(system, moved->friction_reaction);
}
