/* Steps close in on a singular point geometrically. What lies there is told from the flow just ahead of the
 * present: it has no value, it grows without bound, or it is harmless, as where a high power is flat. */
#include "step/singularity.h"

#include "step/pole.h"

/* Leaves the flow at this point in the working space, followed by the flow this long ahead and a little
 * further: by the rounding of the time and of each variable. */
static void look_ahead(const ham_state *state, ham_point at, ham_real duration)
{
    const int n = ham_model_of(state)->nstate;
    ham_real *rate = state->scratch, *x = state->scratch + 2 * n;
    ham_model_of(state)->rhs(&at, rate);
    for (int i = 0; i < n; i++)
        x[i] = at.x[i] +
               state->direction * (duration * rate[i] + ham_sign(rate[i]) * HAM_ROUNDING * ham_abs(at.x[i]));
    at.x = x;
    at.t += state->direction * (duration + HAM_ROUNDING * ham_abs(at.t));
    ham_model_of(state)->rhs(&at, rate + n);
}

/* Does the flow change much this many steps ahead, and enough to matter in one? Its size is taken a step
 * behind too, since it may just be passing through 0, as at a lift-off. */
static int flow_breaks(const ham_step *step, const ham_state *state, ham_real steps)
{
    const int n = ham_model_of(state)->nstate;
    const ham_real duration = ham_step_duration(step, step->reach), *rate = state->scratch;
    const ham_real unnoticed = HAM_NEAR_IN_STEPS * HAM_NEAR_IN_STEPS * HAM_EPSILON / duration;
    ham_real change = 0, size = 0;
    const ham_model *model = ham_model_of(state);
    const ham_point at =
        ham_step_is_slow(step, model) ? model->drains->shut(model, state->at, state->trial_mode) : state->at;
    look_ahead(state, at, -duration);
    for (int i = 0; i < n; i++)
        size = ham_max(ham_abs(rate[n + i]), size);
    look_ahead(state, at, steps * duration);
    for (int i = 0; i < n; i++) {
        change = ham_max(change, ham_abs(rate[n + i] - rate[i]));
        size = ham_max(size, ham_abs(rate[i]) + unnoticed * ham_abs(state->at.x[i]));
    }
    return !ham_all_finite(rate, 2 * n) || !(HAM_NEAR_IN_STEPS * change <= size) ||
           !(duration > HAM_UNDERFLOW);
}

/* Rounding may blur the place of a singularity before the steps have collapsed. They would then slip over it.
 */
int ham_singularity_is_reached(const ham_step *step, const ham_state *state)
{
    const ham_real duration = ham_step_duration(step, step->reach);
    if (duration > HAM_SUSPECT_STEP * step->longest || step->is_unbounded)
        return 0;
    return !(duration > HAM_COLLAPSED_STEP * step->longest) || flow_breaks(step, state, 0);
}

ham_real ham_singularity_growth(const ham_step *step, int row, ham_real steps)
{
    const ham_real *p = ham_step_row(step, row);
    return p[0] != 0 ? p[1] / p[0] * step->reach * steps : 0;
}

static int loses_rank(const ham_step *step, const ham_state *state, int has_series)
{
    const ham_model *model = ham_model_of(state);
    const int monitor = model->nfunction - 1;
    ham_sized value, rate;
    model->evaluate(monitor, &state->at, &value, &rate);
    return !ham_is_finite(value.value) ||
           (has_series &&
            ham_singularity_growth(step, model->nstate + monitor, HAM_NEAR_IN_STEPS * HAM_NEAR_IN_STEPS) > 1);
}

const struct ham_rank_law ham_rank_monitor = {loses_rank};

ham_limit ham_singularity_judge(const ham_step *step, const ham_state *state, int has_series)
{
    const ham_model *model = ham_model_of(state);
    if (model->rank && model->rank->is_lost(step, state, has_series))
        return ham_limit_at(step->from, HAM_E_RANK, model->nfunction - 1);
    ham_limit verdict = ham_limit_at(step->from, HAM_E_BLOW_UP, -1);
    if (flow_breaks(step, state, HAM_NEAR_IN_STEPS) || !has_series || flow_breaks(step, state, 0)) {
        for (int i = model->nstate; i < 2 * model->nstate; i++)
            if (state->scratch[i] != state->scratch[i])
                verdict.why = HAM_E_DOMAIN;
        return verdict;
    }
    /* The flow is harmless, but a surface may have a pole, as tan(x) = 1 has. */
    for (verdict.which = 0; verdict.which < model->nsurface; verdict.which++)
        if (ham_singularity_growth(step, model->nstate + verdict.which, HAM_NEAR_IN_STEPS) > 1)
            return verdict;
    const int divides_by_zero = model->poles && model->poles->is_ahead(step, state, step->reach);
    return ham_limit_at(step->from, divides_by_zero ? HAM_E_DOMAIN : HAM_BY_ACCURACY, -1);
}
