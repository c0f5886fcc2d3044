/* A start is made in stages, each one tape: the parameters, the guessed coordinates, the state as it is
 * given, the velocities that the constraints complete, and the checks. Values that name one another are
 * substituted first, so that each follows an override of what it names, and exact arithmetic does as much of
 * the work as it can. */
#include "model/start.h"

#include "expr/calculus.h"
#include "model/guess.h"
#include "model/mechanics/completion.h"
#include "model/places.h"
#include "model/start_check.h"

#include <math.h>
#include <stdlib.h>

/* How one parameter or state variable gets its value. */
typedef struct {
    const expr *symbol;
    formula formula;
    span where;
    const expr *resolved; /* the value in t and the inputs alone; NULL before, the symbol itself meanwhile */
} definition;

/* A point is t, the parameters and the state. `definitions` has an entry for each of these but t. */
struct start_plan {
    const hybrid_system *system;
    definition *definitions;
    int count;
    const expr **is_given; /* a condition, by state variable */
    const expr **point;
    expr_list inputs; /* t, then one symbol for each input, then the guessed coordinates */
    int guess_count, equation_count;
    const expr_tape *parameters, *guesses, *equations, *values, *completion;
    const start_checks *checks;
};

static definition *definition_of(const start_plan *plan, const expr *symbol)
{
    const int first = symbol->content == HAS_PARAMETER ? 0 : plan->system->parameters.count;
    return &plan->definitions[first + symbol->symbol->index];
}

static void define(start_plan *plan, const expr *symbol, formula value, span where)
{
    *definition_of(plan, symbol) = (definition){symbol, value, where, NULL};
    if (symbol->content != HAS_PARAMETER)
        plan->is_given[symbol->symbol->index] = expr_truth(plan->system->pool, true);
}

static start_plan *plan_of_model(const hybrid_system *system)
{
    expr_pool *pool = system->pool;
    start_plan *plan = ARENA_NEW(system->memory, start_plan, 1);
    plan->system = system;
    plan->count = system->parameters.count + system->state.count;
    plan->definitions = ARENA_NEW(system->memory, definition, plan->count);
    plan->is_given = ARENA_NEW(system->memory, const expr *, system->state.count);
    for (int i = 0; i < system->state.count; i++)
        plan->is_given[i] = expr_truth(pool, false);
    LIST_PUSH(system->memory, plan->inputs, system->time);
    LIST_EACH (const parameter, item, system->parameters)
        define(plan, item->symbol, item->default_value, item->where);
    const formula zero = {expr_integer(pool, 0), expr_truth(pool, true)};
    LIST_EACH (const variable, item, system->state)
        *definition_of(plan, item->symbol) = (definition){item->symbol, zero, item->where, NULL};
    LIST_EACH (const attitude, body, system->attitudes)
        definition_of(plan, system->state.items[body->quaternion].symbol)->formula.value =
            expr_integer(pool, 1);
    LIST_EACH (const assignment, entry, system->start)
        define(plan, system->state.items[entry->variable].symbol, entry->formula, entry->where);
    return plan;
}

typedef struct {
    start_plan *plan;
    unsigned roles; /* of the symbols to replace */
    bool keeps_guessed;
    expr_map done;
    const definition *cycle;
} resolver;

static const expr *resolve(resolver *pass, const expr *f);

static const expr *resolve_symbol(void *context, const expr *node)
{
    resolver *pass = context;
    if (node->kind != EXPR_SYMBOL || !(node->content & pass->roles))
        return node;
    definition *entry = definition_of(pass->plan, node);
    if (pass->keeps_guessed && node->content == HAS_STATE &&
        pass->plan->system->state.items[node->symbol->index].is_guessed)
        return node;
    if (entry->resolved == node)
        pass->cycle = entry;
    if (!entry->resolved) {
        entry->resolved = node;
        const expr *value = expr_inline_functions(pass->plan->system->pool, entry->formula.value);
        entry->resolved = resolve(pass, value);
    }
    return entry->resolved;
}

static const expr *resolve(resolver *pass, const expr *f)
{
    return expr_rewrite(pass->plan->system->pool, f, pass->roles, resolve_symbol, pass, &pass->done);
}

