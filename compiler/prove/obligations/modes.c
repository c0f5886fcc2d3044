/* A claim is first judged for all modes at once. But the number of constraints, and so independence, differs
 * from mode to mode. So an undecided claim is judged again for each named value of each variable, and with
 * each conditional constraint on and off. */
#include "prove/obligations/claims.h"
#include "prove/obligations/shape.h"

enum { MOST_MODES = 256 };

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

/* A question that tells modes apart: which of `count` values has this condition or named variable? */
typedef struct {
    const expr *subject;
    int count;
} choice;

typedef LIST(choice) choice_list;

/* `system` has the answers to the choices before these. */
static outcome judge_modes(prover *work, const hybrid_system *system, const claim *stated, choice_list left)
{
    if (left.count == 0)
        return judge_in_mode(work, system, stated);
    expr_pool *pool = work->pool;
    const expr *subject = left.items[0].subject;
    const bool is_condition = expr_is_condition(subject);
    outcome whole = OUTCOME_PROVED;
    for (int i = 0; i < left.items[0].count && whole.verdict != VERDICT_REFUTED; i++) {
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
        outcome_require(
            &whole, judge_modes(work, &narrowed, stated, (choice_list){left.items + 1, left.count - 1, 0}));
    }
    return whole;
}

/* The conditions of constraints that the named values do not settle come first, since those values would
 * change how they are written. */
static choice_list list_choices(const prover *work)
{
    expr_list conditions = {0};
    LIST_EACH (const constraint, each, work->system->constraints) {
        const expr_list symbols = expr_symbols(work->memory, &each->condition, 1, HAS_SYMBOL);
        LIST_EACH (const expr *, symbol, symbols)
            if (!list_contains(conditions, each->condition) &&
                !((*symbol)->content & HAS_DISCRETE &&
                  work->system->state.items[(*symbol)->symbol->index].value_names.count))
                LIST_PUSH(work->memory, conditions, each->condition);
    }
    choice_list choices = {0};
    LIST_EACH (const expr *, each, conditions)
        LIST_PUSH(work->memory, choices, (choice){*each, 2});
    LIST_EACH (const variable, each, work->system->state)
        if (each->value_names.count)
            LIST_PUSH(work->memory, choices, (choice){each->symbol, each->value_names.count});
    return choices;
}

outcome claim_judge(prover *work, const claim *stated)
{
    const choice_list choices = list_choices(work);
    long modes = 1;
    LIST_EACH (const choice, each, choices)
        modes *= modes <= MOST_MODES ? each->count : 1;
    const outcome found = claim_judge_at_once(work, stated);
    return found.verdict == VERDICT_UNDECIDED && modes > 1 && modes <= MOST_MODES
               ? judge_modes(work, work->system, stated, choices)
               : found;
}
