/* The expression graph: simplifying never changes a value, and derivatives agree with differences. */
#include "support/random.h"
#include "support/suite.h"

#include "expr/calculus.h"
#include "expr/magnitude.h"
#include "expr/print.h"
#include "expr/tape.h"

#include <float.h>
#include <math.h>

enum { VARIABLES = 3, TRIALS = 3000 };

typedef struct {
    expr_pool *pool;
    const expr *symbols[VARIABLES];
    double point[VARIABLES];
    uint64_t seed;
} workbench;

/* An expression, and its value at the point as plain C gives it with no simplifying. */
typedef struct {
    const expr *node;
    long double value;
} specimen;

static workbench open_bench(void)
{
    workbench bench = {.pool = expr_pool_create(), .seed = 1};
    for (int i = 0; i < VARIABLES; i++)
        bench.symbols[i] = expr_new_symbol(bench.pool, (const char *[]){"x", "y", "z"}[i], HAS_STATE);
    return bench;
}

static double value_of(const workbench *bench, const expr *node)
{
    return expr_evaluate(bench->pool, node, bench->symbols, bench->point, VARIABLES);
}

static specimen random_leaf(workbench *bench)
{
    const int which = random_integer(&bench->seed, 0, VARIABLES),
              halves = random_integer(&bench->seed, -5, 5);
    if (which < VARIABLES)
        return (specimen){bench->symbols[which], bench->point[which]};
    return (specimen){expr_ratio(bench->pool, 2 * halves + 1, 4), (2 * halves + 1) / 4.0L};
}

static specimen random_call(workbench *bench, specimen a, specimen b)
{
    static long double (*const functions[])(long double) = {cbrtl, expl,  logl,   sinl,   cosl,
                                                            tanl,  asinl, acosl,  atanl,  sinhl,
                                                            coshl, tanhl, asinhl, acoshl, atanhl};
    const builtin call = (builtin)random_integer(&bench->seed, CALL_CBRT, CALL_MAX);
    const expr *node = expr_call2(bench->pool, call, a.node, b.node);
    switch (call) {
    case CALL_ATAN2:
        return (specimen){node, atan2l(a.value, b.value)};
    case CALL_ABS:
        return (specimen){node, fabsl(a.value)};
    case CALL_SIGN:
        return (specimen){node, copysignl(1, a.value)};
    case CALL_MIN:
    case CALL_MAX:
        return (specimen){node, (a.value < b.value) == (call == CALL_MIN) ? a.value : b.value};
    default:
        return (specimen){node, functions[call](a.value)};
    }
}

static specimen random_operation(workbench *bench, specimen a, specimen b)
{
    expr_pool *pool = bench->pool;
    const int halves = random_integer(&bench->seed, -4, 6);
    switch (random_integer(&bench->seed, 0, 6)) {
    case 0:
        return (specimen){expr_add(pool, a.node, b.node), a.value + b.value};
    case 1:
        return (specimen){expr_sub(pool, a.node, b.node), a.value - b.value};
    case 2:
        return (specimen){expr_mul(pool, a.node, b.node), a.value * b.value};
    case 3:
        return (specimen){expr_div(pool, a.node, b.node), a.value / b.value};
    case 4:
        return (specimen){expr_pow(pool, a.node, expr_ratio(pool, halves, 2)), powl(a.value, halves / 2.0L)};
    default:
        return random_call(bench, a, b);
    }
}

/* No part of it is undefined, very large, or near 0 or 1, where functions have their edges. */
static specimen random_specimen(workbench *bench, int depth)
{
    if (depth == 0)
        return random_leaf(bench);
    for (;;) {
        const specimen a = random_specimen(bench, depth - 1);
        const specimen b = random_specimen(bench, random_integer(&bench->seed, 0, depth - 1));
        const specimen result = random_operation(bench, a, b);
        const long double size = fabsl(result.value);
        if (size > 0.05 && size < 20 && fabsl(size - 1) > 0.05)
            return result;
    }
}

static specimen next_trial(workbench *bench)
{
    for (int i = 0; i < VARIABLES; i++)
        bench->point[i] = random_real(&bench->seed, -2, 2);
    return random_specimen(bench, 4);
}

static double difference(workbench *bench, const expr *f, int which)
{
    const double h = 1e-7, middle = bench->point[which];
    bench->point[which] = middle + h;
    const double above = value_of(bench, f);
    bench->point[which] = middle - h;
    const double below = value_of(bench, f);
    bench->point[which] = middle;
    return (above - below) / (2 * h);
}

static void assert_derivatives(workbench *bench, const expr *f)
{
    const expr *gradient[VARIABLES];
    expr_gradient(bench->pool, f, bench->symbols, VARIABLES, gradient);
    for (int i = 0; i < VARIABLES; i++) {
        const double expected = difference(bench, f, i), tolerance = 1e-5 * (1 + fabs(expected));
        ck_assert_double_eq_tol(value_of(bench, expr_diff(bench->pool, f, bench->symbols[i])), expected,
                                tolerance);
        ck_assert_double_eq_tol(value_of(bench, gradient[i]), expected, tolerance);
    }
}

