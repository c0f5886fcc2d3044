/* Independence is a rank. It is proved from below almost everywhere by generic.c, and is
 * refuted by a constant smaller rank around one inner point (chart.c).
 *
 * Differentials are taken along the constraints, by the state that flows. Dependence is only called proved if
 * it remains with time and the discrete variables among the coordinates. */
#include "prove/obligations/claims.h"
#include "prove/obligations/generic.h"
#include "prove/obligations/shape.h"
#include "prove/obligations/variety.h"

static outcome prove_independent(prover *work, const expr *condition, term_list terms)
{
    const chart local = chart_along_constraints(work, condition, HAS_STATE);
    witness *at;
    for (int i = 0; (at = chart_point(&local, i)); i++) {
        matrix jacobian;
        if (!chart_open(&local, at, (term_list){0}, &jacobian))
            continue;
        LIST_EACH (const term, each, terms)
            matrix_append(work, &jacobian, chart_differential(&local, each->formula.value));
        return generic_rank(work, condition, &jacobian, jacobian.rows);
    }
    return outcome_undecided(work, "no point was found inside the domain");
}

/* The differential of a function of U whose slope is never 0 is a multiple of that of U, and the reverse. */
static bool has_independent_arguments(prover *work, const expr *condition, term_list terms)
{
    terms.items = arena_copy(work->memory, terms.items, (size_t)terms.count, sizeof(term));
    LIST_EACH (term, each, terms) {
        const expr *argument = monotone_argument(work, condition, each->formula.value);
        each->formula.value = argument ? argument : each->formula.value;
    }
    return prove_independent(work, condition, terms).verdict == VERDICT_PROVED;
}

static outcome refute_independent(prover *work, const expr *condition, term_list terms, outcome otherwise)
{
    const chart local = chart_along_constraints(work, condition, HAS_VARIABLE);
    const point_choice likely = search_dependence(work, condition, terms);
    LIST_EACH (const int, index, likely.indices) {
        witness *at = prover_point(work, condition, *index);
        const char *relation = NULL;
        matrix basis;
        if (at && chart_open(&local, at, terms, &basis) && chart_span(&local, at, terms, &basis, &relation) &&
            relation)
            return outcome_refuted(work, at, "they are dependent around a point, where %s", relation);
    }
    return likely.remark ? outcome_undecided(work, "%s", likely.remark) : otherwise;
}

/* Functions that are equal on the domain have the same differentials inside it. If it has equations in the
 * state, differentials leave it, so the two must be equal at all states. */
static term_list pruned(prover *work, const expr *condition, term_list terms)
{
    const expr_list conjuncts = expr_conjuncts(work->memory, condition);
    LIST_EACH (const expr *, each, conjuncts)
        if ((*each)->content & HAS_MOTION && condition_has_equation(*each) &&
            !expr_contains(work->constrained, *each))
            condition = shape_without(work->pool, condition, HAS_MOTION);
    return known_pruned(work, condition, terms);
}

static outcome independent_on(prover *work, const expr *condition, const void *subject)
{
    const term_list terms = pruned(work, condition, *(const term_list *)subject);
    const outcome proof = prove_independent(work, condition, terms);
    if (proof.verdict != VERDICT_PROVED && !proof.condition &&
        has_independent_arguments(work, condition, terms))
        return OUTCOME_PROVED;
    return proof.verdict == VERDICT_PROVED
               ? proof
               : refute_independent(work, proof.condition ? proof.condition : condition, terms, proof);
}

outcome claim_independent(prover *work, const expr *when, term_list terms)
{
    return variety_judge_cases(work, expr_and(work->pool, work->allowed, when), independent_on, &terms);
}
