/* Exact roots of integers, for folding powers and for evaluating them at rational points. */
#ifndef EXPR_EXACT_ROOT_H
#define EXPR_EXACT_ROOT_H

#include <flint/fmpz.h>
#include <stdbool.h>

/* Writes the whole part of the root, and tells whether that is all of it. */
bool exact_root(fmpz_t root, const fmpz_t value, long degree);

#endif
