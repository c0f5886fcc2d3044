/* Arithmetic on forms. Denominators stay factored, so a common one is found by comparing exponents and
 * cancelling is trial division: no greatest common divisor is ever taken. A numerator is factored only when
 * it is inverted. */
#include "algebra/ring.h"

#include <stdlib.h>

enum { MAX_EXPONENT = 1 << 24, MAX_COEFFICIENT_BITS = 1 << 20 };
static const double max_pairs = 2e9; /* of terms, in one product */

const form *form_number(ring *r, const fmpq_t value)
{
    form *f = form_new(r, 0);
    fmpq_mpoly_set_fmpq(f->top, value, r->context);
    return form_finish(r, f);
}

const form *form_ratio(ring *r, long numerator, long denominator)
{
    form *f = form_new(r, 0);
    fmpq_mpoly_set_si(f->top, numerator, r->context);
    fmpq_mpoly_scalar_div_si(f->top, f->top, denominator, r->context);
    return form_finish(r, f);
}

const form *form_polynomial(ring *r, const fmpq_mpoly_t value)
{
    form *f = form_new(r, 0);
    fmpq_mpoly_set(f->top, value, r->context);
    return form_finish(r, f);
}

const form *form_top(ring *r, const form *f)
{
    return f->count ? form_polynomial(r, f->top) : f;
}

void ring_spend(ring *r, const fmpq_mpoly_t a, const fmpq_mpoly_t b)
{
    const double pairs = (double)a->zpoly->length * (double)b->zpoly->length;
    r->work_left -= pairs;
    if (r->work_left < 0 || pairs > max_pairs)
        ring_fail(r, "the normal form is too large");
    if (fmpq_height_bits(a->content) + fmpq_height_bits(b->content) > MAX_COEFFICIENT_BITS)
        ring_fail(r, "a coefficient is too large");
}

static void multiply(ring *r, fmpq_mpoly_t product, const fmpq_mpoly_t a, const fmpq_mpoly_t b)
{
    ring_spend(r, a, b);
    if (!r->failure)
        fmpq_mpoly_mul(product, a, b, r->context);
}

static int exponent_in(const form *f, int index)
{
    for (int i = 0; i < f->count; i++)
        if (f->below[i].factor == index)
            return f->below[i].exponent;
    return 0;
}

/* The numerator of `part` over the denominator of `whole`, a multiple of its own. Only the result's numerator
 * counts. */
static const form *top_over(ring *r, const form *part, const form *whole)
{
    fmpq_mpoly_t missing, power;
    fmpq_mpoly_init(missing, r->context);
    fmpq_mpoly_init(power, r->context);
    fmpq_mpoly_one(missing, r->context);
    for (int i = 0; i < whole->count; i++) {
        const factor *each = &r->factors.items[whole->below[i].factor];
        int times = whole->below[i].exponent - exponent_in(part, whole->below[i].factor);
        if (times > 0 && each->generator >= 0) {
            fmpq_mpoly_pow_ui(power, each->value->top, (ulong)times, r->context);
            multiply(r, missing, missing, power);
            continue;
        }
        for (; times > 0 && !r->failure; times--)
            multiply(r, missing, missing, each->value->top);
    }
    form *top = fmpq_mpoly_is_one(missing, r->context) ? NULL : form_new(r, 0);
    if (top)
        multiply(r, top->top, part->top, missing);
    fmpq_mpoly_clear(missing, r->context);
    fmpq_mpoly_clear(power, r->context);
    return top ? form_finish(r, top) : part;
}

const form *form_bottom(ring *r, const form *f)
{
    return top_over(r, r->one, f);
}

/* Zero over the product of the two denominators, or over their least common multiple. */
static form *over_both(ring *r, const form *a, const form *b, bool is_product)
{
    form *f = form_new(r, a->count + b->count);
    for (int i = 0, j = 0; i < a->count || j < b->count;) {
        const bool in_a = j == b->count || (i < a->count && a->below[i].factor <= b->below[j].factor);
        const int index = in_a ? a->below[i].factor : b->below[j].factor;
        const int first = in_a ? a->below[i++].exponent : 0;
        const int second = j < b->count && b->below[j].factor == index ? b->below[j++].exponent : 0;
        if (first + second > MAX_EXPONENT)
            ring_fail(r, "a degree is too high");
        f->below[f->count++] = (factor_power){index, is_product ? first + second : FLINT_MAX(first, second)};
    }
    return f;
}

