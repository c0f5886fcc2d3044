/* The start of a run: parameters and state from the defaults, `init`, `guess`, --set and a sweep's inputs. */
#ifndef MODEL_START_H
#define MODEL_START_H

#include "expr/tape.h"
#include "model/system.h"

/* Overrides one parameter or state variable. */
typedef struct {
    const expr *symbol;
    const expr *value; /* in the parameters; NULL for an input, whose number comes with each evaluation */
    span where;
} setting;

/* The model's own start: one expression for each state variable, in the parameters and t, with velocities
 * completed from the constraints. Guessed coordinates have the values of their guesses. */
const expr **start_expressions(const hybrid_system *system);

/* The same start, with the guessed coordinates as unknowns, and the equations to solve them from. */
typedef struct {
    expr_list unknowns;   /* their symbols */
    const expr **guesses; /* by unknown, in the parameters and t */
    int equation_count;
    expr_list equations; /* what ham_equations.evaluate writes */
    const expr **state;
} start_with_unknowns;

start_with_unknowns start_to_solve(const hybrid_system *system,
                                   bool single); /* for code in float or double */

typedef struct start_plan start_plan;

/* A later setting of a symbol replaces an earlier one. Returns NULL after reporting a cycle. */
const start_plan *start_plan_create(const hybrid_system *system, const setting *settings, int count,
                                    diagnostics *report);

/* A setting that is made, or not, only when the start is evaluated. */
typedef struct {
    const expr *is_given, *value;
} late_setting;

/* The plan's start as expressions, with one of those for each parameter and then each state variable. The
 * plan must have no inputs. `*parameters` gets their values, and the start reads their symbols. */
start_with_unknowns start_with_late_settings(const start_plan *plan, const late_setting *late,
                                             const expr ***parameters);

/* The parameters alone, unchecked: option values such as --from may depend on them. */
void start_parameters(const start_plan *plan, const double *inputs, double *par);

/* Fills par and x for a start at time t. `inputs` has a number for each setting without a value, in order.
 * Returns false, after a located error, if a value is not finite, or the start breaks an assumption or a
 * constraint, lies behind a wall or is where the flow is not defined. Threads may share a plan. */
bool start_evaluate(const start_plan *plan, double t, const double *inputs, double *par, double *x,
                    diagnostics *report);

/* How the start changes when one parameter is set to a little more, and the defaults and `init` follow it.
 * The tape reads t, the parameters and the state of a start, and gives the derivatives of the last two. */
const expr_tape *start_derivative(const start_plan *plan, int by_parameter);
/* How the model's own start moves when the parameters move at these rates: an expression for each state
 * variable, in t, the parameters and the state of that start. */
const expr **start_tangent(const hybrid_system *system, const expr *const *parameter_rates);

#endif
