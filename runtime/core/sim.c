/* The phase machine of a run. It owns the state, and tells the other parts when to do their work.
 *
 *     settling     the events of one instant (settle.c)
 *     expanding    a series from the present, and a step along it (plan.c)
 *     stepping     the step stays until the caller asks for a time beyond it
 *
 * The state changes in two ways only: along a step, by commit_step, and at an instant, in jump.c. */
#include "event/clock.h"
#include "event/detect.h"
#include "event/queue.h"
#include "event/trigger.h"
#include "event/zeno.h"
#include "invariant.h"
#include "phases.h"
#include "step/batch.h"
#include "step/projection.h"
#include "tangents.h"
#include "workspace.h"

#include <string.h>

static void check_assumptions(ham_sim *sim)
{
    const ham_model *model = ham_model_of(&sim->state);
    const int broken = model->broken_assumption && !(sim->met & HAM_MET_BROKEN_ASSUMPTION)
                           ? model->broken_assumption(&sim->state.at)
                           : -1;
    if (broken >= 0)
        ham_run_meet(sim, HAM_MET_BROKEN_ASSUMPTION, broken);
}

#ifdef HAM_CHECKED
/* What holds between any two transitions. */
static void check_invariants(const ham_sim *sim)
{
    const ham_model *model = ham_model_of(&sim->state);
    const ham_step *step = &sim->step;
    int is_any_held = 0;
    HAM_ASSERT(sim->queue.next <= sim->queue.count && sim->queue.count <= model->nfunction + 1);
    if (sim->failure)
        return;
    HAM_ASSERT(ham_all_finite(sim->x, 2 * model->nstate));
    HAM_ASSERT(step->request.unit * sim->state.direction > 0);
    HAM_ASSERT(sim->phase != HAM_STEPPING || (0 <= step->from && step->from <= step->to.s));
    for (int w = 0; w < model->nfunction; w++) {
        const int is_held = ham_is_held(sim->contacts.state[w]);
        is_any_held |= is_held;
        HAM_ASSERT(sim->contacts.state[w] == HAM_OPEN || model->functions[w].contact >= 0);
        HAM_ASSERT(!is_held || (sim->functions[w].is_zero &&
                                (sim->functions[w].rate <= 0 || model->functions[w].kind == HAM_KINK)));
        HAM_ASSERT(!ham_is_solid(&model->functions[w]) || sim->functions[w].side == 1);
        HAM_ASSERT(sim->phase == HAM_SETTLING || !ham_is_closing(&sim->functions[w]) ||
                   model->functions[w].kind != HAM_WALL);
    }
    if (model->contacts && model->contacts->frictions)
        is_any_held |= model->contacts->frictions->has_statement;
    HAM_ASSERT(is_any_held == sim->contacts.is_any_held);
    HAM_ASSERT(sim->phase != HAM_STEPPING || !is_any_held || ham_run_is_in_contact(sim));
}
#else
#define check_invariants(sim) ((void)0)
#endif

/* ---- Taking a step ---- */

static int move_along_step(ham_sim *sim, ham_real s, ham_real t, int ends_step)
{
    if (!ham_step_sum(&sim->step, &sim->state, s, sim->x)) {
        ham_run_fail(sim, HAM_E_BLOW_UP, -1);
        return 0;
    }
    sim->state.at.t = t;
    ham_contacts_forget(&sim->contacts, 0);
    if (ham_model_of(&sim->state)->invariants)
        ham_run_fail(sim,
                     ham_model_of(&sim->state)
                         ->invariants->follow_step(&sim->state, ends_step ? &sim->step : 0, sim->x),
                     -1);
    return 1;
}

/* The last instant is over. */
static void pass_time(ham_sim *sim, ham_real duration)
{
    for (int w = 0; w < ham_sided_count(ham_model_of(&sim->state)); w++)
        ham_intervals_wait(&sim->zeno.of[w], duration);
    ham_contacts_wait(&sim->contacts, duration);
    sim->impacts = sim->flips = sim->plans = sim->turn = 0;
    sim->mapped = -1;
    sim->at_start = sim->has_jumped = 0;
}

