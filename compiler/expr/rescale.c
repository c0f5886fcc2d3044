/* Each subexpression that is exponentially large or small can be split into mantissa*exp(scale), where the
 * mantissa is of ordinary size. Products add scales, powers multiply them, and a sum takes out the greatest,
 * as the log-sum-exp trick does.
 *
 * Nothing is split until an operation could bring such a value back to an ordinary size: a quotient, a root,
 * a logarithm, a product of a large factor and a small one, or a function that levels off. The parts are
 * joined again just after it. */
#include "expr/rescale.h"

#include "expr/scale.h"
#include "expr/walk.h"

#include <stdlib.h>

enum {
    /* From 2^50 on, a function is its asymptote to all digits, and still is after the longest step. The
     * square of such an argument fits in a float. */
    ASYMPTOTIC_OCTAVES = 50,
    /* A mantissa near 1/2, raised to minus this, still fits in a float. */
    STEEPEST_MANTISSA = 64
};

typedef struct {
    const expr *mantissa;
    scale scale;
} split;

static split split_of(rescaler *pass, const expr *node);

static bool is_call(const expr *node, builtin call)
{
    return node->kind == EXPR_CALL && node->call == call;
}

static const expr *inlined(const rescaler *pass, const expr *node)
{
    return node->kind == EXPR_FUNCTION ? expr_inline_functions(pass->pool, node) : node;
}

/* As 2^x is. */
static bool has_fixed_base(const expr *node)
{
    return node->kind == EXPR_POWER && !(node->operands[0]->content & HAS_MOTION) &&
           (node->operands[1]->content & HAS_MOTION);
}

static bool is_exponential(rescaler *pass, const expr *node);

static bool is_exponential_anew(rescaler *pass, const expr *node)
{
    if (is_call(node, CALL_EXP) || is_call(node, CALL_SINH) || is_call(node, CALL_COSH) ||
        has_fixed_base(node))
        return true;
    if (node->kind == EXPR_POWER || is_call(node, CALL_CBRT) || is_call(node, CALL_ABS))
        return is_exponential(pass, node->operands[0]);
    const bool combines = node->kind == EXPR_SUM || node->kind == EXPR_PRODUCT || node->kind == EXPR_IF;
    for (int i = 0; combines && i < node->count; i++)
        if (is_exponential(pass, node->operands[i]))
            return true;
    return false;
}

/* Might it have a scale? This builds nothing, so a model that needs no splits pays for none. */
static bool is_exponential(rescaler *pass, const expr *node)
{
    if (!node->count || !(node->content & (HAS_SYMBOL | HAS_FUNCTION)))
        return false;
    int known = expr_map_get_index(&pass->exponential, node);
    if (known < 0) {
        known = is_exponential_anew(pass, inlined(pass, node));
        expr_map_put_index(&pass->exponential, node, known);
    }
    return known;
}

static scale scale_in(rescaler *pass, const expr *node)
{
    return is_exponential(pass, node) ? split_of(pass, node).scale : (scale){0};
}

/* ---- What needs no care ---- */

/* A power of 1 or more is out of range wherever its base is. */
static bool is_high_power(const expr *node)
{
    const expr *exponent = node->kind == EXPR_POWER ? node->operands[1] : NULL;
    return exponent && exponent->kind == EXPR_NUMBER && fmpq_cmp_ui(&exponent->number, 1) >= 0;
}

/* Marks what cannot overflow unless this result does. In Toda's lattice, the energy thus vouches for the
 * exponential of each bond, and the products of those in the other integrals are left as they are. */
static void mark_finite(rescaler *pass, const expr *node)
{
    if (!is_exponential(pass, node) || expr_map_get(&pass->finite, node))
        return;
    expr_map_put(&pass->finite, node, node);
    int exponentials = 0;
    for (int i = 0; i < node->count; i++)
        exponentials += is_exponential(pass, node->operands[i]);
    if (node->kind == EXPR_SUM || is_high_power(node) || (node->kind == EXPR_PRODUCT && exponentials == 1))
        for (int i = 0; i < node->count; i++)
            mark_finite(pass, node->operands[i]);
}

