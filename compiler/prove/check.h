/* All that is proved of a system, as the JSON report that docs/claims.md describes. */
#ifndef PROVE_CHECK_H
#define PROVE_CHECK_H

#include "model/system.h"

#include <jansson.h>

typedef struct {
    double seconds;   /* for each claim */
    bool with_tables; /* the brackets, the impacts, the energy and the conclusion */
} check_options;

/* The report's "claims" are in the order of the system's. Returns NULL after reporting an empty domain. */
json_t *check_system(const hybrid_system *system, check_options options, diagnostics *report);

/* Whether the assumptions and walls may leave a point. If plainly not, it reports the one at fault. */
bool check_domain(const hybrid_system *system, double seconds, diagnostics *report);

#endif
