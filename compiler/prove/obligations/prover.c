/* The domains that the model's text fixes, and the checks on what the search answers. */
#include "prove/obligations/prover.h"

#include "expr/calculus.h"
#include "expr/template.h"
#include "prove/obligations/friction.h"
#include "prove/obligations/irregular.h"
#include "prove/obligations/kinks.h"
#include "prove/obligations/shape.h"
#include "prove/obligations/sliding.h"

expr_list prover_velocities(const prover *work)
{
    expr_list velocities = {0};
    LIST_EACH (const variable, each, work->system->state)
        if (each->kind == VARIABLE_VELOCITY || each->kind == VARIABLE_ANGULAR_VELOCITY)
            LIST_PUSH(work->memory, velocities, each->symbol);
    return velocities;
}

bool prover_maps_change(const prover *work, const expr *f, const surface *exempt)
{
    LIST_EACH (const surface, on, work->system->surfaces)
        LIST_EACH (const assignment, each, on->map)
            if (on != exempt && expr_contains(f, work->system->state.items[each->variable].symbol))
                return true;
    return false;
}

/* ---- Conditions ---- */

static const expr *all_vanish(expr_pool *pool, term_list terms)
{
    const expr *all = expr_truth(pool, true);
    LIST_EACH (const term, each, terms)
        all = expr_and(pool, all, expr_and(pool, each->formula.defined, is_zero(pool, each->formula.value)));
    return all;
}

const expr *prover_within_walls(const prover *work, const surface *exempt)
{
    expr_pool *pool = work->pool;
    const expr *all = expr_truth(pool, true);
    LIST_EACH (const surface, wall, work->system->surfaces)
        if (surface_is_solid(wall) && wall != exempt)
            all = ALL_OF(pool, all, wall->level.defined, is_nonnegative(pool, wall->level.value));
    return all;
}

const expr *prover_allowed_but_for(const prover *work, const surface *exempt)
{
    return ALL_OF(work->pool, work->assumed, work->constrained, prover_within_walls(work, exempt));
}

/* The closure of the set on which the formulas of a run have values. A run passes the pole of x/abs(x). */
static const expr *run_has_values(prover *work)
{
    if (work->evaluated)
        return work->evaluated;
    expr_list formulas = {0};
    if (work->system->generator.formula.value)
        LIST_PUSH(work->memory, formulas, work->system->generator.formula.value);
    LIST_EACH (const variable, each, work->system->state)
        LIST_PUSH(work->memory, formulas, each->flow);
    LIST_EACH (const term, each, work->system->invariants)
        LIST_PUSH(work->memory, formulas, each->formula.value);
    LIST_EACH (const surface, each, work->system->surfaces)
        if (surface_is_solid(each))
            LIST_PUSH(work->memory, formulas, each->level.value);
    LIST_EACH (const expr *, each, formulas)
        *each = shape_has_value(work->pool, *each);
    const expr *lacking = expr_not(work->pool, all_of(work->pool, formulas));
    return work->evaluated = expr_not(work->pool, shape_strict(work->pool, lacking, HAS_MOTION));
}

estimate prover_reachable(prover *work, const surface *exempt)
{
    expr_pool *pool = work->pool;
    const expr *defined = work->system->flow_defined;
    const expr *written = expr_and(pool, prover_allowed_but_for(work, exempt), defined);
    LIST_EACH (const surface, wall, work->system->surfaces)
        if (surface_is_solid(wall))
            defined = expr_and(pool, defined, wall->level.defined);
    const expr_list parts = expr_conjuncts(work->memory, written);
    const expr_list limits = expr_conjuncts(work->memory, defined);
    LIST_EACH (const expr *, part, parts)
        if (list_contains(work->forgotten, *part))
            *part = expr_truth(pool, true);
        else if ((*part)->content & HAS_MOTION && list_contains(limits, *part))
            *part = run_has_values(work);
    const bool is_wider = defined->content & HAS_MOTION || work->forgotten.count;
    return (estimate){written, is_wider ? all_of(pool, parts) : written};
}

