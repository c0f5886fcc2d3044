/* What tells the runtime that a step closes in on a pole; see step/pole.c. */
#ifndef EMIT_DIVISORS_H
#define EMIT_DIVISORS_H

#include "emit/plan.h"

/* The logarithm of the product of the sizes of the flow's divisors; NULL if none of them moves. */
const expr *log_divisors(const plan *model);
/* Has it any? */
bool has_divisors(const plan *model);

#endif
