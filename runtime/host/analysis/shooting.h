/* Newton's method on the condition that a motion returns to its start. */
#ifndef HOST_ANALYSIS_SHOOTING_H
#define HOST_ANALYSIS_SHOOTING_H

#include "host/analysis/orbit.h"

/* One period of motion from a guess. */
typedef struct {
    double period;
    double *x, *miss;         /* the end less the start */
    double *monodromy;        /* the end's Jacobian by the start, row by row */
    double *rate, *last_rate; /* the flow at the start and at the end */
    double *terms;            /* the size of what the end is made of */
    double *levels;           /* at the start, as from evaluate_levels */
    double *residual;         /* of each variable, each level and the phase, in their scales */
    double distance;          /* its norm */
} shot;

typedef struct {
    const orbit_problem *problem;
    motion *run;
    int size; /* of the state */
    double t; /* of the start */
    double guess;
    double *scales;
    double *goals, *level_scales; /* a scale of 0 leaves a level free */
    shot first, best, trial;
    int iterations;
} shooting;

shooting shooting_create(const orbit_problem *problem, motion *run);
void shooting_destroy(shooting *self);

/* Takes the first shot. `extents` are the variables' ranges over the period. Returns false if the run fails.
 */
bool shooting_begin(shooting *self, double t, const double *x, double period, const double *extents);
/* Is a level of this kind conserved on the first shot, so that holding it would make a difference? */
bool shooting_can_hold(const shooting *self, level_kind kind);
/* Improves the first shot as far as it can, holding the levels up to the kind `held`. Does it then close? */
bool shooting_refine(shooting *self, level_kind held);
/* The variable that returns least well in the best shot. */
int shooting_worst(const shooting *self);

/* Replaces a state by the one nearest to `near` that differs by whole turns and by the signs of quaternions.
 * Unless it is NULL, the rows of a matrix with `columns` change sign along with them. */
void orbit_unwind(const orbit_problem *problem, int size, const double *near, double *x, double *rows,
                  int columns);

#endif
