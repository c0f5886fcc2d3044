/* Formulas whose sign shows in their shape. */
#ifndef EMIT_SQUARES_H
#define EMIT_SQUARES_H

#include "expr/expr.h"

/* Is it made by sums and products of positive numbers, even powers, and parts that hold none of the content
 * `moves`? Those parts are taken to be positive. */
bool is_sum_of_squares(const expr *node, unsigned moves);

#endif
