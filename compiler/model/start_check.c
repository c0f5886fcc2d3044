/* Each requirement on a start is a condition, and all of them are one tape. Equations and non-strict
 * inequalities hold within rounding, relative to their terms. */
#include "model/start_check.h"

#include "expr/calculus.h"
#include "expr/magnitude.h"
#include "expr/print.h"
#include "expr/tape.h"
#include "model/modes.h"
#include "model/quotients.h"

#include <float.h>
#include <stdlib.h>

enum { ROUNDING_EPSILONS = 16, MOST_VALUES_SHOWN = 6 };

typedef struct {
    const expr *holds;
    const expr *about; /* the message shows the values of its symbols */
    span where;
    const char *failure;
    const char *advice; /* or NULL */
} requirement;

struct start_checks {
    const hybrid_system *system;
    remover *quotients; /* while the requirements are listed */
    LIST(requirement) requirements;
    const expr_tape *tape;
};

/* As a run computes it. */
static const expr *filled(const start_checks *checks, const expr *f)
{
    return remove_singularities(checks->quotients, expr_inline_functions(checks->system->pool, f));
}

static void require(start_checks *checks, requirement added)
{
    if (added.holds->kind != EXPR_TRUE)
        LIST_PUSH(checks->system->memory, checks->requirements, added);
}

static const expr *rounding_of(expr_pool *pool, const expr *size)
{
    const expr *epsilon = expr_powi(pool, expr_integer(pool, 2), 1 - DBL_MANT_DIG);
    return expr_product(pool, (const expr *[]){expr_integer(pool, ROUNDING_EPSILONS), epsilon, size}, 3);
}

static const expr *is_negligible(expr_pool *pool, const expr *value, const expr *size)
{
    return expr_compare(pool, EXPR_LESS_EQUAL, expr_call1(pool, CALL_ABS, value), rounding_of(pool, size));
}

static const expr *relaxed(expr_pool *pool, const expr *condition)
{
    if (condition->kind == EXPR_AND || condition->kind == EXPR_OR) {
        const expr *left = relaxed(pool, condition->operands[0]);
        return expr_rebuild(pool, condition, (const expr *[]){left, relaxed(pool, condition->operands[1])});
    }
    if (condition->kind != EXPR_EQUAL && condition->kind != EXPR_LESS_EQUAL)
        return condition;
    const expr *excess = expr_sub(pool, condition->operands[0], condition->operands[1]);
    const expr *size = expr_magnitude(pool, expr_inline_functions(pool, excess));
    return expr_or(pool, condition, is_negligible(pool, excess, size));
}

static const expr *is_finite(expr_pool *pool, const expr *value)
{
    const expr *beyond_doubles = expr_powi(pool, expr_integer(pool, 2), DBL_MAX_EXP);
    return expr_compare(pool, EXPR_LESS, expr_call1(pool, CALL_ABS, value), beyond_doubles);
}

static void require_modes(start_checks *checks)
{
    const term_list rules = modes_rules(checks->system);
    LIST_EACH (const term, rule, rules) {
        const char *failure = arena_printf(checks->system->memory, "at the start, %s", rule->name);
        require(checks, (requirement){rule->formula.value, rule->formula.value, rule->where, failure, NULL});
    }
}

static void require_assumptions(start_checks *checks)
{
    const hybrid_system *system = checks->system;
    LIST_EACH (const term, assumption, system->assumptions) {
        const expr *condition = assumption->formula.value;
        require(checks, (requirement){relaxed(system->pool, condition), condition, assumption->where,
                                      "the start breaks this assumption", NULL});
    }
}

static bool reads_given_velocity(const hybrid_system *system, const expr *f, const expr *const *is_given,
                                 bool *reads_any)
{
    const expr_list symbols = expr_symbols(system->memory, &f, 1, HAS_STATE);
    bool reads_given = false;
    LIST_EACH (const expr *, symbol, symbols) {
        const int index = (*symbol)->symbol->index;
        const bool is_velocity = system->state.items[index].kind >= VARIABLE_VELOCITY;
        *reads_any |= is_velocity;
        reads_given |= is_velocity && is_given[index]->kind == EXPR_TRUE;
    }
    return reads_given;
}

static const variable *first_guessed(const hybrid_system *system, const expr *f)
{
    const expr_list symbols = expr_symbols(system->memory, &f, 1, HAS_STATE);
    LIST_EACH (const expr *, symbol, symbols)
        if (system->state.items[(*symbol)->symbol->index].is_guessed)
            return &system->state.items[(*symbol)->symbol->index];
    return NULL;
}

static const char *advice_on_coordinates(const hybrid_system *system, const expr *constrained)
{
    return first_guessed(system, constrained)
               ? "the guess does not converge: try a nearer one, guess more coordinates, or check that the "
                 "constraints can be met"
               : "to have coordinates solved from the constraints, give them with 'guess' in place of 'init'";
}

