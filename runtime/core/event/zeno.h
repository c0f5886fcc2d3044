/* Zeno detection: whether the intervals between a function's events add up to a finite time. */
#ifndef HAM_ZENO_H
#define HAM_ZENO_H

#include "ham_sim.h"
#include "ham_tolerances.h"

typedef enum {
    HAM_GOES_ON,
    HAM_CONVERGES_SLOWLY, /* the intervals shrink, but too slowly ever to reach rounding */
    HAM_ACCUMULATED       /* the events are over, as far as the numbers can follow them */
} ham_zeno_verdict;

HAM_INTERNAL void ham_intervals_clear(ham_intervals *intervals);

/* Records an event, now, and returns whether the events have accumulated. `f` is the function after it. */
HAM_INTERNAL int ham_intervals_record(ham_intervals *intervals, const ham_function_state *f,
                                      ham_real rate_before);
/* Instead, for a wall with a contact law. That closes by itself once its rate is 0, and its gap is carried.
 * `longest` is the motion's longest flight, or 0 if no bounce is faint, as on a lone wall. */
HAM_INTERNAL ham_zeno_verdict ham_intervals_record_bounce(ham_intervals *intervals,
                                                          const ham_function_state *f, ham_real longest);

/* Is most of a shrinking sequence over? */
HAM_INTERNAL int ham_intervals_converge(const ham_intervals *intervals);
/* If so, the time from now to its end; else 0. */
HAM_INTERNAL ham_real ham_intervals_time_left(const ham_intervals *intervals);

/* One of `count` surfaces is a wall that is about to be struck, and its gap has this acceleration. Are this
 * bounce and all that follow from it too faint to be worth following? */
HAM_INTERNAL int ham_zeno_is_faint(const ham_zeno *zeno, int count, int wall, const ham_function_state *f,
                                   ham_real acceleration);

/* Does the other function take part in the sequence whose event has just been recorded? */
HAM_COMMON int ham_intervals_share(const ham_intervals *intervals, const ham_intervals *other)
{
    const ham_real recent = HAM_INTERVAL_SPREAD * intervals->interval;
    return other->age <= recent && other->interval <= recent && recent < HAM_INFINITY;
}

static inline void ham_intervals_wait(ham_intervals *intervals, ham_real duration)
{
    intervals->age += duration;
}

/* The first impact on a surface has no interval. The step that led to it stands in. */
static inline void ham_zeno_note_flight(ham_zeno *zeno, int surface, ham_real last_step)
{
    const ham_real flight = zeno->of[surface].interval;
    zeno->longest = ham_max(zeno->longest, flight < HAM_INFINITY ? flight : last_step);
}

#endif
