/* A derivative does not exist on a kink, so a claim about it does not reach there: rate(abs(x)) needs x != 0.
 * Runs do start on kinks and cross them, so this narrows the domain in claims alone. */
#include "model/lower/lower.h"

void require_known(lowering *l, const expr *f)
{
    l->is_postponed |= l->context == CONTEXT_OPEN_CLAIM && f->content & HAS_AUXILIARY;
}

bool takes_marks(lowering *l)
{
    l->trail.reads_context = true;
    l->has_left_out_marks |= l->context < CONTEXT_CLAIM;
    return l->context >= CONTEXT_CLAIM;
}

bool begin_marking(lowering *l)
{
    if (l->has_left_out_marks && is_sound(l))
        l->context = CONTEXT_CLAIM;
    return l->context == CONTEXT_CLAIM;
}

bool has_marks(lowering *l, const expr *defined)
{
    const expr_list nodes = expr_nodes(l->memory, &defined, defined && defined->content & HAS_FUNCTION);
    LIST_EACH (const expr *, each, nodes)
        for (mark_kind kind = 0; kind < MARK_COUNT; kind++)
            if (system_is_mark(l->system, *each, kind))
                return true;
    return false;
}

/* The domain may itself read a derivative, as that of 1/rate(x) does, and so be wrong just where a mark is
 * needed. Only what it takes from the flow's domain is sure. */
formula marks_of(lowering *l, const expr *marked)
{
    formula made = {expr_truth(l->pool, true), expr_truth(l->pool, true)};
    const expr_list parts = expr_conjuncts(l->memory, marked),
                    needs = expr_conjuncts(l->memory, l->system->flow_defined);
    LIST_EACH (const expr *, part, parts) {
        if (has_marks(l, *part))
            made.value = expr_and(l->pool, made.value, *part);
        LIST_EACH (const expr *, need, needs)
            if (*need == *part)
                made.defined = expr_and(l->pool, made.defined, *part);
    }
    return made;
}

void require_off_kinks(lowering *l, span where, const expr *f, const expr *by)
{
    require_known(l, f);
    if (system_reads_friction(l->system, f))
        fail(l, where, "hamc does not know the derivatives of a force or an impulse of friction");
    if (f->content & (HAS_KINK | HAS_BRANCH | HAS_ROOT | HAS_SPECIAL) && takes_marks(l) &&
        pay_for(l, where, f))
        require(l, system_off_kinks(l->system, f, by));
}

/* Where the flow jumps, the motion may not follow it. The jump may cancel in the claim's formula, as it does
 * in after(rate(x)) - rate(x), so the prover is told of each rate as it is read. Returns what stands for it.
 */
static const expr *mark_reading(lowering *l, flow_reading read)
{
    const unsigned records = l->system->records.count ? HAS_FUNCTION : 0;
    if (!((read.function->content | read.rate->content) &
          (HAS_KINK | HAS_BRANCH | HAS_ROOT | HAS_SPECIAL | records)) ||
        !takes_marks(l))
        return read.rate;
    const expr *zero = expr_integer(l->pool, 0);
    const expr *const arguments[] = {expr_integer(l->pool, l->system->readings.count), zero};
    const expr *mark = expr_apply(l->pool, &l->system->marks[MARK_READING], NULL, arguments);
    /* A reaction is the rate of no function, so the prover could not tell its value in sliding. */
    l->is_postponed |= l->context == CONTEXT_OPEN_CLAIM && expr_is_zero(read.function);
    read.unknown = l->context == CONTEXT_OPEN_CLAIM ? expr_new_symbol(l->pool, "rate", HAS_AUXILIARY) : NULL;
    LIST_PUSH(l->memory, l->system->readings, read);
    require(l, expr_compare(l->pool, EXPR_NOT_EQUAL, mark, zero));
    return read.unknown ? read.unknown : read.rate;
}

const shaped *marked_readings(lowering *l, span where, int first, const shaped *f, const shaped *rates)
{
    const expr *defined = expr_truth(l->pool, true), *zero = expr_integer(l->pool, 0);
    for (int i = first; l->context >= CONTEXT_CLAIM && i < l->conditions.count; i++)
        defined = expr_and(l->pool, defined, l->conditions.items[i]);
    shaped *open = rates && l->context == CONTEXT_OPEN_CLAIM ? shaped_create(l, where, rates->shape) : NULL;
    for (int i = 0; rates && i < rates->count; i++) {
        const flow_reading read = {f ? f->entries[i] : zero, rates->entries[i], .defined = defined};
        const expr *value = mark_reading(l, read);
        if (open)
            open->entries[i] = value;
    }
    return l->context == CONTEXT_OPEN_CLAIM ? open : rates;
}
