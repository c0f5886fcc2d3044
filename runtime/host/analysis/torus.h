/* A level set of commuting integrals, and the ways of moving about on it. The integrals' flows make it a
 * quotient of the space of their times, and on a torus the times that lead back to the start form a lattice.
 */
#ifndef HOST_ANALYSIS_TORUS_H
#define HOST_ANALYSIS_TORUS_H

#include "host/analysis/actions.h"
#include "host/analysis/motion.h"

#include <gsl/gsl_rng.h>

#define FULL_TURN (2 * M_PI)

/* What all the tori of one system share. */
typedef struct {
    integrable_flows flows;
    double *par; /* with the weights */
    motion run;
    gsl_rng *random;
    long steps; /* taken on the present torus */
    no_torus failure;
} explorer;

typedef struct {
    double state[MAX_FLOW_STATE];
    double phase[MAX_PHASE];  /* q and p, with the slides taken out */
    double time[MAX_DEGREES]; /* for which each generator has run since the base, in its unit */
} place;

/* A translation along which the level set is a line. The phase is sheared so that only its pivot moves. */
typedef struct {
    int pivot;
    double direction[MAX_DEGREES]; /* 1 at the pivot */
} slide;

typedef struct {
    double time[MAX_DEGREES];
    double area;              /* the integral of p.dq */
    double rise[MAX_DEGREES]; /* of each coordinate: whole periods, or the distance along a slide */
} cycle;

typedef struct {
    explorer *shared;
    int degrees;
    place base;

    /* From the survey. */
    int slide_count, rank;
    slide slides[MAX_DEGREES];
    int generators[MAX_DEGREES]; /* the `rank` integrals that are no slides */
    double units[MAX_DEGREES];   /* of their times: about a period */
    double extents[MAX_PHASE];   /* the unit of distance in each variable; 0 for one that does not count */
    bool separates;
    bool has_stood;            /* a flow came almost to a stand, as it does beside a saddle */
    bool is_faint;             /* a variable's rate was never much more than its rounding */
    double speed[MAX_DEGREES]; /* of the times along the system's own flow */

    cycle cycles[MAX_DEGREES]; /* a basis of the lattice */
} torus;

/* Notes why there is no torus, and returns false. torus_survey, torus_separate and torus_find_lattice fail
 * through it; the other functions note nothing. */
bool torus_fail(const torus *self, no_torus_kind kind, int first, int second);

/* ---- torus.c ---- */

/* The place of a state of the system, at the time 0. */
place torus_place(const torus *self, const double *x);
/* The rates of q and p along the flow of an integral, or of H for `integral` = n, and the sizes of their
 * terms. */
void torus_raw_field(const torus *self, const place *at, int integral, double *rate, double *size);
/* The same for the phase. A rate within rounding of 0 is 0. */
void torus_field(const torus *self, const place *at, int integral, double *rate);
/* The generators' fields as 2n rows of `rank`, in the units of time and distance. */
void torus_tangents(const torus *self, const place *at, double *matrix);
/* The velocity of the times along the system's own flow. */
void torus_speed(const torus *self, const place *at, double *speed);
/* Do the integrals have the same values at both, within the drift of a long run? */
bool torus_same_level(const torus *self, const place *a, const place *b);

/* The shortest way from one phase to another, in the units of distance. Returns its length. */
double torus_offset(const torus *self, const double *from, const double *to, double *offset);
/* The time that one Taylor step along an integral's flow takes, up to 1. */
double torus_first_step(const torus *self, const place *at, int integral);
bool torus_flow(const torus *self, place *at, const double *time);
bool torus_wander(const torus *self, place *at); /* for a random time, of up to a unit of each */
/* Moves downhill to a phase. It fails if that is not on the torus, and may if it is far away. */
bool torus_home(const torus *self, place *at, const double *phase);
/* Corrects a time that nearly leads from `start` back to it, and measures the rest of the cycle. */
bool torus_close(const torus *self, const place *start, cycle *loop);
/* A time in the basis of the cycles. */
void torus_turns(const torus *self, const double *time, double *turns);
void torus_shorten(const torus *self, double *time); /* by whole cycles */
void torus_reverse(cycle *loop);
bool torus_is_exhausted(const torus *self); /* has it had all the steps that it may take? */
/* The variable in which a place lies far beyond what the survey saw, or -1. */
int torus_runaway(const torus *self, const double *extents, const place *at);

/* ---- survey.c, separation.c and lattice.c ---- */

/* Sets up a torus through x, all but its cycles. */
bool torus_survey(torus *self, explorer *shared, const double *x);
/* The cycles of the pairs, and the time from the base to the origin of the angles. */
bool torus_separate(torus *self, double *origin);
/* A reduced basis. */
bool torus_find_lattice(torus *self);
/* Replaces the basis by that of another torus, carried along the straight way from a place on it, if that can
 * be done. */
bool torus_continue_lattice(torus *self, const torus *other, const place *from);

#endif
