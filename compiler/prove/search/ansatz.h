/* The search for a formula in given values, as a combination of their monomials. */
#ifndef SEARCH_ANSATZ_H
#define SEARCH_ANSATZ_H

#include "prove/obligations/prover.h"

typedef enum { ANSATZ_LINEAR, ANSATZ_QUICK, ANSATZ_THOROUGH } ansatz_effort;

typedef struct {
    prover *work;
    const expr *condition;
    known_list knowns;
    ansatz_effort effort;
} ansatz;

const expr *ansatz_express(const ansatz *problem, const expr *target); /* in the formals, or NULL */

/* The products of at most `degree` of the variables, by rising degree, from 1 on. If not NULL, `degrees`
 * receives an array of their degrees. */
expr_list ansatz_monomials(expr_pool *pool, expr_list variables, int degree, const int **degrees);
double ansatz_monomial_count(int variables, int degree);

#endif
