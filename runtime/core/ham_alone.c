/* Frictionless contact where a model has a single wall. The law is that of ham_contact.c, but the
 * complementarity problem is one division, which is faster and saves a small processor 2 KiB. */
#include "ham_resting.h"

enum { MOST_PROJECTIONS = 8, MOST_PIVOTS = 2 };

static int find_wall(const ham_sim *sim)
{
    int wall = 0;
    while (sim->model->watches[wall].contact < 0)
        wall++;
    return wall;
}

static ham_real *kick_of(const ham_sim *sim)
{
    return sim->work + 2 * sim->model->nstate;
}

/* Leaves the kick in the working space, followed by the shift. Returns what it does to the wall's speed. */
static ham_real respond(const ham_sim *sim, const ham_point *at, ham_real impulse)
{
    ham_real speed;
    sim->model->contacts->respond(at, &impulse, kick_of(sim), kick_of(sim) + sim->model->nstate, &speed);
    return speed;
}

static int hold(ham_sim *sim)
{
    int rounds = 0;
    for (int of_speed = 0; of_speed < 2; of_speed++) {
        ham_real slack = 0;
        for (int count = 0; count < MOST_PROJECTIONS; count++) {
            ham_sized reading[2];
            sim->model->level(find_wall(sim), &sim->here, &reading[0], &reading[1]);
            const ham_real error = reading[of_speed].value;
            if (!(ham_abs(error) > 0))
                break;
            respond(sim, &sim->here, -error / respond(sim, &sim->here, 1));
            ham_resting_move(sim, kick_of(sim) + (of_speed ? 0 : sim->model->nstate));
            if (ham_abs(error) <= slack) /* corrected all the same, since the slack is generous */
                break;
            slack += HAM_LENIENCE * HAM_ROUNDING * (reading[of_speed].size + ham_abs(error));
            rounds += !of_speed;
        }
    }
    return rounds > 1;
}

static void absorb(ham_sim *sim, int wall)
{
    ham_resting_begin(&sim->gauges[wall]);
    hold(sim);
    ham_instant_jump(sim, sim->x);
    ham_gauges_renew(sim, HAM_E_MAP);
}

static int strike(ham_sim *sim, int wall, int plastic)
{
    if (!plastic && (sim->model->watches[wall].flags & HAM_HAS_RESTITUTION))
        return 0;
    sim->gauges[wall].flags |= HAM_IS_STRUCK;
    sim->has_news = 1;
    ham_remember(sim);
    absorb(sim, wall);
    return 1;
}

static void solve_force(void *context, const ham_real *acceleration, ham_real *force)
{
    const ham_sim *sim = context;
    *force = sim->gauges[find_wall(sim)].flags & HAM_IS_LOADED ? -*acceleration / sim->alone.response : 0;
}

static const ham_real *forces(ham_sim *sim, const ham_point *at, unsigned flag)
{
    sim->alone.force = 0;
    if (sim->gauges[find_wall(sim)].flags & flag) {
        ham_sized acceleration;
        sim->model->contacts->acceleration(at, &acceleration);
        sim->alone.response = respond(sim, at, 1);
        sim->alone.slack = 2 * HAM_LENIENCE * HAM_ROUNDING * acceleration.size;
        if (sim->alone.response > 0 && acceleration.value < 0)
            sim->alone.force = -acceleration.value / sim->alone.response;
    }
    return &sim->alone.force;
}

static void seat(ham_sim *sim)
{
    ham_gauge *gauge = &sim->gauges[find_wall(sim)];
    ham_resting_seat(sim, solve_force);
    gauge->flags &= (unsigned char)~HAM_IS_LOADED;
    if (*forces(sim, &sim->here, HAM_IS_RESTING) > 0)
        gauge->flags |= HAM_IS_LOADED;
}

static int review(ham_sim *sim)
{
    const int wall = find_wall(sim);
    const ham_outlook view = ham_resting_outlook(sim, wall, sim->alone.slack, sim->alone.response);
    if (ham_outlook_is_wrong(&view)) {
        sim->gauges[wall].flags ^= HAM_IS_LOADED;
        if (++sim->pivots > MOST_PIVOTS || !(sim->alone.response > 0))
            ham_fail(sim, HAM_E_UNRESOLVED, wall);
        return 0;
    }
    sim->in_contact = 0;
    ham_resting_follow(sim, wall, &view);
    return 1;
}

static void push(ham_sim *sim, const ham_point *at, ham_real s, ham_real *dxdt)
{
    respond(sim, at, ham_resting_force(sim, 0, s));
    ham_add(dxdt, kick_of(sim), 1, sim->model->nstate);
}

const struct ham_contact_law ham_frictionless_alone = {
    strike, absorb, hold, seat, review, ham_resting_announce, forces, push};
