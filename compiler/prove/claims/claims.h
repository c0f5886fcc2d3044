/* From the judge's verdicts on formulas to verdicts on claims. Like the judge, this folder is trusted, and
 * docs/claims.md gives its argument. Whatever comes from search/ is verified here before it counts.
 *
 * Wherever a function takes `when`, that is a condition which narrows the domain. */
#ifndef CLAIMS_CLAIMS_H
#define CLAIMS_CLAIMS_H

#include "prove/prover.h"

/* The points that a claim is about. If there are none, it is an error and has no verdict. */
const expr *claim_domain(prover *work, const claim *stated);
outcome claim_judge(prover *work, const claim *stated);

/* ---- The parts of claims ---- */

outcome claim_independent(prover *work, const expr *when, term_list terms);
outcome claim_integrable(prover *work, const expr *when, term_list terms);
outcome claim_jacobi(prover *work, const expr *when);
/* Whether Liouville's theorem needs just `count` integrals, if so many are independent and commute. */
outcome claim_liouville_count(prover *work, const expr *condition, int count);
/* The bracket's rank almost everywhere, or -1 if that is not proved. */
int claim_bracket_rank(prover *work, const expr *condition);

outcome claim_symmetry(prover *work, const expr *when, const symmetry *field);
/* The part of that which concerns the free motion. */
outcome claim_free_symmetry(prover *work, const expr *when, const symmetry *field);

outcome claim_preserved(prover *work, const expr *when, const surface *on, const term *f);
/* Whether, on each piece of the surface, f after an impact depends on the values of `before` alone. If that
 * is proved, `*after` receives the transition, written for a report. */
outcome claim_transition(prover *work, const expr *when, const surface *on, const term *f, term_list before,
                         const expr **after);

#endif
