/* The derived equations of a system, as the JSON report that docs/claims.md describes. */
#ifndef PROVE_EQUATIONS_H
#define PROVE_EQUATIONS_H

#include "expr/print.h"
#include "model/system.h"

#include <jansson.h>

json_t *equations_describe(const hybrid_system *system, expr_style style);

#endif
