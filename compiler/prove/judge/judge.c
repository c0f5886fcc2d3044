/* The verdicts. A few points come first, since they are cheap; then the proof; and if that fails, a longer
 * search for a witness, above all in the case that the proof left open. */
#include "prove/judge/kernel.h"

#include "expr/print.h"

enum { NEAR_POINTS = 8, CASE_POINTS = 16, ALL_POINTS = 48, MAX_CASE_TEXT = 120 };

typedef struct {
    point *witness;
    int zeros; /* points at which f could not be told from zero */
} survey;

point *domain_first_witness(domain *where, const expr *f)
{
    point *at = NULL;
    for (int i = 0; i < FIRST_POINTS && (at = domain_search(where, i, FIRST_PATIENCE)); i++)
        if (signs_within(enclosure_sign(evaluator_run(point_numbers(at, 0), f)), SIGN_NONZERO))
            return at;
    return NULL;
}

/* The highest precisions are dear, and a tiny coefficient shows at any point, so only the first get them. */
static void look_further(domain *where, const expr *f, int from, int to, survey *seen)
{
    point *at = NULL;
    for (int i = from; i < to && !seen->witness && (at = domain_point(where, i)); i++) {
        const enclosure *value = evaluator_run(point_numbers(at, 0), f);
        const bool is_worth_more = i < NEAR_POINTS && enclosure_is_finite(value);
        if (signs_within(is_worth_more ? point_sign(at, f) : enclosure_sign(value), SIGN_NONZERO))
            seen->witness = at;
        seen->zeros += enclosure_is_finite(value);
    }
}

static const char *explain(domain *where, const proof *failed, const char *missing, int agreeing)
{
    text reason = {0};
    text_append(&reason, failed->limit ? failed->limit : missing);
    if (!failed->limit && failed->open_case->kind != EXPR_TRUE) {
        text_append(&reason, " where ");
        expr_print(&reason, failed->open_case, (expr_format){.limit = MAX_CASE_TEXT});
    }
    if (agreeing)
        text_printf(&reason, "; it holds numerically at all %d points tried, so it may well be true",
                    agreeing);
    else
        text_append(&reason, "; no point was found at which to try it");
    return text_finish(&reason, expr_pool_arena(where->pool));
}

bool judge_is_empty(domain *where)
{
    if (where->is_empty == TRUTH_UNKNOWN) {
        const bool is_empty = !domain_search(where, 0, FIRST_PATIENCE) &&
                              prove_zero(where, expr_integer(where->pool, 1)).is_proved;
        where->is_empty = is_empty ? TRUTH_HOLDS : TRUTH_FAILS;
    }
    return where->is_empty == TRUTH_HOLDS;
}

judgement judgement_of_proof(domain *where, const proof *done)
{
    if (judge_is_empty(where))
        return (judgement){.reason = "the conditions contradict each other"};
    if (done->is_vacuous)
        return (judgement){.reason = "it is defined nowhere on its domain"};
    return (judgement){.verdict = VERDICT_PROVED};
}

judgement judge_zero(domain *where, const expr *f)
{
    survey seen = {.witness = domain_first_witness(where, f)};
    if (seen.witness)
        return (judgement){.verdict = VERDICT_REFUTED, .witness = seen.witness};
    const proof tried = prove_zero(where, f);
    if (tried.is_proved)
        return judgement_of_proof(where, &tried);
    look_further(where, f, 0, NEAR_POINTS, &seen);
    if (!seen.witness && tried.open_case->kind != EXPR_TRUE)
        look_further(domain_part(where, tried.open_case), f, 0, CASE_POINTS, &seen);
    look_further(where, f, NEAR_POINTS, ALL_POINTS, &seen);
    if (seen.witness)
        return (judgement){.verdict = VERDICT_REFUTED, .witness = seen.witness};
    return (judgement){.reason =
                           explain(where, &tried, "the known relations do not reduce it to 0", seen.zeros)};
}

bool judge_proves_zero(domain *where, const expr *f)
{
    if (domain_first_witness(where, f))
        return false;
    const proof tried = prove_zero(where, f);
    return tried.is_proved && judgement_of_proof(where, &tried).verdict == VERDICT_PROVED;
}
