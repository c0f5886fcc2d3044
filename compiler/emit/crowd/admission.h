/* Which models are crowds. */
#ifndef EMIT_CROWD_ADMISSION_H
#define EMIT_CROWD_ADMISSION_H

#include "emit/crowd/families.h"
#include "emit/emit.h"

/* If the model is one, finds its families and the plan of its motion. */
bool crowd_admits(const hybrid_system *system, wall_families *found, plan *motion, crowd_obstacle *obstacle);

#endif
