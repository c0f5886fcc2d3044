/* Which rows are polynomials in time. At first no unknown has a degree. Each sweep gives one to those whose
 * rate has one, until nothing changes: free fall takes two sweeps, and an oscillator never gets a degree. */
#include "emit/jets/ode.h"

#include <stdlib.h>

typedef struct {
    ode *equations;
    int *by_id;
    int limit;
} sweep;

static int limited(const sweep *pass, double degree)
{
    return degree > pass->limit ? NO_DEGREE : (int)degree;
}

static int degree_of(const sweep *pass, const expr *node)
{
    int greatest = 0;
    double total = 0;
    for (int i = 0; i < node->count; i++) {
        const int degree = pass->by_id[node->operands[i]->id];
        greatest = degree > greatest ? degree : greatest;
        total += degree;
    }
    long exponent = 0;
    switch (node->kind) {
    case EXPR_SYMBOL:
        return pass->by_id[node->id];
    case EXPR_SUM:
    case EXPR_IF:
    case EXPR_ENTRY:
        return greatest;
    case EXPR_SOLUTION:
        return pass->by_id[node->operands[0]->id] == 0 ? greatest : NO_DEGREE;
    case EXPR_PRODUCT:
        return limited(pass, total);
    case EXPR_POWER:
        if (expr_get_long(node->operands[1], &exponent) && exponent > 0)
            return limited(pass, total * (double)exponent);
        break;
    default:
        break;
    }
    return greatest == 0 ? 0 : NO_DEGREE;
}

/* Gives `symbol` a degree, and returns whether that has changed it. */
static bool improve(const sweep *pass, const expr *symbol, int degree)
{
    const bool has_changed = degree != pass->by_id[symbol->id];
    pass->by_id[symbol->id] = degree;
    return has_changed;
}

static bool sweep_once(const sweep *pass, expr_list nodes)
{
    LIST_EACH (const expr *, node, nodes)
        pass->by_id[(*node)->id] = degree_of(pass, *node);
    bool changed = false;
    LIST_EACH (const unknown, each, pass->equations->unknowns)
        changed |= improve(pass, each->symbol,
                           expr_is_zero(each->rate) ? 0 : limited(pass, pass->by_id[each->rate->id] + 1.0));
    return changed;
}

void ode_find_degrees(ode *equations, int limit)
{
    const expr_list roots = ode_expressions(equations);
    const expr_list nodes = expr_nodes(equations->memory, roots.items, roots.count);
    const sweep pass = {equations, memory_allocate((size_t)expr_pool_count(equations->pool), sizeof(int)),
                        limit};
    pass.by_id[equations->model->system->time->id] = 1;
    if (equations->model->step_time)
        pass.by_id[equations->model->step_time->id] = 1;
    LIST_EACH (const unknown, each, equations->unknowns)
        pass.by_id[each->symbol->id] = NO_DEGREE;
    for (int i = 0; i < COUNT_OF(equations->forces); i++)
        LIST_EACH (const expr *, force, equations->forces[i].symbols)
            pass.by_id[(*force)->id] = NO_DEGREE;
    while (sweep_once(&pass, nodes))
        continue;

    const int unknowns = equations->unknowns.count;
    equations->degrees = ARENA_NEW(equations->memory, int, unknowns + equations->functions.count + 1);
    equations->degree = equations->forces[0].symbols.count ? NO_DEGREE : 0;
    for (int i = 0; i < unknowns + equations->functions.count; i++) {
        const expr *row =
            i < unknowns ? equations->unknowns.items[i].symbol : equations->functions.items[i - unknowns];
        equations->degrees[i] = pass.by_id[row->id];
        if (equations->degrees[i] > equations->degree)
            equations->degree = equations->degrees[i];
    }
    free(pass.by_id);
}
