/* What is legal in a model, but seldom meant. */
#ifndef MODEL_MECHANICS_WARNINGS_H
#define MODEL_MECHANICS_WARNINGS_H

#include "model/system.h"

void warn_of_aperiodic_surfaces(const hybrid_system *system, diagnostics *report);
void warn_of_normal_slips(const hybrid_system *system, diagnostics *report);
void warn_of_equal_branches(const hybrid_system *system, diagnostics *report);

#endif
