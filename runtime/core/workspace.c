/* One list, HAM_ARRAYS, gives both the size of the store and the place of each array in it. */
#include "workspace.h"

#include "crowd.h"
#include "invariant.h"

#include <stdint.h>
#include <string.h>

typedef struct {
    int ncontact, order, series;
} dimensions;

static dimensions dimensions_of(const ham_model *model)
{
    const ham_jets *in_flight = model->jets,
                   *in_contact = model->contacts ? model->contacts->jets : in_flight;
    dimensions most;
    most.ncontact = model->contacts ? model->contacts->count : 0;
    most.order = in_flight->order > in_contact->order ? in_flight->order : in_contact->order;
    most.series = in_flight->size > in_contact->size ? in_flight->size : in_contact->size;
    if (model->drains) {
        const int order = model->drains->jets->order;
        most.order = order > most.order ? order : most.order;
        most.series = model->drains->size;
    }
    return most;
}

long ham_store_size(const ham_model *model)
{
    const dimensions most = dimensions_of(model);
    const ham_frictions *frictions = model->contacts ? model->contacts->frictions : 0;
    return HAM_STORE_SIZE(model->nstate, model->nparam, model->nfunction, most.ncontact, most.order,
                          most.series) +
           (frictions ? HAM_FRICTION_SIZE(frictions->count, most.ncontact, most.order) : 0) +
           (ham_has_crowd(model) ? model->crowd->law->size(model) : 0);
}

long ham_method_size(const ham_jets *method)
{
    return method->size + 3L * (method->order + 1);
}

void ham_workspace_place_series(ham_sim *sim)
{
    ham_step *step = &sim->step;
    step->series = step->by_method ? sim->method_store : ham_workspace_own_series(sim);
    step->polynomials = step->by_method ? sim->method_store + step->jets->size : sim->own_polynomials;
    step->request.context = step->by_method ? sim->method_context : &sim->contacts;
}

/* Vectors that straddle cache lines slow a step by up to a half. A copy of a run may lie otherwise than the
 * original did, and its series then moves. */
static void align_series(ham_sim *sim, int size)
{
    const int shift = (int)((0 - (uintptr_t)sim->own_series) % HAM_CACHE_LINE / sizeof(ham_real));
    if (shift != sim->series_shift)
        memmove(sim->own_series + shift, sim->own_series + sim->series_shift,
                (size_t)size * sizeof(ham_real));
    sim->series_shift = shift;
}

long ham_workspace_lay_out(ham_sim *sim)
{
    const ham_model *model = ham_known(sim->model);
    const dimensions most = dimensions_of(model);
    ham_real *next = sim->store;
    HAM_ASSERT(model->nmode <= HAM_MOST_MODES(model->nfunction, most.ncontact));
#define HAM_PLACE(member, length) sim->member = (void *)((next += (length)) - (length));
    HAM_ARRAYS(HAM_PLACE, model->nstate, model->nparam, model->nfunction, most.ncontact, most.order,
               most.series)
#undef HAM_PLACE
    sim->attached = sim;
    sim->contacts.count = most.ncontact;
    sim->contacts.lcp.n = model->contacts ? most.ncontact - model->contacts->nswitch : 0;
    if (ham_has_crowd(model))
        model->crowd->law->attach(sim, next);
    else if (!HAM_SMALL)
        align_series(sim, most.series);
    sim->state.at.x = sim->x;
    sim->step.request.at.x = sim->step.base;
    sim->state.at.par = sim->step.request.at.par = sim->par_in_force;
    sim->state.at.mode = sim->step.request.at.mode = sim->mode;
    ham_workspace_place_series(sim);
    return next - sim->store;
}
