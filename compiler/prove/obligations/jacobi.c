/* Jacobi's identity. Its cyclic sum is a derivation in each argument, so the variables suffice. */
#include "prove/obligations/claims.h"
#include "prove/obligations/kinks.h"

/* {x_i, {x_j, x_k}}, from the gradient of the inner bracket. */
static const expr *nested_bracket(prover *work, const matrix *bracket, int i, int j, int k)
{
    const int size = bracket->rows;
    const expr *inner = bracket->entries.items[j * size + k];
    return inner->content & HAS_STATE
               ? expr_dot(work->pool, bracket->entries.items + i * size, prover_gradient(work, inner), size)
               : expr_integer(work->pool, 0);
}

outcome claim_jacobi(prover *work, const expr *when)
{
    outcome whole = OUTCOME_PROVED;
    if (work->system->form != FORM_POISSON)
        return whole;
    expr_pool *pool = work->pool;
    const expr *condition = expr_and(pool, expr_and(pool, work->allowed, when), work->system->flow_defined);
    const matrix bracket = matrix_of_bracket(work);
    const estimate where = kinks_of(work, condition, bracket.entries.items, bracket.entries.count);
    const variable *state = work->system->state.items;
    for (int k = 2; k < bracket.rows; k++)
        for (int j = 1; j < k; j++)
            for (int i = 0; i < j; i++) {
                const expr *cycle[] = {nested_bracket(work, &bracket, i, j, k),
                                       nested_bracket(work, &bracket, j, k, i),
                                       nested_bracket(work, &bracket, k, i, j)};
                const expr *sum = expr_sum(pool, cycle, COUNT_OF(cycle));
                if (!expr_is_zero(sum) &&
                    !outcome_require(&whole,
                                     prover_zero(work, where, sum,
                                                 arena_printf(work->memory, "Jacobi's sum for %s, %s and %s",
                                                              state[i].name, state[j].name, state[k].name))))
                    return whole;
            }
    return whole;
}
