/* The report of `hamc check` as a page of text. It is printed from the JSON report, so the two cannot differ.
 */
#include "cli/check.h"

#include "base/text.h"
#include "prove/report/entries.h"

#include <ctype.h>
#include <string.h>

enum { PAGE_WIDTH = 100, DETAIL_INDENT = 20, LONGEST_FORMULA = 400, LONGEST_CELL = 14 };

static int larger(int a, size_t b)
{
    return a > (int)b ? a : (int)b;
}

/* The length of the sign, with its spaces, that begins here and keeps its two sides on one line; or 0. */
static int glue_length(const char *place)
{
    static const char *const signs[] = {" = ", " < ", " > ", " <= ", " >= ", " +/- "};
    for (int i = 0; i < COUNT_OF(signs); i++)
        if (strncmp(place, signs[i], strlen(signs[i])) == 0)
            return (int)strlen(signs[i]);
    return 0;
}

/* Prints from `column` on, breaking lines at spaces, and ends the line. */
PRINTF_LIKE(3) static void print_wrapped(int column, int indent, const char *format, ...)
{
    arena *scratch = arena_create();
    va_list arguments;
    va_start(arguments, format);
    const char *rest = arena_vprintf(scratch, format, arguments);
    va_end(arguments);
    for (bool is_first = true; *rest; is_first = false) {
        int length = (int)strcspn(rest + 1, " ") + 1;
        for (int glue; (glue = glue_length(rest + length));)
            length += glue + (int)strcspn(rest + length + glue, " ");
        if (!is_first && column + length > PAGE_WIDTH) {
            column = printf("\n%*s", indent, "") - 1;
            length -= *rest == ' ';
            rest += *rest == ' ';
        }
        column += printf("%.*s", length, rest);
        rest += length;
    }
    putchar('\n');
    arena_destroy(scratch);
}

/* A long one is cut at a space. */
static void print_formula(int column, const char *written)
{
    const size_t whole = strlen(written);
    const size_t length =
        whole > LONGEST_FORMULA ? LONGEST_FORMULA + strcspn(written + LONGEST_FORMULA, " ") : whole;
    print_wrapped(column, DETAIL_INDENT, "%.*s%s", (int)length, written, length < whole ? " ..." : "");
}

static int indent_detail(void)
{
    return printf("%*s", DETAIL_INDENT, "");
}

/* ---- Claims ---- */

static void print_failure(const json_t *entry)
{
    const int indent = DETAIL_INDENT + 2;
    const json_t *value = json_object_get(entry, "value"), *cases = json_object_get(entry, "holds_if");
    const char *subject = entry_text(entry, "subject"), *summary = entry_text(entry, "summary");
    const char *residual = entry_text(entry, "residual"), *place = entry_text(entry, "point");
    if (!residual || strncmp(summary, subject, strlen(subject)) != 0)
        print_wrapped(indent_detail(), indent, "%s", summary);
    if (residual)
        print_wrapped(indent_detail(), indent, "%s is %s", subject, residual);
    if (place && value)
        print_wrapped(indent_detail(), indent, "which is %.6g at %s", json_real_value(value), place);
    else if (place)
        print_wrapped(indent_detail(), indent, "at %s", place);
    for (size_t i = 0; i < json_array_size(cases); i++)
        print_wrapped(indent_detail(), indent, "%s %s", i ? "or if" : "it holds if",
                      json_string_value(json_array_get(cases, i)));
}

static void print_claims(const json_t *claims)
{
    puts(json_array_size(claims) ? "\nClaims" : "\nThere are no claims.");
    for (size_t i = 0; i < json_array_size(claims); i++) {
        const json_t *entry = json_array_get(claims, i);
        const int line = (int)json_integer_value(json_object_get(entry, "line"));
        print_formula(printf("  %-9s %4d  ", entry_text(entry, "verdict"), line), entry_text(entry, "text"));
        if (!entry_is(entry, "verdict", "proved"))
            print_failure(entry);
    }
}

