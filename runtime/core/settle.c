/* The events of one instant, one at a time: the end of an accumulation, impulses, maps in the order written,
 * and then kinks. Each of the `next` functions does one such thing, or returns 0. */
#include "event/queue.h"
#include "event/switching.h"
#include "phases.h"

void ham_run_end_in_zeno(ham_sim *sim, int surface, ham_status status)
{
    const ham_intervals *intervals = sim->zeno.of;
    if (status == HAM_E_ZENO)
        sim->state.time = ham_time_after(sim->state.time, ham_intervals_time_left(&intervals[surface]));
    sim->state.at.t = sim->state.time.high;
    ham_run_remember_state(sim);
    ham_queue_push(&sim->queue, HAM_ZENO, surface);
    for (int w = 0; w < ham_model_of(&sim->state)->nsurface; w++)
        if (w == surface || intervals[w].age == 0 || ham_intervals_share(&intervals[surface], &intervals[w]))
            ham_run_fail(sim, status, w);
}

void ham_run_note_impact(ham_sim *sim, int surface, ham_zeno_verdict verdict)
{
    ham_zeno_note_flight(&sim->zeno, surface, sim->step.last);
    sim->flips = 0;
    if (verdict != HAM_GOES_ON) {
        sim->accumulating = surface;
        sim->zeno_verdict = (signed char)verdict;
    }
}

static int next_accumulation(ham_sim *sim)
{
    const int w = sim->accumulating;
    if (w < 0)
        return 0;
    sim->accumulating = -1;
    if (ham_model_of(&sim->state)->functions[w].contact < 0)
        ham_run_end_in_zeno(sim, w, HAM_E_ZENO);
    else
        ham_run_contact_phases(sim)->end_sequence(sim, w);
    return 1;
}

void ham_run_check_given(ham_sim *sim, int surface)
{
    const ham_model *model = ham_model_of(&sim->state);
    if ((model->functions[surface].flags & HAM_HAS_GIVEN) && !model->given(surface, &sim->state.at))
        ham_run_meet(sim, HAM_MET_BROKEN_GIVEN, surface);
}

static ham_event_kind event_of(const ham_event_function *surface)
{
    if (surface->flags & HAM_STOPS)
        return HAM_STOP;
    return surface->flags & HAM_IS_CLOCK ? HAM_TICK : surface->flags & HAM_HAS_MAP ? HAM_IMPACT : HAM_CROSS;
}

/* Leaves the state as it was if the result is not allowed. */
static void apply_map(ham_sim *sim, int surface)
{
    const ham_model *model = ham_model_of(&sim->state);
    const ham_event_function *info = &model->functions[surface];
    const ham_function_state *f = &sim->functions[surface];
    const ham_real value_before = f->value, rate_before = f->rate;
    ham_run_check_given(sim, surface);
    ham_copy_long(sim->state.scratch, sim->x, model->nstate);
    if (model->map)
        model->map(surface, &sim->state.at, sim->state.scratch);
    if (!ham_all_finite(sim->state.scratch, model->nstate))
        ham_run_fail(sim, HAM_E_DOMAIN, surface);
    ham_run_commit_jump(sim, HAM_JUMP_BY_MAP, surface);
    if (info->kind == HAM_WALL && !(info->flags & HAM_STOPS) && ham_is_touched(f) &&
        f->rate < -HAM_LENIENCE * f->rate_rounding)
        ham_run_fail(sim, HAM_E_MAP, surface);
    if (sim->failure) {
        ham_run_fail(sim, sim->failure, surface);
        ham_copy(sim->x, sim->before, model->nstate);
        return;
    }
    ham_queue_push(&sim->queue, event_of(info), surface);
    if (info->flags & HAM_STOPS) {
        ham_run_fail(sim, HAM_E_STOPPED, surface);
        return;
    }
    if (sim->mapped >= 0 && sim->mapped != surface && !(info->flags & HAM_FOLLOWS_EVENT))
        ham_run_meet(sim, HAM_MET_JOINT_IMPACT, surface);
    sim->mapped = surface;
    info->law->follow_map(sim, surface, value_before, rate_before);
}

void ham_run_fire(ham_sim *sim, int surface)
{
    const ham_model *model = ham_model_of(&sim->state);
    ham_run_remember_state(sim);
    if (!(model->functions[surface].flags & (HAM_HAS_MAP | HAM_STOPS)))
        ham_queue_push(&sim->queue, event_of(&model->functions[surface]), surface);
    else if (sim->state.direction < 0)
        ham_run_fail(sim, HAM_E_BACKWARD, surface);
    else if (++sim->impacts > 2 * HAM_MOST_IMPACTS + model->nsurface)
        ham_run_end_in_zeno(sim, surface, HAM_E_ZENO);
    else
        apply_map(sim, surface);
}

static int next_map(ham_sim *sim)
{
    const ham_model *model = ham_model_of(&sim->state);
    for (int i = 0; i < model->nsurface; i++) {
        const int w = sim->turn + i < model->nsurface ? sim->turn + i : sim->turn + i - model->nsurface;
        if (!sim->functions[w].is_zero && !sim->functions[w].is_due)
            continue;
        if (model->functions[w].law->settle(sim, w)) {
            sim->turn = w + 1;
            return 1;
        }
    }
    return 0;
}

static int next_impulse(ham_sim *sim)
{
    return ham_model_of(&sim->state)->contacts && ham_run_contact_phases(sim)->next_impulse(sim);
}

static int next_flip(ham_sim *sim)
{
    const ham_model *model = ham_model_of(&sim->state);
    const int kink = model->switching ? model->switching->next_kink(sim->functions, model) : -1;
    return kink >= 0 && model->functions[kink].law->settle(sim, kink);
}

static void end_instant(ham_sim *sim)
{
    if (ham_model_of(&sim->state)->contacts && !ham_run_contact_phases(sim)->choose_forces(sim))
        return;
    if (sim->step.is_current && !sim->contacts.is_any_held && !ham_run_is_in_contact(sim)) {
        ham_step_resume(&sim->step);
        ham_run_plan(sim);
    } else {
        ham_step_prepare(&sim->step, &sim->state);
        sim->phase = HAM_EXPANDING;
    }
}

void ham_run_settle(ham_sim *sim)
{
    if (!next_accumulation(sim) && !next_impulse(sim) && !next_map(sim) && !next_flip(sim))
        end_instant(sim);
}
