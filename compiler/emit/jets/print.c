/* The function that expands a series: the fixed values, then one loop over the orders. Each turn sums the
 * Cauchy products and computes what is linear in its order. Packed sets are summed a turn early, from the
 * registers. */
#include "emit/jets/print.h"

#include "emit/jets/schedule.h"
#include "emit/spell.h"
#include "taylor/packed.h"

#include <string.h>

enum {
    /* In vectors. What is so small is a local array, which can live in registers. */
    LOCAL_WORK = 160,
    LOCAL_AHEAD = 6,
    MOST_UNROLLED = 400, /* operands that are vectors */
    MOST_CARRIED = 8     /* states */
};

printer printer_create(const layout *storage, const char *name, bool single)
{
    arena *memory = storage->program->graph->memory;
    return (printer){.storage = storage,
                     .memory = memory,
                     .name = name,
                     .single = single,
                     .columns = ARENA_NEW(memory, const char *, storage->stride),
                     .variables = ARENA_NEW(memory, const char *, storage->program->graph->values.count)};
}

void print_with_tables(printer *print, text *out, text *body)
{
    text_printf(out, "%s%s%s\n", text_string(&print->tables), print->tables.length ? "\n" : "",
                text_string(body));
    text_clear(body);
    text_clear(&print->tables);
}

/* Turn k gives order k + 1 of the unknowns or their drivers, but only order k of the other rows. */
static int last_turn(const printer *print)
{
    return recurrence_needs_last_order(print->storage->program, print->lanes) || print->order == 1
               ? print->order
               : print->order - 1;
}

static bool has_local_work(const printer *print)
{
    return print->storage->work / print->storage->pack <= (print->single ? LOCAL_AHEAD : LOCAL_WORK);
}

static bool sums_in_registers(const printer *print)
{
    return print->storage->groups.cauchy_products.count == 0 && print->storage->cauchy_count > 0 &&
           print->storage->cauchy_count <= HAM_LARGEST_FILTERED;
}

static bool has_local_ahead(const printer *print)
{
    return print->storage->cauchy_count / print->storage->pack <= LOCAL_AHEAD;
}

/* Without loops, indices are constants, and values go from one operation to the next in registers. */
static bool is_short(const printer *print)
{
    int operands = 0;
    LIST_EACH (group *const, each, print->storage->groups.operations)
        if ((*each)->wide && (*each)->members.items[0]->varies)
            operands += (*each)->members.items[0]->count *
                        layout_padded(print->storage, (*each)->members.count) / print->storage->pack;
    return has_local_work(print) && !print->lanes && operands <= MOST_UNROLLED;
}

int print_factors_start(const printer *print)
{
    return (last_turn(print) + (print->storage->second_order_count > 0 ? 3 : 2)) * print->storage->stride;
}

static int lines_size(const printer *print)
{
    return print_factors_start(print) + print->storage->second_order_count;
}

static int work_start(const printer *print)
{
    return lines_size(print) + (has_local_ahead(print) ? 0 : print->storage->cauchy_count);
}

int print_series_size(const printer *print)
{
    return work_start(print) + (has_local_work(print) ? 0 : print->storage->work);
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
    const char *type = print_type(print);
    for (int i = 0; i < COUNT_OF(arrays); i++)
        if (print_uses_input(print, arrays[i].name))
            spell_line(out, 1, "const %s *%s = request->%s.%s;", type, arrays[i].name, arrays[i].source,
                       arrays[i].name);
    if (print_uses_input(print, "t"))
        spell_line(out, 1, "const %s t = request->at.t;", type);
    if (print->last_turn > 0 || print_uses_input(print, "unit"))
        spell_line(out, 1, "const %s unit = request->unit;", type);
}

/* Unless it is local, it is so far into an array. */
static void print_work(const printer *print, text *out, const char *array, int start)
{
    if (!has_local_work(print))
        spell_line(out, 1, "%s *work = %s + %d;", print_type(print), array, start);
    else if (print->storage->work)
        spell_line(out, 1, "HAM_ALIGNED %s work[%d];", print_type(print), print->storage->work);
}

