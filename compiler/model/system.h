/* The hybrid system that every form of model lowers to: plain data, read by the prover and the emitter.
 * Arrays, tables, loops, constants and abbreviations are gone. Fields marked "derived" are filled in by
 * model/mechanics.h; the others say what the model's text says. */
#ifndef MODEL_SYSTEM_H
#define MODEL_SYSTEM_H

#include "expr/walk.h"
#include "syntax/source.h"

/* A value, and the condition under which it is defined as it was written. Simplifying and differentiating
 * widen domains (log(x) - log(x), rate(log(x))), and a witness must not lie in the part that was added. */
typedef struct {
    const expr *value; /* NULL where the formula is optional and absent */
    const expr *defined;
} formula;

/* A formula with the name, or else the text, that reports call it by. */
typedef struct {
    const char *name;
    formula formula;
    span where;
} term;

typedef LIST(term) term_list;

typedef struct {
    const char *name;
    span where;
    const expr *symbol;
    formula default_value; /* in earlier parameters */
    bool is_input;         /* the host is expected to change it during a run */
} parameter;

/* In the order of the state. */
typedef enum {
    VARIABLE_COORDINATE,
    VARIABLE_QUATERNION,
    VARIABLE_MOMENTUM,
    VARIABLE_VELOCITY, /* named x' */
    VARIABLE_ANGULAR_VELOCITY,
    VARIABLE_PLAIN,
    VARIABLE_DISCRETE,
} variable_kind;

typedef struct {
    const char *name;
    span where;
    const expr *symbol; /* symbol->symbol->index is the variable's place in the state */
    variable_kind kind;
    int partner;        /* a coordinate's momentum or velocity, and the other way round; else -1 */
    const expr *period; /* of `mod`, or NULL */
    const expr *force;  /* the sum of its `force` statements, or NULL */
    bool is_guessed;    /* its start is a guess, from which the holonomic constraints are solved */
    LIST(const char *) value_names; /* of a discrete variable: the names of 0, 1, ..., if it has any */

    const expr *flow;     /* its rate in free motion: as written in a vector field, else derived */
    const expr *reaction; /* derived: the constraints' force on a coordinate or angular velocity */

    /* Derived, where some wall has a contact law, and linear in those walls' `force` symbols. With forces,
     * the motion is flow + kick. With impulses, the state jumps by kick, which is 0 on the configuration,
     * and the configuration's rate by shift, which is 0 elsewhere. In the Poisson form they are the
     * Hamiltonian fields of minus the gaps, and of the gaps' rates. */
    const expr *kick, *shift;
    /* Likewise, in the forces of all frictions: what they add to the flow, the force and the reaction. Each
     * is NULL where it does not apply. */
    const expr *friction_kick, *friction_force, *friction_reaction;
} variable;

/* state[variable] takes this value: an entry of a map, of `init`, or a component of a symmetry. */
typedef struct {
    int variable;
    formula formula;
    span where;
} assignment;

typedef LIST(assignment) assignment_list;

/* {state[row], state[column]} = value, with row < column. Pairs that are not listed have the bracket 0. */
typedef struct {
    int row, column;
    const expr *value;
} bracket_entry;

typedef struct {
    const char *name;
    span where;
    bool is_spatial;
    int quaternion;       /* the first of four state variables: w, x, y, z */
    int angular_velocity; /* the first of three */
} attitude;

typedef struct {
    span where;
    formula written;       /* lhs - rhs while the condition holds, and else 0 */
    const expr *condition; /* in the parameters and discrete variables; EXPR_TRUE if none */

    /* Derived. */
    bool is_holonomic;
    const expr *residual; /* S v + s: the written form, or its rate if that is holonomic */
    const expr *linear;   /* S v */
} constraint;

/* Coulomb friction. On a wall, its bounds are per unit of the wall's force. */
typedef struct {
    const char *name; /* its own, or its wall's */
    span where, slip_where;
    bool is_statement;
    int dimension; /* of the slip: 1 or 2 */
    formula slip[2];
    formula kinetic, at_rest; /* the bounds in sliding and in sticking */
    formula restitution;      /* of the slip, in an impact */
    const expr *force[2];     /* auxiliary symbols, named as the columns are */
    const expr *impulse[2];   /* likewise, in an impact on its wall */
} friction;

/* What fires a surface. From TRIGGER_CONTACT on, it is an event of a wall or a friction. */
typedef enum {
    TRIGGER_CROSSING,
    TRIGGER_CLOCK,
    TRIGGER_CONTACT,
    TRIGGER_LIFTOFF,
    TRIGGER_STICK,
    TRIGGER_SLIP
} surface_trigger;

