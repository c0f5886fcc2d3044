/* Values of a model's expressions that the analyses need before anything is compiled. */
#ifndef CLI_ANALYSIS_VALUES_H
#define CLI_ANALYSIS_VALUES_H

#include "expr/tape.h"
#include "model/system.h"

/* Expressions as functions of the time and the state, at given parameters. A guard is read as rising. */
typedef struct {
    const expr_tape *tape;
    int state_count;
    double *inputs;
} state_functions;

state_functions functions_create(const hybrid_system *system, expr_list roots, const double *par);
void functions_evaluate(const state_functions *self, double t, const double *x, double *values);

/* One expression, at the time 0. `x` may be NULL if it reads no state. */
double value_at(const hybrid_system *system, const expr *root, const double *par, const double *x);
/* The period of a variable's `mod`, or 0. */
double period_of_variable(const hybrid_system *system, int index, const double *par);

#endif
