/* The sums of the series in lanes: how the state has changed at the end of a step, and its slope there.
 *
 * A derivative has the same terms as its series, each times its order. Summed from the highest order down,
 * that is a sum of running sums, and takes no multiplications of its own. */
#ifndef HAM_SUMS_H
#define HAM_SUMS_H

#include "taylor/lanes.h"

/* By row. Either may be NULL, if it is not wanted. */
typedef struct {
    ham_pack *changes;
    ham_pack *slopes; /* by s, times s */
} ham_lanes_sums;

/* The terms from order 2 on are two chains, of the orders 2j and 2j + 1. A swept sum has each term j times,
 * and `twice` has each of either chain j*(j + 1)/2 times. */
typedef struct {
    ham_pack even, odd, swept_even, swept_odd, twice;
} ham_running_sums;

HAM_KERNEL void ham_run_down_columns(ham_running_sums *running, int count, const ham_pack *column,
                                     long stride, const ham_pack *powers, int order)
{
    const ham_pack zero = ham_splat(0);
    const long top = order / 2 * 2L;
    HAM_UNROLL_ALL
    for (int i = 0; i < count; i++) {
        const ham_pack even = column[top * stride + i] * powers[top],
                       odd = order > top ? column[order * stride + i] * powers[order] : zero;
        const ham_running_sums highest = {even, odd, even, odd, even + odd};
        running[i] = highest;
    }
    for (long k = top - 2; k > 0; k -= 2) {
        HAM_UNROLL_ALL
        for (int i = 0; i < count; i++) {
            ham_running_sums *own = &running[i];
            own->even += column[k * stride + i] * powers[k];
            own->odd += column[(k + 1) * stride + i] * powers[k + 1];
            own->swept_even += own->even;
            own->swept_odd += own->odd;
            own->twice += own->swept_even + own->swept_odd;
        }
    }
}

HAM_KERNEL void ham_lanes_hand_out(ham_lanes_sums sums, int row, ham_pack change, ham_pack slope)
{
    if (sums.changes && row >= 0)
        sums.changes[row] = change;
    if (sums.slopes && row >= 0)
        sums.slopes[row] = slope;
}

/* The columns are shared out evenly among rounds, of which the last may overlap the one before. */
HAM_KERNEL void ham_lanes_sum_columns(const ham_layout *layout, const ham_pack *series, int from, int to,
                                      int have_drivers, const ham_pack *powers, ham_pack duration,
                                      ham_lanes_sums sums)
{
    const int rounds = (to - from + HAM_RUN - 1) / HAM_RUN,
              count = rounds > 0 ? (to - from + rounds - 1) / rounds : 0;
    const long stride = layout->stride / HAM_WIDTH;
    const ham_pack *factors = series + layout->lanes->factors / HAM_WIDTH;
    for (int next = from; next < to; next += count) {
        const int first = next < to - count ? next : to - count;
        ham_running_sums running[HAM_RUN];
        ham_run_down_columns(running, count, series + first, stride, powers, layout->order + have_drivers);
        HAM_UNROLL_ALL
        for (int i = 0; i < count; i++) {
            const int column = first + i;
            const ham_running_sums own = running[i];
            const ham_pack linear = series[stride + column] * powers[1];
            /* The terms after that one, times k and times k*(k - 1). */
            const ham_pack rate = 2 * (own.swept_even + own.swept_odd) + own.odd;
            const ham_pack bend = 8 * own.twice - 6 * own.swept_even - 2 * own.swept_odd;
            ham_lanes_hand_out(sums, layout->row_of[column], linear + (own.even + own.odd), linear + rate);
            if (have_drivers) {
                const ham_pack scale = 1 / (duration * factors[column]);
                ham_lanes_hand_out(sums, layout->lanes->drivers[column], rate * scale, bend * scale);
            }
        }
    }
}

/* The sums at s. A driver is the rate of its column, over its factor; its slope is that of the rate. */
HAM_KERNEL void ham_lanes_sum(const ham_layout *layout, const ham_pack *series, ham_pack s, ham_pack unit,
                              ham_lanes_sums sums)
{
    const int split = layout->lanes->nsecond;
    ham_pack powers[2 * HAM_TAPS + 2];
    powers[1] = s;
    HAM_UNROLL_ALL
    for (int k = 2; k <= layout->order + 1; k++)
        powers[k] = powers[k / 2] * powers[k - k / 2];
    ham_lanes_sum_columns(layout, series, 0, split, 1, powers, s * unit, sums);
    if (sums.slopes) {
        ham_lanes_sum_columns(layout, series, split, layout->nunknown, 0, powers, s * unit, sums);
        return;
    }
    /* Without a derivative, Horner's rule is done sooner. */
    for (int column = split; column < layout->nunknown; column++)
        if (layout->row_of[column] >= 0)
            sums.changes[layout->row_of[column]] =
                ham_sum_terms(layout, (const ham_real *)&series[column], s, HAM_TERMS);
}

#endif
