/* hamc run: one trajectory, as CSV. All that can be wrong with the command line or the start is found before
 * any file is touched. */
#include "cli/method.h"
#include "cli/outcome.h"
#include "cli/runs/results.h"
#include "cli/runs/setup.h"
#include "cli/runs/statistics.h"
#include "host/recorder.h"
#include "host/system/stopwatch.h"

static bool read_options(invocation *call, run_setup *setup, results *files)
{
    long threads = 1;
    if (!cli_load_model(call) || !setup_read(call, setup) || !option_integer(call, "--threads", 1, &threads))
        return false;
    setup->rules.has_grid = setup->rules.section == NO_SECTION;
    if (!setup->rules.has_grid && option_text(call, "--every"))
        cli_warning(call, "--every has no effect with --section");
    column_list columns = {0};
    setup_add_columns(call, setup, &columns);
    if (!results_plan(call, files, columns, setup->rules.section))
        return false;
    setup_add_event_columns(call, setup, &files->event_columns);
    return true;
}

static exit_status report(invocation *call, const run_state *run, column_list columns)
{
    if (!run->is_over || run->end.kind == TERMINATION_DONE)
        return STATUS_DONE;
    const double *state = run->end.kind == TERMINATION_BAD_START ? run->x : ham_sim_state(&run->sim);
    const ham_point last = {.t = run->end.t, .x = state, .par = run->par};
    cli_report_termination(call, SEVERITY_ERROR, run->rules->model, &run->end, &last,
                           columns.items[run->end.column].name);
    return termination_exit_status(&run->end);
}

static exit_status follow(invocation *call, run_state *run, results *files)
{
    if (!results_open(files, true))
        return results_close(call, files, STATUS_DONE);
    const sinks to = results_sinks(files);
    const double began = processor_seconds();
    const long rows = record_run(run, &to);
    const run_statistics counted = {1, ham_sim_steps(&run->sim), run->events, rows,
                                    processor_seconds() - began};
    cli_report_encounters(call, encounters_of(&run->sim));
    if (rows == 0 && run->is_over && run->rules->section != NO_SECTION)
        cli_warning(call, "the section has no rows: no event of %s falls in that time",
                    option_text(call, "--section"));
    const exit_status status = report(call, run, files->columns);
    statistics_print(call, &counted);
    return results_close(call, files, status);
}

static exit_status run_model(invocation *call)
{
    run_setup setup;
    results *files = ARENA_NEW(call->memory, results, 1);
    if (!read_options(call, &setup, files) || !setup_try(call, &setup, NULL, &call->report))
        return STATUS_BAD_INPUT;
    const exit_status compiled = setup_compile(call, &setup);
    if (compiled != STATUS_DONE)
        return compiled;
    run_state *run = run_create(&setup.rules);
    exit_status status = STATUS_BAD_INPUT;
    if (setup_launch(&setup, NULL, run, &call->report)) {
        run_begin(run);
        status = run->is_over ? report(call, run, files->columns) : follow(call, run, files);
    }
    run_destroy(run);
    return status;
}

const command run_command = {
    .name = "run",
    .summary = "integrate the model and write its trajectory as CSV",
    .options = {run_options, film_options, method_options},
    .run = run_model,
    .example = "hamc run pendulum.ham --to 20 --set e=0.8 --events impacts.csv --plot pendulum.png",
};
