/* Certified points of a domain. A point gives each symbol an exact rational, or an enclosure of the one real
 * number that solves the domain's equations there. Every condition of the domain is proved to hold at it.
 * Arbitrary functions stand for their bodies, or for point_other_body. Points end with their domain. */
#ifndef JUDGE_POINT_H
#define JUDGE_POINT_H

#include "algebra/flint.h"
#include "algebra/signs.h"
#include "prove/judge/domain.h"

typedef struct point point;

/* Point number `index` of a fixed sequence, or NULL if the search finds no more. The first are simple and
 * near the preferred values, later ones are generic and of many scales. Any symbol has a value at them. */
point *domain_point(domain *where, int index);

/* Encloses f, working with `precision` bits. False if f is not certainly defined at the point. */
bool point_enclose(point *at, const expr *f, slong precision, arb_t value);
/* The sign of f, at rising precision. SIGN_ANY if it stays unknown, or f may be undefined. */
sign_set point_sign(point *at, const expr *f);
/* Whether the condition certainly holds. */
bool point_satisfies(point *at, const expr *condition);
/* A proved lower bound on the rank of a matrix, given row by row; 0 if an entry may be undefined. If not
 * NULL, `rows_used` and `columns_used` receive that many indices, of a minor that is not zero. */
int point_rank(point *at, const expr *const *entries, int rows, int columns, int *rows_used,
               int *columns_used);

double point_value(point *at, const expr *f);     /* the nearest double, or NaN */
const char *point_text(point *at, const expr *f); /* "3/5", or "[0.7071067811865475244 +/- 1e-20]" */
/* NULL if functions stand for their own bodies, else the body, in its formals, that stands for this one. */
const expr *point_other_body(point *at, const expr_function *function);

#endif
