/* The value of a function of one symbol, of the kind that expr/laurent.h expands, in ball arithmetic. */
#ifndef EXPR_ENCLOSURE_H
#define EXPR_ENCLOSURE_H

#include "base/flint.h"
#include "expr/expr.h"

/* Each operation is rounded as a double is, so the radius also tells how many digits the formula keeps. */
void enclose_as_double(arb_t value, const expr *function, const arb_t argument);

#endif
