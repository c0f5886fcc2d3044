/* Zeno detection, on sequences of intervals whose sums are known in closed form. */
#include "event/zeno.h"
#include "support/random.h"
#include "support/suite.h"

static ham_intervals after_first_event(void)
{
    ham_intervals intervals;
    ham_intervals_clear(&intervals);
    ham_intervals_record(&intervals, &(ham_function_state){.rate = 1}, -1);
    return intervals;
}

/* A bounce after this interval. As under gravity, its speed is in proportion; it has no rounding. */
static ham_zeno_verdict bounce_after(ham_intervals *intervals, double interval)
{
    const ham_function_state after = {.is_zero = 1, .rate = interval};
    ham_intervals_wait(intervals, interval);
    return ham_intervals_record(intervals, &after, -interval) ? HAM_ACCUMULATED : HAM_GOES_ON;
}

/* The same on a wall with a contact law. */
static ham_zeno_verdict bounce_with_law_after(ham_intervals *intervals, double interval)
{
    const ham_function_state after = {.is_zero = 1, .rate = interval};
    ham_intervals_wait(intervals, interval);
    return ham_intervals_record_bounce(intervals, &after, 0);
}

START_TEST(a_geometric_sequence_ends_at_its_sum_in_any_unit)
{
    uint64_t seed = 1;
    for (int trial = 0; trial < 300; trial++) {
        const double ratio = 1 - pow(10, random_real(&seed, -3, -0.05));
        const double first = pow(10, random_real(&seed, -100, 100)), sum = first / (1 - ratio);
        ham_intervals intervals = after_first_event();
        int n = 0, estimates = 0;
        while (bounce_after(&intervals, first * pow(ratio, n++)) == HAM_GOES_ON) {
            const double left = sum * pow(ratio, n);
            ck_assert_double_gt(left, 1e-18 * sum);
            if (ham_intervals_converge(&intervals)) {
                ck_assert_double_le(left, sum / 64);
                ck_assert_double_eq_tol(ham_intervals_time_left(&intervals), left, 1e-13 * sum);
                estimates++;
            }
        }
        ck_assert_int_gt(estimates, 0);
        ck_assert_double_le(pow(ratio, n), 16 * HAM_EPSILON);
    }
}
END_TEST

/* Two surfaces that take turns give a long and a short interval in each round. */
START_TEST(intervals_may_alternate)
{
    ham_intervals intervals = after_first_event();
    double elapsed = 0;
    ham_zeno_verdict verdict = HAM_GOES_ON;
    for (int n = 0; verdict == HAM_GOES_ON; n++) {
        const int round = n / 2;
        const double interval = pow(0.8, round) * (n % 2 ? 0.3 : 1);
        ck_assert_int_lt(n, 1000);
        verdict = bounce_after(&intervals, interval);
        elapsed += interval;
    }
    ck_assert_int_eq(verdict, HAM_ACCUMULATED);
    ck_assert_double_eq_tol(elapsed + ham_intervals_time_left(&intervals), 1.3 / 0.2, 1e-13);
}
END_TEST

static double steady(int n)
{
    return 1e-200 * (1 + n % 3);
}

static double levelling(int n)
{
    return 1e-9 + pow(0.5, n);
}

static double harmonic(int n)
{
    return 1.0 / (n + 1);
}

static double starting_anew(int n)
{
    return pow(0.5, n % 30);
}

START_TEST(a_sequence_with_no_finite_sum_goes_on)
{
    double (*const sequences[])(int) = {steady, levelling, harmonic, starting_anew};
    for (int i = 0; i < 4; i++) {
        ham_intervals intervals = after_first_event(), with_law = after_first_event();
        int n = 0;
        while (n < 100000 && bounce_after(&intervals, sequences[i](n)) == HAM_GOES_ON &&
               bounce_with_law_after(&with_law, sequences[i](n)) == HAM_GOES_ON)
            n++;
        ck_assert_msg(n == 100000, "sequence %d ends after %d events", i, n);
    }
}
END_TEST

START_TEST(intervals_like_an_inverse_square_converge_slowly)
{
    ham_intervals intervals = after_first_event();
    ham_zeno_verdict verdict = HAM_GOES_ON;
    for (double n = 1; verdict == HAM_GOES_ON && n < 100000;) {
        verdict = bounce_with_law_after(&intervals, 1 / (n * (n + 1)));
        n++;
    }
    ck_assert_int_eq(verdict, HAM_CONVERGES_SLOWLY);
}
END_TEST

