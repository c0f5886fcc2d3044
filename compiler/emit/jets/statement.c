/* Groups, transfers and Cauchy products as C statements. */
#include "emit/jets/print.h"

#include "emit/spell.h"
#include "expr/print.h"

enum { LONGEST_MEANING = 80 }; /* bytes */

const char *print_type(const printer *print)
{
    return print->lanes ? "ham_pack" : "ham_real";
}

static const char *new_variable(printer *print, const value *each)
{
    return print->variables[each->id] = arena_printf(print->memory, "%c%d", each->varies ? 'c' : 'a',
                                                     ++print->variable_count[each->varies]);
}

static void print_vector_store(printer *print, text *out, int indent, place to, int count, const char *vector)
{
    if (indent > 1 && print->is_unrolled)
        spell_line(out, indent, "HAM_UNROLL_ALL");
    spell_line(out, indent, "for (int i = 0; i < %d; %s)", count, print->lanes ? "i++" : "i += HAM_WIDTH");
    if (print->lanes)
        spell_line(out, indent + 1, "%s = %s;", print_run(print, to), vector);
    else
        spell_line(out, indent + 1, "ham_store(%s + i, %s);", print_address(print, to), vector);
}

void print_transfer(printer *print, text *out, int indent, const transfer *copy)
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

static void print_routine(printer *print, text *out, int indent, const value *routine)
{
    const layout *storage = print->storage;
    const place at = storage->places[routine->id];
    print_transfer(print, out, indent, &storage->arguments[routine->id]);
    if (routine->kind == VALUE_FORCES) {
        /* The forces may be read in whole vectors, whose spare lanes the runtime does not write. */
        const place last = {at.array, at.index + 2 * layout_padded(storage, routine->count) - storage->pack};
        if (routine->count > 2 && routine->count % storage->pack != 0)
            spell_line(out, indent, "ham_zero(%s, %d);", print_address(print, last), storage->pack);
        spell_line(
            out, indent, "request->solve_forces(request->context, %s, %s);", print_address(print, at),
            print_address(print, (place){at.array, at.index + layout_padded(storage, routine->count)}));
        return;
    }
    if (routine->kind == VALUE_INVERSE) {
        spell_line(out, indent, "ham_%sinvert(%d, %s);", print->lanes ? "lanes_" : "", routine->index,
                   print_address(print, at));
        return;
    }
    const value *matrix = routine->kind == VALUE_SOLVE ? routine->operands[0] : routine;
    const char *block =
        arena_printf(print->memory, "%d, %d, %s", matrix->index, value_matrix_size(matrix) - matrix->index,
                     print_address(print, storage->places[matrix->id]));
    const char *family = print->lanes ? "lanes" : "kkt";
    if (routine == matrix)
        spell_line(out, indent, "ham_%s_factor(%s%s);", family, block,
                   print->lanes ? ", request->is_active" : "");
    else
        spell_line(out, indent, "ham_%s_solve(%s, %s);", family, block, print_address(print, at));
}

/* What a group's first member is a coefficient of; or NULL if its column says that, or no short formula does.
 */
static const char *meaning_of(const printer *print, const group *members)
{
    const value *first = members->members.items[0];
    const output *stored = print->storage->groups.of[first->id].output;
    if (stored && stored->name)
        return stored->role == ROLE_UNKNOWN && !members->wide ? NULL : stored->name;
    if (!first->meaning || (first->meaning->content & HAS_AUXILIARY))
        return NULL;
    text spelled = {0};
    const bool is_whole = expr_print(&spelled, first->meaning, (expr_format){.limit = LONGEST_MEANING});
    const char *printed = text_finish(&spelled, print->memory);
    return is_whole ? printed : NULL;
}

void print_group(printer *print, text *out, int indent, const group *members)
{
    const value *first = members->members.items[0];
    const place to = print->storage->places[first->id];
    if (value_is_routine(first)) {
        print_routine(print, out, indent, first);
        return;
    }
    const char *code = print_formula(print, members);
    const char *meaning = meaning_of(print, members);
    if (meaning)
        spell_comment(out, indent, members->wide ? "%s and its like" : "%s", meaning);
    if (members->wide)
        print_vector_store(print, out, indent, to, members->members.count, code);
    else if (to.array)
        spell_line(out, indent, "%s = %s;", print_place(print, to), code);
    else
        spell_line(out, indent, "const %s %s = %s;", print_type(print), new_variable(print, first), code);
}

