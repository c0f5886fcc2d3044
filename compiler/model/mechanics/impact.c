/* Stage 3: walls as mechanics. A frictionless wall with the gap h pushes with the generalised force
 * lambda dh/dq. Newton's impact is the impulse of that form which turns the gap's rate u into -e u. */
#include "model/mechanics/parts.h"

#include "expr/calculus.h"

bool has_kink_in_rates(const hybrid_system *system, const expr *f)
{
    const expr_list nodes = expr_nodes(system->memory, &f, 1);
    LIST_EACH (const expr *, node, nodes)
        if (expr_switch(system->pool, *node) && holds_rates(system, *node))
            return true;
    return false;
}

/* The Hessian does not show a kink in the rates, such as that of abs(p). */
static bool is_quadratic(const hybrid_system *system)
{
    const mechanics *parts = system->mechanics;
    if (has_kink_in_rates(system, system->generator.formula.value))
        return false;
    for (int i = 0; i < parts->count; i++)
        LIST_EACH (const sparse_entry, entry, parts->mass[i])
            if (holds_rates(system, entry->value))
                return false;
    return true;
}

const char *contact_objection(hybrid_system *system)
{
    mechanics *parts = system->mechanics;
    if (system->form != FORM_CANONICAL && system->form != FORM_LAGRANGIAN)
        return "a kinetic energy, which only a model with 'coords' has";
    if (system->form == FORM_CANONICAL) {
        const expr **velocities = ARENA_NEW(system->memory, const expr *, parts->count);
        for (int i = 0; i < parts->count; i++)
            velocities[i] = system->state.items[system->state.items[parts->first + i].partner].flow;
        parts->mass = rate_hessian(system, velocities);
        parts->block = implicit_create(system->pool, parts->mass, parts->count, NULL, 0);
    }
    if (!is_quadratic(system))
        return "a quadratic kinetic energy, and this one is not";
    return is_positive_definite(system) ? NULL : "a positive-definite kinetic energy, and this one is not";
}

const char *gap_objection(const hybrid_system *system, const surface *wall)
{
    if (system->form == FORM_POISSON && !wall->restitution.value)
        return "'restitution' in a model with a 'bracket'";
    if (holds_rates(system, wall->level.value))
        return "a gap in the coordinates and t alone, without momenta or velocities";
    return wall->level.value->content & HAS_STATE ? NULL : "a gap that depends on a coordinate";
}

const expr **response_to(const hybrid_system *system, const expr *const *impulse, const expr **reaction)
{
    if (system->form == FORM_CANONICAL)
        return rate_field(system, impulse);
    return rate_field(system, implicit_solve(&system->mechanics->block, impulse, NULL, reaction));
}

const expr **mechanics_response_to_gap(const hybrid_system *system, const expr *gap, const expr **reaction)
{
    return system->form == FORM_POISSON ? system_hamiltonian_field(system, expr_neg(system->pool, gap))
                                        : response_to(system, configuration_gradient(system, gap), reaction);
}

/* Its entries are NULL for a smooth wall. */
static const expr **response_to_friction(const hybrid_system *system, const surface *wall)
{
    if (!wall->friction)
        return ARENA_NEW(system->memory, const expr *, system->state.count);
    const expr *power = friction_power(system->pool, wall->friction, wall->friction->impulse);
    return response_to(system, slip_gradient(system, power), NULL);
}

static bool derive_newton_map(const hybrid_system *system, surface *wall, diagnostics *report)
{
    expr_pool *pool = system->pool;
    const expr **unit = mechanics_response_to_gap(system, wall->level.value, NULL);
    const expr *yield = wall->yield = system_derive_along(system, wall->speed, unit);
    if (expr_is_zero(yield)) {
        diagnose(report, SEVERITY_ERROR, wall->where, "no impulse can change the gap of '%s'", wall->name);
        return false;
    }
    const expr *rebound = expr_add(pool, expr_integer(pool, 1), wall->restitution.value);
    const expr **by_friction = response_to_friction(system, wall);
    const expr *excess = expr_add(pool, expr_mul(pool, rebound, wall->speed),
                                  system_derive_along(system, wall->speed, by_friction));
    const expr *impulse = wall->normal_impulse = expr_neg(pool, expr_div(pool, excess, yield));
    const expr *defined = expr_and(pool, wall->restitution.defined, wall->level.defined);
    defined = expr_and(pool, defined, expr_compare(pool, EXPR_NOT_EQUAL, yield, expr_integer(pool, 0)));
    assignment_list *map = wall->friction ? &wall->rough_map : &wall->map;
    for (int i = 0; i < system->state.count; i++) {
        const expr *jump = expr_is_zero(unit[i]) ? unit[i] : expr_mul(pool, unit[i], impulse);
        jump = by_friction[i] ? expr_add(pool, jump, by_friction[i]) : jump;
        const expr *image = expr_add(pool, system->state.items[i].symbol, jump);
        if (!expr_is_zero(unit[i]) || !expr_is_zero(jump))
            LIST_PUSH(expr_pool_arena(pool), *map, (assignment){i, {image, defined}, wall->where});
    }
    wall->has_map = true;
    return true;
}

