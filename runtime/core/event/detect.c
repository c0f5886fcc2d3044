/* Each function has a side that the motion is known to be on, and a crossing is where its series goes to the
 * other. A bound on its range excludes most functions.
 *
 * One that starts within rounding of 0, as after its own event, has its leading coefficients divided out as
 * far as they are only rounding. The first one left says which way it leaves. The quotient has the later
 * roots, however close they are, so there is no dead time. */
#include "event/detect.h"

#include "event/switching.h"

static void stop_at_once(const ham_step *step, ham_limit *limit, int why, int function)
{
    ham_limit_lower(limit, step->from, why, function);
}

/* The order of the first derivative that is not rounding, for a function that starts at 0; or -1. */
static int departure_order(const ham_step *step, const ham_candidate *c)
{
    const ham_real unit = ham_abs(step->request.unit);
    const ham_real rate_rounding = c->f->is_zero ? c->f->rate_rounding : c->rate_rounding;
    if (c->f->is_zero ? c->f->rate != 0 && c->p[1] != 0 : ham_abs(c->p[1]) > rate_rounding * unit)
        return 1;
    return ham_step_leading(step, c->p, 2,
                            (c->rounding / step->reach + rate_rounding * unit) / step->reach + c->noise);
}

/* A surface merely notes the side that it leaves to. A kink needs a new mode, and a surface may fire at the
 * start, so those are made to cross at once. Returns 0 then. */
static int take_side(const ham_search *search, const ham_candidate *c, int side, ham_limit *limit)
{
    const int must_stop = c->function >= ham_model_of(search->state)->nsurface ? side != 0 : c->f->is_armed;
    c->f->side = (signed char)(must_stop ? -side : side);
    if (must_stop)
        stop_at_once(search->step, limit, HAM_BY_CROSSING, c->function);
    return !must_stop;
}

/* The next root of a function that leaves 0 to its own side, with the first `lead` terms divided out. */
static void find_return(const ham_step *step, const ham_candidate *c, int lead, ham_limit *limit)
{
    const int order = step->jets->order;
    ham_limit own = ham_limit_at(limit->s, HAM_BY_ACCURACY, -1);
    const ham_real s =
        ham_step_find_root(step, c->p + lead, order - lead, 0, &own, HAM_BY_CROSSING, c->function);
    /* An offset beyond rounding is real. Left out at each bounce, it would let the wall wander. */
    if (own.why == HAM_BY_CROSSING && ham_abs(c->p[0]) > c->rounding) {
        const ham_real move = -c->p[0] / ham_poly_slope(c->p, order, s);
        if (move * move < HAM_EPSILON * s * s)
            own.s += move;
    }
    if (own.why != HAM_BY_ACCURACY)
        ham_limit_lower(limit, own.s, own.why, own.which);
}

/* How far beyond 0 a function is clearly passed. */
static ham_real band_of(const ham_candidate *c)
{
    return HAM_LENIENCE * ham_max(c->rounding, c->f->rounding);
}

int ham_detect_linger(const ham_search *search, const ham_candidate *c, int heading, ham_limit *limit)
{
    const ham_step *step = search->step;
    ham_function_state *f = c->f;
    const int jumps =
        (ham_model_of(search->state)->functions[c->function].flags & (HAM_JUMPS | HAM_ENDS_WALL)) != 0;
    if (f->is_deferred || (search->is_tolerant && !jumps)) {
        /* Either mode is right until the kink is clearly passed. */
        c->p[0] += f->is_deferred ? 2 * HAM_LENIENCE * c->rounding : band_of(c) + c->noise;
        ham_step_find_root(step, c->p, step->jets->order, 0, limit, HAM_BY_CROSSING, c->function);
        return 1;
    }
    if (heading == 0 && !jumps && c->p[0] + c->rounding / 2 > 0) {
        /* Its rate may be rounding and still carry it off. It flips while a root on it is still held.
         */
        c->p[0] += c->rounding / 2 + c->noise;
        ham_step_find_root(step, c->p, step->jets->order, 0, limit, HAM_BY_CROSSING, c->function);
        return 1;
    }
    if (heading != 0 || !jumps)
        return 0;
    /* The motion runs along the kink, where a sign is 0. But the law of contact must have seen it there
     * first. */
    if (f->is_zero)
        f->side = 0;
    stop_at_once(step, limit, HAM_BY_CROSSING, c->function);
    return 1;
}

static void leave_zero(const ham_search *search, const ham_candidate *c, ham_limit *limit)
{
    const ham_step *step = search->step;
    const ham_model *model = ham_model_of(search->state);
    ham_function_state *f = c->f;
    const int lead = departure_order(step, c);
    const int heading = lead < 0 ? 0 : c->p[lead] > 0 ? 1 : -1;
    if (f->is_absent && heading != 0)
        f->side = (signed char)heading;
    if (f->side == 0 && !f->is_deferred && (!take_side(search, c, heading, limit) || heading == 0))
        return;
    if (f->side < 0)
        ham_poly_negate(c->p, step->jets->order);
    if (heading == f->side && !f->is_deferred) {
        find_return(step, c, lead, limit);
        return;
    }
    if (c->function >= model->nsurface && model->switching->linger(search, c, heading, limit))
        return;
    if (heading != 0 || (c->p[0] < -band_of(c) && !f->is_absent))
        stop_at_once(step, limit, HAM_BY_CROSSING, c->function);
}

