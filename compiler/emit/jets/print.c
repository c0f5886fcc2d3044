/* The function that expands a series: the fixed values, then one loop over the orders. Each turn computes
 * what is linear in its order, and then, for the next turn, all the histories at once. */
#include "emit/jets/print.h"

#include "emit/spell.h"
#include "ham_convolve.h"

#include <string.h>

enum {
    LOCAL_WORK = 96,   /* so small a working space is a local array, which can live in registers */
    MOST_UNROLLED = 24 /* histories in lanes whose columns are constants in the code */
};

static const char *type_of(const printer *print)
{
    return print->lanes ? "ham_pack" : "ham_real";
}

static bool has_role(const printer *print, output_role role)
{
    return print->storage->role_end[role] > print->storage->role_start[role];
}

/* Turn k gives order k + 1 of the unknowns, but only order k of the other rows. */
static int last_turn(const printer *print)
{
    return has_role(print, ROLE_WATCH) || has_role(print, ROLE_ROW) || print->order == 1 ? print->order
                                                                                         : print->order - 1;
}

static bool has_local_work(const printer *print)
{
    return print->storage->work <= (print->single ? LOCAL_WORK / 4 : LOCAL_WORK);
}

static int lines_size(const printer *print)
{
    return (last_turn(print) + 2) * print->storage->stride;
}

int print_series_size(const printer *print)
{
    return lines_size(print) + (has_local_work(print) ? 0 : print->storage->work);
}

static const char *new_variable(printer *print, const value *each)
{
    return print->variables[each->id] = arena_printf(print->memory, "%c%d", each->varies ? 'c' : 'a',
                                                     ++print->variable_count[each->varies]);
}

static void print_vector_store(printer *print, text *out, int indent, place to, int count, const char *vector)
{
    spell_line(out, indent, "for (int i = 0; i < %d; %s)", count, print->lanes ? "i++" : "i += HAM_WIDTH");
    if (print->lanes)
        spell_line(out, indent + 1, "%s = %s;", print_run(print, to), vector);
    else
        spell_line(out, indent + 1, "ham_store(%s + i, %s);", print_address(print, to), vector);
}

static void print_transfer(printer *print, text *out, int indent, const transfer *copy)
{
    if (copy->wide) {
        print_vector_store(print, out, indent, copy->to, copy->values.count,
                           print_vector(print, copy->values, true));
        return;
    }
    for (int i = 0; i < copy->values.count; i++)
        spell_line(out, indent, "%s = %s;", print_place(print, (place){copy->to.array, copy->to.index + i}),
                   print_entry(print, copy->values.items[i]));
}

/* Scalars that will be loaded as a vector are stored as one: the load would wait for many small stores. */
static void print_packing(printer *print, text *out, const transfer *copy)
{
    const int pack = print->storage->pack;
    for (int start = 0; start < copy->values.count; start += pack) {
        const int count = copy->values.count - start > pack / 2 || print->single ? pack : pack / 2;
        text arguments = {0};
        for (int i = start; i < start + count; i++)
            text_printf(&arguments, ", %s",
                        i < copy->values.count ? print_scalar(print, copy->values.items[i]) : "0");
        spell_line(out, 2, "ham_put%d(%s%s);", count,
                   print_address(print, (place){"now", copy->to.index + start}), text_string(&arguments));
        text_clear(&arguments);
    }
}

static void print_routine(printer *print, text *out, int indent, const value *routine)
{
    const layout *storage = print->storage;
    const place at = storage->places[routine->id];
    print_transfer(print, out, indent, &storage->arguments[routine->id]);
    if (routine->kind == VALUE_FORCES) {
        spell_line(
            out, indent, "request->solve_forces(request->context, %s, %s);", print_address(print, at),
            print_address(print, (place){at.array, at.index + layout_padded(storage, routine->count)}));
        return;
    }
    const value *matrix = routine->kind == VALUE_SOLVE ? routine->operands[0] : routine;
    const char *block =
        arena_printf(print->memory, "%d, %d, %s", matrix->index, value_matrix_size(matrix) - matrix->index,
                     print_address(print, storage->places[matrix->id]));
    const char *family = print->lanes ? "lanes" : "saddle";
    if (routine == matrix)
        spell_line(out, indent, "ham_%s_factor(%s);", family, block);
    else
        spell_line(out, indent, "ham_%s_solve(%s, %s);", family, block, print_address(print, at));
}

