/* Places are handed out in the order of need: the outputs' columns, the Cauchy products' operands, and
 * working space for wide groups and for what they read. A wide group is padded to whole vectors, whose spare
 * lanes repeat its last member. Whatever is left lives in a variable of its own. */
#include "emit/jets/layout.h"

#include "numeric/kkt.h"

#include <stdlib.h>
#include <string.h>

enum {
    SPREAD_FROM = 8,   /* vectors in a line */
    MANY_IN_LANES = 24 /* Cauchy products */
};

static arena *memory_of(const layout *storage)
{
    return storage->program->graph->memory;
}

int layout_padded(const layout *storage, int count)
{
    return (count + storage->pack - 1) / storage->pack * storage->pack;
}

bool layout_is_uniform(value_list values)
{
    LIST_EACH (value *, each, values)
        if (*each != values.items[0])
            return false;
    return true;
}

bool layout_is_numbers(value_list values)
{
    LIST_EACH (value *, each, values)
        if ((*each)->kind != VALUE_NUMBER)
            return false;
    return true;
}

static bool is_in(const layout *storage, const value *each, const char *array)
{
    const char *own = storage->places[each->id].array;
    return own && array && strcmp(own, array) == 0;
}

bool layout_is_run(const layout *storage, value_list values)
{
    const value *first = values.items[0];
    const place start = storage->places[first->id];
    for (int i = 0; i < values.count; i++)
        if (!is_in(storage, values.items[i], start.array) ||
            storage->places[values.items[i]->id].index != start.index + i)
            return false;
    /* A load that straddles two recent stores would stall, and the caller's arrays are not padded. */
    return first->kind == VALUE_INPUT ? values.count % storage->pack == 0 : start.index % storage->pack == 0;
}

/* Takes whole vectors from the columns or from the working space. */
static int take(const layout *storage, int *used, int count)
{
    const int start = layout_padded(storage, *used);
    *used = start + layout_padded(storage, count);
    return start;
}

static void place_members(layout *storage, const group *members, place start)
{
    for (int i = 0; i < members->members.count; i++)
        storage->places[members->members.items[i]->id] = (place){start.array, start.index + i};
}

/* Gets the values into one array, if they can be, so that a vector can be gathered from it. */
static bool bring_together(layout *storage, value_list values)
{
    if (layout_is_uniform(values) || layout_is_numbers(values))
        return true;
    bool together = true, movable = true;
    LIST_EACH (value *, each, values) {
        together &= is_in(storage, *each, storage->places[values.items[0]->id].array);
        movable &= !is_in(storage, *each, "now") && (*each)->varies == values.items[0]->varies;
    }
    if (together || !movable)
        return together;
    LIST_EACH (value *, each, values)
        if ((*each)->kind == VALUE_INPUT && (*each)->index >= 0)
            return false;
    LIST_EACH (value *, each, values)
        if (!is_in(storage, *each, "work"))
            storage->places[(*each)->id] = (place){"work", storage->work++};
    return true;
}

static transfer transfer_to(layout *storage, place to, value_list values, bool wide)
{
    return (transfer){to, values, wide && bring_together(storage, values)};
}

/* ---- Columns ---- */

static const output *output_of(const layout *storage, const value *each)
{
    return storage->groups.of[each->id].output;
}

static bool is_copy(const value *sum)
{
    return sum->count == 3 && value_is(sum->operands[0], 1) && value_is(sum->operands[1], 1);
}

static void place_output_group(layout *storage, const group *members)
{
    static const char *const lines[] = {"now", "next", "later"};
    const int start =
        members->wide ? take(storage, &storage->stride, members->members.count) : storage->stride++;
    for (int i = 0; i < members->members.count; i++) {
        const output *stored = output_of(storage, members->members.items[i]);
        storage->places[stored->rest->id] = (place){lines[output_lead(stored)], start + i};
        if (stored->state)
            storage->places[stored->state->id] = (place){"now", start + i};
        else if (is_copy(stored->rest))
            storage->copy_column[stored->rest->operands[2]->id] = start + i + 1;
    }
}