typedef struct {
    const char *name; /* floor, gap[3] */
    span where;
    bool is_wall;
    formula level;   /* lhs - rhs; a wall's gap, which is >= 0 where the motion may be */
    formula guard;   /* a condition, EXPR_TRUE if none; `rising` is 0 < direction, `falling` the reverse */
    bool has_when;   /* is written, even if constants make it true */
    term_list given; /* each lhs - rhs */
    bool has_map;    /* also with `restitution` */
    bool stops;
    span plastic;             /* where its map says so; else it has no source */
    assignment_list map;      /* derived, with `restitution` or `plastic`; what is not listed stays */
    formula restitution;      /* optional */
    const friction *friction; /* of a rough wall, whose `map` is empty; else NULL */

    /* Where it is not a crossing, the level is 0 wherever the surface may fire, and elsewhere too. */
    surface_trigger trigger;
    const expr *period, *first_tick; /* of a clock, in the parameters */
    int wall;                        /* whose event it follows; -1 if that is one of a friction statement */
    const friction *followed;        /* whose stick or slip it follows, or NULL */

    /* Derived. */
    const expr *speed;          /* the level's rate in free motion */
    const expr *force;          /* an auxiliary symbol, for a wall that has a contact law; else NULL */
    const expr *yield;          /* with `restitution`: what a unit impulse adds to the speed */
    assignment_list rough_map;  /* the impact on a rough wall, given the impulse of its friction */
    const expr *normal_impulse; /* of that impact */
} surface;

typedef struct {
    const char *name;
    span where;
    assignment_list components; /* by coordinate or angular velocity; if there are none, by state variable */
    const expr *marked;         /* their domain, if derivatives leave marks in it; else NULL */

    /* Derived. */
    const expr **lift; /* the vector field on the whole state */
    formula momentum;  /* absent in the Poisson form and in a vector field */
} symmetry;

typedef enum {
    CLAIM_INTEGRAL,
    CLAIM_INVOLUTION,
    CLAIM_INDEPENDENT,
    CLAIM_HYBRID,
    CLAIM_GENERALIZED,
    CLAIM_JOINT,
    CLAIM_INTEGRABLE,
    CLAIM_IDENTITY, /* terms[0] stands in `relation` to terms[1], with after() already expanded */
    CLAIM_SYMMETRY,
    CLAIM_JACOBI,
    CLAIM_INVARIANT, /* the set where all the terms are 0 */
} claim_kind;

typedef struct {
    claim_kind kind;
    span where;
    const char *text;
    term_list terms;
    expr_kind relation; /* EXPR_EQUAL, EXPR_LESS or EXPR_LESS_EQUAL */
    formula when;       /* a condition, EXPR_TRUE if none */
    int surface;        /* of `on`, or -1 */
    int symmetry;       /* of CLAIM_SYMMETRY, or -1 */
    formula open;       /* optional: the comparison, with an unknown for each rate that has a mark */
    int task;  /* private to model/: which statement an `assert` is, and in which round of its loops */
    int place; /* private to model/: which entry of that statement an identity is */
} claim;

static inline bool claim_is_of_integrals(const claim *stated)
{
    return stated->kind == CLAIM_INTEGRAL ||
           (stated->kind >= CLAIM_HYBRID && stated->kind <= CLAIM_INTEGRABLE);
}

/* A rate() in a claim: of what, by which formula, and where. A reaction() has the function 0. */
typedef struct {
    const expr *function, *rate, *defined;
    const expr *unknown; /* stands for it in the `open` form of a claim; else NULL */
} flow_reading;

typedef enum { MARK_KINK, MARK_KINK_BY_SYMBOL, MARK_READING, MARK_COUNT } mark_kind;

typedef enum { FORM_CANONICAL = 1, FORM_POISSON, FORM_LAGRANGIAN, FORM_VECTOR_FIELD } system_form;

