/* A row has the parameter, the period, the state, the count of impacts, the amplitudes, the multipliers, how
 * many of those are unstable, and the kind of a bifurcation. */
#include "cli/analysis/branch_table.h"

#include "cli/report.h"
#include "expr/walk.h"
#include "host/plot/branch.h"
#include "model/places.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_STATE_COLUMN = 2 };

/* ---- Planning ---- */

/* The model's own names come first. */
static void add_own_column(invocation *call, column_list *columns, const parameter *varied, const char *name)
{
    const bool is_taken = strcmp(varied->name, name) == 0 || system_find_variable(call->system, name) >= 0;
    columns_add(call->memory, columns, is_taken ? arena_printf(call->memory, "orbit_%s", name) : name,
                COLUMN_OTHER, (span){0});
}

static column_list plan_columns(invocation *call, const parameter *varied, const orbit_problem *problem)
{
    const hybrid_system *system = call->system;
    column_list columns = {0};
    columns_add(call->memory, &columns, varied->name, COLUMN_TIME, varied->where);
    add_own_column(call, &columns, varied, "period");
    LIST_EACH (const variable, each, system->state)
        LIST_PUSH(call->memory, columns, (column){each->name, COLUMN_STATE, each->where, each, each->symbol});
    add_own_column(call, &columns, varied, "impacts");
    LIST_EACH (const variable, each, system->state)
        add_own_column(call, &columns, varied, arena_printf(call->memory, "amplitude_%s", each->name));
    for (int i = 0, k = 1; i < system->state.count; k += !problem->variables[i++].is_ignored)
        for (int part = 0; part < 2 && !problem->variables[i].is_ignored; part++)
            add_own_column(call, &columns, varied,
                           arena_printf(call->memory, "multiplier_%s[%d]", part ? "im" : "re", k));
    add_own_column(call, &columns, varied, "unstable");
    add_own_column(call, &columns, varied, "bifurcation");
    return columns;
}

static bool plan_picture(branch_table *self)
{
    invocation *call = self->call;
    const column_list columns = self->files.columns;
    plot_design *design = &self->files.design;
    if (option_text(call, "--axes") && design->count != 2)
        return cli_error(call, "--axes takes two columns for a branch, such as %s,period",
                         columns.items[0].name);
    design->series[PLOT_BRANCH_UNSTABLE] = (plot_series){.column = columns.count - 2};
    design->series[PLOT_BRANCH_KIND] = (plot_series){.column = columns.count - 1};
    design->count = PLOT_BRANCH_SERIES;
    design->style = PLOT_BRANCH;
    design->is_timeline = design->is_map = false;
    return true;
}

bool branch_table_plan(branch_table *self, invocation *call, const parameter *varied,
                       const orbit_problem *problem)
{
    const column_list columns = plan_columns(call, varied, problem);
    *self = (branch_table){.call = call,
                           .row = ARENA_NEW(call->memory, double, columns.count),
                           .last = ARENA_NEW(call->memory, double, columns.count)};
    if (!results_plan(call, &self->files, columns, -1) || (picture_path(call) && !plan_picture(self)))
        return false;
    if (!option_text(call, "--json"))
        return true;
    self->files.paths[RESULT_ROWS] = option_text(call, "-o");
    for (int i = 0; i < RESULT_FILES; i++)
        if (self->files.paths[i] && strcmp(self->files.paths[i], "-") == 0)
            return cli_error(call, "--json takes standard output, so -o and --plot need files");
    return true;
}

/* ---- Writing ---- */

/* The first variable that is not ignored. If possible, it moves, and the section does not pin it down. */
static int variable_to_draw(const hybrid_system *system, const orbit_problem *problem, const orbit *first)
{
    int chosen = -1, best = -1;
    for (int i = 0; i < system->state.count; i++) {
        if (problem->variables[i].is_ignored || problem->variables[i].is_discrete)
            continue;
        const bool is_pinned =
            problem->section >= 0 && expr_contains(system->surfaces.items[problem->section].level.value,
                                                   system->state.items[i].symbol);
        const int merit = 2 * (first->amplitudes[i] > 0) + !is_pinned;
        chosen = merit > best ? i : chosen;
        best = merit > best ? merit : best;
    }
    return chosen;
}

