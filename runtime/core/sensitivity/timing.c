/* An event at a jump has the derivative that the tangents were aligned by. Two other kinds need more.
 *
 * At a lift-off, and where sliding leaves a switch, the flow is continuous. The flows before and after differ
 * by some vector times a function g that is 0 there. So the state's second derivative jumps by that vector
 * times g', and a tangent's first derivative by that vector times dg. Their ratio is dt = -dg/g'.
 *
 * Where impacts accumulate, their own derivatives drown in rounding before they converge. So that of the
 * limit is extrapolated from each three in a row, by differentiating Aitken's formula. The estimate that
 * agrees best with the one before it is kept. */
#include "sensitivity/timing.h"

/* What is kept for each tangent, of the impacts on one surface. */
enum { LAST_DT, INTERVAL_DT, LAST_LIMIT_DT, BEST_LIMIT_DT, SEQUENCE_REALS };

void ham_timing_begin(const ham_tangents *all)
{
    ham_timing *timing = all->timing;
    timing->jump = all->state->at.t;
    timing->arrival = HAM_NAN;
    timing->surface = -1;
    ham_clear(all->dt, all->count);
    ham_clear(all->sequence, all->count * SEQUENCE_REALS);
}

static int is_now(const ham_tangents *all, ham_real time)
{
    return ham_abs(all->state->at.t - time) <= HAM_BLUR_RANGE * HAM_ROUNDING * ham_abs(time);
}

/* ---- Accumulations ---- */

static int is_near_limit(const ham_timing *timing, ham_real time)
{
    return ham_abs(time - timing->limit) <= HAM_LIMIT_SHARE * timing->left + HAM_SUM_ROUNDING * ham_abs(time);
}

/* The time that is left is `ratio` times the last interval. */
static void estimate_limit(const ham_tangents *all, ham_real interval, ham_real ratio)
{
    ham_timing *timing = all->timing;
    ham_real doubt = 0, size = 0;
    for (int which = 0; which < all->count; which++) {
        ham_real *kept = all->sequence + (long)which * SEQUENCE_REALS;
        const ham_real dt = all->dt[which], change = dt - kept[LAST_DT];
        const ham_real estimate = dt + ratio * (2 * change + ratio * (change - kept[INTERVAL_DT]));
        doubt += ham_abs(estimate - kept[LAST_LIMIT_DT]);
        size += ham_abs(estimate);
        kept[LAST_LIMIT_DT] = estimate;
    }
    const ham_real left = ratio * interval, limit = all->state->at.t + left;
    if (doubt > ham_max(timing->doubt, HAM_SUM_ROUNDING * HAM_LENIENCE * size) &&
        is_near_limit(timing, limit))
        return;
    timing->doubt = doubt;
    timing->left = left;
    timing->limit = limit;
    for (ham_real *kept = all->sequence; kept < all->sequence + (long)all->count * SEQUENCE_REALS;
         kept += SEQUENCE_REALS)
        kept[BEST_LIMIT_DT] = kept[LAST_LIMIT_DT];
}

/* One surface is followed, until others have had many impacts in a row. */
void ham_timing_note_impact(const ham_tangents *all, int surface)
{
    ham_timing *timing = all->timing;
    const ham_time now = all->state->time;
    const int is_new = surface != timing->surface;
    if (is_new && timing->surface >= 0 && ++timing->others <= HAM_IMPACTS_BETWEEN)
        return;
    const ham_real interval = is_new ? 0 : (now.high - timing->last.high) + (now.low - timing->last.low);
    if (!is_new && interval == 0)
        return;
    if (!is_new && interval < timing->interval) {
        estimate_limit(all, interval, interval / (timing->interval - interval));
    } else if (is_new || !is_near_limit(timing, now.high)) {
        timing->first = interval;
        timing->limit = HAM_NAN;
    }
    for (int which = 0; which < all->count; which++) {
        ham_real *kept = all->sequence + (long)which * SEQUENCE_REALS;
        kept[INTERVAL_DT] = all->dt[which] - kept[LAST_DT];
        kept[LAST_DT] = all->dt[which];
    }
    timing->surface = surface;
    timing->others = 0;
    timing->last = now;
    timing->interval = interval;
}

int ham_timing_is_spent(const ham_tangents *all)
{
    const ham_timing *timing = all->timing;
    const ham_real last_interval = ham_max(timing->interval, all->state->at.t - timing->last.high);
    return timing->surface >= 0 && is_near_limit(timing, all->state->at.t) &&
           last_interval <= HAM_HALF_DIGITS * HAM_LIMIT_SHARE * timing->first;
}

static int is_at_limit(const ham_tangents *all, ham_event_kind kind)
{
    return ham_timing_is_spent(all) ||
           ((kind == HAM_ZENO || kind == HAM_CONTACT) && all->timing->surface >= 0 &&
            is_near_limit(all->timing, all->state->at.t));
}

/* A contact is reported once the rest of its accumulation is over. */
void ham_timing_note_jump(const ham_tangents *all)
{
    all->timing->jump = all->state->at.t + all->contacts->wait;
}

/* ---- Where the flow is continuous ---- */

static ham_real second_derivative(const ham_step *step, int variable, ham_real s)
{
    ham_real *p = ham_step_row(step, variable);
    ham_poly_shift(p, step->jets->order, s - step->from);
    return step->jets->order < 2 ? 0 : 2 * p[2] / step->request.unit / step->request.unit;
}

void ham_timing_note_arrival(const ham_tangents *all)
{
    const int n = ham_model_of(all->state)->nstate;
    for (int i = 0; i < n; i++) {
        all->accelerations[i] = second_derivative(all->step, i, all->step->to.s);
        for (int which = 0; which < all->count; which++)
            all->slopes[which * n + i] = ham_variational_slope(all, which, i, all->step->to.s);
    }
    all->timing->arrival = all->state->at.t;
}

/* The variable whose second derivative jumps most, or -1. */
static int find_bend(const ham_tangents *all, ham_real *jump)
{
    int found = -1;
    *jump = 0;
    for (int i = 0; i < ham_model_of(all->state)->nstate; i++) {
        const ham_real change = second_derivative(all->step, i, all->step->from) - all->accelerations[i];
        if (ham_abs(change) > ham_max(ham_abs(*jump), HAM_HALF_DIGITS * ham_abs(all->accelerations[i]))) {
            found = i;
            *jump = change;
        }
    }
    return found;
}

void ham_timing_find(const ham_tangents *all, ham_event_kind kind, ham_real *dt)
{
    const ham_timing *timing = all->timing;
    const int n = ham_model_of(all->state)->nstate;
    const int is_at_jump = all->progress->is_aligned || is_now(all, timing->jump);
    const int has_limit = is_at_jump && is_at_limit(all, kind);
    ham_real jump = 0;
    const int bent = !is_at_jump && is_now(all, timing->arrival) ? find_bend(all, &jump) : -1;
    for (int which = 0; which < all->count; which++) {
        if (is_at_jump)
            dt[which] = has_limit ? all->sequence[which * SEQUENCE_REALS + BEST_LIMIT_DT] : all->dt[which];
        else if (bent >= 0)
            dt[which] =
                (all->slopes[which * n + bent] - ham_variational_slope(all, which, bent, all->step->from)) /
                jump;
        else
            dt[which] = HAM_NAN;
    }
}
