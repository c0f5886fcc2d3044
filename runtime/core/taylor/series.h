/* What the generated jets do with a series once it is expanded: find its reach, sum it and bound it.
 *
 * A series has a line of columns for each order. Every function here takes a layout that is a constant, so
 * the compiler specialises it to the model.
 *
 * The reach is relative, column by column: the last terms must be small beside the first ones that are not
 * constant. No column is measured against another or against 1, so neither units nor offsets matter. Besides
 * the runtime's rows there are columns that only keep a step from passing what the rows cannot yet see:
 * series with poles, which must converge, and exponents, which may not change by much. */
#ifndef HAM_SERIES_H
#define HAM_SERIES_H

#include "step/rules.h"
#include "taylor/elementary.h"
#include "taylor/jets.h"
#include "taylor/packed.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    int from, to;
} ham_columns;

typedef struct ham_layout {
    int order, stride;
    int nstate, nbounded;             /* the second counts the functions that `bounds` gives */
    int nunknown;                     /* the first columns, among which is the state */
    ham_columns functions, exponents; /* in this order; no column after them is looked at */
    const int *column_of;             /* by row */
    const int *row_of;                /* by column, or -1 */
    const ham_real *tolerances; /* by column, a tolerance that is enough: 0 for a row, infinite for padding */
    /* ham_series_bound_exponents, which is thus linked only where there are exponents; else NULL. */
    ham_real (*bound_exponents)(const struct ham_layout *layout, const ham_real *series, ham_real reach);
    /* In contact. A column that the walls hold still is all rounding, of which the first terms may be 0 by
     * chance; its middle would then stall the steps, so no middle is looked at. */
    int is_held;
    const struct ham_lanes_columns *lanes; /* in a layout for lanes; else NULL */
} ham_layout;

enum { HAM_LONG_STATE = 16 }; /* from here on, a change is added by vectors */

/* The reach of a series that is finite, found with care: it is the same for every unit. `noise` is NULL, or
 * has for each row a size below which its terms are rounding. */
ham_real ham_series_reach_slowly(const ham_layout *layout, const ham_real *series, ham_real tolerance,
                                 const ham_real *noise);
/* ham_sum_terms for a single column. */
ham_real ham_series_sum(const ham_layout *layout, const ham_real *column, ham_real s, int of_sizes);
/* Shortens a reach until no exponent changes by too much. */
ham_real ham_series_bound_exponents(const ham_layout *layout, const ham_real *series, ham_real reach);

HAM_KERNEL ham_pack ham_size_at(const ham_layout *layout, const ham_real *column, int order)
{
    return ham_pack_abs(ham_load(column + (long)order * layout->stride));
}

/* The binary logarithm of a positive number, less up to 0.09: its bits, read as a fixed-point number. */
HAM_KERNEL ham_real ham_rough_log2(ham_real a)
{
    const ham_real one = 1;
    ham_integer bits, origin;
    memcpy(&bits, &a, sizeof bits);
    memcpy(&origin, &one, sizeof origin);
    return (ham_real)(bits - origin) * HAM_EPSILON;
}

/* The same of a/b, without a division. */
HAM_KERNEL ham_pack ham_rough_log_ratio(ham_pack a, ham_pack b)
{
#if HAM_WIDTH == 1 || defined(HAM_FLOAT)
    for (int lane = 0; lane < HAM_WIDTH; lane++)
        HAM_LANE(a, lane) = ham_rough_log2(HAM_LANE(a, lane)) - ham_rough_log2(HAM_LANE(b, lane));
    return a;
#else
    /* With the exponent of 2^12 above them, the bits are a real that is 2^12 more than the biased logarithm.
     */
    const ham_bits above = (ham_bits)ham_splat(0x1p12);
    return (ham_pack)((ham_bits)a >> 12 | above) - (ham_pack)((ham_bits)b >> 12 | above);
#endif
}

/* 2^y within 1% for -1 <= y <= 2. It is increasing. */
HAM_KERNEL ham_pack ham_rough_exp2(ham_pack y)
{
    return (HAM_REAL(0.99) + HAM_REAL(0.665) * y) + y * y * (HAM_REAL(0.252) + HAM_REAL(0.082) * y);
}

/* What is summed: the terms of a series, their sizes, or the terms of its derivative. */
typedef enum { HAM_TERMS, HAM_SIZES, HAM_SLOPES } ham_summand;

