/* What can be read from a run between two calls. Nothing here changes the trajectory. */
#include "contact/rough.h"
#include "crowd.h"
#include "workspace.h"

/* In a crowd, the run numbers only the walls that it follows. */
static int as_written(const ham_sim *sim, int function)
{
    return ham_has_crowd(sim->model) ? sim->model->crowd->law->wall_of(sim, function) : function;
}

static int as_followed(const ham_sim *sim, int function)
{
    return ham_has_crowd(sim->model) ? sim->model->crowd->law->slot_of(sim, function) : function;
}

ham_real ham_sim_time(const ham_sim *sim)
{
    return sim->shown_time;
}

const ham_real *ham_sim_state(const ham_sim *sim)
{
    return sim->store;
}

const ham_real *ham_sim_state_before(const ham_sim *sim)
{
    return ham_workspace_find(sim, sim->before);
}

const ham_point *ham_sim_point(ham_sim *sim)
{
    ham_workspace_attach(sim);
    return &sim->state.at;
}

static const ham_real *contact_forces(ham_sim *sim, const ham_point *at, int as_reported)
{
    const ham_contacts *contacts = sim->model->contacts;
    return contacts ? contacts->law->forces(&sim->contacts, &sim->state, at, as_reported) : 0;
}

static const ham_real *forces_for_quantities(ham_sim *sim, const ham_point *at, int as_reported)
{
    return sim->model->contacts && sim->model->contacts->is_shown ? contact_forces(sim, at, as_reported) : 0;
}

void ham_sim_quantities(ham_sim *sim, ham_real *values)
{
    ham_point at = *ham_sim_point(sim);
    at.t = sim->shown_time;
    sim->model->quantities(&at, forces_for_quantities(sim, &sim->state.at, 0), values);
}

void ham_sim_quantities_before(ham_sim *sim, ham_real *values)
{
    ham_point at = *ham_sim_point(sim);
    at.t = sim->shown_time;
    at.x = sim->before;
    sim->model->quantities(&at, forces_for_quantities(sim, &at, 1), values);
}

/* In a corner, a wall's force is the sum of those of its pieces. */
ham_real ham_sim_force(ham_sim *sim, int surface)
{
    const ham_model *model = sim->model;
    const ham_event_function *corners = model->functions + ham_first_corner(model);
    surface = as_followed(sim, surface);
    if ((ham_has_crowd(model) && surface < 0) || model->functions[surface].contact < 0)
        return 0;
    const ham_real *forces = contact_forces(sim, ham_sim_point(sim), 0);
    ham_real sum = forces[model->functions[surface].contact];
    for (int i = 0; i < model->ncorner; i++)
        if (corners[i].wall == surface)
            sum += forces[corners[i].contact];
    return sum;
}

void ham_sim_friction(ham_sim *sim, ham_real *forces)
{
    const ham_frictions *all = sim->model->contacts ? sim->model->contacts->frictions : 0;
    if (!all)
        return;
    const ham_real *by_contact = contact_forces(sim, ham_sim_point(sim), 0);
    ham_clear(forces, all->ncolumn);
    for (const ham_friction *each = all->each; each < all->each + all->count; each++)
        ham_add(forces + each->column, by_contact + each->row, 1, each->dimension);
}

long ham_sim_steps(const ham_sim *sim)
{
    return sim->step.count;
}

ham_real ham_sim_last_step(const ham_sim *sim)
{
    return sim->step.last;
}

int ham_sim_continues(const ham_sim *sim)
{
    return sim->step.continues;
}

int ham_sim_is_in_contact(const ham_sim *sim)
{
    return sim->contacts.is_any_held;
}

ham_event ham_sim_event(const ham_sim *sim)
{
    ham_event event = sim->queue.last;
    event.surface = as_written(sim, event.surface);
    return event;
}

static const struct ham_friction_state *friction_state(const ham_sim *sim)
{
    return sim->model->contacts && sim->model->contacts->frictions
               ? ham_workspace_find(sim, ham_rough_state(&sim->contacts))
               : 0;
}

unsigned ham_sim_met(const ham_sim *sim)
{
    return sim->met | (friction_state(sim) ? friction_state(sim)->met : 0);
}

int ham_sim_met_where(const ham_sim *sim, unsigned flag)
{
    for (int place = 0; place < HAM_MET_KINDS; place++)
        if (flag == 1U << place && (ham_sim_met(sim) & flag))
            return place < HAM_MET_BY_RUN
                       ? (flag == HAM_MET_BROKEN_ASSUMPTION ? sim->met_where[place]
                                                            : as_written(sim, sim->met_where[place]))
                       : friction_state(sim)->met_where[place - HAM_MET_BY_RUN];
    return -1;
}

int ham_sim_blames(const ham_sim *sim, int function)
{
    function = as_followed(sim, function);
    return function >= 0 && ((const unsigned char *)ham_workspace_find(sim, sim->is_blamed))[function];
}
