/* The partial Cauchy products of the generated jets: with the orders up to k known, the sums of a[j]*b[k + 1
 * - j] over 1 <= j <= k. This is where most of the time goes, and loads are what limits it. So an odd k also
 * sums what is already known of the next product, from the same loads, and an even k only adds the newest
 * terms to that. `ahead` carries those sums from one k to the next.
 *
 * The terms go from the middle outwards, so that the newest coefficients are needed last. Those in which a
 * has the higher order, with half of the middle one, are a half of the product. A square is twice its half.
 *
 * For c = a^p, the recurrence needs each a[i]*c[j] with the weight p*i - j. That weight is linear in the
 * distance from the middle, and a sum with such weights is a sum of running sums. So it costs no more
 * multiplications than a plain product does.
 *
 * Counts of vectors are passed by value: only then do compilers unroll early enough to use registers. */
#ifndef HAM_CONVOLUTION_H
#define HAM_CONVOLUTION_H

#include "taylor/simd.h"

/* The most vectors whose products share one loop, and how many the registers hold if they share no operand.
 */
#if HAM_WIDTH == 1
enum { HAM_BUNDLE = 1, HAM_RUN = 1 };
#elif defined(__AVX512F__) || defined(__aarch64__)
enum { HAM_BUNDLE = 8, HAM_RUN = 4 };
#else
enum { HAM_BUNDLE = 8, HAM_RUN = 3 };
#endif

typedef struct {
    long a, b; /* columns */
    int is_half;
    int paired;     /* so many of b's first lanes change places with their neighbours */
    ham_real power; /* the p of the weights, or 0 for none */
    /* A factor may be the difference of two columns. These say how far on the second is, or are 0. Only lanes
     * have such factors, and those are never run without vectors. */
    int a_less, b_less;
} ham_pairing;

HAM_KERNEL int ham_partner(int lane, int paired)
{
    return lane < paired ? lane ^ 1 : lane;
}

HAM_KERNEL ham_pack ham_mirrored(ham_pack a, int paired)
{
#define HAM_ENTRY(lane) HAM_LANE(a, ham_partner(lane, paired))
    const ham_pack mirrored = HAM_PACK_OF(HAM_ENTRY);
#undef HAM_ENTRY
    return paired > 0 ? mirrored : a;
}

/* The coefficients of one order. */
typedef struct {
    ham_pack a, b;
} ham_factors;

HAM_KERNEL ham_pack ham_factor_at(const ham_real *entry, int less)
{
    return HAM_WIDTH > 1 && less ? ham_load(entry) - ham_load(entry + less) : ham_load(entry);
}

HAM_KERNEL ham_factors ham_factors_at(const ham_real *line, ham_pairing of)
{
    const ham_factors factors = {ham_factor_at(line + of.a, of.a_less),
                                 ham_mirrored(ham_factor_at(line + of.b, of.b_less), of.paired)};
    return factors;
}

/* A sum from the middle outwards. With weights its halves are kept apart, and `swept` adds up their
 * differences, one for each distance from the middle. There the middle term belongs to `sum` alone. */
typedef struct {
    ham_pack sum, other_half, swept;
} ham_partial;

HAM_KERNEL void ham_partial_add(ham_partial *to, ham_factors high, ham_factors low, ham_pairing of)
{
    to->sum += high.a * low.b;
    if (of.power != 0) {
        to->other_half += high.b * low.a;
        to->swept += to->sum - to->other_half;
    } else if (!of.is_half) {
        to->sum += high.b * low.a;
    }
}

/* The product of this order, once all its terms are swept. */
HAM_KERNEL ham_pack ham_partial_total(ham_partial all, ham_pairing of, ham_pack order)
{
    return of.power == 0 ? all.sum
                         : order * (of.power * all.sum - all.other_half) - (of.power + 1) * all.swept;
}

/* For an odd k: the next product, and the terms of the one after it that are free of order 1. */
HAM_KERNEL void ham_convolve_two(ham_pack *sums, ham_real *ahead, const ham_real *series, long stride,
                                 const ham_pairing *of, int count, int k, ham_pack order)
{
    const ham_real *low = series + (long)((unsigned)k / 2 + 1) * stride, *high = low;
    const ham_pack zero = ham_splat(0);
    ham_partial first[HAM_BUNDLE], later[HAM_BUNDLE];
    ham_factors lows[HAM_BUNDLE];
    HAM_UNROLL_ALL
    for (int i = 0; i < count; i++) {
        lows[i] = ham_factors_at(low, of[i]);
        const ham_pack middle = lows[i].a * lows[i].b * (of[i].is_half ? HAM_REAL(0.5) : 1);
        const ham_partial start = {middle, zero, middle}, empty = {zero, zero, zero};
        first[i] = start;
        later[i] = empty;
    }
    for (; low > series + stride; low -= stride) {
        high += stride;
        HAM_UNROLL_ALL
        for (int i = 0; i < count; i++) {
            const ham_factors highs = ham_factors_at(high, of[i]);
            ham_partial_add(&later[i], highs, lows[i], of[i]);
            lows[i] = ham_factors_at(low - stride, of[i]);
            ham_partial_add(&first[i], highs, lows[i], of[i]);
        }
    }
    HAM_UNROLL_ALL
    for (int i = 0; i < count; i++) {
        sums[i] = ham_partial_total(first[i], of[i], order);
        later[i].swept += later[i].sum - later[i].other_half; /* for the terms that it still lacks */
        ham_store(ahead + (long)i * HAM_WIDTH, ham_partial_total(later[i], of[i], order + 1));
    }
}

