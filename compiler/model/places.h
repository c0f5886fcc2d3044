/* The places and names of a system's parts, for commands and messages. No verdict rests on them. */
#ifndef MODEL_PLACES_H
#define MODEL_PLACES_H

#include "model/system.h"

typedef enum { ORIGIN_CALL, ORIGIN_POWER, ORIGIN_DIVISION } origin_kind;

/* Where a call, or a power that is no polynomial, was first written. For a division, that is its divisor. */
typedef struct written_origin {
    const expr *operation;
    origin_kind kind;
    span where;
    const char *indices; /* of the loops and sums around it: " (i = 1, j = 2)", or "" */
} written_origin;

/* Places by name, or -1. */
int system_find_variable(const hybrid_system *system, const char *name);
int system_find_parameter(const hybrid_system *system, const char *name);
int system_find_surface(const hybrid_system *system, const char *name);

const expr **system_parameter_symbols(const hybrid_system *system); /* in order, in the system's arena */
/* f with every force of contact and friction at 0, as a run reads an output in free motion. */
const expr *system_without_contact(const hybrid_system *system, const expr *f);

const char *system_event_name(surface_trigger trigger); /* "liftoff"; from TRIGGER_CONTACT on */

#endif
