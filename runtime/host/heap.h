/* Allocation for the host side. No function here returns NULL: running out of memory ends the program with
 * the status of a failed environment. */
#ifndef HOST_HEAP_H
#define HOST_HEAP_H

#include <stddef.h>

/* Zeroes, aligned for the widest vectors and on cache lines of their own. Release them with free(). */
__attribute__((returns_nonnull)) void *heap_allocate(size_t count, size_t size);
__attribute__((returns_nonnull)) void *heap_resize(void *block, size_t size);
/* Passes on what another allocator returned, unless that is NULL. */
__attribute__((returns_nonnull)) void *heap_require(void *block);

#endif
