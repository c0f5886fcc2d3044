/* Evaluation at a point, at a few precisions. Before a higher one is used, the box around the solution of the
 * point's equations is narrowed to match. */
#include "prove/judge/kernel.h"

#include <math.h>
#include <stdlib.h>

enum { DOUBLE_BITS = 64, SHOWN_DIGITS = 20 };
static const slong precisions[PRECISION_LEVELS] = {FIRST_PRECISION, SECOND_PRECISION, LAST_PRECISION};

point *point_create(domain *home, int attempt)
{
    point *at = memory_allocate(1, sizeof *at);
    *at = (point){.home = home, .attempt = attempt, .itself = {.at = at}};
    return at;
}

static void forget_numbers(point *at)
{
    for (int level = 0; level < PRECISION_LEVELS; level++) {
        evaluator_destroy(at->numbers[level]);
        at->numbers[level] = NULL;
    }
}

void point_set_system(point *at, expr_list equations, expr_list unknowns, arb_ptr box)
{
    if (at->box)
        _arb_vec_clear(at->box, at->unknowns.count);
    at->equations = equations;
    at->unknowns = unknowns;
    at->box = box;
    at->box_precision = FIRST_PRECISION;
    forget_numbers(at);
}

void point_destroy(point *at)
{
    point_set_system(at, (expr_list){0}, (expr_list){0}, NULL);
    expr_map_clear(&at->values);
    free(at);
}

void point_set(point *at, const expr *symbol, const expr *number)
{
    point_set_system(at, (expr_list){0}, (expr_list){0}, NULL);
    expr_map_put(&at->values, symbol, number);
}

/* ---- The valuation ---- */

static bool read_from(expr_list symbols, arb_srcptr values, const expr *symbol, enclosure *value)
{
    for (int i = 0; i < symbols.count; i++)
        if (symbols.items[i] == symbol) {
            arb_set(value->ball, values + i);
            return true;
        }
    return false;
}

static void read_symbol(void *context, const expr *symbol, slong precision, enclosure *value)
{
    const view *seen = context;
    point *at = seen->at;
    if (read_from(seen->symbols, seen->values, symbol, value) ||
        read_from(at->unknowns, at->box, symbol, value))
        return;
    const expr *number = expr_map_get(&at->values, symbol);
    if (!number) {
        number = point_draw(at, symbol, 0);
        expr_map_put(&at->values, symbol, number);
    }
    if (number->kind == EXPR_NUMBER)
        enclosure_set_exact(value, &number->number, precision);
}

/* Smooth everywhere, different for each function, and no solution of a simple differential equation. */
const expr *point_other_body(point *at, const expr_function *function)
{
    if (!point_has_other_bodies(at) || function->arity == 0)
        return NULL;
    expr_pool *pool = at->home->pool;
    const expr *body = expr_map_get(&at->home->other_bodies, function->formals[0]);
    if (body)
        return body;
    const long own = at->home->other_bodies.count + 2;
    const expr *sum = expr_integer(pool, 0), *product = expr_integer(pool, 1);
    for (int i = 0; i < function->arity; i++) {
        sum = expr_add(pool, sum, expr_div(pool, function->formals[i], expr_integer(pool, own + i)));
        product = expr_mul(pool, product, expr_powi(pool, function->formals[i], 3 + i));
    }
    body = expr_add(pool, product, expr_call1(pool, CALL_EXP, sum));
    expr_map_put(&at->home->other_bodies, function->formals[0], body);
    return body;
}

static const expr *read_body(void *context, const expr_function *function, const expr **defined)
{
    point *at = ((view *)context)->at;
    const expr *other = point_other_body(at, function);
    *defined = other || !function->defined ? expr_truth(at->home->pool, true) : function->defined;
    return other ? other : function->body ? function->body : expr_undefined(at->home->pool);
}

static const expr *read_rows(void *context, const expr *matrix, bool *is_kept)
{
    return point_independent_rows(((view *)context)->at, matrix, is_kept);
}

