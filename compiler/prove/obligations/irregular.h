/* The sets on which a derived formula may not say what a motion does. */
#ifndef OBLIGATIONS_IRREGULAR_H
#define OBLIGATIONS_IRREGULAR_H

#include "prove/obligations/prover.h"

/* Where, within the condition, one of these is 0. */
const expr *irregular_zeros(prover *work, const expr *condition, expr_list edges);
/* Where on the condition g may jump or have a pole. */
const expr *irregular_value(prover *work, const expr *condition, const expr *g);
/* Holds on the condition, but for points near which f is unbounded. */
const expr *irregular_may_be_bounded(prover *work, const expr *condition, const expr *f);
/* Where on it the rate of g, just before the surface fires, may not tend to system_rate(g). */
const expr *irregular_rate(prover *work, const expr *condition, const expr *g, const surface *on);
/* Whether f has one value at each point of the condition, whichever way its jumps go there. */
bool irregular_is_continuous(prover *work, const expr *condition, const expr *f);
/* Whether this result of the chain rule is the derivative on the condition, wherever it has a value. */
bool irregular_is_derivative(prover *work, const expr *condition, const expr *derived);

#endif
