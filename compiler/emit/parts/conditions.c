/* Guards, `given` equations, assumptions and invariants, as tests that rounding does not decide.
 *
 * Two sides count as equal when they differ by less than a rounding bound, which is a few roundings of their
 * terms. So `y <= 1` holds and `y < 1` does not at a corner that is hit exactly, whichever way the last bit
 * fell. */
#include "emit/parts/parts.h"

#include "expr/calculus.h"
#include "expr/magnitude.h"
#include "model/modes.h"

/* In epsilons. What a step has just computed is good to the first; an equation that the motion only keeps
 * may gather the errors of a whole run. */
enum { ROUNDING = 32, DRIFT_DOUBLE = 1 << 17, DRIFT_FLOAT = 1 << 9 };

typedef struct {
    c_unit *unit;
    long epsilons;
    bool is_lenient; /* a tie satisfies even a strict inequality, unless all its terms are 0 */
} tolerance;

static long drift(const c_unit *unit)
{
    return unit->options->single ? DRIFT_FLOAT : DRIFT_DOUBLE;
}

static const expr *rounding_bound(tolerance within, const expr *size)
{
    expr_pool *pool = within.unit->pool;
    const expr *factors[] = {expr_integer(pool, within.epsilons), within.unit->epsilon, size};
    return expr_product(pool, factors, COUNT_OF(factors));
}

static const expr *is_negligible(tolerance within, const expr *value, const expr *size)
{
    expr_pool *pool = within.unit->pool;
    return expr_compare(pool, EXPR_LESS_EQUAL, expr_call1(pool, CALL_ABS, value),
                        rounding_bound(within, size));
}

static const expr *vanishes(tolerance within, const expr *value)
{
    value = expr_inline_functions(within.unit->pool, value);
    return is_negligible(within, value, expr_magnitude(within.unit->pool, value));
}

static const expr *relax_comparison(tolerance within, const expr *comparison)
{
    expr_pool *pool = within.unit->pool;
    const expr *left = comparison->operands[0], *right = comparison->operands[1];
    const expr *excess = expr_inline_functions(pool, expr_sub(pool, left, right));
    if (comparison->kind == EXPR_EQUAL)
        return vanishes(within, excess);
    if (comparison->kind == EXPR_NOT_EQUAL)
        return within.is_lenient ? comparison : expr_not(pool, vanishes(within, excess));
    const expr *margin = rounding_bound(within, expr_magnitude(pool, excess));
    if (comparison->kind == EXPR_LESS && !within.is_lenient)
        margin = expr_neg(pool, margin);
    return expr_compare(pool, comparison->kind, excess, margin);
}

/* A variable's sign, as in `p < 0`, is free of rounding. */
static bool is_exact(const expr *comparison)
{
    const expr *left = comparison->operands[0], *right = comparison->operands[1];
    return (left->kind == EXPR_SYMBOL && expr_is_zero(right)) ||
           (right->kind == EXPR_SYMBOL && expr_is_zero(left));
}

static const expr *relax_shared(tolerance within, const expr *condition, expr_map *done)
{
    expr_pool *pool = within.unit->pool;
    const expr *relaxed = expr_map_get(done, condition);
    if (relaxed)
        return relaxed;
    if (condition->kind == EXPR_AND || condition->kind == EXPR_OR) {
        const expr *first = relax_shared(within, condition->operands[0], done);
        const expr *second = relax_shared(within, condition->operands[1], done);
        relaxed = expr_rebuild(pool, condition, (const expr *[]){first, second});
    } else {
        relaxed =
            condition->count < 2 || is_exact(condition) ? condition : relax_comparison(within, condition);
    }
    if (relaxed->kind == EXPR_UNDEFINED)
        relaxed = expr_truth(pool, false);
    expr_map_put(done, condition, relaxed);
    return relaxed;
}

static const expr *relax(tolerance within, const expr *condition)
{
    expr_map done = {0};
    const expr *relaxed = relax_shared(within, condition, &done);
    expr_map_clear(&done);
    return relaxed;
}

static const expr *guard_test(c_unit *unit, const surface *on, const event_function *planned)
{
    if (on->guard.value->kind == EXPR_TRUE)
        return NULL;
    return planned && on->is_wall ? planned->guard
                                  : relax((tolerance){unit, ROUNDING, false}, on->guard.value);
}

