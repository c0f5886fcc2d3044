/* The answers to what the obligations ask. A few points come first, since they are cheap; then the proof; and
 * if that fails, a longer search for a witness, above all in the case that the proof left open. */
#include "prove/search/search.h"

#include "expr/print.h"

enum { NEAR_POINTS = 8, CASE_POINTS = 16, ALL_POINTS = 48, CONDITIONS_PER_ATTEMPT = 4, MAX_CASE_TEXT = 120 };

/* Before a proof is tried. The more conditions there are, the more attempts fail, and the dearer a proof. */
static int first_patience(const domain *where)
{
    return FIRST_PATIENCE + where->conjuncts.count / CONDITIONS_PER_ATTEMPT;
}

point *domain_first_witness(domain *where, const expr *f)
{
    point *at = NULL;
    for (int i = 0; i < FIRST_POINTS && (at = domain_search(where, i, first_patience(where))); i++)
        if (signs_within(enclosure_sign(evaluator_run(point_numbers(at), f)), SIGN_NONZERO))
            return at;
    return NULL;
}

/* ---- Theorems ---- */

const theorem *search_emptiness(prover *work, const expr *condition)
{
    domain *where = domain_of(work, condition);
    if (where->is_empty == TRUTH_UNKNOWN) {
        /* Most domains give a point at once. Failing takes long, so plain contradictions come next. With
         * elliptic functions even one attempt does, so they come first. */
        where->emptiness = prove_yield(work, where);
        if (!where->emptiness && (condition->content & HAS_SPECIAL || !domain_search(where, 0, 1)))
            where->emptiness = prove_plainly_empty(where);
        if (!where->emptiness && !domain_search(where, 0, first_patience(where)))
            where->emptiness = prove_zero(where, expr_integer(where->pool, 1)).found;
        where->is_empty = where->emptiness ? TRUTH_HOLDS : TRUTH_FAILS;
    }
    return where->emptiness;
}

static const theorem *find_proof(prover *work, const expr *condition, const expr *f,
                                 const bracket_sum *as_bracket)
{
    domain *where = domain_of(work, condition);
    proof_search *tried = expr_map_get(&where->proofs, f);
    work->search->last = tried;
    if (tried || where->emptiness)
        return tried ? tried->found : where->emptiness;
    work->search->last = tried = ARENA_NEW(where->memory, proof_search, 1);
    tried->open_case = expr_truth(where->pool, true);
    const bool may_hold = !domain_first_witness(where, f);
    if (may_hold && as_bracket)
        tried->found = prove_bracket(where, as_bracket);
    if (may_hold && !tried->found)
        *tried = prove_zero(where, f);
    expr_map_put(&where->proofs, f, tried);
    return tried->found;
}

const theorem *search_proof(prover *work, const expr *condition, const expr *f)
{
    return find_proof(work, condition, f, NULL);
}

const theorem *search_bracket_proof(prover *work, const expr *condition, const bracket_sum *sum)
{
    return find_proof(work, condition, sum->value, sum);
}

/* ---- Witnesses ---- */

witness *search_point(prover *work, const expr *condition, int index)
{
    return point_witness(domain_point(domain_of(work, condition), index));
}

typedef struct {
    point *found;
    int zeros; /* points at which f could not be told from zero */
} counterexample_search;

/* The highest precisions are dear, and a tiny coefficient shows at any point, so only the first get them. */
static void look_further(domain *where, const expr *f, int from, int to, counterexample_search *seen)
{
    point *at = NULL;
    for (int i = from; i < to && !seen->found && (at = domain_point(where, i)); i++) {
        const enclosure *value = evaluator_run(point_numbers(at), f);
        const bool is_promising = enclosure_is_finite(value) &&
                                  (i < NEAR_POINTS || signs_within(enclosure_sign(value), SIGN_NONZERO));
        if (is_promising && point_witness(at) &&
            signs_within(witness_sign(point_witness(at), f), SIGN_NONZERO))
            seen->found = at;
        seen->zeros += enclosure_is_finite(value);
    }
}

static const char *explain(const prover *work, const proof_search *failed, int agreeing)
{
    text reason = {0};
    text_append(&reason,
                failed && failed->limit ? failed->limit : "the known relations do not reduce it to 0");
    if (failed && !failed->limit && failed->open_case && failed->open_case->kind != EXPR_TRUE) {
        text_append(&reason, " where ");
        expr_print(&reason, failed->open_case, (expr_format){.limit = MAX_CASE_TEXT});
    }
    if (agreeing)
        text_printf(&reason, "; it holds numerically at all %d points tried, so it may well be true",
                    agreeing);
    else
        text_append(&reason, "; no point was found at which to try it");
    return text_finish(&reason, work->memory);
}

witness *search_counterexample(prover *work, const expr *condition, const expr *f, const char **missing)
{
    domain *inner = domain_of(work, condition);
    const proof_search *failed = work->search->last;
    counterexample_search *seen = expr_map_get(&inner->counterexamples, f);
    if (!seen) {
        seen = ARENA_NEW(inner->memory, counterexample_search, 1);
        expr_map_put(&inner->counterexamples, f, seen);
        point *first = domain_first_witness(inner, f);
        if (point_witness(first) && signs_within(witness_sign(point_witness(first), f), SIGN_NONZERO))
            seen->found = first;
        look_further(inner, f, 0, NEAR_POINTS, seen);
        if (!seen->found && failed && !failed->found && failed->open_case->kind != EXPR_TRUE)
            look_further(domain_part(inner, failed->open_case), f, 0, CASE_POINTS, seen);
        look_further(inner, f, NEAR_POINTS, ALL_POINTS, seen);
    }
    *missing = explain(work, failed, seen->zeros);
    return point_witness(seen->found);
}

/* ---- Formulas ---- */

const expr *search_simplified(prover *work, const expr *condition, const expr *f)
{
    domain *where = domain_of(work, condition ? condition : expr_truth(work->pool, true));
    if (!expr_map_get(&where->simplified, f))
        expr_map_put(&where->simplified, f, algebra_simplify(work->pool, where->condition, f));
    return expr_map_get(&where->simplified, f);
}

/* Each square root gets a symbol, or else the algebra would split it, or take it out of the numerator. */
const expr *search_reciprocal(prover *work, const expr *f)
{
    expr_pool *pool = work->pool;
    const expr_list nodes = expr_nodes(work->memory, &f, 1);
    expr_map named = {0}, roots = {0};
    LIST_EACH (const expr *, node, nodes) {
        if (!shape_is_half_power(*node))
            continue;
        const expr *root = expr_new_symbol(pool, "root", HAS_AUXILIARY);
        const int way = shape_is_divisor(*node) ? -1 : 1;
        const expr *exponent = expr_mul(pool, expr_integer(pool, way), (*node)->operands[1]);
        expr_map_put(&named, *node, expr_powi(pool, root, way));
        expr_map_put(&roots, root, expr_pow(pool, (*node)->operands[0], exponent));
    }
    f = search_simplified(work, NULL, expr_powi(pool, expr_replace(pool, f, &named), -1));
    f = expr_replace(pool, f, &roots);
    expr_map_clear(&named);
    expr_map_clear(&roots);
    return f;
}
