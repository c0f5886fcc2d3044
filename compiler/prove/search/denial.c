/* An inequality is proved by showing that its denial holds nowhere. In each case of the domain, the ring
 * first looks for the sign of the difference. Only then does it assume the denial, which makes the case empty
 * if that sign was found. */
#include "prove/search/search.h"

#include "expr/calculus.h"
#include "model/walls.h"

enum { SAMPLE_POINTS = 12 };
static const double squares_work = 6e8; /* in each case */

/* The points of the whole domain serve for a case that holds some of them. */
static sign_search search_in_case(ring *r, domain *where, const expr *condition)
{
    sign_search s = {.r = r, .work_left = squares_work, .is_thorough = true};
    LIST_EACH (point *, at, where->points)
        if (evaluator_decide(point_numbers(*at), condition) == TRUTH_HOLDS)
            LIST_PUSH(r->memory, s.samples, *at);
    domain *part = s.samples.count < FIRST_POINTS ? domain_part(where, condition) : NULL;
    point *at;
    for (int i = 0; part && i < SAMPLE_POINTS / 2 && (at = domain_search(part, i, 2)); i++)
        LIST_PUSH(r->memory, s.samples, at);
    return s;
}

/* The forces need have a value only if the inequality reads them, and so all of their parts. */
static bool reads_forces(const expr *f, const hybrid_system *system)
{
    LIST_EACH (const variable, each, system->state) {
        const expr_list nodes = expr_nodes(system->memory, &each->force, 1);
        LIST_EACH (const expr *, node, nodes)
            if (expr_own_domain(system->pool, *node)->kind != EXPR_TRUE && !expr_contains(f, *node))
                return false;
    }
    return true;
}

/* Once a divisor is multiplied out, its squares may no longer show. */
static void learn_divisors(ring *r, const expr *f)
{
    const expr_list nodes = expr_nodes(r->memory, &f, 1);
    LIST_EACH (const expr *, node, nodes)
        if (shape_is_divisor(*node) && !(f->content & HAS_BRANCH))
            ring_learn_structure(r, (*node)->operands[0]);
}

/* Whether f holds a kink or a branch on which the domain is about to be split. */
static bool waits_for_cases(ring *r, const form *f)
{
    bool *is_here = ARENA_NEW(r->memory, bool, r->capacity);
    form_mark_generators(r, f, is_here);
    LIST_EACH (const question, each, r->questions)
        if (each->generator >= 0 && is_here[each->generator] && is_comparison(each->condition) &&
            !expr_map_get(&r->assumed, each->condition) &&
            !expr_map_get(&r->assumed, expr_not(r->pool, each->condition)))
            return true;
    return false;
}

bool keeps_its_sign(domain *where, const expr *equation)
{
    const expr *gap = comparison_gap(where->pool, equation);
    sign_set seen = SIGN_NONE;
    point *at;
    for (int i = 0;
         i < SAMPLE_POINTS && !signs_are_open(seen) && (at = domain_search(where, i, FIRST_PATIENCE)); i++)
        seen |= enclosure_sign(evaluator_run(point_numbers(at), gap));
    return seen == SIGN_POSITIVE || seen == SIGN_NEGATIVE;
}

/* This is one step among many, so it is not thorough. */
static void deny_equation(sign_search *s, const expr *equation, const expr *subject)
{
    const form *value = ring_normalize(s->r, subject), *negated = form_neg(value);
    s->is_thorough = false;
    if (!sign_search_shows(s, value, SIGN_POSITIVE) && sign_search_shows(s, negated, SIGN_POSITIVE))
        form_equal(value, form_neg(negated));
    proof_apply(s->r->proof, equation);
    proof_fail(s->r->proof, "no sign was found");
}

/* A definite form, such as the rate of a Lyapunov function, is positive as soon as one of its variables is
 * not 0. The domain may say so in another way, as by x^2 + y^2 > 0. */
static void ask_which_vanish(ring *r, const expr *f)
{
    const expr_list symbols = expr_symbols(r->memory, &f, 1, HAS_STATE);
    LIST_EACH (const expr *, each, symbols)
        ring_ask(r, is_nonzero(r->pool, *each), NULL);
}

/* In the Poisson form, the yield is the second derivative of H along the impulse. Written so, it shows its
 * squares, and is positive in each case where an entry of the impulse is not 0. In the last case the gap has
 * no rate. */
static void deny_zero_yield(ring *r, denial denied)
{
    const expr *const *impulse = walls_response(denied.system, denied.wall);
    const expr *slope = system_derive_along(denied.system, denied.system->energy.value, impulse);
    const expr *squares = system_derive_along(denied.system, slope, impulse);
    ring_learn_structure(r, squares);
    form_equal(proof_read(r->proof, denied.wall->yield), proof_read(r->proof, squares));
    proof_apply(r->proof, denied.inequality);
    for (int i = 0; i < denied.system->state.count; i++)
        if (!expr_is_zero(impulse[i]))
            ring_ask(r, is_nonzero(r->pool, impulse[i]), NULL);
}

