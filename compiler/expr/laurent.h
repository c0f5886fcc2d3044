/* Exact series about 0 of a function of one symbol, which may have a pole there. The function is made of
 * rational numbers, whole powers, and calls whose arguments are 0 there; that of log is 1. */
#ifndef EXPR_LAURENT_H
#define EXPR_LAURENT_H

#include "expr/expr.h"

bool laurent_knows(builtin call);
/* The power of its first term; negative at a pole, and also if it has no such series. */
long laurent_order(const expr *function);

/* `value` is the function to the last digit of a double, as long as the argument is within `radius` of 0. */
typedef struct {
    const expr *value, *radius;
} approximation;

/* Returns false at a pole, and if no radius of any use will do. */
bool laurent_approximate(expr_pool *pool, const expr *function, const expr *argument, approximation *result);

#endif
