/* A run fires a surface where its level changes sign and the guard holds just before, or where it starts on
 * the surface and the guard holds there. That set has no exact formula, so it gets an outer and an inner one.
 *
 * Lemma. Let g compare with 0 in a given way just before a point of a motion, and be continuous there. Then
 * it does so strictly at the point; or g is 0 there, and minus its rate compares in that way just before.
 * Conversely, if g is smooth at the point, each of these two cases is enough. The lemma is applied a few
 * times. What is then still open belongs to the outer set, and so does each point where g or its rate is
 * irregular. */
#include "prove/obligations/firing.h"

#include "expr/calculus.h"
#include "prove/obligations/chart.h"
#include "prove/obligations/friction.h"
#include "prove/obligations/irregular.h"
#include "prove/obligations/kinks.h"
#include "prove/obligations/shape.h"
#include "prove/obligations/sliding.h"

enum { HIGHEST_RATE = 3 };

typedef enum { OUTER, INNER, INNER_WITHOUT_EDGES } bound;

typedef struct {
    prover *work;
    const surface *on;
    const expr *level; /* with simple zeros */
    const expr *speed; /* its rate */
    const expr *zeros; /* the allowed states on the surface */
    bound kind;
} approach;

/* ---- The guard ---- */

/* Compares g with 0 just before the points of `within`. An edge across the surface gets one rate. */
static const expr *just_before(const approach *to, const expr *within, expr_kind relation, const expr *g,
                               int rates_left)
{
    prover *work = to->work;
    expr_pool *pool = work->pool;
    const expr *zero = expr_integer(pool, 0), *rate = system_rate(work->system, g),
               *on_edge = is_zero(pool, g);
    const expr *holds = expr_compare(pool, relation, g, zero);
    const expr *unknown = to->kind == OUTER ? irregular_rate(work, expr_and(pool, within, on_edge), g, to->on)
                                            : expr_truth(pool, false);
    if ((!expr_is_zero(rate) || unknown->kind != EXPR_FALSE) && !prover_shows_nonzero(work, within, g)) {
        const bool is_sheet = prover_shows_zero(work, within, g);
        const expr *earlier = expr_truth(pool, to->kind == OUTER);
        if (rates_left > 0 && (is_sheet || to->kind != INNER_WITHOUT_EDGES) &&
            !(to->kind == OUTER && rate->content & HAS_SOLUTION))
            earlier = just_before(to, expr_and(pool, within, on_edge), relation, expr_neg(pool, rate),
                                  is_sheet ? rates_left - 1 : 0);
        earlier = expr_or(pool, earlier, unknown);
        holds = relation == EXPR_EQUAL ? expr_truth(pool, false) : shape_strict(pool, holds, HAS_SYMBOL);
        holds = is_sheet ? earlier : expr_or(pool, holds, expr_and(pool, on_edge, earlier));
        /* The closure says nothing new, but it is one inequality, which a proof can use without cases. */
        if (to->kind == OUTER && !is_sheet && relation <= EXPR_LESS_EQUAL)
            holds = expr_and(pool, expr_compare(pool, EXPR_LESS_EQUAL, g, zero),
                             earlier->kind == EXPR_TRUE ? earlier : holds);
    }
    return to->kind == OUTER ? expr_or(pool, holds, irregular_value(work, within, g))
                             : expr_and(pool, shape_smoothness(pool, &g, 1, HAS_MOTION), holds);
}

static const expr *read_guard(const approach *to, const expr *guard)
{
    expr_pool *pool = to->work->pool;
    if (guard->kind == EXPR_AND || guard->kind == EXPR_OR) {
        const expr *first = read_guard(to, guard->operands[0]);
        return (guard->kind == EXPR_AND ? expr_and : expr_or)(pool, first,
                                                              read_guard(to, guard->operands[1]));
    }
    if (!is_comparison(guard) || !(guard->content & HAS_MOTION))
        return guard;
    const expr *g = shape_simple_zeros(pool, comparison_gap(pool, guard));
    if (to->kind != OUTER || guard->kind == EXPR_LESS || guard->kind == EXPR_NOT_EQUAL)
        return just_before(to, to->zeros, guard->kind, g, HIGHEST_RATE);
    /* At the start the comparison is read at the point itself, and that covers its limits too. */
    return expr_or(pool, expr_compare(pool, guard->kind, g, expr_integer(pool, 0)),
                   irregular_value(to->work, to->zeros, g));
}

