/* Removable singularities, such as those of sin(x)/x and x/(1 - exp(-x)) at 0. As written, such a quotient
 * has no value there, and no digits nearby. */
#ifndef EXPR_REMOVABLE_H
#define EXPR_REMOVABLE_H

#include "expr/expr.h"

typedef struct remover remover;

/* For these expressions and their parts, which hold no arbitrary functions. */
remover *remover_create(expr_pool *pool, const expr *const *roots, int count);
void remover_destroy(remover *pass);

/* The same function, with a polynomial in place of the quotient near each such point. A pole stays a pole. */
const expr *remove_singularities(remover *pass, const expr *f);
/* The same for each of these, in place, and with the bodies of their arbitrary functions. */
void remove_singularities_of_all(expr_pool *pool, const expr **each, int count);
/* Is this one of the comparisons that choose between the two? They agree to rounding where it turns. */
bool remover_is_seam(const remover *pass, const expr *condition);
/* Does the divisor vanish at a point that has been filled so far? */
bool remover_has_filled(remover *pass, const expr *divisor);

#endif
