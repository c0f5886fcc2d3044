/* What occurs in a condition or a list, as it is written. */
#ifndef JUDGE_OCCURS_H
#define JUDGE_OCCURS_H

#include "expr/expr.h"

/* Looks through `and` and `or`, but not into the sides of a comparison. */
bool condition_has_equation(const expr *condition);
bool list_contains(expr_list list, const expr *item);

#endif
