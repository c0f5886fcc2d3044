/* Checks of a series against the equations that it is meant to solve. */
#ifndef HAM_VERIFY_H
#define HAM_VERIFY_H

#include "step/control.h"

/* Writes the flow at a point to the second state of the working space, and returns it. If the series is one
 * in contact, its forces at s are added. */
HAM_INTERNAL ham_real *ham_verify_flow(const ham_step *step, const ham_state *state, const ham_point *at,
                                       ham_real s);

typedef struct {
    ham_real value, size; /* the second is that of the terms */
    ham_real excused;     /* the rounding that has been taken off the value */
} ham_defect;

/* By how much the series misses the flow at that point, as a change of the state over the step. */
HAM_INTERNAL ham_defect ham_verify_state(const ham_step *step, const ham_state *state, const ham_point *at,
                                         ham_real s);

/* The greatest s, up to the given one, at which the series still solves the equations. */
HAM_INTERNAL ham_real ham_verify_defect(const ham_step *step, const ham_state *state, ham_real s);
/* For a series that ends: the greatest s, up to its reach, at which its terms do not cancel. */
HAM_INTERNAL ham_real ham_verify_cancellation(const ham_step *step, const ham_state *state);

#endif
