/* A compiled model: all that depends on the model, as the runtime sees it. `hamc gen` writes one. */
#ifndef HAM_MODEL_H
#define HAM_MODEL_H

#include "numeric/elliptic.h"
#include "numeric/gap.h"
#include "numeric/kkt.h"
#include "numeric/newton.h"
#include "numeric/record.h"
#include "taylor/jets.h"

/* The event functions are functions of the state that each step follows. They are numbered in this order.
 * Kinks, branch arguments and corners each have a mode, which is entry `function - nsurface` of at->mode. */
typedef enum {
    /* Surfaces and walls come first, mixed, in the order written. */
    HAM_SURFACE,
    HAM_WALL,
    /* The argument of abs and its like; inner ones first. The mode is its sign, and may be 0 along the kink.
     */
    HAM_KINK,
    /* The argument of a root or an inverse function, which is 0 at the branch point. The mode is
     * HAM_BRANCH_FREE, or else the value at which the equations hold the argument. */
    HAM_BRANCH,
    /* The gap of the piece of a wall beyond one of its kinks, if the two pieces form a corner. The state is
       in the corner if the two gaps differ by less than the mode. Elsewhere the function is 1. */
    HAM_CORNER,
    /* A component of a slip. It is like a wall with no gap: its value is 0, and its rate is the slip. Its row
       in the jets of contact is the slip too. */
    HAM_SLIP_ROW,
    /* Follows the rows of a slip. Its value is 0, but its row in the jets of contact is the coefficient in
       force. */
    HAM_FRICTION_BOUND,
    /* Has a pole where the mass matrix or the constraints lose rank, and only bounds the step. */
    HAM_RANK_MONITOR
} ham_function_kind;

#define HAM_BRANCH_FREE (-1)
#define HAM_BRANCH_GIVEN (-2) /* only for the jets of ham_drains */

enum {
    HAM_HAS_MAP = 1 << 0, /* also with restitution */
    HAM_HAS_GUARD = 1 << 1,
    HAM_HAS_GIVEN = 1 << 2,
    HAM_HAS_RESTITUTION = 1 << 3,
    HAM_STOPS = 1 << 4,
    HAM_FIRES_AT_START = 1 << 5, /* it may: it has a guard, and a map or `stop` */
    HAM_JUMPS = 1 << 6,          /* a kink across which the flow may be discontinuous */
    HAM_IS_CUT = 1 << 7,         /* of an atan2, whose jump crosses no surface */
    HAM_IS_TIMER = 1 << 8,       /* a surface that reads t, and a discrete variable that its own map sets */
    HAM_IS_TWO_SIDED = 1 << 9,   /* a branch argument that may be negative, as that of cbrt */
    HAM_IS_FROM_ONE = 1 << 10,   /* one that is a distance from 1 or -1, and so has the rounding of 1 */
    /* A kink whose mode is the index of a knot, as an integer is one of floor. It is positive between that
     * knot's neighbours. The next function is the kink at the knot itself. */
    HAM_IS_CELL = 1 << 11,
    HAM_ENDS_WALL = 1 << 12, /* a kink in the guard of a wall */
    /* Surfaces that are never crossed, and have the value 1. All but a clock fire after an event of their
       `wall`. */
    HAM_IS_CLOCK = 1 << 13,
    HAM_FOLLOWS_CONTACT = 1 << 14,
    HAM_FOLLOWS_LIFTOFF = 1 << 15,
    HAM_FOLLOWS_STICK = 1 << 18,
    HAM_FOLLOWS_SLIP = 1 << 19,
    HAM_FOLLOWS_EVENT = HAM_FOLLOWS_CONTACT | HAM_FOLLOWS_LIFTOFF | HAM_FOLLOWS_STICK | HAM_FOLLOWS_SLIP
};

typedef struct {
    const char *name; /* for one that the compiler added, the expression that it comes from */
    ham_function_kind kind;
    unsigned flags;
    int contact; /* its place in ham_contacts, or -1 */
    int wall; /* of a corner, or of a surface that follows one; for a wall with a guard, its opposite or -1 */
    int kink; /* of a corner */
    const struct ham_function_law *law; /* of a surface, a wall or a kink; else NULL */
} ham_event_function;

/* A value and the size of its terms: it is within rounding of 0 below a few epsilons times the size. The size
 * counts the rounding of the state and the time too, so that of cos(x) is |cos(x)| + |x sin(x)|. */
typedef struct {
    ham_real value, size;
} ham_sized;

/* Coulomb friction, of a wall, of its piece in a corner, or of a statement. */
typedef struct {
    int function;       /* that its events bear; -1 in a corner */
    int normal;         /* the contact of its wall, or -1 */
    int row, dimension; /* its first contact, and how many it has */
    int column;         /* its place in what ham_sim_friction writes */
} ham_friction;

