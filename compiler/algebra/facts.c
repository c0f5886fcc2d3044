/* Signs of forms. Each irreducible factor keeps the signs that it may still have. They are narrowed by what
 * is learnt of it directly, by the signs of its terms, by an enclosure if it is a constant, and last by
 * combining the facts (farkas.c). A product's sign follows from its factors'. */
#include "algebra/enclose.h"
#include "algebra/ring.h"

#include <stdlib.h>

enum { MAX_SIGNED_TERMS = 4000, MAX_QUADRATIC_TERMS = 24, MAX_SIGN_DEPTH = 3, CONSTANT_PRECISION = 512 };

static bool is_settled(sign_set sign)
{
    return sign == SIGN_NEGATIVE || sign == SIGN_POSITIVE || sign == SIGN_ZERO || sign == SIGN_NONE;
}

static bool is_sine_or_cosine(const generator *g)
{
    return g->kind == GENERATOR_SIN || g->kind == GENERATOR_COS;
}

static const form *factor_value(const ring *r, int index)
{
    return r->factors.items[index].value;
}

sign_set term_sign(const ring *r, const form *f, slong place)
{
    ulong *exponents = memory_allocate((size_t)r->capacity, sizeof *exponents);
    fmpq_mpoly_get_term_exp_ui(exponents, f->top, place, r->context);
    sign_set sign = signs_of_integer(fmpq_sgn(f->top->content) * fmpz_sgn(f->top->zpoly->coeffs + place));
    for (int i = 0; i < r->count; i++)
        if (exponents[i])
            sign = signs_of_product(
                sign, signs_of_power(r->factors.items[r->generators[i].factor].sign, (long)exponents[i]));
    free(exponents);
    return sign;
}

static sign_set sum_of_term_signs(const ring *r, const form *polynomial)
{
    sign_set sign = SIGN_ZERO;
    for (slong t = 0; t < form_length(r, polynomial) && sign != SIGN_ANY; t++)
        sign = signs_of_sum(sign, term_sign(r, polynomial, t));
    return sign;
}

static sign_set sign_by_terms(ring *r, const form *polynomial)
{
    bool *is_here = memory_allocate((size_t)r->capacity, sizeof *is_here);
    form_mark_generators(r, polynomial, is_here);
    for (int i = 0; i < r->count; i++)
        if (is_here[i])
            factor_sign(r, r->generators[i].factor);
    free(is_here);
    return sum_of_term_signs(r, polynomial);
}

/* g^n = value tells where g vanishes, and for odd n its sign. */
static sign_set sign_by_rule(ring *r, const generator *g)
{
    const int degree = g->degree;
    const sign_set power = form_sign(r, g->value);
    return degree % 2 ? power : (power & SIGN_ZERO) | (power & SIGN_POSITIVE ? SIGN_NONZERO : 0);
}

/* With f = a g^2 + b g + c, 4 a f is a square plus this: 4 a c - b^2. NULL if f is not of that shape. */
const form *form_beyond_square(ring *r, const form *f, int index)
{
    if (form_length(r, f) > MAX_QUADRATIC_TERMS || form_degree(r, f, index) != 2)
        return NULL;
    const form *a = form_coefficient(r, f, index, 2), *b = form_coefficient(r, f, index, 1);
    if (form_is_zero(r, b) || form_length(r, a) > 1 || !signs_within(term_sign(r, a, 0), SIGN_NONZERO))
        return NULL;
    const form *product = form_mul(r, form_ratio(r, 4, 1), form_mul(r, a, form_coefficient(r, f, index, 0)));
    return form_sub(r, product, form_mul(r, b, b));
}

static sign_set sign_by_completing_square(ring *r, const form *f)
{
    for (int i = 0; i < r->count; i++) {
        const form *rest = form_beyond_square(r, f, i);
        if (rest)
            return signs_of_product(term_sign(r, form_coefficient(r, f, i, 2), 0),
                                    signs_of_sum(SIGN_NONNEGATIVE, form_sign(r, rest)));
    }
    return SIGN_ANY;
}

