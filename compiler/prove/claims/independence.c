/* Independence, and the bracket of form 2. Both are ranks. A rank is proved from below almost everywhere by
 * generic.c, and a claim of it is refuted by a constant smaller rank around one inner point (chart.c).
 *
 * Differentials are taken along the constraints, by the state that flows. Dependence is only called proved if
 * it remains with time and the discrete variables among the coordinates. */
#include "expr/calculus.h"
#include "prove/claims/claims.h"
#include "prove/claims/generic.h"
#include "prove/claims/variety.h"
#include "prove/shape.h"

typedef outcome case_test(prover *work, const expr *condition, const void *subject);

/* A case may be of measure zero beside the others, so it takes all of them to refute. */
static outcome in_every_case(prover *work, const expr *condition, case_test *test, const void *subject)
{
    const expr_list cases = variety_cases(work, condition);
    if (cases.count == 0)
        return outcome_undecided(work, "the domain's equations make too many cases");
    outcome whole = test(work, cases.items[0], subject);
    for (int i = 1; i < cases.count && whole.verdict != VERDICT_UNDECIDED; i++) {
        const outcome part = test(work, cases.items[i], subject);
        if (part.verdict == VERDICT_UNDECIDED)
            return part;
        if (part.verdict != whole.verdict)
            return outcome_undecided(work, "it holds on one component of the domain, but on another %s",
                                     part.reason ? part.reason : whole.reason);
    }
    return whole;
}

/* ---- Independence ---- */

static chart chart_along_constraints(prover *work, const expr *condition, unsigned roles)
{
    chart local = {work, condition, prover_constrained(work), roles, HAS_SYMBOL, .interior = NULL};
    chart_prepare(&local);
    return local;
}

static const expr **values_of(prover *work, term_list terms)
{
    const expr **values = ARENA_NEW(work->memory, const expr *, terms.count + 1);
    for (int i = 0; i < terms.count; i++)
        values[i] = terms.items[i].formula.value;
    return values;
}

static outcome prove_independent(prover *work, const expr *condition, term_list terms)
{
    const chart local = chart_along_constraints(work, condition, HAS_STATE);
    point *at;
    for (int i = 0; (at = prover_point(work, condition, i)); i++) {
        matrix jacobian;
        if (!chart_open(&local, at, NULL, 0, &jacobian))
            continue;
        LIST_EACH (const term, each, terms)
            matrix_append(work, &jacobian, chart_differential(&local, each->formula.value));
        return generic_rank(work, condition, &jacobian, jacobian.rows);
    }
    return outcome_undecided(work, "no point was found inside the domain");
}

static int rank_at(const chart *local, point *at, term_list terms, const matrix *normals)
{
    matrix all = {.columns = normals->columns};
    for (int i = 0; i < normals->rows; i++)
        matrix_append(local->work, &all, normals->entries.items + i * normals->columns);
    LIST_EACH (const term, each, terms)
        matrix_append(local->work, &all, chart_differential(local, each->formula.value));
    return point_rank(at, all.entries.items, all.rows, all.columns, NULL, NULL) - normals->rows;
}

/* A simple point makes the best witness, but its rank may be low by accident: only the highest of the low
 * ranks is likely to last. */
static outcome refute_independent(prover *work, const expr *condition, term_list terms, outcome otherwise)
{
    enum { MOST_ATTEMPTS = 4 };
    const chart local = chart_along_constraints(work, condition, HAS_VARIABLE);
    matrix normals[PROVER_POINTS];
    int ranks[PROVER_POINTS], count = 0, tried = 0, deficient = 0, highest = -1, attempts = 0;
    point *at;
    for (; (at = prover_point(work, condition, count)); count++) {
        const bool is_inner = chart_open(&local, at, values_of(work, terms), terms.count, &normals[count]);
        ranks[count] = is_inner ? rank_at(&local, at, terms, &normals[count]) : terms.count;
        tried += is_inner;
        deficient += ranks[count] < terms.count;
        highest = ranks[count] < terms.count && ranks[count] > highest ? ranks[count] : highest;
    }
    for (int i = 0; i < count; i++) {
        const char *relation = NULL;
        at = prover_point(work, condition, i);
        if (ranks[i] == highest && attempts++ < MOST_ATTEMPTS &&
            chart_span(&local, at, terms, &normals[i], &relation) && relation)
            return outcome_refuted(work, at, "they are dependent around a point, where %s", relation);
    }
    if (deficient == 0)
        return otherwise;
    return outcome_undecided(work,
                             "the differentials look dependent at %d of %d points, but no relation is proved",
                             deficient, tried);
}

