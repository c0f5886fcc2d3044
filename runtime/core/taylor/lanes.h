/* The kernels of jets that expand a run in each lane of a vector. What they give in one lane depends on no
 * other. */
#ifndef HAM_LANES_H
#define HAM_LANES_H

#include "numeric/kkt.h"
#include "taylor/batch.h"

typedef struct {
    struct {
        ham_pack t;
        const ham_pack *x, *par, *mode;
    } at;
    ham_pack unit, tolerance;
    ham_mask is_active; /* the other lanes may hold anything, and their results are not read */
} ham_lanes_request;

#define HAM_WHERE(condition) ((ham_mask)(condition))

HAM_KERNEL void ham_lanes_zero(ham_pack *to, int count)
{
    ham_zero((ham_real *)to, count * HAM_WIDTH);
}

/* unit/k. A unit is the first one times a power of two, so no vector need be divided in each order. */
HAM_KERNEL ham_pack ham_lanes_share(ham_pack unit, int k)
{
    return unit / HAM_FIRST_UNIT * (HAM_FIRST_UNIT / (ham_real)k);
}

/* Which pairs of a table are squares. Only a table that is a constant can be left to tell. */
typedef enum { HAM_NO_SQUARES, HAM_ALL_SQUARES, HAM_SOME_SQUARES } ham_squares;

HAM_KERNEL void ham_lanes_convolve_some(ham_pack *sums, ham_pack *ahead, const ham_pack *series, long stride,
                                        const int *pairs, const int *less, const ham_real *powers, int count,
                                        ham_squares squares, int k, ham_pack order)
{
    ham_pairing of[HAM_BUNDLE];
    HAM_UNROLL_ALL
    for (long i = 0; i < count; i++) {
        const long a = pairs[2 * i], b = squares == HAM_ALL_SQUARES ? a : pairs[2 * i + 1];
        const int a_less = less ? less[2 * i] : 0, b_less = less ? less[2 * i + 1] : 0;
        const int is_square = squares != HAM_NO_SQUARES && a == b && a_less == b_less;
        const ham_pairing pairing = {a * HAM_WIDTH,          b * HAM_WIDTH,      is_square,         0,
                                     powers ? powers[i] : 0, a_less * HAM_WIDTH, b_less * HAM_WIDTH};
        of[i] = pairing;
    }
    ham_convolve_bundle(sums, (ham_real *)ahead, (const ham_real *)series, stride * HAM_WIDTH, of, count, k,
                        order);
}

/* The products of up to eight pairs of columns; of a square, only its half. The pairs are in a table that is
 * a constant. So are `less`, which has the a_less and b_less of each, and `powers`, which gives its weights.
 * Either is NULL if it would be all 0. */
HAM_KERNEL void ham_lanes_convolve(ham_pack *sums, ham_pack *ahead, const ham_pack *series, long stride,
                                   const int *pairs, const int *less, const ham_real *powers, int count,
                                   int k, ham_pack order)
{
    if (HAM_WIDTH == 1) {
        for (long i = 0; i < count; i++)
            ham_lanes_convolve_some(sums + i, ahead + i, series, stride, pairs + 2 * i,
                                    less ? less + 2 * i : NULL, powers ? powers + i : NULL, 1,
                                    HAM_SOME_SQUARES, k, order);
        return;
    }
    const long first = HAM_RUN < 4 && count > HAM_RUN ? count / 2 : 0; /* with half as many registers */
    if (first > 0)
        ham_lanes_convolve_some(sums, ahead, series, stride, pairs, less, powers, (int)first,
                                HAM_SOME_SQUARES, k, order);
    ham_lanes_convolve_some(sums + first, ahead + first, series, stride, pairs + 2 * first,
                            less ? less + 2 * first : NULL, powers ? powers + first : NULL,
                            count - (int)first, HAM_SOME_SQUARES, k, order);
}

