/* The search for a formula that gives one expression in terms of others. It proves nothing. */
#ifndef SEARCH_ANSATZ_H
#define SEARCH_ANSATZ_H

#include "prove/prover.h"

/* An expression in the state that a formula may use, through the symbol `formal`. */
typedef struct {
    const expr *value;
    const expr *formal;
    const expr *shown;   /* what a report writes for it */
    bool is_coefficient; /* it may stand anywhere in a coefficient, not just in powers */
} known;

typedef LIST(known) known_list;

known known_term(prover *work, const term *named);
known known_value(prover *work, const expr *value, const expr *shown, bool is_coefficient);
/* A formula in the formals, with the values in their place; and the same for a report. */
const expr *known_evaluate(prover *work, known_list list, const expr *form);
const expr *known_show(prover *work, known_list list, const expr *form);

typedef enum { ANSATZ_LINEAR, ANSATZ_QUICK, ANSATZ_THOROUGH } ansatz_effort;

typedef struct {
    prover *work;
    const expr *condition;
    known_list knowns;
    ansatz_effort effort;
} ansatz;

/* A formula that seems to equal `target` on the condition, or NULL. It reads only formals and parameters. */
const expr *ansatz_express(const ansatz *problem, const expr *target);

/* The products of at most `degree` of the variables, by rising degree, from 1 on. If not NULL, `degrees`
 * receives an array of their degrees. */
expr_list ansatz_monomials(expr_pool *pool, expr_list variables, int degree, const int **degrees);
double ansatz_monomial_count(int variables, int degree);

#endif
