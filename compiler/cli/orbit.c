/* hamc orbit: refines a periodic orbit from the start, and gives its Floquet multipliers. With --vary, it
 * follows the orbit's branch. */
#include "cli/analysis/branch.h"
#include "cli/analysis/failure.h"
#include "cli/outcome.h"
#include "cli/report.h"
#include "host/analysis/shot.h"
#include "host/digits.h"
#include "model/load.h"
#include "model/quantity.h"

#include <string.h>

/* ---- The problem ---- */

static void evaluate_levels(void *context, double t, const double *x, double *rows)
{
    functions_evaluate(&((const orbit_request *)context)->levels, t, x, rows);
}

static double nearest_period(void *context, double guess)
{
    return forcing_nearest_period(((const orbit_request *)context)->drive, guess);
}

static bool is_period(void *context, double time)
{
    return forcing_repeats_after(((const orbit_request *)context)->drive, time);
}

static void set_levels(const hybrid_system *system, orbit_request *request)
{
    LIST(level_kind) kinds = {0};
    expr_list rows = {0};
    LIST_EACH (const term, each, system->invariants) {
        LIST_PUSH(system->memory, kinds, LEVEL_CONSTRAINT);
        functions_add_with_gradient(system, &rows, each->formula.value);
    }
    if (!request->drive && system->energy.value) {
        LIST_PUSH(system->memory, kinds, LEVEL_ENERGY);
        functions_add_with_gradient(system, &rows, system->energy.value);
    }
    LIST_EACH (const quantity, each, system->quantities) {
        if (request->drive || each->kind != QUANTITY_INTEGRAL ||
            (each->term.formula.value->content & HAS_TIME))
            continue;
        LIST_PUSH(system->memory, kinds, LEVEL_INTEGRAL);
        functions_add_with_gradient(system, &rows, each->term.formula.value);
    }
    request->levels = functions_create(system, rows, request->par);
    request->problem.level_count = kinds.count;
    request->problem.levels = kinds.items;
}

/* A name stands for a variable, for all entries of an array, or for an attitude's quaternion. */
static bool ignore(invocation *call, const char *name, orbit_variable *variables)
{
    const hybrid_system *system = call->system;
    const size_t length = strlen(name);
    const char **known = ARENA_NEW(call->memory, const char *, system->state.count);
    bool is_known = false;
    for (int i = 0; i < system->state.count; i++) {
        const variable *each = &system->state.items[i];
        const char after = each->kind == VARIABLE_QUATERNION ? '_' : '[';
        known[i] = each->name;
        if (strncmp(each->name, name, length) == 0 && (!each->name[length] || each->name[length] == after))
            is_known = variables[i].is_ignored = true;
    }
    if (is_known)
        return true;
    const expr *symbol = model_symbol(call->system, "--ignore", name, &call->report); /* another spelling */
    if (symbol && (symbol->content & HAS_PARAMETER))
        return cli_reject_name(call, "--ignore", "state variable", name, known, system->state.count);
    if (symbol)
        variables[symbol->symbol->index].is_ignored = true;
    return symbol != NULL;
}

static bool set_variables(invocation *call, orbit_request *request)
{
    const hybrid_system *system = call->system;
    orbit_variable *variables = ARENA_NEW(call->memory, orbit_variable, system->state.count);
    request->problem.variables = request->variables = variables;
    for (int k = 0; k < option_count(call, "--ignore"); k++)
        if (!ignore(call, option_nth(call, "--ignore", k), variables))
            return false;
    LIST_EACH (const attitude, each, system->attitudes)
        variables[each->quaternion].begins_quaternion = true;
    bool some_move = false;
    for (int i = 0; i < system->state.count; i++) {
        variables[i].is_discrete = system->state.items[i].kind == VARIABLE_DISCRETE;
        variables[i].period = period_of_variable(system, i, request->par);
        some_move = some_move || !(variables[i].is_ignored || variables[i].is_discrete);
    }
    return some_move || cli_error(call, "--ignore leaves no variable that moves");
}

