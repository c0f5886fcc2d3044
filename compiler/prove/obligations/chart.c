/* A rank has a lower bound at a point from one enclosed minor, and an upper bound around the point from the
 * proof that each other row is a combination of the rows of that minor. Where the two meet, the rank is
 * constant, and the rank theorem says which functions depend on which. All this needs the domain to be a
 * manifold around the point: its inequalities strict, and each equation either independent of the others or
 * implied by them. */
#include "prove/obligations/chart.h"

#include "prove/obligations/shape.h"

/* ---- Matrices ---- */

matrix matrix_of_bracket(prover *work)
{
    int size = 0;
    LIST_EACH (const variable, each, work->system->state)
        size += each->kind != VARIABLE_DISCRETE;
    const expr **entries = ARENA_NEW(work->memory, const expr *, size *size + 1);
    for (int i = 0; i < size * size; i++)
        entries[i] = expr_integer(work->pool, 0);
    LIST_EACH (const bracket_entry, each, work->system->bracket) {
        entries[each->row * size + each->column] = each->value;
        entries[each->column * size + each->row] = expr_neg(work->pool, each->value);
    }
    return (matrix){{entries, size * size, size * size}, size, size};
}

void matrix_append(prover *work, matrix *to, const expr *const *row)
{
    for (int j = 0; j < to->columns; j++)
        LIST_PUSH(work->memory, to->entries, row[j]);
    to->rows++;
}

minor_choice matrix_pivots(prover *work, const matrix *m, witness *at)
{
    LIST_EACH (const expr *, entry, m->entries)
        if (!enclosure_is_finite(witness_enclose(at, *entry, 0)) &&
            !enclosure_is_finite(witness_enclose(at, *entry, 1)))
            return (minor_choice){0};
    const minor_choice found = search_minor(work, at, m->entries, m->columns);
    expr_list square = {0};
    for (int k = 0; k < found.size * found.size; k++) {
        const int i = found.rows[k / found.size], j = found.columns[k % found.size];
        if (i < 0 || i >= m->rows || j < 0 || j >= m->columns)
            return (minor_choice){0};
        LIST_PUSH(work->memory, square, m->entries.items[i * m->columns + j]);
    }
    return witness_is_regular(at, square.items, found.size) ? found : (minor_choice){0};
}

bool matrix_extend(prover *work, matrix *basis, witness *at, const expr *const *row)
{
    if (basis->rows == basis->columns)
        return false;
    matrix longer = *basis;
    matrix_append(work, &longer, row);
    if (matrix_pivots(work, &longer, at).size < longer.rows)
        return false;
    *basis = longer;
    return true;
}

/* A neighbourhood of the point in which each kink and radical keeps to one branch. */
static const expr *cell_around(prover *work, witness *at, expr_list roots)
{
    expr_pool *pool = work->pool;
    const expr *cell = expr_truth(pool, true);
    const expr_list switches = search_switches(work, roots);
    LIST_EACH (const expr *, s, switches) {
        const sign_set sign = witness_sign(at, *s);
        if (signs_within(sign, SIGN_NONZERO) &&
            witness_satisfies(at, shape_smoothness(pool, s, 1, HAS_SYMBOL)))
            cell = expr_and(pool, cell, (sign == SIGN_POSITIVE ? is_positive : is_negative)(pool, *s));
    }
    return cell;
}

/* Lemma. It does if a combination of it and the basis is 0 throughout, with weights that are smooth around
 * the point, and its own weight is not 0 there. */
bool matrix_spans_near(prover *work, const matrix *basis, const expr *condition, unsigned roles, witness *at,
                       const expr *const *row)
{
    if (basis->rows == basis->columns)
        return true;
    expr_pool *pool = work->pool;
    matrix all = {
        {basis->entries.items, basis->entries.count, basis->entries.count}, basis->rows, basis->columns};
    matrix_append(work, &all, row);
    const expr *const *weights = search_row_weights(work, at, all.entries, all.columns);
    if (!weights ||
        !witness_satisfies(at, ALL_OF(pool, is_nonzero(pool, weights[basis->rows]),
                                      is_positive(pool, expr_dot(pool, weights, weights, all.rows)),
                                      shape_smoothness(pool, weights, all.rows, roles))))
        return false;
    condition = expr_and(pool, condition, cell_around(work, at, all.entries));
    for (int j = 0; j < all.columns; j++) {
        const expr *sum = expr_integer(pool, 0);
        for (int i = 0; i < all.rows; i++)
            sum = expr_add(pool, sum, expr_mul(pool, weights[i], all.entries.items[i * all.columns + j]));
        if (!prover_shows_zero(work, condition, sum))
            return false;
    }
    return true;
}

