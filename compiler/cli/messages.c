/* Messages that point at no place in the model. */
#include "cli/cli.h"
#include "syntax/nearest.h"

enum { MAX_NAMES_LISTED = 12 };

static void say(invocation *call, severity level, const char *format, va_list arguments)
{
    diagnose(&call->report, level, (span){0}, "%s", arena_vprintf(call->memory, format, arguments));
}

bool cli_error(invocation *call, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(call, SEVERITY_ERROR, format, arguments);
    va_end(arguments);
    return false;
}

void cli_warning(invocation *call, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(call, SEVERITY_WARNING, format, arguments);
    va_end(arguments);
}

bool cli_reject_name(invocation *call, const char *place, const char *kind, const char *name,
                     const char *const *known, int count)
{
    text hint = {0};
    const char *likely = nearest_name(name, known, count);
    if (likely)
        text_printf(&hint, "did you mean '%s'?", likely);
    else if (count == 0)
        text_append(&hint, "there are none");
    for (int i = 0; !likely && i < count && i <= MAX_NAMES_LISTED; i++)
        text_printf(&hint, "%s%s", i ? ", " : "choose from ", i < MAX_NAMES_LISTED ? known[i] : "...");
    return cli_error(call, "%s%sthere is no %s '%s'; %s", place ? place : "", place ? ": " : "", kind, name,
                     text_finish(&hint, call->memory));
}
