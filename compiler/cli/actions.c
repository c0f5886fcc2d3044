/* hamc actions: action-angle coordinates at the start and, with --to, on both sides of each impact. With
 * --hybrid, they are those of the motion with its impacts. */
#include "cli/analysis/failure.h"
#include "cli/outcome.h"
#include "cli/report.h"
#include "explain/no_torus.h"
#include "host/digits.h"
#include "host/system/progress.h"
#include "model/values.h"

#include <string.h>

typedef struct {
    invocation *call;
    double *par, *start;
    integral_flows flows;
    chart *tori;
    double time;    /* of the last state that the chart saw */
    json_t *report; /* NULL for a report in text, which is printed as it comes */
    long impacts;
    double error;      /* the greatest so far */
    double break_time; /* of the first impact across which the cycles could not be continued, or NaN */
} request;

/* `when` names the state, for the message. */
static bool visit(request *self, double t, const double *x, const char *when, action_angles *found)
{
    if (!chart_visit(self->tori, x, t - self->time, found))
        return cli_error(self->call, "there is no torus %s t = %s: %s", when, digits_of(t).text,
                         no_torus_reason(&self->flows, chart_failure(self->tori), self->par, self->start));
    self->time = t;
    self->error = fmax(self->error, found->error);
    if (!found->is_continued && isnan(self->break_time))
        self->break_time = t;
    return true;
}

/* ---- The report ---- */

static json_t *coordinates_as_json(const action_angles *found)
{
    double angles[MAX_DEGREES];
    for (int k = 0; k < found->count; k++)
        angles[k] = found->has_angles ? found->angles[k] : NAN;
    return json_pack("{s:o, s:o, s:o}", "actions", report_numbers(found->actions, found->count),
                     "frequencies", report_numbers(found->frequencies, found->count), "angles",
                     report_numbers(angles, found->count));
}

static const char *cycle_name(const request *self, const action_angles *found, int k)
{
    return found->separates ? self->call->system->state.items[k].name
                            : arena_printf(self->call->memory, "%d", k + 1);
}

static void print_angle(const action_angles *found, int k, int width)
{
    if (found->has_angles)
        printf("  %*.12g", width, found->angles[k]);
    else
        printf("  %*s", width, "-");
}

static const char *wall_name(const request *self, int wall)
{
    return self->call->system->surfaces.items[self->flows.walls[wall]].name;
}

static void print_start(const request *self, const action_angles *found)
{
    const int walls = self->flows.derived.surfaces.count;
    printf("Action-angle coordinates %sat the start\n", walls > 0 ? "of the impacting motion " : "");
    if (found->separates)
        printf("The system separates: each cycle belongs to a coordinate.\n");
    else
        printf("The cycles are a reduced basis of the period lattice%s.\n",
               found->has_angles ? ", and the angles start at 0" : "");
    if (found->is_degenerate)
        printf("The torus is degenerate: these are the limits of the values on the tori around it.\n");
    printf("\n  %-8s  %18s  %18s  %18s\n", "cycle", "action", "frequency", "angle");
    for (int k = 0; k < found->count; k++) {
        printf("  %-8s  %18.12g  %18.12g", cycle_name(self, found, k), found->actions[k] + 0.0,
               found->frequencies[k] + 0.0);
        print_angle(found, k, 18);
        putchar('\n');
    }
    if (walls > 0)
        printf("\n  %-8s  %18s\n", "surface", "impacts per time");
    for (int w = 0; w < walls; w++)
        printf("  %-8s  %18.12g\n", wall_name(self, w), found->rates[w] + 0.0);
}

static json_t *start_as_json(const request *self, const action_angles *found)
{
    json_t *report = coordinates_as_json(found), *rates = json_object();
    json_object_set_new(report, "impacts", json_array());
    for (int w = 0; w < self->flows.derived.surfaces.count; w++)
        json_object_set_new(rates, wall_name(self, w), report_number(found->rates[w]));
    if (option_text(self->call, "--hybrid"))
        json_object_set(report, "rates", rates);
    json_decref(rates);
    return report;
}

