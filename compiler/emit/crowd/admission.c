/* Each test here returns false once it has named what keeps the model from being a crowd. */
#include "emit/crowd/admission.h"

#include "model/quantity.h"
#include "model/walls.h"
#include "syntax/limits.h"

/* Following all walls is as fast if they are fewer than this, or no more than the state variables. */
enum { FEWEST_WALLS = 64 };

static bool object(crowd_obstacle *obstacle, span where, const char *why)
{
    *obstacle = (crowd_obstacle){where, why};
    return false;
}

static bool has_plain_motion(const hybrid_system *system, crowd_obstacle *obstacle)
{
    LIST_EACH (const variable, each, system->state)
        if (each->kind == VARIABLE_PLAIN || each->kind == VARIABLE_DISCRETE)
            return object(obstacle, each->where, "it has a `state` or `discrete` variable");
    LIST_EACH (const quantity, each, system->quantities)
        if (each->term.formula.value->content & HAS_AUXILIARY)
            return object(obstacle, each->term.where, "this output reads the force of a wall");
    if (system->constraints.count > 0)
        return object(obstacle, system->constraints.items[0].where, "it has a constraint");
    if (system->frictions.count > 0)
        return object(obstacle, system->frictions.items[0].where, "it has friction");
    return true;
}

static bool is_plain_surface(const hybrid_system *system, const surface *each, crowd_obstacle *obstacle)
{
    const expr *restitution = each->restitution.value;
    /* Such a map could put the state behind a wall that sleeps. */
    LIST_EACH (const assignment, entry, each->map)
        if (is_configuration(&system->state.items[entry->variable]))
            return object(obstacle, each->where, "this map moves a coordinate");
    if (each->given.count > 0)
        return object(obstacle, each->where, "this statement has a `given`");
    if (each->trigger != TRIGGER_CROSSING)
        return object(obstacle, each->where, "this statement fires at a time or after an event");
    if (each->is_wall && !surface_is_solid(each))
        return object(obstacle, each->where, "this wall has a guard");
    if (each->is_wall && (each->stops || !each->has_map || !each->force))
        return object(obstacle, each->where,
                      "this wall cannot hold the state; a `surface` may `stop` a crowd");
    if (restitution && (restitution->content & HAS_MOTION))
        return object(obstacle, each->where, "this restitution reads the state or the time");
    return true;
}

/* At one instant, a crowd applies the maps of walls before those of surfaces. */
static bool has_plain_surfaces(const hybrid_system *system, crowd_obstacle *obstacle)
{
    const surface *mapping = NULL;
    int written_maps = 0;
    LIST_EACH (const surface, each, system->surfaces) {
        const bool has_written_map = !each->restitution.value && (each->has_map || each->stops);
        if (!is_plain_surface(system, each, obstacle))
            return false;
        if (has_written_map && ++written_maps > LIMIT_FOLLOWED)
            return object(obstacle, each->where,
                          "too many walls have a written map; give them a `restitution`");
        if (has_written_map && each->is_wall && mapping)
            return object(obstacle, mapping->where, "this surface's map stands before the map of a wall");
        mapping = has_written_map && !each->is_wall ? each : mapping;
    }
    return true;
}

bool crowd_admits(const hybrid_system *system, wall_families *found, plan *motion, crowd_obstacle *obstacle)
{
    if (system->surfaces.count < FEWEST_WALLS || system->surfaces.count <= system->state.count)
        return object(obstacle, (span){0}, NULL);
    if (!has_plain_motion(system, obstacle) || !has_plain_surfaces(system, obstacle))
        return false;
    const surface *misfit = families_find(found, system);
    if (misfit)
        return object(obstacle, misfit->where,
                      "this formula is too long, is unlike too many others, or reads more than coordinates, "
                      "parameters and the time through sums, products, small powers, `sin` and `cos`");
    *motion = *plan_create(walls_as_coordinates(system));
    if (motion->system->rank_probe)
        return object(obstacle, system->generator.where, "its mass matrix varies");
    if (motion->functions.count > found->coordinate_count)
        return object(obstacle, system->generator.where, "its flow has a kink or a root");
    return true;
}
