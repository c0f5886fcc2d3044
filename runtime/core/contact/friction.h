/* The members of ham_coulomb_friction that have files of their own. */
#ifndef HAM_FRICTION_H
#define HAM_FRICTION_H

#include "contact/rough.h"

/* contact/friction_choice.c */
HAM_INTERNAL ham_choice ham_friction_choose(ham_contact_set *set, const ham_state *state,
                                            ham_function_state *functions, ham_real *mode);
HAM_INTERNAL const ham_real *ham_friction_forces(ham_contact_set *set, const ham_state *state,
                                                 const ham_point *at, int as_reported);

/* contact/friction_review.c */
HAM_INTERNAL int ham_friction_review(ham_contact_set *set, const ham_state *state, const ham_step *step,
                                     int plans, ham_limit *limit);
/* A member of ham_plane_law. */
HAM_INTERNAL void ham_friction_follow_in_plane(const ham_rough *rough, const ham_cone *cone,
                                               const ham_step *step, int function, ham_limit *limit);

/* contact/friction_impact.c */
/* A member of ham_rough_impacts. */
HAM_INTERNAL int ham_friction_solve_smooth(ham_contact_set *set, const ham_state *state);
/* Leaves the impulses of the present impact in the problem, with its factor. Returns 0 if there are none. */
HAM_INTERNAL int ham_friction_solve_impulses(const ham_rough *rough, const ham_function_state *functions,
                                             int plastic);

#endif
