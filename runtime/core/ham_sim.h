/* The layout of a run. It is here only so that callers can give a run its memory; use it through ham.h.
 *
 * Each struct has one owner, which alone writes it. The other parts see it as const. Arrays lie in the run's
 * store, and workspace.c points the structs at them. */
#ifndef HAM_SIM_H
#define HAM_SIM_H

#include "ham_model.h"
#include "numeric/lcp_storage.h"

/* A time as the exact sum of two reals. */
typedef struct {
    ham_real high, low;
} ham_time;

/* The present. Owner: the phase machine, which is sim.c and the other files of phases.h. */
typedef struct {
    const ham_model *model;
    ham_point at;       /* the state is followed by its low parts, which is what rounding took from it */
    ham_time time;      /* of the last step's end */
    ham_real direction; /* of time: 1 or -1 */
    /* Working space for any part, which holds nothing between calls: four states and a real for each event
     * function; and one set of modes. */
    ham_real *scratch, *trial_mode;
} ham_state;

HAM_FOLDED const ham_model *ham_model_of(const ham_state *state)
{
    return ham_known(state->model);
}

/* Why a step ends. A negative reason is a ham_status, with which the run fails there. */
enum {
    HAM_BY_ACCURACY,  /* the series reaches no further; nothing happens there */
    HAM_BY_CROSSING,  /* an event function crosses 0 */
    HAM_BY_CONTACT,   /* a contact force falls to 0, or an accumulation of impacts is over */
    HAM_BY_BRANCH,    /* the motion has reached a branch point */
    HAM_BY_CLEARANCE, /* it has come clear of one */
    HAM_BY_JUMP,      /* an event function has jumped at a pole inside it, as tanh(tan(x)) does */
    HAM_BY_TICK,      /* of a clock */
    HAM_BY_CALLER,    /* the caller has changed the parameters or the direction */
    HAM_BY_GRAZING    /* with tangents: it touches a surface */
};

/* How far a step may go. Each detector returns one, and the earliest holds. */
typedef struct {
    ham_real s; /* the place on the series */
    int why;
    int which; /* an event function, or -1 */
} ham_limit;

/* The series, and the step along it. Places on a series are in its unit. Owner: step/. */
typedef struct {
    unsigned char by_method;    /* the jets are those of ham_sim_set_method */
    unsigned char is_unbounded; /* the reach is a horizon, not a limit of accuracy */
    unsigned char is_current;   /* the series goes on beyond the step, and no jump has made it stale */
    unsigned char continues;    /* it was followed to its end, with no jump since */
    unsigned char is_noisy;     /* `noise` holds for this series */
    unsigned char is_still;     /* the state is an equilibrium, and the series is constant */
    const ham_jets *jets;
    ham_real from;  /* where the step starts */
    ham_limit to;   /* and ends */
    ham_real reach; /* as far as the series may be followed */
    ham_time start; /* of the series */
    ham_time end;   /* of the step */
    ham_real *base; /* the state where the series starts, with its low parts */
    ham_real *series;
    ham_real *noise; /* by row: how far the rounding of forces that cancel may move it in one unit */
    ham_real *polynomials, *values, *ranges; /* working space: three rows, and what `bounds` gives */
    ham_request request;
    ham_real trusted; /* a duration that needs no check; 0 without history */
    ham_real longest; /* duration of a step since the last jump */
    ham_real last;    /* duration of the step that led here */
    long count;
    int stalls; /* looks in a row at which a stiff drain has kept the steps from getting anywhere */
} ham_step;

/* One event function, as it was at the last instant. Owner: event/. */
typedef struct {
    signed char side;          /* that the motion is on; 0 on a surface, until it is seen to leave */
    unsigned char is_zero;     /* within rounding, at this instant */
    unsigned char is_due;      /* it has crossed at this instant, and has not been dealt with */
    unsigned char is_carried;  /* `gap` holds */
    unsigned char is_armed;    /* a surface that may still fire at the start */
    unsigned char is_absent;   /* a wall that the state is behind, or whose guard fails */
    unsigned char is_deferred; /* a kink that is not flipped until it is clearly passed */
    ham_real value, rounding;
    ham_real rate, rate_rounding;      /* in the direction of travel; exactly 0 if within rounding */
    ham_real rate_size, greatest_rate; /* the size of its terms now, and the greatest so far */
    ham_real gap, gap_rounding; /* of a wall: its value as summed along the series since it was last 0 */
} ham_function_state;

