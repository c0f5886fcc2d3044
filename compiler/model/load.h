/* From text to a system, and the command line's expressions in that system's terms. */
#ifndef MODEL_LOAD_H
#define MODEL_LOAD_H

#include "model/start.h"

/* `definitions` are the NAME=EXPR of -D. Returns NULL after reporting the errors. */
hybrid_system *model_load(const char *path, const char *const *definitions, int count, diagnostics *report);
hybrid_system *model_load_text(const char *path, const char *text, size_t length,
                               const char *const *definitions, int count, diagnostics *report);
void system_destroy(hybrid_system *system);

/* Lowers the value of a command-line option. It may name the model's constants, abbreviations and functions,
 * and its symbols that have one of `roles`. The value is NULL after an error was reported. */
formula model_expression(hybrid_system *system, const char *option, const char *text, unsigned roles,
                         diagnostics *report);

/* The symbol of the parameter or state variable that `name` spells (θ, x', q[N]), or NULL after an error. */
const expr *model_symbol(hybrid_system *system, const char *option, const char *name, diagnostics *report);

/* What `--set name=text` sets: one symbol, or each entry of a vector or a matrix. Returns their number, which
 * is 0 after an error. The settings have no place yet. */
int model_settings(hybrid_system *system, const char *name, const char *text, setting **settings,
                   diagnostics *report);

/* The name as the system spells it: Greek letters written out, primes and spaces made plain. */
const char *model_plain_name(arena *memory, const char *name);

#endif