evaluator *view_evaluator(view *seen, slong precision)
{
    return evaluator_create(seen->at->home->pool, precision,
                            &(valuation){seen, read_symbol, read_body, read_rows});
}

/* A new box inside the old one holds the same solution. */
static void narrow_box(point *at, slong precision)
{
    const int count = at->unknowns.count;
    if (count == 0 || at->box_precision >= precision)
        return;
    at->box_precision = precision;
    arb_ptr x = _arb_vec_init(count);
    _arb_vec_set(x, at->box, count);
    bool is_inside = newton_descend(at, at->equations, at->unknowns, x, precision) &&
                     newton_certify(at, at->equations, at->unknowns, x, precision);
    for (int i = 0; i < count && is_inside; i++)
        is_inside = arb_contains(at->box + i, x + i);
    if (is_inside)
        _arb_vec_set(at->box, x, count);
    _arb_vec_clear(x, count);
}

evaluator *point_numbers(point *at, int level)
{
    if (!at->numbers[level]) {
        narrow_box(at, precisions[level]);
        at->numbers[level] = view_evaluator(&at->itself, precisions[level]);
    }
    return at->numbers[level];
}

/* ---- Questions ---- */

bool point_enclose(point *at, const expr *f, slong precision, arb_t value)
{
    int level = 0;
    while (level < PRECISION_LEVELS - 1 && precisions[level] < precision)
        level++;
    arb_set(value, evaluator_run(point_numbers(at, level), f)->ball);
    return arb_is_finite(value);
}

sign_set point_sign(point *at, const expr *f)
{
    sign_set sign = SIGN_ANY;
    for (int level = 0; level < PRECISION_LEVELS && sign == SIGN_ANY; level++)
        sign = enclosure_sign(evaluator_run(point_numbers(at, level), f));
    return sign;
}

bool point_meets(point *at, const expr *condition)
{
    if (list_contains(at->equations, condition))
        return true;
    const truth answer = evaluator_decide(point_numbers(at, 0), condition);
    if (answer != TRUTH_UNKNOWN)
        return answer == TRUTH_HOLDS;
    if (condition->kind == EXPR_AND) {
        const expr_list parts = expr_conjuncts(at->home->memory, condition);
        LIST_EACH (const expr *, part, parts)
            if (!point_meets(at, *part))
                return false;
        return true;
    }
    if (condition->kind == EXPR_OR)
        return point_meets(at, condition->operands[0]) || point_meets(at, condition->operands[1]);
    return (condition->kind == EXPR_EQUAL || condition->kind == EXPR_LESS_EQUAL) &&
           point_implies(at, condition);
}

bool point_satisfies(point *at, const expr *condition)
{
    truth answer = point_meets(at, condition) ? TRUTH_HOLDS : TRUTH_UNKNOWN;
    for (int level = 0; level < PRECISION_LEVELS && answer == TRUTH_UNKNOWN; level++)
        answer = evaluator_decide(point_numbers(at, level), condition);
    return answer == TRUTH_HOLDS;
}

/* The first enclosure that is good for a double, or else the last. */
static const enclosure *accurate_value(point *at, const expr *f)
{
    const enclosure *value = evaluator_run(point_numbers(at, 0), f);
    for (int level = 1; level < PRECISION_LEVELS && arb_rel_accuracy_bits(value->ball) < 2 * DOUBLE_BITS;
         level++)
        value = evaluator_run(point_numbers(at, level), f);
    return value;
}

double point_value(point *at, const expr *f)
{
    const enclosure *value = accurate_value(at, f);
    if (!enclosure_is_finite(value))
        return NAN;
    return arb_contains_zero(value->ball) ? 0 : arf_get_d(arb_midref(value->ball), ARF_RND_NEAR);
}

const char *point_text(point *at, const expr *f)
{
    const enclosure *value = accurate_value(at, f);
    char *digits =
        value->is_exact ? fmpq_get_str(NULL, 10, value->exact) : arb_get_str(value->ball, SHOWN_DIGITS, 0);
    const char *copy = arena_printf(expr_pool_arena(at->home->pool), "%s", digits);
    flint_free(digits);
    return copy;
}
