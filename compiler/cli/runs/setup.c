/* The times of a run are expressions in the parameters, and in a sweep each run has parameters of its own:
 * with --to 2*pi/Omega, each ends after one of its own periods. So they are evaluated at each launch. */
#include "cli/runs/setup.h"

#include "cli/method.h"
#include "model/load.h"
#include "model/places.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const option run_options[] = {
    {"--to", "T", "the time to end at; it may lie before the start"},
    {"--from", "T0", "the time to start at (default 0)"},
    {"--every", "DT", "the time between the rows of a run (default: a thousandth of the span)"},
    {"--section", "SURFACE", "write a row at each event of this surface instead"},
    {"--skip", "T", "write no rows before this time"},
    {"--max-events", "N", "end after this many events"},
    {"--tol", "EPS", "the tolerance of a step (default: machine precision)"},
    {"--sensitivity", NULL, "add the columns dX/dY: the state's derivatives by the start"},
    {"--sensitivity-to", "PARAM", "add the columns dX/dPARAM (repeatable)"},
    {"-o", "FILE", "write the rows here (default: standard output)"},
    {"--events", "FILE", "write each event here, with the state before and after it"},
    {"--plot", "FILE", "draw a picture: .png, .svg, .pdf, .txt, or - for the terminal"},
    {"--axes", "X,Y", "the columns to draw; more may follow Y, and `drift` stands for the integrals' change"},
    {"--threads", "N", "the threads that share a sweep's runs (default: one for each processor)"},
    {"--stats", NULL, "report the steps, the events and the processor time"},
    {NULL, NULL, NULL},
};

static const char *const number_options[SCHEDULE_NUMBERS] = {
    [SCHEDULE_FROM] = "--from", [SCHEDULE_TO] = "--to",     [SCHEDULE_EVERY] = "--every",
    [SCHEDULE_SKIP] = "--skip", [SCHEDULE_STEP] = "--step", [SCHEDULE_TOLERANCE] = "--tol",
};

enum { MOST_SENSITIVITIES = 1 << 22, DEFAULT_FRAMES = 200 };

static bool make_schedule(const run_setup *setup, const double *par, schedule *times, diagnostics *report)
{
    double numbers[SCHEDULE_NUMBERS];
    expr_tape_run(setup->numbers, par, numbers);
    for (int i = 0; i < SCHEDULE_NUMBERS; i++) {
        if (!setup->is_given[i]) {
            numbers[i] = NAN;
        } else if (!isfinite(numbers[i])) {
            diagnose(report, SEVERITY_ERROR, (span){0}, "%s is not a finite number", number_options[i]);
            return false;
        }
    }
    if (setup->is_animated)
        schedule_default_rows(numbers, DEFAULT_FRAMES);
    const char *fault = schedule_make(times, numbers);
    if (fault)
        diagnose(report, SEVERITY_ERROR, (span){0}, "%s", fault);
    return !fault;
}

static bool read_schedule(invocation *call, run_setup *setup)
{
    const hybrid_system *system = call->system;
    if (!option_text(call, "--to"))
        return cli_error(call, "%s needs --to T, the time to end at", call->command_name);
    const expr *roots[SCHEDULE_NUMBERS];
    unsigned content = 0;
    for (int i = 0; i < SCHEDULE_NUMBERS; i++) {
        const char *given = option_text(call, number_options[i]);
        setup->is_given[i] = given != NULL;
        roots[i] = given ? option_expression(call, number_options[i], given) : expr_integer(system->pool, 0);
        if (!roots[i])
            return false;
        content |= roots[i]->content;
    }
    setup->numbers = expr_tape_create(call->memory, system->pool, roots, SCHEDULE_NUMBERS,
                                      system_parameter_symbols(system), system->parameters.count);
    if (content & (HAS_PARAMETER | HAS_FUNCTION))
        return true;
    const double *unused = ARENA_NEW(call->memory, double, system->parameters.count);
    const bool is_valid = make_schedule(setup, unused, &setup->times, &call->report);
    setup->numbers = NULL;
    return is_valid;
}

