/* Whether one value is a function of others on each piece of a surface, for claim_transition. */
#ifndef CLAIMS_TRANSITION_H
#define CLAIMS_TRANSITION_H

#include "prove/prover.h"

typedef struct {
    prover *work;
    const surface *on;
    const expr *when;
    const term *f;
    term_list before;
    const expr *after;     /* f after the impact, in the state before it */
    const expr *condition; /* the impacts at which all of these are defined */
    const expr *unsolved;  /* receives a part of them where a formula failed and no other was found */
} transition;

/* A proved formula for `after`, written for a report; or NULL. */
const expr *transition_formula(transition *problem);

#endif
