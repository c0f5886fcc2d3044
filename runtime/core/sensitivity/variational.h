/* The tangents of a run, in the store that the caller gave for them. Owner: sensitivity/. */
#ifndef HAM_VARIATIONAL_H
#define HAM_VARIATIONAL_H

#include "contact/law.h"

/* Tangents take steps of their own along the run's series, so that they never change its steps. */
typedef struct {
    ham_real from, to;        /* their step, on the run's series; empty until it is expanded */
    ham_real unit;            /* of their polynomials, without a sign */
    unsigned char is_aligned; /* they compare events with events, not equal times */
    unsigned char overflows;
} ham_tangent_progress;

/* What the derivatives of event times are found from. Owner: timing.c. */
typedef struct {
    ham_real jump, arrival; /* the times of the last jump, and of the last end of a step in contact */
    /* The impacts on one surface: the last of them, and the first and last intervals of a shrinking sequence.
     */
    int surface, others; /* the second counts the impacts on other surfaces since */
    ham_time last;
    ham_real first, interval;
    ham_real limit, left, doubt; /* of the best estimate; `left` is the time from its impact to the limit */
} ham_timing;

typedef struct {
    const ham_state *state;
    const ham_step *step;
    const ham_function_state *functions;
    ham_contact_set *contacts; /* whose complementarity problem is working space */

    ham_tangent_progress *progress;
    int count, order;
    ham_real *dx, *dpar; /* a row for each tangent; dx is at `from` */
    ham_real *dt;        /* while aligned: the shift of the event's time */
    ham_real *shown;     /* what ham_sim_tangents returns */
    ham_real *rows;      /* by tangent and state variable: a polynomial */
    ham_real *x, *rate, *series;

    ham_timing *timing;
    ham_real *sequence;               /* four reals for each tangent */
    ham_real *accelerations, *slopes; /* at the arrival: of the state, and of each tangent */
} ham_tangents;

static inline ham_tangent ham_tangent_at(const ham_tangents *all, int which, ham_real dt)
{
    ham_tangent tangent;
    tangent.dt = dt;
    tangent.dx = all->dx + (long)which * ham_model_of(all->state)->nstate;
    tangent.dpar = all->dpar + (long)which * ham_model_of(all->state)->nparam;
    return tangent;
}

/* Takes the steps that lie before s on the run's series, and writes the tangents at s. `dx` may be all->dx.
 */
HAM_INTERNAL void ham_variational_follow(const ham_tangents *all, ham_real s, ham_real *dx);
/* The time derivative of one entry of a tangent, at the place that they have been followed to. */
HAM_INTERNAL ham_real ham_variational_slope(const ham_tangents *all, int which, int variable, ham_real s);

#endif
