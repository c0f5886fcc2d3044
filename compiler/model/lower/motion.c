/* The operators that read the motion: primes, brackets, rate, after, energy, momentum and reaction. They act
 * entry by entry. Most need a stage of the mechanics to be over. Asking for one too early is circular: the
 * statement at hand is part of that very stage. */
#include "model/lower/lower.h"

#include "expr/calculus.h"
#include "model/mechanics.h"
#include "model/places.h"
#include "model/walls.h"

static bool has_stage(lowering *l, stage needed, const node *written, const char *what)
{
    static const char *const subjects[] = {[STAGE_STATE] = "state",
                                           [STAGE_BRACKET] = "bracket",
                                           [STAGE_FLOW] = "flow",
                                           [STAGE_FRICTION] = "friction",
                                           [STAGE_IMPACTS] = "maps"};
    if (l->stage >= needed)
        return l->derived >= needed;
    if (l->stage == STAGE_NAMES)
        return fail(l, written->where, "%s cannot be part of a constant, an index or a function", what);
    return fail(l, written->where, "this is circular: %s needs the %s, and is used to define it", what,
                subjects[needed]);
}

/* Whether the value reads a variable for which the test holds. Returns the first one. */
static const variable *find_read(lowering *l, const expr *value, bool (*test)(const variable *))
{
    arena *scratch = arena_create();
    const expr_list symbols = expr_symbols(scratch, &value, 1, HAS_STATE);
    const variable *found = NULL;
    for (int i = 0; i < symbols.count && !found; i++)
        if (test(&l->system->state.items[symbols.items[i]->symbol->index]))
            found = &l->system->state.items[symbols.items[i]->symbol->index];
    arena_destroy(scratch);
    return found;
}

static bool is_beyond_configuration(const variable *read)
{
    return read->kind != VARIABLE_COORDINATE && read->kind != VARIABLE_QUATERNION;
}

static bool is_velocity(const variable *read)
{
    return read->kind == VARIABLE_VELOCITY || read->kind == VARIABLE_ANGULAR_VELOCITY;
}

static bool lacks_flow(const variable *read)
{
    return !read->flow;
}

static const shaped *rates_of(lowering *l, span where, const shaped *f)
{
    shaped *rates = f ? shaped_create(l, where, f->shape) : NULL;
    if (!rates)
        return NULL;
    system_rates(l->system, f->entries, f->count, rates->entries);
    rates->is_shapeless = f->is_shapeless;
    return pay_for_derived(l, where) ? checked_entries(l, where, rates) : NULL;
}

const shaped *velocity_of(lowering *l, const node *written, const shaped *f)
{
    if (!f || !has_stage(l, STAGE_STATE, written, "a velocity"))
        return NULL;
    if (l->system->form != FORM_LAGRANGIAN)
        return fail(l, written->where, "only a model with a Lagrangian has velocities; use rate() here");
    const expr *all = bundled(l, f);
    const variable *moving = find_read(l, all, is_beyond_configuration);
    if (moving)
        return fail(l, written->where,
                    "a prime takes an expression in the coordinates and t, but this reads %s; "
                    "use rate() for an acceleration",
                    moving->name);
    require_off_kinks(l, written->where, all, NULL);
    return pay_for(l, written->where, all) ? rates_of(l, written->where, f) : NULL;
}

const shaped *lower_prime(lowering *l, const node *written)
{
    if (written->first->kind == NODE_NUMBER)
        return fail(l, written->where, "a number takes no prime; the velocity of a power is written (x^2)'");
    return velocity_of(l, written, lower_shaped(l, written->first));
}

/* Each is kept, since the brackets of a family of functions are many more than its members. */
static const expr *const *gradient_of(lowering *l, span where, const expr *f)
{
    const expr **gradient = expr_map_get(&l->gradients, f);
    const int count = l->system->state.count;
    if (gradient || !pay_for(l, where, f))
        return gradient;
    gradient = ARENA_NEW(l->memory, const expr *, count);
    expr_gradient(l->pool, f, system_state_symbols(l->system), count, gradient);
    expr_map_put(&l->gradients, f, gradient);
    return pay_for_derived(l, where) ? gradient : NULL;
}

