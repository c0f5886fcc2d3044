#include "event/trigger.h"

#include "step/verify.h"

static void arm_surfaces(ham_function_state *functions, const ham_model *model)
{
    for (int w = 0; w < model->nsurface; w++) {
        ham_function_state *f = &functions[w];
        f->is_armed = f->side == 0 && (model->functions[w].flags & HAM_FIRES_AT_START);
        if (f->is_armed && f->rate != 0) {
            f->side = f->rate > 0 ? -1 : 1;
            f->is_due = 1;
        }
    }
}

/* A guard may turn at the very surface. So it is read a little before, beyond what it takes for equal. */
static int guard_holds(const ham_function_state *f, const ham_state *state, const ham_step *step, int surface,
                       int is_reached)
{
    const ham_real rate = f->is_zero ? f->rate : 0;
    const ham_real heading = rate != 0 ? ham_sign(rate) : (ham_real)-f->side;
    ham_point at = state->at;
    if (rate != 0 && is_reached) {
        const ham_real back = ham_min(4 * HAM_LENIENCE * f->rounding / ham_abs(rate),
                                      HAM_HALF_DIGITS * ham_max(step->last, ham_abs(at.t)));
        ham_copy(state->scratch, at.x, ham_model_of(state)->nstate);
        ham_add(state->scratch, ham_verify_flow(step, state, &at, step->to.s - step->from), -back,
                ham_model_of(state)->nstate);
        at.x = state->scratch;
        at.t -= back;
    }
    return ham_model_of(state)->guard(surface, &at, (int)(heading * state->direction));
}

static int has_lost_time(const ham_function_state *f, ham_real value_before)
{
    return f->side == 0 && (f->value - value_before) * f->rate < 0;
}

static int follow_events(ham_function_state *functions, const ham_model *model, const ham_queue *queue)
{
    int is_any_due = 0;
    for (int i = 0; i < queue->count; i++) {
        const ham_event event = queue->events[i];
        /* Those flags are as far apart as their events. */
        const unsigned flag = (unsigned)HAM_FOLLOWS_CONTACT << (event.kind - HAM_CONTACT);
        for (int w = 0; w < model->nsurface; w++)
            if ((model->functions[w].flags & flag) && model->functions[w].wall == event.surface)
                is_any_due = functions[w].is_due = 1;
    }
    return is_any_due;
}

const struct ham_trigger_law ham_triggers = {arm_surfaces, guard_holds, has_lost_time, follow_events};