const expr *prover_level_defined(prover *work, const surface *on)
{
    const expr *defined = on->level.defined, *valued = shape_has_value(work->pool, on->level.value);
    if (shape_reads_any(defined, work->forgotten))
        return expr_truth(work->pool, true);
    return !(defined->content & HAS_MOTION) ||
                   prover_shows(work, expr_and(work->pool, work->assumed, valued), defined)
               ? defined
               : expr_or(work->pool, defined, valued);
}

const expr *prover_surface_equations(prover *work, const surface *on)
{
    expr_pool *pool = work->pool;
    const expr *level = expr_and(pool, prover_level_defined(work, on), is_zero(pool, on->level.value));
    if (on->trigger == TRIGGER_CLOCK)
        level = ALL_OF(pool, level, expr_compare(pool, EXPR_LESS_EQUAL, on->first_tick, work->system->time));
    return expr_and(pool, level, all_vanish(pool, on->given));
}

estimate estimate_within(const prover *work, estimate set, const expr *condition)
{
    return (estimate){expr_and(work->pool, set.inner, condition), expr_and(work->pool, set.outer, condition)};
}

/* At a pole the residual must say nothing. That of y = cbrt(x^3) would say y' = 0 there. */
static bool allows_true_velocities(prover *work, const constraint *rule)
{
    expr_pool *pool = work->pool;
    const expr *kept = ALL_OF(pool, work->assumed, rule->written.defined,
                              rule->is_holonomic ? is_zero(pool, rule->written.value) : work->assumed);
    const expr *poles = expr_and(pool, kept, expr_not(pool, shape_has_value(pool, rule->residual)));
    return irregular_is_derivative(work, kept, rule->residual) &&
           (!(rule->residual->content & HAS_ROOT) || prover_shows_zero(work, poles, rule->residual));
}

/* Lemma. A derivative is its formula off its kinks, if each rate holds and is off the jumps that it reads.
 * Returns where that is shown, among the states that the assumptions so far allow. */
static const expr *where_derivatives_hold(prover *work, formula read)
{
    const expr *all = ALL_OF(work->pool, work->assumed, work->constrained, read.defined);
    const expr *sure = kinks_avoided(work, read.value);
    const bool hold =
        sliding_rates_hold(work, &(claim){.surface = -1}, read.value, (estimate){all, all}, &sure);
    return !hold || prover_shows(work, all, sure) ? expr_truth(work->pool, hold) : sure;
}

/* Where its formula is not sure, an assumption reads a pole. Proofs cover that, and witnesses avoid it. */
static const expr *as_assumed(prover *work, const term *written)
{
    expr_pool *pool = work->pool;
    const expr *sure = expr_truth(pool, true);
    LIST_EACH (const term, each, work->system->unheeded)
        sure = each->name == written->name ? where_derivatives_hold(work, each->formula) : sure;
    const expr *pole = expr_template(pool, "1/((t + 1)*(t - 1) - t^2 + 1)", "t", &work->system->time);
    return expr_or(pool, ALL_OF(pool, sure, written->formula.defined, written->formula.value),
                   is_positive(pool, expr_if(pool, sure, expr_integer(pool, 0), pole)));
}

prover prover_start(const hybrid_system *system)
{
    system = friction_included(system);
    prover work = {system, system->pool, system->memory, expr_truth(system->pool, true),
                   .constrained = all_vanish(system->pool, system->invariants)};
    work.configuration = shape_apart_from(work.pool, work.constrained, prover_velocities(&work));
    LIST_EACH (const term, each, system->assumptions)
        work.assumed = expr_and(work.pool, work.assumed, as_assumed(&work, each));
    work.allowed = prover_allowed_but_for(&work, NULL);
    LIST_EACH (const constraint, each, system->constraints)
        if (!allows_true_velocities(&work, each))
            work.doubt = "a constraint is not shown to have a continuous gradient";
    LIST_EACH (const term, each, system->unheeded)
        if (!each->name && where_derivatives_hold(&work, each->formula)->kind != EXPR_TRUE)
            work.doubt = "a derivative in a `given` is not known on a kink or a jump";
    LIST_EACH (const formula, each, system->momenta)
        if (!irregular_is_continuous(&work, expr_and(work.pool, work.assumed, each->defined), each->value))
            work.doubt = "a momentum is not shown to be continuous on a kink of L";
    search_finish(&work); /* the caller may lend another */
    return work;
}

