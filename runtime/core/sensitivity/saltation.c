/* A neighbouring motion meets a surface later by dt = -dh/h'. Moving each tangent along the flow by its dt
 * aligns it with the event, the map's derivative takes it across, and the new flow takes it back to equal
 * times. That is the saltation matrix in three factors. Tangents stay aligned for the whole instant, so that
 * several jumps on one surface compose. A jump that would need another dt has no derivative. Lift-off needs
 * nothing, since the flow is continuous there. */
#include "sensitivity/saltation.h"

#include "contact/delassus.h"
#include "sensitivity/timing.h"

/* The rate of the present state, with the forces of the held walls, or of those that the caller knows of. */
static void find_rate(const ham_tangents *all, int as_reported)
{
    const ham_state *state = all->state;
    const ham_contacts *contacts = ham_model_of(state)->contacts;
    ham_model_of(state)->rhs(&state->at, all->rate);
    if (!contacts)
        return;
    const ham_real *forces = contacts->law->forces(all->contacts, state, &state->at, as_reported);
    ham_add(all->rate, ham_delassus_respond(all->contacts, state, &state->at, forces), 1,
            ham_model_of(state)->nstate);
}

void ham_saltation_unalign(const ham_tangents *all, ham_real *dx)
{
    const int n = ham_model_of(all->state)->nstate;
    find_rate(all, 0);
    ham_copy(dx, all->dx, all->count * n);
    for (int which = 0; which < all->count; which++)
        ham_add(dx + (long)which * n, all->rate, -all->dt[which], n);
}

typedef struct {
    int function;
    ham_real rate;
} crossing;

static ham_real delay_of_crossing(const ham_tangents *all, const void *context, const ham_tangent *along)
{
    const crossing *event = context;
    return -ham_model_of(all->state)->variations->value(event->function, &all->state->at, along) /
           event->rate;
}

ham_status ham_saltation_align(const ham_tangents *all, ham_delay *delay, const void *context)
{
    const int n = ham_model_of(all->state)->nstate, was_aligned = all->progress->is_aligned;
    ham_real greatest = 0, mismatch = 0;
    for (int which = 0; which < all->count; which++) {
        const ham_tangent along = ham_tangent_at(all, which, was_aligned ? all->dt[which] : 0);
        const ham_real dt = delay(all, context, &along);
        if (was_aligned) {
            greatest = ham_max(greatest, ham_abs(along.dt));
            mismatch = ham_max(mismatch, ham_abs(dt));
        } else {
            all->dt[which] = dt;
            ham_add(all->dx + (long)which * n, all->rate, dt, n);
        }
    }
    all->progress->is_aligned = 1;
    return mismatch > HAM_HALF_DIGITS * greatest ? HAM_E_JOINT : HAM_OK;
}

ham_status ham_saltation_align_with(const ham_tangents *all, int function, ham_real rate)
{
    const crossing event = {function, rate};
    if (!all->progress->is_aligned)
        find_rate(all, 1);
    return ham_saltation_align(all, delay_of_crossing, &event);
}

/* The flow jumps only by rounding where a root's argument is held or set free. But the slope of a root is
 * infinite there, so that jump carries a part of the derivative that is far above rounding. */
static ham_status pass_branch(const ham_tangents *all, int branch)
{
    ham_sized value, rate;
    ham_model_of(all->state)->evaluate(branch, &all->state->at, &value, &rate);
    const int is_two_sided = (ham_model_of(all->state)->functions[branch].flags & HAM_IS_TWO_SIDED) != 0;
    const int is_inside = is_two_sided ? value.value != 0 : value.value > 0;
    const int is_transversal = ham_abs(rate.value) > HAM_HALF_DIGITS * rate.size && is_inside;
    return is_transversal && !all->progress->is_aligned ? ham_saltation_align_with(all, branch, rate.value)
                                                        : HAM_OK;
}

/* For a surface that follows a change of contact. Returns 0 if the time of that has no derivative. */
static int align_with_last_event(const ham_tangents *all)
{
    const int n = ham_model_of(all->state)->nstate;
    if (all->progress->is_aligned)
        return 1;
    ham_timing_find(all, HAM_CONTACT, all->dt);
    find_rate(all, 0);
    for (int which = 0; which < all->count; which++)
        ham_add(all->dx + (long)which * n, all->rate, all->dt[which], n);
    all->progress->is_aligned = 1;
    return ham_all_finite(all->dt, all->count);
}

/* Is the flow the same on both sides of this kink? A map may have switched off the force that has it. */
static int is_idle_kink(const ham_tangents *all, int kink)
{
    const ham_state *state = all->state;
    const ham_model *model = ham_model_of(state);
    if (kink < model->nsurface || (model->functions[kink].flags & HAM_IS_CELL) || all->contacts->is_any_held)
        return 0;
    const ham_point beyond =
        ham_point_in_mode(state, state->at, kink, -state->at.mode[kink - model->nsurface]);
    model->rhs(&state->at, all->rate);
    model->rhs(&beyond, all->x);
    for (int i = 0; i < model->nstate; i++)
        if (all->x[i] != all->rate[i])
            return 0;
    return 1;
}

