/* Accumulation is judged by ratios of times alone, so it depends on no unit.
 *
 * If the intervals shrink geometrically from D to d in a time T, the rest add up to T d/(D - d). Taking
 * d <= D/2 keeps that well conditioned however near 1 the ratio is. It also lets the intervals in between be
 * irregular, as they are when several surfaces take turns. Estimates improve as the sequence goes on, until
 * the rounding of the state spoils them. So the one that agreed best with its forerunner is kept. */
#include "event/zeno.h"

static void begin_sequence(ham_intervals *intervals, ham_real interval)
{
    intervals->first = intervals->halved = interval < HAM_INFINITY ? interval : 0;
    intervals->elapsed = intervals->since = intervals->expected = intervals->best = 0;
    intervals->halvings = intervals->events = intervals->repeats = 0;
    intervals->doubt = HAM_INFINITY;
}

void ham_intervals_clear(ham_intervals *intervals)
{
    begin_sequence(intervals, 0);
    intervals->age = intervals->interval = HAM_INFINITY;
    intervals->low_bounces = 0;
}

static void note_halving(ham_intervals *intervals, ham_real interval)
{
    const ham_real expected = intervals->since * (interval / (intervals->halved - interval));
    const ham_real doubt = ham_abs(intervals->expected - intervals->since - expected);
    intervals->best -= intervals->since;
    if (doubt <= intervals->doubt || ham_abs(intervals->best - expected) > expected / 2) {
        intervals->best = expected;
        intervals->doubt = doubt;
    }
    intervals->expected = expected;
    intervals->elapsed += intervals->since;
    intervals->since = 0;
    intervals->halved = interval;
    intervals->halvings++;
    intervals->events = 0;
}

/* Returns 0 if there is none, since the last event was at this instant too. */
static int add_interval(ham_intervals *intervals)
{
    const ham_real interval = intervals->age;
    if (interval == 0)
        return 0;
    intervals->age = 0;
    intervals->interval = interval;
    intervals->since += interval;
    intervals->repeats = 0;
    intervals->events += intervals->events < HAM_SLOWEST_HALVING;
    /* The further a sequence has come, the more of a setback it survives. */
    if ((interval / intervals->halved) * (interval / intervals->first) > 4)
        begin_sequence(intervals, interval);
    else if (interval <= intervals->halved / 2)
        note_halving(intervals, interval);
    return 1;
}

int ham_intervals_converge(const ham_intervals *intervals)
{
    return intervals->halvings >= HAM_LEAST_HALVINGS &&
           intervals->expected <= HAM_MOSTLY_OVER * intervals->elapsed &&
           intervals->since + intervals->age <= 4 * intervals->expected;
}

ham_real ham_intervals_time_left(const ham_intervals *intervals)
{
    return ham_intervals_converge(intervals) ? ham_max(intervals->best - intervals->since - intervals->age, 0)
                                             : 0;
}

/* Is all that is left of the sequence within rounding of its length? */
static int is_spent(const ham_intervals *intervals)
{
    return intervals->halved <= HAM_SUM_ROUNDING * intervals->first &&
           intervals->expected <= HAM_SUM_ROUNDING * intervals->elapsed;
}

/* Is what a bounce loses within the rounding of its speed? The bounces would then fade no further. */
static int has_stopped_fading(const ham_intervals *intervals, ham_real speed, ham_real rounding)
{
    return speed * ham_min(intervals->halved / intervals->expected, 1) <= rounding;
}

/* The rounding of other contacts can feed endless bounces, at speeds a little above a wall's own rounding. */
static int is_kept_alive(const ham_intervals *intervals, const ham_function_state *f)
{
    return intervals->events >= HAM_IDLE_EVENTS && f->rate <= HAM_BLUR_RANGE * f->rate_rounding;
}

/* With no contact law, the function is evaluated and not carried, so its own rounding can end the sequence.
 */
