/* The caller's side of the sensitivities: their store, and the functions of ham.h that set and read them. */
#include "tangents.h"

#include "sensitivity/friction.h"
#include "sensitivity/saltation.h"
#include "sensitivity/timing.h"
#include "workspace.h"

enum { PROGRESS_REALS = 4, TIMING_REALS = 12 }; /* their sum is in HAM_TANGENTS_SIZE */

static const ham_jets *larger_jets(const ham_variations *variations, int by_order)
{
    const ham_jets *in_flight = variations->jets, *in_contact = variations->contact_jets;
    if (in_contact && (by_order ? in_contact->order > in_flight->order : in_contact->size > in_flight->size))
        return in_contact;
    return in_flight;
}

long ham_tangents_size(const ham_model *model, int count)
{
    if (!model->variations)
        return 0;
    return HAM_TANGENTS_SIZE(count, model->nstate, model->nparam, larger_jets(model->variations, 1)->order,
                             larger_jets(model->variations, 0)->size);
}

static ham_tangents tangents_of(ham_sim *sim)
{
    const ham_model *model = sim->model;
    const long values = (long)sim->ntangent * model->nstate;
    ham_tangents all = {
        .state = &sim->state, .step = &sim->step, .functions = sim->functions, .contacts = &sim->contacts};
    all.count = sim->ntangent;
    all.order = larger_jets(model->variations, 1)->order;
    all.progress = (ham_tangent_progress *)sim->tangent_store;
    all.timing = (ham_timing *)(sim->tangent_store + PROGRESS_REALS);
    all.series = sim->tangent_store + PROGRESS_REALS + TIMING_REALS;
    all.x = all.series + larger_jets(model->variations, 0)->size;
    all.rate = all.x + model->nstate;
    all.dt = all.rate + model->nstate;
    all.dpar = all.dt + all.count;
    all.dx = all.dpar + (long)all.count * model->nparam;
    all.shown = all.dx + values;
    all.slopes = all.shown + values;
    all.accelerations = all.slopes + values;
    all.sequence = all.accelerations + model->nstate;
    all.rows = all.sequence + 4L * all.count;
    return all;
}

static void plan_tangents(ham_sim *sim, ham_limit *limit)
{
    const ham_tangents all = tangents_of(sim);
    all.progress->from = all.progress->to = sim->step.from;
    if (limit->s == sim->step.from)
        return;
    if (all.progress->is_aligned) {
        ham_saltation_unalign(&all, all.dx);
        ham_timing_note_jump(&all);
    }
    all.progress->is_aligned = 0;
    ham_saltation_find_graze(&all, limit);
}

static ham_status carry_tangents(ham_sim *sim)
{
    const ham_tangents all = tangents_of(sim);
    ham_variational_follow(&all, sim->step.to.s, all.dx);
    if (sim->contacts.is_any_held)
        ham_timing_note_arrival(&all);
    all.progress->from = all.progress->to = sim->step.to.s;
    const ham_friction_variations *friction = sim->model->variations->friction;
    return all.progress->overflows ? HAM_E_BLOW_UP : friction ? friction->law->arrive(&all) : HAM_OK;
}

/* The tangents have a jump of their own wherever the flow has one. In contact it may at any kink. */
static int moves_tangents(const ham_sim *sim, ham_jump_kind kind, int function)
{
    if (kind == HAM_JUMP_BY_KINK && !ham_run_is_crossed(sim, function))
        return 0;
    if (kind == HAM_JUMP_BY_KINK && !(ham_model_of(&sim->state)->functions[function].flags & HAM_JUMPS) &&
        !(sim->contacts.is_any_held && sim->functions[function].rate != 0))
        return 0;
    return kind <= HAM_JUMP_BY_IMPULSE || (kind <= HAM_JUMP_BY_CLEARANCE && !sim->at_start);
}

static ham_status jump_tangents(ham_sim *sim, ham_jump_kind kind, int function)
{
    if (!moves_tangents(sim, kind, function))
        return HAM_OK;
    const ham_tangents all = tangents_of(sim);
    const ham_friction_variations *friction = sim->model->variations->friction;
    if (function < 0 && sim->queue.count == 0) /* an impulse that strikes no wall only takes out rounding */
        return HAM_OK;
    const int struck = function >= 0 ? function : sim->queue.events[0].surface;
    const ham_status status = function >= 0 ? ham_saltation_jump(&all, function)
                              : friction    ? friction->law->impact(&all)
                                            : HAM_E_JOINT;
    if (status == HAM_OK && struck < sim->model->nsurface)
        ham_timing_note_impact(&all, struck);
    /* Rounding joins the last impacts of an accumulation on several walls. Whatever their order, they change
     * the tangents only in ways that the contact takes back. */
    if (status == HAM_E_JOINT && !friction && sim->model->functions[struck].contact >= 0 &&
        ham_timing_is_spent(&all))
        return HAM_OK;
    return status;
}

static const struct ham_sensitivity_law sensitivity_law = {plan_tangents, carry_tangents, jump_tangents};

static ham_real present_place(const ham_sim *sim, ham_real otherwise)
{
    const ham_step *step = &sim->step;
    return sim->phase == HAM_STEPPING ? ham_min(ham_step_place(step, sim->state.at.t), step->to.s)
                                      : otherwise;
}

ham_status ham_sim_set_tangents(ham_sim *sim, ham_real *store, int count, const ham_real *dx,
                                const ham_real *dpar)
{
    const int nstate = sim->model->nstate, nparam = sim->model->nparam;
    if (!sim->model->variations || count < 1)
        return HAM_E_START;
    ham_workspace_attach(sim);
    sim->sensitivity = &sensitivity_law;
    sim->tangent_store = store;
    sim->ntangent = count;
    const ham_tangents all = tangents_of(sim);
    for (int i = 0; i < count * nstate; i++)
        all.dx[i] = dx ? dx[i] : (ham_real)(i / nstate == i % nstate);
    for (int i = 0; i < count * nparam; i++)
        all.dpar[i] = dpar ? dpar[i] : 0;
    all.progress->from = all.progress->to = present_place(sim, 0);
    all.progress->unit = ham_abs(sim->step.request.unit);
    all.progress->is_aligned = all.progress->overflows = 0;
    ham_timing_begin(&all);
    return HAM_OK;
}

const ham_real *ham_sim_tangents(ham_sim *sim)
{
    ham_workspace_attach(sim);
    const ham_tangents all = tangents_of(sim);
    if (all.progress->is_aligned)
        ham_saltation_unalign(&all, all.shown);
    else
        ham_variational_follow(&all, present_place(sim, all.progress->from), all.shown);
    return all.shown;
}

void ham_sim_event_tangents(ham_sim *sim, ham_real *dt, ham_real *dx)
{
    ham_sim_tangents(sim);
    const ham_tangents all = tangents_of(sim);
    ham_saltation_hold_event(&all, ham_sim_event(sim), dt, dx);
}

void ham_sim_rate(ham_sim *sim, ham_real *dxdt)
{
    ham_workspace_attach(sim);
    const ham_step *step = &sim->step;
    for (int i = 0; i < sim->model->nstate; i++) {
        step->jets->row(step->series, i, step->polynomials);
        ham_poly_shift(step->polynomials, step->jets->order, present_place(sim, 0));
        dxdt[i] = step->polynomials[1] / step->request.unit;
    }
}
