/* The first crossing in a step, among all watched functions.
 *
 * Each has a side that the motion is known to be on, and a crossing is where its series goes to the other.
 * Most are excluded by a bound. One that starts within rounding of 0, as after its own event, has its leading
 * coefficients that are only rounding divided out. The first one left says which way it leaves, and the
 * quotient has the later roots, however close they are; so there is no dead time. */
#include "ham_parts.h"

ham_real *ham_survey_row(ham_sim *sim, int row)
{
    sim->jets->row(sim->series, row, sim->polynomials);
    if (sim->from > 0)
        ham_poly_shift(sim->polynomials, sim->jets->order, sim->from);
    return sim->polynomials;
}

int ham_survey_leading(const ham_sim *sim, const ham_real *p, int first, ham_real slack)
{
    const int order = sim->jets->order;
    /* The present is known only to the rounding of the step that led here. */
    const ham_real blur = HAM_ROUNDING * sim->last / ham_abs(sim->request.unit);
    for (int k = first; k <= order; k++) {
        const ham_real next = k < order ? (ham_real)(k + 1) * ham_abs(p[k + 1]) : 0;
        if (ham_abs(p[k]) > slack + blur * next)
            return k;
        slack /= sim->reach;
    }
    return -1;
}

static void cut_at(ham_sim *sim, int watch, ham_real s)
{
    if (s != s) {
        ham_fail(sim, HAM_E_UNRESOLVED, watch);
    } else if (s <= sim->reach && (sim->from + s < sim->to || (sim->from + s == sim->to && sim->cause < 0))) {
        sim->to = sim->from + ham_max(s, 0);
        sim->cause = watch;
    }
}

static ham_real first_crossing(ham_sim *sim, const ham_real *p, int degree, ham_real slack)
{
    return ham_first_crossing(p, degree, sim->to - sim->from, slack, sim->polynomials + sim->jets->order + 1);
}

void ham_survey_cut(ham_sim *sim, int watch, const ham_real *p, int degree, ham_real slack)
{
    cut_at(sim, watch, first_crossing(sim, p, degree, slack));
}

static void negate(ham_real *p, int degree)
{
    for (int k = 0; k <= degree; k++)
        p[k] = -p[k];
}

/* The order of the first derivative that is not rounding, for a function that starts at 0; or -1. */
static int departure(ham_sim *sim, int watch, const ham_real *p, ham_real slack, ham_real speed_slack)
{
    const ham_gauge *gauge = &sim->gauges[watch];
    const ham_real unit = ham_abs(sim->request.unit);
    if (gauge->flags & HAM_IS_ON) {
        if (gauge->lead)
            return gauge->lead;
        if (gauge->speed != 0 && p[1] != 0)
            return 1;
        speed_slack = gauge->speed_slack;
    } else if (ham_abs(p[1]) > speed_slack * unit) {
        return 1;
    }
    return ham_survey_leading(sim, p, 2, (slack / sim->reach + speed_slack * unit) / sim->reach);
}

/* An offset beyond rounding is real: left out at each bounce, it would let the wall wander. */
static ham_real restore_offset(const ham_real *p, int order, ham_real s)
{
    const ham_real move = -p[0] / ham_poly_slope(p, order, s);
    return ham_abs(move) * ham_abs(move) < HAM_EPSILON * s * s ? s + move : s;
}

static int may_fire_at_start(const ham_sim *sim, int watch)
{
    return sim->at_start && (sim->model->watches[watch].flags & HAM_FIRES_AT_START) &&
           sim->gauges[watch].rhythm.age > 0;
}

/* A surface merely notes the side that it leaves to. A kink needs a new mode, so it is made to flip. */
int ham_survey_take_side(ham_sim *sim, int watch, int side)
{
    const int is_kink = watch >= sim->model->nsurface;
    const int must_stop = is_kink ? side != 0 : may_fire_at_start(sim, watch);
    sim->gauges[watch].side = (signed char)(must_stop ? -side : side);
    if (must_stop)
        cut_at(sim, watch, 0);
    return !must_stop;
}

static void leave(ham_sim *sim, int watch, ham_real *p, ham_real slack, ham_real speed_slack)
{
    ham_gauge *gauge = &sim->gauges[watch];
    const int order = sim->jets->order;
    const int lead = departure(sim, watch, p, slack, speed_slack);
    const int heading = lead < 0 ? 0 : p[lead] > 0 ? 1 : -1;
    if (gauge->side == 0 && (!sim->model->crossings->take_side(sim, watch, heading) || heading == 0))
        return;
    if (heading == 0 && (sim->model->watches[watch].flags & HAM_JUMPS)) {
        gauge->side = 0; /* the motion runs along the kink, where a sign is 0 */
        cut_at(sim, watch, 0);
    } else if (heading != gauge->side) {
        if (heading != 0 || gauge->side * p[0] < -HAM_LENIENCE * ham_max(slack, gauge->slack))
            cut_at(sim, watch, 0);
    } else {
        if (heading < 0)
            negate(p, order);
        const ham_real s = first_crossing(sim, p + lead, order - lead, 0);
        cut_at(sim, watch, s < HAM_INFINITY && ham_abs(p[0]) > slack ? restore_offset(p, order, s) : s);
    }
}

static void examine(ham_sim *sim, int watch)
{
    ham_gauge *gauge = &sim->gauges[watch];
    ham_real *p = ham_survey_row(sim, sim->model->nstate + watch);
    ham_sized level, speed;
    sim->model->level(watch, &sim->here, &level, &speed);
    const ham_real slack = HAM_ROUNDING * level.size;
    const int is_on = gauge->flags & HAM_IS_ON;
    if (gauge->side == 0 && !is_on && ham_abs(p[0]) > slack &&
        !sim->model->crossings->take_side(sim, watch, p[0] > 0 ? 1 : -1))
        return;
    if (is_on || gauge->side * p[0] <= 0) {
        leave(sim, watch, p, slack, HAM_ROUNDING * speed.size);
        return;
    }
    if (gauge->side < 0)
        negate(p, sim->jets->order);
    ham_survey_cut(sim, watch, p, sim->jets->order, slack);
}

int ham_survey(ham_sim *sim)
{
    const ham_model *model = sim->model;
    const int count = model->nsurface + model->nkink;
    if (model->nwatch == 0 || model->watches[0].kind == HAM_WATCH_PACE)
        return 1;
    sim->jets->bounds(sim->series, sim->to, sim->levels, sim->swings);
    for (int i = 0; i < count; i++) {
        /* The last event's own surface comes last, when the others have made the step short. */
        int w = ham_watch_in_order(model, i);
        if (i >= model->nkink) {
            w += sim->event_surface + 1;
            w -= w >= model->nsurface ? model->nsurface : 0;
        }
        const ham_gauge *gauge = &sim->gauges[w];
        const int is_clear = gauge->side * sim->levels[w] > sim->swings[w] && !(gauge->flags & HAM_IS_ON);
        if (is_clear || (gauge->flags & HAM_IS_RESTING))
            continue;
        examine(sim, w);
        if (sim->to == sim->from && sim->cause >= 0)
            return 1;
    }
    return !sim->model->hidden || sim->model->hidden->survey_edges(sim);
}
