/* Private to expr/: what its constructors share. */
#ifndef EXPR_INTERN_H
#define EXPR_INTERN_H

#include "expr/expr.h"

/* The one node with the kind and payload of `head` and these operands, with no simplification. An undefined
 * operand makes it undefined, unless it is a branch of EXPR_IF. */
const expr *expr_intern(expr_pool *pool, const expr *head, const expr *const *operands, int count);
const expr *expr_intern_kind(expr_pool *pool, expr_kind kind, const expr *const *operands, int count);

/* Entry `index` of an EXPR_SOLUTION, which is 0 if all of the right side is. */
const expr *expr_entry(expr_pool *pool, const expr *solution, int index);

/* Records that numbers grew too large, and returns the undefined node. */
const expr *expr_number_too_large(expr_pool *pool);
bool expr_number_fits(const fmpq_t value);

#endif
