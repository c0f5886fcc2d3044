/* The time of a tick is computed from its number, with the errors of the product and the sums kept. So no
 * error grows from tick to tick, and a float keeps a fast clock long after its own digits have run out. */
#include "event/clock.h"

static int is_clock(const ham_model *model, int surface)
{
    return (model->functions[surface].flags & HAM_IS_CLOCK) != 0;
}

static ham_real time_to_tick(const ham_clock *clock, ham_time from)
{
    const ham_real product = clock->next.high * clock->period;
    ham_time tick = {product, HAM_MATH(fma)(clock->next.high, clock->period, -product)};
    tick = ham_time_after(ham_time_after(tick, clock->first), clock->next.low * clock->period);
    return (tick.high - from.high) + (tick.low - from.low);
}

static ham_real tie_of(const ham_clock *clock, const ham_state *state)
{
    return ham_min(HAM_ROUNDING * (ham_abs(state->time.high) + ham_abs(clock->first)) + HAM_UNDERFLOW,
                   HAM_TICK_SHARE * clock->period);
}

/* The first tick that is further ahead than `margin`. A second round mends the rounding of the first. */
static void find_next_tick(ham_clock *clock, const ham_state *state, ham_real margin)
{
    const ham_real direction = state->direction;
    for (int round = 0; round < 2; round++) {
        const ham_real behind = (margin - direction * time_to_tick(clock, state->time)) / clock->period;
        clock->next = ham_time_after(clock->next, direction * (HAM_MATH(floor)(behind) + 1));
    }
    if (clock->next.high < 0 && direction > 0)
        clock->next.high = clock->next.low = 0;
}

static int set_clocks(ham_clock *clocks, const ham_state *state, int is_start)
{
    for (int w = 0; w < ham_model_of(state)->nsurface; w++) {
        ham_clock *clock = &clocks[w];
        if (!is_clock(ham_model_of(state), w))
            continue;
        if (is_start) {
            ham_real times[2];
            ham_model_of(state)->schedule(w, &state->at, times);
            clock->period = times[0];
            clock->first = times[1];
        }
        if (!(clock->period > 0) || !ham_is_finite(clock->period + clock->first))
            return w;
        find_next_tick(clock, state, is_start ? -tie_of(clock, state) : tie_of(clock, state));
    }
    return -1;
}

static void limit_by_ticks(const ham_clock *clocks, const ham_state *state, const ham_step *step,
                           ham_limit *limit)
{
    for (int w = 0; w < ham_model_of(state)->nsurface; w++)
        if (is_clock(ham_model_of(state), w) && clocks[w].next.high >= 0)
            ham_limit_lower(limit,
                            ham_max(time_to_tick(&clocks[w], step->start) / step->request.unit, step->from),
                            HAM_BY_TICK, w);
}

static void mark_ticks(ham_clock *clocks, const ham_state *state, ham_function_state *functions, int cause)
{
    for (int w = 0; w < ham_model_of(state)->nsurface; w++) {
        ham_clock *clock = &clocks[w];
        if (!is_clock(ham_model_of(state), w) || clock->next.high < 0)
            continue;
        if (w == cause || state->direction * time_to_tick(clock, state->time) <= tie_of(clock, state)) {
            functions[w].is_due = 1;
            clock->next = ham_time_after(clock->next, state->direction);
        }
    }
}

const struct ham_clock_law ham_clocks = {set_clocks, limit_by_ticks, mark_ticks};