/* Is it a polynomial in what is marked, and in what is not exponential? */
static bool stays_finite(rescaler *pass, const expr *node)
{
    if (!is_exponential(pass, node))
        return true;
    int known = expr_map_get_index(&pass->polynomial, node);
    if (known < 0) {
        const bool combines = node->kind == EXPR_SUM || node->kind == EXPR_PRODUCT || is_high_power(node);
        known = combines || expr_map_get(&pass->finite, node);
        for (int i = 0; combines && known && i < node->count; i++)
            known = stays_finite(pass, node->operands[i]);
        expr_map_put_index(&pass->polynomial, node, known);
    }
    return known;
}

/* ---- Joining ---- */

static const expr *is_positive(expr_pool *pool, const expr *u)
{
    return expr_compare(pool, EXPR_LESS, expr_integer(pool, 0), u);
}

static const expr *is_huge(expr_pool *pool, const expr *u)
{
    return expr_compare(pool, EXPR_LESS, expr_powi(pool, expr_integer(pool, 2), ASYMPTOTIC_OCTAVES), u);
}

static const expr *sign_of(expr_pool *pool, const expr *u)
{
    return expr_if(pool, is_positive(pool, u), expr_integer(pool, 1), expr_integer(pool, -1));
}

/* The exponent of exp(-exp(x)) may overflow itself, and its series would then hold 0 times infinity. */
static const expr *exp_of(rescaler *pass, const expr *exponent)
{
    expr_pool *pool = pass->pool;
    const expr *value = expr_call1(pool, CALL_EXP, exponent);
    return is_exponential(pass, exponent)
               ? expr_if(pool, is_huge(pool, expr_neg(pool, exponent)), expr_integer(pool, 0), value)
               : value;
}

/* What decays on both sides is written in exp(-k|u|), so that a logistic function takes one exponential. */
static const expr *exp_of_scale(rescaler *pass, scale exponent)
{
    expr_pool *pool = pass->pool;
    const scale_term *term = exponent.items;
    if (exponent.count != 1 || term->above == term->below || scale_may_be_positive(exponent))
        return exp_of(pass, scale_value(pool, exponent));
    const expr *size = scale_size(pool, term->argument);
    const expr *above = exp_of(pass, expr_mul(pool, term->above, size));
    const expr *below = exp_of(pass, expr_mul(pool, expr_neg(pool, term->below), size));
    return expr_if(pool, is_positive(pool, term->argument), above, below);
}

static const expr *joined(rescaler *pass, split parts)
{
    return expr_mul(pass->pool, parts.mantissa, exp_of_scale(pass, parts.scale));
}

/* ---- Splitting ---- */

static split unsplit(rescaler *pass, const expr *node)
{
    return (split){expr_rescale(pass, node), {0}};
}

/* Writes the operands' mantissas for one scale, the greatest of theirs, and returns that. */
static scale align(rescaler *pass, const expr *node, const expr **mantissas)
{
    expr_pool *pool = pass->pool;
    scale *scales = memory_allocate((size_t)node->count, sizeof *scales);
    bool has_ordinary = false;
    for (int i = 0; i < node->count; i++) {
        scales[i] = scale_in(pass, node->operands[i]);
        has_ordinary |= !scales[i].count;
    }
    /* Beside an ordinary operand, one that can only be small may as well underflow. */
    for (int i = 0; has_ordinary && i < node->count; i++)
        if (!scale_may_be_positive(scales[i]))
            scales[i] = (scale){0};
    const scale common = scale_greatest(pool, scales, node->count);
    const scale inverse = scale_times(pool, expr_integer(pool, -1), common);
    for (int i = 0; i < node->count; i++) {
        const split own = (scales[i].count ? split_of : unsplit)(pass, node->operands[i]);
        mantissas[i] = joined(pass, (split){own.mantissa, scale_add(pool, own.scale, inverse)});
    }
    free(scales);
    return common;
}

