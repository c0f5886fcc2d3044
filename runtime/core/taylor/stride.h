/* The plain steps of a batch. They follow step/rules.h, as a single run does, but without a branch on any one
 * lane, so a lane's bits depend on nothing but its own run.
 *
 * A step is plain only if each check that a single run makes of it passes at the first try. Nothing is
 * repaired here: where a check fails, or comes near to failing, the run takes that step by itself. */
#ifndef HAM_STRIDE_H
#define HAM_STRIDE_H

#include "taylor/sums.h"

/* Evaluates formulas at a point in each lane. It may use the room after its results. */
typedef void ham_lanes_formulas(const ham_lanes_request *request, ham_pack *results);

/* What is generated for a model. It is a constant, so a check that the model does not need leaves no code. */
typedef struct {
    const ham_layout *layout;
    ham_pack (*expand)(const ham_lanes_request *request, ham_pack *series);
    int is_timeless;
    int room; /* after so many entries come the next state, its low parts, its slopes and any results */

    int nsurface;                  /* the first of the bounded functions, which have no modes */
    int nbranch;                   /* the last of them */
    ham_lanes_formulas *arguments; /* a ham_lanes_argument for each of those */
    ham_lanes_formulas *equations; /* the flow as written, then each surface and kink, with its size */

    int ninvariant;
    ham_lanes_formulas *invariants;     /* the value and size of each */
    ham_lanes_formulas *projections[2]; /* the state, after each stage that there is */
    ham_lanes_formulas *force_scales;   /* with constraints: for the state and the bounded functions */
} ham_lanes_model;

typedef struct {
    ham_pack distance, size, rate; /* the distance is from the branch point, into the domain */
} ham_lanes_argument;

HAM_KERNEL const ham_real *ham_lanes_row(const ham_layout *layout, const ham_batch *batch, long row)
{
    return batch->series + (long)layout->column_of[row] * HAM_WIDTH;
}

/* The size of a coefficient of any row, from order 1 on. */
HAM_KERNEL ham_pack ham_lanes_size_at(const ham_layout *layout, const ham_batch *batch, long row, int order)
{
    const ham_real *column = ham_lanes_row(layout, batch, row);
    if (!ham_is_driver(layout, row))
        return ham_size_at(layout, column, order);
    return (ham_real)(order + 1) * ham_size_at(layout, column, order + 1) /
           ham_pack_abs(ham_load(column + layout->lanes->factors) * ham_load(batch->unit));
}

/* A driver's terms are scaled by its factor and by the square of the unit. These are the lanes in which both
 * are moderate, and the scaled driver is 0 or far from underflow, so that its change keeps its digits. */
HAM_KERNEL ham_mask ham_lanes_keep_drivers(const ham_layout *layout, const ham_batch *batch)
{
    if (layout->lanes->nsecond == 0)
        return HAM_WHERE(ham_splat(0) == 0);
    const ham_pack unit = ham_load(batch->unit), square = unit * unit;
    ham_mask keep = HAM_WHERE(HAM_UNIT_FITS(square * square));
    HAM_UNROLL
    for (long i = 0; i < layout->lanes->nsecond; i++) {
        const ham_pack factor = ham_load(batch->series + layout->lanes->factors + i * HAM_WIDTH);
        const ham_pack driver = ham_load(batch->x + (long)layout->lanes->drivers[i] * HAM_WIDTH);
        const ham_pack bend = ham_size_at(layout, batch->series + i * HAM_WIDTH, 2);
        keep &= HAM_WHERE(HAM_UNIT_FITS((factor * factor) * (factor * factor))) &
                (HAM_WHERE(ham_pack_abs(driver) + bend == 0) |
                 HAM_WHERE(ham_pack_abs(factor * unit * driver) + bend >= HAM_UNDERFLOW));
    }
    return keep;
}

HAM_KERNEL ham_pack *ham_lanes_room(const ham_lanes_model *model, const ham_batch *batch)
{
    return (ham_pack *)batch->series + model->room;
}

HAM_KERNEL ham_pack *ham_lanes_results(const ham_lanes_model *model, const ham_batch *batch)
{
    return ham_lanes_room(model, batch) + 3L * model->layout->nstate;
}

/* Horner's rule on the interval [0, s] gives a least value of each surface and kink, and before that, of its
 * quotient by s. */
