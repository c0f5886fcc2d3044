/* Actions, frequencies and angles from a basis of the period lattice. An action is its cycle's area over 2
 * pi. The angles are the times from the origin, in that basis, and the frequencies are their rates.
 *
 * Nothing is reported on trust. All cycles are run again from starts that differ by rounding or lie elsewhere
 * on the torus, and the differences are the estimate of the error. On a separatrix the periods depend on the
 * last digit of the start, which is how one is told from a torus that is merely close to it. */
#include "host/analysis/actions.h"

#include "host/analysis/torus.h"
#include "host/dense.h"
#include "host/heap.h"

#include <stdlib.h>
#include <string.h>

enum { RECHECKS = 3, SEARCHES = 64 };

static const double NUDGE = 2 * DBL_EPSILON;
static const double MEANINGLESS = 1e-4; /* an error */
static const double NO_DRIFT = 1e-10;   /* relative to the rates that add up to it */
static const double WHOLE_TURN = 1e-12; /* an angle so close below 2 pi, in turns, is 0 */

/* A torus with its coordinates, and the last place that was seen on it. */
typedef struct {
    torus surface;
    action_angles found;
    double origin[MAX_DEGREES]; /* the time from the base to where the angles are 0 */
    place last;
} sheet;

struct chart {
    explorer shared;
    bool has_started;
    sheet first, present, previous;
};

chart *chart_create(const integrable_flows *flows)
{
    const ham_model *model = flows->model;
    chart *self = heap_allocate(1, sizeof *self);
    double *par = heap_allocate(model->nparam, sizeof *par);
    for (int k = 0; k < model->nparam - flows->degrees - 1; k++)
        par[k] = flows->par[k];
    self->shared = (explorer){.flows = *flows,
                              .par = par,
                              .run = motion_create(model, par),
                              .random = gsl_rng_alloc(gsl_rng_taus2)};
    return self;
}

void chart_destroy(chart *self)
{
    gsl_rng_free(self->shared.random);
    motion_destroy(&self->shared.run);
    free(self->shared.par);
    free(self);
}

no_torus chart_failure(const chart *self)
{
    return self->shared.failure;
}

/* ---- The numbers of one torus, and their checks ---- */

static void read_cycles(const torus *surface, action_angles *found)
{
    found->count = surface->rank;
    torus_turns(surface, surface->speed, found->frequencies);
    for (int k = 0; k < surface->rank; k++) {
        found->actions[k] = surface->cycles[k].area / FULL_TURN;
        found->frequencies[k] *= FULL_TURN;
    }
}

static double relative_difference(int count, const double *a, const double *b)
{
    double difference[MAX_DEGREES];
    for (int k = 0; k < count; k++)
        difference[k] = a[k] - b[k];
    return dense_norm(count, difference) / fmax(dense_norm(count, a), DBL_MIN);
}

/* By how much the results change if the cycles are run from another place; infinite if they do not close. */
static double discrepancy(const sheet *page, const place *start)
{
    const int rank = page->surface.rank;
    torus again = page->surface;
    double worst = 0;
    for (int k = 0; k < rank; k++) {
        double turns[MAX_DEGREES];
        if (!torus_close(&again, start, &again.cycles[k]))
            return INFINITY;
        torus_turns(&page->surface, again.cycles[k].time, turns);
        turns[k] -= 1;
        worst = fmax(worst, FULL_TURN * dense_norm(rank, turns));
    }
    action_angles found;
    read_cycles(&again, &found);
    worst = fmax(worst, relative_difference(rank, page->found.actions, found.actions));
    return fmax(worst, relative_difference(rank, page->found.frequencies, found.frequencies));
}

static double estimate_error(const sheet *page)
{
    const torus *surface = &page->surface;
    double error = 0;
    for (int k = 0; k < RECHECKS; k++) {
        double x[MAX_FLOW_STATE];
        memcpy(x, surface->base.state, sizeof x);
        for (int i = 0; i < 2 * surface->degrees; i++) /* all up, all down, and the halves apart */
            x[i] *= 1 + (k == 0 || (k == 2 && i < surface->degrees) ? NUDGE : -NUDGE);
        place start = torus_place(surface, x);
        if (k == 2 && !torus_wander(surface, &start))
            return INFINITY;
        error = fmax(error, discrepancy(page, &start));
    }
    return error;
}