HAM_KERNEL ham_pack ham_summand_at(const ham_layout *layout, const ham_real *column, int k, ham_summand what)
{
    const ham_pack term = ham_load(column + (long)k * layout->stride);
    return what == HAM_SIZES ? ham_pack_abs(term) : what == HAM_SLOPES ? (ham_real)k * term : term;
}

/* The sum over k >= 1. Four chains, of every fourth term, run side by side. */
HAM_KERNEL ham_pack ham_sum_terms(const ham_layout *layout, const ham_real *column, ham_pack s,
                                  ham_summand what)
{
#define HAM_TERM(k) ham_summand_at(layout, column, k, what)
    int k = layout->order;
    ham_pack sum = HAM_TERM(k);
    if (k >= 8) {
        const ham_pack square = s * s, fourth = square * square;
        ham_pack second = HAM_TERM(k - 1), third = HAM_TERM(k - 2), last = HAM_TERM(k - 3);
        HAM_UNROLL
        for (k -= 3; k > 5; k -= 4) {
            sum = sum * fourth + HAM_TERM(k - 1);
            second = second * fourth + HAM_TERM(k - 2);
            third = third * fourth + HAM_TERM(k - 3);
            last = last * fourth + HAM_TERM(k - 4);
        }
        sum = (sum * s + second) * square + (third * s + last);
    }
    HAM_UNROLL
    for (k--; k > 0; k--)
        sum = sum * s + HAM_TERM(k);
    return what == HAM_SLOPES ? sum : sum * s;
#undef HAM_TERM
}

/* Less the logarithm of the s that a column of this order allows, or its rate; infinite for a row that
 * overflows or nearly does. */
HAM_KERNEL ham_pack ham_shortfall(const ham_layout *layout, const ham_real *column, int order, int of_rate,
                                  ham_pack own_tolerance, ham_pack tolerance)
{
#define HAM_SIZE(k) \
    (of_rate ? (ham_real)((k) + 1) * ham_size_at(layout, column, (k) + 1) : ham_size_at(layout, column, k))
    const ham_pack start = of_rate ? ham_size_at(layout, column, 0) + HAM_SIZE(0) : HAM_SIZE(0);
    ham_pack head = HAM_SIZE(1), tail = HAM_SIZE(order + 1 - HAM_TAIL);
    HAM_UNROLL
    for (int k = 2; k <= HAM_HEAD; k++)
        head += HAM_SIZE(k);
    HAM_UNROLL
    for (int k = HAM_TAIL - 2; k >= 0; k--)
        tail = tail * HAM_TAIL_WEIGHT + HAM_SIZE(order - k);
    const ham_pack middle = HAM_SIZE(HAM_MIDDLE - 1) + HAM_SIZE(HAM_MIDDLE);
#undef HAM_SIZE
    const ham_pack allowed = head * ham_pack_max(own_tolerance, HAM_MARGIN * tolerance) + HAM_NEGLIGIBLE;
    const ham_pack none = ham_splat(-HAM_INFINITY);
    const ham_pack by_middle = layout->is_held ? none
                                               : ham_rough_log_ratio(middle, allowed * HAM_MIDDLE_FACTOR) *
                                                     (1 / (ham_real)(HAM_MIDDLE - 2));
    const ham_pack by_tail = ham_rough_log_ratio(tail, allowed) * (1 / (ham_real)(order - 1));
    const ham_mask is_finite = (ham_mask)(start + head + tail + own_tolerance <= HAM_HUGE * HAM_EPSILON);
    /* The rough logarithm of 0 is finite, so a tail that vanishes is a case of its own. */
    return ham_blend(is_finite,
                     ham_pack_max(by_middle, ham_blend((ham_mask)(tail > HAM_NEGLIGIBLE), by_tail, none)),
                     ham_select(own_tolerance, none, -none));
}

/* By how much exponents change too much on [0, s]; not positive if they do not. */
HAM_KERNEL ham_pack ham_overshoot(const ham_layout *layout, const ham_real *column, ham_pack s)
{
    return ham_sum_terms(layout, column, s, HAM_SIZES) -
           (HAM_EXPONENT_CHANGE + HAM_EXPONENT_SHARE * ham_size_at(layout, column, 0));
}

HAM_KERNEL int ham_first_vector(ham_columns columns)
{
    return columns.from == columns.to ? columns.to : columns.from / HAM_WIDTH * HAM_WIDTH;
}

