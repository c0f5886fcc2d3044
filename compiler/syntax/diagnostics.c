/* Places in a source, and messages about them. A message quotes its line, clipped to a window around the
 * place, and underlines the place by the width that each character has on a terminal. Nothing that could
 * steer a terminal is echoed, whether it stands in the source, a file name or a message. */
#include "syntax/source.h"

#include "base/text.h"

#include <string.h>
#include <utf8proc.h>

enum { QUOTE_BYTES = 160, QUOTE_LEAD_BYTES = 100, TAB_WIDTH = 4, REPLACEMENT = 0xFFFD };

/* The number of line ends before the offset. */
static int lines_before(const source *in, int offset)
{
    int low = 0, high = in->line_ends.count;
    while (low < high) {
        const int middle = low + (high - low) / 2;
        if (in->line_ends.items[middle] < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static span line_around(span where)
{
    const source *in = where.source;
    const int line = lines_before(in, where.begin);
    return (span){in, line ? in->line_ends.items[line - 1] + 1 : 0,
                  line < in->line_ends.count ? in->line_ends.items[line] : in->length};
}

static bool is_continuation(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

int span_line(span where)
{
    return where.source ? lines_before(where.source, where.begin) + 1 : 0;
}

int span_column(span where)
{
    if (!where.source)
        return 0;
    int column = 1;
    for (int i = line_around(where).begin; i < where.begin; i++)
        column += !is_continuation(where.source->text[i]);
    return column;
}

char *span_text(arena *memory, span where)
{
    char *result = arena_allocate(memory, (size_t)(where.end - where.begin) + 1, 1);
    int length = 0;
    bool in_comment = false, after_space = false;
    for (int i = where.begin; i < where.end; i++) {
        const char *at = where.source->text + i;
        in_comment = *at != '\n' && (in_comment || *at == '#' || (at[0] == '/' && at[1] == '/'));
        if (in_comment || (unsigned char)*at <= ' ') {
            after_space = length > 0;
            continue;
        }
        if (after_space)
            result[length++] = ' ';
        result[length++] = *at;
        after_space = false;
    }
    return result;
}

/* Appends the text in a form that is safe to show, and returns its width. */
static int append_visible(text *out, const char *begin, const char *end)
{
    int width = 0;
    while (begin < end) {
        int32_t character;
        const utf8proc_ssize_t length = utf8proc_iterate((const uint8_t *)begin, end - begin, &character);
        begin += length > 0 ? length : 1;
        if (character == '\t') {
            text_printf(out, "%*s", TAB_WIDTH, "");
            width += TAB_WIDTH;
            continue;
        }
        if (length < 0 || utf8proc_category(character) == UTF8PROC_CATEGORY_CC)
            character = REPLACEMENT;
        if (utf8proc_category(character) == UTF8PROC_CATEGORY_CF)
            continue;
        uint8_t bytes[4];
        text_append_bytes(out, (const char *)bytes, (size_t)utf8proc_encode_char(character, bytes));
        width += utf8proc_charwidth(character);
    }
    return width;
}

static void append_visible_string(text *out, const char *string)
{
    append_visible(out, string, string + strlen(string));
}

/* The part of a long line that is quoted. */
static span window_on(span line, span where)
{
    span window = line;
    if (line.end - line.begin <= QUOTE_BYTES)
        return window;
    if (where.begin - line.begin > QUOTE_LEAD_BYTES)
        window.begin = where.begin - QUOTE_LEAD_BYTES;
    if (line.end - window.begin > QUOTE_BYTES)
        window.end = window.begin + QUOTE_BYTES;
    while (is_continuation(line.source->text[window.begin]))
        window.begin++;
    while (is_continuation(line.source->text[window.end]))
        window.end++;
    return window;
}

static void append_quotation(text *out, span where)
{
    const char *all = where.source->text;
    const span line = line_around(where), window = window_on(line, where);
    const int end = where.end < where.begin ? where.begin : where.end < window.end ? where.end : window.end;

    const char *lead = window.begin > line.begin ? "    ..." : "    ";
    text_append(out, lead);
    const int indent = (int)strlen(lead) + append_visible(out, all + window.begin, all + where.begin);
    const int width = append_visible(out, all + where.begin, all + end);
    append_visible(out, all + end, all + window.end);
    text_printf(out, "%s\n%*s^", window.end < line.end ? "..." : "", indent, "");
    for (int i = 1; i < width; i++)
        text_append(out, "~");
    text_append(out, "\n");
}

static void append_heading(text *out, severity level, span where)
{
    static const char *const words[] = {"error", "warning", "note"};
    if (where.source && !where.source->is_option) {
        append_visible_string(out, where.source->path);
        text_printf(out, ":%d:%d: %s: ", span_line(where), span_column(where), words[level]);
        return;
    }
    text_printf(out, "hamc: %s: ", words[level]);
    if (where.source) {
        append_visible_string(out, where.source->path);
        text_append(out, ": ");
    }
}

void diagnose(diagnostics *report, severity level, span where, const char *format, ...)
{
    report->errors += level == SEVERITY_ERROR;
    report->warnings += level == SEVERITY_WARNING;
    if (!report->stream)
        return;

    text message = {0}, out = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&message, format, arguments);
    va_end(arguments);

    append_heading(&out, level, where);
    append_visible_string(&out, text_string(&message));
    text_append(&out, "\n");
    if (where.source && where.source->length)
        append_quotation(&out, where);
    fputs(text_string(&out), report->stream); /* in one piece, since threads share the stream */
    text_clear(&message);
    text_clear(&out);
}
