/* The reach where the quick estimate of taylor/series.h does not hold: after a poor guess of the unit, for a
 * column that starts flat, or where an exponent bounds the step. It works on logarithms, so nothing
 * overflows. A term of the tail is small enough as long as it is so beside any one of the terms before it. */
#include "taylor/series.h"

static ham_real size_at(const ham_layout *layout, const ham_real *column, int order)
{
    return ham_abs(column[(long)order * layout->stride]);
}

ham_real ham_series_sum(const ham_layout *layout, const ham_real *column, ham_real s, int of_sizes)
{
    ham_real sum = 0;
    for (int k = layout->order; k > 0; k--) {
        const ham_real term = column[(long)k * layout->stride];
        sum = (sum + (of_sizes ? ham_abs(term) : term)) * s;
    }
    return sum;
}

static ham_real column_range(const ham_layout *layout, const ham_real *column, ham_real s)
{
    return ham_series_sum(layout, column, s, 1);
}

static int is_finite(const ham_layout *layout, const ham_real *column)
{
    return size_at(layout, column, 0) + column_range(layout, column, 1) <= HAM_HUGE;
}

/* The logarithm of the s up to which the term of this order is small enough, or `limit` if that is less. With
 * nothing before it, it sets no limit. A close neighbour counts as if it were further off: only the very
 * first step from a flat start has no better one, and that step must not be lost in the rounding of time. */
static ham_real limit_term(const ham_layout *layout, const ham_real *column, int order, ham_real allowed,
                           ham_real negligible, ham_real limit)
{
    const ham_real size = ham_rough_log2(size_at(layout, column, order));
    /* A term that is within the noise at s = 1 may still be real, and grow beyond it. */
    const ham_real while_negligible = (ham_rough_log2(negligible) - size) / (ham_real)order;
    ham_real best = -HAM_INFINITY;
    for (int k = 1; k < order && ham_max(best, while_negligible) < limit; k++) {
        const ham_real other = size_at(layout, column, k), distance = (ham_real)(order - k);
        if (other >= HAM_TINY)
            best = ham_max(best,
                           (ham_rough_log2(other) - size) / distance + allowed / ham_max(distance, HAM_TAIL));
    }
    return best > -HAM_INFINITY ? ham_min(ham_max(best, while_negligible), limit) : limit;
}

static ham_real limit_column(const ham_layout *layout, const ham_real *column, ham_real tolerance,
                             ham_real negligible, ham_real limit)
{
    /* The earlier terms of the tail may be larger by as much as a series falls off from one to the next. */
    const ham_real allowed = ham_rough_log2(tolerance);
    for (int k = layout->order; k > layout->order - HAM_TAIL; k--)
        if (size_at(layout, column, k) > HAM_NEGLIGIBLE)
            limit =
                limit_term(layout, column, k,
                           ham_min(allowed - (ham_real)(layout->order - k) * ham_rough_log2(HAM_TAIL_WEIGHT),
                                   allowed / 2),
                           negligible, limit);
    for (int k = HAM_MIDDLE - 1; k <= HAM_MIDDLE && !layout->is_held; k++)
        if (size_at(layout, column, k) > HAM_NEGLIGIBLE)
            limit =
                limit_term(layout, column, k, allowed + ham_rough_log2(HAM_MIDDLE_FACTOR), negligible, limit);
    return limit;
}

/* First no single term may exceed the change that is allowed, and then their sum may not. */
static ham_real bound_exponent(const ham_layout *layout, const ham_real *column, ham_real reach)
{
    const ham_real allowed = HAM_EXPONENT_CHANGE + HAM_EXPONENT_SHARE * size_at(layout, column, 0);
    if (column_range(layout, column, reach) <= allowed)
        return reach;
    ham_real limit = HAM_INFINITY;
    for (int k = 1; k <= layout->order; k++)
        if (size_at(layout, column, k) >= HAM_TINY)
            limit = ham_min(limit, (ham_rough_log2(allowed) - ham_rough_log2(size_at(layout, column, k))) /
                                       (ham_real)k);
    ham_real s = HAM_MATH(exp2)(limit);
    for (int round = 0; round < HAM_MOST_HALVINGS && column_range(layout, column, s) > allowed; round++)
        s *= HAM_BOUND_SHRINK;
    return ham_min(s, reach);
}

ham_real ham_series_bound_exponents(const ham_layout *layout, const ham_real *series, ham_real reach)
{
    for (int i = layout->exponents.from; i < layout->exponents.to; i++)
        if (layout->tolerances[i] == HAM_EXPONENT_TOLERANCE && is_finite(layout, series + i))
            reach = bound_exponent(layout, series + i, reach);
    return reach;
}

ham_real ham_series_reach_slowly(const ham_layout *layout, const ham_real *series, ham_real tolerance,
                                 const ham_real *noise)
{
    ham_real limit = HAM_INFINITY;
    for (int i = 0; i < layout->exponents.to; i++) {
        const ham_real own_tolerance = layout->tolerances[i];
        if (own_tolerance > HAM_HUGE)
            continue;
        ham_real negligible = HAM_NEGLIGIBLE;
        if (noise)
            negligible +=
                layout->row_of[i] >= 0 ? noise[layout->row_of[i]] : HAM_EPSILON * ham_abs(series[i]);
        if (is_finite(layout, series + i))
            limit = limit_column(layout, series + i, ham_max(own_tolerance, HAM_MARGIN * tolerance),
                                 negligible, limit);
        else if (own_tolerance == 0)
            return HAM_NAN;
    }
    const ham_real reach = HAM_MATH(exp2)(limit);
    return layout->bound_exponents ? layout->bound_exponents(layout, series, reach) : reach;
}