static split split_sum(rescaler *pass, const expr *node)
{
    const expr **terms = memory_allocate((size_t)node->count, sizeof *terms);
    const scale common = align(pass, node, terms);
    const expr *sum = expr_sum(pass->pool, terms, node->count);
    free(terms);
    return (split){sum, common};
}

static split split_product(rescaler *pass, const expr *node)
{
    const expr **factors = memory_allocate((size_t)node->count, sizeof *factors);
    scale total = {0};
    for (int i = 0; i < node->count; i++) {
        const split factor = split_of(pass, node->operands[i]);
        factors[i] = factor.mantissa;
        total = scale_add(pass->pool, total, factor.scale);
    }
    const expr *product = expr_product(pass->pool, factors, node->count);
    free(factors);
    return (split){product, total};
}

static const expr *log_of_size(expr_pool *pool, split parts)
{
    const expr *of_mantissa = expr_call1(pool, CALL_LOG, scale_size(pool, parts.mantissa));
    return expr_add(pool, of_mantissa, scale_value(pool, parts.scale));
}

static split split_power(rescaler *pass, const expr *node)
{
    expr_pool *pool = pass->pool;
    const expr *exponent = expr_rescale(pass, node->operands[1]);
    if (has_fixed_base(node)) {
        const expr *rate = expr_call1(pool, CALL_LOG, expr_rescale(pass, node->operands[0]));
        return (split){expr_integer(pool, 1), scale_of(pool, expr_mul(pool, rate, exponent))};
    }
    const split base = split_of(pass, node->operands[0]);
    long whole;
    if (base.scale.count && expr_get_long(exponent, &whole) && whole < -STEEPEST_MANTISSA)
        return (split){expr_powi(pool, sign_of(pool, base.mantissa), -whole % 2),
                       scale_times(pool, exponent, scale_of(pool, log_of_size(pool, base)))};
    return (split){expr_pow(pool, base.mantissa, exponent), scale_times(pool, exponent, base.scale)};
}

/* sinh is taken as tanh*cosh, since a difference of exponentials would cancel near 0. */
static split split_hyperbolic(rescaler *pass, builtin call, const expr *u)
{
    expr_pool *pool = pass->pool;
    const scale size = scale_of_size(pool, expr_rescale(pass, u));
    const expr *lesser = exp_of_scale(pass, scale_times(pool, expr_integer(pool, -2), size));
    const expr *mean = expr_mul(pool, expr_ratio(pool, 1, 2), expr_add(pool, expr_integer(pool, 1), lesser));
    if (call == CALL_COSH)
        return (split){mean, size};
    return (split){expr_mul(pool, expr_rescale(pass, expr_call1(pool, CALL_TANH, u)), mean), size};
}

static split split_call(rescaler *pass, builtin call, const expr *u)
{
    expr_pool *pool = pass->pool;
    if (call == CALL_EXP)
        return (split){expr_integer(pool, 1), scale_of(pool, expr_rescale(pass, u))};
    if (call == CALL_SINH || call == CALL_COSH)
        return split_hyperbolic(pass, call, u);
    const split inner = split_of(pass, u);
    return (split){expr_call1(pool, call, inner.mantissa),
                   scale_times(pool, expr_ratio(pool, 1, call == CALL_CBRT ? 3 : 1), inner.scale)};
}

static split split_choice(rescaler *pass, const expr *node)
{
    expr_pool *pool = pass->pool;
    const expr *condition = expr_rescale(pass, node->operands[0]);
    const split then = split_of(pass, node->operands[1]), otherwise = split_of(pass, node->operands[2]);
    const expr *then_scale = scale_value(pool, then.scale);
    return (split){expr_if(pool, condition, then.mantissa, otherwise.mantissa),
                   scale_of(pool, expr_if(pool, condition, then_scale, scale_value(pool, otherwise.scale)))};
}

static split split_anew(rescaler *pass, const expr *node)
{
    switch (node->kind) {
    case EXPR_SUM:
        return split_sum(pass, node);
    case EXPR_PRODUCT:
        return split_product(pass, node);
    case EXPR_POWER:
        return split_power(pass, node);
    case EXPR_IF:
        return split_choice(pass, node);
    default:
        return split_call(pass, node->call, node->operands[0]);
    }
}