static void begin_instant(ham_sim *sim)
{
    const ham_step *step = &sim->step;
    const ham_arrival arrival = {&sim->state, step, sim->contacts.state, ham_run_driving_forces(sim),
                                 step->last <= HAM_HALF_DIGITS * sim->zeno.longest};
    sim->phase = HAM_SETTLING;
    const ham_model *model = ham_model_of(&sim->state);
    int passed = -1;
    if (ham_sided_count(model) > 0 && ham_step_moves(step))
        step->jets->bounds(step->series, step->to.s, step->values, step->ranges);
    for (int w = 0; w < ham_sided_count(model); w++)
        if (!model->functions[w].law->arrive(&sim->functions[w], &arrival, w))
            passed = w;
    if (passed >= 0)
        ham_run_fail(sim, HAM_E_UNRESOLVED, passed);
    if (model->clocks)
        model->clocks->tick(sim->clocks, &sim->state, sim->functions,
                            step->to.why == HAM_BY_TICK ? step->to.which : -1);
    ham_run_classify(sim, HAM_AFTER_MOTION, step);
}

/* Nothing happens at the end of this step, so the next one follows with no instant between. */
static void go_straight_on(ham_sim *sim)
{
    for (int w = 0; w < ham_sided_count(ham_model_of(&sim->state)); w++)
        ham_function_pass(&sim->functions[w]);
    ham_step_prepare(&sim->step, &sim->state);
    sim->phase = HAM_EXPANDING;
}

static void commit_step(ham_sim *sim)
{
    ham_step *step = &sim->step;
    const ham_limit end = step->to;
    const int moves = ham_step_moves(step);
    if (end.why < 0 || (moves && !move_along_step(sim, end.s, step->end.high, 1))) {
        ham_run_fail(sim, end.why, end.which);
        return;
    }
    if (moves) {
        sim->state.time = step->end;
        pass_time(sim, ham_step_duration(step, end.s - step->from));
        if (sim->sensitivity)
            ham_run_fail(sim, sim->sensitivity->carry(sim), -1);
    }
    ham_step_finish(step);
    /* The end of a polynomial's step is only a horizon, so the walls' gaps are carried over it. */
    if (end.why == HAM_BY_ACCURACY && moves && !ham_run_is_in_contact(sim) &&
        !(step->is_unbounded && ham_model_of(&sim->state)->contacts)) {
        go_straight_on(sim);
    } else if (end.why == HAM_BY_JUMP) {
        sim->phase = HAM_SETTLING;
        ham_run_commit_jump(sim, HAM_JUMP_BY_POLE, end.which);
    } else {
        begin_instant(sim);
        if (end.why == HAM_BY_BRANCH || end.why == HAM_BY_CLEARANCE)
            ham_run_commit_jump(sim, end.why == HAM_BY_BRANCH ? HAM_JUMP_BY_BRANCH : HAM_JUMP_BY_CLEARANCE,
                                end.which);
        if (end.why == HAM_BY_GRAZING)
            ham_run_fail(sim, HAM_E_GRAZING, end.which);
    }
}

/* Shows t_end if it comes before the end of the step. An event within rounding of t_end is not after it. A
 * step that merely ends there is taken too, since such an event may open the next one. */
static int stops_within_step(ham_sim *sim, ham_real t_end)
{
    const ham_step *step = &sim->step;
    const ham_real duration = ham_step_duration(step, step->to.s);
    const ham_real beyond = (step->end.high - t_end + step->end.low) * sim->state.direction;
    ham_real tie = HAM_ROUNDING * ham_max(ham_abs(t_end), duration);
    if (step->to.why == HAM_BY_TICK)
        tie = ham_min(tie, HAM_TICK_SHARE * sim->clocks[step->to.which].period);
    if (step->to.why == HAM_BY_ACCURACY && !HAM_CAN_TRIM(duration, tie))
        tie = 0;
    if (step->to.why < 0 ? beyond < -tie : beyond <= tie)
        return 0;
    const ham_real s = ham_min(ham_step_place(step, t_end), step->to.s);
    if (t_end != sim->state.at.t && s > step->from && move_along_step(sim, s, t_end, 0) &&
        sim->contacts.is_any_held)
        ham_run_law(sim)->project(&sim->contacts, &sim->state, sim->x);
    return 1;
}

/* A step that ends in an event has to leave its lane, and one such step is mostly followed by another. */
static int lane_pays(const ham_sim *sim)
{
    const ham_lane_jets *lanes = ham_model_of(&sim->state)->jets->lanes;
    return !lanes || !lanes->is_linear || sim->step.to.why == HAM_BY_ACCURACY;
}