HAM_KERNEL ham_mask ham_lanes_are_clear(const ham_lanes_model *model, const ham_batch *batch, ham_pack s)
{
    const ham_layout *layout = model->layout;
    ham_mask are_clear = HAM_WHERE(s > 0);
    for (long w = 0; w < layout->nbounded - model->nbranch; w++) {
        const ham_real *column = ham_lanes_row(layout, batch, layout->nstate + w);
        const ham_pack side = ham_load(batch->side + w * HAM_WIDTH), value = side * ham_load(column);
        ham_pack least = ham_splat(0), fall = least;
        for (long k = layout->order; k > 0; k--) {
            least = side * ham_load(column + k * layout->stride) - fall * s;
            fall = ham_pack_max(-least, ham_splat(0));
        }
        const ham_pack room = value - fall * s;
        are_clear &= HAM_WHERE(ham_select(ham_load(batch->is_leaving + w * HAM_WIDTH), least, room) > 0);
    }
    return are_clear;
}

/* ---- Branch points, as in event/domain.c and step/verify.c ---- */

HAM_KERNEL ham_pack ham_lanes_accuracy(const ham_lanes_request *request)
{
    return ham_pack_max(request->tolerance, ham_splat(HAM_EPSILON));
}

/* The lanes in which no argument is held. The generated formulas are valid only there. */
HAM_KERNEL ham_mask ham_lanes_are_free(const ham_lanes_model *model, const ham_lanes_request *request)
{
    const int end = model->layout->nbounded - model->nsurface;
    ham_mask are_free = HAM_WHERE(ham_splat(0) == 0);
    for (int i = end - model->nbranch; i < end; i++)
        are_free &= HAM_WHERE(request->at.mode[i] < 0);
    return are_free;
}

/* No argument is within rounding of its branch point, or comes near it on the way to s. */
HAM_KERNEL ham_mask ham_lanes_avoid_branches(const ham_lanes_model *model, const ham_batch *batch,
                                             const ham_lanes_request *start, ham_pack s)
{
    const ham_layout *layout = model->layout;
    const ham_pack last = ham_load(batch->trusted); /* is no shorter than the last step */
    ham_pack *results = ham_lanes_results(model, batch);
    ham_mask avoids = HAM_WHERE(s > 0);
    model->arguments(start, results);
    for (long i = 0; i < model->nbranch; i++) {
        const ham_lanes_argument *u = (const ham_lanes_argument *)results + i;
        const ham_real *column =
            ham_lanes_row(layout, batch, layout->nstate + layout->nbounded - model->nbranch + i);
        const ham_pack rounding =
            HAM_ARGUMENT_ROUNDING(u->size, ham_pack_abs(u->rate) * last, ham_lanes_accuracy(start));
        avoids &=
            HAM_WHERE(u->distance > rounding) & HAM_WHERE(ham_sum_terms(layout, column, s, HAM_SIZES) <=
                                                          HAM_BRANCH_SHARE * ham_size_at(layout, column, 0));
    }
    return avoids;
}

/* The series agree with the equations at the end of the step. The argument of a root is checked through
 * whatever reads that root. */
HAM_KERNEL ham_mask ham_lanes_are_sound(const ham_lanes_model *model, const ham_batch *batch,
                                        const ham_lanes_request *end, ham_pack s, const ham_pack *slopes)
{
    const ham_layout *layout = model->layout;
    const ham_pack allowed = HAM_ALLOWED_DEFECT(layout->order, ham_lanes_accuracy(end));
    const ham_pack blur = HAM_TIME_BLUR(ham_pack_abs(end->at.t / end->unit)) * s;
    ham_pack *results = ham_lanes_results(model, batch), defect = ham_splat(0), size = defect;
    ham_mask are_sound = HAM_WHERE(s > 0);
    model->equations(end, results);
    for (long i = 0; i < layout->nstate; i++) {
        const ham_pack slope = results[i] * (end->unit * s);
        const ham_pack miss = ham_pack_abs(slopes[i] - slope);
        are_sound &= HAM_WHERE(miss <= HAM_HUGE);
        defect = ham_pack_max(
            model->is_timeless ? miss : miss - blur * ham_lanes_size_at(layout, batch, i, 2), defect);
        size = ham_pack_max(size, ham_pack_max(ham_pack_abs(end->at.x[i]), ham_pack_abs(slope)));
    }
    for (long w = 0; w < layout->nbounded - model->nbranch; w++) {
        const ham_real *column = ham_lanes_row(layout, batch, layout->nstate + w);
        const ham_pack *sized = results + layout->nstate + 2 * w;
        const ham_pack miss =
            ham_pack_abs(ham_load(column) + ham_sum_terms(layout, column, s, HAM_TERMS) - sized[0]);
        are_sound &= HAM_WHERE(miss <= HAM_HUGE) &
                     HAM_WHERE(miss <= allowed * (sized[1] + ham_sum_terms(layout, column, s, HAM_SIZES)));
    }
    return are_sound & HAM_WHERE(defect <= allowed * size);
}

/* ---- Invariants, as in step/rest.c and step/projection.c ---- */

