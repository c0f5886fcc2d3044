/* A motion as values: how each order follows from those before it. */
#ifndef EMIT_JETS_RECURRENCE_H
#define EMIT_JETS_RECURRENCE_H

#include "emit/jets/ode.h"
#include "emit/jets/value.h"

/* Why a series is stored, in the order of the columns. */
typedef enum {
    ROLE_UNKNOWN,
    ROLE_BOUNDED,  /* an event function that is searched for roots */
    ROLE_ROW,      /* another row that the runtime reads */
    ROLE_POLE,     /* no step may come near its poles */
    ROLE_EXPONENT, /* no step may change it by much */
    ROLE_COUNT
} output_role;

typedef struct {
    output_role role;
    int row;          /* as the runtime counts them, or -1 */
    const char *name; /* for a comment, or NULL */
    value *first;     /* order 0 */
    value *rest;      /* order k, or k + 1 of an unknown */
    value *second;    /* order 1 of an unknown */
    value *state;     /* order k of an unknown */

    /* Order 2 of an unknown of second order, whose `rest` is order k + 2; else NULL. Its rate is a fixed
     * factor times another row, which has no output of its own. */
    value *third, *driver_factor;
    int driver_row;
} output;

/* By how many orders its `rest` is ahead of k: 0, 1 or 2. */
int output_lead(const output *stored);

typedef struct {
    const ode *equations; /* that it was made from, or NULL */
    value_graph *graph;
    LIST(output) outputs;
    value_list results; /* of formulas, which have no outputs */
    value_list values;  /* that those need, operands first but for a Cauchy product's; none is pending */
    int cauchy_count;
    bool misses_weights; /* they would save products */
} recurrence;

/* Is there a row that is not integrated, and so needs the products of its own highest order? In lanes the
 * argument of a root does not count. It has no event there and only bounds the step, so it may end one order
 * early. */
bool recurrence_needs_last_order(const recurrence *program, bool in_lanes);

recurrence recurrence_create(const ode *equations, bool single);
/* The same motion and the same rows, in double, with one weighted Cauchy product for each real power. */
recurrence recurrence_with_weights(const recurrence *plain);
/* The same motion and the same rows, for the kernels of lanes. This and the next hold only while no argument
 * of a root is held. */
recurrence recurrence_for_lanes(const recurrence *single_run);
/* Formulas at one point, in double: nothing in them varies. `duration` stands for the length of the unit. */
recurrence recurrence_of_formulas(arena *memory, const plan *model, expr_list formulas, const expr *duration);

#endif
