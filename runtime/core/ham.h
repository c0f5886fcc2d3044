/* The runtime's interface: C99 and libm, with no heap, no globals and no I/O. */
#ifndef HAM_H
#define HAM_H

#include "ham_sim.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    HAM_OK = 0,
    HAM_EVENT = 1,
    HAM_PAUSED = 2,
    HAM_NEEDS_SERIES = 3,   /* only from ham_sim_advance_in_lane */
    HAM_E_STOPPED = -1,     /* a map said `stop`; the run is over, and nothing is wrong */
    HAM_E_START = -2,       /* the start is not finite, behind a wall, off a constraint or outside a domain */
    HAM_E_BLOW_UP = -3,     /* the solution or its derivatives grow without bound */
    HAM_E_DOMAIN = -4,      /* the motion leaves the domain of a function */
    HAM_E_ZENO = -5,        /* impacts accumulate, and no contact law goes on from there */
    HAM_E_STICKS = -6,      /* the motion would stick to a kink, with no unique way to slide along it */
    HAM_E_MAP = -7,         /* a map breaks a constraint, passes a wall or leaves its own wall closing */
    HAM_E_BACKWARD = -8,    /* a map or a wall was reached backwards in time */
    HAM_E_RANK = -9,        /* the mass matrix or the constraints lose rank, or cannot be kept */
    HAM_E_UNRESOLVED = -10, /* a crossing, an impact or a contact could not be decided */
    HAM_E_GRAZING = -11,    /* with tangents: a grazing impact has no Jacobian */
    HAM_E_JOINT = -12,      /* with tangents: nor has a joint impact */
    HAM_E_SQUEEZED = -13,   /* walls close in on a body that cannot give way */
    HAM_E_MODE = -14,       /* a map takes a discrete variable outside a table, or off its named values */
    HAM_E_PAINLEVE = -15,   /* no contact forces obey the law of friction */
    HAM_E_FRICTION = -16,   /* a bound of friction is negative, or the static one is below the kinetic one */
    HAM_E_STIFF = -17,      /* a root drains its argument so fast that the steps get nowhere */
    HAM_E_STALLED = -18     /* with friction, the steps have become too short to get anywhere */
} ham_status;

/* What a run met that its user should hear of, once. */
enum {
    HAM_MET_BROKEN_GIVEN = 1,
    HAM_MET_JOINT_IMPACT = 2,
    HAM_MET_CONTACT = 4,
    HAM_MET_BROKEN_ASSUMPTION = 8,
    HAM_MET_START_ON_SURFACE = 16, /* whose map did not fire there */
    HAM_MET_ENERGY_GAIN = 32,      /* in an impact with friction */
    HAM_MET_AMBIGUITY = 64         /* friction allowed several accelerations */
};

/* The reals of store for a model of these sizes. `series` and `order` are the greatest among its jets
 * without a tangent. A store is fastest on a multiple of 64 bytes. To copy a run, copy the ham_sim and its
 * store, and point the copy's `store` at the new one; with tangents, do the same for `tangent_store`. */
#define HAM_STORE_SIZE(nstate, nparam, nfunction, ncontact, order, series) \
    (0 HAM_ARRAYS(HAM_ADD_LENGTH, nstate, nparam, nfunction, ncontact, order, series))
/* Frictions need so many more. `ncontact` counts their rows too. */
#define HAM_FRICTION_SIZE(nfriction, ncontact, order) \
    (HAM_FRICTION_REALS * ((nfriction) + 1L) + 5L * (ncontact) + 14L * ((order) + 1))
long ham_store_size(const ham_model *model);

/* The run keeps reading `par`, which must outlive it and may be changed between calls. */
ham_status ham_sim_start(ham_sim *sim, const ham_model *model, ham_real *store, ham_real t, const ham_real *x,
                         const ham_real *par);
void ham_sim_set_tolerance(ham_sim *sim, ham_real tolerance);
/* 1 or -1. Advancing to the present time has no direction of its own and keeps the last one, at first 1. */
void ham_sim_set_direction(ham_sim *sim, int direction);

/* Advances towards t_end, in either direction, by at most max_steps steps (0: no limit). Returns HAM_EVENT
 * once for each event up to t_end or within rounding of it, then HAM_OK; HAM_PAUSED when the steps are used
 * up; or a failure, with the last good state. Where it is asked to stop never changes the trajectory. */
