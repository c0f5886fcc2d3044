/* The runtime's number type: double, or float where HAM_FLOAT is defined. */
#ifndef HAM_REAL_H
#define HAM_REAL_H

#include <float.h>
#include <math.h>

#if defined(__FAST_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#pragma GCC warning "-ffast-math removes the exact sums and the tests for NaN that hamc's runtime relies on"
#endif

#ifdef HAM_FLOAT
typedef float ham_real;
#define HAM_REAL(literal) literal##f /* HAM_REAL(0.5) */
#define HAM_MATH(name) name##f       /* HAM_MATH(sqrt)(x) */
#define HAM_EPSILON FLT_EPSILON
#define HAM_TINY FLT_MIN
#define HAM_HUGE FLT_MAX
#else
typedef double ham_real;
#define HAM_REAL(literal) literal
#define HAM_MATH(name) name
#define HAM_EPSILON DBL_EPSILON
#define HAM_TINY DBL_MIN
#define HAM_HUGE DBL_MAX
#endif

/* Under -Os, shortcuts that only save time are left out. */
#ifdef __OPTIMIZE_SIZE__
#define HAM_SMALL 1
#else
#define HAM_SMALL 0
#endif

/* For a short function that is used in many places. A small processor takes more bytes to compare two reals
 * than to call a function, which GCC does not count on. */
#if HAM_SMALL && defined(__GNUC__)
#define HAM_COMMON static __attribute__((noinline, unused))
#else
#define HAM_COMMON static inline
#endif

/* For a short function that shrinks to a constant once the model is known; see ham_only_model. The compiler
 * chooses what to inline before it can see that. */
#if defined(HAM_ONLY_MODEL) && defined(__GNUC__)
#define HAM_FOLDED static inline __attribute__((always_inline))
#else
#define HAM_FOLDED static inline
#endif

/* Marks what only the runtime's own files call. Where they are joined into one, it is `static`. */
#ifndef HAM_INTERNAL
#define HAM_INTERNAL
#endif

#define HAM_INFINITY ((ham_real)INFINITY)
#define HAM_NAN ((ham_real)NAN)

static inline ham_real ham_abs(ham_real x)
{
    return HAM_MATH(fabs)(x);
}

/* Unlike fmin and fmax these are one instruction, and give b if either is NaN. */
HAM_COMMON ham_real ham_min(ham_real a, ham_real b)
{
    return a < b ? a : b;
}

HAM_COMMON ham_real ham_max(ham_real a, ham_real b)
{
    return a > b ? a : b;
}

static inline ham_real ham_sign(ham_real x)
{
    return x > 0 ? 1 : x < 0 ? -1 : x;
}

/* The real remainder, with the sign of b. */
static inline ham_real ham_mod(ham_real a, ham_real b)
{
    const ham_real rest = HAM_MATH(fmod)(a, b);
    return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

#endif
