/* The events of one instant, one for each call.
 *
 * Walls with restitution go first, until none is closing. Then maps go in the order written, and round again
 * while a wall is closing. Then kinks change their modes, and last the state is seated on the walls that it
 * rests on. Every jump is followed by a new reading of all gauges, so each decision sees the present state.
 */
#include "ham_parts.h"

enum {
    MOST_ROUNDS = 20000, /* of events at one instant, before they count as endless */
    MOST_EXPANSIONS = 256,
    LARGEST_CROWD = 1024, /* of impacts with next to no time between them */
    EXPANSIONS_PER_WATCH = 4,
    JUST_BEFORE = 32, /* slacks, which is beyond what a guard takes for equal */
    BLUR_RANGE = 4096 /* slacks, within which a level may blur the time of a bounce */
};

typedef enum { QUIET, CHANGED, REPORTED } outcome;

void ham_instant_open(ham_sim *sim)
{
    sim->phase = HAM_SETTLING;
    ham_gauges_arrive(sim);
}

void ham_instant_jump(ham_sim *sim, const ham_real *x_after)
{
    const int n = sim->model->nstate;
    ham_copy(sim->x, x_after, n);
    /* The jump has seen only the rounded state. Going on from that also lets a periodic motion repeat
     * exactly. */
    ham_clear(sim->x + n, n);
    sim->has_jumped = 1;
    sim->keeps_series = sim->continues = 0;
    sim->longest = 0;
}

static int is_closing(const ham_gauge *gauge)
{
    return (gauge->flags & HAM_IS_ON) && gauge->speed < 0;
}

int ham_has_accumulated(const ham_gauge *gauge, ham_real speed_before)
{
    const ham_rhythm *rhythm = &gauge->rhythm;
    if (gauge->speed == 0 && ham_abs(speed_before) * rhythm->interval < BLUR_RANGE * gauge->slack)
        return gauge->flags & HAM_IS_ON; /* so few bounces died out that there was no rhythm to see */
    if (!ham_rhythm_converges(rhythm))
        return 0;
    if (ham_rhythm_is_spent(rhythm))
        return 1;
    if (!(gauge->flags & HAM_IS_ON))
        return 0;
    /* A plastic impact leaves no speed however hard it was, so it is judged by the speed that it took. */
    const ham_real speed = ham_abs(gauge->speed != 0 ? gauge->speed : speed_before);
    /* A passage is followed until the way between two drowns in rounding. A bounce is timed by its speed, so
     * it is followed until what it loses does, or until the rounding of its height shows. */
    const ham_real travel = speed * ham_min(rhythm->interval, rhythm->expected);
    if (ham_sign(gauge->speed) == ham_sign(speed_before))
        return travel <= HAM_LENIENCE * gauge->slack;
    return speed * ham_min(rhythm->mark / rhythm->expected, 1) <= gauge->speed_slack ||
           (ham_rhythm_is_blurred(rhythm) && travel <= BLUR_RANGE * gauge->slack);
}

static void note_accumulation(ham_sim *sim, int watch, ham_real speed_before)
{
    ham_gauge *gauge = &sim->gauges[watch];
    const int repeats = gauge->rhythm.age == 0 && sim->model->watches[watch].contact < 0;
    ham_rhythm_beat(&gauge->rhythm);
    const ham_real flight = gauge->rhythm.interval;
    sim->longest_flight = ham_max(sim->longest_flight, flight < HAM_INFINITY ? flight : sim->last);
    /* Chatter that lives on the rounding of other walls has no rhythm, and gets nowhere. */
    const int is_stalled = flight <= HAM_ROUNDING * sim->longest_flight && ++sim->crowd > LARGEST_CROWD;
    if (is_stalled || ham_has_accumulated(gauge, speed_before) ||
        (repeats && ham_rhythm_converges(&gauge->rhythm))) {
        gauge->flags |= HAM_IS_ENDED;
        sim->has_news = 1;
    }
}

static int end_in_zeno(ham_sim *sim, int watch)
{
    sim->end = ham_time_after(sim->end, ham_rhythm_left(&sim->gauges[watch].rhythm));
    sim->here.t = sim->end.high;
    ham_remember(sim);
    ham_fail(sim, HAM_E_ZENO, watch);
    return ham_report(sim, HAM_ZENO, watch);
}

