/* A run as its caller sees it: the store, the start, and the loop over the phases. */
#include "ham_parts.h"

#include <stddef.h>

enum { SERIES_ALIGNMENT = 64 / sizeof(ham_real), GAUGE_REALS = 16 };
typedef char gauge_fits_its_place[sizeof(ham_gauge) <= GAUGE_REALS * sizeof(ham_real) ? 1 : -1];

static int greater(int a, int b)
{
    return a > b ? a : b;
}

static const ham_jets *other_jets(const ham_model *model)
{
    return model->contacts ? model->contacts->jets : model->jets;
}

long ham_store_size(const ham_model *model)
{
    const int order = greater(model->jets->order, other_jets(model)->order);
    const int series = greater(model->jets->size, other_jets(model)->size);
    const int ncontact = model->contacts ? model->contacts->count : 0;
    return HAM_STORE_SIZE(model->nstate, model->nparam, model->nwatch, ncontact, order, series);
}

long ham_method_size(const ham_jets *method)
{
    return method->size + 3L * (method->order + 1);
}

static ham_real *parameters_in_force(const ham_sim *sim)
{
    return sim->work + 4 * sim->model->nstate;
}

/* The parts that differ between the model's jets and another method. */
static void place_series(ham_sim *sim)
{
    const ham_model *model = sim->model;
    const ptrdiff_t used = sim->swings + (1 + GAUGE_REALS) * model->nwatch - sim->store;
    sim->series = sim->store + (used + SERIES_ALIGNMENT - 1) / SERIES_ALIGNMENT * SERIES_ALIGNMENT;
    sim->polynomials = sim->series + greater(model->jets->size, other_jets(model)->size);
    sim->contact_store = sim->polynomials + 3 * (greater(model->jets->order, other_jets(model)->order) + 1);
    sim->request.context = sim;
    if (sim->by_method) {
        sim->series = sim->method_store;
        sim->polynomials = sim->series + sim->jets->size;
        sim->request.context = sim->method_context;
    }
}

static void lay_out(ham_sim *sim)
{
    const int nstate = sim->model->nstate, nwatch = sim->model->nwatch;
    sim->x = sim->store;
    sim->base = sim->x + 2 * nstate;
    sim->before = sim->base + 2 * nstate;
    sim->work = sim->before + nstate;
    sim->mode = parameters_in_force(sim) + sim->model->nparam;
    sim->levels = sim->mode + nwatch;
    sim->swings = sim->levels + nwatch;
    sim->gauges = (ham_gauge *)(sim->swings + nwatch);
    sim->here.x = sim->x;
    sim->request.at.x = sim->base;
    sim->here.par = sim->request.at.par = parameters_in_force(sim);
    sim->here.mode = sim->request.at.mode = sim->mode;

    place_series(sim);
}

void ham_attach(ham_sim *sim)
{
    if (sim->x != sim->store || (!sim->by_method && sim->request.context != sim))
        lay_out(sim);
}

int ham_all_finite(const ham_real *values, int count)
{
    int finite = 1;
    for (int i = 0; i < count; i++)
        finite &= ham_abs(values[i]) <= HAM_HUGE;
    return finite;
}

void ham_fail(ham_sim *sim, ham_status status, int watch)
{
    if (!sim->failure)
        sim->failure = status;
    if (watch >= 0 && sim->failure == (int)status)
        sim->gauges[watch].flags |= HAM_IS_BLAMED;
}

void ham_meet(ham_sim *sim, unsigned flag, int where)
{
    for (int place = 0; place < HAM_MET_KINDS; place++)
        if (flag == 1U << place && !(sim->met & flag))
            sim->met_where[place] = where;
    sim->met |= flag;
}

void ham_remember(ham_sim *sim)
{
    ham_copy(sim->before, sim->x, sim->model->nstate);
}

int ham_report(ham_sim *sim, ham_event_kind kind, int surface)
{
    sim->event_kind = (int)kind;
    sim->event_surface = surface;
    return 1;
}

static void watch_assumptions(ham_sim *sim)
{
    if (!sim->model->broken_assumption || (sim->met & HAM_MET_BROKEN_ASSUMPTION))
        return;
    const int broken = sim->model->broken_assumption(&sim->here);
    if (broken >= 0)
        ham_meet(sim, HAM_MET_BROKEN_ASSUMPTION, broken);
}

static int start_is_allowed(ham_sim *sim)
{
    const ham_model *model = sim->model;
    watch_assumptions(sim);
    if (sim->met || (model->broken_invariant && model->broken_invariant(&sim->here) >= 0))
        return 0;
    model->rhs(&sim->here, sim->work);
    return ham_all_finite(&sim->here.t, 1) && ham_all_finite(sim->x, model->nstate) &&
           ham_all_finite(sim->par, model->nparam) && ham_all_finite(sim->work, model->nstate);
}

ham_status ham_sim_start(ham_sim *sim, const ham_model *model, ham_real *store, ham_real t, const ham_real *x,
                         const ham_real *par)
{
    static const ham_sim blank = {0};
    *sim = blank;
    sim->model = model;
    sim->store = store;
    sim->par = par;
    sim->jets = model->jets;
    lay_out(sim);
    ham_copy(sim->x, x, model->nstate);
    ham_remember(sim);
    ham_clear(sim->x + model->nstate, model->nstate);
    ham_copy(parameters_in_force(sim), par, model->nparam);
    sim->here.t = sim->end.high = t;
    sim->request.unit = model->jets->exact ? 1 : HAM_FIRST_UNIT;
    sim->request.tolerance = HAM_EPSILON;
    sim->cause = sim->event_surface = -1;
    sim->at_start = 1;
    ham_gauges_begin(sim);
    if (!start_is_allowed(sim))
        ham_fail(sim, HAM_E_START, -1);
    return (ham_status)sim->failure;
}

