/* Looks for a formula that gives a value after an impact by given values before it. The formula may also use
 * what is constant on each piece of the surface, and whatever those values determine: the argument of a
 * one-to-one function, or the speed of approach, whose square they often give and whose sign is known. Where
 * a formula divides by something that may vanish, that case gets a formula of its own. So does each side of a
 * sign that tells pieces apart.
 *
 * Here a known value's `shown` is its formula in the formals of the result. */
#include "expr/calculus.h"
#include "prove/obligations/claims.h"
#include "prove/obligations/pieces.h"
#include "prove/obligations/shape.h"
#include "prove/search/ansatz.h"
#include "prove/search/invert.h"

enum { DEEPEST_CASE = 3, MOST_DETERMINED_CANDIDATES = 12 };

/* One case of the problem. */
typedef struct {
    const transition *problem;
    transition_guess *guess;
    known_list before;
    const expr *condition;
    known_list knowns;
    int depth;
} attempt;

static const expr *solve_case(const attempt *outer, const expr *target, const expr *condition);

static const expr *verified_formula(const attempt *with, const expr *target, ansatz_effort effort)
{
    prover *work = with->problem->work;
    const expr *form = ansatz_express(&(ansatz){work, with->condition, with->knowns, effort}, target);
    if (!form || form->content & (HAS_VARIABLE | HAS_AUXILIARY))
        return NULL;
    const expr *value = known_evaluate(work, with->knowns, form);
    const expr *valued = known_evaluate(work, with->knowns, shape_defined(work->pool, form));
    return value->kind != EXPR_UNDEFINED &&
                   prover_shows_zero(work, expr_and(work->pool, with->condition, valued),
                                     expr_sub(work->pool, target, value))
               ? form
               : NULL;
}

/* A formula holds only where it has a value. Where that is, the known values decide. */
static const expr *with_exceptions(const attempt *with, const expr *target, const expr *form)
{
    prover *work = with->problem->work;
    expr_pool *pool = work->pool;
    const expr_list needs = expr_conjuncts(work->memory, shape_defined(pool, form));
    const expr *shown = present_in_knowns(work, with->knowns, form), *condition = with->condition;
    for (int i = 0; i < needs.count; i++) {
        const expr *need = known_evaluate(work, with->knowns, needs.items[i]);
        if (prover_shows(work, condition, need))
            continue;
        const expr *unmet = expr_and(pool, condition, expr_not(pool, need));
        const expr *exception = solve_case(with, target, unmet);
        if (!exception) {
            with->guess->unsolved = with->guess->unsolved ? with->guess->unsolved : unmet;
            return NULL;
        }
        shown = expr_if(pool, present_in_knowns(work, with->knowns, needs.items[i]), shown, exception);
        condition = expr_and(pool, condition, need);
    }
    return shown;
}

static const expr *solve_with(const attempt *with, const expr *target, ansatz_effort effort)
{
    const expr *form = verified_formula(with, target, effort);
    return form ? with_exceptions(with, target, form) : NULL;
}

/* ---- More that is known ---- */

static bool is_known(const attempt *with, const expr *value)
{
    LIST_EACH (const known, each, with->knowns)
        if (each->value == value && each->is_coefficient)
            return true;
    return false;
}

/* Announces a further known value, and returns it as the search uses it. */
static known announce(const attempt *with, const expr *value, bool is_coefficient, const known *image)
{
    prover *work = with->problem->work;
    known added = known_value(work, value, value, is_coefficient);
    LIST_PUSH(work->memory, with->guess->further,
              (further_known){added, image ? image->value : NULL, image ? image->shown : NULL});
    added.shown = added.formal;
    return added;
}

/* Then the algebra knows its value already. */
static bool is_solved_for(const expr *f, const expr *argument)
{
    return argument->kind == EXPR_SYMBOL && shape_is_affine(f, (expr_list){&argument, 1, 0});
}

/* Tries the argument through which each equation of the surface reads the state. */
static bool add_piece_constants(attempt *with)
{
    const transition *problem = with->problem;
    prover *work = problem->work;
    const int count = with->knowns.count;
    for (int i = -1; i < problem->on->given.count; i++) {
        const expr *f = i < 0 ? problem->on->level.value : problem->on->given.items[i].formula.value;
        const expr *argument =
            search_composition(work, f, expr_new_symbol(work->pool, "u", HAS_AUXILIARY)).argument;
        if (argument && !is_solved_for(f, argument) && pieces_fix(problem, argument)) {
            const known constant = announce(with, argument, true, NULL);
            LIST_PUSH(work->memory, with->knowns, constant);
        }
    }
    return with->knowns.count > count;
}

