/* The operators that differentiate, or that read the motion: diff, primes, brackets, rate, after, energy,
 * momentum and reaction. Most need a stage of the mechanics to be over. Asking for one too early is circular:
 * the statement at hand is part of that very stage. */
#include "model/lower/lower.h"

#include "expr/calculus.h"
#include "model/mechanics.h"

static bool postpone(lowering *l)
{
    l->is_postponed = l->may_postpone;
    return l->is_postponed;
}

static bool has_stage(lowering *l, stage needed, const node *written, const char *what)
{
    static const char *const subjects[] = {[STAGE_STATE] = "state",
                                           [STAGE_BRACKET] = "bracket",
                                           [STAGE_FLOW] = "flow",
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

static bool lacks_flow(const variable *read)
{
    return !read->flow;
}

static const expr_function *function_reading(const expr *f, const expr *symbol)
{
    const expr_function *found = NULL;
    arena *scratch = arena_create();
    const expr_list nodes = expr_nodes(scratch, &f, 1);
    LIST_EACH (const expr *, each, nodes)
        if (!found && (*each)->kind == EXPR_FUNCTION && expr_contains((*each)->function->body, symbol))
            found = (*each)->function;
    arena_destroy(scratch);
    return found;
}

const expr *lower_diff(lowering *l, const node *call)
{
    const expr *f = lower_number(l, call->first->next);
    const trail outer = trail_begin(l);
    const expr *by = lower_number(l, call->last);
    const bool is_overridden = l->trail.reads_override;
    trail_end(l, outer);
    if (by && is_overridden)
        return fail(l, call->last->where,
                    "after -D, this is no longer a parameter, so diff() cannot be by it");
    if (by && by->kind != EXPR_SYMBOL)
        return fail(l, call->last->where, "diff() is by a state variable, a parameter or t%s",
                    by->content & HAS_SYMBOL ? "" : ", and this is a constant");
    if (!f || !by || !pay_for(l, call->where, f))
        return NULL;
    require_off_kinks(l, call->where, f, by);
    /* An arbitrary function has no parameters, but the body that runs may have. An output only runs. */
    const expr_function *hiding =
        (f->content & HAS_FUNCTION) && (by->content & HAS_PARAMETER) ? function_reading(f, by) : NULL;
    l->trail.reads_context |= hiding != NULL;
    if (hiding && l->context != CONTEXT_OUTPUT)
        return postpone(l)
                   ? NULL
                   : fail(l, call->where,
                          "'%s' is an arbitrary function, but its body reads '%s'; make that an argument, "
                          "or define '%s' with 'let'",
                          hiding->name, by->symbol->name, hiding->name);
    return checked_derivative(l, call->where,
                              expr_diff(l->pool, hiding ? expr_inline_functions(l->pool, f) : f, by));
}

const expr *lower_prime(lowering *l, const node *written)
{
    if (written->first->kind == NODE_NUMBER)
        return fail(l, written->where, "a number takes no prime; the velocity of a power is written (x^2)'");
    const expr *f = lower_number(l, written->first);
    if (!f || !has_stage(l, STAGE_STATE, written, "a velocity"))
        return NULL;
    if (l->system->form != FORM_LAGRANGIAN)
        return fail(l, written->where, "only a model with a Lagrangian has velocities; use rate() here");
    const variable *moving = find_read(l, f, is_beyond_configuration);
    if (moving)
        return fail(l, written->where,
                    "a prime takes an expression in the coordinates and t, but this reads %s; "
                    "use rate() for an acceleration",
                    moving->name);
    require_off_kinks(l, written->where, f, NULL);
    return pay_for(l, written->where, f) ? checked_derivative(l, written->where, system_rate(l->system, f))
                                         : NULL;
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
    return combine(l, written, true, &terms);
}

const expr *lower_bracket(lowering *l, const node *written)
{
    const expr *f = lower_number(l, written->first), *g = lower_number(l, written->last);
    if (!f || !g || !has_stage(l, STAGE_STATE, written, "a Poisson bracket"))
        return NULL;
    if (l->system->form != FORM_CANONICAL && l->system->form != FORM_POISSON)
        return fail(l, written->where, "only a model with a Hamiltonian has a Poisson bracket");
    if (!has_stage(l, STAGE_BRACKET, written, "a Poisson bracket") ||
        (l->system->form == FORM_CANONICAL && l->stage >= STAGE_FLOW && l->derived < STAGE_FLOW))
        return NULL;
    require(l, l->bracket_defined);
    require_off_kinks(l, written->where, f, NULL);
    require_off_kinks(l, written->where, g, NULL);
    return bracket_of(l, written, f, g);
}

/* Some rates do not wait for the whole flow: a damping force may read the rate of a coordinate. */
static const expr *early_rate(lowering *l, const node *call, const expr *f)
{
    const hybrid_system *system = l->system;
    if (l->stage >= STAGE_FLOW || l->derived < STAGE_STATE)
        return NULL;
    if (system->form == FORM_CANONICAL && system->generator.formula.value &&
        !find_read(l, f, is_beyond_configuration)) {
        const expr *moved = bracket_of(l, call, f, system->generator.formula.value);
        return moved ? expr_add(l->pool, moved, expr_diff(l->pool, f, system->time)) : NULL;
    }
    return find_read(l, f, lacks_flow) ? NULL : system_rate(system, f);
}

const expr *lower_rate(lowering *l, const node *call)
{
    const expr *f = lower_number(l, call->last);
    if (!f || !pay_for(l, call->where, f))
        return NULL;
    require_off_kinks(l, call->where, f, NULL);
    const expr *early = early_rate(l, call, f);
    if (early)
        return checked_derivative(l, call->where, early);
    if (!has_stage(l, STAGE_FLOW, call, "rate()"))
        return NULL;
    require(l, l->system->flow_defined);
    return checked_derivative(l, call->where, system_rate(l->system, system_without_contact(l->system, f)));
}

const expr *lower_after(lowering *l, const node *call)
{
    l->trail.reads_context = true;
    if (l->context < 0)
        return postpone(l) ? NULL : fail(l, call->where, "after() needs a claim that ends in 'on SURFACE'");
    formula before = lower_formula(l, call->last, WANT_NUMBER);
    if (!before.value || !has_stage(l, STAGE_IMPACTS, call, "after()") ||
        !pay_for(l, call->where, before.value))
        return NULL;
    const formula after = system_after(l->system, &l->system->surfaces.items[l->context], before);
    return demand(l, after.defined, call->where, "this has no value after the impact")
               ? checked(l, call->where, after.value)
               : NULL;
}

static const expr *value_of(lowering *l, formula derived)
{
    if (derived.defined)
        require(l, derived.defined);
    return derived.value;
}

const expr *lower_energy(lowering *l, const node *call)
{
    const hybrid_system *system = l->system;
    if (!has_stage(l, STAGE_STATE, call, "energy()"))
        return NULL;
    if (system->form == FORM_VECTOR_FIELD)
        return fail(l, call->where, "energy() needs a Hamiltonian or a Lagrangian");
    if (system->form != FORM_LAGRANGIAN && system->generator.formula.value)
        return value_of(l, system->generator.formula);
    return has_stage(l, STAGE_FLOW, call, "energy()") ? value_of(l, system->energy) : NULL;
}

const expr *lower_momentum(lowering *l, const node *call)
{
    if (!has_stage(l, STAGE_FLOW, call, "momentum()"))
        return NULL;
    if (l->system->form == FORM_POISSON || l->system->form == FORM_VECTOR_FIELD)
        return fail(l, call->where, "momentum() needs a model with 'coords' or an 'attitude'");
    const int index = find_labelled(l, &l->symmetries, call->last);
    return index < 0 ? NULL : value_of(l, l->system->symmetries.items[index].momentum);
}

const expr *lower_reaction(lowering *l, const node *call)
{
    const expr *on = lower_number(l, call->last);
    if (!on || !has_stage(l, STAGE_FLOW, call, "reaction()"))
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
        return checked(l, call->where, mechanics_reaction_in_contact(l->system, on->symbol->index));
    return moved->reaction ? moved->reaction : expr_integer(l->pool, 0);
}

const expr *lower_direction(lowering *l, const node *written)
{
    l->trail.reads_context = true;
    if (l->context != CONTEXT_GUARD)
        return postpone(l)
                   ? NULL
                   : fail(l, written->where, "'rising' and 'falling' belong in the guard of a surface");
    const expr *zero = expr_integer(l->pool, 0), *direction = l->system->direction;
    return written->kind == NODE_RISING ? expr_compare(l->pool, EXPR_LESS, zero, direction)
                                        : expr_compare(l->pool, EXPR_LESS, direction, zero);
}
