/* Products are multiplied out, but mostly only as far as their factors hold u. */
#include "expr/separate.h"

#include "expr/laurent.h"

#include <math.h>
#include <stdlib.h>

enum {
    MOST_POWER = 8,
    MOST_PRODUCTS = 1024, /* of terms, for one pair of factors */
    MOST_WORK = 1 << 16   /* the same, for all expressions */
};

static int factor_count(const expr *node)
{
    return node->kind == EXPR_PRODUCT ? node->count : 1;
}

static const expr *factor_at(const expr *node, int i)
{
    return node->kind == EXPR_PRODUCT ? node->operands[i] : node;
}

static const expr *base_of(const expr *factor)
{
    return factor->kind == EXPR_POWER && factor->operands[1]->kind == EXPR_NUMBER ? factor->operands[0]
                                                                                  : factor;
}

expr_list moving_bases(arena *memory, const expr *product)
{
    expr_list bases = {0};
    for (int i = 0; i < factor_count(product); i++)
        if (factor_at(product, i)->content & HAS_MOTION)
            LIST_PUSH(memory, bases, base_of(factor_at(product, i)));
    return bases;
}

/* ---- The standard form ---- */

static const expr *constant_factor(expr_pool *pool, const expr *node)
{
    const expr *constant = expr_integer(pool, 1);
    for (int i = 0; i < factor_count(node); i++)
        if (!(factor_at(node, i)->content & HAS_MOTION))
            constant = expr_mul(pool, constant, factor_at(node, i));
    return constant;
}

static const expr *moving_factor(expr_pool *pool, const expr *node)
{
    return expr_div(pool, node, constant_factor(pool, node));
}

/* Lists the terms of factor*sum, and those of the constant multiples of sums among them. */
static void spread(expr_pool *pool, arena *memory, const expr *factor, const expr *sum, expr_list *terms)
{
    for (int i = 0; i < sum->count; i++) {
        const expr *term = sum->operands[i], *moving = moving_factor(pool, term);
        if (moving->kind == EXPR_SUM && terms->count < MOST_PRODUCTS)
            spread(pool, memory, expr_mul(pool, factor, constant_factor(pool, term)), moving, terms);
        else
            LIST_PUSH(memory, *terms, expr_mul(pool, factor, term));
    }
}

/* The oldest of the terms that move gets the factor 1. */
static const expr *standard_sum(expr_pool *pool, const expr *sum)
{
    arena *scratch = arena_create();
    expr_list terms = {0};
    spread(pool, scratch, expr_integer(pool, 1), sum, &terms);
    const expr *leader = NULL;
    LIST_EACH (const expr *, term, terms)
        if (((*term)->content & HAS_MOTION) &&
            (!leader || moving_factor(pool, *term)->id < moving_factor(pool, leader)->id))
            leader = *term;
    const expr *scale = constant_factor(pool, leader ? leader : expr_integer(pool, 1));
    LIST_EACH (const expr *, term, terms)
        *term = expr_div(pool, *term, scale);
    const expr *result = expr_mul(pool, scale, expr_sum(pool, terms.items, terms.count));
    arena_destroy(scratch);
    return result;
}

const expr *standard_product(expr_pool *pool, const expr *node)
{
    if (!(node->content & HAS_MOTION))
        return node;
    if (node->kind == EXPR_SUM)
        return standard_sum(pool, node);
    if (node->kind == EXPR_POWER && expr_is_integer(node->operands[1]))
        return expr_pow(pool, standard_product(pool, node->operands[0]), node->operands[1]);
    const expr *product = node->kind == EXPR_PRODUCT ? expr_integer(pool, 1) : node;
    for (int i = 0; node->kind == EXPR_PRODUCT && i < node->count; i++)
        product = expr_mul(pool, product, standard_product(pool, node->operands[i]));
    return product;
}

/* ---- Terms ---- */

static double exponent_of(const expr *product, const expr *base)
{
    for (int i = 0; i < factor_count(product); i++) {
        const expr *factor = factor_at(product, i);
        if (base_of(factor) == base)
            return factor == base ? 1 : expr_number_to_double(factor->operands[1]);
    }
    return 0;
}