static outcome independent_on(prover *work, const expr *condition, const void *subject)
{
    const term_list *terms = subject;
    const outcome proof = prove_independent(work, condition, *terms);
    return proof.verdict == VERDICT_PROVED
               ? proof
               : refute_independent(work, proof.condition ? proof.condition : condition, *terms, proof);
}

outcome claim_independent(prover *work, const expr *when, term_list terms)
{
    return in_every_case(work, expr_and(work->pool, work->allowed, when), independent_on, &terms);
}

/* ---- The bracket ---- */

static matrix bracket_matrix(prover *work)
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

typedef struct {
    int rank;      /* at least this, all around the point */
    bool is_exact; /* and no more */
    point *at;
} local_rank;

/* The highest rank at the inner points of the domain. An upper bound is sought if it is below `enough`. */
static local_rank bracket_rank_nearby(prover *work, const expr *condition, const matrix *bracket, int enough)
{
    const chart local = chart_along_constraints(work, condition, HAS_STATE);
    const expr *smooth =
        shape_smoothness(work->pool, bracket->entries.items, bracket->entries.count, HAS_SYMBOL);
    local_rank best = {.rank = -1};
    point *at;
    for (int i = 0; best.rank < enough && (at = prover_point(work, condition, i)); i++) {
        const int rank = point_rank(at, bracket->entries.items, bracket->rows, bracket->columns, NULL, NULL);
        if (rank > best.rank && point_satisfies(at, local.interior) && point_satisfies(at, smooth))
            best = (local_rank){rank, false, at};
    }
    if (!best.at || best.rank >= enough)
        return best;
    matrix basis = {.columns = bracket->columns};
    LIST(int) others = {0};
    for (int i = 0; i < bracket->rows; i++)
        if (!matrix_extend(work, &basis, best.at, bracket->entries.items + i * bracket->columns))
            LIST_PUSH(work->memory, others, i);
    best.is_exact = basis.rows == best.rank && best.rank % 2 == 0;
    /* The rank of a skew matrix is even. */
    for (int i = 0; best.is_exact && others.count > 1 && i < others.count; i++)
        best.is_exact = matrix_spans_near(work, &basis, condition, best.at,
                                          bracket->entries.items + others.items[i] * bracket->columns);
    return best;
}

static outcome wrong_count(prover *work, point *at, int size, int rank, int count)
{
    return outcome_refuted(
        work, at,
        "Liouville's theorem needs %d integral%s in dimension %d with a bracket of rank %d, "
        "and the list has %d",
        size - rank / 2, size - rank / 2 == 1 ? "" : "s", size, rank, count);
}

/* The fields of n independent functions in involution span an isotropic space of dimension at least
 * n - (size - rank), so the rank is at most 2*(size - n). It remains to show that it is no less. */
