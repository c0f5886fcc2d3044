/* One generated function. Its body is built first; then routine_finish appends it to the unit, with what the
 * body turned out to need. A body may read `at` (a ham_point) or `t`, `state`, `par` and `mode`, whichever of
 * the two the function is given. */
#ifndef EMIT_CODE_ROUTINE_H
#define EMIT_CODE_ROUTINE_H

#include "emit/code/program.h"

/* Starts as {.unit = unit}. */
typedef struct {
    c_unit *unit;
    text body;
    result_list pending;
    int tally[OP_KINDS]; /* in the costliest case of a switch */
    bool in_switch;
} routine;

/* Results wait until the next line or the end, and all that wait are computed together. A function or a case
 * has one such batch. */
void routine_store(routine *function, const char *array, int index, const expr *value);
void routine_store_all(routine *function, const char *array, const expr *const *values, int count);
void routine_store_map(routine *function, const char *array, const assignment_list *map);
/* A value and the size of its terms, into a ham_sized: array[index], or *array for SCALAR. */
void routine_store_sized(routine *function, const char *array, int index, const expr *value);
void routine_store_pair(routine *function, const char *array, int index, const expr *value, const expr *size);
void routine_return(routine *function, const expr *value);
PRINTF_LIKE(2) void routine_line(routine *function, const char *format, ...);

/* Starts a case of a switch on `selector`, which routine_end_switch or the function's end closes. */
void routine_case(routine *function, const char *selector, int number, const char *name);
void routine_end_switch(routine *function);

/* The comment gets the cost appended. */
PRINTF_LIKE(3) void routine_finish(routine *function, const char *comment, const char *signature, ...);

#endif
