/* A run takes the direction from the level's change of sign. Mostly the level's rate says the same, but not
 * on a sheet where the level has a multiple zero, a root or a jump. This file sees to those, since a
 * condition that wrongly never holds would prove any claim. */
#include "prove/firing.h"

#include "expr/calculus.h"
#include "prove/shape.h"

static const expr *direction_of(const prover *work, const surface *on)
{
    const expr *simple = shape_simple_zeros(work->pool, on->level.value);
    return simple == on->level.value ? on->speed : system_rate(work->system, simple);
}

static const expr *zeros_of(const prover *work, const surface *on)
{
    return expr_and(work->pool, prover_assumed(work), is_zero(work->pool, on->level.value));
}

static const expr *crossings_of(const prover *work, const surface *on)
{
    const expr *zeros = expr_and(work->pool, zeros_of(work, on), prover_constrained(work));
    return expr_and(work->pool, zeros, is_nonzero(work->pool, direction_of(work, on)));
}

/* ---- Where the rate tells nothing ---- */

/* As a*x is 0 for every x, if its slope is. */
static bool is_zero_throughout(prover *work, const expr *condition, const expr *f)
{
    const expr_list symbols = expr_symbols(work->memory, &f, 1, HAS_MOTION);
    expr_list others = {0};
    for (int i = 0; i < symbols.count; i++)
        LIST_PUSH(work->memory, others, expr_new_symbol(work->pool, "u", HAS_STATE));
    return prover_shows_zero(work, condition,
                             expr_substitute(work->pool, f, symbols.items, others.items, symbols.count));
}

/* A smooth level changes sign across a sheet of multiple zeros only if they are at least triple. */
static const expr *multiple_zeros(prover *work, const expr *zeros, const expr *level, expr_list gradient)
{
    expr_pool *pool = work->pool;
    const expr *flat = all_zero(pool, gradient);
    if (prover_is_empty(work, expr_and(pool, zeros, flat)))
        return expr_truth(pool, false);
    if (prover_shows(work, expr_and(pool, zeros, flat), shape_smoothness(pool, &level, 1, HAS_MOTION)))
        for (int i = 0; i < gradient.count; i++)
            flat = expr_and(pool, flat, all_zero(pool, shape_gradient(pool, gradient.items[i])));
    return is_zero_throughout(work, expr_and(pool, zeros, flat), level) ? expr_truth(pool, false) : flat;
}

/* A constraint can make a zero multiple, as y = x^3 does for y, and the level's gradient does not show it. */
static const expr *zeros_hidden_by_constraints(prover *work, const surface *on, const expr *level)
{
    const bool is_tied = shape_shares_motion(work->pool, prover_constrained(work), level);
    return is_tied ? is_zero(work->pool, direction_of(work, on)) : expr_truth(work->pool, false);
}

/* The zeros at which the surface may be crossed although its rate is 0 or undefined. Tangencies are not. */
static const expr *blind_spots(prover *work, const surface *on)
{
    expr_pool *pool = work->pool;
    const expr *level = shape_simple_zeros(pool, on->level.value), *zeros = zeros_of(work, on);
    const bool needs_rate = on->is_wall || on->guard.value->content & (HAS_MOTION | HAS_AUXILIARY);
    if (!needs_rate || !(level->content & HAS_MOTION))
        return expr_truth(pool, false);
    if (prover_is_empty(work, crossings_of(work, on)))
        return expr_truth(pool, true);
    const expr_list gradient = shape_gradient(pool, level);
    const expr *blind = expr_or(pool, multiple_zeros(work, zeros, level, gradient),
                                zeros_hidden_by_constraints(work, on, level));
    for (int i = 0; i < gradient.count; i++) {
        const expr *steep = expr_not(pool, shape_defined(pool, gradient.items[i]));
        if (!prover_is_empty(work, expr_and(pool, expr_and(pool, zeros, on->level.defined), steep)))
            blind = expr_or(pool, blind, steep);
    }
    return blind;
}

/* The guard, whichever way the surface is crossed. */
static estimate guard_either_way(prover *work, const surface *on)
{
    expr_pool *pool = work->pool;
    const estimate guard = guard_nearby(work, on);
    estimate either = {expr_truth(pool, !on->is_wall), expr_truth(pool, false)};
    for (int sign = -1; sign <= 1; sign += 2) {
        const expr *const *symbol = &work->system->direction, *way = expr_integer(pool, sign);
        either.sure = expr_and(pool, either.sure, expr_substitute(pool, guard.sure, symbol, &way, 1));
        either.possible =
            expr_or(pool, either.possible, expr_substitute(pool, guard.possible, symbol, &way, 1));
    }
    return either;
}

