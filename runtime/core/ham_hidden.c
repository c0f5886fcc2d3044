/* The watches that the compiler adds: kinks, where a mode flips, and edges and paces, where the series gives
 * out.
 *
 * At the edge of a root's domain the flow may well go on, as with Hertz's force max(0, d)^(3/2), or a drag
 * that holds sqrt(u^2 + v^2) in a throw from rest. There is no series there, but the steps close in until
 * what is left is of the size of rounding. One step of Euler's method crosses that, if it lands inside the
 * domain with an error within the tolerance. */
#include "ham_parts.h"

enum {
    NEAR_IN_STEPS = 4096, /* a singularity is blamed on what would vanish or double within this many steps */
    CLEAR_IN_HOPS = 256,  /* an edge is passed when it is not this near ahead */
    MOST_HOPS = 64,       /* tried, each twice as long as the last */
    HOP_ALLOWANCE = 256,
    EDGE_MARGIN = 64,  /* an edge's own series converges slowly near it, so its swing is small */
    FLIPS_PER_KINK = 4 /* at one instant, before the motion counts as stuck */
};
#define EDGE_APPROACH HAM_REAL(0.75) /* of the way there, in one step */

static int first_edge(const ham_model *model)
{
    return model->nsurface + model->nkink;
}

/* With no series, only the value of an edge or a pace can tell. */
static int is_singular(ham_sim *sim, int watch, int has_series)
{
    const int is_edge = sim->model->watches[watch].kind == HAM_WATCH_EDGE;
    ham_sized level, speed;
    sim->model->level(watch, &sim->here, &level, &speed);
    if (!ham_all_finite(&level.value, 1) ||
        (is_edge && !(level.value > HAM_LENIENCE * HAM_ROUNDING * level.size)))
        return 1;
    if (!has_series)
        return 0;
    const ham_real *p = ham_survey_row(sim, sim->model->nstate + watch);
    const ham_real growth = p[1] / p[0] * sim->reach * NEAR_IN_STEPS;
    return is_edge ? growth < -1 : growth > 1;
}

static int singular_watch(ham_sim *sim, ham_watch_kind kind, int has_series)
{
    for (int w = first_edge(sim->model); w < sim->model->nwatch; w++)
        if (sim->model->watches[w].kind == kind && is_singular(sim, w, has_series))
            return w;
    return -1;
}

static int state_explodes(ham_sim *sim)
{
    ham_real size = 0, change = 0;
    for (int i = 0; i < sim->model->nstate; i++) {
        const ham_real *p = ham_survey_row(sim, i);
        size = ham_max(size, ham_abs(p[0]));
        change = ham_max(change, p[1] * ham_sign(p[0]));
    }
    return change * sim->reach * NEAR_IN_STEPS > size;
}

/* Takes each mode from the sign that its kink has at this point, and finds the rate there. Returns whether
 * the point is clear of all edges, and will be for this long. */
static int read_point(ham_sim *sim, const ham_point *at, ham_real ahead, ham_real *rate)
{
    const ham_model *model = sim->model;
    int is_clear = 1;
    for (int w = model->nsurface; w < model->nwatch && model->watches[w].kind != HAM_WATCH_PACE; w++) {
        ham_sized level, speed;
        model->level(w, at, &level, &speed);
        if (w >= first_edge(model)) {
            is_clear &= level.value > 2 * HAM_LENIENCE * HAM_ROUNDING * level.size &&
                        level.value + ahead * speed.value > 0;
            continue;
        }
        if (level.value != 0)
            sim->mode[w - model->nsurface] = sim->gauges[w].side = level.value > 0 ? 1 : -1;
        /* A kink that is being passed may lie a rounding error ahead, with the edge behind it. */
        if ((sim->gauges[w].flags & HAM_IS_ON) && level.value * sim->gauges[w].speed < 0)
            is_clear = 0;
    }
    model->rhs(at, rate);
    return is_clear;
}