static int drowns_in_rounding(const ham_intervals *intervals, const ham_function_state *f,
                              ham_real rate_before)
{
    /* A plastic impact leaves no speed however hard it was, so it is judged by the speed that it took. */
    const ham_real speed = ham_abs(f->rate != 0 ? f->rate : rate_before);
    const ham_real travel = speed * ham_min(intervals->interval, intervals->expected);
    if (ham_sign(f->rate) == ham_sign(rate_before)) /* a passage, and no bounce */
        return travel <= HAM_LENIENCE * f->rounding;
    const int is_blurred =
        ham_abs(intervals->best - intervals->expected) > HAM_BLURRED_ESTIMATE * intervals->expected;
    return has_stopped_fading(intervals, speed, f->rate_rounding) ||
           (is_blurred && travel <= HAM_BLUR_RANGE * f->rounding);
}

int ham_intervals_record(ham_intervals *intervals, const ham_function_state *f, ham_real rate_before)
{
    const int is_repeat = !add_interval(intervals);
    if (f->is_zero && f->rate == 0 &&
        (ham_abs(rate_before) * intervals->interval < HAM_BLUR_RANGE * f->rounding ||
         (intervals->repeats += is_repeat) > HAM_MOST_REPEATS))
        return 1; /* so few bounces died out that there was no sequence to see */
    return ham_intervals_converge(intervals) &&
           (is_repeat || is_spent(intervals) || intervals->events == HAM_SLOWEST_HALVING ||
            (f->is_zero && drowns_in_rounding(intervals, f, rate_before)));
}

/* Is a bounce faint, once its speed and its flight are divided by this factor? */
static int is_low(const ham_function_state *f, ham_real flight, ham_real longest, ham_real factor)
{
    const ham_real speed = ham_abs(f->rate) / factor;
    flight /= factor;
    return flight <= HAM_FAINT_BOUNCE * longest &&
           (speed <= HAM_FAINT_BOUNCE * f->greatest_rate || speed * flight / 4 <= f->rounding);
}

/* Where bounces become faint, rounding decides which walls are closed, and so which impacts are joint. With
 * friction those may lose nothing, or gain, and hold an accumulation just short of its end. */
static int hovers(ham_intervals *intervals, const ham_function_state *f, ham_real longest)
{
    if (!is_low(f, intervals->interval, longest, HAM_NEARLY_FAINT))
        intervals->low_bounces = 0;
    else if (intervals->low_bounces < HAM_SLOW_HALVING)
        intervals->low_bounces++;
    return intervals->low_bounces == HAM_SLOW_HALVING;
}

ham_zeno_verdict ham_intervals_record_bounce(ham_intervals *intervals, const ham_function_state *f,
                                             ham_real longest)
{
    add_interval(intervals);
    const int converges = ham_intervals_converge(intervals),
              is_hovering = longest > 0 && hovers(intervals, f, longest);
    if (f->is_zero && f->rate > 0 &&
        ((converges ? has_stopped_fading(intervals, f->rate, HAM_ROUNDING * f->rate_size) : is_hovering) ||
         is_kept_alive(intervals, f)))
        return HAM_ACCUMULATED;
    return converges && intervals->events == HAM_SLOW_HALVING ? HAM_CONVERGES_SLOWLY : HAM_GOES_ON;
}

/* Does the sequence lie within one flight of another surface? */
static int is_nested(const ham_zeno *zeno, int count, const ham_intervals *intervals)
{
    const ham_real length = intervals->first + intervals->elapsed + intervals->since + intervals->age;
    for (int w = 0; w < count; w++)
        if (length < zeno->of[w].age && zeno->of[w].age < HAM_INFINITY)
            return 1;
    return 0;
}

/* Each bounce of one accumulation can set off a whole other one, and so on, so that their numbers multiply.
 * But a wall that is pressed shut bounces no higher than speed^2/(2 acceleration), and the bounces to come
 * have the same impulse in all as contact has. So once that height is rounding, they change no more than
 * that.
 *
 * They still decide the time of the limit. So a sequence is followed to its end unless it is nested, and
 * short beside the longest flight. Of the others there can be only few. */
int ham_zeno_is_faint(const ham_zeno *zeno, int count, int wall, const ham_function_state *f,
                      ham_real acceleration)
{
    const ham_intervals *intervals = &zeno->of[wall];
    const ham_real flight = 2 * f->rate / acceleration;
    return flight > 0 && is_low(f, flight, zeno->longest, 1) &&
           (!ham_intervals_converge(intervals) ||
            (intervals->elapsed <= HAM_MOSTLY_OVER * zeno->longest && is_nested(zeno, count, intervals)));
}
