/* Arithmetic on scales. */
#include "expr/scale.h"

#include "expr/squares.h"

static int sign_of(const expr *number)
{
    return fmpq_sgn(&number->number);
}

static const expr *by_sign(expr_pool *pool, const expr *u, const expr *above, const expr *below)
{
    return expr_if(pool, expr_compare(pool, EXPR_LESS, expr_integer(pool, 0), u), above, below);
}

const expr *scale_size(expr_pool *pool, const expr *u)
{
    return by_sign(pool, u, u, expr_neg(pool, u));
}

static void append(expr_pool *pool, scale *to, scale_term term)
{
    if (!expr_is_zero(term.above) || !expr_is_zero(term.below))
        LIST_PUSH(expr_pool_arena(pool), *to, term);
}

static scale with_slopes(expr_pool *pool, const expr *argument, const expr *above, const expr *below)
{
    scale result = {0};
    append(pool, &result, (scale_term){argument, above, below});
    return result;
}

scale scale_of(expr_pool *pool, const expr *u)
{
    const expr *slope, *argument = expr_split_coefficient(pool, u, &slope);
    return with_slopes(pool, argument, slope, slope);
}

scale scale_of_size(expr_pool *pool, const expr *u)
{
    const expr *slope, *argument = expr_split_coefficient(pool, u, &slope);
    slope = expr_call1(pool, CALL_ABS, slope);
    return with_slopes(pool, argument, slope, expr_neg(pool, slope));
}

static const scale_term *term_in(scale a, const expr *argument)
{
    LIST_EACH (const scale_term, term, a)
        if (term->argument == argument)
            return term;
    return NULL;
}

scale scale_add(expr_pool *pool, scale a, scale b)
{
    if (!a.count || !b.count)
        return a.count ? a : b;
    scale sum = {0};
    LIST_EACH (const scale_term, term, a) {
        const scale_term *like = term_in(b, term->argument);
        append(pool, &sum,
               like ? (scale_term){term->argument, expr_add(pool, term->above, like->above),
                                   expr_add(pool, term->below, like->below)}
                    : *term);
    }
    LIST_EACH (const scale_term, term, b)
        if (!term_in(a, term->argument))
            append(pool, &sum, *term);
    return sum;
}

scale scale_times(expr_pool *pool, const expr *factor, scale a)
{
    if (factor->kind != EXPR_NUMBER)
        return scale_of(pool, expr_mul(pool, factor, scale_value(pool, a)));
    scale product = {0};
    LIST_EACH (const scale_term, term, a)
        append(pool, &product,
               (scale_term){term->argument, expr_mul(pool, factor, term->above),
                            expr_mul(pool, factor, term->below)});
    return product;
}

const expr *scale_value(expr_pool *pool, scale a)
{
    const expr **terms = ARENA_NEW(expr_pool_arena(pool), const expr *, a.count);
    for (int i = 0; i < a.count; i++) {
        const scale_term *term = &a.items[i];
        terms[i] = by_sign(pool, term->argument, expr_mul(pool, term->above, term->argument),
                           expr_mul(pool, term->below, term->argument));
    }
    return expr_sum(pool, terms, a.count);
}

/* ---- The greatest of several ---- */

/* By halves, which keeps the expression shallow. */
static const expr *greatest_value(expr_pool *pool, const scale *scales, int count)
{
    if (count == 1)
        return scale_value(pool, scales[0]);
    const expr *a = greatest_value(pool, scales, count / 2);
    const expr *b = greatest_value(pool, scales + count / 2, count - count / 2);
    return expr_if(pool, expr_compare(pool, EXPR_LESS, a, b), b, a);
}

/* Scales in one argument are compared here, slope by slope. Others are compared when the model runs. */
static scale greatest_of_nonzero(expr_pool *pool, const scale *scales, int count)
{
    scale_term most = scales[0].items[0];
    for (int i = 0; i < count; i++) {
        const scale_term *term = scales[i].items;
        if (scales[i].count > 1 || term->argument != most.argument)
            return scale_of(pool, greatest_value(pool, scales, count));
        most.above = expr_call2(pool, CALL_MAX, most.above, term->above);
        most.below = expr_call2(pool, CALL_MIN, most.below, term->below);
    }
    return with_slopes(pool, most.argument, most.above, most.below);
}

scale scale_greatest(expr_pool *pool, const scale *scales, int count)
{
    LIST(scale) nonzero = {0};
    for (int i = 0; i < count; i++)
        if (scales[i].count)
            LIST_PUSH(expr_pool_arena(pool), nonzero, scales[i]);
    if (!nonzero.count)
        return (scale){0};
    const scale most = greatest_of_nonzero(pool, nonzero.items, nonzero.count);
    if (nonzero.count == count || !most.count)
        return most;
    const expr *zero = expr_integer(pool, 0);
    return with_slopes(pool, most.items->argument, expr_call2(pool, CALL_MAX, most.items->above, zero),
                       expr_call2(pool, CALL_MIN, most.items->below, zero));
}

/* ---- Signs ---- */

static bool may_have_sign(scale a, int sign)
{
    LIST_EACH (const scale_term, term, a)
        if (sign_of(term->above) == sign ||
            (sign_of(term->below) == -sign && !expr_is_plainly_nonnegative(term->argument)))
            return true;
    return false;
}

bool scale_may_be_positive(scale a)
{
    return may_have_sign(a, 1);
}

bool scale_may_offset(scale large, scale small)
{
    const scale_term *a = large.items, *b = small.items;
    if (large.count == 1 && small.count == 1 && a->argument == b->argument)
        return (sign_of(a->above) > 0 && sign_of(b->above) < 0) ||
               (sign_of(a->below) < 0 && sign_of(b->below) > 0);
    return may_have_sign(large, 1) && may_have_sign(small, -1);
}
