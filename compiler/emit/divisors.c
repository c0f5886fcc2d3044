#include "emit/divisors.h"

#include "expr/walk.h"

static bool divides_by_motion(const expr *node)
{
    return node->kind == EXPR_POWER && (node->operands[0]->content & HAS_MOTION) &&
           node->operands[1]->kind == EXPR_NUMBER && expr_number_to_double(node->operands[1]) < 0;
}

static expr_list rates_of(const plan *model)
{
    arena *memory = model->system->memory;
    expr_list roots = {0};
    for (int i = 0; i < model->system->state.count; i++) {
        LIST_PUSH(memory, roots, model->flow[i]);
        if (model->contacts.count > 0)
            LIST_PUSH(memory, roots, model->velocity_jump[i]);
    }
    return roots;
}

bool has_divisors(const plan *model)
{
    const expr_list roots = rates_of(model),
                    nodes = expr_nodes(model->system->memory, roots.items, roots.count);
    LIST_EACH (const expr *, node, nodes)
        if (divides_by_motion(*node))
            return true;
    return false;
}

const expr *log_divisors(const plan *model)
{
    expr_pool *pool = model->pool;
    arena *memory = model->system->memory;
    const expr_list roots = rates_of(model);
    expr_list logarithms = {0};
    const expr_list nodes = expr_nodes(memory, roots.items, roots.count);
    expr_map uses = expr_uses(pool, roots.items, roots.count), seen = {0};
    LIST_EACH (const expr *, node, nodes) {
        if (!divides_by_motion(*node))
            continue;
        const expr *size = expr_call1(pool, CALL_ABS, (*node)->operands[0]);
        const expr *logarithm = expr_if(pool, expr_map_get(&uses, *node), expr_call1(pool, CALL_LOG, size),
                                        expr_integer(pool, 0));
        if (expr_map_add(&seen, logarithm))
            LIST_PUSH(memory, logarithms, logarithm);
    }
    expr_map_clear(&uses);
    expr_map_clear(&seen);
    return logarithms.count > 0 ? expr_sum(pool, logarithms.items, logarithms.count) : NULL;
}