/* ---- The direction ---- */

/* That the level crosses 0 with a speed that compares with 0 in this way. A level with the speed 0 may cross
 * all the same, as t^3 does, unless the speed is constant. Restitution acts only where there is a speed. */
static const expr *crossing(const approach *to, expr_kind relation, const expr *speed)
{
    prover *work = to->work;
    expr_pool *pool = work->pool;
    const expr *motion = expr_compare(pool, relation, speed, expr_integer(pool, 0));
    if (to->kind == INNER)
        return expr_and(pool, shape_smoothness(pool, (const expr *[]){to->level, speed}, 2, HAS_MOTION),
                        motion);
    if (to->kind != OUTER || to->on->restitution.value)
        return motion;
    const expr *may_change = expr_is_zero(system_rate(work->system, speed))
                                 ? irregular_rate(work, to->zeros, speed, to->on)
                                 : expr_truth(pool, true);
    motion = relation == EXPR_EQUAL ? motion : expr_or(pool, motion, may_change);
    if (relation == EXPR_LESS && may_change->kind != EXPR_FALSE)
        motion = expr_and(pool, expr_compare(pool, EXPR_LESS_EQUAL, speed, expr_integer(pool, 0)), motion);
    return expr_or(pool, motion, irregular_rate(work, to->zeros, to->level, to->on));
}

/* The direction is given each sign in turn. It is 0 only at a start where the level stands still. */
static const expr *fires(approach to, bound kind, bool with_direction)
{
    expr_pool *pool = to.work->pool;
    const expr *const *symbol = &to.work->system->direction, *guard = to.on->guard.value;
    to.kind = kind;
    if (!to.on->is_wall && !expr_contains(guard, *symbol)) {
        /* With a guard, a surface fires at the start whether or not it is crossed. */
        const bool must_cross = kind == INNER || (kind == OUTER && with_direction && !to.on->has_when);
        return expr_and(pool, read_guard(&to, guard),
                        must_cross ? crossing(&to, EXPR_NOT_EQUAL, to.speed) : expr_truth(pool, true));
    }
    const expr *either = expr_truth(pool, false);
    for (int sign = -1; sign <= (to.on->is_wall ? -1 : 1); sign += kind == OUTER ? 1 : 2) {
        const expr *way = expr_integer(pool, sign), *directed = expr_substitute(pool, guard, symbol, &way, 1);
        const expr *holds = read_guard(&to, directed);
        if (with_direction && holds->kind != EXPR_FALSE)
            holds = expr_and(
                pool, holds,
                crossing(&to, sign ? EXPR_LESS : EXPR_EQUAL, sign > 0 ? expr_neg(pool, to.speed) : to.speed));
        either = expr_or(pool, either, holds);
    }
    return either;
}

/* A wall with a kink is its smooth pieces, so a corner is a joint impact. A point is surely a corner if just
 * one switch cuts across the wall there, and the pieces on its two sides have different normals. A constraint
 * might keep the motion on one side. */
static const expr *off_corners(const approach *to)
{
    expr_pool *pool = to->work->pool;
    const expr *level = to->on->level.value, *off = expr_truth(pool, true);
    const expr_list nodes = expr_nodes(to->work->memory, &level, 1),
                    tied = expr_symbols(to->work->memory, &to->work->configuration, 1, HAS_STATE);
    LIST_EACH (const expr *, node, nodes) {
        const expr *s = (*node)->content & HAS_MOTION ? expr_switch(pool, *node) : NULL;
        if (!s || shape_reads_any(s, tied) ||
            (level->content & HAS_BRANCH && shape_defined(pool, level)->kind != EXPR_TRUE))
            continue;
        const expr *const parts[] = {shape_beside(pool, level, s, 1), shape_beside(pool, level, s, -1), s};
        if (prover_shows(to->work, expr_and(pool, to->zeros, is_zero(pool, s)),
                         shape_smoothness(pool, parts, 3, HAS_MOTION)))
            off = ALL_OF(pool, off,
                         expr_or(pool, expr_or(pool, is_nonzero(pool, s), shape_parallel(pool, parts[0], s)),
                                 shape_parallel(pool, parts[0], parts[1])));
    }
    return off;
}

