/* Operations as C expressions. A wide group is written once, for the vector of its members from position i
 * on. Each of its operands is then one scalar for all, a table of numbers, a run in memory or a gathering. */
#include "emit/jets/print.h"

#include "emit/spell.h"

#include <math.h>
#include <string.h>

enum {
    GATHER_BLOCK = 8, /* as ham_gather has it */
    MOST_BLOCKS = 4,  /* a vector from more of them is loaded entry by entry */

    /* A short number is in sixteenths, up to a bound. It leaves room in a double for the digits of two steps.
     */
    SHORT_DENOMINATOR = 16,
    SHORT_NUMBER = 1 << 16
};

const char *print_number(const printer *print, double number)
{
    text out = {0};
    spell_real(&out, number, print->single);
    return text_finish(&out, print->memory);
}

const char *print_place(const printer *print, place at)
{
    static const char *const lines[] = {"series", "now", "next", "later", "factors"};
    for (int i = 0; i < COUNT_OF(lines); i++)
        if (strcmp(at.array, lines[i]) == 0 && print->columns[at.index])
            return arena_printf(print->memory, "%s[%s]", at.array, print->columns[at.index]);
    return arena_printf(print->memory, "%s[%d]", at.array, at.index);
}

const char *print_address(const printer *print, place at)
{
    return at.index ? arena_printf(print->memory, "%s + %d", at.array, at.index) : at.array;
}

const char *print_scalar(const printer *print, const value *each)
{
    if (each->kind == VALUE_NUMBER)
        return print_number(print, each->number);
    if (each->kind == VALUE_INPUT && each->index < 0)
        return each->name;
    return print->variables[each->id] ? print->variables[each->id]
                                      : print_place(print, print->storage->places[each->id]);
}

/* Is it a real, even where a vector is wanted? */
static bool is_real(const printer *print, const value *each)
{
    return !print->lanes || each->kind == VALUE_NUMBER;
}

static const char *print_widened(const printer *print, const value *each)
{
    return arena_printf(print->memory, is_real(print, each) ? "ham_splat(%s)" : "%s",
                        print_scalar(print, each));
}

const char *print_entry(const printer *print, const value *each)
{
    return print->lanes ? print_widened(print, each) : print_scalar(print, each);
}

const char *print_table(printer *print, const char *purpose, const char *type, const char *entries)
{
    const int known = print->table_texts.count;
    const char *key = arena_printf(print->memory, "%s %s", purpose, entries);
    const int number = intern(print->memory, &print->table_texts, key, strlen(key));
    const char *name = arena_printf(print->memory, "%s_%s%d", print->name, purpose, number + 1);
    if (number == known)
        spell_line(&print->tables, 0, "static const %s %s[] = {%.*s};", type, name, (int)strlen(entries) - 2,
                   entries);
    return name;
}

const char *print_integers(printer *print, const char *purpose, const int *numbers, int count)
{
    text entries = {0};
    for (int i = 0; i < count; i++)
        text_printf(&entries, "%d, ", numbers[i]);
    return print_table(print, purpose, "int", text_finish(&entries, print->memory));
}

static const value *padded_entry(value_list values, int position)
{
    return values.items[position < values.count ? position : values.count - 1];
}

static const char *print_numbers(printer *print, value_list values, bool as_pack)
{
    text entries = {0};
    for (int i = 0; i < layout_padded(print->storage, values.count); i++)
        text_printf(&entries, "%s, ", print_number(print, padded_entry(values, i)->number));
    const char *table = print_table(print, "constants", "ham_real", text_finish(&entries, print->memory));
    return arena_printf(print->memory,
                        !print->lanes ? "ham_load(%s + i)"
                        : as_pack     ? "ham_splat(%s[i])"
                                      : "%s[i]",
                        table);
}

/* Lists the blocks that hold the entries from `start` on, and returns their number. */
static int find_blocks(const printer *print, value_list values, int start, int blocks[GATHER_BLOCK])
{
    int count = 0;
    for (int i = start; i < start + GATHER_BLOCK; i++) {
        const int block =
            print->storage->places[padded_entry(values, i)->id].index / GATHER_BLOCK * GATHER_BLOCK;
        int found = 0;
        while (found < count && blocks[found] != block)
            found++;
        blocks[found] = block;
        count += found == count;
    }
    return count;
}

