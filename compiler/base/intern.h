/* Dense numbers for distinct keys, which are runs of bytes. */
#ifndef BASE_INTERN_H
#define BASE_INTERN_H

#include "base/memory.h"

#include <stdint.h>

/* All zeroes is the empty table. */
typedef struct {
    struct interned *slots;
    int count, capacity;
} interner;

/* The key's number: `table->count`, as it was, for one that is new. */
int intern(arena *memory, interner *table, const void *key, size_t size);
int intern_find(const interner *table, const void *key, size_t size); /* -1 if absent */

uint64_t hash_bytes(const void *bytes, size_t size);

#endif
