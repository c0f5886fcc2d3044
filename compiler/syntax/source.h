/* Source texts, places in them, and the one way in which the compiler reports on a place. */
#ifndef SYNTAX_SOURCE_H
#define SYNTAX_SOURCE_H

#include "base/memory.h"

#include <stdbool.h>
#include <stdio.h>

/* A model file, or the value of a command-line option. */
typedef struct source {
    const char *path; /* as the user gave it, or the option's name */
    const char *text; /* valid UTF-8, terminated, with LF line ends and without a byte-order mark */
    int length;
    bool is_option;
    LIST(int) line_ends; /* the offset of each LF */
} source;

/* Bytes begin to end of a source. With no source, it is no place at all. */
typedef struct {
    const source *source;
    int begin, end;
} span;

typedef enum { SEVERITY_ERROR, SEVERITY_WARNING, SEVERITY_NOTE } severity;

typedef struct {
    FILE *stream; /* NULL to count only */
    int errors, warnings;
} diagnostics;

/* Prints "file:line:column: error: message", the source line and a caret; for no place, "hamc: error: ...".
 */
PRINTF_LIKE(4) void diagnose(diagnostics *report, severity level, span where, const char *format, ...);

/* Each returns NULL after reporting why the bytes cannot be read or are no text. */
const source *source_read(arena *memory, const char *path, diagnostics *report);
const source *source_from_bytes(arena *memory, const char *path, const char *bytes, size_t length,
                                diagnostics *report);
const source *source_from_option(arena *memory, const char *option, const char *value, diagnostics *report);

int span_line(span where);                  /* from 1 */
int span_column(span where);                /* from 1, in characters */
char *span_text(arena *memory, span where); /* on one line, without comments */

#endif
