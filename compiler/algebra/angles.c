/* Sines and cosines, as rotations that multiply when angles add, and the inverse functions, all as atan2. */
#include "algebra/ring.h"

#include <stdlib.h>

enum { PI_SCALE = 1000000000 };
static const long pi_rounded_down = 3141592653;

const form *ring_pi(ring *r)
{
    for (const generator *g = r->generators; g < r->generators + r->count; g++)
        if (g->kind == GENERATOR_PI)
            return g->self;
    const generator *g = ring_add_generator(r, GENERATOR_PI, expr_pi(r->pool), SIGN_POSITIVE);
    if (!g)
        return r->one;
    ring_learn(r, form_sub(r, g->self, form_ratio(r, pi_rounded_down, PI_SCALE)), SIGN_POSITIVE);
    ring_learn(r, form_sub(r, g->self, form_ratio(r, pi_rounded_down + 1, PI_SCALE)), SIGN_NEGATIVE);
    return g->self;
}

/* angle - quarters * pi/2 */
static const form *less_quarters(ring *r, const form *angle, long quarters)
{
    return quarters ? form_sub(r, angle, form_mul(r, form_ratio(r, quarters, 2), ring_pi(r))) : angle;
}

sign_set form_between_quarters(ring *r, const form *angle, long from, long to)
{
    const sign_set above = form_sign(r, less_quarters(r, angle, from));
    if (above & SIGN_NEGATIVE)
        return SIGN_ANY;
    const sign_set below = form_sign(r, less_quarters(r, angle, to));
    return below & SIGN_POSITIVE ? SIGN_ANY : SIGN_POSITIVE | ((above | below) & SIGN_ZERO);
}

static bool is_bounded_by_facts(const ring *r, const form *angle)
{
    bool *is_here = ARENA_NEW(r->memory, bool, 2 * r->capacity), *is_in_facts = is_here + r->capacity;
    form_mark_generators(r, angle, is_here);
    LIST_EACH (const fact, each, r->facts)
        form_mark_generators(r, each->value, is_in_facts);
    for (int i = 0; i < r->count; i++)
        if (is_here[i] && !is_in_facts[i])
            return false;
    return true;
}

/* The sign of a sine (first = 0) or a cosine (first = -1), if the angle stays within one half turn. */
static sign_set sign_from_range(ring *r, const form *angle, long first)
{
    sign_set sign = SIGN_ANY;
    for (long turn = -1; turn <= 1 && sign == SIGN_ANY; turn++) {
        sign = form_between_quarters(r, angle, first + 2 * turn, first + 2 * turn + 2);
        sign = turn ? signs_negated(sign) : sign;
    }
    return sign;
}

sign_set sine_sign_from_range(ring *r, const generator *g)
{
    const form *angle = form_reduce(r, g->arguments[0]);
    return is_bounded_by_facts(r, angle) ? sign_from_range(r, angle, g->kind == GENERATOR_SIN ? 0 : -1)
                                         : SIGN_ANY;
}

generator *ring_add_sine(ring *r, const form *argument)
{
    const expr *angle = form_expression(r, argument);
    generator *sine = ring_add_generator(r, GENERATOR_SIN, expr_call1(r->pool, CALL_SIN, angle), SIGN_ANY);
    generator *cosine = ring_add_generator(r, GENERATOR_COS, expr_call1(r->pool, CALL_COS, angle), SIGN_ANY);
    if (!sine || !cosine)
        return NULL;
    sine->arguments[0] = cosine->arguments[0] = argument;
    ring_set_rule(r, cosine, 2, form_sub(r, r->one, form_mul(r, sine->self, sine->self)));
    for (const generator *g = sine; g <= cosine; g++) {
        LIST_PUSH(r->memory, r->facts, (fact){form_add(r, r->one, g->self), false});
        LIST_PUSH(r->memory, r->facts, (fact){form_sub(r, r->one, g->self), false});
    }
    return sine;
}

static rotation rotation_mul(ring *r, rotation a, rotation b)
{
    return (rotation){form_sub(r, form_mul(r, a.cos, b.cos), form_mul(r, a.sin, b.sin)),
                      form_add(r, form_mul(r, a.sin, b.cos), form_mul(r, a.cos, b.sin))};
}

