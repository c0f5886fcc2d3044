/* Coulomb's law on a set of rows, and the linear system that it is once each row has a regime.
 *
 * The rows are those of a complementarity problem, w = A z + b. The walls come first: 0 <= z, 0 <= w, z w =
 * 0. The other rows form cones, of one or two rows each. The forces z of a cone have a bound. They are either
 * within it, with w = 0, or at it and opposed to w.
 *
 * A row's role is its regime. A basic row has w = 0: its wall is loaded, or its cone sticks. An idle wall has
 * z = 0, and an idle cone slides. */
#ifndef HAM_REGIMES_H
#define HAM_REGIMES_H

#include "numeric/lcp.h"

typedef struct {
    int normal; /* the wall whose z multiplies the coefficient to give the bound; -1 if nothing does */
    int row, dimension;
    int is_given; /* it slides in `direction`, whatever w is */
    ham_real coefficient;
    ham_real direction[2]; /* of sliding: a unit vector, against the force */
    ham_real bend;         /* between 0 and 1: how far the direction follows a change of w, and not of z */
} ham_cone;

/* What the last factoring has found a row to be. */
enum {
    HAM_ROW_IS_SOLVED = 1,    /* it has an equation of its own */
    HAM_ROW_IS_DEPENDENT = 2, /* it is basic, but follows from the others */
    HAM_ROW_IS_FREE = 4       /* its z can change without a change of any w */
};

/* All storage is the caller's: n by n for `system`, and n for the other arrays. */
typedef struct {
    const ham_lcp *lcp;
    int nwall, count;
    ham_cone *cones;
    ham_real *scale; /* by row: the diagonal of A; in a cone, the greater one */
    ham_real *system, *centre, *change, *saved;
    unsigned char *marks, *saved_roles;
} ham_coulomb;

/* If the model is known to have no slip in a plane, the compiler drops all that only those need. */
HAM_FOLDED int ham_slip_rows(int dimension)
{
    const ham_contacts *contacts = ham_only_model() ? ham_only_model()->contacts : 0;
    return contacts && contacts->frictions && !contacts->frictions->planes ? 1 : dimension;
}

HAM_FOLDED int ham_cone_rows(const ham_cone *cone)
{
    return ham_slip_rows(cone->dimension);
}

HAM_FOLDED int ham_cone_bends(const ham_cone *cone)
{
    return ham_cone_rows(cone) == 2 && cone->bend > 0;
}

static inline int ham_cone_role(const ham_coulomb *problem, const ham_cone *cone)
{
    return problem->lcp->role[cone->row];
}

static inline void ham_cone_set_role(const ham_coulomb *problem, const ham_cone *cone, int role)
{
    for (int i = 0; i < ham_cone_rows(cone); i++)
        problem->lcp->role[cone->row + i] = (unsigned char)role;
}

static inline ham_real ham_cone_bound(const ham_coulomb *problem, const ham_cone *cone)
{
    return cone->coefficient * (cone->normal < 0 ? 1 : problem->lcp->z[cone->normal]);
}

/* The length of a vector of one or two entries. */
HAM_INTERNAL ham_real ham_length(const ham_real *v, int dimension);

/* Once the rows of A that are not absent are known. */
HAM_INTERNAL void ham_regimes_find_scales(const ham_coulomb *problem);

/* w[row] and how far its rounding reaches. A damping above 0 adds that share of the row's scale, times the
 * distance of its z from the centre. */
HAM_INTERNAL ham_real ham_regimes_excess(const ham_coulomb *problem, int row, ham_real damping,
                                         ham_real *rounding);

/* Factors the system. Where the rows are redundant and undamped, it selects the change of least norm. */
HAM_INTERNAL void ham_regimes_factor(const ham_coulomb *problem, ham_real damping);
/* With that factor: the change of z that cancels these residuals, which may be in the same array. */
HAM_INTERNAL void ham_regimes_balance(const ham_coulomb *problem, const ham_real *residual, ham_real *change);
/* Factors the system and moves z to its solution. Returns 0 if that is not finite. */
HAM_INTERNAL int ham_regimes_solve(const ham_coulomb *problem, ham_real damping);

/* At a solution, with its factor: turns the changes of w at fixed z, and of each cone's coefficient, into the
 * change of z that keeps it one. */
HAM_INTERNAL void ham_regimes_vary(const ham_coulomb *problem, const ham_real *coefficients,
                                   ham_real *change);

#endif
