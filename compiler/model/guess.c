/* The compiler and generated code solve a guess with the same routine of the runtime, numeric/newton.h. */
#include "model/guess.h"

#include "expr/calculus.h"
#include "expr/magnitude.h"
#include "numeric/newton.h"

#include <stdlib.h>
#include <string.h>

expr_list guess_unknowns(const hybrid_system *system)
{
    expr_list unknowns = {0};
    LIST_EACH (const variable, each, system->state)
        if (each->is_guessed)
            LIST_PUSH(system->memory, unknowns, each->symbol);
    return unknowns;
}

expr_list guess_constraints(const hybrid_system *system)
{
    expr_list residuals = {0};
    LIST_EACH (const constraint, each, system->constraints)
        if (each->is_holonomic)
            LIST_PUSH(system->memory, residuals, expr_inline_functions(system->pool, each->written.value));
    return residuals;
}

static expr_list reading_any(const hybrid_system *system, expr_list unknowns, expr_list residuals)
{
    expr_list kept = {0};
    LIST_EACH (const expr *, each, residuals) {
        bool reads = false;
        for (int j = 0; j < unknowns.count && !reads; j++)
            reads = expr_contains(*each, unknowns.items[j]);
        if (reads)
            LIST_PUSH(system->memory, kept, *each);
    }
    return kept;
}

expr_list guess_equations(const hybrid_system *system, expr_list unknowns, expr_list residuals)
{
    residuals = reading_any(system, unknowns, residuals);
    const int n = unknowns.count, m = residuals.count;
    const expr **out = ARENA_NEW(system->memory, const expr *, m *(n + 2));
    for (int i = 0; i < m; i++) {
        out[i] = residuals.items[i];
        out[m + i] = expr_magnitude(system->pool, out[i]);
        expr_gradient(system->pool, out[i], unknowns.items, n, out + 2 * m + i * n);
    }
    return (expr_list){out, m * (n + 2), m * (n + 2)};
}

typedef struct {
    const expr_tape *tape;
    double *arguments, *unknowns;
    int n;
} taped_equations;

static void run_equations(const void *context, const double *x, double *out)
{
    const taped_equations *taped = context;
    memcpy(taped->unknowns, x, (size_t)taped->n * sizeof *x);
    expr_tape_run(taped->tape, taped->arguments, out);
}

void guess_solve(const expr_tape *equations, int n, int m, double *arguments, int count)
{
    double *x = memory_allocate((size_t)n + HAM_NEWTON_SIZE(n, m), sizeof *x),
           *unknowns = arguments + count - n;
    memcpy(x, unknowns, (size_t)n * sizeof *x);
    const taped_equations taped = {equations, arguments, unknowns, n};
    ham_newton_solve(&(ham_equations){n, m, run_equations, &taped}, x, x + n);
    memcpy(unknowns, x, (size_t)n * sizeof *x);
    free(x);
}

const expr **guess_solve_affine(const hybrid_system *system, expr_list unknowns, expr_list residuals)
{
    expr_pool *pool = system->pool;
    residuals = reading_any(system, unknowns, residuals);
    const int n = unknowns.count, size = n + residuals.count;
    const expr **matrix = ARENA_NEW(system->memory, const expr *, size *size);
    const expr **z = ARENA_NEW(system->memory, const expr *, size);
    for (int i = 0; i < size; i++) {
        for (int j = 0; j <= i; j++)
            matrix[i * size + j] = matrix[j * size + i] =
                i >= n && j < n ? expr_diff(pool, residuals.items[i - n], unknowns.items[j])
                                : expr_integer(pool, i < n && i == j);
        /* The first n entries are 0, and serve as the unknowns' values for the others. */
        z[i] = i < n ? expr_integer(pool, 0)
                     : expr_neg(pool, expr_substitute(pool, residuals.items[i - n], unknowns.items, z, n));
    }
    expr_solve(pool, expr_matrix(pool, matrix, size, n), z, z);
    return z;
}