rotation rotation_pow(ring *r, rotation turn, long times)
{
    if (times < 0)
        return rotation_pow(r, (rotation){turn.cos, form_neg(r, turn.sin)}, -times);
    if (times <= 1)
        return times ? turn : (rotation){r->one, r->zero};
    const rotation half = rotation_pow(r, turn, times / 2), twice = rotation_mul(r, half, half);
    return times % 2 ? rotation_mul(r, twice, turn) : twice;
}

/* ---- Rational multiples of pi ---- */

/* cos(times * a), from cos(a). */
static const form *chebyshev(ring *r, const form *cosine, long times)
{
    const form *before = cosine, *now = r->one, *twice = form_add(r, cosine, cosine);
    for (long i = 0; i < labs(times); i++) {
        const form *next = form_sub(r, form_mul(r, twice, now), before);
        before = now;
        now = next;
    }
    return now;
}

static const form *root_of_integer(ring *r, long integer)
{
    return form_radical(r, form_ratio(r, integer, 1), 1, 2);
}

/* cos(pi/parts) in square roots of integers, or NULL. */
static const form *cosine_in_radicals(ring *r, long parts)
{
    switch (parts) {
    case 1:
        return form_ratio(r, -1, 1);
    case 2:
        return r->zero;
    case 3:
        return form_ratio(r, 1, 2);
    case 4:
    case 6:
        return form_mul(r, form_ratio(r, 1, 2), root_of_integer(r, parts / 2));
    case 5:
        return form_mul(r, form_ratio(r, 1, 4), form_add(r, r->one, root_of_integer(r, 5)));
    case 12:
        return form_mul(r, form_ratio(r, 1, 4), form_add(r, root_of_integer(r, 2), root_of_integer(r, 6)));
    default:
        return NULL;
    }
}

/* A generator for cos(pi/parts), tied to coarser ones and to radicals by the multiples of its angle. */
static const form *cosine_generator(ring *r, long parts)
{
    const int earlier = r->count;
    for (const generator *g = r->generators; g < r->generators + earlier; g++)
        if (g->kind == GENERATOR_COS_PI && g->order % parts == 0)
            return chebyshev(r, g->self, g->order / parts);
    const expr *angle = expr_div(r->pool, expr_pi(r->pool), expr_integer(r->pool, parts));
    generator *g =
        ring_add_generator(r, GENERATOR_COS_PI, expr_call1(r->pool, CALL_COS, angle), SIGN_POSITIVE);
    if (!g)
        return r->one;
    g->order = (int)parts;
    ring_impose(r, form_add(r, chebyshev(r, g->self, parts), r->one));
    for (long coarse = 4; coarse <= 6; coarse++)
        if (parts % coarse == 0)
            ring_impose(r, form_sub(r, chebyshev(r, g->self, parts / coarse), cosine_in_radicals(r, coarse)));
    for (const generator *old = r->generators; old < r->generators + earlier; old++)
        if (old->kind == GENERATOR_COS_PI && parts % old->order == 0)
            ring_impose(r, form_sub(r, chebyshev(r, g->self, parts / old->order), old->self));
    return g->self;
}

/* cos(pi * times/parts) */
static const form *cosine_of_fraction(ring *r, long times, long parts)
{
    const long common = (long)n_gcd((ulong)labs(times), (ulong)parts);
    times /= common;
    parts /= common;
    const form *cosine = cosine_in_radicals(r, parts);
    return chebyshev(r, cosine ? cosine : cosine_generator(r, parts), times % (2 * parts));
}

/* ---- Angles that are given by a point ---- */

static rotation rotation_to_point(ring *r, const generator *angle, long parts)
{
    const form *y = angle->arguments[0], *x = angle->arguments[1];
    const form *square = form_add(r, form_mul(r, x, x), form_mul(r, y, y));
    ring_learn(r, square, SIGN_POSITIVE);
    const form *inverse = form_radical(r, square, -1, 2);
    const rotation whole = {form_mul(r, x, inverse), form_mul(r, y, inverse)};
    if (parts == 1)
        return whole;

    /* Half of an angle in (-pi, pi]. The cosine vanishes at pi, which a proviso sets aside. */
    const form *half = form_ratio(r, 1, 2),
               *cosine_squared = form_mul(r, half, form_add(r, r->one, whole.cos));
    if (form_sign(r, x) & SIGN_NEGATIVE)
        ring_provide_nonzero(r, cosine_squared);
    ring_learn(r, cosine_squared, SIGN_POSITIVE);
    const form *cosine = form_radical(r, cosine_squared, 1, 2);
    return (rotation){cosine, form_div(r, form_mul(r, half, whole.sin), cosine)};
}