/* The same of many pairs, in a loop. Their powers are all equal. */
HAM_KERNEL void ham_lanes_convolve_many(ham_pack *sums, ham_pack *ahead, const ham_pack *series, long stride,
                                        const int *pairs, const ham_real *powers, int count, int are_squares,
                                        int k, ham_pack order)
{
    const long whole = count - count % HAM_RUN;
    const ham_squares squares = are_squares ? HAM_ALL_SQUARES : HAM_NO_SQUARES;
    for (long i = 0; i < whole; i += HAM_RUN)
        ham_lanes_convolve_some(sums + i, ahead + i, series, stride, pairs + 2 * i, NULL, powers, HAM_RUN,
                                squares, k, order);
    if (count > whole)
        ham_lanes_convolve_some(sums + whole, ahead + whole, series, stride, pairs + 2 * whole, NULL, powers,
                                count % HAM_RUN, squares, k, order);
}

/* ---- The block of numeric/kkt.h ----
 *
 * Where the mass matrix is clearly positive definite and the constraints are clearly independent, elimination
 * needs no pivoting, and serves all lanes at once. Any other lane goes to kkt.c. After the matrix come its
 * factors, with the reciprocals of the pivots on the diagonal; the mask of those other lanes; and a block for
 * each lane. */

static inline ham_mask *ham_lanes_pivoted(long size, ham_pack *matrix)
{
    return (ham_mask *)(matrix + 2 * size * size);
}

static inline ham_real *ham_lanes_block(int n, int m, ham_pack *matrix, long lane)
{
    return (ham_real *)(matrix + 2L * (n + m) * (n + m) + 1) + lane * HAM_KKT_SIZE(n, m);
}

/* Eliminates the unknowns from `first` to before `end`. Returns the lanes in which each pivot has the given
 * sign, and keeps a clear share of what it was at first. */
static inline ham_mask ham_lanes_eliminate(long size, ham_pack *a, long first, long end, ham_real sign,
                                           ham_pack *diagonal)
{
    ham_mask is_clear = HAM_WHERE(ham_splat(0) == 0);
    for (long k = first; k < end; k++)
        diagonal[k] = a[k * size + k];
    for (long k = first; k < end; k++) {
        ham_pack *row = a + k * size;
        is_clear &= HAM_WHERE(sign * row[k] > HAM_CLEAR_PIVOT * ham_pack_abs(diagonal[k]) + HAM_UNDERFLOW);
        row[k] = 1 / row[k];
        for (ham_pack *other = row + size; other < a + size * size; other += size) {
            const ham_pack share = other[k] *= row[k];
            for (long j = k + 1; j < size; j++)
                other[j] -= share * row[j];
        }
    }
    return is_clear;
}

/* The lanes in which the constraints hold no light part fast. Elimination gives the acceleration of such a
 * part as a difference of large forces over its small mass. A mobility is the reciprocal of a mass. */
static inline ham_mask ham_lanes_spare_light_parts(long n, long size, const ham_pack *factors, ham_pack least,
                                                   ham_pack *shares)
{
    ham_mask spares = HAM_WHERE(ham_splat(0) == 0);
    for (long j = 0; j < n; j++) {
        const ham_pack mobility = factors[j * size + j];
        ham_pack left = mobility;
        for (long i = n; i < size; i++) {
            shares[i] = factors[i * size + j];
            for (long k = n; k < i; k++)
                shares[i] -= factors[i * size + k] * shares[k];
            left += shares[i] * factors[i * size + i] * shares[i];
        }
        spares &=
            HAM_WHERE(least >= HAM_CLEAR_PIVOT * mobility) | HAM_WHERE(left > HAM_CLEAR_PIVOT * mobility);
    }
    return spares;
}

static inline void ham_lanes_factor(int n, int m, ham_pack *matrix, ham_mask is_active)
{
    const long size = n + m;
    ham_pack *factors = matrix + size * size, *spare = (ham_pack *)ham_lanes_block(n, m, matrix, 0);
    for (long i = 0; i < size * size; i++)
        factors[i] = matrix[i];
    ham_mask is_clear = ham_lanes_eliminate(size, factors, 0, n, 1, spare);
    is_clear &= ham_lanes_eliminate(size, factors, n, size, -1, spare);
    ham_pack least = factors[0], most = least;
    for (long j = 1; j < n; j++) {
        least = -ham_pack_max(-factors[j * size + j], -least);
        most = ham_pack_max(factors[j * size + j], most);
    }
    if (m > 0 && ham_any(HAM_WHERE(least < HAM_CLEAR_PIVOT * most)))
        is_clear &= ham_lanes_spare_light_parts(n, size, factors, least, spare);
    ham_mask pivoted = *ham_lanes_pivoted(size, matrix) = is_active & HAM_WHERE(is_clear == 0);
    for (int lane = ham_any(pivoted) ? 0 : HAM_WIDTH; lane < HAM_WIDTH; lane++) {
        ham_real *block = ham_lanes_block(n, m, matrix, lane);
        if (!HAM_LANE(pivoted, lane))
            continue;
        for (long i = 0; i < size * size; i++)
            block[i] = HAM_LANE(matrix[i], lane);
        ham_kkt_factor(n, m, block);
    }
}

