/* A central force is V'(r)/r times a vector, where r is a square root. Dividing by r is one convolution, and
 * forming 1/r to multiply by it is two. But the plan gives each power of the argument its own choice between
 * the free value and the held one, which hides that 1/r is a divisor. This pass shows it again.
 *
 * The pole of 1/r would keep a step from the branch point. So only a root whose argument bounds every step by
 * itself is divided by. */
#include "emit/jets/ode.h"

typedef struct {
    expr_pool *pool;
    arena *memory;
    expr_map are_free; /* the conditions that such an argument is not held */
    expr_map done;
} divider;

static bool is_reciprocal_root(const divider *pass, const expr *node)
{
    return node->kind == EXPR_IF && expr_map_get(&pass->are_free, node->operands[0]) &&
           node->operands[1]->kind == EXPR_POWER &&
           node->operands[1]->operands[1] == expr_ratio(pass->pool, -1, 2);
}

static const expr *as_divisor(expr_pool *pool, const expr *reciprocal)
{
    const expr *root = expr_if(pool, reciprocal->operands[0], expr_powi(pool, reciprocal->operands[1], -1),
                               expr_powi(pool, reciprocal->operands[2], -1));
    return expr_powi(pool, root, -1);
}

static const expr *divide(void *context, const expr *node)
{
    const divider *pass = context;
    if (node->kind != EXPR_PRODUCT)
        return node;
    int reciprocals = 0, others = 0;
    for (int i = 0; i < node->count; i++)
        if (is_reciprocal_root(pass, node->operands[i]))
            reciprocals++;
        else
            others += (node->operands[i]->content & HAS_MOTION) != 0;
    if (reciprocals == 0 || others == 0)
        return node;
    const expr **factors = arena_copy(pass->memory, node->operands, (size_t)node->count, sizeof *factors);
    for (int i = 0; i < node->count; i++)
        if (is_reciprocal_root(pass, factors[i]))
            factors[i] = as_divisor(pass->pool, factors[i]);
    return expr_product(pass->pool, factors, node->count);
}

static const expr *divide_within(void *context, const expr *root)
{
    divider *pass = context;
    return expr_rewrite(pass->pool, root, HAS_MOTION, divide, pass, &pass->done);
}

ode *ode_divide_by_roots(const ode *equations)
{
    const plan *model = equations->model;
    divider pass = {.pool = equations->pool, .memory = equations->memory};
    for (int i = 0; i < model->functions.count; i++) {
        const event_function *each = &model->functions.items[i];
        /* An argument that is a choice may be watched only in some branches. */
        if (each->kind == HAM_BRANCH && each->value->kind != EXPR_IF)
            expr_map_add(&pass.are_free, plan_is_free(model, i));
    }
    ode *divided = ode_map(equations, divide_within, &pass);
    expr_map_clear(&pass.are_free);
    expr_map_clear(&pass.done);
    return divided;
}