/* a + b g, where g^2 has a rule, has the sign of the term with the greater square. */
static sign_set sign_by_greater_term(ring *r, const form *f)
{
    int index = r->count - 1;
    while (index >= 0 && (r->generators[index].kind != GENERATOR_ROOT || form_degree(r, f, index) == 0))
        index--;
    if (index < 0 || r->generators[index].degree != 2 || form_length(r, f) > MAX_QUADRATIC_TERMS)
        return SIGN_ANY;
    const form *first = form_coefficient(r, f, index, 0), *second = form_sub(r, f, first);
    const sign_set excess = form_sign(r, form_mul(r, f, form_sub(r, first, second)));
    if (signs_are_open(excess))
        return SIGN_ANY;
    const sign_set greater = form_sign(r, excess & SIGN_NEGATIVE ? second : first);
    return excess & SIGN_ZERO ? greater | SIGN_ZERO : greater & SIGN_NONZERO;
}

static sign_set sign_by_shape(ring *r, const form *f)
{
    if (r->sign_depth == MAX_SIGN_DEPTH)
        return SIGN_ANY;
    r->sign_depth++;
    sign_set sign = sign_by_completing_square(r, f);
    if (signs_are_open(sign))
        sign &= sign_by_greater_term(r, f);
    r->sign_depth--;
    return sign;
}

static sign_set narrow(ring *r, int index, sign_set sign)
{
    r->factors.items[index].sign &= sign;
    if (r->factors.items[index].sign == SIGN_NONE)
        ring_set_empty(r);
    return r->factors.items[index].sign;
}

sign_set factor_sign(ring *r, int index)
{
    const factor known = r->factors.items[index];
    sign_set sign = known.sign;
    if (!is_settled(sign) && known.sign_version != r->version && !ring_has_stopped(r)) {
        r->factors.items[index].sign_version = r->version;
        if (known.generator < 0)
            sign = narrow(r, index, sign_by_terms(r, known.value));
        else if (r->generators[known.generator].degree)
            sign = narrow(r, index, sign_by_rule(r, &r->generators[known.generator]));
        if (!is_settled(sign) && form_is_constant(r, known.value))
            sign =
                narrow(r, index, constant_sign(r->pool, form_expression(r, known.value), CONSTANT_PRECISION));
        if (!is_settled(sign))
            sign = narrow(r, index, farkas_sign(r, known.value, sign));
        const generator *g = known.generator >= 0 ? &r->generators[known.generator] : NULL;
        if (!is_settled(sign) && !g)
            sign = narrow(r, index, sign_by_shape(r, known.value));
        else if (!is_settled(sign) && g && is_sine_or_cosine(g))
            sign = narrow(r, index, sine_sign_from_range(r, g));
    }
    return sign;
}

static sign_set sign_of_power(ring *r, factor_power power)
{
    return signs_of_power(factor_sign(r, power.factor), power.exponent);
}

static sign_set sign_of_polynomial(ring *r, const form *polynomial)
{
    sign_set sign = sign_by_terms(r, polynomial);
    if (is_settled(sign) || form_length(r, polynomial) > MAX_SIGNED_TERMS)
        return sign;
    const factorization parts = form_factor(r, polynomial);
    sign_set product = signs_of_integer(fmpq_sgn(parts.constant->top->content));
    LIST_EACH (const factor_power, power, parts.powers)
        product = signs_of_product(product, sign_of_power(r, *power));
    sign &= product;
    return is_settled(sign) || parts.powers.count <= 1 ? sign : farkas_sign(r, polynomial, sign);
}

sign_set form_sign(ring *r, const form *f)
{
    f = form_reduce(r, f);
    sign_set sign = sign_of_polynomial(r, form_top(r, f));
    for (int i = 0; i < f->count; i++)
        sign = signs_of_product(sign,
                                sign_of_power(r, (factor_power){f->below[i].factor, -f->below[i].exponent}));
    return ring_has_stopped(r) ? SIGN_ANY : sign;
}

/* ---- Learning ---- */

static void add_fact(ring *r, const form *polynomial, sign_set sign)
{
    const fact news = {sign & SIGN_NEGATIVE ? form_neg(r, polynomial) : polynomial, !(sign & SIGN_ZERO)};
    LIST_EACH (fact, old, r->facts)
        if (fmpq_mpoly_equal(old->value->top, news.value->top, r->context)) {
            r->version += news.is_strict && !old->is_strict;
            old->is_strict |= news.is_strict;
            return;
        }
    LIST_PUSH(r->memory, r->facts, news);
    r->version++;
}

