/* Polynomials in one variable, as arrays of degree + 1 coefficients with the constant first. */
#ifndef HAM_ROOTS_H
#define HAM_ROOTS_H

#include "ham_real.h"

/* A value is within rounding of 0 up to this many times the size of its terms. */
#define HAM_ROUNDING (4 * HAM_EPSILON)

ham_real ham_poly_value(const ham_real *p, int degree, ham_real s);
ham_real ham_poly_slope(const ham_real *p, int degree, ham_real s);
ham_real ham_poly_swing(const ham_real *p, int degree, ham_real s); /* the sum of |p[k]| s^k, for k >= 1 */
void ham_poly_shift(ham_real *p, int degree, ham_real by);          /* p(s) becomes p(by + s) */

/* Where p, which starts positive, first crosses 0 on [0, limit]. A dip counts only if it goes deeper than
 * `slack` plus the rounding of p's own terms; one that turns back before is a touch. Returns infinity if
 * there is no crossing, and NaN if that could not be decided. `scratch` has room for two such polynomials. */
ham_real ham_first_crossing(const ham_real *p, int degree, ham_real limit, ham_real slack, ham_real *scratch);

#endif
