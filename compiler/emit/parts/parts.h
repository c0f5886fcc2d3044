/* The parts of the generated files, as emit.c puts them together. Those that take a unit append to it. */
#ifndef EMIT_PARTS_PARTS_H
#define EMIT_PARTS_PARTS_H

#include "emit/code/routine.h"

/* table.c: NAME_model and all that it points to. Returns the size of a run's store, as a C expression. */
const char *write_table(c_unit *unit, const plan *model);

/* conditions.c: each returns the name of its function, or NULL if the model needs none. */
const char *write_guard(c_unit *unit);
const char *write_given(c_unit *unit);
const char *write_broken_assumption(c_unit *unit);
const char *write_broken_invariant(c_unit *unit);

/* derivatives.c */
const char *write_level_tangent(c_unit *unit, const plan *model);
const char *write_speed_tangent(c_unit *unit, const plan *model);
const char *write_map_tangent(c_unit *unit);
/* Leaves in `function` a body that fills `dfdx`. */
void fill_jacobian(routine *function, const expr *const *flow);
/* Stores the partial derivatives that are not 0, from array[first] on. */
void store_gradient(routine *function, const char *array, int first, const expr *f);
const char *write_table_jacobian(c_unit *unit, const plan *model);

#endif
