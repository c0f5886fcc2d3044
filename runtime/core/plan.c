/* A step along a series ends at the earliest limit of any detector. It is checked against the equations
 * before the caller may see any of it. */
#include "crowd.h"
#include "event/clock.h"
#include "event/detect.h"
#include "event/domain.h"
#include "event/drain.h"
#include "phases.h"
#include "step/pole.h"
#include "step/projection.h"
#include "step/rest.h"
#include "step/singularity.h"
#include "step/verify.h"
#include "tangents.h"
#include "workspace.h"

static void note_start_on_surface(ham_sim *sim)
{
    const ham_model *model = ham_model_of(&sim->state);
    for (int w = 0; w < model->nsurface; w++)
        if (model->functions[w].kind == HAM_SURFACE &&
            (model->functions[w].flags & (HAM_HAS_MAP | HAM_STOPS)) && sim->functions[w].is_zero &&
            sim->zeno.of[w].age > 0)
            ham_run_meet(sim, HAM_MET_START_ON_SURFACE, w);
}

static void fix_step(ham_sim *sim, ham_limit *limit)
{
    if (sim->sensitivity)
        sim->sensitivity->plan(sim, limit);
    ham_step_end_at(&sim->step, *limit);
    sim->phase = HAM_STEPPING;
    if (!ham_is_finite(sim->step.end.high))
        ham_run_fail(sim, HAM_E_BLOW_UP, -1);
    if (sim->at_start && limit->s > 0)
        note_start_on_surface(sim);
    if (sim->contacts.has_news)
        ham_run_contact_phases(sim)->report(sim);
}

/* Bounds the work at one instant. */
static void count_plan(ham_sim *sim)
{
    const int allowance = HAM_PLANS_PER_FUNCTION * ham_model_of(&sim->state)->nfunction;
    if (++sim->plans > HAM_MOST_PLANS + HAM_PIVOTS_PER_WALL * allowance)
        ham_run_fail(sim, HAM_E_UNRESOLVED, sim->step.to.which);
}

/* The steps have collapsed, or there is no series. */
static void meet_singularity(ham_sim *sim, int has_series)
{
    const ham_model *model = ham_model_of(&sim->state);
    ham_limit limit = ham_limit_at(sim->step.from, HAM_BY_ACCURACY, -1);
    if (model->domains)
        limit = model->domains->explain(&sim->step, &sim->state, has_series);
    if (limit.why == HAM_BY_ACCURACY && !has_series && ham_step_shrink_unit(&sim->step))
        return;
    if (limit.why == HAM_BY_ACCURACY)
        limit = ham_singularity_judge(&sim->step, &sim->state, has_series);
    count_plan(sim);
    if (limit.why != HAM_BY_ACCURACY) {
        fix_step(sim, &limit);
        return;
    }
    ham_step_forget(&sim->step, 0);
    ham_step_prepare(&sim->step, &sim->state);
    sim->phase = HAM_EXPANDING;
}

/* A limit with no event in it says that the series holds no further. */
HAM_COMMON void bound_series(ham_sim *sim, const ham_limit *limit)
{
    if (limit->why == HAM_BY_ACCURACY)
        ham_step_shorten(&sim->step, limit->s);
}

/* A step is checked against the equations if it has no history, or if the model has branch points. */
static void verify_step(ham_sim *sim, ham_limit *limit)
{
    const ham_model *model = ham_model_of(&sim->state);
    ham_step *step = &sim->step;
    const int is_untried = !HAM_IS_TRUSTED(ham_step_duration(step, limit->s), step->trusted);
    if (step->by_method || step->is_still || !(limit->s > step->from) || limit->why < 0)
        return;
    if (!step->jets->exact) {
        const ham_real sound =
            is_untried || model->domains ? ham_verify_defect(step, &sim->state, limit->s) : limit->s;
        if (sound < limit->s)
            *limit = ham_limit_at(ham_max(sound, step->from), HAM_BY_ACCURACY, -1);
        bound_series(sim, limit);
        ham_step_trust(step, limit->s, is_untried);
    }
    if (model->poles && model->poles->drowns(step, &sim->state, limit->s))
        *limit = ham_limit_at(step->from, HAM_E_DOMAIN, -1);
    else if (model->invariants && model->invariants->limit)
        model->invariants->limit(step, &sim->state, is_untried, limit);
    bound_series(sim, limit);
}

