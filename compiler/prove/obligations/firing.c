/* A run fires a surface where its level changes sign and the guard holds just before, or where it starts on
 * the surface and the guard holds there. That set has no exact formula, so it gets an outer and an inner one.
 *
 * Lemma. Let g compare with 0 in a given way just before a point of a motion, and be continuous there. Then
 * it does so strictly at the point; or g is 0 there, and minus its rate compares in that way just before.
 * Conversely, if g is smooth at the point, each of these two cases is enough. The lemma is applied a few
 * times. What is then still open belongs to the outer set, and so does each point where g may jump or have a
 * pole. */
#include "prove/obligations/firing.h"

#include "expr/calculus.h"
#include "prove/obligations/chart.h"
#include "prove/obligations/friction.h"
#include "prove/obligations/shape.h"
#include "prove/obligations/sliding.h"

enum { HIGHEST_RATE = 3, MOST_KINKS_IN_SURFACE = 4 };

typedef enum { OUTER, INNER, INNER_WITHOUT_EDGES } bound;

typedef struct {
    prover *work;
    const surface *on;
    const expr *level; /* with simple zeros */
    const expr *speed; /* its rate */
    const expr *zeros; /* the allowed states on the surface */
    bound kind;
} approach;

static const expr *any_zero_within(prover *work, const expr *condition, expr_list edges)
{
    const expr *any = expr_truth(work->pool, false);
    LIST_EACH (const expr *, edge, edges)
        if (!prover_shows_nonzero(work, condition, *edge))
            any = expr_or(work->pool, any, is_zero(work->pool, *edge));
    return any;
}

static const expr *may_jump(const approach *to, const expr *within, const expr *f)
{
    return any_zero_within(to->work, within, shape_jump_edges(to->work->pool, f, HAS_MOTION, true));
}

/* ---- The guard ---- */

/* Compares g with 0 just before the points of `within`. An edge that cuts across the surface gets one rate.
 */
static const expr *just_before(const approach *to, const expr *within, expr_kind relation, const expr *g,
                               int rates_left)
{
    prover *work = to->work;
    expr_pool *pool = work->pool;
    const expr *zero = expr_integer(pool, 0), *rate = system_rate(work->system, g),
               *on_edge = is_zero(pool, g);
    const expr *holds = expr_compare(pool, relation, g, zero);
    if (!expr_is_zero(rate) && !prover_shows_nonzero(work, within, g)) {
        const bool is_sheet = prover_shows_zero(work, within, g);
        const expr *earlier = expr_truth(pool, to->kind == OUTER);
        if (rates_left > 0 && (is_sheet || to->kind != INNER_WITHOUT_EDGES) &&
            !(to->kind == OUTER && rate->content & HAS_SOLUTION))
            earlier = just_before(to, expr_and(pool, within, on_edge), relation, expr_neg(pool, rate),
                                  is_sheet ? rates_left - 1 : 0);
        holds = relation == EXPR_EQUAL ? expr_truth(pool, false) : shape_strict(pool, holds, HAS_SYMBOL);
        holds = is_sheet ? earlier : expr_or(pool, holds, expr_and(pool, on_edge, earlier));
        /* The closure says nothing new, but it is one inequality, which a proof can use without cases. */
        if (to->kind == OUTER && !is_sheet && relation <= EXPR_LESS_EQUAL)
            holds = expr_and(pool, expr_compare(pool, EXPR_LESS_EQUAL, g, zero),
                             earlier->kind == EXPR_TRUE ? earlier : holds);
    }
    return to->kind == OUTER ? expr_or(pool, holds, may_jump(to, within, g))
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
                   may_jump(to, to->zeros, g));
}

/* ---- The direction ---- */