static void add_pairing(expr_pool *pool, expr_list *terms, const expr *weight, const expr *a, const expr *b)
{
    if (!expr_is_zero(a) && !expr_is_zero(b))
        operands_push(terms, expr_product(pool, (const expr *[]){weight, a, b}, 3));
}

/* The mechanics lists the canonical bracket only with the flow, but H and the forces may already use it. */
static const expr *bracket_of(lowering *l, const node *written, const expr *f, const expr *g)
{
    const hybrid_system *system = l->system;
    const bool is_canonical = system->form == FORM_CANONICAL;
    const expr *const *df = gradient_of(l, written->where, f), *const *dg = gradient_of(l, written->where, g);
    if (!df || !dg || !spend(l, written->where, system->state.count + system->bracket.count))
        return NULL;
    /* A canonical state starts with the coordinates, and each of them is one pair. */
    const int most_pairs = is_canonical ? system->state.count : system->bracket.count;
    expr_list terms = {0};
    for (int i = 0; i < most_pairs; i++) {
        if (is_canonical && system->state.items[i].kind != VARIABLE_COORDINATE)
            break;
        const bracket_entry pair =
            is_canonical ? (bracket_entry){i, system->state.items[i].partner, expr_integer(l->pool, 1)}
                         : system->bracket.items[i];
        add_pairing(l->pool, &terms, pair.value, df[pair.row], dg[pair.column]);
        add_pairing(l->pool, &terms, expr_neg(l->pool, pair.value), df[pair.column], dg[pair.row]);
    }
    return combine(l, written->where, true, &terms);
}

bool has_bracket(lowering *l, span where)
{
    LIST_EACH (const constraint, rule, l->system->constraints)
        if (l->derived >= STAGE_FLOW && !rule->is_holonomic)
            return fail_with_note(l, where, rule->where, "this is the constraint",
                                  "a model with a constraint on the velocities has no Poisson bracket");
    return l->system->form != FORM_VECTOR_FIELD ||
           fail(l, where, "only a model with a Hamiltonian or a Lagrangian has a Poisson bracket");
}

/* The bracket reads L only through its momenta, so it has a value on a kink of the potential. */
static void require_smooth_momenta(lowering *l, span where)
{
    const expr *lagrangian = l->system->generator.formula.value;
    if (!(lagrangian->content & (HAS_KINK | HAS_BRANCH | HAS_ROOT | HAS_SPECIAL)))
        return;
    const expr **slopes = ARENA_NEW(l->memory, const expr *, l->system->state.count);
    expr_gradient(l->pool, lagrangian, system_state_symbols(l->system), l->system->state.count, slopes);
    for (int i = 0; i < l->system->state.count; i++)
        if (is_velocity(&l->system->state.items[i]))
            require_off_kinks(l, where, slopes[i], NULL);
}

/* Each column is the derivative along one field, which takes two solves. */
static const shaped *lagrangian_brackets(lowering *l, span where, const shaped *f, const shaped *g,
                                         shaped *all)
{
    const hybrid_system *system = l->system;
    require(l, system_legendre_domain(system));
    require_smooth_momenta(l, where);
    LIST_EACH (const constraint, rule, system->constraints)
        require_off_kinks(l, where, rule->written.value, NULL);
    for (int k = 0; k < g->count; k++) {
        if (!spend(l, where, system->state.count) || !pay_for(l, where, system->energy.value) ||
            !pay_for(l, where, g->entries[k]) || !pay_for(l, where, bundled(l, f)))
            return NULL;
        const expr *const *field = system_hamiltonian_field(system, g->entries[k]);
        for (int i = 0; i < f->count; i++)
            all->entries[i * g->count + k] = system_derive_along(system, f->entries[i], field);
        if (!pay_for_derived(l, where))
            return NULL;
    }
    return checked_entries(l, where, all);
}

