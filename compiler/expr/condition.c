/* Conditions, and the choice between two values that rests on one. */
#include "expr/intern.h"
#include "expr/walk.h"

const expr *expr_truth(expr_pool *pool, bool holds)
{
    return expr_intern_kind(pool, holds ? EXPR_TRUE : EXPR_FALSE, NULL, 0);
}

bool expr_is_condition(const expr *node)
{
    return node->kind >= EXPR_TRUE;
}

const expr *expr_compare(expr_pool *pool, expr_kind relation, const expr *a, const expr *b)
{
    const bool rational = a->kind == EXPR_NUMBER && b->kind == EXPR_NUMBER;
    if (!rational && (a != b || a->kind == EXPR_UNDEFINED))
        return expr_intern_kind(pool, relation, (const expr *[]){a, b}, 2);
    const int order = rational ? fmpq_cmp(&a->number, &b->number) : 0;
    switch (relation) {
    case EXPR_LESS:
        return expr_truth(pool, order < 0);
    case EXPR_LESS_EQUAL:
        return expr_truth(pool, order <= 0);
    default:
        return expr_truth(pool, (order == 0) == (relation == EXPR_EQUAL));
    }
}

static const expr *connect(expr_pool *pool, expr_kind connective, const expr *a, const expr *b)
{
    const expr_kind neutral = connective == EXPR_AND ? EXPR_TRUE : EXPR_FALSE;
    const expr_kind decisive = connective == EXPR_AND ? EXPR_FALSE : EXPR_TRUE;
    if (a == b || a->kind == decisive || b->kind == neutral)
        return a;
    if (b->kind == decisive || a->kind == neutral)
        return b;
    if (a->kind == connective && (a->operands[0] == b || a->operands[1] == b))
        return a;
    return expr_intern_kind(pool, connective, (const expr *[]){a, b}, 2);
}

const expr *expr_and(expr_pool *pool, const expr *a, const expr *b)
{
    return connect(pool, EXPR_AND, a, b);
}

const expr *expr_or(expr_pool *pool, const expr *a, const expr *b)
{
    return connect(pool, EXPR_OR, a, b);
}

static const expr *negate(expr_pool *pool, const expr *node, expr_map *done);

static const expr *negate_anew(expr_pool *pool, const expr *node, expr_map *done)
{
    const expr *const *sides = node->operands;
    switch (node->kind) {
    case EXPR_TRUE:
    case EXPR_FALSE:
        return expr_truth(pool, node->kind == EXPR_FALSE);
    case EXPR_LESS:
    case EXPR_LESS_EQUAL:
        return expr_compare(pool, node->kind == EXPR_LESS ? EXPR_LESS_EQUAL : EXPR_LESS, sides[1], sides[0]);
    case EXPR_EQUAL:
    case EXPR_NOT_EQUAL:
        return expr_compare(pool, node->kind == EXPR_EQUAL ? EXPR_NOT_EQUAL : EXPR_EQUAL, sides[0], sides[1]);
    case EXPR_AND:
    case EXPR_OR: {
        const expr *left = negate(pool, sides[0], done);
        return connect(pool, node->kind == EXPR_AND ? EXPR_OR : EXPR_AND, left, negate(pool, sides[1], done));
    }
    default:
        return expr_undefined(pool);
    }
}

static const expr *negate(expr_pool *pool, const expr *node, expr_map *done)
{
    const expr *result = expr_map_get(done, node);
    if (!result) {
        result = negate_anew(pool, node, done);
        expr_map_put(done, node, result);
    }
    return result;
}

const expr *expr_not(expr_pool *pool, const expr *condition)
{
    expr_map done = {0};
    const expr *result = negate(pool, condition, &done);
    expr_map_clear(&done);
    return result;
}

const expr *expr_if(expr_pool *pool, const expr *condition, const expr *then, const expr *otherwise)
{
    if (condition->kind == EXPR_FALSE)
        return otherwise;
    if (condition->kind == EXPR_TRUE || (then == otherwise && condition->kind != EXPR_UNDEFINED))
        return then;
    return expr_intern_kind(pool, EXPR_IF, (const expr *[]){condition, then, otherwise}, 3);
}

expr_map expr_uses(expr_pool *pool, const expr *const *roots, int count)
{
    expr_map uses = {0};
    for (int i = 0; i < count; i++)
        expr_map_put(&uses, roots[i], expr_truth(pool, true));
    arena *scratch = arena_create();
    const expr_list nodes = expr_nodes(scratch, roots, count);
    for (int n = nodes.count - 1; n >= 0; n--) {
        const expr *node = nodes.items[n];
        for (int i = 0; i < node->count; i++) {
            const expr *use = expr_map_get(&uses, node), *other = expr_map_get(&uses, node->operands[i]);
            const bool if_true = i == 1 && node->kind != EXPR_OR;
            if (i >= expr_eager_count(node))
                use = expr_and(pool, use, if_true ? node->operands[0] : expr_not(pool, node->operands[0]));
            expr_map_put(&uses, node->operands[i], other ? expr_or(pool, other, use) : use);
        }
    }
    arena_destroy(scratch);
    return uses;
}
