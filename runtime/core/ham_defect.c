/* Checks on steps that the tails of a series say too little about.
 *
 * The series of x' = t^40 about 0 is all zeros, and its tails promise an endless step. The defect, which is
 * the series' derivative less the right side, shows the truth; so does each watched function against its own
 * series. A defect can also be mere rounding in the right side, of any size where terms cancel. The two are
 * told apart by halving the step: what a series leaves out falls steeply, and rounding does not.
 *
 * A series that ends is exact, but over a long step its terms may cancel, and take the digits with them. */
#include "ham_parts.h"

enum {
    ALLOWANCE = 8, /* per order, since the defect is about the order times the error */
    STEEP = 64,    /* a fall by this factor in one halving is not rounding */
    PATIENCE = 10, /* halvings without one, before the defect is taken for rounding */
    MOST_HALVINGS = 2200,
    MOST_CANCELLATION = 8
};

typedef struct {
    ham_real value, ratio; /* the second is to the size of the terms */
} weighed;

static weighed weigh(ham_sized defect)
{
    const ham_real ratio = defect.value / (defect.size + HAM_TINY / HAM_EPSILON);
    return (weighed){defect.value, defect.value <= HAM_HUGE ? ratio : HAM_INFINITY};
}

static ham_sized state_defect(ham_sim *sim, const ham_point *at, ham_real s)
{
    const int n = sim->model->nstate;
    const ham_real unit = sim->request.unit;
    ham_real *rate = sim->work + n;
    ham_sized defect = {0, 0};
    sim->model->rhs(at, rate);
    for (int i = 0; i < n; i++)
        defect.size = ham_max(defect.size, ham_max(ham_abs(at->x[i]), ham_abs(rate[i] * unit * s)));
    if (sim->in_contact)
        sim->model->contacts->law->push(sim, at, s, rate);
    for (int i = 0; i < n; i++) {
        sim->jets->row(sim->series, i, sim->polynomials);
        const ham_real slope = ham_poly_slope(sim->polynomials, sim->jets->order, s);
        defect.value = ham_max(defect.value, ham_abs(slope - rate[i] * unit) * s);
    }
    if (!ham_all_finite(rate, n))
        defect.value = HAM_INFINITY;
    return defect;
}

static ham_sized watch_defect(ham_sim *sim, int watch, const ham_point *at, ham_real s)
{
    const int order = sim->jets->order;
    ham_real *p = sim->polynomials;
    ham_sized level, speed;
    sim->model->level(watch, at, &level, &speed);
    sim->jets->row(sim->series, sim->model->nstate + watch, p);
    level.value = ham_abs(ham_poly_value(p, order, s) - level.value);
    level.size += ham_poly_swing(p, order, s);
    return level;
}

/* The defect at s that is greatest beside its terms. */
static weighed defect_at(ham_sim *sim, ham_real s)
{
    const ham_model *model = sim->model;
    ham_point at = sim->request.at;
    ham_real *x = sim->work;
    sim->jets->change(sim->series, s, x);
    for (int i = 0; i < model->nstate; i++)
        x[i] += sim->base[i];
    at.x = x;
    at.t = ham_time_after(sim->start, s * sim->request.unit).high;

    weighed worst = weigh(state_defect(sim, &at, s));
    for (int w = 0; w < model->nsurface + model->nkink; w++) {
        const weighed defect = weigh(watch_defect(sim, w, &at, s));
        if (defect.ratio > worst.ratio)
            worst = defect;
    }
    return worst;
}

ham_real ham_defect_limit(ham_sim *sim, ham_real s)
{
    const ham_real allowed =
        (ham_real)(ALLOWANCE * sim->jets->order) * ham_max(sim->request.tolerance, HAM_EPSILON);
    ham_real sound = s;
    weighed defect = defect_at(sim, s);
    for (int count = 0, idle = 0; defect.ratio > allowed && idle < PATIENCE && count < MOST_HALVINGS;
         count++) {
        const ham_real previous = defect.ratio < HAM_INFINITY ? defect.value : HAM_INFINITY;
        s /= 2;
        defect = defect_at(sim, s);
        idle++;
        if (!(STEEP * defect.value > previous) || defect.ratio == HAM_INFINITY) {
            sound = s;
            idle = 0;
        }
    }
    return sound;
}

/* Is the polynomial in this row, somewhere on the way to s, not much smaller than its terms? */
static int is_well_conditioned(const ham_sim *sim, int degree, ham_real s, ham_real size)
{
    const ham_real *p = sim->polynomials;
    const ham_real values = ham_abs(ham_poly_value(p, degree, s)) + ham_abs(ham_poly_value(p, degree, s / 2));
    return !(ham_poly_swing(p, degree, s) > MOST_CANCELLATION * (ham_abs(p[0]) + values + size));
}

ham_real ham_cancellation_limit(ham_sim *sim, ham_real s)
{
    const ham_model *model = sim->model;
    for (int row = 0; row < model->nstate + model->nsurface + model->nkink; row++) {
        int degree = sim->jets->order;
        sim->jets->row(sim->series, row, sim->polynomials);
        while (degree > 2 && sim->polynomials[degree] == 0)
            degree--;
        if (degree <= 2 || is_well_conditioned(sim, degree, s, 0))
            continue;
        ham_sized level = {0, 0}, speed;
        if (row >= model->nstate)
            model->level(row - model->nstate, &sim->here, &level, &speed);
        while (!is_well_conditioned(sim, degree, s, level.size))
            s /= 2;
    }
    return s;
}
