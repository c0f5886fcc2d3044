/* The parts of a form: its terms, coefficients, generators and irreducible factors. */
#include "algebra/ring.h"

#include <stdlib.h>

enum { MAX_FACTORED_DEGREE = 400, MAX_FACTORED_GENERATORS = 48 };

bool form_is_zero(const ring *r, const form *f)
{
    return !r->failure && fmpq_mpoly_is_zero(f->top, r->context);
}

bool form_equal(ring *r, const form *a, const form *b)
{
    const int mark = r->forms.count;
    const bool is_equal = a == b || form_is_zero(r, form_reduce(r, form_sub(r, a, b)));
    ring_release(r, mark, NULL);
    return is_equal;
}

bool form_get_number(const ring *r, const form *f, fmpq_t value)
{
    if (f->count || !fmpq_mpoly_is_fmpq(f->top, r->context))
        return false;
    fmpq_mpoly_get_fmpq(value, f->top, r->context);
    return true;
}

slong form_length(const ring *r, const form *f)
{
    return fmpq_mpoly_length(f->top, r->context);
}

slong form_degree(const ring *r, const form *f, int index)
{
    const slong degree = fmpq_mpoly_degree_si(f->top, index, r->context);
    return FLINT_MAX(degree, 0);
}

const form *form_coefficient(ring *r, const form *f, int index, slong degree)
{
    const slong variable = index;
    const ulong exponent = (ulong)degree;
    form *coefficient = form_new(r, 0);
    fmpq_mpoly_get_coeff_vars_ui(coefficient->top, f->top, &variable, &exponent, 1, r->context);
    return form_finish(r, coefficient);
}

const form *form_term(ring *r, const form *f, slong place)
{
    form *term = form_new(r, 0);
    fmpq_mpoly_get_term(term->top, f->top, place, r->context);
    return form_finish(r, term);
}

void form_mark_generators(const ring *r, const form *f, bool *seen)
{
    int *used = memory_allocate((size_t)r->capacity, sizeof *used);
    fmpq_mpoly_used_vars(used, f->top, r->context);
    for (int i = 0; i < r->count; i++)
        seen[i] = seen[i] || used[i];
    free(used);
    for (int i = 0; i < f->count; i++)
        form_mark_generators(r, r->factors.items[f->below[i].factor].value, seen);
}

bool form_is_constant(const ring *r, const form *f)
{
    bool *seen = memory_allocate((size_t)r->capacity, sizeof *seen), is_constant = true;
    form_mark_generators(r, f, seen);
    for (int i = 0; i < r->count; i++)
        is_constant &= !seen[i] || !(r->generators[i].meaning->content & (HAS_SYMBOL | HAS_FUNCTION));
    free(seen);
    return is_constant;
}

static void add_power(ring *r, factorization *parts, int index, int exponent)
{
    LIST_EACH (factor_power, power, parts->powers)
        if (power->factor == index) {
            power->exponent += exponent;
            return;
        }
    LIST_PUSH(r->memory, parts->powers, (factor_power){index, exponent});
}

/* Reduction writes cos^2 as 1 - sin^2, which would otherwise fall apart into two factors. */
static void pull_out_cosines(ring *r, factorization *parts, fmpq_mpoly_t rest)
{
    fmpq_mpoly_t quotient;
    fmpq_mpoly_init(quotient, r->context);
    for (const generator *g = r->generators; g < r->generators + r->count; g++)
        while (g->kind == GENERATOR_COS && g->degree == 2 && !g->is_imposed &&
               fmpq_mpoly_divides(quotient, rest, g->value->top, r->context)) {
            fmpq_mpoly_swap(rest, quotient, r->context);
            add_power(r, parts, g->factor, 2);
        }
    fmpq_mpoly_clear(quotient, r->context);
}

static void pull_out_generators(ring *r, factorization *parts, fmpq_mpoly_t rest)
{
    ulong *exponents = memory_allocate((size_t)r->capacity, sizeof *exponents);
    fmpq_mpoly_t monomial;
    fmpq_mpoly_init(monomial, r->context);
    fmpq_mpoly_term_content(monomial, rest, r->context);
    if (!fmpq_mpoly_is_fmpq(monomial, r->context)) {
        fmpq_mpoly_get_term_exp_ui(exponents, monomial, 0, r->context);
        fmpq_mpoly_div(rest, rest, monomial, r->context);
    }
    for (int i = 0; i < r->count; i++)
        if (exponents[i])
            add_power(r, parts, r->generators[i].factor, (int)exponents[i]);
    fmpq_mpoly_clear(monomial, r->context);
    free(exponents);
}

/* Nothing rests on a factor being irreducible, so what is too hard to factor is left whole. */
static bool is_worth_factoring(const ring *r, const fmpq_mpoly_t primitive)
{
    LIST_EACH (const factor, known, r->factors)
        if (fmpq_mpoly_equal(known->value->top, primitive, r->context))
            return false;
    int *is_used = memory_allocate((size_t)r->capacity, sizeof *is_used), used = 0;
    fmpq_mpoly_used_vars(is_used, primitive, r->context);
    for (int i = 0; i < r->count; i++)
        used += is_used[i] != 0;
    free(is_used);
    if (used > MAX_FACTORED_GENERATORS)
        return false;
    const slong degree = fmpq_mpoly_total_degree_si(primitive, r->context);
    return degree > 1 && degree <= MAX_FACTORED_DEGREE;
}

