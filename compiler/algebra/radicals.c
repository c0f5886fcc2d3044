/* Absolute values, roots and logarithms. Each is taken factor by factor: |u| is the product of the |f|^e, so
 * a root or logarithm of u >= 0 splits into those of the |f|, whatever their signs. A sign that is not known
 * becomes a generator, whose square is 1, and a question. Rational constants split into primes. */
#include "algebra/ring.h"

#include <stdlib.h>

enum { SMALL_PRIME_BITS = 16, MAX_FACTORED_BITS = 2000 };

static const expr *is_nonnegative(ring *r, const form *f)
{
    return expr_compare(r->pool, EXPR_LESS_EQUAL, expr_integer(r->pool, 0), form_expression(r, f));
}

static const generator *generator_of(const ring *r, int index, generator_kind kind)
{
    const int which = r->factors.items[index].generator;
    return which >= 0 && r->generators[which].kind == kind ? &r->generators[which] : NULL;
}

static const form *unit_of(ring *r, sign_set sign)
{
    return sign & SIGN_NEGATIVE ? form_ratio(r, -1, 1) : r->one;
}

static const form *unit_sign_of_factor(ring *r, int index)
{
    const form *value = r->factors.items[index].value;
    const sign_set sign = factor_sign(r, index);
    if (!signs_are_open(sign))
        return unit_of(r, sign);
    if (generator_of(r, index, GENERATOR_SIGN))
        return value;
    generator *g = ring_find_generator(r, GENERATOR_SIGN, value);
    if (g)
        return form_reduce(r, g->self);
    const expr *condition = is_nonnegative(r, value);
    const expr *meaning = expr_if(r->pool, condition, expr_integer(r->pool, 1), expr_integer(r->pool, -1));
    if (!(g = ring_add_generator(r, GENERATOR_SIGN, meaning, SIGN_NONZERO)))
        return r->one;
    g->arguments[0] = value;
    ring_set_rule(r, g, 2, r->one);
    ring_learn(r, form_mul(r, g->self, value), sign & SIGN_ZERO ? SIGN_NONNEGATIVE : SIGN_POSITIVE);
    ring_ask(r, condition, g);
    return g->self;
}

const form *form_unit_sign(ring *r, const form *f)
{
    const sign_set sign = form_sign(r, f);
    if (!signs_are_open(sign))
        return unit_of(r, sign);
    const factorization parts = form_factor(r, form_reduce(r, f));
    const form *unit = form_ratio(r, fmpq_sgn(parts.constant->top->content), 1);
    LIST_EACH (const factor_power, power, parts.powers)
        if (power->exponent % 2)
            unit = form_mul(r, unit, unit_sign_of_factor(r, power->factor));
    return unit;
}

static const form *absolute_factor(ring *r, int index)
{
    const form *unit = unit_sign_of_factor(r, index);
    return form_mul(r, unit, r->factors.items[index].value);
}

/* The order-th root of base >= 0. Roots of one base are powers of the finest. */
static const form *root_of(ring *r, const form *base, long order)
{
    generator *old = ring_find_generator(r, GENERATOR_ROOT, base);
    if (old && old->order % order == 0)
        return form_pow(r, form_reduce(r, old->self), old->order / order);
    const long finest = old ? old->order / (long)n_gcd((ulong)old->order, (ulong)order) * order : order;
    if (finest > RING_MAX_DEGREE)
        ring_fail(r, "a root's order is too high");
    const sign_set sign = form_sign(r, base) & SIGN_ZERO ? SIGN_NONNEGATIVE : SIGN_POSITIVE;
    const expr *meaning = expr_pow(r->pool, form_expression(r, base), expr_ratio(r->pool, 1, finest));
    generator *g = ring_add_generator(r, GENERATOR_ROOT, meaning, sign);
    if (!g)
        return r->one;
    g->arguments[0] = base;
    g->order = (int)finest;
    ring_set_rule(r, g, g->order, base);
    if (old) {
        old->is_replaced = true;
        ring_impose(r, form_sub(r, old->self, form_pow(r, g->self, finest / old->order)));
    }
    return form_pow(r, form_reduce(r, g->self), finest / order);
}

/* base^(times/order), for base >= 0. */
static const form *power_of(ring *r, const form *base, long times, long order)
{
    const long common = (long)n_gcd((ulong)labs(times), (ulong)order);
    if (common == order)
        return form_pow(r, base, times / order);
    return form_pow(r, root_of(r, base, order / common), times / common);
}

static const form *absolute_power(ring *r, int index, long times, long order)
{
    const generator *g = generator_of(r, index, GENERATOR_EXP);
    if (times % (2 * order) == 0)
        return form_pow(r, r->factors.items[index].value, times / order);
    if (g)
        return form_exp(r, form_mul(r, form_ratio(r, times, order), g->arguments[0]));
    if ((g = generator_of(r, index, GENERATOR_ROOT)))
        return power_of(r, form_reduce(r, g->arguments[0]), times, order * g->order);
    return generator_of(r, index, GENERATOR_SIGN) ? r->one
                                                  : power_of(r, absolute_factor(r, index), times, order);
}

typedef struct {
    const form *base;
    long exponent;
} number_power;
typedef LIST(number_power) number_powers;

