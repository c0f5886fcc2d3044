/* The search for integrals that are polynomials in given variables, with coefficients in the parameters. */
#ifndef SEARCH_INTEGRALS_H
#define SEARCH_INTEGRALS_H

#include "prove/obligations/prover.h"

typedef struct {
    prover *work;
    const expr *condition; /* the allowed states at which the flow has one too */
    expr_list variables;
    int degree;
    bool is_in_momenta; /* the degree counts only those, and the search picks the functions of the coordinates
                         */
    bool with_pivots;   /* they cost a full elimination */
} polynomial_space;

typedef struct {
    const expr *value;
    int degree;
    const expr *label; /* a symbol that names it, or a product of those of earlier ones */
} found_integral;

typedef struct {
    bool is_complete;
    bool is_narrowed;    /* to keep the search small, it left out leading terms with many coordinates */
    const char *failure; /* if not, and for a reason other than size */
    LIST(found_integral) basis; /* modulo constants, by rising degree; not yet proved, and not yet labelled */
    int dimension;              /* its size before any product was dropped */
    expr_list pivots;           /* there can be more only where one of these vanishes */
} integral_basis;

integral_basis integrals_search(const polynomial_space *space);
integral_basis integrals_in_momenta(const polynomial_space *space); /* for a system that has any */
/* Marks the items that are combinations of earlier ones. NULL if that is too much work. */
bool *integrals_dependent(prover *work, const expr *condition, expr_list items);

/* Labels the basis, and changes it to use the model's own integrals and products of earlier ones. In the
 * momenta, it then drops the products. */
void integrals_tidy(const polynomial_space *space, integral_basis *found);

/* The relation's sum over the items, with its denominators cleared. */
const expr *integrals_combine(expr_pool *pool, const expr *const *coefficients, const expr *const *items,
                              int count);

/* The rate of f while each `friction` statement slides. */
const expr *integrals_rate(prover *work, const expr *f);

#endif
