/* A derivative does not exist on a kink, so a claim about it does not reach there: rate(abs(x)) needs x != 0.
 * Runs do start on kinks and cross them, so this narrows the domain in claims alone. */
#include "model/lower/lower.h"

void require_off_kinks(lowering *l, span where, const expr *f, const expr *by)
{
    if (system_reads_friction(l->system, f))
        fail(l, where, "hamc does not know the derivatives of a force or an impulse of friction");
    if (!(f->content & (HAS_KINK | HAS_BRANCH | HAS_ROOT | HAS_SPECIAL)))
        return;
    l->trail.reads_context = true;
    if (l->context >= CONTEXT_CLAIM && pay_for(l, where, f))
        require(l, system_off_kinks(l->system, f, by));
}

/* Where the flow jumps, the motion may not follow it. The jump may cancel in the claim's formula, as it does
 * in after(rate(x)) - rate(x), so the prover is told of each rate as it is read. */
static void mark_reading(lowering *l, flow_reading read)
{
    const unsigned records = l->system->records.count ? HAS_FUNCTION : 0;
    if (!((read.function->content | read.rate->content) &
          (HAS_KINK | HAS_BRANCH | HAS_ROOT | HAS_SPECIAL | records)))
        return;
    l->trail.reads_context = true;
    if (l->context < CONTEXT_CLAIM)
        return;
    const expr *zero = expr_integer(l->pool, 0);
    const expr *const arguments[] = {expr_integer(l->pool, l->system->readings.count), zero};
    const expr *mark = expr_apply(l->pool, &l->system->marks[MARK_READING], NULL, arguments);
    LIST_PUSH(l->memory, l->system->readings, read);
    require(l, expr_compare(l->pool, EXPR_NOT_EQUAL, mark, zero));
}

const shaped *marked_readings(lowering *l, int first, const shaped *f, const shaped *rates)
{
    const expr *defined = expr_truth(l->pool, true), *zero = expr_integer(l->pool, 0);
    for (int i = first; l->context >= CONTEXT_CLAIM && i < l->conditions.count; i++)
        defined = expr_and(l->pool, defined, l->conditions.items[i]);
    for (int i = 0; rates && i < rates->count; i++)
        mark_reading(l, (flow_reading){f ? f->entries[i] : zero, rates->entries[i], defined});
    return rates;
}
