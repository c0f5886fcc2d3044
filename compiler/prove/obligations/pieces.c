/* The pieces themselves are never computed. A continuous function is constant on a connected set if its
 * values there contain no interval, and keeps its sign there if it is never 0: these two facts tell pieces
 * apart. A segment that stays within the surface shows that its ends lie on one piece. */
#include "prove/obligations/pieces.h"

#include "expr/calculus.h"
#include "prove/obligations/firing.h"
#include "prove/obligations/invariance.h"
#include "prove/obligations/shape.h"

enum { HIGHEST_ORDER = 3 };

/* The surface's equations, for all parameters that are allowed. */
static const expr *bare_surface(prover *work, const expr *when, const surface *on)
{
    return expr_and(work->pool, prover_surface_equations(work, on),
                    shape_without(work->pool, expr_and(work->pool, work->assumed, when), HAS_VARIABLE));
}

/* Whether f is a function of the argument alone, and is 0 on no interval. On one, all its derivatives would
 * be 0 too. */
static bool has_isolated_zeros(prover *work, const expr *bare, const expr *f, const expr *argument)
{
    expr_pool *pool = work->pool;
    const expr *formal = expr_new_symbol(pool, "u", HAS_AUXILIARY);
    const expr *derivative = expr_substitute(pool, f, &argument, &formal, 1);
    for (int order = 1; order <= HIGHEST_ORDER && !(derivative->content & HAS_VARIABLE); order++) {
        derivative = expr_diff(pool, derivative, formal);
        bare = expr_and(pool, bare, is_zero(pool, expr_substitute(pool, derivative, &formal, &argument, 1)));
        if (prover_is_empty(work, bare))
            return true;
    }
    return false;
}

bool pieces_fix(const transition *problem, const expr *value)
{
    prover *work = problem->work;
    if (value->kind > EXPR_IF || shape_jump(work->pool, value, HAS_VARIABLE) ||
        firing_of(work, problem->on)->jumps->kind != EXPR_FALSE)
        return false;
    const expr *bare = bare_surface(work, problem->when, problem->on);
    LIST_EACH (const term, each, problem->on->given)
        if (expr_contains(each->formula.value, value) &&
            has_isolated_zeros(work, bare, each->formula.value, value))
            return true;
    return expr_contains(problem->on->level.value, value) &&
           has_isolated_zeros(work, bare, problem->on->level.value, value);
}

static bool is_continuous_on(prover *work, const expr *condition, const expr *f)
{
    return !shape_jump(work->pool, f, HAS_VARIABLE) &&
           prover_shows(work, condition, shape_defined(work->pool, f));
}

/* A guard such as p != 0 takes out points of tangency only, and those do not split a piece. So the
 * zeros of f must cut across them. */
static bool separates(prover *work, const expr *bare, const surface *on, const expr *f)
{
    expr_pool *pool = work->pool;
    if (!(f->content & HAS_VARIABLE) || f->content & HAS_AUXILIARY || !is_continuous_on(work, bare, f))
        return false;
    if (prover_shows(work, bare, is_nonzero(pool, f)))
        return true;
    return prover_shows(work, expr_and(pool, bare, firing_of(work, on)->guard), is_nonzero(pool, f)) &&
           invariance_is_regular(work, bare, (expr_list){(const expr *[]){on->speed, f}, 2, 0});
}

/* A level that is a product, of factors that never vanish together. */
static expr_list sheets_of(prover *work, const expr *bare, const expr *level)
{
    expr_pool *pool = work->pool;
    expr_list sheets = {0};
    for (int i = 0; level->kind == EXPR_PRODUCT && i < level->count; i++) {
        const expr *sheet = is_zero(pool, level->operands[i]);
        if (!is_continuous_on(work, bare, level->operands[i]))
            return (expr_list){0};
        for (int k = 0; k < sheets.count; k++)
            if (!prover_shows(work, expr_and(pool, bare, sheets.items[k]), expr_not(pool, sheet)))
                return (expr_list){0};
        LIST_PUSH(work->memory, sheets, sheet);
    }
    return sheets;
}

bool pieces_keep(const transition *problem, const expr *test)
{
    prover *work = problem->work;
    if (firing_of(work, problem->on)->jumps->kind != EXPR_FALSE)
        return false;
    const expr *bare = bare_surface(work, problem->when, problem->on);
    const expr_list sheets = sheets_of(work, bare, problem->on->level.value);
    return list_contains(sheets, test) || list_contains(sheets, expr_not(work->pool, test)) ||
           separates(work, bare, problem->on, comparison_subject(work->pool, test, &(sign_set){SIGN_ANY}));
}

static bool excludes_tangencies_only(prover *work, const surface *on, const expr *conjunct)
{
    expr_pool *pool = work->pool;
    const expr *excluded = expr_and(pool, prover_surface_equations(work, on), expr_not(pool, conjunct));
    return prover_shows(work, work->assumed, shape_defined(pool, conjunct)) &&
           prover_shows_zero(work, excluded, on->speed) &&
           !prover_shows_zero(work, prover_surface_equations(work, on), on->speed);
}

bool pieces_are_convex_in(prover *work, const surface *on, expr_list symbols)
{
    expr_pool *pool = work->pool;
    const expr *guard = firing_of(work, on)->open_guard;
    const expr *own = expr_and(pool, prover_surface_equations(work, on), guard);
    const expr_list conjuncts = expr_conjuncts(work->memory, expr_and(pool, own, work->constrained));
    for (int i = 0; i < conjuncts.count; i++) {
        const expr *each = conjuncts.items[i];
        const bool is_convex = is_comparison(each) && each->kind != EXPR_NOT_EQUAL &&
                               shape_is_affine(comparison_gap(pool, each), symbols);
        const bool is_guard = each->kind != EXPR_EQUAL && expr_contains(guard, each);
        if (shape_reads_any(each, symbols) && !is_convex &&
            !(is_guard && excludes_tangencies_only(work, on, each)))
            return false;
    }
    return true;
}
