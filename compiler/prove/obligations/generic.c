/* A minor that is not zero at one point is not zero almost everywhere, provided that it is one analytic
 * function on a connected set. That set, the hull, starts as the convex set of the domain's affine
 * inequalities. Poles do not disconnect it, since one can go round them through the complex numbers. Each
 * other operation is dealt with in one of five ways:
 *
 *   - a kink splits the domain into the parts on which it is one branch, and each part is treated alone;
 *   - an operation is tame if it is analytic on the whole hull;
 *   - an odd root of such functions is harmless: either it is one of them, or its equation is irreducible, so
 *     a rational function of it that vanishes on an open set vanishes everywhere;
 *   - for any other square root, the minor is tried with both signs: whatever its analytic continuation does,
 *     it arrives at the point with one of them;
 *   - columns that hold anything else are not used. */
#include "prove/obligations/generic.h"

#include "expr/calculus.h"
#include "prove/obligations/shape.h"
#include "prove/obligations/variety.h"

enum { MOST_SIGNED_ROOTS = 10, DEEPEST_KINK_SPLIT = 10 };

typedef struct {
    prover *work;
    const expr *condition, *hull;
    expr_list symbols;                 /* all of them */
    expr_list bound;                   /* those that the equations determine: the hull says nothing of them */
    expr_list signed_roots, radicands; /* the powers whose sign is unknown, and their distinct bases */
    expr_list odd_roots, wild;
} continuation;

/* Wherever both have a value. */
static bool are_equal(prover *work, const expr *a, const expr *b)
{
    const expr *both = expr_and(work->pool, shape_has_value(work->pool, a), shape_has_value(work->pool, b));
    return a == b || prover_shows_zero(work, both, expr_sub(work->pool, a, b));
}

/* ---- The hull ---- */

static const expr *convex_hull(const continuation *c)
{
    const expr *convex = shape_convex_part(c->work->pool, c->condition, c->symbols);
    return shape_strict(c->work->pool, shape_apart_from(c->work->pool, convex, c->bound), HAS_SYMBOL);
}

static bool is_tame(const continuation *c, const expr *node)
{
    return !shape_reads_any(node, c->bound) && !shape_reads_any(node, c->signed_roots) &&
           !shape_reads_any(node, c->wild) && !shape_reads_any(node, c->odd_roots) &&
           prover_shows(c->work, c->hull, shape_smoothness(c->work->pool, &node, 1, HAS_SYMBOL));
}

static bool is_odd_root(const expr *node)
{
    if (node->kind == EXPR_CALL)
        return node->call == CALL_CBRT;
    return node->kind == EXPR_POWER && node->operands[1]->kind == EXPR_NUMBER &&
           fmpz_is_odd(fmpq_denref(&node->operands[1]->number));
}

static int radicand_index(const continuation *c, const expr *root)
{
    int i = 0;
    while (i < c->radicands.count && !are_equal(c->work, c->radicands.items[i], root->operands[0]))
        i++;
    return i;
}

static void classify(continuation *c, expr_list roots)
{
    prover *work = c->work;
    const expr_list nodes = expr_nodes(work->memory, roots.items, roots.count);
    for (int i = 0; i < nodes.count; i++) {
        const expr *node = nodes.items[i];
        const bool is_transcendental = node->kind == EXPR_CALL || node->kind == EXPR_FUNCTION;
        if (!(node->content & HAS_SYMBOL) ||
            (shape_is_meromorphic(node) && !(is_transcendental && shape_reads_any(node, c->odd_roots))) ||
            is_tame(c, node))
            continue;
        if (is_odd_root(node) && c->bound.count == 0 && !shape_reads_any(node, c->signed_roots)) {
            LIST_PUSH(work->memory, c->odd_roots, node);
        } else if (shape_is_half_power(node) && radicand_index(c, node) < MOST_SIGNED_ROOTS) {
            LIST_PUSH(work->memory, c->signed_roots, node);
            if (radicand_index(c, node) == c->radicands.count)
                LIST_PUSH(work->memory, c->radicands, node->operands[0]);
        } else {
            LIST_PUSH(work->memory, c->wild, node);
        }
    }
}

/* ---- Ranks at points ---- */

static matrix replaced(prover *work, const matrix *m, expr_map *replacements)
{
    matrix result = {.rows = m->rows, .columns = m->columns};
    for (int i = 0; i < m->entries.count; i++)
        LIST_PUSH(work->memory, result.entries, expr_replace(work->pool, m->entries.items[i], replacements));
    expr_map_clear(replacements);
    return result;
}

static matrix without_columns_that_read(prover *work, const matrix *m, expr_list nodes)
{
    matrix result = *m;
    result.entries.items =
        arena_copy(work->memory, m->entries.items, (size_t)m->entries.count, sizeof(const expr *));
    for (int j = 0; j < m->columns; j++) {
        bool reads = false;
        for (int i = 0; i < m->rows; i++)
            reads = reads || shape_reads_any(m->entries.items[i * m->columns + j], nodes);
        for (int i = 0; reads && i < m->rows; i++)
            result.entries.items[i * m->columns + j] = expr_integer(work->pool, 0);
    }
    return result;
}