const shaped *lower_bracket(lowering *l, const node *written)
{
    const shaped *f = lower_shaped(l, written->first), *g = lower_shaped(l, written->last);
    if (!f || !g || !has_stage(l, STAGE_STATE, written, "a Poisson bracket"))
        return NULL;
    const bool is_lagrangian = l->system->form == FORM_LAGRANGIAN;
    if (!has_bracket(l, written->where) ||
        !has_stage(l, is_lagrangian ? STAGE_FLOW : STAGE_BRACKET, written, "a Poisson bracket") ||
        (l->system->form == FORM_CANONICAL && l->stage >= STAGE_FLOW && l->derived < STAGE_FLOW))
        return NULL;
    l->system->writes_brackets = true;
    require(l, l->bracket_defined);
    require_off_kinks(l, written->where, bundled(l, f), NULL);
    require_off_kinks(l, written->where, bundled(l, g), NULL);
    shaped *all = create_for_pairs(l, written->where, f, g);
    if (all && is_lagrangian)
        return lagrangian_brackets(l, written->where, f, g, all);
    for (int i = 0; all && i < all->count; i++)
        if (!(all->entries[i] = bracket_of(l, written, f->entries[i / g->count], g->entries[i % g->count])))
            return NULL;
    return all;
}

static const expr *rate_by_bracket(lowering *l, const node *call, const expr *f)
{
    const expr *moved = bracket_of(l, call, f, l->system->generator.formula.value);
    return moved ? checked_derivative(l, call->where,
                                      expr_add(l->pool, moved, expr_diff(l->pool, f, l->system->time)))
                 : NULL;
}

/* The force of a `friction` statement is known only in a run, or in one regime of a claim. */
static const expr *with_friction(lowering *l, const node *call, const char *what, const expr *free,
                                 const expr *added)
{
    if (!free || expr_is_zero(added))
        return free;
    l->trail.reads_context = true;
    if (l->context == CONTEXT_PLAIN || l->context == CONTEXT_GUARD)
        return postpone(l)
                   ? NULL
                   : fail(l, call->where,
                          "friction changes this %s, so only an output or an assertion may read it", what);
    return checked(l, call->where, expr_add(l->pool, free, added));
}

static const expr *rate_with_friction(lowering *l, const node *call, const expr *f)
{
    const hybrid_system *system = l->system;
    const expr *rate =
        checked_derivative(l, call->where, system_rate(system, system_without_contact(system, f)));
    return with_friction(l, call, "rate", rate, mechanics_rate_by_friction(system, f));
}

/* Some rates do not wait for the whole flow: a damping force may read the rate of a coordinate. */
const shaped *lower_rate(lowering *l, const node *call)
{
    const hybrid_system *system = l->system;
    const int first = l->conditions.count;
    const shaped *f = lower_shaped(l, call->last);
    const expr *all = f ? bundled(l, f) : NULL;
    if (!f || !pay_for(l, call->where, all))
        return NULL;
    require_off_kinks(l, call->where, all, NULL);
    const bool is_early = l->stage < STAGE_FLOW && l->derived >= STAGE_STATE;
    /* The jumps and the domain of the flow are not known yet, so a claim must not reuse this value. */
    if (is_early)
        takes_marks(l);
    if (is_early && system->form == FORM_CANONICAL && system->generator.formula.value &&
        !find_read(l, all, is_beyond_configuration))
        return map_entries(l, call, f, rate_by_bracket);
    if (is_early && !find_read(l, all, lacks_flow))
        return rates_of(l, call->where, f);
    if (!has_stage(l, STAGE_FLOW, call, "rate()"))
        return NULL;
    if (find_read(l, all, is_beyond_configuration) && !has_stage(l, STAGE_FRICTION, call, "an acceleration"))
        return NULL;
    require(l, system->flow_defined);
    if (l->derived >= STAGE_FRICTION && system_has_friction_statement(system))
        return marked_readings(l, call->where, first, f, map_entries(l, call, f, rate_with_friction));
    const shaped *free = unbundled(l, call->where, system_without_contact(system, all), f);
    return marked_readings(l, call->where, first, f, rates_of(l, call->where, free));
}