/* The intervals between the events of one function. A halving is an event whose interval is at most half of
 * that at the halving before. Owner: event/zeno.c. */
typedef struct {
    ham_real age;                  /* the time since the last event; infinite before the first */
    ham_real interval;             /* the last one */
    ham_real first;                /* the interval that began the sequence */
    ham_real halved;               /* the interval at the last halving */
    ham_real elapsed;              /* from the first interval's end to the last halving */
    ham_real since;                /* from the last halving to the last event */
    ham_real expected;             /* from the last halving to the accumulation, by the last two halvings */
    ham_real best;                 /* the same, by the two estimates that agreed best */
    ham_real doubt;                /* how far those two differed */
    int halvings, events, repeats; /* the second since the last halving, the third at this instant */
    int low_bounces;               /* in a row, that were faint or nearly so */
} ham_intervals;

typedef struct {
    ham_intervals *of; /* by surface and kink */
    ham_real longest;  /* flight between two impacts on one surface: the motion's scale of time */
} ham_zeno;

/* A clock ticks at first + k*period. Owner: event/clock.c. */
typedef struct {
    ham_real period, first;
    ham_time next; /* its k, as the sum of two reals, since one float counts only to 2^24 */
} ham_clock;

/* The walls and corners with a contact law, and the switches. Owner: contact/. */
typedef struct {
    unsigned char is_any_held, has_forces, knows_matrix;
    unsigned char has_news;     /* `state` may differ from `is_reported` */
    unsigned char rattles;      /* counts the impacts, for cusp.c; it may wrap */
    unsigned char *state;       /* by event function: a ham_contact_state */
    unsigned char *is_reported; /* by event function: the caller knows it to be in contact */
    unsigned char *is_known;    /* by contact: this row of the Delassus matrix */
    ham_real wait;              /* the time until the accumulation that closed the last walls is over */
    int count;                  /* with the switches */
    ham_lcp lcp;                /* of the walls, corners and slips; its matrix is the Delassus matrix */
    ham_real *forces;           /* those of least norm, while has_forces */
    ham_real *probe, *projector;
    ham_sized *accelerations;
} ham_contact_set;

typedef enum {
    HAM_IMPACT,
    HAM_CROSS,
    HAM_CONTACT,
    HAM_LIFTOFF,
    HAM_ZENO,
    HAM_STOP,
    HAM_STICK,
    HAM_SLIP,
    HAM_TICK
} ham_event_kind;

typedef struct {
    ham_event_kind kind;
    int surface;
} ham_event;

/* The events that the caller has yet to hear of. Owner: event/queue.h. */
typedef struct {
    ham_event *events;
    int next, count;
    ham_event last; /* that was handed out */
} ham_queue;

/* The HAM_MET flags that the phase machine keeps, and all of them. The last are kept by the frictions. */
enum { HAM_MET_BY_RUN = 5, HAM_MET_KINDS = 7 };

enum { HAM_FRICTION_REALS = 22 }; /* the room for the state of one friction */

enum { HAM_STEPPING, HAM_SETTLING, HAM_EXPANDING }; /* the phases; see sim.c */

/* What is read most comes first, where small processors reach it with their short instructions. Owner: the
 * phase machine. */
typedef struct ham_sim {
    ham_state state;
    int phase, failure;
    unsigned char at_start;    /* no time has passed yet */
    unsigned char has_jumped;  /* at this instant */
    unsigned char is_on_walls; /* the state has been projected since the last wall closed */
    signed char zeno_verdict;  /* on `accumulating` */
    ham_function_state *functions;
    ham_real *store; /* holds no pointers, and begins with the state */
    ham_real *x, *before, *par_in_force,
        *mode; /* what `state` shows; `before` is the state before an event */
    const struct ham_sensitivity_law *sensitivity; /* NULL without tangents */

    /* The instant. Its counts bound the work that is done without the time moving on. */
    int impacts, flips, plans;
    int turn;         /* the surface whose map is next in order */
    int mapped;       /* the surface whose map was last applied, or -1 */
    int accumulating; /* a function whose last event ends a sequence, or -1 */

    ham_step step;
    ham_queue queue;
    ham_zeno zeno;
    ham_clock *clocks; /* by surface */
    ham_contact_set contacts;

    const ham_model *model;
    const ham_real *par; /* the caller's */
    ham_real shown_time; /* the present time, or the one asked for if that is within rounding before it */
    ham_real in_lane;    /* the duration of the steps in a lane that the intervals have not been told of */
    unsigned char *is_blamed;
    unsigned met;
    int met_where[HAM_MET_BY_RUN];

    const struct ham_sim *attached; /* where this struct was when its pointers were set */
    ham_real *own_series, *own_polynomials;
    int series_shift;       /* how far into own_series the series starts */
    const ham_jets *method; /* or NULL */
    const struct ham_method_law *method_law;
    void *method_context;
    ham_real *method_store, *tangent_store;
    int ntangent;

    /* After HAM_NEEDS_SERIES. */
    ham_request request;
    ham_real *series;
} ham_sim;