static const expr *given_test(c_unit *unit, const surface *on, const event_function *planned)
{
    (void)planned;
    const expr *all = NULL;
    LIST_EACH (const term, equation, on->given) {
        const expr *holds = vanishes((tolerance){unit, drift(unit), true}, equation->formula.value);
        all = all ? expr_and(unit->pool, all, holds) : holds;
    }
    return all;
}

/* Returns false if no surface has such a test. */
static bool switch_on_tests(routine *function, const hybrid_system *system, const event_function *planned,
                            const expr *(*test_of)(c_unit *, const surface *, const event_function *))
{
    for (int i = 0; i < system->surfaces.count; i++) {
        const expr *test = test_of(function->unit, &system->surfaces.items[i], planned ? &planned[i] : NULL);
        if (test) {
            routine_case(function, "surface", i, system->surfaces.items[i].name);
            routine_return(function, test);
        }
    }
    if (!function->in_switch)
        return false;
    routine_end_switch(function);
    routine_line(function, "return 1;");
    return true;
}

const char *write_guard(c_unit *unit, const hybrid_system *system, const event_function *planned)
{
    routine function = {.unit = unit};
    if (!switch_on_tests(&function, system, planned, guard_test))
        return NULL;
    routine_finish(&function, "Does the surface's guard hold? Sides within rounding of each other are equal.",
                   "static int guard(int surface, const ham_point *at, int direction)");
    return "guard";
}

const char *write_given(c_unit *unit)
{
    routine function = {.unit = unit};
    if (!switch_on_tests(&function, unit->system, NULL, given_test))
        return NULL;
    routine_finish(&function, "Do the surface's `given` equations hold, within the errors of a run?",
                   "static int given(int surface, const ham_point *at)");
    return "given";
}

static const char *write_first_broken(c_unit *unit, const expr *const *tests, int count, const char *noun)
{
    if (count == 0)
        return NULL;
    const char *name = arena_printf(unit->memory, "broken_%s", noun);
    routine function = {.unit = unit};
    routine_line(&function, "int holds[%d];", count);
    routine_store_all(&function, "holds", tests, count);
    routine_line(&function, "for (int i = 0; i < %d; i++)", count);
    routine_line(&function, "    if (!holds[i])");
    routine_line(&function, "        return i;");
    routine_line(&function, "return -1;");
    routine_finish(&function,
                   arena_printf(unit->memory, "The first %s that fails beyond rounding, or -1.", noun),
                   "static int %s(const ham_point *at)", name);
    return name;
}

const char *write_broken_assumption(c_unit *unit)
{
    const term_list *assumptions = &unit->system->assumptions;
    const expr **tests = ARENA_NEW(unit->memory, const expr *, assumptions->count);
    for (int i = 0; i < assumptions->count; i++) {
        const expr *condition = assumptions->items[i].formula.value;
        tests[i] = relax((tolerance){unit, condition->content & HAS_STATE ? drift(unit) : ROUNDING, true},
                         condition);
    }
    return write_first_broken(unit, tests, assumptions->count, "assumption");
}

const char *write_broken_invariant(c_unit *unit, const plan *model)
{
    const term_list *invariants = &unit->system->invariants;
    const expr **tests = ARENA_NEW(unit->memory, const expr *, invariants->count);
    for (int i = 0; i < invariants->count; i++)
        tests[i] = is_negligible((tolerance){unit, drift(unit), true}, model->invariants[i],
                                 unit->system->invariant_sizes.items[i]);
    return write_first_broken(unit, tests, invariants->count, "invariant");
}

/* This test is exact, as are those by which the equations choose a mode. */
const char *write_has_valid_mode(c_unit *unit)
{
    const expr *holds = modes_all_hold(unit->system, modes_rules(unit->system));
    if (holds->kind == EXPR_TRUE)
        return NULL;
    routine function = {.unit = unit};
    for (int i = 0; i < unit->system->surfaces.count; i++) {
        if (!unit->system->surfaces.items[i].stops)
            continue;
        routine_line(&function, "if (surface == %d) /* the run ends there, and needs no mode */", i);
        routine_line(&function, "    return 1;");
    }
    routine_return(&function, holds);
    routine_finish(&function, "Do the discrete variables have values that the model provides for?",
                   "static int has_valid_mode(const ham_point *at, int surface)");
    return "has_valid_mode";
}
