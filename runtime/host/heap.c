/* Allocation that cannot fail. */
#include "host/heap.h"

#include "ham.h"
#include "host/status.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *heap_require(void *block)
{
    if (block)
        return block;
    fputs("hamc: error: the run is out of memory\n", stderr);
    _Exit(STATUS_ENVIRONMENT);
}

void *heap_allocate(size_t count, size_t size)
{
    if (size > 0 && count > (SIZE_MAX - HAM_CACHE_LINE) / size)
        return heap_require(NULL);
    const size_t bytes = (count * size / HAM_CACHE_LINE + 1) * HAM_CACHE_LINE;
    return memset(heap_require(aligned_alloc(HAM_CACHE_LINE, bytes)), 0, bytes);
}

void *heap_resize(void *block, size_t size)
{
    return heap_require(realloc(block, size > 0 ? size : 1));
}
