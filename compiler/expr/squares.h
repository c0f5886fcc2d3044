/* Formulas whose sign shows in their shape. */
#ifndef EXPR_SQUARES_H
#define EXPR_SQUARES_H

#include "expr/expr.h"

/* Is it made by sums and products of even powers, and of numbers that are not negative? */
bool expr_is_plainly_nonnegative(const expr *node);
/* The same, but not for 0. Parts that hold none of the content `moves` are taken to be positive. */
bool expr_is_sum_of_squares(const expr *node, unsigned moves);

#endif
