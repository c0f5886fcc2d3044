#include "prove/judge/occurs.h"

#include "expr/walk.h"

bool condition_has_equation(const expr *condition)
{
    arena *scratch = arena_create();
    expr_list open = {0};
    expr_map seen = {0};
    LIST_PUSH(scratch, open, condition);
    bool is_found = false;
    while (open.count && !is_found) {
        const expr *node = open.items[--open.count];
        is_found = node->kind == EXPR_EQUAL;
        if ((node->kind == EXPR_AND || node->kind == EXPR_OR) && !expr_map_get(&seen, node)) {
            expr_map_put(&seen, node, node);
            LIST_PUSH(scratch, open, node->operands[0]);
            LIST_PUSH(scratch, open, node->operands[1]);
        }
    }
    expr_map_clear(&seen);
    arena_destroy(scratch);
    return is_found;
}

bool list_contains(expr_list list, const expr *item)
{
    LIST_EACH (const expr *, each, list)
        if (*each == item)
            return true;
    return false;
}
