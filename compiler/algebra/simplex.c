/* Phase one of the simplex method, over the rationals. */
#include "algebra/simplex.h"

#include "base/memory.h"

#include <stdlib.h>

static void pivot(fmpq_mat_t table, slong row, slong column)
{
    fmpq_t scale;
    fmpq_init(scale);
    fmpq_inv(scale, fmpq_mat_entry(table, row, column));
    for (slong j = 0; j < table->c; j++)
        fmpq_mul(fmpq_mat_entry(table, row, j), fmpq_mat_entry(table, row, j), scale);
    for (slong i = 0; i < table->r; i++) {
        fmpq_set(scale, fmpq_mat_entry(table, i, column));
        for (slong j = 0; i != row && !fmpq_is_zero(scale) && j < table->c; j++)
            if (!fmpq_is_zero(fmpq_mat_entry(table, row, j)))
                fmpq_submul(fmpq_mat_entry(table, i, j), scale, fmpq_mat_entry(table, row, j));
    }
    fmpq_clear(scale);
}

/* The row with the least ratio, and among those the least basic variable: Bland's rule cannot cycle. */
static slong leaving_row(const fmpq_mat_t table, const slong *basic, slong column)
{
    fmpq_t ratio, least;
    fmpq_init(ratio);
    fmpq_init(least);
    slong best = -1;
    for (slong i = 0; i < table->r - 1; i++) {
        if (fmpq_sgn(fmpq_mat_entry(table, i, column)) <= 0)
            continue;
        fmpq_div(ratio, fmpq_mat_entry(table, i, table->c - 1), fmpq_mat_entry(table, i, column));
        const int order = best < 0 ? -1 : fmpq_cmp(ratio, least);
        if (order < 0 || (order == 0 && basic[i] < basic[best])) {
            best = i;
            fmpq_set(least, ratio);
        }
    }
    fmpq_clear(ratio);
    fmpq_clear(least);
    return best;
}

/* The last row becomes the sum of the others, and is brought down to zero if it can be. */
bool simplex_solve(fmpq_mat_t table, fmpq *weights)
{
    const slong rows = table->r - 1, columns = table->c - 1;
    slong *basic = memory_allocate((size_t)rows, sizeof *basic);
    for (slong i = 0; i < rows; i++) {
        basic[i] = i - rows;
        for (slong j = 0; j <= columns; j++)
            fmpq_add(fmpq_mat_entry(table, rows, j), fmpq_mat_entry(table, rows, j),
                     fmpq_mat_entry(table, i, j));
    }
    for (slong j = 0; j < columns && !fmpq_is_zero(fmpq_mat_entry(table, rows, columns)); j++) {
        const slong row = fmpq_sgn(fmpq_mat_entry(table, rows, j)) > 0 ? leaving_row(table, basic, j) : -1;
        if (row >= 0) {
            pivot(table, row, j);
            basic[row] = j;
            j = -1;
        }
    }
    for (slong i = 0; i < rows; i++)
        if (basic[i] >= 0)
            fmpq_set(weights + basic[i], fmpq_mat_entry(table, i, columns));
    free(basic);
    return fmpq_is_zero(fmpq_mat_entry(table, rows, columns));
}
