/* The walls in the slots of a crowd, as the functions of a model. */
#ifndef HAM_SLOTS_H
#define HAM_SLOTS_H

#include "crowd/store.h"

/* Members of ham_model and ham_contacts. */
HAM_INTERNAL void ham_slots_evaluate(int slot, const ham_point *at, ham_sized *value, ham_sized *rate);
HAM_INTERNAL void ham_slots_map(int slot, const ham_point *at, ham_real *x_after);
HAM_INTERNAL int ham_slots_guard(int slot, const ham_point *at, int direction);
HAM_INTERNAL ham_real ham_slots_restitution(int slot, const ham_point *at);
HAM_INTERNAL void ham_slots_respond(const ham_point *at, const ham_real *impulse, ham_real *velocity_jump,
                                    ham_real *position_correction, ham_real *rate_jump);
HAM_INTERNAL void ham_slots_accelerate(const ham_point *at, ham_sized *accelerations);

/* Adds, for each coordinate, the size of the terms in what this force of a slot does to it. */
HAM_INTERNAL void ham_slots_weigh(const ham_point *at, int slot, ham_real force, ham_real *sizes);
/* How far a gap moves if each coordinate moves by its scale, or by 1 if that is NULL, whatever the signs. */
HAM_INTERNAL ham_real ham_slots_spread(const ham_point *at, int slot, const ham_real *scales);

/* The slots or the constants have changed. */
static inline void ham_slots_forget(const ham_crowd_store *store)
{
    store->forces->has_gradients = 0;
}

#endif
