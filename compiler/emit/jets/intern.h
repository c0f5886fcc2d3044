/* Dense numbers for distinct keys, which are runs of bytes. */
#ifndef EMIT_JETS_INTERN_H
#define EMIT_JETS_INTERN_H

#include "base/memory.h"

/* All zeroes is the empty table. */
typedef struct {
    struct interned *slots;
    int count, capacity;
} interner;

/* The key's number: `table->count`, as it was, for one that is new. */
int intern(arena *memory, interner *table, const void *key, size_t size);

#endif
