/* Infix printing with no more parentheses than are needed. Negative coefficients become minus signs and
 * negative exponents quotients, and a sum leads with a positive term where it has one. */
#include "expr/print.h"

#include <string.h>

typedef enum { LEVEL_OR, LEVEL_AND, LEVEL_RELATION, LEVEL_SUM, LEVEL_PRODUCT, LEVEL_POWER, LEVEL_ATOM } level;

typedef struct {
    text *out;
    expr_format format;
    const expr *root;
    size_t end; /* the length of `out` at which to stop */
} printer;

static void print_node(const printer *p, const expr *node, level least);

static bool is_latex(const printer *p)
{
    return p->format.style == EXPR_STYLE_LATEX;
}

static bool is_full(const printer *p)
{
    return p->out->length >= p->end;
}

static void put(const printer *p, const char *source, const char *latex)
{
    if (!is_full(p))
        text_append(p->out, is_latex(p) ? latex : source);
}

static const char *name_of(const printer *p, const expr *node)
{
    if (node->kind == EXPR_SYMBOL)
        return node->symbol->name;
    return p->format.names && node != p->root ? expr_map_get(p->format.names, node) : NULL;
}

static void print_magnitude(const printer *p, const fmpz_t value)
{
    char *digits = fmpz_get_str(NULL, 10, value);
    put(p, digits + (*digits == '-'), digits + (*digits == '-'));
    flint_free(digits);
}

static const fmpq *coefficient_of(const expr *node)
{
    const expr *first = node->kind == EXPR_PRODUCT ? node->operands[0] : node;
    return first->kind == EXPR_NUMBER ? &first->number : NULL;
}

static bool is_negative(const printer *p, const expr *node)
{
    return !name_of(p, node) && coefficient_of(node) && fmpq_sgn(coefficient_of(node)) < 0;
}

static bool is_divisor(const printer *p, const expr *node)
{
    return node->kind == EXPR_POWER && !name_of(p, node) && node->operands[1]->kind == EXPR_NUMBER &&
           fmpq_sgn(&node->operands[1]->number) < 0;
}

static bool is_half(const expr *exponent)
{
    return exponent->kind == EXPR_NUMBER && fmpz_is_pm1(fmpq_numref(&exponent->number)) &&
           fmpz_equal_ui(fmpq_denref(&exponent->number), 2);
}

static void print_rational_exponent(const printer *p, const fmpq *exponent)
{
    const bool whole = fmpz_is_one(fmpq_denref(exponent));
    put(p, whole ? "^" : "^(", "^{");
    print_magnitude(p, fmpq_numref(exponent));
    if (!whole) {
        put(p, "/", "/");
        print_magnitude(p, fmpq_denref(exponent));
    }
    put(p, whole ? "" : ")", "}");
}

/* A rational exponent is printed without its sign. */
static void print_power(const printer *p, const expr *node, level least)
{
    const expr *base = node->operands[0], *exponent = node->operands[1];
    if (is_half(exponent)) {
        put(p, "sqrt(", "\\sqrt{");
        print_node(p, base, LEVEL_SUM);
        put(p, ")", "}");
    } else if (exponent->kind != EXPR_NUMBER) {
        print_node(p, base, LEVEL_ATOM);
        put(p, "^", "^{");
        print_node(p, exponent, is_latex(p) ? LEVEL_SUM : LEVEL_ATOM);
        put(p, "", "}");
    } else if (fmpq_is_pm1(&exponent->number)) {
        print_node(p, base, least);
    } else {
        print_node(p, base, LEVEL_ATOM);
        print_rational_exponent(p, &exponent->number);
    }
}

/* One side of a fraction: an integer and the factors that belong there. */
typedef struct {
    const fmpz *integer; /* NULL for 1 */
    const expr *const *factors;
    int count;
    bool below;
} side;

static bool belongs(const printer *p, const side *part, const expr *factor)
{
    return factor->kind != EXPR_NUMBER && is_divisor(p, factor) == part->below;
}

static int length_of(const printer *p, const side *part)
{
    int length = part->integer && !fmpz_is_pm1(part->integer);
    for (int i = 0; i < part->count; i++)
        length += belongs(p, part, part->factors[i]);
    return length;
}

