/* Lasting contact: whether the walls allow it, and what their forces add to the motion and to the reactions.
 * No verdict rests on this. */
#include "algebra/algebra.h"
#include "model/mechanics/parts.h"
#include "model/mechanics/warnings.h"
#include "model/walls.h"

/* `work` is the sum of each wall's force times its gap. */
static void derive_contact(hybrid_system *system, const expr *work)
{
    mechanics *parts = system->mechanics;
    if (system->form == FORM_LAGRANGIAN)
        parts->contact_reaction = ARENA_NEW(system->memory, const expr *, parts->count);
    const expr **kick = mechanics_response_to_gap(system, work, parts->contact_reaction);
    const expr **shift =
        system->form == FORM_POISSON ? system_hamiltonian_field(system, system_rate(system, work)) : NULL;
    for (int i = 0; i < system->state.count; i++) {
        variable *item = &system->state.items[i];
        item->kick = kick[i];
        item->shift = shift              ? shift[i]
                      : i < parts->first ? system_derive_along(system, item->flow, kick)
                                         : expr_integer(system->pool, 0);
    }
}

/* The field must change the gap's rate linearly, move the state in a straight line, and leave the gap alone.
 */
static const char *field_objection(const hybrid_system *system, const surface *wall, const expr *const *field)
{
    if (!is_polynomial_along(system, wall->speed, field) ||
        !is_constant_along(system, system_derive_along(system, wall->speed, field), field))
        return "a Hamiltonian that is quadratic along the gap's Hamiltonian field";
    for (int i = 0; i < system->state.count; i++)
        if (!is_polynomial_along(system, field[i], field) || !is_constant_along(system, field[i], field))
            return "a gap whose Hamiltonian field moves the state along polynomial curves";
    return is_constant_along(system, wall->level.value, field) ? NULL
                                                               : "gaps whose brackets with each other are 0";
}

/* The walls may act together, so the field is that of all their forces. */
static bool check_poisson_walls(const hybrid_system *system, const expr *work, diagnostics *report)
{
    const expr *const *field = mechanics_response_to_gap(system, work, NULL);
    LIST_EACH (const surface, wall, system->surfaces) {
        const char *objection = wall->force ? field_objection(system, wall, field) : NULL;
        if (objection) {
            diagnose(report, SEVERITY_ERROR, wall->where,
                     "'restitution' needs %s; write the map in { } instead", objection);
            return false;
        }
    }
    return true;
}

static bool check_followed_walls(hybrid_system *system, diagnostics *report)
{
    bool fine = true;
    LIST_EACH (const surface, sheet, system->surfaces) {
        if (sheet->trigger < TRIGGER_CONTACT || sheet->wall < 0 || system->surfaces.items[sheet->wall].force)
            continue;
        const char *objection = system->form == FORM_POISSON ? NULL : contact_objection(system);
        diagnose(report, SEVERITY_ERROR, sheet->where, "'%s' is never in contact, which needs %s",
                 system->surfaces.items[sheet->wall].name,
                 objection ? objection : gap_objection(system, sheet));
        fine = false;
    }
    return fine;
}

bool walls_derive_contact(hybrid_system *system, bool has_impacts, diagnostics *report)
{
    const bool fine = check_followed_walls(system, report) && has_impacts;
    warn_of_aperiodic_surfaces(system, report);
    warn_of_equal_branches(system, report);
    warn_of_normal_slips(system, report);
    expr_list work = {0};
    LIST_EACH (const surface, wall, system->surfaces)
        if (wall->force)
            LIST_PUSH(system->memory, work, expr_mul(system->pool, wall->force, wall->level.value));
    const expr *all = expr_sum(system->pool, work.items, work.count);
    if (work.count)
        derive_contact(system, all);
    return fine && (system->form != FORM_POISSON || check_poisson_walls(system, all, report));
}

const expr *walls_reaction_in_contact(hybrid_system *system, int index)
{
    const variable *item = &system->state.items[index];
    const mechanics *parts = system->mechanics;
    const int rate = (item->kind == VARIABLE_COORDINATE ? item->partner : index) - parts->first;
    const expr *reaction = item->reaction;
    if (parts->contact_reaction)
        reaction = expr_add(system->pool, reaction, parts->contact_reaction[rate]);
    return item->friction_reaction ? expr_add(system->pool, reaction, item->friction_reaction) : reaction;
}

const expr **walls_response(const hybrid_system *system, const surface *wall)
{
    return mechanics_response_to_gap(system, wall->level.value, NULL);
}

/* A body that is typed by the positions of its masses has a mass matrix that only looks as if it varied. */
static bool has_constant_mass(const hybrid_system *system)
{
    expr_pool *pool = system->pool;
    expr_map origin = {0};
    bool is_constant = true;
    expr_map_put(&origin, system->time, expr_integer(pool, 0));
    LIST_EACH (const variable, each, system->state)
        expr_map_put(&origin, each->symbol, expr_integer(pool, 0));
    for (int row = 0; row < system->mechanics->count; row++) {
        LIST_EACH (const sparse_entry, entry, system->mechanics->mass[row]) {
            if (!is_constant || !(entry->value->content & HAS_MOTION))
                continue;
            const expr *change = expr_sub(pool, entry->value, expr_replace(pool, entry->value, &origin));
            is_constant = change->kind != EXPR_UNDEFINED && algebra_shows_zero(pool, change);
        }
    }
    expr_map_clear(&origin);
    return is_constant;
}

const hybrid_system *walls_as_coordinates(const hybrid_system *system)
{
    arena *memory = system->memory;
    const expr *always = expr_truth(system->pool, true);
    hybrid_system *copy = arena_copy(memory, system, 1, sizeof *system);
    copy->mechanics = arena_copy(memory, system->mechanics, 1, sizeof *system->mechanics);
    copy->state.items =
        arena_copy(memory, system->state.items, (size_t)system->state.count, sizeof(variable));
    if (system->rank_probe && has_constant_mass(system))
        copy->rank_probe = NULL;
    copy->surfaces.items = NULL;
    copy->surfaces.count = 0;
    expr_list work = {0};
    for (int i = 0; i < system->mechanics->first; i++) {
        const variable *each = &system->state.items[i];
        const expr *force =
            expr_new_symbol(system->pool, arena_printf(memory, "force_on_%s", each->name), HAS_AUXILIARY);
        force->symbol->index = i;
        LIST_PUSH(memory, copy->surfaces,
                  (surface){.name = each->name,
                            .is_wall = true,
                            .level = {each->symbol, always},
                            .guard = {always, always},
                            .speed = each->flow,
                            .force = force});
        LIST_PUSH(memory, work, expr_mul(system->pool, force, each->symbol));
    }
    derive_contact(copy, expr_sum(system->pool, work.items, work.count));
    return copy;
}
