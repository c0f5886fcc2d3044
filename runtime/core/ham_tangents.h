/* The tangents of a run, in the store that the caller gave for them. */
#ifndef HAM_TANGENTS_H
#define HAM_TANGENTS_H

#include "ham_parts.h"

/* Tangents take steps of their own along the run's series, so that they never change its steps. */
typedef struct {
    ham_real from, to;        /* their step, on the run's series; empty until it is expanded */
    ham_real unit;            /* of their polynomials, without a sign */
    unsigned char is_aligned; /* they compare events with events, not equal times */
    unsigned char grazes;     /* the run's step ends where it touches a surface */
} ham_tangent_progress;

typedef struct {
    ham_tangent_progress *progress;
    int count, order;
    ham_real *dx, *dpar; /* a row for each tangent; dx is at `from` */
    ham_real *dt;        /* while aligned: the shift of the event's time */
    ham_real *shown;     /* what ham_sim_tangents returns */
    ham_real *rows;      /* by tangent and state variable: a polynomial */
    ham_real *x, *rate, *series;
} ham_tangents;

ham_tangents ham_tangents_of(const ham_sim *sim);
ham_tangent ham_tangent_at(const ham_sim *sim, const ham_tangents *all, int which, ham_real dt);
/* The point at s on the run's series, with its state in all->x. */
ham_point ham_tangents_point(const ham_sim *sim, const ham_tangents *all, ham_real s);

/* ham_saltation.c */
void ham_saltation_jump(ham_sim *sim, int watch);
/* The tangents at equal times, from the aligned ones. `dx` may be all->dx. */
void ham_saltation_unalign(ham_sim *sim, const ham_tangents *all, ham_real *dx);
/* Puts the tangents on the loaded walls, and leaves those factored for the jets. */
void ham_saltation_hold(ham_sim *sim, const ham_tangents *all, ham_request *request);
void ham_saltation_find_graze(ham_sim *sim, const ham_tangents *all);

#endif