static ham_status run_phases(ham_sim *sim, ham_real t_end, long steps_left, int in_lane)
{
    for (;;) {
        check_invariants(sim);
        if (ham_queue_pop(&sim->queue))
            return HAM_EVENT;
        if (sim->failure)
            return (ham_status)sim->failure;
        if (sim->phase == HAM_SETTLING) {
            ham_run_settle(sim);
        } else if (sim->phase == HAM_EXPANDING) {
            if (ham_run_expand(sim, in_lane && lane_pays(sim)))
                return HAM_NEEDS_SERIES;
        } else if (stops_within_step(sim, t_end)) {
            return (ham_status)sim->failure;
        } else {
            const int moves = ham_step_moves(&sim->step);
            commit_step(sim);
            check_assumptions(sim);
            if (moves && --steps_left == 0 && !sim->failure &&
                (t_end - sim->state.at.t) * sim->state.direction > 0)
                return HAM_PAUSED;
        }
    }
}

/* ---- The caller's side ---- */

static void turn(ham_sim *sim)
{
    for (int w = 0; w < ham_sided_count(ham_model_of(&sim->state)); w++) {
        ham_function_unmark(&sim->functions[w]);
        ham_intervals_clear(&sim->zeno.of[w]);
    }
    sim->accumulating = sim->mapped = -1;
    ham_run_commit_jump(sim, HAM_JUMP_BY_TURN, -1);
    const struct ham_clock_law *clocks = ham_model_of(&sim->state)->clocks;
    const int faulty = clocks ? clocks->set(sim->clocks, &sim->state, sim->at_start) : -1;
    if (faulty >= 0)
        ham_run_fail(sim, HAM_E_START, faulty);
    else if (clocks)
        clocks->tick(sim->clocks, &sim->state, sim->functions, -1);
}

ham_status ham_sim_start(ham_sim *sim, const ham_model *model, ham_real *store, ham_real t, const ham_real *x,
                         const ham_real *par)
{
    const int n = model->nstate;
    memset(sim, 0, sizeof *sim);
    sim->model = sim->state.model = model;
    sim->store = store;
    sim->par = par;
    if (model != ham_known(model))
        return (ham_status)(sim->failure = HAM_E_START);
    const long size = ham_workspace_lay_out(sim);
    /* x may be this very store, so it is copied before the rest is cleared. */
    ham_copy(sim->x, x, n);
    memset(sim->x + n, 0, (size_t)(size - n) * sizeof *store);
    ham_run_remember_state(sim);
    ham_copy(sim->par_in_force, par, model->nparam);
    sim->shown_time = sim->state.at.t = sim->state.time.high = t;
    sim->state.direction = 1;
    sim->phase = HAM_SETTLING;
    sim->at_start = 1;
    sim->queue.last.surface = -1;
    ham_step_init(&sim->step, model, model->contacts ? ham_run_law(sim)->solve_forces : 0);
    for (int w = 0; w < ham_sided_count(model); w++)
        ham_function_init(&sim->functions[w]);
    for (int k = 0; k < model->nkink; k++)
        sim->mode[k] = 1;
    turn(sim);
    if (model->triggers)
        model->triggers->arm(sim->functions, ham_model_of(&sim->state));
    check_assumptions(sim);
    model->rhs(&sim->state.at, sim->state.scratch);
    if (sim->met || !ham_is_finite(t) || !ham_all_finite(sim->x, n) || !ham_all_finite(par, model->nparam) ||
        !ham_all_finite(sim->state.scratch, n))
        ham_run_fail(sim, HAM_E_START, -1);
    return (ham_status)sim->failure;
}

void ham_sim_set_tolerance(ham_sim *sim, ham_real tolerance)
{
    ham_step_set_tolerance(&sim->step, tolerance);
}

void ham_sim_set_method(ham_sim *sim, const ham_jets *method, void *context, ham_real *store)
{
    static const struct ham_method_law law = {ham_run_step_by_method, ham_detect_polish};
    sim->method_law = &law;
    sim->method = method;
    sim->method_context = context;
    sim->method_store = store;
}

/* Makes the present an instant, from which the motion is expanded anew. */
static void break_step(ham_sim *sim)
{
    ham_step *step = &sim->step;
    if (sim->phase == HAM_STEPPING) {
        ham_step_end_at(step, ham_limit_at(ham_min(ham_step_place(step, sim->state.at.t), step->to.s),
                                           HAM_BY_CALLER, -1));
        commit_step(sim);
    } else if (sim->phase == HAM_EXPANDING) {
        begin_instant(sim);
    }
    sim->plans = sim->flips = 0;
}

