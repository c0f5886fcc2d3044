/* Impacts that concern several walls.
 *
 * Moreau's law: over the closed walls that are not opening, the impulses L solve
 *
 *     0 <= L,    0 <= (1 + e) u + W L,
 *
 * with one of the two 0 for each wall. The plastic finish takes e = 0 and the opening walls too, so that it
 * leaves none closing. */
#include "ham_walls.h"

enum {
    LEAST_MARKS = 2,     /* of a wall that shares another's accumulation */
    INTERVAL_SPREAD = 64 /* between two such walls */
};

static int choose_struck(const ham_sim *sim, const ham_walls *walls, int plastic)
{
    int count = ham_walls_choose(sim, walls, HAM_IS_ON);
    for (int w = 0; w < sim->model->nsurface && !plastic; w++) {
        const int c = ham_walls_place(sim, w, HAM_IS_ON);
        const ham_gauge *gauge = &sim->gauges[w];
        const int has_law =
            (sim->model->watches[w].flags & HAM_HAS_RESTITUTION) || (gauge->flags & HAM_IS_RESTING);
        if (c >= 0 && (gauge->speed > 0 || !has_law)) {
            walls->lcp.role[c] = HAM_LCP_ABSENT;
            count--;
        }
    }
    return count;
}

static int solve_impulses(ham_sim *sim, const ham_walls *walls, int plastic)
{
    const ham_model *model = sim->model;
    ham_walls_measure(sim, walls, &sim->here);
    for (int w = 0; w < model->nsurface; w++) {
        const int c = model->watches[w].contact;
        if (c < 0 || walls->lcp.role[c] == HAM_LCP_ABSENT)
            continue;
        const ham_gauge *gauge = &sim->gauges[w];
        const int rebounds = !plastic && gauge->speed < 0 && (model->watches[w].flags & HAM_HAS_RESTITUTION);
        const ham_real e = rebounds ? model->contacts->restitution(w, &sim->here) : 0;
        walls->lcp.offset[c] = (1 + e) * gauge->speed;
        walls->lcp.slack[c] = gauge->speed_slack / 2;
    }
    return ham_lcp_solve(&walls->lcp) && ham_all_finite(walls->lcp.z, walls->lcp.n);
}

static ham_real own_response(const ham_walls *walls, int c)
{
    return walls->response[(long)c * walls->lcp.n + c];
}

/* What the impulses leave of a speed is rounding up to the size of their terms. A resting wall also feels the
 * rounding of their directions, which the kinetic energy measures. */
static void widen_slacks(ham_sim *sim, const ham_walls *walls)
{
    ham_real hardest = 0;
    for (int c = 0; c < walls->lcp.n; c++)
        if (walls->lcp.z[c] > 0)
            hardest = ham_max(hardest, walls->lcp.z[c] * HAM_MATH(sqrt)(own_response(walls, c)));
    for (int w = 0; w < sim->model->nsurface; w++) {
        const int c = sim->model->watches[w].contact;
        ham_real slack = 0;
        if (c < 0 || walls->lcp.role[c] == HAM_LCP_ABSENT)
            continue;
        ham_lcp_residual(&walls->lcp, c, &slack);
        if (sim->gauges[w].flags & HAM_IS_RESTING)
            slack += HAM_ROUNDING * hardest * HAM_MATH(sqrt)(own_response(walls, c));
        sim->gauges[w].speed_slack = ham_max(sim->gauges[w].speed_slack, slack);
    }
}

