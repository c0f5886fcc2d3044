/* A projection is meant to take out rounding. Where it would do much more, the equations have stopped
 * describing the motion, and projecting would hide that. This happens where the rank of the constraints
 * changes. Near a point where two branches of a linkage meet, rounding at the distance d turns the velocity
 * by epsilon/d^2, so the branches blur long before the steps have collapsed. Only a step that has no history,
 * or is far shorter than its forerunners, can be the first to show it. */
#include "step/projection.h"

#include "step/rest.h"

static int is_off_invariants(const ham_model *model, const ham_point *at)
{
    return model->broken_invariant && model->broken_invariant(at) >= 0;
}

/* Where the constraints allow no motion, each projection leaves a remnant that is as far off as it is large.
 */
static void drop_remnants(int n, const ham_real *previous, ham_real *x)
{
    ham_real moved = 0;
    for (int i = 0; i < n; i++)
        moved = ham_max(moved, ham_abs(x[i] - previous[i]));
    for (int i = 0; i < n; i++)
        if (x[i] != previous[i] && ham_abs(x[i]) < HAM_CONSTRAINT_REMNANT * moved)
            x[i] = x[n + i] = 0;
}

static ham_status project_on_invariants(const ham_state *state, ham_step *step, ham_real *x)
{
    const ham_model *model = ham_model_of(state);
    const int n = model->nstate;
    ham_real *original = state->scratch, *previous = state->scratch + n;
    ham_copy(original, x, n);
    for (int count = 1; count <= HAM_MOST_PROJECTIONS; count++) {
        ham_copy(previous, x, n);
        model->project(&state->at, x);
        if (!ham_all_finite(x, n))
            break;
        if (!is_off_invariants(model, &state->at)) {
            if (count > 1 && step && model->rest && !step->by_method)
                model->rest->restrain(step, state);
            return HAM_OK;
        }
        drop_remnants(n, previous, x);
    }
    ham_copy(x, original, n);
    return HAM_E_RANK;
}

/* How far one projection would move a point, summed over the variables. */
static ham_real distance_from_invariants(const ham_state *state, ham_point at)
{
    const int n = ham_model_of(state)->nstate;
    const ham_real *x = at.x;
    ham_real *projected = state->scratch + n, distance = 0;
    ham_copy(projected, x, n);
    at.x = projected;
    ham_model_of(state)->project(&at, projected);
    for (int i = 0; i < n; i++)
        distance += ham_abs(projected[i] - x[i]);
    return distance;
}

/* A map that takes away most of a velocity leaves its rounding, which is large beside what remains. */
static ham_status project_after_map(const ham_state *state, const ham_real *before, ham_real *x)
{
    ham_real size = 0;
    for (int i = 0; i < ham_model_of(state)->nstate; i++)
        size += ham_abs(before[i]);
    const int is_off_by_rounding =
        is_off_invariants(ham_model_of(state), &state->at) &&
        distance_from_invariants(state, state->at) <= HAM_LENIENCE * HAM_ROUNDING * size;
    return is_off_by_rounding ? project_on_invariants(state, 0, x) : HAM_OK;
}

static int strays(const ham_step *step, const ham_state *state, ham_real s, int has_shrunk)
{
    const ham_point at = ham_step_point(step, ham_model_of(state)->nstate, s, state->scratch);
    if (!has_shrunk && !is_off_invariants(ham_model_of(state), &at))
        return 0;
    const ham_real share = HAM_DRIFT_ALLOWANCE * HAM_MATH(sqrt)(ham_step_accuracy(step));
    ham_real allowed = 0;
    for (int i = 0; i < ham_model_of(state)->nstate; i++)
        allowed +=
            share * (ham_abs(at.x[i]) + ham_abs(step->base[i])) / 2 + ham_step_noise(step, i) * (1 + s * s);
    return distance_from_invariants(state, at) > allowed;
}

static void limit_drift(const ham_step *step, const ham_state *state, int is_untried, ham_limit *limit)
{
    /* A step that no series bounds may be at fault in nothing but its length. */
    const int is_open = step->reach >= HAM_LONGEST_STEP;
    const int has_shrunk = !is_open && ham_step_duration(step, step->reach) < HAM_SHRUNK_STEP * step->longest;
    while ((is_untried || has_shrunk) && strays(step, state, limit->s, has_shrunk)) {
        if (!is_open || limit->s - step->from < HAM_HALF_DIGITS) {
            *limit = ham_limit_at(step->from, HAM_E_RANK, -1);
            return;
        }
        *limit = ham_limit_at((step->from + limit->s) / 2, HAM_BY_ACCURACY, -1);
    }
}

const struct ham_invariant_law ham_constrained = {project_on_invariants, project_after_map, limit_drift};
const struct ham_invariant_law ham_normalised = {project_on_invariants, project_after_map, 0};
