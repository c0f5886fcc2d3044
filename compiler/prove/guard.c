/* A run reads a guard just before the surface. Mostly that says the same as the guard at the point itself. It
 * does not where the two sides of a comparison agree on a whole sheet of the surface, as in x > 0 on
 * sin(x) = 0: there the way in which they came together decides. An edge that only cuts across the surface
 * is read as it is written. */
#include "prove/firing.h"

#include "prove/shape.h"

enum { HIGHEST_RATE = 3 };

typedef struct {
    prover *work;
    const surface *on;
    const expr *level;     /* with simple zeros */
    const expr *crossings; /* its zeros at which its rate is not 0 */
} approach;

/* The equations that hold at an impact, beside the surface's own. */
static const expr *ties_of(prover *work, const surface *on)
{
    const expr *ties = prover_constrained(work), *assumed = prover_assumed(work);
    LIST_EACH (const term, each, on->given)
        ties = expr_and(work->pool, ties, is_zero(work->pool, each->formula.value));
    const expr_list nodes = expr_nodes(work->memory, &assumed, 1);
    LIST_EACH (const expr *, node, nodes)
        if ((*node)->kind == EXPR_EQUAL)
            ties = expr_and(work->pool, ties, *node);
    return ties;
}

/* Whether those equations may make f 0 on a sheet. `given` can do so without the level's help. */
static bool is_tied(const approach *to, const expr *f)
{
    expr_pool *pool = to->work->pool;
    const expr *ties = ties_of(to->work, to->on);
    return shape_shares_motion(pool, ties, f) &&
           (to->on->given.count > 0 || shape_shares_motion(pool, ties, to->level));
}

static bool is_related(const approach *to, const expr *f)
{
    return shape_shares_motion(to->work->pool, to->level, f) || is_tied(to, f);
}

/* Holds on every sheet of the surface on which f is 0, and at few other points. */
static const expr *vanishes_along(const approach *to, const expr *f)
{
    expr_pool *pool = to->work->pool;
    if (is_tied(to, f))
        return is_zero(pool, f);
    return is_related(to, f) ? expr_and(pool, is_zero(pool, f), shape_parallel(pool, to->level, f))
                             : expr_truth(pool, false);
}

static const expr *either(expr_pool *pool, const expr *test, const expr *then, const expr *otherwise)
{
    return expr_or(pool, expr_and(pool, expr_not(pool, test), otherwise), expr_and(pool, test, then));
}

/* Compares `gap` with 0 just before the points of `within`, by the first of its rates that tells. */
static estimate by_rates(const approach *to, const expr *within, expr_kind relation, const expr *gap,
                         int order)
{
    prover *work = to->work;
    expr_pool *pool = work->pool;
    const expr *here = expr_compare(pool, relation, gap, expr_integer(pool, 0));
    const expr *is_flat =
        prover_shows_zero(work, within, gap) ? expr_truth(pool, true) : vanishes_along(to, gap);
    within = expr_and(pool, within, is_flat);
    if (expr_is_zero(gap) || prover_is_empty(work, within))
        return (estimate){here, here};
    estimate earlier = {expr_truth(pool, false), expr_truth(pool, true)};
    if (order < HIGHEST_RATE)
        earlier = by_rates(to, within, relation, expr_neg(pool, system_rate(work->system, gap)), order + 1);
    return (estimate){either(pool, is_flat, earlier.sure, here),
                      either(pool, is_flat, earlier.possible, here)};
}

/* Where a jump or a kink of the gap lies in the surface, so that its rates there mean nothing. */
static const expr *is_rough(const approach *to, const expr *gap)
{
    expr_pool *pool = to->work->pool;
    const expr *rough = expr_truth(pool, false);
    if (is_related(to, gap))
        rough =
            expr_and(pool, is_zero(pool, gap), expr_not(pool, shape_smoothness(pool, &gap, 1, HAS_MOTION)));
    const expr_list edges = shape_jump_edges(pool, gap, HAS_MOTION);
    for (int i = 0; i < edges.count; i++)
        rough = expr_or(pool, rough, vanishes_along(to, shape_simple_zeros(pool, edges.items[i])));
    return prover_is_empty(to->work, expr_and(pool, to->crossings, rough)) ? expr_truth(pool, false) : rough;
}

static estimate comparison_just_before(const approach *to, const expr *comparison)
{
    expr_pool *pool = to->work->pool;
    const expr *gap = shape_simple_zeros(pool, comparison_gap(pool, comparison));
    estimate holds = by_rates(to, to->crossings, comparison->kind, gap, 0);
    if (holds.sure == expr_compare(pool, comparison->kind, gap, expr_integer(pool, 0)))
        holds = (estimate){comparison, comparison};
    const expr *rough = is_rough(to, gap);
    return (estimate){expr_and(pool, holds.sure, expr_not(pool, rough)),
                      expr_or(pool, holds.possible, rough)};
}

/* With no rates to go by, a comparison is known only where its sides differ. */
static estimate comparison_nearby(const approach *to, const expr *comparison)
{
    expr_pool *pool = to->work->pool;
    const expr *gap = comparison_gap(pool, comparison);
    if (!is_related(to, gap))
        return (estimate){comparison, comparison};
    const expr *is_open =
        shape_jump_edges(pool, gap, HAS_MOTION).count ? expr_truth(pool, true) : is_zero(pool, gap);
    return (estimate){expr_and(pool, comparison, expr_not(pool, is_open)),
                      expr_or(pool, comparison, is_open)};
}

typedef estimate comparison_reader(const approach *to, const expr *comparison);

static estimate read_each(const approach *to, const expr *condition, comparison_reader *read)
{
    expr_pool *pool = to->work->pool;
    if (condition->kind == EXPR_AND || condition->kind == EXPR_OR) {
        const estimate first = read_each(to, condition->operands[0], read);
        const estimate second = read_each(to, condition->operands[1], read);
        const expr *(*join)(expr_pool *, const expr *, const expr *) =
            condition->kind == EXPR_AND ? expr_and : expr_or;
        return (estimate){join(pool, first.sure, second.sure), join(pool, first.possible, second.possible)};
    }
    const bool moves =
        condition->content & HAS_MOTION && !expr_contains(condition, to->work->system->direction);
    return moves && is_comparison(condition) ? read(to, condition) : (estimate){condition, condition};
}

estimate guard_just_before(prover *work, const surface *on, const expr *crossings)
{
    const approach to = {work, on, shape_simple_zeros(work->pool, on->level.value), crossings};
    return read_each(&to, on->guard.value, comparison_just_before);
}

estimate guard_nearby(prover *work, const surface *on)
{
    const approach to = {work, on, shape_simple_zeros(work->pool, on->level.value), NULL};
    return read_each(&to, on->guard.value, comparison_nearby);
}
