/* Formulas in values that are known before an impact, or in given integrals. */
#include "prove/obligations/prover.h"
#include "prove/obligations/shape.h"

known known_value(prover *work, const expr *value, const expr *shown, bool is_coefficient)
{
    return (known){value, expr_new_symbol(work->pool, "known", HAS_PARAMETER), shown, is_coefficient};
}

known known_term(prover *work, const term *named)
{
    return known_value(work, named->formula.value, present_name(work, named), false);
}

const expr *known_evaluate(prover *work, known_list list, const expr *form)
{
    expr_map replacements = {0};
    LIST_EACH (const known, each, list)
        expr_map_put(&replacements, each->formal, each->value);
    form = expr_replace(work->pool, form, &replacements);
    expr_map_clear(&replacements);
    return form;
}

bool known_gives(prover *work, const expr *condition, known_list list, const expr *form, const expr *value)
{
    const expr *filled = known_evaluate(work, list, form);
    return filled->kind != EXPR_UNDEFINED &&
           prover_shows(work, condition, known_evaluate(work, list, shape_has_value(work->pool, form))) &&
           prover_shows_zero(work, condition, expr_sub(work->pool, value, filled));
}

term_list known_pruned(prover *work, const expr *condition, term_list terms)
{
    terms.items = arena_copy(work->memory, terms.items, (size_t)terms.count, sizeof(term));
    LIST_EACH (term, each, terms) {
        const expr *f = each->formula.value, *plain = search_pruned(work, condition, f);
        if (plain != f && !(plain->content & HAS_SOLUTION) &&
            known_gives(work, expr_and(work->pool, condition, shape_has_value(work->pool, f)),
                        (known_list){0}, plain, f))
            each->formula.value = plain;
    }
    return terms;
}
