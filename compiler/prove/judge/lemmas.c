/* Ways to make a proof smaller before it starts: fewer conditions, and fewer terms.
 *
 * Solving an implicit block makes formulas large, and multiplying them out first makes them larger. The rate
 * of a function of integrals is a sum of products that each have a vanishing factor, so such factors are
 * proved zero by themselves and dropped. A point suggests which to try. */
#include "prove/judge/kernel.h"

typedef struct {
    domain *where;
    evaluator *numbers;
} pruning;

static bool is_proved_zero(const pruning *task, const expr *f)
{
    const enclosure *value = evaluator_run(task->numbers, f);
    if (!enclosure_is_finite(value) || !arb_contains_zero(value->ball))
        return false;
    return prove_by_cases(task->where, f).is_proved;
}

static const expr *drop_vanishing_product(void *context, const expr *node)
{
    const pruning *task = context;
    for (int i = 0; node->kind == EXPR_PRODUCT && i < node->count; i++) {
        const expr *inner = node->operands[i];
        if (inner->kind == EXPR_SUM && (inner->content & HAS_SOLUTION) && is_proved_zero(task, inner))
            return expr_integer(task->where->pool, 0);
    }
    return node;
}

/* What holds on a wider domain holds on this one. */
static proof prove_on(const domain *narrow, const expr *condition, const expr *f)
{
    domain *wider = domain_create(narrow->pool, condition);
    wider->capacity = narrow->capacity;
    const proof tried = prove_by_cases(wider, f);
    domain_destroy(wider);
    return tried;
}

/* The conditions may be too much for the prover, although f needs few of them, or none. */
static proof prove_with_some_conditions(domain *where, const expr *f)
{
    const expr *light = condition_lightened(where->pool, where->condition);
    proof wider = light != where->condition ? prove_on(where, light, f) : (proof){0};
    if (wider.is_proved)
        return wider;
    const proof within = prove_by_cases(where, f);
    if (!within.is_proved && within.limit && where->conjuncts.count)
        wider = prove_on(where, expr_truth(where->pool, true), f);
    return wider.is_proved ? wider : within;
}

proof prove_zero(domain *where, const expr *f)
{
    point *at = f->content & HAS_SOLUTION ? domain_search(where, 1, FIRST_PATIENCE) : NULL;
    if (at) {
        expr_map done = {0};
        f = expr_rewrite(where->pool, f, HAS_SOLUTION, drop_vanishing_product,
                         &(pruning){where, point_numbers(at, 0)}, &done);
        expr_map_clear(&done);
    }
    return prove_with_some_conditions(where, f);
}