static int mark_struck(ham_sim *sim, const ham_walls *walls)
{
    int count = 0;
    for (int w = 0; w < sim->model->nsurface; w++) {
        const int c = sim->model->watches[w].contact;
        ham_gauge *gauge = &sim->gauges[w];
        if (c < 0 || walls->lcp.z[c] <= 0 ||
            walls->lcp.z[c] * own_response(walls, c) <= gauge->speed_slack / HAM_LENIENCE)
            continue;
        gauge->flags |= HAM_IS_STRUCK;
        if (++count > 1)
            ham_meet(sim, HAM_MET_JOINT_IMPACT, w);
        if ((sim->model->watches[w].flags & HAM_HAS_GIVEN) && gauge->speed < 0 &&
            !sim->model->given(w, &sim->here))
            ham_meet(sim, HAM_MET_BROKEN_GIVEN, w);
    }
    return count;
}

int ham_impulse_strike(ham_sim *sim, int wall, int plastic)
{
    const ham_walls walls = ham_walls_of(sim);
    const int n = sim->model->nstate;
    const int has_own_map = !plastic && (sim->model->watches[wall].flags & HAM_HAS_RESTITUTION);
    if (choose_struck(sim, &walls, plastic) == 1 && has_own_map)
        return 0;
    if (!solve_impulses(sim, &walls, plastic)) {
        /* Redundant walls with different restitutions may ask for the impossible. */
        if (!plastic)
            return ham_impulse_strike(sim, wall, 1);
        ham_walls_fail(sim, &walls);
        return 1;
    }
    widen_slacks(sim, &walls);
    ham_lcp_least_norm(&walls.lcp, walls.projector);
    if (mark_struck(sim, &walls) == 1 && has_own_map && (sim->gauges[wall].flags & HAM_IS_STRUCK)) {
        sim->gauges[wall].flags &= (unsigned char)~HAM_IS_STRUCK;
        return 0;
    }
    if (sim->follower)
        sim->follower->jump(sim, -1);
    if (sim->failure)
        return 1;
    ham_remember(sim);
    ham_walls_respond(sim, &walls, &sim->here, walls.lcp.z);
    ham_add(walls.kick, sim->x, 1, n);
    ham_instant_jump(sim, walls.kick);
    ham_gauges_renew(sim, HAM_E_MAP);
    sim->has_news = 1;
    return 1;
}

/* Holding spreads one wall's rounding to its neighbours, whose own may be far finer, as that of y >= 0 is. */
static void forgive_hold(ham_sim *sim)
{
    const ham_walls walls = ham_walls_of(sim);
    for (int w = 0; w < sim->model->nsurface; w++) {
        const int c = ham_walls_place(sim, w, HAM_IS_ON);
        ham_gauge *gauge = &sim->gauges[w];
        ham_sized level, speed;
        sim->model->level(w, &sim->here, &level, &speed);
        gauge->slack = ham_max(gauge->slack, 2 * ham_abs(level.value - gauge->level));
        if (c >= 0 && walls.lcp.role[c] == HAM_LCP_BASIC)
            gauge->speed_slack = ham_max(gauge->speed_slack, 2 * ham_abs(speed.value));
    }
}

/* Walls that are struck without end have no speed left in the limit, whatever the impacts in between. */
void ham_impulse_absorb(ham_sim *sim, int wall)
{
    const ham_real interval = sim->gauges[wall].rhythm.interval;
    /* Accumulations may themselves accumulate, in any pattern, as in the bottom of a wedge. */
    const ham_real moment = INTERVAL_SPREAD * HAM_ROUNDING * sim->longest_flight;
    for (int w = 0; w < sim->model->nsurface; w++) {
        const ham_rhythm *rhythm = &sim->gauges[w].rhythm;
        const int shares = rhythm->marks >= LEAST_MARKS && rhythm->age <= interval &&
                           rhythm->interval <= INTERVAL_SPREAD * interval;
        const int is_nested = rhythm->age <= moment && rhythm->interval <= moment;
        if (sim->model->watches[w].contact >= 0 && (w == wall || shares || is_nested))
            ham_resting_begin(&sim->gauges[w]);
    }
    ham_walls_hold(sim);
    forgive_hold(sim);
    ham_instant_jump(sim, sim->x);
    ham_gauges_renew(sim, HAM_E_MAP);
}
