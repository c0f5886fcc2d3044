#include "cli/runs/statistics.h"

void statistics_print(invocation *call, const run_statistics *counted)
{
    if (!option_text(call, "--stats"))
        return;
    if (option_text(call, "--json"))
        fprintf(stderr,
                "{\"runs\": %ld, \"steps\": %ld, \"events\": %ld, \"rows\": %ld, \"seconds\": %.6f}\n",
                counted->runs, counted->steps, counted->events, counted->rows, counted->seconds);
    else
        fprintf(stderr, "runs     %ld\nsteps    %ld\nevents   %ld\nrows     %ld\nseconds  %.6f\n",
                counted->runs, counted->steps, counted->events, counted->rows, counted->seconds);
}
