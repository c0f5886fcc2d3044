/* The domain of a derivative. */
#ifndef OBLIGATIONS_KINKS_H
#define OBLIGATIONS_KINKS_H

#include "prove/obligations/prover.h"

/* The condition, less the kinks of these formulas and those that it marks (system_off_kinks). The outer set
 * leaves out only thin kinks, and none if nothing would remain. The inner one leaves out all, those of H, L
 * and the constraints, and the jumps of the flow: a motion that crosses one spends no time there. */
estimate kinks_of(prover *work, const expr *condition, const expr *const *formulas, int count);
/* Whether the domain is shown to lie on thin kinks alone. There the chain rule need not give the derivative:
 * for cbrt(x^3) at x = 0 it gives 0. */
bool kinks_hold_domain(prover *work, const expr *condition, const expr *const *formulas, int count);
/* The formulas that the equations of motion differentiate. */
expr_list kinks_generators(const prover *work);
const expr *kinks_ignored(prover *work, const expr *condition);      /* without its marks */
const expr *kinks_avoided(prover *work, const expr *condition);      /* less every kink that it marks */
expr_list kinks_readings(const prover *work, const expr *condition); /* its marks of rates */

#endif
