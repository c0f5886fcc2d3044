/* Let X be a vector field, and Z the set of common zeros of g_1, ..., g_k. That each X(g_i) is 0 on Z does
 * not keep a curve in Z. For g = x^3 every field passes that test, and x' = sqrt(x) leaves x = 0.
 *
 * Lemma. A curve of X that starts in Z stays there if, for a constant C near each point of Z,
 *
 *     |X(g_i)| <= C (|g_1| + ... + |g_k|)   for each i.
 *
 * That is Gronwall's inequality. The bound holds for i in each of two cases:
 *
 *   (a) X(g_i) = c g_i throughout, with a continuous c;
 *   (b) X(g_i) is 0 on Z and Lipschitz near it, and the g measure the distance from Z. They do so if their
 *       differentials are independent on Z, or if they are all affine. */
#include "prove/obligations/invariance.h"

#include "expr/calculus.h"
#include "model/mechanics.h"
#include "prove/obligations/firing.h"
#include "prove/obligations/friction.h"
#include "prove/obligations/irregular.h"
#include "prove/obligations/kinks.h"
#include "prove/obligations/shape.h"
#include "prove/obligations/sliding.h"

/* The ambient's equations that shared variables tie to the functions, and then the functions. Those on the
 * velocities leave the configuration free. */
static expr_list with_ties(prover *work, const expr *ambient, expr_list functions)
{
    const expr_list conjuncts = expr_conjuncts(work->memory, ambient), velocities = prover_velocities(work);
    expr_list all = {0}, ties = {0};
    bool has_velocities = false;
    LIST_EACH (const expr *, each, functions) {
        has_velocities |= shape_reads_any(*each, velocities);
        LIST_PUSH(work->memory, all, *each);
    }
    for (int count = -1; count < ties.count;) {
        count = ties.count;
        const expr_list symbols = expr_symbols(work->memory, all.items, all.count, HAS_STATE);
        LIST_EACH (const expr *, each, conjuncts) {
            const expr *gap = (*each)->kind == EXPR_EQUAL ? comparison_gap(work->pool, *each) : NULL;
            if (!gap || list_contains(all, gap) || !shape_reads_any(gap, symbols) ||
                (!has_velocities && shape_reads_any(gap, velocities) &&
                 expr_contains(work->constrained, *each)))
                continue;
            LIST_PUSH(work->memory, all, gap);
            LIST_PUSH(work->memory, ties, gap);
        }
    }
    LIST_EACH (const expr *, each, functions)
        LIST_PUSH(work->memory, ties, *each);
    return ties;
}

/* No differential may be a combination of the earlier ones, with any weights. */
bool invariance_is_regular(prover *work, const expr *ambient, expr_list functions)
{
    expr_pool *pool = work->pool;
    const expr *zeros = expr_and(pool, ambient, all_zero(pool, functions)), *earlier = expr_integer(pool, 0);
    const expr_list all = with_ties(work, ambient, functions);
    const expr_list symbols = expr_symbols(work->memory, all.items, all.count, HAS_STATE);
    if (!prover_shows(work, zeros, shape_smoothness(pool, all.items, all.count, HAS_STATE)))
        return false;
    LIST_EACH (const expr *, each, all) {
        const expr_list slopes = shape_gradient(pool, expr_sub(pool, *each, earlier), symbols);
        if (!prover_is_empty(work, expr_and(pool, zeros, all_zero(pool, slopes))))
            return false;
        earlier =
            expr_add(pool, earlier, expr_mul(pool, expr_new_symbol(pool, "weight", HAS_AUXILIARY), *each));
    }
    return true;
}

/* Affine functions do so whatever their rank, which may depend on the parameters. */
static bool measure_distance(prover *work, const expr *ambient, expr_list functions)
{
    const expr_list all = with_ties(work, ambient, functions);
    const expr_list symbols = expr_symbols(work->memory, all.items, all.count, HAS_VARIABLE);
    LIST_EACH (const expr *, each, all)
        if (!shape_is_affine(*each, symbols))
            return invariance_is_regular(work, ambient, functions);
    return true;
}

/* Whether f neither jumps on the set, nor has a pole or the edge of a root there. */
static bool is_lipschitz_on(prover *work, const expr *set, const expr *f)
{
    expr_list edges = shape_jump_edges(work->pool, f, HAS_MOTION, true);
    const expr_list nodes = expr_nodes(work->memory, &f, 1);
    LIST_EACH (const expr *, node, nodes)
        if ((*node)->content & HAS_MOTION && expr_is_root(*node))
            LIST_PUSH(work->memory, edges, expr_edge(work->pool, *node));
    LIST_EACH (const expr *, edge, edges)
        if (!prover_shows_nonzero(work, set, *edge))
            return false;
    return true;
}

