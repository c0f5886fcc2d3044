/* Rounding is always relative. A value or a rate counts as 0 within a few epsilons of three things: the size
 * of its terms, its range in the step that led here, and what it was before a jump at this instant. */
#include "event/functions.h"

/* The roundings only grow here, so whoever knows of more sets them first. */
static void evaluate_function(ham_function_state *f, const ham_state *state, int function,
                              const ham_real *force)
{
    ham_sized value, rate;
    ham_model_of(state)->evaluate(function, &state->at, &value, &rate);
    if (force)
        ham_model_of(state)->contacts->rate_in_contact(function, &state->at, force, &rate);
    /* At a branch point the sizes, which are bounds of first order, are infinite and say nothing. */
    if (!ham_is_finite(value.size + rate.size))
        value.size = rate.size = 0;
    f->value = value.value;
    f->rounding = ham_max(HAM_ROUNDING * value.size, f->rounding);
    f->rate_size = rate.size;
    f->greatest_rate = ham_max(rate.size, f->greatest_rate);
    f->rate_rounding = ham_max(HAM_ROUNDING * rate.size, f->rate_rounding);
    f->rate = ham_abs(rate.value) <= f->rate_rounding ? 0 : rate.value * state->direction;
}

int ham_function_read(ham_function_state *f, const ham_state *state, int function, const ham_real *force,
                      ham_continuity continuity)
{
    const ham_function_kind kind = ham_model_of(state)->functions[function].kind;
    const ham_real before = f->value;
    evaluate_function(f, state, function, force);
    if (continuity == HAM_CONTINUOUS)
        f->rounding = ham_max(ham_abs(f->value - before), f->rounding);
    if (continuity != HAM_UNRELATED && ham_abs(f->value - before) <= f->rounding)
        return 1;
    f->is_carried = 0;
    const int is_in_front = f->value >= -HAM_LENIENCE * f->rounding;
    f->is_zero = (kind == HAM_WALL && is_in_front ? f->value : ham_abs(f->value)) <= f->rounding;
    if (ham_is_solid(&ham_model_of(state)->functions[function]))
        return is_in_front;
    if (!f->is_zero)
        f->side = f->value > 0 ? 1 : -1;
    else if (kind == HAM_SURFACE && !f->is_due)
        f->side = 0;
    if (kind == HAM_KINK)
        f->is_due = 0;
    return 1;
}

int ham_function_follow(ham_function_state *f, const ham_arrival *arrival, int function, ham_real inherited)
{
    const ham_step *step = arrival->step;
    const int is_held = ham_is_held(arrival->contact_state[function]);
    if (ham_step_moves(step)) {
        const ham_real rounding = HAM_ROUNDING * step->ranges[function], s = step->to.s - step->from;
        const ham_real noise = ham_step_noise(step, ham_model_of(arrival->state)->nstate + function);
        if (!is_held && !f->is_carried)
            f->rounding = rounding;
        f->rate_rounding = 2 * (rounding + noise * s * s) / step->last + inherited;
        f->is_zero = f->is_due = f->is_armed = 0;
    }
    evaluate_function(f, arrival->state, function, arrival->force);
    if (is_held)
        ham_function_close(f);
    return !is_held;
}

int ham_function_arrive(ham_function_state *f, const ham_arrival *arrival, int function)
{
    if (!ham_function_follow(f, arrival, function, 0))
        return 1;
    const int is_cause = ham_step_ends_on(arrival->step, function);
    if (is_cause || ham_function_has_met_zero(f))
        ham_function_mark_zero(f);
    f->is_due |= is_cause || (f->is_zero && f->side * f->rate < 0);
    return 1;
}
