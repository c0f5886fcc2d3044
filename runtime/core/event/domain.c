/* The series of a root can run smoothly onto the wrong branch. That of sqrt(v^2 + 1e-12) is v, to rounding,
 * and goes on into negative values. So the argument u bounds the step: its range must stay below |u|. By
 * Rouche's theorem u then has no zero, real or complex, in the step's disk, and the root has one branch
 * there.
 *
 * If u does reach 0, the steps close in until what is left is rounding. The equations then hold u at 0, which
 * makes them smooth, while u itself is still followed as an event function. Its series says what comes next:
 *
 *     it stays within rounding    the motion rests on the edge, as a tank that has run dry does
 *     it comes clear              u is set free, at twice its rounding or twice the value at which it was
 * held it turns negative           the motion leaves the domain, unless the root is two-sided
 *
 * Where the equations divide by the root, 0 gives no series, or a wrong one. Then u is held at the size of
 * its rounding. */
#include "event/domain.h"

#include "event/drain.h"
#include "step/singularity.h"
#include "step/verify.h"

static ham_real held_at(const ham_state *state, int branch)
{
    return state->at.mode[branch - ham_model_of(state)->nsurface];
}

/* Holding an argument changes the equations, so that is done only where it cannot be told from 0. A failure
 * needs more: it must lie beyond all that rounding and the error of the last step can explain. */
typedef struct {
    ham_real value, rate;
    ham_real resolution;              /* of its evaluation */
    ham_real rounding, rate_rounding; /* lenient */
} argument;

static argument argument_at(const ham_step *step, const ham_state *state, int branch, const ham_point *at)
{
    ham_sized value, rate;
    ham_model_of(state)->evaluate(branch, at, &value, &rate);
    const ham_real travel = ham_is_finite(rate.value) ? ham_abs(rate.value) * step->last : 0;
    const ham_real size =
        value.size + (ham_model_of(state)->functions[branch].flags & HAM_IS_FROM_ONE ? 1 : 0);
    return (argument){value.value, rate.value, HAM_ROUNDING * size + HAM_UNDERFLOW,
                      HAM_ARGUMENT_ROUNDING(size, travel, ham_step_accuracy(step)),
                      HAM_LENIENCE * HAM_ROUNDING * rate.size};
}

static int is_two_sided(const ham_state *state, int branch)
{
    return (ham_model_of(state)->functions[branch].flags & HAM_IS_TWO_SIDED) != 0;
}

/* HAM_BY_BRANCH if the argument is 0 within rounding, a failure if it is outside its domain, or else
 * HAM_BY_ACCURACY. */
static int standing_of(const ham_step *step, const ham_state *state, int branch)
{
    const argument u = argument_at(step, state, branch, &state->at);
    if (u.value < 0 && !is_two_sided(state, branch))
        return -u.value <= u.rounding ? HAM_BY_BRANCH : HAM_E_DOMAIN;
    return ham_abs(u.value) <= u.resolution ? HAM_BY_BRANCH : HAM_BY_ACCURACY;
}

static int stays_clear(const ham_real *p, int order, ham_real s)
{
    return !(ham_poly_range(p, order, s) > HAM_BRANCH_SHARE * ham_abs(p[0]));
}

static void keep_clear(const ham_step *step, const ham_state *state, int branch, ham_limit *limit)
{
    const int standing = standing_of(step, state, branch);
    if (standing != HAM_BY_ACCURACY) {
        ham_limit_lower(limit, step->from, standing, branch);
        return;
    }
    if (step->ranges[branch] <= HAM_BRANCH_SHARE * ham_abs(step->values[branch]))
        return;
    const ham_real *p = ham_step_row(step, ham_model_of(state)->nstate + branch);
    ham_real s = limit->s - step->from;
    for (int count = 0; count < HAM_MOST_HALVINGS && !stays_clear(p, step->jets->order, s); count++)
        s *= HAM_BOUND_SHRINK;
    if (s < limit->s - step->from)
        *limit = ham_limit_at(step->from + s, HAM_BY_ACCURACY, -1);
}

/* Another method evaluates the flow itself, so it need only stay short of a real zero. But it misjudges its
 * error just after one, so it takes the run back from the series only where they would take its step too, and
 * where that step is long beside the rounding of the time. An argument with fewer than half of its digits is
 * too coarse for it. */
