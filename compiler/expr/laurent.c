/* Each series knows how many of its terms are right, since a sum that cancels loses some. */
#include "expr/laurent.h"

#include "expr/enclosure.h"
#include "expr/walk.h"

#include <flint/fmpq_poly.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>

enum {
    TERMS = 48,
    MOST_KEPT = 24,   /* terms of an approximation; with these, a radius of 1 serves sin, cos and exp */
    LEAST_SHOWN = 12, /* terms after those, which must all be negligible */
    DIGITS = 58,      /* binary; a few more than a double has, for the derivatives of the polynomial */
    MOST_HALVINGS = 48
};

/* z^order*terms + O(z^(order + known)). The first of the terms is not 0, unless none is known. */
typedef struct {
    long order, known;
    fmpq_poly_t terms;
    double reach; /* log2 of the z at which the slowest of its calls has an argument near 1 */
} laurent;

static void (*const series_of_call[CALL_COUNT])(fmpq_poly_t, const fmpq_poly_t, slong) = {
    [CALL_EXP] = fmpq_poly_exp_series,     [CALL_LOG] = fmpq_poly_log_series,
    [CALL_SIN] = fmpq_poly_sin_series,     [CALL_COS] = fmpq_poly_cos_series,
    [CALL_TAN] = fmpq_poly_tan_series,     [CALL_ASIN] = fmpq_poly_asin_series,
    [CALL_ATAN] = fmpq_poly_atan_series,   [CALL_SINH] = fmpq_poly_sinh_series,
    [CALL_COSH] = fmpq_poly_cosh_series,   [CALL_TANH] = fmpq_poly_tanh_series,
    [CALL_ASINH] = fmpq_poly_asinh_series, [CALL_ATANH] = fmpq_poly_atanh_series};

bool laurent_knows(builtin call)
{
    return series_of_call[call] != NULL;
}

/* The binary logarithm of its size. */
static double log_of_coefficient(const fmpq_poly_t terms, long k)
{
    if (k >= fmpq_poly_length(terms) || fmpz_is_zero(fmpq_poly_numref(terms) + k))
        return -INFINITY;
    slong above, below;
    const double numerator = fmpz_get_d_2exp(&above, fmpq_poly_numref(terms) + k);
    const double denominator = fmpz_get_d_2exp(&below, fmpq_poly_denref(terms));
    return log2(fabs(numerator / denominator)) + (double)(above - below);
}

static void drop_leading_zeros(laurent *a)
{
    fmpq_poly_truncate(a->terms, a->known);
    long zeros = fmpq_poly_is_zero(a->terms) ? a->known : 0;
    while (zeros < a->known && fmpz_is_zero(fmpq_poly_numref(a->terms) + zeros))
        zeros++;
    fmpq_poly_shift_right(a->terms, a->terms, zeros);
    a->order += zeros;
    a->known -= zeros;
}

static void add(laurent *sum, const laurent *a)
{
    const long order = FLINT_MIN(sum->order, a->order);
    fmpq_poly_t shifted;
    fmpq_poly_init(shifted);
    fmpq_poly_shift_left(shifted, a->terms, FLINT_MIN(a->order - order, TERMS));
    fmpq_poly_shift_left(sum->terms, sum->terms, FLINT_MIN(sum->order - order, TERMS));
    fmpq_poly_add(sum->terms, sum->terms, shifted);
    fmpq_poly_clear(shifted);
    sum->known = FLINT_MIN(sum->order + sum->known, a->order + a->known) - order;
    sum->order = order;
    drop_leading_zeros(sum);
}

static void multiply(laurent *product, const laurent *a)
{
    product->order += a->order;
    product->known = FLINT_MIN(product->known, a->known);
    fmpq_poly_mullow(product->terms, product->terms, a->terms, product->known);
}

static bool raise_to(laurent *power, const laurent *base, long exponent)
{
    for (long i = 0; i < labs(exponent); i++)
        multiply(power, base);
    if (exponent > 0 || power->known == 0)
        return exponent > 0;
    power->order = -power->order;
    fmpq_poly_inv_series(power->terms, power->terms, power->known);
    return true;
}

static bool apply(laurent *result, builtin call, const laurent *a)
{
    result->known = FLINT_MIN(a->order + a->known, TERMS);
    if (a->order < 0 || result->known == 0)
        return false;
    fmpq_poly_t argument;
    fmpq_poly_init(argument);
    fmpq_poly_shift_left(argument, a->terms, FLINT_MIN(a->order, TERMS));
    const bool fits =
        call == CALL_LOG ? a->order == 0 && fmpz_equal(fmpq_poly_numref(argument), fmpq_poly_denref(argument))
                         : a->order > 0;
    if (fits)
        series_of_call[call](result->terms, argument, result->known);
    for (long k = 1; k < result->known && !isfinite(result->reach); k++)
        result->reach = -log_of_coefficient(argument, k) / (double)k;
    fmpq_poly_clear(argument);
    drop_leading_zeros(result);
    return fits;
}

