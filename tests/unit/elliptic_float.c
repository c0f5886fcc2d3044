/* The tests of the elliptic functions, on a copy of them in single precision. */
#define HAM_FLOAT

#include "ham_elliptic.c" /* NOLINT(bugprone-suspicious-include) */
#undef PI

#include "elliptic.c" /* NOLINT(bugprone-suspicious-include) */
