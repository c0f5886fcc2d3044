/* hamc orbit: refines a periodic orbit from the start, and gives its Floquet multipliers. */
#include "host/analysis/orbit.h"

#include "cli/analysis/failure.h"
#include "cli/analysis/forcing.h"
#include "cli/analysis/values.h"
#include "cli/outcome.h"
#include "cli/report.h"
#include "expr/calculus.h"
#include "host/digits.h"
#include "model/load.h"

#include <string.h>

static const double ON_THE_CIRCLE = 1e-7; /* a multiplier's modulus, less 1 */

/* The context of the problem's callbacks. */
typedef struct {
    const forcing *drive; /* NULL for an autonomous model */
    state_functions levels;
} model_view;

/* ---- The problem ---- */

static void evaluate_levels(void *context, double t, const double *x, double *rows)
{
    functions_evaluate(&((const model_view *)context)->levels, t, x, rows);
}

static double forced_period(void *context, double guess)
{
    return forcing_nearest_period(((const model_view *)context)->drive, guess);
}

typedef struct {
    LIST(level_kind) kinds;
    expr_list rows;
} level_list;

static void add_level(const invocation *call, level_list *list, level_kind kind, const expr *level)
{
    const hybrid_system *system = call->system;
    const int n = system->state.count;
    const expr **gradient = ARENA_NEW(call->memory, const expr *, n);
    expr_gradient(system->pool, level, system_state_symbols(system), n, gradient);
    LIST_PUSH(call->memory, list->kinds, kind);
    LIST_PUSH(call->memory, list->rows, level);
    for (int i = 0; i < n; i++)
        LIST_PUSH(call->memory, list->rows, gradient[i]);
}