/* The state moves, and no row is mere rounding of forces that cancel. */
HAM_KERNEL ham_mask ham_lanes_are_above_noise(const ham_lanes_model *model, const ham_batch *batch,
                                              const ham_lanes_request *start)
{
    const ham_layout *layout = model->layout;
    ham_pack *scales = ham_lanes_results(model, batch);
    ham_mask moves = {0}, is_noisy = {0};
    model->force_scales(start, scales);
    for (long row = 0; row < layout->nstate + layout->nbounded; row++) {
        const ham_pack noise = HAM_SUM_ROUNDING * scales[row];
        ham_pack bend = ham_lanes_size_at(layout, batch, row, 2);
        for (int k = 3; k <= HAM_HEAD; k++)
            bend = ham_pack_max(ham_lanes_size_at(layout, batch, row, k), bend);
        is_noisy |= HAM_WHERE(bend > 0) & HAM_WHERE(bend <= noise);
        if (row < layout->nstate)
            moves |= HAM_WHERE(ham_lanes_size_at(layout, batch, row, 1) > noise);
    }
    return moves & HAM_WHERE(is_noisy == 0);
}

/* Moves x, which is the state of `end`. Returns the lanes in which one round has been enough. */
HAM_KERNEL ham_mask ham_lanes_project(const ham_lanes_model *model, const ham_batch *batch,
                                      const ham_lanes_request *end, ham_pack *x)
{
    const long n = model->layout->nstate;
    ham_pack *results = ham_lanes_results(model, batch);
    HAM_UNROLL_ALL
    for (int stage = 0; stage < 2; stage++) {
        if (!model->projections[stage])
            continue;
        model->projections[stage](end, results);
        for (long i = 0; i < n; i++)
            x[i] = results[i];
    }
    ham_mask hold = end->is_active;
    for (long i = 0; i < n; i++)
        hold &= HAM_WHERE(ham_pack_abs(x[i]) <= HAM_HUGE);
    model->invariants(end, results);
    for (long i = 0; i < model->ninvariant; i++)
        hold &= HAM_WHERE(ham_pack_abs(results[2 * i]) <= HAM_REMNANT * results[2 * i + 1]);
    return hold;
}

/* ---- A step ---- */

HAM_KERNEL void ham_lanes_set(ham_mask where, ham_real *to, ham_pack value)
{
    ham_store(to, ham_blend(where, value, ham_load(to)));
}

/* Puts the state at s, at the time t, in the model's room. Returns those of the lanes that pass its checks.
 */
HAM_KERNEL ham_mask ham_lanes_try(const ham_lanes_model *model, const ham_batch *batch,
                                  const ham_lanes_request *start, ham_mask where, ham_pack s, ham_pack t)
{
    const ham_layout *layout = model->layout;
    const long n = layout->nstate;
    const ham_pack *series = (const ham_pack *)batch->series;
    ham_pack *x = ham_lanes_room(model, batch), *slopes = x + 2 * n;
    ham_lanes_request end = *start;
    end.at.t = t;
    end.at.x = x;
    if (model->nbranch > 0)
        where &= ham_lanes_avoid_branches(model, batch, start, s);
    if (model->force_scales)
        where &= ham_lanes_are_above_noise(model, batch, start);
    if (!ham_any(where))
        return where;
    const ham_lanes_sums at_once = {x, model->nbranch > 0 ? slopes : NULL}, for_the_check = {NULL, slopes};
    ham_lanes_sum(layout, series, s, start->unit, at_once);
    for (long i = 0; i < n; i++) {
        const ham_exact sum = ham_changed(batch->x + i * HAM_WIDTH, n * HAM_WIDTH, x[i]);
        x[i] = sum.high;
        x[n + i] = sum.low;
    }
    /* The reach has seen that the columns are far from overflow, but not their drivers. */
    HAM_UNROLL
    for (int i = 0; i < layout->lanes->nsecond; i++)
        where &= HAM_WHERE(ham_pack_abs(x[layout->lanes->drivers[i]]) <= HAM_HUGE * HAM_EPSILON);
    end.is_active = where;
    /* Without branch points, a step is checked only where it may be closing in on a pole. */
    const ham_mask is_checked =
        model->nbranch > 0
            ? where
            : where & HAM_WHERE(ham_pack_abs(s * start->unit) < HAM_SHRUNK_STEP * ham_load(batch->longest));
    if (model->equations && ham_any(is_checked)) {
        if (!at_once.slopes)
            ham_lanes_sum(layout, series, s, start->unit, for_the_check);
        where &= ham_lanes_are_sound(model, batch, &end, s, slopes) | HAM_WHERE(is_checked == 0);
    }
    if (model->ninvariant > 0)
        where &= ham_lanes_project(model, batch, &end, x);
    return where;
}

