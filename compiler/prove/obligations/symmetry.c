/* A symmetry is judged through its generator Y, which must be continuous. Its flow leaves a function
 * invariant if Y(f) = 0, and a set if the lemma of invariance.c says so. A map commutes with the flow if it
 * takes Y at a point to Y at the image. These tests see nothing of a jump, so the flow must not cross one.
 *
 * Nor do they see what happens while the flow is outside the domain, as it is at x = 0 under x != 0. So the
 * proofs use only those conditions that each curve of Y meets in one interval. */
#include "prove/obligations/claims.h"

#include "expr/calculus.h"
#include "prove/obligations/firing.h"
#include "prove/obligations/friction.h"
#include "prove/obligations/invariance.h"
#include "prove/obligations/kinks.h"
#include "prove/obligations/shape.h"
#include "prove/obligations/sliding.h"

enum { HIGHEST_CONTACT = 3 };

typedef struct {
    prover *work;
    const symmetry *field;
    const expr *narrowing; /* the claim's `when`, and where the field is defined */
    outcome whole;
} symmetry_test;

static const expr *along(const symmetry_test *test, const expr *f)
{
    return system_derive_along(test->work->system, f, test->field->lift);
}

static const char *change_of(const symmetry_test *test, const char *what, const char *name)
{
    return arena_printf(test->work->memory, "the derivative of %s%s along %s", what, name, test->field->name);
}

/* Where a formula that holds the derivative of f along the field means what it says. Only the kinks that the
 * field crosses are left out, since one that it follows may hold a whole surface. */
static estimate off_crossed_kinks(const symmetry_test *test, const expr *condition, const expr *f)
{
    expr_pool *pool = test->work->pool;
    const expr *off = expr_truth(pool, true);
    condition = expr_and(pool, condition, test->narrowing);
    const expr_list nodes = expr_nodes(test->work->memory, &f, 1);
    LIST_EACH (const expr *, node, nodes) {
        const expr *s = (*node)->content & HAS_MOTION ? expr_switch(pool, *node) : NULL;
        if (s && (!(f->content & HAS_BRANCH) || shape_defined(pool, s)->kind == EXPR_TRUE))
            off = expr_and(pool, off, expr_or(pool, is_nonzero(pool, s), is_zero(pool, along(test, s))));
    }
    estimate where = {NULL, expr_and(pool, condition, off)};
    where.inner = where.outer;
    LIST_EACH (const assignment, each, test->field->components)
        where.inner = kinks_of(test->work, where.inner, &each->formula.value, 1).inner;
    return where;
}

/* For the free motion, which reads derivatives in all directions: of f, of the field, and of H or L. */
static void require_zero(symmetry_test *test, const expr *condition, const expr *f, const expr *change,
                         const char *subject)
{
    prover *work = test->work;
    expr_list differentiated = {0};
    LIST_PUSH(work->memory, differentiated, f);
    LIST_EACH (const assignment, each, test->field->components)
        LIST_PUSH(work->memory, differentiated, each->formula.value);
    if (test->whole.verdict == VERDICT_REFUTED || expr_is_zero(change))
        return;
    condition = expr_and(work->pool, condition, test->narrowing);
    estimate where = kinks_of(work, condition, differentiated.items, differentiated.count);
    /* A motion may stay on a jump, where f is not the limit of its values nearby. */
    where.outer = shape_jump(work->pool, f, HAS_STATE) ? condition : where.outer;
    /* The condition may be wider than the domain. A witness may leave the constraints, but nothing else. */
    where.inner = ALL_OF(work->pool, where.inner, work->assumed, prover_within_walls(work, NULL));
    outcome_require(&test->whole, prover_zero(work, where, change, subject));
}

/* ---- Sets ---- */

/* That the flow keeps h = 0 within the ambient. It is refuted where `relevant` holds and some derivative of h
 * along the field is not 0. If h must change sign for that, the first such derivative must be an odd one. */
