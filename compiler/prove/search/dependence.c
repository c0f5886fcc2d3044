/* The points at which functions seem to depend on each other, or seem not to. Ranks at points only suggest
 * that, since one may be low by accident. The lemmas of chart.c then decide. */
#include "expr/calculus.h"
#include "prove/obligations/chart.h"
#include "prove/obligations/pieces.h"
#include "prove/obligations/shape.h"
#include "prove/obligations/variety.h"
#include "prove/search/ansatz.h"

enum { MOST_ATTEMPTS = 4, RANK_TEST_POINTS = 5, MOST_RANK_PROOFS = 3, MOST_TWINNED_SINGLY = 8 };

/* ---- Independence ---- */

static int rank_at(const chart *local, witness *at, term_list terms, matrix normals)
{
    matrix all = normals;
    LIST_EACH (const term, each, terms)
        matrix_append(local->work, &all, chart_differential(local, each->formula.value));
    return matrix_pivots(local->work, &all, at).size - normals.rows;
}

const expr *search_relation(prover *work, const expr *condition, known_list knowns, const expr *f)
{
    return ansatz_express(&(ansatz){work, condition, knowns, ANSATZ_QUICK}, f);
}

/* A simple point makes the best witness, but only the highest of the low ranks is likely to last. */
point_choice search_dependence(prover *work, const expr *condition, term_list terms)
{
    const chart local = chart_along_constraints(work, condition, HAS_VARIABLE);
    int ranks[PROVER_POINTS], count = 0, tried = 0, deficient = 0, highest = -1;
    for (witness *at; (at = prover_point(work, condition, count)); count++) {
        matrix normals;
        const bool is_inner = chart_open(&local, at, terms, &normals);
        ranks[count] = is_inner ? rank_at(&local, at, terms, normals) : terms.count;
        tried += is_inner;
        deficient += ranks[count] < terms.count;
        highest = ranks[count] < terms.count && ranks[count] > highest ? ranks[count] : highest;
    }
    point_choice likely = {0};
    for (int i = 0; i < count && likely.indices.count < MOST_ATTEMPTS; i++)
        if (ranks[i] == highest)
            LIST_PUSH(work->memory, likely.indices, i);
    if (deficient > 0)
        likely.remark = arena_printf(
            work->memory, "the differentials look dependent at %d of %d points, but no relation is proved",
            deficient, tried);
    return likely;
}

/* ---- A value after an impact that varies along a level set ---- */

static bool raises_rank(const chart *local, witness *at, matrix basis, const transition *problem)
{
    LIST_EACH (const term, each, problem->before)
        matrix_extend(local->work, &basis, at, chart_differential(local, each->formula.value));
    return matrix_extend(local->work, &basis, at, chart_differential(local, problem->after));
}

/* The first points are simple, and the last is the most generic. */
point_choice search_variation(const transition *problem)
{
    prover *work = problem->work;
    const chart local = chart_along(work, problem->condition, problem->condition, HAS_VARIABLE, HAS_VARIABLE);
    term_list functions = {problem->before.items, problem->before.count, problem->before.count};
    LIST_PUSH(work->memory, functions, (term){.formula.value = problem->after});
    point_choice likely = {0};
    int tried = 0, raised = 0;
    witness *at;
    for (int i = 0; tried < RANK_TEST_POINTS && (at = prover_point(work, problem->condition, i)); i++) {
        matrix normals;
        if (!chart_open(&local, at, functions, &normals))
            continue;
        tried++;
        if (raises_rank(&local, at, normals, problem) &&
            (++raised < MOST_RANK_PROOFS || tried == RANK_TEST_POINTS))
            LIST_PUSH(work->memory, likely.indices, i);
    }
    likely.remark =
        tried == 0 ? "no smooth point of the surface was found"
        : raised == tried
            ? arena_printf(work->memory, "at %d points the differentials suggest that it is not", tried)
            : arena_printf(work->memory, "at %d points the differentials allow it, at least locally",
                           tried - raised);
    return likely;
}

/* A value may fail to be determined only in one mode, or for one value of a parameter. */
static void add_special_values(const transition *problem, expr_list *parts)
{
    prover *work = problem->work;
    const expr_list nodes = expr_nodes(work->memory, &problem->after, 1);
    LIST_EACH (const expr *, node, nodes) {
        const expr *s = expr_switch(work->pool, *node);
        const expr *part = s && s->content & HAS_SYMBOL && !(s->content & (HAS_MOTION | HAS_AUXILIARY))
                               ? expr_and(work->pool, problem->condition, is_zero(work->pool, s))
                               : NULL;
        if (part && !list_contains(*parts, part) && !prover_is_empty(work, part))
            LIST_PUSH(work->memory, *parts, part);
    }
}

