/* What runs and reports list. No verdict reads it: an `integral` is a claim as well. */
#ifndef MODEL_QUANTITY_H
#define MODEL_QUANTITY_H

#include "model/system.h"

typedef enum { QUANTITY_HAMILTONIAN, QUANTITY_INTEGRAL, QUANTITY_CANDIDATE, QUANTITY_OUTPUT } quantity_kind;

/* A column of the results. An output that reads reaction() or rate() may hold the `force` symbols of walls
 * and frictions, which are 0 in free motion. An assertion may hold those of `friction` statements, and the
 * impulses of rough walls. No other formula does.
 */
typedef struct quantity {
    quantity_kind kind;
    term term;
    const expr *marked; /* its domain as a claim has it, with marks */
} quantity;

#endif
