/* A derivative does not exist on a kink, so a claim about it does not reach there: rate(abs(x)) needs x != 0.
 * Runs do start on kinks and cross them, so this narrows the domain in claims alone. Narrowing too far could
 * prove what is false, so a kink is left in unless it is plainly thin. */
#include "model/lower/lower.h"

#include "expr/calculus.h"

/* The expression whose sign picks the branch of this operation, or NULL. */
static const expr *switch_of(expr_pool *pool, const expr *operation)
{
    const bool is_call = operation->kind == EXPR_CALL;
    if (is_call && (operation->call == CALL_ABS || operation->call == CALL_SIGN))
        return operation->operands[0];
    if ((is_call && (operation->call == CALL_MIN || operation->call == CALL_MAX)) ||
        (operation->kind >= EXPR_LESS && operation->kind <= EXPR_NOT_EQUAL))
        return expr_sub(pool, operation->operands[0], operation->operands[1]);
    return NULL;
}

static bool is_total(expr_pool *pool, arena *scratch, const expr *f)
{
    const expr_list parts = expr_nodes(scratch, &f, 1);
    LIST_EACH (const expr *, part, parts)
        if (expr_own_domain(pool, *part)->kind != EXPR_TRUE)
            return false;
    return true;
}

void require_off_kinks(lowering *l, span where, const expr *f, const expr *by)
{
    if (!(f->content & (HAS_KINK | HAS_BRANCH)))
        return;
    l->trail.reads_context = true;
    if (l->context < CONTEXT_CLAIM)
        return;
    arena *scratch = arena_create();
    const expr_list parts = expr_nodes(scratch, &f, 1);
    LIST_EACH (const expr *, part, parts) {
        const expr *side = switch_of(l->pool, *part);
        /* max(x, 0) is 0 on a whole region, and what stands in a branch may have no value outside it. */
        if (!side || (side->content & (HAS_KINK | HAS_BRANCH)) || !pay_for(l, where, side))
            continue;
        const bool is_crossed = by ? expr_contains(side, by) : side->content & HAS_MOTION;
        if (is_crossed && (!(f->content & HAS_BRANCH) || is_total(l->pool, scratch, side)))
            require(l, expr_compare(l->pool, EXPR_NOT_EQUAL, side, expr_integer(l->pool, 0)));
    }
    arena_destroy(scratch);
}