static void place_output_groups(layout *storage, output_role role, bool of_second_order)
{
    for (int wide = 1; wide >= 0; wide--)
        LIST_EACH (const output, each, storage->program->outputs) {
            const group *members = storage->groups.of[each->rest->id].group;
            if (each->role == role && members->wide == wide && (each->third != NULL) == of_second_order &&
                !storage->places[each->rest->id].array)
                place_output_group(storage, members);
        }
}

static void place_outputs(layout *storage, output_role role)
{
    storage->role_start[role] = storage->stride;
    place_output_groups(storage, role, true);
    storage->second_order_count += storage->stride - storage->role_start[role];
    place_output_groups(storage, role, false);
    storage->role_end[role] = storage->stride;
}

/* Where the outputs, or the operands of other Cauchy products, already hold these values as a run; or -1. */
static int copied_columns(const layout *storage, value_list values)
{
    const int start = storage->copy_column[values.items[0]->id] - 1;
    for (int i = 0; i < values.count; i++)
        if (storage->copy_column[values.items[i]->id] - 1 != start + i)
            return -1;
    return start % storage->pack == 0 ? start : -1;
}

/* By id: does a wide group gather this value with others? */
static const bool *find_gathered(const layout *storage)
{
    bool *is_gathered = ARENA_NEW(memory_of(storage), bool, storage->program->graph->values.count);
    LIST_EACH (group *const, each, storage->groups.operations) {
        const value *first = (*each)->members.items[0];
        LIST_EACH (value *const, member, (*each)->members)
            for (int slot = 0; slot < first->count; slot++)
                if ((*member)->operands[slot] != first->operands[slot])
                    is_gathered[(*member)->operands[slot]->id] = is_gathered[first->operands[slot]->id] =
                        true;
    }
    return is_gathered;
}

/* Many runs have series that outgrow the cache. The difference of two unknowns, such as the distance of two
 * bodies, is then cheaper to form again than to keep. Returns the unknown with this sign in it, or NULL. */
static const value *term_of_difference(const layout *storage, const group *cauchy_products,
                                       const value *operand, int sign)
{
    if (storage->pack > 1 || cauchy_products->wide || storage->program->cauchy_count < MANY_IN_LANES ||
        operand->kind != VALUE_SUM || operand->count != 5 || !value_is(operand->operands[0], 1))
        return NULL;
    value *const *terms = operand->operands + 1;
    if (terms[1]->kind != VALUE_STATE || terms[3]->kind != VALUE_STATE)
        return NULL;
    return value_is(terms[0], sign) && value_is(terms[2], -sign)   ? terms[1]
           : value_is(terms[0], -sign) && value_is(terms[2], sign) ? terms[3]
                                                                   : NULL;
}

/* Keeps every order of a group whose members are a Cauchy product's operands, if that saves copying them. A
 * lone value that is gathered stays out, since it must be in one array with its like. */
static void keep_in_columns(layout *storage, value_list operands, const bool *is_gathered)
{
    const value *first = operands.items[0];
    const group *origin = storage->groups.of[first->id].group;
    if (storage->groups.loosely || storage->places[first->id].array || !origin ||
        first->kind == VALUE_CAUCHY || !first->varies || copied_columns(storage, operands) >= 0)
        return;
    if (!origin->wide && (storage->pack > 1 || is_gathered[first->id]))
        return;
    for (int i = 0; i < operands.count && storage->pack > 1; i++)
        if (i >= origin->members.count || origin->members.items[i] != operands.items[i])
            return;
    place_members(storage, origin, (place){"now", take(storage, &storage->stride, origin->members.count)});
}

static bool same_values(value_list a, value_list b)
{
    return a.count == b.count && memcmp(a.items, b.items, (size_t)a.count * sizeof *a.items) == 0;
}

static int operand_columns(layout *storage, value_list operands)
{
    if (is_in(storage, operands.items[0], "now") && layout_is_run(storage, operands))
        return storage->places[operands.items[0]->id].index;
    const int copied = copied_columns(storage, operands);
    if (copied >= 0)
        return copied;
    if (operands.count > 1)
        LIST_EACH (const transfer, copy, storage->operands)
            if (same_values(copy->values, operands))
                return copy->to.index;
    const place to = {"now", take(storage, &storage->stride, operands.count)};
    const transfer copy = transfer_to(storage, to, operands, operands.count > 1);
    LIST_PUSH(memory_of(storage), storage->operands, copy);
    if (operands.count == 1)
        storage->copy_column[operands.items[0]->id] = to.index + 1;
    return to.index;
}

