/* hamc sweep: many runs, with a row for each, or for each event of a section. Under mpirun the first rank
 * prepares alone, so that a mistake is reported once and the others find the model compiled. */
#include "cli/inputs/inputs.h"
#include "cli/method.h"
#include "cli/outcome.h"
#include "cli/runs/results.h"
#include "cli/runs/setup.h"
#include "cli/runs/statistics.h"
#include "expr/walk.h"
#include "host/digits.h"
#include "host/sweep/cluster.h"
#include "host/system/interrupt.h"
#include "host/system/scratch.h"
#include "host/system/stopwatch.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_THREADS = 1024, MOST_SHARDS = 1000000, MOST_INPUTS_NAMED = 6, CELLS_BEFORE_ROW = 2 };

static const option sweep_options[] = {
    {"--vary", "NAME=A:B:COUNT",
     "COUNT values of a parameter or start value, from A to B (repeatable: a grid, the last varying "
     "fastest)"},
    {"--inputs", "FILE", "a run for each row of this CSV file, whose header names what varies"},
    {"--shard", "K/N", "do only part K, from 1 to N; the parts' outputs, concatenated, are the whole"},
    {NULL, NULL, NULL},
};

typedef struct {
    run_setup setup;
    sweep_inputs inputs;
    sweep_job job;
    bool has_header;
    results files;
} sweep;

static bool launch(const void *context, long number, double *values, run_state *run)
{
    const sweep *self = context;
    diagnostics silent = {0};
    return inputs_get(&self->inputs, number, values) && setup_launch(&self->setup, values, run, &silent);
}

static bool plan_starts(invocation *call, sweep *self)
{
    LIST(setting) settings = {0};
    LIST_EACH (const setting, fixed, call->settings)
        LIST_PUSH(call->memory, settings, *fixed);
    LIST_EACH (const varied_value, each, self->inputs.varied)
        LIST_PUSH(call->memory, settings, (setting){.symbol = each->symbol});
    self->setup.start = start_plan_create(call->system, settings.items, settings.count, &call->report);
    return self->setup.start != NULL;
}

/* Unlike the times, these are read once for all the runs. */
static bool check_shared_options(invocation *call, const sweep *self)
{
    static const char *const shared[] = {"--step", "--max-events"};
    for (int i = 0; i < COUNT_OF(shared); i++) {
        const char *given = option_text(call, shared[i]);
        const expr *value = given ? option_expression(call, shared[i], given) : NULL;
        LIST_EACH (const varied_value, each, self->inputs.varied)
            if (value && expr_contains(value, each->symbol))
                return cli_error(call, "%s is one for all runs, so it cannot depend on %s, which varies",
                                 shared[i], each->symbol->symbol->name);
    }
    if (option_text(call, "--every"))
        cli_warning(call, "--every has no effect on a sweep, whose rows are the runs' ends or a --section");
    return true;
}

static bool choose_shard(invocation *call, sweep *self)
{
    const char *given = option_text(call, "--shard");
    long part = 1, parts = 1;
    if (given) {
        char *end = NULL;
        part = strtol(given, &end, 10);
        parts = *end == '/' ? strtol(end + 1, &end, 10) : 0;
        if (*end || part < 1 || part > parts || parts > MOST_SHARDS)
            return cli_error(call, "--shard takes K/N, with 1 <= K <= N <= %d, not '%s'", MOST_SHARDS, given);
    }
    self->job.first = self->inputs.runs * (part - 1) / parts;
    self->job.end = self->inputs.runs * part / parts;
    self->has_header = part == 1;
    return true;
}

static bool plan_job(invocation *call, sweep *self)
{
    long threads = sweep_default_threads();
    if (!option_integer(call, "--threads", 1, &threads))
        return false;
    self->job = (sweep_job){.rules = &self->setup.rules,
                            .varied = self->inputs.varied.count,
                            .threads = threads < MOST_THREADS ? (int)threads : MOST_THREADS,
                            .with_events = option_text(call, "--events") != NULL,
                            .launch = launch,
                            .context = self};
    self->setup.emit.lanes = sweep_uses_lanes(&self->setup.rules);
    return choose_shard(call, self);
}

static bool plan_results(invocation *call, sweep *self)
{
    column_list columns = {0};
    LIST_EACH (const varied_value, each, self->inputs.varied)
        columns_add(call->memory, &columns,
                    arena_printf(call->memory, VARIED_PREFIX "%s", each->symbol->symbol->name), COLUMN_VARIED,
                    (span){0});
    columns_add(call->memory, &columns, "status", COLUMN_OTHER, (span){0});
    columns_add(call->memory, &columns, "events", COLUMN_OTHER, (span){0});
    setup_add_columns(call, &self->setup, &columns);
    if (!results_plan(call, &self->files, columns, self->setup.rules.section))
        return false;
    setup_add_event_columns(call, &self->setup, &self->files.event_columns);
    return true;
}

static exit_status prepare(invocation *call, sweep *self)
{
    if (!cli_load_model(call) || !setup_read(call, &self->setup))
        return STATUS_BAD_INPUT;
    const exit_status status = inputs_read(call, &self->inputs);
    if (status != STATUS_DONE)
        return status;
    if (!plan_starts(call, self) || !check_shared_options(call, self) || !plan_job(call, self) ||
        !plan_results(call, self))
        return STATUS_BAD_INPUT;
    return setup_compile(call, &self->setup);
}

