/* The regions on which a switch may be 0 throughout, such as x < 0 for max(x, 0), or n = 0 for n*x. */
#include "expr/calculus.h"
#include "prove/search/search.h"

enum { MOST_INNER_SWITCHES = 3 };

static void add_constant_factors(prover *work, const expr *s, expr_list nodes, expr_list *cells)
{
    expr_pool *pool = work->pool;
    LIST_EACH (const expr *, node, nodes)
        for (int i = 0; (*node)->kind == EXPR_PRODUCT && i < (*node)->count; i++) {
            const expr *factor = (*node)->operands[i], *zero = expr_integer(pool, 0);
            if ((factor->content & HAS_SYMBOL) && !(factor->content & HAS_MOTION) &&
                (*node == s || expr_is_zero(expr_substitute(pool, s, node, &zero, 1))))
                LIST_PUSH(work->memory, *cells, is_zero(pool, factor));
        }
}

/* Each is given by a constant factor in s that is 0, or by the signs of the switches within s. */
expr_list search_cells(prover *work, const expr *s)
{
    expr_pool *pool = work->pool;
    const expr_list nodes = expr_nodes(work->memory, &s, 1);
    expr_list switches = {0}, cells = {0};
    add_constant_factors(work, s, nodes, &cells);
    LIST_EACH (const expr *, node, nodes)
        if ((*node)->content & HAS_MOTION && expr_switch(pool, *node) && switches.count < MOST_INNER_SWITCHES)
            LIST_PUSH(work->memory, switches, expr_switch(pool, *node));
    for (unsigned signs = 0; signs < 1U << switches.count; signs++) {
        const expr *cell = expr_truth(pool, true);
        for (int i = 0; i < switches.count; i++)
            cell =
                expr_and(pool, cell, (signs >> i & 1 ? is_positive : is_negative)(pool, switches.items[i]));
        LIST_PUSH(work->memory, cells, cell);
    }
    return cells;
}