/* A part of the model's domain that the assignments leave alone is no condition of the map. */
static const expr *renewed(const hybrid_system *system, const surface *sheet, const expr *condition)
{
    const expr *always = expr_truth(system->pool, true);
    return system_after(system, sheet, (formula){condition, always}).value == condition ? always : condition;
}

/* The projection onto the constraints is exact for the velocities, in which they are affine. So a plastic
 * impact is the written map followed by that projection. */
static void add_plastic_jump(hybrid_system *system, surface *sheet)
{
    const mechanics *parts = system->mechanics;
    const expr *defined = renewed(system, sheet, system->generator.formula.defined);
    LIST_EACH (const constraint, rule, system->constraints)
        defined = expr_and(system->pool, defined, renewed(system, sheet, rule->written.defined));
    assignment_list map = {0};
    bool *is_projected = ARENA_NEW(system->memory, bool, parts->first + parts->count);
    LIST_EACH (const assignment, entry, system->projection[1]) {
        const formula image = system_after(system, sheet, (formula){entry->formula.value, defined});
        LIST_PUSH(system->memory, map, (assignment){entry->variable, image, sheet->plastic});
        is_projected[entry->variable] = true;
    }
    LIST_EACH (const assignment, entry, sheet->map)
        if (entry->variable >= parts->first + parts->count || !is_projected[entry->variable])
            LIST_PUSH(system->memory, map, *entry);
    sheet->map = map;
}

static bool derive_plastic_map(hybrid_system *system, surface *sheet, diagnostics *report)
{
    const char *objection = system->form == FORM_LAGRANGIAN
                                ? contact_objection(system)
                                : "constraints, which only a model with a Lagrangian has";
    if (objection)
        diagnose(report, SEVERITY_ERROR, sheet->plastic, "'plastic' needs %s", objection);
    else if (system->constraints.count == 0)
        diagnose(report, SEVERITY_WARNING, sheet->plastic,
                 "the model has no constraints, so 'plastic' changes nothing");
    else
        add_plastic_jump(system, sheet);
    return !objection;
}

static bool has_wall(const hybrid_system *system)
{
    LIST_EACH (const surface, sheet, system->surfaces)
        if (sheet->is_wall)
            return true;
    return false;
}

bool mechanics_derive_impacts(hybrid_system *system, diagnostics *report)
{
    const bool is_poisson = system->form == FORM_POISSON;
    const char *general_objection = has_wall(system) && !is_poisson ? contact_objection(system) : NULL;
    int forces = 0;
    bool fine = true;
    LIST_EACH (surface, sheet, system->surfaces) {
        sheet->speed = system_rate(system, sheet->level.value);
        if (sheet->plastic.source)
            fine &= derive_plastic_map(system, sheet, report);
        const char *objection =
            is_poisson && sheet->restitution.value ? derive_curved_map(system, sheet) : general_objection;
        objection = objection ? objection : gap_objection(system, sheet);
        if (objection && sheet->restitution.value) {
            diagnose(report, SEVERITY_ERROR, sheet->where,
                     "'restitution' needs %s; write the map in { } instead", objection);
            fine = false;
        }
        if (objection || !sheet->is_wall)
            continue;
        const char *name = arena_printf(system->memory, "lambda_%s", sheet->name);
        sheet->force = expr_new_symbol(system->pool, name, HAS_AUXILIARY);
        sheet->force->symbol->index = forces++;
        hybrid_system brief = *system; /* arrays as long as the state are not kept for every wall */
        brief.memory = arena_create();
        fine &= !sheet->restitution.value || derive_newton_map(&brief, sheet, report);
        arena_destroy(brief.memory);
    }
    return fine;
}
