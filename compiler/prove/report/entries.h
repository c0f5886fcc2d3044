/* The entries of a report, as JSON. Each is one task for a worker, with a budget of its own. */
#ifndef REPORT_ENTRIES_H
#define REPORT_ENTRIES_H

#include "prove/obligations/prover.h"

#include <jansson.h>

void entry_set(json_t *entry, const char *key, const char *value); /* does nothing if the value is NULL */
const char *entry_text(const json_t *entry, const char *key);      /* NULL if absent */
bool entry_is(const json_t *entry, const char *key, const char *value);

/* ---- Claims (verdicts.c) ---- */

/* "verdict" and "reason", with a witness or a warning if there is one; or "error" if the domain is empty. */
json_t *entry_verdict(prover *work, const claim *stated, outcome *result);
const char *entry_jump_warning(prover *work, const term *integral); /* NULL if it does not seem to jump */
json_t *entry_residual(prover *work, const outcome *refutation);
json_t *entry_special_cases(prover *work, const claim *refuted);

/* ---- Tables (tables.c) ---- */

/* The verdict that the model would get for this claim, with all its side conditions. */
outcome entry_as_claimed(prover *work, claim_kind kind, const expr *when, term_list terms);
outcome entry_conserved(prover *work, const expr *when, const term *f);
/* "verdict", and "rate" if that is "not conserved". "where" leaves out the kinks of f that the motion may
 * slide along. */
json_t *entry_rate(prover *work, const term *f);
/* "verdict" and "value", which is written in `integrals` if it can be. */
json_t *entry_bracket(prover *work, const term *f, const term *g, term_list integrals);
/* Whatever is claimed about f at such a surface holds, but a table would mislead by saying so. */
bool entry_lacks_value_on(prover *work, const surface *on, const term *f);
/* "grade" and "after". `integrals` are those of the grade "joint". */
json_t *entry_impact(prover *work, const surface *on, const term *f, term_list integrals);
/* "rank", "rank_holds" and "casimirs". */
json_t *entry_poisson_structure(prover *work, term_list quantities);
/* For integrals that are proved independent: whether they are so for all values of the parameters, whether
 * they have values wherever the flow has one, and whether the maps keep the discrete variables in the domain
 * (scope.c). */
json_t *entry_scope(prover *work, const expr *when, term_list integrals);
/* "integrable": a list, taken from `integrals`, with which the system is proved to be; if there is one. */
json_t *entry_integrable_list(prover *work, term_list integrals);

/* ---- Form 3 (energy.c) ---- */

json_t *entry_energy(prover *work);
/* Of one symmetry, or of a combination of them all if `field` is NULL. */
json_t *entry_moving_energy(prover *work, const symmetry *field);

#endif