static void find_operands(layout *storage, const group *cauchy_products)
{
    const int sets = storage->pack == 1 ? cauchy_products->members.count : 1;
    convolution *own = &storage->convolutions[cauchy_products->serial];
    int *columns = own->columns = ARENA_NEW(memory_of(storage), int, 2 * sets);
    int *less = ARENA_NEW(memory_of(storage), int, 2 * sets);
    for (int side = 0; side < 2; side++) {
        const value_list operands = group_operands(memory_of(storage), cauchy_products, side);
        for (int i = 0, at = side; i < sets; i++, at += 2) {
            const value *added = term_of_difference(storage, cauchy_products, operands.items[i], 1);
            if (!added) {
                columns[at] =
                    operand_columns(storage, (value_list){operands.items + i, operands.count / sets, 0});
                continue;
            }
            const value *taken = term_of_difference(storage, cauchy_products, operands.items[i], -1);
            columns[at] = storage->places[added->id].index;
            less[at] = storage->places[taken->id].index - columns[at];
            own->less = less;
        }
    }
}

static void place_cauchy_products(layout *storage, const group *cauchy_products, const bool *is_gathered)
{
    const int result = take(storage, &storage->work, cauchy_products->members.count);
    storage->convolutions[cauchy_products->serial].result = result;
    place_members(storage, cauchy_products, (place){"work", result});
    for (int side = 0; side < 2; side++) {
        const value_list operands = group_operands(memory_of(storage), cauchy_products, side);
        const int size = cauchy_products->wide ? operands.count : 1;
        for (int i = 0; i < operands.count; i += size)
            if (!term_of_difference(storage, cauchy_products, operands.items[i], 1))
                keep_in_columns(storage, (value_list){operands.items + i, size, 0}, is_gathered);
    }
}

static void place_packed(layout *storage, const group *packed)
{
    convolution *own = &storage->convolutions[packed->serial];
    LIST_EACH (value *const, each, packed->members) {
        storage->places[(*each)->id] = (place){"work", storage->work + own->factors.count};
        for (int side = value_is_square(*each); side < 2; side++)
            LIST_PUSH(memory_of(storage), own->factors, (*each)->operands[side]);
    }
    own->result = take(storage, &storage->work, own->factors.count);
    own->columns = ARENA_NEW(memory_of(storage), int, 1);
    own->columns[0] = take(storage, &storage->stride, own->factors.count);
}

/* ---- Working space ---- */

/* A routine works in place, except that the forces follow the accelerations. */
static void place_routine(layout *storage, const value *routine)
{
    int size = routine->kind == VALUE_FORCES ? 2 * layout_padded(storage, routine->count) : routine->count;
    if (routine->kind == VALUE_FACTOR)
        size = HAM_KKT_SIZE(routine->index, value_matrix_size(routine) - routine->index);
    if (storage->pack ==
        1) /* each lane may need a copy of its own, and a matrix is kept beside its factors */
        size *= routine->kind == VALUE_FACTOR ? 3 : 2;
    storage->places[routine->id] = (place){"work", take(storage, &storage->work, size)};
}

static void place_rest(layout *storage, value_list values)
{
    LIST_EACH (group *const, each, storage->groups.operations) {
        const value *first = (*each)->members.items[0];
        if (value_is_routine(first))
            place_routine(storage, first);
        else if ((*each)->wide && !storage->places[first->id].array)
            place_members(storage, *each,
                          (place){"work", take(storage, &storage->work, (*each)->members.count)});
    }
    LIST_EACH (value *, each, values) {
        const value *part = *each, *whole = part->operands[0];
        if (part->kind == VALUE_INPUT && part->index >= 0)
            storage->places[part->id] = (place){part->name, part->index};
        if (part->kind == VALUE_PART)
            storage->places[part->id] =
                (place){"work", storage->places[whole->id].index + part->index +
                                    (whole->kind == VALUE_FORCES ? layout_padded(storage, whole->count) : 0)};
    }
}

