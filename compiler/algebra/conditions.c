/* Conditions in a ring: taking them for granted, and deciding them. */
#include "algebra/ring.h"

#include <stdlib.h>

enum { STRUCTURE_DEPTH = 5, PLAIN_BOUND_DEPTH = 2, MANY_CONDITIONS = 40 };

static sign_set sign_as_written(ring *r, const expr *f, int depth);

static sign_set sign_of_sum(ring *r, const expr *sum, int depth)
{
    sign_set sign = SIGN_ZERO;
    for (int i = 0; i < sum->count && sign != SIGN_ANY; i++)
        sign = signs_of_sum(sign, sign_as_written(r, sum->operands[i], depth - 1));
    if (sign != SIGN_ANY)
        ring_learn(r, ring_convert(r, sum), sign);
    return sign;
}

static sign_set sign_as_written(ring *r, const expr *f, int depth)
{
    long exponent = 0;
    if (depth == 0 || ring_has_stopped(r))
        return SIGN_ANY;
    if (f->kind == EXPR_POWER && expr_get_long(f->operands[1], &exponent))
        return signs_of_power(sign_as_written(r, f->operands[0], depth - 1), exponent);
    if (f->kind == EXPR_PRODUCT) {
        sign_set sign = SIGN_POSITIVE;
        for (int i = 0; i < f->count; i++)
            sign = signs_of_product(sign, sign_as_written(r, f->operands[i], depth - 1));
        return sign;
    }
    const sign_set sign = f->kind == EXPR_SUM ? sign_of_sum(r, f, depth) : SIGN_ANY;
    return sign == SIGN_ANY ? form_sign(r, ring_convert(r, f)) : sign;
}

sign_set ring_learn_structure(ring *r, const expr *f)
{
    return sign_as_written(r, f, STRUCTURE_DEPTH);
}

sign_set ring_sign(ring *r, const expr *f)
{
    const form *value = ring_convert(r, f);
    const sign_set written = ring_learn_structure(r, f), sign = written & form_sign(r, value);
    if (sign == SIGN_NONE)
        ring_set_empty(r);
    return ring_has_stopped(r) ? SIGN_ANY : sign;
}

/* The right side of `and` and `or` may be undefined where the left side decides, so it is read only if the
 * left side is known not to. */
truth ring_decide(ring *r, const expr *condition, const expr **open)
{
    if (condition->kind == EXPR_TRUE || expr_map_get(&r->assumed, condition))
        return TRUTH_HOLDS;
    if (condition->kind == EXPR_FALSE)
        return TRUTH_FAILS;
    if (condition->kind == EXPR_AND || condition->kind == EXPR_OR) {
        const truth left = ring_decide(r, condition->operands[0], open);
        const truth passes = condition->kind == EXPR_AND ? TRUTH_HOLDS : TRUTH_FAILS;
        return left == passes ? ring_decide(r, condition->operands[1], open) : left;
    }
    *open = condition;
    if (!is_comparison(condition))
        return TRUTH_UNKNOWN;
    if (expr_map_get(&r->assumed, expr_not(r->pool, condition)))
        return TRUTH_FAILS;
    return signs_decide(ring_sign(r, comparison_gap(r->pool, condition)),
                        signs_of_comparison(condition->kind));
}

/* Inequalities come first, since equations need their signs, and simple conditions before those built on
 * them. */
static int compare_conditions(const void *first, const void *second)
{
    const expr *a = *(const expr *const *)first, *b = *(const expr *const *)second;
    if ((a->kind == EXPR_EQUAL) != (b->kind == EXPR_EQUAL))
        return a->kind == EXPR_EQUAL ? 1 : -1;
    const int a_block = (a->content & HAS_SOLUTION) != 0, b_block = (b->content & HAS_SOLUTION) != 0;
    return a_block != b_block     ? a_block - b_block
           : a->depth != b->depth ? a->depth - b->depth
                                  : a->id - b->id;
}