/* Without a section, the state depends on where the period begins, so the amplitude says more. */
static void choose_vertical_axis(branch_table *self, const orbit_problem *problem, const orbit *first)
{
    const hybrid_system *system = self->call->system;
    const int first_amplitude = FIRST_STATE_COLUMN + system->state.count + 1;
    const int up = (problem->section >= 0 ? FIRST_STATE_COLUMN : first_amplitude) +
                   variable_to_draw(system, problem, first);
    self->files.design.series[1] = (plot_series){.name = self->files.columns.items[up].name, .column = up};
}

bool branch_table_open(branch_table *self, const orbit_problem *problem, const orbit *first)
{
    if (!option_text(self->call, "--axes"))
        choose_vertical_axis(self, problem, first);
    if (option_text(self->call, "--json"))
        self->report = json_pack("{s:[], s:[]}", "points", "bifurcations");
    return results_open(&self->files, true);
}

static void add_to_report(const branch_table *self, const branch_point *point)
{
    const hybrid_system *system = self->call->system;
    const orbit *found = &point->found;
    json_array_append_new(json_object_get(self->report, "points"),
                          json_pack("{s:f, s:f, s:o, s:o, s:o, s:I, s:i}", "value", point->value, "period",
                                    found->period, "state", report_state(system, found->x), "amplitudes",
                                    report_state(system, found->amplitudes), "multipliers",
                                    report_multipliers(found), "impacts", (json_int_t)found->impacts,
                                    "unstable", point->unstable));
    if (point->kind != BIFURCATION_NONE)
        json_array_append_new(json_object_get(self->report, "bifurcations"),
                              json_pack("{s:s, s:f, s:f, s:o}", "kind", bifurcation_name(point->kind),
                                        "value", point->value, "period", found->period, "state",
                                        report_state(system, found->x)));
}

static void fill_row(const branch_point *point, int size, double *row)
{
    const orbit *found = &point->found;
    *row++ = point->value;
    *row++ = found->period;
    for (int i = 0; i < size; i++)
        *row++ = found->x[i] + 0.0; /* the sum turns -0 into 0 */
    *row++ = (double)found->impacts;
    for (int i = 0; i < size; i++)
        *row++ = found->amplitudes[i];
    for (int k = 0; k < found->multiplier_count; k++) {
        *row++ = found->multipliers[k].re;
        *row++ = found->multipliers[k].im;
    }
    *row++ = point->unstable;
    *row = point->kind;
}

static void add_to_picture(branch_table *self, plot *picture)
{
    const int width = self->files.columns.count;
    if (self->count == 0) /* gnuplot 5.4 crashes on a branch of one row */
        memcpy(self->last, self->row, width * sizeof *self->row);
    if (self->count == 0 || self->last[width - 2] != self->row[width - 2]) {
        self->last[width - 2] = self->row[width - 2];
        self->last[width - 1] = BIFURCATION_NONE;
        plot_add_row(picture, self->last);
    }
    plot_add_row(picture, self->row);
    memcpy(self->last, self->row, width * sizeof *self->row);
}

bool branch_table_add(branch_table *self, const branch_point *point)
{
    const sinks to = results_sinks(&self->files);
    fill_row(point, self->call->system->state.count, self->row);
    if (self->report)
        add_to_report(self, point);
    if (to.picture)
        add_to_picture(self, to.picture);
    self->count++;
    if (!to.rows)
        return true;
    buffer cells = {0};
    csv_numbers(&cells, self->row, self->files.columns.count - 1);
    csv_text(&cells, bifurcation_name(point->kind));
    csv_end_row(&cells);
    const bool is_written = csv_flush(&cells, to.rows, 1);
    free(cells.bytes);
    return is_written;
}

exit_status branch_table_close(branch_table *self, exit_status status)
{
    if (self->report && self->count > 0) {
        report_print(self->report);
        fflush(stdout); /* an interrupt ends the program below */
    }
    json_decref(self->report);
    return results_close(self->call, &self->files, status);
}
