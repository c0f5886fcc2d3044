/* `generalized` and `joint`: is f after an impact a function of certain values before it?
 *
 * Lemma. It is, if it equals a formula that reads the state only through those values, through what is
 * constant on each piece of the surface (pieces.c), and through an argument of which such a formula is a
 * strictly monotone function.
 *
 * Lemma. It is not, if at some point the surface is a manifold, the values before have a constant rank on it,
 * and the differential of f after the impact raises that rank. By the rank theorem, f then varies along a
 * level set.
 *
 * Lemma. It is not, if two points of one piece have the same values before and different values after. */
#include "expr/calculus.h"
#include "prove/obligations/chart.h"
#include "prove/obligations/claims.h"
#include "prove/obligations/firing.h"
#include "prove/obligations/friction.h"
#include "prove/obligations/pieces.h"
#include "prove/obligations/shape.h"

/* ---- A formula ---- */

const expr *monotone_argument(prover *work, const expr *condition, const expr *f)
{
    expr_pool *pool = work->pool;
    const expr *formal = expr_new_symbol(pool, "u", HAS_AUXILIARY);
    const composition parts = search_composition(work, f, formal);
    const expr *outer = parts.outer, *argument = parts.argument;
    if (!argument || f->content & HAS_AUXILIARY || outer->content & HAS_VARIABLE ||
        !expr_contains(f, argument) || expr_substitute(pool, outer, &formal, &argument, 1) != f)
        return NULL;
    const expr *smooth = shape_smoothness(pool, &outer, 1, HAS_AUXILIARY);
    const expr *slope = is_nonzero(pool, expr_diff(pool, outer, formal));
    const expr *range = shape_convex_part(pool, search_range(work, condition, outer, formal, argument),
                                          (expr_list){&formal, 1, 0});
    const expr *reached = expr_and(pool, shape_defined(pool, range), range);
    const bool is_monotone =
        !(range->content & HAS_VARIABLE) &&
        prover_shows(work, condition, expr_substitute(pool, reached, &formal, &argument, 1)) &&
        prover_shows(work, expr_and(pool, condition, range), expr_and(pool, smooth, slope));
    return is_monotone ? argument : NULL;
}

/* Whether the formula reads the state only in comparisons that are constant on each piece. */
static bool is_piecewise(const transition *problem, const expr *form, expr_map *passed)
{
    if (!(form->content & (HAS_VARIABLE | HAS_AUXILIARY)) || !expr_map_add(passed, form))
        return true;
    if (is_comparison(form) && pieces_keep(problem, form))
        return true;
    for (int i = 0; i < form->count; i++)
        if (!is_piecewise(problem, form->operands[i], passed))
            return false;
    return form->kind != EXPR_SYMBOL;
}

/* A formal that is not among the knowns counts as one more parameter, so the formula cannot rest on it. */
static bool gives_value(const transition *problem, known_list knowns, const expr *form, const expr *value)
{
    expr_map passed = {0};
    const bool is_free = is_piecewise(problem, form, &passed);
    expr_map_clear(&passed);
    return is_free && known_gives(problem->work, problem->condition, knowns, form, value);
}

/* The formula of the guess, written for a report, if it is proved; else NULL. */
static const expr *proved_formula(const transition *problem, known_list knowns, transition_guess guess)
{
    prover *work = problem->work;
    if (!guess.formula)
        return NULL;
    LIST_EACH (const further_known, each, guess.further) {
        const expr *value = each->argument.value;
        if (each->image ? monotone_argument(work, problem->condition, each->image) == value &&
                              gives_value(problem, knowns, each->formula, each->image)
                        : pieces_fix(problem, value))
            LIST_PUSH(work->memory, knowns, (known){value, each->argument.formal, value, false});
    }
    return gives_value(problem, knowns, guess.formula, problem->after)
               ? present_in_knowns(work, knowns, guess.formula)
               : NULL;
}

/* ---- The local test ---- */

