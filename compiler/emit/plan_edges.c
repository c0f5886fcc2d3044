/* The edges of domains. Where u touches 0, the series of sqrt(u) may go straight on into negative values,
 * with nothing in its coefficients to show it: x' = -sqrt(x) would refill an empty tank. So each such root is
 * watched, and a step ends where it changes sign. asin and its like go wrong in the same way, through the
 * root in their derivatives. */
#include "emit/plan_kinks.h"

#include "expr/calculus.h"

static bool is_plainly_nonnegative(const expr *node)
{
    long exponent;
    if (node->kind == EXPR_NUMBER)
        return fmpq_sgn(&node->number) >= 0;
    if (node->kind == EXPR_POWER)
        return !expr_get_long(node->operands[1], &exponent) || exponent % 2 == 0;
    for (int i = 0; node->kind == EXPR_PRODUCT && i < node->count; i++)
        if (!is_plainly_nonnegative(node->operands[i]))
            return false;
    return node->kind == EXPR_PRODUCT;
}

/* As 1 + x^2 is. */
static bool is_plainly_positive(const expr *node)
{
    if (node->kind == EXPR_CALL)
        return node->call == CALL_EXP || node->call == CALL_COSH;
    for (int i = 0; node->kind == EXPR_SUM && i < node->count; i++)
        if (!is_plainly_nonnegative(node->operands[i]))
            return false;
    return node->kind == EXPR_SUM && node->operands[0]->kind == EXPR_NUMBER;
}

static const expr *is_whole(expr_pool *pool, const expr *u)
{
    const expr *fraction = expr_call2(pool, CALL_MOD, u, expr_integer(pool, 1));
    return expr_compare(pool, EXPR_EQUAL, fraction, expr_integer(pool, 0));
}

/* What is positive inside the node's domain, or NULL if it needs no watch. */
static const expr *edge_of(expr_pool *pool, const expr *node)
{
    if (!node->count || !(node->operands[0]->content & HAS_MOTION))
        return NULL;
    if (node->kind == EXPR_CALL &&
        (node->call == CALL_ASIN || node->call == CALL_ACOS || node->call == CALL_ACOSH)) {
        const expr *slope = expr_partial(pool, node, 0);
        return expr_powi(pool, node->call == CALL_ACOS ? expr_neg(pool, slope) : slope, -1);
    }
    if (node->kind != EXPR_POWER || is_plainly_positive(node->operands[0]))
        return NULL;
    const expr *exponent = node->operands[1];
    if (exponent->kind == EXPR_NUMBER)
        return expr_is_integer(exponent) || fmpq_sgn(&exponent->number) < 0 ? NULL : node;
    return exponent->content & HAS_MOTION
               ? node
               : expr_if(pool, is_whole(pool, exponent), expr_integer(pool, 1), node);
}

void plan_add_edges(plan *model, const expr *const *roots, int count)
{
    expr_pool *pool = model->pool;
    arena *scratch = arena_create();
    const expr_list nodes = expr_nodes(scratch, roots, count);
    expr_map used = expr_uses(pool, roots, count), watched = {0};
    LIST_EACH (const expr *, node, nodes) {
        const expr *edge = edge_of(pool, *node);
        if (!edge)
            continue;
        const expr *level = expr_if(pool, expr_map_get(&used, *node), edge, expr_integer(pool, 1));
        if (expr_map_get(&watched, level))
            continue;
        expr_map_put(&watched, level, level);
        LIST_PUSH(model->system->memory, model->watches,
                  (watch){HAM_WATCH_EDGE, plan_name_of(model, *node), level, NULL, false, false});
    }
    expr_map_clear(&used);
    expr_map_clear(&watched);
    arena_destroy(scratch);
}