void ham_sim_set_tolerance(ham_sim *sim, ham_real tolerance)
{
    sim->request.tolerance = tolerance > 0 ? tolerance : HAM_EPSILON;
}

void ham_sim_set_method(ham_sim *sim, const ham_jets *method, void *context, ham_real *store)
{
    sim->method = method;
    sim->method_context = context;
    sim->method_store = store;
}

/* Makes the present an instant, from which the motion is expanded anew. */
static void break_step(ham_sim *sim)
{
    if (sim->phase == HAM_STEPPING) {
        sim->to = ham_step_place(sim, sim->here.t);
        sim->end = ham_time_after(sim->start, sim->to * sim->request.unit);
        sim->cause = -1;
        ham_step_arrive(sim);
    }
    if (sim->phase != HAM_SETTLING)
        ham_instant_open(sim);
    sim->keeps_series = sim->continues = 0;
    sim->expansions = sim->flips = 0;
    sim->trusted = sim->longest = 0;
}

void ham_sim_set_direction(ham_sim *sim, int direction)
{
    ham_attach(sim);
    if (sim->failure || (direction < 0) == sim->is_backward)
        return;
    break_step(sim);
    sim->request.unit = -sim->request.unit;
    sim->is_backward = direction < 0;
    sim->at_start = 0;
    ham_gauges_begin(sim);
}

static void take_up_parameters(ham_sim *sim)
{
    const int nparam = sim->model->nparam;
    int same = 0;
    while (same < nparam && sim->par[same] == sim->here.par[same])
        same++;
    if (same == nparam || sim->failure)
        return;
    if (!ham_all_finite(sim->par, nparam)) {
        ham_fail(sim, HAM_E_START, -1);
        return;
    }
    break_step(sim);
    ham_copy(parameters_in_force(sim), sim->par, nparam);
    sim->knows_response = 0;
    ham_gauges_renew(sim, HAM_E_START);
    if (sim->model->broken_invariant && sim->model->broken_invariant(&sim->here) >= 0)
        ham_fail(sim, HAM_E_START, -1);
}

/* Returns 1 if the caller is to expand the series. */
static int expand(ham_sim *sim, int in_lane)
{
    const ham_jets *jets = sim->method ? sim->method : sim->model->jets;
    if (sim->in_contact)
        jets = sim->model->contacts->jets;
    if (jets != sim->jets) {
        sim->jets = jets;
        sim->by_method = sim->method && !sim->in_contact;
        sim->continues = 0;
        place_series(sim);
    }
    if (in_lane && jets == sim->model->jets)
        return 1;
    ham_sim_supply(sim, jets->expand(&sim->request, sim->series));
    return 0;
}

/* Shows t_end if it comes before the end of the step. An event whose time rounds to t_end is not after it. */
static int stops_within_step(ham_sim *sim, ham_real t_end)
{
    const ham_real s = ham_step_place(sim, t_end);
    if (s >= sim->to || (sim->cause >= 0 && sim->end.high == t_end))
        return 0;
    if (t_end != sim->here.t && ham_step_show(sim, s)) {
        sim->here.t = t_end;
        if (sim->model->invariants)
            sim->model->invariants->project(sim);
        if (sim->in_contact)
            sim->model->contacts->law->hold(sim);
    }
    return 1;
}

static ham_status go(ham_sim *sim, ham_real t_end, long steps_left, int in_lane)
{
    while (!sim->failure) {
        if (sim->phase == HAM_SETTLING) {
            if (ham_instant_next(sim))
                return HAM_EVENT;
        } else if (sim->phase == HAM_EXPANDING) {
            if (expand(sim, in_lane))
                return HAM_NEEDS_SERIES;
        } else if (sim->has_news && sim->model->contacts->law->announce(sim)) {
            return HAM_EVENT;
        } else if (stops_within_step(sim, t_end)) {
            break;
        } else {
            const int moves = sim->to > sim->from;
            ham_step_arrive(sim);
            watch_assumptions(sim);
            if (moves && --steps_left == 0 && !sim->failure && sim->here.t != t_end)
                return HAM_PAUSED;
        }
    }
    return (ham_status)sim->failure;
}

static int is_behind(const ham_sim *sim, ham_real t)
{
    return sim->is_backward ? t > sim->here.t : t < sim->here.t;
}

static ham_status advance(ham_sim *sim, ham_real t_end, long max_steps, int in_lane)
{
    ham_attach(sim);
    if (t_end != t_end)
        return HAM_E_START;
    if (is_behind(sim, t_end))
        ham_sim_set_direction(sim, sim->is_backward ? 1 : -1);
    take_up_parameters(sim);
    const ham_status status = go(sim, t_end, max_steps, in_lane);
    if (status == HAM_NEEDS_SERIES)
        return status;
    /* A hop over a singularity may overshoot by rounding, which must not read as turning round next time. */
    if (status >= 0 && is_behind(sim, t_end))
        sim->here.t = t_end;
    watch_assumptions(sim);
    return status;
}

ham_status ham_sim_advance(ham_sim *sim, ham_real t_end, long max_steps)
{
    return advance(sim, t_end, max_steps, 0);
}

ham_status ham_sim_advance_in_lane(ham_sim *sim, ham_real t_end)
{
    return advance(sim, t_end, 0, 1);
}