/* A known sine and cosine fix an angle that cannot be a whole turn away from theirs. */
static void impose_on_angle(ring *r, const generator *sine)
{
    if (sine[1].degree != 1 || !form_is_constant(r, sine->value) || !form_is_constant(r, sine[1].value))
        return;
    const form *turns = form_sub(r, sine->arguments[0], form_atan2(r, sine->value, sine[1].value));
    if (form_between_quarters(r, turns, -4, 4) == SIGN_POSITIVE)
        ring_impose(r, turns);
}

/* An equation that gives a function's value says something of its argument. */
static void impose_on_argument(ring *r, const generator *g)
{
    const form *value = form_reduce(r, g->value), *u = g->arguments[0];
    if (g->kind == GENERATOR_EXP) {
        ring_impose(r, form_sub(r, u, form_log(r, value)));
    } else if (g->kind == GENERATOR_LOG) {
        const form *size = form_exp(r, value);
        ring_impose(r, form_mul(r, form_sub(r, u, size), form_add(r, u, size)));
    } else if (g->kind == GENERATOR_ANGLE) {
        const rotation turn = form_rotation(r, value);
        const form *x = g->arguments[1];
        ring_learn(r, form_add(r, form_mul(r, x, turn.cos), form_mul(r, u, turn.sin)), SIGN_POSITIVE);
        ring_impose(r, form_sub(r, form_mul(r, u, turn.cos), form_mul(r, x, turn.sin)));
    } else if (g->kind == GENERATOR_SIN) {
        impose_on_angle(r, g);
    }
}

static void assume_one(ring *r, const expr *condition)
{
    if (condition->kind == EXPR_FALSE)
        ring_set_empty(r);
    if (!is_comparison(condition))
        return;
    const form *gap = ring_normalize(r, comparison_gap(r->pool, condition));
    if (condition->kind != EXPR_EQUAL) {
        ring_learn(r, gap, signs_of_comparison(condition->kind));
        return;
    }
    const int rule_version = r->rule_version;
    ring_impose(r, ring_solve_blocks(r, form_top(r, gap), &(form_list){0}));
    for (int i = 0, count = r->count; i < count && r->rule_version != rule_version; i++)
        if (r->generators[i].degree == 1 && !r->generators[i].is_replaced && !ring_has_stopped(r))
            impose_on_argument(r, &r->generators[i]);
    if (r->rule_version != rule_version)
        ring_forget_forms(r);
}

const expr *condition_lightened(expr_pool *pool, const expr *condition)
{
    arena *scratch = arena_create();
    const expr_list conjuncts = expr_conjuncts(scratch, condition);
    const expr *light = conjuncts.count > MANY_CONDITIONS ? expr_truth(pool, true) : condition;
    for (int i = 0; conjuncts.count > MANY_CONDITIONS && i < conjuncts.count; i++)
        if (conjuncts.items[i]->kind == EXPR_EQUAL || !(conjuncts.items[i]->content & HAS_MOTION))
            light = expr_and(pool, light, conjuncts.items[i]);
    arena_destroy(scratch);
    return light;
}

void ring_assume(ring *r, expr_list conditions, expr_list exceptions)
{
    if (conditions.count == 0)
        return;
    const expr **sorted = arena_copy(r->memory, conditions.items, (size_t)conditions.count, sizeof *sorted);
    qsort(sorted, (size_t)conditions.count, sizeof *sorted, compare_conditions);
    for (int i = 0; i < conditions.count; i++)
        expr_map_put(&r->assumed, sorted[i], sorted[i]);

    for (int i = 0; i < conditions.count && exceptions.count; i++)
        if (sorted[i]->kind != EXPR_EQUAL && sorted[i]->depth <= PLAIN_BOUND_DEPTH &&
            !(sorted[i]->content & (HAS_KINK | HAS_BRANCH)))
            assume_one(r, sorted[i]);
    for (int i = exceptions.count - 1; i >= 0; i--)
        assume_one(r, exceptions.items[i]);

    /* A second pass ties what was converted before an equation to what it has become. */
    const int passes = sorted[conditions.count - 1]->kind == EXPR_EQUAL ? 2 : 1;
    for (int i = 0; i < passes * conditions.count; i++)
        assume_one(r, sorted[i % conditions.count]);
    r->assumed_facts = r->facts.count;
    r->is_narrowed = false;
}