/* ---- Charts ---- */

/* Without the solved symbols. */
static const expr *chart_restrict(const chart *local, const expr *f)
{
    for (int i = 0; i < local->solved.count; i++)
        f = expr_substitute(local->work->pool, f, &local->solved.items[i], &local->solutions.items[i], 1);
    return f;
}

/* Taking x = 0 out at once leaves no trace of a kink or a radical along it, such as abs(x). */
static bool solve_outright(chart *local, const expr *equation)
{
    prover *work = local->work;
    const expr_list symbols = expr_symbols(work->memory, &equation, 1, local->roles);
    for (int i = symbols.count - 1; i >= 0; i--) {
        const expr *coefficient,
            *solution = shape_solve(work->pool, equation, symbols.items[i], &coefficient);
        if (solution && coefficient->kind == EXPR_NUMBER) {
            LIST_PUSH(work->memory, local->solved, symbols.items[i]);
            LIST_PUSH(work->memory, local->solutions, solution);
            return true;
        }
    }
    return false;
}

static void take_equations(chart *local)
{
    prover *work = local->work;
    const expr_list conjuncts = expr_conjuncts(work->memory, local->cut);
    for (int i = 0; i < conjuncts.count; i++) {
        const expr *each = conjuncts.items[i];
        if (each->kind == EXPR_EQUAL && each->content & local->roles &&
            !solve_outright(local, chart_restrict(local, comparison_gap(work->pool, each))))
            LIST_PUSH(work->memory, local->sources, each);
    }
    for (int i = 0; i < local->sources.count; i++)
        LIST_PUSH(work->memory, local->equations,
                  chart_restrict(local, comparison_gap(work->pool, local->sources.items[i])));
}

static void add_coordinate(chart *local, const expr *symbol)
{
    if (symbol->content & local->roles && !shape_reads_any(symbol, local->solved))
        LIST_PUSH(local->work->memory, local->coordinates, symbol);
}

/* The inequalities hold strictly, and their two sides are continuous. One that follows from the equations,
 * as e <= 1 does from e = 1, or that always holds, as 0 <= max(x, 0) does, bounds nothing. */
static const expr *interior_of(const chart *local)
{
    prover *work = local->work;
    const expr_list conjuncts = expr_conjuncts(work->memory, local->condition);
    expr_list equations = {0}, open = {0};
    for (int i = 0; i < conjuncts.count; i++)
        if (conjuncts.items[i]->kind == EXPR_EQUAL)
            LIST_PUSH(work->memory, equations, conjuncts.items[i]);
    const expr_list tied = expr_symbols(work->memory, equations.items, equations.count, local->open_roles);
    for (int i = 0; i < conjuncts.count; i++) {
        const expr *each = chart_restrict(local, conjuncts.items[i]);
        const bool may_be_closed = each->kind == EXPR_LESS_EQUAL || each->kind == EXPR_OR;
        if (conjuncts.items[i]->kind == EXPR_EQUAL ||
            (may_be_closed && (each->content & HAS_KINK || shape_reads_any(each, tied)) &&
             prover_shows(work, all_of(work->pool, equations), each)))
            continue;
        LIST_PUSH(work->memory, open, shape_strict(work->pool, each, local->open_roles));
        if (shape_jump(work->pool, each, local->open_roles))
            LIST_PUSH(work->memory, open, shape_smoothness(work->pool, &each, 1, local->open_roles));
    }
    return all_of(work->pool, open);
}