static const expr **resolve_each(resolver *pass, const expr *const *all, int count)
{
    const expr **resolved = ARENA_NEW(pass->plan->system->memory, const expr *, count);
    for (int i = 0; i < count; i++)
        resolved[i] = resolve(pass, all[i]);
    return resolved;
}

/* From here on, a value that names a guessed coordinate keeps its symbol, and so will follow the solution. */
static void make_guessed_unknown(resolver *pass)
{
    expr_map_clear(&pass->done);
    for (int i = 0; i < pass->plan->count; i++)
        pass->plan->definitions[i].resolved = NULL;
    pass->keeps_guessed = true;
}

/* All but the state. */
static start_with_unknowns resolve_guesses(resolver *pass)
{
    const hybrid_system *system = pass->plan->system;
    start_with_unknowns start = {.unknowns = guess_unknowns(system)};
    if (start.unknowns.count == 0)
        return start;
    start.guesses = resolve_each(pass, start.unknowns.items, start.unknowns.count);
    make_guessed_unknown(pass);
    expr_list residuals = guess_constraints(system);
    residuals.items = resolve_each(pass, residuals.items, residuals.count);
    start.equations = guess_equations(system, start.unknowns, residuals);
    start.equation_count = start.equations.count / (start.unknowns.count + 2);
    return start;
}

static const expr **resolve_state(resolver *pass, bool single)
{
    const hybrid_system *system = pass->plan->system;
    const expr **state = resolve_each(
        pass, mechanics_rounded_velocities(system, pass->plan->is_given, single), system->state.count);
    expr_map_clear(&pass->done);
    return state;
}

const expr **start_expressions(const hybrid_system *system)
{
    return resolve_state(&(resolver){.plan = plan_of_model(system), .roles = HAS_STATE | HAS_DISCRETE},
                         false);
}

start_with_unknowns start_to_solve(const hybrid_system *system, bool single)
{
    resolver pass = {.plan = plan_of_model(system), .roles = HAS_STATE | HAS_DISCRETE};
    start_with_unknowns start = resolve_guesses(&pass);
    start.state = resolve_state(&pass, single);
    return start;
}

start_with_unknowns start_with_late_settings(const start_plan *plan, const late_setting *late,
                                             const expr ***parameters)
{
    const hybrid_system *system = plan->system;
    expr_pool *pool = system->pool;
    start_plan *own = plan_of_model(system);
    for (int i = 0; i < plan->count; i++) {
        const formula usual = plan->definitions[i].formula;
        const expr *value = expr_if(pool, usual.defined, usual.value, expr_undefined(pool));
        own->definitions[i].formula.value = expr_if(pool, late[i].is_given, late[i].value, value);
    }
    for (int i = 0; i < system->state.count; i++)
        own->is_given[i] = expr_or(pool, plan->is_given[i], late[system->parameters.count + i].is_given);

    resolver pass = {.plan = own, .roles = HAS_PARAMETER};
    *parameters = resolve_each(&pass, system_parameter_symbols(system), system->parameters.count);
    expr_map_clear(&pass.done);
    pass.roles = HAS_STATE | HAS_DISCRETE;
    start_with_unknowns start = resolve_guesses(&pass);
    start.state = resolve_state(&pass, false);
    return start;
}

static void apply_setting(start_plan *plan, const setting *override)
{
    const hybrid_system *system = plan->system;
    const expr *value = override->value;
    if (!value) {
        value = expr_new_symbol(system->pool, override->symbol->symbol->name, HAS_AUXILIARY);
        LIST_PUSH(system->memory, plan->inputs, value);
    }
    const span where =
        override->where.source ? override->where : definition_of(plan, override->symbol)->where;
    define(plan, override->symbol, (formula){value, expr_truth(system->pool, true)}, where);
}

/* Makes the guessed coordinates further inputs, and the tapes that give them their values. */
static void plan_guesses(start_plan *plan, resolver *pass)
{
    const hybrid_system *system = plan->system;
    const start_with_unknowns start = resolve_guesses(pass);
    plan->guess_count = start.unknowns.count;
    plan->equation_count = start.equation_count;
    plan->guesses = expr_tape_create(system->memory, system->pool, start.guesses, plan->guess_count,
                                     plan->inputs.items, plan->inputs.count);
    LIST_EACH (const expr *, symbol, start.unknowns)
        LIST_PUSH(system->memory, plan->inputs, *symbol);
    plan->equations = expr_tape_create(system->memory, system->pool, start.equations.items,
                                       start.equations.count, plan->inputs.items, plan->inputs.count);
}

