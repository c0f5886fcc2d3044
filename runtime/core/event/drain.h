/* Drains: roots that the rate of their own argument reads, as in h' = q - sqrt(h). */
#ifndef HAM_DRAIN_H
#define HAM_DRAIN_H

#include "step/control.h"

struct ham_drain_law {
    /* Expands the slow solution into the step's series, if a drain is stiff and the state is on that
     * solution. The limit is then the reach of the series, and else 0. Its reason may instead be
     * HAM_BY_BRANCH, for an argument that is to be held, or a failure. `may_follow` is 0 if the run needs the
     * ordinary jets. */
    ham_limit (*expand)(ham_step *step, const ham_state *state, int may_follow);
    /* Would the root of this held argument drain it again at once, since only rounding feeds it? */
    int (*stays_dry)(const ham_state *state, int branch, const ham_point *at);
};

#endif
