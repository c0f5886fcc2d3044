/* From the leaves of prover.h to verdicts on claims. docs/claims.md gives the argument for each.
 *
 * Wherever a function takes `when`, that is a condition which narrows the domain. */
#ifndef OBLIGATIONS_CLAIMS_H
#define OBLIGATIONS_CLAIMS_H

#include "prove/obligations/chart.h"

/* The points that a claim is about. If there are none, it is an error and has no verdict. */
const expr *claim_domain(prover *work, const claim *stated);
outcome claim_judge(prover *work, const claim *stated);
outcome claim_judge_at_once(prover *work, const claim *stated); /* without taking the modes apart */
/* How many modes the condition of a constraint or a variable with named values tells apart; else 0. */
int mode_count(const prover *work, const expr *subject);

/* ---- The parts of claims ---- */

outcome claim_independent(prover *work, const expr *when, term_list terms);
outcome claim_jacobi(prover *work, const expr *when);
/* Whether Liouville's theorem needs just `count` integrals, if so many are independent and commute. */
outcome claim_liouville_count(prover *work, const expr *condition, int count);
/* A Lagrangian's bracket has no value where constraints touch, as y = 0 and y = z^2 do. So a refutation
 * stands only if they are regular at its witness, and a proof only if they are somewhere in its domain. */
outcome claim_bracket_confirmed(prover *work, const expr *domain, outcome found);

typedef struct {
    int rank;      /* at least this, all around the witness */
    bool is_exact; /* and no more */
    witness *at;
} local_rank;

/* The highest rank at the inner points of the domain. An upper bound is sought if it is below `enough`. */
local_rank claim_rank_nearby(prover *work, const expr *condition, const matrix *bracket, int enough);

/* Without the surfaces, it concerns the free motion alone. */
outcome claim_symmetry(prover *work, const expr *when, const symmetry *field, bool with_surfaces);

outcome claim_preserved(prover *work, const expr *when, const surface *on, const term *f);
/* Whether, on each piece of the surface, f after an impact depends on the values of `before` alone. If that
 * is proved, `*after` receives the transition, written for a report. */
outcome claim_transition(prover *work, const expr *when, const surface *on, const term *f, term_list before,
                         const expr **after);

/* The argument U of an f such as U^3 + U, whose slope is not 0 on an interval that holds U; or NULL. */
const expr *monotone_argument(prover *work, const expr *condition, const expr *f);

#endif