/* Restitution acts along the gradient of the gap, which must be continuous. Where that is 0 or has no value
 * on a whole sheet, as for x^3 >= 0, a run still bounces, by the limit of the map. A smooth gap with a second
 * derivative that is not 0 has no such sheet on which it changes sign, and neither has a quadric. */
static bool has_normal(const approach *to, const expr *wall)
{
    prover *work = to->work;
    expr_pool *pool = work->pool;
    const expr_list symbols = expr_symbols(work->memory, &to->level, 1, HAS_STATE);
    const expr_list gradient = shape_gradient(pool, to->level, symbols);
    const expr *critical = expr_and(pool, wall, all_zero(pool, gradient)), *flat = expr_truth(pool, true);
    bool is_quadric = true;
    LIST_EACH (const expr *, slope, gradient) {
        if (!irregular_is_derivative(work, wall, *slope))
            return false;
        is_quadric = is_quadric && shape_is_affine(*slope, symbols);
        flat = expr_and(pool, flat, all_zero(pool, shape_gradient(pool, *slope, symbols)));
    }
    return irregular_is_derivative(work, wall, to->speed) &&
           prover_shows(work, wall,
                        expr_and(pool, to->on->level.defined, shape_has_value(pool, to->speed))) &&
           (is_quadric || (prover_shows(work, critical, shape_smoothness(pool, &to->level, 1, HAS_STATE)) &&
                           prover_is_empty(work, expr_and(pool, critical, flat))));
}

/* A clock and a wall read their guards at the point itself. A tick or a contact needs no crossing, and no
 * point is sure to be one of contact. */
static void read_guard_in_place(const approach *to, firing *found)
{
    expr_pool *pool = to->work->pool;
    const surface *on = to->on;
    const expr *sure = on->is_wall || on->trigger == TRIGGER_CLOCK
                           ? shape_strict(pool, on->guard.value, HAS_MOTION)
                           : expr_truth(pool, false);
    found->open_guard = expr_and(pool, found->open_guard, sure);
    found->impacts.inner = expr_and(pool, found->impacts.inner, sure);
    found->impacts.outer = on->is_wall ? found->impacts.outer : on->guard.value;
}

static const expr *jumps_of_level(prover *work, const surface *on, const expr *level)
{
    /* Contact also ends where another map moves the body off the wall. */
    if (on->trigger >= TRIGGER_CONTACT && prover_maps_change(work, on->level.value, on))
        return expr_truth(work->pool, true);
    const expr *around = prover_reachable(work, on).outer;
    /* A run stops at a pole of the level, but passes one that cancels, as in (x^2 + x^3)/x. */
    const bool is_analytic = shape_is_meromorphic_in(work->pool, level, HAS_MOTION);
    const expr *edges =
        irregular_zeros(work, around, shape_jump_edges(work->pool, level, HAS_MOTION, is_analytic));
    if (is_analytic && edges->kind != EXPR_FALSE)
        edges = expr_and(work->pool, edges, irregular_may_be_bounded(work, around, level));
    return edges->kind == EXPR_FALSE || prover_is_empty(work, expr_and(work->pool, around, edges))
               ? expr_truth(work->pool, false)
               : edges;
}

/* The motion just before the point is a real one: it comes from behind no other wall, and its flow has
 * values. */
static const expr *arrives_from_inside(prover *work, const surface *on)
{
    expr_pool *pool = work->pool;
    const expr_list needs = expr_conjuncts(work->memory, work->system->flow_defined);
    const expr *fixed = shape_without(pool, work->assumed, HAS_MOTION), *all = expr_truth(pool, !work->doubt);
    LIST_EACH (const expr *, each, needs) {
        const expr *open = shape_strict(pool, *each, HAS_MOTION);
        if (open != *each && !prover_shows(work, fixed, *each))
            all = expr_and(pool, all, open);
    }
    LIST_EACH (const surface, wall, work->system->surfaces)
        if (surface_is_solid(wall) && wall != on)
            all = ALL_OF(pool, all,
                         expr_or(pool, is_positive(pool, wall->level.value), is_negative(pool, wall->speed)));
    return all;
}