/* Each value, undefined where its formula as written is. Returns NULL after reporting a cycle. */
static const expr **resolve_all(start_plan *plan, diagnostics *report)
{
    expr_pool *pool = plan->system->pool;
    resolver pass = {.plan = plan, .roles = HAS_STATE | HAS_DISCRETE | HAS_PARAMETER};
    const expr **values = ARENA_NEW(plan->system->memory, const expr *, plan->count);
    plan_guesses(plan, &pass);
    for (int i = 0; i < plan->count; i++) {
        const definition *entry = &plan->definitions[i];
        const expr *value = resolve(&pass, entry->symbol);
        const expr *defined = resolve(&pass, expr_inline_functions(pool, entry->formula.defined));
        values[i] = expr_if(pool, defined, value, expr_undefined(pool));
    }
    expr_map_clear(&pass.done);
    if (pass.cycle)
        diagnose(report, SEVERITY_ERROR, pass.cycle->where, "the value of '%s' depends on itself",
                 pass.cycle->symbol->symbol->name);
    return pass.cycle ? NULL : values;
}

const start_plan *start_plan_create(const hybrid_system *system, const setting *settings, int count,
                                    diagnostics *report)
{
    arena *memory = system->memory;
    start_plan *plan = plan_of_model(system);
    for (int i = 0; i < count; i++)
        apply_setting(plan, &settings[i]);
    const expr **values = resolve_all(plan, report);
    if (!values)
        return NULL;
    const expr_list inputs = plan->inputs;
    plan->parameters = expr_tape_create(memory, system->pool, values, system->parameters.count,
                                        inputs.items + 1, inputs.count - 1 - plan->guess_count);
    plan->values = expr_tape_create(memory, system->pool, values, plan->count, inputs.items, inputs.count);

    const expr **point = plan->point = ARENA_NEW(memory, const expr *, 1 + plan->count);
    point[0] = system->time;
    for (int i = 0; i < plan->count; i++)
        point[1 + i] = plan->definitions[i].symbol;
    if (system->constraints.count)
        plan->completion = expr_tape_create(memory, system->pool,
                                            mechanics_rounded_velocities(system, plan->is_given, false),
                                            system->state.count, point, 1 + plan->count);
    plan->checks = start_checks_create(system, point, 1 + plan->count, plan->is_given);
    return plan;
}

void start_parameters(const start_plan *plan, const double *inputs, double *par)
{
    expr_tape_run(plan->parameters, inputs, par);
}

static bool check_finite(const start_plan *plan, const double *values, diagnostics *report)
{
    for (int i = 0; i < plan->count; i++) {
        if (isfinite(values[i]))
            continue;
        diagnose(report, SEVERITY_ERROR, plan->definitions[i].where, "'%s' has no finite value at the start",
                 plan->definitions[i].symbol->symbol->name);
        return false;
    }
    return true;
}

/* Where there is no solution the velocities stay as they are, and the checks name the cause. */
static void complete_velocities(const start_plan *plan, double *point, double *completed)
{
    double *state = point + 1 + plan->system->parameters.count;
    expr_tape_run(plan->completion, point, completed);
    for (int i = 0; i < plan->system->state.count; i++)
        if (isfinite(completed[i]))
            state[i] = completed[i];
}

bool start_evaluate(const start_plan *plan, double t, const double *inputs, double *par, double *x,
                    diagnostics *report)
{
    const int parameter_count = plan->system->parameters.count;
    double *point = memory_allocate(1 + (size_t)plan->count + plan->inputs.count, sizeof *point);
    double *arguments = point + 1 + plan->count;
    point[0] = arguments[0] = t;
    const int first_guess = plan->inputs.count - plan->guess_count;
    for (int i = 1; i < first_guess; i++)
        arguments[i] = inputs[i - 1];
    if (plan->guess_count > 0) {
        expr_tape_run(plan->guesses, arguments, arguments + first_guess);
        guess_solve(plan->equations, plan->guess_count, plan->equation_count, arguments, plan->inputs.count);
    }
    expr_tape_run(plan->values, arguments, point + 1);
    const bool is_finite = check_finite(plan, point + 1, report);
    if (is_finite && plan->completion)
        complete_velocities(plan, point, x);
    const bool fine = is_finite && start_checks_pass(plan->checks, point, report);
    for (int i = 0; i < plan->count; i++)
        *(i < parameter_count ? &par[i] : &x[i - parameter_count]) = point[1 + i];
    free(point);
    return fine;
}

