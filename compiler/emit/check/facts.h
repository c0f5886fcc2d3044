/* The `facts` of NAME_check.c: what NAME.c computes at a point. Here they are symbols, in which the claims
 * are restated, so that the claims test NAME.c and not a copy of it. */
#ifndef EMIT_CHECK_FACTS_H
#define EMIT_CHECK_FACTS_H

#include "emit/code/routine.h"

typedef struct {
    c_unit *unit;
    term_list integrals;
    const expr **rhs, **before, **after, **state_after; /* `before` and `after` are the integrals' values */
    const expr ***gradients;                            /* by integral; 0 where the derivative is */
    expr_map sizes;                                     /* for each of these symbols, that of its size */
} fact_symbols;

/* Writes model_formulas and model_map, which give what the facts should be. */
fact_symbols facts_create(c_unit *unit);
void facts_clear(fact_symbols *facts);

/* Residuals: each is 0 if the claim that its name suggests is true. */
const expr *facts_rate(fact_symbols *facts, const expr *f);
const expr *facts_bracket(fact_symbols *facts, const expr *f, const expr *g);
const expr *facts_jump(fact_symbols *facts, const expr *f);
const expr *facts_identity(fact_symbols *facts, const claim *identity);
/* An entry of NAME_brackets, less what the gradients make of it. */
const expr *facts_table_error(fact_symbols *facts, int row, int column);

/* The size of a residual's terms, those behind the facts included. */
const expr *facts_size(fact_symbols *facts, const expr *residual);

#endif