static split split_of(rescaler *pass, const expr *node)
{
    if (!is_exponential(pass, node))
        return unsplit(pass, node);
    const split *known = expr_map_get(&pass->splits, node);
    if (known)
        return *known;
    const split parts = split_anew(pass, inlined(pass, node));
    expr_map_put(&pass->splits, node, arena_copy(expr_pool_arena(pass->pool), &parts, 1, sizeof parts));
    return parts;
}

const expr *expr_mantissa(rescaler *pass, const expr *node)
{
    return split_of(pass, node).mantissa;
}

/* ---- The operations that bring a value back into range. Each gives NULL where it has nothing to do. ---- */

static const expr *safe_product(rescaler *pass, const expr *node)
{
    for (int i = 0; i < node->count; i++) {
        const expr *large = node->operands[i];
        for (int j = 0; j < node->count && !stays_finite(pass, large); j++)
            if (j != i && is_exponential(pass, node->operands[j]) &&
                scale_may_offset(scale_in(pass, large), scale_in(pass, node->operands[j])))
                return joined(pass, split_of(pass, node));
    }
    return NULL;
}

static const expr *safe_power(rescaler *pass, const expr *node)
{
    const bool is_risky = !is_high_power(node) && scale_in(pass, node->operands[0]).count > 0;
    return is_risky ? joined(pass, split_of(pass, node)) : NULL;
}

static const expr *safe_logarithm(rescaler *pass, const expr *u)
{
    if (!scale_in(pass, u).count)
        return NULL;
    const split parts = split_of(pass, u);
    const expr *of_mantissa = expr_call1(pass->pool, CALL_LOG, parts.mantissa);
    return expr_add(pass->pool, of_mantissa, scale_value(pass->pool, parts.scale));
}

static const expr *safe_angle(rescaler *pass, const expr *node)
{
    const expr *sides[2];
    align(pass, node, sides);
    return expr_call(pass->pool, CALL_ATAN2, sides);
}

/* Of tanh, atan, asinh or acosh. */
static const expr *asymptote(rescaler *pass, builtin call, const expr *u)
{
    expr_pool *pool = pass->pool;
    const split parts = split_of(pass, u);
    const expr *sign = sign_of(pool, parts.mantissa), *two = expr_integer(pool, 2);
    if (call == CALL_TANH)
        return sign;
    if (call == CALL_ATAN) {
        const expr *right_angle = expr_mul(pool, sign, expr_div(pool, expr_pi(pool), two));
        return expr_sub(pool, right_angle, expr_rescale(pass, expr_powi(pool, u, -1)));
    }
    return expr_mul(pool, sign, log_of_size(pool, (split){expr_mul(pool, two, parts.mantissa), parts.scale}));
}

static const expr *safe_levelling(rescaler *pass, builtin call, const expr *u)
{
    expr_pool *pool = pass->pool;
    if (!scale_may_be_positive(scale_in(pass, u)))
        return NULL;
    const expr *value = expr_rescale(pass, u), *far = asymptote(pass, call, u);
    const expr *is_far = is_huge(pool, call == CALL_ACOSH ? value : scale_size(pool, value));
    return expr_if(pool, is_far, far, expr_call1(pool, call, value));
}

static const expr *safe_call(rescaler *pass, const expr *node)
{
    const expr *u = node->operands[0];
    switch (node->call) {
    case CALL_EXP:
        return exp_of(pass, expr_rescale(pass, u));
    case CALL_CBRT:
        return safe_power(pass, node);
    case CALL_LOG:
        return safe_logarithm(pass, u);
    case CALL_ATAN2:
        return safe_angle(pass, node);
    case CALL_TANH:
    case CALL_ATAN:
    case CALL_ASINH:
    case CALL_ACOSH:
        return safe_levelling(pass, node->call, u);
    default:
        return NULL;
    }
}

