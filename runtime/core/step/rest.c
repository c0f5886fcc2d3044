/* A velocity that is held at 0 is a sum of forces that cancel, so its series is nothing but their rounding.
 * The reach of a series is relative to its own terms, and such noise would keep the steps short for ever. So
 * the model says how far the forces would move each row if none of them cancelled. Terms within rounding of
 * that are noise, and bound no step.
 *
 * If the equations do not read the time, and the rate of every variable is noise, the state is an equilibrium
 * as far as the numbers can tell; the forces in a flat arch are a few times less exact than their terms. Its
 * series is then made constant, and the steps grow without bound. */
#include "step/rest.h"

#include "taylor/series.h"

static ham_real *coefficient(const ham_step *step, int row, int order)
{
    const ham_layout *layout = step->jets->layout;
    return &step->series[(long)order * layout->stride + layout->column_of[row]];
}

static void find_noise(ham_step *step, const ham_state *state)
{
    const ham_model *model = ham_model_of(state);
    const int rows = model->nstate + model->nfunction,
              ncontact = model->contacts ? model->contacts->count : 0;
    ham_real *force = step->noise + rows, greatest = 0;
    for (int c = 0; c < ncontact; c++) {
        force[c] = step->jets == model->jets ? 0 : *coefficient(step, rows + c, 0);
        greatest = ham_max(greatest, ham_abs(force[c]));
    }
    /* The rounding of a friction in a plane turns it, and so reaches both of its rows. */
    const ham_frictions *frictions = ncontact ? model->contacts->frictions : 0;
    for (int k = 0; frictions && frictions->planes && k < frictions->count; k++) {
        ham_real *first = force + frictions->each[k].row, *last = first + frictions->each[k].dimension - 1;
        *first = *last = ham_max(ham_abs(*first), ham_abs(*last));
    }
    model->force_scales(&step->request.at, force, ham_abs(step->request.unit), step->noise);
    for (int row = 0; row < rows + ncontact; row++) {
        const ham_real noise = HAM_SUM_ROUNDING * (row < rows ? step->noise[row] : greatest);
        step->noise[row] = ham_is_finite(noise) ? noise : 0;
    }
    step->is_noisy = 1;
}

/* Were the curvature of a variable kept when it is all noise, a stuck body would creep in long steps. */
static void straighten(ham_step *step, int variable)
{
    const int order = step->jets->layout->order;
    for (int k = 2; k <= order; k++)
        if (!(ham_abs(*coefficient(step, variable, k)) <= step->noise[variable]))
            return;
    for (int k = 2; k <= order; k++)
        *coefficient(step, variable, k) = 0;
}

/* A last term that is below even the rounding of the noise would allow a step several times as long. If all
 * are, it is noise that has bounded this one, and it could hold the unit where it is for ever. */
static int has_telling_tail(const ham_step *step, int variable)
{
    return ham_abs(*coefficient(step, variable, step->jets->layout->order)) >
           HAM_EPSILON * step->noise[variable];
}

static ham_real discount_noise(ham_step *step, const ham_state *state, ham_real reach)
{
    const ham_layout *layout = step->jets->layout;
    find_noise(step, state);
    int is_equilibrium = step->jets->timeless, is_reach_real = 0;
    for (int i = 0; i < ham_model_of(state)->nstate; i++) {
        is_equilibrium &= ham_abs(*coefficient(step, i, 1)) <= HAM_LENIENCE * step->noise[i];
        straighten(step, i);
        is_reach_real |= has_telling_tail(step, i);
    }
    if (is_equilibrium) {
        ham_clear(step->series + layout->stride, layout->order * layout->stride);
        ham_clear(step->noise, ham_model_of(state)->nstate + ham_model_of(state)->nfunction);
        step->is_still = 1;
        return HAM_INFINITY;
    }
    if (!HAM_SMALL && (HAM_UNIT_DOUBLES(reach) || (is_reach_real && !HAM_UNIT_HALVES(reach))))
        return reach;
    return ham_max(ham_series_reach_slowly(layout, step->series, step->request.tolerance, step->noise),
                   reach);
}

/* Where nothing else bounds the steps, the noise in the forces moves the state by the square of their length.
 * But a projection may also be slow for reasons that no shorter step would cure. */
static void restrain(ham_step *step, const ham_state *state)
{
    if (step->reach < HAM_LONGEST_STEP || step->request.tolerance > HAM_EPSILON)
        return;
    ham_real moved = 0, size = 0;
    step->jets->change(step->series, step->to.s, state->scratch);
    for (int i = 0; i < ham_model_of(state)->nstate; i++) {
        moved += ham_abs(state->scratch[i]);
        size += ham_abs(state->at.x[i]);
    }
    if (moved > HAM_SINGULAR_PIVOT * size)
        step->reach = HAM_LONG_STEP / HAM_LONGEST_STEP;
}

const struct ham_rest_law ham_rest = {discount_noise, restrain};