static void add_factors(ring *r, factorization *parts, const fmpq_mpoly_t primitive)
{
    fmpz_mpoly_factor_t found;
    fmpq_mpoly_t base;
    fmpz_mpoly_factor_init(found, r->context->zctx);
    fmpq_mpoly_init(base, r->context);
    const bool is_factored = is_worth_factoring(r, primitive) &&
                             fmpz_mpoly_factor(found, primitive->zpoly, r->context->zctx) &&
                             fmpz_is_one(found->constant);
    for (slong i = 0; is_factored && i < found->num; i++) {
        fmpz_mpoly_set(base->zpoly, found->poly + i, r->context->zctx);
        fmpq_one(base->content);
        add_power(r, parts, ring_intern_factor(r, base), (int)fmpz_get_si(found->exp + i));
    }
    if (!is_factored)
        add_power(r, parts, ring_intern_factor(r, primitive), 1);
    fmpq_mpoly_clear(base, r->context);
    fmpz_mpoly_factor_clear(found, r->context->zctx);
}

factorization form_factor(ring *r, const form *f)
{
    factorization parts = {.constant = r->one};
    if (form_is_zero(r, f))
        ring_fail(r, "a divisor vanishes");
    if (ring_has_stopped(r))
        return parts;
    fmpq_mpoly_t rest;
    fmpq_mpoly_init(rest, r->context);
    fmpq_mpoly_set(rest, f->top, r->context);
    pull_out_generators(r, &parts, rest);
    pull_out_cosines(r, &parts, rest);
    parts.constant = form_number(r, rest->content);
    fmpq_one(rest->content);
    if (!fmpq_mpoly_is_one(rest, r->context))
        add_factors(r, &parts, rest);
    for (int i = 0; i < f->count; i++)
        add_power(r, &parts, f->below[i].factor, -f->below[i].exponent);
    fmpq_mpoly_clear(rest, r->context);
    return parts;
}

/* A term's exponents of the generators that are chosen, or of those that are not. */
static void get_exponents(const ring *r, ulong *exponents, const form *f, slong place, const bool *chosen,
                          bool are)
{
    fmpq_mpoly_get_term_exp_ui(exponents, f->top, place, r->context);
    for (int i = 0; i < r->count; i++)
        exponents[i] *= chosen[i] == are;
}

static const form *chosen_monomials(ring *r, const form *f, const bool *chosen)
{
    ulong *exponents = memory_allocate((size_t)r->capacity, sizeof *exponents);
    form *keys = form_new(r, 0);
    for (slong t = 0; t < form_length(r, f); t++) {
        get_exponents(r, exponents, f, t, chosen, true);
        fmpq_mpoly_push_term_ui_ui(keys->top, 1, exponents, r->context);
    }
    fmpq_mpoly_sort_terms(keys->top, r->context);
    fmpq_mpoly_combine_like_terms(keys->top, r->context);
    free(exponents);
    return form_finish(r, keys);
}

part_list form_collect(ring *r, const form *f, const bool *chosen)
{
    const form *keys = chosen_monomials(r, f, chosen), *support = form_support(r, &keys, 1);
    const slong count = r->failure ? 0 : form_length(r, support);
    ulong *exponents = memory_allocate((size_t)r->capacity, sizeof *exponents);
    form **sums = ARENA_NEW(r->memory, form *, count);
    for (slong k = 0; k < count; k++)
        sums[k] = form_new(r, 0);
    fmpq_t number;
    fmpq_init(number);
    for (slong t = 0; count && t < form_length(r, f); t++) {
        get_exponents(r, exponents, f, t, chosen, true);
        form *sum = sums[form_place_in(r, support, exponents)];
        get_exponents(r, exponents, f, t, chosen, false);
        fmpq_mpoly_get_term_coeff_fmpq(number, f->top, t, r->context);
        fmpq_mpoly_push_term_fmpq_ui(sum->top, number, exponents, r->context);
    }
    part_list parts = {0};
    for (slong k = 0; k < count; k++) {
        form *monomial = form_new(r, 0);
        fmpq_mpoly_get_term_monomial(monomial->top, support->top, k, r->context);
        fmpq_mpoly_reduce(sums[k]->top, r->context);
        LIST_PUSH(r->memory, parts, (form_part){form_finish(r, monomial), form_finish(r, sums[k])});
    }
    fmpq_clear(number);
    free(exponents);
    return parts;
}

static const form *substitute_in_top(ring *r, const form *f, const bool *chosen, const form *const *values)
{
    const int mark = r->forms.count;
    const part_list parts = form_collect(r, f, chosen);
    const form **terms = ARENA_NEW(r->memory, const form *, parts.count);
    for (int k = 0; k < parts.count; k++) {
        const form *product = r->one;
        for (int i = 0; i < r->count; i++)
            if (chosen[i])
                product =
                    form_mul(r, product, form_pow(r, values[i], form_degree(r, parts.items[k].monomial, i)));
        terms[k] = form_mul(r, product, parts.items[k].coefficient);
    }
    return ring_release(r, mark, form_sum(r, terms, parts.count));
}

const form *form_substitute(ring *r, const form *f, const form *const *values)
{
    bool *chosen = ARENA_NEW(r->memory, bool, r->capacity);
    for (int i = 0; i < r->count; i++)
        chosen[i] = values[i] != NULL;
    const int mark = r->forms.count;
    const form *result = substitute_in_top(r, f, chosen, values);
    for (int i = 0; i < f->count; i++) {
        const form *base = substitute_in_top(r, r->factors.items[f->below[i].factor].value, chosen, values);
        result = form_mul(r, result, form_pow(r, base, -f->below[i].exponent));
    }
    return ring_release(r, mark, result);
}
