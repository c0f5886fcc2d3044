/* Finding like operations. Two values have the same shape if they are the same operation on operands of the
 * same shapes, where all numbers have one shape, and so have all states and all Cauchy products. A shape with
 * enough values is a wide group: the bonds of a lattice, or the pairs of a cluster. If that leaves too much
 * code, shapes are taken loosely, as the operation and its depth. Members are then sorted by their operands,
 * so that most operands are neighbours in memory. */
#include "emit/jets/group.h"

#include "emit/jets/bundle.h"

#include <stdlib.h>
#include <string.h>

enum {
    SMALLEST_WIDE = 7,     /* members */
    SMALL_PROGRAM = 300,   /* operands in the loop over orders; with fewer, they stay in registers */
    UNCOVERED_SHARE = 4,   /* unless loops leave out less than one operand in so many */
    SMALL_IN_LANES = 2400, /* there loops only save code */
    LONGEST_SCALAR = 3000  /* operands outside loops */
};

typedef struct {
    arena *memory;
    value_graph *graph;
    value_list values;
    grouping result;
    int *shape, *depth; /* by id */
    int shape_count;
    int smallest_wide;
} grouper;

value_list group_operands(arena *memory, const group *members, int slot)
{
    value_list operands = {0};
    LIST_EACH (value *const, member, members->members)
        LIST_PUSH(memory, operands, (*member)->operands[slot]);
    return operands;
}

/* ---- Shapes ---- */

static int name_number(const grouper *pass, const value *each)
{
    return each->name ? intern(pass->memory, &pass->graph->names, each->name, strlen(each->name)) : -1;
}

static bool is_computed(const value *each)
{
    return each->kind >= VALUE_SUM && each->kind <= VALUE_SELECT;
}

/* What a user's shape takes from this operand. A loose one keeps only what decides where it is stored. */
static int operand_shape(const grouper *pass, const value *operand)
{
    return pass->result.loosely && is_computed(operand) ? -1 - operand->varies : pass->shape[operand->id];
}

/* The deepest operands come last, where they delay a sum least. */
static int compare_operands(const grouper *pass, const value *a, const value *b)
{
    const int by_depth = pass->depth[a->id] - pass->depth[b->id];
    return by_depth && !pass->result.loosely ? by_depth : operand_shape(pass, a) - operand_shape(pass, b);
}

static bool term_precedes(const grouper *pass, value *const *a, value *const *b)
{
    const int by_source = compare_operands(pass, a[1], b[1]),
              by_coefficient = compare_operands(pass, a[0], b[0]);
    return by_source ? by_source < 0 : by_coefficient ? by_coefficient < 0 : a[0]->number > b[0]->number;
}

static void swap(value **a, value **b)
{
    value *kept = *a;
    *a = *b;
    *b = kept;
}

static void order_pair(const grouper *pass, value **pair)
{
    if (pair[0]->kind != VALUE_NUMBER && pair[0]->varies == pair[1]->varies &&
        compare_operands(pass, pair[0], pair[1]) > 0)
        swap(&pair[0], &pair[1]);
}

static void order_terms(const grouper *pass, value *sum)
{
    for (value **pair = sum->operands + 1; pair < sum->operands + sum->count; pair += 2) {
        order_pair(pass, pair);
        for (value **at = pair; at > sum->operands + 1 && term_precedes(pass, at, at - 2); at -= 2) {
            swap(at, at - 2);
            swap(at + 1, at - 1);
        }
    }
}

static void find_shape(grouper *pass, interner *shapes, value *each)
{
    enum { KIND, NAME, VARIES, ROLE, DEPTH, IDENTITY, OPERANDS };
    if (each->kind == VALUE_SUM)
        order_terms(pass, each);
    const int count = each->kind == VALUE_CAUCHY ? 0 : each->count;
    int *key = memory_allocate(OPERANDS + (size_t)count, sizeof *key);
    for (int i = 0; i < count; i++) {
        key[OPERANDS + i] = operand_shape(pass, each->operands[i]);
        if (key[DEPTH] <= pass->depth[each->operands[i]->id])
            key[DEPTH] = pass->depth[each->operands[i]->id] + 1;
    }
    const output *stored = pass->result.of[each->id].output;
    key[KIND] = (int)each->kind;
    key[NAME] = name_number(pass, each);
    key[VARIES] = each->varies;
    key[ROLE] = stored ? 3 * (int)stored->role + output_lead(stored) : -1;
    key[IDENTITY] = value_is_routine(each) ? each->id : -1;
    pass->depth[each->id] = key[DEPTH];
    pass->shape[each->id] = intern(pass->memory, shapes, key, (OPERANDS + (size_t)count) * sizeof *key);
    free(key);
}

