/* How much rounding an expression suffers in a run. */
#ifndef EXPR_MAGNITUDE_H
#define EXPR_MAGNITUDE_H

#include "expr/expr.h"

/* The size of the terms in f: evaluating f in floating point, from rounded symbols, errs by a small multiple
 * of the unit roundoff times this. It is the first-order running error bound, so cos(x) near pi/2 has the
 * size pi/2. Auxiliary and discrete symbols count like the others. */
const expr *expr_magnitude(expr_pool *pool, const expr *f);
const expr *expr_magnitude_in_float(expr_pool *pool, const expr *f); /* differs at the edge of a root */
/* Also counts the forces that constraints cancel, whose rounding is all that is left of an acceleration where
 * nothing can move. It takes more operations to evaluate. */
const expr *expr_magnitude_with_loads(expr_pool *pool, const expr *f);

#endif
