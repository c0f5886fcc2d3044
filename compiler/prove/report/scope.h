/* How far a statement of the report reaches. */
#ifndef REPORT_SCOPE_H
#define REPORT_SCOPE_H

#include "prove/obligations/prover.h"

/* The words for what holds at almost all values of the symbols of these roles, or NULL if there are none. */
const char *scope_of_generic(const prover *work, unsigned content);
/* The bracket's rank almost everywhere, or -1 if that is not proved. */
int scope_bracket_rank(prover *work);
/* The conditions, of `assume` and of `when`, on discrete variables that some map assigns to. */
const expr *scope_modes(const prover *work, const expr *when);

#endif
