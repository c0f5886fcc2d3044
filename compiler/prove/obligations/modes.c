/* A claim is first judged for all modes at once. But the number of constraints, and so independence, differs
 * from mode to mode. So an undecided claim is judged again for each named value of each variable, and with
 * each conditional constraint on and off. */
#include "prove/obligations/claims.h"
#include "prove/obligations/shape.h"

/* Equations that the value turns into 0 = 0 are dropped. */
static term_list with_value(const prover *work, term_list terms, const expr *symbol, const expr *value)
{
    term_list changed = {0};
    LIST_EACH (const term, each, terms) {
        term copy = *each;
        copy.formula.value = expr_substitute(work->pool, copy.formula.value, &symbol, &value, 1);
        if (!expr_is_zero(copy.formula.value) || copy.formula.defined->kind != EXPR_TRUE)
            LIST_PUSH(work->memory, changed, copy);
    }
    return changed;
}

/* The lemmas know an invariant by the way in which its constraint is written, so the two must stay alike. */
static constraint *constraints_with_value(const prover *work, const hybrid_system *system,
                                          const expr *subject, const expr *value)
{
    constraint *rules = ARENA_NEW(work->memory, constraint, system->constraints.count + 1);
    for (int i = 0; i < system->constraints.count; i++) {
        rules[i] = system->constraints.items[i];
        rules[i].written.value = expr_substitute(work->pool, rules[i].written.value, &subject, &value, 1);
        rules[i].residual = expr_substitute(work->pool, rules[i].residual, &subject, &value, 1);
    }
    return rules;
}

static outcome judge_in_mode(prover *work, const hybrid_system *system, const claim *stated)
{
    prover inner = prover_start(system);
    inner.search = work->search;
    const outcome found = prover_is_empty(&inner, claim_domain(&inner, stated))
                              ? OUTCOME_PROVED
                              : claim_judge_at_once(&inner, stated);
    prover_hand_back(&inner, work);
    return found;
}

int mode_count(const prover *work, const expr *subject)
{
    LIST_EACH (const constraint, each, work->system->constraints)
        if (each->condition == subject)
            return 2;
    const bool is_discrete = subject->kind == EXPR_SYMBOL && subject->content & HAS_DISCRETE;
    return is_discrete ? work->system->state.items[subject->symbol->index].value_names.count : 0;
}

/* `system` has the answers to the choices before these. */
static outcome judge_modes(prover *work, const hybrid_system *system, const claim *stated, expr_list left)
{
    if (left.count == 0)
        return judge_in_mode(work, system, stated);
    expr_pool *pool = work->pool;
    const expr *subject = left.items[0];
    const bool is_condition = expr_is_condition(subject);
    outcome whole = OUTCOME_PROVED;
    for (int i = 0; i < mode_count(work, subject) && whole.verdict != VERDICT_REFUTED; i++) {
        const expr *value = is_condition ? expr_truth(pool, i) : expr_integer(pool, i);
        const expr *holds = !is_condition ? expr_compare(pool, EXPR_EQUAL, subject, value)
                            : i           ? subject
                                          : expr_not(pool, subject);
        hybrid_system narrowed = *system;
        narrowed.invariants = with_value(work, system->invariants, subject, value);
        narrowed.constraints.items = constraints_with_value(work, system, subject, value);
        narrowed.assumptions = with_value(work, system->assumptions, subject, value);
        LIST_PUSH(work->memory, narrowed.assumptions,
                  (term){"the mode", {holds, expr_truth(pool, true)}, {0}});
        outcome_require(&whole,
                        judge_modes(work, &narrowed, stated, (expr_list){left.items + 1, left.count - 1, 0}));
    }
    return whole;
}

outcome claim_judge(prover *work, const claim *stated)
{
    const outcome found = claim_judge_at_once(work, stated);
    const expr_list choices = found.verdict == VERDICT_UNDECIDED ? search_modes(work) : (expr_list){0};
    LIST_EACH (const expr *, each, choices)
        if (mode_count(work, *each) == 0)
            return found;
    return choices.count > 0 ? judge_modes(work, work->system, stated, choices) : found;
}
