/* A gap such as y - 1 cannot show a bounce that is lower than the rounding of y, although its series can. So
 * from the moment that a wall is closed, its gap is also summed along the series. That carried gap takes the
 * place of the evaluated one for as long as it is the more exact. Impacts are then followed, on any number of
 * walls at once, until their speeds are the rounding of the speeds that they began with. At that point they
 * are 0, and the walls close by the ordinary rule. */
#include "event/wall.h"

static void carry_gap(ham_function_state *f, const ham_step *step, int row, int wall)
{
    const ham_real s = step->to.s - step->from;
    if (f->is_zero)
        f->gap = f->gap_rounding = 0;
    f->gap_rounding += HAM_ROUNDING / HAM_EPSILON * ham_step_accuracy(step) * step->ranges[wall] +
                       f->rate_rounding * ham_step_duration(step, s);
    f->is_carried = f->gap_rounding < f->rounding;
    if (f->is_carried && wall != step->to.which)
        f->gap += s * ham_poly_value(ham_step_row(step, row) + 1, step->jets->order - 1, s);
}

static int is_closed(const ham_function_state *f, int is_chatter)
{
    if (!f->is_carried)
        return ham_function_has_met_zero(f);
    return f->gap <= f->gap_rounding + HAM_UNDERFLOW || (is_chatter && f->rate == 0 && f->gap <= f->rounding);
}

/* How far behind a wall the error of a step may leave the state. */
static ham_real step_error(const ham_function_state *f, const ham_step *step, int row)
{
    return f->rounding / HAM_ROUNDING * HAM_MATH(sqrt)(ham_step_accuracy(step)) +
           HAM_BLUR_RANGE * ham_step_noise(step, row) * step->to.s * step->to.s;
}

/* The gap that the step itself has led to. A projection on constraints then spreads the rounding of all
 * coordinates over it, and that passes no wall. */
static ham_real unprojected_gap(const ham_function_state *f, const ham_arrival *arrival, int row)
{
    const ham_step *step = arrival->step;
    return ham_model_of(arrival->state)->invariants
               ? ham_poly_value(ham_step_row(step, row), step->jets->order, step->to.s - step->from)
               : f->value;
}

int ham_wall_arrive(ham_function_state *f, const ham_arrival *arrival, int wall)
{
    const ham_step *step = arrival->step;
    const ham_event_function *info = &ham_model_of(arrival->state)->functions[wall];
    const int row = ham_model_of(arrival->state)->nstate + wall, moves = ham_step_moves(step);
    const int has_law = info->contact >= 0 && f->side > 0, is_cause = ham_step_ends_on(step, wall);
    /* A projection onto other walls may have left the state a rounding of theirs behind this one, and a
     * carried gap may be a rounding of its own ahead of the value. */
    const ham_real least = ham_min(2 * f->value, 0) - f->rounding;
    if (moves && has_law && (f->is_zero || f->is_carried) && !ham_is_held(arrival->contact_state[wall]))
        carry_gap(f, step, row, wall);
    else if (moves)
        f->is_carried = 0;
    if (!ham_function_follow(f, arrival, wall,
                             has_law && arrival->is_chatter ? HAM_SUM_ROUNDING * f->greatest_rate : 0))
        return 1;
    if (f->value < least && moves && !f->is_carried && ham_is_solid(info) &&
        unprojected_gap(f, arrival, row) < least - step_error(f, step, row))
        return 0;
    if (f->is_carried && !is_cause && !(2 * ham_abs(f->gap - f->value) <= HAM_LENIENCE * f->rounding))
        f->is_carried = 0;
    if (is_cause || is_closed(f, arrival->is_chatter))
        ham_function_mark_zero(f);
    if (is_cause) {
        f->is_due = 1;
        if (f->side * f->rate > 0) /* the series says that it closes, so this rate is rounding */
            ham_function_close(f);
    }
    return 1;
}