static void keep_zero_set(symmetry_test *test, const expr *ambient, const expr *h, const expr *relevant,
                          bool must_change_sign, const char *subject)
{
    prover *work = test->work;
    expr_pool *pool = work->pool;
    h = shape_simple_zeros(pool, h);
    ambient = expr_and(pool, ambient, test->narrowing);
    if (test->whole.verdict == VERDICT_REFUTED ||
        invariance_holds(work, ambient, (expr_list){&h, 1, 0}, test->field->lift))
        return;
    const expr *contact = expr_and(pool, ambient, relevant);
    outcome part = {0};
    for (int order = 1; order <= HIGHEST_CONTACT && part.verdict != VERDICT_REFUTED; order++) {
        contact = ALL_OF(pool, contact, is_zero(pool, h), shape_smoothness(pool, &h, 1, HAS_STATE));
        h = along(test, h);
        if (order % 2 || !must_change_sign)
            part = prover_zero(work, (estimate){contact, contact}, h, subject);
    }
    if (part.verdict != VERDICT_REFUTED)
        part = outcome_undecided(work, "%s is not shown to be 0 in a way that keeps the set", subject);
    outcome_require(&test->whole, part);
}

static void avoid_jumps(symmetry_test *test, const expr *ambient, const expr *set, const expr *f)
{
    prover *work = test->work;
    ambient = expr_and(work->pool, ambient, test->narrowing);
    set = expr_and(work->pool, set, test->narrowing);
    const expr_list edges = shape_jump_edges(work->pool, f, HAS_STATE, false);
    LIST_EACH (const expr *, edge, edges)
        if (test->whole.verdict == VERDICT_PROVED && !prover_shows_nonzero(work, set, *edge) &&
            !invariance_holds(work, ambient, (expr_list){edge, 1, 0}, test->field->lift) &&
            !invariance_holds(work, set, (expr_list){edge, 1, 0}, test->field->lift))
            test->whole = outcome_undecided(work, "the flow of %s may cross a jump, where %s is 0",
                                            test->field->name, present_short(work, *edge));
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
            const expr *entry = system_bracket(system, state[i].symbol, state[j].symbol);
            const char *pair = arena_printf(test->work->memory, "{%s, %s}", state[i].name, state[j].name);
            require_zero(test, condition, entry, expr_sub(pool, along(test, entry), moved),
                         change_of(test, "the bracket ", pair));
            avoid_jumps(test, condition, condition, entry);
        }
}

static void keep_flow(symmetry_test *test, const expr *condition)
{
    const hybrid_system *system = test->work->system;
    for (int i = 0; i < system->state.count; i++) {
        const variable *each = &system->state.items[i];
        const expr *commutator =
            expr_sub(test->work->pool, along(test, each->flow), system_rate(system, test->field->lift[i]));
        require_zero(test, condition, each->flow, commutator, change_of(test, "the flow of ", each->name));
        avoid_jumps(test, condition, condition, each->flow);
    }
}

/* The direction in which the force on a variable does work: a coordinate in form 1, else a velocity. */
static int displacement_of(const hybrid_system *system, int index)
{
    const variable *each = &system->state.items[index];
    return system->form == FORM_LAGRANGIAN && each->kind == VARIABLE_COORDINATE ? each->partner : index;
}

/* The force is a covector. The field carries a displacement along by the derivative of its lift. */
static void keep_force(symmetry_test *test, const expr *condition, const variable *state)
{
    const hybrid_system *system = test->work->system;
    expr_pool *pool = test->work->pool;
    for (int i = 0; i < system->state.count; i++) {
        if (state[i].kind != VARIABLE_COORDINATE && state[i].kind != VARIABLE_ANGULAR_VELOCITY)
            continue;
        const expr *force = state[i].force ? state[i].force : expr_integer(pool, 0),
                   *change = along(test, force);
        for (int j = 0; j < system->state.count; j++)
            if (state[j].force)
                change = expr_add(pool, change,
                                  expr_mul(pool, state[j].force,
                                           expr_diff(pool, test->field->lift[displacement_of(system, j)],
                                                     state[displacement_of(system, i)].symbol)));
        require_zero(test, condition, force, change, change_of(test, "the force on ", state[i].name));
        avoid_jumps(test, condition, condition, force);
    }
}

/* With friction, the forces are proved to be kept one by one, but only their sum refutes. */
static void keep_all_forces(symmetry_test *test, const expr *condition)
{
    prover *work = test->work;
    symmetry_test apart = *test;
    keep_force(&apart, condition, work->system->state.items);
    outcome_require(&apart.whole, friction_statements_kept(work, test->field, test->narrowing));
    if (apart.whole.verdict == VERDICT_PROVED || !system_has_friction_statement(work->system)) {
        test->whole = apart.whole;
        return;
    }
    const variable *state = friction_added_to_forces(work, &condition);
    keep_force(test, condition, state);
    if (test->whole.verdict != VERDICT_REFUTED)
        test->whole = outcome_undecided(work, "%s", apart.whole.reason);
}

