/* What the value of a function tells of its argument. */
#ifndef CLAIMS_INVERT_H
#define CLAIMS_INVERT_H

#include "prove/search/ansatz.h"

/* If f is, on the condition, a one-to-one function of a part of itself, replaces f by that part. */
bool invert_outermost(prover *work, const expr *condition, known *f);

/* If u^exponent determines u on the condition, u in terms of `power`; else NULL. */
const expr *invert_power(prover *work, const expr *condition, const expr *u, long exponent,
                         const expr *power);

#endif