typedef struct hybrid_system {
    arena *memory; /* the pool's */
    expr_pool *pool;
    const source *source;
    const char *name; /* as written, or the file's stem: any text */
    system_form form;

    const expr *time;
    const expr *direction; /* an auxiliary symbol, in guards only: it has the sign of the level's rate */
    expr_function *marks;  /* by mark_kind; copies of the system share them */
    LIST(parameter) parameters;
    LIST(variable) state;
    assignment_list start;   /* `init`, `guess` and the values of `discrete`, in the order written */
    term_list assumptions;   /* conditions */
    term_list abbreviations; /* the `let`s without arguments, for printing */
    LIST(const expr_function *) functions; /* those of records too */
    LIST(const expr_record *) records;
    LIST(struct written_origin) origins; /* see places.h */
    LIST(struct table_lookup) lookups;   /* see modes.h */
    LIST(flow_reading) readings;         /* "reading(i, n) != 0" in a domain marks entry i, after n impacts */
    term_list unheeded;          /* the marks of each assumption, by its name, and of each `given`, unnamed */
    LIST(formula) momenta;       /* if the model reads them, and L has a kink in the velocities */
    bool writes_brackets;        /* it has a Poisson bracket {f, g} */
    LIST(struct figure) figures; /* see drawing.h */

    term generator;           /* the Hamiltonian or the Lagrangian; absent in a vector field */
    const expr *flow_defined; /* where all that the flow is made of is defined as written */
    LIST(bracket_entry)
    bracket; /* as written in the Poisson form, derived in the canonical one, else empty */
    LIST(attitude) attitudes;
    LIST(constraint) constraints;
    LIST(surface) surfaces;
    LIST(friction) frictions; /* of walls and statements, in the order written */
    LIST(symmetry) symmetries;
    LIST(struct quantity) quantities; /* the Hamiltonian, then the others in the order written */
    LIST(claim) claims;               /* in the order written */

    /* Derived. */
    formula energy;            /* H, or v dL/dv - L; absent in a vector field */
    term_list invariants;      /* 0 on every allowed state: constraints, their rates, |quaternion|^2 - 1 */
    expr_list invariant_sizes; /* by invariant: it holds within rounding below a few epsilons of this */
    /* Two maps, on the configuration and then on the velocities, that take a state back onto the invariants
     * from within rounding of them. */
    assignment_list projection[2];
    const expr *rank_probe; /* has a pole where the implicit block loses rank; NULL if it cannot */
    /* In the prover's copy, whose flow and maps hold the frictions: the original. Else NULL. */
    const struct hybrid_system *without_friction;
    struct mechanics *mechanics; /* private to model/ */
    struct lowering *lowering;   /* the names; private to model/ */
} hybrid_system;

/* A wall without a guard. The state is never behind one. */
static inline bool surface_is_solid(const surface *each)
{
    return each->is_wall && each->guard.value->kind == EXPR_TRUE;
}

static inline bool system_is_mark(const hybrid_system *system, const expr *call, mark_kind kind)
{
    return call->kind == EXPR_FUNCTION && call->function == &system->marks[kind];
}

/* The symbols, in order, in the system's arena. */
const expr **system_state_symbols(const hybrid_system *system);

/* A copy with a state of its own, and this flow unless that is NULL. What else is derived stays as it is. */
hybrid_system *system_with_flow(const hybrid_system *system, const expr *const *flow);

/* The time derivative of f along the free flow. */
const expr *system_rate(const hybrid_system *system, const expr *f);
/* The same for many, with each part that they share differentiated once. */
void system_rates(const hybrid_system *system, const expr *const *f, int count, const expr **rates);
/* Whether the model has a Hamiltonian, or a Lagrangian with no constraint on the velocities. */
bool system_has_bracket(const hybrid_system *system);
/* Where a Lagrangian has a Legendre transform; everywhere in the other forms. */
const expr *system_legendre_domain(const hybrid_system *system);
/* The Poisson bracket, and the vector field {x, f} on the state. */
const expr *system_bracket(const hybrid_system *system, const expr *f, const expr *g);
const expr **system_hamiltonian_field(const hybrid_system *system, const expr *f);
/* The derivative of f along a field with one entry for each state variable. */
const expr *system_derive_along(const hybrid_system *system, const expr *f, const expr *const *field);
/* Marks the kinks, jumps and branch points of f that a derivative by this symbol passes, or by the time and
 * the state if that is NULL. It is a condition with "kink(s) != 0" for each s that is 0 on one. If the symbol
 * does not move freely, the mark is "kink(s, ds/dsymbol) != 0". The prover decides what a mark leaves out of
 * a claim's domain. */
const expr *system_off_kinks(const hybrid_system *system, const expr *f, const expr *by);
/* f after the surface's map, as a function of the state before. The domain includes the map's. */
formula system_after(const hybrid_system *system, const surface *on, formula f);
bool system_has_friction_statement(const hybrid_system *system);
/* Whether f holds the force of a `friction` statement, or the impulse of a rough wall. */
bool system_reads_friction(const hybrid_system *system, const expr *f);

#endif
