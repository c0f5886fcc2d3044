/* A model with many walls, as a ham_crowd. Its code does not grow with their number, but for tables. */
#ifndef EMIT_CROWD_CROWD_H
#define EMIT_CROWD_CROWD_H

#include "emit/emit.h"

/* The file for a run. Returns false, with nothing written, if the model is no crowd. */
bool emit_crowd(emitted_file *file, const hybrid_system *system, const emit_options *options,
                crowd_obstacle *obstacle);

#endif
