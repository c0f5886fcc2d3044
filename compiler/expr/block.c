/* Implicit blocks: the matrix, the solution and its entries. */
#include "expr/intern.h"

#include <stdlib.h>
#include <string.h>

const expr *expr_matrix(expr_pool *pool, const expr *const *entries, int size, int leading)
{
    return expr_intern(pool, &(expr){.kind = EXPR_MATRIX, .index = leading}, entries, size * size);
}

int expr_matrix_size(const expr *matrix)
{
    int size = 0;
    while (size * size < matrix->count)
        size++;
    return size;
}

const expr *expr_entry(expr_pool *pool, const expr *solution, int index)
{
    int zeroes = 0;
    while (zeroes + 1 < solution->count && expr_is_zero(solution->operands[zeroes + 1]))
        zeroes++;
    if (zeroes + 1 == solution->count)
        return expr_integer(pool, 0);
    return expr_intern(pool, &(expr){.kind = EXPR_ENTRY, .index = index}, &solution, 1);
}

void expr_solve(expr_pool *pool, const expr *matrix, const expr *const *right, const expr **unknowns)
{
    const int size = expr_matrix_size(matrix);
    const expr **operands = memory_allocate((size_t)size + 1, sizeof *operands);
    operands[0] = matrix;
    memcpy(operands + 1, right, (size_t)size * sizeof *right);
    const expr *solution = expr_intern_kind(pool, EXPR_SOLUTION, operands, size + 1);
    for (int i = 0; i < size; i++)
        unknowns[i] = expr_entry(pool, solution, i);
    free(operands);
}
