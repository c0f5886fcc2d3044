/* What the forces of walls add to the motion and to the reactions. No verdict rests on this. */
#include "algebra/algebra.h"
#include "model/mechanics/parts.h"
#include "model/walls.h"

void derive_contact(hybrid_system *system, const expr *work)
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

const expr *mechanics_reaction_in_contact(hybrid_system *system, int index)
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
