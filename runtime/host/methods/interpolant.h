/* A stepper's steps as polynomials in time, which is how the runtime's event logic wants them. */
#ifndef HOST_METHODS_INTERPOLANT_H
#define HOST_METHODS_INTERPOLANT_H

#include "host/methods/stepper.h"

typedef struct interpolant interpolant;

interpolant *interpolant_create(const ham_sim *sim, stepper *steps);
void interpolant_destroy(interpolant *self);

/* Their context is an interpolant. */
extern const ham_jets interpolant_jets;

#endif
