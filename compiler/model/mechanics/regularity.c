/* Faults of the mass matrix and the constraints that show at every sample point where they are defined. A
 * fault at special points only is for the run to find. */
#include "model/mechanics/parts.h"
#include "model/mechanics/samples.h"

#include "numeric/kkt.h"

/* Relative to the terms: far above rounding, and far below anything that is meant. */
static const double NEGLIGIBLE = 1e-9;

/* Judges the numbers of a block's matrix, which it may overwrite. */
typedef bool matrix_test(double *matrix, int leading, int size);

static bool passes_somewhere(const samples *set, const implicit_block *block, matrix_test *test)
{
    const int leading = block->unknowns.count, size = leading + block->rows.count;
    if (block->matrix->kind == EXPR_UNDEFINED)
        return true;
    const bool is_scalar = block->matrix->kind != EXPR_MATRIX;
    double *matrix = ARENA_NEW(set->scratch, double, HAM_KKT_SIZE(leading, size - leading));
    if (block->matrix->kind == EXPR_NUMBER) {
        matrix[0] = fmpq_sgn(&block->matrix->number);
        return test(matrix, 1, 1);
    }
    const expr_tape *tape =
        samples_tape(set, is_scalar ? &block->matrix : block->matrix->operands, size * size);
    bool tried = false;
    for (int k = 0; k < SAMPLE_COUNT; k++) {
        expr_tape_run(tape, set->points[k], matrix);
        if (!all_finite(matrix, size * size))
            continue;
        if (test(matrix, leading, size))
            return true;
        tried = true;
    }
    return !tried;
}

static const implicit_block *failing_block(const hybrid_system *system, matrix_test *test)
{
    samples set = samples_create(system, SAMPLE_OFFSET);
    const implicit_block *failing = NULL;
    LIST_EACH (const implicit_block, block, system->mechanics->block.blocks)
        if (!failing && !passes_somewhere(&set, block, test))
            failing = block;
    samples_clear(&set);
    return failing;
}

static bool determines_accelerations(double *matrix, int leading, int size)
{
    return ham_kkt_factor(leading, size - leading, matrix) >= 0;
}

bool check_regularity(const hybrid_system *system, diagnostics *report)
{
    const implicit_block *block = failing_block(system, determines_accelerations);
    if (!block)
        return true;
    const char *first = system->mechanics->rates[block->unknowns.items[0]]->symbol->name;
    if (block->unknowns.count == 1)
        diagnose(report, SEVERITY_ERROR, system->generator.where,
                 "the Lagrangian is degenerate: it has no term in %s^2, so nothing determines that "
                 "velocity's rate",
                 first);
    else
        diagnose(report, SEVERITY_ERROR, system->generator.where,
                 "the Lagrangian is degenerate: the mass matrix of %s and the velocities coupled to it is "
                 "singular%s",
                 first, block->rows.count ? ", even within the constraints" : "");
    return false;
}

/* By elimination without exchanges. Constraints can make up for a pivot of 0, which check_regularity has seen
 * to, but nothing makes up for a negative one. */
static bool has_positive_pivots(double *matrix, int leading, int size)
{
    double *diagonal = matrix + size * size;
    for (int k = 0; k < leading; k++)
        diagonal[k] = fabs(matrix[k * size + k]);
    for (int k = 0; k < leading; k++) {
        const double pivot = matrix[k * size + k];
        if (pivot <= 64 * DBL_EPSILON * diagonal[k]) {
            if (size == leading || pivot < -NEGLIGIBLE * diagonal[k])
                return false;
            continue;
        }
        for (int i = k + 1; i < leading; i++)
            for (int j = k + 1; j < leading; j++)
                matrix[i * size + j] -= matrix[i * size + k] * matrix[k * size + j] / pivot;
    }
    return true;
}

bool is_positive_definite(const hybrid_system *system)
{
    return !failing_block(system, has_positive_pivots);
}

/* Takes from each later row of [S | s] its part along row `at`, as measured on S alone. */
static void orthogonalise(double *rows, double *sizes, int at, int count, int width)
{
    const double *row = rows + at * (width + 1);
    double squared = 0;
    for (int j = 0; j < width; j++)
        squared += row[j] * row[j];
    for (int i = at + 1; i < count; i++) {
        double *later = rows + i * (width + 1), along = 0;
        for (int j = 0; j < width; j++)
            along += later[j] * row[j] / squared;
        for (int j = 0; j <= width; j++) {
            later[j] -= along * row[j];
            sizes[i * (width + 1) + j] += fabs(along) * sizes[at * (width + 1) + j];
        }
    }
}

