/* Writes an expression as a sum of terms cofactor*g(u), for one chosen u. Each g is a function of one symbol
 * with rational coefficients, of the kind that expr/laurent.h expands. All else goes into the cofactors,
 * which may read u too. So the sum is always equal to the expression, however little has been taken apart. */
#ifndef EXPR_SEPARATE_H
#define EXPR_SEPARATE_H

#include "expr/map.h"

typedef struct {
    const expr *cofactor, *function;
} separated_term;

typedef LIST(separated_term) separated; /* no two have the same cofactor */

/* All zeroes but the members before `done` is a new one. */
typedef struct {
    expr_pool *pool;
    arena *memory;
    const expr *symbol;      /* of the functions */
    const expr *multiple;    /* u, in its standard form */
    bool expands_all;        /* also the sums that do not hold u, so that equal cofactors are one node */
    const expr_map *defined; /* node -> the function of u that it is taken for */
    const expr_map *whole;   /* the nodes that stay in the cofactors as they are, or NULL */
    expr_map done;
    long work;
} separator;

/* The same value, as a product in which sums that are constant multiples of each other have become one node:
 * both 2.5 - V/10 and (25 - V)/10 are -(V - 25)/10. */
const expr *standard_product(expr_pool *pool, const expr *node);
/* The factors that move, each without its exponent. */
expr_list moving_bases(arena *memory, const expr *product);

separated separate(separator *pass, const expr *node);
/* The one function that the node is a multiple of, or NULL if there are several. */
const expr *separate_function(separator *pass, const expr *node);

#endif
