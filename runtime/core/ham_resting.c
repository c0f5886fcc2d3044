/* The life of a resting wall, from the end of its impacts to its lift-off.
 *
 * A wall rests if it is closed with no speed. If it is loaded, the jets hold it as a constraint, and the step
 * ends where its force crosses 0. If it is not, the first derivative of its gap that stands out from rounding
 * says whether it opens. With neither force nor opening, as a redundant wall, it stays in contact. The caller
 * hears of a change only once a step has been planned, when no more minds can change. */
#include "ham_resting.h"

#define REMNANT (1024 * HAM_EPSILON)

void ham_resting_begin(ham_gauge *gauge)
{
    gauge->flags = (unsigned char)((gauge->flags & ~HAM_IS_ENDED) | HAM_IS_ON | HAM_IS_RESTING);
    gauge->slack += 2 * ham_abs(gauge->level);
    gauge->speed_slack += HAM_LENIENCE * HAM_ROUNDING * ham_abs(gauge->speed);
}

void ham_resting_move(ham_sim *sim, const ham_real *move)
{
    const int n = sim->model->nstate;
    if (!ham_all_finite(move, n))
        return;
    for (int i = 0; i < n; i++) {
        if (move[i] != 0) {
            /* A remnant that each step renews would set a time scale of its own, and the steps would keep to
             * it. */
            const ham_real sum = sim->x[i] + move[i];
            sim->x[i] = ham_abs(sum) > REMNANT * ham_abs(move[i]) ? sum : 0;
            sim->x[n + i] = 0;
        }
    }
}

void ham_resting_seat(ham_sim *sim, ham_force_solver *solver)
{
    sim->has_news = 1;
    sim->has_forces = sim->keeps_series = sim->in_contact = 0;
    sim->pivots = 0;
    sim->request.solve_forces = solver;
    for (int w = 0; w < sim->model->nsurface; w++)
        sim->in_contact |= (sim->gauges[w].flags & HAM_IS_RESTING) != 0;
    if (sim->in_contact && sim->model->contacts->law->hold(sim))
        ham_step_restrain(sim);
}

ham_outlook ham_resting_outlook(ham_sim *sim, int wall, ham_real slack, ham_real response)
{
    const ham_model *model = sim->model;
    const int is_loaded = sim->gauges[wall].flags & HAM_IS_LOADED;
    ham_outlook view;
    view.slack = is_loaded ? slack / response : slack * sim->request.unit * sim->request.unit / 2;
    view.series = ham_survey_row(sim, model->nstate +
                                          (is_loaded ? model->nwatch + model->watches[wall].contact : wall));
    view.lead = ham_survey_leading(sim, view.series, is_loaded ? 0 : 2, view.slack);
    return view;
}

/* The accumulation that a wall was seated for may lie a little ahead. Its contact is announced then. */
static ham_real wait_for(const ham_gauge *gauge)
{
    return gauge->flags & HAM_IS_ANNOUNCED ? 0 : ham_rhythm_left(&gauge->rhythm);
}

void ham_resting_follow(ham_sim *sim, int wall, const ham_outlook *view)
{
    ham_gauge *gauge = &sim->gauges[wall];
    const int lead = view->lead;
    if (lead >= 0 && !(gauge->flags & HAM_IS_LOADED)) {
        gauge->flags &= (unsigned char)~HAM_IS_RESTING;
        gauge->lead = (unsigned char)lead;
        return;
    }
    sim->in_contact = 1;
    if (lead >= 0)
        ham_survey_cut(sim, wall, view->series + lead, sim->jets->order - lead, lead == 0 ? view->slack : 0);
    const ham_real wait = wait_for(gauge) / sim->request.unit;
    if (wait > 0 && wait < sim->to) {
        sim->to = wait;
        sim->cause = wall;
    }
}

ham_real ham_resting_force(ham_sim *sim, int contact, ham_real s)
{
    return ham_poly_value(ham_survey_row(sim, sim->model->nstate + sim->model->nwatch + contact),
                          sim->jets->order, s);
}

int ham_resting_announce(ham_sim *sim)
{
    if (sim->to == sim->from)
        return 0;
    for (int w = 0; w < sim->model->nsurface; w++) {
        ham_gauge *gauge = &sim->gauges[w];
        const int rests = (gauge->flags & HAM_IS_RESTING) != 0;
        if (rests == ((gauge->flags & HAM_IS_ANNOUNCED) != 0) || (rests && wait_for(gauge) > 0))
            continue;
        gauge->flags ^= HAM_IS_ANNOUNCED;
        ham_remember(sim);
        ham_meet(sim, HAM_MET_CONTACT, w);
        return ham_report(sim, rests ? HAM_CONTACT : HAM_LIFTOFF, w);
    }
    sim->has_news = 0;
    return 0;
}
