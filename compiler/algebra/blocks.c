/* Implicit blocks A z = b. The unknowns are generators until the end, when they are eliminated, last block
 * first. Often a combination of the rows removes them at once, as the velocities do in the rate of the
 * energy. Otherwise the block is solved by elimination.
 *
 * A pivot may vanish at ordinary points. That does no harm if it is not a zero divisor of the ring: where the
 * block is defined, some minor d of the greatest size is not zero, d^k f is a polynomial, and if a product of
 * such pivots annihilates this polynomial then it is zero. Any other pivot gets a proviso. */
#include "algebra/ring.h"

#include <limits.h>

enum { MAX_NORM_TERMS = 2000 };

typedef struct {
    int size, leading;
    form_matrix rows; /* A, and b as the last column */
    const form **unknowns;
    int *generators; /* of the unknowns */
} block;

static block load_block(ring *r, const expr *solution)
{
    const expr *matrix = solution->operands[0];
    const int size = expr_matrix_size(matrix);
    block b = {size, matrix->index, form_matrix_create(r, size, size + 1),
               ARENA_NEW(r->memory, const form *, size), ARENA_NEW(r->memory, int, size)};
    const expr **entries = ARENA_NEW(r->memory, const expr *, size);
    expr_solve(r->pool, matrix, solution->operands + 1, entries);
    for (int i = 0; i < size; i++) {
        const form **row = form_matrix_row(&b.rows, i);
        for (int j = 0; j < size; j++)
            row[j] = ring_normalize(r, matrix->operands[i * size + j]);
        row[size] = ring_normalize(r, solution->operands[i + 1]);
        b.unknowns[i] = ring_convert(r, entries[i]);
        const generator *g = expr_map_get(&r->atoms, entries[i]);
        if (g)
            b.generators[i] = (int)(g - r->generators);
        else
            ring_fail(r, "an implicit block cannot be read");
    }
    return b;
}

/* ---- Pivots ---- */

/* The rule of a cosine leaves the ring without zero divisors, as long as the sine has none. */
static const generator *last_algebraic_generator(const ring *r, const form *f)
{
    for (int i = r->count - 1; i >= 0; i--) {
        const generator *g = &r->generators[i];
        const bool is_circle = g->kind == GENERATOR_COS && !g->is_imposed && g[-1].degree == 0;
        if (g->degree && !is_circle && form_degree(r, f, i) > 0)
            return g;
    }
    return NULL;
}

/* f divides its resultant with a rule. If one free of the rules is not zero, f is no zero divisor. */
static bool is_regular(ring *r, const form *f)
{
    for (int step = 0; step <= r->count * r->count && !form_is_zero(r, f) && !ring_has_stopped(r); step++) {
        const generator *g = last_algebraic_generator(r, f);
        if (!g)
            return true;
        const form *rule = ring_rule_polynomial(r, g);
        form *norm = form_new(r, 0);
        if (form_length(r, f) > MAX_NORM_TERMS ||
            !fmpq_mpoly_resultant(norm->top, f->top, rule->top, g - r->generators, r->context))
            return false;
        f = form_top(r, form_reduce(r, form_finish(r, norm)));
    }
    return false;
}

static void accept_divisor(ring *r, const form *divisor, bool is_rank_known, form_list *divisors)
{
    const factorization parts = form_factor(r, form_top(r, divisor));
    LIST_EACH (const factor_power, power, parts.powers) {
        const factor each = r->factors.items[power->factor];
        if (signs_within(each.sign, SIGN_NONZERO))
            continue;
        if (is_rank_known && is_regular(r, each.value))
            LIST_PUSH(r->memory, *divisors, each.value);
        else
            ring_provide_nonzero(r, each.value);
    }
}

/* ---- A combination of the rows ---- */

static const form *row_times_unknowns(ring *r, const block *b, int row, int columns)
{
    const form *sum = r->zero;
    for (int j = 0; j < columns; j++)
        sum = form_add(r, sum, form_mul(r, form_matrix_row(&b->rows, row)[j], b->unknowns[j]));
    return sum;
}

/* Of the polynomials' coefficients, as polynomials in the chosen generators. */
static const form *common_content(ring *r, const form *const *polynomials, int count, const bool *chosen)
{
    form *content = form_new(r, 0);
    for (int i = 0; i < count; i++) {
        const part_list parts = form_collect(r, polynomials[i], chosen);
        LIST_EACH (const form_part, part, parts)
            if (!fmpq_mpoly_gcd(content->top, content->top, part->coefficient->top, r->context))
                fmpq_mpoly_one(content->top, r->context);
    }
    const form *result = form_finish(r, content);
    return form_is_zero(r, result) ? r->one : result;
}

/* Weights y, polynomials in the generators that the rows lack, with y . rows = target; or NULL. */
static const form **find_weights(ring *r, const form *const *rows, int count, const form *target)
{
    bool *is_absent = ARENA_NEW(r->memory, bool, r->capacity);
    const form **y = ARENA_NEW(r->memory, const form *, count);
    for (int i = 0; i < count; i++) {
        form_mark_generators(r, rows[i], is_absent);
        y[i] = r->zero;
    }
    for (int i = 0; i < r->count; i++)
        is_absent[i] = !is_absent[i];
    const part_list parts = form_collect(r, target, is_absent);
    fmpq *weights = _fmpq_vec_init(count);
    for (int k = 0; k < parts.count && y; k++) {
        if (!form_combination(r, rows, count, parts.items[k].coefficient, weights))
            y = NULL;
        for (int i = 0; y && i < count; i++)
            y[i] = form_add(r, y[i], form_scale(r, parts.items[k].monomial, weights + i));
    }
    _fmpq_vec_clear(weights, count);
    return y;
}

