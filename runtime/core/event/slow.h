/* Private to event/drain.c: the series of the slow solution of those drains that it finds stiff. */
#ifndef HAM_SLOW_H
#define HAM_SLOW_H

#include "event/functions.h"
#include "taylor/series.h"

typedef struct {
    ham_real exponent;
    ham_real argument, size;  /* at the present */
    ham_real rate, rate_size; /* of the argument; the size leaves out the roots that are given */
    ham_real relaxation;      /* a rate; 0 for a drain that the jets compute as usual */
    ham_real scale, pull; /* the root at the present, and what as much again adds to the argument's rate */
} ham_drain;

typedef struct {
    ham_step *step;
    const ham_state *state;
    const ham_drains *table;
    const ham_layout *layout;
    ham_request request;
    int count, rows, order;
    int next_order; /* that the jets will ask for */
    ham_drain *drains;
    ham_real *roots, *arguments; /* a series for each drain */
    ham_real *responses;         /* for each drain: the pull on each row */
    ham_real *matrix;            /* the pulls on the arguments, factored */
    ham_real *wanted, *found;    /* by drain */
} ham_slow_solver;

static inline int ham_drain_is_given(const ham_slow_solver *all, int d)
{
    return all->drains[d].relaxation > 0;
}

static inline ham_sized ham_drain_rate(const ham_state *state, int branch, ham_point at)
{
    ham_sized value, rate;
    ham_model_of(state)->evaluate(branch, &at, &value, &rate);
    return rate;
}

/* Ordinary steps of about this duration are tested for a singularity, which the rounding of a stiff flow
 * resembles. */
static inline int ham_drain_is_suspect(const ham_step *step, ham_real duration)
{
    return duration < HAM_LENIENCE * HAM_SUSPECT_STEP * step->longest;
}

static inline int ham_drain_is_empty(const ham_drain *each)
{
    return ham_abs(each->argument) <= HAM_LENIENCE * (HAM_ROUNDING * each->size + HAM_UNDERFLOW);
}

static inline ham_limit ham_drain_hold(const ham_slow_solver *all, int d)
{
    ham_step_restore_unit(all->step);
    return ham_limit_at(0, HAM_BY_BRANCH, all->table->functions[d]);
}

/* Its arrays lie behind the step's series. */
HAM_INTERNAL ham_slow_solver ham_slow_solver_of(ham_step *step, const ham_state *state);
/* For the drains that are given their roots. Returns what ham_drain_law.expand does. */
HAM_INTERNAL ham_limit ham_slow_solve(ham_slow_solver *all);

#endif