static int is_accurate(const ham_sim *sim, const ham_real *rates, ham_real hop)
{
    const int n = sim->model->nstate;
    ham_real error = 0, size = 0;
    for (int i = 0; i < n; i++) {
        error = ham_max(error, ham_abs((rates[n + i] - rates[i]) * hop));
        size = ham_max(size, ham_abs(sim->x[i]) + ham_abs(rates[i]) * ham_max(ham_abs(hop), sim->longest));
    }
    /* From an all-zero state nothing is small beside the motion, so the first hop stands on being short. */
    return ham_all_finite(rates, 2 * n) &&
           (error <= HOP_ALLOWANCE * ham_max(sim->request.tolerance, HAM_EPSILON) * size || size == 0);
}

static void land(ham_sim *sim, const ham_real *x, ham_real hop)
{
    ham_instant_jump(sim, x);
    sim->end = ham_time_after(sim->start, sim->from * sim->request.unit + hop);
    sim->here.t = sim->end.high;
    sim->to = sim->reach = hop / sim->request.unit;
    sim->trusted = 0;
    sim->is_unbounded = 0;
    ham_step_prepare(sim);
}

static int hop_over(ham_sim *sim)
{
    const int n = sim->model->nstate;
    ham_real *rates = sim->work, *x = sim->work + 2 * n;
    ham_real hop = HAM_ROUNDING *
                   (sim->longest > 0 ? sim->longest * ham_direction(sim) : HAM_EPSILON * sim->request.unit);
    ham_point at = sim->here;
    at.x = x;
    if (sim->in_contact || ++sim->expansions > MOST_HOPS)
        return 0;
    read_point(sim, &sim->here, 0, rates);
    for (int count = 0; count < MOST_HOPS * 2; count++, hop *= 2) {
        for (int i = 0; i < n; i++)
            x[i] = sim->x[i] + hop * rates[i];
        at.t = ham_time_after(sim->start, sim->from * sim->request.unit + hop).high;
        if (!read_point(sim, &at, CLEAR_IN_HOPS * hop, rates + n))
            continue;
        if (!is_accurate(sim, rates, hop))
            break;
        land(sim, x, hop);
        return 1;
    }
    return 0;
}

static void pass_edge(ham_sim *sim, int edge)
{
    if (!hop_over(sim))
        ham_fail(sim, HAM_E_DOMAIN, edge);
}

static int meet_singularity(ham_sim *sim, int has_series, int is_certain)
{
    const int edge = has_series && state_explodes(sim) ? -1 : singular_watch(sim, HAM_WATCH_EDGE, has_series);
    const int pace = is_certain ? singular_watch(sim, HAM_WATCH_PACE, has_series) : -1;
    if (edge >= 0)
        pass_edge(sim, edge);
    else if (pace >= 0)
        ham_fail(sim, HAM_E_RANK, pace);
    return edge >= 0 || pace >= 0;
}

/* Nothing may be evaluated beyond an edge, so it is approached until the steps collapse. A touch counts.
 * Returns 0 if the motion is there already. */
static int approach_edge(ham_sim *sim, int watch)
{
    const int order = sim->jets->order;
    ham_sized level, speed;
    sim->model->level(watch, &sim->here, &level, &speed);
    if (sim->levels[watch] - 2 * sim->swings[watch] > HAM_LENIENCE * HAM_ROUNDING * level.size)
        return 1;
    ham_real *p = ham_survey_row(sim, sim->model->nstate + watch);
    for (int k = 0; k <= order; k++)
        p[k] -= 2 * HAM_ROUNDING * ham_abs(p[k]);
    if (!(p[0] > HAM_LENIENCE * HAM_ROUNDING * level.size))
        return 0;
    p[0] -= HAM_ROUNDING * level.size;
    const ham_real s = ham_first_crossing(p, order, sim->to - sim->from, 0, p + order + 1);
    if (s < HAM_INFINITY) {
        sim->reach = sim->to = sim->from + EDGE_APPROACH * s;
        sim->cause = -1;
        sim->is_unbounded = 0;
    }
    return s > 0;
}

static int survey_edges(ham_sim *sim)
{
    const ham_model *model = sim->model;
    for (int w = first_edge(model); w < model->nwatch && model->watches[w].kind == HAM_WATCH_EDGE; w++) {
        if (!(sim->levels[w] > EDGE_MARGIN * sim->swings[w]) && !approach_edge(sim, w)) {
            pass_edge(sim, w);
            return 0;
        }
    }
    return 1;
}

