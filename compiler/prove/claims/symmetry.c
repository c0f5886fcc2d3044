/* A symmetry is judged through its generator Y. Its flow leaves a function invariant if Y(f) = 0, and a set
 * h = 0 invariant if Y(h) = 0 there and h is a good equation for the set: for x^3 = 0, every field passes
 * that test. A map commutes with the flow if it takes Y at a point to Y at the image. These tests see nothing
 * of a jump, so the flow must not cross one. */
#include "prove/claims/claims.h"

#include "algebra/algebra.h"
#include "expr/calculus.h"
#include "prove/firing.h"
#include "prove/report/present.h"
#include "prove/shape.h"

typedef struct {
    prover *work;
    const symmetry *field;
    const expr *narrowing; /* `when`, and where the field is defined */
    const expr *smooth;    /* off the field's kinks */
    outcome whole;
} symmetry_test;

static const expr *along(const symmetry_test *test, const expr *f)
{
    return system_derive_along(test->work->system, f, test->field->lift);
}

/* Only the kinks that the field crosses are left out. One that it follows may hold a whole surface. */
static const expr *off_crossed_kinks(const symmetry_test *test, const expr *f)
{
    expr_pool *pool = test->work->pool;
    const expr_list kinks = shape_kinks(pool, f);
    for (int i = 0; i < kinks.count; i++)
        kinks.items[i] =
            expr_or(pool, is_nonzero(pool, kinks.items[i]), is_zero(pool, along(test, kinks.items[i])));
    return expr_and(pool, test->narrowing, all_of(pool, kinks));
}

static outcome vanishes(const symmetry_test *test, const expr *condition, const expr *f, const char *subject)
{
    return prover_zero(test->work, expr_and(test->work->pool, condition, off_crossed_kinks(test, f)), f,
                       subject);
}

static void require_zero(symmetry_test *test, const expr *condition, const expr *f, const char *subject)
{
    if (test->whole.verdict != VERDICT_REFUTED)
        outcome_require(&test->whole, vanishes(test, condition, f, subject));
}

static const char *change_of(const symmetry_test *test, const char *what, const char *name)
{
    return arena_printf(test->work->memory, "the derivative of %s%s along %s", what, name, test->field->name);
}

/* ---- The free motion ---- */

static void keep_bracket(symmetry_test *test, const expr *condition)
{
    const hybrid_system *system = test->work->system;
    expr_pool *pool = test->work->pool;
    const variable *state = system->state.items;
    const expr *const *lift = test->field->lift;
    for (int j = 0; j < system->state.count; j++)
        for (int i = 0; i < j; i++) {
            const expr *moved = expr_add(pool, system_bracket(system, lift[i], state[j].symbol),
                                         system_bracket(system, state[i].symbol, lift[j]));
            const expr *change = along(test, system_bracket(system, state[i].symbol, state[j].symbol));
            const char *pair = arena_printf(test->work->memory, "{%s, %s}", state[i].name, state[j].name);
            require_zero(test, condition, expr_sub(pool, change, moved),
                         change_of(test, "the bracket ", pair));
        }
}

static void keep_flow(symmetry_test *test, const expr *condition)
{
    const hybrid_system *system = test->work->system;
    for (int i = 0; i < system->state.count; i++) {
        const variable *each = &system->state.items[i];
        const expr *commutator =
            expr_sub(test->work->pool, along(test, each->flow), system_rate(system, test->field->lift[i]));
        require_zero(test, condition, commutator, change_of(test, "the flow of ", each->name));
    }
}