static void print_group(printer *print, text *out, int indent, const group *members)
{
    const value *first = members->members.items[0];
    const place to = print->storage->places[first->id];
    if (value_is_routine(first)) {
        print_routine(print, out, indent, first);
        return;
    }
    const char *code = print_formula(print, members);
    const output *stored = print->storage->groups.of[first->id].output;
    if (stored && stored->name)
        spell_comment(out, indent, members->wide ? "%s and its like" : "%s", stored->name);
    if (members->wide)
        print_vector_store(print, out, indent, to, members->members.count, code);
    else if (to.array)
        spell_line(out, indent, "%s = %s;", print_place(print, to), code);
    else
        spell_line(out, indent, "const %s %s = %s;", type_of(print), new_variable(print, first), code);
}

/* The fixed values or the varying ones. A number or a scalar input has a place only if it is gathered. */
static void print_operations(printer *print, text *out, bool varying)
{
    const int indent = 1 + varying;
    LIST_EACH (value *const, each, print->storage->groups.values) {
        const place to = print->storage->places[(*each)->id];
        const bool is_scalar =
            (*each)->kind == VALUE_NUMBER || ((*each)->kind == VALUE_INPUT && (*each)->index < 0);
        if (is_scalar && to.array && (*each)->varies == varying)
            spell_line(out, indent, "%s = %s;", print_place(print, to), print_entry(print, *each));
    }
    LIST_EACH (group *const, each, print->storage->groups.operations)
        if ((*each)->members.items[0]->varies == varying)
            print_group(print, out, indent, *each);
}

bool print_uses_input(const printer *print, const char *name)
{
    LIST_EACH (value *const, each, print->storage->groups.values)
        if ((*each)->kind == VALUE_INPUT && strcmp((*each)->name, name) == 0)
            return true;
    return false;
}

static void print_inputs(const printer *print, text *out)
{
    static const struct {
        const char *name, *source;
    } arrays[] = {{"x", "at"}, {"par", "at"}, {"mode", "at"}, {"dx", "tangent"}, {"dpar", "tangent"}};
    const char *type = type_of(print);
    for (int i = 0; i < COUNT_OF(arrays); i++)
        if (print_uses_input(print, arrays[i].name))
            spell_line(out, 1, "const %s *%s = request->%s.%s;", type, arrays[i].name, arrays[i].source,
                       arrays[i].name);
    if (print_uses_input(print, "t"))
        spell_line(out, 1, "const %s t = request->at.t;", type);
    spell_line(out, 1, "const %s unit = request->unit;", type);
    spell_line(out, 1, "%s *now = series + %d;", type, print->storage->stride);
    if (!has_local_work(print))
        spell_line(out, 1, "%s *work = series + %d;", type, lines_size(print));
    else if (print->storage->work)
        spell_line(out, 1, "HAM_ALIGNED %s work[%d];", type, print->storage->work);
}

/* The states that scalar operations read go from turn to turn in variables. */
static value_list carried_states(const printer *print)
{
    const grouping *groups = &print->storage->groups;
    bool *is_listed = ARENA_NEW(print->memory, bool, print->storage->program->graph->values.count);
    value_list states = {0};
    LIST_EACH (value *const, each, groups->values) {
        const group *own = groups->of[(*each)->id].group;
        for (int i = 0; own && !own->wide && !value_is_routine(*each) && i < (*each)->count; i++) {
            value *operand = (*each)->operands[i];
            if (operand->kind == VALUE_STATE && !groups->of[operand->id].group->wide &&
                !is_listed[operand->id])
                LIST_PUSH(print->memory, states, operand);
            is_listed[operand->id] = true;
        }
    }
    return states;
}

static void print_first_orders(printer *print, text *out, value_list carried)
{
    const layout *storage = print->storage;
    LIST_EACH (const transfer, copy, storage->before)
        print_transfer(print, out, 1, copy);
    const char *zero = print->lanes ? "ham_lanes_zero" : "ham_zero";
    if (storage->history_count)
        spell_line(out, 1, "%s(work, %d);", zero, 2 * storage->history_count);
    if (last_turn(print) < print->order && (has_role(print, ROLE_POLE) || has_role(print, ROLE_EXPONENT)))
        spell_line(out, 1, "%s(series + %d, %d);", zero, print->order * storage->stride,
                   storage->role_end[ROLE_EXPONENT]);
    LIST_EACH (value *, state, carried)
        spell_line(out, 1, "%s %s = %s;", type_of(print), new_variable(print, *state),
                   print_place(print, storage->places[(*state)->id]));
}

