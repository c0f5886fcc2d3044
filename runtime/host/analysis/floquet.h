/* The eigenvalues of a monodromy matrix. */
#ifndef HOST_ANALYSIS_FLOQUET_H
#define HOST_ANALYSIS_FLOQUET_H

typedef struct {
    double re, im;
} multiplier;

/* Writes them by falling modulus, each with a positive `im` followed by its conjugate, and overwrites the
 * matrix. Returns the size below which they are lost in its rounding, or NaN if they cannot be found. */
double floquet_multipliers(int size, double *monodromy, multiplier *multipliers);

#endif
