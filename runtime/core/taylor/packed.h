/* Partial Cauchy products that are unlike each other, side by side in vectors.
 *
 * A packed set has the two factors of each product as neighbours, `paired` in all, and then one for each
 * square, up to `count`. Its mirror has each in the place of its partner. So a lane sums one half of a
 * product, and its partner's lane the other. Both kernels take the factors of order k, from registers since
 * the next order waits for them, and leave each product in the place of its first factor. */
#ifndef HAM_PACKED_H
#define HAM_PACKED_H

#include "taylor/convolution.h"

enum {
    HAM_MOST_PACKED = 32, /* factors */
    HAM_LARGEST_FILTERED = 24,
    HAM_FILTER_VECTORS = 3,
    HAM_FEW_VECTORS = 2, /* up to here, a turn waits more than it computes */
    HAM_TAPS = 18        /* half of the highest order */
};

#if HAM_WIDTH > 1 && !HAM_SMALL

HAM_KERNEL void ham_convolve_halves(ham_real *sums, ham_real *ahead, ham_real *packed, long stride,
                                    const ham_real *factors, int paired, int count, int k)
{
    const int vectors = (count + HAM_WIDTH - 1) / HAM_WIDTH;
    ham_pairing of[HAM_BUNDLE];
    HAM_UNROLL_ALL
    for (int i = 0, at = 0; i < vectors; i++, at += HAM_WIDTH) {
        const ham_pairing pairing = {at, at, 1, paired - at, 0, 0, 0};
        of[i] = pairing;
        ham_store(packed + k * stride + at, ham_pack_of(factors + at, count - at));
    }
    ham_convolve_whole(sums, ahead, packed, stride, of, vectors, k);
}

HAM_KERNEL void ham_convolve_packed(ham_real *sums, ham_real *ahead, ham_real *packed, long stride,
                                    const ham_real *factors, int paired, int count, int k)
{
    const int is_split = count > 2 * HAM_RUN * HAM_WIDTH && count > HAM_MOST_PACKED / 2;
    const int first = is_split ? HAM_MOST_PACKED / 2 : count;
    ham_convolve_halves(sums, ahead, packed, stride, factors, paired, first, k);
    if (is_split)
        ham_convolve_halves(sums + first, ahead + first, packed + first, stride, factors + first,
                            paired - first, count - first, k);
}

/* A few sums would each be one long chain of additions. So a small set is run as a filter: the newest
 * factors are multiplied by all of the mirror at once, and added to the halves of the orders to come. Those
 * are in registers, and move up by one place in each turn. */
typedef struct {
    ham_pack halves[HAM_TAPS + 1][HAM_FILTER_VECTORS];
} ham_filter;

HAM_KERNEL void ham_filter_clear(ham_filter *filter)
{
    HAM_UNROLL_ALL
    for (int j = 0; j <= HAM_TAPS; j++)
        filter->halves[j][0] = filter->halves[j][1] = filter->halves[j][2] = ham_splat(0);
}

HAM_KERNEL void ham_filter_tap(ham_filter *filter, int j, const ham_pack *newest, const ham_real *mirror,
                               int vectors)
{
    filter->halves[j - 1][0] = filter->halves[j][0] + newest[0] * ham_load(mirror);
    if (vectors > 1)
        filter->halves[j - 1][1] = filter->halves[j][1] + newest[1] * ham_load(mirror + HAM_WIDTH);
    if (vectors > 2)
        filter->halves[j - 1][2] = filter->halves[j][2] + newest[2] * ham_load(mirror + 2L * HAM_WIDTH);
}

/* From 2 to `taps`, which is never above the constant `most`. Clang would not unroll this as a loop. */
HAM_KERNEL void ham_filter_later_taps(ham_filter *filter, int taps, int most, const ham_pack *newest,
                                      const ham_real *mirror, long stride, int vectors)
{
#define HAM_TAP(j)                \
    if ((j) > most || (j) > taps) \
        return;                   \
    ham_filter_tap(filter, j, newest, mirror + stride * (j), vectors)
#define HAM_FOUR_TAPS(j) \
    HAM_TAP(j);          \
    HAM_TAP((j) + 1);    \
    HAM_TAP((j) + 2);    \
    HAM_TAP((j) + 3)
    HAM_FOUR_TAPS(2);
    HAM_FOUR_TAPS(6);
    HAM_FOUR_TAPS(10);
    HAM_FOUR_TAPS(14);
    HAM_TAP(HAM_TAPS);
#undef HAM_FOUR_TAPS
#undef HAM_TAP
}

