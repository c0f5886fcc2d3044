/* Powers. Each rewrite holds wherever the power is defined; none assumes a sign that the power's own domain
 * does not give. */
#include "expr/exact_root.h"
#include "expr/intern.h"

#include <stdlib.h>

enum { MOST_SPREAD_EXPONENT = 16, MOST_SPREAD_OCTAVES = 100 /* within the range of a float */ };

static const expr *plain_power(expr_pool *pool, const expr *base, const expr *exponent)
{
    return expr_intern_kind(pool, EXPR_POWER, (const expr *[]){base, exponent}, 2);
}

static bool is_even(const expr *node)
{
    return expr_is_integer(node) && fmpz_is_even(fmpq_numref(&node->number));
}

bool exact_root(fmpz_t root, const fmpz_t value, long degree)
{
    fmpz_t back;
    fmpz_init(back);
    fmpz_root(root, value, degree);
    fmpz_pow_ui(back, root, (ulong)degree);
    const bool exact = fmpz_equal(back, value);
    fmpz_clear(back);
    return exact;
}

/* The base is not 0 or 1. */
static const expr *integer_power(expr_pool *pool, const fmpq_t base, const fmpz_t exponent)
{
    if (fmpq_is_pm1(base))
        return expr_integer(pool, fmpz_is_even(exponent) ? 1 : -1);
    const long bits = (long)fmpq_height_bits(base) - 1;
    if (fmpz_bits(exponent) > 31 || labs(fmpz_get_si(exponent)) * bits > EXPR_MAX_NUMBER_BITS)
        return expr_number_too_large(pool);
    fmpq_t value;
    fmpq_init(value);
    fmpq_pow_si(value, base, fmpz_get_si(exponent));
    const expr *result = expr_number(pool, value);
    fmpq_clear(value);
    return result;
}

static const expr *number_power(expr_pool *pool, const expr *base, const expr *exponent)
{
    const fmpz *degree = fmpq_denref(&exponent->number);
    if (expr_is_zero(base))
        return fmpq_sgn(&exponent->number) > 0 ? base : expr_undefined(pool);
    if (expr_is_integer(exponent))
        return integer_power(pool, &base->number, fmpq_numref(&exponent->number));
    if (fmpq_sgn(&base->number) < 0)
        return expr_undefined(pool);
    if (fmpz_cmp_ui(degree, fmpq_height_bits(&base->number)) > 0)
        return plain_power(pool, base, exponent);
    fmpq_t root;
    fmpq_init(root);
    const bool exact = exact_root(fmpq_numref(root), fmpq_numref(&base->number), fmpz_get_si(degree)) &&
                       exact_root(fmpq_denref(root), fmpq_denref(&base->number), fmpz_get_si(degree));
    const expr *result =
        exact ? integer_power(pool, root, fmpq_numref(&exponent->number)) : plain_power(pool, base, exponent);
    fmpq_clear(root);
    return result;
}

/* (x/100)^200 is of ordinary size where x^200 and 100^-200 are not, so such a power keeps its base whole. */
static bool factors_stay_in_range(const expr *product, const expr *exponent)
{
    long times;
    if (!expr_get_long(exponent, &times) || times > MOST_SPREAD_EXPONENT || times < -MOST_SPREAD_EXPONENT)
        return false;
    if (times == -1 || product->operands[0]->kind != EXPR_NUMBER)
        return true;
    const fmpq *coefficient = &product->operands[0]->number;
    const long octaves =
        (long)fmpz_bits(fmpq_numref(coefficient)) - (long)fmpz_bits(fmpq_denref(coefficient));
    return labs(octaves * times) <= MOST_SPREAD_OCTAVES;
}

static const expr *power_of_product(expr_pool *pool, const expr *product, const expr *exponent)
{
    const expr **factors = memory_allocate((size_t)product->count, sizeof *factors);
    for (int i = 0; i < product->count; i++)
        factors[i] = expr_pow(pool, product->operands[i], exponent);
    const expr *result = expr_product(pool, factors, product->count);
    free(factors);
    return result;
}

/* Both exponents are rational. */
static const expr *power_of_power(expr_pool *pool, const expr *power, const expr *outer)
{
    const expr *base = power->operands[0], *inner = power->operands[1];
    if (expr_is_integer(outer) || !expr_is_integer(inner))
        return expr_pow(pool, base, expr_mul(pool, inner, outer));
    if (is_even(inner))
        return expr_pow(pool, expr_call1(pool, CALL_ABS, base), expr_mul(pool, inner, outer));
    return plain_power(pool, power, outer);
}

const expr *expr_pow(expr_pool *pool, const expr *base, const expr *exponent)
{
    if (base->kind == EXPR_UNDEFINED || exponent->kind == EXPR_UNDEFINED)
        return expr_undefined(pool);
    if (expr_is_one(exponent) || expr_is_one(base))
        return base;
    if (expr_is_zero(exponent))
        return expr_integer(pool, 1);
    if (exponent->kind != EXPR_NUMBER)
        return plain_power(pool, base, exponent);
    if (base->kind == EXPR_NUMBER)
        return number_power(pool, base, exponent);
    if (base->kind == EXPR_POWER && base->operands[1]->kind == EXPR_NUMBER)
        return power_of_power(pool, base, exponent);
    if (base->kind == EXPR_PRODUCT && factors_stay_in_range(base, exponent))
        return power_of_product(pool, base, exponent);
    if (base->kind == EXPR_CALL && base->call == CALL_ABS && is_even(exponent))
        return expr_pow(pool, base->operands[0], exponent);
    return plain_power(pool, base, exponent);
}

const expr *expr_powi(expr_pool *pool, const expr *base, long exponent)
{
    return expr_pow(pool, base, expr_integer(pool, exponent));
}

const expr *expr_sqrt(expr_pool *pool, const expr *a)
{
    return expr_pow(pool, a, expr_ratio(pool, 1, 2));
}
