/* Statements as text, with the brackets that C needs and those that compilers ask for. Both values of a
 * choice may have been computed beforehand: outside its branch one may be NaN, but it is then never read. */
#include "emit/code/program.h"
#include "emit/spell.h"

#include <string.h>

typedef enum { LOOSEST, CONNECTION, COMPARISON, SUM, PRODUCT, TIGHTEST } binding;

typedef struct {
    arena *memory;
    text *out;
    blank_list *blanks;
} printer;

static void print_value(const printer *to, const op *value, binding least);

static void print_place(const printer *to, const place *home)
{
    text_append(to->out, home->array);
    if (home->index != SCALAR && to->blanks) {
        LIST_PUSH(to->memory, *to->blanks, (blank){.place = home});
        text_append(to->out, "[" BLANK "]");
    } else if (home->index != SCALAR) {
        text_printf(to->out, "[%d]", home->index);
    }
    text_append(to->out, home->member ? home->member : "");
}

static void print_literal(const printer *to, const char *literal)
{
    if (to->blanks)
        LIST_PUSH(to->memory, *to->blanks, (blank){.literal = literal});
    text_append(to->out, to->blanks ? BLANK : literal);
}

static binding binding_of(const op *value)
{
    switch (value->home.array ? OP_INPUT : value->kind) {
    case OP_SELECT:
        return LOOSEST;
    case OP_CONNECT:
        return CONNECTION;
    case OP_COMPARE:
        return COMPARISON;
    case OP_ADD:
    case OP_SUBTRACT:
        return SUM;
    case OP_MULTIPLY:
    case OP_DIVIDE:
    case OP_NEGATE: /* -a * b is -(a * b) exactly */
        return PRODUCT;
    default:
        return TIGHTEST;
    }
}

static void print_call(const printer *to, const op *call)
{
    text_printf(to->out, "%s(", call->token);
    for (int i = 0; i < call->count; i++) {
        text_append(to->out, i ? ", " : "");
        print_value(to, call->operands[i], LOOSEST);
    }
    text_append(to->out, ")");
}

static void print_binary(const printer *to, const op *value)
{
    const binding own = binding_of(value);
    const op *right = value->operands[1];
    /* A product of products is written flat. That may change its last bit, and never its accuracy. */
    const bool is_flat = value->kind == OP_MULTIPLY && right->kind == OP_MULTIPLY;
    print_value(to, value->operands[0], own == CONNECTION ? COMPARISON : own);
    text_printf(to->out, " %s ", value->token);
    print_value(to, right, is_flat ? own : own + 1);
}

static void print_formula(const printer *to, const op *value)
{
    if (value->home.array) {
        print_place(to, &value->home);
    } else if (value->kind == OP_CONSTANT) {
        print_literal(to, value->token);
    } else if (value->kind == OP_CALL) {
        print_call(to, value);
    } else if (value->kind == OP_NEGATE) {
        text_append(to->out, "-");
        print_value(to, value->operands[0], PRODUCT);
    } else if (value->kind == OP_SELECT) {
        print_value(to, value->operands[0], CONNECTION);
        text_append(to->out, " ? ");
        print_value(to, value->operands[1], CONNECTION);
        text_append(to->out, " : ");
        print_value(to, value->operands[2], LOOSEST);
    } else {
        print_binary(to, value);
    }
}

static void print_value(const printer *to, const op *value, binding least)
{
    const bool needs_brackets = binding_of(value) < least;
    text_append(to->out, needs_brackets ? "(" : "");
    print_formula(to, value);
    text_append(to->out, needs_brackets ? ")" : "");
}

void statement_print(const program *code, const statement *line, text *out, blank_list *blanks)
{
    const printer to = {code->memory, out, blanks};
    if (line->call) {
        text_append(out, line->call);
        return;
    }
    if (line->type)
        text_printf(out, "%s ", line->type);
    print_place(&to, line->target);
    if (strcmp(line->target->array, "return") != 0)
        text_printf(out, " %s", line->verb);
    text_append(out, " ");
    print_value(&to, line->value, LOOSEST);
    text_append(out, ";");
}

void program_print(const program *code, text *out, int indent)
{
    LIST_EACH (const statement, line, code->statements) {
        text words = {0};
        statement_print(code, line, &words, NULL);
        spell_line(out, indent, "%s", text_string(&words));
        text_clear(&words);
    }
}
