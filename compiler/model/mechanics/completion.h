/* The velocities that a start leaves out. */
#ifndef MODEL_MECHANICS_COMPLETION_H
#define MODEL_MECHANICS_COMPLETION_H

#include "model/system.h"

/* The state with the velocities that are not given solved from the constraints, as expressions in the
 * state before. `is_given` has a condition for each state variable. A velocity that no constraint holds
 * stays. */
const expr **mechanics_complete_velocities(const hybrid_system *system, const expr *const *is_given);
/* The same, for numbers of double or single precision. A change that is only the rounding of the other
 * velocities is left out, or a foot that stands on a wall would seem to move. Its derivatives are of no use.
 */
const expr **mechanics_rounded_velocities(const hybrid_system *system, const expr *const *is_given,
                                          bool single);

#endif
