/* The walls with a contact law, as a complementarity problem: what impacts, contact and tangents share. */
#ifndef HAM_WALLS_H
#define HAM_WALLS_H

#include "ham_lcp.h"
#include "ham_resting.h"

/* Arrays by contact wall, in the run's store. The problem's matrix is the response of the walls' speeds to
 * their impulses, which is also that of their accelerations to their forces. */
typedef struct {
    ham_lcp lcp;
    ham_real *response, *projector;
    ham_real *forces; /* the least-norm ones, while sim->has_forces */
    ham_real *probe;
    ham_sized *accelerations;
    unsigned char *is_known; /* this row of the response */
    ham_real *kick, *shift;  /* by state variable */
} ham_walls;

ham_walls ham_walls_of(ham_sim *sim);

/* The place among the contact walls of a surface that has one of these flags, or -1. */
static inline int ham_walls_place(const ham_sim *sim, int surface, unsigned flags)
{
    return sim->gauges[surface].flags & flags ? sim->model->watches[surface].contact : -1;
}

/* Makes the walls that have one of these flags basic and the rest absent, and returns their number. */
int ham_walls_choose(const ham_sim *sim, const ham_walls *walls, unsigned flags);
/* Finds the chosen rows of the response. */
void ham_walls_measure(ham_sim *sim, const ham_walls *walls, const ham_point *at);
/* Fills kick and shift for these impulses. */
void ham_walls_respond(const ham_sim *sim, const ham_walls *walls, const ham_point *at,
                       const ham_real *impulse);
void ham_walls_fail(ham_sim *sim, const ham_walls *walls); /* and blames the chosen ones */

/* A ham_force_solver, on the basic walls of the last factor. Its context is the run. */
void ham_walls_solve_forces(void *context, const ham_real *acceleration, ham_real *force);
int ham_walls_hold(ham_sim *sim); /* the member of ham_contact_law */

/* ham_impulse.c: the members of ham_contact_law. */
int ham_impulse_strike(ham_sim *sim, int wall, int plastic);
void ham_impulse_absorb(ham_sim *sim, int wall);

#endif
