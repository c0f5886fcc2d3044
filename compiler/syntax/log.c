#include "syntax/log.h"

#include "syntax/limits.h"

static int count_of_level(const message_log *log, severity level)
{
    int count = 0;
    LIST_EACH (const message, each, log->messages)
        count += each->level == level;
    return count;
}

bool log_is_full(const message_log *log)
{
    return log->errors >= LIMIT_ERRORS && count_of_level(log, SEVERITY_ERROR) >= LIMIT_ERRORS;
}

/* Options come before the file. */
static int rank(span where)
{
    return where.source && !where.source->is_option ? where.begin : -1;
}

void log_add(message_log *log, message added)
{
    log->errors += added.level == SEVERITY_ERROR;
    if (count_of_level(log, added.level) >= LIMIT_ERRORS)
        return;
    LIST_EACH (const message, each, log->messages)
        if (each->level == added.level && each->where.source == added.where.source &&
            each->where.begin == added.where.begin)
            return;

    LIST_PUSH(log->memory, log->messages, added);
    message *items = log->messages.items;
    for (int i = log->messages.count - 1; i > 0 && rank(items[i - 1].where) > rank(added.where); i--) {
        items[i] = items[i - 1];
        items[i - 1] = added;
    }
}

void log_error(message_log *log, span where, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    log_add(log, (message){SEVERITY_ERROR, where, .text = arena_vprintf(log->memory, format, arguments)});
    va_end(arguments);
}

void log_warning(message_log *log, span where, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    log_add(log, (message){SEVERITY_WARNING, where, .text = arena_vprintf(log->memory, format, arguments)});
    va_end(arguments);
}

bool log_flush(message_log *log, diagnostics *report)
{
    LIST_EACH (const message, each, log->messages) {
        diagnose(report, each->level, each->where, "%s", each->text);
        if (each->note)
            diagnose(report, SEVERITY_NOTE, each->note_where, "%s", each->note);
    }
    if (log_is_full(log))
        diagnose(report, SEVERITY_NOTE, (span){0}, "stopped at the limit of %d errors", LIMIT_ERRORS);
    const bool is_clean = !log->errors;
    *log = (message_log){.memory = log->memory};
    return is_clean;
}
