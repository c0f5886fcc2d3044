/* In a plane, the direction of a slip s is s/|s|. That has no series where sliding begins, and its equation
 * is stiff while s is small. So the force first opposes s + b. The bias b starts the way that the force last
 * pushed against, and *spins* at the rate at which that last turned. This is exact as long as b keeps to the
 * true direction. Otherwise s is wrong by |b| times the angle by which it misses. A step ends before that
 * error exceeds the tolerance. A greater bias allows longer steps, so it is doubled while they are short and
 * the error is far below. It is dropped once s has outgrown it. */
#include "contact/slip_plane.h"

#include "contact/friction.h"
#include "contact/slip.h"

/* At a point that is this long after the start of the step. */
static void find_direction_after(const ham_rough *rough, int friction, const ham_point *at, ham_real duration,
                                 ham_real *direction)
{
    const ham_slip *own = &rough->slips[friction];
    const ham_real across[2] = {-own->direction[1], own->direction[0]};
    ham_real slip[2];
    const ham_real rounding = ham_slip_evaluate(rough, friction, at, slip);
    ham_add(slip, own->direction, own->bias, 2);
    ham_add(slip, across, own->bias * own->spin * duration, 2);
    const ham_real length = ham_length(slip, 2);
    for (int i = 0; i < 2 && (ham_slip_is_biased(own) || length > rounding); i++)
        direction[i] = slip[i] / length;
}

static void find_direction(const ham_rough *rough, int friction, const ham_point *at, ham_real *direction)
{
    find_direction_after(rough, friction, at, ham_abs(at->t - rough->slips[friction].start), direction);
}

/* Below this, the rounding of the slip would turn the direction, or its square would underflow. */
static ham_real least_bias(const ham_rough *rough, int friction)
{
    ham_real slip[2];
    return ham_slip_evaluate(rough, friction, &rough->state->at, slip) / (HAM_LENIENCE * HAM_HALF_DIGITS) +
           HAM_LENIENCE * HAM_LENIENCE * rough->slips[friction].least_rounding +
           HAM_MATH(sqrt)(HAM_UNDERFLOW);
}

/* The error of this bias in a step up to s, in which it misses the direction by this angle. At most 1 is
 * allowed.
 *
 * The error is compared with the greatest slip so far. A first slip has none, so it takes what the forces do
 * to it in the time that they take to change. That time shows in how fast the direction turns, and how slowly
 * the slip grows. */
static ham_real bias_error(const ham_slip *own, const ham_step *step, ham_real s, ham_real bias,
                           ham_real miss)
{
    const ham_real duration = ham_step_duration(step, s), age = own->age + duration;
    const ham_real turn = ham_abs(own->spin) * duration + ham_abs(miss);
    const ham_real time = ham_min(duration / turn, own->push * age / ham_length(own->slip, 2) * age);
    const ham_real scale =
        ham_max(own->least_rounding / HAM_ROUNDING, own->is_nascent ? own->push * time : 0);
    return (bias * ham_abs(miss) - own->rounding) / (HAM_BIAS_ALLOWANCE * ham_step_accuracy(step) * scale);
}

/* The spin after a step in which the direction has turned by this angle. A turn that is too small to matter
 * may be only the shaking of other biases. And in a step that is short for its bias, the direction has only
 * followed that. Either would make the spin feed on itself. */
static ham_real next_spin(const ham_slip *own, const ham_step *step, ham_real s, ham_real turn)
{
    const ham_real duration = ham_step_duration(step, s);
    const ham_real error = bias_error(own, step, s, ham_max(own->bias, ham_length(own->slip, 2)), turn);
    const int has_settled = HAM_LENIENCE * own->push * duration > own->bias;
    return HAM_LENIENCE * HAM_LENIENCE * error > 1 && has_settled ? turn / duration : 0;
}

/* A bias beyond what the forces do to the slip in a step would make that step no longer. */
static void follow_direction(const ham_rough *rough, int friction, const ham_step *step, const ham_real *rate,
                             int is_dying)
{
    ham_slip *own = &rough->slips[friction];
    const ham_real s = step->to.s - step->from, duration = ham_step_duration(step, s);
    const ham_real speed = ham_length(own->slip, 2);
    ham_real direction[2] = {own->direction[0], own->direction[1]};
    find_direction_after(rough, friction, &rough->state->at, duration, direction);
    const ham_real turn = own->direction[0] * direction[1] - own->direction[1] * direction[0];
    const ham_real error = bias_error(own, step, s, ham_max(own->bias, speed), turn - own->spin * duration);
    ham_copy(own->direction, direction, 2);
    own->start = rough->state->at.t;
    own->age += duration;
    if (!(s > 0))
        return;
    /* A bias that is at its least cannot be halved, so nothing would damp a spin that overshoots. */
    const ham_real least = speed < HAM_BLUR_RANGE * own->rounding ? least_bias(rough, friction) : 0;
    own->spin = own->bias < 2 * least ? 0 : next_spin(own, step, s, turn);
    ham_real bias = HAM_LENIENCE * error > 1 ? own->bias / 2 : own->bias;
    const ham_real growth = ham_dot(rate, direction, 0, 2) * s;
    const int is_slow = HAM_LENIENCE * ham_abs(growth) < speed + own->rounding;
    if (HAM_LENIENCE * HAM_LENIENCE * error < 1 && is_slow)
        bias = 2 * ham_max(bias, speed);
    bias = ham_min(bias, own->push * duration);
    if (!is_dying || bias > 0)
        bias = ham_max(bias, least);
    own->bias = bias > ham_dot(own->slip, direction, 0, 2) ? bias : 0;
    if (own->bias == 0)
        own->is_nascent = HAM_LENIENCE * growth * own->age > speed * duration;
}

/* The first bias is what the forces do to the slip in next to no time. */
static void begin_bias(const ham_rough *rough, int friction)
{
    ham_slip *own = &rough->slips[friction];
    own->age = own->spin = 0;
    own->is_nascent = 1;
    own->bias =
        ham_max(HAM_EPSILON * HAM_HALF_DIGITS * rough->own->unit * own->push, least_bias(rough, friction));
}

static void bound_bias_error(const ham_rough *rough, int friction, const ham_step *step, ham_limit *limit)
{
    const ham_slip *own = &rough->slips[friction];
    const ham_real *direction = rough->problem.cones[friction].direction;
    const int order = step->jets->order,
              row = ham_model_of(rough->state)->nstate + ham_slip_function(rough, friction, 0);
    ham_real *across = rough->polynomials, s = limit->s;
    ham_clear(across, order + 1);
    for (int i = 0; i < 2; i++) {
        const ham_real *slip = ham_step_row(step, row + i);
        ham_add(across, slip, i == 0 ? -direction[1] : direction[0], order + 1);
        ham_add(across + 1, slip, -direction[i] * own->spin * ham_step_duration(step, 1), order);
    }
    for (int count = 0; count < HAM_MOST_HALVINGS && s > 0; count++, s /= 2) {
        const ham_real drift = ham_abs(ham_poly_value(across + 1, order - 1, s)) * s;
        if (!(bias_error(own, step, s, own->bias, drift / own->bias) > 1))
            break;
    }
    if (s < limit->s)
        *limit = ham_limit_at(s, HAM_BY_ACCURACY, -1);
}

const struct ham_plane_law ham_slips_in_planes = {find_direction, begin_bias, follow_direction,
                                                  bound_bias_error, ham_friction_follow_in_plane};
