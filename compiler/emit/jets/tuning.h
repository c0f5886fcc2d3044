/* Choices that bear on speed alone. The figures come from the benchmark, and their optima are flat. */
#ifndef EMIT_JETS_TUNING_H
#define EMIT_JETS_TUNING_H

#include "emit/jets.h"
#include "emit/jets/layout.h"

/* Of the ways to write the equations, the one with the least to convolve. The forms that are given start with
 * the written one, and end with the simplest. */
recurrence tuning_cheapest_recurrence(ode_list forms, bool single);

/* The groups for one run. It may replace the program by one with weights. */
grouping tuning_groups(recurrence *program, bool single);

/* These take the layout for one run. */
int tuning_order(const layout *storage, bool single, bool in_lanes);
bool tuning_prefers_lanes(const layout *storage);
bool tuning_prefers_narrow(const layout *storage);

#endif