const form *form_inverse_bottom(ring *r, const form *f)
{
    form *inverse = over_both(r, f, r->one, true);
    fmpq_mpoly_one(inverse->top, r->context);
    return form_finish(r, inverse);
}

/* All the generators in a denominator cancel in one division. */
static void cancel_generators(ring *r, form *f)
{
    ulong *shared = memory_allocate(2 * (size_t)r->capacity, sizeof *shared), *taken = shared + r->capacity;
    fmpq_mpoly_t monomial;
    fmpq_mpoly_init(monomial, r->context);
    fmpq_mpoly_term_content(monomial, f->top, r->context);
    fmpq_mpoly_get_term_exp_ui(shared, monomial, 0, r->context);
    for (factor_power *power = f->below; power < f->below + f->count; power++) {
        const int index = r->factors.items[power->factor].generator;
        if (index >= 0) {
            taken[index] = FLINT_MIN(shared[index], (ulong)power->exponent);
            power->exponent -= (int)taken[index];
        }
    }
    fmpq_mpoly_set_term_exp_ui(monomial, 0, taken, r->context);
    if (!fmpq_mpoly_is_one(monomial, r->context))
        fmpq_mpoly_div(f->top, f->top, monomial, r->context);
    fmpq_mpoly_clear(monomial, r->context);
    free(shared);
}

static const form *cancel_and_finish(ring *r, form *f)
{
    if (f->count == 0 || r->failure || fmpq_mpoly_is_fmpq(f->top, r->context))
        return form_finish(r, f);
    cancel_generators(r, f);
    fmpq_mpoly_t quotient;
    fmpq_mpoly_init(quotient, r->context);
    int kept = 0;
    for (int i = 0; i < f->count; i++) {
        factor_power power = f->below[i];
        const factor *each = &r->factors.items[power.factor];
        for (; each->generator < 0 && power.exponent > 0; power.exponent--) {
            if (!fmpq_mpoly_divides(quotient, f->top, each->value->top, r->context))
                break;
            fmpq_mpoly_swap(f->top, quotient, r->context);
        }
        if (power.exponent > 0)
            f->below[kept++] = power;
    }
    f->count = kept;
    fmpq_mpoly_clear(quotient, r->context);
    return form_finish(r, f);
}

const form *form_cancel(ring *r, const form *f)
{
    if (f->count == 0)
        return f;
    form *copy = over_both(r, f, r->one, true);
    fmpq_mpoly_set(copy->top, f->top, r->context);
    return cancel_and_finish(r, copy);
}

const form *form_scale(ring *r, const form *f, const fmpq_t by)
{
    form *scaled = over_both(r, f, r->one, true);
    fmpq_mpoly_scalar_mul_fmpq(scaled->top, f->top, by, r->context);
    return form_finish(r, scaled);
}

const form *form_neg(ring *r, const form *f)
{
    form *negated = over_both(r, f, r->one, true);
    fmpq_mpoly_neg(negated->top, f->top, r->context);
    return form_finish(r, negated);
}

const form *form_add(ring *r, const form *a, const form *b)
{
    if (form_is_zero(r, a) || form_is_zero(r, b))
        return form_is_zero(r, a) ? b : a;
    const int mark = r->forms.count;
    form *sum = over_both(r, a, b, false);
    if (sum->count == 0) {
        fmpq_mpoly_add(sum->top, a->top, b->top, r->context);
        return form_finish(r, sum);
    }
    fmpq_mpoly_add(sum->top, top_over(r, a, sum)->top, top_over(r, b, sum)->top, r->context);
    return ring_release(r, mark, form_reduce(r, cancel_and_finish(r, sum)));
}

const form *form_sub(ring *r, const form *a, const form *b)
{
    const int mark = r->forms.count;
    return ring_release(r, mark, form_add(r, a, form_neg(r, b)));
}

const form *form_sum(ring *r, const form *const *terms, int count)
{
    if (count <= 1)
        return count ? terms[0] : r->zero;
    const int mark = r->forms.count, half = count / 2;
    const form *first = form_sum(r, terms, half);
    return ring_release(r, mark, form_add(r, first, form_sum(r, terms + half, count - half)));
}

