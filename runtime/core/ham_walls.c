/* The response of the walls to forces, and the projection onto them.
 *
 * A row of the response is what the model answers to a unit impulse on that wall. Only the rows of closed
 * walls are ever asked for, and where the model says that they are constant, only once. */
#include "ham_walls.h"

enum { MOST_PROJECTIONS = 8 };

ham_walls ham_walls_of(ham_sim *sim)
{
    const int n = sim->model->contacts->count;
    const long square = (long)n * n;
    ham_real *const store = sim->contact_store;
    ham_walls walls;
    walls.lcp.n = n;
    walls.is_known = (unsigned char *)store;
    walls.lcp.role = (unsigned char *)(store + n);
    walls.lcp.offset = store + 2 * n;
    walls.lcp.slack = store + 3 * n;
    walls.lcp.z = store + 4 * n;
    walls.lcp.first = store + 5 * n;
    walls.lcp.ray = store + 6 * n;
    walls.forces = store + 7 * n;
    walls.probe = store + 8 * n;
    walls.accelerations = (ham_sized *)(store + 9 * n);
    walls.lcp.matrix = walls.response = store + 11 * n;
    walls.lcp.factor = walls.response + square;
    walls.projector = walls.lcp.factor + square;
    walls.kick = sim->work + 2 * sim->model->nstate;
    walls.shift = walls.kick + sim->model->nstate;
    return walls;
}

int ham_walls_choose(const ham_sim *sim, const ham_walls *walls, unsigned flags)
{
    int count = 0;
    for (int w = 0; w < sim->model->nsurface; w++) {
        const int c = sim->model->watches[w].contact;
        if (c < 0)
            continue;
        walls->lcp.role[c] = sim->gauges[w].flags & flags ? HAM_LCP_BASIC : HAM_LCP_ABSENT;
        count += walls->lcp.role[c] == HAM_LCP_BASIC;
    }
    return count;
}

void ham_walls_measure(ham_sim *sim, const ham_walls *walls, const ham_point *at)
{
    const ham_contacts *contacts = sim->model->contacts;
    for (int c = 0; c < contacts->count; c++) {
        walls->probe[c] = 0;
        walls->is_known[c] = sim->knows_response && walls->is_known[c];
    }
    sim->knows_response = (unsigned char)contacts->is_constant;
    for (int c = 0; c < contacts->count; c++) {
        if (walls->lcp.role[c] == HAM_LCP_ABSENT || walls->is_known[c])
            continue;
        walls->probe[c] = 1;
        contacts->respond(at, walls->probe, walls->kick, walls->shift,
                          walls->response + (long)c * contacts->count);
        walls->probe[c] = 0;
        walls->is_known[c] = 1;
    }
}

void ham_walls_respond(const ham_sim *sim, const ham_walls *walls, const ham_point *at,
                       const ham_real *impulse)
{
    sim->model->contacts->respond(at, impulse, walls->kick, walls->shift, walls->lcp.ray);
}

void ham_walls_fail(ham_sim *sim, const ham_walls *walls)
{
    for (int w = 0; w < sim->model->nsurface; w++) {
        const int c = sim->model->watches[w].contact;
        if (c >= 0 && walls->lcp.role[c] != HAM_LCP_ABSENT)
            ham_fail(sim, HAM_E_UNRESOLVED, w);
    }
}

void ham_walls_solve_forces(void *context, const ham_real *acceleration, ham_real *force)
{
    const ham_walls walls = ham_walls_of(context);
    ham_lcp_balance(&walls.lcp, acceleration, force);
}

/* Reads the resting walls' gaps or speeds into the offset. Returns the greatest that is beyond rounding,
 * which includes that of the first reading; or 0. */
static ham_real read_errors(ham_sim *sim, const ham_walls *walls, int of_speed, int is_first)
{
    ham_real greatest = 0;
    for (int w = 0; w < sim->model->nsurface; w++) {
        const int c = ham_walls_place(sim, w, HAM_IS_RESTING);
        if (c < 0 || walls->lcp.role[c] != HAM_LCP_BASIC)
            continue;
        ham_sized reading[2];
        sim->model->level(w, &sim->here, &reading[0], &reading[1]);
        const ham_real error = reading[of_speed].value;
        if (is_first)
            walls->lcp.slack[c] = HAM_ROUNDING * (reading[of_speed].size + ham_abs(error));
        walls->lcp.offset[c] = error;
        if (ham_abs(error) > (is_first ? 0 : HAM_LENIENCE * walls->lcp.slack[c]))
            greatest = ham_max(greatest, ham_abs(error));
    }
    return greatest;
}

static void correct(ham_sim *sim, const ham_walls *walls, const ham_real *move)
{
    ham_lcp_balance(&walls->lcp, walls->lcp.offset, walls->lcp.z);
    ham_walls_respond(sim, walls, &sim->here, walls->lcp.z);
    ham_resting_move(sim, move);
}

int ham_walls_hold(ham_sim *sim)
{
    const ham_walls walls = ham_walls_of(sim);
    ham_walls_choose(sim, &walls, HAM_IS_RESTING);
    ham_walls_measure(sim, &walls, &sim->here);
    ham_lcp_factor(&walls.lcp);
    const ham_real first = read_errors(sim, &walls, 0, 1);
    ham_real error = first;
    int is_far = 0;
    for (int i = 0; i < MOST_PROJECTIONS && error > 0; i++) {
        correct(sim, &walls, walls.shift);
        error = read_errors(sim, &walls, 0, 0);
        /* Walls that are nearly parallel need more rounds too, however short the step was. */
        is_far |= error > HAM_MATH(sqrt)(HAM_EPSILON) * first && !sim->model->contacts->is_constant;
    }
    if (first > 0 && !sim->model->contacts->is_constant)
        correct(sim, &walls, walls.shift); /* what a curved wall leaves may be well above its rounding */
    for (int i = 0; i < MOST_PROJECTIONS && read_errors(sim, &walls, 1, i == 0) > 0; i++)
        correct(sim, &walls, walls.kick);
    return is_far;
}
