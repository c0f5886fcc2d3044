/* One point speaks for a whole domain only if the domain's equations do not fall apart into components, as
 * a*b = 0 does. Disjunctions and reducible equations are split into cases. In each case the equations are
 * peeled off one by one, each with symbols of its own that no other reads: it must give one of them as a
 * graph, or hold several on a hyperplane or a quadric. */
#include "prove/obligations/variety.h"

#include "expr/calculus.h"
#include "prove/obligations/shape.h"

enum { MOST_CASES = 32 };

/* Conditions that each imply the conjunct, and one of which holds wherever the domain does. A chart knows the
 * constraints as they are written, so those stay whole. */
static expr_list alternatives(prover *work, const expr *condition, const expr *conjunct)
{
    expr_pool *pool = work->pool;
    if (conjunct->kind == EXPR_OR && condition_has_equation(conjunct))
        return (expr_list){arena_copy(work->memory, conjunct->operands, 2, sizeof(const expr *)), 2, 2};
    if (conjunct->kind != EXPR_EQUAL || expr_contains(work->constrained, conjunct))
        return (expr_list){0};
    const expr_list choices = search_alternatives(work, conjunct);
    const expr *elsewhere = conjunct;
    LIST_EACH (const expr *, each, choices) {
        elsewhere = expr_and(pool, elsewhere, expr_not(pool, *each));
        if (*each == conjunct || !prover_shows(work, *each, conjunct) ||
            !prover_shows(work, condition, shape_has_value(pool, *each)))
            return (expr_list){0};
    }
    return choices.count && prover_is_empty(work, elsewhere) ? choices : (expr_list){0};
}

static bool split(prover *work, const expr *condition, expr_list *cases)
{
    if (prover_is_empty(work, condition))
        return true;
    expr_list conjuncts = expr_conjuncts(work->memory, condition);
    for (int i = 0; i < conjuncts.count; i++) {
        const expr_list choices = alternatives(work, condition, conjuncts.items[i]);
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

/* Whether the hypersurface f = 0 holds no part of the hyperplane c = 0. A rational f that is not 0 at one
 * point of it vanishes on no open part. */
static bool avoids_hyperplane(prover *work, const expr *f, const expr *c)
{
    expr_pool *pool = work->pool;
    return shape_is_affine(c, expr_symbols(work->memory, &c, 1, HAS_SYMBOL)) && shape_is_rational(pool, f) &&
           prover_point(work, expr_and(pool, is_zero(pool, c), is_nonzero(pool, f)), 0);
}

/* c x + d = 0 is the graph of -d/c, apart from the points where c and d are both 0. For a sole equation it is
 * enough that those have a higher codimension. */
static bool is_graph(prover *work, const expr *condition, const expr *f, const expr *symbol, bool is_alone)
{
    const expr *c;
    if (!shape_solve(work->pool, f, symbol, &c))
        return false;
    for (int i = 0; i < (c->kind == EXPR_PRODUCT ? c->count : 1); i++) {
        const expr *factor = c->kind == EXPR_PRODUCT ? c->operands[i] : c;
        const bool is_power = factor->kind == EXPR_POWER && expr_is_integer(factor->operands[1]);
        if (!prover_shows_nonzero(work, condition, factor) &&
            !(is_alone && avoids_hyperplane(work, f, is_power ? factor->operands[0] : factor)))
            return false;
    }
    return true;
}

/* Whether f = 0 is a hyperplane in these symbols, whatever the others are. */
static bool is_hyperplane(prover *work, const expr *condition, const expr *f, expr_list own)
{
    if (own.count < 2 || !shape_is_affine(f, own))
        return false;
    const expr **normal = shape_gradient(work->pool, f, own).items;
    return prover_shows(work, condition,
                        is_positive(work->pool, expr_dot(work->pool, normal, normal, own.count)));
}

/* The symbols on which f is a sum of squares, one for each. The weights have one sign, or else there are
 * three: such a quadric is irreducible, so even two sheets are joined through the complex numbers. */
static expr_list quadric_axes(prover *work, const expr *condition, const expr *f, expr_list own,
                              bool may_be_indefinite)
{
    expr_pool *pool = work->pool;
    expr_list axes = {0};
    const expr *first = NULL;
    bool is_definite = true;
    for (int i = 0; i < own.count; i++) {
        const expr *slope = expr_diff(pool, f, own.items[i]), *weight;
        if (!(own.items[i]->content & HAS_STATE) || !shape_is_rational(work->pool, f) ||
            !shape_solve(pool, slope, own.items[i], &weight) || shape_reads_any(slope, axes) ||
            weight->content & HAS_STATE)
            continue;
        const expr *product = expr_mul(pool, first = first ? first : weight, weight);
        const bool is_alike = prover_shows(work, condition, is_positive(pool, product));
        if (!is_alike && !(may_be_indefinite && prover_shows_nonzero(work, condition, product)))
            continue;
        LIST_PUSH(work->memory, axes, own.items[i]);
        is_definite &= is_alike;
    }
    if (axes.count < (is_definite ? 2 : 3))
        return (expr_list){0};
    /* Where the size is 0, a real point need not lie near any other, as for x^2 + y^2 = -(a^2 - 1)^2. */
    const expr *degenerate = expr_and(pool, condition, all_zero(pool, shape_gradient(pool, f, axes)));
    const bool has_fixed_size = expr_symbols(work->memory, &f, 1, HAS_SYMBOL).count == axes.count;
    return has_fixed_size || prover_is_empty(work, degenerate) ? axes : (expr_list){0};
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
    const expr_list fibre =
        is_hyperplane(work, condition, f, own) ? own : quadric_axes(work, condition, f, own, false);
    return fibre.count ? fibre : quadric_axes(work, condition, f, own, true);
}

const expr *variety_obstacle(prover *work, const expr *condition, expr_list *bound)
{
    const expr_list conjuncts = expr_conjuncts(work->memory, condition);
    expr_list equations = {0};
    *bound = (expr_list){0};
    LIST_EACH (const expr *, each, conjuncts)
        if ((*each)->kind == EXPR_EQUAL)
            LIST_PUSH(work->memory, equations, *each);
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
