/* The search for points. An attempt draws values and then repairs the first condition that they break, again
 * and again: it solves an equation, or moves one symbol to just past the edge of an inequality. It ends when
 * every condition is seen to hold. */
#include "prove/search/search.h"

#include <stdlib.h>

enum {
    PATIENCE = 24,
    MAX_ATTEMPTS = 4000,
    MAX_DOMAIN_STALLS = 32,
    SPARE_REPAIRS = 10,
    MAX_SHRINK_BITS = 160
};

typedef struct {
    point *at;
    expr_list pinned;
    expr_map repairs; /* conditions, to how often they were repaired */
    uint64_t draws;
} attempt;

static uint64_t next_random(attempt *a)
{
    return point_random(a->at, ++a->draws << 32);
}

/* Every other attempt takes a side that holds an equation which the domain demands anyway, as the case that a
 * proof left open does. */
static const expr *choose_side(attempt *a, const expr *either)
{
    const expr *const *sides = either->operands;
    LIST_EACH (const expr *, each, a->at->home->conjuncts)
        if ((*each)->kind == EXPR_EQUAL && expr_contains(sides[0], *each) != expr_contains(sides[1], *each) &&
            a->at->attempt % 2 == 0)
            return sides[expr_contains(sides[1], *each)];
    return sides[next_random(a) % 2];
}

/* Balls cannot confirm an equation inside an `or`, so one side of it is chosen beforehand. */
static void choose_conditions(attempt *a, expr_list conjuncts)
{
    domain *home = a->at->home;
    LIST_EACH (const expr *, each, conjuncts)
        if ((*each)->kind == EXPR_OR && condition_has_equation(*each))
            choose_conditions(a, expr_conjuncts(home->memory, choose_side(a, *each)));
        else
            LIST_PUSH(home->memory, a->at->conditions, *each);
}

/* The bounds on parameters, the equations, and then the rest; in each group the simplest first. A bound with
 * a branch waits, since an equation may decide the branch. */
static int stage_of(const expr *condition)
{
    if (condition->kind == EXPR_EQUAL)
        return 1;
    return condition->content & (HAS_MOTION | HAS_AUXILIARY | HAS_BRANCH) ? 2 : 0;
}

static int compare_conditions(const void *first, const void *second)
{
    const expr *a = *(const expr *const *)first, *b = *(const expr *const *)second;
    const int order[] = {stage_of(a) - stage_of(b), !!(a->content & HAS_MOTION) - !!(b->content & HAS_MOTION),
                         a->depth - b->depth};
    for (int i = 0; i < COUNT_OF(order); i++)
        if (order[i])
            return order[i];
    return a->id - b->id;
}

static const expr *first_unmet(point *at, int first_stage, int last_stage)
{
    LIST_EACH (const expr *, each, at->conditions)
        if (stage_of(*each) >= first_stage && stage_of(*each) <= last_stage && !point_meets(at, *each))
            return *each;
    return NULL;
}

/* Mostly a state variable, and if it can be, not an unknown. NULL if the condition has no symbol. */
static const expr *choose_symbol(attempt *a, const expr *condition)
{
    const bool moves = condition->content & HAS_MOTION && next_random(a) % 6;
    const expr_list symbols =
        expr_symbols(a->at->home->memory, &condition, 1, moves ? HAS_MOTION : HAS_SYMBOL);
    const expr *symbol = NULL;
    for (int k = 0; k < 2 && symbols.count && (!symbol || list_contains(a->at->unknowns, symbol)); k++)
        symbol = symbols.items[next_random(a) % (uint64_t)symbols.count];
    return symbol;
}

/* A simple number on the inner side of the edge. Each repair of one condition stays closer to it, in case
 * another edge is near. */
static const expr *just_inside(attempt *a, const expr *inequality, const expr *symbol, arb_t edge)
{
    domain *home = a->at->home;
    view seen = {a->at, {&symbol, 1, 1}, edge};
    evaluator *numbers = view_evaluator(&seen, FIRST_PRECISION);
    const sign_set slope = enclosure_sign(
        evaluator_run(numbers, domain_slope(home, comparison_gap(home->pool, inequality), symbol)));
    evaluator_destroy(numbers);
    const int earlier = expr_map_get_index(&a->repairs, inequality) + 1;
    expr_map_put_index(&a->repairs, inequality, earlier);

    arb_t margin;
    arb_init(margin);
    arb_abs(margin, edge);
    arb_mul_2exp_si(margin, margin, -1);
    arb_add_ui(margin, margin, 1, FIRST_PRECISION);
    arb_mul_si(margin, margin, (slope == SIGN_POSITIVE ? -1 : 1) * (16 + (slong)(next_random(a) % 48)),
               FIRST_PRECISION);
    arb_mul_2exp_si(margin, margin, -6 - (earlier < 8 ? (1 << earlier) - 1 : MAX_SHRINK_BITS));
    arb_add(edge, edge, margin, FIRST_PRECISION);
    arb_mul_2exp_si(margin, margin, point_is_simple(a->at) ? -1 : -5);
    arb_add_error(edge, margin);
    arb_clear(margin);
    return simplest_number(home->pool, edge);
}