typedef struct {
    ham_real kinetic, at_rest; /* the bounds of the force; on a wall, for each unit of that wall's force */
    ham_real restitution;      /* of the slip */
} ham_friction_coefficients;

typedef struct {
    int count, ncolumn, has_statement;
    int first_mode; /* see contact/friction_choice.c */
    const ham_friction *each;
    const struct ham_plane_law *planes;       /* NULL if every slip is along a line */
    const struct ham_smooth_wall_law *smooth; /* NULL if every wall is rough */
    /* `direction` is that of the slip: a unit vector, or 0. */
    void (*coefficients)(int friction, const ham_point *at, const ham_real *direction,
                         ham_friction_coefficients *values);
} ham_frictions;

/* The walls and corners that have a contact law. After them come either the rows of the slips, or the
 * switches, which are the kinks that the motion may slide along. Arrays of forces and impulses have one entry
 * for each.
 *
 * The force of a switch is the share that the flow of its other side has in the motion. Its acceleration is
 * its rate, counted towards its own side. It has a second mode, after those of the corners, which is 0 off
 * the switch. */
typedef struct {
    int count, nswitch;
    const int *functions; /* the event function of each */
    int is_constant;      /* the Delassus matrix depends on the parameters alone */
    int is_shown;         /* some quantity reads the forces */
    const struct ham_contact_phases *phases;
    const struct ham_contact_law *law;
    const struct ham_impact_law *impacts;
    const struct ham_pivoting_law *pivoting; /* NULL with one contact, and if every wall is rough */
    const ham_jets *jets;
    ham_real (*restitution)(int surface, const ham_point *at);
    /* The linear response to impulses: the jump of the state, the jump of the configuration's rate (laid out
     * like the state, and so a correction of the position), and the jump of each gap's rate. */
    void (*respond)(const ham_point *at, const ham_real *impulse, ham_real *velocity_jump,
                    ham_real *position_correction, ham_real *rate_jump);
    /* The second derivative of each gap in free motion. */
    void (*acceleration)(const ham_point *at, ham_sized *acceleration);
    /* Overwrites the free rate of a function that reads a velocity, which the forces change. NULL if none
     * does. */
    void (*rate_in_contact)(int function, const ham_point *at, const ham_real *force, ham_sized *rate);
    const ham_frictions *frictions; /* or NULL */
} ham_contacts;

/* Parts of the runtime that are linked only if a model names them. */
extern const struct ham_function_law ham_surfaces, ham_walls, ham_kinks;
extern const struct ham_function_law ham_contact_walls; /* those with a contact law */
extern const struct ham_contact_phases ham_contact_phases;
extern const struct ham_impact_law ham_lone_impacts, ham_smooth_impacts, ham_rough_impacts;
extern const struct ham_contact_law ham_frictionless;
extern const struct ham_contact_law ham_filippov; /* with switches */
extern const struct ham_contact_law ham_coulomb_friction;
extern const struct ham_plane_law ham_slips_in_planes;
extern const struct ham_smooth_wall_law ham_smooth_walls; /* beside friction */
extern const struct ham_friction_saltation_law ham_friction_saltation;
extern const struct ham_pivoting_law ham_pivoting;
extern const struct ham_ends_law ham_wall_ends;
extern const struct ham_clock_law ham_clocks;
extern const struct ham_trigger_law ham_triggers;
extern const struct ham_switching_law ham_switching;
extern const struct ham_domain_law ham_domains;
extern const struct ham_drain_phases ham_drain_phases;
extern const struct ham_drain_law ham_slow_solutions;
extern const struct ham_rank_law ham_rank_monitor;
extern const struct ham_rest_law ham_rest;
extern const struct ham_pole_law ham_poles;
extern const struct ham_invariant_law ham_constrained;
extern const struct ham_invariant_law ham_normalised; /* for unit quaternions alone */

/* Derivatives along a tangent, with the impulses or the forces held fixed. */
typedef struct {
    const struct ham_friction_saltation_law *law;
    /* Of the jump of the state; of each contact's rate after the impact, plus its restitution times that
     * before; and of each kinetic coefficient. `rebounds` is 1, or 0 in a plastic impact. */
    void (*impulse)(const ham_point *at, const ham_tangent *along, const ham_real *impulse, ham_real rebounds,
                    ham_real *jump, ham_real *excess, ham_real *coefficient);
    /* Of the equations that the jets solve for the forces. */
    void (*force)(const ham_point *at, const ham_tangent *along, const ham_real *force, ham_real *residual);
} ham_friction_variations;

