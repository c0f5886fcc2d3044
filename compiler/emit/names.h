/* Identifiers for generated C that clash with nothing: not with C, C++, their libraries' macros, the runtime,
 * the generator's own words, or one another. */
#ifndef EMIT_NAMES_H
#define EMIT_NAMES_H

#include "base/intern.h"

#include <stdbool.h>

/* A set of strings, each with a number, in an arena. All zeroes is the empty set. */
typedef struct {
    interner places;
    LIST(int) numbers;
} name_set;

/* The name's number, which is 0 when it is first seen. The pointer holds until the next call. */
int *name_entry(arena *memory, name_set *set, const char *name);

/* Takes the wish if it is free, or else the first free one of wish_2, wish_3... */
const char *name_take(arena *memory, name_set *taken, const char *wish);

/* What a local variable for this name of the model may be called: theta, x_dot, q_1, int_. */
const char *name_for_local(arena *memory, const char *prefix, const char *name);

#endif
