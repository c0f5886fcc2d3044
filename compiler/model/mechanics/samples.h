/* Points at which to try a model's expressions in doubles, to find its faults before it is run. */
#ifndef MODEL_MECHANICS_SAMPLES_H
#define MODEL_MECHANICS_SAMPLES_H

#include "expr/tape.h"
#include "model/system.h"

enum { SAMPLE_COUNT = 12 };

/* A point is t, the parameters, then the state. The state is of several sizes and signs, with unit
 * quaternions, and may be outside the domain. */
typedef struct {
    const hybrid_system *system;
    arena *scratch;
    const expr **symbols;
    int size, first_state;
    double *points[SAMPLE_COUNT];
} samples;

/* The parameters differ from their defaults by up to this fraction. SAMPLE_OFFSET avoids special values. */
#define SAMPLE_OFFSET (1.0 / 64)
samples samples_create(const hybrid_system *system, double offset);
void samples_clear(samples *set);

/* A tape whose inputs are a point. */
const expr_tape *samples_tape(const samples *set, const expr *const *roots, int count);

bool all_finite(const double *values, int count);

#endif