void ring_deny(ring *r, domain *where, expr_list conditions, denial denied)
{
    expr_list added = {0};
    LIST_EACH (const expr *, each, conditions)
        if (!list_contains(where->conjuncts, *each))
            LIST_PUSH(r->memory, added, *each);
    if (ring_has_stopped(r))
        return;
    sign_search s = search_in_case(r, where, all_of(r->pool, added));
    proof_assume(r->proof, denied.inequality);
    sign_set signs;
    const expr *subject = comparison_subject(r->pool, denied.inequality, &signs);
    if (signs == SIGN_ZERO && denied.wall) {
        deny_zero_yield(r, denied);
        return;
    }
    if (signs == SIGN_ZERO) {
        deny_equation(&s, denied.inequality, subject);
        return;
    }
    learn_divisors(r, subject);
    if (denied.wall && denied.wall->friction)
        sign_yield(&s, denied.system, denied.wall);
    const form *value =
        denied.wall && !denied.wall->friction ? ring_normalize(r, subject) : ring_solve_blocks(r, subject);
    const form *goal = signs & SIGN_POSITIVE ? form_neg(value) : value;
    if (denied.wall) {
        (denied.wall->friction ? sign_by_coulombs_law : sign_by_newtons_law)(&s, denied.system, denied.wall,
                                                                             goal);
    } else {
        ring_learn_structure(r, subject);
        form_equal(goal, goal == value ? value : form_neg(value));
        if (form_signs(goal) & SIGN_NEGATIVE && reads_forces(subject, denied.system))
            sign_by_power(r, denied.system, goal);
        if (waits_for_cases(r, goal))
            form_sign(r, goal);
        else if (sign_search_shows(&s, goal, SIGN_NONNEGATIVE) && signs & SIGN_ZERO &&
                 !sign_search_shows(&s, goal, SIGN_POSITIVE))
            ask_which_vanish(r, subject);
    }
    form_equal(value, goal == value ? goal : form_neg(goal));
    value = proof_apply(r->proof, denied.inequality);
    if (denied.wall)
        proof_fail(r->proof, "it does not follow from Newton's law");
    ring_learn(r, value, signs);
    r->assumed_facts = r->facts.count;
}

static bool is_seen_to_hold(domain *where, const expr *comparison)
{
    point *at;
    for (int i = 0; i < SAMPLE_POINTS && (at = domain_search(where, i, FIRST_PATIENCE)); i++)
        if (evaluator_decide(point_numbers(at), comparison) == TRUTH_HOLDS)
            return true;
    return false;
}

/* Needless conditions make needless cases, and an equation can hide a square by solving for one of its
 * variables. So the first try keeps only the conditions on the parameters, and the second all but the
 * equations. */
static const theorem *prove_with_few_conditions(prover *work, const expr *condition, denial denied)
{
    expr_pool *pool = work->pool;
    const expr_list conjuncts = domain_of(work, condition)->conjuncts;
    expr_list inequalities = {0};
    LIST_EACH (const expr *, each, conjuncts)
        if (!condition_has_equation(*each))
            LIST_PUSH(work->memory, inequalities, *each);
    const expr *wider = all_of(pool, inequalities);
    domain *const tries[] = {domain_of(work, shape_without(pool, wider, HAS_MOTION)), domain_of(work, wider),
                             domain_of(work, condition)};
    for (int i = 0; i < COUNT_OF(tries); i++) {
        if ((i > 0 && tries[i] == tries[i - 1]) || is_seen_to_hold(tries[i], denied.inequality))
            continue;
        const theorem *found = prove_denial(tries[i], denied).found;
        if (theorem_shows(found, expr_and(pool, condition, denied.inequality), NULL, expr_truth(pool, false)))
            return found;
    }
    return NULL;
}

/* Equations of the parameters stay, since the two restitutions of a rough wall may have to be equal. */
static const theorem *prove_for_all_states(prover *work, const expr *condition, denial denied)
{
    expr_pool *pool = work->pool;
    const theorem *found =
        prove_denial(domain_of(work, shape_without(pool, condition, HAS_MOTION | HAS_AUXILIARY)), denied)
            .found;
    return theorem_shows(found, expr_and(pool, condition, denied.inequality), NULL, expr_truth(pool, false))
               ? found
               : NULL;
}

const theorem *search_denial(prover *work, const expr *condition, const expr *denied)
{
    if (!is_comparison(denied)) /* it has folded to a truth value */
        return search_emptiness(work, condition);
    if (first_violation(work, condition, denied))
        return NULL;
    const theorem *found = NULL;
    LIST_EACH (const surface, wall, work->system->surfaces)
        if (!found && wall->yield && expr_contains(condition, is_zero(work->pool, wall->level.value)))
            found = (wall->friction ? prove_for_all_states : prove_with_few_conditions)(
                work, condition, (denial){denied, work->system, wall});
    return found ? found : prove_with_few_conditions(work, condition, (denial){denied, work->system, NULL});
}

const theorem *prove_yield(prover *work, const domain *where)
{
    LIST_EACH (const surface, wall, work->system->surfaces) {
        const expr *denied = wall->yield ? is_zero(work->pool, wall->yield) : NULL;
        if (!denied || work->system->form != FORM_POISSON || !list_contains(where->conjuncts, denied))
            continue;
        const expr *wider = expr_truth(work->pool, true);
        LIST_EACH (const expr *, each, where->conjuncts)
            wider = condition_has_equation(*each) ? wider : expr_and(work->pool, wider, *each);
        return prove_denial(domain_of(work, wider), (denial){denied, work->system, wall}).found;
    }
    return NULL;
}
