/* One point speaks for a whole domain only if the domain's equations do not fall apart into components, as
 * a*b = 0 does. Disjunctions and reducible equations are split into cases. In each case the equations are
 * peeled off one by one, each with symbols of its own that no other reads: it must give one of them as a
 * graph, or hold several on a hyperplane or an ellipsoid. Constraints on the velocities leave an affine space
 * over each configuration, which is irreducible too. */
#include "prove/claims/variety.h"

#include "algebra/algebra.h"
#include "expr/calculus.h"
#include "prove/judge/occurs.h"
#include "prove/shape.h"

enum { MOST_CASES = 32 };

/* The distinct factors of an equation, if the judge confirms that they cover it. */
static expr_list factor_equations(prover *work, const expr *equation)
{
    expr_pool *pool = work->pool;
    if (equation->content & HAS_STATE &&
        shape_reads_any(prover_constrained(work), (expr_list){&equation, 1, 0}))
        return (expr_list){0};
    const expr *difference = comparison_gap(pool, equation);
    const expr_list factors = algebra_factors(pool, NULL, difference);
    expr_list equations = {0};
    const expr *elsewhere = equation;
    for (int i = 0; factors.count > 1 && i < factors.count; i++) {
        LIST_PUSH(work->memory, equations, is_zero(pool, factors.items[i]));
        elsewhere = expr_and(pool, elsewhere, is_nonzero(pool, factors.items[i]));
    }
    if (equations.count == 0 || prover_is_empty(work, elsewhere))
        return equations;
    const expr *ratio = expr_div(pool, expr_product(pool, factors.items, factors.count), difference);
    const expr *unit = algebra_simplify(pool, NULL, ratio);
    const expr *error =
        expr_sub(pool, expr_product(pool, factors.items, factors.count), expr_mul(pool, unit, difference));
    return unit->kind == EXPR_NUMBER && prover_shows_zero(work, expr_truth(pool, true), error)
               ? equations
               : (expr_list){0};
}

static expr_list alternatives(prover *work, const expr *conjunct)
{
    if (conjunct->kind == EXPR_EQUAL)
        return factor_equations(work, conjunct);
    if (conjunct->kind == EXPR_OR && condition_has_equation(conjunct))
        return (expr_list){arena_copy(work->memory, conjunct->operands, 2, sizeof(const expr *)), 2, 2};
    return (expr_list){0};
}

static bool split(prover *work, const expr *condition, expr_list *cases)
{
    if (prover_is_empty(work, condition))
        return true;
    expr_list conjuncts = expr_conjuncts(work->memory, condition);
    for (int i = 0; i < conjuncts.count; i++) {
        const expr_list choices = alternatives(work, conjuncts.items[i]);
        for (int k = 0; k < choices.count; k++) {
            conjuncts.items[i] = choices.items[k];
            if (!split(work, all_of(work->pool, conjuncts), cases))
                return false;
        }
        if (choices.count > 0)
            return true;
    }
    LIST_PUSH(work->memory, *cases, condition);
    return cases->count <= MOST_CASES;
}

expr_list variety_cases(prover *work, const expr *condition)
{
    expr_list cases = {0};
    return split(work, condition, &cases) ? cases : (expr_list){0};
}

outcome variety_judge_cases(prover *work, const expr *condition, case_test *test, const void *subject)
{
    const expr_list cases = variety_cases(work, condition);
    if (cases.count == 0)
        return outcome_undecided(work, "the domain's equations make too many cases");
    outcome whole = test(work, cases.items[0], subject);
    for (int i = 1; i < cases.count && whole.verdict != VERDICT_UNDECIDED; i++) {
        const outcome part = test(work, cases.items[i], subject);
        if (part.verdict == VERDICT_UNDECIDED)
            return part;
        if (part.verdict != whole.verdict)
            return outcome_undecided(work, "it holds on one component of the domain, but on another %s",
                                     part.reason ? part.reason : whole.reason);
    }
    return whole;
}

