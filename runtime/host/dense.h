/* Dense linear algebra, on GSL. Matrices are plain arrays, row by row. */
#ifndef HOST_DENSE_H
#define HOST_DENSE_H

#include <stdbool.h>

double dense_dot(int count, const double *a, const double *b);
double dense_norm(int count, const double *a);
/* y += factor * x */
void dense_add(int count, double factor, const double *x, double *y);

/* The x that minimises |A x - b|^2 + damping^2 |x|^2, and the shortest if several do. A may have any shape.
 * If it is not finite, x is NaN. */
void dense_solve(int rows, int columns, const double *a, const double *b, double damping, double *x);

/* The least singular value of A, and unless `direction` is NULL the unit vector that A shrinks by it. */
double dense_least_stretch(int rows, int columns, const double *a, double *direction);

#endif