static int admits_method(const ham_step *step, const ham_state *state, ham_real reach, int follows_series)
{
    const int order = step->jets->order;
    if (follows_series && ham_step_duration(step, reach) < HAM_HALF_DIGITS * ham_abs(state->at.t))
        return 0;
    for (int w = ham_sided_count(ham_model_of(state)); w < ham_first_corner(ham_model_of(state)); w++) {
        const argument u = argument_at(step, state, w, &state->at);
        if ((is_two_sided(state, w) ? ham_abs(u.value) : u.value) <=
            u.rounding + u.resolution / HAM_HALF_DIGITS)
            return 0;
        if (reach == 0)
            continue;
        ham_real *p = ham_step_row(step, ham_model_of(state)->nstate + w);
        if (stays_clear(p, order, reach))
            continue;
        ham_limit zero = ham_limit_at(reach, HAM_BY_ACCURACY, -1);
        if (p[0] < 0)
            ham_poly_negate(p, order);
        p[0] *= HAM_METHOD_SHARE;
        ham_step_find_root(step, p, order, 0, &zero, HAM_BY_BRANCH, w);
        if (follows_series || zero.why != HAM_BY_ACCURACY)
            return 0;
    }
    return 1;
}

/* The first place at which a held argument has this size, on a side where its function has a value. */
static ham_limit first_reaching(const ham_step *step, const ham_state *state, int branch, ham_real level,
                                ham_real end)
{
    ham_limit first = ham_limit_at(end, HAM_BY_ACCURACY, -1);
    for (int side = 1; side >= (is_two_sided(state, branch) ? -1 : 1); side -= 2) {
        ham_real *p = ham_step_row(step, ham_model_of(state)->nstate + branch);
        if (side > 0)
            ham_poly_negate(p, step->jets->order);
        p[0] += level;
        if (p[0] > 0)
            ham_step_find_root(step, p, step->jets->order, 0, &first, HAM_BY_CLEARANCE, branch);
        else
            first = ham_limit_at(step->from, HAM_BY_CLEARANCE, branch);
    }
    return first;
}

/* Lowers the limit to where the argument comes clear. Its resolution may grow on the way, and then the level
 * is raised. */
static void find_clearance(const ham_step *step, const ham_state *state, int branch, ham_real level,
                           ham_limit *limit)
{
    const ham_model *model = ham_model_of(state);
    /* From a state of all zeros nothing is small beside the motion, so the search starts from next to
     * nothing. Equations that read the time cannot tell times apart that are closer than its rounding. */
    ham_real soonest = HAM_EPSILON * HAM_EPSILON;
    if (!step->jets->timeless)
        soonest += HAM_LENIENCE * HAM_SUM_ROUNDING * ham_abs(step->start.high / step->request.unit);
    level = ham_max(level,
                    ham_poly_range(ham_step_row(step, model->nstate + branch), step->jets->order, soonest));
    for (int count = 0; count < HAM_MOST_HALVINGS; count++) {
        ham_limit first = first_reaching(step, state, branch, level, limit->s);
        first.s = ham_max(first.s, step->from + soonest);
        if (!(first.s < limit->s))
            return;
        const ham_point at = ham_step_point(step, model->nstate, first.s, state->scratch);
        const argument u = argument_at(step, state, branch, &at);
        const ham_real distance = is_two_sided(state, branch) ? ham_abs(u.value) : u.value;
        if (first.why < 0 || (distance > HAM_CLEARANCE_SEEN * u.resolution &&
                              !(model->drains && model->drains->law->stays_dry(state, branch, &at)))) {
            *limit = first;
            return;
        }
        level = 2 * ham_max(level, u.resolution);
    }
}

/* Do the free equations agree with the held ones at the end of the step, as far as that step can tell? They
 * need not if the flow has a pole at the branch point. */
static int passage_is_accurate(const ham_step *step, const ham_state *state, int branch, ham_real s)
{
    const ham_model *model = ham_model_of(state);
    const ham_point at = ham_point_in_mode(state, ham_step_point(step, model->nstate, s, state->scratch),
                                           branch, HAM_BRANCH_FREE);
    const ham_defect defect = ham_verify_state(step, state, &at, s);
    return defect.value <= HAM_PASSAGE_ALLOWANCE * ham_step_accuracy(step) * defect.size;
}

