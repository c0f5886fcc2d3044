/* Gradients that cost no more than the expression, however many variables the model has. */
#ifndef EMIT_GRADIENT_H
#define EMIT_GRADIENT_H

#include "model/system.h"

typedef struct {
    const expr *symbol, *value;
} partial;

typedef LIST(partial) partial_list;

/* The derivatives that are not 0, by the symbols that have one of `roles`. Functions stand for their bodies.
 */
partial_list sparse_gradient(const hybrid_system *system, const expr *f, unsigned roles);

#endif
