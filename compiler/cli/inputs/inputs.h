/* What varies from run to run of a sweep: a grid of --vary, or the rows of --inputs. */
#ifndef CLI_INPUTS_INPUTS_H
#define CLI_INPUTS_INPUTS_H

#include "cli/cli.h"

typedef struct {
    const expr *symbol;
    double first, last; /* of a grid */
    long count;
} varied_value;

typedef struct {
    LIST(varied_value) varied;
    long runs;
    FILE *table; /* of --inputs: a temporary file with the doubles of each run */
} sweep_inputs;

/* Each reports its own faults. */
exit_status inputs_read(invocation *call, sweep_inputs *inputs);
exit_status inputs_read_table(invocation *call, const char *path, sweep_inputs *inputs);
void inputs_close(sweep_inputs *inputs);

bool inputs_get(const sweep_inputs *inputs, long run, double *values); /* for any thread */

#endif