static void follow_held(const ham_function_state *f, const ham_step *step, const ham_state *state, int branch,
                        ham_limit *limit)
{
    const int row = ham_model_of(state)->nstate + branch, order = step->jets->order;
    ham_real *p = ham_step_row(step, row);
    if (ham_poly_range(p, order, 1) <= HAM_UNDERFLOW ||
        ham_step_leading(step, p, 1, ham_step_noise(step, row) + HAM_UNDERFLOW) < 0)
        return;
    const argument u = argument_at(step, state, branch, &state->at);
    if (!is_two_sided(state, branch)) {
        /* The failure lies just beyond the edge, so that an event on the edge comes first. */
        p[0] = ham_max(p[0], 0) + u.rounding + HAM_SUM_ROUNDING * ham_abs(p[0]);
        const ham_real rate_rounding = u.rate_rounding * ham_abs(step->request.unit);
        if (ham_abs(p[1]) <= rate_rounding)
            p[1] = rate_rounding;
        ham_step_find_root(step, p, order, 0, limit, HAM_E_DOMAIN, branch);
    }
    find_clearance(step, state, branch, 2 * ham_max(ham_abs(f->value), u.resolution), limit);
    if (limit->why == HAM_BY_CLEARANCE && limit->which == branch && held_at(state, branch) != 0 &&
        !passage_is_accurate(step, state, branch, limit->s))
        *limit = ham_limit_at(step->from, HAM_E_BLOW_UP, branch);
}

/* The ranges over the whole series come for all arguments at once, and show most of them to be clear. */
static void bound_by_branches(const ham_step *step, const ham_state *state, ham_limit *limit)
{
    step->jets->bounds(step->series, limit->s, step->values, step->ranges);
    for (int w = ham_sided_count(ham_model_of(state)); w < ham_first_corner(ham_model_of(state)); w++)
        if (held_at(state, w) == HAM_BRANCH_FREE)
            keep_clear(step, state, w, limit);
}

static void follow_branches(const ham_function_state *functions, const ham_step *step, const ham_state *state,
                            ham_limit *limit)
{
    for (int w = ham_sided_count(ham_model_of(state)); w < ham_first_corner(ham_model_of(state)); w++)
        if (held_at(state, w) != HAM_BRANCH_FREE && limit->s > step->from)
            follow_held(&functions[w], step, state, w, limit);
}

static int state_explodes(const ham_step *step, int nstate)
{
    ham_real size = 0, change = 0;
    for (int i = 0; i < nstate; i++) {
        const ham_real *p = ham_step_row(step, i);
        size = ham_max(size, ham_abs(p[0]));
        change = ham_max(change, p[1] * ham_sign(p[0]));
    }
    return change * step->reach * HAM_NEAR_IN_STEPS * HAM_NEAR_IN_STEPS > size;
}

static ham_limit explain_by_branches(const ham_step *step, const ham_state *state, int has_series)
{
    const ham_model *model = ham_model_of(state);
    const int may_vanish = has_series && !state_explodes(step, model->nstate);
    for (int w = ham_sided_count(model); w < ham_first_corner(model); w++) {
        if (held_at(state, w) != HAM_BRANCH_FREE)
            continue;
        const int standing = standing_of(step, state, w);
        if (standing != HAM_BY_ACCURACY)
            return ham_limit_at(step->from, standing, w);
        if (may_vanish &&
            ham_singularity_growth(step, model->nstate + w, HAM_NEAR_IN_STEPS * HAM_NEAR_IN_STEPS) < -1)
            return ham_limit_at(step->from, HAM_BY_BRANCH, w);
    }
    return ham_limit_at(step->from, HAM_BY_ACCURACY, -1);
}

/* A tank that runs dry never crosses the surface h = 0, but it gets there and stays. That fires the surface.
 * `time_left` bounds the time in which the argument would have reached 0. */
static void find_surfaces_at_rest(ham_function_state *functions, const ham_state *state,
                                  const ham_point *held, ham_real time_left)
{
    const ham_model *model = ham_model_of(state);
    for (int w = 0; w < model->nsurface; w++) {
        ham_sized value, rate, held_rate;
        model->evaluate(w, &state->at, &value, &rate);
        model->evaluate(w, held, &value, &held_rate);
        const ham_real approach = -functions[w].side * rate.value * state->direction;
        if (model->functions[w].kind == HAM_SURFACE && held_rate.value == 0 && approach > 0 &&
            ham_abs(value.value) <= approach * time_left)
            functions[w].is_due = 1;
    }
}

/* Leaves in `gap` what holding the argument at 0 takes from the flow, which is left in `flow`. */
static void compare_flows(const ham_state *state, const ham_point *at, int branch, ham_real *flow,
                          ham_real *gap)
{
    const ham_point held = ham_point_in_mode(state, *at, branch, 0);
    ham_model_of(state)->rhs(at, flow);
    ham_model_of(state)->rhs(&held, gap);
    ham_add(gap, flow, -1, ham_model_of(state)->nstate);
}

/* Are the held equations the limit of the free ones? They are not for sqrt(h)/(h + h^2), whose divisor
 * vanishes with the root. If they are, the two differ more where the argument is greater. */
