/* Expressions as a reader would write them. Nothing here changes a value. */
#ifndef REPORT_PRESENT_H
#define REPORT_PRESENT_H

#include "prove/prover.h"

/* Of a factored form: -(e - 1)*(e + 1) becomes 1 - e^2. */
const expr *present_compact(expr_pool *pool, const expr *f);
/* The factored normal form on the condition, if there is one, made compact. */
const expr *present_simplified(prover *work, const expr *condition, const expr *f);
/* That, or f as it is if that is shorter. */
const expr *present_shortest(prover *work, const expr *condition, const expr *f);
const expr *present_shorter(const prover *work, const expr *f, const expr *g); /* f, in a tie */
/* With the model's own names for its square roots, as in k/r^3. */
const expr *present_abbreviated(const prover *work, const expr *f);

const expr *present_name(const prover *work, const term *named); /* a symbol that prints as the term */
const char *present_list(const prover *work, term_list terms);   /* "f, g and h" */

const char *present_source(const prover *work, const expr *f); /* in the language's syntax */
const char *present_text(const prover *work, const expr *f);   /* the same, abbreviated */
const char *present_short(const prover *work, const expr *f);  /* the same, cut with "..." after two lines */
const char *present_equations(const prover *work, const expr *condition); /* "a = 1 and b = 2" */

#endif
