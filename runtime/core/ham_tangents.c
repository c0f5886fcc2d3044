/* Tangents along the smooth parts of the motion.
 *
 * The variational jets are expanded at points of the run's own series, once for each tangent. They have their
 * own step control, since tangents may oscillate where the state is at rest. */
#include "ham_tangents.h"

enum { PROGRESS_REALS = 16, LONGEST_REACH = 8 };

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

ham_tangents ham_tangents_of(const ham_sim *sim)
{
    const ham_model *model = sim->model;
    const long values = (long)sim->ntangent * model->nstate;
    ham_tangents all;
    all.count = sim->ntangent;
    all.order = larger_jets(model->variations, 1)->order;
    all.progress = (ham_tangent_progress *)sim->tangent_store;
    all.series = sim->tangent_store + PROGRESS_REALS;
    all.x = all.series + larger_jets(model->variations, 0)->size;
    all.rate = all.x + model->nstate;
    all.dt = all.rate + model->nstate;
    all.dpar = all.dt + all.count;
    all.dx = all.dpar + (long)all.count * model->nparam;
    all.shown = all.dx + values;
    all.rows = all.shown + values;
    return all;
}

ham_tangent ham_tangent_at(const ham_sim *sim, const ham_tangents *all, int which, ham_real dt)
{
    ham_tangent tangent;
    tangent.dt = dt;
    tangent.dx = all->dx + (long)which * sim->model->nstate;
    tangent.dpar = all->dpar + (long)which * sim->model->nparam;
    return tangent;
}

ham_point ham_tangents_point(const ham_sim *sim, const ham_tangents *all, ham_real s)
{
    ham_point at = sim->request.at;
    sim->jets->change(sim->series, s, all->x);
    for (int i = 0; i < sim->model->nstate; i++)
        all->x[i] += sim->base[i];
    at.x = all->x;
    at.t = ham_time_after(sim->start, s * sim->request.unit).high;
    return at;
}

/* Returns the least reach among the tangents. */
static ham_real expand_all(ham_sim *sim, const ham_tangents *all, const ham_jets *jets, ham_request *request)
{
    const ham_model *model = sim->model;
    const int first_row = model->nstate + model->nwatch + (sim->in_contact ? model->contacts->count : 0);
    ham_real least = HAM_INFINITY;
    ham_real *row = all->rows;
    for (int which = 0; which < all->count; which++) {
        request->tangent = ham_tangent_at(sim, all, which, 0);
        const ham_real reach = jets->expand(request, all->series);
        if (!(reach > 0))
            return 0;
        least = ham_min(least, jets->exact ? HAM_INFINITY : reach);
        for (int i = 0; i < model->nstate; i++, row += all->order + 1) {
            ham_clear(row + jets->order + 1, all->order - jets->order);
            jets->row(all->series, first_row + i, row);
        }
    }
    return least;
}

static void plan_step(ham_sim *sim, const ham_tangents *all)
{
    ham_tangent_progress *progress = all->progress;
    const ham_variations *variations = sim->model->variations;
    const ham_real run_unit = ham_abs(sim->request.unit);
    ham_request request = sim->request;
    request.at = ham_tangents_point(sim, all, progress->from);
    if (sim->in_contact)
        ham_saltation_hold(sim, all, &request);
    progress->unit = ham_min(4 * progress->unit, run_unit);
    for (; progress->unit >= HAM_TINY; progress->unit *= HAM_RETRY_SHRINK) {
        request.unit = progress->unit * ham_direction(sim);
        const ham_real reach =
            expand_all(sim, all, sim->in_contact ? variations->contact_jets : variations->jets, &request);
        progress->to = progress->from + ham_min(reach, 2 * LONGEST_REACH) * (progress->unit / run_unit);
        if (reach > 0)
            break;
    }
    if (!(progress->to > progress->from))
        ham_fail(sim, HAM_E_BLOW_UP, -1);
}

static void evaluate(const ham_sim *sim, const ham_tangents *all, ham_real s, ham_real *dx)
{
    const ham_tangent_progress *progress = all->progress;
    const ham_real place = (s - progress->from) * (ham_abs(sim->request.unit) / progress->unit);
    const ham_real *row = all->rows;
    for (long i = 0; i < (long)all->count * sim->model->nstate; i++, row += all->order + 1) {
        const ham_real value = row[0] + place * ham_poly_value(row + 1, all->order - 1, place);
        dx[i] = ham_abs(value) < HAM_TINY ? 0 : value;
    }
}

/* Takes the steps that lie before s, and writes the tangents at s. */
static void follow(ham_sim *sim, const ham_tangents *all, ham_real s, ham_real *dx)
{
    ham_tangent_progress *progress = all->progress;
    const int values = all->count * sim->model->nstate;
    while (s > progress->to && !sim->failure) {
        if (progress->to > progress->from)
            evaluate(sim, all, progress->to, all->dx);
        progress->from = progress->to;
        plan_step(sim, all);
    }
    if (s > progress->from && s <= progress->to)
        evaluate(sim, all, s, dx);
    else
        ham_copy(dx, all->dx, values);
    if (!ham_all_finite(dx, values))
        ham_fail(sim, HAM_E_BLOW_UP, -1);
}

static void plan(ham_sim *sim)
{
    const ham_tangents all = ham_tangents_of(sim);
    all.progress->from = all.progress->to = sim->from;
    if (sim->to == sim->from)
        return;
    if (all.progress->is_aligned)
        ham_saltation_unalign(sim, &all, all.dx);
    all.progress->is_aligned = 0;
    ham_saltation_find_graze(sim, &all);
}

static void carry(ham_sim *sim, ham_real s)
{
    const ham_tangents all = ham_tangents_of(sim);
    follow(sim, &all, s, all.dx);
    all.progress->from = all.progress->to = s;
    if (all.progress->grazes && sim->cause >= 0)
        ham_fail(sim, HAM_E_GRAZING, sim->cause);
    all.progress->grazes = 0;
}

static const struct ham_follower follower = {plan, carry, ham_saltation_jump};

ham_status ham_sim_set_tangents(ham_sim *sim, ham_real *store, int count, const ham_real *dx,
                                const ham_real *dpar)
{
    const int nstate = sim->model->nstate, nparam = sim->model->nparam;
    if (!sim->model->variations || count < 1)
        return HAM_E_START;
    ham_attach(sim);
    const int grazes = sim->follower && sim->tangent_store == store && ham_tangents_of(sim).progress->grazes;
    sim->follower = &follower;
    sim->tangent_store = store;
    sim->ntangent = count;
    const ham_tangents all = ham_tangents_of(sim);
    for (int i = 0; i < count * nstate; i++)
        all.dx[i] = dx ? dx[i] : (ham_real)(i / nstate == i % nstate);
    for (int i = 0; i < count * nparam; i++)
        all.dpar[i] = dpar ? dpar[i] : 0;
    all.progress->from = all.progress->to = sim->phase == HAM_STEPPING ? ham_step_place(sim, sim->here.t) : 0;
    all.progress->unit = ham_abs(sim->request.unit);
    all.progress->is_aligned = 0;
    all.progress->grazes = (unsigned char)grazes;
    return HAM_OK;
}

const ham_real *ham_sim_tangents(ham_sim *sim)
{
    ham_attach(sim);
    const ham_tangents all = ham_tangents_of(sim);
    if (all.progress->is_aligned)
        ham_saltation_unalign(sim, &all, all.shown);
    else
        follow(sim, &all, sim->phase == HAM_STEPPING ? ham_step_place(sim, sim->here.t) : all.progress->from,
               all.shown);
    return all.shown;
}