const shaped *lower_after(lowering *l, const node *call)
{
    l->trail.reads_context = true;
    if (l->context < 0)
        return postpone(l) ? NULL : fail(l, call->where, "after() needs a claim that ends in 'on SURFACE'");
    const shaped_formula before = lower_shaped_formula(l, call->last, WANT_NUMBER);
    if (!before.value || !has_stage(l, STAGE_IMPACTS, call, "after()"))
        return NULL;
    const formula all = {bundled(l, before.value), before.defined};
    if (!pay_for(l, call->where, all.value))
        return NULL;
    if (system_reads_friction(l->system, all.value))
        return fail(l, call->where, "hamc does not know a force or an impulse of friction after an impact");
    const formula after = system_after(l->system, &l->system->surfaces.items[l->context], all);
    return demand(l, after.defined, call->where, "this has no value after the impact")
               ? unbundled(l, call->where, after.value, before.value)
               : NULL;
}

static const shaped *value_of(lowering *l, formula derived)
{
    if (derived.defined)
        require(l, derived.defined);
    return from_scalar(l, derived.value);
}

static bool has_kink_in_velocities(lowering *l, const expr *f)
{
    const expr_list nodes = expr_nodes(l->memory, &f, 1);
    LIST_EACH (const expr *, each, nodes)
        if (expr_edge(l->pool, *each) && find_read(l, *each, is_velocity))
            return true;
    return false;
}

/* The domain of L, less the edges that a velocity surely crosses, as it does that of sqrt(1 - x'^2). L has
 * no value beyond such an edge, and so no derivative on it. The zero of abs(x')^(5/2) is no such edge. */
static const expr *domain_of_momenta(lowering *l)
{
    expr_pool *pool = l->pool;
    const expr *domain = l->system->generator.formula.defined, *zero = expr_integer(pool, 0);
    const expr_list needs = expr_conjuncts(l->memory, domain);
    LIST_EACH (const expr *, need, needs) {
        if ((*need)->kind != EXPR_LESS_EQUAL)
            continue;
        const expr *gap = expr_sub(pool, (*need)->operands[1], (*need)->operands[0]);
        if (has_kink_in_velocities(l, gap))
            continue;
        const expr *crossed = expr_truth(pool, false);
        LIST_EACH (const variable, each, l->system->state)
            if (is_velocity(each) && expr_contains(gap, each->symbol))
                crossed =
                    expr_or(pool, crossed,
                            expr_compare(pool, EXPR_NOT_EQUAL, expr_diff(pool, gap, each->symbol), zero));
        const expr *on_edge = expr_and(pool, expr_compare(pool, EXPR_EQUAL, gap, zero), crossed);
        domain = expr_and(pool, domain, expr_not(pool, on_edge));
    }
    return domain;
}

/* On a kink of L in the velocities, the formula for a momentum counts only if it is proved continuous. */
static void note_momenta(lowering *l)
{
    hybrid_system *system = l->system;
    const expr *lagrangian = system->generator.formula.value;
    l->has_noted_momenta = true;
    if (!has_kink_in_velocities(l, lagrangian))
        return;
    const expr *domain = domain_of_momenta(l);
    LIST_EACH (const variable, each, system->state)
        if (is_velocity(each))
            LIST_PUSH(l->memory, system->momenta,
                      (formula){expr_diff(l->pool, lagrangian, each->symbol), domain});
}

