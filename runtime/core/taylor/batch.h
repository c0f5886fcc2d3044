/* A run in each lane of a vector, as the host hands them to generated jets. Those take the plain steps: the
 * ones of an ordinary length in which nothing happens. Any other step is left to the run's own ham_sim. */
#ifndef HAM_BATCH_H
#define HAM_BATCH_H

#include "taylor/series.h"

enum { HAM_WIDEST = 8 };

/* In the arrays that it points to, an entry is `width` reals, on a multiple of that size. */
typedef struct {
    ham_real time[HAM_WIDEST], time_low[HAM_WIDEST];
    ham_real unit[HAM_WIDEST], tolerance[HAM_WIDEST];
    ham_real t_end[HAM_WIDEST];
    ham_real trusted[HAM_WIDEST], longest[HAM_WIDEST]; /* as in ham_step */
    ham_real elapsed[HAM_WIDEST], steps[HAM_WIDEST];   /* both grow with each step */
    ham_real is_active[HAM_WIDEST];                    /* 1 or 0; cleared where a step is not plain */
    ham_real reach[HAM_WIDEST];                        /* of the last series; NaN if it needs a closer look */

    ham_real *x; /* followed by what rounding took from it */
    ham_real *par, *mode;
    /* By event function: the side that it must stay on, or 0 if no step is plain; and 1 if it starts from 0,
     * so that it need only keep moving away. */
    ham_real *side, *is_leaving;
    ham_real *series;
} ham_batch;

/* How the columns of lanes differ from a single run's. An unknown q of second order stands for another row
 * too, its driver p, where q' = c*p and c is fixed for the step. Both rows have the column of q, which has
 * one order more. */
typedef struct ham_lanes_columns {
    int nsecond;             /* the first columns are of second order */
    const int *drivers;      /* for each of those, the row of p */
    int factors;             /* so many reals into a series, there is a line with the c of each */
    int has_short_functions; /* all are arguments of roots, and end one order early */
} ham_lanes_columns;

static inline int ham_is_driver(const ham_layout *layout, long row)
{
    return layout->column_of[row] < layout->lanes->nsecond && layout->row_of[layout->column_of[row]] != row;
}

typedef struct ham_lane_jets {
    int width;
    int size;           /* the entries of a series */
    int has_conditions; /* some assumption is about the motion */
    int is_linear;      /* a run expands a series of its own faster than it copies one from a lane */
    const ham_layout *layout;
    /* Takes plain steps until one lane has none, or this many. Returns the series that it expanded. */
    long (*stride)(ham_batch *batch, long most);
} ham_lane_jets;

/* For a run that has returned HAM_NEEDS_SERIES: copies it into a lane. */
struct ham_sim;
void ham_sim_enter_lane(const struct ham_sim *sim, ham_batch *batch, int lane, ham_real t_end);
/* Copies it back after a stride. If its lane has halted, the run takes over that series and plans its step.
 */
void ham_sim_leave_lane(struct ham_sim *sim, const ham_batch *batch, int lane);

#endif
