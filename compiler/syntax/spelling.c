/* The spelling of names. Unicode's compatibility form (NFKC) already makes plain what typesetting does to a
 * letter: italics, subscripts, ϑ and ϕ, the micro and ohm signs. That leaves the Greek alphabet to write out.
 */
#include "syntax/spelling.h"

#include "base/greek.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

enum {
    CAPITAL_ALPHA = 0x391,
    SMALL_ALPHA = 0x3B1,
    SUBSCRIPT_ZERO = 0x2080,
    INCREMENT = 0x2206, /* what typesetters put for a capital delta */
    MODIFIER_PRIME = 0x2B9,
    MODIFIER_APOSTROPHE = 0x2BC,
    APOSTROPHE = 0x2019,
    PRIME = 0x2032,
};

static bool is_prime(int32_t character)
{
    return character == PRIME || character == APOSTROPHE || character == MODIFIER_PRIME ||
           character == MODIFIER_APOSTROPHE;
}

static bool starts_name(int32_t character)
{
    const utf8proc_category_t category = utf8proc_category(character);
    return character == '_' || character == INCREMENT || category == UTF8PROC_CATEGORY_LU ||
           category == UTF8PROC_CATEGORY_LL || category == UTF8PROC_CATEGORY_LO;
}

/* Raised letters stay out: xⁿ must not pass for the name xn. */
static bool continues_name(int32_t character)
{
    const int decoration = utf8proc_get_property(character)->decomp_type;
    const utf8proc_category_t category = utf8proc_category(character);
    return starts_name(character) || (character >= '0' && character <= '9') ||
           (character >= SUBSCRIPT_ZERO && character <= SUBSCRIPT_ZERO + 9) ||
           (category == UTF8PROC_CATEGORY_LM && decoration == UTF8PROC_DECOMP_TYPE_SUB) ||
           category == UTF8PROC_CATEGORY_MN;
}

int name_length(const char *start)
{
    for (int length = 0;;) {
        int32_t character;
        const int bytes = (int)utf8proc_iterate((const uint8_t *)start + length, -1, &character);
        if (bytes <= 0 || !(length ? continues_name(character) : starts_name(character)))
            return length;
        length += bytes;
    }
}

static void append_plain(text *out, int32_t character)
{
    uint8_t bytes[4];
    if (character == INCREMENT) {
        text_append(out, "Delta");
    } else if (character >= SMALL_ALPHA && character < SMALL_ALPHA + GREEK_LETTERS) {
        text_append(out, greek_letters[character - SMALL_ALPHA].name);
    } else if (character >= CAPITAL_ALPHA && character < CAPITAL_ALPHA + GREEK_LETTERS) {
        const char *small = greek_letters[character - CAPITAL_ALPHA].name;
        text_printf(out, "%c%s", small[0] - 'a' + 'A', small + 1);
    } else if (is_prime(character)) {
        text_append(out, "'");
    } else if (character != ' ' && character != '\t') {
        text_append_bytes(out, (const char *)bytes, (size_t)utf8proc_encode_char(character, bytes));
    }
}

static bool is_plain(const char *written, int length)
{
    for (int i = 0; i < length; i++)
        if ((unsigned char)written[i] <= ' ' || (unsigned char)written[i] > '~')
            return false;
    return true;
}

char *name_spelling(arena *memory, const char *written, int length)
{
    uint8_t *normal = NULL;
    const utf8proc_option_t nfkc = UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_COMPAT | UTF8PROC_IGNORE;
    if (is_plain(written, length) || utf8proc_map((const uint8_t *)written, length, &normal, nfkc) < 0)
        return arena_string(memory, written, (size_t)length);
    text out = {0};
    for (const uint8_t *next = normal; *next;) {
        int32_t character;
        next += utf8proc_iterate(next, -1, &character);
        append_plain(&out, character);
    }
    free(normal);
    return text_finish(&out, memory);
}

bool name_has_dot(const char *name)
{
    char *decomposed = (char *)utf8proc_NFD((const uint8_t *)name);
    const bool has_dot = decomposed && strstr(decomposed, "\u0307");
    free(decomposed);
    return has_dot;
}
