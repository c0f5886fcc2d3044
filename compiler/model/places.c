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
