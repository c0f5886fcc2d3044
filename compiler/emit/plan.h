/* The system as a run needs it: functions replaced by their bodies, and the flow and the surfaces made
 * smooth.
 *
 * Each kink in them (abs, sign, min, max, the cut of atan2, a branch on the motion) becomes an event function
 * and a mode. A mode is an auxiliary symbol that is constant within a step: abs(u) is mode*u. The arguments
 * of roots and the corners of walls get a function and a mode too; ham_model.h says what each means. What is
 * left of EXPR_IF and of kinks is constant within a step, and an atan2 that is left is away from its cut. */
#ifndef EMIT_PLAN_H
#define EMIT_PLAN_H

#include "ham_model.h"
#include "model/system.h"

typedef struct {
    ham_function_kind kind;
    const char *name;
    const expr *value;      /* smooth */
    const expr *rate;       /* in free motion; 0 for the rank monitor */
    unsigned flags;         /* those of ham_model.h that do not come from a surface's statement */
    int wall, kink;         /* as in ham_event_function */
    const expr *argument;   /* of a kink, as near as may be to what was written; a switch is named by it */
    bool is_seam;           /* of a kink: it only chooses how a quotient is computed; see expr/removable.h */
    const expr *knot;       /* of a cell: the index of the nearest one */
    const expr *guard;      /* of a wall that has one; smooth */
    const expr *in_contact; /* what the jets of contact follow in place of the value, or NULL */
} event_function;

/* A friction of the system, or that of a wall's other piece in a corner. Its formulas are smooth. */
typedef struct {
    const friction *written;
    int dimension;
    int wall;        /* the function of its wall or corner, or -1 */
    int row, column; /* its first place among the contacts, and among the results */
    const expr *slip[2], *force[2];
    const expr *direction[2]; /* symbols for that of the slip, which `kinetic` may read */
    const expr *kinetic, *at_rest;
    const expr *at_instant;     /* `kinetic`, for a slip that rounding may have put against its direction */
    const expr *slides;         /* the condition on the modes */
    const expr *sliding_law[2]; /* 0 while it holds */
} planned_friction;

/* A root that the rate of its own argument reads. */
typedef struct {
    int function;         /* its branch argument */
    const expr *exponent; /* the least, if there are several */
} planned_drain;

typedef struct {
    const hybrid_system *system;
    expr_pool *pool;
    const expr **state; /* the symbols */
    const expr **flow;  /* smooth, by state variable */
    LIST(event_function)
    functions;       /* in the order of ham_function_kind; the first are the system's surfaces */
    expr_list modes; /* of the functions after those, then of the switches or the frictions; each symbol's
                        index is its place here */

    /* The system's own, but on the side of each kink that the run is on. */
    assignment_list *maps; /* by surface */
    assignment_list projection[2];
    const expr **invariants;

    const expr **quantities; /* with the signs of sliding switches in them */

    /* The walls and corners with a contact law, then the switches or the slips. The arrays are NULL if there
     * are none. */
    int switch_count;
    LIST(int) contacts;                                /* their places among the functions */
    expr_list forces;                                  /* their symbols; each one's index is its place here */
    const expr **velocity_jump, **position_correction; /* smooth, by state variable, linear in the forces */
    const expr **acceleration;    /* by contact: the gap's second derivative in free motion */
    const expr **rate_in_contact; /* by function: its rate under the forces; NULL where they change nothing */
    const expr **rate_jump;       /* by contact: what the forces add to the acceleration, linear in them */
    const expr **residuals;       /* by contact: what its force makes 0 */

    LIST(planned_friction) frictions;
    int friction_columns;
    const expr **friction_jump; /* their part of velocity_jump */
    const expr *step_time; /* since the start of a series, and 0 outside the jets; NULL if nothing reads it */
    int first_friction_mode; /* the modes from here on start with what each force is added to */

    LIST(planned_drain) drains;

    /* The walls are coordinates, on which a crowd's walls act with forces that vary in ways unknown here. */
    bool serves_crowd;
} plan;

static inline bool is_configuration(const variable *each)
{
    return each->kind == VARIABLE_COORDINATE || each->kind == VARIABLE_QUATERNION;
}

const plan *plan_create(const hybrid_system *system); /* in the system's arena */

/* The same flow and event functions, which may read the roots of the drains from its `forces`. */
plan plan_with_given_roots(const plan *model);

int plan_contact_of(const plan *model, int function); /* or -1 */
int plan_count(const plan *model, ham_function_kind kind);
/* The condition that the argument of this event function, a HAM_BRANCH, is not held at its branch point. */
const expr *plan_is_free(const plan *model, int branch);
/* A surface that is never crossed has the value 1, and this rate: that of a clock's phase, in ticks, or else
 * 0. The runtime takes the phase for its function where it needs a derivative. */
const expr *plan_clock_rate(expr_pool *pool, const surface *each);
bool plan_has_seams(const plan *model);
bool plan_has_wall_ends(const plan *model); /* is there a wall with a guard? */

#endif