/* Returns the operands that loops would not cover. */
static int find_shapes(grouper *pass)
{
    interner shapes = {0};
    LIST_EACH (value *, each, pass->values)
        find_shape(pass, &shapes, *each);
    pass->shape_count = shapes.count;
    int *sizes = ARENA_NEW(pass->memory, int, shapes.count);
    LIST_EACH (value *, each, pass->values)
        sizes[pass->shape[(*each)->id]]++;
    int uncovered = 0;
    LIST_EACH (value *, each, pass->values)
        if (is_computed(*each) && sizes[pass->shape[(*each)->id]] < pass->smallest_wide)
            uncovered += (*each)->count;
    return uncovered;
}

/* ---- The order of members ---- */

typedef struct {
    value *member;
    const long *ranks; /* of its operands, the leading one first, and at last its own id */
    int count;
} ranked;

static int compare_ranked(const void *left, const void *right)
{
    const ranked *a = left, *b = right;
    for (int i = 0; i < a->count; i++)
        if (a->ranks[i] != b->ranks[i])
            return a->ranks[i] < b->ranks[i] ? -1 : 1;
    return 0;
}

/* Neighbours in memory have neighbouring ranks. Cauchy products are ordered after their users, and so have
 * none. */
static long rank(const grouper *pass, const value *operand)
{
    const membership *place = &pass->result.of[operand->id];
    if (operand->kind == VALUE_NUMBER || operand->kind == VALUE_CAUCHY)
        return 0;
    if (operand->kind == VALUE_INPUT)
        return operand->index;
    if (operand->kind == VALUE_STATE || !place->group)
        return operand->id;
    return (long)place->group->serial * pass->values.count + place->position;
}

/* The slot in which the most members differ. */
static int leading_slot(const grouper *pass, const group *members)
{
    int best = 0, most = 0;
    for (int slot = 0; slot < members->members.items[0]->count; slot++) {
        interner distinct = {0};
        LIST_EACH (value *const, member, members->members) {
            const long key = rank(pass, (*member)->operands[slot]);
            intern(pass->memory, &distinct, &key, sizeof key);
        }
        if (distinct.count > most) {
            most = distinct.count;
            best = slot;
        }
    }
    return best;
}

static void sort_members(const grouper *pass, group *members)
{
    const output *stored = pass->result.of[members->members.items[0]->id].output;
    const int slots = stored && stored->role == ROLE_UNKNOWN ? 0 : members->members.items[0]->count;
    const int lead = leading_slot(pass, members), count = members->members.count;
    ranked *all = ARENA_NEW(pass->memory, ranked, count);
    for (int i = 0; i < count; i++) {
        value *member = members->members.items[i];
        long *ranks = ARENA_NEW(pass->memory, long, slots + 1);
        for (int j = 0; j < slots; j++)
            ranks[j] = rank(pass, member->operands[(lead + j) % slots]);
        ranks[slots] = member->id;
        all[i] = (ranked){member, ranks, slots + 1};
    }
    qsort(all, (size_t)count, sizeof *all, compare_ranked);
    for (int i = 0; i < count; i++)
        members->members.items[i] = all[i].member;
}

/* ---- Groups ---- */

static void add_group(grouper *pass, group_list *list, value_list members, bool wide)
{
    group *made = ARENA_NEW(pass->memory, group, 1);
    *made = (group){members, wide, pass->result.count++};
    if (wide)
        sort_members(pass, made);
    for (int i = 0; i < members.count; i++) {
        pass->result.of[members.items[i]->id].group = made;
        pass->result.of[members.items[i]->id].position = i;
    }
    LIST_PUSH(pass->memory, *list, made);
}