/* ---- Irreducibility ---- */

static bool is_graph(prover *work, const expr *condition, const expr *f, const expr *symbol, bool is_alone)
{
    const expr *coefficient;
    if (!shape_solve(work->pool, f, symbol, &coefficient))
        return false;
    return prover_shows(work, condition, is_nonzero(work->pool, coefficient)) ||
           (is_alone && shape_is_rational(work->pool, f) && algebra_factors(work->pool, NULL, f).count == 1);
}

/* Whether f = 0 is a hyperplane in these symbols, whatever the others are. */
static bool is_hyperplane(prover *work, const expr *condition, const expr *f, expr_list own)
{
    if (own.count < 2 || !shape_is_affine(f, own))
        return false;
    const expr **normal = ARENA_NEW(work->memory, const expr *, own.count);
    expr_gradient(work->pool, f, own.items, own.count, normal);
    return prover_shows(work, condition,
                        is_positive(work->pool, expr_dot(work->pool, normal, normal, own.count)));
}

/* The symbols on which f is a sum of squares, one for each, with weights of one sign. */
static expr_list ellipsoid_axes(prover *work, const expr *condition, const expr *f, expr_list own)
{
    expr_pool *pool = work->pool;
    expr_list axes = {0};
    const expr *first = NULL;
    for (int i = 0; i < own.count; i++) {
        const expr *slope = expr_diff(pool, f, own.items[i]), *weight;
        if (!(own.items[i]->content & HAS_STATE) || !shape_is_rational(work->pool, f) ||
            !shape_solve(pool, slope, own.items[i], &weight) || shape_reads_any(slope, axes) ||
            weight->content & HAS_STATE)
            continue;
        first = first ? first : weight;
        if (prover_shows(work, condition, is_positive(pool, expr_mul(pool, first, weight))))
            LIST_PUSH(work->memory, axes, own.items[i]);
    }
    return axes.count >= 2 ? axes : (expr_list){0};
}

/* The symbols that equation `which` determines, or none. */
static expr_list fibre_of(prover *work, const expr *condition, expr_list equations, int which)
{
    const expr *f = comparison_gap(work->pool, equations.items[which]);
    const expr_list symbols = expr_symbols(work->memory, &f, 1, HAS_SYMBOL);
    expr_list own = {0};
    for (int k = symbols.count - 1; k >= 0; k--) {
        bool is_shared = false;
        for (int i = 0; i < equations.count; i++)
            is_shared |= i != which && expr_contains(equations.items[i], symbols.items[k]);
        if (is_shared)
            continue;
        if (is_graph(work, condition, f, symbols.items[k], equations.count == 1))
            return (expr_list){&symbols.items[k], 1, 0};
        LIST_PUSH(work->memory, own, symbols.items[k]);
    }
    return is_hyperplane(work, condition, f, own) ? own : ellipsoid_axes(work, condition, f, own);
}

const expr *variety_obstacle(prover *work, const expr *condition, expr_list *bound)
{
    const expr_list conjuncts = expr_conjuncts(work->memory, condition), velocities = prover_velocities(work);
    expr_list equations = {0};
    *bound = (expr_list){0};
    for (int i = 0; i < conjuncts.count; i++) {
        const expr *each = conjuncts.items[i];
        if (each->kind != EXPR_EQUAL)
            continue;
        if (!shape_reads_any(each, velocities))
            LIST_PUSH(work->memory, equations, each);
        else if (expr_contains(prover_constrained(work), each))
            *bound = velocities;
        else
            return each;
    }
    for (int i = 0; i < equations.count; i++) {
        const expr_list fibre = fibre_of(work, condition, equations, i);
        if (fibre.count == 0)
            continue;
        for (int k = 0; k < fibre.count; k++)
            LIST_PUSH(work->memory, *bound, fibre.items[k]);
        equations.items[i] = equations.items[--equations.count];
        i = -1;
    }
    return equations.count > 0 ? equations.items[0] : NULL;
}
