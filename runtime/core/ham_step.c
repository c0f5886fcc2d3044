/* Steps along a series: how long they are, and the state at their end.
 *
 * A step depends on the motion alone, never on where the caller wants to stop. The series' own tails give its
 * reach, but tails can vanish by accident, so a step that has no history or is much longer than its
 * forerunners must pass the check of ham_defect.c. Times and states are summed with the error of each sum
 * carried along (Knuth's two-sum), so that rounding does not pile up over many steps. */
#include "ham_parts.h"

#include <string.h>

enum {
    LONGEST_REACH = 8, /* in units; the unit follows the steps, so this bounds their growth */
    MOST_PROJECTIONS = 8,
    NEAR_IN_STEPS = 64 /* how near a singularity is, when the steps have collapsed */
};
#define SUSPICIOUS_SHRINK HAM_REAL(1e-4)
#define NOTICEABLE (4096 * HAM_EPSILON)
#define REMNANT HAM_REAL(1e-4) /* of a projection's move: the rounding of the worst block that is solved */

static inline ham_real sum_error(ham_real a, ham_real b, ham_real sum)
{
    const ham_real b_taken = sum - a;
    return (a - (sum - b_taken)) + (b - b_taken);
}

ham_time ham_time_after(ham_time time, ham_real duration)
{
    const ham_real sum = time.high + duration;
    const ham_real low = time.low + sum_error(time.high, duration, sum);
    time.high = sum + low;
    time.low = low - (time.high - sum);
    return time;
}

ham_real ham_step_place(const ham_sim *sim, ham_real t)
{
    return ham_max((t - sim->start.high - sim->start.low) / sim->request.unit, sim->from);
}

/* Keeps the steps a little above one unit. */
static void adapt_unit(ham_sim *sim)
{
    ham_real reach = sim->reach;
    ham_real unit = sim->request.unit;
    if (reach >= LONGEST_REACH && sim->to < reach / 2) {
        /* Events end these steps, and one short interval says little about the next. */
        if (sim->is_unbounded && sim->to > 0 && sim->to < HAM_REAL(0.25))
            unit /= 2;
    } else if (reach >= LONGEST_REACH) {
        unit *= 4;
    } else {
        while (reach >= HAM_LONG_STEP) {
            reach /= 2;
            unit *= 2;
        }
        while (reach > 0 && reach < HAM_SHORT_STEP) {
            reach *= 2;
            unit /= 2;
        }
    }
    if (ham_abs(unit) >= HAM_LEAST_UNIT && ham_abs(unit) <= 1 / HAM_LEAST_UNIT)
        sim->request.unit = unit;
}

void ham_step_prepare(ham_sim *sim)
{
    adapt_unit(sim);
    if (!HAM_SMALL && sim->jets->add_change) /* a call pays only for a long state */
        memcpy(sim->base, sim->x, 2 * (size_t)sim->model->nstate * sizeof *sim->x);
    else
        ham_copy(sim->base, sim->x, 2 * sim->model->nstate);
    sim->start = sim->end;
    sim->request.at.t = sim->end.high;
    sim->from = sim->to = sim->reach = 0;
    sim->phase = HAM_EXPANDING;
}

/* Leaves the present rate in the working space, followed by the rate this long ahead and a little further: by
 * the rounding of the time and of each variable. */
static void look_ahead(ham_sim *sim, ham_real duration)
{
    const int n = sim->model->nstate;
    const ham_real direction = ham_direction(sim);
    ham_real *rate = sim->work, *x = sim->work + 2 * n;
    ham_point at = sim->here;
    sim->model->rhs(&at, rate);
    for (int i = 0; i < n; i++)
        x[i] =
            at.x[i] + direction * (duration * rate[i] + ham_sign(rate[i]) * HAM_ROUNDING * ham_abs(at.x[i]));
    at.x = x;
    at.t += direction * (duration + HAM_ROUNDING * ham_abs(at.t));
    sim->model->rhs(&at, rate + n);
}

/* Does the rate change much this many steps ahead, and enough to matter in one? */
static int rate_breaks(ham_sim *sim, ham_real steps)
{
    const int n = sim->model->nstate;
    const ham_real duration = sim->reach * ham_abs(sim->request.unit);
    ham_real blur = 0, size = 0;
    look_ahead(sim, steps * duration);
    for (int i = 0; i < n; i++) {
        blur = ham_max(blur, ham_abs(sim->work[n + i] - sim->work[i]));
        size = ham_max(size, ham_abs(sim->work[i]) +
                                 NEAR_IN_STEPS * NEAR_IN_STEPS * HAM_EPSILON * ham_abs(sim->x[i]) / duration);
    }
    return !ham_all_finite(sim->work, 2 * n) || !(NEAR_IN_STEPS * blur <= size) ||
           !(duration > HAM_LEAST_UNIT);
}