static void require_invariants(start_checks *checks, const expr *const *is_given)
{
    const hybrid_system *system = checks->system;
    for (int i = 0; i < system->invariants.count; i++) {
        const term *invariant = &system->invariants.items[i];
        const expr *value = invariant->formula.value;
        bool on_velocities = false;
        const bool by_choice =
            reads_given_velocity(system, value, is_given, &on_velocities) || !on_velocities;
        const char *failure = arena_printf(
            system->memory, "the start breaks %s%s", invariant->name,
            by_choice ? ""
                      : ": it disagrees with the other constraints, or with the velocities that are given");
        const expr *holds = is_negligible(system->pool, value, system->invariant_sizes.items[i]);
        const bool is_holonomic = !on_velocities && i >= system->attitudes.count;
        require(checks, (requirement){holds, value, invariant->where, failure,
                                      is_holonomic ? advice_on_coordinates(system, value) : NULL});
    }
}

static void require_surfaces(start_checks *checks)
{
    const hybrid_system *system = checks->system;
    expr_pool *pool = system->pool;
    LIST_EACH (const surface, sheet, system->surfaces) {
        const expr *level = filled(checks, sheet->level.value);
        const char *undefined = arena_printf(system->memory, "'%s' is not defined at the start", sheet->name);
        if (sheet->period)
            require(checks, (requirement){expr_compare(pool, EXPR_LESS, expr_integer(pool, 0), sheet->period),
                                          sheet->period, sheet->where,
                                          arena_printf(system->memory, "the period of '%s' is not positive",
                                                       sheet->name),
                                          NULL});
        require(checks, (requirement){is_finite(pool, level), level, sheet->where, undefined, NULL});
        if (!surface_is_solid(sheet))
            continue;
        const expr *in_front =
            relaxed(pool, expr_compare(pool, EXPR_LESS_EQUAL, expr_integer(pool, 0), level));
        const char *behind = arena_printf(system->memory, "the start is behind the wall '%s'", sheet->name);
        require(checks, (requirement){in_front, level, sheet->where, behind, NULL});
    }
}

/* A bound that moves with the state counts only where a run reads it: that of a wall in contact, and the
 * static one at no slip. */
static void require_friction(start_checks *checks, const friction *each)
{
    expr_pool *pool = checks->system->pool;
    const expr *kinetic = each->kinetic.value, *zero = expr_integer(pool, 0);
    const expr *size = zero;
    for (int i = 0; i < each->dimension; i++)
        size = expr_add(pool, size, expr_call1(pool, CALL_ABS, each->slip[i].value));
    const expr *in_order = expr_compare(pool, EXPR_LESS_EQUAL, kinetic, each->at_rest.value);
    const expr *slides = expr_compare(pool, EXPR_LESS, zero, size), *holds = relaxed(pool, in_order);
    const requirement all[] = {
        {is_finite(pool, size), size, each->slip_where, "its slip has no value", NULL},
        {is_finite(pool, kinetic), kinetic, each->where, "its bound has no value", NULL},
        {relaxed(pool, expr_compare(pool, EXPR_LESS_EQUAL, zero, kinetic)), kinetic, each->where,
         "its bound is negative", NULL},
        {in_order->content & HAS_MOTION ? expr_or(pool, slides, holds) : holds, in_order, each->where,
         "its static bound is less than its kinetic one", NULL},
    };
    for (int i = 0; i < COUNT_OF(all); i++) {
        requirement next = all[i];
        next.failure = arena_printf(checks->system->memory, "the friction of '%s' cannot start: %s",
                                    each->name, next.failure);
        if (each->is_statement || next.about == size || !(next.about->content & HAS_MOTION))
            require(checks, next);
    }
}

static expr_list nodes_of_flow(const hybrid_system *system)
{
    expr_list roots = {0};
    LIST_PUSH(system->memory, roots, system->generator.formula.value);
    LIST_EACH (const variable, item, system->state)
        LIST_PUSH(system->memory, roots, item->flow);
    return expr_nodes(system->memory, roots.items, roots.count);
}

/* If the condition is that a fractional power has a positive base: how to write one that may start at 0. */
static const char *advice_on_power(expr_list nodes, const expr *condition)
{
    if (condition->kind != EXPR_LESS || !expr_is_zero(condition->operands[0]))
        return NULL;
    LIST_EACH (const expr *, node, nodes) {
        const expr *exponent = (*node)->kind == EXPR_POWER ? (*node)->operands[1] : NULL;
        if (exponent && (*node)->operands[0] == condition->operands[1] && exponent->kind == EXPR_NUMBER &&
            !expr_is_integer(exponent) && fmpq_sgn(&exponent->number) > 0)
            return "a fractional power needs a positive base; max(0, u)^p has a value at 0 too";
    }
    return NULL;
}

/* The domains of the flow's powers by a parameter. Such a power may be a whole one in this run, and if it is
 * not, its value tells. */
