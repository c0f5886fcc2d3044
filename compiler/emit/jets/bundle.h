/* Histories that are like too few others, split into sets that each share one loop. */
#ifndef EMIT_JETS_BUNDLE_H
#define EMIT_JETS_BUNDLE_H

#include "emit/jets/value.h"

typedef LIST(value_list) bundle_list;

/* For one run: sets whose factors fill a few vectors. In each, the products come before the squares. */
bundle_list bundle_into_pools(arena *memory, value_list histories);
/* For a run in each lane: sets that share operands, and fit the registers. */
bundle_list bundle_by_operands(arena *memory, value_list histories);

#endif
