/* Runs take turns between their own ham_sim and the vector jets. A run that needs a series is copied into a
 * lane, the jets take plain steps in all lanes until one of them meets something else, and all are copied
 * back. That one's series goes to its ham_sim, which does the step as it would have alone. Nothing is kept
 * here between calls, and whether a step is plain depends only on the run, so neither the lane nor the
 * neighbours can change a bit. */
#include "host/lanes.h"

#include "ham_batch.h"
#include "ham_parts.h"
#include "host/heap.h"

#include <limits.h>
#include <stdlib.h>

#define EDGE_MARGIN 0.5 /* the share of its distance from an edge that a plain step leaves */

struct ham_lanes {
    const ham_model *model;
    const ham_lane_jets *jets; /* NULL if the runs go one by one */
    ham_batch batch;
};

ham_lanes *ham_lanes_create(const ham_model *model)
{
    ham_lanes *lanes = heap_allocate(1, sizeof *lanes);
    const ham_lane_jets *jets = model->jets->lanes;
    lanes->model = model;
    if (!jets || jets->width == 1 || model->project)
        return lanes;
    lanes->jets = jets;
    const size_t width = (size_t)jets->width, watches = (size_t)model->nwatch * width;
    ham_batch *batch = &lanes->batch;
    const int entries = jets->size + 2 * model->nstate + model->nparam + 4 * model->nwatch;
    batch->series = heap_allocate((size_t)entries, width * sizeof(ham_real));
    batch->x = batch->series + (size_t)jets->size * width;
    batch->par = batch->x + 2 * (size_t)model->nstate * width;
    batch->mode = batch->par + (size_t)model->nparam * width;
    batch->side = batch->mode + watches;
    batch->margin = batch->side + watches;
    batch->is_leaving = batch->margin + watches;
    for (size_t i = 0; i < watches; i++)
        batch->margin[i] = model->watches[i / width].kind == HAM_WATCH_EDGE ? EDGE_MARGIN : 0;
    return lanes;
}

void ham_lanes_destroy(ham_lanes *lanes)
{
    if (lanes)
        free(lanes->batch.series);
    free(lanes);
}

static void copy_strided(ham_real *to, long to_stride, const ham_real *from, long from_stride, int count)
{
    for (long i = 0; i < count; i++)
        to[i * to_stride] = from[i * from_stride];
}

static void enter_watches(ham_lanes *lanes, int lane, const ham_sim *sim)
{
    ham_batch *batch = &lanes->batch;
    for (int w = 0; w < lanes->jets->layout->nbounded; w++) {
        const ham_gauge *gauge = &sim->gauges[w];
        const long at = (long)w * lanes->jets->width + lane;
        const int is_edge = lanes->model->watches[w].kind == HAM_WATCH_EDGE;
        const int is_on = !is_edge && (gauge->flags & HAM_IS_ON);
        const int is_leaving = is_on && gauge->side * gauge->speed > 0 && !gauge->lead;
        batch->is_leaving[at] = is_leaving;
        batch->side[at] = is_edge ? 1 : is_on && !is_leaving ? 0 : gauge->side;
    }
}

static void enter(ham_lanes *lanes, int lane, const ham_lane *run)
{
    const ham_model *model = lanes->model;
    const ham_sim *sim = run->sim;
    ham_batch *batch = &lanes->batch;
    const int width = lanes->jets->width;
    copy_strided(batch->x + lane, width, sim->base, 1, 2 * model->nstate);
    copy_strided(batch->par + lane, width, sim->request.at.par, 1, model->nparam);
    copy_strided(batch->mode + lane, width, sim->mode, 1, model->nkink);
    enter_watches(lanes, lane, sim);
    batch->time[lane] = sim->start.high;
    batch->time_low[lane] = sim->start.low;
    batch->unit[lane] = sim->request.unit;
    batch->tolerance[lane] = sim->request.tolerance;
    batch->t_end[lane] = run->t_end;
    batch->trusted[lane] = sim->trusted;
    batch->longest[lane] = sim->longest;
    batch->elapsed[lane] = sim->skipped;
    batch->steps[lane] = 0;
}

