/* The tangential impulse at a rough wall is an unknown, and the impact law is a part of the wall's impacts.
 * As in friction.c, there is an outer law and an inner one.
 *
 * Lemma. Let P be the tangential impulse at a rough wall. Newton's law makes the normal impulse N - c.P, and
 * the s of the impact law is s0 + D P. Let N > 0, and let D be positive definite. Then a solution that sticks
 * is the only one that does, and a run prefers it. A solution that slides is the only one of all, if P is a
 * scalar or c = 0: the cone then cuts a fixed convex set of P, on which it minimises s0.P + P.D P/2. */
#include "prove/obligations/coulomb.h"
#include "prove/obligations/friction.h"

typedef struct {
    expr_list impulse, slip; /* P and s */
    const expr *bound;       /* of P */
    const expr *jumps;
} impact_terms;

expr_list friction_impact_slip(const hybrid_system *system, const surface *wall)
{
    expr_pool *pool = system->pool;
    const friction *rough = wall->friction;
    const expr_list slip = coulomb_slip(pool, rough);
    for (int i = 0; i < slip.count; i++)
        slip.items[i] = expr_add(pool, system_after(system, wall, rough->slip[i]).value,
                                 expr_mul(pool, rough->restitution.value, slip.items[i]));
    return slip;
}

static impact_terms terms_of_impact(const prover *work, const surface *wall)
{
    expr_pool *pool = work->pool;
    const friction *rough = wall->friction;
    const expr_list slip = friction_impact_slip(work->system, wall);
    const expr *const read[] = {coulomb_slip_square(pool, rough), rough->kinetic.value,
                                rough->restitution.value};
    return (impact_terms){vector_of(pool, rough->impulse, slip.count), slip,
                          expr_mul(pool, rough->kinetic.value, wall->normal_impulse),
                          coulomb_on_jumps(pool, read, COUNT_OF(read))};
}

/* That N > 0, and that the whole Delassus matrix is positive definite. */
static const expr *is_regular(const prover *work, const surface *wall, impact_terms law)
{
    expr_pool *pool = work->pool;
    const expr *const zeros[] = {expr_integer(pool, 0), expr_integer(pool, 0)};
    const expr *normal =
        expr_substitute(pool, wall->normal_impulse, law.impulse.items, zeros, law.impulse.count);
    return ALL_OF(pool, coulomb_valid(pool, wall->friction), expr_not(pool, law.jumps),
                  is_positive(pool, normal), is_positive(pool, wall->yield),
                  vector_increases(pool, law.slip, law.impulse));
}

static impact_regime regime_of(const prover *work, const surface *wall, impact_terms law, int regime)
{
    expr_pool *pool = work->pool;
    const expr *is_loaded = is_positive(pool, law.bound);
    if (regime == REGIME_STICKING)
        return (impact_regime){ALL_OF(pool, is_loaded, all_zero(pool, law.slip),
                                      coulomb_within(pool, EXPR_LESS, law.impulse, law.bound)),
                               law.slip};
    impact_regime found = {expr_and(pool, is_loaded, coulomb_opposes(pool, law.impulse, law.slip, law.bound)),
                           {0}};
    LIST_PUSH(work->memory, found.equations,
              expr_sub(pool, vector_dot(pool, law.impulse, law.impulse), expr_powi(pool, law.bound, 2)));
    if (law.slip.count == 2) {
        LIST_PUSH(work->memory, found.equations, vector_cross(pool, law.impulse, law.slip));
        if (shape_reads_any(wall->normal_impulse, law.impulse))
            found.holds = expr_and(pool, found.holds,
                                   all_zero(pool, shape_gradient(pool, wall->normal_impulse, law.impulse)));
    }
    return found;
}

impact_regime friction_impact_regime(const prover *work, const surface *wall, int regime)
{
    const impact_terms law = terms_of_impact(work, wall);
    impact_regime found = regime_of(work, wall, law, regime);
    /* Around the point, c may no longer be 0. */
    if (regime == REGIME_SLIDING && law.slip.count == 2 && shape_reads_any(wall->normal_impulse, law.impulse))
        found.holds = expr_truth(work->pool, false);
    return found;
}

estimate friction_impact_law(const prover *work, const surface *on)
{
    expr_pool *pool = work->pool;
    if (!on->friction)
        return (estimate){expr_truth(pool, true), expr_truth(pool, true)};
    const impact_terms law = terms_of_impact(work, on);
    const expr *coefficient = on->friction->kinetic.value;
    const expr *sticks = expr_and(pool, all_zero(pool, law.slip),
                                  coulomb_within(pool, EXPR_LESS_EQUAL, law.impulse, law.bound));
    const expr *may = ALL_OF(pool, is_nonnegative(pool, coefficient), is_nonnegative(pool, law.bound),
                             coulomb_takes_energy(pool, law.impulse, law.slip),
                             expr_or(pool, sticks, coulomb_opposes(pool, law.impulse, law.slip, law.bound)));
    const expr *sure = expr_or(pool, regime_of(work, on, law, REGIME_STICKING).holds,
                               regime_of(work, on, law, REGIME_SLIDING).holds);
    if (expr_is_zero(coefficient))
        sure = all_zero(pool, law.impulse);
    return (estimate){expr_and(pool, is_regular(work, on, law), sure), expr_or(pool, may, law.jumps)};
}
