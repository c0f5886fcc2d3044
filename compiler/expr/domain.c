/* Where each operation has a real value, and where it is not smooth. */
#include "expr/calculus.h"
#include "expr/template.h"

/* In the operands u and v. For v >= 1, an incomplete integrand is real only up to its first zero or pole. */
static const char *const domains[CALL_COUNT] = {
    [CALL_LOG] = "0 < u",
    [CALL_TAN] = "cos(u) != 0",
    [CALL_ASIN] = "-1 <= u and u <= 1",
    [CALL_ACOS] = "-1 <= u and u <= 1",
    [CALL_ACOSH] = "1 <= u",
    [CALL_ATANH] = "-1 < u and u < 1",
    [CALL_ATAN2] = "u != 0 or v != 0",
    [CALL_MOD] = "v != 0",
    [CALL_ELLIPK] = "u < 1",
    [CALL_ELLIPE] = "u <= 1",
    [CALL_ELLIPF] = "v < 1 or -pi/2 < u and u < pi/2 and v*sin(u)^2 <= 1",
    [CALL_ELLIPE_INCOMPLETE] = "v <= 1 or -pi/2 < u and u < pi/2 and v*sin(u)^2 <= 1",
    [CALL_AM] = "v <= 1",
};

const expr *expr_call_domain(expr_pool *pool, builtin call, const expr *const *u)
{
    return domains[call] ? expr_template(pool, domains[call], "uv", u) : expr_truth(pool, true);
}

static const expr *power_domain(expr_pool *pool, const expr *base, const expr *exponent)
{
    const expr *zero = expr_integer(pool, 0);
    const bool positive = exponent->kind == EXPR_NUMBER && fmpq_sgn(&exponent->number) > 0;
    if (expr_is_integer(exponent))
        return positive ? expr_truth(pool, true) : expr_compare(pool, EXPR_NOT_EQUAL, base, zero);
    return expr_compare(pool, positive ? EXPR_LESS_EQUAL : EXPR_LESS, zero, base);
}

const expr *expr_own_domain(expr_pool *pool, const expr *node)
{
    if (node->kind == EXPR_POWER)
        return power_domain(pool, node->operands[0], node->operands[1]);
    if (node->kind == EXPR_CALL)
        return expr_call_domain(pool, node->call, node->operands);
    return expr_truth(pool, node->kind != EXPR_UNDEFINED);
}

const expr *expr_switch(expr_pool *pool, const expr *node)
{
    const bool is_call = node->kind == EXPR_CALL;
    if (is_call && (node->call == CALL_ABS || node->call == CALL_SIGN))
        return node->operands[0];
    if ((is_call && (node->call == CALL_MIN || node->call == CALL_MAX)) ||
        (node->kind >= EXPR_LESS && node->kind <= EXPR_NOT_EQUAL))
        return expr_sub(pool, node->operands[0], node->operands[1]);
    return NULL;
}

const expr *expr_edge(expr_pool *pool, const expr *node)
{
    if (expr_is_call(node, CALL_MOD) || expr_is_call(node, CALL_FLOOR))
        return node->call == CALL_MOD ? node : expr_template(pool, "mod(u, 1)", "u", node->operands);
    if (!expr_is_root(node))
        return expr_is_call(node, CALL_ATAN2) ? node->operands[0] : expr_switch(pool, node);
    const bool is_radical = node->kind == EXPR_POWER || node->call == CALL_CBRT;
    return expr_template(pool, is_radical ? "u" : "1 - u^2", "u", node->operands);
}
