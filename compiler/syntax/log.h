/* The messages of the front end. Its passes do not visit the text in order, and a loop meets one mistake many
 * times, so messages wait here, one for each place, and are then reported from the top of the file down. */
#ifndef SYNTAX_LOG_H
#define SYNTAX_LOG_H

#include "syntax/source.h"

typedef struct {
    severity level;
    span where;
    const char *text;
    span note_where;
    const char *note; /* optional */
} message;

typedef struct {
    arena *memory;
    LIST(message) messages;
    int errors; /* repeats included */
} message_log;

void log_add(message_log *log, message added);
PRINTF_LIKE(3) void log_error(message_log *log, span where, const char *format, ...);
PRINTF_LIKE(3) void log_warning(message_log *log, span where, const char *format, ...);

/* After this, there is no point in looking for more errors. */
bool log_is_full(const message_log *log);

/* Reports the messages and empties the log. Returns whether it was free of errors. */
bool log_flush(message_log *log, diagnostics *report);

#endif