/* Takes a step in the lanes where it is plain, and returns those. */
HAM_KERNEL ham_mask ham_lanes_step(const ham_lanes_model *model, ham_batch *batch,
                                   const ham_lanes_request *request, ham_pack reach)
{
    const ham_pack unit = request->unit, start = request->at.t, start_low = ham_load(batch->time_low);
    const ham_pack duration = reach * unit, length = ham_pack_abs(duration);
    const ham_exact sum = ham_exact_sum(start, duration);
    const ham_pack low = start_low + sum.low, end = sum.high + low;
    const ham_pack s = model->is_timeless ? reach : (end - start - start_low) / unit;
    const ham_pack longest = ham_pack_max(ham_load(batch->longest), length);
    const ham_real least_share = model->force_scales ? HAM_SHRUNK_STEP : HAM_SUSPECT_STEP;
    const ham_mask is_ordinary =
        request->is_active & HAM_WHERE(length > least_share * longest) &
        HAM_WHERE(HAM_CAN_TRIM(length, HAM_EPSILON * ham_pack_abs(end))) &
        HAM_WHERE(HAM_IS_TRUSTED(length, ham_load(batch->trusted))) & HAM_WHERE(HAM_UNIT_FITS(length)) &
        HAM_WHERE((ham_load(batch->t_end) - end) * unit > 0) & ham_lanes_are_clear(model, batch, s);
    ham_mask is_plain = ham_lanes_try(model, batch, request, is_ordinary, s, end);
    /* Behind this branch, the next step can begin while the checks of this one are still computed. */
    if (!ham_any(is_plain ^ request->is_active))
        is_plain = request->is_active;
    for (long i = 0; i < 2L * model->layout->nstate; i++)
        ham_lanes_set(is_plain, batch->x + i * HAM_WIDTH, ham_lanes_room(model, batch)[i]);
    ham_lanes_set(is_plain, batch->time, end);
    ham_lanes_set(is_plain, batch->time_low, model->is_timeless ? low - (end - sum.high) : ham_splat(0));
    ham_lanes_set(is_plain, batch->trusted, length);
    ham_lanes_set(is_plain, batch->longest, longest);
    for (long w = 0; w < model->layout->nbounded - model->nbranch; w++)
        ham_lanes_set(is_plain, batch->is_leaving + w * HAM_WIDTH, ham_splat(0));
    ham_lanes_set(is_plain, batch->elapsed, ham_load(batch->elapsed) + length);
    ham_lanes_set(is_plain, batch->steps, ham_load(batch->steps) + 1);
    ham_lanes_set(is_plain & HAM_WHERE(HAM_UNIT_DOUBLES(reach)), batch->unit, unit * 2);
    ham_lanes_set(is_plain & HAM_WHERE(HAM_UNIT_HALVES(reach)), batch->unit, unit / 2);
    return is_plain;
}

HAM_KERNEL long ham_lanes_stride(const ham_lanes_model *model, ham_batch *batch, long most)
{
    ham_lanes_request request;
    request.at.x = (const ham_pack *)batch->x;
    request.at.par = (const ham_pack *)batch->par;
    request.at.mode = (const ham_pack *)batch->mode;
    request.tolerance = ham_load(batch->tolerance);
    request.is_active = HAM_WHERE(ham_load(batch->is_active) != 0);
    const ham_mask are_free = ham_lanes_are_free(model, &request);
    for (long count = 1;; count++) {
        request.at.t = ham_load(batch->time);
        request.unit = ham_load(batch->unit);
        const ham_pack estimate = model->expand(&request, (ham_pack *)batch->series);
        /* Without a reach, a run expands its series by itself. */
        const ham_pack reach =
            ham_blend(are_free & ham_lanes_keep_drivers(model->layout, batch), estimate, ham_splat(HAM_NAN));
        const ham_mask halts = request.is_active ^ ham_lanes_step(model, batch, &request, reach);
        if (ham_any(halts) || count == most) {
            ham_store(batch->reach, reach);
            ham_lanes_set(halts, batch->is_active, ham_splat(0));
            return count;
        }
    }
}

/* Defines the ham_lane_jets NAME, given NAME_model and NAME_layout. */
#define HAM_DEFINE_LANES(NAME, size, has_conditions, is_linear)                   \
    static long NAME##_stride(ham_batch *batch, long most)                        \
    {                                                                             \
        return ham_lanes_stride(&NAME##_model, batch, most);                      \
    }                                                                             \
    static const ham_lane_jets NAME = {HAM_WIDTH, size,           has_conditions, \
                                       is_linear, &NAME##_layout, NAME##_stride}

#endif