static bool is_multiple(prover *work, const expr *ambient, const expr *change, const expr *g)
{
    expr_pool *pool = work->pool;
    if (prover_shows_zero(work, ambient, change))
        return true;
    const expr *c = search_simplified(work, NULL, expr_div(pool, change, g));
    return !(c->content & HAS_SOLUTION) && !shape_jump(pool, c, HAS_MOTION) &&
           prover_shows(work, ambient, shape_defined(pool, c)) &&
           prover_shows_zero(work, ambient, expr_sub(pool, change, expr_mul(pool, c, g)));
}

/* Case (b) needs all of Z near the point, so only open conditions count: not sign(x) < 1, or sqrt(x) < 1. */
static const expr *without_boundaries(prover *work, const expr *ambient)
{
    const expr_list conjuncts = expr_conjuncts(work->memory, ambient);
    LIST_EACH (const expr *, each, conjuncts)
        if (shape_jump(work->pool, *each, HAS_MOTION) ||
            ((*each)->kind != EXPR_EQUAL && ((*each)->content & (HAS_ROOT | HAS_SPECIAL) ||
                                             shape_strict(work->pool, *each, HAS_MOTION) != *each)))
            *each = expr_truth(work->pool, true);
    return all_of(work->pool, conjuncts);
}

static const expr *change_along(const prover *work, const expr *g, const expr *const *field)
{
    return field ? system_derive_along(work->system, g, field) : system_rate(work->system, g);
}

bool invariance_holds(prover *work, const expr *ambient, expr_list functions, const expr *const *field)
{
    expr_pool *pool = work->pool;
    const expr *zeros = all_zero(pool, functions), *open = without_boundaries(work, ambient);
    /* A function that jumps leaves its zeros unseen by its derivative. */
    LIST_EACH (const expr *, g, functions) {
        const expr_list edges = shape_jump_edges(pool, *g, HAS_MOTION, false);
        LIST_EACH (const expr *, edge, edges)
            if (!prover_shows_nonzero(work, ambient, *edge) &&
                (*edge == *g ? !prover_shows_zero(work, ambient, change_along(work, *g, field))
                             : !invariance_holds(work, ambient, (expr_list){edge, 1, 0}, field)))
                return false;
    }
    LIST_EACH (const expr *, g, functions) {
        const expr *change = change_along(work, *g, field);
        if (is_multiple(work, ambient, change, *g))
            continue;
        if (!prover_shows_zero(work, expr_and(pool, open, zeros), change) ||
            !is_lipschitz_on(work, expr_and(pool, ambient, zeros), change) ||
            !measure_distance(work, ambient, functions))
            return prover_is_empty(work, expr_and(pool, ambient, zeros));
    }
    return true;
}

/* Where a motion starts freely. On a wall it may rest instead, and a guarded surface may fire at once. */
static const expr *off_surfaces(const prover *work)
{
    expr_pool *pool = work->pool;
    const expr *all = expr_truth(pool, true);
    LIST_EACH (const surface, on, work->system->surfaces) {
        const expr *is_leaving = on->is_wall ? is_positive(pool, on->speed) : expr_truth(pool, false);
        if (on->trigger == TRIGGER_CROSSING && (on->is_wall || on->has_when))
            all = expr_and(pool, all, expr_or(pool, is_nonzero(pool, on->level.value), is_leaving));
    }
    return all;
}

/* Where no other surface acts along with this one, or right after it, and so may undo what it does. */
static const expr *acts_alone(const prover *work, const surface *on)
{
    expr_pool *pool = work->pool;
    const expr *all = expr_truth(pool, true);
    LIST_EACH (const surface, other, work->system->surfaces) {
        const expr *is_off =
            expr_not(pool, shape_without(pool, other->guard.value, HAS_MOTION | HAS_AUXILIARY));
        if (other != on && other->has_map)
            all = expr_and(pool, all, expr_or(pool, is_nonzero(pool, other->level.value), is_off));
    }
    return expr_and(pool, all, system_after(work->system, on, (formula){all, all}).value);
}

/* The states that a run may pass. It stops where H or L is unbounded, but not at the pole of sin(x)/x. */
static const expr *passable(prover *work)
{
    const estimate reached = prover_reachable(work, NULL);
    const expr *generator = work->system->generator.formula.value;
    return generator && reached.inner != reached.outer
               ? expr_and(work->pool, reached.outer, irregular_may_be_bounded(work, reached.outer, generator))
               : reached.outer;
}

