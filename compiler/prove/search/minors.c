/* Minors as formulas, by Laplace's expansion. */
#include "prove/obligations/prover.h"

#include <stdlib.h>

/* A determinant's graph has a node for each set of rows. */
enum { LARGEST_DETERMINANT = 12 };

typedef struct {
    expr_pool *pool;
    expr_list entries; /* row by row */
    int width;
    const int *columns;  /* the chosen ones */
    const expr **minors; /* by set of rows */
} expansion;

/* The minor of the rows in `set` and of as many first columns, along the last of those columns. */
static const expr *expand(const expansion *of, unsigned set)
{
    if (set == 0)
        return expr_integer(of->pool, 1);
    if (of->minors[set])
        return of->minors[set];
    const int last = __builtin_popcount(set) - 1;
    const expr *terms[LARGEST_DETERMINANT];
    int count = 0;
    for (int i = 0; set >> i; i++) {
        if (!(set >> i & 1))
            continue;
        const expr *entry = of->entries.items[i * of->width + of->columns[last]];
        if (!expr_is_zero(entry))
            entry = expr_mul(of->pool, entry, expand(of, set & ~(1U << i)));
        terms[count] = (last + count) % 2 ? expr_neg(of->pool, entry) : entry;
        count++;
    }
    return of->minors[set] = expr_sum(of->pool, terms, count);
}

/* Chooses columns on which the first `rank` rows are regular. There are no `minors` if it cannot; else the
 * caller frees them. */
static expansion expansion_at(prover *work, witness *at, expr_list entries, int columns, int rank)
{
    expansion made = {work->pool, entries, columns, NULL, NULL};
    if (rank >= LARGEST_DETERMINANT)
        return made;
    const minor_choice found = search_minor(work, at, (expr_list){entries.items, rank * columns, 0}, columns);
    made.columns = found.columns;
    if (found.size == rank)
        made.minors = memory_allocate((size_t)2 << rank, sizeof *made.minors);
    return made;
}

const expr *search_minor_formula(prover *work, witness *at, expr_list entries, int columns)
{
    const int rows = columns ? entries.count / columns : 0;
    const expansion of = expansion_at(work, at, entries, columns, rows);
    const expr *value = columns && of.minors ? expand(&of, (1U << rows) - 1) : NULL;
    free(of.minors);
    return value;
}

/* Each weight is the minor of the other rows, so each column of the sum is a minor that borders them. */
const expr **search_row_weights(prover *work, witness *at, expr_list entries, int columns)
{
    const int rows = entries.count / columns;
    const expansion of = expansion_at(work, at, entries, columns, rows - 1);
    const expr **weights = of.minors ? ARENA_NEW(work->memory, const expr *, rows) : NULL;
    for (int i = 0; weights && i < rows; i++) {
        const expr *minor = expand(&of, ((1U << rows) - 1) & ~(1U << i));
        weights[i] = i % 2 ? expr_neg(work->pool, minor) : minor;
    }
    free(of.minors);
    return weights;
}