static outcome count_fits(prover *work, const expr *condition, const void *subject)
{
    const int count = *(const int *)subject;
    const matrix bracket = bracket_matrix(work);
    const int size = bracket.rows, needed = 2 * (size - count);
    if (work->system->form == FORM_CANONICAL)
        return size == needed ? OUTCOME_PROVED : wrong_count(work, NULL, size, size, count);
    const local_rank found = bracket_rank_nearby(work, condition, &bracket, needed > 0 ? needed : 0);
    if (found.at && found.rank > needed)
        return outcome_refuted(work, found.at,
                               "in dimension %d, a bracket of rank %d allows no more than %d "
                               "independent functions in involution",
                               size, found.rank, size - found.rank / 2);
    if (found.is_exact)
        return wrong_count(work, found.at, size, found.rank, count);
    const outcome proof = generic_rank(work, condition, &bracket, needed);
    return proof.verdict == VERDICT_PROVED
               ? proof
               : outcome_undecided(work, "the bracket is not shown to have rank %d: %s", needed,
                                   proof.reason);
}

outcome claim_liouville_count(prover *work, const expr *condition, int count)
{
    if (work->system->form == FORM_CANONICAL)
        return count_fits(work, condition, &count);
    return in_every_case(work, condition, count_fits, &count);
}

int claim_bracket_rank(prover *work, const expr *condition)
{
    const matrix bracket = bracket_matrix(work);
    const expr_list cases = variety_cases(work, condition);
    if (cases.count != 1)
        return -1;
    const local_rank found = bracket_rank_nearby(work, cases.items[0], &bracket, bracket.rows + 1);
    /* Minors that vanish around a point vanish everywhere if they are meromorphic. */
    const expr_list nodes = expr_nodes(work->memory, bracket.entries.items, bracket.entries.count);
    for (int i = 0; found.rank < bracket.rows - 1 && i < nodes.count; i++)
        if (!shape_is_meromorphic(nodes.items[i]))
            return -1;
    const bool is_proved =
        found.is_exact && generic_rank(work, cases.items[0], &bracket, found.rank).verdict == VERDICT_PROVED;
    return is_proved ? found.rank : -1;
}

/* {x_i, {x_j, x_k}}, from the gradient of the inner bracket. */
static const expr *nested_bracket(prover *work, const matrix *bracket, const expr ***gradients, int i, int j,
                                  int k)
{
    const int size = bracket->rows, inner = j * size + k;
    if (!(bracket->entries.items[inner]->content & HAS_STATE))
        return expr_integer(work->pool, 0);
    if (!gradients[inner]) {
        gradients[inner] = ARENA_NEW(work->memory, const expr *, size);
        expr_gradient(work->pool, bracket->entries.items[inner], system_state_symbols(work->system), size,
                      gradients[inner]);
    }
    return expr_dot(work->pool, bracket->entries.items + i * size, gradients[inner], size);
}

outcome claim_jacobi(prover *work, const expr *when)
{
    outcome whole = OUTCOME_PROVED;
    if (work->system->form != FORM_POISSON)
        return whole;
    expr_pool *pool = work->pool;
    const expr *condition = expr_and(pool, expr_and(pool, work->allowed, when), work->system->flow_defined);
    LIST_EACH (const bracket_entry, each, work->system->bracket)
        condition = expr_and(pool, condition, shape_off_kinks(pool, each->value));
    const matrix bracket = bracket_matrix(work);
    const expr ***gradients = ARENA_NEW(work->memory, const expr **, bracket.entries.count + 1);
    const variable *state = work->system->state.items;
    for (int k = 2; k < bracket.rows; k++)
        for (int j = 1; j < k; j++)
            for (int i = 0; i < j; i++) {
                const expr *cycle[] = {nested_bracket(work, &bracket, gradients, i, j, k),
                                       nested_bracket(work, &bracket, gradients, j, k, i),
                                       nested_bracket(work, &bracket, gradients, k, i, j)};
                const expr *sum = expr_sum(pool, cycle, COUNT_OF(cycle));
                if (!expr_is_zero(sum) &&
                    !outcome_require(&whole,
                                     prover_zero(work, condition, sum,
                                                 arena_printf(work->memory, "Jacobi's sum for %s, %s and %s",
                                                              state[i].name, state[j].name, state[k].name))))
                    return whole;
            }
    return whole;
}
