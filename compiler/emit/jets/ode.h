/* The differential equations that one kind of jets solves, and what it follows along their solution. */
#ifndef EMIT_JETS_ODE_H
#define EMIT_JETS_ODE_H

#include "emit/plan.h"

#include <limits.h>

typedef struct {
    const expr *symbol, *rate;
    const expr *rate_symbol; /* stands for the rate in the rates of other unknowns; or NULL */
    const char *source;      /* the array that holds its value at the start of a step */
    int index, row;
    bool is_solved; /* a velocity that follows from the momenta; `rate` is then its value */
} unknown;

/* An unknown that lives only within a step. */
typedef struct {
    const expr *symbol, *start, *rate;
} step_momentum;

/* Symbols that the runtime solves for, so that these residuals, which are affine in them, vanish. */
typedef struct {
    expr_list symbols, residuals;
    expr_list totals; /* the contact forces themselves, in those symbols */
    bool are_given;
} force_system;

typedef struct {
    const plan *model;
    expr_pool *pool;
    arena *memory;
    LIST(unknown) unknowns; /* the state, then its tangent */
    LIST(step_momentum) momenta;
    expr_list functions;    /* the values of the event functions */
    force_system forces[2]; /* the contact forces, then their tangents */
    expr_list parameter_tangents;
    int row_count;
    expr_list lemmas; /* these are the model's equations if each lemma is 0 wherever it has a value */

    /* Of the unknowns and the event functions, as polynomials in time. */
    int *degrees;
    int degree; /* the greatest */
} ode;

enum { NO_DEGREE = INT_MAX }; /* not known to be a polynomial of a degree up to the limit */

typedef LIST(const ode *) ode_list;

ode *ode_create(arena *memory, const plan *model, bool in_contact);
void ode_add_tangent(ode *equations);
void ode_give_forces(ode *equations); /* the runtime knows their series, and solves nothing */

/* Its expressions may be changed. */
ode *ode_copy(const ode *equations);
bool ode_is_same(const ode *a, const ode *b);

/* Has the kernel check the lemmas, but for those in `proved`, to which it adds. */
bool ode_prove(const ode *equations, expr_map *proved);

/* A copy in which `rule` has replaced each of the expressions below. */
ode *ode_map(const ode *equations, expr_rule *rule, void *context);

/* The same motion, with no overflow on the way to an ordinary value. See expr/rescale.h. */
ode *ode_rescale(const ode *equations);

/* The rates, the event functions and the residuals. */
expr_list ode_expressions(const ode *equations);

/* Sets the degrees. */
void ode_find_degrees(ode *equations, int limit);

/* The same motion, with common factors taken out of sums. That may save products, or may spoil their sharing.
 */
ode *ode_regroup(const ode *equations);

/* The same motion, with a division by a square root in place of a product with its reciprocal. */
ode *ode_divide_by_roots(const ode *equations);

/* The same motion, with the inertial forces of a Hamiltonian written in the velocities; or NULL. */
ode *ode_in_velocities(const ode *equations);

/* The same motion, with a Lagrangian's mass matrix and forces simplified; or NULL. */
ode *ode_simplify(const ode *equations);

/* The same motion, with a Lagrangian's momenta as unknowns: in the velocities, and perhaps without them. */
ode_list ode_in_momenta(const ode *equations);

#endif
