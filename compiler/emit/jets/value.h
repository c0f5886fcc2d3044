/* The jets' program, as a graph of floating-point values.
 *
 * A value is either fixed for the step, like a parameter or a coefficient of order 0, or it varies with the
 * order k >= 1. What varies is linear in the coefficients of order k, except for one operation: the partial
 * Cauchy product, cauchy(a, b). It is the part of coefficient k of a*b that the orders 1 to k - 1 make up. No
 * other kind occurs, so these files leave out the word "partial". Since it reads nothing of order k, all such
 * products can be computed side by side. */
#ifndef EMIT_JETS_VALUE_H
#define EMIT_JETS_VALUE_H

#include "base/intern.h"

#include <stdbool.h>

typedef enum {
    VALUE_NUMBER,
    VALUE_INPUT,    /* name[index], or just the name if index is -1 */
    VALUE_SUM,      /* operands s, a1, b1, a2, b2, ...: s*(a1*b1 + a2*b2 + ...) */
    VALUE_QUOTIENT, /* numerator, denominator */
    VALUE_CALL,     /* the C function `name` of one or two operands */
    VALUE_SELECT,   /* the second operand if the first is not 0, else the third */
    VALUE_CAUCHY,   /* of a and b: the sum of a[j]*b[k - j] over 0 < j < k; see also value_weighted_cauchy */
    VALUE_STATE,    /* a coefficient that the order before has computed */
    VALUE_PENDING,  /* stands for its operand, which is set later: a recurrence refers to itself */
    VALUE_FACTOR,  /* the saddle matrix of its operands, factored; `index` is the size of its leading block */
    VALUE_SOLVE,   /* the solution for a factored matrix and a right side */
    VALUE_INVERSE, /* of the mass matrix of its operands, which has `index` rows */
    VALUE_FORCES,  /* the contact forces for these accelerations */
    VALUE_PART,    /* entry `index` of a solution, an inverse or the forces */
} value_kind;

typedef struct value value;
typedef LIST(value *) value_list;

struct value {
    value_kind kind;
    int id; /* dense, in order of creation */
    bool varies;
    double number;
    const char *name;
    int index;
    int count;
    value **operands;
    const struct expr *meaning; /* a formula whose coefficient it is, for a comment; or NULL */
};

typedef struct {
    value *coefficient, *source;
} value_term;

/* Equal operations give the same value. */
typedef struct {
    arena *memory;
    value_list values; /* by id */
    interner keys, names;
    value_list shared; /* by the number of the key */
    value *zero, *one;
    value *unit;                     /* of time */
    value *order, *step, *next_step; /* k, unit/k and unit/(k + 1) */
    value *two_steps;                /* unit^2/((k + 1)*(k + 2)) */
    bool halves_squares; /* a VALUE_CAUCHY that is a square stands for half of that sum, in lanes */
} value_graph;

value_graph *value_graph_create(arena *memory);

value *value_number(value_graph *graph, double number);
value *value_input(value_graph *graph, const char *name, int index);
value *value_sum(value_graph *graph, const value_term *terms, int count);
value *value_add(value_graph *graph, value *a, value *b);
value *value_sub(value_graph *graph, value *a, value *b);
value *value_mul(value_graph *graph, value *coefficient, value *source);
value *value_times(value_graph *graph, double coefficient, value *source);
value *value_div(value_graph *graph, value *a, value *b);
value *value_call(value_graph *graph, const char *function, value *a, value *b); /* b may be NULL */
value *value_select(value_graph *graph, value *condition, value *then, value *otherwise);
value *value_cauchy(value_graph *graph, value *a, value *b);
/* With the weight power*j - (k - j) on each term. The power is kept as the value's `number`, and is not 0. */
value *value_weighted_cauchy(value_graph *graph, value *a, value *b, double power);
value *value_routine(value_graph *graph, value_kind kind, int index, value *const *operands, int count);
value *value_part(value_graph *graph, value *routine, int index);

/* These three are always new. An output is scale*source, to be stored in a place of its own. */
value *value_state(value_graph *graph);
value *value_pending(value_graph *graph);
value *value_output(value_graph *graph, value *scale, value *source);

void value_settle(value *pending, value *meaning);

/* The varying values, with each pending one that is not yet settled taken to be 0 at the present order. */
void value_drop_pending(value_graph *graph, value **values, int count);

bool value_is(const value *candidate, double number);
bool value_is_power_of_two(const value *candidate); /* of either sign: a product with it is exact */
bool value_is_routine(const value *candidate);      /* computed by the runtime, into memory */
bool value_is_square(const value *cauchy);
int value_matrix_size(const value *factor);

#endif
