/* One resting wall, whether or not there are others. */
#ifndef HAM_RESTING_H
#define HAM_RESTING_H

#include "ham_parts.h"

typedef struct {
    const ham_real *series; /* of the force on a loaded wall, else of the gap */
    ham_real slack;
    int lead; /* its first coefficient that is not rounding, or -1 */
} ham_outlook;

/* Is the force or the gap about to turn negative? */
static inline int ham_outlook_is_wrong(const ham_outlook *view)
{
    return view->lead >= 0 && view->series[view->lead] < 0;
}

void ham_resting_begin(ham_gauge *gauge);                  /* what is left of its gap and speed is rounding */
void ham_resting_move(ham_sim *sim, const ham_real *move); /* of the present state, if it is finite */
/* All of seating but the choice of the loaded walls. */
void ham_resting_seat(ham_sim *sim, ham_force_solver *solver);

/* `slack` is that of the wall's acceleration, and `response` that to its own unit force. */
ham_outlook ham_resting_outlook(ham_sim *sim, int wall, ham_real slack, ham_real response);
/* Releases the wall, or cuts the step short where its force or its wait ends. */
void ham_resting_follow(ham_sim *sim, int wall, const ham_outlook *view);
ham_real ham_resting_force(ham_sim *sim, int contact, ham_real s); /* on the series */
int ham_resting_announce(ham_sim *sim);

#endif
