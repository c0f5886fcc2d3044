/* The Lyapunov spectrum of a motion, impacts included. */
#ifndef HOST_ANALYSIS_LYAPUNOV_H
#define HOST_ANALYSIS_LYAPUNOV_H

#include "host/analysis/motion.h"

typedef struct lyapunov lyapunov;

typedef struct {
    double value; /* -infinity for a direction that an impact has collapsed */
    double error; /* an estimate; NaN if there is none */
} lyapunov_exponent;

/* `run` has been started, and its model has variations. Growth counts from the time `begin` to `end`. */
lyapunov *lyapunov_create(motion *run, double begin, double end);
void lyapunov_destroy(lyapunov *self);

/* Does a little of the work. It is false at the end, and after a failure, which the run's status shows. */
bool lyapunov_advance(lyapunov *self);

/* Writes an exponent for each state variable, largest first, and returns the time up to which they were
 * measured. If that is `begin`, there are none yet. */
double lyapunov_spectrum(const lyapunov *self, lyapunov_exponent *exponents);

#endif
