/* Taylor series as values: arithmetic (series.c) and the elementary functions (functions.c). */
#ifndef EMIT_JETS_SERIES_H
#define EMIT_JETS_SERIES_H

#include "emit/jets/value.h"
#include "expr/expr.h"

/* The series is factor*(first + rest[1]*s + rest[2]*s^2 + ...). The factor is fixed, and is kept apart so
 * that multiples of a series share its products. In a constant, `rest` is 0 and the factor is 1. */
typedef struct {
    value *factor, *first, *rest;
} series;

typedef LIST(series) series_list;

typedef struct {
    value_graph *graph;
    bool single;
    bool has_weights;    /* the kernels can weight a Cauchy product, as all can but those of packed sets */
    bool misses_weights; /* it has none, and they would have saved products */
    /* What may be too small to show in the state's series and yet grow within a step. The functions add to
     * these lists: series that have poles, and arguments on which a function depends exponentially. */
    series_list poles, exponents;
    interner recurrence_keys;
    value_list recurrences;
} series_algebra;

series series_of(const series_algebra *algebra, value *first, value *rest);
series series_constant(const series_algebra *algebra, value *constant);
bool series_is_constant(series a);
series series_plain(const series_algebra *algebra, series a); /* with the factor multiplied in */
series series_scale(const series_algebra *algebra, value *factor, series a);
series series_sum(const series_algebra *algebra, const series *terms, int count);
series series_product(const series_algebra *algebra, series a, series b);
series series_quotient(series_algebra *algebra, series numerator, series denominator);
series series_select(const series_algebra *algebra, value *condition, series then, series otherwise);
series series_integer_power(const series_algebra *algebra, series base, unsigned long exponent);

/* A recurrence is built once for its name and operands, whose factors it ignores. Gives what stands for its
 * coefficients, and returns whether that is still to be settled. */
bool series_begin_recurrence(series_algebra *algebra, const char *name, series a, series b, value **rest);

/* For a power that weights make cheaper. Notes the wish if there are none. */
bool series_use_weights(series_algebra *algebra);
series series_power(series_algebra *algebra, series base, series exponent);
/* 1/base^exponent as one Cauchy product, which needs weights. */
series series_reciprocal_power(series_algebra *algebra, series base, unsigned long exponent);
series series_call(series_algebra *algebra, builtin call, const series *arguments);

#endif