/* Returns 0, with the state as it was, if the result is not allowed. */
static int apply_map(ham_sim *sim, int surface)
{
    const ham_model *model = sim->model;
    const ham_gauge *gauge = &sim->gauges[surface];
    const int is_wall = model->watches[surface].kind == HAM_WATCH_WALL;
    const int stops = (model->watches[surface].flags & HAM_STOPS) != 0;
    if ((model->watches[surface].flags & HAM_HAS_GIVEN) && !model->given(surface, &sim->here))
        ham_meet(sim, HAM_MET_BROKEN_GIVEN, surface);
    if (sim->follower)
        sim->follower->jump(sim, surface);
    if (sim->failure)
        return 0;
    ham_copy(sim->work, sim->x, model->nstate);
    if (model->map)
        model->map(surface, &sim->here, sim->work);
    if (!ham_all_finite(sim->work, model->nstate)) {
        ham_fail(sim, HAM_E_DOMAIN, surface);
        return 0;
    }
    ham_instant_jump(sim, sim->work);
    if (model->invariants)
        model->invariants->mend(sim);
    if (!is_wall)
        sim->trusted = 0;
    ham_gauges_renew(sim, HAM_E_MAP);
    if ((model->broken_invariant && model->broken_invariant(&sim->here) >= 0) || sim->failure ||
        (is_wall && !stops && is_closing(gauge) && gauge->speed < -HAM_LENIENCE * gauge->speed_slack)) {
        ham_fail(sim, HAM_E_MAP, surface);
        ham_copy(sim->x, sim->before, model->nstate);
    }
    return !sim->failure;
}

static int fire(ham_sim *sim, int surface)
{
    const unsigned flags = sim->model->watches[surface].flags;
    ham_gauge *gauge = &sim->gauges[surface];
    const ham_real speed_before = gauge->speed;
    ham_remember(sim);
    if (!(flags & (HAM_HAS_MAP | HAM_STOPS)))
        return ham_report(sim, HAM_CROSS, surface);
    if (sim->is_backward) {
        ham_fail(sim, HAM_E_BACKWARD, surface);
        return 0;
    }
    if (++sim->rounds > MOST_ROUNDS + sim->model->nsurface ||
        sim->expansions > MOST_EXPANSIONS / 2 + sim->model->nwatch)
        return end_in_zeno(sim, surface);
    if (!apply_map(sim, surface))
        return 0;
    if (flags & HAM_STOPS) {
        ham_fail(sim, HAM_E_STOPPED, surface);
        return ham_report(sim, HAM_STOP, surface);
    }
    /* Turned back, it is on its old side again, and another map may send it across anew. */
    if (gauge->side == 0 && ham_sign(gauge->speed) * speed_before < 0)
        gauge->side = gauge->speed > 0 ? 1 : -1;
    note_accumulation(sim, surface, speed_before);
    return ham_report(sim, HAM_IMPACT, surface);
}

/* A guard may turn at the very surface, so it is read just outside rounding, where the motion came from. */
static int guard_holds(ham_sim *sim, int surface)
{
    const ham_model *model = sim->model;
    const ham_gauge *gauge = &sim->gauges[surface];
    const ham_real speed = gauge->flags & HAM_IS_ON ? gauge->speed : 0;
    const ham_real heading = speed != 0 ? ham_sign(speed) : (ham_real)-gauge->side;
    ham_point at = sim->here;
    if (speed != 0 && !sim->has_jumped && !sim->at_start) {
        const ham_real back =
            ham_min(JUST_BEFORE * gauge->slack / ham_abs(speed), HAM_MATH(sqrt)(HAM_EPSILON) * sim->last);
        model->rhs(&at, sim->work);
        if (sim->in_contact && sim->jets == model->contacts->jets)
            model->contacts->law->push(sim, &at, sim->to, sim->work);
        for (int i = 0; i < model->nstate; i++)
            sim->work[i] = sim->x[i] - back * sim->work[i];
        at.x = sim->work;
        at.t -= back;
    }
    return model->guard(surface, &at, (int)(heading * ham_direction(sim)));
}

static int try_surface(ham_sim *sim, int surface)
{
    ham_gauge *gauge = &sim->gauges[surface];
    if (sim->model->hidden && (gauge->flags & HAM_IS_DUE) && sim->model->hidden->turns_at_kink(sim, surface))
        gauge->flags &= (unsigned char)~HAM_IS_DUE;
    if (!(gauge->flags & HAM_IS_DUE))
        return 0;
    const int fires = !(sim->model->watches[surface].flags & HAM_HAS_GUARD) || guard_holds(sim, surface);
    gauge->flags &= (unsigned char)~HAM_IS_DUE;
    gauge->side = (signed char)(gauge->flags & HAM_IS_ON ? 0 : gauge->level > 0 ? 1 : -1);
    if (!fires && sim->at_start)
        gauge->rhythm.age = 0; /* it has had its chance */
    return fires && fire(sim, surface);
}

/* A surface that may fire at the start, and that the motion passes there, is due. */
static void arm(ham_sim *sim)
{
    for (int w = 0; w < sim->model->nsurface; w++) {
        ham_gauge *gauge = &sim->gauges[w];
        if (gauge->side == 0 && gauge->speed != 0 && (sim->model->watches[w].flags & HAM_FIRES_AT_START)) {
            gauge->side = gauge->speed > 0 ? -1 : 1;
            gauge->flags |= HAM_IS_DUE;
        }
    }
}