/* A kink's crossings may crowd only because impacts do, which then have the last word. */
static int impacts_converge(const ham_sim *sim)
{
    for (int w = 0; w < sim->model->nsurface; w++)
        if (ham_rhythm_converges(&sim->gauges[w].rhythm))
            return 1;
    return 0;
}

/* Reads the gauges after this kink's mode has changed. A surface whose level has jumped across 0 with it is
 * due, and keeps its old side until it has been dealt with. */
static void renew_across(ham_sim *sim, int kink)
{
    const ham_model *model = sim->model;
    const int may_cross =
        (model->watches[kink].flags & (HAM_JUMPS | HAM_IS_CUT)) == HAM_JUMPS && !sim->at_start;
    for (int w = 0; may_cross && w < model->nsurface; w++) {
        ham_sized level, speed;
        model->level(w, &sim->here, &level, &speed);
        if (model->watches[w].kind == HAM_WATCH_SURFACE && !(sim->gauges[w].flags & HAM_IS_ON) &&
            sim->gauges[w].side * level.value < -HAM_ROUNDING * level.size)
            sim->gauges[w].flags |= HAM_IS_DUE;
    }
    ham_gauges_renew(sim, HAM_E_MAP);
    for (int w = 0; may_cross && w < model->nsurface; w++)
        if ((sim->gauges[w].flags & (HAM_IS_DUE | HAM_IS_ON)) == HAM_IS_DUE)
            sim->gauges[w].side = sim->gauges[w].level > 0 ? -1 : 1;
}

static int flip_kink(ham_sim *sim)
{
    const ham_model *model = sim->model;
    for (int w = model->nsurface; w < model->nsurface + model->nkink; w++) {
        ham_gauge *gauge = &sim->gauges[w];
        const ham_real speed = gauge->speed;
        const int is_due = gauge->flags & HAM_IS_DUE;
        gauge->flags &= (unsigned char)~HAM_IS_DUE;
        if (!(gauge->flags & HAM_IS_ON) || !(gauge->side * speed < 0 || (is_due && speed == 0)))
            continue;
        if (sim->follower && (model->watches[w].flags & HAM_JUMPS))
            sim->follower->jump(sim, w);
        gauge->side = (signed char)-gauge->side;
        sim->mode[w - model->nsurface] = gauge->side;
        ham_instant_jump(sim, sim->x);
        sim->trusted = 0;
        renew_across(sim, w);
        ham_rhythm_beat(&gauge->rhythm);
        if (++sim->flips > FLIPS_PER_KINK * model->nkink + 1 ||
            (ham_has_accumulated(gauge, speed) && !impacts_converge(sim)))
            ham_fail(sim, HAM_E_STICKS, w);
        return 1;
    }
    return 0;
}

/* Negates the modes of the continuous kinks that are being passed, and returns whether there are any. */
static int negate_passing_modes(ham_sim *sim)
{
    const ham_model *model = sim->model;
    int is_any = 0;
    for (int k = 0; k < model->nkink; k++) {
        const ham_gauge *gauge = &sim->gauges[model->nsurface + k];
        if ((gauge->flags & HAM_IS_ON) && gauge->side * gauge->speed < 0 &&
            !(model->watches[model->nsurface + k].flags & HAM_JUMPS)) {
            sim->mode[k] = -sim->mode[k];
            is_any = 1;
        }
    }
    return is_any;
}

static int turns_at_kink(ham_sim *sim, int surface)
{
    const ham_gauge *gauge = &sim->gauges[surface];
    ham_sized level, speed;
    if (sim->at_start || gauge->speed == 0 || !negate_passing_modes(sim))
        return 0;
    sim->model->level(surface, &sim->here, &level, &speed);
    negate_passing_modes(sim);
    return speed.value * ham_direction(sim) * ham_sign(gauge->speed) <= HAM_ROUNDING * speed.size;
}

const struct ham_hidden_law ham_hidden_watches = {flip_kink, turns_at_kink, survey_edges, meet_singularity};
