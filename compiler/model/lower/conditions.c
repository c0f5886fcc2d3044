/* Conditions, and `if`. What a constant condition rules out is not expanded, and what any other condition guards
 * needs a value only where the guard holds. */
#include "model/lower/lower.h"

#include <stdlib.h>

const expr *decide_constants(lowering *l, const expr *condition)
{
    (void)l;
    return condition;
}

bool is_plainly_zero(lowering *l, const expr *value)
{
    (void)l;
    return expr_is_zero(value);
}

static const expr *compare(lowering *l, joint relation, const expr *a, const expr *b)
{
    switch (relation) {
    case JOINT_LESS:
        return expr_compare(l->pool, EXPR_LESS, a, b);
    case JOINT_LESS_EQUAL:
        return expr_compare(l->pool, EXPR_LESS_EQUAL, a, b);
    case JOINT_GREATER:
        return expr_compare(l->pool, EXPR_LESS, b, a);
    case JOINT_GREATER_EQUAL:
        return expr_compare(l->pool, EXPR_LESS_EQUAL, b, a);
    default:
        return expr_compare(l->pool, relation == JOINT_EQUAL ? EXPR_EQUAL : EXPR_NOT_EQUAL, a, b);
    }
}

const expr *lower_comparison(lowering *l, const node *written)
{
    const expr *all = expr_truth(l->pool, true), *left = lower_number(l, written->first);
    for (const node *side = written->first->next; side; side = side->next) {
        const expr *right = lower_number(l, side);
        all = all && left && right ? expr_and(l->pool, all, decide_constants(l, compare(l, side->joint, left, right)))
                                   : NULL;
        left = right;
    }
    return all ? checked(l, written, all) : NULL;
}

/* Lowers what counts only where `unless` is false. */
static const expr *lower_guarded(lowering *l, const node *written, const expr *unless)
{
    const int first = l->conditions.count;
    const expr *value = lower_any(l, written);
    const int count = l->conditions.count - first;
    if (count) {
        l->conditions.count = first;
        require(l, expr_or(l->pool, unless, conjunction(l, l->conditions.items + first, count)));
    }
    return value;
}

const expr *lower_connective(lowering *l, const node *written)
{
    const bool is_and = written->kind == NODE_AND;
    const expr *all = expr_truth(l->pool, is_and), *settled = expr_truth(l->pool, false);
    bool is_valid = true;
    for (const node *child = written->first; child && settled->kind != EXPR_TRUE; child = child->next) {
        const expr *value = lower_guarded(l, child, settled);
        if (value && !expr_is_condition(value))
            value = fail(l, child->where, "'%s' joins conditions, but this is a number", is_and ? "and" : "or");
        is_valid &= value != NULL;
        if (!value)
            continue;
        all = (is_and ? expr_and : expr_or)(l->pool, all, value);
        if (child->next)
            settled = is_and ? expr_or(l->pool, settled, expr_not(l->pool, value)) : all;
    }
    return is_valid ? checked(l, written, all) : NULL;
}

const expr *lower_if(lowering *l, const node *call)
{
    const node *test = call->first->next, *yes = test->next, *no = yes->next;
    const expr *condition = lower_condition(l, test);
    if (!condition)
        return NULL;
    if (condition->kind == EXPR_TRUE || condition->kind == EXPR_FALSE)
        return lower_any(l, condition->kind == EXPR_TRUE ? yes : no);

    const expr *then = as_number(l, lower_guarded(l, yes, expr_not(l->pool, condition)), yes->where);
    const expr *otherwise = as_number(l, lower_guarded(l, no, condition), no->where);
    if (condition->content & (HAS_MOTION | HAS_AUXILIARY))
        l->trail.rough = call;
    return then && otherwise ? checked(l, call, expr_if(l->pool, condition, then, otherwise)) : NULL;
}
