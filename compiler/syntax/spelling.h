/* Names as people write them, and as the system spells them: θ₁ is theta1. */
#ifndef SYNTAX_SPELLING_H
#define SYNTAX_SPELLING_H

#include "base/memory.h"

#include <stdbool.h>

/* The bytes of the name that the terminated text starts with; 0 if it starts with none. */
int name_length(const char *start);

/* Greek letters are written out, styled letters, subscripts and primes made plain, and spaces dropped. */
char *name_spelling(arena *memory, const char *written, int length);

/* Whether a letter has a dot above it, as Newton wrote velocities. */
bool name_has_dot(const char *name);

#endif