static firing find_firing(prover *work, const surface *on)
{
    expr_pool *pool = work->pool;
    const expr *level = on->restitution.value ? on->level.value : shape_simple_zeros(pool, on->level.value);
    const estimate around = prover_reachable(work, on);
    const approach to = {work,
                         on,
                         level,
                         level == on->level.value ? on->speed : system_rate(work->system, level),
                         expr_and(pool, around.outer, prover_surface_equations(work, on)),
                         OUTER};
    const bool is_plain = !on->restitution.value || has_normal(&to, to.zeros);
    const expr *alone = is_plain ? to.zeros : expr_and(pool, to.zeros, off_corners(&to));
    firing found = {
        {expr_and(pool, expr_and(pool, fires(to, INNER, true), on->guard.defined), on->level.defined),
         fires(to, OUTER, true)},
        NULL,
        fires(to, OUTER, false),
        fires(to, INNER_WITHOUT_EDGES, true),
        jumps_of_level(work, on, level),
        is_plain || has_normal(&to, alone)};
    if (on->trigger != TRIGGER_CROSSING || (on->is_wall && !surface_is_solid(on)))
        read_guard_in_place(&to, &found);
    found.impacts = estimate_within(work, found.impacts, alone);
    found.impacts.inner = ALL_OF(pool, found.impacts.inner, around.inner, arrives_from_inside(work, on),
                                 sliding_ruled_out(work));
    /* That says nothing new, but a chart needs an equation with a gradient. */
    if (level != on->level.value)
        found.impacts.inner = expr_and(pool, found.impacts.inner, is_zero(pool, level));
    found.impacts.outer = found.is_map_known ? found.impacts.outer : to.zeros;
    if (found.jumps->kind != EXPR_FALSE) {
        approach at_jumps = to;
        at_jumps.zeros = expr_and(pool, around.outer, found.jumps);
        found.impacts.outer =
            expr_or(pool, found.impacts.outer, expr_and(pool, at_jumps.zeros, fires(at_jumps, OUTER, false)));
    }
    const estimate law = friction_impact_law(work, on);
    found.crossings = friction_obeyed(work, found.impacts, law.inner).inner;
    found.impacts.inner = expr_and(pool, found.crossings, law.inner);
    found.impacts.outer = expr_and(pool, found.impacts.outer, friction_stuck(work, on));
    return found;
}

const firing *firing_of(prover *work, const surface *on)
{
    const expr *key = expr_integer(work->pool, on - work->system->surfaces.items);
    if (!expr_map_get(&work->impacts, key)) {
        const firing found = find_firing(work, on);
        expr_map_put(&work->impacts, key, arena_copy(work->memory, &found, 1, sizeof found));
    }
    return expr_map_get(&work->impacts, key);
}

/* ---- Claims about impacts ---- */

/* Where constraints lose rank, the equations may have a solution although no motion passes. */
static bool has_constant_rank(prover *work, witness *at, const expr *block)
{
    const int size = expr_matrix_size(block);
    if (witness_is_regular(at, block->operands, size))
        return true;
    matrix basis = {.columns = block->index};
    for (int i = block->index; i < size; i++)
        if (!matrix_extend(work, &basis, at, block->operands + i * size) &&
            !matrix_spans_near(work, &basis, expr_and(work->pool, work->assumed, work->constrained),
                               HAS_MOTION, at, block->operands + i * size))
            return false;
    return true;
}

outcome firing_confirmed(prover *work, outcome found)
{
    expr_list flows = {0};
    LIST_EACH (const variable, each, work->system->state)
        if (found.verdict == VERDICT_REFUTED && each->flow->content & HAS_SOLUTION)
            LIST_PUSH(work->memory, flows, friction_as_symbols(work, each->flow));
    const expr_list nodes = expr_nodes(work->memory, flows.items, flows.count);
    LIST_EACH (const expr *, node, nodes)
        if ((*node)->kind == EXPR_MATRIX ? !has_constant_rank(work, found.witness, *node)
                                         : (*node)->kind == EXPR_ENTRY &&
                                               !enclosure_is_finite(witness_enclose(found.witness, *node, 0)))
            return outcome_undecided(work, "%s at a point where the equations of motion may have no solution",
                                     found.reason);
    return found;
}