/* The quick estimate weighs the terms as if s were 1, which is near enough if it comes out between 1/2 and 4.
 */
HAM_KERNEL ham_real ham_series_reach(const ham_layout *layout, const ham_real *series, ham_real tolerance)
{
    if (HAM_SMALL)
        return ham_series_reach_slowly(layout, series, tolerance, NULL);
    ham_pack worst = ham_splat(-HAM_INFINITY);
    HAM_UNROLL_FEW
    for (int i = 0; i < layout->exponents.to; i += HAM_WIDTH)
        worst = ham_pack_max(ham_shortfall(layout, series + i, layout->order, 0,
                                           ham_load(layout->tolerances + i), ham_splat(tolerance)),
                             worst);
    const ham_pack exponent = -ham_greatest(worst);
    const ham_pack reach = ham_rough_exp2(exponent);

    ham_mask overshoots = {0};
    for (int i = ham_first_vector(layout->exponents); i < layout->exponents.to; i += HAM_WIDTH)
        overshoots |= (ham_mask)(ham_load(layout->tolerances + i) == HAM_EXPONENT_TOLERANCE) &
                      (ham_mask)(ham_overshoot(layout, series + i, reach) > 0);
    if (HAM_LANE(exponent, 0) >= -1 && HAM_LANE(exponent, 0) <= 2 && !ham_any(overshoots))
        return HAM_LANE(reach, 0);
    return ham_series_reach_slowly(layout, series, tolerance, NULL);
}

/* For polynomials: infinite, or NaN if one is not finite. */
HAM_KERNEL ham_real ham_series_exact_reach(const ham_layout *layout, const ham_real *series)
{
    ham_real size = 0;
    HAM_UNROLL
    for (int column = 0; column < layout->exponents.to; column++) {
        const int count = layout->row_of[column] >= 0 ? layout->order + 1 : 0;
        ham_real own = 0;
        HAM_UNROLL
        for (int k = 0; k < count; k++)
            own += ham_abs(series[(long)k * layout->stride + column]);
        size += own;
    }
    return size <= HAM_HUGE ? HAM_INFINITY : HAM_NAN;
}

/* Hands out the lanes that are rows from `first` to before `end`. */
HAM_KERNEL void ham_scatter(const ham_layout *layout, int column, ham_pack lanes, int first, int end,
                            ham_real *to)
{
    /* Within a vector the rows of the state rise, so its ends tell whether they are consecutive. */
    const int start = layout->row_of[column], last = layout->row_of[column + HAM_WIDTH - 1];
    if (start >= first && last < end && last == start + HAM_WIDTH - 1 && first == 0) {
        ham_store(to + start, lanes);
        return;
    }
    HAM_UNROLL
    for (int lane = 0; lane < HAM_WIDTH; lane++) {
        const int row = layout->row_of[column + lane];
        if (row >= first && row < end)
            to[row - first] = HAM_LANE(lanes, lane);
    }
}

HAM_KERNEL void ham_series_change(const ham_layout *layout, const ham_real *series, ham_real s, ham_real *dx)
{
    if (HAM_SMALL) {
        for (int row = 0; row < layout->nstate; row++)
            dx[row] = ham_series_sum(layout, series + layout->column_of[row], s, 0);
        return;
    }
    HAM_UNROLL
    for (int i = 0; i < layout->nunknown; i += HAM_WIDTH)
        ham_scatter(layout, i, ham_sum_terms(layout, series + i, ham_splat(s), HAM_TERMS), 0, layout->nstate,
                    dx);
}

HAM_KERNEL void ham_series_slope(const ham_layout *layout, const ham_real *series, ham_real s, ham_real *dxds)
{
    for (int i = 0; i < layout->nunknown; i += HAM_WIDTH)
        ham_scatter(layout, i, ham_sum_terms(layout, series + i, ham_splat(s), HAM_SLOPES), 0, layout->nstate,
                    dxds);
}

/* A number, and what rounding took from it. */
typedef struct {
    ham_pack high, low;
} ham_exact;

HAM_KERNEL ham_exact ham_exact_sum(ham_pack a, ham_pack b)
{
    const ham_pack high = a + b;
    const ham_exact sum = {high, HAM_SUM_ERROR(a, b, high)};
    return sum;
}

