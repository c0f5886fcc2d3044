/* Everything rests on the singular value decomposition, which does not mind a loss of rank. */
#include "host/dense.h"

#include "host/heap.h"

#include <float.h>
#include <gsl/gsl_cblas.h>
#include <gsl/gsl_linalg.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

double dense_dot(int count, const double *a, const double *b)
{
    return cblas_ddot(count, a, 1, b, 1);
}

double dense_norm(int count, const double *a)
{
    return cblas_dnrm2(count, a, 1);
}

void dense_add(int count, double factor, const double *x, double *y)
{
    cblas_daxpy(count, factor, x, 1, y, 1);
}

/* A = U diag(s) V^T, with s falling. All three are in one block, which begins at u. */
typedef struct {
    double *u, *s, *v;
} decomposition;

static decomposition decompose(int rows, int columns, const double *a)
{
    const int tall = rows > columns ? rows : columns; /* GSL wants no wide matrix, so zero rows are added */
    decomposition parts = {.u = heap_allocate(tall + columns + 2, columns * sizeof(double))};
    parts.v = parts.u + tall * columns;
    parts.s = parts.v + columns * columns;
    memcpy(parts.u, a, sizeof *a * rows * columns);
    gsl_matrix_view u = gsl_matrix_view_array(parts.u, tall, columns);
    gsl_matrix_view v = gsl_matrix_view_array(parts.v, columns, columns);
    gsl_vector_view s = gsl_vector_view_array(parts.s, columns);
    gsl_vector_view work = gsl_vector_view_array(parts.s + columns, columns);
    if (!isfinite(dense_norm(rows * columns, a)) ||
        gsl_linalg_SV_decomp(&u.matrix, &v.matrix, &s.vector, &work.vector) != GSL_SUCCESS)
        gsl_vector_set_all(&s.vector, NAN);
    return parts;
}

void dense_solve(int rows, int columns, const double *a, const double *b, double damping, double *x)
{
    const decomposition parts = decompose(rows, columns, a);
    const double negligible = columns * DBL_EPSILON * parts.s[0];
    memset(x, 0, columns * sizeof *x);
    for (int k = 0; k < columns && !(parts.s[k] <= negligible); k++) {
        const double along = cblas_ddot(rows, parts.u + k, columns, b, 1);
        cblas_daxpy(columns, along / (parts.s[k] + damping * damping / parts.s[k]), parts.v + k, columns, x,
                    1);
    }
    free(parts.u);
}

double dense_least_stretch(int rows, int columns, const double *a, double *direction)
{
    const decomposition parts = decompose(rows, columns, a);
    const double least = parts.s[columns - 1];
    if (direction)
        cblas_dcopy(columns, parts.v + columns - 1, columns, direction, 1);
    free(parts.u);
    return least;
}
