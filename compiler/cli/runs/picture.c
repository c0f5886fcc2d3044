/* --axes names the horizontal axis and then what is drawn against it. Without it, the kind of result decides:
 * a run is its state and the drift of its integrals against time, a section is a plane of the state, and a
 * sweep over a parameter is a state variable against that parameter. */
#include "cli/runs/picture.h"

#include "cli/runs/formulas.h"
#include "expr/tape.h"
#include "expr/walk.h"
#include "model/load.h"
#include "model/places.h"

#include <math.h>
#include <string.h>
#include <strings.h>

enum { MOST_PANELS = 4, MOST_IN_PANEL = 8 };
_Static_assert(1 + (MOST_PANELS + 1) * MOST_IN_PANEL <= PLOT_MAX_SERIES,
               "time, the state and the drifts must fit");

static const char DRIFT[] = "drift";

const char *picture_path(const invocation *call)
{
    const char *path = option_text(call, "--plot");
    return path && strcmp(path, "terminal") == 0 ? "-" : path;
}

static bool choose_format(invocation *call, const char *path, plot_format *format)
{
    static const char *const endings[] = {
        [PLOT_PNG] = ".png", [PLOT_SVG] = ".svg", [PLOT_PDF] = ".pdf", [PLOT_TEXT] = ".txt"};
    const char *ending = strcmp(path, "-") == 0 ? endings[PLOT_TEXT] : strrchr(path, '.');
    for (int i = 0; ending && i < COUNT_OF(endings); i++) {
        if (strcasecmp(ending, endings[i]) == 0) {
            *format = (plot_format)i;
            return true;
        }
    }
    return cli_error(call,
                     "--plot takes a file that ends in .png, .svg, .pdf or .txt, or - for the terminal");
}

static void add_series(plot_design *design, column_list columns, int index, int panel, bool is_drift)
{
    design->series[design->count++] = (plot_series){
        .name = columns.items[index].name, .column = index, .panel = panel, .is_drift = is_drift};
}

static int next_panel(const plot_design *design)
{
    return design->count > 1 ? design->series[design->count - 1].panel + 1 : 0;
}

/* The place of the nth column with this role, or -1. */
static int find_role(column_list columns, column_role role, int n)
{
    for (int i = 0; i < columns.count; i++)
        if (columns.items[i].role == role && n-- == 0)
            return i;
    return -1;
}

static void add_drifts(plot_design *design, column_list columns)
{
    const int panel = next_panel(design);
    for (int n = 0, i = 0; n < MOST_IN_PANEL && (i = find_role(columns, COLUMN_CONSERVED, n)) >= 0; n++)
        add_series(design, columns, i, panel, true);
}

/* A few variables have a panel each. Of many, the first few of each kind share one. */
static void choose_timeline(plot_design *design, column_list columns)
{
    add_series(design, columns, find_role(columns, COLUMN_TIME, 0), 0, false);
    const int first = find_role(columns, COLUMN_STATE, 0);
    const bool are_few = find_role(columns, COLUMN_STATE, MOST_PANELS) < 0;
    for (int i = first, panel = -1, shown = 0; i < columns.count && columns.items[i].state; i++) {
        if (are_few || i == first || columns.items[i].state->kind != columns.items[i - 1].state->kind) {
            panel++;
            shown = 0;
        }
        if (panel < MOST_PANELS && shown++ < MOST_IN_PANEL)
            add_series(design, columns, i, panel, false);
    }
    add_drifts(design, columns);
}

/* The first state variable from the nth on that the section's own equation does not pin down, or else n. */
static int free_variable(const hybrid_system *system, const surface *section, int n)
{
    for (int i = n; section && i < system->state.count; i++)
        if (!expr_contains(section->level.value, system->state.items[i].symbol))
            return i;
    return n;
}

static const char *varied_name(const column *varied)
{
    return varied->name + strlen(VARIED_PREFIX);
}

static void choose_axes(plot_design *design, column_list columns, const hybrid_system *system,
                        const surface *section)
{
    const int state = find_role(columns, COLUMN_STATE, 0), varied = find_role(columns, COLUMN_VARIED, 0);
    const int first = free_variable(system, section, 0), partner = system->state.items[first].partner;
    const int second = partner >= 0 ? partner : free_variable(system, section, first + 1);
    const bool varies_start =
        varied >= 0 && system_find_variable(system, varied_name(&columns.items[varied])) >= 0;
    const bool has_plane = section && second < system->state.count;
    if (varied >= 0 && !(has_plane && varies_start)) {
        add_series(design, columns, varied, 0, false);
        add_series(design, columns, state + first, 0, false);
    } else if (has_plane) {
        add_series(design, columns, state + first, 0, false);
        add_series(design, columns, state + second, 0, false);
    } else {
        choose_timeline(design, columns);
    }
}

