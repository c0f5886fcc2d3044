/* Periodic orbits, through impacts, and their Floquet multipliers. */
#ifndef HOST_ANALYSIS_ORBIT_H
#define HOST_ANALYSIS_ORBIT_H

#include "host/analysis/floquet.h"
#include "host/analysis/motion.h"

typedef struct {
    bool is_ignored; /* it need not return, and keeps its start */
    bool is_discrete;
    bool begins_quaternion; /* these four may return with the opposite sign */
    double period;          /* by which an angle may advance, else 0 */
} orbit_variable;

/* Functions of the state, in this order, whose levels an orbit may be held to. The constraints are 0 on every
 * state. The others, if the motion conserves them, choose one orbit out of a family. */
typedef enum { LEVEL_CONSTRAINT, LEVEL_ENERGY, LEVEL_INTEGRAL } level_kind;

typedef struct {
    double t;
    const double *x;
    double period; /* a guess; 0 to take it from the section */
    int section;   /* a surface, or -1 */
    long returns;  /* to the section, in one period */
    const orbit_variable *variables;

    int level_count;
    const level_kind *levels;
    /* For each level its value, and then its gradient. */
    void (*evaluate_levels)(void *context, double t, const double *x, double *rows);
    /* NULL unless the model depends on t: the period of the model that is nearest to a return time. */
    double (*forced_period)(void *context, double guess);
    void *context;
} orbit_problem;

typedef enum {
    ORBIT_FOUND,
    ORBIT_RUN_FAILED, /* the motion's status says how */
    ORBIT_NO_RETURN,  /* to the section */
    ORBIT_NO_CONVERGENCE,
    ORBIT_EQUILIBRIUM,
    ORBIT_RETURNS_ONCE, /* since the others depend on the ignored variable `coupled` */
    ORBIT_OTHER_RETURNS /* an orbit that meets the section `returns` times */
} orbit_outcome;

/* The caller gives `x` and `multipliers` room for each state variable. */
typedef struct {
    double t, period;
    double *x;
    long impacts, returns;
    bool holds_levels; /* the orbit has the start's energy, and perhaps its other integrals */
    bool has_settled;  /* it was found only after the motion had run for a while */

    int multiplier_count;
    multiplier *multipliers;
    double resolution; /* of the multipliers */
    int coupled;       /* an ignored variable that others depend on, or -1 */

    int worst;   /* the variable that returns least well */
    double miss; /* and by how much */
    int iterations;
} orbit;

/* The run's model has variations. */
orbit_outcome orbit_find(const orbit_problem *problem, motion *run, orbit *found);

#endif
