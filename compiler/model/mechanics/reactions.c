/* Friction along a constraint often leaves its reaction alone, though the formula does not show that. Only
 * then may the model's own formulas read that reaction. */
#include "model/mechanics/parts.h"

#include "algebra/advice.h"
#include "expr/signs.h"

enum { MOST_SPLITS = 3 };

/* Each of the first few conditional constraints is tried on and off. */
static bool vanishes_on(const hybrid_system *system, const expr *constrained, const expr *f, int splits_left)
{
    expr_pool *pool = system->pool;
    LIST_EACH (const constraint, rule, system->constraints) {
        if (splits_left == 0 || rule->condition->kind == EXPR_TRUE || !expr_contains(f, rule->condition))
            continue;
        for (int is_on = 0; is_on < 2; is_on++) {
            const expr *choice = expr_truth(pool, is_on);
            if (!vanishes_on(system, expr_substitute(pool, constrained, &rule->condition, &choice, 1),
                             expr_substitute(pool, f, &rule->condition, &choice, 1), splits_left - 1))
                return false;
        }
        return true;
    }
    return expr_is_zero(f) || expr_is_zero(algebra_simplify(pool, constrained, f));
}

bool mechanics_friction_changes_reaction(const hybrid_system *system, const variable *moved)
{
    expr_pool *pool = system->pool;
    const expr *constrained = expr_truth(pool, true);
    LIST_EACH (const term, each, system->invariants)
        constrained = expr_and(pool, constrained, is_zero(pool, each->formula.value));
    return !vanishes_on(system, constrained, mechanics_reaction_by_friction(system, moved), MOST_SPLITS);
}
