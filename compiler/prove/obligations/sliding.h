/* Motion that slides along a switch, or stays on the edge of a root. */
#ifndef OBLIGATIONS_SLIDING_H
#define OBLIGATIONS_SLIDING_H

#include "prove/obligations/prover.h"

/* The verdict on a claim about motions, if it stands where they slide too. The domain has no marks. */
outcome sliding_covered(prover *work, const claim *stated, const expr *domain, outcome found);
const expr *sliding_ruled_out(prover *work); /* the states off all such switches */
/* Whether the formula of each marked rate serves for the motion's throughout the domain, whose inner set
 * takes each rate by its formula. It narrows `sure` for a witness. */
bool sliding_rates_hold(prover *work, const claim *stated, const expr *marked, estimate domain,
                        const expr **sure);
/* The system with the flow of sliding, if the motion surely slides along one switch throughout the set. */
const hybrid_system *sliding_throughout(prover *work, const expr *set);
/* A point at which the motion surely slides and the claim fails, or NULL. The domain has its marks. */
witness *sliding_counterexample(prover *work, const claim *stated, const expr *domain);
/* Whether f and the map may both jump where the flow does. A jump that a claim writes is just that function,
 * but one in a map may be a rate without a mark, which has no sure value there. */
bool sliding_map_jumps(prover *work, const expr *domain, assignment_list map, const expr *f);
/* That f keeps this rate, or 0 if it is NULL, while a motion stays on the edge of a root. */
outcome sliding_kept_on_roots(prover *work, const expr *domain, const expr *f, const expr *rate);

#endif