chart chart_along(prover *work, const expr *condition, const expr *cut, unsigned roles, unsigned open_roles)
{
    chart local = {work, condition, cut, roles, open_roles, .interior = NULL};
    take_equations(&local);
    LIST_EACH (const variable, each, work->system->state)
        add_coordinate(&local, each->symbol);
    add_coordinate(&local, work->system->time);
    local.interior = interior_of(&local);
    return local;
}

chart chart_along_constraints(prover *work, const expr *condition, unsigned roles)
{
    return chart_along(work, condition, work->constrained, roles, HAS_SYMBOL);
}

witness *chart_point(const chart *local, int index)
{
    witness *at = prover_point(local->work, local->condition, index);
    return at && !witness_satisfies(at, local->interior)
               ? prover_point(local->work, expr_and(local->work->pool, local->condition, local->interior),
                              index)
               : at;
}

const expr **chart_differential(const chart *local, const expr *f)
{
    return shape_gradient(local->work->pool, chart_restrict(local, f), local->coordinates).items;
}

/* What holds along the cut all around a point of the interior, while the symbols of these roles vary. */
static const expr *surroundings(const chart *local, unsigned roles)
{
    expr_pool *pool = local->work->pool;
    return ALL_OF(pool, local->cut, local->interior, shape_without(pool, local->condition, roles));
}

static bool are_implied(const chart *local, expr_list redundant)
{
    prover *work = local->work;
    const expr *others = shape_apart_from(work->pool, surroundings(local, HAS_MOTION), redundant);
    LIST_EACH (const expr *, each, redundant)
        if (!prover_shows_zero(work, others, comparison_gap(work->pool, *each)))
            return false;
    return true;
}

bool chart_open(const chart *local, witness *at, term_list functions, matrix *normals)
{
    expr_list read = {local->equations.items, local->equations.count, local->equations.count};
    LIST_EACH (const term, each, functions)
        LIST_PUSH(local->work->memory, read, chart_restrict(local, each->formula.value));
    if (!witness_satisfies(at, local->interior) ||
        !witness_satisfies(at,
                           shape_smoothness(local->work->pool, read.items, read.count, local->open_roles)))
        return false;
    *normals = (matrix){.columns = local->coordinates.count};
    expr_list redundant = {0};
    for (int i = 0; i < local->equations.count; i++)
        if (!matrix_extend(local->work, normals, at, chart_differential(local, local->equations.items[i])))
            LIST_PUSH(local->work->memory, redundant, local->sources.items[i]);
    return redundant.count == 0 || are_implied(local, redundant);
}

/* A formula for the term in the others, that holds around the point. It is often far cheaper than minors. */
static const expr *find_relation(const chart *local, witness *at, const term *dependent, known_list others)
{
    prover *work = local->work;
    const expr *found = search_relation(work, local->condition, others, dependent->formula.value);
    if (!found || found->content & (HAS_VARIABLE | HAS_AUXILIARY))
        return NULL;
    /* On the domain the coefficients may be constant only because of equations that the chart ignores. */
    const expr *error = expr_sub(work->pool, dependent->formula.value, known_evaluate(work, others, found));
    const expr *defined = known_evaluate(work, others, shape_defined(work->pool, found));
    if (!witness_satisfies(at, shape_strict(work->pool, defined, HAS_SYMBOL)) ||
        !prover_shows_zero(work, surroundings(local, local->roles), error))
        return NULL;
    return found;
}

bool chart_span(const chart *local, witness *at, term_list terms, matrix *basis, const char **relation)
{
    prover *work = local->work;
    known_list independent = {0};
    term_list dependent = {0};
    LIST_EACH (const term, each, terms) {
        if (matrix_extend(work, basis, at, chart_differential(local, each->formula.value)))
            LIST_PUSH(work->memory, independent, known_term(work, each));
        else
            LIST_PUSH(work->memory, dependent, *each);
    }
    *relation = NULL;
    LIST_EACH (const term, each, dependent) {
        const expr *found = find_relation(local, at, each, independent);
        if (!found && !matrix_spans_near(work, basis, local->condition, local->open_roles, at,
                                         chart_differential(local, each->formula.value)))
            return false;
        if (!*relation)
            *relation = reason_dependence(work, each, independent, found);
    }
    return true;
}