/* Derivatives along a tangent. */
typedef struct {
    const ham_jets *jets, *contact_jets;
    ham_real (*value)(int function, const ham_point *at, const ham_tangent *along);
    /* Of the rate of a gap with a contact law; NULL if there is none. */
    ham_real (*rate)(int function, const ham_point *at, const ham_tangent *along);
    /* Overwrites what changes in `dx_after`, a copy of along->dx. */
    void (*map)(int surface, const ham_point *at, const ham_tangent *along, ham_real *dx_after);
    const ham_friction_variations *friction; /* or NULL */
} ham_variations;

/* The point with the drains shut, whose modes are written to the last argument. The flow of the drains
 * cancels what feeds them, and leaves mere rounding. */
struct ham_model;
ham_point ham_shut_drains(const struct ham_model *model, ham_point at, ham_real *modes);

/* The roots that the rate of their own argument reads. Their jets take the series of each root whose mode is
 * HAM_BRANCH_GIVEN from the request, as those of contact take the forces. */
typedef struct {
    const struct ham_drain_phases *phases;
    const struct ham_drain_law *law;
    int count, size;      /* the second fits any series of the model, or these with HAM_DRAINS_SIZE */
    const int *functions; /* the branch argument of each */
    ham_real (*exponent)(int drain, const ham_point *at);
    ham_point (*shut)(const struct ham_model *model, ham_point at, ham_real *modes);
    const ham_jets *jets;
} ham_drains;

/* The reals of working space that follow a series of those jets. `rows` counts the state and the event
 * functions. */
enum { HAM_DRAIN_REALS = 8 };
#define HAM_DRAINS_SIZE(count, rows, order) \
    ((count) * (HAM_DRAIN_REALS + 2 * ((order) + 2) + (rows)) + HAM_KKT_SIZE(count, 0))

/* The arguments on which the flow depends steeply. They limit the steps of methods other than Taylor's. */
typedef struct {
    int exponents, divisors, angles; /* how many there are of each, in this order */
    void (*arguments)(const ham_point *at, ham_real *values);
} ham_features;

/* Walls whose gaps are one function of different inputs. An input is a coordinate, the time, or one of the
 * crowd's constants, and they are numbered in that order. */
typedef struct {
    ham_gap_program program;
    int first, count;  /* its members, among those of all families */
    const int *inputs; /* by member: those of its gap, then its restitution */
    /* Functions of the inputs u and their derivatives by the time. `size` has the sizes of the last of those.
     */
    void (*evaluate)(const ham_real *u, const ham_real *du, const ham_real *size, ham_sized *gap,
                     ham_sized *rate);
    void (*accelerate)(const ham_real *u, const ham_real *du, const ham_real *ddu, const ham_real *size,
                       ham_sized *acceleration);
    void (*differentiate)(const ham_real *u, ham_real *gradient);
    void (*weigh)(const ham_real *u, ham_real *sizes); /* of the terms in that gradient */
    /* The flags of numeric/gap.h for one member, with an interval for each input of the crowd. */
    int (*enclose)(const ham_interval *box, const int *inputs);
    /* Copies the members that may close to `kept`, adds their flags, and returns their number. */
    int (*filter)(const ham_interval *box, const int *members, int count, int *kept, int *flags);
} ham_wall_family;

/* Many walls, of which a run follows only those that are near. The model then has no `evaluate` or `map`, its
 * jets are made of the five functions below, and its `contacts` count the walls that can be followed at once.
 * A surface counts as a wall here. It is near wherever its level is not positive. */
typedef struct {
    const struct ham_crowd_law *law;
    /* The same motion with other walls: the gap of wall i is state variable i. */
    const struct ham_model *motion;
    int nfamily, nconstant;
    int is_polynomial; /* every gap is */
    const ham_wall_family *families;
    const int *members, *walls; /* by wall, and by member */
    void (*constants)(const ham_point *at, ham_real *values);
    /* Of the walls with no restitution; it moves no coordinate. NULL without such walls. */
    void (*map)(int wall, const ham_point *at, ham_real *x_after);
    int (*guard)(int surface, const ham_point *at, int direction); /* NULL where no surface has one */
} ham_crowd;

extern const struct ham_crowd_law ham_crowds;
ham_real ham_crowd_expand(const ham_request *request, ham_real *series);
ham_real ham_crowd_expand_in_contact(const ham_request *request, ham_real *series);
void ham_crowd_change(const ham_real *series, ham_real s, ham_real *dx);
void ham_crowd_row(const ham_real *series, int row, ham_real *coefficients);
void ham_crowd_bounds(const ham_real *series, ham_real s, ham_real *value, ham_real *range);

/* `rate` is that of free motion. */
typedef void ham_evaluation(int function, const ham_point *at, ham_sized *value, ham_sized *rate);

