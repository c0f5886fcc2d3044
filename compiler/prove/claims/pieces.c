/* The pieces themselves are never computed. A continuous function is constant on a connected set if its
 * values there contain no interval, and keeps its sign there if it is never 0: these two facts tell pieces
 * apart. A segment that stays within the surface shows that its ends lie on one piece. */
#include "prove/claims/pieces.h"

#include "algebra/algebra.h"
#include "expr/calculus.h"
#include "prove/firing.h"
#include "prove/judge/occurs.h"
#include "prove/shape.h"

/* The surface's equations, for all parameters that are allowed. */
static const expr *bare_surface(prover *work, const expr *when, const surface *on)
{
    const expr_list conjuncts =
        expr_conjuncts(work->memory, expr_and(work->pool, prover_assumed(work), when));
    const expr *bare = prover_surface_equations(work, on);
    for (int i = 0; i < conjuncts.count; i++)
        if (!(conjuncts.items[i]->content & HAS_VARIABLE))
            bare = expr_and(work->pool, bare, conjuncts.items[i]);
    return bare;
}

static bool fires_off_its_equation(prover *work, const surface *on)
{
    return firing_by_jump(work, on)->kind != EXPR_FALSE;
}

static const expr *continuous_argument(prover *work, const expr *f)
{
    const expr *argument = shape_sole_argument(work->pool, f, HAS_VARIABLE);
    return argument && !shape_jump(work->pool, argument, HAS_VARIABLE) ? argument : NULL;
}

/* Then the algebra knows its value already. */
static bool is_solved_for(const expr *f, const expr *argument)
{
    return argument->kind == EXPR_SYMBOL && shape_is_affine(f, (expr_list){&argument, 1, 0});
}

static bool has_isolated_zeros(prover *work, const expr *bare, const expr *f, const expr *argument)
{
    expr_pool *pool = work->pool;
    const expr *formal = expr_new_symbol(pool, "u", HAS_AUXILIARY);
    const expr *derivative = expr_substitute(pool, f, &argument, &formal, 1);
    for (int order = 1; order <= 2; order++) {
        derivative = expr_diff(pool, derivative, formal);
        if (prover_shows(work, bare,
                         is_nonzero(pool, expr_substitute(pool, derivative, &formal, &argument, 1))))
            return true;
    }
    return false;
}

expr_list pieces_constants(prover *work, const expr *when, const surface *on)
{
    expr_list constants = {0};
    if (fires_off_its_equation(work, on))
        return constants;
    /* An analytic level of one argument that is 0 all along an interval never changes sign. */
    const expr *level = on->level.value, *argument = continuous_argument(work, level);
    if (argument && !is_solved_for(level, argument) &&
        (!(level->content & (HAS_KINK | HAS_BRANCH)) ||
         has_isolated_zeros(work, bare_surface(work, when, on), level, argument)))
        LIST_PUSH(work->memory, constants, argument);
    LIST_EACH (const term, each, on->given) {
        argument = continuous_argument(work, each->formula.value);
        if (argument && !is_solved_for(each->formula.value, argument) &&
            has_isolated_zeros(work, bare_surface(work, when, on), each->formula.value, argument))
            LIST_PUSH(work->memory, constants, argument);
    }
    return constants;
}

static bool is_continuous_on(prover *work, const expr *condition, const expr *f)
{
    return !shape_jump(work->pool, f, HAS_VARIABLE) &&
           prover_shows(work, condition, shape_defined(work->pool, f));
}

/* A guard such as p != 0 takes out points of tangency only, and those do not split a piece. */
static bool separates(prover *work, const expr *bare, const surface *on, const expr *f)
{
    expr_pool *pool = work->pool;
    if (!(f->content & HAS_VARIABLE) || f->content & HAS_AUXILIARY || !is_continuous_on(work, bare, f))
        return false;
    if (prover_shows(work, bare, is_nonzero(pool, f)))
        return true;
    if (!prover_shows(work, expr_and(pool, bare, firing_guard(work, on)), is_nonzero(pool, f)))
        return false;
    expr_list factors = algebra_factors(pool, NULL, f);
    LIST_PUSH(work->memory, factors, f);
    for (int i = 0; i < factors.count; i++) {
        const expr *edge = expr_and(pool, bare, is_zero(pool, factors.items[i]));
        if (factors.items[i]->content & HAS_VARIABLE && !prover_is_empty(work, edge) &&
            !prover_point(work, expr_and(pool, edge, is_nonzero(pool, on->speed)), 0))
            return false;
    }
    return true;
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

partition_list pieces_partitions(prover *work, const expr *when, const surface *on, expr_list involved)
{
    expr_pool *pool = work->pool;
    const expr *bare = bare_surface(work, when, on);
    partition_list partitions = {0};
    if (fires_off_its_equation(work, on))
        return partitions;
    const expr_list sheets = sheets_of(work, bare, on->level.value);
    if (sheets.count > 0)
        LIST_PUSH(work->memory, partitions, sheets);
    LIST_PUSH(work->memory, involved, on->guard.value);
    const expr_list nodes = expr_nodes(work->memory, involved.items, involved.count);
    expr_list seen = {0};
    for (int i = 0; i < nodes.count; i++) {
        const expr *argument = shape_switch(pool, nodes.items[i]);
        if (!argument || list_contains(seen, argument))
            continue;
        LIST_PUSH(work->memory, seen, argument);
        expr_list sides = {0};
        LIST_PUSH(work->memory, sides, is_positive(pool, argument));
        LIST_PUSH(work->memory, sides, is_negative(pool, argument));
        if (!(argument->content & HAS_VARIABLE) && !(argument->content & HAS_AUXILIARY))
            LIST_PUSH(work->memory, sides, is_zero(pool, argument));
        else if (!separates(work, bare, on, argument))
            continue;
        LIST_PUSH(work->memory, partitions, sides);
    }
    return partitions;
}

static bool excludes_tangencies_only(prover *work, const surface *on, const expr *conjunct)
{
    expr_pool *pool = work->pool;
    const expr *excluded = expr_and(pool, prover_surface_equations(work, on), expr_not(pool, conjunct));
    return prover_shows(work, prover_assumed(work), shape_defined(pool, conjunct)) &&
           prover_shows_zero(work, excluded, on->speed) &&
           !prover_shows_zero(work, prover_surface_equations(work, on), on->speed);
}

bool pieces_are_convex_in(prover *work, const surface *on, expr_list symbols)
{
    expr_pool *pool = work->pool;
    const expr *guard = firing_condition(work, on).sure;
    const expr *own = expr_and(pool, prover_surface_equations(work, on), guard);
    const expr_list conjuncts = expr_conjuncts(work->memory, expr_and(pool, own, prover_constrained(work)));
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