/* energy() and momentum() hold the derivatives that H or L writes, which a claim heeds as its own. */
static void mark_generator(lowering *l)
{
    entry *named = table_find(&l->values, l->system->generator.name);
    if (named->context != CONTEXT_ANY && takes_marks(l)) {
        const expr *marked = entry_formula(l, named, WANT_NUMBER).defined;
        if (marked)
            require(l, marked);
    }
    if (l->system->form == FORM_LAGRANGIAN && !l->has_noted_momenta)
        note_momenta(l);
}

const shaped *lower_energy(lowering *l, const node *call)
{
    const hybrid_system *system = l->system;
    if (!has_stage(l, STAGE_STATE, call, "energy()"))
        return NULL;
    if (system->form == FORM_VECTOR_FIELD)
        return fail(l, call->where, "energy() needs a Hamiltonian or a Lagrangian");
    const bool is_hamiltonian = system->form != FORM_LAGRANGIAN && system->generator.formula.value;
    if (!is_hamiltonian && !has_stage(l, STAGE_FLOW, call, "energy()"))
        return NULL;
    mark_generator(l);
    return value_of(l, is_hamiltonian ? system->generator.formula : system->energy);
}

const shaped *lower_momentum(lowering *l, const node *call)
{
    if (!has_stage(l, STAGE_FLOW, call, "momentum()"))
        return NULL;
    if (l->system->form == FORM_POISSON || l->system->form == FORM_VECTOR_FIELD)
        return fail(l, call->where, "momentum() needs a model with 'coords' or an 'attitude'");
    const int index = find_labelled(l, &l->symmetries, call->last);
    if (index < 0)
        return NULL;
    const symmetry *field = &l->system->symmetries.items[index];
    if (field->marked && takes_marks(l))
        require(l, field->marked);
    if (l->system->form == FORM_LAGRANGIAN)
        mark_generator(l);
    return value_of(l, field->momentum);
}

static const expr *reaction_on(lowering *l, const node *call, const expr *on)
{
    if (!has_stage(l, STAGE_FLOW, call, "reaction()"))
        return NULL;
    if (l->system->form != FORM_LAGRANGIAN)
        return fail(l, call->where, "only a model with a Lagrangian has constraints, and so reactions");
    const variable *moved = on->kind == EXPR_SYMBOL && on->content == HAS_STATE
                                ? &l->system->state.items[on->symbol->index]
                                : NULL;
    if (!moved || (moved->kind != VARIABLE_COORDINATE && moved->kind != VARIABLE_ANGULAR_VELOCITY))
        return fail(l, call->last->where, "reaction() takes a coordinate or an angular velocity");
    require(l, l->system->flow_defined);
    l->trail.reads_context = true;
    if (l->context == CONTEXT_OUTPUT && l->derived >= STAGE_IMPACTS)
        return checked(l, call->where, walls_reaction_in_contact(l->system, on->symbol->index));
    if (!moved->reaction || l->system->constraints.count == 0)
        return expr_integer(l->pool, 0);
    if (l->context < CONTEXT_CLAIM && !mechanics_friction_changes_reaction(l->system, moved))
        return moved->reaction;
    return with_friction(l, call, "reaction", moved->reaction,
                         mechanics_reaction_by_friction(l->system, moved));
}

const shaped *lower_reaction(lowering *l, const node *call)
{
    const int first = l->conditions.count;
    return marked_readings(l, call->where, first, NULL,
                           map_entries(l, call, lower_shaped(l, call->last), reaction_on));
}

const shaped *lower_direction(lowering *l, const node *written)
{
    l->trail.reads_context = true;
    if (l->context != CONTEXT_GUARD)
        return postpone(l)
                   ? NULL
                   : fail(l, written->where, "'rising' and 'falling' belong in the guard of a surface");
    const expr *zero = expr_integer(l->pool, 0), *direction = l->system->direction;
    return from_scalar(l, written->kind == NODE_RISING ? expr_compare(l->pool, EXPR_LESS, zero, direction)
                                                       : expr_compare(l->pool, EXPR_LESS, direction, zero));
}
