/* Motion that slides along a switch, or stays on the edge of a root. */
#ifndef OBLIGATIONS_SLIDING_H
#define OBLIGATIONS_SLIDING_H

#include "prove/obligations/prover.h"

/* The verdict, if it stands where the motion slides too; else undecided. The domain has no marks of kinks. */
outcome sliding_covered(prover *work, const claim *stated, const expr *domain, outcome found);
const expr *sliding_ruled_out(prover *work); /* the states off all such switches */
/* Where on the domain the motion may slide along a switch at which f jumps, or else its derivatives do. */
const expr *sliding_along_jump(prover *work, const expr *domain, const expr *f, bool with_derivatives);
/* That f, which has this rate off its kinks, has it too while a motion stays on the edge of a root. NULL is
 * 0. */
outcome sliding_kept_on_roots(prover *work, const expr *domain, const expr *f, const expr *rate);

#endif
