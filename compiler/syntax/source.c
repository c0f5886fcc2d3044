/* From bytes to source text. Whatever an editor saved becomes UTF-8 with LF line ends, so that no later pass
 * meets an encoding. UTF-16 is known by its byte-order mark or its zero bytes. A byte that is not UTF-8 is
 * taken as Latin-1, with a warning, since that is a guess. */
#include "syntax/source.h"

#include "base/text.h"
#include "syntax/limits.h"

#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

enum {
    MAX_BYTES = LIMIT_FILE_MEBIBYTES << 20,
    BYTE_ORDER_MARK = 0xFEFF,
    REPLACEMENT = 0xFFFD,
    LINE_SEPARATOR = 0x2028,
    PARAGRAPH_SEPARATOR = 0x2029,
    END_OF_FILE_MARK = 0x1A, /* Ctrl-Z, which old DOS tools append */
};

typedef enum { ENCODING_UTF8, ENCODING_UTF16_LITTLE, ENCODING_UTF16_BIG } encoding;

typedef struct {
    const uint8_t *next, *end;
    encoding encoding;
    bool guessed; /* the last character was read as Latin-1 */
} decoder;

static encoding detect_encoding(const uint8_t *bytes, size_t length)
{
    if (length < 2)
        return ENCODING_UTF8;
    if (bytes[0] == 0xFF && bytes[1] == 0xFE)
        return ENCODING_UTF16_LITTLE;
    if (bytes[0] == 0xFE && bytes[1] == 0xFF)
        return ENCODING_UTF16_BIG;
    size_t zeros[2] = {0, 0};
    for (size_t i = 0; i < length; i++)
        zeros[i % 2] += !bytes[i];
    if (zeros[0] + zeros[1] <= length / 4)
        return ENCODING_UTF8;
    return zeros[1] > zeros[0] ? ENCODING_UTF16_LITTLE : ENCODING_UTF16_BIG;
}

static int32_t next_utf16_unit(decoder *in)
{
    if (in->end - in->next < 2) {
        in->next = in->end;
        return REPLACEMENT;
    }
    const int high = in->encoding == ENCODING_UTF16_LITTLE;
    in->next += 2;
    return in->next[high - 2] << 8 | in->next[-1 - high];
}

static int32_t next_utf16(decoder *in)
{
    const int32_t unit = next_utf16_unit(in);
    if (unit < 0xD800 || unit > 0xDFFF)
        return unit;
    decoder ahead = *in;
    const int32_t low = next_utf16_unit(&ahead);
    if (unit > 0xDBFF || low < 0xDC00 || low > 0xDFFF)
        return REPLACEMENT;
    *in = ahead;
    return 0x10000 + ((unit - 0xD800) << 10) + (low - 0xDC00);
}

/* Windows keeps its apostrophe and dashes among Latin-1's control codes. */
static int32_t from_latin1(uint8_t byte)
{
    return byte == 0x92 ? 0x2019 : byte == 0x96 ? 0x2013 : byte == 0x97 ? 0x2014 : byte;
}

static int32_t next_character(decoder *in)
{
    if (in->encoding != ENCODING_UTF8)
        return next_utf16(in);
    int32_t character;
    const utf8proc_ssize_t length = utf8proc_iterate(in->next, in->end - in->next, &character);
    in->guessed = length < 0;
    if (in->guessed)
        return from_latin1(*in->next++);
    in->next += length;
    return character;
}

/* Returns the offset of the first character that was a guess, or -1. Stops after a NUL. */
static int decode(decoder in, arena *memory, source *out)
{
    char *decoded = memory_allocate(3 * (size_t)(in.end - in.next) + 1, 1);
    int length = 0, first_guess = -1;
    for (int32_t previous = -1, character; previous && in.next < in.end; previous = character) {
        character = next_character(&in);
        if (in.guessed && first_guess < 0)
            first_guess = length;
        if ((character == BYTE_ORDER_MARK && !length) || (character == '\n' && previous == '\r') ||
            (character == END_OF_FILE_MARK && in.next == in.end))
            continue;
        const bool ends_line = character == '\n' || character == '\r' || character == LINE_SEPARATOR ||
                               character == PARAGRAPH_SEPARATOR;
        if (ends_line)
            LIST_PUSH(memory, out->line_ends, length);
        length += (int)utf8proc_encode_char(ends_line ? '\n' : character, (uint8_t *)decoded + length);
    }
    out->text = arena_string(memory, decoded, (size_t)length);
    out->length = length;
    free(decoded);
    return first_guess;
}

static const source *make_source(arena *memory, source blank, decoder in, diagnostics *report)
{
    if (in.end - in.next > MAX_BYTES) {
        diagnose(report, SEVERITY_ERROR, (span){0}, "%s is larger than the limit on file size, %d MiB",
                 blank.path, LIMIT_FILE_MEBIBYTES);
        return NULL;
    }
    source *made = arena_copy(memory, &blank, 1, sizeof blank);
    made->path = arena_string(memory, blank.path, strlen(blank.path));
    const int guess = decode(in, memory, made);
    if (made->length && !made->text[made->length - 1]) {
        diagnose(report, SEVERITY_ERROR, (span){made, made->length - 1, made->length},
                 "a NUL byte: this is a binary file or UTF-32, and a model is text in UTF-8");
        return NULL;
    }
    if (guess >= 0)
        diagnose(report, SEVERITY_WARNING, (span){made, guess, guess},
                 "this is not UTF-8, so it is read as Latin-1; save the text as UTF-8 to be sure");
    return made;
}

const source *source_from_bytes(arena *memory, const char *path, const char *bytes, size_t length,
                                diagnostics *report)
{
    const uint8_t *first = (const uint8_t *)bytes;
    const decoder in = {.next = first, .end = first + length, .encoding = detect_encoding(first, length)};
    return make_source(memory, (source){.path = path}, in, report);
}

const source *source_from_option(arena *memory, const char *option, const char *value, diagnostics *report)
{
    const decoder in = {.next = (const uint8_t *)value, .end = (const uint8_t *)value + strlen(value)};
    return make_source(memory, (source){.path = option, .is_option = true}, in, report);
}

const source *source_read(arena *memory, const char *path, diagnostics *report)
{
    text bytes = {0};
    const source *result = NULL;
    const int failure = text_append_file(&bytes, path, MAX_BYTES);
    if (failure)
        diagnose(report, SEVERITY_ERROR, (span){0}, "cannot read %s: %s", path, strerror(failure));
    else
        result = source_from_bytes(memory, path, text_string(&bytes), bytes.length, report);
    text_clear(&bytes);
    return result;
}
