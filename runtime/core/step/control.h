/* The step: its series, its unit of time, its length, and what is known of the steps before it. */
#ifndef HAM_CONTROL_H
#define HAM_CONTROL_H

#include "ham.h"
#include "numeric/roots.h"
#include "numeric/time.h"
#include "numeric/vector.h"

/* ---- Limits ---- */

static inline ham_limit ham_limit_at(ham_real s, int why, int which)
{
    const ham_limit limit = {s, why, which};
    return limit;
}

/* Replaces the limit by an earlier one. At the same place, an event goes before the mere end of a step. */
static inline void ham_limit_lower(ham_limit *limit, ham_real s, int why, int which)
{
    if (s < limit->s || (s == limit->s && limit->why == HAM_BY_ACCURACY))
        *limit = ham_limit_at(s, why, which);
}

/* ---- Reading the series ---- */

static inline ham_real ham_step_duration(const ham_step *step, ham_real s)
{
    return s * ham_abs(step->request.unit);
}

static inline int ham_step_moves(const ham_step *step)
{
    return step->to.s > step->from;
}

static inline int ham_step_ends_on(const ham_step *step, int function)
{
    return step->to.why == HAM_BY_CROSSING && step->to.which == function;
}

/* Is the series that of a slow solution? See event/drain.c. */
HAM_FOLDED int ham_step_is_slow(const ham_step *step, const ham_model *model)
{
    return model->drains && step->jets == model->drains->jets;
}

/* The tolerance, or rounding if that is greater. */
HAM_COMMON ham_real ham_step_accuracy(const ham_step *step)
{
    return ham_max(step->request.tolerance, HAM_EPSILON);
}

static inline ham_real ham_step_noise(const ham_step *step, int row)
{
    return step->is_noisy ? step->noise[row] : 0;
}

HAM_INTERNAL ham_real ham_step_place(const ham_step *step, ham_real t); /* on the series; at least `from` */
/* One row as a polynomial about the start of the step. It lasts until the next call. */
HAM_INTERNAL ham_real *ham_step_row(const ham_step *step, int row);
/* The point at s, whose state is written to x. */
HAM_INTERNAL ham_point ham_step_point(const ham_step *step, int nstate, ham_real s, ham_real *x);
/* Writes the state at s and its low parts. Returns 0, with nothing written, if it is not finite. */
HAM_INTERNAL int ham_step_sum(const ham_step *step, const ham_state *state, ham_real s, ham_real *x);
/* The first coefficient of a row, from p[first] on, that stands out from rounding; or -1. `rounding` is that
 * of p[first]. */
HAM_INTERNAL int ham_step_leading(const ham_step *step, const ham_real *p, int first, ham_real rounding);
/* Lowers the limit to where p, which starts positive, first crosses 0. p is a row or a part of one. Returns
 * that place, counted from the step's start, or infinity. */
HAM_INTERNAL ham_real ham_step_find_root(const ham_step *step, const ham_real *p, int degree,
                                         ham_real rounding, ham_limit *limit, int why, int which);

/* ---- The life of a step, in order ---- */

HAM_INTERNAL void ham_step_init(ham_step *step, const ham_model *model, ham_force_solver *solve_forces);
HAM_INTERNAL void ham_step_prepare(ham_step *step, const ham_state *state); /* a series from the present */
/* Takes what `expand` returned. Returns 0 if the series must be expanded again, in another unit. */
HAM_INTERNAL int ham_step_accept(ham_step *step, ham_real reach);
HAM_INTERNAL int ham_step_shrink_unit(ham_step *step); /* after an overflow; returns 0 if it cannot */
HAM_INTERNAL void ham_step_shorten(ham_step *step, ham_real s); /* the series may be followed only so far */
HAM_INTERNAL void ham_step_trust(ham_step *step, ham_real s, int was_checked);
HAM_INTERNAL void ham_step_end_at(ham_step *step, ham_limit limit);
HAM_INTERNAL void ham_step_finish(ham_step *step); /* the run has arrived at its end */

/* Instead of `prepare`: another step along the same series. */
static inline void ham_step_resume(ham_step *step)
{
    step->from = step->to.s;
}

/* Like ham_step_shorten, but it says nothing of the series' accuracy. */
static inline void ham_step_bound(ham_step *step, ham_real horizon)
{
    step->reach = ham_min(step->reach, horizon);
}

/* Steps have closed in on a point beyond which the motion is smooth. So short a series would show nothing but
 * rounding of where it goes from there. */
static inline void ham_step_restore_unit(ham_step *step)
{
    while (HAM_LONGEST_STEP * ham_abs(step->request.unit) < step->longest)
        step->request.unit *= 2;
}

static inline void ham_step_use(ham_step *step, const ham_jets *jets, int by_method)
{
    step->jets = jets;
    step->by_method = (unsigned char)by_method;
    step->continues = 0;
}

/* After a jump. If the flow has changed too, no length of step is trusted any longer. */
static inline void ham_step_forget(ham_step *step, int has_new_flow)
{
    step->is_current = step->continues = 0;
    step->longest = 0;
    if (has_new_flow)
        step->trusted = 0;
}

static inline void ham_step_set_tolerance(ham_step *step, ham_real tolerance)
{
    step->request.tolerance = tolerance > 0 ? tolerance : HAM_EPSILON;
}

static inline void ham_step_turn_round(ham_step *step)
{
    step->request.unit = -step->request.unit;
}

#endif