/* If undecided, the reason tells what the numbers suggest. */
static outcome refute_locally(const transition *problem)
{
    prover *work = problem->work;
    const chart local = chart_along(work, problem->condition, problem->condition, HAS_VARIABLE, HAS_VARIABLE);
    term_list functions = {problem->before.items, problem->before.count, problem->before.count};
    LIST_PUSH(work->memory, functions, (term){.formula.value = problem->after});
    const point_choice likely = search_variation(problem);
    LIST_EACH (const int, index, likely.indices) {
        witness *at = prover_point(work, problem->condition, *index);
        matrix basis;
        if (!at || !chart_open(&local, at, functions, &basis) ||
            !chart_span(&local, at, problem->before, &basis, &(const char *){NULL}) ||
            !matrix_extend(work, &basis, at, chart_differential(&local, problem->after)))
            continue;
        outcome result =
            outcome_refuted(work, at, "%s: their Jacobian along the surface has a minor that is not 0",
                            reason_transition(problem, "is not"));
        result.subject = "the minor";
        result.residual = search_minor_formula(work, at, basis.entries, basis.columns);
        result.condition = problem->condition;
        return result;
    }
    return outcome_undecided(work, "%s", likely.remark);
}

/* The lemma holds on any part of the impacts, such as one mode. */
static outcome refute_in_parts(const transition *problem, const expr *unsolved)
{
    const expr_list parts = search_doubtful_parts(problem, unsolved);
    transition narrowed = *problem;
    LIST_EACH (const expr *, part, parts) {
        narrowed.condition = *part;
        const outcome found = refute_locally(&narrowed);
        if (found.verdict == VERDICT_REFUTED && prover_shows(problem->work, *part, problem->condition))
            return found;
    }
    return (outcome){0};
}

/* ---- Two points ---- */

static const expr *at_twin(prover *work, point_pair pair, const expr *f)
{
    return expr_substitute(work->pool, f, pair.varied.items, pair.twins.items, pair.varied.count);
}

/* No path is known to join two values of a discrete variable, so those must stay. */
static outcome refute_globally(transition *problem)
{
    prover *work = problem->work;
    expr_pool *pool = work->pool;
    problem->condition = expr_and(pool, problem->condition, firing_of(work, problem->on)->open_guard);
    const point_pair pair = search_twins(problem);
    const expr *both = expr_and(pool, problem->condition, at_twin(work, pair, problem->condition));
    both = expr_and(pool, both,
                    expr_compare(pool, EXPR_NOT_EQUAL, at_twin(work, pair, problem->after), problem->after));
    LIST_EACH (const term, each, problem->before)
        both = expr_and(
            pool, both,
            expr_compare(pool, EXPR_EQUAL, at_twin(work, pair, each->formula.value), each->formula.value));
    LIST_EACH (const expr *, each, pair.varied)
        if ((*each)->kind != EXPR_SYMBOL || !((*each)->content & HAS_MOTION))
            return (outcome){0};
    if (!pair.at || !pieces_are_convex_in(work, problem->on, pair.varied) ||
        !witness_satisfies(pair.at, both))
        return (outcome){0};
    outcome result =
        outcome_refuted(work, pair.at, "%s: two points of one piece agree before and differ after",
                        reason_transition(problem, "is not"));
    result.twins = pair.twins;
    result.condition = both;
    return result;
}

/* ---- The claim ---- */

