/* The generic computations of algebra.h, each in a ring of its own. */
#include "algebra/algebra.h"

#include "algebra/ring.h"
#include "expr/print.h"
#include "prove/kernel/enclose.h"

enum { LOW_PRECISION = 128, HIGH_PRECISION = 8192, SHORT_TEXT = 200, LONG_TEXT = 4000, SWELLING = 3 };
static const double display_work = 3e7, search_work = 1e10;

typedef struct {
    const expr *f;
    unsigned variables;
    const expr *simplified;
    expr_list found;
    const theorem *proved;
} request;

void ring_run(expr_pool *pool, const expr *condition, double work, ring_task *task, void *context)
{
    for (int capacity = RING_FIRST_CAPACITY, again = true; again;) {
        ring *r = ring_create(pool, capacity, work);
        if (condition)
            ring_assume(r, expr_conjuncts(r->memory, condition_lightened(pool, condition)), (expr_list){0});
        task(r, context);
        again = ring_wants_more_room(r, &capacity);
        ring_destroy(r);
    }
}

bool *ring_select(ring *r, unsigned content)
{
    bool *chosen = ARENA_NEW(r->memory, bool, r->capacity);
    for (int i = 0; i < r->count; i++)
        chosen[i] = r->generators[i].meaning->content & content;
    return chosen;
}

void ring_list_factors(ring *r, const form *f, expr_list *found)
{
    if (form_is_zero(f))
        return;
    const factorization parts = ring_factor(r, form_top(f));
    LIST_EACH (const factor_power, power, parts.powers) {
        if (signs_within(factor_sign(r, power->factor), SIGN_NONZERO))
            continue;
        const expr *value = form_display(r, proof_factor(r->proof, power->factor));
        bool is_new = !ring_has_stopped(r);
        LIST_EACH (const expr *, old, *found)
            is_new &= *old != value;
        if (is_new)
            LIST_PUSH(expr_pool_arena(r->pool), *found, value);
    }
}

static void test_for_zero(ring *r, void *context)
{
    request *asked = context;
    ring_shows_zero(r, asked->f, &(const form *){NULL});
    asked->proved = proof_conclude(r->proof, is_zero(r->pool, asked->f));
}

const theorem *algebra_prove_zero(expr_pool *pool, const expr *condition, const expr *f)
{
    request asked = {.f = f};
    ring_run(pool, condition, display_work, test_for_zero, &asked);
    return asked.proved && theorem_conclusion(asked.proved)->kind != EXPR_FALSE ? asked.proved : NULL;
}

bool algebra_shows_zero(expr_pool *pool, const expr *f)
{
    return theorem_shows(algebra_prove_zero(pool, NULL, f), expr_truth(pool, true), f, is_zero(pool, f));
}

sign_set algebra_constant_signs(expr_pool *pool, const expr *f)
{
    const sign_set sign = constant_sign(pool, f, LOW_PRECISION);
    if (sign != SIGN_ANY)
        return sign;
    return algebra_shows_zero(pool, f) ? SIGN_ZERO : constant_sign(pool, f, HIGH_PRECISION);
}

/* As a sum over pairs of particles does over a common denominator. */
static bool has_swollen(const expr *before, const expr *after)
{
    text first = {0}, second = {0};
    bool is_longer =
        !(before->content & HAS_SOLUTION) && expr_print(&first, before, (expr_format){.limit = LONG_TEXT});
    is_longer = is_longer &&
                !expr_print(&second, after, (expr_format){.limit = SWELLING * first.length + SHORT_TEXT});
    text_clear(&first);
    text_clear(&second);
    return is_longer;
}

static void simplify(ring *r, void *context)
{
    request *asked = context;
    const expr *simplified = form_display(r, ring_solve_blocks(r, asked->f));
    const bool has_failed = ring_has_stopped(r) || simplified->kind == EXPR_UNDEFINED;
    asked->simplified = has_failed || has_swollen(asked->f, simplified) ? asked->f : simplified;
}

const expr *algebra_simplify(expr_pool *pool, const expr *condition, const expr *f)
{
    request asked = {.f = f};
    ring_run(pool, condition, display_work, simplify, &asked);
    return asked.simplified;
}

static void list_factors(ring *r, void *context)
{
    request *asked = context;
    asked->found = (expr_list){0};
    ring_list_factors(r, ring_solve_blocks(r, asked->f), &asked->found);
}

expr_list algebra_factors(expr_pool *pool, const expr *condition, const expr *f)
{
    request asked = {.f = f};
    ring_run(pool, condition, display_work, list_factors, &asked);
    return asked.found;
}

static void list_coefficients(ring *r, void *context)
{
    request *asked = context;
    arena *memory = expr_pool_arena(r->pool);
    const form *f = ring_solve_blocks(r, asked->f);
    const part_list parts = form_collect(r, f, ring_select(r, asked->variables));
    asked->found = (expr_list){0};
    LIST_EACH (const form_part, part, parts) {
        const expr *coefficient = form_expression(part->coefficient);
        LIST_PUSH(memory, asked->found, coefficient);
    }
    if (ring_has_stopped(r)) {
        asked->found.count = 0;
        LIST_PUSH(memory, asked->found, asked->f);
    }
}

expr_list algebra_coefficients(expr_pool *pool, const expr *condition, const expr *f, unsigned variables)
{
    request asked = {.f = f, .variables = variables};
    ring_run(pool, condition, display_work, list_coefficients, &asked);
    return asked.found;
}

typedef struct {
    const expr *const *items;
    int count;
    unsigned variables;
    bool with_pivots;
    linear_relations found;
} relations_request;

static void list_relations(ring *r, void *context)
{
    relations_request *asked = context;
    const form **items = ARENA_NEW(r->memory, const form *, asked->count);
    bool *is_unrelated = ARENA_NEW(r->memory, bool, asked->count);
    ring_relate_jacobi_in(r, asked->items, asked->count);
    if (!asked->with_pivots)
        ring_sample_relations(r, asked->items, asked->count, asked->variables, is_unrelated);
    for (int i = 0; i < asked->count; i++)
        items[i] = is_unrelated[i] ? NULL : ring_solve_blocks(r, asked->items[i]);
    asked->found =
        ring_relations(r, items, asked->count, ring_select(r, asked->variables), asked->with_pivots);
}

linear_relations algebra_relations(expr_pool *pool, const expr *condition, const expr *const *items,
                                   int count, unsigned variables)
{
    relations_request asked = {items, count, variables, false, {0}};
    ring_run(pool, condition, search_work, list_relations, &asked);
    return asked.found;
}

linear_relations algebra_relations_with_pivots(expr_pool *pool, const expr *condition,
                                               const expr *const *items, int count, unsigned variables)
{
    relations_request asked = {items, count, variables, true, {0}};
    ring_run(pool, condition, search_work, list_relations, &asked);
    return asked.found;
}