/* Adds the terms that pair the newest order with order 1. */
HAM_KERNEL ham_pack ham_add_newest(ham_pack sum, ham_factors high, ham_factors low, ham_pairing of,
                                   ham_pack order)
{
    if (of.power != 0)
        return sum + high.a * ((of.power * order - (of.power + 1)) * low.b) +
               high.b * ((of.power + 1 - order) * low.a);
    sum += high.a * low.b;
    return of.is_half ? sum : sum + high.b * low.a;
}

/* `order` is k + 1. Lanes have it as a vector, so their weights need no conversion for each bundle. */
HAM_KERNEL void ham_convolve_bundle(ham_pack *sums, ham_real *ahead, const ham_real *series, long stride,
                                    const ham_pairing *of, int count, int k, ham_pack order)
{
    if (k % 2) {
        ham_convolve_two(sums, ahead, series, stride, of, count, k, order);
    } else if (k > 0) {
        HAM_UNROLL_ALL
        for (int i = 0; i < count; i++)
            sums[i] = ham_add_newest(ham_load(ahead + (long)i * HAM_WIDTH),
                                     ham_factors_at(series + k * stride, of[i]),
                                     ham_factors_at(series + stride, of[i]), of[i], order);
    } else {
        HAM_UNROLL_ALL
        for (int i = 0; i < count; i++)
            sums[i] = ham_splat(0);
    }
}

/* For one run. A half is completed by its mirror, which for a square is itself. */
HAM_KERNEL void ham_convolve_whole(ham_real *products, ham_real *ahead, const ham_real *series, long stride,
                                   const ham_pairing *of, int count, int k)
{
    ham_pack sums[HAM_BUNDLE];
    ham_convolve_bundle(sums, ahead, series, stride, of, count, k, ham_splat((ham_real)(k + 1)));
    HAM_UNROLL_ALL
    for (int i = 0; i < count; i++)
        ham_store(products + (long)i * HAM_WIDTH,
                  of[i].is_half ? sums[i] + ham_mirrored(sums[i], of[i].paired) : sums[i]);
}

static inline ham_real ham_convolve_plainly(const ham_real *a, const ham_real *b, long stride, int k)
{
    ham_real sum = 0;
    for (int j = 1; j <= k; j++)
        sum += a[j * stride] * b[(k + 1 - j) * stride];
    return sum;
}

HAM_KERNEL void ham_convolve_run(ham_real *sums, ham_real *ahead, const ham_real *series, long stride, int a,
                                 int b, int vectors, ham_real power, int k)
{
    ham_pairing of[HAM_RUN];
    HAM_UNROLL_ALL
    for (long i = 0; i < vectors; i++) {
        const ham_pairing pairing = {a + i * HAM_WIDTH, b + i * HAM_WIDTH, a == b, 0, power, 0, 0};
        of[i] = pairing;
    }
    ham_convolve_whole(sums, ahead, series, stride, of, vectors, k);
}

/* For `count` columns from a on, with those from b on. */
HAM_KERNEL void ham_convolve(ham_real *sums, ham_real *ahead, const ham_real *series, long stride, int a,
                             int b, int count, int k)
{
    const int vectors = (count + HAM_WIDTH - 1) / HAM_WIDTH, whole = vectors / HAM_RUN * HAM_RUN * HAM_WIDTH;
    if (HAM_SMALL) {
        for (int i = 0; i < vectors * HAM_WIDTH; i++)
            sums[i] = ham_convolve_plainly(series + a + i, series + b + i, stride, k);
        return;
    }
    for (int i = 0; i < whole; i += HAM_RUN * HAM_WIDTH)
        ham_convolve_run(sums + i, ahead + i, series + i, stride, a, b, HAM_RUN, 0, k);
    if (vectors % HAM_RUN)
        ham_convolve_run(sums + whole, ahead + whole, series + whole, stride, a, b, vectors % HAM_RUN, 0, k);
}

/* The same with weights, whose running sums take so many registers that a run is half as long. */
HAM_KERNEL void ham_convolve_weighted(ham_real *sums, ham_real *ahead, const ham_real *series, long stride,
                                      int a, int b, int count, ham_real power, int k)
{
    enum { RUN = HAM_RUN < 4 ? 1 : 2 };
    const int vectors = (count + HAM_WIDTH - 1) / HAM_WIDTH, whole = vectors / RUN * RUN * HAM_WIDTH;
    if (HAM_SMALL) {
        for (int i = 0; i < vectors * HAM_WIDTH; i++) {
            sums[i] = 0;
            for (int j = 1; j <= k; j++)
                sums[i] += (power * (ham_real)j - (ham_real)(k + 1 - j)) * series[a + i + j * stride] *
                           series[b + i + (k + 1 - j) * stride];
        }
        return;
    }
    for (int i = 0; i < whole; i += RUN * HAM_WIDTH)
        ham_convolve_run(sums + i, ahead + i, series + i, stride, a, b, RUN, power, k);
    if (vectors % RUN)
        ham_convolve_run(sums + whole, ahead + whole, series + whole, stride, a, b, 1, power, k);
}

#endif