static void print_fixed_values(printer *print, text *out)
{
    print_gathered_scalars(print, out, false);
    LIST_EACH (group *const, each, print->storage->groups.operations)
        if (!(*each)->members.items[0]->varies)
            print_group(print, out, 1, *each);
}

static const char *name_after(printer *print, const output *stored, const char *suffix)
{
    const char *word = name_for_local(print->memory, print->name, stored->name);
    return name_take(print->memory, &print->names, arena_printf(print->memory, "%s_%s", word, suffix));
}

static void print_columns(printer *print, text *out)
{
    const layout *storage = print->storage;
    text names = {0};
    LIST_EACH (const output, each, storage->program->outputs) {
        const int column = storage->places[each->rest->id].index;
        if (each->role != ROLE_UNKNOWN || storage->groups.of[each->rest->id].group->wide)
            continue;
        print->columns[column] = name_after(print, each, "column");
        text_printf(&names, "%s%s = %d", names.length ? ", " : "", print->columns[column], column);
    }
    if (names.length)
        spell_line(out, 1, "enum { %s };", text_string(&names));
    text_clear(&names);
}

static void print_storage(const printer *print, text *out)
{
    const char *type = print_type(print);
    spell_line(out, 1, "%s *now = series + %d;", type, print->storage->stride);
    if (print->storage->second_order_count > 0) {
        spell_comment(out, 1,
                      "Unknowns of second order are set in the later line. The rate of each is a factor "
                      "times an unknown that has no column.");
        spell_line(out, 1, "%s *later = now + %d, *factors = series + %d;", type, print->storage->stride,
                   print_factors_start(print));
    }
    print_work(print, out, "series", work_start(print));
    if (print->sums_in_registers)
        spell_line(out, 1, "ham_filter filter;");
    else if (!has_local_ahead(print))
        spell_line(out, 1, "%s *ahead = series + %d;", type, lines_size(print));
    else if (print->storage->cauchy_count) /* compilers cannot see that it is written before it is read */
        spell_line(out, 1, "HAM_ALIGNED %s ahead[%d] = {0};", type, print->storage->cauchy_count);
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
    return states.count <= MOST_CARRIED ? states : (value_list){0};
}

/* The columns that only bound the step do without their last order. */
static void print_missing_order(const printer *print, text *out)
{
    const layout *storage = print->storage;
    const int start = storage->role_end[ROLE_UNKNOWN] / storage->pack * storage->pack;
    if (storage->role_end[ROLE_EXPONENT] > storage->role_end[ROLE_UNKNOWN])
        spell_line(out, 1, "ham_%szero(series + %d, %d);", print->lanes ? "lanes_" : "",
                   print->order * storage->stride + start, storage->role_end[ROLE_EXPONENT] - start);
}

static void print_first_orders(printer *print, text *out, value_list carried)
{
    const layout *storage = print->storage;
    LIST_EACH (const transfer, copy, storage->before)
        print_transfer(print, out, 1, copy);
    if (print->sums_in_registers)
        spell_line(out, 1, "ham_filter_clear(&filter);");
    LIST_EACH (group *const, packed, storage->groups.packed_sets) {
        const convolution *own = &storage->convolutions[(*packed)->serial];
        spell_line(out, 1, "ham_zero(%s, %d);", print_address(print, (place){"work", own->result}),
                   own->factors.count);
    }
    if (print->last_turn < print->order)
        print_missing_order(print, out);
    LIST_EACH (value *, state, carried) {
        print->variables[(*state)->id] = name_after(print, storage->groups.of[(*state)->id].output, "k");
        spell_line(out, 1, "%s %s = %s;", print_type(print), print->variables[(*state)->id],
                   print_place(print, storage->places[(*state)->id]));
    }
}

