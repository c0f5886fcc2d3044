#include "expr/squares.h"

/* With `trusts_the_rest`, any other part counts as positive unless it holds some of the content `moves`. */
static bool is_made_of_squares(const expr *node, bool trusts_the_rest, unsigned moves)
{
    long exponent = 0;
    if (node->kind == EXPR_NUMBER)
        return fmpq_sgn(&node->number) >= 0;
    if (node->kind == EXPR_POWER && expr_get_long(node->operands[1], &exponent) && exponent % 2 == 0)
        return true;
    if (node->kind != EXPR_SUM && node->kind != EXPR_PRODUCT)
        return trusts_the_rest && !(node->content & moves);
    for (int i = 0; i < node->count; i++)
        if (!is_made_of_squares(node->operands[i], trusts_the_rest, moves))
            return false;
    return true;
}

bool expr_is_plainly_nonnegative(const expr *node)
{
    return is_made_of_squares(node, false, 0);
}

bool expr_is_sum_of_squares(const expr *node, unsigned moves)
{
    return !expr_is_zero(node) && is_made_of_squares(node, true, moves);
}
