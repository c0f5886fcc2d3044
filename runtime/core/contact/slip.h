/* The slip of each friction: whether it is 0, and which way it points. */
#ifndef HAM_SLIP_H
#define HAM_SLIP_H

#include "contact/rough.h"

HAM_FOLDED int ham_slip_is_biased(const ham_slip *own)
{
    return ham_slip_rows(2) == 2 && own->bias > 0;
}

/* Each new bias shakes the slips of all frictions. So until one that sets off is clear of rounding, its rate
 * does not tell whether it grows. */
HAM_FOLDED int ham_slip_wavers(const ham_slip *own)
{
    return ham_slip_is_biased(own) && own->starts;
}

/* Has it lost half the digits of its greatest? */
static inline int ham_slip_is_faint(const ham_slip *own)
{
    return HAM_ROUNDING * ham_length(own->slip, 2) <= HAM_FAINT_BOUNCE * own->least_rounding;
}

/* Writes the slip at a point, with 0 for a second entry that it lacks. Returns how far its rounding reaches.
 */
HAM_INTERNAL ham_real ham_slip_evaluate(const ham_rough *rough, int friction, const ham_point *at,
                                        ham_real *slip);

/* Reads all slips, at the end of a step, or after a jump if that is NULL. */
HAM_INTERNAL void ham_slips_read(const ham_rough *rough, const ham_step *step);
/* At the end of a step, before that: has this friction slid to rest? Writes the rate of its slip, by the
 * series. */
HAM_INTERNAL int ham_slip_has_stopped(const ham_rough *rough, int friction, const ham_step *step,
                                      ham_real *rate);

/* After a projection: what it has done to a slip is rounding. */
HAM_INTERNAL void ham_slips_allow_projection(const ham_rough *rough);
/* Takes the faint slips for 0. Returns whether there were any. */
HAM_INTERNAL int ham_slips_drop_faint(const ham_rough *rough);

/* At an instant, once they have been read. */
HAM_INTERNAL int ham_slip_is_zero(const ham_rough *rough, int friction);
/* The unit vector against which a sliding friction pushes. */
HAM_INTERNAL void ham_slip_direction(const ham_rough *rough, int friction, const ham_point *at,
                                     ham_real *direction);
/* It slides in the step to come, in the direction of its cone. */
HAM_INTERNAL void ham_slip_take_sliding(const ham_rough *rough, int friction);

#endif
