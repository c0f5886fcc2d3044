/* A Taylor step of order p that follows a motion of rate r to full accuracy is well below p/(4 r). Steps that
 * are longer than that for the Jacobian's largest eigenvalue show that this mode has died out, and that they
 * sit at the edge of stability, near 0.4 p/r. The eigenvalue's size comes from the power method on
 * differences of the flow, so the model needs no Jacobian.
 *
 * At rest the steps are shorter than that, since they follow the ringing of the rounding errors to full
 * accuracy. */
#include "host/methods/stiffness.h"

#include "host/dense.h"
#include "host/heap.h"

#include <stdlib.h>

enum { FIRST_LOOK = 2000, ROUNDS = 24 };

static const double STIFF_SHARE_OF_ORDER = 0.25;
static const double NUDGE = 1e-7;
static const double RESTING_SHARE = 1e-10; /* of the state, by which a step moves it at rest */

/* The mean growth over the later rounds, which also holds for a complex pair. */
static double spectral_radius(const ham_model *model, const ham_point *at)
{
    const int n = model->nstate;
    double *rate = heap_allocate(n, 3 * sizeof *rate), *direction = rate + n, *moved = direction + n;
    const double distance = NUDGE * dense_norm(n, at->x) + sqrt(DBL_MIN);
    model->rhs(at, rate);
    for (int i = 0; i < n; i++)
        direction[i] = sin(1.0 + i * i); /* in no relation to any model */
    double growth = 0;
    for (int round = -ROUNDS; round < ROUNDS; round++) {
        const double length = dense_norm(n, direction);
        for (int i = 0; i < n; i++)
            moved[i] = at->x[i] + distance * direction[i] / length;
        model->rhs(&(ham_point){at->t, moved, at->par, at->mode}, direction);
        for (int i = 0; i < n; i++)
            direction[i] -= rate[i];
        if (round >= 0)
            growth += log(dense_norm(n, direction) / distance);
    }
    free(rate);
    return exp(growth / ROUNDS);
}

static bool is_at_rest(const ham_model *model, const ham_point *at, double step)
{
    double *rate = heap_allocate(model->nstate, sizeof *rate);
    model->rhs(at, rate);
    const double travel = step * dense_norm(model->nstate, rate);
    free(rate);
    return travel < RESTING_SHARE * dense_norm(model->nstate, at->x);
}

bool stiffness_noticed(stiffness_monitor *monitor, const ham_sim *sim, const double *par)
{
    const long steps = ham_sim_steps(sim);
    if (monitor->noticed || steps < 2 * monitor->steps + FIRST_LOOK)
        return false;
    /* A slow solution has no edge of stability. */
    if (sim->model->drains && sim->step.jets == sim->model->drains->jets)
        return false;
    const ham_point at = {ham_sim_time(sim), ham_sim_state(sim), par, sim->state.at.mode};
    monitor->steps = steps;
    const double step = ham_sim_last_step(sim);
    const double bound =
        is_at_rest(sim->model, &at, step) ? 1 : STIFF_SHARE_OF_ORDER * sim->model->jets->order;
    monitor->noticed = step * spectral_radius(sim->model, &at) > bound;
    return monitor->noticed;
}
