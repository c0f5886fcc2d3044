/* New graphs from old ones, built from the leaves up. */
#include "expr/intern.h"
#include "expr/walk.h"

#include <stdlib.h>
#include <string.h>

const expr *expr_rebuild(expr_pool *pool, const expr *node, const expr *const *operands)
{
    if (!node->count || !memcmp(node->operands, operands, (size_t)node->count * sizeof *operands))
        return node;
    switch (node->kind) {
    case EXPR_SUM:
        return expr_sum(pool, operands, node->count);
    case EXPR_PRODUCT:
        return expr_product(pool, operands, node->count);
    case EXPR_POWER:
        return expr_pow(pool, operands[0], operands[1]);
    case EXPR_CALL:
        return expr_call(pool, node->call, operands);
    case EXPR_IF:
        return expr_if(pool, operands[0], operands[1], operands[2]);
    case EXPR_ENTRY:
        return expr_entry(pool, operands[0], node->index);
    case EXPR_AND:
        return expr_and(pool, operands[0], operands[1]);
    case EXPR_OR:
        return expr_or(pool, operands[0], operands[1]);
    default:
        return expr_is_condition(node) ? expr_compare(pool, node->kind, operands[0], operands[1])
                                       : expr_intern(pool, node, operands, node->count);
    }
}

/* With no rule, every node is visited, and only what `done` holds at the start changes. */
typedef struct {
    expr_pool *pool;
    unsigned content;
    expr_rule *rule;
    void *context;
    expr_map *done;
} rewriter;

static const expr *rewrite(const rewriter *pass, const expr *node)
{
    if (pass->rule && !(node->content & pass->content))
        return node;
    const expr *result = expr_map_get(pass->done, node);
    if (result)
        return result;
    const expr **operands = memory_allocate((size_t)node->count, sizeof *operands);
    for (int i = 0; i < node->count; i++)
        operands[i] = rewrite(pass, node->operands[i]);
    result = expr_rebuild(pass->pool, node, operands);
    free(operands);
    if (pass->rule)
        result = pass->rule(pass->context, result);
    expr_map_put(pass->done, node, result);
    return result;
}

const expr *expr_rewrite(expr_pool *pool, const expr *root, unsigned content, expr_rule *rule, void *context,
                         expr_map *done)
{
    return rewrite(&(rewriter){pool, content, rule, context, done}, root);
}

const expr *expr_rewrite_once(expr_pool *pool, const expr *root, unsigned content, expr_rule *rule,
                              void *context)
{
    expr_map done = {0};
    root = expr_rewrite(pool, root, content, rule, context, &done);
    expr_map_clear(&done);
    return root;
}

const expr *expr_replace(expr_pool *pool, const expr *root, expr_map *replacements)
{
    return rewrite(&(rewriter){.pool = pool, .done = replacements}, root);
}

const expr *expr_substitute(expr_pool *pool, const expr *root, const expr *const *from, const expr *const *to,
                            int count)
{
    expr_map replacements = {0};
    for (int i = 0; i < count; i++)
        expr_map_put(&replacements, from[i], to[i]);
    const expr *result = expr_replace(pool, root, &replacements);
    expr_map_clear(&replacements);
    return result;
}