static rotation rotation_by(ring *r, multiple term)
{
    if (term.of->kind == GENERATOR_PI) {
        const form *sine = cosine_of_fraction(r, term.parts - 2 * term.times, 2 * term.parts);
        return (rotation){cosine_of_fraction(r, term.times, term.parts), sine};
    }
    if (term.of->kind == GENERATOR_ANGLE)
        return rotation_pow(r, rotation_to_point(r, term.of, term.parts), term.times);
    return rotation_pow(r, (rotation){term.of[1].self, term.of->self}, term.times);
}

rotation form_rotation(ring *r, const form *angle)
{
    const multiple_list sum = ring_decompose(r, GENERATOR_SIN, angle);
    rotation turn = {r->one, r->zero};
    LIST_EACH (const multiple, term, sum)
        turn = rotation_mul(r, turn, rotation_by(r, *term));
    return (rotation){form_reduce(r, turn.cos), form_reduce(r, turn.sin)};
}

static void ask_sign(ring *r, const form *f, const generator *about)
{
    const expr *zero = expr_integer(r->pool, 0), *value = form_expression(r, f);
    ring_ask(r, expr_compare(r->pool, EXPR_LESS, value, zero), about);
    ring_ask(r, expr_compare(r->pool, EXPR_LESS, zero, value), about);
}

static void learn_quadrant(ring *r, const form *angle, sign_set y, sign_set x)
{
    const sign_set right_of_axis = x & SIGN_NEGATIVE ? SIGN_ANY : x | SIGN_POSITIVE;
    ring_learn(r, less_quarters(r, angle, 2), y & SIGN_ZERO ? SIGN_NONPOSITIVE : SIGN_NEGATIVE);
    ring_learn(r, less_quarters(r, angle, -2), SIGN_POSITIVE);
    ring_learn(r, angle, y | (y & SIGN_ZERO && x & SIGN_NEGATIVE ? SIGN_POSITIVE : 0));
    ring_learn(r, less_quarters(r, angle, 1),
               y & SIGN_NEGATIVE ? signs_negated(right_of_axis) : signs_negated(x));
    ring_learn(r, less_quarters(r, angle, -1), y == SIGN_NEGATIVE ? x : right_of_axis);
}

const form *form_atan2(ring *r, const form *y, const form *x)
{
    const sign_set y_sign = form_sign(r, y), x_sign = form_sign(r, x);
    if (y_sign == SIGN_ZERO || x_sign == SIGN_ZERO) {
        const form *other = y_sign == SIGN_ZERO ? x : y;
        ring_learn(r, other, SIGN_NONZERO);
        const form *unit = form_unit_sign(r, other), *quarter = form_mul(r, form_ratio(r, 1, 2), ring_pi(r));
        return form_mul(r, quarter, y_sign == SIGN_ZERO ? form_sub(r, r->one, unit) : unit);
    }
    const bool is_odd = !(x_sign & SIGN_NEGATIVE) || !(y_sign & SIGN_ZERO);
    for (int i = 0; i < r->count; i++) {
        const generator *g = &r->generators[i];
        if (g->kind != GENERATOR_ANGLE || !form_equal(r, g->arguments[1], x))
            continue;
        if (form_equal(r, g->arguments[0], y))
            return g->self;
        if (is_odd && form_equal(r, g->arguments[0], form_neg(r, y)))
            return form_neg(r, g->self);
    }
    const expr *rise = form_expression(r, y), *run = form_expression(r, x);
    const expr *meaning =
        expr_is_one(run) ? expr_call1(r->pool, CALL_ATAN, rise) : expr_call2(r->pool, CALL_ATAN2, rise, run);
    generator *g = ring_add_generator(r, GENERATOR_ANGLE, meaning, SIGN_ANY);
    if (!g)
        return r->one;
    g->arguments[0] = y;
    g->arguments[1] = x;
    learn_quadrant(r, g->self, y_sign, x_sign);
    ask_sign(r, y, g);
    ask_sign(r, x, g);
    return g->self;
}