/* The velocities range over the kernel of the constraints here, and not over the allowed ones. */
static void keep_linear_constraints(symmetry_test *test)
{
    prover *work = test->work;
    const expr_list velocities = prover_velocities(work);
    const expr_list conjuncts =
        expr_conjuncts(work->memory, expr_and(work->pool, work->allowed, work->system->flow_defined));
    const expr *kernel = expr_truth(work->pool, true);
    for (int i = 0; i < conjuncts.count; i++)
        if (!shape_reads_any(conjuncts.items[i], velocities))
            kernel = expr_and(work->pool, kernel, conjuncts.items[i]);
    LIST_EACH (const constraint, each, work->system->constraints)
        kernel = expr_and(work->pool, kernel, is_zero(work->pool, each->linear));
    LIST_EACH (const constraint, each, work->system->constraints) {
        const char *line = arena_printf(work->memory, "%d", span_line(each->where));
        require_zero(test, kernel, along(test, each->linear),
                     change_of(test, "the linear part of the constraint of line ", line));
    }
}

static void keep_free_motion(symmetry_test *test)
{
    const hybrid_system *system = test->work->system;
    const expr *condition = expr_and(test->work->pool, test->work->allowed, system->flow_defined);
    if (system->form == FORM_VECTOR_FIELD) {
        keep_flow(test, condition);
        return;
    }
    require_zero(test, condition, along(test, system->generator.formula.value),
                 change_of(test, "", system->generator.name));
    if (system->form == FORM_POISSON)
        keep_bracket(test, condition);
    if (system->constraints.count > 0)
        keep_linear_constraints(test);
}

/* ---- Surfaces ---- */

static bool is_regular(const symmetry_test *test, const expr *zero_set, const expr *h)
{
    prover *work = test->work;
    const expr_list symbols = expr_symbols(work->memory, &h, 1, HAS_STATE);
    const expr **gradient = ARENA_NEW(work->memory, const expr *, symbols.count + 1);
    expr_gradient(work->pool, h, symbols.items, symbols.count, gradient);
    for (int i = 0; i < symbols.count; i++)
        if (prover_shows(work, zero_set, is_nonzero(work->pool, gradient[i])))
            return true;
    return prover_shows(work, zero_set,
                        is_positive(work->pool, expr_dot(work->pool, gradient, gradient, symbols.count)));
}

/* Y(h) = rate*h, with a rate that is defined throughout, keeps h at 0. */
static bool is_eigenfunction(const symmetry_test *test, const expr *wider, const expr *h)
{
    prover *work = test->work;
    expr_pool *pool = work->pool;
    const expr *change = along(test, h);
    if (prover_shows_zero(work, wider, change))
        return true;
    const expr *rate = algebra_simplify(pool, NULL, expr_div(pool, change, h));
    return prover_shows(work, wider, shape_defined(pool, rate)) &&
           prover_shows_zero(work, wider, expr_sub(pool, change, expr_mul(pool, rate, h)));
}

static bool is_zero_set_kept(const symmetry_test *test, const expr *wider, const expr *h)
{
    const expr *zero_set = expr_and(test->work->pool, wider, is_zero(test->work->pool, h));
    return is_eigenfunction(test, wider, h) ||
           (prover_shows_zero(test->work, zero_set, along(test, h)) && is_regular(test, zero_set, h));
}

/* That the flow keeps h = 0 within `wider`. It is refuted only at a point where `relevant` holds. */
static void keep_zero_set(symmetry_test *test, const expr *wider, const expr *h, const expr *relevant,
                          const char *subject)
{
    prover *work = test->work;
    expr_pool *pool = work->pool;
    wider = expr_and(pool, expr_and(pool, wider, test->narrowing), shape_defined(pool, h));
    if (test->whole.verdict == VERDICT_REFUTED || is_zero_set_kept(test, wider, h))
        return;
    const expr *zero_set = expr_and(pool, wider, is_zero(pool, h));
    /* The points where a factor of h vanishes are in the set too, and the factor may be regular there. */
    expr_list equations = algebra_factors(pool, NULL, h);
    LIST_PUSH(work->memory, equations, h);
    for (int i = equations.count - 1; i >= 0; i--) {
        const expr *alone =
            expr_and(pool, expr_and(pool, zero_set, relevant), is_zero(pool, equations.items[i]));
        for (int k = 0; i < equations.count - 1 && k < equations.count - 1; k++)
            alone = k == i ? alone : expr_and(pool, alone, is_nonzero(pool, equations.items[k]));
        const outcome part = vanishes(test, alone, along(test, equations.items[i]), subject);
        if (part.verdict == VERDICT_REFUTED) {
            test->whole = part;
            return;
        }
    }
    outcome_require(&test->whole,
                    outcome_undecided(work, "%s is not shown to be 0 in a way that keeps the set", subject));
}

