/* The flows of a model's integrals, compiled as a model of their own. */
#ifndef CLI_ANALYSIS_FLOWS_H
#define CLI_ANALYSIS_FLOWS_H

#include "cli/cli.h"
#include "host/analysis/actions.h"

/* Chooses the integrals that hold at the start x, and compiles their flows. Anything but STATUS_DONE has been
 * reported. */
exit_status flows_compile(invocation *call, const double *par, const double *x, term_list *integrals,
                          integrable_flows *flows);

#endif
