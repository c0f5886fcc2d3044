/* The implicit block of a constrained mechanical system,
 *
 *     [ M  S^T ] [ a ]   [ f ]
 *     [ S   0  ] [ l ] = [ g ],      M is n by n, and S is m by n; m may be 0.
 *
 * It is factored once and then solved for many right sides, one for each Taylor order. Rows of S that the
 * others imply are left out, and their l is 0. Neither that choice nor the verdict on the rank
 * depends on the units of any row or unknown. */
#ifndef HAM_KKT_H
#define HAM_KKT_H

#include "numeric/real.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The reals that a factored block takes up. */
#define HAM_KKT_SIZE(n, m) (((n) + (m)) * ((n) + (m) + 3) + (n) * (m))

/* `block` starts with the whole matrix, row by row, and is overwritten. Returns the rank of S, or -1 if `a`
 * is not determined; every solution is then NaN. */
int ham_kkt_factor(int n, int m, ham_real *block);
/* The same for m = 0, without the code for constraints. */
void ham_kkt_factor_mass(int n, ham_real *block);

/* Replaces the right side in `z` by the solution. */
void ham_kkt_solve(int n, int m, const ham_real *block, ham_real *z);

#ifdef __cplusplus
}
#endif

#endif
