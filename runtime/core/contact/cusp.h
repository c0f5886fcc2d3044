/* The cusp between curved walls that touch each other. */
#ifndef HAM_CUSP_H
#define HAM_CUSP_H

#include "event/functions.h"

/* A member of ham_impact_law. */
HAM_INTERNAL int ham_cusp_open(ham_contact_set *set, const ham_state *state, ham_function_state *functions);

#endif
