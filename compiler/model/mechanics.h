/* The mechanics: fills in the derived fields of a system. Lowering calls the stages in this order. Those that
 * return false have reported why. */
#ifndef MODEL_MECHANICS_H
#define MODEL_MECHANICS_H

#include "model/system.h"

/* Stage 0, for attitudes, as soon as the symbols exist. `quaternion` is w, x, y, z; rows and columns count
 * from 0. */
const expr *mechanics_rotation_entry(expr_pool *pool, const expr *const *quaternion, int row, int column);
void mechanics_quaternion_rate(expr_pool *pool, const expr *const *quaternion,
                               const expr *const *angular_velocity, bool is_spatial, const expr **rate);

/* Stage 1 needs the parameters, the ordered state with its forces, the generator, a Poisson form's bracket, a
 * vector field's flow (NULL counts as 0), attitudes and constraints. It derives the flow, the energy, the
 * reactions of free motion, the invariants and the projection. */
bool mechanics_derive_flow(hybrid_system *system, diagnostics *report);

/* After that, given the frictions as written: what their forces do to the state. */
bool mechanics_derive_friction(hybrid_system *system, diagnostics *report);
/* What the forces of the `friction` statements add to the rate of f, and to a reaction. */
const expr *mechanics_rate_by_friction(const hybrid_system *system, const expr *f);
const expr *mechanics_reaction_by_friction(const hybrid_system *system, const variable *moved);
bool mechanics_friction_changes_reaction(const hybrid_system *system, const variable *moved); /* or may */

/* Stage 2, for each symmetry, given its components: the lift and the momentum. */
bool mechanics_lift(hybrid_system *system, symmetry *field, diagnostics *report);

/* Stage 3, once all surfaces stand as written: their speeds, contact laws and the maps of `restitution`. */
bool mechanics_derive_impacts(hybrid_system *system, diagnostics *report);

/* The change of the state by a unit impulse on a wall with this gap. `reaction` may be NULL. */
const expr **mechanics_response_to_gap(const hybrid_system *system, const expr *gap, const expr **reaction);

#endif