START_TEST(bounces_on_a_moving_wall_end_in_the_rounding_of_its_speed)
{
    const double wall_speed = 1e6;
    ham_intervals intervals = after_first_event();
    ham_function_state after = {.is_zero = 1, .rate = 1, .rate_size = wall_speed};
    do {
        ham_intervals_wait(&intervals, after.rate);
        after.rate /= 2;
        ck_assert_double_gt(after.rate, HAM_EPSILON * wall_speed);
    } while (ham_intervals_record_bounce(&intervals, &after, 0) == HAM_GOES_ON);
    ck_assert_double_le(after.rate, HAM_ROUNDING * wall_speed);
    ck_assert_double_eq_tol(ham_intervals_time_left(&intervals), 2 * after.rate, 1e-12 * after.rate);
}
END_TEST

/* Bounces of one speed, after a flight and a speed of 1. Returns how many are followed, up to 100,000. */
static int steady_bounces(double speed)
{
    ham_intervals intervals = after_first_event();
    const ham_function_state after = {.is_zero = 1, .rate = speed, .greatest_rate = 1};
    int count = 0;
    do
        ham_intervals_wait(&intervals, speed);
    while (++count < 100000 && ham_intervals_record_bounce(&intervals, &after, 1) == HAM_GOES_ON);
    return count;
}

START_TEST(steady_bounces_end_only_if_they_are_nearly_faint)
{
    ck_assert_int_eq(steady_bounces(1e-6), HAM_SLOW_HALVING);
    ck_assert_int_eq(steady_bounces(1e-5), 100000);
}
END_TEST

START_TEST(only_a_function_with_recent_and_like_intervals_shares_a_sequence)
{
    ham_intervals sequence = after_first_event(), other = after_first_event();
    bounce_after(&sequence, 1e-6);
    ck_assert(!ham_intervals_share(&sequence, &other));
    bounce_after(&other, 1);
    ck_assert(!ham_intervals_share(&sequence, &other));
    bounce_after(&other, 3e-6);
    ck_assert(ham_intervals_share(&sequence, &other));
    ham_intervals_wait(&other, 1);
    ck_assert(!ham_intervals_share(&sequence, &other));
}
END_TEST

/* Bounces that halve, under a gravity of 2, while another wall was struck this long before the first. Returns
 * the speed at which they become faint, or 0. */
static double faint_speed(double first, double longest, double other_age, double acceleration)
{
    ham_intervals of[2] = {after_first_event(), after_first_event()};
    const ham_zeno zeno = {of, longest};
    ham_intervals_wait(&of[1], other_age);
    for (int bounce = 0; ldexp(first, -bounce) > 1e-16; bounce++) {
        const double speed = ldexp(first, -bounce);
        const ham_function_state before = {.is_zero = 1, .rate = -speed, .greatest_rate = 1};
        ham_intervals_wait(&of[1], speed);
        ham_intervals_wait(&of[0], speed);
        if (ham_zeno_is_faint(&zeno, 2, 0, &before, acceleration))
            return speed;
        bounce_with_law_after(&of[0], 0);
    }
    return 0;
}

/* The height of a bounce is the square of its speed, over 4. */
START_TEST(only_short_nested_bounces_on_a_pressed_wall_end_early)
{
    const double speed = faint_speed(1e-3, 1, 0.5, -2);
    ck_assert(HAM_EPSILON < speed * speed && speed * speed <= 16 * HAM_EPSILON);
    ck_assert_double_eq(faint_speed(1e-3, 1, 0.5, 0), 0);
    ck_assert_double_eq(faint_speed(1e-3, 1, INFINITY, -2), 0);
    ck_assert_double_eq(faint_speed(1, 1, 0.5, -2), 0);
}
END_TEST

Suite *test_suite(void)
{
    return suite_of("zeno",
                    (const TTest *[]){a_geometric_sequence_ends_at_its_sum_in_any_unit,
                                      intervals_may_alternate, a_sequence_with_no_finite_sum_goes_on,
                                      intervals_like_an_inverse_square_converge_slowly,
                                      bounces_on_a_moving_wall_end_in_the_rounding_of_its_speed,
                                      steady_bounces_end_only_if_they_are_nearly_faint,
                                      only_a_function_with_recent_and_like_intervals_shares_a_sequence,
                                      only_short_nested_bounces_on_a_pressed_wall_end_early, NULL});
}
