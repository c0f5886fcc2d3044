/* Taylor jets specialised to a model: the C that fills a `ham_jets`. */
#ifndef EMIT_JETS_H
#define EMIT_JETS_H

#include "emit/emit.h"

enum { JETS_FREE = 0, JETS_CONTACT = 1, JETS_TANGENT = 2, JETS_SLOW = 4 }; /* flags; the last stands alone */

typedef struct {
    const char *name; /* of the `static const ham_jets` that was defined */
    int order, size;  /* size is an upper bound on every target */
    bool is_exact, is_timeless;
} emitted_jets;

/* The highest degree of a polynomial motion that gets exact jets. */
int tuning_exact_degree(bool single);

/* Appends the functions and their table. The text needs "ham.h" before it, and includes what else it uses. */
emitted_jets emit_jets(text *out, const plan *model, const emit_options *options, unsigned kind);

#endif
