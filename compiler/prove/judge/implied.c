/* A ball never shows that an irrational number is zero. Where a point must meet a redundant equation, touch
 * the edge of an inequality, or have dependent constraints, that is deduced in a ring from the equations that
 * the point does solve. The ring's provisos are then checked at the point. */
#include "prove/judge/kernel.h"

#include <string.h>

typedef struct {
    const expr *solved;  /* the point's equations */
    const expr *checked; /* those of its other conditions that balls confirm */
} premises;

static premises premises_at(point *at)
{
    expr_pool *pool = at->home->pool;
    premises known = {expr_truth(pool, true), expr_truth(pool, true)};
    LIST_EACH (const expr *, each, at->conditions) {
        if (!is_comparison(*each) || ((*each)->content & HAS_SOLUTION))
            continue;
        if (list_contains(at->equations, *each))
            known.solved = expr_and(pool, known.solved, *each);
        else if (evaluator_decide(point_numbers(at, 0), *each) == TRUTH_HOLDS)
            known.checked = expr_and(pool, known.checked, *each);
    }
    return known;
}

static const expr *all_provisos(ring *r)
{
    const expr *all = expr_truth(r->pool, !ring_has_stopped(r));
    LIST_EACH (const expr *, proviso, r->provisos)
        all = expr_and(r->pool, all, *proviso);
    return all;
}

typedef struct {
    const expr *subject;  /* a comparison or a matrix */
    const expr *premises; /* of the answer below */
    const expr *proviso;
    bool *is_kept;
} deduction;

static void deduce_comparison(ring *r, void *context)
{
    deduction *asked = context;
    const form *residual = NULL;
    const expr *open = NULL;
    const bool follows = ring_shows_zero(r, comparison_gap(r->pool, asked->subject), &residual) ||
                         ring_decide(r, asked->subject, &open) == TRUTH_HOLDS;
    asked->proviso = follows ? all_provisos(r) : expr_truth(r->pool, false);
}

bool point_implies(point *at, const expr *comparison)
{
    domain *home = at->home;
    evaluator *numbers = point_numbers(at, 0);
    if (!enclosure_is_finite(evaluator_run(numbers, comparison->operands[0])) ||
        !enclosure_is_finite(evaluator_run(numbers, comparison->operands[1])))
        return false;
    const premises known = premises_at(at);
    deduction asked = {comparison, expr_and(home->pool, known.checked, known.solved), NULL, NULL};
    const expr *key = expr_or(home->pool, expr_not(home->pool, asked.premises), comparison);
    if (!(asked.proviso = expr_map_get(&home->implications, key))) {
        ring_run(home->pool, asked.premises, proof_work, deduce_comparison, &asked);
        expr_map_put(&home->implications, key, asked.proviso);
    }
    return evaluator_decide(numbers, asked.proviso) == TRUTH_HOLDS;
}

static void deduce_rows(ring *r, void *context)
{
    deduction *asked = context;
    ring_independent_rows(r, asked->subject, asked->is_kept);
    asked->proviso = all_provisos(r);
}

const expr *point_independent_rows(point *at, const expr *matrix, bool *is_kept)
{
    domain *home = at->home;
    const int size = expr_matrix_size(matrix);
    deduction *last = expr_map_get(&home->row_choices, matrix);
    if (!last) {
        last = ARENA_NEW(home->memory, deduction, 1);
        *last = (deduction){.subject = matrix, .is_kept = ARENA_NEW(home->memory, bool, size)};
        expr_map_put(&home->row_choices, matrix, last);
    }
    const premises known = premises_at(at);
    const expr *all = expr_and(home->pool, known.checked, known.solved);
    if (last->premises != all) {
        last->premises = all;
        ring_run(home->pool, all, proof_work, deduce_rows, last);
    }
    memcpy(is_kept, last->is_kept, (size_t)size * sizeof *is_kept);
    return expr_and(home->pool, known.checked, last->proviso);
}
