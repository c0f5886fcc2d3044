/* Tangents along the smooth parts of the motion.
 *
 * The variational jets are expanded at points of the run's own series, once for each tangent. They have their
 * own step control, since tangents may oscillate where the state is at rest. Contact keeps only what is
 * tangent to the loaded walls. */
#include "sensitivity/variational.h"

#include "contact/delassus.h"
#include "sensitivity/friction.h"

/* Puts the tangents on the loaded walls, and leaves those factored for the jets. */
static void project_tangents(const ham_tangents *all, const ham_point *at)
{
    const ham_model *model = ham_model_of(all->state);
    const ham_lcp *lcp = &all->contacts->lcp;
    ham_delassus_choose(all->contacts, all->state, HAM_LOADED);
    ham_delassus_find(all->contacts, all->state, at);
    ham_lcp_factor(lcp);
    /* With friction, the law takes the velocities back. */
    for (int i = 0; i < 2 * all->count; i += model->contacts->frictions ? 2 : 1) {
        const int which = i / 2, of_rate = i % 2;
        const ham_tangent along = ham_tangent_at(all, which, 0);
        for (int c = 0; c < lcp->n; c++)
            if (lcp->role[c] == HAM_LCP_BASIC)
                lcp->offset[c] = (of_rate ? model->variations->rate
                                          : model->variations->value)(ham_wall_of(all->state, c), at, &along);
        ham_lcp_balance(lcp, lcp->offset, lcp->z);
        const ham_real *jump = ham_delassus_respond(all->contacts, all->state, at, lcp->z);
        ham_add(all->dx + (long)which * model->nstate, of_rate ? jump : jump + model->nstate, 1,
                model->nstate);
    }
    const ham_friction_variations *friction = model->variations->friction;
    ham_tangent_projection *const project =
        friction ? friction->law->project : model->contacts->law->project_tangent;
    for (int which = 0; which < all->count && project; which++) {
        const ham_tangent along = ham_tangent_at(all, which, 0);
        project(all->contacts, all->state, at, &along, all->dx + (long)which * model->nstate);
    }
}

/* Returns the least reach among the tangents. */
static ham_real expand_tangents(const ham_tangents *all, ham_request *request)
{
    const ham_model *model = ham_model_of(all->state);
    const int in_contact = all->contacts->is_any_held;
    const ham_jets *jets = in_contact ? model->variations->contact_jets : model->variations->jets;
    const int first_row = model->nstate + model->nfunction + (in_contact ? model->contacts->count : 0);
    ham_real least = HAM_INFINITY;
    ham_real *row = all->rows;
    for (int which = 0; which < all->count; which++) {
        request->tangent = ham_tangent_at(all, which, 0);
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

static void plan_tangent_step(const ham_tangents *all)
{
    ham_tangent_progress *progress = all->progress;
    const ham_real run_unit = ham_abs(all->step->request.unit);
    ham_request request = all->step->request;
    request.at = ham_step_point(all->step, ham_model_of(all->state)->nstate, progress->from, all->x);
    if (all->contacts->is_any_held)
        project_tangents(all, &request.at);
    progress->unit = ham_min(HAM_LONGEST_STEP / HAM_LONG_STEP * progress->unit, run_unit);
    for (; progress->unit >= HAM_TINY; progress->unit *= HAM_RETRY_SHRINK) {
        request.unit = progress->unit * all->state->direction;
        const ham_real reach = expand_tangents(all, &request);
        progress->to = progress->from + ham_min(reach, 2 * HAM_LONGEST_STEP) * (progress->unit / run_unit);
        if (reach > 0)
            break;
    }
    progress->overflows |= !(progress->to > progress->from);
}

static void sum_tangents(const ham_tangents *all, ham_real s, ham_real *dx)
{
    const ham_tangent_progress *progress = all->progress;
    const ham_real place = (s - progress->from) * (ham_abs(all->step->request.unit) / progress->unit);
    const ham_real *row = all->rows;
    for (long i = 0; i < (long)all->count * ham_model_of(all->state)->nstate; i++, row += all->order + 1) {
        const ham_real value = row[0] + place * ham_poly_value(row + 1, all->order - 1, place);
        dx[i] = ham_abs(value) < HAM_TINY ? 0 : value;
    }
}

void ham_variational_follow(const ham_tangents *all, ham_real s, ham_real *dx)
{
    ham_tangent_progress *progress = all->progress;
    const int values = all->count * ham_model_of(all->state)->nstate;
    while (s > progress->to && !progress->overflows) {
        if (progress->to > progress->from)
            sum_tangents(all, progress->to, all->dx);
        progress->from = progress->to;
        plan_tangent_step(all);
    }
    if (s > progress->from && s <= progress->to)
        sum_tangents(all, s, dx);
    else
        for (int i = 0; i < values; i++)
            dx[i] = progress->overflows ? HAM_NAN : all->dx[i];
    progress->overflows |= !ham_all_finite(dx, values);
}

ham_real ham_variational_slope(const ham_tangents *all, int which, int variable, ham_real s)
{
    const ham_tangent_progress *progress = all->progress;
    if (progress->to == progress->from)
        plan_tangent_step(all);
    const ham_real place = (s - progress->from) * (ham_abs(all->step->request.unit) / progress->unit);
    const ham_real *row =
        all->rows + ((long)which * ham_model_of(all->state)->nstate + variable) * (all->order + 1);
    return ham_poly_slope(row, all->order, place) / (progress->unit * all->state->direction);
}