/* A friction in a plane has the most: six, for its three functions and two contacts. */
#define HAM_MOST_MODES(nfunction, ncontact) ((nfunction) + (ncontact) + (ncontact) / 2)

/* The arrays of the store, in order: for each, the member that points to it and its length in reals. The
 * series has room to start on a cache line, wherever the store lies. The store of the frictions follows the
 * last. */
enum { HAM_CACHE_LINE = 64 }; /* bytes */
#define HAM_REALS_FOR(count, type) \
    ((long)(((unsigned long)(count) * sizeof(type) + sizeof(ham_real) - 1) / sizeof(ham_real)))
#define HAM_ARRAYS(ARRAY, nstate, nparam, nfunction, ncontact, order, series) \
    ARRAY(x, 2L * (nstate))                                                   \
    ARRAY(own_series, (series) + HAM_REALS_FOR(HAM_CACHE_LINE, char) - 1)     \
    ARRAY(own_polynomials, 3L * ((order) + 1))                                \
    ARRAY(before, nstate)                                                     \
    ARRAY(par_in_force, nparam)                                               \
    ARRAY(mode, HAM_MOST_MODES(nfunction, ncontact))                          \
    ARRAY(state.scratch, 4L * (nstate) + (nfunction))                         \
    ARRAY(state.trial_mode, HAM_MOST_MODES(nfunction, ncontact))              \
    ARRAY(step.base, 2L * (nstate))                                           \
    ARRAY(step.noise, (nstate) + (nfunction) + (ncontact))                    \
    ARRAY(step.values, nfunction)                                             \
    ARRAY(step.ranges, nfunction)                                             \
    ARRAY(functions, HAM_REALS_FOR(nfunction, ham_function_state))            \
    ARRAY(zeno.of, HAM_REALS_FOR(nfunction, ham_intervals))                   \
    ARRAY(clocks, HAM_REALS_FOR(nfunction, ham_clock))                        \
    ARRAY(queue.events, HAM_REALS_FOR((nfunction) + 1, ham_event))            \
    ARRAY(is_blamed, HAM_REALS_FOR(nfunction, char))                          \
    ARRAY(contacts.state, HAM_REALS_FOR(nfunction, char))                     \
    ARRAY(contacts.is_reported, HAM_REALS_FOR(nfunction, char))               \
    ARRAY(contacts.is_known, ncontact)                                        \
    ARRAY(contacts.forces, ncontact)                                          \
    ARRAY(contacts.probe, ncontact)                                           \
    ARRAY(contacts.accelerations, 2L * (ncontact))                            \
    ARRAY(contacts.projector, 1L * (ncontact) * (ncontact))                   \
    ARRAY(contacts.lcp.matrix, 1L * (ncontact) * (ncontact))                  \
    ARRAY(contacts.lcp.factor, 1L * (ncontact) * (ncontact))                  \
    ARRAY(contacts.lcp.role, ncontact)                                        \
    ARRAY(contacts.lcp.offset, ncontact)                                      \
    ARRAY(contacts.lcp.rounding, ncontact)                                    \
    ARRAY(contacts.lcp.z, ncontact)                                           \
    ARRAY(contacts.lcp.first, ncontact)                                       \
    ARRAY(contacts.lcp.ray, ncontact)
#define HAM_ADD_LENGTH(member, length) +(length) /* NOLINT(bugprone-macro-parentheses): one term of a sum */

#endif
