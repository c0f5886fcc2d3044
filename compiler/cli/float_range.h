/* Whether a model's numbers fit the narrow range of float. */
#ifndef CLI_FLOAT_RANGE_H
#define CLI_FLOAT_RANGE_H

#include "cli/cli.h"

/* Warns of formulas that may not. Returns false, after an error, for a record that does not. */
bool float_range_check(invocation *call);

#endif