static void print_side(const printer *p, const side *part, level least)
{
    bool started = part->integer && !fmpz_is_pm1(part->integer);
    if (started)
        print_magnitude(p, part->integer);
    for (int i = 0; i < part->count && !is_full(p); i++) {
        if (!belongs(p, part, part->factors[i]))
            continue;
        if (started)
            put(p, "*", "\\,");
        started = true;
        if (part->below)
            print_power(p, part->factors[i], least);
        else
            print_node(p, part->factors[i], least);
    }
    if (!started)
        put(p, "1", "1");
}

/* A number, a product or a divisor, without its sign. */
static void print_fraction(const printer *p, const expr *node)
{
    const fmpq *coefficient = coefficient_of(node);
    const bool is_product = node->kind == EXPR_PRODUCT;
    const side above = {coefficient ? fmpq_numref(coefficient) : NULL, is_product ? node->operands : &node,
                        is_product ? node->count : 1, false};
    const side below = {coefficient ? fmpq_denref(coefficient) : NULL, above.factors, above.count, true};
    const int divisors = length_of(p, &below);
    if (!divisors) {
        print_side(p, &above, LEVEL_POWER);
        return;
    }
    put(p, "", "\\frac{");
    print_side(p, &above, is_latex(p) && length_of(p, &above) == 1 ? LEVEL_SUM : LEVEL_POWER);
    put(p, divisors > 1 ? "/(" : "/", "}{");
    print_side(p, &below, is_latex(p) && divisors == 1 ? LEVEL_SUM : LEVEL_POWER);
    put(p, divisors > 1 ? ")" : "", "}");
}

static void print_term(const printer *p, const expr *term, bool first)
{
    if (first || !is_negative(p, term)) {
        put(p, first ? "" : " + ", first ? "" : " + ");
        print_node(p, term, LEVEL_SUM);
        return;
    }
    put(p, " - ", " - ");
    print_fraction(p, term);
}

static void print_sum(const printer *p, const expr *node)
{
    /* Counting from `start` puts a number last. */
    const int count = node->count, start = node->operands[0]->kind == EXPR_NUMBER;
    int lead = start;
    while (lead < start + count && is_negative(p, node->operands[lead % count]))
        lead++;
    print_term(p, node->operands[lead % count], true);
    for (int i = start; i < start + count && !is_full(p); i++)
        if (i % count != lead % count)
            print_term(p, node->operands[i % count], false);
}

static void print_arguments(const printer *p, const expr *const *arguments, int count)
{
    put(p, "(", "\\left(");
    for (int i = 0; i < count && !is_full(p); i++) {
        put(p, i ? ", " : "", i ? ", " : "");
        print_node(p, arguments[i], LEVEL_OR);
    }
    put(p, ")", "\\right)");
}

static void print_call(const printer *p, const char *name, const expr *node)
{
    if (is_latex(p) && node->kind == EXPR_CALL && node->call == CALL_ABS) {
        put(p, "", "\\left|");
        print_node(p, node->operands[0], LEVEL_SUM);
        put(p, "", "\\right|");
        return;
    }
    text_printf(p->out, is_latex(p) ? "\\operatorname{%s}" : "%s", name);
    print_arguments(p, node->operands, node->count);
}

/* V''(r); with several arguments, the orders by each, as W'[1,0](x, y). */
static void print_function(const printer *p, const expr *node)
{
    static const uint8_t none[FUNCTION_MAX_ARITY];
    expr_print_name(p->out, node->function->name, p->format.style);
    if (node->count > 1 && memcmp(node->orders, none, sizeof none) != 0) {
        put(p, "'[", "^{(");
        for (int i = 0; i < node->count; i++)
            text_printf(p->out, "%s%d", i ? "," : "", node->orders[i]);
        put(p, "]", ")}");
    }
    for (int i = 0; node->count == 1 && i < node->orders[0]; i++)
        put(p, "'", "'");
    print_arguments(p, node->operands, node->count);
}

