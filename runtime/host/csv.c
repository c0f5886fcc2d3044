/* Every cell is written with a comma after it, and the last comma of a row becomes its line end. */
#include "host/csv.h"

#include "host/digits.h"
#include "host/heap.h"

#include <string.h>

static char *make_room(buffer *in, size_t length)
{
    if (!in->bytes || in->length + length > in->capacity) {
        in->capacity = 2 * (in->length + length);
        in->bytes = heap_resize(in->bytes, in->capacity);
    }
    return in->bytes + in->length;
}

void buffer_append(buffer *to, const void *bytes, size_t length)
{
    if (length > 0)
        memcpy(make_room(to, length), bytes, length);
    to->length += length;
}

void csv_numbers(buffer *rows, const double *values, int count)
{
    char *end = make_room(rows, (size_t)count * DIGITS_ROOM);
    for (int i = 0; i < count; i++) {
        end = digits_write(end, values[i]);
        *end++ = ',';
    }
    rows->length = (size_t)(end - rows->bytes);
}

void csv_text(buffer *rows, const char *text)
{
    static const char needs_quotes[] = ",\"\r\n", starts_formula[] = "=+-@\t\r";
    const bool is_quoted = strpbrk(text, needs_quotes) != NULL;
    buffer_append(rows, "\"", is_quoted);
    /* A spreadsheet would run a cell that looks like a formula; after an apostrophe it is text. */
    buffer_append(rows, "'", strspn(text, starts_formula) > 0);
    for (const char *c = text; *c; c++)
        buffer_append(rows, *c == '"' ? "\"\"" : c, *c == '"' ? 2 : 1);
    buffer_append(rows, "\"", is_quoted);
    buffer_append(rows, ",", 1);
}

void csv_end_row(buffer *rows)
{
    rows->bytes[rows->length - 1] = '\n';
}

bool csv_flush(buffer *rows, output *file, size_t least)
{
    if (rows->length < least)
        return true;
    const size_t length = rows->length;
    rows->length = 0;
    return output_write(file, rows->bytes, length);
}