/* A guard's region is kept if its boundary is. An edge refutes only where it decides an exact guard. */
static void keep_guard(symmetry_test *test, const surface *on, const expr *guard, bool is_exact)
{
    prover *work = test->work;
    expr_pool *pool = work->pool;
    const expr *directed = expr_substitute(pool, guard, &work->system->direction, &on->speed, 1);
    const expr_list nodes = expr_nodes(work->memory, &guard, 1);
    for (int i = 0; i < nodes.count; i++) {
        const expr *edge = nodes.items[i];
        if (!is_comparison(edge) || !(edge->content & HAS_VARIABLE) || edge->content & HAS_AUXILIARY)
            continue;
        const expr *yes = expr_truth(pool, true), *no = expr_truth(pool, false);
        const expr *decides = expr_and(pool, expr_substitute(pool, directed, &edge, &yes, 1),
                                       expr_not(pool, expr_substitute(pool, directed, &edge, &no, 1)));
        keep_zero_set(test, prover_on_surface(work, on), comparison_gap(pool, edge),
                      is_exact ? shape_strict(pool, decides, HAS_VARIABLE) : no,
                      change_of(test, "the guard of ", on->name));
    }
}

static const expr *around(const symmetry_test *test, const surface *on)
{
    return expr_and(test->work->pool, prover_allowed_but_for(test->work, on), on->level.defined);
}

static void keep_surface(symmetry_test *test, const surface *on)
{
    prover *work = test->work;
    expr_pool *pool = work->pool;
    const expr *wider = around(test, on),
               *fires = shape_strict(pool, firing_condition(work, on).sure, HAS_VARIABLE);
    const expr *whole = prover_surface_equations(work, on);
    /* A wall whose gap has a multiple zero is never closing, and is a wall all the same. */
    const expr *relevant = on->is_wall ? whole : expr_and(pool, whole, fires);
    keep_zero_set(test, wider, on->level.value, relevant, change_of(test, "the surface ", on->name));
    wider = expr_and(pool, wider, is_zero(pool, on->level.value));
    LIST_EACH (const term, each, on->given)
        keep_zero_set(test, expr_and(pool, wider, each->formula.defined), each->formula.value, relevant,
                      change_of(test, "a `given` of ", on->name));
    keep_guard(test, on, on->guard.value, true);
    /* On x = 0, the guard x*y > 0 has an edge at y = 0 that shows only just before the surface. */
    const expr *just_before = firing_guard(work, on);
    if (just_before != on->guard.value)
        keep_guard(test, on, just_before, false);
}

static void commute_with_map(symmetry_test *test, const surface *on)
{
    prover *work = test->work;
    const hybrid_system *system = work->system;
    const expr *yes = expr_truth(work->pool, true);
    for (int i = 0; i < system->state.count && test->whole.verdict != VERDICT_REFUTED; i++) {
        const variable *each = &system->state.items[i];
        const formula image = system_after(system, on, (formula){each->symbol, yes});
        const formula field_there = system_after(system, on, (formula){test->field->lift[i], yes});
        const expr *commutator = expr_sub(work->pool, along(test, image.value), field_there.value);
        const expr *where = expr_and(work->pool, image.defined, off_crossed_kinks(test, commutator));
        const char *subject = arena_printf(work->memory, "the commutator of %s and the map of %s, in %s,",
                                           test->field->name, on->name, each->name);
        outcome_require(&test->whole, firing_zero(work, on, where, commutator, subject));
    }
}