const form *form_mul_unreduced(ring *r, const form *a, const form *b)
{
    form *product = over_both(r, a, b, true);
    multiply(r, product->top, a->top, b->top);
    return form_finish(r, product);
}

const form *form_mul(ring *r, const form *a, const form *b)
{
    if (a == r->one || b == r->one)
        return a == r->one ? b : a;
    const int mark = r->forms.count;
    form *product = over_both(r, a, b, true);
    multiply(r, product->top, a->top, b->top);
    return ring_release(r, mark, form_reduce(r, cancel_and_finish(r, product)));
}

const form *form_product(ring *r, const form **factors, int count)
{
    const int mark = r->forms.count;
    const form *product = r->one;
    for (int left = count; left > 0; left--) {
        int shortest = 0;
        for (int i = 1; i < left; i++)
            shortest = form_length(r, factors[i]) < form_length(r, factors[shortest]) ? i : shortest;
        product = ring_release(r, mark, form_mul(r, product, factors[shortest]));
        factors[shortest] = factors[left - 1];
    }
    return product;
}

/* A root w with w^n = u leaves the denominator, as w^(n - 1)/u, so that it cancels against u. */
static const form *invert_factor(ring *r, int index)
{
    const int which = r->factors.items[index].generator;
    const generator *g = which >= 0 ? &r->generators[which] : NULL;
    if (g && g->degree > 1 && (g->kind == GENERATOR_ROOT || g->kind == GENERATOR_SIGN) &&
        form_degree(r, g->value, which) == 0)
        return form_div(r, form_pow(r, g->self, g->degree - 1), g->value);
    form *inverse = form_new(r, 1);
    fmpq_mpoly_one(inverse->top, r->context);
    inverse->below[inverse->count++] = (factor_power){index, 1};
    return form_finish(r, inverse);
}

const form *form_invert(ring *r, const form *f)
{
    const int mark = r->forms.count;
    f = form_reduce(r, f);
    if (form_is_zero(r, f))
        ring_set_empty(r);
    if (ring_has_stopped(r))
        return r->one;
    const factorization parts = form_factor(r, f);
    form *constant = form_new(r, 0);
    fmpq_mpoly_div(constant->top, r->one->top, parts.constant->top, r->context);
    const form *inverse = form_finish(r, constant);
    LIST_EACH (const factor_power, power, parts.powers) {
        const form *base =
            power->exponent > 0 ? invert_factor(r, power->factor) : r->factors.items[power->factor].value;
        inverse = form_mul(r, inverse, form_pow(r, base, abs(power->exponent)));
    }
    return ring_release(r, mark, inverse);
}

const form *form_div(ring *r, const form *a, const form *b)
{
    const int mark = r->forms.count;
    return ring_release(r, mark, form_mul(r, a, form_invert(r, b)));
}

const form *form_pow(ring *r, const form *f, long exponent)
{
    if (exponent < -MAX_EXPONENT || exponent > MAX_EXPONENT)
        ring_fail(r, "a degree is too high");
    if (exponent == 0 || ring_has_stopped(r))
        return r->one;
    if (exponent == 1)
        return f;
    const int mark = r->forms.count;
    if (exponent < 0)
        return ring_release(r, mark, form_pow(r, form_invert(r, f), -exponent));
    /* Squaring pays only for short forms: the powers of long ones grow faster than their number falls. */
    if (form_length(r, f) > 2) {
        const form *power = f;
        for (long i = 1; i < exponent && !ring_has_stopped(r); i++)
            power = ring_release(r, mark, form_mul(r, power, f));
        return power;
    }
    if (form_length(r, f) > 1 && exponent > RING_MAX_DEGREE)
        ring_fail(r, "a degree is too high");
    const form *half = form_pow(r, f, exponent / 2), *square = form_mul(r, half, half);
    return ring_release(r, mark, exponent % 2 ? form_mul(r, square, f) : square);
}

const form *form_common_denominator(ring *r, const form *const *forms, int count, const form **tops)
{
    const form *common = r->one;
    for (int i = 0; i < count; i++)
        if (forms[i]->count)
            common = over_both(r, common, forms[i], false);
    for (int i = 0; i < count; i++)
        tops[i] = form_top(r, top_over(r, forms[i], common));
    return form_bottom(r, common);
}
