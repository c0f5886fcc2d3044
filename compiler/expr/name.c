/* Names in LaTeX, set as their authors most likely meant them: ptheta is p with the subscript theta. */
#include "base/greek.h"
#include "expr/print.h"

#include <ctype.h>
#include <string.h>

static bool is_greek(const char *word, size_t length)
{
    for (int i = 0; i < GREEK_LETTERS; i++) {
        const greek_letter *letter = &greek_letters[i];
        if (strlen(letter->name) == length && tolower((unsigned char)word[0]) == letter->name[0] &&
            !strncmp(word + 1, letter->name + 1, length - 1))
            return letter->in_latex == LATEX_BOTH ||
                   (letter->in_latex == LATEX_SMALL && word[0] == letter->name[0]);
    }
    return false;
}

static void print_word(text *out, const char *word, size_t length)
{
    if (is_greek(word, length)) {
        text_printf(out, "\\%.*s", (int)length, word);
        return;
    }
    const bool upright = length > 1 && strspn(word, "0123456789") < length;
    text_append(out, upright ? "\\mathrm{" : "");
    for (size_t i = 0; i < length; i++)
        text_printf(out, word[i] == '_' ? "\\%c" : "%c", word[i]);
    text_append(out, upright ? "}" : "");
}

/* How much of the name is its head; the rest is a subscript. */
static size_t head_length(const char *name, size_t length)
{
    const size_t underscore = strcspn(name, "_");
    if (underscore > 0 && underscore + 1 < length)
        return underscore;
    size_t head = length;
    while (head > 1 && isdigit((unsigned char)name[head - 1]))
        head--;
    if (head < 2 || is_greek(name, head) || !isalpha((unsigned char)name[0]))
        return head;
    const bool has_axis = head == 2 && (name[0] == 'p' || strchr("xyz", name[1]));
    return has_axis || is_greek(name + 1, head - 1) ? 1 : head;
}

void expr_print_name(text *out, const char *name, expr_style style)
{
    if (style == EXPR_STYLE_SOURCE) {
        text_append(out, name);
        return;
    }
    const size_t length = strcspn(name, "['"), head = head_length(name, length);
    const size_t subscript = head + (head < length && name[head] == '_');
    const char *indices = strchr(name, '[');
    const char *dotted = strchr(name, '\'');
    if (dotted)
        text_append(out, dotted[1] == '\'' ? "\\ddot{" : "\\dot{");
    print_word(out, name, head);
    text_append(out, dotted ? "}" : "");
    if (subscript == length && !indices)
        return;
    text_append(out, "_{");
    print_word(out, name + subscript, length - subscript);
    if (indices)
        text_printf(out, "%s%.*s", subscript < length ? "," : "", (int)strcspn(indices + 1, "]"),
                    indices + 1);
    text_append(out, "}");
}
