/* Divisors that vanish where the flow has a limit. */
#ifndef HAM_POLE_H
#define HAM_POLE_H

#include "step/control.h"

struct ham_pole_law {
    /* Does the step to s close in on a point where a divisor is 0? */
    int (*is_ahead)(const ham_step *step, const ham_state *state, ham_real s);
    /* Does it, with a flow that has lost half its digits? */
    int (*drowns)(const ham_step *step, const ham_state *state, ham_real s);
};

#endif
