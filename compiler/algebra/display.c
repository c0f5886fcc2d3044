/* From forms back to expressions: exactly and expanded, for conditions and for the meanings of generators, or
 * for a reader, as the shortest of a few ways to factor and collect. */
#include "algebra/ring.h"
#include "expr/print.h"

#include <stdlib.h>

enum { MAX_WRITTEN_TERMS = 20000, MAX_ARRANGED_TERMS = 1500 };

static const expr *term_expression(ring *r, const form *f, slong place)
{
    ulong *exponents = memory_allocate((size_t)r->capacity, sizeof *exponents);
    const expr **factors = memory_allocate((size_t)r->count + 1, sizeof *factors);
    fmpq_t coefficient;
    fmpq_init(coefficient);
    fmpq_mpoly_get_term_coeff_fmpq(coefficient, f->top, place, r->context);
    fmpq_mpoly_get_term_exp_ui(exponents, f->top, place, r->context);
    int count = 0;
    factors[count++] = expr_number(r->pool, coefficient);
    for (int i = 0; i < r->count; i++)
        if (exponents[i])
            factors[count++] = expr_powi(r->pool, r->generators[i].meaning, (long)exponents[i]);
    const expr *term = expr_product(r->pool, factors, count);
    fmpq_clear(coefficient);
    free(factors);
    free(exponents);
    return term;
}

const expr *form_expression(ring *r, const form *f)
{
    const slong length = form_length(r, f);
    if (length > MAX_WRITTEN_TERMS)
        ring_fail(r, "the normal form is too long to write");
    if (r->failure)
        return expr_undefined(r->pool);
    const expr **terms = memory_allocate((size_t)length + 1, sizeof *terms);
    for (slong t = 0; t < length; t++)
        terms[t] = term_expression(r, f, t);
    const expr *value = expr_sum(r->pool, terms, (int)length);
    free(terms);
    for (int i = 0; i < f->count; i++) {
        const expr *base = form_expression(r, r->factors.items[f->below[i].factor].value);
        value = expr_mul(r->pool, value, expr_powi(r->pool, base, -f->below[i].exponent));
    }
    if (value->kind == EXPR_UNDEFINED)
        ring_fail(r, "the normal form is too long to write");
    return value;
}

/* `a`, unless `b` prints shorter. */
static const expr *shorter(const expr *a, const expr *b)
{
    text first = {0}, second = {0};
    expr_print(&first, a, (expr_format){0});
    expr_print(&second, b, (expr_format){.limit = first.length + 1});
    const expr *best = second.length < first.length ? b : a;
    text_clear(&first);
    text_clear(&second);
    return best;
}

/* Reduction leaves squares of sines; squares of cosines may be shorter. The result is not reduced. */
static const form *with_fewest_terms(ring *r, const form *polynomial)
{
    for (const generator *g = r->generators; g < r->generators + r->count; g++) {
        if (g->kind != GENERATOR_COS || g->is_imposed ||
            form_degree(r, polynomial, (int)(g - r->generators) - 1) < 2)
            continue;
        const form *circle = ring_rule_polynomial(r, g);
        form *quotient = form_new(r, 0), *rest = form_new(r, 0);
        fmpq_mpoly_divrem(quotient->top, rest->top, polynomial->top, circle->top, r->context);
        form_finish(r, quotient);
        const form *other = form_finish(r, rest);
        if (form_length(r, other) < form_length(r, polynomial) && !r->failure)
            polynomial = other;
    }
    return polynomial;
}

typedef enum { BY_FUNCTIONS, BY_MOTION, BY_PARAMETERS, BY_NOTHING } grouping;

static const expr *factored(ring *r, const form *f, grouping next);

static bool is_grouped(const generator *g, grouping by)
{
    if (by == BY_FUNCTIONS)
        return g->kind != GENERATOR_SYMBOL && g->kind != GENERATOR_PI;
    return ((g->meaning->content & HAS_MOTION) != 0) == (by == BY_MOTION);
}

/* A sum over the monomials of one group, with each coefficient factored; NULL if that would split nothing. */
static const expr *collected(ring *r, const form *f, grouping by)
{
    bool *chosen = ARENA_NEW(r->memory, bool, r->capacity);
    for (int i = 0; i < r->count; i++)
        chosen[i] = is_grouped(&r->generators[i], by);
    const part_list parts = form_collect(r, f, chosen);
    if (parts.count < 2)
        return NULL;
    const form *inverse = form_inverse_bottom(r, f);
    expr_list terms = {0};
    LIST_EACH (const form_part, part, parts) {
        const form *term =
            form_mul_unreduced(r, form_mul_unreduced(r, part->coefficient, part->monomial), inverse);
        const expr *written = factored(r, form_cancel(r, term), by + 1);
        LIST_PUSH(r->memory, terms, written);
    }
    return expr_sum(r->pool, terms.items, terms.count);
}

static const expr *best_collected(ring *r, const form *f, const expr *best, grouping first)
{
    for (grouping by = first; by < BY_NOTHING && form_length(r, f) > 1 && !r->failure; by++) {
        const expr *other = collected(r, f, by);
        best = other ? shorter(best, other) : best;
    }
    return best;
}

static bool is_radicand(const ring *r, const form *polynomial)
{
    for (const generator *g = r->generators; g < r->generators + r->count; g++)
        if (g->kind == GENERATOR_ROOT && fmpq_mpoly_equal(g->arguments[0]->top, polynomial->top, r->context))
            return true;
    return false;
}

static const expr *factored(ring *r, const form *f, grouping next)
{
    if (form_is_zero(r, f) || form_length(r, f) > MAX_ARRANGED_TERMS)
        return form_expression(r, f);
    const factorization parts = form_factor(r, f);
    const expr *product = form_expression(r, parts.constant);
    LIST_EACH (const factor_power, power, parts.powers) {
        const form *base = r->factors.items[power->factor].value;
        if (signs_within(factor_sign(r, power->factor), SIGN_NONPOSITIVE) && form_length(r, base) > 1) {
            base = form_neg(r, base);
            product = power->exponent % 2 ? expr_neg(r->pool, product) : product;
        }

        /* A radicand is written as under its root, so that their powers merge. */
        const expr *written = form_expression(r, base);
        if (!is_radicand(r, base)) {
            base = with_fewest_terms(r, base);
            written = best_collected(r, base, shorter(written, form_expression(r, base)), next);
        }
        product = expr_mul(r->pool, product, expr_powi(r->pool, written, power->exponent));
    }
    return f->count || next != BY_FUNCTIONS ? product : shorter(product, form_expression(r, f));
}

const expr *form_display(ring *r, const form *f)
{
    f = form_reduce(r, f);
    const expr *best = factored(r, f, BY_FUNCTIONS);
    if (f->count && form_length(r, f) <= MAX_ARRANGED_TERMS)
        best = best_collected(r, f, best, BY_FUNCTIONS);
    expr_map signs = {0};
    for (const generator *g = r->generators; g < r->generators + r->count; g++)
        if (g->kind == GENERATOR_SIGN)
            expr_map_put(&signs, g->meaning,
                         expr_call1(r->pool, CALL_SIGN, form_expression(r, g->arguments[0])));
    if (signs.count)
        best = expr_replace(r->pool, best, &signs);
    expr_map_clear(&signs);
    return best;
}