static void set_levels(const invocation *call, const double *par, model_view *view, orbit_problem *problem)
{
    const hybrid_system *system = call->system;
    level_list list = {0};
    LIST_EACH (const term, each, system->invariants)
        add_level(call, &list, LEVEL_CONSTRAINT, each->formula.value);
    if (!view->drive && system->energy.value)
        add_level(call, &list, LEVEL_ENERGY, system->energy.value);
    LIST_EACH (const quantity, each, system->quantities)
        if (!view->drive && each->kind == QUANTITY_INTEGRAL &&
            !(each->term.formula.value->content & HAS_TIME))
            add_level(call, &list, LEVEL_INTEGRAL, each->term.formula.value);

    view->levels = functions_create(system, list.rows, par);
    problem->level_count = list.kinds.count;
    problem->levels = list.kinds.items;
    problem->evaluate_levels = evaluate_levels;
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

static bool set_variables(invocation *call, const double *par, orbit_problem *problem)
{
    const hybrid_system *system = call->system;
    orbit_variable *variables = ARENA_NEW(call->memory, orbit_variable, system->state.count);
    problem->variables = variables;
    for (int k = 0; k < option_count(call, "--ignore"); k++)
        if (!ignore(call, option_nth(call, "--ignore", k), variables))
            return false;
    LIST_EACH (const attitude, each, system->attitudes)
        variables[each->quaternion].begins_quaternion = true;
    bool some_move = false;
    for (int i = 0; i < system->state.count; i++) {
        variables[i].is_discrete = system->state.items[i].kind == VARIABLE_DISCRETE;
        variables[i].period = period_of_variable(system, i, par);
        some_move = some_move || !(variables[i].is_ignored || variables[i].is_discrete);
    }
    return some_move || cli_error(call, "--ignore leaves no variable that moves");
}

static bool read_options(invocation *call, orbit_problem *problem)
{
    *problem = (orbit_problem){.section = -1, .returns = 1};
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
    json_t *state = json_object(), *multipliers = json_array();
    for (int i = 0; i < system->state.count; i++)
        json_object_set_new(state, system->state.items[i].name, report_number(found->x[i]));
    for (const multiplier *each = found->multipliers; each < found->multipliers + found->multiplier_count;
         each++)
        json_array_append_new(multipliers, json_pack("{s:f, s:f}", "re", each->re, "im", each->im));
    json_t *report =
        json_pack("{s:f, s:o, s:o, s:f, s:I, s:f}", "period", found->period, "state", state, "multipliers",
                  multipliers, "t", found->t, "impacts", (json_int_t)found->impacts, "residual", found->miss);
    report_print(report);
    json_decref(report);
}

/* In an autonomous model one multiplier, the one along the orbit, is 1 whatever the stability. */
static const char *stability(const orbit *found, bool is_autonomous)
{
    int neutral = 0;
    for (int k = 0; k < found->multiplier_count; k++) {
        const double modulus = hypot(found->multipliers[k].re, found->multipliers[k].im);
        if (modulus > 1 + ON_THE_CIRCLE)
            return "unstable";
        neutral += modulus > 1 - ON_THE_CIRCLE;
    }
    return neutral > is_autonomous ? "neutral" : "attracting";
}

static void print_text(const hybrid_system *system, const orbit_problem *problem, const orbit *found)
{
    printf("Periodic orbit, %s\n\n", stability(found, !problem->forced_period));
    printf("  period    %.15g\n  impacts   %ld\n", found->period, found->impacts);
    printf("  residual  %.1e after %d iterations%s\n", found->miss, found->iterations,
           found->holds_levels ? ", at the start's value of what is conserved" : "");
    printf("\nState");
    if (problem->section >= 0)
        printf(" on %s", system->surfaces.items[problem->section].name);
    if (problem->section < 0 || problem->forced_period)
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
        if (modulus < found->resolution)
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

static void add_warnings(invocation *call, const model_view *view, const orbit *found)
{
    if (view->drive && !forcing_repeats_after(view->drive, found->period)) {
        const double nearest = forcing_nearest_period(view->drive, found->period);
        cli_warning(
            call,
            "the model depends on t and is not the same again after %s, so this motion returns only once%s%s",
            digits_of(found->period).text, nearest != found->period ? "; it is the same after " : "",
            nearest != found->period ? digits_of(nearest).text : "");
    }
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

static exit_status solve(invocation *call, const orbit_problem *problem, motion *run)
{
    const int n = call->system->state.count;
    orbit found = {.x = ARENA_NEW(call->memory, double, n),
                   .multipliers = ARENA_NEW(call->memory, multiplier, n)};
    const orbit_outcome outcome = orbit_find(problem, run, &found);
    if (outcome == ORBIT_RUN_FAILED) {
        report_failure(call, run);
        diagnose(&call->report, SEVERITY_NOTE, (span){0}, "no periodic orbit was found from this start");
    } else if (outcome != ORBIT_FOUND) {
        explain(call, problem, outcome, &found);
    }
    if (outcome != ORBIT_FOUND)
        return STATUS_STOPPED;
    cli_report_encounters(call, encounters_of(&run->sim));
    add_warnings(call, problem->context, &found);
    if (option_text(call, "--json"))
        print_json(call->system, &found);
    else
        print_text(call->system, problem, &found);
    return STATUS_DONE;
}

static exit_status run_orbit(invocation *call)
{
    orbit_problem problem;
    double *par, *x;
    if (!cli_load_model(call) || !read_options(call, &problem) || !cli_start(call, problem.t, &par, &x) ||
        !set_variables(call, par, &problem))
        return STATUS_BAD_INPUT;
    model_view view = {.drive = forcing_of(call, problem.section, par, x)};
    problem.x = x;
    problem.context = &view;
    problem.forced_period = view.drive ? forced_period : NULL;
    set_levels(call, par, &view, &problem);

    const ham_model *model = cli_compile(call, call->system, "", (emit_options){.variations = true});
    if (!model)
        return STATUS_ENVIRONMENT;
    motion run = motion_create(model, par);
    const exit_status status = solve(call, &problem, &run);
    motion_destroy(&run);
    return status;
}

static const option orbit_options[] = {
    {"--period", "T", "a guess of the period; it is held fixed if the model depends on t"},
    {"--section", "SURFACE", "take the guess from the returns to this surface, and give the state on it"},
    {"--returns", "K", "the returns to the section in one period (1)"},
    {"--ignore", "X", "leave out a variable that need not return (repeatable)"},
    {"--from", "T0", "start at this time (0)"},
    {NULL, NULL, NULL},
};

const command orbit_command = {
    .name = "orbit",
    .summary = "refine a periodic orbit, and give its Floquet multipliers",
    .options = {orbit_options},
    .run = run_orbit,
    .example = "hamc orbit van_der_pol.ham --period 6.6",
};