/* Fixed operands that would have to be gathered in every order are gathered once. */
static void prepare_operands(layout *storage, const group *members)
{
    const value *first = members->members.items[0];
    place *staged = storage->staged[members->serial] = ARENA_NEW(memory_of(storage), place, first->count);
    for (int slot = 0; slot < first->count; slot++) {
        const value_list operands = group_operands(memory_of(storage), members, slot);
        if (!bring_together(storage, operands))
            abort(); /* operands of one shape are in one array, or in none yet */
        if (!first->varies || operands.items[0]->varies || layout_is_uniform(operands) ||
            layout_is_numbers(operands) || layout_is_run(storage, operands))
            continue;
        LIST_EACH (const transfer, copy, storage->before)
            if (same_values(copy->values, operands))
                staged[slot] = copy->to;
        if (!staged[slot].array) {
            staged[slot] = (place){"work", take(storage, &storage->work, operands.count)};
            LIST_PUSH(memory_of(storage), storage->before, (transfer){staged[slot], operands, true});
        }
    }
}

static void prepare_arguments(layout *storage, const value *routine)
{
    const int skipped = routine->kind == VALUE_SOLVE; /* the matrix stays where it is */
    const value_list arguments = {routine->operands + skipped, routine->count - skipped, 0};
    storage->arguments[routine->id] =
        transfer_to(storage, storage->places[routine->id], arguments, arguments.count > 2 * storage->pack);
}

static void prepare_first_orders(layout *storage, const group *members)
{
    static const char *const lines[] = {"series", "now", "later", "factors"};
    value_list entries[COUNT_OF(lines)] = {0};
    LIST_EACH (value *const, member, members->members) {
        const output *stored = output_of(storage, *member);
        value *const own[] = {stored->first, stored->second, stored->third, stored->driver_factor};
        for (int i = 0; i < COUNT_OF(lines) && own[i]; i++)
            LIST_PUSH(memory_of(storage), entries[i], own[i]);
    }
    const int column = storage->places[members->members.items[0]->id].index;
    for (int i = 0; i < COUNT_OF(lines) && entries[i].count > 0; i++) {
        const transfer copy = transfer_to(storage, (place){lines[i], column}, entries[i], members->wide);
        LIST_PUSH(memory_of(storage), storage->before, copy);
    }
}

static void prepare_transfers(layout *storage)
{
    LIST_EACH (group *const, each, storage->groups.operations)
        if ((*each)->wide)
            prepare_operands(storage, *each);
        else if (value_is_routine((*each)->members.items[0]))
            prepare_arguments(storage, (*each)->members.items[0]);
    LIST_EACH (group *const, each, storage->groups.operations)
        if (output_of(storage, (*each)->members.items[0]))
            prepare_first_orders(storage, *each);
    LIST_EACH (group *const, each, storage->groups.cauchy_products)
        find_operands(storage, *each);
}

layout layout_create(const recurrence *program, grouping groups, int pack)
{
    arena *memory = program->graph->memory;
    layout storage = {.program = program,
                      .groups = groups,
                      .pack = pack,
                      .places = ARENA_NEW(memory, place, program->graph->values.count),
                      .arguments = ARENA_NEW(memory, transfer, program->graph->values.count),
                      .copy_column = ARENA_NEW(memory, int, program->graph->values.count),
                      .convolutions = ARENA_NEW(memory, convolution, groups.count),
                      .staged = ARENA_NEW(memory, place *, groups.count)};
    for (output_role role = 0; role < ROLE_COUNT; role++)
        place_outputs(&storage, role);
    LIST_EACH (group *const, each, groups.packed_sets)
        place_packed(&storage, *each);
    const bool *is_gathered = find_gathered(&storage);
    LIST_EACH (group *const, each, groups.cauchy_products)
        place_cauchy_products(&storage, *each, is_gathered);
    storage.cauchy_count = storage.work;
    place_rest(&storage, groups.values);
    prepare_transfers(&storage);
    storage.work = layout_padded(&storage, storage.work);
    storage.stride = layout_padded(&storage, storage.stride);
    /* With an odd number of vectors in a line, a column spreads over all sets of the cache. */
    if (storage.stride / pack % 2 == 0 && storage.stride / pack >= SPREAD_FROM)
        storage.stride += pack;
    return storage;
}