static const char *convolution_places(const printer *print, const convolution *histories)
{
    return arena_printf(
        print->memory, "%s, %s, series, %d", print_address(print, (place){"work", histories->result}),
        print_address(print, (place){"work", print->storage->history_count + histories->result}),
        print->storage->stride);
}

/* Those of a mixed list, which has its squares first, go in bundles. */
static void print_lane_convolution(printer *print, text *out, convolution histories)
{
    int squares = 0;
    for (const int *pair = histories.columns; squares < histories.count && pair[0] == pair[1]; pair += 2)
        squares++;
    const bool is_even = histories.count > MOST_UNROLLED && (squares == 0 || squares == histories.count);
    for (int left = histories.count; left > 0; left -= histories.count) {
        const int bundles = is_even ? 1 : (left + HAM_BUNDLE - 1) / HAM_BUNDLE;
        histories.count = (left + bundles - 1) / bundles;
        spell_line(out, 2, "ham_lanes_convolve(%s, %s, %d, %d, k);", convolution_places(print, &histories),
                   print_integers(print, histories.columns, 2 * histories.count), histories.count, squares);
        squares = squares > histories.count ? squares - histories.count : 0;
        histories.result += histories.count;
        histories.columns += 2L * histories.count;
    }
}

static void print_histories(printer *print, text *out)
{
    const layout *storage = print->storage;
    if (storage->convolutions.count)
        spell_comment(out, 2, "What the orders so far add to the products of the next.");
    LIST_EACH (const transfer, copy, storage->operands)
        if (copy->wide || print->lanes)
            print_transfer(print, out, 2, copy);
        else
            print_packing(print, out, copy);
    LIST_EACH (const convolution, each, storage->convolutions)
        if (print->lanes)
            print_lane_convolution(print, out, *each);
        else
            spell_line(out, 2, "ham_convolve(%s, %d, %d, %d, k);", convolution_places(print, each),
                       each->columns[0], each->columns[1], each->count);
}

static void print_loop(printer *print, text *out, value_list carried)
{
    const char *type = type_of(print);
    const bool looks_back = print_uses_input(print, "step");
    spell_line(out, 1, "%s order = %s%s;", type, print_entry(print, print->storage->program->graph->one),
               looks_back ? ", step = unit" : "");
    spell_line(out, 1, "for (int k = 1;; k++) {");
    spell_line(out, 2, "const %s next_step = unit / (order + 1);", type);
    spell_line(out, 2, "%s *next = now + %d;", type, print->storage->stride);
    print_operations(print, out, true);
    spell_line(out, 2, "if (k == %d)", last_turn(print));
    spell_line(out, 3, "break;");
    print_histories(print, out);
    spell_line(out, 2, "now = next;");
    spell_line(out, 2, "order += 1;");
    if (looks_back)
        spell_line(out, 2, "step = next_step;");
    LIST_EACH (value *, state, carried)
        spell_line(out, 2, "%s = %s;", print_scalar(print, *state),
                   print_place(print, print->storage->places[(*state)->id]));
    spell_line(out, 1, "}");
}

void print_expand(printer *print, text *out)
{
    const value_list carried = carried_states(print);
    spell_line(out, 0, "static %s %s_expand(const %s *request, %s *HAM_RESTRICT series)", type_of(print),
               print->name, print->lanes ? "ham_lanes_request" : "ham_request", type_of(print));
    spell_line(out, 0, "{");
    print_inputs(print, out);
    text_append(out, "\n");
    spell_comment(out, 1, "Order 0, order 1 of the unknowns, and what else is fixed for the step.");
    print_operations(print, out, false);
    print_first_orders(print, out, carried);
    text_append(out, "\n");
    print_loop(print, out, carried);
    if (print->exact)
        spell_line(out, 1, "return ham_series_exact_reach(&%s_layout, series);", print->name);
    else
        spell_line(out, 1, "return ham_%s_reach(&%s_layout, series, request->tolerance);",
                   print->lanes ? "lanes" : "series", print->name);
    spell_line(out, 0, "}");
}