/* Steps collapse at a singularity, unless rounding blurs its place first; they would then slip over it. */
static int is_singular(ham_sim *sim, ham_real duration)
{
    if (duration > SUSPICIOUS_SHRINK * sim->longest || sim->is_unbounded)
        return 0;
    return !(duration > HAM_ROUNDING * sim->longest) || rate_breaks(sim, 0);
}

/* Does a surface's level grow without bound just ahead, as tan(x) may? */
static int surface_explodes(ham_sim *sim)
{
    for (int w = 0; w < sim->model->nsurface; w++) {
        const ham_real *p = ham_survey_row(sim, sim->model->nstate + w);
        if (p[0] != 0 && p[1] / p[0] * sim->reach * NEAR_IN_STEPS > 1)
            return 1;
    }
    return 0;
}

/* Either asks for another series, or fails. */
static void give_out(ham_sim *sim, int has_series)
{
    const ham_model *model = sim->model;
    const int is_certain = has_series || sim->by_method || ham_abs(sim->request.unit) < HAM_LEAST_UNIT;
    if (sim->model->hidden && sim->model->hidden->meet_singularity(sim, has_series, is_certain))
        return;
    if (!is_certain) {
        sim->request.unit *= HAM_RETRY_SHRINK;
        return;
    }
    if (!rate_breaks(sim, NEAR_IN_STEPS) && has_series && !rate_breaks(sim, 0) && !surface_explodes(sim)) {
        /* Steps also close in on a point where a high power is flat, and get past it by themselves. */
        sim->longest = 0;
        sim->to = sim->reach;
        sim->end = ham_time_after(sim->start, sim->from * sim->request.unit);
        ham_step_prepare(sim);
        return;
    }
    for (int i = model->nstate; i < 2 * model->nstate; i++)
        if (sim->work[i] != sim->work[i])
            ham_fail(sim, HAM_E_DOMAIN, -1);
    ham_fail(sim, HAM_E_BLOW_UP, -1);
}

void ham_sim_supply(ham_sim *sim, ham_real reach)
{
    if (!(reach > 0)) {
        give_out(sim, 0);
        return;
    }
    sim->is_unbounded = sim->jets->exact || !(reach <= HAM_HUGE);
    if (sim->is_unbounded || (reach > LONGEST_REACH && !sim->by_method))
        reach = LONGEST_REACH;
    if (sim->is_unbounded && sim->jets->order > 2) {
        reach = ham_cancellation_limit(sim, reach);
        sim->is_unbounded = reach == LONGEST_REACH;
    }
    sim->reach = reach;
    /* So far below the unit, the coefficients are close to overflowing. */
    if (reach < HAM_RETRY_SHRINK && reach * ham_abs(sim->request.unit) > 4 * HAM_LEAST_UNIT &&
        !sim->by_method)
        adapt_unit(sim);
    else
        ham_step_plan(sim);
}

static int is_untried(const ham_sim *sim)
{
    return !(sim->to * ham_abs(sim->request.unit) <= HAM_TRUSTED_GROWTH * sim->trusted);
}

static void confirm(ham_sim *sim)
{
    const ham_real unit = ham_abs(sim->request.unit);
    if (!is_untried(sim)) {
        sim->trusted = ham_min(ham_max(sim->trusted, sim->to * unit), sim->reach * unit);
        return;
    }
    const ham_real sound = ham_max(ham_defect_limit(sim, sim->to), sim->from);
    if (sound < sim->to) {
        sim->reach = sim->to = sound;
        sim->cause = -1;
        sim->is_unbounded = 0;
    }
    sim->trusted = sound * unit;
}

/* The model sees only the high part of a time, so a step that is free to do so ends where that is all. */
static void find_end(ham_sim *sim)
{
    const ham_real duration = sim->to * sim->request.unit;
    sim->end = ham_time_after(sim->start, duration);
    if (sim->cause < 0 && sim->from == 0 && !sim->jets->timeless && !sim->by_method &&
        HAM_TRIM_RATIO * ham_abs(sim->end.low) < ham_abs(duration)) {
        const int is_whole = sim->to == sim->reach;
        sim->to = (sim->end.high - sim->start.high - sim->start.low) / sim->request.unit;
        sim->end.low = 0;
        if (is_whole && sim->reach < LONGEST_REACH)
            sim->reach = sim->to;
    }
}

void ham_step_plan(ham_sim *sim)
{
    sim->to = sim->reach;
    sim->cause = -1;
    if (sim->in_contact && !sim->model->contacts->law->review(sim))
        return;
    if (!ham_survey(sim))
        return;
    const int is_new = is_untried(sim), is_open = sim->reach >= LONGEST_REACH;
    if (!sim->jets->exact && !sim->by_method)
        confirm(sim);
    if (sim->model->invariants && sim->model->invariants->limit && !sim->by_method)
        sim->model->invariants->limit(sim, is_new, is_open);

    const ham_real duration = sim->reach * ham_abs(sim->request.unit);
    sim->longest = ham_max(sim->longest, duration);
    if (is_singular(sim, duration) && !sim->failure) {
        give_out(sim, 1);
        return;
    }
    if (sim->follower)
        sim->follower->plan(sim);
    find_end(sim);
    if (!(ham_abs(sim->end.high) <= HAM_HUGE))
        ham_fail(sim, HAM_E_BLOW_UP, -1);
    sim->phase = HAM_STEPPING;
}