void ham_run_plan(ham_sim *sim)
{
    const ham_model *model = ham_model_of(&sim->state);
    const ham_step *step = &sim->step;
    count_plan(sim);
    ham_limit limit = ham_limit_at(step->reach, HAM_BY_ACCURACY, -1);
    if (model->domains && !step->by_method) {
        model->domains->bound(step, &sim->state, &limit);
        bound_series(sim, &limit);
    }
    if (ham_run_is_in_contact(sim) &&
        !ham_run_law(sim)->review(&sim->contacts, &sim->state, step, sim->plans, &limit))
        return;
    if (model->clocks)
        model->clocks->limit(sim->clocks, &sim->state, step, &limit);
    const ham_search search = {&sim->state, step, sim->contacts.state, sim->queue.last.surface,
                               sim->plans > HAM_STRICT_PLANS + HAM_PLANS_PER_FUNCTION * model->nfunction};
    ham_detect(sim->functions, &search, &limit);
    if (step->by_method && limit.why == HAM_BY_CROSSING)
        sim->method_law->polish(step, &sim->state, &limit);
    if (model->domains)
        model->domains->follow(sim->functions, step, &sim->state, &limit);
    verify_step(sim, &limit);
    if (limit.why >= 0 && limit.why != HAM_BY_BRANCH && ham_singularity_is_reached(step, &sim->state))
        meet_singularity(sim, 1);
    else
        fix_step(sim, &limit);
}

void ham_run_supply(ham_sim *sim, ham_real reach)
{
    const ham_model *model = ham_model_of(&sim->state);
    ham_step *step = &sim->step;
    if (reach > 0 && model->rest && !step->by_method && !ham_step_is_slow(step, model) &&
        ((model->invariants && model->invariants->limit) || ham_run_is_in_contact(sim)))
        reach = model->rest->discount_noise(step, &sim->state, reach);
    if (!(reach > 0)) {
        meet_singularity(sim, 0);
    } else if (ham_step_accept(step, reach) && (!ham_has_crowd(model) || model->crowd->law->watch(sim))) {
        if (step->is_unbounded && step->jets->order > 2)
            ham_step_shorten(step, ham_verify_cancellation(step, &sim->state));
        ham_run_plan(sim);
    }
}

static void use_jets(ham_sim *sim, const ham_jets *jets)
{
    if (jets != sim->step.jets) {
        ham_step_use(&sim->step, jets, jets == sim->method);
        ham_workspace_place_series(sim);
    }
}

/* Another method takes only the free motion, away from branch points. Returns 0 if it leaves this step to the
 * series. */
int ham_run_step_by_method(ham_sim *sim)
{
    const ham_model *model = ham_model_of(&sim->state);
    ham_step *step = &sim->step;
    const int follows_series = !step->by_method && !sim->at_start;
    if (sim->contacts.is_any_held || ham_is_any_branch_held(&sim->state))
        return 0;
    use_jets(sim, sim->method);
    /* A method may toil long over a step that could not be admitted at any length. */
    if (model->domains && !model->domains->admits(step, &sim->state, 0, 0))
        return 0;
    const ham_real reach = sim->method->expand(&step->request, step->series);
    if (model->domains && !(reach > 0 && model->domains->admits(step, &sim->state, reach, follows_series)))
        return 0;
    ham_run_supply(sim, reach);
    return 1;
}

static int step_slowly(ham_sim *sim)
{
    const ham_drains *drains = ham_model_of(&sim->state)->drains;
    sim->step.series = ham_workspace_own_series(sim); /* that of another method must survive a mere look */
    ham_limit limit =
        drains->law->expand(&sim->step, &sim->state, !sim->contacts.is_any_held && !sim->sensitivity);
    ham_workspace_place_series(sim);
    if (limit.why != HAM_BY_ACCURACY) {
        count_plan(sim);
        fix_step(sim, &limit);
    } else if (limit.s > 0) {
        use_jets(sim, drains->jets);
        ham_run_supply(sim, limit.s);
    }
    return limit.why != HAM_BY_ACCURACY || limit.s > 0;
}

const struct ham_drain_phases ham_drain_phases = {step_slowly};

int ham_run_expand(ham_sim *sim, int in_lane)
{
    const ham_model *model = ham_model_of(&sim->state);
    if ((model->drains && model->drains->phases->step(sim)) || (sim->method && sim->method_law->step(sim)))
        return 0;
    use_jets(sim, sim->contacts.is_any_held ? model->contacts->jets : model->jets);
    if (in_lane && !sim->contacts.is_any_held)
        return 1;
    ham_run_supply(sim, sim->step.jets->expand(&sim->step.request, sim->step.series));
    return 0;
}