static bool add_if_determined(attempt *with, const expr *candidate)
{
    prover *work = with->problem->work;
    if (!(candidate->content & HAS_VARIABLE) || is_known(with, candidate))
        return false;
    for (long exponent = 1; exponent <= 2; exponent++) {
        const expr *form = verified_formula(with, expr_powi(work->pool, candidate, exponent), ANSATZ_QUICK);
        if (!form || !prover_shows(work, with->condition,
                                   known_evaluate(work, with->knowns, shape_defined(work->pool, form))))
            continue;
        const expr *shown = invert_power(work, with->condition, candidate, exponent,
                                         present_in_knowns(work, with->knowns, form));
        if (!shown)
            return false;
        LIST_PUSH(work->memory, with->knowns, known_value(work, candidate, shown, true));
        return true;
    }
    return false;
}

/* Tries the variables that the target still reads on the surface, and then the speed of approach. */
static const expr *solve_with_determined(attempt *with, const expr *target)
{
    prover *work = with->problem->work;
    const expr *reduced = search_simplified(work, with->condition, target), *shown = NULL;
    expr_list candidates = expr_symbols(work->memory, &reduced, 1, HAS_VARIABLE);
    if (candidates.count > MOST_DETERMINED_CANDIDATES)
        candidates.count = 0;
    LIST_PUSH(work->memory, candidates, with->problem->on->speed);
    for (int i = 0; !shown && i < candidates.count; i++)
        if (add_if_determined(with, candidates.items[i]))
            shown = solve_with(with, target, ANSATZ_QUICK);
    return shown;
}

static bool replace_by_argument(const attempt *with, known *f, known_list others)
{
    prover *work = with->problem->work;
    if (invert_outermost(work, with->condition, f, others) || invert_across_kink(work, with->condition, f))
        return true;
    const expr *argument = monotone_argument(work, with->condition, f->value);
    if (argument)
        *f = announce(with, argument, argument->kind == EXPR_SYMBOL, f);
    return argument != NULL;
}

static bool replace_by_arguments(attempt *with, known_list others)
{
    bool changed = false;
    LIST_EACH (known, each, with->knowns)
        while (!each->is_coefficient && replace_by_argument(with, each, others))
            changed = true;
    return changed;
}

/* ---- Simpler targets and smaller cases ---- */

/* Any function of determined values is determined. */
static const expr *solve_by_operands(const attempt *with, const expr *target)
{
    prover *work = with->problem->work;
    const expr *formal = expr_new_symbol(work->pool, "u", HAS_AUXILIARY);
    const composition parts =
        target->kind == EXPR_SUM ? search_composition(work, target, formal) : (composition){0};
    const expr *inner = parts.argument ? solve_with(with, parts.argument, ANSATZ_QUICK) : NULL;
    if (inner)
        return expr_substitute(work->pool, parts.outer, &formal, &inner, 1);
    const expr **operands =
        arena_copy(work->memory, target->operands, (size_t)target->count, sizeof *operands);
    if (target->count == 0 || target->kind > EXPR_FUNCTION)
        return NULL;
    for (int i = 0; i < target->count; i++) {
        if (!(operands[i]->content & HAS_VARIABLE))
            continue;
        const expr *shown = solve_with(with, operands[i], ANSATZ_QUICK);
        operands[i] = shown ? shown : solve_by_operands(with, operands[i]);
        if (!operands[i])
            return NULL;
    }
    return expr_rebuild(work->pool, target, operands);
}

/* For a list such as Kepler's actions k/sqrt(-2*H) - abs(L) and L, which determine H only together. */
static const expr *solve_by_back_substitution(attempt with, const expr *target)
{
    prover *work = with.problem->work;
    if (with.knowns.count < 2 || shape_is_rational(work->pool, target))
        return NULL;
    with.knowns.items = arena_copy(work->memory, with.knowns.items, (size_t)with.knowns.count, sizeof(known));
    replace_by_arguments(&with, (known_list){0});
    return replace_by_arguments(&with, with.knowns) ? solve_by_operands(&with, target) : NULL;
}

static const expr *solve_each_part(const attempt *with, const expr *target, expr_list parts)
{
    prover *work = with->problem->work;
    const expr *shown = NULL;
    for (int i = parts.count - 1; i >= 0; i--) {
        const expr *part = expr_and(work->pool, with->condition, parts.items[i]);
        if (prover_is_empty(work, part))
            continue;
        const expr *here = solve_case(with, target, part);
        if (!here)
            return NULL;
        shown = shown ? expr_if(work->pool, parts.items[i], here, shown) : here;
    }
    return shown;
}

