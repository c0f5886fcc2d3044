/* The reach where the quick estimate of ham_series.h does not hold: after a poor guess of the unit, for a
 * column that starts flat, or where an exponent sets the pace. It works on logarithms, so nothing overflows.
 * A term of the tail is small enough as long as it is so beside any one of the terms before it. */
#include "ham_series.h"

enum { EXPONENT_ROUNDS = 64 };
#define EXPONENT_SHRINK HAM_REAL(0.75)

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

static ham_real swing(const ham_layout *layout, const ham_real *column, ham_real s)
{
    return ham_series_sum(layout, column, s, 1);
}

static int is_finite(const ham_layout *layout, const ham_real *column)
{
    return size_at(layout, column, 0) + swing(layout, column, 1) <= HAM_HUGE;
}

/* The logarithm of the s up to which the term of this order is small enough, or `limit` if that is less. With
 * nothing before it, it sets no limit. A close neighbour counts as if it were further off: only the very
 * first step from a flat start has no better one, and that step must not be lost in the rounding of time. */
static ham_real limit_term(const ham_layout *layout, const ham_real *column, int order, ham_real allowed,
                           ham_real limit)
{
    const ham_real size = ham_rough_log2(size_at(layout, column, order));
    ham_real best = -HAM_INFINITY;
    for (int k = 1; k < order && best < limit; k++) {
        const ham_real other = size_at(layout, column, k), distance = (ham_real)(order - k);
        if (other >= HAM_TINY)
            best = ham_max(best,
                           (ham_rough_log2(other) - size) / distance + allowed / ham_max(distance, HAM_TAIL));
    }
    const ham_real while_negligible = (ham_rough_log2(HAM_NEGLIGIBLE) - size) / (ham_real)order;
    return best > -HAM_INFINITY ? ham_min(ham_max(best, while_negligible), limit) : limit;
}

static ham_real limit_column(const ham_layout *layout, const ham_real *column, ham_real tolerance,
                             ham_real limit)
{
    /* The earlier terms of the tail may be larger by as much as a series falls off from one to the next. */
    const ham_real allowed = ham_rough_log2(tolerance);
    for (int k = layout->order; k > layout->order - HAM_TAIL; k--)
        if (size_at(layout, column, k) > HAM_NEGLIGIBLE)
            limit =
                limit_term(layout, column, k,
                           ham_min(allowed - (ham_real)(layout->order - k) * ham_rough_log2(HAM_TAIL_WEIGHT),
                                   allowed / 2),
                           limit);
    for (int k = HAM_MIDDLE - 1; k <= HAM_MIDDLE && !layout->is_held; k++)
        if (size_at(layout, column, k) > HAM_NEGLIGIBLE)
            limit = limit_term(layout, column, k, allowed + ham_rough_log2(HAM_MIDDLE_FACTOR), limit);
    return limit;
}

/* First no single term may exceed the change that is allowed, and then their sum may not. */
static ham_real pace(const ham_layout *layout, const ham_real *column, ham_real reach)
{
    const ham_real allowed = HAM_EXPONENT_CHANGE + HAM_EXPONENT_SHARE * size_at(layout, column, 0);
    if (swing(layout, column, reach) <= allowed)
        return reach;
    ham_real limit = HAM_INFINITY;
    for (int k = 1; k <= layout->order; k++)
        if (size_at(layout, column, k) >= HAM_TINY)
            limit = ham_min(limit, (ham_rough_log2(allowed) - ham_rough_log2(size_at(layout, column, k))) /
                                       (ham_real)k);
    ham_real s = HAM_MATH(exp2)(limit);
    for (int round = 0; round < EXPONENT_ROUNDS && swing(layout, column, s) > allowed; round++)
        s *= EXPONENT_SHRINK;
    return ham_min(s, reach);
}

ham_real ham_series_pace(const ham_layout *layout, const ham_real *series, ham_real reach)
{
    for (int i = layout->exponents.from; i < layout->exponents.to; i++)
        if (layout->slack[i] == HAM_EXPONENT_SLACK && is_finite(layout, series + i))
            reach = pace(layout, series + i, reach);
    return reach;
}

ham_real ham_series_reach_slowly(const ham_layout *layout, const ham_real *series, ham_real tolerance)
{
    ham_real limit = HAM_INFINITY;
    for (int i = 0; i < layout->exponents.to; i++) {
        const ham_real slack = layout->slack[i];
        if (slack > HAM_HUGE)
            continue;
        if (is_finite(layout, series + i))
            limit = limit_column(layout, series + i, ham_max(slack, HAM_MARGIN * tolerance), limit);
        else if (slack == 0)
            return HAM_NAN;
    }
    const ham_real reach = HAM_MATH(exp2)(limit);
    return layout->pace ? layout->pace(layout, series, reach) : reach;
}