/* The motion reads L off the constraints on the velocities too, so those are dropped from its domain. The
 * linear part of each must keep its kernel, and a holonomic one its zeros. */
static const expr *keep_constraints(symmetry_test *test, const expr *condition)
{
    prover *work = test->work;
    expr_pool *pool = work->pool;
    expr_list holonomic = {0}, linear = {0}, dropped = {0};
    const expr *kernel = expr_truth(pool, true), *tangent = kernel;
    LIST_EACH (const constraint, each, work->system->constraints) {
        kernel = expr_and(pool, kernel, is_zero(pool, each->linear));
        LIST_PUSH(work->memory, linear, each->linear);
        if (each->is_holonomic) {
            LIST_PUSH(work->memory, holonomic, each->written.value);
            LIST_PUSH(work->memory, dropped, is_zero(pool, each->written.value));
            tangent = expr_and(pool, tangent, is_zero(pool, each->residual));
        }
    }
    const expr *configurations = shape_apart_from(pool, condition, prover_velocities(work));
    const expr *around = shape_apart_from(pool, configurations, dropped);
    LIST_EACH (const constraint, each, work->system->constraints) {
        const char *line = arena_printf(work->memory, "%d", span_line(each->where));
        require_zero(test, each->is_holonomic ? configurations : expr_and(pool, configurations, kernel),
                     each->linear, along(test, each->is_holonomic ? each->written.value : each->linear),
                     change_of(test,
                               each->is_holonomic ? "the constraint of line "
                                                  : "the linear part of the constraint of line ",
                               line));
        avoid_jumps(test, condition, condition, each->is_holonomic ? each->written.value : each->linear);
    }
    if (test->whole.verdict == VERDICT_PROVED &&
        (!invariance_holds(work, expr_and(pool, around, test->narrowing), holonomic, test->field->lift) ||
         (linear.count > holonomic.count &&
          !invariance_holds(work, expr_and(pool, configurations, test->narrowing), linear,
                            test->field->lift))))
        test->whole = outcome_undecided(
            work, "%s is not shown to keep the constraints, whose equations are not shown to be regular",
            test->field->name);
    const expr *defined = work->system->generator.formula.defined;
    return expr_and(pool, expr_and(pool, configurations, tangent), defined);
}

static void keep_free_motion(symmetry_test *test)
{
    prover *work = test->work;
    const hybrid_system *system = work->system;
    const expr *condition = expr_and(work->pool, work->allowed, system->flow_defined);
    for (int i = 0; i < system->state.count; i++)
        if (test->field->lift[i]->content & (HAS_ROOT | HAS_BRANCH))
            outcome_require(&test->whole,
                            sliding_kept_on_roots(work, expr_and(work->pool, condition, test->narrowing),
                                                  test->field->lift[i],
                                                  along(test, system->state.items[i].flow)));
    unsigned content = 0;
    LIST_EACH (const assignment, each, test->field->components)
        content |= each->formula.value->content;
    if (system->form == FORM_VECTOR_FIELD || (system->form == FORM_POISSON && content & HAS_TIME))
        keep_flow(test, condition);
    if (system->form == FORM_VECTOR_FIELD)
        return;
    const expr *generator = system->generator.formula.value, *change = along(test, generator);
    /* Y(H) is {H, J}, so this is minus the rate of the momentum J without the force. */
    if (system->form == FORM_CANONICAL)
        change =
            expr_sub(work->pool, change, expr_diff(work->pool, test->field->momentum.value, system->time));
    const expr *read = system->constraints.count ? keep_constraints(test, condition) : condition;
    require_zero(test, read, generator, change, change_of(test, "", system->generator.name));
    avoid_jumps(test, condition, condition, generator);
    (system->form == FORM_POISSON ? keep_bracket : keep_all_forces)(test, condition);
}

