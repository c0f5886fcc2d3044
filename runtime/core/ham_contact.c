/* Frictionless contact.
 *
 * A wall rests if it is closed with no speed. At the start of every step, the forces that solve the
 * complementarity problem of the accelerations pick an independent set of loaded walls, which the jets then
 * hold as constraints at every order. Where a force and an acceleration are both 0, the series decides: a
 * wall whose force is about to turn negative is unloaded, and one whose gap is about to is loaded, the first
 * in order each time (Murty's rule). A resting wall whose gap is about to open is released. One with neither
 * force nor opening, as a redundant wall, stays in contact. The forces that the caller sees are solved anew,
 * with the least norm, so they do not depend on which of several redundant walls were loaded. */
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
    return sim->model->contacts->law->solve(&walls->lcp);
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
    sim->has_news = 1;
    sim->has_forces = sim->keeps_series = 0;
    sim->pivots = 0;
    sim->request.solve_forces = ham_walls_solve_forces;
    sim->in_contact = ham_walls_choose(sim, &walls, HAM_IS_RESTING) > 0;
    if (sim->in_contact) {
        /* At rest nothing else bounds the steps, and the rounding of the forces grows with their square. */
        if (ham_walls_hold(sim) > 1 && sim->request.tolerance <= HAM_LENIENCE * HAM_EPSILON)
            sim->request.unit /= 4;
        ham_walls_choose(sim, &walls, HAM_IS_RESTING);
        if (!solve_forces_at(sim, &walls, &sim->here))
            ham_walls_fail(sim, &walls);
    }
    note_loads(sim, &walls);
}

typedef struct {
    const ham_real *series; /* of the force on a loaded wall, else of the gap */
    ham_real slack;
    int lead; /* its first coefficient that is not rounding, or -1 */
} outlook;

static outlook outlook_of(ham_sim *sim, const ham_walls *walls, int wall)
{
    const ham_model *model = sim->model;
    const int c = model->watches[wall].contact;
    const int is_loaded = sim->gauges[wall].flags & HAM_IS_LOADED;
    outlook view;
    ham_lcp_residual(&walls->lcp, c, &view.slack);
    if (is_loaded)
        view.slack /= walls->response[(long)c * walls->lcp.n + c];
    else
        view.slack *= sim->request.unit * sim->request.unit / 2;
    view.series = ham_survey_row(sim, model->nstate + (is_loaded ? model->nwatch + c : wall));
    view.lead = ham_survey_leading(sim, view.series, is_loaded ? 0 : 2, view.slack);
    return view;
}

static void pivot(ham_sim *sim, const ham_walls *walls, int wall)
{
    const int c = sim->model->watches[wall].contact;
    int is_possible = ++sim->pivots <= PIVOTS_PER_WALL * walls->lcp.n;
    if (sim->gauges[wall].flags & HAM_IS_LOADED) {
        walls->lcp.role[c] = HAM_LCP_IDLE;
        ham_lcp_factor(&walls->lcp);
    } else {
        is_possible &= sim->model->contacts->law->enter(&walls->lcp, c);
    }
    if (!is_possible)
        ham_walls_fail(sim, walls);
    note_loads(sim, walls);
}

/* The accumulation that a wall was seated for may lie a little ahead. Its contact is announced then. */
static ham_real wait_for(const ham_gauge *gauge)
{
    return gauge->flags & HAM_IS_ANNOUNCED ? 0 : ham_rhythm_left(&gauge->rhythm);
}

static void follow_outlook(ham_sim *sim, int wall, outlook view)
{
    ham_gauge *gauge = &sim->gauges[wall];
    if (view.lead >= 0 && !(gauge->flags & HAM_IS_LOADED)) {
        gauge->flags &= (unsigned char)~HAM_IS_RESTING;
        gauge->lead = (unsigned char)view.lead;
        return;
    }
    sim->in_contact = 1;
    if (view.lead >= 0)
        ham_survey_cut(sim, wall, view.series + view.lead, sim->jets->order - view.lead,
                       view.lead == 0 ? view.slack : 0);
    const ham_real wait = wait_for(gauge) / sim->request.unit;
    if (wait > 0 && wait < sim->to) {
        sim->to = wait;
        sim->cause = wall;
    }
}