/* A set may end at a pole of the flow, unless it is affine. */
static const expr *ambient_of_set(prover *work, expr_list functions)
{
    LIST_EACH (const expr *, g, functions)
        if (!shape_is_affine(*g, expr_symbols(work->memory, g, 1, HAS_MOTION)))
            return passable(work);
    const expr *all = prover_reachable(work, NULL).outer;
    LIST_EACH (const variable, each, work->system->state)
        all = expr_and(work->pool, all, shape_has_value(work->pool, each->flow));
    return all;
}

/* Nothing keeps a motion on an assumed equation, so the lemma must do without those. */
static const expr *without_assumed_equations(const prover *work, const expr *ambient)
{
    const expr_list conjuncts = expr_conjuncts(work->memory, ambient);
    LIST_EACH (const expr *, each, conjuncts)
        if ((*each)->content & HAS_MOTION && condition_has_equation(*each) &&
            !expr_contains(work->constrained, *each))
            *each = expr_truth(work->pool, true);
    return all_of(work->pool, conjuncts);
}

/* Where a switch or a friction holds firmly throughout the set, a motion from there follows the flow of that
 * regime. */
static bool holds_off_walls(prover *work, const hybrid_system *regime, const expr *ambient,
                            expr_list functions)
{
    if (!regime && invariance_holds(work, ambient, functions, NULL))
        return true;
    const expr *set = expr_and(work->pool, ambient, all_zero(work->pool, functions));
    regime = regime ? regime : friction_sticking(work, set);
    if (!regime)
        return false;
    prover inner = prover_start(regime);
    inner.search = work->search;
    const bool holds = invariance_holds(&inner, ambient, functions, NULL);
    prover_hand_back(&inner, work);
    return holds;
}

/* Functions with the same zeros, which may suit the lemma better: x and y do, where x^2 + y^2 does not. */
static expr_list plainer_functions(prover *work, const expr *ambient, expr_list functions)
{
    expr_pool *pool = work->pool;
    const expr *zeros = all_zero(pool, functions);
    const expr_list others = search_solved(work, zeros);
    const expr *same = all_zero(pool, others);
    return shape_defined(pool, same)->kind == EXPR_TRUE &&
                   prover_shows(work, expr_and(pool, ambient, zeros), same) &&
                   prover_shows(work, expr_and(pool, ambient, same),
                                expr_and(pool, shape_has_value(pool, zeros), zeros))
               ? others
               : functions;
}

/* In lasting contact, a wall adds a multiple of its field to the flow. It has no need to if its gap has the
 * rate 0 throughout the set, behind the walls too. */
static bool holds_in_contact(prover *work, const expr *ambient, expr_list functions, const surface *wall)
{
    expr_pool *pool = work->pool;
    const expr *zeros = all_zero(pool, functions);
    const expr *contact = ALL_OF(pool, ambient, is_zero(pool, wall->level.value), is_zero(pool, wall->speed),
                                 wall->guard.value);
    const expr *const *field = mechanics_response_to_gap(work->system, wall->level.value, NULL);
    return (wall->friction ? prover_is_empty(work, expr_and(pool, contact, zeros))
                           : invariance_holds(work, contact, functions, field)) ||
           prover_shows_zero(work, expr_and(pool, without_boundaries(work, ambient), zeros), wall->speed);
}