/* For an edge that no one symbol reaches, as of a small disk far away: moves them all close to it. */
static bool approach_edge(attempt *a, const expr *inequality)
{
    domain *home = a->at->home;
    const unsigned roles = inequality->content & HAS_MOTION ? HAS_MOTION : HAS_SYMBOL;
    const expr_list symbols = expr_symbols(home->memory, &inequality, 1, roles);
    arb_ptr x = point_values(a->at, symbols);
    const bool is_near = symbols.count > 1 &&
                         newton_descend(a->at, (expr_list){&inequality, 1, 1}, symbols, x, FIRST_PRECISION);
    for (int j = 0; j < symbols.count && is_near; j++) {
        arb_add_error_2exp_si(x + j, -2 - 2 * a->at->attempt);
        const expr *number = simplest_number(home->pool, x + j);
        if (number)
            point_set(a->at, symbols.items[j], number);
    }
    _arb_vec_clear(x, symbols.count);
    return is_near;
}

static bool repair(attempt *a, const expr *condition)
{
    point *at = a->at;
    if (condition->kind == EXPR_AND || condition->kind == EXPR_OR) {
        const int side =
            condition->kind == EXPR_OR ? (int)(next_random(a) % 2) : point_meets(at, condition->operands[0]);
        return repair(a, condition->operands[side]);
    }
    const expr *symbol = choose_symbol(a, condition), *value = NULL;
    if (!symbol)
        return false;
    if (condition->kind == EXPR_LESS || condition->kind == EXPR_LESS_EQUAL) {
        const expr_list symbols = {&symbol, 1, 1};
        arb_ptr x = point_values(at, symbols);
        if (newton_descend(at, (expr_list){&condition, 1, 1}, symbols, x, FIRST_PRECISION))
            value = just_inside(a, condition, symbol, x);
        _arb_vec_clear(x, 1);
        if (!value && next_random(a) % 2 && approach_edge(a, condition))
            return true;
    }
    if (value)
        LIST_PUSH(at->home->memory, a->pinned, symbol);
    point_set(at, symbol, value ? value : point_draw(at, symbol, ++a->draws));
    return true;
}

/* The first condition that is still broken once the equations are solved, or NULL if there is none. */
static const expr *settle(attempt *a)
{
    point *at = a->at;
    const expr *unmet = first_unmet(at, 0, 1);
    for (int k = 0; unmet && k < 2 * at->conditions.count; k++, unmet = first_unmet(at, 0, 1)) {
        if (unmet->kind != EXPR_EQUAL)
            return unmet;
        if (!point_solve(at, unmet, a->pinned)) {
            const expr *other = next_random(a) % 2 ? first_unmet(at, 2, 2) : NULL;
            return other ? other : unmet;
        }
        /* A ball decides no test for equality, such as that of a mode. */
        if (unmet->content & HAS_DISCRETE && !(unmet->content & HAS_MOTION))
            point_rationalize(at);
    }
    point_rationalize(at);
    return first_unmet(at, 0, 2);
}

static point *try_for_point(domain *where)
{
    attempt a = {.at = point_create(where, where->attempts++)};
    choose_conditions(&a, where->conjuncts);
    const expr_list conditions = a.at->conditions;
    if (conditions.count)
        qsort(conditions.items, (size_t)conditions.count, sizeof *conditions.items, compare_conditions);
    const expr *unmet = settle(&a);
    for (int k = 0; unmet && k < SPARE_REPAIRS + 2 * conditions.count && repair(&a, unmet); k++)
        unmet = settle(&a);
    expr_map_clear(&a.repairs);
    where->stalls += a.at->stalls;
    a.at->stalls = 0;
    if (!unmet)
        return a.at;
    point_destroy(a.at);
    return NULL;
}

point *domain_search(domain *where, int index, int patience)
{
    while (where->points.count <= index && where->failures < patience && where->attempts < MAX_ATTEMPTS &&
           where->stalls < MAX_DOMAIN_STALLS && where->is_empty != TRUTH_HOLDS) {
        point *found = try_for_point(where);
        where->failures = found ? 0 : where->failures + 1;
        if (found)
            LIST_PUSH(where->memory, where->points, found);
    }
    return index < where->points.count ? where->points.items[index] : NULL;
}

static void list_solved_symbols(ring *r, void *context)
{
    const expr **equations = context;
    *equations = expr_truth(r->pool, true);
    ring_tighten(r);
    for (const generator *g = r->generators; g < r->generators + r->count && !ring_has_stopped(r); g++)
        if (g->kind == GENERATOR_SYMBOL && g->rule->degree == 1)
            *equations = expr_and(
                r->pool, *equations,
                expr_compare(r->pool, EXPR_EQUAL, g->meaning, form_expression(form_reduce(g->self))));
}

/* Newton's method cannot reach a multiple solution, as of x^2 + y^2 = 0, but a ring may solve for it. */
point *domain_point(domain *where, int index)
{
    point *found = domain_search(where, index, PATIENCE);
    if (where->points.count > 0 || where->emptiness)
        return found;
    if (!where->solved) {
        const expr *equations = NULL;
        ring_run(where->pool, where->condition, proof_work, list_solved_symbols, &equations);
        where->solved = domain_part(where, equations);
    }
    return where->solved->conjuncts.count > where->conjuncts.count
               ? domain_search(where->solved, index, PATIENCE)
               : NULL;
}

expr_list search_solved(prover *work, const expr *equations)
{
    const expr *solved = NULL;
    ring_run(work->pool, expr_and(work->pool, work->constrained, equations), proof_work, list_solved_symbols,
             &solved);
    expr_list gaps = expr_conjuncts(work->memory, solved);
    LIST_EACH (const expr *, each, gaps)
        *each = is_comparison(*each) ? comparison_gap(work->pool, *each) : expr_integer(work->pool, 1);
    return gaps;
}
