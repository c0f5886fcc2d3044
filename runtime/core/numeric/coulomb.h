/* Finds the regimes in which the rows of numeric/regimes.h obey Coulomb's law. */
#ifndef HAM_COULOMB_H
#define HAM_COULOMB_H

#include "numeric/regimes.h"

typedef enum {
    HAM_AS_GUESSED, /* solved, with the roles that it had and the z of least norm */
    HAM_SOLVED,
    HAM_INSOLUBLE, /* all regimes have been tried */
    HAM_UNSOLVED   /* there are too many of them for that */
} ham_coulomb_outcome;

/* Is z, with the present roles and directions, a solution within rounding? */
HAM_INTERNAL int ham_coulomb_fits(const ham_coulomb *problem);

/* Gives each cone that takes part its first guess: it sticks if its wall is loaded and it is not given. */
HAM_INTERNAL void ham_coulomb_guess_sticking(const ham_coulomb *problem);

/* The present roles are tried first, with the z of least norm and then with the one nearest to the present z.
 * A cone that is at its bound, but has w = 0, ends as one that sticks. */
HAM_INTERNAL ham_coulomb_outcome ham_coulomb_solve(const ham_coulomb *problem);

/* Looks for a solution from z = 0, as if there had been no forces before. Returns whether it has found one.
 */
HAM_INTERNAL int ham_coulomb_solve_afresh(const ham_coulomb *problem);

/* At a solution: where the forces are redundant and a cone that sticks is at its bound,
 * moves to forces in the same regimes that leave it room. The factor is lost. */
HAM_INTERNAL void ham_coulomb_make_room(const ham_coulomb *problem);

/* How far the rounding of a cone's force, and of its bound, reaches. */
HAM_INTERNAL ham_real ham_cone_rounding(const ham_coulomb *problem, const ham_cone *cone);

#endif