/* The state at x, whose low parts are so far after it, with a change. It is 0 rather than denormal. */
HAM_KERNEL ham_exact ham_changed(const ham_real *x, long low, ham_pack change)
{
    ham_exact sum = ham_exact_sum(ham_load(x), change + ham_load(x + low));
    const ham_mask is_denormal = (ham_mask)(ham_pack_abs(sum.high) < HAM_TINY);
    sum.high = ham_blend(is_denormal, ham_splat(0), sum.high);
    sum.low = ham_blend(is_denormal, ham_splat(0), sum.low);
    return sum;
}

/* For a state that is no shorter than a vector; the last vector overlaps the one before. */
HAM_KERNEL int ham_add_long_change(int count, const ham_real *base, const ham_real *change, ham_real *x)
{
    ham_mask overflows = {0};
    for (int next = 0; next < count; next += HAM_WIDTH) {
        const int i = next < count - HAM_WIDTH ? next : count - HAM_WIDTH;
        overflows |= (ham_mask)(ham_pack_abs(ham_load(base + i) + ham_load(change + i)) < HAM_HUGE) == 0;
    }
    if (ham_any(overflows))
        return 0;
    for (int next = 0; next < count; next += HAM_WIDTH) {
        const int i = next < count - HAM_WIDTH ? next : count - HAM_WIDTH;
        const ham_exact sum = ham_changed(base + i, count, ham_load(change + i));
        ham_store(x + i, sum.high);
        ham_store(x + count + i, sum.low);
    }
    return 1;
}

HAM_KERNEL void ham_series_bounds(const ham_layout *layout, const ham_real *series, ham_real s,
                                  ham_real *value, ham_real *range)
{
    const int first = layout->nstate, end = first + layout->nbounded;
    if (HAM_SMALL) {
        for (int row = first; row < end; row++) {
            const ham_real *column = series + layout->column_of[row];
            *value++ = column[0];
            *range++ = ham_series_sum(layout, column, s, 1);
        }
        return;
    }
    for (int i = ham_first_vector(layout->functions); i < layout->functions.to; i += HAM_WIDTH) {
        ham_scatter(layout, i, ham_load(series + i), first, end, value);
        ham_scatter(layout, i, ham_sum_terms(layout, series + i, ham_splat(s), HAM_SIZES), first, end, range);
    }
}

HAM_KERNEL void ham_series_row(const ham_layout *layout, const ham_real *series, int row,
                               ham_real *coefficients)
{
    const ham_real *column = series + layout->column_of[row];
    HAM_UNROLL
    for (int k = 0; k <= layout->order; k++)
        coefficients[k] = column[(long)k * layout->stride];
}

/* Defines the ham_jets NAME, given NAME_layout and NAME_expand. */
#define HAM_DEFINE_JETS(NAME, nstate, order, size, exact, timeless, lanes)                          \
    static void NAME##_change(const ham_real *series, ham_real s, ham_real *dx)                     \
    {                                                                                               \
        ham_series_change(&NAME##_layout, series, s, dx);                                           \
    }                                                                                               \
    static void NAME##_slope(const ham_real *series, ham_real s, ham_real *dxds)                    \
    {                                                                                               \
        ham_series_slope(&NAME##_layout, series, s, dxds);                                          \
    }                                                                                               \
    static void NAME##_row(const ham_real *series, int row, ham_real *coefficients)                 \
    {                                                                                               \
        ham_series_row(&NAME##_layout, series, row, coefficients);                                  \
    }                                                                                               \
    static void NAME##_bounds(const ham_real *series, ham_real s, ham_real *value, ham_real *range) \
    {                                                                                               \
        ham_series_bounds(&NAME##_layout, series, s, value, range);                                 \
    }                                                                                               \
    static int NAME##_add_change(const ham_real *base, const ham_real *change, ham_real *x)         \
    {                                                                                               \
        return ham_add_long_change(nstate, base, change, x);                                        \
    }                                                                                               \
    static const ham_jets NAME = {                                                                  \
        order,          size,                                                                       \
        exact,          NAME##_expand,                                                              \
        NAME##_change,  NAME##_row,                                                                 \
        NAME##_bounds,  timeless,                                                                   \
        lanes,          (nstate) >= HAM_LONG_STATE ? NAME##_add_change : NULL,                      \
        &NAME##_layout, HAM_WIDTH > 1 && !HAM_SMALL && !(exact) ? NAME##_slope : NULL}

#ifdef __cplusplus
}
#endif

#endif
