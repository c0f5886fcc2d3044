/* A hash table with linear probing, in an arena. It keeps a copy of each key. */
#include "base/intern.h"

#include <string.h>

enum { FIRST_CAPACITY = 64 };

struct interned {
    const void *key; /* NULL in a free slot */
    size_t size;
    uint32_t hash;
    int number;
};

/* FNV-1a, with its high half folded into the low one, which picks the slot. */
uint64_t hash_bytes(const void *bytes, size_t size)
{
    uint64_t hash = 0xcbf29ce484222325U;
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001b3U;
    return hash ^ (hash >> 32);
}

static struct interned *find_slot(const interner *table, const struct interned *wanted)
{
    for (uint32_t probe = wanted->hash;; probe++) {
        struct interned *slot = &table->slots[probe & (uint32_t)(table->capacity - 1)];
        if (!slot->key || (slot->hash == wanted->hash && slot->size == wanted->size &&
                           memcmp(slot->key, wanted->key, wanted->size) == 0))
            return slot;
    }
}

static void grow(arena *memory, interner *table)
{
    const interner old = *table;
    table->capacity = old.capacity ? 2 * old.capacity : FIRST_CAPACITY;
    table->slots = ARENA_NEW(memory, struct interned, table->capacity);
    for (int i = 0; i < old.capacity; i++)
        if (old.slots[i].key)
            *find_slot(table, &old.slots[i]) = old.slots[i];
}

int intern(arena *memory, interner *table, const void *key, size_t size)
{
    if (2 * table->count >= table->capacity)
        grow(memory, table);
    const struct interned wanted = {key, size, (uint32_t)hash_bytes(key, size), table->count};
    struct interned *slot = find_slot(table, &wanted);
    if (!slot->key) {
        *slot = wanted;
        slot->key = arena_copy(memory, key, size, 1);
        table->count++;
    }
    return slot->number;
}

int intern_find(const interner *table, const void *key, size_t size)
{
    if (!table->count)
        return -1;
    const struct interned *slot =
        find_slot(table, &(struct interned){key, size, (uint32_t)hash_bytes(key, size), 0});
    return slot->key ? slot->number : -1;
}
