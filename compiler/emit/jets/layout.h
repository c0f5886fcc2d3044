/* Where values are stored. A series has a line of columns for each order, and then a working space. The
 * columns hold the outputs, by role, and then the operands of Cauchy products; all else needs only its
 * present order. */
#ifndef EMIT_JETS_LAYOUT_H
#define EMIT_JETS_LAYOUT_H

#include "emit/jets/group.h"

/* An entry of a C array: "now" is the line of the present order, and "work" the working space. */
typedef struct {
    const char *array; /* NULL for a value that is in no array */
    int index;
} place;

/* Copies values to consecutive places, by vectors if it is wide. */
typedef struct {
    place to;
    value_list values;
    bool wide;
} transfer;

typedef LIST(transfer) transfer_list;

/* A group of Cauchy products, into the working space from `result` on. */
typedef struct {
    int result;
    /* In lanes, two for each member. Otherwise where either operand starts, or where a packed set does. */
    int *columns;
    /* In lanes, for each of those: how far on the column is that must be subtracted from it, or 0. NULL if
     * none. */
    int *less;
    value_list factors; /* of a packed set, in the order of taylor/packed.h */
} convolution;

typedef struct {
    const recurrence *program;
    grouping groups;
    int pack;            /* vectors start on multiples of this, which no target's width exceeds */
    place *places;       /* by id; an unknown's `rest` is in "next" or "later" */
    transfer *arguments; /* by id, for routines */
    place **staged;      /* by group and slot: a copy, in the members' order, of fixed operands */

    transfer_list before;      /* the loop over orders: those copies, and the first orders */
    transfer_list operands;    /* of Cauchy products, in each order */
    int *copy_column;          /* by id: one more than a column that gets a copy of the value, or 0 */
    convolution *convolutions; /* by group */
    int cauchy_count;          /* the Cauchy products are first in the working space */

    int role_start[ROLE_COUNT], role_end[ROLE_COUNT];
    int second_order_count; /* the first columns */
    int stride, work;
} layout;

layout layout_create(const recurrence *program, grouping groups, int pack);

int layout_padded(const layout *storage, int count);
bool layout_is_uniform(value_list values);
bool layout_is_numbers(value_list values);
/* Can these values, which are in one array, be loaded as whole vectors from the place of the first? */
bool layout_is_run(const layout *storage, value_list values);

#endif