typedef struct ham_model {
    int nstate, nparam, nquantity;
    int ndiscrete; /* the last variables of the state, which only maps change */
    int nsurface, nkink, nbranch, ncorner, nfunction;
    const ham_event_function *functions;
    const ham_jets *jets;

    void (*rhs)(const ham_point *at, ham_real *dxdt);
    /* The Hamiltonian, integrals, candidates and outputs. `force` has the contact forces, if they are shown.
     */
    void (*quantities)(const ham_point *at, const ham_real *force, ham_real *values);

    ham_evaluation *evaluate; /* NULL without event functions */
    /* NULL where no surface has one. `direction` is 1 for rising and -1 for falling. That of a wall reads the
     * modes. */
    int (*guard)(int surface, const ham_point *at, int direction);
    int (*given)(int surface, const ham_point *at); /* do they hold, within rounding? */
    /* Overwrites what changes in `x_after`, a copy of the state. With restitution, it is that wall's alone.
     */
    void (*map)(int surface, const ham_point *at, ham_real *x_after);

    ham_real (*nearest_knot)(int cell, const ham_point *at); /* its index; NULL without cells */
    /* The period of a clock, and the time of its first tick. NULL without clocks. */
    void (*schedule)(int clock, const ham_point *at, ham_real *times);

    /* NULL where there are none. The first two give the first one that fails beyond rounding, or -1. */
    int (*broken_assumption)(const ham_point *at);
    int (*broken_invariant)(const ham_point *at);      /* constraints and unit quaternions */
    void (*project)(const ham_point *at, ham_real *x); /* back onto them; x is at->x */
    const struct ham_invariant_law *invariants;        /* with project */

    /* Does each discrete variable have one of its named values, and is each index inside its table? */
    int (*has_valid_mode)(const ham_point *at, int surface); /* after its map, or -1; NULL without those */

    /* With contacts or constraints, whose forces cancel others: for the state and then the event functions,
     * how far the forces would move each within this duration if none of them cancelled. */
    void (*force_scales)(const ham_point *at, const ham_real *force, ham_real duration, ham_real *scales);
    const struct ham_rest_law *rest; /* with force_scales */

    /* The logarithm of the product of the sizes of the flow's divisors; NULL if none of them moves. */
    ham_real (*log_divisors)(const ham_point *at);
    const struct ham_pole_law *poles; /* with log_divisors */

    const struct ham_trigger_law *triggers;    /* NULL if each surface simply fires when it is crossed */
    const struct ham_switching_law *switching; /* NULL without kinks */
    const struct ham_domain_law *domains;      /* NULL without branch arguments */
    const struct ham_ends_law *ends;           /* NULL without walls that have a guard */
    const struct ham_clock_law *clocks;        /* NULL without clocks */
    const ham_contacts *contacts;              /* NULL without such walls */
    const struct ham_rank_law *rank;           /* NULL without a rank monitor */
    const ham_variations *variations;          /* NULL unless asked for */
    /* NULL unless asked for. dfdx is row-major; dfdt may be NULL. */
    void (*jacobian)(const ham_point *at, ham_real *dfdx, ham_real *dfdt);
    const ham_features *features; /* NULL unless asked for, or without such arguments */

    int nmode; /* the length of at->mode */

    const char *name;
    const char *const *state_names, *const *parameter_names, *const *quantity_names;

    /* `nfunction`, `functions` and `evaluate`, for programs that know them by these names. */
    int nwatch;
    const ham_event_function *watches;
    ham_evaluation *level;

    const ham_crowd *crowd;   /* or NULL */
    const ham_drains *drains; /* or NULL */
} ham_model;

/* A runtime that is built for size leaves crowds out. */
static inline int ham_has_crowd(const ham_model *model)
{
    return !HAM_SMALL && model->crowd;
}

/* A program with one model may name it when it compiles the runtime: -DHAM_ONLY_MODEL=NAME_model. With
 * link-time optimisation the model's sizes and tables are then constants, and the compiler drops each test
 * for a part that the model lacks. Without that name, this is NULL. */
HAM_FOLDED const ham_model *ham_only_model(void)
{
#ifdef HAM_ONLY_MODEL
    extern const ham_model HAM_ONLY_MODEL;
    return &HAM_ONLY_MODEL;
#else
    return 0;
#endif
}

/* The same model, as a constant where that is possible. */
HAM_FOLDED const ham_model *ham_known(const ham_model *model)
{
    return ham_only_model() ? ham_only_model() : model;
}

/* For programs that know these by other names. */
typedef ham_event_function ham_watch;
typedef ham_function_kind ham_watch_kind;
#define HAM_WATCH_SURFACE HAM_SURFACE
#define HAM_WATCH_WALL HAM_WALL
#define HAM_WATCH_KINK HAM_KINK
#define HAM_WATCH_EDGE HAM_BRANCH
#define HAM_WATCH_PACE HAM_RANK_MONITOR

#endif