/* The proof is for the outer impacts, and each refutation for the inner ones. */
static outcome judge_transition(transition outer, const expr *inner_condition, const expr **after)
{
    prover *work = outer.work;
    if (prover_is_empty(work, outer.condition))
        return OUTCOME_PROVED;
    LIST_EACH (const term, each, outer.before)
        if (each->formula.value == outer.f->formula.value &&
            prover_shows_zero(work, outer.condition, expr_sub(work->pool, outer.after, each->formula.value)))
            return OUTCOME_PROVED;
    transition inner = outer;
    inner.condition = inner_condition;
    /* A kink along the surface would leave the local test no smooth point. */
    inner.before = known_pruned(work, inner_condition, outer.before);
    inner.after =
        known_pruned(work, inner_condition, (term_list){&(term){.formula.value = outer.after}, 1, 0})
            .items->formula.value;
    const outcome local = refute_locally(&inner);
    if (local.verdict == VERDICT_REFUTED)
        return local;
    known_list before = {0};
    LIST_EACH (const term, each, outer.before)
        LIST_PUSH(work->memory, before, known_term(work, each));
    const transition_guess guess = search_transition(&outer, before);
    *after = proved_formula(&outer, before, guess);
    if (*after)
        return OUTCOME_PROVED;
    outcome other = refute_in_parts(&inner, guess.unsolved);
    if (guess.unsolved)
        inner.condition = expr_and(work->pool, inner_condition, guess.unsolved);
    if (other.verdict != VERDICT_REFUTED)
        other = refute_globally(&inner);
    if (other.verdict == VERDICT_REFUTED)
        return other;
    return outcome_undecided(work, "no formula was found to show that %s; %s",
                             reason_transition(&outer, "is"), local.reason);
}

/* Far cheaper than a proof that the regimes together cover the condition. */
static bool shows_one_regime(prover *work, const expr *condition, const expr *law)
{
    if (law->kind != EXPR_AND && law->kind != EXPR_OR)
        return prover_shows(work, condition, law);
    const bool first = shows_one_regime(work, condition, law->operands[0]);
    return first == (law->kind == EXPR_OR) ? first : shows_one_regime(work, condition, law->operands[1]);
}

/* The lemmas hold the impulse of a rough wall fixed, and so see little of it. A formula in the state stands
 * for it in a proof if it is right at every impact, and in a refutation where it is sure. */
static outcome judge_rough_transition(transition problem, const expr *defined, const expr **after)
{
    prover *work = problem.work;
    expr_pool *pool = work->pool;
    const expr *const *impulse = problem.on->friction->impulse;
    const firing *fired = firing_of(work, problem.on);
    const expr *lawless = problem.condition;
    problem.condition = friction_obeyed(work, (estimate){lawless, lawless}, problem.after).outer;
    const int count = problem.on->friction->dimension;
    solved_impact solved;
    for (int i = 0; (solved = search_impulse(&problem, i)).impulse.count == count; i++) {
        const expr *obeyed = expr_substitute(pool, friction_impact_law(work, problem.on).inner, impulse,
                                             solved.impulse.items, count);
        transition part = problem;
        part.after = expr_substitute(pool, problem.after, impulse, solved.impulse.items, count);
        part.condition = expr_and(pool, expr_and(pool, fired->crossings, solved.holds),
                                  expr_substitute(pool, defined, impulse, solved.impulse.items, count));
        const bool is_always =
            prover_shows_zero(work, problem.condition, expr_sub(pool, problem.after, part.after));
        const outcome found = is_always
                                  ? judge_transition((transition){work, part.on, part.when, part.f,
                                                                  part.before, part.after, problem.condition},
                                                     part.condition, after)
                                  : refute_locally(&part);
        if (found.verdict == VERDICT_REFUTED ? shows_one_regime(work, part.condition, obeyed) : is_always)
            return found;
    }
    return judge_transition(problem, expr_and(pool, fired->impacts.inner, defined), after);
}

outcome claim_transition(prover *work, const expr *when, const surface *on, const term *f, term_list before,
                         const expr **after)
{
    const expr *defined = when, *mapped = NULL;
    LIST_EACH (const term, each, before)
        defined = expr_and(work->pool, defined, each->formula.defined);
    *after = present_name(work, f);
    outcome whole = firing_value_after(work, on, f, &defined, &mapped);
    const estimate impacts = estimate_within(work, firing_of(work, on)->impacts, defined);
    const transition problem = {work, on, when, f, before, mapped, impacts.outer};
    if (whole.verdict != VERDICT_REFUTED)
        outcome_require(
            &whole, firing_confirmed(work, on->friction ? judge_rough_transition(problem, defined, after)
                                                        : judge_transition(problem, impacts.inner, after)));
    return whole;
}