/* Where a kink lies in the surface, the speed must have this sign with each branch of each kink. */
static const expr *in_every_branch(expr_pool *pool, const expr *motion, int kinks_left)
{
    const expr_list nodes = expr_nodes(expr_pool_arena(pool), &motion, 1);
    LIST_EACH (const expr *, node, nodes) {
        const bool is_sign = (*node)->kind == EXPR_CALL && (*node)->call == CALL_SIGN;
        if (((*node)->kind != EXPR_IF && !is_sign) || kinks_left == 0)
            continue;
        const expr *both = expr_truth(pool, true);
        for (int i = 0; i < 2; i++) {
            const expr *branch = is_sign ? expr_integer(pool, 2 * i - 1) : expr_truth(pool, i);
            both = expr_and(
                pool, both,
                in_every_branch(pool,
                                expr_substitute(pool, motion, is_sign ? node : (*node)->operands, &branch, 1),
                                kinks_left - 1));
        }
        return both;
    }
    return expr_and(pool, motion, shape_smoothness(pool, &motion, 1, HAS_MOTION));
}

/* That the level crosses 0 with a speed that compares with 0 in this way. A level with the speed 0 may cross
 * all the same, as t^3 does, unless the speed is constant. Restitution acts only where there is a speed. */
static const expr *crossing(const approach *to, expr_kind relation, const expr *speed)
{
    prover *work = to->work;
    expr_pool *pool = work->pool;
    const expr *motion = expr_compare(pool, relation, speed, expr_integer(pool, 0));
    if (to->kind == OUTER && to->on->restitution.value)
        return motion;
    if (to->kind == OUTER) {
        const bool is_steady = expr_is_zero(system_rate(work->system, speed));
        if (!is_steady && relation == EXPR_NOT_EQUAL)
            return expr_truth(pool, true);
        motion = is_steady || relation == EXPR_EQUAL
                     ? motion
                     : expr_compare(pool, EXPR_LESS_EQUAL, speed, expr_integer(pool, 0));
        return expr_or(pool, motion, may_jump(to, to->zeros, speed));
    }
    const expr *smooth = shape_smoothness(pool, (const expr *[]){to->level, speed}, 2, HAS_MOTION);
    if (relation == EXPR_LESS && !shape_jump_edges(pool, to->level, HAS_MOTION, true).count &&
        smooth->kind != EXPR_TRUE && prover_is_empty(work, expr_and(pool, to->zeros, smooth)))
        return in_every_branch(pool, motion, MOST_KINKS_IN_SURFACE);
    return to->kind == INNER ? expr_and(pool, smooth, motion) : motion;
}