static int review(ham_sim *sim)
{
    const ham_walls walls = ham_walls_of(sim);
    const int count = sim->model->nsurface;
    for (int w = 0; w < count; w++) {
        if (ham_walls_place(sim, w, HAM_IS_RESTING) < 0)
            continue;
        const outlook view = outlook_of(sim, &walls, w);
        if (view.lead >= 0 && view.series[view.lead] < 0) {
            pivot(sim, &walls, w);
            return 0;
        }
    }
    sim->in_contact = 0;
    for (int w = 0; w < count; w++)
        if (ham_walls_place(sim, w, HAM_IS_RESTING) >= 0)
            follow_outlook(sim, w, outlook_of(sim, &walls, w));
    return 1;
}

static int announce(ham_sim *sim)
{
    if (sim->to == sim->from)
        return 0;
    for (int w = 0; w < sim->model->nsurface; w++) {
        ham_gauge *gauge = &sim->gauges[w];
        const int rests = (gauge->flags & HAM_IS_RESTING) != 0;
        if (rests == ((gauge->flags & HAM_IS_ANNOUNCED) != 0) || (rests && wait_for(gauge) > 0))
            continue;
        gauge->flags ^= HAM_IS_ANNOUNCED;
        ham_copy(sim->before, sim->x, sim->model->nstate);
        ham_meet(sim, HAM_MET_CONTACT, w);
        return ham_report(sim, rests ? HAM_CONTACT : HAM_LIFTOFF, w);
    }
    sim->has_news = 0;
    return 0;
}

static const ham_real *forces(ham_sim *sim, const ham_point *at, unsigned flag)
{
    const ham_walls walls = ham_walls_of(sim);
    if (sim->has_forces && flag == HAM_IS_RESTING)
        return walls.forces;
    sim->has_forces = flag == HAM_IS_RESTING;
    ham_clear(walls.forces, walls.lcp.n);
    if (ham_walls_choose(sim, &walls, flag) > 0 && solve_forces_at(sim, &walls, at)) {
        if (sim->model->contacts->law->least_norm)
            sim->model->contacts->law->least_norm(&walls.lcp, walls.projector);
        if (ham_all_finite(walls.lcp.z, walls.lcp.n))
            ham_copy(walls.forces, walls.lcp.z, walls.lcp.n);
    }
    return walls.forces;
}

static void push(ham_sim *sim, const ham_point *at, ham_real s, ham_real *dxdt)
{
    const ham_model *model = sim->model;
    const ham_walls walls = ham_walls_of(sim);
    for (int c = 0; c < walls.lcp.n; c++) {
        sim->jets->row(sim->series, model->nstate + model->nwatch + c, sim->polynomials);
        walls.probe[c] = ham_poly_value(sim->polynomials, sim->jets->order, s);
    }
    ham_walls_respond(sim, &walls, at, walls.probe);
    for (int i = 0; i < model->nstate; i++)
        dxdt[i] += walls.kick[i];
}

const struct ham_contact_law ham_frictionless = {
    ham_impulse_strike, ham_impulse_absorb, ham_walls_hold,    seat, review, announce, forces, push,
    ham_lcp_solve,      ham_lcp_enter,      ham_lcp_least_norm};

static int solve_alone(const ham_lcp *lcp)
{
    ham_lcp_factor(lcp);
    const int responds = lcp->role[0] == HAM_LCP_BASIC;
    ham_lcp_relax(lcp);
    return responds || lcp->offset[0] >= -lcp->slack[0];
}

static int enter_alone(const ham_lcp *lcp, int row)
{
    lcp->role[row] = HAM_LCP_BASIC;
    ham_lcp_factor(lcp);
    return 1;
}

const struct ham_contact_law ham_frictionless_alone = {ham_impulse_strike_alone,
                                                       ham_impulse_absorb,
                                                       ham_walls_hold,
                                                       seat,
                                                       review,
                                                       announce,
                                                       forces,
                                                       push,
                                                       solve_alone,
                                                       enter_alone,
                                                       0};
