/* Constraints. An equation of vectors gives one for each entry, but for the entries that are identically
 * true, such as the vertical one of v + w × r = 0 for a ball on a table. */
#include "model/lower/lower.h"

#include "expr/calculus.h"
#include "expr/magnitude.h"
#include "model/mechanics/samples.h"

#include <math.h>

typedef LIST(int) place_list;

static void lower_constraint(lowering *l, const node *equation, formula condition, expr_list *domain,
                             place_list *entries)
{
    enum { PASSES_PER_ENTRY = 16 }; /* the mechanics takes each entry's rate and gradient on its own */
    if (!is_equation(equation)) {
        fail(l, equation->where, "a constraint is one equation, lhs = rhs; an inequality is a 'wall'");
        return;
    }
    const shaped_formula written = lower_difference(l, equation->first, equation->last, WANT_SMOOTH);
    if (!written.value)
        return;
    LIST_PUSH(l->memory, *domain, while_holding(l, condition, formula_at(written, 0)).defined);
    for (int i = 0; i < written.value->count; i++) {
        const formula residual = while_holding(l, condition, formula_at(written, i));
        if (written.value->shape.rank) {
            if (!spend(l, equation->where, PASSES_PER_ENTRY * (1 + cost_of_pass(residual.value))))
                return;
            LIST_PUSH(l->memory, *entries, l->system->constraints.count);
        }
        LIST_PUSH(l->memory, l->system->constraints,
                  (constraint){equation->where, residual, .condition = condition.value});
    }
}

/* Simplifying is slow, so it is kept for the entries that are within rounding of 0 at each sample point. */
static void mark_broken(lowering *l, place_list entries, bool *is_broken)
{
    const double beyond_rounding = 1e-9;
    samples set = samples_create(l->system, SAMPLE_OFFSET);
    const expr **roots = ARENA_NEW(set.scratch, const expr *, 2 * entries.count);
    for (int i = 0; i < entries.count; i++) {
        roots[2 * i] = l->system->constraints.items[entries.items[i]].written.value;
        roots[2 * i + 1] = expr_magnitude(l->pool, roots[2 * i]);
    }
    const expr_tape *tape = samples_tape(&set, roots, 2 * entries.count);
    double *values = ARENA_NEW(set.scratch, double, 2 * entries.count);
    for (int k = 0; k < SAMPLE_COUNT; k++) {
        expr_tape_run(tape, set.points[k], values);
        for (int i = 0; i < entries.count; i++)
            is_broken[i] |= fabs(values[2 * i]) > beyond_rounding * values[2 * i + 1];
    }
    samples_clear(&set);
}

static void drop_identities(lowering *l, place_list entries)
{
    hybrid_system *system = l->system;
    bool *is_broken = ARENA_NEW(l->memory, bool, entries.count);
    mark_broken(l, entries, is_broken);
    for (int i = 0; i < entries.count; i++) {
        constraint *rule = &system->constraints.items[entries.items[i]];
        if (!is_broken[i] && spend(l, rule->where, 1) && is_plainly_zero(l, rule->written.value))
            rule->written.value = NULL;
    }
    int kept = 0;
    LIST_EACH (const constraint, rule, system->constraints)
        if (rule->written.value)
            system->constraints.items[kept++] = *rule;
    system->constraints.count = kept;
}

void lower_constraints(lowering *l, expr_list *domain)
{
    place_list entries = {0}; /* the constraints that are entries of a vector or a matrix */
    EACH_TASK (each, l) {
        if (each->statement->kind != STATEMENT_CONSTRAINT)
            continue;
        const formula condition = lower_mode_condition(l, each->statement->when);
        if (condition.value && condition.value->kind != EXPR_FALSE)
            EACH_CHILD (equation, each->statement->items)
                lower_constraint(l, equation, condition, domain, &entries);
    }
    if (entries.count && is_sound(l))
        drop_identities(l, entries);
}
