/* What can be read off the structure of an expression, with no algebra: where it is smooth, whether it is
 * affine, what it depends on. `roles` are of expr_content, and name the symbols that vary. */
#ifndef OBLIGATIONS_SHAPE_H
#define OBLIGATIONS_SHAPE_H

#include "expr/signs.h"
#include "expr/walk.h"

/* ---- Conditions ---- */

const expr *all_of(expr_pool *pool, expr_list conditions);
#define ALL_OF(pool, ...) \
    all_of(pool, (expr_list){(const expr *[]){__VA_ARGS__}, COUNT_OF(((const expr *[]){__VA_ARGS__})), 0})
const expr *all_zero(expr_pool *pool, expr_list values);

bool list_contains(expr_list list, const expr *item);
bool condition_has_equation(const expr *condition); /* under `and` and `or` alone */
const expr *shape_without(expr_pool *pool, const expr *condition, unsigned roles); /* drops those conjuncts */
/* Implies the condition, and is open where its expressions are continuous. */
const expr *shape_strict(expr_pool *pool, const expr *condition, unsigned roles);

/* ---- Powers ---- */

/* Has the sign of f everywhere, but simple zeros for those of an odd power, a cube root or u*abs(u). */
const expr *shape_simple_zeros(expr_pool *pool, const expr *f);
bool shape_is_half_power(const expr *node); /* an odd power of a square root */
bool shape_is_divisor(const expr *node);    /* its exponent is a negative number */

/* ---- Smoothness ---- */

/* All the roots are smooth around a point that satisfies this. */
const expr *shape_smoothness(expr_pool *pool, const expr *const *roots, int count, unsigned roles);
/* Where every operation in f has a value. */
const expr *shape_defined(expr_pool *pool, const expr *f);
const expr *shape_has_value(expr_pool *pool, const expr *f); /* the same, but for untaken branches */
/* What is 0 where this one call may jump, or NULL. */
const expr *shape_step_edge(expr_pool *pool, const expr *node);
/* A node of f that may jump although it is defined on both sides, or NULL. */
const expr *shape_jump(expr_pool *pool, const expr *f, unsigned roles);
/* Expressions, one of which is 0 wherever f may jump; or, `with_poles`, may be unbounded. */
expr_list shape_jump_edges(expr_pool *pool, const expr *f, unsigned roles, bool with_poles);
/* Whether this one operation is single-valued on the complex numbers, with poles at worst. */
bool shape_is_meromorphic(const expr *node);
bool shape_is_meromorphic_in(expr_pool *pool, const expr *f, unsigned roles); /* all of f */
bool shape_is_rational(expr_pool *pool, const expr *f);
/* For a node with a switch (expr_switch): what it is where that has this sign, and where that is. */
const expr *shape_branch(expr_pool *pool, const expr *kink, int sign);
const expr *shape_side(expr_pool *pool, const expr *kink, int sign);
const expr *shape_beside(expr_pool *pool, const expr *f, const expr *s, int side); /* where s has this sign */

/* ---- dependence.c ---- */

expr_list shape_gradient(expr_pool *pool, const expr *f, expr_list symbols);
/* The condition that the gradient of g is a multiple of that of f, where that is not 0. */
const expr *shape_parallel(expr_pool *pool, const expr *f, const expr *g);
bool shape_reads_any(const expr *f, expr_list symbols);
const expr *shape_apart_from(expr_pool *pool, const expr *condition,
                             expr_list symbols); /* drops the conjuncts that read any */
bool shape_is_affine(const expr *f, expr_list symbols);
/* The conjuncts that are affine inequalities in the symbols, so that they leave a convex set. */
const expr *shape_convex_part(expr_pool *pool, const expr *condition, expr_list symbols);
/* What `symbol` must be for an f that is affine in it to vanish, or NULL. */
const expr *shape_solve(expr_pool *pool, const expr *f, const expr *symbol, const expr **coefficient);

#endif