static void learn_of_factor(ring *r, int index, sign_set sign)
{
    const sign_set before = r->factors.items[index].sign;
    sign = narrow(r, index, sign);
    r->version += sign != before;
    if (sign == SIGN_ZERO)
        ring_impose(r, factor_value(r, index));
    else if (!signs_are_open(sign) && (sign != before || r->factors.items[index].generator < 0))
        add_fact(r, factor_value(r, index), sign);
}

/* Every condition passes this way, so only a denominator gets the dearer tests. */
static sign_set evident_sign(ring *r, factor_power power)
{
    const sign_set sign =
        r->factors.items[power.factor].sign & sum_of_term_signs(r, factor_value(r, power.factor));
    return power.exponent < 0 && signs_are_open(sign) ? sign_of_power(r, power)
                                                      : signs_of_power(sign, power.exponent);
}

/* Divides out the factors whose sign is strict, so that what is left says as much as it can. */
static void learn_of_product(ring *r, factorization parts, sign_set sign)
{
    sign = signs_of_product(sign, signs_of_integer(fmpq_sgn(parts.constant->top->content)));
    const form *rest = r->one;
    int open = 0, last = -1;
    LIST_EACH (const factor_power, power, parts.powers) {
        const sign_set known = evident_sign(r, *power);
        if (known == SIGN_POSITIVE || known == SIGN_NEGATIVE) {
            sign = signs_of_product(sign, known);
            continue;
        }
        const int times = power->exponent % 2 ? 1 : 2;
        for (int i = 0; i < times; i++)
            rest = form_mul_unreduced(r, rest, factor_value(r, power->factor));
        open += times;
        last = power->factor;
    }
    if (open == 0 && !(sign & SIGN_POSITIVE))
        ring_set_empty(r);
    else if (open == 1)
        learn_of_factor(r, last, sign);
    else if (open > 1 && !signs_are_open(sign))
        add_fact(r, rest, sign);
}

void ring_learn(ring *r, const form *f, sign_set sign)
{
    f = form_reduce(r, f);
    if (form_is_zero(r, f) && !(sign & SIGN_ZERO))
        ring_set_empty(r);
    if (ring_has_stopped(r) || form_is_zero(r, f) || sign == SIGN_ANY)
        return;
    if (sign == SIGN_ZERO) {
        ring_impose(r, f);
        return;
    }
    const factorization parts = form_factor(r, f);
    LIST_EACH (const factor_power, power, parts.powers)
        if (power->exponent < 0 || !(sign & SIGN_ZERO))
            learn_of_factor(r, power->factor, SIGN_NONZERO);
    if (sign != SIGN_NONZERO)
        learn_of_product(r, parts, sign);
}

void ring_provide_nonzero(ring *r, const form *f)
{
    f = form_reduce(r, f);
    const factorization parts = form_factor(r, form_top(r, f));
    LIST_EACH (const factor_power, power, parts.powers) {
        if (signs_within(factor_sign(r, power->factor), SIGN_NONZERO))
            continue;
        const expr *value = form_expression(r, factor_value(r, power->factor));
        LIST_PUSH(r->memory, r->provisos,
                  expr_compare(r->pool, EXPR_NOT_EQUAL, value, expr_integer(r->pool, 0)));
        learn_of_factor(r, power->factor, SIGN_NONZERO);
    }
}

void ring_tighten(ring *r)
{
    for (int i = 0; i < r->count && !ring_has_stopped(r); i++)
        if (is_sine_or_cosine(&r->generators[i]))
            narrow(r, r->generators[i].factor, sine_sign_from_range(r, &r->generators[i]));
    for (int i = 0; i < r->assumed_facts && !ring_has_stopped(r); i++) {
        const fact each = r->facts.items[i];
        const form *value = form_reduce(r, each.value);
        sign_set sign = (each.is_strict ? SIGN_POSITIVE : SIGN_NONNEGATIVE) & form_sign(r, value);
        if (value->count == 0 && sign != SIGN_NONE)
            sign &= sign_by_shape(r, value) &
                    farkas_sign(r, value, sign == SIGN_POSITIVE ? SIGN_NONNEGATIVE : sign);
        if (sign == SIGN_NONE)
            ring_set_empty(r);
        else if (sign == SIGN_ZERO)
            ring_impose(r, value);
    }
}
