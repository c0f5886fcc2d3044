/* Impacts on the walls that have a contact law. */
#ifndef HAM_IMPACT_H
#define HAM_IMPACT_H

#include "contact/delassus.h"
#include "contact/law.h"

/* Members of ham_impact_law. */
HAM_INTERNAL ham_impulse ham_impact_solve(ham_contact_set *set, const ham_state *state,
                                          ham_function_state *functions, int first, int plastic,
                                          ham_queue *queue);
HAM_INTERNAL int ham_impact_fades(ham_contact_set *set, const ham_state *state, const ham_step *step,
                                  ham_function_state *functions, const ham_zeno *zeno);
HAM_INTERNAL int ham_impact_can_give_way(ham_contact_set *set, const ham_state *state,
                                         const ham_function_state *functions, const ham_zeno *zeno, int wall);

/* Before the impact that ends faint bounces: it is to throw no loaded wall open. */
HAM_INTERNAL void ham_impact_keep_held(const ham_contact_set *set, const ham_state *state,
                                       ham_function_state *functions);
/* The impacts on this wall have accumulated. Closes the walls that took part. */
HAM_INTERNAL void ham_impact_end_sequence(ham_contact_set *set, const ham_state *state,
                                          ham_function_state *functions, const ham_zeno *zeno, int wall);

/* ---- The stages of an impact, which friction shares ---- */

/* The first contact that is closing and takes an impulse, or -1. */
HAM_INTERNAL int ham_impact_first(const ham_contact_set *set, const ham_state *state,
                                  const ham_function_state *functions, int plastic);
/* Makes the walls that take part basic and the rest absent, and returns their number. */
HAM_INTERNAL int ham_impact_choose(ham_contact_set *set, const ham_state *state,
                                   const ham_function_state *functions, int plastic);
/* Gives them their offsets. */
HAM_INTERNAL void ham_impact_pose(ham_contact_set *set, const ham_state *state,
                                  const ham_function_state *functions, int plastic);
/* The others read the solution. */
HAM_INTERNAL void ham_impact_widen_roundings(const ham_contact_set *set, const ham_state *state,
                                             ham_function_state *functions);
/* Queues one impact for each surface that is struck. Returns the number of walls and corners that are. */
HAM_INTERNAL int ham_impact_queue(const ham_contact_set *set, const ham_state *state,
                                  const ham_function_state *functions, ham_queue *queue);

/* Leaves the state after the impact in the working space. */
static inline void ham_impact_apply(ham_contact_set *set, const ham_state *state)
{
    ham_copy(state->scratch, ham_delassus_respond(set, state, &state->at, set->lcp.z),
             ham_model_of(state)->nstate);
    ham_add(state->scratch, state->at.x, 1, ham_model_of(state)->nstate);
}

#endif
