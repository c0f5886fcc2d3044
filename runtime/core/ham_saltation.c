/* Tangents across jumps.
 *
 * A neighbouring motion meets a surface later by dt = -dh/h'. Moving each tangent along the flow by its dt
 * aligns it with the event, the map's derivative takes it across, and the new flow takes it back to equal
 * times. That is the saltation matrix in three factors. Tangents stay aligned for the whole instant, so that
 * several jumps on one surface compose; a jump that would need another dt has no derivative. Lift-off needs
 * nothing, since the flow is continuous there. Contact keeps only what is tangent to the loaded walls. */
#include "ham_tangents.h"
#include "ham_walls.h"

enum { GRAZE_WIDTH = 64 };

/* The rate of the present state, with the forces of the walls that have this flag. */
static void find_rate(ham_sim *sim, const ham_tangents *all, unsigned flag)
{
    sim->model->rhs(&sim->here, all->rate);
    if (!sim->in_contact)
        return;
    const ham_walls walls = ham_walls_of(sim);
    ham_walls_respond(sim, &walls, &sim->here, sim->model->contacts->law->forces(sim, &sim->here, flag));
    for (int i = 0; i < sim->model->nstate; i++)
        all->rate[i] += walls.kick[i];
}

void ham_saltation_unalign(ham_sim *sim, const ham_tangents *all, ham_real *dx)
{
    const int n = sim->model->nstate;
    find_rate(sim, all, HAM_IS_RESTING);
    ham_copy(dx, all->dx, all->count * n);
    for (int which = 0; which < all->count; which++)
        ham_add(dx + (long)which * n, all->rate, -all->dt[which], n);
}

/* How much later than its own dt this tangent's motion reaches the watch. */
static ham_real delay(const ham_sim *sim, int watch, const ham_tangent *along)
{
    const ham_real speed = sim->gauges[watch].speed * ham_direction(sim);
    return -sim->model->variations->level(watch, &sim->here, along) / speed;
}

static void align(ham_sim *sim, const ham_tangents *all, int watch)
{
    const int n = sim->model->nstate;
    if (!all->progress->is_aligned)
        find_rate(sim, all, HAM_IS_LOADED);
    ham_real greatest = 0, mismatch = 0;
    for (int which = 0; which < all->count; which++) {
        const ham_tangent along =
            ham_tangent_at(sim, all, which, all->progress->is_aligned ? all->dt[which] : 0);
        const ham_real dt = delay(sim, watch, &along);
        if (all->progress->is_aligned) {
            greatest = ham_max(greatest, ham_abs(along.dt));
            mismatch = ham_max(mismatch, ham_abs(dt));
        } else {
            all->dt[which] = dt;
            ham_add(all->dx + (long)which * n, all->rate, dt, n);
        }
    }
    all->progress->is_aligned = 1;
    if (mismatch > HAM_MATH(sqrt)(HAM_EPSILON) * greatest)
        ham_fail(sim, HAM_E_JOINT, watch);
}

void ham_saltation_jump(ham_sim *sim, int watch)
{
    const ham_model *model = sim->model;
    const ham_tangents all = ham_tangents_of(sim);
    if (watch < 0) {
        for (int w = 0; w < model->nsurface; w++)
            if (sim->gauges[w].flags & HAM_IS_STRUCK)
                ham_fail(sim, HAM_E_JOINT, w);
        return;
    }
    const int is_kink = watch >= model->nsurface;
    if (is_kink && sim->at_start)
        return;
    if (sim->gauges[watch].speed == 0) {
        ham_fail(sim, HAM_E_GRAZING, watch);
        return;
    }
    /* A surface that an earlier map has moved the state off was reached together with that one. */
    if (!all.progress->is_aligned || (sim->gauges[watch].flags & HAM_IS_ON))
        align(sim, &all, watch);
    for (int which = 0; which < all.count && !is_kink && model->variations->map && !sim->failure; which++) {
        const ham_tangent along = ham_tangent_at(sim, &all, which, all.dt[which]);
        ham_copy(all.x, along.dx, model->nstate);
        model->variations->map(watch, &sim->here, &along, all.x);
        ham_copy(all.dx + (long)which * model->nstate, all.x, model->nstate);
    }
}

