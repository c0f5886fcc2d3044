/* Motion that slides along a switch, or stays on the edge of a root. */
#ifndef OBLIGATIONS_SLIDING_H
#define OBLIGATIONS_SLIDING_H

#include "prove/obligations/prover.h"

/* The verdict on a claim about motions, if it stands where they slide too. The domain has no marks. */
outcome sliding_covered(prover *work, const claim *stated, const expr *domain, outcome found);
const expr *sliding_ruled_out(prover *work); /* the states off all such switches */
/* Whether the marked rate is the motion's throughout the domain, whose inner set takes each rate by its
 * formula. It narrows `sure` for a witness. */
bool sliding_rate_holds(prover *work, const claim *stated, const expr *mark, estimate domain,
                        const expr **sure);
/* Whether f may jump where the flow does. It may then be a rate, which has no sure value there. */
bool sliding_shares_jump(prover *work, const expr *domain, const expr *f);
/* That f, which has this rate off its kinks, has it too while a motion stays on the edge of a root. NULL is
 * 0. */
outcome sliding_kept_on_roots(prover *work, const expr *domain, const expr *f, const expr *rate);

#endif