static void print_rate(const char *name, const json_t *entry)
{
    const char *rate = entry_text(entry, "rate"), *power = entry_text(entry, "power");
    const char *where = entry_text(entry, "where");
    printf("  %s is %s\n", name,
           entry_is(entry, "verdict", "undecided") ? "not known to be conserved"
                                                   : entry_text(entry, "verdict"));
    if (power)
        print_wrapped(printf("    "), 6, "it changes at the power of the reaction, %s", power);
    if (rate)
        print_wrapped(printf("    "), 6, "rate(%s) = %s%s%s", name, rate, where ? " where " : "",
                      where ? where : "");
}

/* ---- Brackets ---- */

/* The entries list the pairs of an upper triangle, row by row, so the first row names every column. */
static size_t count_columns(const json_t *brackets)
{
    size_t columns = 0;
    while (columns < json_array_size(brackets) &&
           entry_is(json_array_get(brackets, columns), "f", entry_text(json_array_get(brackets, 0), "f")))
        columns++;
    return columns;
}

static const char *cell_of(const json_t *entry)
{
    if (entry_is(entry, "verdict", "undecided"))
        return "?";
    return strlen(entry_text(entry, "value")) <= LONGEST_CELL ? entry_text(entry, "value") : "*";
}

/* Returns false, having printed nothing, if the table is too wide. */
static bool print_bracket_table(const json_t *brackets)
{
    const size_t columns = count_columns(brackets);
    int width = 1;
    for (size_t i = 0; i < json_array_size(brackets); i++) {
        const json_t *entry = json_array_get(brackets, i);
        width = larger(larger(width, strlen(cell_of(entry))), strlen(entry_text(entry, "g")));
        width = larger(width, strlen(entry_text(entry, "f")));
    }
    if ((size_t)(width + 2) * (columns + 1) > PAGE_WIDTH + PAGE_WIDTH / 5)
        return false;
    printf("  %*s", width, "");
    for (size_t k = 0; k < columns; k++)
        printf("  %*s", width, entry_text(json_array_get(brackets, k), "g"));
    for (size_t row = 0, next = 0; row < columns; row++) {
        printf("\n  %-*s", width, entry_text(json_array_get(brackets, next), "f"));
        for (size_t k = 0; k < columns; k++)
            printf("  %*s", width, k < row ? "" : cell_of(json_array_get(brackets, next++)));
    }
    putchar('\n');
    return true;
}

static void print_brackets(const json_t *brackets)
{
    if (json_array_size(brackets) == 0)
        return;
    puts("\nBrackets {row, column}");
    const bool is_table = print_bracket_table(brackets);
    size_t zeros = 0;
    for (size_t i = 0; i < json_array_size(brackets); i++) {
        const json_t *entry = json_array_get(brackets, i);
        zeros += entry_is(entry, "verdict", "zero");
        if (entry_is(entry, "verdict", "undecided"))
            printf("  {%s, %s} is undecided\n", entry_text(entry, "f"), entry_text(entry, "g"));
        else if (is_table ? strcmp(cell_of(entry), "*") == 0 : !entry_is(entry, "verdict", "zero"))
            print_formula(printf("  {%s, %s} = ", entry_text(entry, "f"), entry_text(entry, "g")),
                          entry_text(entry, "value"));
    }
    if (!is_table && zeros > 0)
        printf("  %s %zu brackets are 0\n", zeros == json_array_size(brackets) ? "all" : "the other", zeros);
}

static void print_structure(const json_t *report)
{
    const json_t *rank = json_object_get(report, "rank"), *casimirs = json_object_get(report, "casimirs");
    if (!rank && json_array_size(casimirs) == 0)
        return;
    printf("\nThe bracket has ");
    const char *scope = entry_text(report, "rank_holds");
    if (rank)
        printf("rank %d%s%s%s", (int)json_integer_value(rank), scope ? " " : "", scope ? scope : "",
               json_array_size(casimirs) ? ", and " : "");
    for (size_t i = 0; i < json_array_size(casimirs); i++)
        printf("%s%s",
               i                               ? ", "
               : json_array_size(casimirs) > 1 ? "the Casimirs "
                                               : "the Casimir ",
               json_string_value(json_array_get(casimirs, i)));
    puts(".");
}

/* ---- Impacts and energies ---- */

static bool has_only_letters_for_names(const char *written)
{
    for (; *written; written++)
        if (*written & 0x80 ||
            (isalpha((unsigned char)*written) &&
             (isalnum((unsigned char)written[1]) || (written[1] && strchr("_[('", written[1])))))
            return false;
    return true;
}

