/* Expressions as a reader would write them. The kernel confirms each simplification. */
#ifndef REPORT_PRESENT_H
#define REPORT_PRESENT_H

#include "prove/obligations/prover.h"

/* Of a factored form: -(e - 1)*(e + 1) becomes 1 - e^2. */
const expr *present_compact(expr_pool *pool, const expr *f);
/* The factored normal form on the condition, made compact. It is proved to equal f wherever it has a value;
 * if it cannot be, the result is f. */
const expr *present_simplified(prover *work, const expr *condition, const expr *f);
/* That, or f as it is if that is shorter. */
const expr *present_shortest(prover *work, const expr *condition, const expr *f);
const expr *present_shorter(const prover *work, const expr *f, const expr *g); /* f, in a tie */
int present_pole_count(expr_list nodes); /* the divisors among them that read the state */

/* With the model's own names for its square roots, as in k/r^3. */
const expr *present_abbreviated(const prover *work, const expr *f);

const char *present_source(const prover *work, const expr *f); /* in the language's syntax */
const char *present_text(const prover *work, const expr *f);   /* the same, abbreviated */
/* The nearest double, or NaN; and "3/5" or "[0.7071067811865475244 +/- 1e-20]". */
double present_value(witness *at, const expr *f);
const char *present_number(const prover *work, witness *at, const expr *f);
const char *present_equations(const prover *work, const expr *condition);           /* "a = 1 and b = 2" */
const char *present_list(const prover *work, term_list terms);                      /* "f, g and h" */
const char *present_relation(const prover *work, const term *f, const expr *value); /* "f = ..." */

#endif
