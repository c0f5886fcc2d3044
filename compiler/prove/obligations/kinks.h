/* The domain of a derivative. */
#ifndef OBLIGATIONS_KINKS_H
#define OBLIGATIONS_KINKS_H

#include "prove/obligations/prover.h"

/* The condition, with each of its marks (system_off_kinks) written out. The outer one leaves out only kinks
 * that are thin, and the inner one all of them. */
estimate kinks_left_out(prover *work, const expr *condition);
/* The same for the derivatives of these formulas on a domain. If that lies wholly on the kinks, they stay. */
estimate kinks_of(prover *work, const expr *condition, const expr *const *formulas, int count);
/* Whether the domain is shown to lie on thin kinks alone. There the chain rule need not give the derivative:
 * for cbrt(x^3) at x = 0 it gives 0. */
bool kinks_hold_domain(prover *work, const expr *condition, const expr *const *formulas, int count);
/* Where the rate of f tells how f changes along a motion. The inner set also leaves out the jumps of the
 * flow: a motion that crosses one spends no time there, so the value of the flow on it refutes nothing. */
estimate kinks_of_rate(prover *work, const expr *condition, const expr *f);
/* The formulas that the equations of motion differentiate. */
expr_list kinks_generators(const prover *work);
bool kinks_is_mark(const prover *work, const expr *node);       /* the call in a mark */
const expr *kinks_ignored(prover *work, const expr *condition); /* without its marks */

#endif
