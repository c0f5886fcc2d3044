/* Showing that an expression is zero. Its normal form may be. If not, one of its factors may still vanish for
 * a reason that needs signs: two square roots with equal squares, logarithms whose exponential is 1, or
 * angles whose sum is a whole number of turns and less than one. */
#include "algebra/ring.h"

enum { MAX_EXAMINED_TERMS = 400 };

static void ask_sides(ring *r, const form *f)
{
    const expr *zero = expr_integer(r->pool, 0);
    if (form_is_zero(r, f))
        return;
    const factorization parts = form_factor(r, f);
    LIST_EACH (const factor_power, power, parts.powers)
        if (power->exponent % 2 && signs_are_open(factor_sign(r, power->factor))) {
            const expr *value = form_expression(r, r->factors.items[power->factor].value);
            ring_ask(r, expr_compare(r->pool, EXPR_LESS_EQUAL, zero, value), NULL);
        }
}

/* a + b g is zero if a^2 = (b g)^2 and the two do not have the same sign. */
static bool cancels_its_conjugate(ring *r, const form *f, int index)
{
    const generator *g = &r->generators[index];
    const form *a = form_coefficient(r, f, index, 0), *b = form_coefficient(r, f, index, 1);
    const form *second = form_mul(r, b, g->self);
    if (g->degree != 2 || form_degree(r, f, index) != 1 ||
        !form_equal(r, form_mul(r, a, a), form_mul(r, second, second)))
        return false;
    const sign_set sign =
        signs_of_product(form_sign(r, a), signs_of_product(form_sign(r, b), form_sign(r, g->self)));
    if (signs_within(sign, SIGN_NONPOSITIVE))
        return true;
    ask_sides(r, second);
    ask_sides(r, a);
    return false;
}

/* f, scaled so that the generators of this kind have coprime integer coefficients; NULL if it has none, or
 * they enter it in another way. */
static const form *integer_combination(ring *r, const form *f, generator_kind kind)
{
    fmpq_t divisor, weight;
    fmpq_init(divisor);
    fmpq_init(weight);
    bool is_linear = true;
    for (int i = 0; i < r->count && is_linear; i++)
        if (r->generators[i].kind == kind && form_degree(r, f, i) > 0) {
            is_linear = form_degree(r, f, i) == 1 && form_get_number(r, form_coefficient(r, f, i, 1), weight);
            fmpq_gcd(divisor, divisor, weight);
        }
    const form *scaled = is_linear && !fmpq_is_zero(divisor) ? form_div(r, f, form_number(r, divisor)) : NULL;
    fmpq_clear(divisor);
    fmpq_clear(weight);
    return scaled;
}

static bool is_vanishing_angle(ring *r, const form *angle)
{
    const rotation turn = form_rotation(r, angle);
    if (!form_is_zero(r, turn.sin))
        return false;
    const long quarters = form_sign(r, turn.cos) == SIGN_POSITIVE ? 4 : 2;
    return form_between_quarters(r, angle, -quarters, quarters) == SIGN_POSITIVE;
}

static bool is_vanishing_factor(ring *r, const form *f)
{
    for (int i = r->count - 1; i >= 0; i--)
        if (r->generators[i].degree == 2 && cancels_its_conjugate(r, f, i))
            return true;
    const form *logarithm = integer_combination(r, f, GENERATOR_LOG);
    if (logarithm && form_equal(r, form_exp(r, logarithm), r->one))
        return true;
    const form *angle = integer_combination(r, f, GENERATOR_ANGLE);
    return angle && is_vanishing_angle(r, angle);
}

static bool vanishes_by_signs(ring *r, const form *f)
{
    if (form_length(r, f) > MAX_EXAMINED_TERMS)
        return false;
    r->is_narrowed = true;
    const factorization parts = form_factor(r, f);
    LIST_EACH (const factor_power, power, parts.powers)
        if (is_vanishing_factor(r, r->factors.items[power->factor].value))
            return true;
    return form_sign(r, f) == SIGN_ZERO;
}

bool ring_shows_zero(ring *r, const expr *f, const form **residual)
{
    form_list divisors = {0};
    const form *top = form_top(r, ring_normalize(r, f));
    *residual = top = form_top(r, ring_solve_blocks(r, top, &divisors));
    if (ring_has_stopped(r) || form_is_zero(r, top))
        return !r->failure;
    if (!vanishes_by_signs(r, top))
        return r->is_empty;
    LIST_EACH (const form *, divisor, divisors)
        ring_provide_nonzero(r, *divisor);
    return !r->failure;
}
