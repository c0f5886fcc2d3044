/* Derivatives. They hold wherever the expression is differentiable: that of sign(u) is 0, and that of
 * max(a, b) is an EXPR_IF. Implicit blocks are differentiated implicitly, with the same matrix. */
#ifndef EXPR_CALCULUS_H
#define EXPR_CALCULUS_H

#include "expr/walk.h"

const expr *expr_diff(expr_pool *pool, const expr *f, const expr *symbol);

/* All the partial derivatives in one backward pass, at a cost in proportion to the size of f. */
void expr_gradient(expr_pool *pool, const expr *f, const expr *const *symbols, int count,
                   const expr **partials);

/* The derivative along a vector field. `field` maps symbols to their rates; the others are constant. Like
 * expr_replace, it remembers its work in the map, so pass the same one for many expressions. */
const expr *expr_derive(expr_pool *pool, const expr *f, expr_map *field);

/* The derivative of a sum, product, power, call or function by its operand `which`, the others held fixed. */
const expr *expr_partial(expr_pool *pool, const expr *node, int which);

/* The condition under which this one operation has a real value, given that its operands have. */
const expr *expr_own_domain(expr_pool *pool, const expr *node);
const expr *expr_call_domain(expr_pool *pool, builtin call, const expr *const *u);
/* For abs, sign, min, max or a comparison: the expression whose sign picks the branch. Else NULL. */
const expr *expr_switch(expr_pool *pool, const expr *node);
/* An expression that is 0 wherever this one operation has a kink, a branch point or a jump; or NULL. */
const expr *expr_edge(expr_pool *pool, const expr *node);

#endif
