/* What can be read from a run between two calls. Nothing here changes the trajectory. */
#include "ham_parts.h"

ham_real ham_sim_time(const ham_sim *sim)
{
    return sim->here.t;
}

const ham_real *ham_sim_state(const ham_sim *sim)
{
    return sim->store;
}

const ham_real *ham_sim_state_before(const ham_sim *sim)
{
    return sim->store + 4 * sim->model->nstate;
}

const ham_point *ham_sim_point(ham_sim *sim)
{
    ham_attach(sim);
    return &sim->here;
}

static const ham_real *forces(ham_sim *sim, const ham_point *at, unsigned flag)
{
    return sim->model->contacts ? sim->model->contacts->law->forces(sim, at, flag) : 0;
}

void ham_sim_quantities(ham_sim *sim, ham_real *values)
{
    const ham_point *at = ham_sim_point(sim);
    sim->model->quantities(at, forces(sim, at, HAM_IS_RESTING), values);
}

void ham_sim_quantities_before(ham_sim *sim, ham_real *values)
{
    ham_point at = *ham_sim_point(sim);
    at.x = sim->before;
    sim->model->quantities(&at, forces(sim, &at, HAM_IS_ANNOUNCED), values);
}

ham_real ham_sim_force(ham_sim *sim, int surface)
{
    const int contact = sim->model->watches[surface].contact;
    return contact < 0 ? 0 : forces(sim, ham_sim_point(sim), HAM_IS_RESTING)[contact];
}

long ham_sim_steps(const ham_sim *sim)
{
    return sim->steps;
}

int ham_sim_continues(const ham_sim *sim)
{
    return sim->continues;
}

ham_event ham_sim_event(const ham_sim *sim)
{
    const ham_event event = {(ham_event_kind)sim->event_kind, sim->event_surface};
    return event;
}

unsigned ham_sim_met(const ham_sim *sim)
{
    return sim->met;
}

int ham_sim_met_where(const ham_sim *sim, unsigned flag)
{
    for (int place = 0; place < HAM_MET_KINDS; place++)
        if (flag == 1U << place && (sim->met & flag))
            return sim->met_where[place];
    return -1;
}

int ham_sim_blames(const ham_sim *sim, int watch)
{
    const ham_gauge *gauges = (const ham_gauge *)(sim->store + ((const ham_real *)sim->gauges - sim->x));
    return (gauges[watch].flags & HAM_IS_BLAMED) != 0;
}
