/* A kink may keep to one branch on a domain, and a term with kinks may be 0 there, as the energy of a slack
 * spring is. A proof sees that by cases, but the searches for relations and for ranks take no cases. */
#include "expr/calculus.h"
#include "prove/obligations/prover.h"
#include "prove/obligations/shape.h"

enum { IS_ROUGH = HAS_KINK | HAS_BRANCH | HAS_SPECIAL | HAS_ROOT };

typedef struct {
    prover *work;
    const expr *condition;
} pruning;

static const expr *prune_node(void *context, const expr *node)
{
    const pruning *on = context;
    expr_pool *pool = on->work->pool;
    for (int i = 0; node->kind == EXPR_SUM && i < node->count; i++)
        if (node->operands[i]->content & IS_ROUGH &&
            prover_shows_zero(on->work, on->condition, node->operands[i]))
            return prune_node(context, expr_sub(pool, node, node->operands[i]));
    const bool is_kink = node->kind == EXPR_CALL && expr_switch(pool, node);
    for (int sign = -1; sign <= 1 && (is_kink || node->kind == EXPR_IF); sign += 2) {
        const expr *branch = is_kink ? shape_branch(pool, node, sign) : node->operands[1 + (sign < 0)];
        if (prover_shows_zero(on->work, on->condition, expr_sub(pool, node, branch)))
            return branch;
    }
    return node;
}

/* Each discrete variable that the domain sets to a number is replaced by it. */
static const expr *with_fixed_values(prover *work, const expr *condition, const expr *f)
{
    const expr_list conjuncts = expr_conjuncts(work->memory, condition);
    LIST_EACH (const expr *, each, conjuncts)
        for (int side = 0; side < 2 && (*each)->kind == EXPR_EQUAL; side++) {
            const expr *const *sides = (*each)->operands;
            if (sides[side]->kind == EXPR_SYMBOL && sides[side]->content & HAS_DISCRETE &&
                sides[!side]->kind == EXPR_NUMBER)
                f = expr_substitute(work->pool, f, &sides[side], &sides[!side], 1);
        }
    return f;
}

const expr *search_pruned(prover *work, const expr *condition, const expr *f)
{
    return expr_rewrite_once(work->pool, with_fixed_values(work, condition, f), IS_ROUGH, prune_node,
                             &(pruning){work, condition});
}