START_TEST(simplifying_keeps_values_to_within_their_magnitude)
{
    workbench bench = open_bench();
    for (int trial = 0; trial < TRIALS; trial++) {
        const specimen f = next_trial(&bench);
        const double size = value_of(&bench, expr_magnitude(bench.pool, f.node));
        ck_assert_double_eq_tol(value_of(&bench, f.node), (double)f.value, 16 * DBL_EPSILON * size);
        ck_assert_double_lt(size, 1e7);
    }
    expr_pool_destroy(bench.pool);
}
END_TEST

START_TEST(derivatives_agree_with_differences)
{
    workbench bench = open_bench();
    for (int trial = 0; trial < TRIALS; trial++)
        assert_derivatives(&bench, next_trial(&bench).node);
    expr_pool_destroy(bench.pool);
}
END_TEST

START_TEST(derivatives_of_special_functions_agree_with_differences)
{
    workbench bench = open_bench();
    bench.point[0] = 0.7, bench.point[1] = 0.45;
    for (builtin call = CALL_MOD; call < CALL_COUNT; call++)
        assert_derivatives(&bench, expr_call(bench.pool, call, bench.symbols));
    expr_pool_destroy(bench.pool);
}
END_TEST

START_TEST(implicit_blocks_are_solved_and_differentiated)
{
    workbench bench = open_bench();
    const expr *x = bench.symbols[0], *y = bench.symbols[1], *z = bench.symbols[2], *unknowns[2];
    const expr *matrix = expr_matrix(bench.pool, (const expr *[]){x, y, y, z}, 2, 2);
    expr_solve(bench.pool, matrix, (const expr *[]){z, expr_mul(bench.pool, x, y)}, unknowns);
    bench.point[0] = 3, bench.point[1] = 1, bench.point[2] = 2;
    ck_assert_double_eq_tol(value_of(&bench, unknowns[0]), 1.0 / 5, 1e-15);
    ck_assert_double_eq_tol(value_of(&bench, unknowns[1]), 7.0 / 5, 1e-15);
    const expr *product = expr_mul(bench.pool, unknowns[0], unknowns[1]);
    assert_derivatives(&bench, product);
    assert_derivatives(&bench, expr_diff(bench.pool, product, y));
    expr_pool_destroy(bench.pool);
}
END_TEST

START_TEST(a_branch_not_taken_does_not_spoil_the_gradient)
{
    workbench bench = open_bench();
    const expr *x = bench.symbols[0], *y = bench.symbols[1];
    const expr *positive = expr_compare(bench.pool, EXPR_LESS, expr_integer(bench.pool, 0), y);
    bench.point[0] = -2, bench.point[1] = -1;
    assert_derivatives(&bench,
                       expr_if(bench.pool, positive, expr_sqrt(bench.pool, x), expr_mul(bench.pool, x, y)));
    expr_pool_destroy(bench.pool);
}
END_TEST

START_TEST(what_has_no_value_is_undefined)
{
    workbench bench = open_bench();
    expr_pool *pool = bench.pool;
    const expr *sum = expr_add(pool, bench.symbols[0], bench.symbols[1]), *two = expr_integer(pool, 2);
    ck_assert_ptr_eq(expr_div(pool, two, expr_sub(pool, sum, sum)), expr_undefined(pool));
    ck_assert_ptr_eq(expr_call1(pool, CALL_ASIN, two), expr_undefined(pool));
    ck_assert_ptr_eq(expr_call1(pool, CALL_TAN, expr_div(pool, expr_pi(pool), two)), expr_undefined(pool));
    ck_assert_ptr_null(expr_pool_limit(pool));
    ck_assert_ptr_eq(expr_powi(pool, two, 1L << 40), expr_undefined(pool));
    ck_assert_ptr_nonnull(expr_pool_limit(pool));
    expr_pool_destroy(pool);
}
END_TEST

START_TEST(printing_needs_few_parentheses)
{
    workbench bench = open_bench();
    expr_pool *pool = bench.pool;
    const expr *x = bench.symbols[0], *y = bench.symbols[1];
    const expr *top = expr_sub(pool, expr_integer(pool, 1), expr_powi(pool, x, 2));
    const expr *f = expr_div(pool, expr_mul(pool, expr_ratio(pool, -3, 2), top), expr_sqrt(pool, y));
    ck_assert_str_eq(expr_to_string(expr_pool_arena(pool), f), "-3*(1 - x^2)/(2*sqrt(y))");
    text latex = {0};
    expr_print(&latex, f, (expr_format){.style = EXPR_STYLE_LATEX});
    ck_assert_str_eq(text_string(&latex), "-\\frac{3\\,\\left(1 - x^{2}\\right)}{2\\,\\sqrt{y}}");
    text_clear(&latex);
    expr_pool_destroy(pool);
}
END_TEST

Suite *test_suite(void)
{
    return suite_of("expressions",
                    (const TTest *[]){simplifying_keeps_values_to_within_their_magnitude,
                                      derivatives_agree_with_differences,
                                      derivatives_of_special_functions_agree_with_differences,
                                      implicit_blocks_are_solved_and_differentiated,
                                      a_branch_not_taken_does_not_spoil_the_gradient,
                                      what_has_no_value_is_undefined, printing_needs_few_parentheses, NULL});
}