const struct ham_crossing_law ham_crossings = {arm, ham_survey_take_side, try_surface};

static int try_wall(ham_sim *sim, int wall)
{
    ham_gauge *gauge = &sim->gauges[wall];
    const ham_watch *watch = &sim->model->watches[wall];
    const int is_pressed = (gauge->flags & HAM_IS_DUE) && (gauge->flags & HAM_IS_ON) && gauge->speed == 0;
    gauge->flags &= (unsigned char)~HAM_IS_DUE;
    if (is_closing(gauge))
        return fire(sim, wall);
    if (!is_pressed)
        return 0;
    if (sim->is_backward || ((watch->flags & HAM_STOPS) && watch->contact < 0))
        return fire(sim, wall);
    return watch->contact < 0 && end_in_zeno(sim, wall);
}

static int next_map(ham_sim *sim)
{
    const int count = sim->model->nsurface;
    for (int i = 0; i < count && !sim->failure; i++) {
        const int w = sim->turn + i < count ? sim->turn + i : sim->turn + i - count;
        if (!(sim->gauges[w].flags & (HAM_IS_ON | HAM_IS_DUE)))
            continue;
        const int is_wall = sim->model->watches[w].kind == HAM_WATCH_WALL;
        if (is_wall ? try_wall(sim, w) : sim->model->crossings->try_surface(sim, w)) {
            sim->turn = w + 1;
            return 1;
        }
    }
    return 0;
}

static ham_real speed_before_jump(const ham_sim *sim, int wall)
{
    ham_point at = sim->here;
    ham_sized level, speed;
    at.x = sim->before;
    sim->model->level(wall, &at, &level, &speed);
    return ham_min(speed.value, -HAM_TINY);
}

/* Tells of what a joint impact has left untold, and deals with accumulations. */
static int next_news(ham_sim *sim)
{
    for (int w = 0; w < sim->model->nsurface; w++) {
        ham_gauge *gauge = &sim->gauges[w];
        if (gauge->flags & HAM_IS_STRUCK) {
            gauge->flags &= (unsigned char)~HAM_IS_STRUCK;
            if (!(gauge->flags & HAM_IS_ANNOUNCED))
                note_accumulation(sim, w, speed_before_jump(sim, w));
            return ham_report(sim, HAM_IMPACT, w);
        }
    }
    for (int w = 0; w < sim->model->nsurface; w++) {
        if (!(sim->gauges[w].flags & HAM_IS_ENDED))
            continue;
        if (!sim->model->contacts || sim->model->watches[w].contact < 0)
            return end_in_zeno(sim, w);
        sim->model->contacts->law->absorb(sim, w);
    }
    sim->has_news = sim->model->contacts != 0;
    return 0;
}

/* Walls with restitution, and walls in contact, which apply no map. */
static outcome next_impulse(ham_sim *sim)
{
    const ham_model *model = sim->model;
    const int is_endless = sim->rounds > MOST_ROUNDS / 2 || sim->expansions > MOST_EXPANSIONS / 16;
    for (int w = 0; w < model->nsurface; w++) {
        const ham_gauge *gauge = &sim->gauges[w];
        if (!is_closing(gauge) || model->watches[w].contact < 0)
            continue;
        if (!(model->watches[w].flags & HAM_HAS_RESTITUTION) && !(gauge->flags & HAM_IS_RESTING) &&
            !is_endless)
            continue;
        if (sim->rounds > MOST_ROUNDS)
            ham_fail(sim, HAM_E_UNRESOLVED, w);
        else if (model->contacts->law->strike(sim, w, is_endless))
            return CHANGED;
        return !sim->failure && fire(sim, w) ? REPORTED : QUIET;
    }
    return QUIET;
}

static int next_event(ham_sim *sim)
{
    const int has_impulses = sim->model->contacts && !sim->is_backward;
    for (; !sim->failure; sim->rounds++) {
        if (sim->has_news && next_news(sim))
            return 1;
        const outcome impulse = has_impulses ? next_impulse(sim) : QUIET;
        if (impulse == CHANGED)
            continue;
        if (impulse == REPORTED || next_map(sim))
            return 1;
        if (sim->failure || !sim->model->hidden || !sim->model->hidden->flip_kink(sim))
            break;
    }
    return 0;
}

int ham_instant_next(ham_sim *sim)
{
    if (next_event(sim))
        return 1;
    if (++sim->expansions > MOST_EXPANSIONS + EXPANSIONS_PER_WATCH * sim->model->nwatch)
        ham_fail(sim, HAM_E_UNRESOLVED, sim->cause);
    if (sim->in_contact && !sim->failure)
        sim->model->contacts->law->seat(sim);
    if (sim->failure)
        return 0;
    if (sim->keeps_series && !sim->in_contact) {
        sim->from = sim->to;
        ham_step_plan(sim);
    } else {
        ham_step_prepare(sim);
    }
    return 0;
}
