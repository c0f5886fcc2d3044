/* What the files of the law of friction share: its state, and its problem at a point.
 *
 * Each component of a slip is a row of the contacts' problem, after the walls. To the Delassus matrix it is a
 * wall with no gap, whose rate is the slip. */
#ifndef HAM_ROUGH_H
#define HAM_ROUGH_H

#include "contact/delassus.h"
#include "contact/law.h"
#include "numeric/coulomb.h"

/* A friction is idle while it has no bound: its wall bears no load, or its coefficient is 0. */
typedef enum { HAM_IDLE, HAM_SLIDING, HAM_STICKING } ham_regime;

/* One friction. The regime and the direction are those of the last step that was planned. */
typedef struct {
    unsigned char regime;
    unsigned char starts;      /* it slides from rest; with a bias, until its slip is beyond rounding */
    unsigned char goes_on;     /* it slides on, even where its slip is within rounding */
    unsigned char is_nascent;  /* its slip grows from rest, so the greatest so far is no scale for it */
    unsigned char bears;       /* its bound is not 0 throughout the step */
    unsigned char is_reported; /* the caller knows it to stick */
    ham_real direction[2];
    ham_real bias, spin, start, push, age; /* see contact/slip_plane.c */
    ham_real slip[2], rounding;
    ham_real least_rounding; /* that of the greatest slip so far */
} ham_slip;

struct ham_friction_state {
    unsigned char is_chosen;   /* the regimes are those of the present, and not of the step before */
    unsigned char is_fleeting; /* they last only until a rounding error is outgrown */
    unsigned char
        is_at_bound; /* a force that sticks is about to reach its bound, so that sticking may not last */
    unsigned char was_plastic; /* the last impact */
    unsigned met;              /* HAM_MET flags */
    int met_where[HAM_MET_KINDS - HAM_MET_BY_RUN];
    ham_real unit;       /* of time, in the last step */
    ham_real short_time; /* the sum of the steps since the run last got anywhere */
    long short_steps;    /* their number */
};

/* Pointers into the store. */
typedef struct {
    ham_contact_set *set;
    const ham_state *state;
    struct ham_friction_state *own;
    ham_slip *slips;
    unsigned char *was_loaded; /* by wall, in the last step that was planned */
    ham_real *polynomials;
    ham_coulomb problem;
} ham_rough;

HAM_INTERNAL ham_rough ham_rough_of(ham_contact_set *set, const ham_state *state);

HAM_FOLDED const ham_frictions *ham_frictions_of(const ham_rough *rough)
{
    return ham_model_of(rough->state)->contacts->frictions;
}

static inline struct ham_friction_state *ham_rough_state(const ham_contact_set *set)
{
    return (struct ham_friction_state *)(set->lcp.ray + set->count);
}

/* The first of its arrays, which is all that the jets need. */
static inline unsigned char *ham_rough_marks(const ham_contact_set *set)
{
    return (unsigned char *)((ham_real *)ham_rough_state(set) + HAM_FRICTION_REALS);
}

/* For a run that is new, or has turned round. */
HAM_INTERNAL void ham_rough_clear(const ham_rough *rough);

/* The event function whose series is this row of a slip. That of the coefficient follows the last. */
static inline int ham_slip_function(const ham_rough *rough, int friction, int row)
{
    return ham_wall_of(rough->state, ham_frictions_of(rough)->each[friction].row) + row;
}

/* Frictions in a plane can give way only in directions that agree. At the very bound, rounding would choose
 * those. So their static bounds are raised by this share, and sliding begins clearly. */
static inline ham_real ham_rough_grip(const ham_rough *rough, const ham_cone *cone)
{
    return ham_cone_rows(cone) == 2 && ham_frictions_of(rough)->count > 1 ? HAM_CLEAR_BREAK : 0;
}

/* Is it a statement, or is its wall held? */
static inline int ham_friction_is_present(const ham_rough *rough, int friction)
{
    const int normal = ham_frictions_of(rough)->each[friction].normal;
    return normal < 0 || ham_is_held(rough->set->state[ham_wall_of(rough->state, normal)]);
}

/* Readies the cone of a friction with this role. `direction` is that of its sliding, or NULL if that is for
 * the solver to find. Returns its coefficients, of which it takes the kinetic one. */
HAM_INTERNAL ham_friction_coefficients ham_rough_pose_cone(const ham_rough *rough, int friction,
                                                           const ham_point *at, int role,
                                                           const ham_real *direction);
/* Once all rows have their roles. */
HAM_INTERNAL void ham_rough_find_matrix(const ham_rough *rough, const ham_point *at);
/* The same, and the free accelerations become the offset. */
HAM_INTERNAL void ham_rough_pose_forces(const ham_rough *rough, const ham_point *at);
/* Gives the rows the regimes of the last step that was planned. Returns whether any has a force. */
HAM_INTERNAL int ham_rough_recall(const ham_rough *rough, const ham_point *at);

HAM_INTERNAL void ham_rough_meet(const ham_rough *rough, unsigned flag, int function);

#endif
