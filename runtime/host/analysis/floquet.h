/* The eigenvalues of a monodromy matrix. */
#ifndef HOST_ANALYSIS_FLOQUET_H
#define HOST_ANALYSIS_FLOQUET_H

typedef struct {
    double re, im;
} multiplier;

/* Writes them by falling modulus, each with a positive `im` followed by its conjugate, and overwrites the
 * matrix, whose variables are scaled alike. Those that are lost in its rounding are 0. Returns the size below
 * which that happens, or NaN if they cannot be found. */
double floquet_multipliers(int size, double *monodromy, multiplier *multipliers);

#endif
