/* The passes from a plan to C:
 *
 *     ode           the equations of one kind of jets, and their degrees in time
 *     simplify      the same with fewer products, perhaps; so do regroup, roots, velocities and momenta
 *     recurrence    their Taylor recurrences, as a graph of values
 *     second_order  in lanes, one series for a coordinate and its momentum
 *     group         like operations, for vectors, and bundles of the other Cauchy products
 *     layout        where values are stored
 *     schedule      the order of the work
 *     print         the text
 *     lanes         what the steps in lanes are checked against
 *
 * tuning.c makes the choices that bear on speed. This file writes the table that the runtime sees. */
#include "emit/jets.h"

#include "emit/jets/lanes.h"
#include "emit/jets/tuning.h"
#include "emit/spell.h"

enum { DOUBLE_PACK = 8, SINGLE_PACK = 4 };

static const char *const names[] = {"free_jets", "contact_jets", "tangent_jets", "contact_tangent_jets",
                                    "slow_jets"};
static const char *const purposes[] = {"the free motion", "the motion in contact",
                                       "the free motion and a tangent", "the motion in contact and a tangent",
                                       "the free motion with given roots"};

static const char *tolerance_table(printer *print, const output *const *columns, int count)
{
    static const char *const tolerances[ROLE_COUNT] = {"0", "0", "0", "HAM_POLE_TOLERANCE",
                                                       "HAM_EXPONENT_TOLERANCE"};
    text entries = {0};
    for (int i = 0; i < count; i++)
        text_printf(&entries, "%s, ", columns[i] ? tolerances[columns[i]->role] : "HAM_INFINITY");
    return print_table(print, "tolerances", "ham_real", text_finish(&entries, print->memory));
}

static void print_lanes_columns(printer *print, text *out)
{
    const layout *storage = print->storage;
    const int count = storage->second_order_count;
    int *drivers = ARENA_NEW(print->memory, int, count);
    LIST_EACH (const output, each, storage->program->outputs)
        if (each->third)
            drivers[storage->places[each->rest->id].index] = each->driver_row;
    spell_line(out, 0, "static const ham_lanes_columns %s_columns = {", print->name);
    spell_line(out, 1, ".nsecond = %d,", count);
    if (count > 0) {
        spell_line(out, 1, ".drivers = %s,", print_integers(print, "driver_of_column", drivers, count));
        spell_line(out, 1, ".factors = %d * HAM_WIDTH,", print_factors_start(print));
    }
    spell_line(out, 1, ".has_short_functions = %d,", !recurrence_needs_last_order(storage->program, true));
    text_append(out, "};\n\n");
}

static void print_layout(printer *print, text *out, const ode *equations)
{
    const layout *storage = print->storage;
    const int checked = layout_padded(storage, storage->role_end[ROLE_EXPONENT]);
    const output **columns = ARENA_NEW(print->memory, const output *, checked);
    int *column_of = ARENA_NEW(print->memory, int, equations->row_count);
    int *row_of = ARENA_NEW(print->memory, int, checked);
    int bounded = 0;
    LIST_EACH (const output, each, storage->program->outputs) {
        if (each->role != ROLE_UNKNOWN || each->row >= 0) /* a momentum is judged by its velocity */
            columns[storage->places[each->rest->id].index] = each;
        bounded += each->role == ROLE_BOUNDED;
        if (each->row >= 0)
            column_of[each->row] = storage->places[each->rest->id].index;
        if (each->third)
            column_of[each->driver_row] = column_of[each->row];
    }
    for (int i = 0; i < checked; i++)
        row_of[i] = columns[i] ? columns[i]->row : -1;
    spell_line(out, 0, "static const ham_layout %s_layout = {", print->name);
    spell_line(out, 1, ".order = %d,", print->order);
    spell_line(out, 1, ".stride = %d%s,", storage->stride, print->lanes ? " * HAM_WIDTH" : "");
    spell_line(out, 1, ".nstate = %d,", equations->model->system->state.count);
    spell_line(out, 1, ".nbounded = %d,", bounded);
    spell_line(out, 1, ".nunknown = %d,", storage->role_end[ROLE_UNKNOWN]);
    spell_line(out, 1, ".functions = {%d, %d},", storage->role_start[ROLE_BOUNDED],
               storage->role_end[ROLE_BOUNDED]);
    spell_line(out, 1, ".exponents = {%d, %d},", storage->role_start[ROLE_EXPONENT],
               storage->role_end[ROLE_EXPONENT]);
    spell_line(out, 1, ".column_of = %s,",
               print_integers(print, "column_of_row", column_of, equations->row_count));
    spell_line(out, 1, ".row_of = %s,", print_integers(print, "row_of_column", row_of, checked));
    spell_line(out, 1, ".tolerances = %s,", tolerance_table(print, columns, checked));
    if (storage->role_end[ROLE_EXPONENT] > storage->role_start[ROLE_EXPONENT])
        spell_line(out, 1, ".bound_exponents = ham_series_bound_exponents,");
    if (equations->forces[0].symbols.count > 0)
        spell_line(out, 1, ".is_held = 1,");
    if (print->lanes)
        spell_line(out, 1, ".lanes = &%s_columns,", print->name);
    text_append(out, "};\n\n");
}

