/* The Delassus matrix: the response of the walls' rates to their impulses, which is also that of their
 * accelerations to their forces. It is the matrix of every complementarity problem here. */
#ifndef HAM_DELASSUS_H
#define HAM_DELASSUS_H

#include "event/functions.h"
#include "numeric/lcp.h"

HAM_FOLDED int ham_wall_of(const ham_state *state, int contact)
{
    return ham_model_of(state)->contacts->functions[contact];
}

HAM_COMMON ham_real ham_delassus_diagonal(const ham_contact_set *set, int contact)
{
    return set->lcp.matrix[(long)contact * ham_lcp_rows(&set->lcp) + contact];
}

/* What only a problem of several rows needs. */
struct ham_pivoting_law {
    int (*solve)(const ham_lcp *lcp);
    int (*enter)(const ham_lcp *lcp, int row);
    void (*share)(const ham_lcp *lcp, ham_real *projector);
};

/* Where the walls of the problem just solved are redundant, shares the forces among them with the least norm.
 */
static inline void ham_delassus_share(ham_contact_set *set, const ham_state *state)
{
    if (ham_model_of(state)->contacts->pivoting)
        ham_model_of(state)->contacts->pivoting->share(&set->lcp, set->projector);
}

/* The greatest z, each times the root of its diagonal entry. The rounding of its direction reaches every
 * other wall, even one that is at right angles to it. */
HAM_INTERNAL ham_real ham_delassus_hardest(const ham_contact_set *set);
/* How far rounding reaches in this wall's w, with that of the greatest z. */
HAM_INTERNAL ham_real ham_delassus_rounding(const ham_contact_set *set, int contact);
/* Makes the walls in at least this state basic and the rest absent, and returns their number. */
HAM_INTERNAL int ham_delassus_choose(ham_contact_set *set, const ham_state *state, ham_contact_state least);
/* Finds the rows of the walls that are not absent. */
HAM_INTERNAL void ham_delassus_find(ham_contact_set *set, const ham_state *state, const ham_point *at);
/* The free accelerations become the problem's offset. */
static inline void ham_delassus_pose_forces(ham_contact_set *set, const ham_state *state, const ham_point *at)
{
    ham_model_of(state)->contacts->acceleration(at, set->accelerations);
    for (int c = 0; c < ham_lcp_rows(&set->lcp); c++) {
        set->lcp.offset[c] = set->accelerations[c].value;
        set->lcp.rounding[c] = HAM_LENIENCE * HAM_ROUNDING * set->accelerations[c].size;
    }
}

/* Solves the problem. Returns 0 if it has no solution. */
HAM_INTERNAL int ham_delassus_solve(ham_contact_set *set, const ham_state *state);
/* Returns the jump of the state under these impulses. It lies in the working space, and is followed by the
 * correction of the position. The jumps of the rates are left in the problem's `ray`. */
HAM_INTERNAL ham_real *ham_delassus_respond(ham_contact_set *set, const ham_state *state, const ham_point *at,
                                            const ham_real *impulse);
/* The same for a unit impulse on one contact. */
HAM_INTERNAL ham_real *ham_delassus_probe(ham_contact_set *set, const ham_state *state, const ham_point *at,
                                          int contact);
/* Adds a correction to a state with low parts. What it all but cancels becomes exactly 0. */
HAM_INTERNAL void ham_delassus_move(const ham_real *move, int n, ham_real *x);
/* As ham_delassus_project, once the basic walls are independent and factored for `balance`. */
HAM_INTERNAL int ham_delassus_correct(ham_contact_set *set, const ham_state *state, ham_force_solver *balance,
                                      ham_real *x);

/* Members of ham_contact_law. */
HAM_INTERNAL void ham_delassus_solve_forces(void *set, const ham_real *acceleration, ham_real *force);
HAM_INTERNAL int ham_delassus_project(ham_contact_set *set, const ham_state *state, ham_real *x);
HAM_INTERNAL int ham_delassus_check(const ham_contact_set *set, const ham_state *state, const ham_step *step,
                                    ham_function_state *functions);

#endif
