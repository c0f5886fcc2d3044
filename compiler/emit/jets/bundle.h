/* Cauchy products that are like too few others, split into sets that each share one loop. For a
 * single run they are packed sets, whose operands lie side by side in vectors; see taylor/packed.h. */
#ifndef EMIT_JETS_BUNDLE_H
#define EMIT_JETS_BUNDLE_H

#include "emit/jets/recurrence.h"

typedef LIST(value_list) bundle_list;

/* For one run: sets whose factors fill a few vectors. In each, the products come before the squares. */
bundle_list bundle_for_packing(const recurrence *program, value_list cauchy_products);
/* For a run in each lane: sets that share operands, and fit the registers. */
bundle_list bundle_by_operands(arena *memory, value_list cauchy_products);

#endif
