/* What `actions`, `orbit` and `lyapunov` share in reporting. */
#ifndef CLI_ANALYSIS_REPORT_H
#define CLI_ANALYSIS_REPORT_H

#include "cli/cli.h"
#include "host/analysis/motion.h"

#include <jansson.h>

json_t *report_number(double value); /* null unless it is finite */
json_t *report_numbers(const double *values, int count);
void report_print(json_t *report); /* and releases it */

/* Says why a motion has failed, and returns the status for that. */
exit_status report_failure(invocation *call, const motion *run);

#endif
