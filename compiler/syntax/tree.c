/* The constructors that the grammar's actions call, and the entry points that run the parser. */
#include "syntax/parser.h"

#include <stdlib.h>

node *node_append(node *parent, node *child)
{
    if (!child)
        return parent;
    *(parent->last ? &parent->last->next : &parent->first) = child;
    parent->last = child;
    parent->count++;
    if (child->where.end > parent->where.end)
        parent->where.end = child->where.end;
    return parent;
}

node *node_create(parser *in, node_kind kind, span where, node *first, node *second)
{
    node *made = ARENA_NEW(in->memory, node, 1);
    made->kind = kind;
    made->where = where;
    return node_append(node_append(made, first), second);
}

node *node_with_text(node *leaf, const char *text)
{
    leaf->text = text;
    return leaf;
}

/* Turns the list into a node of this kind, with `head` before its items. */
node *node_apply(node_kind kind, span where, node *head, node *list)
{
    list->kind = kind;
    list->where = where;
    head->next = list->first;
    list->first = head;
    if (!list->count++)
        list->last = head;
    return list;
}

/* A run in parentheses is wrapped in a group, so a left side of the same kind is the run so far. */
node *node_join(parser *in, node_kind kind, node *left, joint by, node *right)
{
    right->joint = by;
    return left->kind == kind ? node_append(left, right) : node_create(in, kind, left->where, left, right);
}

statement *statement_create(parser *in, statement parts)
{
    return arena_copy(in->memory, &parts, 1, sizeof parts);
}

statement_chain chain_append(statement_chain chain, statement *added, span where)
{
    added->where = where;
    if (chain.last)
        chain.last->next = added;
    return (statement_chain){chain.first ? chain.first : added, added};
}

static parser *run_parser(arena *memory, const source *text, message_log *log, int goal)
{
    parser *in = memory_allocate(1, sizeof *in);
    in->memory = memory;
    in->source = text;
    in->log = log;
    scanner_start(in);
    layout_start(in, goal);
    if (ham_yyparse(in) || in->has_given_up) {
        in->statements = statement_create(in, (statement){STATEMENT_BROKEN, .where = {text, 0, 0}});
        in->expression = NULL;
    }
    scanner_finish(in);
    return in;
}

const statement *parse_model(arena *memory, const source *text, message_log *log)
{
    parser *in = run_parser(memory, text, log, TOKEN_READ_MODEL);
    const statement *first = in->statements;
    free(in);
    return first;
}

static const node *parse_option(arena *memory, const source *text, message_log *log, int goal)
{
    parser *in = run_parser(memory, text, log, goal);
    const node *root = in->expression;
    free(in);
    return root;
}

const node *parse_expression(arena *memory, const source *text, message_log *log)
{
    return parse_option(memory, text, log, TOKEN_READ_EXPRESSION);
}

const node *parse_definition(arena *memory, const source *text, message_log *log)
{
    return parse_option(memory, text, log, TOKEN_READ_DEFINITION);
}
