/* Allocation for the compiler. Most objects live as long as the model does, so they come from an arena that
 * is freed whole. No function here returns NULL: running out of memory ends the program with status 5. */
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include <stdarg.h>
#include <stddef.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

/* Heap memory, released with free(). memory_allocate gives zeroes. */
__attribute__((returns_nonnull)) void *memory_allocate(size_t count, size_t size);
__attribute__((returns_nonnull)) void *memory_resize(void *block, size_t count, size_t size);

typedef struct arena arena;

arena *arena_create(void);
void arena_destroy(arena *memory);
__attribute__((returns_nonnull)) void *arena_allocate(arena *memory, size_t count, size_t size); /* zeroes */
void *arena_copy(arena *memory, const void *items, size_t count, size_t size);
char *arena_string(arena *memory, const char *characters, size_t length);
PRINTF_LIKE(2) char *arena_printf(arena *memory, const char *format, ...);
char *arena_vprintf(arena *memory, const char *format, va_list arguments);

#define ARENA_NEW(memory, type, count) ((type *)arena_allocate(memory, (size_t)(count), sizeof(type)))

/* A growing array in an arena. All zeroes is the empty list. A push may move the items, and its arguments
 * are evaluated more than once, except for the value, which must not itself push to the list. */
#define LIST(type)           \
    struct {                 \
        type *items;         \
        int count, capacity; \
    }

#define LIST_PUSH(memory, list, ...)                                                                 \
    ((list).items =                                                                                  \
         list_make_room(memory, (list).items, (list).count, &(list).capacity, sizeof *(list).items), \
     (list).items[(list).count] = (__VA_ARGS__), (void)(list).count++)

/* LIST_EACH(const surface, wall, system->surfaces) { ... wall->name ... } */
#define LIST_EACH(type, item, list) \
    for (type *item = (list).items; item && item < (list).items + (list).count; item++) /* NOLINT */

__attribute__((returns_nonnull)) void *list_make_room(arena *memory, void *items, int count, int *capacity,
                                                      size_t size);

#endif
