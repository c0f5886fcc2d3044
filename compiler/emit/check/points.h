/* Scattered points where a condition holds, found in doubles. They prove nothing. */
#ifndef EMIT_CHECK_POINTS_H
#define EMIT_CHECK_POINTS_H

#include "expr/tape.h"
#include "model/system.h"

/* A point is a row of the time, the state and the parameters. */
typedef struct {
    const hybrid_system *system;
    int width;
    const expr **symbols;
    double *centre; /* the model's own start */
    double margin;  /* by which a strict inequality holds, relative to its terms */
    int radius;     /* the choice of scatter that last worked, which a large search begins with */
    const expr_tape *projections[2]; /* the system's, from a point to its state; NULL where there is none */
} point_space;

point_space point_space_create(const hybrid_system *system, const expr *const *defaults, bool single);

/* Fills at most `wanted` rows, the same ones every time, and returns their number. Equations hold within
 * rounding. */
int points_find(point_space *space, const expr *condition, int wanted, double *rows);

#endif