void prover_hand_back(prover *inner, prover *work)
{
    work->search = inner->search;
    inner->search = NULL;
    prover_finish(inner);
}

void prover_finish(prover *work)
{
    search_finish(work);
    expr_map_clear(&work->gradients);
    expr_map_clear(&work->impacts);
    expr_map_clear(&work->filled);
    expr_map_clear(&work->pole_values);
}

/* ---- Questions ---- */

/* A pool that has met one of its limits writes "undefined" for what has a value, so nothing counts then. */
static bool is_answer(const prover *work, const theorem *found, const expr *condition, const expr *f)
{
    return !expr_pool_limit(work->pool) && !work->doubt &&
           theorem_shows(found, condition, f, f ? is_zero(work->pool, f) : expr_truth(work->pool, false));
}

static bool is_empty(prover *work, const expr *condition)
{
    return condition->kind == EXPR_FALSE ||
           is_answer(work, search_emptiness(work, condition), condition, NULL);
}

/* A theorem that f has no value anywhere on a domain with points is not taken for a proof. */
static bool confirms_zero(prover *work, const theorem *found, const expr *condition, const expr *f)
{
    return (is_answer(work, found, condition, f) && theorem_conclusion(found)->kind != EXPR_FALSE) ||
           is_answer(work, found, condition, NULL) || is_empty(work, condition);
}

/* Whether g is 0 wherever f is, by the way in which g is written. */
static bool vanishes_with(const expr *g, const expr *f)
{
    bool is_found = g == f || (g->kind == EXPR_POWER && g->operands[1]->kind == EXPR_NUMBER &&
                               vanishes_with(g->operands[0], f));
    for (int i = 0; g->kind == EXPR_PRODUCT && i < g->count; i++)
        is_found = is_found || vanishes_with(g->operands[i], f);
    return is_found;
}

static bool has_no_zero(prover *work, const expr *condition, const expr *f)
{
    const expr_list premises = expr_conjuncts(work->memory, condition);
    LIST_EACH (const expr *, each, premises) {
        sign_set signs = SIGN_ANY;
        if (is_comparison(*each) && vanishes_with(comparison_subject(work->pool, *each, &signs), f) &&
            !(signs & SIGN_ZERO))
            return true;
    }
    return is_empty(work, expr_and(work->pool, condition, is_zero(work->pool, f)));
}

/* ---- Poles ----
 *
 * A theorem says nothing where a formula has no value. But the formula for a derivative may have a pole where
 * the derivative exists: that of sqrt(max(x, 0)) is 0/0 for all x < 0. Such a pole must not shrink a domain.
 * So before any proof, each negative power in the question gets an arbitrary value where its base is 0, and
 * the proof must hold whatever that is. The domain leaves out the model's own poles already. */

typedef struct {
    prover *work;
    const expr *condition; /* without poles */
} pole_filling;

static const expr *arbitrary_where(prover *work, const expr *pole, const expr *node)
{
    if (!expr_map_get(&work->pole_values, node))
        expr_map_put(&work->pole_values, node, expr_new_symbol(work->pool, "pole", HAS_AUXILIARY));
    return expr_if(work->pool, pole, expr_map_get(&work->pole_values, node), node);
}

/* The derivatives of elliptic functions have removable poles, where 0 times the pole is not 0. So a product
 * that holds such a function is arbitrary as a whole. */