static const char *print_gathering(printer *print, value_list values)
{
    int blocks[GATHER_BLOCK], most = 0;
    for (int start = 0; start < values.count; start += GATHER_BLOCK) {
        const int count = find_blocks(print, values, start, blocks);
        most = count > most ? count : most;
    }
    if (most > MOST_BLOCKS || print->storage->pack != GATHER_BLOCK || values.items[0]->kind == VALUE_INPUT)
        most = 0;
    text entries = {0};
    for (int start = 0; start < values.count; start += GATHER_BLOCK) {
        const int count = find_blocks(print, values, start, blocks);
        for (int i = start; i < start + GATHER_BLOCK; i++)
            text_printf(&entries, "%d, ", print->storage->places[padded_entry(values, i)->id].index);
        for (int i = 0; i < most; i++)
            text_printf(&entries, "%d, ", blocks[i < count ? i : 0]);
    }
    const char *array = print->storage->places[values.items[0]->id].array;
    const char *table = print_table(print, "gathered_places", "int", text_finish(&entries, print->memory));
    if (print->lanes)
        return arena_printf(print->memory, "%s[%s[i]]", array, table);
    return arena_printf(print->memory, "ham_gather(%s, %s, i, %d)", array, table, most);
}

const char *print_run(const printer *print, place start)
{
    if (print->lanes)
        return arena_printf(print->memory, "%s[%d + i]", start.array, start.index);
    return arena_printf(print->memory, "ham_load(%s + i)", print_address(print, start));
}

const char *print_vector(printer *print, value_list values, bool as_pack)
{
    if (layout_is_uniform(values))
        return (as_pack ? print_widened : print_scalar)(print, values.items[0]);
    if (layout_is_numbers(values))
        return print_numbers(print, values, as_pack);
    if (layout_is_run(print->storage, values))
        return print_run(print, print->storage->places[values.items[0]->id]);
    return print_gathering(print, values);
}

static bool is_vector(const printer *print, const group *members)
{
    return members->wide || print->lanes;
}

static const char *operand(printer *print, const group *members, int slot, bool as_pack)
{
    if (!members->wide)
        return (as_pack ? print_entry : print_scalar)(print, members->members.items[0]->operands[slot]);
    const place staged = print->storage->staged[members->serial][slot];
    if (staged.array)
        return print_run(print, staged);
    return print_vector(print, group_operands(print->memory, members, slot), as_pack);
}

/* The number that all members have in a slot, or NaN. */
static double common_number(const printer *print, const group *members, int slot)
{
    const value_list operands = group_operands(print->memory, members, slot);
    return layout_is_uniform(operands) && layout_is_numbers(operands) ? operands.items[0]->number : NAN;
}

static bool is_product(const printer *print, const group *members, int slot)
{
    return fabs(common_number(print, members, slot)) != 1 && common_number(print, members, slot + 1) != 1;
}

static void append_sign(text *sum, double number)
{
    if (sum->length)
        text_append(sum, number < 0 ? " - " : " + ");
    else if (number < 0)
        text_append(sum, "-");
}

static void append_term(printer *print, text *sum, const group *members, int slot)
{
    const double number = common_number(print, members, slot);
    const bool has_source = common_number(print, members, slot + 1) != 1;
    append_sign(sum, number);
    if (fabs(number) != 1 || !has_source)
        text_printf(sum, has_source ? "%s * " : "%s",
                    isnan(number) ? operand(print, members, slot, false) : print_number(print, fabs(number)));
    if (has_source)
        text_append(sum, operand(print, members, slot + 1, false));
}

/* The size of a term's coefficient, if that is a number other than 1; else 0. */
static double shared_size(const value *sum, int slot)
{
    const value *coefficient = sum->operands[slot];
    return coefficient->kind == VALUE_NUMBER && fabs(coefficient->number) != 1 ? fabs(coefficient->number)
                                                                               : 0;
}

static int count_of_size(const value *sum, int end, double size)
{
    int count = 0;
    for (int slot = 1; slot < end && size != 0; slot += 2)
        count += shared_size(sum, slot) == size;
    return count;
}

/* The terms whose coefficient has the size of the one in this slot, divided by that one. */
static const char *print_sharers(printer *print, const value *sum, int first)
{
    text terms = {0};
    for (int slot = first; slot < sum->count; slot += 2) {
        if (shared_size(sum, slot) != shared_size(sum, first))
            continue;
        append_sign(&terms, sum->operands[slot]->number / sum->operands[first]->number);
        text_append(&terms, print_scalar(print, sum->operands[slot + 1]));
    }
    const char *code = text_finish(&terms, print->memory);
    return strchr(code, ' ') ? arena_printf(print->memory, "(%s)", code) : code;
}