static bool read_tangents(invocation *call, run_setup *setup)
{
    const int states = call->system->state.count;
    setup->state_tangents = option_text(call, "--sensitivity") ? states : 0;
    for (int i = 0; i < option_count(call, "--sensitivity-to"); i++) {
        const char *name = option_nth(call, "--sensitivity-to", i);
        const expr *symbol = model_symbol(call->system, "--sensitivity-to", name, &call->report);
        if (!symbol)
            return false;
        if (!(symbol->content & HAS_PARAMETER))
            return cli_error(call, "--sensitivity-to takes a parameter; for %s, use --sensitivity", name);
        LIST_PUSH(call->memory, setup->parameters, (parameter_tangent){.parameter = symbol->symbol->index});
    }
    setup->rules.tangents = setup->state_tangents + setup->parameters.count;
    setup->emit.variations = setup->rules.tangents > 0;
    return (long)states * setup->rules.tangents <= MOST_SENSITIVITIES ||
           cli_error(call, "the sensitivities would take more than %d columns", MOST_SENSITIVITIES);
}

bool setup_read(invocation *call, run_setup *setup)
{
    *setup = (run_setup){.start = call->start, .rules = {.section = NO_SECTION}};
    setup->is_animated = option_text(call, "--animate") != NULL;
    if (option_text(call, "--json") && !option_text(call, "--stats"))
        cli_warning(call, "the rows are CSV; with %s, --json applies to --stats alone", call->command_name);
    return read_schedule(call, setup) && option_surface(call, "--section", &setup->rules.section) &&
           option_integer(call, "--max-events", 1, &setup->rules.max_events) && read_tangents(call, setup) &&
           cli_choose_method(call, &setup->rules.method, &setup->emit);
}

static void add_derivatives(invocation *call, const run_setup *setup, const char *of, column_list *columns)
{
    const hybrid_system *system = call->system;
    for (int k = 0; k < setup->rules.tangents; k++) {
        const int later = k - setup->state_tangents;
        const char *by = later < 0 ? system->state.items[k].name
                                   : system->parameters.items[setup->parameters.items[later].parameter].name;
        columns_add(call->memory, columns, arena_printf(call->memory, "d%s/d%s", of, by), COLUMN_OTHER,
                    (span){0});
    }
}

void setup_add_columns(invocation *call, const run_setup *setup, column_list *columns)
{
    columns_add_row(call->memory, columns, call->system);
    LIST_EACH (const variable, moved, call->system->state)
        add_derivatives(call, setup, moved->name, columns);
}

void setup_add_event_columns(invocation *call, const run_setup *setup, column_list *columns)
{
    add_derivatives(call, setup, "t", columns);
}

exit_status setup_compile(invocation *call, run_setup *setup)
{
    LIST_EACH (parameter_tangent, each, setup->parameters)
        each->start = start_derivative(setup->start, each->parameter);
    setup->emit.crowds = !HAM_SMALL && !setup->emit.variations && !setup->emit.features;
    return cli_compile(call, call->system, "", setup->emit, &setup->rules.model);
}

/* A parameter also moves the defaults and the start values that are written in terms of it. */
static void seed_by_parameter(const expr_tape *derivative, run_state *run, int tangent)
{
    const size_t nparam = (size_t)run->rules->model->nparam, nstate = (size_t)run->rules->model->nstate;
    double *point = memory_allocate(1 + 2 * (nparam + nstate), sizeof *point),
           *seed = point + 1 + nparam + nstate;
    point[0] = run->times.from;
    memcpy(point + 1, run->par, nparam * sizeof *point);
    memcpy(point + 1 + nparam, run->x, nstate * sizeof *point);
    expr_tape_run(derivative, point, seed);
    memcpy(run->dpar + tangent * nparam, seed, nparam * sizeof *seed);
    memcpy(run->dx + tangent * nstate, seed + nparam, nstate * sizeof *seed);
    free(point);
}

static bool find_start(const run_setup *setup, const double *inputs, run_state *run, diagnostics *report)
{
    run->times = setup->times;
    if (setup->numbers) {
        start_parameters(setup->start, inputs, run->par);
        if (!make_schedule(setup, run->par, &run->times, report))
            return false;
    }
    return start_evaluate(setup->start, run->times.from, inputs, run->par, run->x, report);
}

bool setup_launch(const run_setup *setup, const double *inputs, run_state *run, diagnostics *report)
{
    if (!find_start(setup, inputs, run, report))
        return false;
    for (int k = 0; k < setup->state_tangents; k++)
        run->dx[k * setup->state_tangents + k] = 1;
    for (int i = 0; i < setup->parameters.count; i++)
        seed_by_parameter(setup->parameters.items[i].start, run, setup->state_tangents + i);
    return true;
}

bool setup_try(invocation *call, const run_setup *setup, const double *inputs, diagnostics *report)
{
    run_state trial = {.par = ARENA_NEW(call->memory, double, call->system->parameters.count),
                       .x = ARENA_NEW(call->memory, double, call->system->state.count)};
    return find_start(setup, inputs, &trial, report);
}