static void record_impact(request *self, const char *name, const action_angles *before,
                          const action_angles *after)
{
    self->impacts++;
    if (self->report) {
        json_array_append_new(json_object_get(self->report, "impacts"),
                              json_pack("{s:f, s:s, s:o, s:o}", "t", self->time, "surface", name, "before",
                                        coordinates_as_json(before), "after", coordinates_as_json(after)));
        return;
    }
    printf("\nImpact %ld on %s at t = %.15g\n", self->impacts, name, self->time);
    printf("  %-8s  %18s  %18s  %16s  %16s\n", "cycle", "action before", "after", "angle before", "after");
    for (int k = 0; k < after->count; k++) {
        printf("  %-8s  %18.12g  %18.12g", cycle_name(self, after, k), before->actions[k], after->actions[k]);
        print_angle(before, k, 16);
        print_angle(after, k, 16);
        putchar('\n');
    }
}

static void add_warnings(const request *self)
{
    if (self->error > ACTIONS_ACCURACY)
        cli_warning(
            self->call,
            "the results are good only to about %.0e: the torus is so thin, or so near a separatrix, that "
            "rounding matters",
            self->error);
    if (!isnan(self->break_time))
        cli_warning(
            self->call,
            "the cycles could not be continued across the impact at t = %s, so a new basis begins there",
            digits_of(self->break_time).text);
}

/* ---- The motion ---- */

/* The walls of a joint impact have an event each, and all of them share its two states. */
static bool follow_impacts(request *self, motion *run, double end)
{
    const size_t bytes = run->model->nstate * sizeof(double);
    double *last_before = ARENA_NEW(self->call->memory, double, run->model->nstate);
    const double from = self->time;
    action_angles before = {0}, after = {0};
    progress line = progress_begin(!self->report);
    bool is_on_tori = true;
    while (is_on_tori &&
           (motion_advance(run, end, STEPS_BETWEEN_LOOKS) == HAM_EVENT || run->status == HAM_PAUSED)) {
        const ham_event event = ham_sim_event(&run->sim);
        const double t = ham_sim_time(&run->sim), *x = ham_sim_state_before(&run->sim);
        if (progress_is_due(&line))
            progress_show_time(&line, (t - from) / (end - from), t);
        if (run->status == HAM_PAUSED || event.kind != HAM_IMPACT)
            continue;
        progress_clear(&line);
        if (self->impacts == 0 || t != self->time || memcmp(x, last_before, bytes) != 0)
            is_on_tori = visit(self, t, x, "before the impact at", &before) &&
                         visit(self, t, ham_sim_state(&run->sim), "after the impact at", &after);
        memcpy(last_before, x, bytes);
        if (is_on_tori)
            record_impact(self, self->call->system->surfaces.items[event.surface].name, &before, &after);
    }
    progress_clear(&line);
    return is_on_tori;
}

static exit_status run_through_impacts(request *self, double end)
{
    invocation *call = self->call;
    const ham_model *model = NULL;
    const exit_status compiled = cli_compile(call, call->system, "", (emit_options){0}, &model);
    if (compiled != STATUS_DONE)
        return compiled;
    motion run = motion_create(model, self->par);
    exit_status status = STATUS_DONE;
    if (motion_start(&run, self->time, self->start) && !follow_impacts(self, &run, end))
        status = STATUS_STOPPED;
    else if (run.status < HAM_OK && run.status != HAM_E_STOPPED)
        status = report_failure(call, &run);
    else if (self->impacts == 0 && !self->report)
        printf("\nThere is no impact up to t = %.15g.\n", ham_sim_time(&run.sim));
    cli_report_encounters(call, encounters_of(&run.sim));
    motion_destroy(&run);
    return status;
}

