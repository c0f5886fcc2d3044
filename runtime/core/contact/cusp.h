/* The cusp between curved walls that touch each other. */
#ifndef HAM_CUSP_H
#define HAM_CUSP_H

#include "event/functions.h"

/* A member of ham_impact_law. */
HAM_INTERNAL int ham_cusp_open(ham_contact_set *set, const ham_state *state, ham_function_state *functions,
                               int has_failed);
/* Without friction, is there no impulse that stops the walls within rounding from closing? It uses the set's
 * problem. */
HAM_INTERNAL int ham_cusp_is_trap(ham_contact_set *set, const ham_state *state,
                                  const ham_function_state *functions);
/* Friction can stop a body between walls at any angle, even one that is rounding. Are the impulses just
 * solved great enough for that, between walls that would make way? */
HAM_INTERNAL int ham_cusp_may_be_jammed(const ham_contact_set *set, const ham_state *state,
                                        const ham_function_state *functions);

#endif
