/* Exact computation with expressions, modulo the equations and signs in a condition (NULL for none).
 *
 * These results are generic: they hold off the sets where some coefficient or pivot vanishes. They serve for
 * display and for finding candidates. What is to be called proved is a theorem of prove/kernel/. */
#ifndef ALGEBRA_ALGEBRA_H
#define ALGEBRA_ALGEBRA_H

#include "algebra/advice.h"
#include "expr/signs.h"

/* These two are proved, and not merely generic. The first says that f is 0 wherever it has a value. The
 * second gives the sign of an expression without symbols, or SIGN_ANY. */
bool algebra_shows_zero(expr_pool *pool, const expr *f);
sign_set algebra_constant_signs(expr_pool *pool, const expr *f);

/* The distinct irreducible factors of the numerator of f that are not known to be non-zero. */
expr_list algebra_factors(expr_pool *pool, const expr *condition, const expr *f);

/* The coefficients of the numerator of f, as a polynomial in all that holds any of `variables` (of
 * expr_content). Where they all vanish, so does f. */
expr_list algebra_coefficients(expr_pool *pool, const expr *condition, const expr *f, unsigned variables);

/* One relation: the sum of coefficients[i] * items[i] is 0. coefficients[last] is 1, those after it are 0,
 * and so is this relation's coefficient at the `last` of every other one. */
typedef struct {
    const expr **coefficients;
    int last;
} linear_relation;

typedef struct {
    bool is_complete;                /* false if the computation outgrew the limits */
    LIST(linear_relation) relations; /* by rising `last` */
    expr_list pivots; /* irreducible; there can be more relations only where one of them vanishes */
} linear_relations;

/* A basis of the linear relations among `items`, with coefficients that hold none of `variables`: HAS_MOTION
 * gives coefficients in the parameters and discrete variables. It lives in the pool's arena. */
linear_relations algebra_relations(expr_pool *pool, const expr *condition, const expr *const *items,
                                   int count, unsigned variables);

/* The same with `pivots` filled in, which takes an exact elimination of every column. */
linear_relations algebra_relations_with_pivots(expr_pool *pool, const expr *condition,
                                               const expr *const *items, int count, unsigned variables);

#endif