static bool read_options(invocation *call, orbit_problem *problem)
{
    const bool has_period = option_text(call, "--period"), has_section = option_text(call, "--section");
    if (!has_period && !has_section)
        return cli_error(call,
                         "orbit needs a guess, --period T, or a surface to return to, --section SURFACE");
    if (!has_section && option_text(call, "--returns"))
        return cli_error(call, "--returns counts the returns to a surface, so it needs --section");
    if (!option_real(call, "--from", &problem->t) || !option_real(call, "--period", &problem->period) ||
        !option_surface(call, "--section", &problem->section) ||
        !option_integer(call, "--returns", 1, &problem->returns))
        return false;
    return !has_period || problem->t + problem->period > problem->t ||
           cli_error(call, "--period must be positive");
}

/* ---- The report ---- */

static void print_json(const hybrid_system *system, const orbit *found)
{
    json_t *report =
        json_pack("{s:f, s:o, s:o, s:f, s:I, s:f, s:i}", "period", found->period, "state",
                  report_state(system, found->x), "multipliers", report_multipliers(found), "t", found->t,
                  "impacts", (json_int_t)found->impacts, "residual", found->miss, "repeats", found->repeats);
    report_print(report);
    json_decref(report);
}

/* In an autonomous model one multiplier, the one along the orbit, is 1 whatever the stability. */
static const char *stability(const orbit *found, bool is_autonomous)
{
    if (floquet_unstable_count(found->multiplier_count, found->multipliers) > 0)
        return "unstable";
    return floquet_neutral_count(found->multiplier_count, found->multipliers) > is_autonomous ? "neutral"
                                                                                              : "attracting";
}

static void print_text(const hybrid_system *system, const orbit_problem *problem, const orbit *found)
{
    printf("Periodic orbit, %s\n\n", stability(found, !problem->is_driven));
    printf("  period    %.15g\n  impacts   %ld\n", found->period, found->impacts);
    printf("  residual  %.1e after %d iterations%s\n", found->miss, found->iterations,
           found->holds_levels ? ", at the start's value of what is conserved" : "");
    printf("\nState");
    if (problem->section >= 0)
        printf(" on %s", system->surfaces.items[problem->section].name);
    if (problem->section < 0 || problem->is_driven)
        printf(" at t = %.15g", found->t);
    printf("\n\n");
    for (int i = 0; i < system->state.count; i++)
        printf("  %-8s % .15g%s\n", system->state.items[i].name, found->x[i] + 0.0,
               problem->variables[i].is_ignored ? "  (ignored)" : "");
    printf("\nFloquet multipliers\n\n  %18s  %18s  %18s\n", "re", "im", "modulus");
    for (const multiplier *each = found->multipliers; each < found->multipliers + found->multiplier_count;
         each++) {
        const double modulus = hypot(each->re, each->im);
        printf("  %18.11g  %18.11g  %18.11g", each->re, each->im, modulus);
        if (modulus == 0 && found->resolution > 0)
            printf("  (0 within %.0e)", found->resolution);
        putchar('\n');
    }
}

static void explain(invocation *call, const orbit_problem *problem, orbit_outcome outcome, const orbit *found)
{
    const hybrid_system *system = call->system;
    const char *section = problem->section >= 0 ? system->surfaces.items[problem->section].name : "";
    const char *worst = system->state.items[found->worst].name;
    if (outcome == ORBIT_NO_RETURN)
        cli_error(call, "no periodic orbit was found: the motion does not return to %s", section);
    else if (outcome == ORBIT_EQUILIBRIUM)
        cli_error(call,
                  "no periodic orbit was found: the shooting converges to an equilibrium, not to an orbit");
    else if (outcome == ORBIT_RETURNS_ONCE)
        cli_error(call,
                  "no periodic orbit was found: %s is ignored, but other variables depend on it, so they "
                  "return only once; if it is an angle, declare it with `mod` instead",
                  system->state.items[found->coupled].name);
    else if (outcome == ORBIT_OTHER_RETURNS)
        cli_error(call,
                  "the shooting converges to an orbit of period %.15g, but that meets %s %ld times, not %ld",
                  found->period, section, found->returns, problem->returns);
    else
        cli_error(
            call,
            "no periodic orbit was found: the shooting does not converge. At best, with the period %.6g, "
            "%s misses its start by %.2g; give a closer start or %s, or --ignore %s if it need not "
            "return",
            found->period, worst, found->miss, problem->period > 0 ? "period" : "other --returns", worst);
}

