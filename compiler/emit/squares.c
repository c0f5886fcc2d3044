#include "emit/squares.h"

bool is_sum_of_squares(const expr *node, unsigned moves)
{
    long exponent = 0;
    if (node->kind == EXPR_NUMBER)
        return fmpq_sgn(&node->number) > 0;
    if (node->kind == EXPR_POWER && expr_get_long(node->operands[1], &exponent) && exponent % 2 == 0)
        return true;
    if (node->kind != EXPR_SUM && node->kind != EXPR_PRODUCT)
        return !(node->content & moves);
    for (int i = 0; i < node->count; i++)
        if (!is_sum_of_squares(node->operands[i], moves))
            return false;
    return true;
}
