/* What the files of the mechanics share. */
#ifndef MODEL_MECHANICS_PARTS_H
#define MODEL_MECHANICS_PARTS_H

#include "model/mechanics.h"
#include "model/mechanics/implicit.h"

/* For the canonical and Lagrangian forms. The state is the configuration, then `count` rates from `first` on,
 * then the rest. The rates are the momenta, or the velocities and then the angular velocities. Arrays here
 * are by rate. */
typedef struct mechanics {
    int first, count;
    const expr **rates;      /* their symbols */
    const expr **momenta;    /* dL/dv, or the momenta themselves */
    const expr **kinematics; /* Lagrangian, by state variable: how the velocities move the configuration */
    sparse_row *mass;        /* the Hessian of L by the velocities, or that of H, made when needed */
    sparse_row *rows;        /* by constraint: S */
    implicit_system block;
    const expr **contact_reaction; /* what the contact forces add to the reactions, or NULL */
} mechanics;

/* ---- kinematics.c ---- */

/* The derivatives of f by the rates. */
sparse_row rate_gradient(const hybrid_system *system, const expr *f);
sparse_row *rate_hessian(const hybrid_system *system, const expr *const *gradient);
bool holds_rates(const hybrid_system *system, const expr *f);
/* The derivatives of f along the motions of the configuration at each unit velocity, the rates held fixed. */
const expr **configuration_gradient(const hybrid_system *system, const expr *f);
/* The field on the state that moves the configuration at these velocities, and nothing else. */
const expr **configuration_field(const hybrid_system *system, const expr *const *velocities);
/* The field on the state that changes the rates by these amounts, and nothing else. */
const expr **rate_field(const hybrid_system *system, const expr *const *changes);
/* Lagrangian form: the time derivative of f without the terms in the accelerations. */
const expr *kinematic_rate(const hybrid_system *system, const expr *f);
/* Adds, for each attitude, a x b if it is spatial and b x a if not, to `sum`. */
void add_turning(const hybrid_system *system, const expr *const *a, const expr *const *b, const expr **sum);

/* ---- impact.c, friction.c ---- */

bool has_kink_in_rates(const hybrid_system *system, const expr *f);
/* What the model lacks for any law of contact, or NULL; and what one wall lacks. */
const char *contact_objection(hybrid_system *system);
const char *gap_objection(const hybrid_system *system, const surface *wall);
/* The change of the state by a generalised impulse. `reaction` may be NULL. */
const expr **response_to(const hybrid_system *system, const expr *const *impulse, const expr **reaction);
/* The derivatives of a slip by the velocities. */
const expr **slip_gradient(const hybrid_system *system, const expr *slip);
const expr *friction_power(expr_pool *pool, const friction *each,
                           const expr *const *force); /* times the slip */

/* ---- The stages of the Lagrangian form ---- */

bool derive_constraints(hybrid_system *system, diagnostics *report);     /* constraints.c */
void derive_invariants(hybrid_system *system);                           /* invariants.c */
void derive_drift_control(hybrid_system *system);                        /* projection.c */
bool derive_lagrangian_flow(hybrid_system *system, diagnostics *report); /* lagrange.c */

const expr *sparse_at(expr_pool *pool, sparse_row row, int column);        /* projection.c */
const expr *norm_error(const hybrid_system *system, const attitude *body); /* |quaternion|^2 - 1 */
/* The map that adds these to the state. */
assignment_list map_of_changes(hybrid_system *system, const expr *const *changes);

bool is_proved_zero(const hybrid_system *system, const expr *f); /* by the kernel; constraints.c */

/* ---- poisson_walls.c ---- */

bool is_constant_along(const hybrid_system *system, const expr *f, const expr *const *field);
bool is_polynomial_along(const hybrid_system *system, const expr *f, const expr *const *field);
const char *derive_curved_map(hybrid_system *system,
                              surface *wall); /* returns what the wall lacks, or NULL */

/* ---- regularity.c, continuity.c and friction_faults.c: faults of a model ---- */

bool check_flow_exists(const hybrid_system *system, diagnostics *report);
bool check_continuity(const hybrid_system *system, diagnostics *report);
bool check_block_sizes(const hybrid_system *system, diagnostics *report);
bool check_regularity(const hybrid_system *system, diagnostics *report);
bool check_agreement(const hybrid_system *system, diagnostics *report);
bool check_slip_moves(const hybrid_system *system, const friction *each, diagnostics *report);
bool check_friction_bounds(const hybrid_system *system, diagnostics *report);
bool is_positive_definite(const hybrid_system *system);

#endif
