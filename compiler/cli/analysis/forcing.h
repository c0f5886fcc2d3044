/* How a model depends on time. */
#ifndef CLI_ANALYSIS_FORCING_H
#define CLI_ANALYSIS_FORCING_H

#include "cli/cli.h"

typedef struct forcing forcing;

/* NULL if t is in neither the flow, nor a surface with a map, nor the surface `section`. The forcing is
 * looked at near the state x. */
const forcing *forcing_of(invocation *call, int section, const double *par, const double *x);

/* Is the model the same again after this time, as far as samples show? */
bool forcing_repeats_after(const forcing *self, double period);
/* The time nearest to the guess after which it is; the guess itself if none is found. */
double forcing_nearest_period(const forcing *self, double guess);

#endif
