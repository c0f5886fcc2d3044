/* Evaluation in doubles, for starts and option values. It proves nothing: verdicts rest on algebra/. */
#ifndef EXPR_TAPE_H
#define EXPR_TAPE_H

#include "expr/expr.h"

typedef struct expr_tape expr_tape;

/* Prepares to evaluate `roots` from values of `inputs` (symbols). Functions are evaluated by their bodies. */
const expr_tape *expr_tape_create(arena *memory, expr_pool *pool, const expr *const *roots, int root_count,
                                  const expr *const *inputs, int input_count);

/* A condition gives 1 or 0. What is undefined, or reads a symbol that is no input, gives NaN or an infinity.
 * Several threads may run one tape at once. */
void expr_tape_run(const expr_tape *tape, const double *inputs, double *results);

/* The value of one expression, once. */
double expr_evaluate(expr_pool *pool, const expr *root, const expr *const *inputs, const double *values,
                     int count);

#endif