static estimate with_blind_spots(prover *work, const surface *on, estimate elsewhere)
{
    expr_pool *pool = work->pool;
    const expr *blind = blind_spots(work, on);
    const estimate there = guard_either_way(work, on);
    if (there.sure == there.possible && there.sure == elsewhere.sure)
        return elsewhere;
    return (estimate){expr_and(pool, elsewhere.sure, expr_or(pool, expr_not(pool, blind), there.sure)),
                      expr_or(pool, elsewhere.possible, expr_and(pool, blind, there.possible))};
}

const expr *firing_by_jump(prover *work, const surface *on)
{
    expr_pool *pool = work->pool;
    const expr *level = shape_simple_zeros(pool, on->level.value), *jumps = expr_truth(pool, false);
    const expr_list nodes = expr_nodes(work->memory, &level, 1);
    for (int i = 0; i < nodes.count; i++) {
        const expr *node = nodes.items[i];
        if (node->kind == EXPR_CALL && node->call == CALL_SIGN && node->content & HAS_MOTION)
            jumps = expr_or(pool, jumps, is_zero(pool, node->operands[0]));
    }
    return jumps;
}

/* ---- Impacts ---- */

const expr *firing_guard(prover *work, const surface *on)
{
    return with_blind_spots(work, on, guard_just_before(work, on, crossings_of(work, on))).possible;
}

static const expr *in_direction(const prover *work, const surface *on, const expr *guard)
{
    expr_pool *pool = work->pool;
    const expr *direction = direction_of(work, on);
    guard = expr_substitute(pool, guard, &work->system->direction, &direction, 1);
    return on->is_wall ? expr_and(pool, guard, is_negative(pool, direction)) : guard;
}

static estimate both_within(expr_pool *pool, const expr *condition, estimate known)
{
    return (estimate){expr_and(pool, condition, known.sure), expr_and(pool, condition, known.possible)};
}

estimate firing_condition(prover *work, const surface *on)
{
    const estimate guard = guard_just_before(work, on, crossings_of(work, on));
    const estimate directed = {in_direction(work, on, guard.sure), in_direction(work, on, guard.possible)};
    return both_within(work->pool, on->guard.defined, with_blind_spots(work, on, directed));
}

/* Restitution acts along the normal, and a corner has none. A kink that lies in the wall makes no corner. */
static const expr *off_corners(expr_pool *pool, const expr *level)
{
    const expr_list kinks = shape_kinks(pool, level);
    for (int i = 0; i < kinks.count; i++)
        kinks.items[i] =
            expr_or(pool, is_nonzero(pool, kinks.items[i]), shape_parallel(pool, level, kinks.items[i]));
    return all_of(pool, kinks);
}

estimate firing_impacts(prover *work, const surface *on)
{
    expr_pool *pool = work->pool;
    const expr *where = expr_and(pool, prover_on_surface(work, on), work->system->flow_defined);
    if (on->restitution.value)
        where = expr_and(pool, where, off_corners(pool, on->level.value));
    estimate impacts = both_within(pool, where, firing_condition(work, on));
    const expr *jumps = expr_and(pool, prover_allowed_but_for(work, on), firing_by_jump(work, on));
    impacts.possible =
        expr_or(pool, impacts.possible, expr_and(pool, jumps, guard_either_way(work, on).possible));
    return impacts;
}

outcome firing_in_doubt(const prover *work, const surface *on)
{
    return outcome_undecided(
        work,
        "it is not shown where %s may fire although the rates of its equation and guard do not "
        "tell; write them with simple zeros, and with no kink or jump on the surface",
        on->name);
}

outcome firing_zero(prover *work, const surface *on, const expr *condition, const expr *f,
                    const char *subject)
{
    const estimate impacts = both_within(work->pool, condition, firing_impacts(work, on));
    const outcome found = prover_zero(work, impacts.sure, f, subject);
    return found.verdict != VERDICT_PROVED || prover_shows_zero(work, impacts.possible, f)
               ? found
               : firing_in_doubt(work, on);
}
