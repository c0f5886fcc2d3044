/* The points of a surface at which it fires. A run reads the guard just before the surface, and the direction
 * from the level's change of sign. Mostly the guard at the point itself and the level's rate say the same.
 * This file sees to the rest, since a condition that wrongly never holds would prove any claim. */
#include "prove/prover.h"

#include "expr/calculus.h"
#include "prove/shape.h"

enum { HIGHEST_RATE = 3, EDGE_POINTS = 2 };

/* ---- The guard ---- */

/* Whether `gap` seems to vanish on a whole sheet of the surface, as x does on sin(x) = 0. */
static bool follows_a_sheet(prover *work, const expr *surface_set, const expr *level, const expr *gap)
{
    const expr_list own = expr_symbols(work->memory, &gap, 1, HAS_MOTION);
    if (!shape_reads_any(level, own))
        return false;
    const expr *const both[] = {level, gap};
    const expr_list symbols = expr_symbols(work->memory, both, 2, HAS_MOTION);
    const expr **normals = ARENA_NEW(work->memory, const expr *, 2 * symbols.count);
    for (int i = 0; i < 2; i++)
        expr_gradient(work->pool, both[i], symbols.items, symbols.count, normals + i * symbols.count);
    const expr *edge = expr_and(work->pool, surface_set, is_zero(work->pool, gap));
    for (int i = 0; i < EDGE_POINTS; i++) {
        point *at = prover_point(work, edge, i);
        if (!at || point_rank(at, normals, 2, symbols.count, NULL, NULL) == 2)
            return false;
    }
    return true;
}

/* Where its two sides agree, a comparison is decided just before by the way in which they came together. */
static const expr *read_just_before(prover *work, const surface *on, const expr *comparison)
{
    expr_pool *pool = work->pool;
    const expr *zero = expr_integer(pool, 0), *gap = comparison_gap(pool, comparison), *earlier = gap;
    const expr *surface_set = expr_and(pool, prover_assumed(work), is_zero(pool, on->level.value));
    for (int order = 0; order < HIGHEST_RATE && prover_shows_zero(work, surface_set, earlier); order++)
        earlier = expr_neg(pool, system_rate(work->system, earlier));
    if (earlier != gap)
        return expr_compare(pool, comparison->kind, earlier, zero);
    if (!follows_a_sheet(work, surface_set, on->level.value, gap))
        return comparison;
    earlier = expr_neg(pool, system_rate(work->system, gap));
    return expr_or(pool, expr_and(pool, is_nonzero(pool, gap), comparison),
                   expr_and(pool, is_zero(pool, gap), expr_compare(pool, comparison->kind, earlier, zero)));
}

static const expr *condition_just_before(prover *work, const surface *on, const expr *condition)
{
    if (condition->kind == EXPR_AND || condition->kind == EXPR_OR) {
        const expr *first = condition_just_before(work, on, condition->operands[0]);
        const expr *second = condition_just_before(work, on, condition->operands[1]);
        return (condition->kind == EXPR_AND ? expr_and : expr_or)(work->pool, first, second);
    }
    const bool moves = condition->content & HAS_MOTION && !expr_contains(condition, work->system->direction);
    return moves && is_comparison(condition) ? read_just_before(work, on, condition) : condition;
}

const expr *prover_guard(prover *work, const surface *on)
{
    return condition_just_before(work, on, on->guard.value);
}

/* ---- The direction ---- */

/* Has the sign of f everywhere, but simple zeros where f has those of an odd power or a root. */
static const expr *with_simple_zeros(expr_pool *pool, const expr *f)
{
    if (f->kind == EXPR_PRODUCT) {
        const expr *product = expr_integer(pool, 1);
        for (int i = 0; i < f->count; i++)
            product = expr_mul(pool, product, with_simple_zeros(pool, f->operands[i]));
        return product;
    }
    const expr *exponent = f->kind == EXPR_POWER ? f->operands[1] : NULL;
    const bool is_odd_power = exponent && exponent->kind == EXPR_NUMBER && fmpq_sgn(&exponent->number) > 0 &&
                              fmpz_is_odd(fmpq_numref(&exponent->number));
    const bool is_odd_call = f->kind == EXPR_CALL && (f->call == CALL_CBRT || f->call == CALL_SIGN);
    return is_odd_power || is_odd_call ? with_simple_zeros(pool, f->operands[0]) : f;
}

static const expr *direction_of(const prover *work, const surface *on)
{
    const expr *simple = with_simple_zeros(work->pool, on->level.value);
    return simple == on->level.value ? on->speed : system_rate(work->system, simple);
}

const expr *prover_fires(prover *work, const surface *on)
{
    expr_pool *pool = work->pool;
    const expr *direction = direction_of(work, on);
    const expr *guard =
        expr_substitute(pool, prover_guard(work, on), &work->system->direction, &direction, 1);
    if (on->is_wall)
        guard = expr_and(pool, guard, is_negative(pool, direction));
    return expr_and(pool, on->guard.defined, guard);
}

const expr *prover_at_impact(prover *work, const surface *on)
{
    const expr *fires = expr_and(work->pool, work->system->flow_defined, prover_fires(work, on));
    /* Restitution acts along the normal, and a corner has none. */
    if (on->restitution.value)
        fires = expr_and(work->pool, fires, shape_off_kinks(work->pool, on->level.value));
    return expr_and(work->pool, prover_on_surface(work, on), fires);
}

bool prover_misses_impacts(prover *work, const surface *on, const expr *impacts)
{
    const bool is_directed = on->is_wall || expr_contains(on->guard.value, work->system->direction);
    if (!is_directed || !(on->level.value->content & HAS_MOTION) || !prover_is_empty(work, impacts))
        return false;
    const expr *surface_set = expr_and(work->pool, work->allowed, is_zero(work->pool, on->level.value));
    return !prover_is_empty(work, surface_set) &&
           prover_is_empty(work, expr_and(work->pool, surface_set, is_nonzero(work->pool, on->speed)));
}
