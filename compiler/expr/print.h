/* Expressions as text. EXPR_STYLE_SOURCE is the language's own syntax, and reads back as the same node
 * (but for implicit blocks and derivatives of functions of several arguments, which have no syntax). */
#ifndef EXPR_PRINT_H
#define EXPR_PRINT_H

#include "base/text.h"
#include "expr/walk.h"

typedef enum { EXPR_STYLE_SOURCE, EXPR_STYLE_LATEX } expr_style;

typedef struct {
    expr_style style;
    const expr_map *names; /* optional: nodes below the root to print as these names (const char *) */
    size_t limit;          /* stop with "..." after about this many bytes; 0 for EXPR_PRINT_LIMIT */
} expr_format;

/* A graph may be exponentially smaller than its text, so there is always a limit. */
enum { EXPR_PRINT_LIMIT = 1 << 24 };

/* Returns false if the text was cut at the limit. */
bool expr_print(text *out, const expr *root, expr_format format);
char *expr_to_string(arena *memory, const expr *root);
void expr_print_name(text *out, const char *name, expr_style style); /* theta', q[3], p_x */

#endif