/* Returns 0, and leaves x alone, if the sum is not finite. */
static int add_change(int n, const ham_real *base, const ham_real *change, ham_real *x)
{
    int finite = 1;
    for (int i = 0; i < n; i++)
        finite &= ham_abs(base[i] + change[i]) < HAM_HUGE;
    if (!finite)
        return 0;
    for (int i = 0; i < n; i++) {
        const ham_real addend = change[i] + base[n + i];
        const ham_real sum = base[i] + addend;
        /* Denormals would slow every later step a hundredfold. */
        const int is_normal = ham_abs(sum) >= HAM_TINY;
        x[n + i] = is_normal ? sum_error(base[i], addend, sum) : 0;
        x[i] = is_normal ? sum : 0;
    }
    return 1;
}

int ham_step_show(ham_sim *sim, ham_real s)
{
    sim->jets->change(sim->series, s, sim->work);
    const int finite = !HAM_SMALL && sim->jets->add_change
                           ? sim->jets->add_change(sim->base, sim->work, sim->x)
                           : add_change(sim->model->nstate, sim->base, sim->work, sim->x);
    if (finite)
        sim->has_forces = 0;
    else
        ham_fail(sim, HAM_E_BLOW_UP, -1);
    return finite;
}

void ham_step_restrain(ham_sim *sim)
{
    if (sim->reach < LONGEST_REACH || sim->request.tolerance > HAM_EPSILON)
        return;
    /* A projection may also be slow for reasons that no shorter step would cure. */
    ham_real moved = 0, size = 0;
    sim->jets->change(sim->series, sim->to, sim->work);
    for (int i = 0; i < sim->model->nstate; i++) {
        moved += ham_abs(sim->work[i]);
        size += ham_abs(sim->x[i]);
    }
    if (moved > NOTICEABLE * size)
        sim->reach = HAM_REAL(0.25);
}

/* Where the constraints allow no motion, each projection leaves a remnant that is as far off as it is large.
 */
static void drop_remnants(ham_sim *sim, const ham_real *previous)
{
    const int n = sim->model->nstate;
    ham_real moved = 0;
    for (int i = 0; i < n; i++)
        moved = ham_max(moved, ham_abs(sim->x[i] - previous[i]));
    for (int i = 0; i < n; i++)
        if (sim->x[i] != previous[i] && ham_abs(sim->x[i]) < REMNANT * moved)
            sim->x[i] = sim->x[n + i] = 0;
}

int ham_step_project(ham_sim *sim)
{
    const ham_model *model = sim->model;
    ham_real *previous = sim->work + model->nstate;
    ham_copy(sim->work, sim->x, model->nstate);
    for (int count = 0; count < MOST_PROJECTIONS; count++) {
        ham_copy(previous, sim->x, model->nstate);
        model->project(&sim->here, sim->x);
        if (!ham_all_finite(sim->x, model->nstate))
            break;
        if (!model->broken_invariant || model->broken_invariant(&sim->here) < 0)
            return count + 1;
        drop_remnants(sim, previous);
    }
    ham_copy(sim->x, sim->work, model->nstate);
    ham_fail(sim, HAM_E_RANK, -1);
    return 0;
}

void ham_step_pass_time(ham_sim *sim, ham_real duration)
{
    for (int w = sim->model->nsurface + sim->model->nkink; w-- > 0;) {
        sim->gauges[w].rhythm.age += duration;
        sim->gauges[w].flags &= (unsigned char)~(HAM_IS_ON | HAM_IS_DUE);
    }
    if (duration > HAM_ROUNDING * sim->longest_flight)
        sim->crowd = 0;
    sim->rounds = sim->expansions = sim->turn = sim->flips = 0;
    sim->at_start = sim->has_jumped = 0;
}

void ham_step_arrive(ham_sim *sim)
{
    const int moves = sim->to > sim->from;
    if (moves) {
        if (!ham_step_show(sim, sim->to))
            return;
        sim->here.t = sim->end.high;
        if (sim->model->invariants && sim->model->invariants->project(sim) > 1)
            ham_step_restrain(sim);
        ham_step_pass_time(sim, (sim->to - sim->from) * ham_abs(sim->request.unit));
        sim->last = sim->to * ham_abs(sim->request.unit);
        sim->steps += sim->from == 0;
        if (sim->follower)
            sim->follower->carry(sim, sim->to);
    }
    sim->keeps_series = moves && sim->to < sim->reach && !sim->in_contact;
    sim->continues = moves && sim->to >= sim->reach;
    if (sim->cause < 0 && !sim->in_contact)
        ham_step_prepare(sim);
    else
        ham_instant_open(sim);
}