/* Does the motion keep its place, on average, along each translation that was set aside? */
static bool check_drift(const sheet *page)
{
    const torus *surface = &page->surface;
    for (const slide *line = surface->slides; line < surface->slides + surface->slide_count; line++) {
        double rate[MAX_PHASE];
        torus_field(surface, &surface->base, surface->degrees, rate);
        double drift = rate[line->pivot], size = fabs(drift);
        for (int j = 0; j < surface->rank; j++) {
            torus_field(surface, &surface->base, surface->generators[j], rate);
            const double turns = page->found.frequencies[j] / FULL_TURN;
            drift += turns * surface->cycles[j].rise[line->pivot];
            drift -= surface->speed[j] * surface->units[j] * rate[line->pivot];
            size += fabs(turns) * dense_norm(surface->degrees, surface->extents);
        }
        if (fabs(drift) > NO_DRIFT * size)
            return torus_fail(surface, NO_TORUS_UNBOUNDED, line->pivot, -1);
    }
    return true;
}

/* ---- From torus to torus ---- */

/* `before` is NULL at the start. */
static bool open_sheet(sheet *page, explorer *shared, const double *x, const sheet *before)
{
    torus *surface = &page->surface;
    if (!torus_survey(surface, shared, x))
        return false;
    const bool separates = surface->separates && (!before || before->found.separates);
    page->found = (action_angles){.separates = separates, .has_angles = separates || !before};
    page->last = surface->base;
    memset(page->origin, 0, sizeof page->origin);
    if (separates ? !torus_separate(surface, page->origin) : !torus_find_lattice(surface))
        return false;
    page->found.is_continued =
        page->found.has_angles || torus_continue_lattice(surface, &before->surface, &before->last);
    shared->steps = 0;
    read_cycles(surface, &page->found);
    page->found.error = estimate_error(page);
    if (!(page->found.error <= MEANINGLESS))
        return torus_fail(surface, NO_TORUS_SEPARATRIX, 0, 0);
    return check_drift(page);
}

/* Cycles that do not close, or that run away, have different causes, which the survey has seen the signs of.
 */
static bool open_or_diagnose(sheet *page, explorer *shared, const double *x, const sheet *before)
{
    if (open_sheet(page, shared, x, before))
        return true;
    no_torus_kind *kind = &shared->failure.kind;
    if (*kind == NO_TORUS_UNBOUNDED && page->surface.has_stood)
        *kind = NO_TORUS_ESCAPES;
    else if (*kind == NO_TORUS_SEPARATRIX && page->surface.is_faint && !page->surface.has_stood)
        *kind = NO_TORUS_TOO_THIN;
    return false;
}

static bool has_same_discrete_state(const torus *surface, const place *at)
{
    for (int i = 2 * surface->degrees; i < surface->shared->flows.model->nstate - 1; i++)
        if (at->state[i] != surface->base.state[i])
            return false;
    return true;
}

/* Looks for x on a torus: first where the flow leads in that time, then from random places. */
static bool locate(sheet *page, const double *x, double elapsed)
{
    torus *surface = &page->surface;
    const place target = torus_place(surface, x);
    if (!torus_same_level(surface, &surface->base, &target) || !has_same_discrete_state(surface, &target))
        return false;
    double time[MAX_DEGREES];
    memcpy(time, page->last.time, sizeof time);
    dense_add(surface->rank, elapsed, surface->speed, time);
    surface->shared->steps = 0;
    for (int search = 0; search < SEARCHES; search++) {
        for (int k = 0; k < surface->rank && search > 0; k++)
            dense_add(surface->rank, gsl_rng_uniform(surface->shared->random), surface->cycles[k].time, time);
        torus_shorten(surface, time);
        place at = surface->base;
        if (torus_flow(surface, &at, time) && torus_home(surface, &at, target.phase)) {
            page->last = target;
            memcpy(page->last.time, at.time, sizeof at.time);
            return true;
        }
    }
    return false;
}

static void read_angles(const sheet *page, double *angles)
{
    double time[MAX_DEGREES];
    memcpy(time, page->last.time, sizeof time);
    dense_add(page->surface.rank, -1, page->origin, time);
    torus_turns(&page->surface, time, angles);
    for (int k = 0; k < page->surface.rank; k++)
        angles[k] = FULL_TURN * fmax(0, angles[k] - floor(angles[k] + WHOLE_TURN));
}

static bool move_on(chart *self, const double *x, double elapsed)
{
    if (locate(&self->present, x, elapsed)) {
        self->present.found.is_continued = true;
        return true;
    }
    if (!self->present.found.has_angles && locate(&self->first, x, 0)) {
        self->present = self->first;
        return true;
    }
    self->previous = self->present;
    return open_or_diagnose(&self->present, &self->shared, x, &self->previous);
}

bool chart_visit(chart *self, const double *x, double elapsed, action_angles *found)
{
    if (self->has_started ? !move_on(self, x, elapsed)
                          : !open_or_diagnose(&self->present, &self->shared, x, NULL))
        return false;
    if (!self->has_started)
        self->first = self->present;
    self->has_started = true;
    *found = self->present.found;
    read_angles(&self->present, found->angles);
    return true;
}
