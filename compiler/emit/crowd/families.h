/* The walls of a system, sorted into families whose gaps differ only in what they read. */
#ifndef EMIT_CROWD_FAMILIES_H
#define EMIT_CROWD_FAMILIES_H

#include "emit/plan.h"

typedef LIST(int) index_list;

typedef struct {
    const expr *gap;  /* in the symbols of `inputs` */
    expr_list inputs; /* those that move come first */
    int moving_count;
    expr_list partials; /* of the gap, by each of those */

    LIST(ham_gap_operation) operations;
    int value_count; /* that the gap needs */
    int gap_value;
    index_list partial_values;

    index_list walls;
    index_list places; /* by wall: of its inputs and its restitution, as in ham_wall_family */
} wall_family;

typedef struct {
    int coordinate_count;
    int map_count; /* of walls that have no restitution, but a map of their own */
    LIST(wall_family) families;
    expr_list constants;
} wall_families;

/* Returns NULL, or the first surface whose level is not made of the operations of numeric/gap.h. */
const surface *families_find(wall_families *found, const hybrid_system *system);

/* Fills in a family's partials and operations. Returns false if it has no such program. */
bool family_compile(wall_family *family, expr_pool *pool);

/* In time, if no coordinate has a greater degree than this; or -1 if the gap is no polynomial. */
int family_degree(const wall_family *family, int of_coordinates);

#endif
