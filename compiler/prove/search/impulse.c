/* Formulas for the tangential impulse at a rough wall, one for each regime. Sticking has the index 0. A
 * scalar slip also has one for each direction of sliding. */
#include "prove/obligations/coulomb.h"
#include "prove/obligations/friction.h"

solved_impact search_impulse(const transition *problem, int index)
{
    prover *work = problem->work;
    expr_pool *pool = work->pool;
    const surface *wall = problem->on;
    const expr_list slip = friction_impact_slip(work->system, wall),
                    unknowns = vector_of(pool, wall->friction->impulse, slip.count);
    const expr *bound = expr_mul(pool, wall->friction->kinetic.value, wall->normal_impulse);
    const expr *regime = coulomb_within(pool, EXPR_LESS, unknowns, bound);
    expr_list equations = slip;
    if (index > 0 && (index > 2 || slip.count == 2))
        return (solved_impact){0};
    if (index > 0) {
        const expr *way = expr_integer(pool, index == 1 ? 1 : -1);
        const expr *excess = expr_add(pool, unknowns.items[0], expr_mul(pool, way, bound));
        equations = vector_of(pool, &excess, 1);
        regime = is_positive(pool, expr_mul(pool, way, slip.items[0]));
    }
    const expr_list impulse = vector_solving(pool, equations, unknowns);
    if (impulse.items[0]->kind == EXPR_UNDEFINED)
        return (solved_impact){0};
    /* The inner law says first that the impact is regular, and then which regimes it may have. */
    const expr *law = friction_impact_law(work, wall).inner;
    regime = ALL_OF(pool, law->kind == EXPR_AND ? law->operands[0] : law, is_positive(pool, bound), regime);
    return (solved_impact){impulse,
                           expr_substitute(pool, regime, unknowns.items, impulse.items, impulse.count)};
}