/* Each is a list of conditions, just one of which holds at each point. */
typedef LIST(expr_list) partition_list;

/* A level that is a product may have a sheet for each factor. */
static expr_list sheets_of(const transition *problem)
{
    const expr *level = problem->on->level.value;
    expr_list sheets = {0};
    for (int i = 0; level->kind == EXPR_PRODUCT && i < level->count; i++) {
        const expr *sheet = is_zero(problem->work->pool, level->operands[i]);
        if (!pieces_keep(problem, sheet))
            return (expr_list){0};
        LIST_PUSH(problem->work->memory, sheets, sheet);
    }
    return sheets;
}

/* Those that cut no piece: by the sheets, and by the signs of the guard and of the kinks. */
static partition_list list_partitions(const transition *problem, const expr *target)
{
    prover *work = problem->work;
    expr_pool *pool = work->pool;
    partition_list partitions = {0};
    const expr_list sheets = sheets_of(problem);
    if (sheets.count > 0)
        LIST_PUSH(work->memory, partitions, sheets);
    expr_list involved = {0}, seen = {0};
    LIST_PUSH(work->memory, involved, target);
    LIST_EACH (const term, each, problem->before)
        LIST_PUSH(work->memory, involved, each->formula.value);
    LIST_PUSH(work->memory, involved, problem->on->guard.value);
    const expr_list nodes = expr_nodes(work->memory, involved.items, involved.count);
    LIST_EACH (const expr *, node, nodes) {
        const expr *argument = expr_switch(pool, *node);
        if (!argument || list_contains(seen, argument))
            continue;
        LIST_PUSH(work->memory, seen, argument);
        expr_list sides = {0};
        LIST_PUSH(work->memory, sides, is_positive(pool, argument));
        LIST_PUSH(work->memory, sides, is_negative(pool, argument));
        if (!(argument->content & (HAS_VARIABLE | HAS_AUXILIARY)))
            LIST_PUSH(work->memory, sides, is_zero(pool, argument));
        else if (!pieces_keep(problem, sides.items[0]))
            continue;
        LIST_PUSH(work->memory, partitions, sides);
    }
    return partitions;
}

static const expr *solve_by_pieces(const attempt *with, const expr *target)
{
    const transition *problem = with->problem;
    prover *work = problem->work;
    const partition_list partitions = list_partitions(problem, target);
    LIST_EACH (const expr_list, parts, partitions) {
        bool is_settled = false;
        for (int i = 0; i < parts->count; i++)
            is_settled = is_settled || prover_shows(work, with->condition, parts->items[i]);
        if (!is_settled)
            return solve_each_part(with, target, *parts);
    }
    return NULL;
}

static const expr *solve_case(const attempt *outer, const expr *target, const expr *condition)
{
    prover *work = outer->problem->work;
    if (prover_is_empty(work, condition))
        return expr_integer(work->pool, 0);
    if (outer->depth > DEEPEST_CASE)
        return NULL;
    attempt with = {outer->problem, outer->guess, outer->before, condition, {0}, outer->depth + 1};
    LIST_EACH (const known, each, with.before)
        LIST_PUSH(work->memory, with.knowns, (known){each->value, each->formal, each->formal, false});
    const expr *shown = solve_with(&with, target, ANSATZ_QUICK);
    if (!shown && add_piece_constants(&with))
        shown = solve_with(&with, target, ANSATZ_QUICK);
    if (!shown)
        shown = solve_by_back_substitution(with, target);
    if (!shown)
        shown = solve_with(&with, target, ANSATZ_THOROUGH);
    if (!shown && replace_by_arguments(&with, (known_list){0}))
        shown = solve_with(&with, target, ANSATZ_QUICK);
    if (!shown)
        shown = solve_with_determined(&with, target);
    if (!shown)
        shown = solve_by_operands(&with, target);
    return shown ? shown : solve_by_pieces(&with, target);
}

transition_guess search_transition(const transition *problem, known_list before)
{
    transition_guess guess = {0};
    before.items = arena_copy(problem->work->memory, before.items, (size_t)before.count, sizeof(known));
    LIST_EACH (known, each, before)
        each->value = search_pruned(problem->work, problem->condition, each->value);
    const expr *target = search_pruned(problem->work, problem->condition, problem->after);
    const expr *found = solve_case(&(attempt){problem, &guess, .before = before}, target, problem->condition);
    guess.formula = found;
    return guess;
}