expr_list search_doubtful_parts(const transition *problem, const expr *unsolved)
{
    prover *work = problem->work;
    expr_list parts = {0};
    if (unsolved)
        LIST_PUSH(work->memory, parts, expr_and(work->pool, problem->condition, unsolved));
    /* Where the domain offers a choice of equations, each choice is a manifold of its own. */
    const expr_list cases = variety_cases(work, problem->condition);
    for (int i = 0; cases.count > 1 && i < cases.count; i++)
        LIST_PUSH(work->memory, parts, cases.items[i]);
    for (int i = 0; i < (cases.count > 1 ? cases.count : 1); i++) {
        transition one = *problem;
        one.condition = cases.count > 1 ? cases.items[i] : problem->condition;
        add_special_values(&one, &parts);
    }
    return parts;
}

/* ---- Two impacts that agree before and differ after ---- */

/* The condition that the twins, in place of `varied`, give a second impact with the same values before it.
 * Where those equations are too many or too hard, only a mirror image is tried. */
static const expr *agreement(const transition *problem, expr_list varied, expr_list twins)
{
    prover *work = problem->work;
    expr_pool *pool = work->pool;
    expr_list equations = {0}, mirrored = {0}, mirror = {0};
    for (int i = 0; i < varied.count; i++) {
        LIST_PUSH(work->memory, mirrored, expr_neg(pool, varied.items[i]));
        LIST_PUSH(work->memory, mirror, expr_compare(pool, EXPR_EQUAL, twins.items[i], mirrored.items[i]));
    }
    bool is_even = true, is_rational = true;
    LIST_EACH (const term, each, problem->before) {
        const expr *value = each->formula.value;
        if (!shape_reads_any(value, varied))
            continue;
        const expr *twin = expr_substitute(pool, value, varied.items, twins.items, twins.count);
        const expr *image = expr_substitute(pool, value, varied.items, mirrored.items, twins.count);
        LIST_PUSH(work->memory, equations, expr_compare(pool, EXPR_EQUAL, twin, value));
        is_rational = is_rational && shape_is_rational(pool, value);
        is_even = is_even && prover_shows_zero(work, problem->condition, expr_sub(pool, image, value));
    }
    const bool is_solvable = equations.count <= twins.count && (twins.count == 1 || is_rational);
    if (!is_solvable && !is_even)
        return NULL;
    const expr *second = expr_substitute(pool, problem->condition, varied.items, twins.items, twins.count);
    return expr_and(pool, second, all_of(pool, is_solvable ? equations : mirror));
}

static point_pair find_twins(const transition *problem, expr_list varied)
{
    prover *work = problem->work;
    expr_pool *pool = work->pool;
    point_pair pair = {.varied = varied};
    for (int i = 0; i < varied.count; i++) {
        const char *name = arena_printf(work->memory, "second %s", varied.items[i]->symbol->name);
        LIST_PUSH(work->memory, pair.twins, expr_new_symbol(pool, name, HAS_STATE));
    }
    const expr *agree = agreement(problem, varied, pair.twins);
    const expr *twin = expr_substitute(pool, problem->after, varied.items, pair.twins.items, varied.count);
    const expr *differ = expr_compare(pool, EXPR_NOT_EQUAL, twin, problem->after);
    if (agree)
        pair.at = prover_point(work, expr_and(pool, expr_and(pool, problem->condition, agree), differ), 0);
    return pair;
}

/* Varies one symbol at a time, and then as many together as keep the two points on one piece. */
point_pair search_twins(const transition *problem)
{
    prover *work = problem->work;
    const expr_list symbols = expr_symbols(work->memory, &problem->after, 1, HAS_MOTION);
    expr_list together = {0};
    point_pair pair = {0};
    for (int i = symbols.count - 1; i >= 0 && !pair.at; i--) {
        const expr_list alone = {&symbols.items[i], 1, 0};
        if (!pieces_are_convex_in(work, problem->on, alone))
            continue;
        if (together.count < MOST_TWINNED_SINGLY)
            pair = find_twins(problem, alone);
        LIST_PUSH(work->memory, together, symbols.items[i]);
        together.count -= !pieces_are_convex_in(work, problem->on, together);
    }
    return !pair.at && together.count > 1 ? find_twins(problem, together) : pair;
}