/* Bit k of `signs` negates the square root of radicand k. Inner roots come first in the list. */
static matrix with_signs(const continuation *c, const matrix *m, unsigned signs)
{
    expr_pool *pool = c->work->pool;
    const int count = c->signed_roots.count;
    const expr **branches = ARENA_NEW(c->work->memory, const expr *, count + 1);
    expr_map replacements = {0};
    for (int i = 0; i < count; i++) {
        const expr *root = c->signed_roots.items[i];
        const expr *branch = expr_substitute(pool, root, c->signed_roots.items, branches, i);
        branches[i] = signs >> radicand_index(c, root) & 1 ? expr_neg(pool, branch) : branch;
        expr_map_put(&replacements, root, branches[i]);
    }
    return replaced(c->work, m, &replacements);
}

/* Every choice of signs must have the rank at one and the same point. */
static bool has_rank_somewhere(const continuation *c, const matrix *m, int rank)
{
    const chart inside =
        chart_along(c->work, c->condition, expr_truth(c->work->pool, true), HAS_STATE, HAS_SYMBOL);
    witness *at;
    for (int i = 0; (at = chart_point(&inside, i)); i++) {
        bool has_rank = witness_satisfies(at, c->hull);
        for (unsigned signs = 0; has_rank && signs < 1U << c->radicands.count; signs++) {
            const matrix continued = with_signs(c, m, signs);
            has_rank = matrix_pivots(c->work, &continued, at).size >= rank;
        }
        if (has_rank)
            return true;
    }
    return false;
}

static outcome rank_by_continuation(continuation *c, const matrix *m, int rank)
{
    prover *work = c->work;
    const expr_list conjuncts = expr_conjuncts(work->memory, c->condition);
    c->hull = convex_hull(c);
    if (!has_rank_somewhere(c, m, rank)) {
        outcome missing = outcome_undecided(
            work, "no point was found, inside the domain or a part of it, where the rank is full");
        missing.condition = c->condition;
        return missing;
    }
    expr_list sides = {0};
    for (int i = 0; i < conjuncts.count; i++)
        if (conjuncts.items[i]->kind == EXPR_EQUAL)
            LIST_PUSH(work->memory, sides, comparison_gap(work->pool, conjuncts.items[i]));
    classify(c, sides);
    if (c->wild.count + c->signed_roots.count > 0)
        return outcome_undecided(work, "%s", reason_not_analytic(work, c->wild, c->signed_roots, c->hull));
    classify(c, m->entries);
    const matrix usable = without_columns_that_read(work, m, c->wild);
    if (has_rank_somewhere(c, &usable, rank))
        return OUTCOME_PROVED;
    return outcome_undecided(work, "%s", reason_not_analytic(work, c->wild, c->signed_roots, c->hull));
}

static outcome rank_without_kinks(prover *work, const expr *condition, const matrix *m, int rank)
{
    continuation c = {.work = work, .condition = condition};
    const expr *obstacle = variety_obstacle(work, condition, &c.bound);
    if (obstacle)
        return outcome_undecided(work, "the set where %s is not known to be in one piece",
                                 present_short(work, obstacle));
    expr_list roots = {m->entries.items, m->entries.count, m->entries.count};
    LIST_PUSH(work->memory, roots, condition);
    c.symbols = expr_symbols(work->memory, roots.items, roots.count, HAS_SYMBOL);
    return rank_by_continuation(&c, m, rank);
}

/* ---- Kinks ---- */

static outcome rank_by_branches(prover *work, const expr *condition, const matrix *m, int rank, int depth)
{
    expr_pool *pool = work->pool;
    const expr_list nodes = expr_nodes(work->memory, m->entries.items, m->entries.count);
    expr_list kinks = {0};
    for (int i = 0; i < nodes.count; i++)
        if (expr_switch(pool, nodes.items[i]))
            LIST_PUSH(work->memory, kinks, nodes.items[i]);
    const matrix smooth = without_columns_that_read(work, m, kinks);
    outcome whole = rank_without_kinks(work, condition, &smooth, rank);
    if (whole.verdict == VERDICT_PROVED || kinks.count == 0)
        return whole;
    if (depth == DEEPEST_KINK_SPLIT)
        return outcome_undecided(work, "the kinks split the domain into too many parts");
    /* The innermost kink. Its two sides are almost all of the domain if its switch is seldom 0. */
    const expr *kink = kinks.items[0], *argument = expr_switch(pool, kink);
    whole = rank_without_kinks(work, condition, &(matrix){{&argument, 1, 0}, 1, 1}, 1);
    for (int sign = -1; sign <= 1 && whole.verdict == VERDICT_PROVED; sign += 2) {
        const expr *side = expr_and(pool, condition, shape_side(pool, kink, sign));
        if (prover_is_empty(work, side))
            continue;
        expr_map replacements = {0};
        LIST_EACH (const expr *, each, kinks)
            for (int way = -1; way <= 1; way += 2)
                if (are_equal(work, argument,
                              expr_mul(pool, expr_integer(pool, way), expr_switch(pool, *each))))
                    expr_map_put(&replacements, *each, shape_branch(pool, *each, way * sign));
        const matrix branch = replaced(work, m, &replacements);
        whole = rank_by_branches(work, side, &branch, rank, depth + 1);
    }
    return whole;
}

outcome generic_rank(prover *work, const expr *condition, const matrix *m, int rank)
{
    return rank <= 0 ? OUTCOME_PROVED : rank_by_branches(work, condition, m, rank, 0);
}