void ham_sim_set_direction(ham_sim *sim, int direction)
{
    ham_workspace_attach(sim);
    if (sim->failure || (direction < 0) == (sim->state.direction < 0))
        return;
    break_step(sim);
    ham_step_turn_round(&sim->step);
    sim->state.direction = -sim->state.direction;
    sim->at_start = 0;
    turn(sim);
}

static void take_up_parameters(ham_sim *sim)
{
    const int nparam = ham_model_of(&sim->state)->nparam;
    int same = 0;
    while (same < nparam && sim->par[same] == sim->par_in_force[same])
        same++;
    if (same == nparam || sim->failure)
        return;
    if (ham_all_finite(sim->par, nparam))
        break_step(sim);
    else
        ham_run_fail(sim, HAM_E_START, -1);
    ham_run_commit_jump(sim, HAM_JUMP_BY_PARAMETERS, -1);
}

static ham_status advance(ham_sim *sim, ham_real t_end, long max_steps, int in_lane)
{
    ham_workspace_attach(sim);
    if (t_end != t_end || sim->model != ham_known(sim->model))
        return HAM_E_START;
    if ((t_end - sim->shown_time) * sim->state.direction < 0)
        ham_sim_set_direction(sim, sim->state.direction < 0 ? 1 : -1);
    take_up_parameters(sim);
    const ham_status status = run_phases(sim, t_end, max_steps, in_lane);
    /* What happens within rounding of t_end happens at t_end. */
    const int has_overshot =
        (sim->state.at.t - t_end) * sim->state.direction > 0 && (status >= 0 || status == HAM_E_STOPPED);
    if (status == HAM_OK || has_overshot)
        sim->shown_time = t_end;
    else if ((sim->state.at.t - sim->shown_time) * sim->state.direction > 0)
        sim->shown_time = sim->state.at.t;
    if (status != HAM_NEEDS_SERIES)
        check_assumptions(sim);
    return status;
}

ham_status ham_sim_advance(ham_sim *sim, ham_real t_end, long max_steps)
{
    return advance(sim, t_end, max_steps, 0);
}

/* ---- Lanes ---- */

ham_status ham_sim_advance_in_lane(ham_sim *sim, ham_real t_end)
{
    const ham_status status = advance(sim, t_end, 0, 1);
    sim->request = sim->step.request;
    sim->series = sim->step.series;
    return status;
}

void ham_sim_supply(ham_sim *sim, ham_real reach)
{
    ham_run_supply(sim, reach);
}

void ham_sim_enter_lane(const ham_sim *sim, ham_batch *batch, int lane, ham_real t_end)
{
    const ham_model *model = ham_model_of(&sim->state);
    ham_batch_enter(&sim->step, model, batch, lane);
    batch->t_end[lane] = t_end;
    batch->elapsed[lane] = sim->in_lane;
    for (int w = 0; w < ham_sided_count(model); w++) {
        const ham_function_state *f = &sim->functions[w];
        const long at = (long)w * model->jets->lanes->width + lane;
        const int is_leaving = f->is_zero && f->side * f->rate > 0;
        batch->is_leaving[at] = (ham_real)is_leaving;
        batch->side[at] = f->is_zero && !is_leaving ? 0 : (ham_real)f->side;
    }
}

void ham_sim_leave_lane(ham_sim *sim, const ham_batch *batch, int lane)
{
    const ham_model *model = ham_model_of(&sim->state);
    if (batch->steps[lane] > 0) {
        ham_batch_leave(&sim->step, model, batch, lane, sim->x);
        sim->state.time = sim->step.end;
        sim->shown_time = sim->state.at.t = sim->state.time.high;
        /* The intervals grow by one sum at the end, since how it is split up depends on the neighbours. */
        sim->in_lane = batch->elapsed[lane];
        pass_time(sim, 0);
        go_straight_on(sim);
    }
    if (batch->is_active[lane] != 0)
        return;
    if (sim->in_lane > 0)
        pass_time(sim, sim->in_lane);
    sim->in_lane = 0;
    ham_run_supply(sim, ham_batch_take_series(&sim->step, model, batch, lane));
}
