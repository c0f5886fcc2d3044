/* Along a family of orbits, and for each symmetry, the multiplier 1 belongs to a Jordan block, where an error
 * e in the matrix becomes one of sqrt(e) in the eigenvalues. A singular value has no such trouble. So every
 * direction that M - I annihilates, within the accuracy of M, is split off first with the multiplier 1
 * exactly, and again in what is left: Kublanovskaya's staircase. GSL's QR algorithm finds the others. */
#include "host/analysis/floquet.h"

#include "host/dense.h"
#include "host/heap.h"

#include <float.h>
#include <gsl/gsl_eigen.h>
#include <gsl/gsl_linalg.h>
#include <stdlib.h>

static const double ACCURACY = 2e-12; /* relative to the matrix's norm */
static const double NEAR_ONE = 1e-7;  /* no multiplier that is farther from 1 is taken for it */
static const double SAME_MODULUS = 1e-8;

/* If the matrix leaves a direction alone, replaces it by the smaller one that acts across that direction. */
static bool split_off_one(int size, double *matrix, double tolerance)
{
    double *direction = heap_allocate(size, sizeof *direction);
    for (int i = 0; i < size; i++)
        matrix[i * size + i] -= 1;
    const bool is_found = dense_least_stretch(size, size, matrix, direction) <= tolerance;
    for (int i = 0; i < size; i++)
        matrix[i * size + i] += 1;
    if (is_found) {
        gsl_matrix_view whole = gsl_matrix_view_array(matrix, size, size);
        gsl_vector_view mirror = gsl_vector_view_array(direction, size);
        const double tau = gsl_linalg_householder_transform(&mirror.vector);
        gsl_linalg_householder_hm(tau, &mirror.vector, &whole.matrix);
        gsl_linalg_householder_mh(tau, &mirror.vector, &whole.matrix);
        for (int i = 1, next = 0; i < size; i++)
            for (int j = 1; j < size; j++)
                matrix[next++] = matrix[i * size + j];
    }
    free(direction);
    return is_found;
}

/* Of a conjugate pair it writes only the upper one. Returns their number, or -1. */
static int upper_eigenvalues(int size, double *matrix, multiplier *upper)
{
    if (size == 0)
        return 0;
    gsl_matrix_view whole = gsl_matrix_view_array(matrix, size, size);
    gsl_vector_complex *values = gsl_vector_complex_alloc(size);
    gsl_eigen_nonsymm_workspace *work = gsl_eigen_nonsymm_alloc(size);
    gsl_eigen_nonsymm_params(0, 1, work); /* no Schur form, but balancing */
    int count = gsl_eigen_nonsymm(&whole.matrix, values, work) == GSL_SUCCESS ? 0 : -1;
    for (int k = 0; k < size && count >= 0; k++) {
        const gsl_complex value = gsl_vector_complex_get(values, k);
        if (GSL_IMAG(value) >= 0)
            upper[count++] = (multiplier){GSL_REAL(value), fabs(GSL_IMAG(value))};
    }
    gsl_eigen_nonsymm_free(work);
    gsl_vector_complex_free(values);
    return count;
}

/* Rounding does not decide the order on the unit circle; the real part does. */
static int by_falling_modulus(const void *left, const void *right)
{
    const multiplier *a = left, *b = right;
    const double a_rank = round(log(hypot(a->re, a->im)) / SAME_MODULUS);
    const double b_rank = round(log(hypot(b->re, b->im)) / SAME_MODULUS);
    return a_rank != b_rank ? (a_rank < b_rank) - (a_rank > b_rank) : (a->re < b->re) - (a->re > b->re);
}

double floquet_multipliers(int size, double *monodromy, multiplier *multipliers)
{
    const double norm = dense_norm(size * size, monodromy), resolution = 100 * DBL_EPSILON * norm;
    if (!isfinite(norm))
        return NAN;
    int ones = 0;
    while (ones < size && split_off_one(size - ones, monodromy, fmin(ACCURACY * norm, NEAR_ONE)))
        multipliers[ones++] = (multiplier){1, 0};
    const int others = upper_eigenvalues(size - ones, monodromy, multipliers + ones);
    if (others < 0)
        return NAN;
    qsort(multipliers, ones + others, sizeof *multipliers, by_falling_modulus);
    for (int k = ones + others - 1, place = size; k >= 0; k--) {
        const multiplier upper = multipliers[k];
        if (upper.im > 0)
            multipliers[--place] = (multiplier){upper.re, -upper.im};
        multipliers[--place] = upper;
    }
    for (int k = 0; k < size; k++)
        if (hypot(multipliers[k].re, multipliers[k].im) < resolution)
            multipliers[k] = (multiplier){0, 0};
    return resolution;
}
