/* Sums and products. A sum is a list of distinct parts with rational coefficients, and a product a
 * list of distinct parts with rational exponents, so one routine collects both. Nothing is ever multiplied
 * out: 2*(a + b) keeps a + b as a node that others can share. */
#include "expr/intern.h"

#include <stdlib.h>

typedef struct {
    const expr *part, *weight;
} weighted;

typedef void rational_operation(fmpq_t result, const fmpq_t a, const fmpq_t b);

/* By halves, which keeps the operands short. Fails as soon as a partial result is too large. */
static bool fold_weights(fmpq_t result, rational_operation *operation, const weighted *items, int count)
{
    if (count == 1 && items->weight->kind == EXPR_NUMBER)
        fmpq_set(result, &items->weight->number);
    if (count == 1)
        return items->weight->kind == EXPR_NUMBER;
    fmpq_t other;
    fmpq_init(other);
    const bool fine = fold_weights(result, operation, items, count / 2) &&
                      fold_weights(other, operation, items + count / 2, count - count / 2);
    if (fine)
        operation(result, result, other);
    fmpq_clear(other);
    return fine && expr_number_fits(result);
}

/* Of one or more weights. */
static const expr *combine(expr_pool *pool, rational_operation *operation, const weighted *items, int count)
{
    if (count == 1)
        return items->weight;
    fmpq_t value;
    fmpq_init(value);
    const bool fine = fold_weights(value, operation, items, count);
    const expr *result = fine ? expr_number(pool, value) : expr_number_too_large(pool);
    fmpq_clear(value);
    return result;
}

static int by_part(const void *a, const void *b)
{
    return ((const weighted *)a)->part->id - ((const weighted *)b)->part->id;
}

/* Sorts the items and adds up the weights of equal parts. Returns how many are left. */
static int collect(expr_pool *pool, weighted *items, int count)
{
    qsort(items, (size_t)count, sizeof *items, by_part);
    int kept = 0;
    for (int first = 0, end = 0; first < count; first = end) {
        while (end < count && items[end].part == items[first].part)
            end++;
        items[kept++] = (weighted){items[first].part, combine(pool, fmpq_add, items + first, end - first)};
    }
    return kept;
}

static bool any_of_kind(const expr *const *nodes, int count, expr_kind kind)
{
    for (int i = 0; i < count; i++)
        if (nodes[i]->kind == kind)
            return true;
    return false;
}

/* A new array on the heap, with each node of that kind replaced by its operands. */
static const expr **flatten(const expr *const *nodes, int *count, expr_kind kind)
{
    size_t total = 0;
    for (int i = 0; i < *count; i++)
        total += nodes[i]->kind == kind ? (size_t)nodes[i]->count : 1;
    const expr **flat = memory_allocate(total, sizeof *flat);
    int length = 0;
    for (int i = 0; i < *count; i++) {
        if (nodes[i]->kind != kind)
            flat[length++] = nodes[i];
        for (int k = 0; nodes[i]->kind == kind && k < nodes[i]->count; k++)
            flat[length++] = nodes[i]->operands[k];
    }
    *count = length;
    return flat;
}

static const expr *join(expr_pool *pool, expr_kind kind, const expr *const *operands, int count)
{
    if (count == 0)
        return expr_integer(pool, kind == EXPR_PRODUCT);
    return count == 1 ? operands[0] : expr_intern_kind(pool, kind, operands, count);
}

const expr *expr_split_coefficient(expr_pool *pool, const expr *node, const expr **coefficient)
{
    if (node->kind == EXPR_NUMBER) {
        *coefficient = node;
        return expr_integer(pool, 1);
    }
    if (node->kind != EXPR_PRODUCT || node->operands[0]->kind != EXPR_NUMBER) {
        *coefficient = expr_integer(pool, 1);
        return node;
    }
    *coefficient = node->operands[0];
    return join(pool, EXPR_PRODUCT, node->operands + 1, node->count - 1);
}

/* Writes the collected terms to `result`, and returns their number. The part 1 is older than all others, so a
 * number comes first. */
static int collect_terms(expr_pool *pool, const expr *const *terms, int count, const expr **result)
{
    weighted *items = memory_allocate((size_t)count, sizeof *items);
    for (int i = 0; i < count; i++)
        items[i].part = expr_split_coefficient(pool, terms[i], &items[i].weight);
    const int distinct = collect(pool, items, count);
    int kept = 0;
    for (int i = 0; i < distinct; i++)
        if (!expr_is_zero(items[i].weight))
            result[kept++] = expr_mul(pool, items[i].weight, items[i].part);
    free(items);
    return kept;
}