/* Puts the symbol's derivative into `field`, after those of the symbols that its value names. */
static void derive_definition(const start_plan *plan, const expr *symbol, expr_map *field)
{
    if (expr_map_get(field, symbol))
        return;
    const hybrid_system *system = plan->system;
    const expr *value = expr_inline_functions(system->pool, definition_of(plan, symbol)->formula.value);
    const expr_list named = expr_symbols(system->memory, &value, 1, HAS_STATE | HAS_DISCRETE | HAS_PARAMETER);
    LIST_EACH (const expr *, other, named)
        derive_definition(plan, *other, field);
    expr_map_put(field, symbol, expr_derive(system->pool, value, field));
}

/* The derivative of each symbol, given those of the guessed coordinates and of some parameters. `seeds` has
 * an entry for each parameter, which is NULL for one that follows its definition. */
static expr_map derive_definitions(const start_plan *plan, const expr *const *seeds,
                                   const expr *const *guessed_rates)
{
    const expr *const *symbols = plan->point + 1;
    expr_map field = {0};
    for (int i = 0; i < plan->system->parameters.count; i++)
        if (seeds[i])
            expr_map_put(&field, symbols[i], seeds[i]);
    for (int i = 0; i < plan->guess_count; i++)
        expr_map_put(&field, plan->inputs.items[plan->inputs.count - plan->guess_count + i],
                     guessed_rates[i]);
    for (int i = 0; i < plan->count; i++)
        derive_definition(plan, symbols[i], &field);
    return field;
}

/* The guessed coordinates move so that the constraints go on holding. */
static const expr **derive_guessed(const start_plan *plan, const expr *const *seeds)
{
    const hybrid_system *system = plan->system;
    expr_list rates = {0}, residuals = guess_constraints(system);
    while (rates.count < plan->guess_count)
        LIST_PUSH(system->memory, rates, expr_new_symbol(system->pool, "rate", HAS_AUXILIARY));
    expr_map field = derive_definitions(plan, seeds, rates.items);
    LIST_EACH (const expr *, each, residuals)
        *each = expr_derive(system->pool, *each, &field);
    expr_map_clear(&field);
    return guess_solve_affine(system, rates, residuals);
}

/* Those of the parameters, and then of the state. */
static const expr **derive_start(const start_plan *plan, const expr *const *seeds)
{
    const hybrid_system *system = plan->system;
    const expr *const *symbols = plan->point + 1;
    expr_map field = derive_definitions(plan, seeds, plan->guess_count ? derive_guessed(plan, seeds) : NULL);
    const expr **completed = mechanics_complete_velocities(system, plan->is_given);
    const expr **rates = ARENA_NEW(system->memory, const expr *, plan->count);
    for (int i = 0; i < plan->count; i++) {
        const expr *value =
            i < system->parameters.count ? symbols[i] : completed[i - system->parameters.count];
        rates[i] = expr_derive(system->pool, expr_inline_functions(system->pool, value), &field);
    }
    expr_map_clear(&field);
    return rates;
}

const expr_tape *start_derivative(const start_plan *plan, int by_parameter)
{
    const hybrid_system *system = plan->system;
    const expr **seeds = ARENA_NEW(system->memory, const expr *, system->parameters.count);
    seeds[by_parameter] = expr_integer(system->pool, 1);
    return expr_tape_create(system->memory, system->pool, derive_start(plan, seeds), plan->count, plan->point,
                            1 + plan->count);
}

const expr **start_tangent(const hybrid_system *system, const expr *const *parameter_rates)
{
    diagnostics silent = {0}; /* the model's own start has no cycle */
    return derive_start(start_plan_create(system, NULL, 0, &silent), parameter_rates) +
           system->parameters.count;
}