static void leave(const ham_lanes *lanes, int lane, ham_sim *sim)
{
    const ham_batch *batch = &lanes->batch;
    copy_strided(sim->x, 1, batch->x + lane, lanes->jets->width, 2 * lanes->model->nstate);
    sim->end = (ham_time){batch->time[lane], batch->time_low[lane]};
    sim->here.t = sim->end.high;
    sim->request.unit = batch->unit[lane];
    sim->last = sim->trusted = batch->trusted[lane];
    sim->longest = batch->longest[lane];
    sim->steps += (long)batch->steps[lane];
    sim->cause = -1;
    sim->keeps_series = sim->is_unbounded = 0;
    sim->continues = 1;
    /* Ages grow by one sum at the hand-over: how it is split up here depends on the neighbours. */
    sim->skipped = batch->elapsed[lane];
    ham_step_pass_time(sim, 0);
    ham_step_prepare(sim);
}

static void hand_over_series(const ham_lanes *lanes, int lane, ham_sim *sim)
{
    const ham_real reach = lanes->batch.reach[lane];
    if (sim->skipped > 0)
        ham_step_pass_time(sim, sim->skipped);
    sim->skipped = 0;
    if (!(reach > 0)) {
        ham_sim_supply(sim, sim->jets->expand(&sim->request, sim->series));
        return;
    }
    const ham_layout *from = lanes->jets->layout, *to = lanes->jets->single_layout;
    const ham_real *series = lanes->batch.series + lane;
    for (int row = 0; row < lanes->model->nstate + lanes->model->nwatch; row++)
        copy_strided(sim->series + to->column_of[row], to->stride,
                     series + (long)from->column_of[row] * lanes->jets->width, from->stride, from->order + 1);
    ham_sim_supply(sim, reach);
}

/* Brings a run to where it needs a series, or has something to report. One in contact goes on by itself. */
static ham_status prepare(const ham_lane *run, long max_steps)
{
    ham_sim *sim = run->sim;
    if (sim->in_contact || sim->method || sim->follower)
        return ham_sim_advance(sim, run->t_end, sim->in_contact ? 1 : max_steps);
    return ham_sim_advance_in_lane(sim, run->t_end);
}

/* One turn for as many runs as a vector holds. Returns the steps that it took. */
static long take_turn(ham_lanes *lanes, ham_lane *runs, long most)
{
    const int width = lanes->jets->width;
    int active = 0;
    for (int lane = 0; lane < width; lane++) {
        lanes->batch.is_active[lane] = runs[lane].status == HAM_NEEDS_SERIES;
        if (runs[lane].status == HAM_NEEDS_SERIES) {
            enter(lanes, lane, &runs[lane]);
            active++;
        }
    }
    if (active == 0)
        return 1;
    const long taken = lanes->jets->stride(&lanes->batch, lanes->jets->has_conditions ? 1 : most);
    for (int lane = 0; lane < width; lane++) {
        if (runs[lane].status != HAM_NEEDS_SERIES)
            continue;
        if (lanes->batch.steps[lane] > 0)
            leave(lanes, lane, runs[lane].sim);
        if (lanes->batch.is_active[lane] == 0)
            hand_over_series(lanes, lane, runs[lane].sim);
        if (lanes->batch.is_active[lane] == 0 || lanes->jets->has_conditions)
            runs[lane].status = HAM_PAUSED;
    }
    return taken;
}

/* Prepares the runs that are paused, and returns whether one has something to report. */
static int prepare_all(ham_lane *runs, long max_steps)
{
    int has_news = 0;
    for (int i = 0; i < HAM_LANES; i++) {
        if (runs[i].sim && runs[i].status == HAM_PAUSED)
            runs[i].status = prepare(&runs[i], max_steps);
        has_news |= runs[i].status != HAM_PAUSED && runs[i].status != HAM_NEEDS_SERIES;
    }
    return has_news;
}

void ham_lanes_advance(ham_lanes *lanes, ham_lane lane[HAM_LANES], long max_steps)
{
    for (int i = 0; i < HAM_LANES; i++)
        lane[i].status =
            lane[i].sim && !lanes->jets ? ham_sim_advance(lane[i].sim, lane[i].t_end, max_steps) : HAM_PAUSED;
    if (!lanes->jets)
        return;
    for (long left = max_steps > 0 ? max_steps : LONG_MAX; !prepare_all(lane, max_steps) && left > 0;) {
        long taken = 0;
        for (int first = 0; first < HAM_LANES; first += lanes->jets->width) {
            const long steps = take_turn(lanes, lane + first, left);
            taken = steps > taken ? steps : taken;
        }
        left -= taken;
    }
    for (int i = 0; i < HAM_LANES; i++)
        if (lane[i].status == HAM_NEEDS_SERIES)
            lane[i].status = HAM_PAUSED;
}
