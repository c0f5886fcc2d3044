/* What the runtime asks of a way of stepping: the motion from a point as polynomials in time.
 *
 * The polynomials are in s = (t - t0)/unit. The unit is near the expected step, which keeps the coefficients
 * in range at any time scale, and changes only by powers of two, which alters no digit of them. It is
 * negative backwards in time, so s is never negative. */
#ifndef HAM_JETS_H
#define HAM_JETS_H

#include "ham_real.h"

/* The first unit, for jets that are not exact. Each order multiplies by unit/k. If that were rounded, it
 * would be rounded alike in every step, and the energy would drift; so the unit is a multiple of every k up
 * to 16. */
#define HAM_FIRST_UNIT (HAM_REAL(45045.0) / 32768)

#define HAM_LEAST_UNIT (HAM_TINY / HAM_EPSILON)
/* What a unit is multiplied by when its coefficients overflow. */
#define HAM_RETRY_SHRINK HAM_REAL(0.00390625)
/* The unit is halved or doubled to keep the steps between these. */
#define HAM_SHORT_STEP HAM_REAL(0.875)
#define HAM_LONG_STEP HAM_REAL(2.0)

enum {
    HAM_TRUSTED_GROWTH = 2, /* a step up to this many times a trusted one is not checked */
    HAM_TRIM_RATIO = 4096   /* a step is trimmed by at most one part in this many */
};

/* Where a generated function is evaluated. */
typedef struct {
    ham_real t;
    const ham_real *x;
    const ham_real *par;
    const ham_real *mode; /* for each kink, the side that the motion is on: 1 or -1, or 0 along it */
} ham_point;

/* A direction in which a point is moved. Jets take dt to be 0. */
typedef struct {
    ham_real dt;
    const ham_real *dx;
    const ham_real *dpar; /* never NULL */
} ham_tangent;

/* Given one Taylor coefficient of each contact wall's acceleration, with that coefficient of every force at
 * 0, finds the forces' coefficients. It is the same linear solve at each order, and for tangents. */
typedef void ham_force_solver(void *context, const ham_real *acceleration, ham_real *force);

typedef struct {
    ham_point at;
    ham_real unit;
    ham_real tolerance;
    ham_tangent tangent;            /* for jets with a tangent */
    ham_force_solver *solve_forces; /* for jets with contact */
    void *context;                  /* of solve_forces, or of a method of the host */
} ham_request;

/* The rows of a series are the state, the watched functions, then the contact walls' forces (jets with
 * contact), then the state's tangent (jets with a tangent). Its layout is the jets' own affair, and it holds
 * no pointers. It needs no more than a real's alignment, and is fastest on a multiple of 64 bytes. */
typedef struct {
    int order; /* a row has order + 1 coefficients */
    int size;  /* the reals in a series, working space included */
    int exact; /* every row is known to be a polynomial of at most that degree, so any step is exact */

    /* Fills the series and returns the s up to which the tails of all rows meet the tolerance. That is
     * infinite if they vanish, and NaN or 0 if a coefficient is not finite, which a smaller unit may cure. */
    ham_real (*expand)(const ham_request *request, ham_real *series);

    /* The change of the state from 0 to s, without the constant term, so that it can be summed exactly. */
    void (*change)(const ham_real *series, ham_real s, ham_real *dx);

    /* Copies out the coefficients of one row, the constant first. */
    void (*row)(const ham_real *series, int row, ham_real *coefficients);

    /* For each watch that is no pace: its constant term, and the sum of the sizes of its other terms at s.
     * May be NULL where there are no watches. */
    void (*bounds)(const ham_real *series, ham_real s, ham_real *level, ham_real *swing);

    int timeless;                      /* no row depends on the time itself */
    const struct ham_lane_jets *lanes; /* the same for many runs at once, or NULL */

    /* For a long state, or NULL: what ham_step.c does with a change, in the widest vectors that the jets were
     * compiled for. */
    int (*add_change)(const ham_real *base, const ham_real *change, ham_real *x);
} ham_jets;

#endif