/* The greatest power of u that leaves no factor of u as a divisor of the product. */
static long power_in(const separator *pass, const expr *product)
{
    const expr *u = pass->multiple;
    double least = MOST_PRODUCTS;
    for (int i = 0; i < factor_count(u); i++) {
        const expr *base = base_of(factor_at(u, i));
        if ((base->content & HAS_MOTION) && exponent_of(u, base) > 0)
            least = fmin(least, floor(exponent_of(product, base) / exponent_of(u, base)));
    }
    return fabs(least) < MOST_PRODUCTS ? (long)least : 0;
}

/* Numbers and powers of u go from the cofactor to the function. */
static void add_term(const separator *pass, separated *sum, const expr *cofactor, const expr *function)
{
    expr_pool *pool = pass->pool;
    const long power = power_in(pass, cofactor);
    const expr *number;
    if (power != 0)
        cofactor = expr_mul(pool, cofactor, expr_powi(pool, pass->multiple, -power));
    cofactor = expr_split_coefficient(pool, cofactor, &number);
    function =
        expr_product(pool, (const expr *[]){number, expr_powi(pool, pass->symbol, power), function}, 3);
    LIST_EACH (separated_term, term, *sum) {
        if (term->cofactor == cofactor) {
            term->function = expr_add(pool, term->function, function);
            return;
        }
    }
    LIST_PUSH(pass->memory, *sum, (separated_term){cofactor, function});
}

static separated one_term(const separator *pass, const expr *cofactor, const expr *function)
{
    separated sum = {0};
    add_term(pass, &sum, cofactor, function);
    return sum;
}

/* ---- Operations. Each gives no terms where it cannot take its node apart. ---- */

static separated multiply(separator *pass, separated a, separated b)
{
    separated product = {0};
    if ((long)a.count * b.count > MOST_PRODUCTS || pass->work > MOST_WORK)
        return product;
    pass->work += (long)a.count * b.count;
    LIST_EACH (const separated_term, left, a)
        LIST_EACH (const separated_term, right, b)
            add_term(pass, &product, expr_mul(pass->pool, left->cofactor, right->cofactor),
                     expr_mul(pass->pool, left->function, right->function));
    return product;
}

static bool holds_argument(const separator *pass, separated sum)
{
    bool holds = sum.count > 1 || sum.items[0].function->kind != EXPR_NUMBER;
    for (int i = 0; i < factor_count(pass->multiple) && !holds; i++) {
        const expr *base = base_of(factor_at(pass->multiple, i));
        holds = (base->content & HAS_MOTION) && exponent_of(sum.items[0].cofactor, base) != 0;
    }
    return holds;
}

static bool is_to_expand(separator *pass, const expr *node)
{
    bool expands = pass->expands_all;
    for (int i = 0; i < node->count && !expands; i++)
        expands = holds_argument(pass, separate(pass, node->operands[i]));
    return expands;
}

/* The sum as a multiple of the standard sum `base`, or NULL. A difference may be b*(a/b - 1). */
static const expr *as_multiple(expr_pool *pool, const expr *sum, const expr *base)
{
    const expr *standard = standard_product(pool, sum);
    if (moving_factor(pool, standard) == base)
        return standard;
    for (int i = 0; sum->count == 2 && i < 2; i++) {
        const expr *ratio = expr_div(pool, sum->operands[1 - i], sum->operands[i]);
        standard = standard_product(pool, expr_add(pool, ratio, expr_integer(pool, 1)));
        if (moving_factor(pool, standard) == base)
            return expr_mul(pool, sum->operands[i], standard);
    }
    return NULL;
}

/* The same for any factor of u. */
static const expr *as_factor(const separator *pass, const expr *sum)
{
    const expr *multiple = NULL;
    for (int i = 0; i < factor_count(pass->multiple) && !multiple; i++) {
        const expr *base = base_of(factor_at(pass->multiple, i));
        if (base->kind == EXPR_SUM && (base->content & HAS_MOTION))
            multiple = as_multiple(pass->pool, sum, base);
    }
    return multiple;
}

static separated separate_sum(separator *pass, const expr *node)
{
    const expr *factor = as_factor(pass, node);
    if (factor)
        return one_term(pass, factor, expr_integer(pass->pool, 1));
    separated sum = {0};
    if (!is_to_expand(pass, node))
        return sum;
    for (int i = 0; i < node->count; i++) {
        const separated terms = separate(pass, node->operands[i]);
        if (sum.count + terms.count > MOST_PRODUCTS)
            return (separated){0};
        LIST_EACH (const separated_term, term, terms)
            add_term(pass, &sum, term->cofactor, term->function);
    }
    return sum;
}

