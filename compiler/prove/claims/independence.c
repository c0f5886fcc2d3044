/* Independence is a rank. It is proved from below almost everywhere by generic.c, and is
 * refuted by a constant smaller rank around one inner point (chart.c).
 *
 * Differentials are taken along the constraints, by the state that flows. Dependence is only called proved if
 * it remains with time and the discrete variables among the coordinates. */
#include "prove/claims/claims.h"
#include "prove/claims/generic.h"
#include "prove/claims/variety.h"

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
    return variety_judge_cases(work, expr_and(work->pool, work->allowed, when), independent_on, &terms);
}
