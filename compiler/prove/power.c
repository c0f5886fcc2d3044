/* Ideal constraints do no work. The accelerations and multipliers z solve A z = b, so the velocities times
 * the rows of A z - b are 0, and may be taken from the rate of an energy. What is left is affine in z, and
 * each of its coefficients is 0 or a constraint's residual. The judge thus need not solve the constraints,
 * which for a closed linkage is beyond it. */
#include "prove/prover.h"

#include "expr/calculus.h"
#include "prove/shape.h"

/* The velocity whose rate is this unknown, or 0. Any weight would be sound. */
static const expr *weight_of(const prover *work, const expr *unknown)
{
    LIST_EACH (const variable, each, work->system->state)
        if (each->flow == unknown)
            return each->symbol;
    return expr_integer(work->pool, 0);
}

/* Also appends the block's unknowns to the list. */
static const expr *weighted_rows(prover *work, const expr *solution, expr_list *unknowns)
{
    expr_pool *pool = work->pool;
    const expr *matrix = solution->operands[0];
    const int size = expr_matrix_size(matrix);
    const expr **z = ARENA_NEW(work->memory, const expr *, size);
    const expr **terms = ARENA_NEW(work->memory, const expr *, size);
    expr_solve(pool, matrix, solution->operands + 1, z);
    for (int i = 0; i < matrix->index; i++) {
        const expr *left = expr_dot(pool, matrix->operands + i * size, z, size);
        terms[i] = expr_mul(pool, weight_of(work, z[i]), expr_sub(pool, left, solution->operands[i + 1]));
    }
    for (int i = 0; i < size; i++)
        LIST_PUSH(work->memory, *unknowns, z[i]);
    return expr_sum(pool, terms, matrix->index);
}

static bool reads_all_symbols_of(prover *work, const expr *f, const expr *g)
{
    const expr_list symbols = expr_symbols(work->memory, &g, 1, HAS_STATE);
    for (int i = 0; i < symbols.count; i++)
        if (!expr_contains(f, symbols.items[i]))
            return false;
    return true;
}

static bool is_zero_or_an_invariant(prover *work, const expr *f)
{
    const expr *everywhere = expr_truth(work->pool, true);
    if (prover_shows_zero(work, everywhere, f))
        return true;
    LIST_EACH (const term, each, work->system->invariants) {
        const expr *invariant = each->formula.value;
        if (reads_all_symbols_of(work, f, invariant) &&
            (prover_shows_zero(work, everywhere, expr_add(work->pool, f, invariant)) ||
             prover_shows_zero(work, everywhere, expr_sub(work->pool, f, invariant))))
            return true;
    }
    return false;
}

bool prover_shows_power_balance(prover *work, const expr *rate)
{
    expr_pool *pool = work->pool;
    const expr_list nodes = expr_nodes(work->memory, &rate, 1);
    expr_list unknowns = {0}, symbols = {0}, zeros = {0};
    for (int i = 0; i < nodes.count; i++)
        if (nodes.items[i]->kind == EXPR_SOLUTION)
            rate = expr_sub(pool, rate, weighted_rows(work, nodes.items[i], &unknowns));
    for (int i = 0; i < unknowns.count; i++) {
        if (unknowns.items[i]->kind != EXPR_ENTRY)
            return false;
        LIST_PUSH(work->memory, symbols, expr_new_symbol(pool, "z", HAS_AUXILIARY));
        LIST_PUSH(work->memory, zeros, expr_integer(pool, 0));
    }
    rate = expr_substitute(pool, rate, unknowns.items, symbols.items, symbols.count);
    if (symbols.count == 0 || rate->content & HAS_SOLUTION || !shape_is_affine(rate, symbols))
        return false;
    const expr **coefficients = ARENA_NEW(work->memory, const expr *, symbols.count + 1);
    expr_gradient(pool, rate, symbols.items, symbols.count, coefficients);
    coefficients[symbols.count] = expr_substitute(pool, rate, symbols.items, zeros.items, symbols.count);
    for (int i = 0; i <= symbols.count; i++)
        if (!is_zero_or_an_invariant(work, coefficients[i]))
            return false;
    return true;
}
