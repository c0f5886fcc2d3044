/* The rank of a matrix at a point, by Gaussian elimination on balls. Each pivot excludes zero, so the minor
 * on the pivots' rows and columns is not zero. */
#include "prove/judge/kernel.h"

#include <stdlib.h>

/* The entry outside the rows and columns used so far that is largest among those certainly not zero. */
static bool find_pivot(const arb_mat_t matrix, const int *rows, const int *columns, int rank, int *row,
                       int *column)
{
    const arb_struct *best = NULL;
    for (int i = rank; i < matrix->r; i++)
        for (int j = rank; j < matrix->c; j++) {
            const arb_struct *entry = arb_mat_entry(matrix, rows[i], columns[j]);
            if (arb_is_finite(entry) && arb_is_nonzero(entry) &&
                (!best || arf_cmpabs(arb_midref(entry), arb_midref(best)) > 0)) {
                best = entry;
                *row = i;
                *column = j;
            }
        }
    return best != NULL;
}

static void bring_forward(int *order, int from, int to)
{
    const int index = order[from];
    order[from] = order[to];
    order[to] = index;
}

static int eliminate(arb_mat_t matrix, int *rows, int *columns, slong precision)
{
    arb_t scale;
    arb_init(scale);
    int rank = 0;
    for (int row = 0, column = 0; find_pivot(matrix, rows, columns, rank, &row, &column); rank++) {
        bring_forward(rows, row, rank);
        bring_forward(columns, column, rank);
        for (int i = rank + 1; i < matrix->r; i++) {
            arb_div(scale, arb_mat_entry(matrix, rows[i], columns[rank]),
                    arb_mat_entry(matrix, rows[rank], columns[rank]), precision);
            for (int j = rank + 1; j < matrix->c; j++)
                arb_submul(arb_mat_entry(matrix, rows[i], columns[j]), scale,
                           arb_mat_entry(matrix, rows[rank], columns[j]), precision);
        }
    }
    arb_clear(scale);
    return rank;
}

int point_rank(point *at, const expr *const *entries, int rows, int columns, int *rows_used,
               int *columns_used)
{
    int *order = memory_allocate((size_t)rows + (size_t)columns + 1, sizeof *order), rank = 0;
    arb_mat_t matrix;
    arb_mat_init(matrix, rows, columns);
    for (slong precision = FIRST_PRECISION; precision <= SECOND_PRECISION && rank < FLINT_MIN(rows, columns);
         precision += SECOND_PRECISION - FIRST_PRECISION) {
        bool is_defined = true;
        for (int k = 0; k < rows * columns && is_defined; k++)
            is_defined =
                point_enclose(at, entries[k], precision, arb_mat_entry(matrix, k / columns, k % columns));
        for (int k = 0; k < rows + columns; k++)
            order[k] = k < rows ? k : k - rows;
        rank = is_defined ? eliminate(matrix, order, order + rows, precision) : 0;
    }
    for (int k = 0; k < rank; k++) {
        if (rows_used)
            rows_used[k] = order[k];
        if (columns_used)
            columns_used[k] = order[rows + k];
    }
    arb_mat_clear(matrix);
    free(order);
    return rank;
}
