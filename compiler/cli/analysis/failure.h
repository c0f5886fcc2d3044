/* How `actions`, `orbit` and `lyapunov` report a run that has failed. */
#ifndef CLI_ANALYSIS_FAILURE_H
#define CLI_ANALYSIS_FAILURE_H

#include "cli/cli.h"
#include "host/analysis/motion.h"

/* Says why a motion has failed, and returns the status for that. */
exit_status report_failure(invocation *call, const motion *run);

#endif
