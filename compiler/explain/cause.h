/* Finds the operation in a model's text at which a run has stopped. */
#ifndef EXPLAIN_CAUSE_H
#define EXPLAIN_CAUSE_H

#include "host/termination.h"
#include "model/system.h"

/* The words are in the system's arena. All zeroes says that nothing was found. */
typedef struct {
    span where;
    const char *words;
} cause;

/* Each takes the run's last point, of which it reads the time, the state and the parameters. */

/* The pole or the edge of a domain that the flow, a surface or a blamed surface's map has reached, as a
 * clause: "the argument of log(x) reaches 0". */
cause cause_of_singularity(const hybrid_system *system, const termination *end, const ham_point *at);
/* Likewise, a root in a blamed wall that is at its branch point, as on the rim of y >= -sqrt(1 - x^2). */
cause cause_of_missing_normal(const hybrid_system *system, const termination *end, const ham_point *at);
/* Likewise, the reason why the quantity at this place has no value. */
cause cause_of_missing_value(const hybrid_system *system, const termination *end, const ham_point *at,
                             int place);
/* The kink of the flow that the motion is on, as it was written: "sign(v)". */
cause cause_of_kink(const hybrid_system *system, const termination *end, const ham_point *at);

/* In mode_cause.c. The table that the blamed surface's map reads outside its range, or the table or the named
 * values that it leaves: "speed[k] is outside its table at k = 4". */
cause cause_of_invalid_mode(const hybrid_system *system, const termination *end, const ham_point *at);
/* The table that f reads outside its range. */
cause cause_of_missing_entry(const hybrid_system *system, const expr *f, const ham_point *at);

#endif
