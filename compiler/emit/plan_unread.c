/* A run follows the argument of every kink, also of one in a branch that is not taken. But the branch may be
 * there to keep that argument in its domain, as in if(d > 0, max(0, d^(3/2)*v), 0). So such an argument gets
 * the condition of its branch, and is 0 elsewhere. */
#include "emit/plan_passes.h"

#include "expr/calculus.h"

typedef struct {
    expr_pool *pool;
    const expr *condition;
} branch;

/* Could the condition be what gives f a value? One that moves must then read the same variables. */
static bool needs_condition(const branch *within, const expr *f)
{
    arena *scratch = arena_create();
    const expr_list nodes = expr_nodes(scratch, &f, 1);
    const expr_list watched = expr_symbols(scratch, &within->condition, 1, HAS_MOTION);
    bool needs = false;
    for (int i = 0; i < nodes.count && !needs; i++) {
        const expr *domain = expr_own_domain(within->pool, nodes.items[i]);
        needs = (domain->content & HAS_MOTION) && watched.count == 0;
        LIST_EACH (const expr *, symbol, watched)
            needs |= expr_contains(domain, *symbol);
    }
    arena_destroy(scratch);
    return needs;
}

static const expr *guard_arguments(void *context, const expr *node)
{
    const branch *within = context;
    if (!expr_switch(within->pool, node) && !expr_is_call(node, CALL_FLOOR))
        return node;
    const expr *operands[2], *zero = expr_integer(within->pool, 0);
    for (int i = 0; i < node->count; i++)
        operands[i] = needs_condition(within, node->operands[i])
                          ? expr_if(within->pool, within->condition, node->operands[i], zero)
                          : node->operands[i];
    return expr_rebuild(within->pool, node, operands);
}

static const expr *guard_branches(void *context, const expr *node)
{
    expr_pool *pool = context;
    if (expr_eager_count(node) == node->count)
        return node;
    const expr *operands[3] = {node->operands[0]};
    for (int i = 1; i < node->count; i++) {
        const bool if_true = i == 1 && node->kind != EXPR_OR;
        branch within = {pool, if_true ? operands[0] : expr_not(pool, operands[0])};
        operands[i] = expr_rewrite_once(pool, node->operands[i], HAS_MOTION, guard_arguments, &within);
    }
    return expr_rebuild(pool, node, operands);
}

const expr *guard_unread_kinks(smoother *pass, const expr *f)
{
    expr_pool *pool = pass->model->pool;
    return expr_rewrite(pool, f, HAS_MOTION, guard_branches, pool, &pass->guarded);
}