HAM_KERNEL void ham_store_mirror(ham_real *to, const ham_pack *newest, ham_real share, int paired,
                                 int vectors)
{
    HAM_UNROLL_ALL
    for (int i = 0, at = 0; i < vectors; i++, at += HAM_WIDTH)
        ham_store(to + at, share * ham_mirrored(newest[i], paired - at));
}

/* The first tap, in reals. In a vector, each product would wait for the last of the factors to be packed. */
HAM_KERNEL void ham_filter_first_tap(ham_real *sums, const ham_real *factors, const ham_real *mirror,
                                     int paired, int count)
{
    HAM_UNROLL_ALL
    for (int i = 0; i < paired; i += 2)
        sums[i] = sums[i] + factors[i] * mirror[i] + factors[i + 1] * mirror[i + 1];
    HAM_UNROLL_ALL
    for (int i = paired; i < count; i++)
        sums[i] += factors[i] * (2 * mirror[i]);
}

/* No product after that of order `last` is wanted. */
HAM_KERNEL void ham_filter_packed(ham_real *sums, ham_filter *filter, ham_real *packed, long stride,
                                  const ham_real *factors, int paired, int count, int k, int last)
{
    const int vectors = (count + HAM_WIDTH - 1) / HAM_WIDTH, taps = k < last - k ? k : last - k;
    if (vectors > HAM_FILTER_VECTORS) { /* with short vectors; the idle filter serves as `ahead` */
        ham_convolve_packed(sums, (ham_real *)filter->halves, packed, stride, factors, paired, count, k);
        return;
    }
    ham_pack newest[HAM_FILTER_VECTORS];
    HAM_UNROLL_ALL
    for (int i = 0, at = 0; i < vectors; i++, at += HAM_WIDTH)
        newest[i] = ham_pack_of(factors + at, count - at);
    if (k == taps)
        ham_store_mirror(packed + k * stride, newest, HAM_REAL(0.5), paired, vectors); /* the middle term */
    const int is_few = vectors <= HAM_FEW_VECTORS;
    if (!is_few)
        ham_filter_tap(filter, 1, newest, packed + stride, vectors);
    HAM_UNROLL_ALL
    for (int i = 0, at = 0; i < vectors; i++, at += HAM_WIDTH)
        ham_store(sums + at,
                  filter->halves[is_few][i] + ham_mirrored(filter->halves[is_few][i], paired - at));
    if (is_few)
        ham_filter_first_tap(sums, factors, packed + stride, paired, count);
    ham_filter_later_taps(filter, taps, last / 2, newest, packed, stride, vectors);
    if (k == taps)
        ham_store_mirror(packed + k * stride, newest, 1, paired, vectors);
}

#else

HAM_KERNEL void ham_convolve_packed(ham_real *sums, ham_real *ahead, ham_real *packed, long stride,
                                    const ham_real *factors, int paired, int count, int k)
{
    for (int i = 0; i < count; i++)
        packed[k * stride + i] = factors[i];
    for (int i = 0; i < count; i += i < paired ? 2 : 1)
        if (HAM_SMALL)
            sums[i] = ham_convolve_plainly(packed + i, packed + ham_partner(i, paired), stride, k);
        else if (i < paired)
            ham_convolve_run(sums + i, ahead + i, packed + i, stride, 0, 1, 1, 0, k);
        else
            ham_convolve_run(sums + i, ahead + i, packed + i, stride, 0, 0, 1, 0, k);
}

typedef struct {
    ham_real ahead[HAM_SMALL ? 1 : HAM_LARGEST_FILTERED];
} ham_filter;

HAM_KERNEL void ham_filter_clear(ham_filter *filter)
{
    memset(filter, 0, sizeof *filter);
}

HAM_KERNEL void ham_filter_packed(ham_real *sums, ham_filter *filter, ham_real *packed, long stride,
                                  const ham_real *factors, int paired, int count, int k, int last)
{
    (void)last;
    ham_convolve_packed(sums, filter->ahead, packed, stride, factors, paired, count, k);
}

#endif
#endif
