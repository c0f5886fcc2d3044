/* The budget that keeps a short text from expanding without end. */
#include "model/lower/lower.h"

bool spend(lowering *l, span where, long steps)
{
    steps += STEPS_PER_NODE * (long)(expr_pool_count(l->pool) - l->nodes_paid);
    l->nodes_paid = expr_pool_count(l->pool);
    if (steps > LIMIT_EXPANSION_STEPS - l->steps)
        return exceed(l, where, "the model expands to more operations than", LIMIT_EXPANSION_STEPS);
    l->steps += steps;
    return !l->has_halted;
}

bool pay_for_derived(lowering *l, span where)
{
    const long built = expr_pool_count(l->pool) - l->nodes_paid;
    return spend(l, where, (STEPS_PER_DERIVED_NODE - STEPS_PER_NODE) * built);
}

const expr *checked_derivative(lowering *l, span where, const expr *value)
{
    return pay_for_derived(l, where) ? checked(l, where, value) : NULL;
}

int count_nodes(const expr *root)
{
    arena *scratch = arena_create();
    const int count = expr_nodes(scratch, &root, 1).count;
    arena_destroy(scratch);
    return count;
}

long cost_of_pass(const expr *traversed)
{
    enum { OPERANDS_PER_STEP = 4 };
    arena *scratch = arena_create();
    const expr_list nodes = expr_nodes(scratch, &traversed, 1);
    long operands = 0;
    LIST_EACH (const expr *, each, nodes) {
        const long count = (*each)->count;
        /* The product rule builds a new product for each factor. */
        operands +=
            1 + count + ((*each)->kind == EXPR_PRODUCT ? OPERANDS_PER_STEP * 2 * count * (count - 2) : 0);
    }
    arena_destroy(scratch);
    return operands / OPERANDS_PER_STEP;
}

bool pay_for(lowering *l, span where, const expr *traversed)
{
    return spend(l, where, cost_of_pass(traversed));
}