static int is_limit(const ham_state *state, int branch, argument u)
{
    const int n = ham_model_of(state)->nstate;
    ham_real *flow = state->scratch, *near = flow + n, *far = near + n, *x = far + n;
    const ham_real duration =
        HAM_LIMIT_PROBE * (u.value + ham_sign(u.value) * u.rounding / HAM_LENIENCE) / u.rate;
    if (duration == 0 || !ham_is_finite(duration))
        return 1;
    compare_flows(state, &state->at, branch, flow, near);
    ham_point at = state->at;
    ham_copy(x, at.x, n);
    ham_add(x, flow, duration, n);
    at.x = x;
    at.t += duration;
    ham_sized value, rate;
    ham_model_of(state)->evaluate(branch, &at, &value, &rate);
    if (!(2 * ham_abs(value.value) > HAM_LIMIT_PROBE * ham_abs(u.value)))
        return 1; /* its rate was only rounding, so the probe shows nothing */
    compare_flows(state, &at, branch, flow, far);
    for (int i = 0; i < n; i++)
        if (ham_abs(near[i]) > HAM_SUM_ROUNDING * ham_abs(flow[i]) &&
            ham_abs(far[i]) < HAM_LIMIT_GROWTH * ham_abs(near[i]))
            return 0;
    return 1;
}

static ham_real held_value(ham_function_state *functions, const ham_step *step, const ham_state *state,
                           int branch)
{
    const ham_model *model = ham_model_of(state);
    const argument u = argument_at(step, state, branch, &state->at);
    const ham_real distance = ham_abs(u.value) + u.rounding;
    functions[branch].value = u.value;
    const ham_point held = ham_point_in_mode(state, state->at, branch, 0);
    model->rhs(&held, state->scratch);
    if (!ham_all_finite(state->scratch, model->nstate) || !is_limit(state, branch, u))
        return distance;
    if (ham_sign(u.value) * u.rate * state->direction < 0)
        find_surfaces_at_rest(functions, state, &held,
                              HAM_NEAR_IN_STEPS * ham_min(distance / ham_abs(u.rate), step->last));
    return 0;
}

static ham_real time_from_zero(const ham_state *state, int function, const ham_point *at)
{
    ham_sized value, rate;
    ham_model_of(state)->evaluate(function, at, &value, &rate);
    return value.value / rate.value;
}

/* The root of max(0, u) has its branch point on the kink. What is left of u where the kink flips is the error
 * of finding that place, however large it is beside u's own rounding. Such an argument is known by being as
 * far from 0 as the kink's, in time. Outside its domain, it has a rate only if it is held. */
static int lies_on_kink(const ham_state *state, int branch, int kink)
{
    ham_point at = state->at;
    ham_real own = time_from_zero(state, branch, &at);
    if (own != own) {
        at = ham_point_in_mode(state, at, branch, 0);
        own = time_from_zero(state, branch, &at);
    }
    return ham_abs(own - time_from_zero(state, kink, &at)) < HAM_HALF_DIGITS * ham_abs(own);
}

/* A switch needs the flow of both its sides, and a wall its force, before any series has shown a branch
 * point. */
static void hold_argument(ham_function_state *functions, const ham_step *step, const ham_state *state,
                          int cause, ham_real *mode)
{
    const ham_model *model = ham_model_of(state);
    for (int w = ham_sided_count(model); w < ham_first_corner(model); w++)
        if (w == cause || (held_at(state, w) == HAM_BRANCH_FREE &&
                           (standing_of(step, state, w) == HAM_BY_BRANCH ||
                            (model->functions[cause].kind == HAM_KINK && functions[cause].is_zero &&
                             lies_on_kink(state, w, cause)))))
            mode[w - model->nsurface] = held_value(functions, step, state, w);
}

/* The far side of a kink on a branch point may be outside the domain by rounding, so that stays held. */
static void release_arguments(const ham_step *step, const ham_state *state, int at_kink, ham_real *mode)
{
    const ham_model *model = ham_model_of(state);
    /* The rounding of its rate has acted for a step, and for as long as the time of the kink is uncertain. */
    const ham_real blur = step->last + HAM_BLUR_RANGE * HAM_ROUNDING * ham_abs(state->at.t);
    for (int w = ham_sided_count(model); w < ham_first_corner(model); w++) {
        const argument u = argument_at(step, state, w, &state->at);
        if (!at_kink || !(ham_abs(u.value) <= u.rounding + u.rate_rounding * blur))
            mode[w - model->nsurface] = HAM_BRANCH_FREE;
    }
}

const struct ham_domain_law ham_domains = {bound_by_branches,   admits_method, follow_branches,
                                           explain_by_branches, hold_argument, release_arguments};
