/* The terms in which Coulomb's law is written. A force and a slip are vectors of one or two entries. */
#ifndef OBLIGATIONS_COULOMB_H
#define OBLIGATIONS_COULOMB_H

#include "model/system.h"
#include "prove/obligations/shape.h"

expr_list vector_of(expr_pool *pool, const expr *const *entries, int count);
const expr *vector_dot(expr_pool *pool, expr_list a, expr_list b);
const expr *vector_cross(expr_pool *pool, expr_list a, expr_list b); /* of two entries each */
/* The unknowns at which these affine functions are 0, by Cramer's rule. */
expr_list vector_solving(expr_pool *pool, expr_list functions, expr_list unknowns);

/* The condition that their derivative, which is symmetric, is positive definite. */
const expr *vector_increases(expr_pool *pool, expr_list functions, expr_list unknowns);

expr_list coulomb_slip(expr_pool *pool, const friction *each);
const expr *coulomb_slip_square(expr_pool *pool, const friction *each);
expr_list coulomb_sliding_force(expr_pool *pool, const friction *each); /* of a statement */

/* ---- Conditions ---- */

const expr *coulomb_slips(expr_pool *pool, expr_list slip);                         /* it is not 0 */
const expr *coulomb_takes_energy(expr_pool *pool, expr_list force, expr_list slip); /* or gives none */
/* Compares the size of the force, by < or <=, with a bound that is not negative. */
const expr *coulomb_within(expr_pool *pool, expr_kind relation, expr_list force, const expr *bound);
/* The slip is not 0, and the force has this size and points against it. */
const expr *coulomb_opposes(expr_pool *pool, expr_list force, expr_list slip, const expr *size);
const expr *coulomb_on_jumps(expr_pool *pool, const expr *const *formulas,
                             int count); /* where one may jump */
/* Its formulas have values and its bounds are in order, so that no run stops for them. */
const expr *coulomb_valid(expr_pool *pool, const friction *each);

#endif
