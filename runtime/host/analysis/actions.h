/* Action-angle coordinates on the tori of an integrable system. */
#ifndef HOST_ANALYSIS_ACTIONS_H
#define HOST_ANALYSIS_ACTIONS_H

#include "ham.h"

#include <stdbool.h>

enum { MAX_DEGREES = 32, MAX_PHASE = 2 * MAX_DEGREES, MAX_FLOW_STATE = 2 * MAX_PHASE };

/* The flows of n integrals f_j, as one model without surfaces.
 *
 * Its state is the system's, and then the integral of p.dq. Its parameters are the system's, and then weights
 * c_1 to c_n and c_H. Its flow is the sum of c_j times the Hamiltonian field of f_j. Its quantities are:
 *   2n   the coordinates q, then the momenta p
 *   2n   their rates along the flow plus c_H times the system's own flow
 *   2n   the sizes of those rates' terms, by which their rounding is judged
 *   2n   the integrals, then the sizes of their terms */
typedef struct {
    const ham_model *model;
    const double *par; /* the system's */
    int degrees;
    double periods[MAX_DEGREES];      /* of the coordinates; 0 for one that is no angle */
    bool is_translation[MAX_DEGREES]; /* the integral's field is constant, and moves no momentum */
} integrable_flows;

enum { FLOW_QUANTITIES_PER_DEGREE = 8 };

typedef struct {
    int count;       /* of cycles: the degrees of freedom, less one for each translation that was set aside */
    bool separates;  /* cycle i belongs to the pair (q_i, p_i) */
    bool has_angles; /* they can be related to those at the start */
    bool is_continued; /* from the cycles before; false where a new basis had to be chosen */
    double actions[MAX_DEGREES], frequencies[MAX_DEGREES], angles[MAX_DEGREES];
    double error; /* an estimate: relative to the largest action or frequency, and in radians */
} action_angles;

typedef enum {
    NO_TORUS_EQUILIBRIUM,
    NO_TORUS_PAIR_AT_REST, /* the pair `first` */
    NO_TORUS_DEPENDENT,
    NO_TORUS_SEPARATRIX,
    NO_TORUS_TOO_THIN,
    NO_TORUS_UNBOUNDED,   /* in q_first, or in p_(first - n); along the flow of f_second, unless that is -1 */
    NO_TORUS_ESCAPES,     /* the same, by way of a separatrix */
    NO_TORUS_BROKEN_FLOW, /* of f_second */
    NO_TORUS_NOT_CONSERVED, /* f_first */
    NO_TORUS_NOT_COMMUTING, /* f_first and f_second */
    NO_TORUS_NO_LATTICE,
} no_torus_kind;

typedef struct {
    no_torus_kind kind;
    int first, second;
} no_torus;

/* Follows a motion from torus to torus. */
typedef struct chart chart;

chart *chart_create(const integrable_flows *flows);
void chart_destroy(chart *self);

/* The coordinates of a state of the system: first of the start, and then of each later one, which comes
 * `elapsed` after the last. Returns false where there is no torus, and the chart is then of no more use. */
bool chart_visit(chart *self, const double *x, double elapsed, action_angles *found);
no_torus chart_failure(const chart *self);

#endif