/* The direction is given each sign in turn. It is 0 only at a start where the level stands still. */
static const expr *fires(approach to, bound kind, bool with_direction)
{
    expr_pool *pool = to.work->pool;
    const expr *const *symbol = &to.work->system->direction, *guard = to.on->guard.value;
    to.kind = kind;
    if (!to.on->is_wall && !expr_contains(guard, *symbol)) {
        /* With a guard, a surface fires at the start whether or not it is crossed. */
        const bool must_cross =
            kind == INNER || (kind == OUTER && with_direction && guard->kind == EXPR_TRUE);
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

/* The level on one side of the switch s. */
static const expr *level_beside(expr_pool *pool, const expr *level, expr_list nodes, const expr *s, int side)
{
    expr_map branches = {0};
    LIST_EACH (const expr *, node, nodes) {
        const expr *own = expr_switch(pool, *node);
        if (own == s || (own && expr_is_zero(expr_add(pool, own, s))))
            expr_map_put(&branches, *node, shape_branch(pool, *node, own == s ? side : -side));
    }
    level = expr_replace(pool, level, &branches);
    expr_map_clear(&branches);
    return level;
}

/* A wall with a kink is its smooth pieces, so a corner is a joint impact. A kink makes no corner where it
 * lies in the wall, or where the pieces on its two sides have one normal. */
static const expr *off_corners(const approach *to)
{
    expr_pool *pool = to->work->pool;
    const expr *level = to->on->level.value, *off = expr_truth(pool, true);
    const expr_list nodes = expr_nodes(to->work->memory, &level, 1);
    LIST_EACH (const expr *, node, nodes) {
        const expr *s = (*node)->content & HAS_MOTION ? expr_switch(pool, *node) : NULL;
        if (!s || (level->content & HAS_BRANCH && shape_defined(pool, s)->kind != EXPR_TRUE))
            continue;
        const expr *is_even = shape_parallel(pool, level_beside(pool, level, nodes, s, 1),
                                             level_beside(pool, level, nodes, s, -1));
        off = expr_and(
            pool, off,
            expr_or(pool, expr_or(pool, is_nonzero(pool, s), shape_parallel(pool, level, s)), is_even));
    }
    return off;
}

/* Restitution acts along the gradient of the gap. Where that is 0 or has no value on a whole sheet, as for
 * x^3 >= 0, a run still bounces, by the limit of the map. A smooth gap with a second derivative that is not 0
 * has no such sheet on which it changes sign, and neither has a quadric. */
static bool has_normal(const approach *to)
{
    prover *work = to->work;
    expr_pool *pool = work->pool;
    const expr_list symbols = expr_symbols(work->memory, &to->level, 1, HAS_STATE);
    const expr_list gradient = shape_gradient(pool, to->level, symbols);
    const expr *wall = expr_and(pool, to->zeros, off_corners(to)), *flat = expr_truth(pool, true);
    const expr *critical = expr_and(pool, wall, all_zero(pool, gradient));
    bool is_quadric = true;
    LIST_EACH (const expr *, slope, gradient) {
        is_quadric = is_quadric && shape_is_affine(*slope, symbols);
        flat = expr_and(pool, flat, all_zero(pool, shape_gradient(pool, *slope, symbols)));
    }
    return prover_shows(work, wall,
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

/* A run stops at a pole of the level, but passes one that cancels, as in (x^2 + x^3)/x. The level is surely
 * unbounded where a formula for its inverse has the value 0. */
static const expr *removable_poles(prover *work, const expr *around, const expr *level)
{
    expr_pool *pool = work->pool;
    const expr *poles = expr_truth(pool, false), *one = expr_integer(pool, 1);
    if (shape_is_meromorphic_in(pool, level, HAS_MOTION))
        poles = any_zero_within(work, around, shape_jump_edges(pool, level, HAS_MOTION, true));
    if (poles->kind == EXPR_FALSE)
        return poles;
    const expr *inverse = search_simplified(work, NULL, expr_div(pool, one, level));
    const expr *valued = shape_defined(pool, inverse), *regular = expr_and(pool, around, valued);
    if (shape_is_meromorphic_in(pool, inverse, HAS_MOTION) &&
        prover_shows_zero(work, expr_and(pool, regular, shape_defined(pool, level)),
                          expr_sub(pool, expr_mul(pool, inverse, level), one)))
        poles = expr_and(pool, poles, expr_or(pool, expr_not(pool, valued), is_nonzero(pool, inverse)));
    return prover_is_empty(work, expr_and(pool, around, poles)) ? expr_truth(pool, false) : poles;
}

static const expr *simple_level(const prover *work, const surface *on)
{
    return on->restitution.value ? on->level.value : shape_simple_zeros(work->pool, on->level.value);
}

static const expr *jumps_of_level(prover *work, const surface *on)
{
    /* Contact also ends where another map moves the body off the wall. */
    if (on->trigger >= TRIGGER_CONTACT && prover_maps_change(work, on->level.value, on))
        return expr_truth(work->pool, true);
    const expr *level = simple_level(work, on), *around = prover_reachable(work, on).outer;
    return expr_or(work->pool, removable_poles(work, around, level),
                   any_zero_within(work, around, shape_jump_edges(work->pool, level, HAS_MOTION, false)));
}

bool firing_keeps_to_level(prover *work, const surface *on)
{
    return jumps_of_level(work, on)->kind == EXPR_FALSE;
}

/* Along a kink of the level or of the guard, a motion that slides does not have the rates of either side. */
static const expr *while_sliding(const approach *to)
{
    prover *work = to->work;
    expr_pool *pool = work->pool;
    const expr *guard = to->on->guard.value, *any = sliding_along_jump(work, to->zeros, to->level, true);
    const expr_list nodes = expr_nodes(work->memory, &guard, 1);
    LIST_EACH (const expr *, node, nodes)
        if (is_comparison(*node))
            any = expr_or(pool, any, sliding_along_jump(work, to->zeros, comparison_gap(pool, *node), true));
    return expr_and(pool, any, shape_without(pool, guard, HAS_MOTION | HAS_AUXILIARY));
}

/* The motion just before the point is a real one: it comes from behind no other wall, and its flow has
 * values. */
static const expr *arrives_from_inside(prover *work, const surface *on)
{
    expr_pool *pool = work->pool;
    const expr_list needs = expr_conjuncts(work->memory, work->system->flow_defined);
    const expr *fixed = shape_without(pool, work->assumed, HAS_MOTION), *all = expr_truth(pool, true);
    LIST_EACH (const expr *, each, needs) {
        const expr *open = shape_strict(pool, *each, HAS_MOTION);
        if (open != *each && !prover_shows(work, fixed, *each))
            all = expr_and(pool, all, open);
    }
    LIST_EACH (const surface, wall, work->system->surfaces)
        if (surface_is_solid(wall) && wall != on)
            all =
                expr_and(pool, all,
                         expr_or(pool, is_positive(pool, wall->level.value), is_negative(pool, wall->speed)));
    return all;
}

static firing find_firing(prover *work, const surface *on)
{
    expr_pool *pool = work->pool;
    const expr *level = simple_level(work, on);
    const estimate around = prover_reachable(work, on);
    const approach to = {work,
                         on,
                         level,
                         level == on->level.value ? on->speed : system_rate(work->system, level),
                         expr_and(pool, around.outer, prover_surface_equations(work, on)),
                         OUTER};
    firing found = {
        {expr_and(pool, expr_and(pool, fires(to, INNER, true), on->guard.defined), on->level.defined),
         fires(to, OUTER, true)},
        NULL,
        fires(to, OUTER, false),
        fires(to, INNER_WITHOUT_EDGES, true),
        jumps_of_level(work, on),
        !on->restitution.value || has_normal(&to)};
    if (on->trigger != TRIGGER_CROSSING || (on->is_wall && !surface_is_solid(on)))
        read_guard_in_place(&to, &found);
    found.guard = expr_or(pool, found.guard, while_sliding(&to));
    found.impacts.outer = expr_or(pool, found.impacts.outer, while_sliding(&to));
    found.impacts = estimate_within(
        work, found.impacts, on->restitution.value ? expr_and(pool, to.zeros, off_corners(&to)) : to.zeros);
    found.impacts.inner = ALL_OF(pool, found.impacts.inner, around.inner, arrives_from_inside(work, on));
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
            !matrix_spans_near(work, &basis, expr_and(work->pool, work->assumed, work->constrained), at,
                               block->operands + i * size))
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

static outcome map_known(prover *work, const surface *on)
{
    return firing_of(work, on)->is_map_known
               ? OUTCOME_PROVED
               : outcome_undecided(
                     work,
                     "the gap of %s is not shown to have a gradient that is not 0, which `restitution` needs",
                     on->name);
}

outcome firing_zero(prover *work, const surface *on, estimate where, const expr *f, const char *subject)
{
    const estimate impacts = firing_of(work, on)->impacts;
    where = (estimate){expr_and(work->pool, impacts.inner, where.inner),
                       expr_and(work->pool, impacts.outer, where.outer)};
    const outcome found = firing_confirmed(work, prover_zero(work, where, f, subject));
    if (found.verdict == VERDICT_PROVED)
        return map_known(work, on);
    if (found.verdict == VERDICT_REFUTED || !prover_shows_zero(work, where.inner, f))
        return found;
    return outcome_undecided(work,
                             "%s is 0 at the simple crossings of %s, but that is not shown where it may fire "
                             "at a tangency, a kink, an edge of its guard or the start",
                             subject, on->name);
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
    if (sliding_along_jump(work, all, mapped.value, false)->kind != EXPR_FALSE)
        return outcome_undecided(work, "the map of %s may read a switch along which the motion slides",
                                 on->name);
    if ((!impulse || prover_shows(work, all, on->restitution.defined)) &&
        prover_shows(work, friction_obeyed(work, (estimate){applied, applied}, needed).outer, needed))
        return map_known(work, on);
    witness *at = prover_point(work, impulse ? expr_and(pool, lacking, impulse) : lacking, 0);
    if (!at)
        return outcome_undecided(work, "%s is not shown to have a value after each impact on %s", f->name,
                                 on->name);
    return firing_confirmed(
        work, outcome_refuted(work, at, "%s has no value after an impact on %s", f->name, on->name));
}