ham_status ham_saltation_jump(const ham_tangents *all, int function)
{
    const ham_model *model = ham_model_of(all->state);
    if (function >= ham_sided_count(model))
        return pass_branch(all, function);
    const ham_function_state *f = &all->functions[function];
    const int follows = (model->functions[function].flags & HAM_FOLLOWS_EVENT) != 0;
    if (all->progress->is_aligned && is_idle_kink(all, function))
        return HAM_OK;
    if (follows ? !align_with_last_event(all) : f->rate == 0)
        return HAM_E_GRAZING;
    /* A surface that an earlier map has moved the state off was reached together with that one. */
    if (!follows &&
        (!all->progress->is_aligned || f->is_zero || (model->functions[function].flags & HAM_IS_CLOCK)) &&
        ham_saltation_align_with(all, function, f->rate * all->state->direction) != HAM_OK)
        return HAM_E_JOINT;
    for (int which = 0; which < all->count && function < model->nsurface && model->variations->map; which++) {
        const ham_tangent along = ham_tangent_at(all, which, all->dt[which]);
        ham_copy(all->x, along.dx, model->nstate);
        model->variations->map(function, &all->state->at, &along, all->x);
        ham_copy(all->dx + (long)which * model->nstate, all->x, model->nstate);
    }
    return HAM_OK;
}

void ham_saltation_hold_event(const ham_tangents *all, ham_event event, ham_real *dt, ham_real *dx)
{
    const int n = ham_model_of(all->state)->nstate;
    const int is_crossing = event.kind == HAM_CROSS || event.kind == HAM_TICK;
    const ham_real rate = is_crossing ? all->functions[event.surface].rate * all->state->direction : 0;
    if (!is_crossing)
        ham_timing_find(all, event.kind, dt);
    for (int which = 0; which < all->count && is_crossing; which++) {
        ham_tangent along = ham_tangent_at(all, which, 0);
        along.dx = all->shown + (long)which * n;
        dt[which] = rate != 0 ? delay_of_crossing(all, &(crossing){event.surface, rate}, &along) : HAM_NAN;
    }
    if (!dx)
        return;
    find_rate(all, 0);
    ham_copy(dx, all->shown, all->count * n);
    for (int which = 0; which < all->count; which++)
        ham_add(dx + (long)which * n, all->rate, dt[which], n);
}

/* Where the step comes within rounding of this surface with no speed to speak of; or infinity. */
static ham_real find_touch(const ham_tangents *all, int surface, ham_real length)
{
    const int order = all->step->jets->order;
    ham_real *p = ham_step_row(all->step, ham_model_of(all->state)->nstate + surface);
    ham_sized value, rate;
    ham_model_of(all->state)->evaluate(surface, &all->state->at, &value, &rate);
    for (int k = 0; k <= order; k++)
        p[k] = all->functions[surface].side * p[k] - 2 * HAM_ROUNDING * ham_abs(p[k]);
    p[0] -= HAM_ROUNDING * value.size;
    const ham_real s = p[0] > 0 ? ham_first_crossing(p, order, length, 0, p + order + 1) : 0;
    if (!(s > 0 && s < HAM_INFINITY))
        return HAM_INFINITY;
    const ham_real band = HAM_ROUNDING * (value.size + ham_poly_range(p, order, s));
    ham_poly_shift(p, order, s);
    return order > 1 && p[1] * p[1] <= HAM_LENIENCE * HAM_LENIENCE * band * p[2] ? s : HAM_INFINITY;
}

/* A touch fires nothing, but some of its neighbours do. */
void ham_saltation_find_graze(const ham_tangents *all, ham_limit *limit)
{
    const ham_model *model = ham_model_of(all->state);
    const ham_step *step = all->step;
    if (model->nsurface > 0)
        step->jets->bounds(step->series, limit->s, step->values, step->ranges);
    for (int w = 0; w < model->nsurface; w++) {
        const int side = (int)all->functions[w].side;
        if (!(model->functions[w].flags & HAM_HAS_MAP) || ham_is_held(all->contacts->state[w]) ||
            (side < 0 && model->functions[w].kind == HAM_WALL) ||
            (ham_real)side * step->values[w] > 2 * step->ranges[w])
            continue;
        const ham_real s = step->from + find_touch(all, w, limit->s - step->from);
        if (!(s <= limit->s))
            continue;
        const ham_point at = ham_step_point(step, model->nstate, s, all->x);
        if (!(model->functions[w].flags & HAM_HAS_GUARD) ||
            model->guard(w, &at, -side * (int)all->state->direction))
            *limit = ham_limit_at(s, HAM_BY_GRAZING, w);
    }
}
