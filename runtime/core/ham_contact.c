/* Frictionless contact with any number of walls.
 *
 * At the start of every step, the forces that solve the complementarity problem of the accelerations pick an
 * independent set of loaded walls. Where a force and an acceleration are both 0, the series decides: a wall
 * whose force is about to turn negative is unloaded, and one whose gap is about to is loaded, the first in
 * order each time (Murty's rule). The forces that the caller sees are solved anew, with the least norm, so
 * they do not depend on which of several redundant walls were loaded. */
#include "ham_walls.h"

enum { PIVOTS_PER_WALL = 8 };

static int solve_forces_at(ham_sim *sim, const ham_walls *walls, const ham_point *at)
{
    ham_walls_measure(sim, walls, at);
    sim->model->contacts->acceleration(at, walls->accelerations);
    for (int c = 0; c < walls->lcp.n; c++) {
        walls->lcp.offset[c] = walls->accelerations[c].value;
        walls->lcp.slack[c] = HAM_LENIENCE * HAM_ROUNDING * walls->accelerations[c].size;
    }
    return ham_lcp_solve(&walls->lcp);
}

static void note_loads(ham_sim *sim, const ham_walls *walls)
{
    for (int w = 0; w < sim->model->nsurface; w++) {
        const int c = sim->model->watches[w].contact;
        sim->gauges[w].flags &= (unsigned char)~HAM_IS_LOADED;
        if (c >= 0 && walls->lcp.role[c] == HAM_LCP_BASIC)
            sim->gauges[w].flags |= HAM_IS_LOADED;
    }
}

static void seat(ham_sim *sim)
{
    const ham_walls walls = ham_walls_of(sim);
    ham_resting_seat(sim, ham_walls_solve_forces);
    if (ham_walls_choose(sim, &walls, HAM_IS_RESTING) > 0 && !solve_forces_at(sim, &walls, &sim->here))
        ham_walls_fail(sim, &walls);
    note_loads(sim, &walls);
}

static ham_outlook outlook_of(ham_sim *sim, const ham_walls *walls, int wall)
{
    const int c = sim->model->watches[wall].contact;
    ham_real slack;
    ham_lcp_residual(&walls->lcp, c, &slack);
    return ham_resting_outlook(sim, wall, slack, walls->response[(long)c * walls->lcp.n + c]);
}

static void pivot(ham_sim *sim, const ham_walls *walls, int wall)
{
    const int c = sim->model->watches[wall].contact;
    int is_possible = ++sim->pivots <= PIVOTS_PER_WALL * walls->lcp.n;
    if (sim->gauges[wall].flags & HAM_IS_LOADED) {
        walls->lcp.role[c] = HAM_LCP_IDLE;
        ham_lcp_factor(&walls->lcp);
    } else {
        is_possible &= ham_lcp_enter(&walls->lcp, c);
    }
    if (!is_possible)
        ham_walls_fail(sim, walls);
    note_loads(sim, walls);
}

static int review(ham_sim *sim)
{
    const ham_walls walls = ham_walls_of(sim);
    const int count = sim->model->nsurface;
    for (int w = 0; w < count; w++) {
        if (ham_walls_place(sim, w, HAM_IS_RESTING) < 0)
            continue;
        const ham_outlook view = outlook_of(sim, &walls, w);
        if (ham_outlook_is_wrong(&view)) {
            pivot(sim, &walls, w);
            return 0;
        }
    }
    sim->in_contact = 0;
    for (int w = 0; w < count; w++) {
        if (ham_walls_place(sim, w, HAM_IS_RESTING) < 0)
            continue;
        const ham_outlook view = outlook_of(sim, &walls, w);
        ham_resting_follow(sim, w, &view);
    }
    return 1;
}

static const ham_real *forces(ham_sim *sim, const ham_point *at, unsigned flag)
{
    const ham_walls walls = ham_walls_of(sim);
    if (sim->has_forces && flag == HAM_IS_RESTING)
        return walls.forces;
    sim->has_forces = flag == HAM_IS_RESTING;
    ham_clear(walls.forces, walls.lcp.n);
    if (ham_walls_choose(sim, &walls, flag) > 0 && solve_forces_at(sim, &walls, at)) {
        ham_lcp_least_norm(&walls.lcp, walls.projector);
        if (ham_all_finite(walls.lcp.z, walls.lcp.n))
            ham_copy(walls.forces, walls.lcp.z, walls.lcp.n);
    }
    return walls.forces;
}

static void push(ham_sim *sim, const ham_point *at, ham_real s, ham_real *dxdt)
{
    const ham_walls walls = ham_walls_of(sim);
    for (int c = 0; c < walls.lcp.n; c++)
        walls.probe[c] = ham_resting_force(sim, c, s);
    ham_walls_respond(sim, &walls, at, walls.probe);
    ham_add(dxdt, walls.kick, 1, sim->model->nstate);
}

const struct ham_contact_law ham_frictionless = {
    ham_impulse_strike, ham_impulse_absorb, ham_walls_hold, seat, review, ham_resting_announce, forces, push};