static void require_continuity(symmetry_test *test, const expr *component)
{
    prover *work = test->work;
    expr_pool *pool = work->pool;
    const expr_list edges = shape_jump_edges(pool, component, HAS_MOTION, false);
    /* A motion passes the points where the field has no value, and abs(x)/x jumps at one. */
    const expr *domain = expr_and(pool, expr_and(pool, work->allowed, work->system->flow_defined),
                                  shape_without(pool, test->narrowing, HAS_MOTION));
    LIST_EACH (const expr *, edge, edges)
        if (!prover_shows_nonzero(work, domain, *edge))
            outcome_require(&test->whole, outcome_undecided(work, "%s may jump where %s is 0",
                                                            test->field->name, present_short(work, *edge)));
}

/* ---- Surfaces ---- */

/* f may change its sign at a pole. */
static void keep_poles(symmetry_test *test, const expr *around, const expr *sheet, const expr *f,
                       const char *subject)
{
    const expr_list poles = shape_jump_edges(test->work->pool, f, HAS_STATE, true);
    LIST_EACH (const expr *, pole, poles)
        if (!prover_shows_nonzero(test->work, sheet, *pole))
            keep_zero_set(test, around, *pole, expr_truth(test->work->pool, false), true, subject);
}

/* A guard is read just before the surface, so each of its edges must be kept around the surface too. An edge
 * refutes only at a crossing where it decides the guard. */
static void keep_guard(symmetry_test *test, const surface *on, const expr *around, const expr *sheet)
{
    prover *work = test->work;
    expr_pool *pool = work->pool;
    const expr *yes = expr_truth(pool, true), *no = expr_truth(pool, false);
    const expr *speed = system_rate(work->system, shape_simple_zeros(pool, on->level.value));
    const expr *crossing = on->trigger >= TRIGGER_CONTACT
                               ? no
                               : ALL_OF(pool, prover_allowed_but_for(work, on),
                                        prover_surface_equations(work, on), is_nonzero(pool, speed));
    const expr *guard = expr_substitute(pool, on->guard.value, &work->system->direction, &speed, 1);
    const expr_list nodes = expr_nodes(work->memory, &on->guard.value, 1);
    LIST_EACH (const expr *, edge, nodes) {
        if (!is_comparison(*edge) || !((*edge)->content & HAS_STATE))
            continue;
        const expr *gap = comparison_gap(pool, *edge);
        const expr *decides = expr_and(pool, expr_substitute(pool, guard, edge, &yes, 1),
                                       expr_not(pool, expr_substitute(pool, guard, edge, &no, 1)));
        decides = expr_and(pool, crossing, shape_strict(pool, decides, HAS_VARIABLE));
        if (gap->content & HAS_AUXILIARY)
            outcome_require(
                &test->whole,
                outcome_undecided(work, "an edge of the guard of %s depends on the direction", on->name));
        else if (!prover_shows_nonzero(work, sheet, gap))
            keep_zero_set(test, around, gap, decides, true, change_of(test, "the guard of ", on->name));
        keep_poles(test, around, sheet, gap, change_of(test, "the guard of ", on->name));
    }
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
        const char *subject = arena_printf(work->memory, "the commutator of %s and the map of %s, in %s,",
                                           test->field->name, on->name, each->name);
        outcome_require(
            &test->whole,
            firing_zero(work, on, off_crossed_kinks(test, image.defined, image.value), commutator, subject));
    }
}

static void keep_rough_impact(symmetry_test *test, const surface *wall)
{
    const outcome kept = friction_wall_kept(test->work, test->field, test->narrowing, wall);
    if (outcome_require(&test->whole, kept) && kept.verdict != VERDICT_PROVED)
        outcome_require(&test->whole,
                        friction_impact_differs(test->work, test->field, test->narrowing, wall));
}