static void print_turn(printer *print, text *out)
{
    const group_list turn = schedule_turn(print->memory, &print->storage->groups);
    print_gathered_scalars(print, out, true);
    LIST_EACH (group *const, each, turn)
        if ((*each)->members.items[0]->kind == VALUE_CAUCHY)
            print_cauchy_products(print, out, *each);
        else
            print_group(print, out, 2, *each);
}

/* The states move on before the packed sets are stored, since a compiler would read them back after that. */
static void print_handover(printer *print, text *out, value_list carried)
{
    const layout *storage = print->storage;
    const group_list packed_sets = storage->groups.packed_sets;
    if (storage->operands.count || packed_sets.count)
        spell_comment(out, 2, "What this order adds to the products of later ones.");
    LIST_EACH (const transfer, copy, storage->operands)
        print_transfer(print, out, 2, copy);
    for (int i = 0; i < packed_sets.count; i++)
        print_factors(print, out, packed_sets.items[i], i + 1);
    spell_line(out, 2, "now = next;");
    LIST_EACH (value *, state, carried)
        spell_line(out, 2, "%s = %s;", print_scalar(print, *state),
                   print_place(print, storage->places[(*state)->id]));
    for (int i = 0; i < packed_sets.count; i++)
        print_packed(print, out, packed_sets.items[i], i + 1);
}

/* Each turn divides for the next, which then need not wait for that. */
static void print_loop(printer *print, text *out, value_list carried)
{
    const char *type = print_type(print);
    const bool looks_back = print_uses_input(print, "step");
    spell_line(out, 1, "%s order = %s, %snext_step = unit / 2;", type,
               print_entry(print, print->storage->program->graph->one), looks_back ? "step = unit, " : "");
    spell_line(out, 1, "for (int k = 1;; k++) {");
    spell_line(out, 2, "const %s later_step = %s;", type,
               print->lanes ? "ham_lanes_share(unit, k + 2)" : "unit / (order + 2)");
    if (print_uses_input(print, "two_steps"))
        spell_line(out, 2, "const %s two_steps = next_step * later_step;", type);
    spell_line(out, 2, "%s *next = now + %d;", type, print->storage->stride);
    if (print->storage->second_order_count > 0)
        spell_line(out, 2, "later = next + %d;", print->storage->stride);
    print_turn(print, out);
    spell_line(out, 2, "if (k == %d)", print->last_turn);
    spell_line(out, 3, "break;");
    print_handover(print, out, carried);
    spell_line(out, 2, "order += 1;");
    if (looks_back)
        spell_line(out, 2, "step = next_step;");
    spell_line(out, 2, "next_step = later_step;");
    spell_line(out, 1, "}");
}

void print_expand(printer *print, text *out)
{
    const value_list carried = carried_states(print);
    print->last_turn = last_turn(print);
    print->sums_in_registers = sums_in_registers(print);
    print->is_unrolled = is_short(print);
    spell_line(out, 0, "static %s %s_expand(const %s *request, %s *HAM_RESTRICT series)", print_type(print),
               print->name, print->lanes ? "ham_lanes_request" : "ham_request", print_type(print));
    spell_line(out, 0, "{");
    print_columns(print, out);
    print_inputs(print, out);
    print_storage(print, out);
    text_append(out, "\n");
    spell_comment(out, 1, "Order 0, order 1 of the unknowns, and what else is fixed for the step.");
    print_fixed_values(print, out);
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

int print_results(printer *print, text *out)
{
    const value_list results = print->storage->program->results;
    spell_line(out, 0, "static void %s(const ham_lanes_request *request, ham_pack *HAM_RESTRICT results)",
               print->name);
    spell_line(out, 0, "{");
    print_inputs(print, out);
    print_work(print, out, "results", results.count);
    print_fixed_values(print, out);
    print_transfer(print, out, 1, &(transfer){{"results", 0}, results, false});
    spell_line(out, 0, "}");
    return results.count + (has_local_work(print) ? 0 : print->storage->work);
}