/* A number or a scalar input has a place only if it is gathered. */
void print_gathered_scalars(printer *print, text *out, bool varying)
{
    const int indent = 1 + varying;
    LIST_EACH (value *const, each, print->storage->groups.values) {
        const place to = print->storage->places[(*each)->id];
        const bool is_scalar =
            (*each)->kind == VALUE_NUMBER || ((*each)->kind == VALUE_INPUT && (*each)->index < 0);
        if (is_scalar && to.array && (*each)->varies == varying)
            spell_line(out, indent, "%s = %s;", print_place(print, to), print_entry(print, *each));
    }
}

static const char *sums_of(const printer *print, const convolution *own)
{
    return arena_printf(print->memory, "%s, %s", print_address(print, (place){"work", own->result}),
                        print_address(print, (place){"ahead", own->result}));
}

static const char *powers_of(printer *print, value_list cauchy_products)
{
    text entries = {0};
    bool has_weights = false;
    LIST_EACH (value *const, each, cauchy_products) {
        text_printf(&entries, "%s, ", print_number(print, (*each)->number));
        has_weights |= (*each)->number != 0;
    }
    const char *table = text_finish(&entries, print->memory);
    return has_weights ? print_table(print, "powers", "ham_real", table) : "NULL";
}

void print_cauchy_products(printer *print, text *out, const group *cauchy_products)
{
    const convolution *own = &print->storage->convolutions[cauchy_products->serial];
    const char *places =
        arena_printf(print->memory, "%s, series, %d", sums_of(print, own), print->storage->stride);
    const int count = cauchy_products->members.count;
    if (!print->lanes) {
        const double power = cauchy_products->members.items[0]->number;
        spell_line(out, 2, "ham_convolve%s(%s, %d, %d, %d, %sk - 1);", power != 0 ? "_weighted" : "", places,
                   own->columns[0], own->columns[1], count,
                   power != 0 ? arena_printf(print->memory, "%s, ", print_number(print, power)) : "");
        return;
    }
    const char *pairs = print_integers(print, "factor_columns", own->columns, 2 * count);
    const char *powers = powers_of(print, cauchy_products->members);
    if (cauchy_products->wide)
        spell_line(out, 2, "ham_lanes_convolve_many(%s, %s, %s, %d, %d, k - 1, order);", places, pairs,
                   powers, count, value_is_square(cauchy_products->members.items[0]));
    else
        spell_line(out, 2, "ham_lanes_convolve(%s, %s, %s, %s, %d, k - 1, order);", places, pairs,
                   own->less ? print_integers(print, "less_columns", own->less, 2 * count) : "NULL", powers,
                   count);
}

void print_factors(printer *print, text *out, const group *packed, int number)
{
    const convolution *own = &print->storage->convolutions[packed->serial];
    text factors = {0};
    LIST_EACH (value *const, factor, own->factors)
        text_printf(&factors, "%s%s", factors.length ? ", " : "", print_scalar(print, *factor));
    spell_line(out, 2, "const ham_real factors%d[] = {%s};", number, text_string(&factors));
    text_clear(&factors);
}

void print_packed(printer *print, text *out, const group *packed, int number)
{
    const convolution *own = &print->storage->convolutions[packed->serial];
    const char *operands = arena_printf(print->memory, "series + %d, %d, factors%d, %d, %d, k",
                                        own->columns[0], print->storage->stride, number,
                                        2 * (own->factors.count - packed->members.count), own->factors.count);
    if (print->sums_in_registers)
        spell_line(out, 2, "ham_filter_packed(work, &filter, %s, %d);", operands, print->last_turn);
    else
        spell_line(out, 2, "ham_convolve_packed(%s, %s);", sums_of(print, own), operands);
}