/* Far from t = 0, above all in float, the rounding of the time can swallow a function that varies with it.
 * Steps are also that short near a singular point. But they do not keep their length there, or else the
 * function is straight on them. */
static int drowns_in_time(const ham_step *step, const ham_candidate *c, ham_real range)
{
    const ham_real duration = ham_step_duration(step, step->reach);
    return duration <= HAM_SUM_ROUNDING * ham_abs(step->start.high) && !step->jets->timeless &&
           duration <= step->longest && HAM_LENIENCE * duration > step->longest &&
           HAM_LENIENCE * c->rounding > range &&
           (1 - HAM_HALF_DIGITS) * range > ham_abs(c->p[1]) * step->reach;
}

/* The rounding of forces moves a function by the square of the time, so a dip must be deeper than that is
 * where it lies. */
static void find_crossing(const ham_step *step, const ham_candidate *c, ham_limit *limit)
{
    const int order = step->jets->order;
    if (c->noise > 0) {
        const ham_real bend = c->p[2];
        ham_limit beyond_noise = *limit;
        c->p[2] += c->noise;
        if (ham_step_find_root(step, c->p, order, c->rounding, &beyond_noise, HAM_BY_CROSSING, c->function) ==
            HAM_INFINITY)
            return;
        c->p[2] = bend;
    }
    ham_step_find_root(step, c->p, order, c->rounding, limit, HAM_BY_CROSSING, c->function);
}

static void examine(ham_function_state *f, const ham_search *search, int function, ham_limit *limit)
{
    const ham_step *step = search->step;
    const ham_model *model = ham_model_of(search->state);
    const ham_real range = step->ranges[function];
    ham_sized value, rate;
    model->evaluate(function, &search->state->at, &value, &rate);
    ham_candidate c = {function,
                       f,
                       ham_step_row(step, model->nstate + function),
                       HAM_ROUNDING * value.size,
                       HAM_ROUNDING * rate.size,
                       ham_step_noise(step, model->nstate + function)};
    if (f->is_carried && !f->is_zero) {
        c.p[0] = f->gap;
        c.rounding = f->gap_rounding;
    }
    if (drowns_in_time(step, &c, range)) {
        *limit = ham_limit_at(step->from, HAM_E_UNRESOLVED, function);
        return;
    }
    if (f->side == 0 && !f->is_zero && ham_abs(c.p[0]) > c.rounding &&
        !take_side(search, &c, c.p[0] > 0 ? 1 : -1, limit))
        return;
    const ham_real height = f->side * c.p[0];
    if (!f->is_zero && height > 0) {
        if (f->side < 0)
            ham_poly_negate(c.p, step->jets->order);
        find_crossing(step, &c, limit);
    } else if (!f->is_zero && -height > f->rounding && height < 2 * f->side * f->value &&
               -height > HAM_MATH(sqrt)(ham_step_accuracy(step)) * (value.size + range + ham_abs(c.p[1]))) {
        /* Neither the last instant nor the error of a step has left it this far on the wrong side. */
        stop_at_once(step, limit, HAM_BY_JUMP, function);
    } else {
        leave_zero(search, &c, limit);
    }
}

void ham_detect_polish(const ham_step *step, const ham_state *state, ham_limit *limit)
{
    const ham_point at = ham_step_point(step, ham_model_of(state)->nstate, limit->s, state->scratch);
    ham_sized value, rate;
    ham_model_of(state)->evaluate(limit->which, &at, &value, &rate);
    const ham_real move = -value.value / (rate.value * step->request.unit);
    if (ham_abs(move) < HAM_HALF_DIGITS * (limit->s - step->from))
        limit->s = ham_min(limit->s + move, step->reach);
}

void ham_detect(ham_function_state *functions, const ham_search *search, ham_limit *limit)
{
    const ham_step *step = search->step;
    const ham_model *model = ham_model_of(search->state);
    const int count = ham_sided_count(model);
    if (count > 0)
        step->jets->bounds(step->series, limit->s, step->values, step->ranges);
    for (int i = 0; i < count && (limit->s > step->from || limit->why == HAM_BY_ACCURACY); i++) {
        /* The last event's own surface comes last, when the others have made the step short. */
        int w = ham_function_in_order(model, i);
        if (i >= model->nkink && search->last_surface < model->nsurface) {
            w += search->last_surface + 1;
            w -= w >= model->nsurface ? model->nsurface : 0;
        }
        ham_function_state *f = &functions[w];
        const ham_real height = f->is_carried ? f->gap : f->side * step->values[w];
        if ((f->is_zero || !(height > step->ranges[w])) && search->contact_state[w] == HAM_OPEN &&
            !(i < model->nkink && model->switching->is_held_in_corner(model, search->contact_state, w)))
            examine(f, search, w, limit);
    }
}
