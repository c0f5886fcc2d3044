/* The quotients of a system's motion that are 0/0 somewhere, and have a limit there. */
#ifndef MODEL_QUOTIENTS_H
#define MODEL_QUOTIENTS_H

#include "expr/removable.h"
#include "model/system.h"

/* For the flow, the surfaces and the friction, and what is derived from them. The caller destroys it. */
remover *system_remover(const hybrid_system *system);

#endif
