/* The rank of the bracket, which sets how many integrals Liouville's theorem needs. It is proved from below
 * almost everywhere by generic.c, and from above around one inner point (chart.c). */
#include "prove/obligations/claims.h"
#include "prove/obligations/generic.h"
#include "prove/obligations/shape.h"
#include "prove/obligations/variety.h"

local_rank claim_rank_nearby(prover *work, const expr *condition, const matrix *bracket, int enough)
{
    const chart local = chart_along_constraints(work, condition, HAS_STATE);
    const expr *smooth =
        shape_smoothness(work->pool, bracket->entries.items, bracket->entries.count, HAS_SYMBOL);
    local_rank best = {.rank = -1};
    witness *at;
    for (int i = 0; best.rank < enough && (at = prover_point(work, condition, i)); i++) {
        const int rank = matrix_pivots(work, bracket, at).size;
        if (rank > best.rank && witness_satisfies(at, local.interior) && witness_satisfies(at, smooth))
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
        best.is_exact = matrix_spans_near(work, &basis, condition, HAS_SYMBOL, best.at,
                                          bracket->entries.items + others.items[i] * bracket->columns);
    return best;
}

/* The fields of n independent functions in involution span an isotropic space of dimension at least
 * n - (size - rank), so the rank is at most 2*(size - n). It remains to show that it is no less. */
static outcome count_fits(prover *work, const expr *condition, const void *subject)
{
    const int count = *(const int *)subject;
    const matrix bracket = matrix_of_bracket(work);
    const int size = bracket.rows, needed = 2 * (size - count);
    const local_rank found = claim_rank_nearby(work, condition, &bracket, needed > 0 ? needed : 0);
    if (found.at && found.rank > needed)
        return outcome_refuted(work, found.at,
                               "in dimension %d, a bracket of rank %d allows no more than %d "
                               "independent functions in involution",
                               size, found.rank, size - found.rank / 2);
    if (found.is_exact)
        return outcome_refuted(work, found.at, "%s", reason_count(work, size, found.rank, count));
    const outcome proof = generic_rank(work, condition, &bracket, needed);
    return proof.verdict == VERDICT_PROVED
               ? proof
               : outcome_undecided(work, "the bracket is not shown to have rank %d: %s", needed,
                                   proof.reason);
}

/* ---- The bracket of a Lagrangian ---- */

/* Lemma. The formula for the bracket is Dirac's at a point around which some constraints have independent
 * gradients and imply the others. Of the domain, that implication may use only what holds all around the
 * point. A sole constraint has a gradient wherever the bracket has a value. */
static bool is_regular_at(prover *work, const expr *domain, witness *at)
{
    if (work->system->constraints.count < 2)
        return true;
    expr_pool *pool = work->pool;
    const expr *around = work->configuration;
    expr_list conditions = expr_conjuncts(work->memory, domain);
    LIST_EACH (const constraint, each, work->system->constraints) {
        LIST_PUSH(work->memory, conditions, each->condition);
        LIST_PUSH(work->memory, conditions, expr_not(pool, each->condition));
    }
    LIST_EACH (const expr *, each, conditions) {
        const expr *open = shape_strict(pool, *each, HAS_MOTION);
        if (!shape_reads_any(open, prover_velocities(work)) && witness_satisfies(at, open))
            around = expr_and(pool, around, open);
    }
    const chart local = chart_along(work, around, work->configuration, HAS_STATE, HAS_MOTION);
    return chart_open(&local, at, (term_list){0}, &(matrix){0});
}

static const char no_regular_point[] =
    "no point of the domain was found around which the constraints are regular";

outcome claim_bracket_confirmed(prover *work, const expr *domain, outcome found)
{
    if (found.verdict == VERDICT_UNDECIDED || work->system->constraints.count < 2)
        return found;
    if (found.verdict == VERDICT_REFUTED)
        return found.witness && is_regular_at(work, domain, found.witness)
                   ? found
                   : outcome_undecided(work, "%s at a point where the constraints may not be regular",
                                       found.reason);
    witness *at;
    for (int i = 0; (at = prover_point(work, domain, i)); i++)
        if (is_regular_at(work, domain, at))
            return found;
    return outcome_undecided(work, "%s", no_regular_point);
}

/* The bracket of a Lagrangian is symplectic on the constraints, so their dimension decides. */
static outcome count_fits_constraints(prover *work, const expr *condition, const void *subject)
{
    const chart local = chart_along_constraints(work, condition, HAS_STATE);
    matrix normals = {0};
    witness *at;
    for (int i = 0; (at = chart_point(&local, i)); i++)
        if (is_regular_at(work, condition, at) && chart_open(&local, at, (term_list){0}, &normals))
            break;
    if (!at)
        return outcome_undecided(work, "%s", no_regular_point);
    const int count = *(const int *)subject, size = normals.columns - normals.rows;
    return size == 2 * count ? generic_rank(work, condition, &normals, normals.rows)
                             : outcome_refuted(work, at, "%s", reason_count(work, size, size, count));
}

outcome claim_liouville_count(prover *work, const expr *condition, int count)
{
    const int size = 2 * work->system->bracket.count; /* in the canonical form */
    if (work->system->form == FORM_CANONICAL)
        return size == 2 * count ? OUTCOME_PROVED
                                 : outcome_refuted(work, NULL, "%s", reason_count(work, size, size, count));
    return variety_judge_cases(
        work, condition, work->system->form == FORM_POISSON ? count_fits : count_fits_constraints, &count);
}
