/* The points at which a surface fires. They are not always known exactly. Then a proof must cover all at
 * which it may fire, and a witness must be one at which it does. */
#ifndef PROVE_FIRING_H
#define PROVE_FIRING_H

#include "prove/prover.h"

/* Two conditions that enclose one which is not known. They are the same node if it is. */
typedef struct {
    const expr *sure, *possible;
} estimate;

/* ---- guard.c. The results still read the system's `direction`. ---- */

/* Valid at the `crossings`, where the rate of the surface's equation is not 0. */
estimate guard_just_before(prover *work, const surface *on, const expr *crossings);
/* Valid all over the surface, and less exact. */
estimate guard_nearby(prover *work, const surface *on);

/* ---- firing.c ---- */

/* Holds wherever the guard does just before the surface, for some value of `direction`. */
const expr *firing_guard(prover *work, const surface *on);
/* On the surface: the guard, and for a wall that it is closing. */
estimate firing_condition(prover *work, const surface *on);
/* Where the equation may change sign without being 0, as x + sign(x) - 1/2 does. */
const expr *firing_by_jump(prover *work, const surface *on);
/* The allowed states at which it fires. */
estimate firing_impacts(prover *work, const surface *on);

/* That f is 0 at the impacts at which the condition holds. */
outcome firing_zero(prover *work, const surface *on, const expr *condition, const expr *f,
                    const char *subject);
/* The verdict on what is proved of the sure impacts only. */
outcome firing_in_doubt(const prover *work, const surface *on);

#endif
