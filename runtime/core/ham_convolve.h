/* The histories of the generated jets: for order k + 1, the sums of a[j]*b[k + 1 - j] over 1 <= j <= k. This is
 * where most of the time goes, and loads are what limits it. So an odd k also sums what is already known of the
 * next history, from the same loads, and an even k only adds two terms to that. The terms go from the middle
 * outwards, so that the newest coefficients are needed last and a square needs only half of them. */
#ifndef HAM_CONVOLVE_H
#define HAM_CONVOLVE_H

#include "ham_pack.h"

enum { HAM_BUNDLE = 6 };

/* Vectors whose histories share one loop: their columns, and how many of the first ones are squares. */
typedef struct {
    int count, squares;
    long a[HAM_BUNDLE], b[HAM_BUNDLE];
} ham_bundle;

HAM_KERNEL void ham_convolve_odd(ham_real *sums, ham_real *ahead, const ham_real *series, long stride, const ham_bundle *of, int k)
{
    const ham_real *low = series + (long)((unsigned)k / 2 + 1) * stride, *high = low;
    ham_pack middle[HAM_BUNDLE], near[HAM_BUNDLE][2], far[HAM_BUNDLE][2];
    /* Few sums need twice the chains to hide the latency of an addition. */
    const int other = of->count <= 2;
    HAM_UNROLL
    for (int i = 0; i < of->count; i++) {
        middle[i] = ham_load(low + of->a[i]) * ham_load(low + of->b[i]);
        near[i][0] = i < of->squares ? middle[i] / 2 : middle[i];
        near[i][1] = far[i][0] = far[i][1] = ham_splat(0);
    }
    for (; low > series + stride; low -= stride) {
        high += stride;
        HAM_UNROLL
        for (int i = 0; i < of->count; i++) {
            const long a = of->a[i], b = i < of->squares ? a : of->b[i];
            far[i][0] += ham_load(high + a) * ham_load(low + b);
            near[i][0] += ham_load(high + a) * ham_load(low - stride + b);
            if (i >= of->squares) {
                far[i][other] += ham_load(high + b) * ham_load(low + a);
                near[i][other] += ham_load(high + b) * ham_load(low - stride + a);
            }
        }
    }
    HAM_UNROLL
    for (int i = 0; i < of->count; i++) {
        const int second = i < of->squares ? 0 : 1, is_whole = i >= of->squares && !other;
        ham_store(sums + (long)i * HAM_WIDTH, is_whole ? near[i][0] : near[i][0] + near[i][second]);
        ham_store(ahead + (long)i * HAM_WIDTH, is_whole ? far[i][0] : far[i][0] + far[i][second]);
    }
}

HAM_KERNEL void ham_convolve_bundle(ham_real *sums, ham_real *ahead, const ham_real *series, long stride, const ham_bundle *of, int k)
{
    if (k % 2) {
        ham_convolve_odd(sums, ahead, series, stride, of, k);
        return;
    }
    const ham_real *first = series + stride, *newest = series + k * stride;
    HAM_UNROLL
    for (int i = 0; i < of->count; i++)
        ham_store(sums + (long)i * HAM_WIDTH, ham_load(ahead + (long)i * HAM_WIDTH) + ham_load(newest + of->a[i]) * ham_load(first + of->b[i]) +
                                ham_load(newest + of->b[i]) * ham_load(first + of->a[i]));
}

HAM_KERNEL void ham_convolve_run(ham_real *sums, ham_real *ahead, const ham_real *series, long stride, int a, int b, int vectors, int k)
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

#if HAM_WIDTH == 1 || defined(__OPTIMIZE_SIZE__)
#define HAM_RUN 1
#elif !defined(HAM_RUN)
#define HAM_RUN 4 /* vectors in a bundle, as the registers allow */
#endif

/* For `count` columns from a on, with those from b on. `ahead` carries work from one k to the next. */
HAM_KERNEL void ham_convolve(ham_real *sums, ham_real *ahead, const ham_real *series, long stride, int a, int b, int count, int k)
{
    const int vectors = (count + HAM_WIDTH - 1) / HAM_WIDTH, whole = vectors / HAM_RUN * HAM_RUN * HAM_WIDTH;
    for (int i = 0; i < whole; i += HAM_RUN * HAM_WIDTH)
        ham_convolve_run(sums + i, ahead + i, series + i, stride, a, b, HAM_RUN, k);
    if (vectors % HAM_RUN)
        ham_convolve_run(sums + whole, ahead + whole, series + whole, stride, a, b, vectors % HAM_RUN, k);
}

#endif
