/* The search for a point at which an inequality fails. If it fails only in a thin region, random points miss
 * that. But the region then holds a point where the difference of the two sides is extreme. There some bounds
 * of the domain are met with equality, and Lagrange's conditions hold. So the search tries narrower domains,
 * each with a random choice of such equations. */
#include "prove/search/search.h"

enum { PLAIN_POINTS = 12, NARROWER_DOMAINS = 48, NARROW_POINTS = 2, NARROW_PATIENCE = 2 };

/* Where the two sides cannot be told apart, they may be proved equal. */
static witness *violation_among(domain *where, const expr *denied, int count, int patience)
{
    point *at;
    for (int i = 0; i < count && (at = domain_search(where, i, patience)); i++) {
        const truth seen = evaluator_decide(point_numbers(at), denied);
        const bool is_promising =
            seen == TRUTH_HOLDS || (seen == TRUTH_UNKNOWN && denied->kind == EXPR_LESS_EQUAL);
        if (is_promising && point_witness(at) && witness_satisfies(point_witness(at), denied))
            return point_witness(at);
    }
    return NULL;
}

/* Whether to take an equation in this round. The odds differ from round to round. */
static bool is_chosen(int round, const expr *about)
{
    return point_random(&(point){.attempt = round}, about->hash) % 4 <= (uint64_t)round % 3 + 1;
}

/* Even rounds look inside the domain, and odd ones on its boundary. */
static const expr *extreme_points(domain *where, const expr *gap, int round)
{
    expr_pool *pool = where->pool;
    const expr *equations = expr_truth(pool, true), *lagrangian = gap;
    LIST_EACH (const expr *, each, where->conjuncts) {
        const bool is_active = (*each)->kind == EXPR_LESS_EQUAL && round % 2 && is_chosen(round, *each);
        if (is_active)
            equations = expr_and(pool, equations, is_zero(pool, comparison_gap(pool, *each)));
        if ((is_active || (*each)->kind == EXPR_EQUAL) && (*each)->content & HAS_MOTION && round % 8 >= 4)
            lagrangian = expr_add(pool, lagrangian,
                                  expr_mul(pool, expr_new_symbol(pool, "multiplier", HAS_AUXILIARY),
                                           comparison_gap(pool, *each)));
    }
    const expr_list symbols = expr_symbols(where->memory, &gap, 1, round % 5 == 4 ? HAS_SYMBOL : HAS_MOTION);
    LIST_EACH (const expr *, symbol, symbols)
        if (round == 0 || (round % 8 != 1 && is_chosen(round, *symbol)))
            equations = expr_and(pool, equations, is_zero(pool, domain_slope(where, lagrangian, *symbol)));
    return equations;
}

/* Ordinary points, and those on one bound at a time, as with a restitution of 0 or 1. */
witness *first_violation(prover *work, const expr *condition, const expr *denied)
{
    expr_pool *pool = work->pool;
    domain *where = domain_of(work, condition);
    witness *at = violation_among(where, denied, PLAIN_POINTS, FIRST_PATIENCE);
    LIST_EACH (const expr *, each, where->conjuncts)
        if (!at && (*each)->kind == EXPR_LESS_EQUAL && !((*each)->content & HAS_MOTION))
            at = violation_among(
                domain_of(work, expr_and(pool, condition, is_zero(pool, comparison_gap(pool, *each)))),
                denied, 1, NARROW_PATIENCE);
    return at;
}

witness *search_violation(prover *work, const expr *condition, const expr *denied)
{
    if (!is_comparison(denied))
        return search_point(work, condition, 0);
    domain *where = domain_of(work, condition),
           *both = domain_of(work, expr_and(work->pool, condition, denied));
    witness *at = first_violation(work, condition, denied);
    at = at ? at : violation_among(both, denied, 1, 1);
    /* The extremes of the simplified difference are easier to solve for. */
    const expr *gap = comparison_gap(work->pool, denied);
    gap = at ? gap : search_simplified(work, gap->content & HAS_SOLUTION ? condition : NULL, gap);
    expr_list tried = {0};
    for (int round = 0; round < NARROWER_DOMAINS && !at; round++) {
        const expr *equations = extreme_points(where, gap, round);
        if (list_contains(tried, equations))
            continue;
        LIST_PUSH(where->memory, tried, equations);
        at = violation_among(domain_part(where, equations), denied, NARROW_POINTS, NARROW_PATIENCE);
    }
    at = at ? at : point_witness(domain_point(both, 0));
    LIST_EACH (const expr *, equations, tried)
        at = at ? at : violation_among(domain_part(both, *equations), denied, 1, NARROW_PATIENCE);
    return at;
}