/* ---- Jumps ---- */

static void avoid_jumps(symmetry_test *test, const expr *wider, const expr *f)
{
    prover *work = test->work;
    const expr_list edges = shape_jump_edges(work->pool, f, HAS_STATE);
    for (int i = 0; i < edges.count && test->whole.verdict == VERDICT_PROVED; i++) {
        const expr *edge = edges.items[i];
        const expr *around_edge = expr_and(work->pool, expr_and(work->pool, wider, test->narrowing),
                                           shape_defined(work->pool, edge));
        if (!prover_shows_zero(work, around_edge, along(test, edge)) &&
            !is_zero_set_kept(test, around_edge, edge))
            test->whole = outcome_undecided(work, "the flow of %s may cross a jump, where %s is 0",
                                            test->field->name, present_short(work, edge));
    }
}

static void avoid_jumps_in_motion(symmetry_test *test)
{
    const hybrid_system *system = test->work->system;
    const expr *allowed = test->work->allowed;
    if (system->form != FORM_VECTOR_FIELD)
        avoid_jumps(test, allowed, system->generator.formula.value);
    for (int i = 0; system->form == FORM_VECTOR_FIELD && i < system->state.count; i++)
        avoid_jumps(test, allowed, system->state.items[i].flow);
    LIST_EACH (const bracket_entry, each, system->bracket)
        avoid_jumps(test, allowed, each->value);
    LIST_EACH (const constraint, each, system->constraints)
        avoid_jumps(test, allowed, each->linear);
}

static void avoid_jumps_in_surface(symmetry_test *test, const surface *on)
{
    prover *work = test->work;
    avoid_jumps(test, around(test, on), on->level.value);
    avoid_jumps(test, prover_on_surface(work, on), on->guard.value);
    LIST_EACH (const term, each, on->given)
        avoid_jumps(test, around(test, on), each->formula.value);
    const expr *impacts = firing_impacts(work, on).possible;
    if (on->restitution.value) {
        avoid_jumps(test, impacts, on->restitution.value);
        return;
    }
    LIST_EACH (const assignment, each, on->map)
        avoid_jumps(test, impacts, each->formula.value);
}

/* ---- The claim ---- */

static symmetry_test start_test(prover *work, const expr *when, const symmetry *field)
{
    symmetry_test test = {work, field, when, expr_truth(work->pool, true), OUTCOME_PROVED};
    LIST_EACH (const assignment, each, field->components) {
        test.narrowing = expr_and(work->pool, test.narrowing, each->formula.defined);
        test.smooth = expr_and(work->pool, test.smooth, shape_off_kinks(work->pool, each->formula.value));
    }
    return test;
}

outcome claim_free_symmetry(prover *work, const expr *when, const symmetry *field)
{
    symmetry_test test = start_test(work, when, field);
    if (!prover_is_empty(work, expr_and(work->pool, work->allowed, test.smooth)))
        test.narrowing = expr_and(work->pool, test.narrowing, test.smooth);
    keep_free_motion(&test);
    avoid_jumps_in_motion(&test);
    return outcome_off_kinks(work, test.whole, test.smooth);
}

/* A kink of the field may hold a whole surface, so none is left out there. */
outcome claim_symmetry(prover *work, const expr *when, const symmetry *field)
{
    symmetry_test test = start_test(work, when, field);
    test.whole = claim_free_symmetry(work, when, field);
    LIST_EACH (const surface, on, work->system->surfaces) {
        keep_surface(&test, on);
        if (on->has_map)
            commute_with_map(&test, on);
        avoid_jumps_in_surface(&test, on);
    }
    return outcome_off_kinks(work, test.whole, test.smooth);
}
