/* The tails of a series can vanish by accident. That of x' = t^40 about 0 is all zeros, and promises an
 * endless step. The defect shows the truth: it is the series' derivative less the flow, evaluated directly.
 * Each event function is held against its own series in the same way.
 *
 * A defect can also be mere rounding in the flow, of any size where terms cancel. Halving the step tells the
 * two apart: what a series leaves out falls steeply, and rounding does not. */
#include "step/verify.h"

#include <stddef.h>

ham_real *ham_verify_flow(const ham_step *step, const ham_state *state, const ham_point *at, ham_real s)
{
    const ham_model *model = ham_model_of(state);
    const int n = model->nstate;
    ham_real *rate = state->scratch + n;
    model->rhs(at, rate);
    if (model->contacts && step->jets == model->contacts->jets) {
        for (int c = 0; c < model->contacts->count; c++)
            step->values[c] =
                ham_poly_value(ham_step_row(step, n + model->nfunction + c), step->jets->order, s);
        model->contacts->respond(at, step->values, rate + n, rate + 2 * n, step->ranges);
        ham_add(rate, rate + n, 1, n);
    }
    return rate;
}

/* Takes in what a row misses, less its `blur` and the rounding of forces that cancel. */
static void add_miss(ham_defect *defect, const ham_step *step, int row, ham_real s, ham_real miss,
                     ham_real blur)
{
    const ham_real excused = (ham_real)step->jets->order * ham_step_noise(step, row) * (1 + s * s) + blur;
    if (ham_abs(miss) - excused > defect->value) {
        defect->value = ham_abs(miss) - excused;
        defect->excused = excused;
    }
}

ham_defect ham_verify_state(const ham_step *step, const ham_state *state, const ham_point *at, ham_real s)
{
    const int n = ham_model_of(state)->nstate;
    const ham_real *rate = ham_verify_flow(step, state, at, s);
    const ham_real blur = step->jets->timeless ? 0 : HAM_TIME_BLUR(ham_abs(at->t / step->request.unit));
    ham_defect defect = {ham_all_finite(rate, n) ? 0 : HAM_INFINITY, 0, 0};
    ham_real *const slopes = !HAM_SMALL && step->jets->slope ? state->scratch + 2 * n : NULL;
    if (slopes)
        step->jets->slope(step->series, s, slopes);
    for (int i = 0; i < n; i++) {
        const ham_real slope = rate[i] * step->request.unit;
        const int reads_row = !slopes || blur > 0;
        if (reads_row)
            step->jets->row(step->series, i, step->polynomials);
        const ham_real miss =
            (slopes ? slopes[i] : ham_poly_slope(step->polynomials, step->jets->order, s)) - slope;
        const ham_real bend = reads_row ? ham_abs(step->polynomials[2]) : 0;
        add_miss(&defect, step, i, s, miss * s, blur * bend * s);
        defect.size = ham_max(defect.size, ham_max(ham_abs(at->x[i]), ham_abs(slope * s)));
    }
    return defect;
}

static ham_defect function_defect(const ham_step *step, const ham_model *model, int function,
                                  const ham_point *at, ham_real s)
{
    const int order = step->jets->order, row = model->nstate + function;
    ham_sized value, rate;
    model->evaluate(function, at, &value, &rate);
    step->jets->row(step->series, row, step->polynomials);
    const ham_real miss = ham_poly_value(step->polynomials, order, s) - value.value;
    ham_defect defect = {ham_is_finite(miss) ? 0 : HAM_INFINITY,
                         value.size + ham_poly_range(step->polynomials, order, s), 0};
    add_miss(&defect, step, row, s, miss, 0);
    return defect;
}

static ham_real relative_size(ham_defect defect)
{
    return ham_is_finite(defect.value) ? defect.value / (defect.size + HAM_UNDERFLOW) : HAM_INFINITY;
}

/* The defect at s that is greatest beside its terms. Writes that ratio too. */
static ham_defect worst_defect(const ham_step *step, const ham_state *state, ham_real s, ham_real *ratio)
{
    const ham_model *model = ham_model_of(state);
    const ham_point at = ham_step_point(step, model->nstate, s, state->scratch);
    ham_defect worst = {0, 0, 0};
    /* The state comes before the functions. The argument of a root is checked through whatever reads that
     * root, unless it is held, so that nothing reads it. */
    const int first_branch = model->nsurface + model->nkink;
    for (int w = -1; w < first_branch + model->nbranch; w++) {
        if (w >= first_branch && at.mode[w - model->nsurface] == HAM_BRANCH_FREE)
            continue;
        const ham_defect defect =
            w < 0 ? ham_verify_state(step, state, &at, s) : function_defect(step, model, w, &at, s);
        const ham_real own = relative_size(defect);
        if (w < 0 || own > *ratio) {
            worst = defect;
            *ratio = own;
        }
    }
    return worst;
}

ham_real ham_verify_defect(const ham_step *step, const ham_state *state, ham_real s)
{
    const ham_real allowed = HAM_ALLOWED_DEFECT(step->jets->order, ham_step_accuracy(step));
    ham_real sound = s, previous = 0;
    for (int count = 0, idle = 0; idle < HAM_IDLE_HALVINGS && count < HAM_MOST_HALVINGS; count++, s /= 2) {
        ham_real ratio = 0;
        const ham_defect defect = worst_defect(step, state, s, &ratio);
        idle += count > 0;
        if (!(HAM_STEEP_FALL * defect.value > previous) || ratio == HAM_INFINITY) {
            sound = s;
            idle = 0;
        }
        if (!(ratio > allowed))
            break;
        /* A defect that merely sinks into what is excused has not fallen steeply. */
        previous = ratio < HAM_INFINITY ? defect.value - HAM_STEEP_FALL * defect.excused : HAM_INFINITY;
    }
    return sound;
}

/* Is the polynomial, somewhere on the way to s, not much smaller than its terms? */
static int is_well_conditioned(const ham_real *p, int degree, ham_real s, ham_real size)
{
    const ham_real values = ham_abs(ham_poly_value(p, degree, s)) + ham_abs(ham_poly_value(p, degree, s / 2));
    return !(ham_poly_range(p, degree, s) > HAM_MOST_CANCELLATION * (ham_abs(p[0]) + values + size));
}

ham_real ham_verify_cancellation(const ham_step *step, const ham_state *state)
{
    const ham_model *model = ham_model_of(state);
    ham_real s = step->reach;
    /* In a crowd, it is mostly the gaps alone that have a high degree. */
    const int skips_state =
        ham_has_crowd(model) && step->jets == model->jets && model->crowd->motion->jets->order <= 2;
    for (int row = skips_state ? model->nstate : 0; row < model->nstate + model->nsurface + model->nkink;
         row++) {
        const ham_real *p = ham_step_row(step, row);
        int degree = step->jets->order;
        while (degree > 2 && p[degree] == 0)
            degree--;
        if (degree <= 2 || is_well_conditioned(p, degree, s, 0))
            continue;
        ham_sized value = {0, 0}, rate;
        if (row >= model->nstate)
            model->evaluate(row - model->nstate, &state->at, &value, &rate);
        while (!is_well_conditioned(p, degree, s, value.size + ham_step_noise(step, row) / HAM_ROUNDING))
            s /= 2;
    }
    return s;
}
