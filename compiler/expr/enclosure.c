#include "expr/enclosure.h"

#include "expr/walk.h"

#include <float.h>

static void (*const ball_of_call[CALL_COUNT])(arb_t, const arb_t, slong) = {
    [CALL_EXP] = arb_exp,   [CALL_LOG] = arb_log,   [CALL_SIN] = arb_sin,     [CALL_COS] = arb_cos,
    [CALL_TAN] = arb_tan,   [CALL_ASIN] = arb_asin, [CALL_ATAN] = arb_atan,   [CALL_SINH] = arb_sinh,
    [CALL_COSH] = arb_cosh, [CALL_TANH] = arb_tanh, [CALL_ASINH] = arb_asinh, [CALL_ATANH] = arb_atanh};

/* `done` has the values of the operands. */
static void enclose_node(arb_t value, const expr *node, const arb_t argument, const expr_map *done)
{
    const arb_struct *first = node->count > 0 ? expr_map_get(done, node->operands[0]) : argument;
    if (node->kind == EXPR_NUMBER) {
        arb_set_fmpq(value, &node->number, DBL_MANT_DIG);
    } else if (node->kind == EXPR_POWER) {
        arb_pow_fmpq(value, first, &node->operands[1]->number, DBL_MANT_DIG);
    } else if (node->kind == EXPR_CALL) {
        ball_of_call[node->call](value, first, DBL_MANT_DIG);
    } else {
        arb_set(value, first);
        for (int i = 1; i < node->count; i++)
            (node->kind == EXPR_SUM ? arb_add : arb_mul)(value, value, expr_map_get(done, node->operands[i]),
                                                         DBL_MANT_DIG);
    }
}

void enclose_as_double(arb_t value, const expr *function, const arb_t argument)
{
    arena *scratch = arena_create();
    const expr_list nodes = expr_nodes(scratch, &function, 1);
    arb_ptr all = _arb_vec_init(nodes.count);
    expr_map done = {0};
    for (int i = 0; i < nodes.count; i++) {
        enclose_node(all + i, nodes.items[i], argument, &done);
        expr_map_put(&done, nodes.items[i], all + i);
    }
    arb_set(value, all + nodes.count - 1);
    expr_map_clear(&done);
    _arb_vec_clear(all, nodes.count);
    arena_destroy(scratch);
}
