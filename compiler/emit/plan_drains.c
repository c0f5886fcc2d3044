/* A drain is a root that the rate of its own argument reads, as in h' = q - sqrt(h). The nearer the argument
 * is to 0, the stiffer such a flow is. runtime/core/event/drain.c then follows the slow solution, with jets
 * that do not compute the root but are given its series. */
#include "emit/plan_passes.h"

#include "expr/squares.h"
#include "expr/walk.h"

/* plan_branches.c has made each root a choice: the root while its argument is free, and else a constant.
 * Returns the exponent if the node is such a choice, with this condition; or NULL. */
static const expr *exponent_of(expr_pool *pool, const expr *node, const expr *is_free)
{
    if (node->kind != EXPR_IF || node->operands[0] != is_free)
        return NULL;
    const expr *root = node->operands[1];
    if (expr_is_call(root, CALL_CBRT))
        return expr_ratio(pool, 1, 3);
    return root->kind == EXPR_POWER && !expr_is_integer(root->operands[1]) ? root->operands[1] : NULL;
}

/* A number goes before an exponent that only the parameters fix. */
static bool is_steeper(const expr *exponent, const expr *other)
{
    if (exponent->kind != EXPR_NUMBER)
        return !other;
    return fmpq_sgn(&exponent->number) > 0 && fmpq_cmp_ui(&exponent->number, 1) < 0 &&
           (!other || other->kind != EXPR_NUMBER || fmpq_cmp(&exponent->number, &other->number) < 0);
}

static const expr *least_exponent(const plan *model, int branch)
{
    arena *scratch = arena_create();
    const expr_list nodes = expr_nodes(scratch, &model->functions.items[branch].rate, 1);
    const expr *is_free = plan_is_free(model, branch), *least = NULL;
    LIST_EACH (const expr *, node, nodes) {
        const expr *exponent = exponent_of(model->pool, *node, is_free);
        if (exponent && is_steeper(exponent, least))
            least = exponent;
    }
    arena_destroy(scratch);
    return least;
}

/* The rate of a sum of squares vanishes with it, so the root of a drag is no drain. */
void plan_find_drains(plan *model)
{
    for (int i = 0; i < model->functions.count; i++) {
        const event_function *each = &model->functions.items[i];
        const expr *exponent = each->kind == HAM_BRANCH && !expr_is_sum_of_squares(each->value, HAS_MOTION)
                                   ? least_exponent(model, i)
                                   : NULL;
        if (exponent)
            LIST_PUSH(model->system->memory, model->drains, (planned_drain){i, exponent});
    }
}

/* Each power of a drain's argument is a power of the root that is given. */
static const expr *read_given_root(void *context, const expr *node)
{
    const plan *slow = context;
    expr_pool *pool = slow->pool;
    for (int d = 0; d < slow->drains.count && node->kind == EXPR_IF; d++) {
        const planned_drain *drain = &slow->drains.items[d];
        const expr *exponent = exponent_of(pool, node, plan_is_free(slow, drain->function));
        if (!exponent)
            continue;
        const expr *mode = slow->modes.items[drain->function - slow->system->surfaces.count];
        return expr_if(pool, expr_compare(pool, EXPR_EQUAL, mode, expr_integer(pool, HAM_BRANCH_GIVEN)),
                       expr_pow(pool, slow->forces.items[d], expr_div(pool, exponent, drain->exponent)),
                       node);
    }
    return node;
}

plan plan_with_given_roots(const plan *model)
{
    arena *memory = model->system->memory;
    plan slow = *model;
    slow.forces = (expr_list){0};
    for (int d = 0; d < model->drains.count; d++)
        LIST_PUSH(memory, slow.forces,
                  expr_new_symbol(model->pool, arena_printf(memory, "root%d", d), HAS_AUXILIARY));
    expr_map done = {0};
    slow.flow = ARENA_NEW(memory, const expr *, model->system->state.count);
    for (int i = 0; i < model->system->state.count; i++)
        slow.flow[i] = expr_rewrite(model->pool, model->flow[i], HAS_MOTION, read_given_root, &slow, &done);
    slow.functions.items =
        arena_copy(memory, model->functions.items, (size_t)model->functions.count, sizeof(event_function));
    LIST_EACH (event_function, each, slow.functions)
        each->value = expr_rewrite(model->pool, each->value, HAS_MOTION, read_given_root, &slow, &done);
    expr_map_clear(&done);
    return slow;
}