static inline void ham_lanes_substitute(long size, const ham_pack *HAM_RESTRICT factors,
                                        ham_pack *HAM_RESTRICT z)
{
    for (long i = 1; i < size; i++)
        for (long j = 0; j < i; j++)
            z[i] -= factors[i * size + j] * z[j];
    for (long i = size - 1; i >= 0; i--) {
        for (long j = size - 1; j > i; j--)
            z[i] -= factors[i * size + j] * z[j];
        z[i] *= factors[i * size + i];
    }
}

/* Working space follows the right side. */
static inline void ham_lanes_solve(int n, int m, ham_pack *matrix, ham_pack *z)
{
    const long size = n + m;
    ham_mask pivoted = *ham_lanes_pivoted(size, matrix);
    const int first = ham_any(pivoted) ? 0 : HAM_WIDTH;
    ham_real *own = (ham_real *)(z + size);
    for (int lane = first; lane < HAM_WIDTH; lane++)
        for (long i = 0; i < size; i++)
            own[lane * size + i] = HAM_LANE(z[i], lane);
    ham_lanes_substitute(size, matrix + size * size, z);
    for (int lane = first; lane < HAM_WIDTH; lane++) {
        if (!HAM_LANE(pivoted, lane))
            continue;
        ham_kkt_solve(n, m, ham_lanes_block(n, m, matrix, lane), own + lane * size);
        for (long i = 0; i < size; i++)
            HAM_LANE(z[i], lane) = own[lane * size + i];
    }
}

/* ---- The reach ---- */

/* The worse of `worst` and the shortfalls of some columns. */
HAM_KERNEL ham_pack ham_lanes_shortfall(const ham_layout *layout, const ham_pack *series, int from, int to,
                                        int order, int of_rates, ham_pack tolerance, ham_pack worst)
{
    HAM_UNROLL
    for (int i = from; i < to; i++)
        worst = ham_pack_max(ham_shortfall(layout, (const ham_real *)&series[i], order, of_rates,
                                           ham_splat(of_rates ? 0 : layout->tolerances[i]), tolerance),
                             worst);
    return worst;
}

/* The quick estimate of ham_series_reach, or NaN where that does not hold. An unknown of second order is
 * judged by its driver. It is the integral of that, to one order more, and so at least as accurate. */
HAM_KERNEL ham_pack ham_lanes_reach(const ham_layout *layout, const ham_pack *series, ham_pack tolerance)
{
    const ham_columns functions = layout->functions;
    const int order = layout->order;
    ham_pack worst = ham_splat(-HAM_INFINITY);
    worst = ham_lanes_shortfall(layout, series, 0, layout->lanes->nsecond, order, 1, tolerance, worst);
    worst = ham_lanes_shortfall(layout, series, layout->lanes->nsecond, functions.from, order, 0, tolerance,
                                worst);
    worst = ham_lanes_shortfall(layout, series, functions.from, functions.to,
                                order - layout->lanes->has_short_functions, 0, tolerance, worst);
    worst =
        ham_lanes_shortfall(layout, series, functions.to, layout->exponents.to, order, 0, tolerance, worst);
    const ham_pack exponent = -worst;
    const ham_pack reach = ham_rough_exp2(exponent);

    worst = ham_splat(0);
    for (int i = layout->exponents.from; i < layout->exponents.to; i++)
        worst = ham_pack_max(ham_overshoot(layout, (const ham_real *)&series[i], reach), worst);
    return ham_blend(HAM_WHERE(exponent >= -1) & HAM_WHERE(exponent <= 2) & HAM_WHERE(worst <= 0), reach,
                     ham_splat(HAM_NAN));
}

#endif