static void print_expansion(printer *print, text *out, const ode *equations)
{
    text body = {0};
    if (print->lanes)
        print_lanes_columns(print, &body);
    print_layout(print, &body, equations);
    print_expand(print, &body);
    print_with_tables(print, out, &body);
}

/* Lanes do not pay where events end all steps. A record is read, and a stiff drain followed, for one run at a
 * time. */
static bool suits_lanes(const printer *single_run, const plan *model)
{
    LIST_EACH (const surface, each, model->system->surfaces)
        if (each->trigger == TRIGGER_CLOCK)
            return false;
    return model->drains.count == 0 && !single_run->exact && !single_run->single &&
           model->system->records.count == 0 && tuning_prefers_lanes(single_run->storage);
}

static void print_lanes(const printer *single_run, text *out, const ode *equations)
{
    const recurrence program = recurrence_for_lanes(single_run->storage->program);
    const layout storage = layout_create(&program, group_values(&program, true), 1);
    printer print = printer_create(&storage, "lane_jets", false);
    print.lanes = true;
    print.order = single_run->order;
    spell_comment(out, 0, "The same, for a run in each lane of a vector.");
    print_expansion(&print, out, equations);
    lanes_finish(&print, out, equations->model);
}

static void print_jets(printer *print, text *out, const ode *equations, unsigned kind, bool lanes)
{
    if (kind == JETS_FREE)
        text_append(out, "#include \"ham_taylor.h\"\n\n");
    spell_comment(out, 0,
                  "Taylor jets of %s, to order %d%s; convolutions for each order: %d. A series has a line of "
                  "coefficients for each order. Names in a are fixed for the step. Those in c, and those "
                  "that end in _k, belong to order k.",
                  purposes[kind], print->order, print->exact ? ", which is exact" : "",
                  print->storage->program->cauchy_count);
    print_expansion(print, out, equations);
    if (lanes)
        print_lanes(print, out, equations);
    spell_line(out, 0, "HAM_DEFINE_JETS(%s, %d, %d, %d, %d, %d, %s);\n", print->name,
               equations->model->system->state.count, print->order, print_series_size(print), print->exact,
               !print_uses_input(print, "t"), lanes ? "&lane_jets" : "NULL");
}

/* The equations as written, and simplified where that finds anything. */
static ode_list forms_of(arena *memory, const plan *model, unsigned kind, bool single)
{
    ode *written = ode_create(memory, model, kind & JETS_CONTACT);
    ode *simple = kind == JETS_SLOW ? NULL : ode_simplify(written);
    ode_list forms = {0};
    if (kind == JETS_SLOW)
        ode_give_forces(written);
    if (kind & JETS_TANGENT)
        ode_add_tangent(written);
    ode_find_degrees(written, tuning_exact_degree(single));
    LIST_PUSH(memory, forms, written);
    if (!simple)
        return forms;
    if (kind & JETS_TANGENT)
        ode_add_tangent(simple);
    simple->degrees = written->degrees;
    simple->degree = written->degree;
    LIST_PUSH(memory, forms, simple);
    return forms;
}

emitted_jets emit_jets(text *out, const plan *model, const emit_options *options, unsigned kind)
{
    arena *memory = arena_create();
    const ode_list forms = forms_of(memory, model, kind, options->single);
    const ode *equations = forms.items[0];
    recurrence program = kind == JETS_SLOW ? recurrence_create(equations, options->single)
                                           : tuning_cheapest_recurrence(forms, options->single);
    const grouping groups = tuning_groups(&program, options->single);
    const layout places = layout_create(&program, groups, options->single ? SINGLE_PACK : DOUBLE_PACK);
    printer print = printer_create(&places, names[kind], options->single);
    print.exact = equations->degree != NO_DEGREE;
    const bool lanes = options->lanes && kind == JETS_FREE && suits_lanes(&print, model);
    print.order = !print.exact            ? tuning_order(&places, options->single, lanes)
                  : equations->degree > 1 ? equations->degree
                                          : 1;
    /* The width holds for the whole file, in which the free jets come first. */
    if (kind == JETS_FREE && !lanes && !options->variations && tuning_prefers_narrow(&places))
        text_append(out, "#define HAM_NARROW\n");
    print_jets(&print, out, equations, kind, lanes);
    const emitted_jets result = {names[kind], print.order, print_series_size(&print), print.exact,
                                 !print_uses_input(&print, "t")};
    arena_destroy(memory);
    return result;
}