ham_status ham_sim_advance(ham_sim *sim, ham_real t_end, long max_steps);

ham_real ham_sim_time(const ham_sim *sim);
const ham_real *ham_sim_state(const ham_sim *sim);
const ham_point *ham_sim_point(ham_sim *sim); /* the present, as the model's functions take it */
void ham_sim_quantities(ham_sim *sim, ham_real *values);
ham_real ham_sim_force(ham_sim *sim, int surface); /* 0 unless the wall is in contact */
/* The forces of all frictions, in the order written, with two entries for one in a plane. */
void ham_sim_friction(ham_sim *sim, ham_real *forces);
int ham_sim_is_in_contact(const ham_sim *sim);
long ham_sim_steps(const ham_sim *sim);
ham_real ham_sim_last_step(const ham_sim *sim); /* its duration */

/* After HAM_EVENT: the event, and the state and quantities just before it. */
ham_event ham_sim_event(const ham_sim *sim);
const ham_real *ham_sim_state_before(const ham_sim *sim);
void ham_sim_quantities_before(ham_sim *sim, ham_real *values);

/* The HAM_MET flags so far; and for one of them, the surface or assumption that first raised it. */
unsigned ham_sim_met(const ham_sim *sim);
int ham_sim_met_where(const ham_sim *sim, unsigned flag);
/* After a failure: does this event function have a part in it? */
int ham_sim_blames(const ham_sim *sim, int function);

/* Tangents: derivatives of the state by whatever the caller seeds them with, through impacts and contact.
 * They need a model with `variations`, and never change the trajectory. Here `order` and `series` are the
 * greatest among the jets with a tangent. */
#define HAM_TANGENTS_SIZE(count, nstate, nparam, order, series) \
    ((count) * ((nstate) * ((order) + 4L) + (nparam) + 5) + 3L * (nstate) + 16 + (series))
long ham_tangents_size(const ham_model *model, int count);

/* Sets `count` tangents at the present time: at the start, or later to replace them. `dx` has a row of nstate
 * for each, or is NULL for the identity followed by zeros; `dpar` has a row of nparam for each, or is NULL
 * for zeros. Both are copied. Returns HAM_E_START if the model has no variations, or count < 1. */
ham_status ham_sim_set_tangents(ham_sim *sim, ham_real *store, int count, const ham_real *dx,
                                const ham_real *dpar);
/* The tangents at the present time, a row of nstate for each: the transpose of the Jacobian. */
const ham_real *ham_sim_tangents(ham_sim *sim);
/* After HAM_EVENT, with the event held instead of the time, as a Poincare map needs: for each tangent, the
 * derivative of the event's time, and a row of nstate for the state just after it. `dx` may be NULL. For the
 * end of an accumulation, the time is its limit. Where there is no derivative, they are NaN. */
void ham_sim_event_tangents(ham_sim *sim, ham_real *dt, ham_real *dx);
/* After HAM_OK: the derivative of the state by the time. Unlike the model's `rhs`, it counts contact. */
void ham_sim_rate(ham_sim *sim, ham_real *dxdt);

/* Another way of stepping for the free motion, set before the first advance. Its polynomials are interpolants
 * over one step, whose length `expand` returns; they are taken on trust. It gets `context` in its request. */
long ham_method_size(const ham_jets *method);
void ham_sim_set_method(ham_sim *sim, const ham_jets *method, void *context, ham_real *store);
/* For its `expand`: was the last series followed to its end, with no jump and no contact since? */
int ham_sim_continues(const ham_sim *sim);

/* For many runs in vector lanes. This is ham_sim_advance, but where that would expand the model's own jets
 * it returns HAM_NEEDS_SERIES. The caller then fills sim->series for sim->request as `expand` would, hands
 * its result to ham_sim_supply, and calls this again. */
ham_status ham_sim_advance_in_lane(ham_sim *sim, ham_real t_end);
void ham_sim_supply(ham_sim *sim, ham_real reach);

const char *ham_status_text(ham_status status);
const char *ham_event_name(ham_event_kind kind); /* as in the events file */

#ifdef __cplusplus
}
#endif

#endif