static const expr *fill_pole(void *context, const expr *node)
{
    prover *work = ((pole_filling *)context)->work;
    if (shape_is_divisor(node) && !has_no_zero(work, ((pole_filling *)context)->condition, node->operands[0]))
        return arbitrary_where(work, is_zero(work->pool, node->operands[0]), node);
    const expr *whole = node;
    for (int i = 0; node->kind == EXPR_PRODUCT && node->content & HAS_SPECIAL && i < node->count; i++) {
        const expr *factor = node->operands[i];
        if (factor->kind == EXPR_IF &&
            factor->operands[1] == expr_map_get(&work->pole_values, factor->operands[2]))
            whole = arbitrary_where(work, factor->operands[0], whole);
    }
    return whole;
}

static const expr *filled(prover *work, const expr *condition, const expr *f)
{
    return expr_rewrite_once(work->pool, f, HAS_SYMBOL, fill_pole, &(pole_filling){work, condition});
}

/* The parts without divisors come first, since they may rule out the poles of the others. */
static const expr *filled_condition(prover *work, const expr *condition)
{
    const expr *whole = expr_map_get(&work->filled, condition);
    if (whole)
        return whole;
    const expr_list conjuncts = expr_conjuncts(work->memory, condition);
    expr_list plain = {0}, others = {0};
    LIST_EACH (const expr *, each, conjuncts) {
        const expr_list nodes = expr_nodes(work->memory, each, 1);
        expr_list *group = &plain;
        LIST_EACH (const expr *, node, nodes)
            group = shape_is_divisor(*node) ? &others : group;
        if (!list_contains(work->forgotten, *each))
            LIST_PUSH(work->memory, *group, *each);
    }
    whole = plain.count < conjuncts.count ? all_of(work->pool, plain) : condition;
    LIST_EACH (const expr *, each, others)
        whole = expr_and(work->pool, whole, filled(work, whole, *each));
    expr_map_put(&work->filled, condition, whole);
    return whole;
}

/* ---- The leaves ---- */

bool prover_is_empty(prover *work, const expr *condition)
{
    return is_empty(work, filled_condition(work, condition));
}

witness *prover_point(prover *work, const expr *condition, int index)
{
    witness *at = index < PROVER_POINTS ? search_point(work, condition, index) : NULL;
    return at && witness_satisfies(at, condition) ? at : NULL;
}

bool prover_shows_zero(prover *work, const expr *condition, const expr *f)
{
    if (expr_is_zero(f))
        return true;
    condition = filled_condition(work, condition);
    f = filled(work, condition, f);
    return confirms_zero(work, search_proof(work, condition, f), condition, f);
}

bool prover_shows(prover *work, const expr *condition, const expr *consequence)
{
    const expr_list parts = expr_conjuncts(work->memory, consequence);
    const expr_list premises = expr_conjuncts(work->memory, condition);
    LIST_EACH (const expr *, part, parts)
        if ((!list_contains(premises, *part) || list_contains(work->forgotten, *part)) &&
            ((*part)->kind == EXPR_EQUAL
                 ? !prover_shows_zero(work, condition, comparison_gap(work->pool, *part))
                 : !prover_is_empty(work, expr_and(work->pool, condition, expr_not(work->pool, *part)))))
            return false;
    return true;
}

bool prover_shows_nonzero(prover *work, const expr *condition, const expr *f)
{
    condition = filled_condition(work, condition);
    return has_no_zero(work, condition, filled(work, condition, f));
}

/* The witness is for f as it is, so it lies on no pole. */
static outcome not_proved(prover *work, estimate where, const expr *f, const char *subject)
{
    const char *missing = "";
    witness *at = search_counterexample(work, where.inner, f, &missing);
    if (!at || !witness_satisfies(at, where.inner) || !signs_within(witness_sign(at, f), SIGN_NONZERO))
        return outcome_undecided(work, "%s is not shown to be 0: %s", subject, missing);
    outcome result = outcome_refuted(work, at, "%s is not 0", subject);
    result.residual = f;
    result.condition = where.outer;
    result.subject = subject;
    return result;
}