void ham_sim_event_tangents(ham_sim *sim, ham_real *dt, ham_real *dx)
{
    const int n = sim->model->nstate;
    const ham_real *at_equal_times = ham_sim_tangents(sim);
    const ham_tangents all = ham_tangents_of(sim);
    const int is_crossing = sim->event_kind == HAM_CROSS && sim->gauges[sim->event_surface].speed != 0;
    find_rate(sim, &all, HAM_IS_RESTING);
    ham_copy(dx, at_equal_times, all.count * n);
    for (int which = 0; which < all.count; which++) {
        ham_tangent along = ham_tangent_at(sim, &all, which, 0);
        along.dx = dx + (long)which * n;
        if (is_crossing)
            dt[which] = delay(sim, sim->event_surface, &along);
        else
            dt[which] = all.progress->is_aligned ? all.dt[which] : 0;
        ham_add(dx + (long)which * n, all.rate, dt[which], n);
    }
}

void ham_saltation_hold(ham_sim *sim, const ham_tangents *all, ham_request *request)
{
    const ham_point *at = &request->at;
    const ham_model *model = sim->model;
    const ham_walls walls = ham_walls_of(sim);
    ham_walls_choose(sim, &walls, HAM_IS_LOADED);
    ham_walls_measure(sim, &walls, at);
    ham_lcp_factor(&walls.lcp);
    request->solve_forces = ham_walls_solve_forces;
    request->context = sim;
    for (int i = 0; i < 2 * all->count; i++) {
        const int which = i / 2, of_speed = i % 2;
        const ham_tangent along = ham_tangent_at(sim, all, which, 0);
        for (int w = 0; w < model->nsurface; w++) {
            const int c = ham_walls_place(sim, w, HAM_IS_LOADED);
            if (c >= 0)
                walls.lcp.offset[c] =
                    (of_speed ? model->variations->speed : model->variations->level)(w, at, &along);
        }
        ham_lcp_balance(&walls.lcp, walls.lcp.offset, walls.lcp.z);
        ham_walls_respond(sim, &walls, at, walls.lcp.z);
        ham_add(all->dx + (long)which * model->nstate, of_speed ? walls.kick : walls.shift, 1, model->nstate);
    }
}

/* Where the step comes within rounding of this surface with no speed to speak of; or infinity. */
static ham_real find_touch(ham_sim *sim, int watch)
{
    const int order = sim->jets->order;
    ham_real *p = ham_survey_row(sim, sim->model->nstate + watch);
    ham_sized level, speed;
    sim->model->level(watch, &sim->here, &level, &speed);
    for (int k = 0; k <= order; k++)
        p[k] = sim->gauges[watch].side * p[k] - 2 * HAM_ROUNDING * ham_abs(p[k]);
    p[0] -= HAM_ROUNDING * level.size;
    const ham_real s = p[0] > 0 ? ham_first_crossing(p, order, sim->to - sim->from, 0, p + order + 1) : 0;
    if (!(s > 0 && s < HAM_INFINITY))
        return HAM_INFINITY;
    const ham_real band = HAM_ROUNDING * (level.size + ham_poly_swing(p, order, s));
    ham_poly_shift(p, order, s);
    return order > 1 && p[1] * p[1] <= GRAZE_WIDTH * band * p[2] ? s : HAM_INFINITY;
}

/* A touch fires nothing, but some of its neighbours do. */
void ham_saltation_find_graze(ham_sim *sim, const ham_tangents *all)
{
    const ham_model *model = sim->model;
    for (int w = 0; w < model->nsurface; w++) {
        const ham_gauge *gauge = &sim->gauges[w];
        if (!(model->watches[w].flags & HAM_HAS_MAP) || (gauge->flags & HAM_IS_RESTING) ||
            gauge->side * sim->levels[w] > 2 * sim->swings[w])
            continue;
        const ham_real s = sim->from + find_touch(sim, w);
        if (!(s <= sim->to))
            continue;
        const ham_point at = ham_tangents_point(sim, all, s);
        const int heading = -gauge->side * (int)ham_direction(sim);
        if ((model->watches[w].flags & HAM_HAS_GUARD) && !model->guard(w, &at, heading))
            continue;
        sim->to = s;
        sim->cause = w;
        all->progress->grazes = 1;
    }
}