/* As a paper sets it: e²H + (1 − e²)mgl. Longer names get a dot between them. */
static void append_typeset(text *out, const char *written)
{
    static const char *const raised[] = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
    const bool juxtaposes = has_only_letters_for_names(written);
    for (const char *next = written; *next; next++) {
        if (*next == '^' && isdigit((unsigned char)next[1]))
            while (next[1] >= '0' && next[1] <= '9')
                text_append(out, raised[*++next - '0']);
        else if (*next == '*')
            text_append(out, juxtaposes && !isdigit((unsigned char)next[1]) ? "" : "·");
        else if (*next == '-')
            text_append(out, "−");
        else
            text_append_bytes(out, next, 1);
    }
}

void check_print_impacts(const json_t *impacts)
{
    const char *current = NULL;
    for (size_t i = 0; i < json_array_size(impacts); i++) {
        const json_t *entry = json_array_get(impacts, i);
        if (!current || !entry_is(entry, "surface", current)) {
            current = entry_text(entry, "surface");
            printf("\nImpacts on %s\n", current);
        }
        const char *name = entry_text(entry, "integral"), *after = entry_text(entry, "after");
        const int column = printf("  %-11s  %s⁺", entry_text(entry, "grade"), name);
        text typeset = {0};
        append_typeset(&typeset, after);
        if (strncmp(after, "after(", strlen("after(")) != 0)
            print_formula(column + printf(" = "), text_string(&typeset));
        else if (entry_text(entry, "reason"))
            printf(" is not known: %s\n", entry_text(entry, "reason"));
        else
            puts(" is not worked out within the budget");
        text_clear(&typeset);
    }
}

static void print_moving_energy(const char *name, const json_t *entry)
{
    const json_t *momentum = json_object_get(entry, "momentum_conserved");
    const char *integral = entry_text(entry, "integral"), *reason = entry_text(entry, "reason");
    if (momentum)
        printf("  momentum(%s) is %sconserved\n", name, json_is_true(momentum) ? "" : "not ");
    if (!json_is_true(json_object_get(entry, "holds"))) {
        print_wrapped(printf("  "), 4, "%s gives no moving energy: %s", name,
                      reason ? reason : "it is undecided");
        return;
    }
    print_wrapped(printf("  "), 4,
                  "%s meets the conditions for a moving energy: %s preserves L and the constraints' linear "
                  "part, and satisfies the constraints",
                  name, entry_text(entry, "field"));
    print_wrapped(printf("    "), 6, "the moving energy %s%s%s is conserved", integral ? integral : "",
                  integral ? " = " : "", entry_text(entry, "moving_energy"));
    print_formula(printf("    it is "), entry_text(entry, "formula"));
}

static void print_energies(const json_t *report)
{
    const json_t *symmetries = json_object_get(report, "symmetries"),
                 *combination = json_object_get(report, "combination");
    if (!symmetries)
        return;
    puts("\nEnergy");
    print_rate("energy()", json_object_get(report, "energy"));
    bool is_found = false;
    for (size_t i = 0; i < json_array_size(symmetries); i++) {
        const json_t *entry = json_array_get(symmetries, i);
        is_found |= json_is_true(json_object_get(entry, "holds"));
        print_moving_energy(entry_text(entry, "name"), entry);
    }
    if (!is_found && json_is_true(json_object_get(combination, "holds")))
        print_moving_energy("a combination", combination);
}

void check_print_text(const json_t *report)
{
    printf("Model %s\n", entry_text(report, "model"));
    print_claims(json_object_get(report, "claims"));
    const json_t *candidates = json_object_get(report, "candidates");
    for (size_t i = 0; i < json_array_size(candidates); i++) {
        fputs(i ? "" : "\nCandidates\n", stdout);
        print_rate(entry_text(json_array_get(candidates, i), "name"), json_array_get(candidates, i));
    }
    print_brackets(json_object_get(report, "brackets"));
    print_structure(report);
    check_print_impacts(json_object_get(report, "impacts"));
    print_energies(report);
    putchar('\n');
    print_wrapped(0, 0, "%s", entry_text(report, "conclusion"));
}