/* A bound goes on the right, as in m > 0. */
static void print_condition(const printer *p, const expr *node, level own)
{
    static const char *const signs[][4] = {
        [EXPR_LESS] = {" < ", " < ", " > ", " > "},
        [EXPR_LESS_EQUAL] = {" <= ", " \\le ", " >= ", " \\ge "},
        [EXPR_EQUAL] = {" == ", " = ", " == ", " = "},
        [EXPR_NOT_EQUAL] = {" != ", " \\ne ", " != ", " \\ne "},
        [EXPR_AND] = {" and ", " \\land "},
        [EXPR_OR] = {" or ", " \\lor "},
    };
    const int mirrored = node->kind <= EXPR_LESS_EQUAL && node->operands[0]->kind == EXPR_NUMBER;
    print_node(p, node->operands[mirrored], own);
    put(p, signs[node->kind][2 * mirrored], signs[node->kind][2 * mirrored + 1]);
    print_node(p, node->operands[!mirrored], own + 1);
}

static level level_of(const printer *p, const expr *node)
{
    if (is_negative(p, node))
        return LEVEL_SUM;
    switch (node->kind) {
    case EXPR_NUMBER:
        return expr_is_integer(node) ? LEVEL_ATOM : LEVEL_PRODUCT;
    case EXPR_SUM:
        return LEVEL_SUM;
    case EXPR_PRODUCT:
        return LEVEL_PRODUCT;
    case EXPR_POWER:
        return is_divisor(p, node) ? LEVEL_PRODUCT : is_half(node->operands[1]) ? LEVEL_ATOM : LEVEL_POWER;
    case EXPR_AND:
        return LEVEL_AND;
    case EXPR_OR:
        return LEVEL_OR;
    default:
        return expr_is_condition(node) ? LEVEL_RELATION : LEVEL_ATOM;
    }
}

static void print_bare(const printer *p, const expr *node)
{
    if (node->kind == EXPR_NUMBER || node->kind == EXPR_PRODUCT || is_divisor(p, node)) {
        if (is_negative(p, node))
            put(p, "-", "-");
        print_fraction(p, node);
        return;
    }
    switch (node->kind) {
    case EXPR_UNDEFINED:
        put(p, "undefined", "\\mathrm{undefined}");
        break;
    case EXPR_PI:
        put(p, "pi", "\\pi");
        break;
    case EXPR_SUM:
        print_sum(p, node);
        break;
    case EXPR_POWER:
        print_power(p, node, LEVEL_ATOM);
        break;
    case EXPR_CALL:
        print_call(p, builtin_name(node->call), node);
        break;
    case EXPR_FUNCTION:
        print_function(p, node);
        break;
    case EXPR_IF:
    case EXPR_MATRIX:
    case EXPR_SOLUTION:
        print_call(p, node->kind == EXPR_IF ? "if" : node->kind == EXPR_MATRIX ? "matrix" : "solve", node);
        break;
    case EXPR_ENTRY:
        print_node(p, node->operands[0], LEVEL_ATOM);
        text_printf(p->out, is_latex(p) ? "_{%d}" : "[%d]", node->index + 1);
        break;
    case EXPR_TRUE:
        put(p, "0 == 0", "\\top");
        break;
    case EXPR_FALSE:
        put(p, "0 == 1", "\\bot");
        break;
    default:
        print_condition(p, node, level_of(p, node));
    }
}

static void print_node(const printer *p, const expr *node, level least)
{
    if (is_full(p))
        return;
    if (name_of(p, node)) {
        expr_print_name(p->out, name_of(p, node), p->format.style);
    } else if (level_of(p, node) < least) {
        put(p, "(", "\\left(");
        print_bare(p, node);
        put(p, ")", "\\right)");
    } else {
        print_bare(p, node);
    }
}

bool expr_print(text *out, const expr *root, expr_format format)
{
    const printer p = {out, format, root, out->length + (format.limit ? format.limit : EXPR_PRINT_LIMIT)};
    print_node(&p, root, LEVEL_OR);
    if (!is_full(&p))
        return true;
    text_append(out, "...");
    return false;
}

char *expr_to_string(arena *memory, const expr *root)
{
    text out = {0};
    expr_print(&out, root, (expr_format){0});
    return text_finish(&out, memory);
}
