/* The spelling of names. Unicode's compatibility form (NFKC) already makes plain what typesetting does to a
 * letter: italics, subscripts, ϑ and ϕ, the micro and ohm signs. That leaves the Greek alphabet to write out.
 * Misspellings are found by edit distance. */
#include "syntax/spelling.h"

#include "base/text.h"
#include "syntax/limits.h"
#include "syntax/source.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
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

/* In the order of Unicode, which has the final sigma before the usual one. */
static const char *const greek[] = {"alpha",   "beta", "gamma", "delta",  "epsilon", "zeta", "eta",
                                    "theta",   "iota", "kappa", "lambda", "mu",      "nu",   "xi",
                                    "omicron", "pi",   "rho",   "sigma",  "sigma",   "tau",  "upsilon",
                                    "phi",     "chi",  "psi",   "omega"};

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
    } else if (character >= SMALL_ALPHA && character < SMALL_ALPHA + COUNT_OF(greek)) {
        text_append(out, greek[character - SMALL_ALPHA]);
    } else if (character >= CAPITAL_ALPHA && character < CAPITAL_ALPHA + COUNT_OF(greek)) {
        const char *small = greek[character - CAPITAL_ALPHA];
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

static int least(int a, int b)
{
    return a < b ? a : b;
}

/* Insertions, deletions, changes and swaps of neighbours each count one (Damerau and Levenshtein). */
static int edit_distance(const char *a, int a_length, const char *b, int b_length)
{
    int rows[3][LIMIT_NAME_BYTES + 1];
    for (int i = 0; i <= a_length; i++) {
        int *row = rows[i % 3];
        const int *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        for (int j = 0; j <= b_length; j++) {
            if (!i || !j) {
                row[j] = i + j;
                continue;
            }
            row[j] = least(least(above[j], row[j - 1]) + 1, above[j - 1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = least(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

const char *nearest_name(const char *name, const char *const *candidates, int count)
{
    enum { MOST_EDITS = 3 };
    const int length = (int)strnlen(name, LIMIT_NAME_BYTES);
    const char *nearest = NULL;
    /* Any name of one letter is one edit from any other, which says nothing. */
    int allowed = least((length + 1) / 3, MOST_EDITS);
    for (int i = 0; i < count; i++) {
        if (!strcasecmp(name, candidates[i]))
            return candidates[i];
        const int other = (int)strnlen(candidates[i], LIMIT_NAME_BYTES);
        if (abs(other - length) > allowed)
            continue;
        const int distance = edit_distance(name, length, candidates[i], other);
        if (distance <= allowed) {
            nearest = candidates[i];
            allowed = distance - 1;
        }
    }
    return nearest;
}