outcome prover_zero(prover *work, estimate where, const expr *f, const char *subject)
{
    f = friction_as_symbols(work, f);
    /* What holds for any force, as the conservation of a momentum does, is proved sooner without the law. */
    if (work->system->frictions.count > 0 && prover_shows_zero(work, where.outer, f))
        return OUTCOME_PROVED;
    where = friction_obeyed(work, where, f);
    return prover_shows_zero(work, where.outer, f) ? OUTCOME_PROVED : not_proved(work, where, f, subject);
}

/* An inequality holds where its denial does not, unless its sides have no value at all. */
outcome prover_inequality(prover *work, estimate where, const expr *inequality)
{
    expr_pool *pool = work->pool;
    where = friction_obeyed(work, where, inequality);
    const expr *denied = expr_not(pool, inequality), *failing = expr_and(pool, where.inner, denied);
    const expr *condition = filled_condition(work, where.outer), *doubt = filled(work, condition, denied);
    if (doubt->kind == EXPR_FALSE ||
        (is_answer(work, search_denial(work, condition, doubt), expr_and(pool, condition, doubt), NULL) &&
         (is_empty(work, condition) || !is_empty(work, expr_and(pool, condition, inequality)))))
        return OUTCOME_PROVED;
    witness *at = search_violation(work, where.inner, denied);
    return at && witness_satisfies(at, failing)
               ? outcome_refuted(work, at, "the inequality fails")
               : outcome_undecided(
                     work, "the inequality is not shown to hold, and no point was found where it fails");
}

const expr *const *prover_gradient(prover *work, const expr *f)
{
    if (!expr_map_get(&work->gradients, f)) {
        const expr_list state = {system_state_symbols(work->system), work->system->state.count, 0};
        expr_map_put(&work->gradients, f, shape_gradient(work->pool, f, state).items);
    }
    return expr_map_get(&work->gradients, f);
}

outcome prover_bracket_zero(prover *work, estimate where, const expr *f, const expr *g, const char *subject)
{
    expr_pool *pool = work->pool;
    /* In the order of their ages, so that {f, g} and {g, f} are one question. */
    bracket_sum sum = {{f->id < g->id ? f : g, f->id < g->id ? g : f},
                       .symbols = {system_state_symbols(work->system), work->system->state.count, 0}};
    const expr *const *first = prover_gradient(work, sum.functions[0]);
    const expr *const *second = prover_gradient(work, sum.functions[1]);
    LIST_EACH (const bracket_entry, entry, work->system->bracket) {
        LIST_PUSH(work->memory, sum.weights, entry->value);
        LIST_PUSH(work->memory, sum.left, first[entry->row]);
        LIST_PUSH(work->memory, sum.right, expr_mul(pool, entry->value, second[entry->column]));
        LIST_PUSH(work->memory, sum.left, first[entry->column]);
        LIST_PUSH(work->memory, sum.right, expr_mul(pool, expr_neg(pool, entry->value), second[entry->row]));
    }
    sum.value =
        f == g ? expr_integer(pool, 0) : expr_dot(pool, sum.left.items, sum.right.items, sum.left.count);
    const expr *condition = filled_condition(work, where.outer);
    if (expr_is_zero(sum.value) || filled(work, condition, sum.value) != sum.value
            ? prover_shows_zero(work, where.outer, sum.value)
            : confirms_zero(work, search_bracket_proof(work, condition, &sum), condition, sum.value))
        return OUTCOME_PROVED;
    outcome result = not_proved(work, where, sum.value, subject);
    result.residual = result.residual ? system_bracket(work->system, f, g) : NULL;
    return result;
}

/* ---- Outcomes ---- */

bool outcome_require(outcome *whole, outcome part)
{
    if (whole->verdict == VERDICT_PROVED ||
        (whole->verdict == VERDICT_UNDECIDED && part.verdict == VERDICT_REFUTED))
        *whole = part;
    return whole->verdict != VERDICT_REFUTED;
}