/* The reason why a run could not start, which is a note here, though it is an error for that run alone. */
static void explain_start(invocation *call, const sweep *self, const double *values)
{
    static const char error_label[] = "error: ";
    char *said = NULL;
    size_t length = 0;
    diagnostics captured = {.stream = open_memstream(&said, &length)};
    if (!captured.stream)
        return;
    setup_try(call, &self->setup, values, &captured);
    fclose(captured.stream);
    const char *label = strstr(said, error_label);
    if (label)
        fprintf(stderr, "%.*snote: %s", (int)(label - said), said, label + strlen(error_label));
    free(said);
}

static void explain_termination(invocation *call, const sweep *self, const sweep_tally *tally,
                                const double *values)
{
    const ham_model *model = self->setup.rules.model;
    const column *row = self->files.columns.items + self->inputs.varied.count + CELLS_BEFORE_ROW;
    double *par = ARENA_NEW(call->memory, double, model->nparam);
    start_parameters(self->setup.start, values, par);
    const ham_point last = {.t = tally->end.t, .x = tally->last_state, .par = par};
    cli_report_termination(call, SEVERITY_NOTE, model, &tally->end,
                           model->nstate <= MOST_STATE_KEPT ? &last : NULL, row[tally->end.column].name);
}

/* Fills in a run's inputs, and returns its number and those for a message. */
static const char *describe_run(invocation *call, const sweep *self, long number, double *values)
{
    const int varied = self->inputs.varied.count;
    inputs_get(&self->inputs, number, values);
    text which = {0};
    text_printf(&which, "run %ld, with ", number + 1);
    for (int i = 0; i < varied && i < MOST_INPUTS_NAMED; i++)
        text_printf(&which, "%s%s = %s", i ? ", " : "", self->inputs.varied.items[i].symbol->symbol->name,
                    digits_of(values[i]).text);
    text_printf(&which, "%s", varied > MOST_INPUTS_NAMED ? ", ..." : "");
    return text_finish(&which, call->memory);
}

static void report_losses(invocation *call, const sweep *self, const sweep_tally *tally)
{
    double *values = ARENA_NEW(call->memory, double, self->inputs.varied.count);
    if (tally->rowless > 0)
        cli_warning(
            call,
            "%ld of %ld runs stop before they give a row, so they are not in the table; the first is %s",
            tally->rowless, tally->runs, describe_run(call, self, tally->first_rowless, values));
    if (tally->failures == 0)
        return;
    cli_warning(call, "%ld of %ld runs failed (see the column `status`); the first is %s", tally->failures,
                tally->runs, describe_run(call, self, tally->first_failure, values));
    if (tally->was_launched)
        explain_termination(call, self, tally, values);
    else
        explain_start(call, self, values);
}

static exit_status lead(invocation *call, sweep *self)
{
    results *files = &self->files;
    if (cluster_greatest(!results_open(files, self->has_header)))
        return results_close(call, files, STATUS_DONE);
    const sinks to = results_sinks(files);
    sweep_tally tally;
    const double began = processor_seconds();
    const int error = sweep_run(&self->job, &to, &tally);
    const run_statistics counted = {tally.runs, tally.steps, tally.events, tally.rows,
                                    processor_seconds() - began};
    if (error != 0)
        cli_error(call, "cannot keep the rows that wait for their turn in %s: %s (TMPDIR moves it)",
                  scratch_directory(), strerror(error));
    cli_report_encounters(call, tally.met);
    if (!interrupt_pending())
        report_losses(call, self, &tally);
    statistics_print(call, &counted);
    return results_close(call, files, error == 0 ? STATUS_DONE : STATUS_ENVIRONMENT);
}

static exit_status assist(sweep *self)
{
    sweep_tally unused;
    if (!cluster_greatest(false))
        sweep_run(&self->job, NULL, &unused);
    return STATUS_DONE;
}

static exit_status sweep_together(invocation *call, sweep *self)
{
    const bool is_first = cluster_rank() == 0;
    int status = cluster_greatest(is_first ? (int)prepare(call, self) : STATUS_DONE);
    if (status == STATUS_DONE)
        status = cluster_greatest(is_first ? STATUS_DONE : (int)prepare(call, self));
    if (status != STATUS_DONE)
        return (exit_status)status;
    return is_first ? lead(call, self) : assist(self);
}

static exit_status sweep_model(invocation *call)
{
    /* A shard is one process's own work, even under a launcher. */
    const char *trouble = option_text(call, "--shard") ? NULL : cluster_join();
    sweep *self = ARENA_NEW(call->memory, sweep, 1);
    if (trouble)
        cli_error(call, "%s", trouble);
    const exit_status status = trouble ? STATUS_ENVIRONMENT : sweep_together(call, self);
    inputs_close(&self->inputs);
    cluster_leave();
    return status;
}

const command sweep_command = {
    .name = "sweep",
    .summary = "make many runs, over a grid or a table of inputs, with a row for each",
    .options = {sweep_options, run_options, method_options},
    .run = sweep_model,
    .example = "hamc sweep duffing.ham --to 500 --vary F=0.2:0.5:400 --section strobe --skip 300 -o tree.csv",
};
