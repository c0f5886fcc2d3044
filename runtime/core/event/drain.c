/* The level of the tank h' = q(t) - sqrt(h) relaxes at the rate 1/(2 sqrt(h)), which has no bound as the tank
 * runs low. The steps of a series cannot be much longer than the reciprocal of that rate, although the level
 * soon does nothing but follow the inflow, near q^2. That motion is the slow solution.
 *
 * This file tells when a drain is so stiff, and when it has run dry. event/slow.c finds the solution. */
#include "event/drain.h"

#include "event/slow.h"

/* ---- Which drains are stiff ---- */

static ham_real rate_in_mode(const ham_state *state, int branch, const ham_point *at, ham_real mode)
{
    return ham_drain_rate(state, branch, ham_point_in_mode(state, *at, branch, mode)).value;
}

ham_point ham_shut_drains(const ham_model *model, ham_point at, ham_real *modes)
{
    ham_copy(modes, at.mode, model->nmode);
    for (int d = 0; d < model->drains->count; d++)
        modes[model->drains->functions[d] - model->nsurface] = 0;
    at.mode = modes;
    return at;
}

static ham_real feed_rounding(const ham_state *state, int branch, const ham_point *at)
{
    return HAM_SUM_ROUNDING *
               ham_drain_rate(state, branch, ham_shut_drains(ham_model_of(state), *at, state->trial_mode))
                   .size +
           HAM_UNDERFLOW;
}

/* A drain is given its root if its relaxation has shown in the last step. It is stiff if its argument also
 * moves far more slowly than it relaxes. Neither can be told after a clearance, or while the steps collapse.
 */
static int is_stiff(const ham_slow_solver *all, int d)
{
    const ham_state *state = all->state;
    const ham_model *model = ham_model_of(state);
    const int branch = all->table->functions[d];
    ham_drain *each = &all->drains[d];
    ham_sized value, rate;
    model->evaluate(branch, &state->at, &value, &rate);
    *each = (ham_drain){all->table->exponent(d, &state->at), value.value, value.size, rate.value, 0, 0, 1, 1};
    const ham_real distance = ham_abs(value.value), resolution = HAM_ROUNDING * value.size + HAM_UNDERFLOW;
    if (state->at.mode[branch - model->nsurface] != HAM_BRANCH_FREE || !ham_is_finite(rate.value) ||
        !(distance > resolution))
        return 0;
    const ham_real relaxation = (rate_in_mode(state, branch, &state->at, distance) -
                                 rate_in_mode(state, branch, &state->at, 2 * distance)) /
                                distance * state->direction;
    const ham_step *step = all->step;
    const int is_new = step->to.why == HAM_BY_CLEARANCE;
    if (!(relaxation * step->last > (is_new ? 0 : HAM_MARGIN)))
        return 0;
    each->relaxation = relaxation;
    return is_new || ham_drain_is_suspect(step, step->last) || ham_step_is_slow(step, model) ||
           ham_abs(rate.value) < relaxation * (distance / HAM_LEAST_STIFFNESS + HAM_LENIENCE * resolution);
}

/* Neither what feeds the argument nor what drains it can be told from 0, so nothing is left to follow. Steps
 * that close in on a zero of the feed must end before its rounding is taken for a singularity. */
static int runs_dry(const ham_slow_solver *all, int d)
{
    const ham_state *state = all->state;
    const ham_drain *each = &all->drains[d];
    const int branch = all->table->functions[d];
    const ham_real rounding = feed_rounding(state, branch, &state->at);
    const ham_real feed = ham_abs(rate_in_mode(state, branch, &state->at, 0));
    if (ham_drain_is_empty(each) && ham_drain_is_suspect(all->step, all->step->last))
        return feed <= HAM_NEAR_IN_STEPS * rounding;
    return ham_max(feed, ham_abs(each->rate)) <= rounding;
}

/* This asks for twice the feed that runs_dry does, so that the two do not take turns. */
static int stays_dry(const ham_state *state, int branch, const ham_point *at)
{
    ham_sized value, held;
    ham_model_of(state)->evaluate(branch, at, &value, &held);
    const ham_real pull = rate_in_mode(state, branch, at, HAM_BRANCH_FREE) - held.value;
    return ham_sign(value.value) * pull * state->direction < -ham_abs(held.value) &&
           ham_abs(held.value) < 2 * feed_rounding(state, branch, at);
}

/* A drain that is too slow spoils the iteration for all. This leaves out those within a factor of the
 * slowest, and returns whether any are left. */
static int drop_slowest(const ham_slow_solver *all, ham_real factor)
{
    ham_real least = HAM_INFINITY;
    int is_any_left = 0;
    for (int d = 0; d < all->count; d++)
        if (ham_drain_is_given(all, d))
            least = ham_min(least, all->drains[d].relaxation);
    for (int d = 0; d < all->count; d++) {
        if (all->drains[d].relaxation <= factor * least)
            all->drains[d].relaxation = 0;
        is_any_left |= ham_drain_is_given(all, d);
    }
    return is_any_left;
}

/* ---- The law ---- */

/* Stiffness lasts, so it is looked for only now and then, and wherever the steps start anew or collapse. */
static int is_time_to_look(const ham_step *step, const ham_drains *table)
{
    return step->jets == table->jets || step->count % HAM_STEPS_BETWEEN_LOOKS == 0 ||
           step->to.why == HAM_BY_CLEARANCE || ham_drain_is_suspect(step, step->last);
}

static ham_limit expand_slowly(ham_step *step, const ham_state *state, int may_follow)
{
    ham_limit limit = ham_limit_at(0, HAM_BY_ACCURACY, -1);
    if (!is_time_to_look(step, ham_model_of(state)->drains))
        return limit;
    ham_slow_solver all = ham_slow_solver_of(step, state);
    int stiff = -1;
    for (int d = 0; d < all.count; d++) {
        if (!is_stiff(&all, d))
            continue;
        stiff = all.table->functions[d];
        if (runs_dry(&all, d))
            return ham_drain_hold(&all, d);
    }
    may_follow &= stiff >= 0;
    for (ham_real factor = 1; may_follow && limit.s == 0 && limit.which < 0; factor *= 2) {
        limit = ham_slow_solve(&all);
        may_follow = drop_slowest(&all, factor);
    }
    if (step->last > HAM_STALLED_STEP * ham_abs(state->at.t))
        step->stalls = 0;
    else if (stiff >= 0 && ++step->stalls > HAM_MOST_STALLS)
        return ham_limit_at(0, HAM_E_STIFF, stiff);
    return limit;
}

const struct ham_drain_law ham_slow_solutions = {expand_slowly, stays_dry};
