/* A growing string on the heap. All zeroes is the empty text. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include "base/memory.h"

typedef struct {
    char *characters; /* NULL while empty, else terminated: read it with text_string */
    size_t length, capacity;
} text;

void text_append(text *out, const char *string);
void text_append_bytes(text *out, const char *bytes, size_t length);
PRINTF_LIKE(2) void text_printf(text *out, const char *format, ...);
void text_vprintf(text *out, const char *format, va_list arguments);
/* Stops reading once the text is longer than `most`. Returns 0 or an errno. */
int text_append_file(text *out, const char *path, size_t most);

const char *text_string(const text *in);
void text_clear(text *in);                  /* releases the memory and leaves the empty text */
char *text_finish(text *in, arena *memory); /* moves the string into the arena, and clears the text */

#endif
