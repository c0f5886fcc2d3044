/* Redundant forces can be shifted without a change of any basic w. This finds those that are furthest from
 * their bounds. */
#ifndef HAM_ROOM_H
#define HAM_ROOM_H

#include "numeric/regimes.h"

/* With the factor of the present regimes, which is lost. z must be near to a solution. It is moved well
 * inside the bounds of all basic rows, or where it breaks them least. `size` is that of the forces, each
 * times the root of its scale. */
HAM_INTERNAL void ham_room_centre(const ham_coulomb *problem, ham_real size);

#endif