/* A short number times the step is exact, and serves all rates that have it. A rounded one would be rounded
 * alike in every step, and the energy would drift. */
static bool scales_the_step(const printer *print, const value *sum)
{
    const double size = shared_size(sum, 1), whole = size * SHORT_DENOMINATOR;
    const value_graph *graph = print->storage->program->graph;
    return !print->single && (sum->operands[0] == graph->next_step || sum->operands[0] == graph->two_steps) &&
           count_of_size(sum, sum->count, size) == sum->count / 2 && whole == floor(whole) &&
           size <= SHORT_NUMBER;
}

static const char *print_sum(printer *print, const group *members)
{
    const value *first = members->members.items[0];
    const int count = first->count;
    const bool may_share = first->varies && !members->wide;
    if (may_share && scales_the_step(print, first))
        return arena_printf(print->memory, "%s * %s * %s", print_scalar(print, first->operands[1]),
                            print_scalar(print, first->operands[0]), print_sharers(print, first, 1));
    text terms = {0};
    bool is_scalar = true;
    for (int slot = 0; slot < count; slot++)
        is_scalar &= (print->lanes ? layout_is_numbers
                                   : layout_is_uniform)(group_operands(print->memory, members, slot));
    /* In a*b + c*d, compilers fuse the first product with the sum, and multiply the second before that. The
     * later terms are the ones that arrive later, so the second goes first. */
    const bool swaps = count == 5 && is_product(print, members, 1) && is_product(print, members, 3);
    for (int i = 1; i < count; i += 2) {
        const int slot = swaps ? count - 1 - i : i;
        const double size = may_share && print->lanes ? shared_size(first, slot) : 0;
        if (count_of_size(first, count, size) < 2)
            append_term(print, &terms, members, slot);
        else if (count_of_size(first, slot, size) == 0) {
            append_sign(&terms, first->operands[slot]->number);
            text_printf(&terms, "%s * %s", print_number(print, size), print_sharers(print, first, slot));
        }
    }
    const char *sum = text_finish(&terms, print->memory);
    if (common_number(print, members, 0) != 1)
        sum = arena_printf(print->memory, strchr(sum, ' ') ? "%s * (%s)" : "%s * %s",
                           operand(print, members, 0, false), sum);
    return is_vector(print, members) && is_scalar ? arena_printf(print->memory, "ham_splat(%s)", sum) : sum;
}

/* The function that does the same for a vector, in taylor/simd.h or taylor/elementary.h; or NULL. */
static const char *vector_function(const char *name)
{
    static const char *const names[][2] = {{"exp", "ham_pack_exp"},      {"sin", "ham_pack_sin"},
                                           {"cos", "ham_pack_cos"},      {"sqrt", "ham_pack_sqrt"},
                                           {"fabs", "ham_pack_abs"},     {"ham_max", "ham_pack_max"},
                                           {"ham_less", "ham_pack_less"}};
    for (int i = 0; i < COUNT_OF(names); i++)
        if (strcmp(name, names[i][0]) == 0)
            return names[i][1];
    return NULL;
}

static const char *print_call(printer *print, const group *members)
{
    const value *first = members->members.items[0];
    const char *function = is_vector(print, members) ? vector_function(first->name) : first->name;
    const char *arguments = operand(print, members, 0, true);
    if (first->count == 2)
        arguments = arena_printf(print->memory, "%s, %s", arguments, operand(print, members, 1, true));
    if (function)
        return arena_printf(print->memory, "%s(%s)", function, arguments);
    return arena_printf(print->memory, "ham_map%s(%s, %s)", first->count == 2 ? "2" : "", first->name,
                        arguments);
}

const char *print_formula(printer *print, const group *members)
{
    const value_kind kind = members->members.items[0]->kind;
    if (kind == VALUE_SUM)
        return print_sum(print, members);
    if (kind == VALUE_CALL)
        return print_call(print, members);
    const char *a = operand(print, members, 0, kind == VALUE_SELECT);
    const char *b = operand(print, members, 1, true);
    if (kind == VALUE_QUOTIENT)
        return arena_printf(print->memory, "%s / %s", a, b);
    return arena_printf(print->memory,
                        is_vector(print, members) ? "ham_select(%s, %s, %s)" : "%s != 0 ? %s : %s", a, b,
                        operand(print, members, 2, true));
}
