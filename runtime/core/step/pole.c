/* A quotient such as (1 - cos(x))/x^2 has a limit at 0, but its rounding has a pole there. The steps close in
 * on that pole as on any other. Long before they collapse, the rounding can outweigh the forces, and stop the
 * motion or turn it round. No shorter step would cure that. So while the steps shrink and a divisor falls,
 * the flow must keep half its digits. A run may also start there, so its first step must keep them wherever
 * a divisor changes quickly. */
#include "step/pole.h"

#include "step/verify.h"

/* Above 1 if a divisor is within HAM_NEAR_IN_STEPS such steps of 0, and below -1 if it has been. */
static ham_real divisor_fall(const ham_step *step, const ham_state *state, ham_real s)
{
    const ham_model *model = ham_model_of(state);
    const ham_point at = ham_step_point(step, model->nstate, s, state->scratch);
    return HAM_NEAR_IN_STEPS * (model->log_divisors(&state->at) - model->log_divisors(&at));
}

static int divisor_falls(const ham_step *step, const ham_state *state, ham_real s)
{
    return divisor_fall(step, state, s) > 1;
}

static int flow_drowns(const ham_step *step, const ham_state *state, ham_real s)
{
    const int is_first = step->count == 0;
    if (!is_first && !(ham_step_duration(step, step->reach) < HAM_SHRUNK_STEP * step->longest))
        return 0;
    const ham_point at = ham_step_point(step, ham_model_of(state)->nstate, s, state->scratch);
    /* The noise of forces that cancel is what grows here, so it is no excuse. */
    ham_step unexcused = *step;
    unexcused.is_noisy = 0;
    const ham_defect defect = ham_verify_state(&unexcused, state, &at, s);
    if (!(defect.value > HAM_DRIFT_ALLOWANCE * HAM_MATH(sqrt)(ham_step_accuracy(step)) * defect.size))
        return 0;
    const ham_real fall = divisor_fall(step, state, s);
    return fall > 1 || (is_first && fall < -1);
}

const struct ham_pole_law ham_poles = {divisor_falls, flow_drowns};