static void keep_surface(symmetry_test *test, const surface *on)
{
    prover *work = test->work;
    expr_pool *pool = work->pool;
    const expr *around = expr_and(pool, prover_allowed_but_for(work, on), prover_level_defined(work, on));
    /* The field changes no parameter and no discrete variable. */
    around = expr_and(pool, around, shape_without(pool, on->guard.value, HAS_MOTION | HAS_AUXILIARY));
    /* Where the level may change sign. */
    const expr *sheet = firing_of(work, on)->jumps->kind == EXPR_FALSE
                            ? expr_and(pool, around, is_zero(pool, on->level.value))
                            : around;
    /* A wall bounds the motion whether or not it is closing. A surface is a set, crossed or not. */
    const expr *relevant = prover_surface_equations(work, on);
    const expr *guard = on->is_wall ? on->guard.value : firing_of(work, on)->open_guard;
    relevant = expr_and(pool, relevant, shape_strict(pool, guard, on->is_wall ? HAS_MOTION : HAS_VARIABLE));
    keep_zero_set(test, around, on->level.value, relevant, true, change_of(test, "the surface ", on->name));
    keep_poles(test, around, sheet, on->level.value, change_of(test, "the surface ", on->name));
    LIST_EACH (const term, each, on->given)
        keep_zero_set(test, expr_and(pool, sheet, each->formula.defined), each->formula.value, relevant,
                      false, change_of(test, "a `given` of ", on->name));
    keep_guard(test, on, around, sheet);
    if (on->friction)
        keep_rough_impact(test, on);
    else if (on->has_map)
        commute_with_map(test, on);

    if (on->restitution.value)
        avoid_jumps(test, around, sheet, on->restitution.value);
    LIST_EACH (const assignment, each, on->map)
        if (!on->restitution.value)
            avoid_jumps(test, around, sheet, each->formula.value);
}

/* ---- The claim ---- */

/* Whether a curve of the field that has left this condition never comes back to it. */
static bool is_met_once(const symmetry_test *test, const expr *condition)
{
    prover *work = test->work;
    expr_pool *pool = work->pool;
    const expr *around = expr_and(pool, shape_without(pool, work->assumed, HAS_STATE), test->narrowing);
    const expr *gap = is_comparison(condition) ? comparison_gap(pool, condition) : NULL;
    if (gap && condition->kind <= EXPR_LESS_EQUAL &&
        shape_smoothness(pool, &gap, 1, HAS_STATE)->kind == EXPR_TRUE &&
        prover_shows_zero(work, around, along(test, along(test, gap))))
        return true;
    const expr *step = expr_if(pool, condition, expr_integer(pool, 1), expr_integer(pool, 0));
    const expr_list edges = shape_jump_edges(pool, step, HAS_STATE, true);
    LIST_EACH (const expr *, edge, edges)
        if (!invariance_holds(work, around, (expr_list){edge, 1, 0}, test->field->lift))
            return false;
    return true;
}

/* A theorem says nothing where a root or a logarithm has no value, so such a gap cannot be forgotten. */
static expr_list conditions_met_again(symmetry_test *test)
{
    prover *work = test->work;
    const expr *all = expr_and(work->pool, test->narrowing, work->system->flow_defined);
    LIST_EACH (const surface, on, work->system->surfaces) {
        all = expr_and(work->pool, all, on->level.defined);
        LIST_EACH (const term, each, on->given)
            all = expr_and(work->pool, all, each->formula.defined);
        LIST_EACH (const assignment, each, on->map)
            all = expr_and(work->pool, all,
                           on->restitution.value ? on->restitution.defined : each->formula.defined);
    }
    const expr_list conjuncts = expr_conjuncts(work->memory, expr_and(work->pool, work->assumed, all));
    expr_list found = {0};
    LIST_EACH (const expr *, each, conjuncts) {
        if (!((*each)->content & HAS_STATE) || is_met_once(test, *each))
            continue;
        LIST_PUSH(work->memory, found, *each);
        if ((*each)->kind != EXPR_NOT_EQUAL && expr_contains(all, *each))
            test->whole = outcome_undecided(work, "the flow of %s may cross a gap in the domain of a formula",
                                            test->field->name);
    }
    return found;
}

outcome claim_symmetry(prover *work, const expr *when, const symmetry *field, bool with_surfaces)
{
    symmetry_test test = {work, field, when, OUTCOME_PROVED};
    LIST_EACH (const assignment, each, field->components)
        test.narrowing = expr_and(work->pool, test.narrowing, each->formula.defined);
    prover wide = prover_start(work->system);
    wide.forgotten = conditions_met_again(&test);
    wide.search = work->search;
    test.work = &wide;
    keep_free_motion(&test);
    for (int i = 0; i < work->system->state.count; i++)
        require_continuity(&test, field->lift[i]);
    for (int i = 0; with_surfaces && i < work->system->surfaces.count; i++)
        keep_surface(&test, &work->system->surfaces.items[i]);
    prover_hand_back(&wide, work);
    return test.whole;
}
