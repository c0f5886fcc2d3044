/* Reading the watched functions at an instant: which are at 0, and which way they move.
 *
 * Rounding is always relative. A level or a speed counts as 0 within a few epsilons of the size of its terms,
 * of how far it swung in the step that led here, and of what it was before a jump at this instant. */
#include "ham_parts.h"

static int count_gauges(const ham_sim *sim)
{
    return sim->model->nsurface + sim->model->nkink;
}

/* The slacks only grow, so whoever knows of more rounding sets them first. */
static void take_speed(const ham_sim *sim, ham_gauge *gauge, const ham_sized *speed)
{
    gauge->speed_slack = ham_max(HAM_ROUNDING * speed->size, gauge->speed_slack);
    gauge->speed = ham_abs(speed->value) <= gauge->speed_slack ? 0 : speed->value * ham_direction(sim);
}

static void measure(ham_sim *sim, int watch)
{
    ham_gauge *gauge = &sim->gauges[watch];
    ham_sized level, speed;
    sim->model->level(watch, &sim->here, &level, &speed);
    gauge->level = level.value;
    gauge->lead = 0;
    gauge->slack = ham_max(HAM_ROUNDING * level.size, gauge->slack);
    take_speed(sim, gauge, &speed);
}

void ham_gauges_drive(ham_sim *sim)
{
    const ham_contacts *contacts = sim->model->contacts;
    const ham_real *force = contacts->law->forces(sim, &sim->here, HAM_IS_RESTING);
    for (int w = 0; w < count_gauges(sim); w++) {
        ham_sized level, speed;
        sim->model->level(w, &sim->here, &level, &speed);
        contacts->driven_speed(w, &sim->here, force, &speed);
        take_speed(sim, &sim->gauges[w], &speed);
    }
    sim->has_forces = 0;
}

/* The forces are known only once all walls have been read. */
static void measure_with_forces(ham_sim *sim)
{
    sim->has_forces = 0;
    if (sim->in_contact && sim->model->contacts->drive)
        sim->model->contacts->drive(sim);
}

static void note_rest(ham_sim *sim, int watch)
{
    ham_gauge *gauge = &sim->gauges[watch];
    const int rests = sim->model->watches[watch].contact >= 0 && (gauge->flags & HAM_IS_ON) &&
                      gauge->speed == 0 && !sim->is_backward;
    if (rests) {
        gauge->flags |= HAM_IS_RESTING;
        sim->in_contact = 1;
    } else if (gauge->speed >= 0 || !(gauge->flags & HAM_IS_ON)) {
        gauge->flags &= (unsigned char)~HAM_IS_RESTING;
    }
}

/* Finds the side of a function whose past says nothing, as at the start or after a jump in it. */
static void place(ham_sim *sim, int watch, ham_status status)
{
    ham_gauge *gauge = &sim->gauges[watch];
    const ham_watch_kind kind = sim->model->watches[watch].kind;
    const int is_on = (kind == HAM_WATCH_WALL ? gauge->level : ham_abs(gauge->level)) <= gauge->slack;
    gauge->flags = (unsigned char)((gauge->flags & ~HAM_IS_ON) | (is_on ? HAM_IS_ON : 0));
    if (kind == HAM_WATCH_WALL) {
        if (!(gauge->level >= -HAM_LENIENCE * gauge->slack))
            ham_fail(sim, status, watch);
    } else if (!is_on) {
        gauge->side = gauge->level > 0 ? 1 : -1;
    } else if (kind == HAM_WATCH_SURFACE && !(gauge->flags & HAM_IS_DUE)) {
        gauge->side = 0;
    }
    if (kind == HAM_WATCH_KINK) {
        sim->mode[watch - sim->model->nsurface] = gauge->side;
        gauge->flags &= (unsigned char)~HAM_IS_DUE;
    }
}

void ham_gauges_begin(ham_sim *sim)
{
    const ham_model *model = sim->model;
    const int is_new = sim->at_start;
    for (int w = 0; w < model->nwatch; w++) {
        ham_gauge *gauge = &sim->gauges[w];
        if (is_new) {
            gauge->slack = gauge->speed_slack = 0;
            gauge->side = 1;
            sim->mode[w] = 1;
        }
        gauge->flags = 0;
        ham_rhythm_clear(&gauge->rhythm);
    }
    sim->in_contact = sim->has_news = sim->has_forces = 0;
    for (int i = 0; i < count_gauges(sim); i++) {
        const int w = ham_watch_in_order(sim->model, i);
        measure(sim, w);
        place(sim, w, HAM_E_START);
        note_rest(sim, w);
    }
    measure_with_forces(sim);
    if (is_new && model->crossings)
        model->crossings->arm(sim);
}

static void arrive(ham_sim *sim, int watch)
{
    ham_gauge *gauge = &sim->gauges[watch];
    const int is_cause = watch == sim->cause;
    if (is_cause || (gauge->flags & HAM_IS_RESTING) || gauge->side * gauge->level < 0 ||
        ham_abs(gauge->level) <= gauge->slack) {
        /* With a loose tolerance, the error of the step takes the place of rounding. */
        gauge->flags |= HAM_IS_ON;
        gauge->slack = ham_max(gauge->slack, ham_abs(gauge->level));
    }
    if (sim->model->watches[watch].kind != HAM_WATCH_WALL) {
        if (is_cause || ((gauge->flags & HAM_IS_ON) && gauge->side * gauge->speed < 0))
            gauge->flags |= HAM_IS_DUE;
        return;
    }
    if ((gauge->flags & HAM_IS_RESTING) || (is_cause && gauge->speed > 0)) {
        gauge->speed_slack = ham_max(gauge->speed_slack, 2 * ham_abs(gauge->speed));
        gauge->speed = 0;
    }
    if (is_cause)
        gauge->flags |= HAM_IS_DUE;
    note_rest(sim, watch);
}

void ham_gauges_arrive(ham_sim *sim)
{
    const int count = count_gauges(sim);
    if (count > 0 && sim->to > sim->from) {
        const ham_real per_time = 2 / sim->last;
        sim->jets->bounds(sim->series, sim->to, sim->levels, sim->swings);
        for (int w = 0; w < count; w++) {
            sim->gauges[w].slack = HAM_ROUNDING * sim->swings[w];
            sim->gauges[w].speed_slack = sim->gauges[w].slack * per_time;
        }
    }
    for (int w = 0; w < count; w++)
        measure(sim, w);
    measure_with_forces(sim);
    for (int w = 0; w < count; w++)
        arrive(sim, w);
}

void ham_gauges_renew(ham_sim *sim, ham_status status)
{
    for (int i = 0; i < count_gauges(sim); i++) {
        const int w = ham_watch_in_order(sim->model, i);
        ham_gauge *gauge = &sim->gauges[w];
        const ham_real level = gauge->level;
        measure(sim, w);
        if (!(ham_abs(gauge->level - level) <= gauge->slack))
            place(sim, w, status);
        note_rest(sim, w);
    }
    measure_with_forces(sim);
}
