/* A step depends on the motion alone, never on where the caller wants to stop. The tails of the series give
 * its reach, and the detectors may end it earlier. Times and states are summed with the error of each sum
 * carried along, so that rounding does not pile up over many steps. */
#include "step/control.h"

ham_real ham_step_place(const ham_step *step, ham_real t)
{
    return ham_max((t - step->start.high - step->start.low) / step->request.unit, step->from);
}

ham_real *ham_step_row(const ham_step *step, int row)
{
    step->jets->row(step->series, row, step->polynomials);
    if (step->from > 0)
        ham_poly_shift(step->polynomials, step->jets->order, step->from);
    return step->polynomials;
}

ham_point ham_step_point(const ham_step *step, int nstate, ham_real s, ham_real *x)
{
    ham_point at = step->request.at;
    step->jets->change(step->series, s, x);
    ham_add(x, step->base, 1, nstate);
    at.x = x;
    at.t = ham_time_after(step->start, s * step->request.unit).high;
    return at;
}

int ham_step_sum(const ham_step *step, const ham_state *state, ham_real s, ham_real *x)
{
    const int n = ham_model_of(state)->nstate;
    const ham_real *base = step->base;
    ham_real *change = state->scratch;
    step->jets->change(step->series, s, change);
    if (!HAM_SMALL && step->jets->add_change)
        return step->jets->add_change(base, change, x);
    int finite = 1;
    for (int i = 0; i < n; i++)
        finite &= ham_abs(base[i] + change[i]) < HAM_HUGE;
    for (int i = 0; i < n && finite; i++) {
        const ham_real addend = change[i] + base[n + i];
        const ham_real sum = base[i] + addend;
        /* Denormals would slow every later step a hundredfold. */
        const int is_normal = ham_abs(sum) >= HAM_TINY;
        x[n + i] = is_normal ? HAM_SUM_ERROR(base[i], addend, sum) : 0;
        x[i] = is_normal ? sum : 0;
    }
    return finite;
}

int ham_step_leading(const ham_step *step, const ham_real *p, int first, ham_real rounding)
{
    const int order = step->jets->order;
    /* The present is known only to the rounding of the step that led here. */
    const ham_real blur = HAM_ROUNDING * step->last / ham_abs(step->request.unit);
    for (int k = first; k <= order; k++) {
        const ham_real next = k < order ? (ham_real)(k + 1) * ham_abs(p[k + 1]) : 0;
        if (ham_abs(p[k]) > rounding + blur * next)
            return k;
        rounding /= step->reach;
    }
    return -1;
}

ham_real ham_step_find_root(const ham_step *step, const ham_real *p, int degree, ham_real rounding,
                            ham_limit *limit, int why, int which)
{
    const ham_real s = ham_first_crossing(p, degree, limit->s - step->from, rounding,
                                          step->polynomials + step->jets->order + 1);
    if (s != s)
        *limit = ham_limit_at(step->from, HAM_E_UNRESOLVED, which);
    else
        ham_limit_lower(limit, step->from + ham_max(s, 0), why, which);
    return s;
}

void ham_step_init(ham_step *step, const ham_model *model, ham_force_solver *solve_forces)
{
    step->jets = model->jets;
    step->request.solve_forces = solve_forces;
    step->request.unit = model->jets->exact ? 1 : HAM_FIRST_UNIT;
    step->request.tolerance = HAM_EPSILON;
    step->to.which = -1;
}

/* Keeps the steps a little above one unit. */
static void adapt_unit(ham_step *step)
{
    ham_real reach = step->reach, unit = step->request.unit;
    if (reach >= HAM_LONGEST_STEP && step->to.s < reach / 2) {
        /* Events end these steps, and one short interval says little about the next. */
        if (step->is_unbounded && step->to.s > 0 && 4 * step->to.s < 1)
            unit /= 2;
    } else if (reach >= HAM_LONGEST_STEP) {
        unit *= HAM_LONGEST_STEP / HAM_LONG_STEP;
    } else {
        while (HAM_UNIT_DOUBLES(reach)) {
            reach /= 2;
            unit *= 2;
        }
        while (reach > 0 && HAM_UNIT_HALVES(reach)) {
            reach *= 2;
            unit /= 2;
        }
    }
    const ham_real duration = ham_abs(unit);
    if (HAM_UNIT_FITS(duration))
        step->request.unit = unit;
}

void ham_step_prepare(ham_step *step, const ham_state *state)
{
    const int count = 2 * ham_model_of(state)->nstate;
    adapt_unit(step);
    ham_copy_long(step->base, state->at.x, count);
    step->start = state->time;
    step->request.at.t = state->time.high;
    step->from = step->to.s = step->reach = 0;
    step->is_noisy = step->is_still = 0;
}

int ham_step_accept(ham_step *step, ham_real reach)
{
    step->is_unbounded = step->jets->exact || !ham_is_finite(reach);
    step->reach =
        step->is_unbounded || (reach > HAM_LONGEST_STEP && !step->by_method) ? HAM_LONGEST_STEP : reach;
    /* So far below the unit, the coefficients are close to overflowing. */
    if (step->reach >= HAM_RETRY_SHRINK || step->by_method ||
        !(ham_step_duration(step, reach) > 4 * HAM_UNDERFLOW))
        return 1;
    adapt_unit(step);
    return 0;
}

int ham_step_shrink_unit(ham_step *step)
{
    if (step->by_method || ham_abs(step->request.unit) < HAM_UNDERFLOW)
        return 0;
    step->request.unit *= HAM_RETRY_SHRINK;
    return 1;
}

void ham_step_shorten(ham_step *step, ham_real s)
{
    if (s < step->reach) {
        step->reach = s;
        step->is_unbounded = 0;
    }
}

void ham_step_trust(ham_step *step, ham_real s, int was_checked)
{
    const ham_real duration = ham_step_duration(step, s);
    step->trusted = was_checked
                        ? duration
                        : ham_min(ham_max(step->trusted, duration), ham_step_duration(step, step->reach));
}

void ham_step_end_at(ham_step *step, ham_limit limit)
{
    const ham_real duration = limit.s * step->request.unit;
    step->longest = ham_max(step->longest, ham_step_duration(step, step->reach));
    step->to = limit;
    step->end = ham_time_after(step->start, duration);
    if (limit.why == HAM_BY_ACCURACY && step->from == 0 && !step->jets->timeless && !step->by_method &&
        HAM_CAN_TRIM(ham_abs(duration), ham_abs(step->end.low))) {
        step->to.s = (step->end.high - step->start.high - step->start.low) / step->request.unit;
        step->end.low = 0;
        if (limit.s == step->reach && step->reach < HAM_LONGEST_STEP)
            step->reach = step->to.s;
    }
}

void ham_step_finish(ham_step *step)
{
    step->is_current = step->continues = 0;
    if (!ham_step_moves(step))
        return;
    step->last = ham_step_duration(step, step->to.s);
    step->count += step->from == 0;
    step->is_current = step->to.s < step->reach;
    step->continues = !step->is_current;
}