static exit_status describe(request *self, double end)
{
    action_angles start;
    if (!visit(self, self->time, self->start, "at", &start))
        return STATUS_STOPPED;
    if (start.count < self->flows.integrals.count)
        diagnose(
            &self->call->report, SEVERITY_NOTE, (span){0},
            "the level set is a torus times a translation, along which the motion does not drift; these are "
            "the %d cycles of that torus",
            start.count);
    if (option_text(self->call, "--json"))
        self->report = start_as_json(self, &start);
    else
        print_start(self, &start);
    const exit_status status = option_text(self->call, "--to") ? run_through_impacts(self, end) : STATUS_DONE;
    add_warnings(self);
    if (self->report) {
        json_object_set_new(self->report, "error", report_number(self->error));
        report_print(self->report);
        json_decref(self->report);
    }
    return status;
}

static exit_status compile_flows(const request *self, integrable_flows *made)
{
    invocation *call = self->call;
    const integral_flows *flows = &self->flows;
    *made = (integrable_flows){.par = self->par,
                               .degrees = flows->integrals.count,
                               .pairs = flows->pairs,
                               .moving = flows->moving,
                               .first_momentum = flows->first_momentum,
                               .is_translation = flows->is_translation,
                               .is_mode = flows->is_mode,
                               .walls = flows->walls,
                               .is_rough = flows->is_rough};
    for (int i = 0; i < flows->pairs; i++)
        made->periods[i] =
            flows->variables[i] < 0 ? 0 : period_of_variable(call->system, flows->variables[i], self->par);
    text variant = {0};
    text_printf(&variant, "%d walls\n", flows->derived.surfaces.count);
    LIST_EACH (const term, each, flows->integrals)
        text_printf(&variant, "flow of %s at %d\n", each->name, each->where.begin);
    const exit_status status = cli_compile(call, &flows->derived, text_finish(&variant, call->memory),
                                           (emit_options){0}, &made->model);
    if (status != STATUS_DONE || (flows->derived.surfaces.count == 0 && call->system->constraints.count == 0))
        return status;
    return cli_compile(call, call->system, "", (emit_options){.variations = true}, &made->system);
}

static exit_status run_actions(invocation *call)
{
    request self = {.call = call, .break_time = NAN};
    double end = 0;
    if (!cli_load_model(call) || !option_real(call, "--from", &self.time) ||
        !option_real(call, "--to", &end) || !cli_start(call, self.time, &self.par, &self.start) ||
        !integral_flows_plan(&self.flows, call->system, option_text(call, "--hybrid") != NULL, self.par,
                             self.start, &call->report))
        return STATUS_BAD_INPUT;
    if (self.flows.pairs > MAX_DEGREES || call->system->state.count >= MAX_FLOW_STATE ||
        self.flows.wall_count > MAX_WALLS) {
        cli_error(call,
                  "actions handles at most %d coordinates (an attitude counts as 9), %d state variables and "
                  "%d walls",
                  MAX_DEGREES, MAX_FLOW_STATE - 1, MAX_WALLS);
        return STATUS_BAD_INPUT;
    }
    integral_flows_derive(&self.flows);
    integrable_flows flows;
    const exit_status compiled = compile_flows(&self, &flows);
    if (compiled != STATUS_DONE)
        return compiled;
    self.tori = chart_create(&flows);
    const exit_status status = describe(&self, end);
    chart_destroy(self.tori);
    return status;
}

static const option actions_options[] = {
    {"--hybrid", NULL, "take the tori of the motion with its impacts, which must preserve the integrals"},
    {"--to", "T", "also give the coordinates before and after each impact up to this time"},
    {"--from", "T0", "start at this time (0)"},
    {NULL, NULL, NULL},
};

const command actions_command = {
    .name = "actions",
    .summary = "find action-angle coordinates, and what each impact does to them",
    .options = {actions_options},
    .run = run_actions,
    .example = "hamc actions pendulum.ham --to 10",
};
