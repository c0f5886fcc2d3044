/* What `run` and `sweep` have in common: their options, and the way from those to a run under way. */
#ifndef CLI_RUNS_SETUP_H
#define CLI_RUNS_SETUP_H

#include "cli/runs/columns.h"
#include "expr/tape.h"
#include "host/run.h"

extern const option run_options[];

typedef struct {
    int parameter;
    const expr_tape *start; /* the derivative of the start by it */
} parameter_tangent;

typedef struct {
    const start_plan *start;
    emit_options emit;
    run_rules rules;
    const expr_tape *numbers; /* the schedule's, from the parameters; NULL if they need none */
    bool is_given[SCHEDULE_NUMBERS];
    bool is_animated;                   /* then the grid has fewer rows by default */
    schedule times;                     /* if they need none */
    int state_tangents;                 /* the first tangents are by the state at the start */
    LIST(parameter_tangent) parameters; /* and the others by these */
} run_setup;

/* Reads the options, once the model is loaded. Returns false after reporting bad usage. */
bool setup_read(invocation *call, run_setup *setup);
void setup_add_columns(invocation *call, const run_setup *setup, column_list *columns);
void setup_add_event_columns(invocation *call, const run_setup *setup,
                             column_list *columns);            /* at their end */
exit_status setup_compile(invocation *call, run_setup *setup); /* once `start` is final */

/* Gives the run its start and its schedule, ready for run_begin. `inputs` are as for start_evaluate.
 * Returns false after reporting why it cannot start. Threads may share a setup. */
bool setup_launch(const run_setup *setup, const double *inputs, run_state *run, diagnostics *report);

/* The same with no run, which needs no compiled model. */
bool setup_try(invocation *call, const run_setup *setup, const double *inputs, diagnostics *report);

#endif