/* A comparison with 0 needs the mantissa alone. So a denominator that underflows is not taken for 0. */
static const expr *safe_comparison(rescaler *pass, const expr *node)
{
    if (!expr_is_zero(node->operands[0]) && !expr_is_zero(node->operands[1]))
        return NULL;
    const expr *left = expr_mantissa(pass, node->operands[0]);
    return expr_compare(pass->pool, node->kind, left, expr_mantissa(pass, node->operands[1]));
}

/* The derivative of min or max: 1 or 0, by a condition. */
static bool is_gate(const expr *factor)
{
    return factor->kind == EXPR_IF &&
           ((expr_is_one(factor->operands[1]) && expr_is_zero(factor->operands[2])) ||
            (expr_is_zero(factor->operands[1]) && expr_is_one(factor->operands[2])));
}

static bool may_have_pole(const expr *factor)
{
    if (factor->kind == EXPR_IF)
        return may_have_pole(factor->operands[1]);
    const expr *exponent = factor->kind == EXPR_POWER ? factor->operands[1] : NULL;
    return exponent && exponent->kind == EXPR_NUMBER && fmpq_sgn(&exponent->number) < 0 &&
           (factor->content & HAS_MOTION);
}

/* max(0, sqrt(u) - c) is smooth at u = 0, but the chain rule makes its derivative 0 times infinity there. So
 * a product with such a gate is computed only while that is open. */
static const expr *gated_product(rescaler *pass, const expr *node)
{
    const expr *gate = NULL;
    bool may_be_infinite = false;
    for (int i = 0; i < node->count; i++) {
        gate = is_gate(node->operands[i]) ? node->operands[i] : gate;
        may_be_infinite |= may_have_pole(node->operands[i]);
    }
    if (!gate || !may_be_infinite)
        return NULL;
    const expr **factors = memory_allocate((size_t)node->count, sizeof *factors);
    for (int i = 0; i < node->count; i++)
        factors[i] = node->operands[i] == gate ? expr_integer(pass->pool, 1) : node->operands[i];
    const expr *rest = expr_product(pass->pool, factors, node->count);
    free(factors);
    return expr_rescale(pass,
                        expr_if(pass->pool, gate->operands[0], expr_mul(pass->pool, gate->operands[1], rest),
                                expr_mul(pass->pool, gate->operands[2], rest)));
}

static const expr *safe_operation(rescaler *pass, const expr *node)
{
    switch (node->kind) {
    case EXPR_PRODUCT:
        return safe_product(pass, node);
    case EXPR_POWER:
        return safe_power(pass, node);
    case EXPR_CALL:
        return safe_call(pass, node);
    case EXPR_LESS:
    case EXPR_LESS_EQUAL:
    case EXPR_EQUAL:
    case EXPR_NOT_EQUAL:
        return safe_comparison(pass, node);
    default:
        return NULL;
    }
}

static const expr *rescale_anew(rescaler *pass, const expr *node)
{
    const expr *result = node->kind == EXPR_PRODUCT ? gated_product(pass, node) : NULL;
    if (!result)
        result = safe_operation(pass, node);
    if (result)
        return result;
    const expr **operands = memory_allocate((size_t)node->count, sizeof *operands);
    for (int i = 0; i < node->count; i++)
        operands[i] = expr_rescale(pass, node->operands[i]);
    result = expr_rebuild(pass->pool, node, operands);
    free(operands);
    return result;
}

const expr *expr_rescale(rescaler *pass, const expr *node)
{
    if (!node->count)
        return node;
    const expr *result = expr_map_get(&pass->safe, node);
    if (!result) {
        result = rescale_anew(pass, inlined(pass, node));
        expr_map_put(&pass->safe, node, result);
    }
    return result;
}

rescaler rescaler_create(expr_pool *pool, const expr *const *results, int count)
{
    rescaler pass = {.pool = pool};
    for (int i = 0; i < count; i++)
        mark_finite(&pass, results[i]);
    return pass;
}

void rescaler_clear(rescaler *pass)
{
    expr_map_clear(&pass->safe);
    expr_map_clear(&pass->splits);
    expr_map_clear(&pass->finite);
    expr_map_clear(&pass->polynomial);
    expr_map_clear(&pass->exponential);
}
