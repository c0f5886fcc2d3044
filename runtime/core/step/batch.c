/* A lane holds all that a plain step reads or changes, so a run goes on with the same bits whether or not it
 * leaves its lane between two strides. */
#include "step/batch.h"

static void copy_strided(ham_real *to, long to_stride, const ham_real *from, long from_stride, int count)
{
    for (long i = 0; i < count; i++)
        to[i * to_stride] = from[i * from_stride];
}

void ham_batch_enter(const ham_step *step, const ham_model *model, ham_batch *batch, int lane)
{
    const int width = model->jets->lanes->width;
    copy_strided(batch->x + lane, width, step->base, 1, 2 * model->nstate);
    copy_strided(batch->par + lane, width, step->request.at.par, 1, model->nparam);
    copy_strided(batch->mode + lane, width, step->request.at.mode, 1, model->nfunction - model->nsurface);
    batch->time[lane] = step->start.high;
    batch->time_low[lane] = step->start.low;
    batch->unit[lane] = step->request.unit;
    batch->tolerance[lane] = step->request.tolerance;
    batch->trusted[lane] = step->trusted;
    batch->longest[lane] = step->longest;
    batch->steps[lane] = 0;
}

void ham_batch_leave(ham_step *step, const ham_model *model, const ham_batch *batch, int lane, ham_real *x)
{
    copy_strided(x, 1, batch->x + lane, model->jets->lanes->width, 2 * model->nstate);
    step->end.high = batch->time[lane];
    step->end.low = batch->time_low[lane];
    step->request.unit = batch->unit[lane];
    step->last = step->trusted = batch->trusted[lane];
    step->longest = batch->longest[lane];
    step->count += (long)batch->steps[lane];
    step->to = ham_limit_at(0, HAM_BY_ACCURACY, -1);
    step->is_current = step->is_unbounded = 0;
    step->continues = 1;
}

ham_real ham_batch_take_series(ham_step *step, const ham_model *model, const ham_batch *batch, int lane)
{
    const ham_lane_jets *lanes = model->jets->lanes;
    const ham_layout *from = lanes->layout, *to = model->jets->layout;
    /* Only the rows are copied. With constraints, step/rest.c judges a short reach again, by all columns. */
    if (!(batch->reach[lane] > 0) || (model->invariants && HAM_UNIT_HALVES(batch->reach[lane])))
        return step->jets->expand(&step->request, step->series);
    for (int row = 0; row < model->nstate + model->nfunction; row++) {
        const ham_real *column = batch->series + lane + (long)from->column_of[row] * lanes->width;
        ham_real *copy = step->series + to->column_of[row];
        if (!ham_is_driver(from, row)) {
            copy_strided(copy, to->stride, column, from->stride, from->order + 1);
            continue;
        }
        const ham_real scale = column[from->lanes->factors] * batch->unit[lane];
        copy[0] = batch->x[(long)row * lanes->width + lane];
        for (long k = 1; k <= from->order; k++)
            copy[k * to->stride] = (ham_real)(k + 1) * column[(k + 1) * from->stride] / scale;
    }
    return batch->reach[lane];
}
