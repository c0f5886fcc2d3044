/* The linear complementarity problem 0 <= z, 0 <= w = A z + b, z w = 0, for a symmetric positive semidefinite
 * A of any rank, on a chosen subset of its rows. */
#ifndef HAM_LCP_H
#define HAM_LCP_H

#include "ham_model.h"
#include "ham_tolerances.h"
#include "numeric/lcp_storage.h"

typedef enum {
    HAM_LCP_ABSENT, /* takes no part; its row of A is never read */
    HAM_LCP_IDLE,   /* z = 0 */
    HAM_LCP_BASIC   /* w = 0; the basic rows are independent */
} ham_lcp_role;

/* The problems of a model with one wall have one row. If that is known, the compiler drops their loops. */
HAM_FOLDED int ham_lcp_rows(const ham_lcp *lcp)
{
    const ham_contacts *contacts = ham_only_model() ? ham_only_model()->contacts : 0;
    return contacts && contacts->count == 1 && contacts->nswitch == 0 ? 1 : lcp->n;
}

/* Factors the basic rows. One that depends on those before it becomes idle. */
HAM_INTERNAL void ham_lcp_factor(const ham_lcp *lcp);
/* With that factor: the z that makes A z + offset vanish on the basic rows, and is 0 on the others. */
HAM_INTERNAL void ham_lcp_balance(const ham_lcp *lcp, const ham_real *offset, ham_real *z);
/* w[row], and how far its rounding reaches. */
HAM_INTERNAL ham_real ham_lcp_residual(const ham_lcp *lcp, int row, ham_real *rounding);

/* Solves it, from the basic rows as a first guess. Returns 0 if there is no solution. Either way, each row's
 * rounding grows by what the others pass on to it. */
HAM_INTERNAL int ham_lcp_solve(const ham_lcp *lcp);
/* The same for a problem of one row that is not guessed to be idle, which needs no exchanges. */
HAM_INTERNAL int ham_lcp_solve_single(const ham_lcp *lcp);
/* Makes an idle row basic, in exchange for others where it must. Returns 0 if it cannot be. */
HAM_INTERNAL int ham_lcp_enter(const ham_lcp *lcp, int row);
/* Replaces a solution by the one of least norm. Only z is left intact. `projector` is n by n. */
HAM_INTERNAL void ham_lcp_least_norm(const ham_lcp *lcp, ham_real *projector);

#endif