/* The result starts as 1. `done` has the series of the operands. */
static bool expand_node(laurent *result, const expr *node, const expr_map *done)
{
    long exponent;
    switch (node->kind) {
    case EXPR_NUMBER:
        fmpq_poly_set_fmpq(result->terms, &node->number);
        drop_leading_zeros(result);
        return true;
    case EXPR_SYMBOL:
        result->order = 1;
        return true;
    case EXPR_SUM:
    case EXPR_PRODUCT:
        multiply(result, expr_map_get(done, node->operands[0]));
        for (int i = 1; i < node->count; i++)
            (node->kind == EXPR_SUM ? add : multiply)(result, expr_map_get(done, node->operands[i]));
        return true;
    case EXPR_POWER:
        return expr_get_long(node->operands[1], &exponent) && labs(exponent) <= LEAST_SHOWN &&
               raise_to(result, expr_map_get(done, node->operands[0]), exponent);
    case EXPR_CALL:
        return laurent_knows(node->call) && apply(result, node->call, expr_map_get(done, node->operands[0]));
    default:
        return false;
    }
}

/* The caller clears the terms. */
static laurent expand(const expr *function)
{
    arena *scratch = arena_create();
    const expr_list nodes = expr_nodes(scratch, &function, 1);
    laurent *all = ARENA_NEW(scratch, laurent, nodes.count);
    expr_map done = {0};
    bool is_known = true;
    double reach = -INFINITY;
    for (int i = 0; i < nodes.count; i++) {
        all[i].known = TERMS;
        all[i].reach = -INFINITY;
        fmpq_poly_init(all[i].terms);
        fmpq_poly_one(all[i].terms);
        is_known = is_known && expand_node(&all[i], nodes.items[i], &done) && labs(all[i].order) < 2L * TERMS;
        expr_map_put(&done, nodes.items[i], &all[i]);
        reach = isfinite(all[i].reach) ? fmax(reach, all[i].reach) : reach;
    }
    laurent result = all[nodes.count - 1];
    result.order = is_known ? result.order : -1;
    result.reach = reach;
    for (int i = 0; i + 1 < nodes.count; i++)
        fmpq_poly_clear(all[i].terms);
    expr_map_clear(&done);
    arena_destroy(scratch);
    return result;
}

long laurent_order(const expr *function)
{
    laurent series = expand(function);
    fmpq_poly_clear(series.terms);
    return series.order;
}

/* ---- The polynomial ---- */

/* The binary logarithm of the size of a term at the radius 2^scale, without the factor z^order. */
static double size_of_term(const laurent *series, long k, long scale)
{
    return log_of_coefficient(series->terms, k) + (double)(scale * k);
}

/* How many terms matter at that radius. */
static long terms_needed(const laurent *series, long scale)
{
    long count = series->known;
    while (count > 1 && size_of_term(series, count - 1, scale) < size_of_term(series, 0, scale) - DIGITS)
        count--;
    return count;
}

/* By Horner's rule, in units of the radius, so that no coefficient leaves the range of a float. */
static const expr *polynomial(expr_pool *pool, const laurent *series, const expr *radius, long count,
                              const expr *argument)
{
    const expr *value = expr_integer(pool, 0), *share = expr_div(pool, argument, radius);
    fmpq_t coefficient;
    fmpq_init(coefficient);
    for (long k = count - 1; k >= 0; k--) {
        fmpq_poly_get_coeff_fmpq(coefficient, series->terms, k);
        const expr *term = expr_mul(pool, expr_number(pool, coefficient), expr_powi(pool, radius, k));
        value = expr_add(pool, term, expr_mul(pool, share, value));
    }
    fmpq_clear(coefficient);
    return expr_mul(pool, expr_powi(pool, argument, series->order), value);
}

/* At both ends, the formula must keep half of its digits, and agree with the polynomial to its rounding. It
 * fails the first if its parts have very different scales, and the second if terms beyond the known matter.
 */
static bool joins_formula(expr_pool *pool, const expr *function, const laurent *series, long scale,
                          long count)
{
    const expr *radius = expr_powi(pool, expr_integer(pool, 2), scale);
    const double size = size_of_term(series, 0, scale) + (double)(scale * series->order);
    bool joins = true;
    arb_t end, value;
    arb_init(end);
    arb_init(value);
    for (int side = -1; side <= 1 && joins; side += 2) {
        const expr *point = expr_mul(pool, expr_integer(pool, side), radius);
        arb_set_fmpq(end, &point->number, DIGITS);
        enclose_as_double(value, function, end);
        joins = arb_is_finite(value);
        if (joins && series->known > 0) {
            joins = mag_cmp_2exp_si(arb_radref(value), (long)size - DBL_MANT_DIG / 2) < 0;
            arb_add_error_2exp_si(value, (long)size - DBL_MANT_DIG);
        }
        joins = joins && arb_contains_fmpq(value, &polynomial(pool, series, radius, count, point)->number);
    }
    arb_clear(end);
    arb_clear(value);
    return joins;
}

bool laurent_approximate(expr_pool *pool, const expr *function, const expr *argument, approximation *result)
{
    laurent series = expand(function);
    const long widest = isfinite(series.reach) ? lround(series.reach) : 0;
    bool is_found = false;
    for (long scale = widest; series.order >= 0 && scale >= widest - MOST_HALVINGS && !is_found; scale--) {
        const long count = terms_needed(&series, scale);
        /* Where all that is known has cancelled, as in sin^2 + cos^2 - 1, the function is 0. */
        is_found = (series.known == 0 ? series.order > MOST_KEPT
                                      : count <= MOST_KEPT && count + LEAST_SHOWN <= series.known) &&
                   joins_formula(pool, function, &series, scale, count);
        if (is_found) {
            const expr *radius = expr_powi(pool, expr_integer(pool, 2), scale);
            *result = (approximation){polynomial(pool, &series, radius, count, argument), radius};
        }
    }
    fmpq_poly_clear(series.terms);
    return is_found;
}
