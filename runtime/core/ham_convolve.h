/* The histories of the generated jets: for order k + 1, the sums of a[j]*b[k + 1 - j] over 1 <= j <= k. This
 * is where most of the time goes, and loads are what limits it. So an odd k also sums what is already known
 * of the next history, from the same loads, and an even k only adds two terms to that. The terms go from the
 * middle outwards, so that the newest coefficients are needed last and a square needs only half of them. */
#ifndef HAM_CONVOLVE_H
#define HAM_CONVOLVE_H

#include "ham_pack.h"

enum { HAM_BUNDLE = 6 };

/* Vectors whose histories share one loop: their columns, and how many of the first ones are squares. */
typedef struct {
    int count, squares;
    long a[HAM_BUNDLE], b[HAM_BUNDLE];
} ham_bundle;

/* Adds the terms that pair the lines `one` and `other`, or for a square half of them, to one chain or two. */
HAM_KERNEL void ham_add_terms(ham_pack *sum, ham_pack *second_sum, const ham_real *one, const ham_real *other,
                              const ham_bundle *of, int i)
{
    *sum += ham_load(one + of->a[i]) * ham_load(other + of->b[i]);
    if (i >= of->squares)
        *second_sum += ham_load(one + of->b[i]) * ham_load(other + of->a[i]);
}

/* For an odd k: the terms of the next two histories that are free of order 1, and the first one's of order k
 * too. */
HAM_KERNEL void ham_convolve_inner(ham_pack *sums, ham_real *ahead, const ham_real *series, long stride,
                                   const ham_bundle *of, int k)
{
    const ham_real *low = series + (long)((unsigned)k / 2 + 1) * stride, *high = low;
    const int is_split = of->count <= 2; /* few sums need twice the chains to hide an addition's latency */
    ham_pack later[HAM_BUNDLE], second[HAM_BUNDLE], second_later[HAM_BUNDLE];
    HAM_UNROLL
    for (int i = 0; i < of->count; i++) {
        sums[i] = ham_load(low + of->a[i]) * ham_load(low + of->b[i]) * (i < of->squares ? HAM_REAL(0.5) : 1);
        later[i] = second[i] = second_later[i] = ham_splat(0);
    }
    for (; low > series + 2 * stride; low -= stride) {
        high += stride;
        HAM_UNROLL
        for (int i = 0; i < of->count; i++) {
            ham_add_terms(&later[i], is_split ? &second_later[i] : &later[i], high, low, of, i);
            ham_add_terms(&sums[i], is_split ? &second[i] : &sums[i], high, low - stride, of, i);
        }
    }
    HAM_UNROLL
    for (int i = 0; i < of->count; i++) {
        if (is_split && i >= of->squares) {
            sums[i] += second[i];
            later[i] += second_later[i];
        }
        if (k > 1)
            ham_add_terms(&later[i], &later[i], series + k * stride, series + 2 * stride, of, i);
        ham_store(ahead + (long)i * HAM_WIDTH, later[i]);
    }
}

HAM_KERNEL void ham_convolve_bundle(ham_real *histories, ham_real *ahead, const ham_real *series, long stride,
                                    const ham_bundle *of, int k)
{
    ham_pack sums[HAM_BUNDLE];
    if (k % 2) {
        ham_convolve_inner(sums, ahead, series, stride, of, k);
    } else {
        HAM_UNROLL
        for (int i = 0; i < of->count; i++)
            sums[i] = ham_load(ahead + (long)i * HAM_WIDTH);
    }
    HAM_UNROLL
    for (int i = 0; i < of->count; i++) {
        if (k > 1)
            ham_add_terms(&sums[i], &sums[i], series + k * stride, series + stride, of, i);
        ham_store(histories + (long)i * HAM_WIDTH, i < of->squares ? sums[i] + sums[i] : sums[i]);
    }
}

HAM_KERNEL void ham_convolve_run(ham_real *sums, ham_real *ahead, const ham_real *series, long stride, int a,
                                 int b, int vectors, int k)
{
    ham_bundle run;
    run.count = vectors;
    run.squares = a == b ? vectors : 0;
    HAM_UNROLL
    for (int i = 0; i < vectors; i++) {
        run.a[i] = a + i * HAM_WIDTH;
        run.b[i] = b + i * HAM_WIDTH;
    }
    ham_convolve_bundle(sums, ahead, series, stride, &run, k);
}

HAM_KERNEL void ham_convolve_plainly(ham_real *sums, const ham_real *a, const ham_real *b, long stride,
                                     int count, int k)
{
    for (int i = 0; i < count; i++) {
        ham_real sum = 0;
        for (int j = 1; j <= k; j++)
            sum += a[j * stride + i] * b[(k + 1 - j) * stride + i];
        sums[i] = sum;
    }
}

#if HAM_WIDTH == 1
#define HAM_RUN 1
#else
#define HAM_RUN 4 /* vectors in a bundle, as the registers allow */
#endif

/* For `count` columns from a on, with those from b on. `ahead` carries work from one k to the next. */
HAM_KERNEL void ham_convolve(ham_real *sums, ham_real *ahead, const ham_real *series, long stride, int a,
                             int b, int count, int k)
{
    const int vectors = (count + HAM_WIDTH - 1) / HAM_WIDTH, whole = vectors / HAM_RUN * HAM_RUN * HAM_WIDTH;
    if (HAM_SMALL) {
        ham_convolve_plainly(sums, series + a, series + b, stride, vectors * HAM_WIDTH, k);
        return;
    }
    for (int i = 0; i < whole; i += HAM_RUN * HAM_WIDTH)
        ham_convolve_run(sums + i, ahead + i, series + i, stride, a, b, HAM_RUN, k);
    if (vectors % HAM_RUN)
        ham_convolve_run(sums + whole, ahead + whole, series + whole, stride, a, b, vectors % HAM_RUN, k);
}

#endif