/* A shape's number is greater than its operands', unless shapes are loose. */
static void group_operations(grouper *pass)
{
    value_list *by_shape = ARENA_NEW(pass->memory, value_list, pass->shape_count);
    ranked *order = ARENA_NEW(pass->memory, ranked, pass->shape_count);
    int count = 0;
    LIST_EACH (value *, each, pass->values) {
        const int shape = pass->shape[(*each)->id];
        if (!is_computed(*each) && !value_is_routine(*each))
            continue;
        const long ranks[] = {pass->result.loosely ? pass->depth[(*each)->id] : 0, shape};
        if (by_shape[shape].count == 0)
            order[count++] = (ranked){*each, arena_copy(pass->memory, ranks, 2, sizeof *ranks), 2};
        LIST_PUSH(pass->memory, by_shape[shape], *each);
    }
    qsort(order, (size_t)count, sizeof *order, compare_ranked);
    for (int i = 0; i < count; i++) {
        const value_list alike = by_shape[pass->shape[order[i].member->id]];
        if (alike.count >= pass->smallest_wide)
            add_group(pass, &pass->result.operations, alike, true);
        else
            LIST_EACH (value *, each, alike)
                add_group(pass, &pass->result.operations, (value_list){each, 1, 1}, false);
    }
}

static void group_cauchy_products(grouper *pass, const recurrence *program, bool in_lanes)
{
    interner kinds = {0};
    LIST(value_list) by_kind = {0};
    LIST_EACH (value *, each, pass->values) {
        value **pair = (*each)->operands;
        if ((*each)->kind != VALUE_CAUCHY)
            continue;
        if ((*each)->number == 0) /* weights tell the operands apart */
            order_pair(pass, pair);
        const double key[] = {operand_shape(pass, pair[0]), operand_shape(pass, pair[1]),
                              value_is_square(*each), (*each)->number};
        const int kind = intern(pass->memory, &kinds, key, sizeof key);
        if (!by_kind.items || kind == by_kind.count)
            LIST_PUSH(pass->memory, by_kind, (value_list){0});
        LIST_PUSH(pass->memory, by_kind.items[kind], *each);
    }
    LIST_EACH (value_list, alike, by_kind)
        if (alike->count >= pass->smallest_wide)
            add_group(pass, &pass->result.cauchy_products, *alike, true);
    value_list others = {0};
    LIST_EACH (value *, each, pass->values)
        if ((*each)->kind == VALUE_CAUCHY && !pass->result.of[(*each)->id].group)
            LIST_PUSH(pass->memory, others, *each);
    const bundle_list bundles =
        in_lanes ? bundle_by_operands(pass->memory, others) : bundle_for_packing(program, others);
    LIST_EACH (const value_list, bundle, bundles)
        add_group(pass, in_lanes ? &pass->result.cauchy_products : &pass->result.packed_sets, *bundle, false);
}

static int count_operands(value_list values, bool only_varying)
{
    int operands = 0;
    LIST_EACH (value *, each, values)
        operands += (*each)->varies || !only_varying ? (*each)->count : 0;
    return operands;
}

/* Going between vectors and scalars costs a small program more than a few wide groups save. */
static bool is_better_scalar(value_list values, int uncovered, bool in_lanes)
{
    const int varying = count_operands(values, true);
    if (in_lanes)
        return (varying ? varying : count_operands(values, false)) < SMALL_IN_LANES;
    return varying < SMALL_PROGRAM && UNCOVERED_SHARE * uncovered > count_operands(values, false);
}

grouping group_values(const recurrence *program, bool in_lanes)
{
    const value_list values = program->values;
    arena *memory = program->graph->memory;
    const int ids = program->graph->values.count;
    grouper pass = {.memory = memory,
                    .graph = program->graph,
                    .values = values,
                    .result = {.values = values, .of = ARENA_NEW(memory, membership, ids)},
                    .shape = ARENA_NEW(memory, int, ids),
                    .depth = ARENA_NEW(memory, int, ids),
                    .smallest_wide = SMALLEST_WIDE};
    LIST_EACH (const output, each, program->outputs)
        pass.result.of[each->rest->id].output = each;
    const int uncovered = find_shapes(&pass);
    if (is_better_scalar(values, uncovered, in_lanes)) {
        pass.smallest_wide = INT_MAX;
    } else if (uncovered > LONGEST_SCALAR) {
        pass.result.loosely = true;
        find_shapes(&pass);
    }
    group_operations(&pass);
    LIST_EACH (const output, each, program->outputs)
        if (each->state)
            pass.result.of[each->state->id] = pass.result.of[each->rest->id];
    group_cauchy_products(&pass, program, in_lanes);
    return pass.result;
}