static expr_map waived_conditions(const hybrid_system *system, expr_list nodes)
{
    expr_map waived = {0};
    LIST_EACH (const expr *, node, nodes)
        if ((*node)->kind == EXPR_POWER && ((*node)->operands[1]->content & (HAS_PARAMETER | HAS_DISCRETE)))
            expr_map_put(&waived, expr_own_domain(system->pool, *node), *node);
    return waived;
}

/* If the flow has a true pole there too, its value tells. */
static bool excludes_filled_point(const start_checks *checks, const expr *condition)
{
    expr_pool *pool = checks->system->pool;
    if (condition->kind != EXPR_NOT_EQUAL)
        return false;
    const expr *divisor = expr_sub(pool, condition->operands[0], condition->operands[1]);
    return remover_has_filled(checks->quotients, expr_inline_functions(pool, divisor));
}

static void require_flow(start_checks *checks)
{
    const hybrid_system *system = checks->system;
    expr_pool *pool = system->pool;
    const span generator = system->generator.where;
    const expr_list conditions = expr_conjuncts(system->memory, system->flow_defined);
    const expr_list nodes = nodes_of_flow(system);
    const expr **rates = ARENA_NEW(system->memory, const expr *, system->state.count);
    for (int i = 0; i < system->state.count; i++)
        rates[i] = filled(checks, system->state.items[i].flow);
    expr_map waived = waived_conditions(system, nodes);
    LIST_EACH (const expr *, condition, conditions) {
        if (expr_map_get(&waived, *condition) || excludes_filled_point(checks, *condition))
            continue;
        text failure = {0};
        text_append(&failure, "the flow is not defined at the start: it needs ");
        expr_print(&failure, *condition, (expr_format){.limit = 200});
        const span where = generator.source ? generator : system->state.items[0].where;
        require(checks, (requirement){*condition, *condition, where, text_finish(&failure, system->memory),
                                      advice_on_power(nodes, *condition)});
    }
    expr_map_clear(&waived);
    LIST_EACH (const variable, item, system->state) {
        const bool is_solved = system->rank_probe && item->kind >= VARIABLE_VELOCITY;
        const char *failure = arena_printf(
            system->memory, "the flow is not defined at the start: the rate of %s has no value%s", item->name,
            is_solved ? "; the mass matrix may be singular there" : "");
        require(checks, (requirement){is_finite(pool, rates[item - system->state.items]), item->flow,
                                      generator.source ? generator : item->where, failure, NULL});
    }
}

const start_checks *start_checks_create(const hybrid_system *system, const expr *const *symbols, int count,
                                        const expr *const *is_given)
{
    start_checks *checks = ARENA_NEW(system->memory, start_checks, 1);
    checks->system = system;
    checks->quotients = system_remover(system);
    require_modes(checks);
    require_assumptions(checks);
    require_invariants(checks, is_given);
    require_surfaces(checks);
    require_flow(checks);
    LIST_EACH (const friction, each, system->frictions)
        require_friction(checks, each);
    remover_destroy(checks->quotients);
    const expr **roots = ARENA_NEW(system->memory, const expr *, checks->requirements.count);
    for (int i = 0; i < checks->requirements.count; i++)
        roots[i] = checks->requirements.items[i].holds;
    checks->tape =
        expr_tape_create(system->memory, system->pool, roots, checks->requirements.count, symbols, count);
    return checks;
}

static void report_failure(const hybrid_system *system, const requirement *failed, const double *point,
                           diagnostics *report)
{
    arena *scratch = arena_create();
    const expr_list symbols = expr_symbols(scratch, &failed->about, 1, HAS_SYMBOL & ~HAS_AUXILIARY);
    text values = {0};
    for (int i = 0; i < symbols.count && symbols.count <= MOST_VALUES_SHOWN; i++) {
        const expr *symbol = symbols.items[i];
        const int first = symbol->content == HAS_PARAMETER ? 1 : 1 + system->parameters.count;
        const double value = point[symbol == system->time ? 0 : first + symbol->symbol->index];
        text_printf(&values, "%s%s = %.15g", i ? ", " : " (", symbol->symbol->name, value);
    }
    diagnose(report, SEVERITY_ERROR, failed->where, "%s%s%s%s%s", failed->failure, text_string(&values),
             values.length ? ")" : "", failed->advice ? "; " : "", failed->advice ? failed->advice : "");
    text_clear(&values);
    arena_destroy(scratch);
}

bool start_checks_pass(const start_checks *checks, const double *point, diagnostics *report)
{
    const int count = checks->requirements.count;
    double *holds = memory_allocate((size_t)count, sizeof *holds);
    expr_tape_run(checks->tape, point, holds);
    int failed = 0;
    while (failed < count && holds[failed] == 1)
        failed++;
    free(holds);
    if (failed < count)
        report_failure(checks->system, &checks->requirements.items[failed], point, report);
    return failed == count;
}
