/* Differentials near one certified point of a domain. */
#ifndef OBLIGATIONS_CHART_H
#define OBLIGATIONS_CHART_H

#include "prove/obligations/prover.h"

typedef struct {
    expr_list entries; /* row by row */
    int rows, columns;
} matrix;

matrix matrix_of_bracket(prover *work); /* in the state that flows */
void matrix_append(prover *work, matrix *to, const expr *const *row);
/* A minor that is not 0 at the point, so a lower bound on the rank. It is empty if an entry may have no
 * value. */
minor_choice matrix_pivots(prover *work, const matrix *m, witness *at);
/* Appends the row if that certainly raises the rank at the point. The rank must be `rows` before. */
bool matrix_extend(prover *work, matrix *basis, witness *at, const expr *const *row);
/* Whether the row is proved to lie in the span of the basis, all around the point in these roles. */
bool matrix_spans_near(prover *work, const matrix *basis, const expr *condition, unsigned roles, witness *at,
                       const expr *const *row);

typedef struct {
    prover *work;
    const expr *condition; /* the domain */
    const expr *cut;       /* those of its conjuncts whose equations restrict the differentials */
    unsigned roles;        /* the symbols that are differentiated by */
    unsigned open_roles;   /* the symbols that must be free to vary around the witness */

    expr_list solved, solutions;  /* symbols that an equation gives outright */
    expr_list equations, sources; /* the other equations, and the conjuncts that they came from */
    expr_list coordinates;
    const expr *interior;
} chart;

chart chart_along(prover *work, const expr *condition, const expr *cut, unsigned roles, unsigned open_roles);
chart chart_along_constraints(prover *work, const expr *condition, unsigned roles);
witness *chart_point(const chart *local, int index); /* like prover_point, but in the interior */
const expr **chart_differential(const chart *local, const expr *f);

/* Whether the domain is a manifold around the point, and the functions are smooth there. If so, `normals`
 * receives a basis of the differentials of its equations. */
bool chart_open(const chart *local, witness *at, term_list functions, matrix *normals);

/* Extends the basis by the differentials of as many terms as are independent at the point. Returns whether
 * the others are proved to depend on those, all around it. `relation` then tells of the first, if any. */
bool chart_span(const chart *local, witness *at, term_list terms, matrix *basis, const char **relation);

#endif
