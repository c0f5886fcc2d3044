#include "base/text.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Lengthens the text and returns where the new characters go. */
static char *extend(text *out, size_t added)
{
    const size_t needed = out->length + added + 1;
    if (!out->characters || needed > out->capacity) {
        out->capacity = 2 * needed;
        out->characters = memory_resize(out->characters, out->capacity, 1);
    }
    out->length += added;
    out->characters[out->length] = '\0';
    return out->characters + out->length - added;
}

void text_append_bytes(text *out, const char *bytes, size_t length)
{
    memcpy(extend(out, length), bytes, length);
}

void text_append(text *out, const char *string)
{
    text_append_bytes(out, string, strlen(string));
}

void text_vprintf(text *out, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    const size_t length = (size_t)vsnprintf(NULL, 0, format, again);
    va_end(again);
    vsnprintf(extend(out, length), length + 1, format, arguments);
}

void text_printf(text *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(out, format, arguments);
    va_end(arguments);
}

int text_append_file(text *out, const char *path, size_t most)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return errno;
    char block[BUFSIZ];
    while (out->length <= most && !feof(file) && !ferror(file))
        text_append_bytes(out, block, fread(block, 1, sizeof block, file));
    const int failure = ferror(file) ? errno : 0;
    fclose(file);
    return failure;
}

const char *text_string(const text *in)
{
    return in->characters ? in->characters : "";
}

void text_clear(text *in)
{
    free(in->characters);
    *in = (text){0};
}

char *text_finish(text *in, arena *memory)
{
    char *result = arena_string(memory, text_string(in), in->length);
    text_clear(in);
    return result;
}