/* The first row of [S | s] whose S follows from the earlier ones and whose s does not, or -1. */
static int first_contradiction(double *rows, double *sizes, int count, int width)
{
    for (int i = 0; i < count * (width + 1); i++)
        sizes[i] = fabs(rows[i]);
    for (int i = 0; i < count; i++) {
        int j = 0;
        while (j <= width && fabs(rows[i * (width + 1) + j]) <= NEGLIGIBLE * sizes[i * (width + 1) + j])
            j++;
        if (j == width)
            return i;
        if (j < width)
            orthogonalise(rows, sizes, i, count, width);
    }
    return -1;
}

static const expr **affine_rows(const samples *set, const implicit_block *block)
{
    const hybrid_system *system = set->system;
    const mechanics *parts = system->mechanics;
    const int width = block->unknowns.count;
    const expr **entries = ARENA_NEW(set->scratch, const expr *, block->rows.count *(width + 1)),
               **next = entries;
    expr_map at_rest = {0};
    LIST_EACH (const int, column, block->unknowns)
        expr_map_put(&at_rest, parts->rates[*column], expr_integer(system->pool, 0));
    LIST_EACH (const int, row, block->rows) {
        LIST_EACH (const int, column, block->unknowns)
            *next++ = sparse_at(system->pool, parts->rows[*row], *column);
        *next++ = expr_replace(system->pool, system->constraints.items[*row].residual, &at_rest);
    }
    expr_map_clear(&at_rest);
    return entries;
}

/* The place in the block of the constraint that contradicts the earlier ones at every sample, or -1. */
static int contradiction_in(const samples *set, const implicit_block *block)
{
    const int width = block->unknowns.count, count = block->rows.count, total = count * (width + 1);
    const expr_tape *tape = samples_tape(set, affine_rows(set, block), total);
    double *rows = ARENA_NEW(set->scratch, double, 2 * total);
    int found = -1;
    for (int k = 0; k < SAMPLE_COUNT; k++) {
        expr_tape_run(tape, set->points[k], rows);
        if (all_finite(rows, total) && (found = first_contradiction(rows, rows + total, count, width)) < 0)
            break;
    }
    return found;
}

/* Constraints need agree only where the holonomic ones hold, which the samples do not, and only in the modes
 * that a run reaches. Such models are left to the checks of the start and of each map. */
static bool can_be_sampled(const hybrid_system *system)
{
    LIST_EACH (const constraint, rule, system->constraints)
        if (rule->is_holonomic || rule->condition->kind != EXPR_TRUE)
            return false;
    return system->constraints.count > 1;
}

bool check_agreement(const hybrid_system *system, diagnostics *report)
{
    if (!can_be_sampled(system))
        return true;
    samples set = samples_create(system, 0);
    bool fine = true;
    LIST_EACH (const implicit_block, block, system->mechanics->block.blocks) {
        const int found = block->rows.count > 1 ? contradiction_in(&set, block) : -1;
        if (found < 0)
            continue;
        diagnose(report, SEVERITY_ERROR, system->constraints.items[block->rows.items[found]].where,
                 "the constraints disagree: no velocity meets this one and the earlier ones together");
        fine = false;
    }
    samples_clear(&set);
    return fine;
}

bool check_block_sizes(const hybrid_system *system, diagnostics *report)
{
    LIST_EACH (const implicit_block, block, system->mechanics->block.blocks) {
        if (block->unknowns.count + block->rows.count <= IMPLICIT_MAX_BLOCK)
            continue;
        diagnose(report, SEVERITY_ERROR, system->generator.where,
                 "%d velocities and %d constraints are coupled with one another; the limit is %d in all",
                 block->unknowns.count, block->rows.count, IMPLICIT_MAX_BLOCK);
        return false;
    }
    return true;
}

bool check_flow_exists(const hybrid_system *system, diagnostics *report)
{
    LIST_EACH (const variable, item, system->state) {
        if (item->flow->kind != EXPR_UNDEFINED)
            continue;
        const char *limit = expr_pool_limit(system->pool);
        diagnose(report, SEVERITY_ERROR, system->generator.where,
                 "the equation of '%s' cannot be derived: %s", item->name,
                 limit ? limit : "it has no value anywhere");
        return false;
    }
    return true;
}
