/* Steps that leave the constraints.
 *
 * A projection is meant to take out rounding. Where it would do much more, the equations have stopped
 * describing the motion, and projecting would hide that: a constraint has a corner, or the rank of the
 * constraints changes. Near a point where two branches of a linkage meet, rounding at the distance d turns
 * the velocity by epsilon/d^2, so the branches blur long before the steps have collapsed. Only a step that
 * has no history, ends at a kink or is far shorter than its forerunners can be the first to show either. */
#include "ham_parts.h"

enum { ALLOWANCE = 16 /* times the square root of the tolerance */, MOST_HALVINGS = 24 };
#define COLLAPSING HAM_REAL(0.01)   /* of the longest step so far */
#define ARRIVED (256 * HAM_EPSILON) /* likewise */
/* A state smaller than this may be all rounding in forces that cancel, and is no measure of anything. */
#define LEAST_SIZE HAM_REAL(1e-3)

static int strays(ham_sim *sim, ham_real s, int is_collapsing)
{
    const ham_model *model = sim->model;
    const int n = model->nstate;
    ham_real *x = sim->work, *projected = sim->work + n;
    ham_real moved = 0, size = LEAST_SIZE;
    ham_point at = sim->here;
    sim->jets->change(sim->series, s, x);
    ham_add(x, sim->base, 1, n);
    at.x = x;
    at.t = ham_time_after(sim->start, s * sim->request.unit).high;
    if (!is_collapsing && (!model->broken_invariant || model->broken_invariant(&at) < 0))
        return 0;
    ham_copy(projected, x, n);
    at.x = projected;
    model->project(&at, projected);
    for (int i = 0; i < n; i++) {
        moved += ham_abs(projected[i] - x[i]);
        size += ham_abs(x[i]);
    }
    return moved > ALLOWANCE * HAM_MATH(sqrt)(ham_max(sim->request.tolerance, HAM_EPSILON)) * size;
}

static void limit(ham_sim *sim, int is_new, int is_open)
{
    const ham_real unit = ham_abs(sim->request.unit);
    const int is_collapsing = !is_open && sim->reach * unit < COLLAPSING * sim->longest;
    const int ends_at_kink = sim->cause >= sim->model->nsurface;
    if (!is_new && !is_collapsing && !ends_at_kink)
        return;
    /* The fault may lie at the very end of such a step, or in nothing but its length. */
    const int may_shorten = is_open || ends_at_kink;
    for (int count = 0; strays(sim, sim->to, is_collapsing); count++) {
        if (!may_shorten || count == MOST_HALVINGS || (sim->to - sim->from) * unit < ARRIVED * sim->longest) {
            ham_fail(sim, HAM_E_RANK, -1);
            return;
        }
        sim->reach = sim->to = (sim->from + sim->to) / 2;
        sim->cause = -1;
        sim->is_unbounded = 0;
    }
}

/* A map that takes away most of a velocity leaves its rounding, which is large beside what remains. */
static void mend_rounding(ham_sim *sim)
{
    const ham_model *model = sim->model;
    if (!model->broken_invariant || model->broken_invariant(&sim->here) < 0)
        return;
    ham_real moved = 0, size = 0;
    ham_point at = sim->here;
    at.x = sim->work;
    ham_copy(sim->work, sim->x, model->nstate);
    model->project(&at, sim->work);
    for (int i = 0; i < model->nstate; i++) {
        moved += ham_abs(sim->work[i] - sim->x[i]);
        size += ham_abs(sim->before[i]);
    }
    if (moved <= HAM_LENIENCE * HAM_ROUNDING * size)
        ham_step_project(sim);
}

const struct ham_invariant_law ham_constrained = {ham_step_project, mend_rounding, limit};
const struct ham_invariant_law ham_normalised = {ham_step_project, mend_rounding, 0};