/* The last base need not be prime. */
static void split_integer(ring *r, number_powers *powers, const fmpz_t integer, long direction)
{
    fmpz_factor_t primes;
    fmpq_t base;
    fmpz_factor_init(primes);
    fmpq_init(base);
    fmpz_abs(fmpq_numref(base), integer);
    if (fmpz_abs_fits_ui(integer))
        fmpz_factor(primes, fmpq_numref(base));
    else if (fmpz_bits(integer) <= MAX_FACTORED_BITS)
        fmpz_factor_smooth(primes, fmpq_numref(base), SMALL_PRIME_BITS, 0);
    else
        _fmpz_factor_append(primes, fmpq_numref(base), 1);
    for (slong i = 0; i < primes->num; i++) {
        fmpz_set(fmpq_numref(base), primes->p + i);
        LIST_PUSH(r->memory, *powers, (number_power){form_number(r, base), direction * (long)primes->exp[i]});
    }
    fmpq_clear(base);
    fmpz_factor_clear(primes);
}

static number_powers split_number(ring *r, const form *number)
{
    number_powers powers = {0};
    split_integer(r, &powers, fmpq_numref(number->top->content), 1);
    split_integer(r, &powers, fmpq_denref(number->top->content), -1);
    return powers;
}

static const form *root_of_number(ring *r, const form *number, long order)
{
    const number_powers primes = split_number(r, number);
    const form *root = r->one;
    LIST_EACH (const number_power, prime, primes)
        root = form_mul(r, root, power_of(r, prime->base, prime->exponent, order));
    return root;
}

/* The odd factors of unknown sign stay together under the root. Their product is >= 0 only where the other
 * factors are not zero, hence the provisos. */
static const form *root_of_product(ring *r, factorization parts, long order)
{
    const form *root = r->one, *inside = form_ratio(r, fmpq_sgn(parts.constant->top->content), 1);
    const form *open = NULL, *outside = r->one;
    LIST_EACH (const factor_power, power, parts.powers) {
        const form *value = r->factors.items[power->factor].value;
        const sign_set sign = factor_sign(r, power->factor);
        long times = power->exponent;
        if (times % 2 && signs_are_open(sign)) {
            inside = form_mul(r, inside, value);
            open = value;
            times--;
        } else {
            inside = times % 2 ? form_mul(r, inside, unit_of(r, sign)) : inside;
            outside = times > 0 ? form_mul_unreduced(r, outside, value) : outside;
        }
        root = form_mul(r, root, absolute_power(r, power->factor, times, order));
    }
    if (!open)
        return root;
    ring_provide_nonzero(r, outside);
    ring_learn(r, inside, SIGN_NONNEGATIVE);
    root = form_mul(r, root, root_of(r, inside, order));
    ring_ask(r, is_nonnegative(r, open), ring_find_generator(r, GENERATOR_ROOT, inside));
    return root;
}

const form *form_radical(ring *r, const form *f, long times, long order)
{
    f = form_reduce(r, f);
    if (form_is_zero(r, f))
        return form_pow(r, f, times);
    const factorization parts = form_factor(r, f);
    const form *root = root_of_product(r, parts, order);
    return form_pow(r, form_mul(r, root, root_of_number(r, parts.constant, order)), times);
}

const form *form_cube_root(ring *r, const form *f)
{
    f = form_reduce(r, f);
    if (form_is_zero(r, f))
        return f;
    const factorization parts = form_factor(r, f);
    const form *root = form_mul(r, form_unit_sign(r, f), root_of_number(r, parts.constant, 3));
    LIST_EACH (const factor_power, power, parts.powers)
        root = form_mul(r, root, absolute_power(r, power->factor, power->exponent, 3));
    return root;
}

const form *form_sqrt(ring *r, const form *f)
{
    ring_learn(r, f, SIGN_NONNEGATIVE);
    return form_radical(r, f, 1, 2);
}

static const form *logarithm_of(ring *r, const form *value)
{
    generator *g = ring_find_generator(r, GENERATOR_LOG, value);
    if (g)
        return form_reduce(r, g->self);
    const sign_set sign = form_sign(r, value);
    const expr *size = form_expression(r, sign & SIGN_POSITIVE ? value : form_neg(r, value));
    if (signs_are_open(sign))
        size = expr_call1(r->pool, CALL_ABS, size);
    const sign_set above_one = form_sign(r, form_sub(r, form_mul(r, value, value), r->one));
    if (!(g = ring_add_generator(r, GENERATOR_LOG, expr_call1(r->pool, CALL_LOG, size), above_one)))
        return r->one;
    g->arguments[0] = value;
    return g->self;
}

static const form *logarithm_of_factor(ring *r, int index)
{
    const generator *g = generator_of(r, index, GENERATOR_EXP);
    if (g)
        return g->arguments[0];
    if ((g = generator_of(r, index, GENERATOR_ROOT)))
        return form_mul(r, form_ratio(r, 1, g->order), form_log(r, g->arguments[0]));
    return generator_of(r, index, GENERATOR_SIGN) ? r->zero : logarithm_of(r, r->factors.items[index].value);
}

const form *form_log(ring *r, const form *f)
{
    ring_learn(r, f, SIGN_NONZERO);
    if (ring_has_stopped(r))
        return r->one;
    const factorization parts = form_factor(r, form_reduce(r, f));
    const number_powers primes = split_number(r, parts.constant);
    const form *sum = r->zero;
    LIST_EACH (const number_power, prime, primes)
        sum = form_add(r, sum, form_mul(r, form_ratio(r, prime->exponent, 1), logarithm_of(r, prime->base)));
    LIST_EACH (const factor_power, power, parts.powers)
        sum = form_add(r, sum,
                       form_mul(r, form_ratio(r, power->exponent, 1), logarithm_of_factor(r, power->factor)));
    return form_reduce(r, sum);
}