/* Inner sums are opened only after collecting, so that s - s is 0 for a sum s too. */
const expr *expr_sum(expr_pool *pool, const expr *const *terms, int count)
{
    if (any_of_kind(terms, count, EXPR_UNDEFINED))
        return expr_undefined(pool);
    if (count < 2)
        return join(pool, EXPR_SUM, terms, count);
    const expr **collected = memory_allocate((size_t)count, sizeof *collected);
    count = collect_terms(pool, terms, count, collected);
    while (count > 1 && any_of_kind(collected, count, EXPR_SUM)) {
        const expr **flat = flatten(collected, &count, EXPR_SUM);
        free(collected);
        collected = flat;
        count = collect_terms(pool, collected, count, collected);
    }
    const expr *result = join(pool, EXPR_SUM, collected, count);
    free(collected);
    return result;
}

static weighted split_exponent(expr_pool *pool, const expr *factor)
{
    if (factor->kind == EXPR_POWER && factor->operands[1]->kind == EXPR_NUMBER)
        return (weighted){factor->operands[0], factor->operands[1]};
    return (weighted){factor, expr_integer(pool, 1)};
}

/* `factors` holds no products. It is overwritten. */
static const expr *multiply_flat(expr_pool *pool, const expr **factors, int count)
{
    weighted *items = memory_allocate((size_t)count, sizeof *items), *numbers = items + count;
    int parts = 0;
    for (int i = 0; i < count; i++) {
        if (factors[i]->kind == EXPR_NUMBER)
            (--numbers)->weight = factors[i];
        else
            items[parts++] = split_exponent(pool, factors[i]);
    }
    const expr *coefficient =
        parts < count ? combine(pool, fmpq_mul, numbers, count - parts) : expr_integer(pool, 1);
    parts = collect(pool, items, parts);

    bool reshaped = false; /* as when sqrt(x*y) meets itself */
    count = 0;
    if (!expr_is_one(coefficient))
        factors[count++] = coefficient;
    for (int i = 0; i < parts; i++) {
        if (expr_is_zero(items[i].weight))
            continue;
        const expr *factor = factors[count++] = expr_pow(pool, items[i].part, items[i].weight);
        reshaped |= factor->kind == EXPR_PRODUCT || factor->kind == EXPR_NUMBER ||
                    split_exponent(pool, factor).part != items[i].part;
    }
    free(items);
    if (expr_is_zero(coefficient))
        return coefficient;
    return reshaped ? expr_product(pool, factors, count) : join(pool, EXPR_PRODUCT, factors, count);
}

const expr *expr_product(expr_pool *pool, const expr *const *factors, int count)
{
    if (any_of_kind(factors, count, EXPR_UNDEFINED))
        return expr_undefined(pool);
    if (count < 2)
        return join(pool, EXPR_PRODUCT, factors, count);
    const expr **flat = flatten(factors, &count, EXPR_PRODUCT);
    const expr *result = multiply_flat(pool, flat, count);
    free(flat);
    return result;
}

const expr *expr_add(expr_pool *pool, const expr *a, const expr *b)
{
    if (expr_is_zero(a) || expr_is_zero(b))
        return expr_is_zero(a) ? b : a;
    return expr_sum(pool, (const expr *[]){a, b}, 2);
}

const expr *expr_sub(expr_pool *pool, const expr *a, const expr *b)
{
    return expr_add(pool, a, expr_neg(pool, b));
}

const expr *expr_mul(expr_pool *pool, const expr *a, const expr *b)
{
    if (expr_is_one(a) || expr_is_one(b))
        return expr_is_one(a) ? b : a;
    return expr_product(pool, (const expr *[]){a, b}, 2);
}

const expr *expr_div(expr_pool *pool, const expr *a, const expr *b)
{
    return expr_mul(pool, a, expr_powi(pool, b, -1));
}

const expr *expr_neg(expr_pool *pool, const expr *a)
{
    return expr_mul(pool, expr_integer(pool, -1), a);
}

const expr *expr_dot(expr_pool *pool, const expr *const *a, const expr *const *b, int count)
{
    const expr **terms = memory_allocate((size_t)count, sizeof *terms);
    int kept = 0;
    for (int i = 0; i < count; i++)
        if (!expr_is_zero(a[i]) && !expr_is_zero(b[i]))
            terms[kept++] = expr_mul(pool, a[i], b[i]);
    const expr *result = expr_sum(pool, terms, kept);
    free(terms);
    return result;
}