/* A free motion leaves the set at once from a point where a rate is not 0. */
static outcome invariance_of_set(prover *work, const expr *ambient, expr_list functions)
{
    expr_pool *pool = work->pool;
    const expr *zeros = all_zero(pool, functions);
    const expr *allowed = expr_and(pool, expr_and(pool, work->allowed, work->system->flow_defined), ambient);
    const expr *space =
        without_assumed_equations(work, expr_and(pool, ambient_of_set(work, functions), ambient));
    const hybrid_system *sliding = sliding_throughout(work, expr_and(pool, space, zeros));
    outcome whole = OUTCOME_PROVED;
    LIST_EACH (const expr *, g, functions) {
        const char *name = present_short(work, *g);
        estimate set = kinks_of(work, expr_and(pool, allowed, zeros), g, 1);
        set.inner = expr_and(pool, set.inner, off_surfaces(work));
        /* An integral needs none of the set's equations, which may be hard to solve. */
        const expr *rate = system_rate(work->system, *g);
        if (!sliding && !prover_shows_zero(work, allowed, rate) &&
            !outcome_require(&whole,
                             prover_zero(work, set, rate, arena_printf(work->memory, "rate(%s)", name))))
            return whole;
        outcome_require(&whole, sliding_kept_on_roots(work, expr_and(pool, allowed, zeros), *g, NULL));
        const term named = {name, {*g, expr_truth(pool, true)}, {0}};
        LIST_EACH (const surface, on, work->system->surfaces) {
            const expr *where = expr_and(pool, ambient, zeros), *after = NULL;
            if (!on->has_map ||
                !outcome_require(&whole, firing_value_after(work, on, &named, &where, &after)))
                continue;
            const estimate hit = {expr_and(pool, where, acts_alone(work, on)), where};
            const char *subject = arena_printf(work->memory, "%s after an impact on %s", name, on->name);
            outcome_require(&whole, firing_zero(work, on, hit, after, subject));
        }
    }
    if (whole.verdict == VERDICT_PROVED && !holds_off_walls(work, sliding, space, functions)) {
        functions = plainer_functions(work, space, functions);
        if (!holds_off_walls(work, sliding, space, functions))
            return outcome_undecided(work,
                                     "the rates are %s on the set, but its equations are not shown to be "
                                     "regular there, or the flow to be Lipschitz",
                                     sliding ? "those of sliding" : "0");
    }
    LIST_EACH (const surface, wall, work->system->surfaces)
        if (whole.verdict == VERDICT_PROVED && wall->force && functions.count > 0 &&
            !holds_in_contact(work, space, functions, wall))
            return outcome_undecided(work, "lasting contact with %s is not shown to keep the set",
                                     wall->name);
    return whole;
}

/* A power or an absolute value has the zeros of its base, which the lemma suits better. */
static const expr *base_of(const expr *f)
{
    const bool is_power = f->kind == EXPR_POWER && expr_is_arithmetic(f);
    return is_power || expr_is_call(f, CALL_ABS) ? base_of(f->operands[0]) : f;
}

/* The motion must also stay where the terms have values. By the lemma, which holds backwards in time too, it
 * never reaches an edge that is itself invariant. */
outcome invariance_of_terms(prover *work, const expr *when, term_list terms)
{
    expr_pool *pool = work->pool;
    expr_list functions = {0};
    LIST_EACH (const term, each, terms)
        LIST_PUSH(work->memory, functions, base_of(each->formula.value));
    outcome whole = firing_confirmed(work, invariance_of_set(work, when, functions));
    const expr *space = expr_and(pool, passable(work), shape_without(pool, when, HAS_VARIABLE));
    LIST_EACH (const term, each, terms) {
        const expr_list needs = expr_conjuncts(work->memory, each->formula.defined);
        LIST_EACH (const expr *, need, needs) {
            const expr *edge = is_comparison(*need) ? comparison_gap(pool, *need) : NULL;
            if (whole.verdict == VERDICT_PROVED && (*need)->content & HAS_MOTION &&
                !prover_shows(work, space, *need) &&
                !(edge && invariance_holds(work, space, (expr_list){&edge, 1, 0}, NULL)))
                whole = outcome_undecided(work, "the motion is not shown to stay where %s has a value",
                                          each->name);
        }
        LIST_EACH (const surface, on, work->system->surfaces) {
            const expr *where = expr_and(pool, when, all_zero(pool, functions)), *after;
            if (on->has_map && whole.verdict != VERDICT_REFUTED)
                outcome_require(&whole, firing_value_after(work, on, each, &where, &after));
        }
    }
    return whole;
}

outcome invariance_of_domain(prover *work, const expr *when)
{
    expr_pool *pool = work->pool;
    const expr_list conjuncts = expr_conjuncts(work->memory, expr_and(pool, work->assumed, when));
    expr_list functions = {0}, others = {0};
    LIST_EACH (const expr *, each, conjuncts) {
        const expr_list nodes = expr_nodes(work->memory, each, (*each)->kind == EXPR_OR);
        LIST_EACH (const expr *, node, nodes)
            if ((*node)->kind == EXPR_EQUAL && (*node)->content & HAS_MOTION && condition_has_equation(*each))
                return outcome_undecided(work,
                                         "the domain offers a choice of equations in the state, and is not "
                                         "shown to be invariant");
        if ((*each)->kind == EXPR_EQUAL && (*each)->content & HAS_MOTION)
            LIST_PUSH(work->memory, functions, comparison_gap(pool, *each));
        else
            LIST_PUSH(work->memory, others, *each);
    }
    outcome found = invariance_of_set(work, all_of(pool, others), functions);
    if (found.verdict != VERDICT_PROVED)
        found.reason =
            arena_printf(work->memory, "the domain's equations are %s invariant: %s",
                         found.verdict == VERDICT_REFUTED ? "not" : "not shown to be", found.reason);
    return found;
}
