/* The report of --stats, on standard error. */
#ifndef CLI_RUNS_STATISTICS_H
#define CLI_RUNS_STATISTICS_H

#include "cli/cli.h"

typedef struct {
    long runs, steps, events, rows;
    double seconds; /* of processor time */
} run_statistics;

void statistics_print(invocation *call, const run_statistics *counted); /* if --stats asks for them */

#endif
