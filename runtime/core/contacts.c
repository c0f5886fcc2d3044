/* The stages of the phase machine that only a model with contacts has. They hand the run's parts to the
 * model's law of contact, and act on its answers. */
#include "contact/impact.h"
#include "event/queue.h"
#include "event/switching.h"
#include "event/trigger.h"
#include "phases.h"
#include "step/rest.h"

static void fail_in_contact(ham_sim *sim)
{
    for (int w = 0; w < ham_model_of(&sim->state)->nsurface; w++)
        ham_run_fail(sim, HAM_E_UNRESOLVED,
                     sim->functions[w].is_zero && ham_model_of(&sim->state)->functions[w].contact >= 0 ? w
                                                                                                       : -1);
}

/* Onto the held walls, at an instant. One that the state is not on breaks the law of contact, and ends the
 * run. */
static void project_on_walls(ham_sim *sim)
{
    sim->is_on_walls = 1;
    if (!sim->contacts.is_any_held)
        return;
    if (ham_run_law(sim)->project(&sim->contacts, &sim->state, sim->x) && !sim->has_jumped &&
        ham_run_is_in_contact(sim))
        ham_model_of(&sim->state)->rest->restrain(&sim->step, &sim->state);
    if (!ham_run_law(sim)->check(&sim->contacts, &sim->state, &sim->step, sim->functions))
        fail_in_contact(sim);
}

static void classify_contacts(ham_sim *sim, ham_contact_cause cause, const ham_step *step)
{
    const ham_model *model = ham_model_of(&sim->state);
    if (model->switching)
        model->switching->open_pieces(sim->functions, &sim->state, sim->contacts.state, step != 0, sim->mode);
    ham_run_law(sim)->classify(&sim->contacts, &sim->state, sim->functions, cause, step);
    sim->is_on_walls = 0;
    if (step)
        project_on_walls(sim);
}

static void end_sequence(ham_sim *sim, int wall)
{
    const struct ham_impact_law *law = ham_model_of(&sim->state)->contacts->impacts;
    if (sim->zeno_verdict == HAM_ACCUMULATED) {
        ham_impact_end_sequence(&sim->contacts, &sim->state, sim->functions, &sim->zeno, wall);
        ham_run_classify(sim, HAM_AFTER_MOTION, 0);
    } else if (law->can_give_way &&
               !law->can_give_way(&sim->contacts, &sim->state, sim->functions, &sim->zeno, wall)) {
        ham_run_end_in_zeno(sim, wall, HAM_E_SQUEEZED);
    }
}

/* The impacts are in the queue, and the state after them is in the working space. */
static void apply_impulse(ham_sim *sim, int struck)
{
    const ham_queue *queue = &sim->queue;
    for (int i = 0; i < queue->count; i++)
        if (sim->functions[queue->events[i].surface].rate < 0)
            ham_run_check_given(sim, queue->events[i].surface);
    if (struck > 1)
        ham_run_meet(sim, HAM_MET_JOINT_IMPACT, queue->events[queue->count > 1].surface);
    ham_run_remember_state(sim);
    ham_run_commit_jump(sim, HAM_JUMP_BY_IMPULSE, -1);
    for (int i = 0; i < queue->count; i++) {
        ham_run_fail(sim, sim->failure, sim->failure ? queue->events[i].surface : -1);
        ham_run_record_bounce(sim, queue->events[i].surface);
    }
    if (sim->failure)
        ham_queue_clear(&sim->queue);
}

/* For a body that may be trapped between its walls. Returns whether they have made way. */
static int open_cusp(ham_sim *sim, int has_failed)
{
    const struct ham_impact_law *law = ham_model_of(&sim->state)->contacts->impacts;
    if (!law->open_cusp || !law->open_cusp(&sim->contacts, &sim->state, sim->functions, has_failed))
        return 0;
    ham_run_classify(sim, HAM_AFTER_MOTION, 0);
    return 1;
}

/* Tangents could not pass the plastic impact that ends faint bounces, so with them all are followed. */
static int take_impulse(ham_sim *sim)
{
    const int is_endless = sim->impacts > HAM_MOST_IMPACTS;
    const int first = ham_impact_first(&sim->contacts, &sim->state, sim->functions, is_endless);
    if (first < 0 || sim->state.direction < 0)
        return 0;
    if (open_cusp(sim, 0))
        return 1;
    const struct ham_impact_law *law = ham_model_of(&sim->state)->contacts->impacts;
    const int plastic =
        is_endless || (law->fades && !sim->sensitivity &&
                       law->fades(&sim->contacts, &sim->state, &sim->step, sim->functions, &sim->zeno));
    const ham_impulse impulse =
        law->impact(&sim->contacts, &sim->state, sim->functions, first, plastic, &sim->queue);
    if (impulse.kind == HAM_OWN_MAP) {
        ham_run_fire(sim, impulse.wall);
    } else if (impulse.kind == HAM_JOINT_IMPULSE && ++sim->impacts <= 2 * HAM_MOST_IMPACTS) {
        apply_impulse(sim, impulse.struck);
    } else {
        ham_queue_clear(&sim->queue);
        if (!open_cusp(sim, 1))
            fail_in_contact(sim);
    }
    return 1;
}

static int choose_forces(ham_sim *sim)
{
    const ham_model *model = ham_model_of(&sim->state);
    if (!sim->is_on_walls)
        project_on_walls(sim);
    if (!sim->contacts.is_any_held && !model->switching)
        return 1;
    const ham_choice choice =
        ham_run_law(sim)->choose_loaded(&sim->contacts, &sim->state, sim->functions, sim->mode);
    if (choice.status == HAM_E_UNRESOLVED) {
        if (open_cusp(sim, 1))
            return 0;
        fail_in_contact(sim);
    } else if (choice.status != HAM_OK) {
        ham_run_fail(sim, choice.status, choice.kink);
    } else if (choice.kink >= 0) {
        model->functions[choice.kink].law->settle(sim, choice.kink);
        return 0;
    }
    if (model->switching)
        model->switching->close_pieces(model, sim->contacts.state, sim->mode);
    return 1;
}

/* Changes of contact are reported only now, since planning may still undo them. Those that last no longer
 * than the rounding of the motion's times are not reported at all. */
static void report_contacts(ham_sim *sim)
{
    const ham_model *model = ham_model_of(&sim->state);
    const ham_step *step = &sim->step;
    if (step->to.why != HAM_BY_ACCURACY && !(ham_step_duration(step, step->to.s - step->from) >
                                             HAM_BLUR_RANGE * HAM_ROUNDING * sim->zeno.longest))
        return;
    ham_run_law(sim)->report(&sim->contacts, &sim->state, &sim->queue);
    if (sim->queue.count == 0)
        return;
    ham_run_remember_state(sim);
    if (sim->queue.events[0].surface < model->nsurface)
        ham_run_meet(sim, HAM_MET_CONTACT, sim->queue.events[0].surface);
    /* A surface that follows one of these events opens the instant again. */
    if (model->triggers && model->triggers->follow_events(sim->functions, model, &sim->queue)) {
        ham_step_forget(&sim->step, 0);
        sim->phase = HAM_SETTLING;
    }
}

const struct ham_contact_phases ham_contact_phases = {classify_contacts, end_sequence, take_impulse,
                                                      choose_forces, report_contacts};