/* Takes from f the multiples of the leading rows that remove the leading unknowns, if it finds them. The
 * search needs no trust: whatever the weights, the rows are zero. */
static const form *subtract_rows(ring *r, const block *b, const form *f, form_list *divisors)
{
    bool *is_leading = ARENA_NEW(r->memory, bool, r->capacity);
    const form **rows = ARENA_NEW(r->memory, const form *, 2 * b->leading), **tops = rows + b->leading;
    const form *target = form_top(r, f), *rest = target;
    for (int i = 0; i < b->leading; i++) {
        is_leading[b->generators[i]] = true;
        rows[i] = row_times_unknowns(r, b, i, b->leading);
        rest = form_coefficient(r, rest, b->generators[i], 0);
    }
    target = form_sub(r, target, rest);
    if (form_is_zero(r, target) || b->leading == 0)
        return f;
    const form *bottom = form_common_denominator(r, rows, b->leading, tops);
    const form *own = common_content(r, &target, 1, is_leading);
    const form *theirs = common_content(r, tops, b->leading, is_leading);
    form *primitive = form_new(r, 0);
    fmpq_mpoly_div(primitive->top, target->top, own->top, r->context);
    const form **y = find_weights(r, tops, b->leading, form_mul(r, form_finish(r, primitive), theirs));
    if (!y || form_is_zero(r, form_reduce(r, theirs)))
        return f;
    const form *sum = r->zero;
    for (int i = 0; i < b->leading; i++) {
        const form *row =
            form_sub(r, row_times_unknowns(r, b, i, b->size), form_matrix_row(&b->rows, i)[b->size]);
        sum = form_add(r, sum, form_mul(r, y[i], row));
    }
    accept_divisor(r, theirs, true, divisors);
    return form_sub(r, f, form_mul(r, sum, form_div(r, form_mul(r, own, bottom), theirs)));
}

/* ---- Elimination ---- */

static bool are_spare_rows_zero(ring *r, const block *b)
{
    bool *is_used = ARENA_NEW(r->memory, bool, b->size), are_zero = true;
    for (int j = 0; j < b->size; j++)
        if (b->rows.pivot_row[j] >= 0)
            is_used[b->rows.pivot_row[j]] = true;
    for (int i = 0; i < b->size; i++)
        are_zero &= is_used[i] || form_is_zero(r, form_matrix_row(&b->rows, i)[b->size]);
    return are_zero;
}

/* Unknowns without a pivot stay as they are. If one of them is leading, the solution is not unique. */
static const form *substitute_solution(ring *r, block *b, const form *f, form_list *divisors)
{
    form_matrix_eliminate(r, &b->rows, b->size, false);
    bool is_determined = true;
    for (int j = 0; j < b->leading; j++)
        is_determined &= b->rows.pivot_row[j] >= 0;
    const bool is_rank_known = is_determined && are_spare_rows_zero(r, b);
    LIST_EACH (const form *, pivot, b->rows.pivots)
        accept_divisor(r, *pivot, is_rank_known, divisors);
    if (!is_determined)
        ring_set_empty(r);
    const form **values = ARENA_NEW(r->memory, const form *, r->capacity);
    for (int j = 0; j < b->size && !ring_has_stopped(r); j++) {
        const int row = b->rows.pivot_row[j];
        if (row < 0)
            continue;
        const form *others = form_sub(r, row_times_unknowns(r, b, row, b->size), b->unknowns[j]);
        values[b->generators[j]] = form_sub(r, form_matrix_row(&b->rows, row)[b->size], others);
    }
    return form_substitute(r, f, values);
}

/* The last solution before `bound` of which f holds an unknown, or NULL. */
static const expr *last_solution(const ring *r, const form *f, int bound)
{
    bool *is_here = ARENA_NEW(r->memory, bool, r->capacity);
    form_mark_generators(r, f, is_here);
    const expr *last = NULL;
    for (int i = 0; i < r->count; i++) {
        if (!is_here[i] || r->generators[i].kind != GENERATOR_UNKNOWN)
            continue;
        const expr *solution = r->generators[i].meaning->operands[0];
        if (solution->id < bound && (!last || solution->id > last->id))
            last = solution;
    }
    return last;
}

const form *ring_solve_blocks(ring *r, const form *f, form_list *divisors)
{
    const expr *solution = last_solution(r, f, INT_MAX);
    for (; solution && !ring_has_stopped(r); solution = last_solution(r, f, solution->id)) {
        r->is_narrowed = true;
        block b = load_block(r, solution);
        if (ring_has_stopped(r))
            break;
        const form *top = form_top(r, f), *shorter = subtract_rows(r, &b, top, divisors);
        f = shorter == top ? f : form_mul(r, shorter, form_inverse_bottom(r, f));
        if (last_solution(r, f, solution->id + 1) == solution)
            f = substitute_solution(r, &b, f, divisors);
    }
    return f;
}

void ring_independent_rows(ring *r, const expr *matrix, bool *is_kept)
{
    const int size = expr_matrix_size(matrix), leading = matrix->index;
    form_matrix columns = form_matrix_create(r, leading, size - leading);
    for (int i = 0; i < leading; i++)
        for (int j = leading; j < size; j++)
            form_matrix_row(&columns, i)[j - leading] = ring_normalize(r, matrix->operands[i * size + j]);
    form_matrix_eliminate(r, &columns, columns.columns, false);
    LIST_EACH (const form *, pivot, columns.pivots)
        ring_provide_nonzero(r, *pivot);
    for (int j = 0; j < size; j++)
        is_kept[j] = j < leading || columns.pivot_row[j - leading] >= 0;
}
