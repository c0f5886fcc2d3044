/* What follows from the laws of a system's walls, once the mechanics has derived them. No verdict rests on
 * it. */
#ifndef MODEL_WALLS_H
#define MODEL_WALLS_H

#include "model/system.h"

/* After mechanics_derive_impacts, which returned `has_impacts`: the laws of lasting contact, and warnings
 * about the surfaces. False after an error. */
bool walls_derive_contact(hybrid_system *system, bool has_impacts, diagnostics *report);
/* For outputs: state[index].reaction with the share that the contact forces add to it. */
const expr *walls_reaction_in_contact(hybrid_system *system, int index);

/* By state variable: what a unit impulse on the wall adds. */
const expr **walls_response(const hybrid_system *system, const surface *wall);

/* The same motion with other surfaces: a wall for each variable of the configuration, whose gap is that
 * variable. The force of any wall is a sum of the forces of these. It has no rank probe if its mass matrix is
 * proved constant. It shares the system's pool. */
const hybrid_system *walls_as_coordinates(const hybrid_system *system);

#endif