outcome firing_map_known(prover *work, const surface *on)
{
    if (firing_of(work, on)->is_map_known)
        return OUTCOME_PROVED;
    const char *need = "a continuous gradient that is not 0, which `restitution` needs";
    return outcome_undecided(work, "the gap of %s is not shown to have %s", on->name, need);
}

outcome firing_zero(prover *work, const surface *on, estimate where, const expr *f, const char *subject)
{
    const estimate impacts = firing_of(work, on)->impacts;
    where = (estimate){expr_and(work->pool, impacts.inner, where.inner),
                       expr_and(work->pool, impacts.outer, where.outer)};
    outcome found = firing_confirmed(work, prover_zero(work, where, f, subject));
    if (found.verdict == VERDICT_UNDECIDED)
        found.reason = reason_at_impacts(work, on, where.inner, f, subject, found.reason);
    return found.verdict == VERDICT_PROVED ? firing_map_known(work, on) : found;
}

/* Lemma. The formula for f is its value before and after an impact if each rate that it reads holds there,
 * and if neither point is on a kink that its derivatives pass, or else the formula is continuous. */
bool firing_keeps_derivatives(prover *work, const surface *on, const expr *when, formula f)
{
    const expr *defined = kinks_ignored(work, f.defined);
    if (defined == f.defined || !on->has_map)
        return true;
    const expr *marked = expr_and(work->pool, f.defined, system_after(work->system, on, f).defined);
    const expr *impacts =
        ALL_OF(work->pool, firing_of(work, on)->impacts.outer, when, kinks_ignored(work, marked));
    const claim there = {.surface = (int)(on - work->system->surfaces.items)};
    return sliding_rates_hold(work, &there, marked, (estimate){impacts, impacts}, &(const expr *){impacts}) &&
           (prover_shows(work, impacts, kinks_avoided(work, marked)) ||
            irregular_is_derivative(work, defined, f.value));
}

/* Restitution needs a positive-definite kinetic energy, and under that its impulse has a value. In the
 * Poisson form that must be proved. */
outcome firing_value_after(prover *work, const surface *on, const term *f, const expr **where,
                           const expr **after)
{
    expr_pool *pool = work->pool;
    const estimate impacts = firing_of(work, on)->impacts;
    surface read = *on;
    read.friction = NULL;
    read.map = (assignment_list){0};
    LIST_EACH (const assignment, each, on->map) {
        const expr *symbol = work->system->state.items[each->variable].symbol;
        if (expr_contains(f->formula.value, symbol) || expr_contains(f->formula.defined, symbol))
            LIST_PUSH(work->memory, read.map, *each);
    }
    const formula mapped = system_after(work->system, &read, f->formula);
    *after = mapped.value;
    *where = expr_and(pool, *where, f->formula.defined);
    const expr *all = expr_and(pool, impacts.outer, *where), *needed = mapped.defined;
    const bool is_newtonian = on->restitution.value && work->system->form != FORM_POISSON;
    const expr *impulse = is_newtonian && read.map.count ? read.map.items[0].formula.defined : NULL;
    const expr *applied = impulse ? expr_and(pool, all, impulse) : all;
    const expr *lacking =
        expr_and(pool, expr_and(pool, impacts.inner, *where), expr_not(pool, mapped.defined));
    *where = expr_and(pool, *where, needed);
    if (sliding_map_jumps(work, all, read.map, mapped.value))
        return outcome_undecided(work, "the map of %s may read a jump of the flow", on->name);
    if ((!impulse || prover_shows(work, all, on->restitution.defined)) &&
        prover_shows(work, friction_obeyed(work, (estimate){applied, applied}, needed).outer, needed))
        return firing_map_known(work, on);
    witness *at = prover_point(work, impulse ? expr_and(pool, lacking, impulse) : lacking, 0);
    if (!at)
        return outcome_undecided(work, "%s is not shown to have a value after each impact on %s", f->name,
                                 on->name);
    return firing_confirmed(
        work, outcome_refuted(work, at, "%s has no value after an impact on %s", f->name, on->name));
}
