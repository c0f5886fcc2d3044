/* Contact with any number of walls, friction, and sliding along switches, as the phase machine sees them. A
 * wall is held while it is closed or loaded, and a switch while the motion slides along it. Corners count as
 * walls, but for the caller they are part of the wall that they belong to. */
#ifndef HAM_LAW_H
#define HAM_LAW_H

#include "event/functions.h"

/* What has happened since the walls were last classified. */
typedef enum {
    HAM_AFTER_MOTION, /* a step, or a jump of the state */
    HAM_AFTER_KINK, /* a mode has flipped, so a held wall with a normal velocity is another piece of itself */
    HAM_AFTER_TURN  /* the run is new, or has turned round */
} ham_contact_cause;

typedef enum {
    HAM_OWN_MAP,       /* one wall needs it, and its own map gives it */
    HAM_JOINT_IMPULSE, /* the state after it is in the working space, and its impacts are in the queue */
    HAM_NO_SOLUTION
} ham_impulse_kind;

typedef struct {
    ham_impulse_kind kind;
    int wall;   /* the first that is closing */
    int struck; /* walls and corners, by a joint impulse */
} ham_impulse;

typedef struct {
    ham_status status; /* a failure if no forces fit */
    int kink;          /* the function at fault; or with HAM_OK, a switch that must be flipped first; or -1 */
} ham_choice;

/* Puts dx, the tangent's own, on the rows that are held, and readies `solve_forces`. */
typedef void ham_tangent_projection(ham_contact_set *set, const ham_state *state, const ham_point *at,
                                    const ham_tangent *along, ham_real *dx);

struct ham_impact_law {
    /* The next impact at this instant. `first` is the first contact that needs one. If it is `plastic`, it
     * leaves no wall closing. */
    ham_impulse (*impact)(ham_contact_set *set, const ham_state *state, ham_function_state *functions,
                          int first, int plastic, ham_queue *queue);

    /* The rest is NULL for a lone wall. */

    /* Are all the walls that are closing struck so faintly that a plastic impact can stand for the rest of
     * their bounces? If so, the set waits for as long as those would have taken. `step` has led here. */
    int (*fades)(ham_contact_set *set, const ham_state *state, const ham_step *step,
                 ham_function_state *functions, const ham_zeno *zeno);
    /* For impacts on this wall that converge slowly. Returns 0 if the walls that take part squeeze a body. */
    int (*can_give_way)(ham_contact_set *set, const ham_state *state, const ham_function_state *functions,
                        const ham_zeno *zeno, int wall);
    /* Before each impact, and where no impulses or forces were found. Returns 1 if the walls were a trap, and
     * have made way. */
    int (*open_cusp)(ham_contact_set *set, const ham_state *state, ham_function_state *functions,
                     int has_failed);
    /* Solves the set's problem, in which only walls take part. Returns 0 if it has no solution. */
    int (*solve)(ham_contact_set *set, const ham_state *state);
};

struct ham_contact_law {
    /* After the event functions have been read: closes and opens walls accordingly. `step` is the one that
     * has just ended, or NULL. */
    void (*classify)(ham_contact_set *set, const ham_state *state, const ham_function_state *functions,
                     ham_contact_cause cause, const ham_step *step);
    /* Moves x, which is the present state, onto the held walls, with no velocity off them. Returns whether it
     * was so far off that their curvature showed. */
    int (*project)(ham_contact_set *set, const ham_state *state, ham_real *x);
    /* After that, at an instant: brings the walls' values up to date. Returns whether the state is on all
     * that are held. */
    int (*check)(const ham_contact_set *set, const ham_state *state, const ham_step *step,
                 ham_function_state *functions);
    /* Chooses the loaded walls and the sliding switches for the next series. Friction sets its modes. */
    ham_choice (*choose_loaded)(ham_contact_set *set, const ham_state *state, ham_function_state *functions,
                                ham_real *mode);
    ham_force_solver *solve_forces; /* for that series; its context is the set */
    /* Checks that choice against the series. Returns 0 if it has changed. Otherwise it lowers the limit to
     * the first lift-off. `plans` counts the series of this instant. */
    int (*review)(ham_contact_set *set, const ham_state *state, const ham_step *step, int plans,
                  ham_limit *limit);
    /* Queues the contacts and lift-offs that the caller does not know of. */
    void (*report)(ham_contact_set *set, const ham_state *state, ham_queue *queue);
    /* The forces of least norm at a point: on the held walls, or on those that the caller knows of. */
    const ham_real *(*forces)(ham_contact_set *set, const ham_state *state, const ham_point *at,
                              int as_reported);
    ham_tangent_projection *project_tangent; /* with switches; else NULL */
};

/* The state, the parameters or a mode have changed. */
static inline void ham_contacts_forget(ham_contact_set *set, int has_new_parameters)
{
    set->has_forces = 0;
    if (has_new_parameters)
        set->knows_matrix = 0;
}

static inline void ham_contacts_wait(ham_contact_set *set, ham_real duration)
{
    set->wait = duration < set->wait * (1 - HAM_SUM_ROUNDING) ? set->wait - duration : 0;
}

#endif
