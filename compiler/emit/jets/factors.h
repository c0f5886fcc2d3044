/* The order in which a product's factors are multiplied. Each partial product costs a convolution, so
 * products should begin alike. */
#ifndef EMIT_JETS_FACTORS_H
#define EMIT_JETS_FACTORS_H

#include "expr/walk.h"

/* For each factor, the expr_list of the products below `roots` that have it. */
expr_map factors_index(arena *memory, expr_list roots);
expr_list factors_in_order(arena *memory, const expr_map *index, const expr *product);

/* The d of a factor 1/d that is better divided by than formed; else NULL. */
const expr *factor_divisor(const expr *factor);
/* Is this a divisor that must wait for all other factors? Dividing early would make a pole that a later
 * factor might have cancelled. */
bool factor_divides_last(const expr *factor);

#endif