/* The length of the first name in a list; a comma within brackets, as in q[1,2], does not end it. */
static size_t name_length(const char *list)
{
    size_t length = 0;
    for (int depth = 0; list[length] && (list[length] != ',' || depth > 0); length++)
        depth += (list[length] == '[') - (list[length] == ']');
    return length;
}

static bool add_named(invocation *call, plot_design *design, column_list columns, const char *name)
{
    const char **names = ARENA_NEW(call->memory, const char *, columns.count);
    /* A varied parameter has no column under its own name. */
    const char *const spellings[] = {name, arena_printf(call->memory, VARIED_PREFIX "%s", name)};
    for (int k = 0; k < COUNT_OF(spellings); k++) {
        for (int i = 0; i < columns.count; i++) {
            names[i] = columns.items[i].name;
            if (strcmp(names[i], spellings[k]) == 0) {
                add_series(design, columns, i, 0, false);
                return true;
            }
        }
    }
    return cli_reject_name(call, "--axes", "column", name, names, columns.count);
}

static bool read_axes(invocation *call, plot_design *design, column_list columns, const char *list)
{
    for (const char *rest = list; *rest; rest += *rest == ',') {
        const size_t length = name_length(rest);
        const char *name = model_plain_name(call->memory, arena_string(call->memory, rest, length));
        rest += length;
        if (design->count > MOST_IN_PANEL)
            return cli_error(call, "--axes takes at most %d names", MOST_IN_PANEL + 1);
        if (design->count > 0 && *rest == '\0' && strcmp(name, DRIFT) == 0 &&
            system_find_variable(call->system, DRIFT) < 0 && find_role(columns, COLUMN_CONSERVED, 0) >= 0)
            add_drifts(design, columns);
        else if (!add_named(call, design, columns, name))
            return false;
    }
    return design->count >= 2 || cli_error(call, "--axes takes two columns or more, such as t,x or x,p");
}

static bool is_coordinate(const column *shown)
{
    return shown->state && shown->state->kind == VARIABLE_COORDINATE && !shown->state->period;
}

bool picture_is_map(const column *across, const column *up)
{
    return is_coordinate(across) && is_coordinate(up);
}

bool picture_choose_plane(invocation *call, column_list columns, int places[2])
{
    const char *axes = option_text(call, "--axes");
    plot_design named = {0};
    if (axes && !read_axes(call, &named, columns, axes))
        return false;
    const int first = find_role(columns, COLUMN_STATE, 0), second = find_role(columns, COLUMN_STATE, 1);
    const bool has_two = second >= 0 && columns.items[second].state->kind != VARIABLE_DISCRETE;
    places[0] = axes ? named.series[0].column : has_two ? first : find_role(columns, COLUMN_TIME, 0);
    places[1] = axes ? named.series[1].column : has_two ? second : first;
    return true;
}

/* Dots that are spread over many turns of an angle show nothing, so they are drawn within one. */
static void wrap_angles(plot_design *design, column_list columns, expr_pool *pool)
{
    for (int i = 0; i < design->count; i++) {
        const variable *shown = columns.items[design->series[i].column].state;
        const double period = shown && shown->period ? expr_evaluate(pool, shown->period, NULL, NULL, 0) : 0;
        design->series[i].period = isfinite(period) ? fabs(period) : 0;
    }
}

bool picture_design(invocation *call, column_list columns, const surface *section, plot_design *design)
{
    const hybrid_system *system = call->system;
    const char *axes = option_text(call, "--axes");
    *design = (plot_design){.title = system->name};
    if (!picture_path(call))
        return !axes || option_text(call, "--animate") || cli_error(call, "--axes needs --plot FILE");
    if (!choose_format(call, picture_path(call), &design->format))
        return false;
    if (!axes)
        choose_axes(design, columns, system, section);
    else if (!read_axes(call, design, columns, axes))
        return false;

    const column *across = &columns.items[design->series[0].column];
    const column *up = &columns.items[design->series[1].column];
    const bool is_sweep = find_role(columns, COLUMN_VARIED, 0) >= 0;
    design->is_timeline = across->role == COLUMN_TIME || next_panel(design) > 1;
    design->is_map = design->count == 2 && picture_is_map(across, up);
    design->is_spatial = design->count == 3 && !design->is_timeline && across->role != COLUMN_VARIED;
    if (design->count == 2 && !is_sweep && !design->series[1].is_drift)
        design->walls = formulas_of_walls(call, across, up);
    design->style = section || is_sweep ? PLOT_POINTS : PLOT_CURVE;
    if (section && is_sweep && (design->count == 2 || design->is_spatial) && across->role != COLUMN_VARIED)
        design->style = PLOT_ORBITS;
    if (across->role == COLUMN_VARIED && system_find_parameter(system, varied_name(across)) >= 0)
        design->series[0].name = varied_name(across);
    if (section) {
        design->title = arena_printf(call->memory, "%s, section %s", system->name, section->name);
        wrap_angles(design, columns, system->pool);
    }
    return true;
}
