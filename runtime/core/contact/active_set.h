/* The transitions between the states of a contact. */
#ifndef HAM_ACTIVE_SET_H
#define HAM_ACTIVE_SET_H

#include "event/functions.h"

typedef enum {
    HAM_SEPARATES,  /* it has a gap, or moves off */
    HAM_APPROACHES, /* it has no gap, and moves into the wall; an impulse will follow */
    HAM_TOUCHES,    /* it has neither a gap nor a normal velocity */
    HAM_TAKES_LOAD,
    HAM_SHEDS_LOAD,
    HAM_DEPARTS, /* the series of its gap opens */
    HAM_CONTACT_INPUTS
} ham_contact_input;

/* The next state, or HAM_CONTACT_STATES if that cannot happen in this one. */
HAM_INTERNAL ham_contact_state ham_contact_transition(ham_contact_state state, ham_contact_input input);
HAM_INTERNAL void ham_contact_apply(ham_contact_set *set, int function, ham_contact_input input);
/* Loads the walls that are basic in the set's problem, and no others. */
HAM_INTERNAL void ham_contact_load_basic(ham_contact_set *set, const ham_state *state);
/* Does a loaded wall's force, or a closed one's gap, turn negative at once? */
HAM_INTERNAL int ham_contact_is_broken(const ham_contact_set *set, const ham_state *state,
                                       const ham_step *step, int contact);
/* Lowers the limit to where a loaded wall's force, or a closed one's gap, turns negative. A wall whose gap
 * opens departs. */
HAM_INTERNAL void ham_contact_follow(ham_contact_set *set, const ham_state *state, const ham_step *step,
                                     int contact, ham_limit *limit);

#endif
