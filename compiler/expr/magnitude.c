/* The size of the terms in an expression, by a running error bound (Higham, Accuracy and Stability of
 * Numerical Algorithms, section 3.3), without the small integer factors. */
#include "expr/calculus.h"

#include "expr/magnitude.h"

#include <stdlib.h>

typedef struct {
    expr_pool *pool;
    bool with_loads, is_float;
    expr_map done, loads; /* the second by solution */
} measurer;

static const expr *magnitude(measurer *pass, const expr *node);

static const expr *absolute(expr_pool *pool, const expr *node)
{
    long exponent;
    if (node->kind == EXPR_POWER && node->operands[1]->kind == EXPR_NUMBER &&
        (!expr_get_long(node->operands[1], &exponent) || exponent % 2 == 0))
        return node;
    return expr_call1(pool, CALL_ABS, node);
}

/* The order of the root that the function is like at the edge of its domain, or NULL. */
static const expr *edge_exponent(expr_pool *pool, const expr *node)
{
    if (node->kind == EXPR_POWER) {
        const expr *exponent = node->operands[1];
        const bool is_root = exponent->kind == EXPR_NUMBER && fmpq_sgn(&exponent->number) > 0 &&
                             fmpq_cmp_ui(&exponent->number, 1) < 0;
        return is_root ? exponent : NULL;
    }
    if (node->kind != EXPR_CALL)
        return NULL;
    if (node->call == CALL_CBRT)
        return expr_ratio(pool, 1, 3);
    const bool has_edge = node->call == CALL_ASIN || node->call == CALL_ACOS || node->call == CALL_ACOSH;
    return has_edge ? expr_ratio(pool, 1, 2) : NULL;
}

/* What the rounding of one operand adds. The slope of a root is infinite at 0, but an error of eps*size there
 * moves it by sqrt(eps*size) only, which is 2^26 epsilons of sqrt(size), or 2^12 of a float's. */
static const expr *inherited(measurer *pass, const expr *node, int which)
{
    expr_pool *pool = pass->pool;
    const expr *size = magnitude(pass, node->operands[which]);
    const expr *spread = expr_mul(pool, absolute(pool, expr_partial(pool, node, which)), size);
    const expr *exponent = edge_exponent(pool, node);
    if (!exponent)
        return spread;
    const expr *most =
        expr_mul(pool, expr_integer(pool, 1L << (pass->is_float ? 12 : 26)), expr_pow(pool, size, exponent));
    return expr_if(pool, expr_compare(pool, EXPR_LESS, spread, most), spread, most);
}

/* A factor or base that suffers no cancellation only scales the result's own rounding. */
static bool adds_error(measurer *pass, const expr *node, int which)
{
    const expr *operand = node->operands[which];
    if (node->kind == EXPR_POWER && which == 1)
        return false;
    if (node->kind == EXPR_CALL && node->call == CALL_SIGN)
        return false;
    if (node->kind != EXPR_PRODUCT && node->kind != EXPR_POWER)
        return true;
    return magnitude(pass, operand) != absolute(pass->pool, operand);
}

static const expr *operation_magnitude(measurer *pass, const expr *node)
{
    const expr **terms = memory_allocate((size_t)node->count + 1, sizeof *terms);
    int count = 0;
    for (int i = 0; i < node->count; i++) {
        if (node->kind == EXPR_SUM)
            terms[count++] = magnitude(pass, node->operands[i]);
        else if (adds_error(pass, node, i))
            terms[count++] = inherited(pass, node, i);
    }
    /* What a product inherits is never less than the product. */
    if (node->kind != EXPR_SUM && (node->kind != EXPR_PRODUCT || !count))
        terms[count++] = absolute(pass->pool, node);
    const expr *result = expr_sum(pass->pool, terms, count);
    free(terms);
    return result;
}

/* 1/sqrt(M_ii), by which the solver scales an unknown; 0 for one without mass. */
static const expr *mass_scale(expr_pool *pool, const expr *matrix, int unknown)
{
    const expr *zero = expr_integer(pool, 0);
    const expr *mass = expr_call1(pool, CALL_ABS, matrix->operands[unknown * (expr_matrix_size(matrix) + 1)]);
    return expr_if(pool, expr_compare(pool, EXPR_LESS, zero, mass),
                   expr_pow(pool, mass, expr_ratio(pool, -1, 2)), zero);
}

/* How far the forces of its block could move an unknown, if no constraint took them up. */
static const expr *load_on(measurer *pass, const expr *unknown)
{
    expr_pool *pool = pass->pool;
    const expr *solution = unknown->operands[0], *matrix = solution->operands[0];
    const expr *load = expr_map_get(&pass->loads, solution);
    if (!load) {
        const expr **terms = memory_allocate((size_t)matrix->index, sizeof *terms);
        for (int i = 0; i < matrix->index; i++)
            terms[i] =
                expr_mul(pool, mass_scale(pool, matrix, i), magnitude(pass, solution->operands[i + 1]));
        load = expr_sum(pool, terms, matrix->index);
        free(terms);
        expr_map_put(&pass->loads, solution, load);
    }
    return expr_mul(pool, mass_scale(pool, matrix, unknown->index), load);
}

/* An unknown of an implicit block: the same solve on the sizes of the right side. Signs in the inverse may
 * still cancel, so this is an estimate. */
static const expr *unknown_magnitude(measurer *pass, const expr *node)
{
    const expr *solution = node->operands[0];
    const int size = solution->count - 1;
    const expr **sizes = memory_allocate((size_t)size, sizeof *sizes);
    for (int i = 0; i < size; i++)
        sizes[i] = magnitude(pass, solution->operands[i + 1]);
    expr_solve(pass->pool, solution->operands[0], sizes, sizes);
    const expr *spread = absolute(pass->pool, sizes[node->index]);
    free(sizes);
    const int leading = solution->operands[0]->index;
    if (pass->with_loads && node->index < leading && leading < size)
        spread = expr_add(pass->pool, spread, load_on(pass, node));
    return expr_add(pass->pool, absolute(pass->pool, node), spread);
}

static const expr *magnitude_anew(measurer *pass, const expr *node)
{
    if (node->kind == EXPR_IF) {
        const expr *then = magnitude(pass, node->operands[1]);
        return expr_if(pass->pool, node->operands[0], then, magnitude(pass, node->operands[2]));
    }
    if (node->kind == EXPR_ENTRY)
        return unknown_magnitude(pass, node);
    /* The derivatives of special functions by m have removable poles. */
    if (!node->count || (node->kind == EXPR_CALL && node->call > CALL_MOD))
        return absolute(pass->pool, node);
    return operation_magnitude(pass, node);
}

static const expr *magnitude(measurer *pass, const expr *node)
{
    const expr *result = expr_map_get(&pass->done, node);
    if (!result) {
        result = magnitude_anew(pass, node);
        expr_map_put(&pass->done, node, result);
    }
    return result;
}

static const expr *measure(measurer pass, const expr *f)
{
    const expr *result = magnitude(&pass, f);
    expr_map_clear(&pass.done);
    expr_map_clear(&pass.loads);
    return result;
}

const expr *expr_magnitude(expr_pool *pool, const expr *f)
{
    return measure((measurer){.pool = pool}, f);
}

const expr *expr_magnitude_in_float(expr_pool *pool, const expr *f)
{
    return measure((measurer){.pool = pool, .is_float = true}, f);
}

const expr *expr_magnitude_with_loads(expr_pool *pool, const expr *f)
{
    return measure((measurer){.pool = pool, .with_loads = true}, f);
}
