#include "model/places.h"

#include <string.h>

int system_find_variable(const hybrid_system *system, const char *name)
{
    for (int i = 0; i < system->state.count; i++)
        if (!strcmp(system->state.items[i].name, name))
            return i;
    return -1;
}

int system_find_parameter(const hybrid_system *system, const char *name)
{
    for (int i = 0; i < system->parameters.count; i++)
        if (!strcmp(system->parameters.items[i].name, name))
            return i;
    return -1;
}

int system_find_surface(const hybrid_system *system, const char *name)
{
    for (int i = 0; i < system->surfaces.count; i++)
        if (!strcmp(system->surfaces.items[i].name, name))
            return i;
    return -1;
}

const expr **system_parameter_symbols(const hybrid_system *system)
{
    const expr **symbols = ARENA_NEW(system->memory, const expr *, system->parameters.count);
    for (int i = 0; i < system->parameters.count; i++)
        symbols[i] = system->parameters.items[i].symbol;
    return symbols;
}

const char *system_event_name(surface_trigger trigger)
{
    static const char *const names[] = {"contact", "liftoff", "stick", "slip"};
    return names[trigger - TRIGGER_CONTACT];
}

const expr *system_without_contact(const hybrid_system *system, const expr *f)
{
    if (!(f->content & HAS_AUXILIARY))
        return f;
    expr_map zeroes = {0};
    LIST_EACH (const surface, wall, system->surfaces)
        if (wall->force)
            expr_map_put(&zeroes, wall->force, expr_integer(system->pool, 0));
    LIST_EACH (const friction, each, system->frictions)
        for (int i = 0; i < each->dimension; i++)
            expr_map_put(&zeroes, each->force[i], expr_integer(system->pool, 0));
    f = expr_replace(system->pool, f, &zeroes);
    expr_map_clear(&zeroes);
    return f;
}