static void add_warnings(invocation *call, const forcing *drive, const orbit *found)
{
    if (drive && !forcing_repeats_after(drive, found->period)) {
        const double nearest = forcing_nearest_period(drive, found->period);
        cli_warning(
            call,
            "the model depends on t and is not the same again after %s, so this motion returns only once%s%s",
            digits_of(found->period).text, nearest != found->period ? "; it is the same after " : "",
            nearest != found->period ? digits_of(nearest).text : "");
    }
    if (found->repeats > 1)
        cli_warning(call, "this orbit repeats a shorter one, of period %s, %d times",
                    digits_of(found->period / found->repeats).text, found->repeats);
    if (found->has_settled)
        diagnose(&call->report, SEVERITY_NOTE, (span){0},
                 "the shooting does not converge from the start itself; this orbit was found from where the "
                 "motion settles");
    if (found->coupled >= 0)
        cli_warning(call,
                    "%s is ignored, but other variables depend on it, so the multipliers are "
                    "not the orbit's own; if it is an angle, declare it with `mod` instead",
                    call->system->state.items[found->coupled].name);
}

static bool find(invocation *call, const orbit_request *request, motion *run, orbit *found, shot *closed)
{
    const orbit_outcome outcome = orbit_find(&request->problem, run, found, closed);
    if (outcome == ORBIT_RUN_FAILED) {
        report_failure(call, run);
        diagnose(&call->report, SEVERITY_NOTE, (span){0}, "no periodic orbit was found from this start");
    } else if (outcome != ORBIT_FOUND) {
        explain(call, &request->problem, outcome, found);
    } else {
        cli_report_encounters(call, encounters_of(&run->sim));
        add_warnings(call, request->drive, found);
    }
    return outcome == ORBIT_FOUND;
}

static exit_status solve(invocation *call, const orbit_request *request, branch_request *branch, motion *run)
{
    orbit found = orbit_create(call->system->state.count);
    shot closed = {0};
    exit_status status = STATUS_DONE;
    if (!find(call, request, run, &found, &closed))
        status = STATUS_STOPPED;
    else if (branch)
        status = branch_write(branch, run, &found, &closed);
    else if (option_text(call, "--json"))
        print_json(call->system, &found);
    else
        print_text(call->system, &request->problem, &found);
    shot_clear(&closed);
    orbit_destroy(&found);
    return status;
}

static exit_status run_orbit(invocation *call)
{
    orbit_request request = {.problem = {.section = -1,
                                         .returns = 1,
                                         .evaluate_levels = evaluate_levels,
                                         .nearest_period = nearest_period,
                                         .is_period = is_period,
                                         .context = &request}};
    orbit_problem *problem = &request.problem;
    branch_request *branch;
    double *x;
    if (!cli_load_model(call) || !branch_read(call, &branch) || !read_options(call, problem) ||
        !cli_start(call, problem->t, &request.par, &x) || !set_variables(call, &request))
        return STATUS_BAD_INPUT;
    request.drive = forcing_of(call->system, problem->section, request.par, x);
    problem->x = x;
    problem->is_driven = request.drive != NULL;
    set_levels(call->system, &request);
    if (branch && !branch_plan(branch, &request))
        return STATUS_BAD_INPUT;

    const ham_model *model = NULL;
    const exit_status compiled =
        cli_compile(call, call->system, "", (emit_options){.variations = true}, &model);
    if (compiled != STATUS_DONE)
        return compiled;
    motion run = motion_create(model, request.par);
    const exit_status status = solve(call, &request, branch, &run);
    motion_destroy(&run);
    return status;
}

static const option orbit_options[] = {
    {"--period", "T", "a guess of the period; it is held fixed if the model depends on t"},
    {"--section", "SURFACE", "take the guess from the returns to this surface, and give the state on it"},
    {"--returns", "K", "the returns to the section in one period (1)"},
    {"--ignore", "X", "leave out a variable that need not return (repeatable)"},
    {"--from", "T0", "start at this time (0)"},
    {"--vary", "NAME=A:B",
     "follow the orbit from this parameter's value A towards B, and write a row for each point"},
    {"-o", "FILE", "write those rows here (default: standard output)"},
    {"--plot", "FILE", "draw the branch: .png, .svg, .pdf, .txt, or - for the terminal"},
    {"--axes", "X,Y", "the two columns to draw"},
    {NULL, NULL, NULL},
};

const command orbit_command = {
    .name = "orbit",
    .summary = "refine a periodic orbit and give its multipliers, or follow its branch",
    .options = {orbit_options},
    .run = run_orbit,
    .example = "hamc orbit van_der_pol.ham --period 6.6",
};