static separated separate_product(separator *pass, const expr *node)
{
    if (!is_to_expand(pass, node))
        return (separated){0};
    separated product = separate(pass, node->operands[0]);
    for (int i = 1; i < node->count; i++)
        product = multiply(pass, product, separate(pass, node->operands[i]));
    return product;
}

static separated separate_power(separator *pass, const expr *node)
{
    long exponent;
    separated power = {0};
    if (!expr_get_long(node->operands[1], &exponent) || labs(exponent) > MOST_POWER)
        return power;
    const separated base = separate(pass, node->operands[0]);
    if (base.count == 1)
        return one_term(pass, expr_powi(pass->pool, base.items[0].cofactor, exponent),
                        expr_powi(pass->pool, base.items[0].function, exponent));
    for (long i = 0; i < exponent; i++)
        power = i == 0 ? base : multiply(pass, power, base);
    return power;
}

/* The node as a function of u alone, if it is one that is 0 at 0; else NULL. */
static const expr *vanishing_function(separator *pass, const expr *node)
{
    const separated sum = separate(pass, node);
    return sum.count == 1 && expr_is_one(sum.items[0].cofactor) &&
                   sum.items[0].function->kind != EXPR_NUMBER && laurent_order(sum.items[0].function) > 0
               ? sum.items[0].function
               : NULL;
}

/* exp, sin or cos of a sum, by the addition theorem. */
static separated separate_terms_of_argument(separator *pass, builtin call, const expr *argument)
{
    expr_pool *pool = pass->pool;
    const expr *small = expr_integer(pool, 0), *rest = small;
    for (int i = 0; i < argument->count; i++) {
        const expr *function = vanishing_function(pass, argument->operands[i]);
        if (function)
            small = expr_add(pool, small, function);
        else
            rest = expr_add(pool, rest, argument->operands[i]);
    }
    if (expr_is_zero(small))
        return (separated){0};
    separated sum = one_term(pass, expr_call1(pool, call, rest),
                             expr_call1(pool, call == CALL_EXP ? call : CALL_COS, small));
    if (call != CALL_EXP)
        add_term(pass, &sum,
                 call == CALL_SIN ? expr_call1(pool, CALL_COS, rest)
                                  : expr_neg(pool, expr_call1(pool, CALL_SIN, rest)),
                 expr_call1(pool, CALL_SIN, small));
    return sum;
}

static separated separate_call(separator *pass, const expr *node)
{
    expr_pool *pool = pass->pool;
    const builtin call = node->call;
    const expr *argument = node->operands[0], *centre = expr_integer(pool, call == CALL_LOG);
    const expr *offset =
        laurent_knows(call) ? vanishing_function(pass, expr_sub(pool, argument, centre)) : NULL;
    if (offset)
        return one_term(pass, expr_integer(pool, 1), expr_call1(pool, call, expr_add(pool, centre, offset)));
    if (argument->kind == EXPR_SUM && (call == CALL_EXP || call == CALL_SIN || call == CALL_COS))
        return separate_terms_of_argument(pass, call, argument);
    return (separated){0};
}

separated separate(separator *pass, const expr *node)
{
    const separated *known = expr_map_get(&pass->done, node);
    if (known)
        return *known;
    separated sum = {0};
    const expr *function = expr_map_get(pass->defined, node);
    if (pass->whole && expr_map_get(pass->whole, node))
        LIST_PUSH(pass->memory, sum, (separated_term){node, expr_integer(pass->pool, 1)});
    else if (function)
        sum = one_term(pass, expr_integer(pass->pool, 1), function);
    else if (node->content & HAS_MOTION)
        sum = node->kind == EXPR_SUM       ? separate_sum(pass, node)
              : node->kind == EXPR_PRODUCT ? separate_product(pass, node)
              : node->kind == EXPR_POWER   ? separate_power(pass, node)
              : node->kind == EXPR_CALL    ? separate_call(pass, node)
                                           : sum;
    if (sum.count == 0)
        sum = one_term(pass, node, expr_integer(pass->pool, 1));
    expr_map_put(&pass->done, node, arena_copy(pass->memory, &sum, 1, sizeof sum));
    return sum;
}

const expr *separate_function(separator *pass, const expr *node)
{
    const separated sum = separate(pass, node);
    return sum.count == 1 ? sum.items[0].function : NULL;
}
