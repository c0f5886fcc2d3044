/* Poisson brackets by differentiating normal forms, which is cheaper for large functions than normalizing
 * the derivatives of their expressions. It needs forms that equal their functions on an open set, so it is
 * kept to meromorphic functions, each defined at some point, in a ring that assumes nothing. There every
 * identity holds on a dense open set, and so wherever the bracket is defined. All else goes to judge_zero,
 * and so does division by a sum, which normalize.c handles better. */
#include "prove/judge/kernel.h"

#include <stdlib.h>

struct bracket_cache {
    ring *ring;
    int capacity;
    expr_map is_meromorphic; /* functions, to 0 or 1 */
    expr_map partials;       /* functions, to maps from symbols to forms */
    LIST(expr_map *) maps;
};

static void forget_ring(struct bracket_cache *cache)
{
    LIST_EACH (expr_map *, map, cache->maps)
        expr_map_clear(*map);
    cache->maps.count = 0;
    expr_map_clear(&cache->partials);
    ring_destroy(cache->ring);
    cache->ring = NULL;
}

void bracket_cache_destroy(struct bracket_cache *cache)
{
    if (cache) {
        forget_ring(cache);
        expr_map_clear(&cache->is_meromorphic);
    }
}

static bool is_meromorphic_node(const expr *node)
{
    if (node->kind == EXPR_POWER)
        return is_arithmetic(node) ||
               (expr_is_integer(node->operands[1]) && node->operands[0]->kind == EXPR_SYMBOL);
    if (node->kind == EXPR_CALL)
        return node->call == CALL_EXP || (node->call >= CALL_SIN && node->call <= CALL_TAN) ||
               (node->call >= CALL_SINH && node->call <= CALL_TANH);
    return node->kind >= EXPR_NUMBER && node->kind <= EXPR_PRODUCT;
}

static bool is_defined_somewhere(domain *where, const expr *f)
{
    point *at = NULL;
    for (int i = 0; i < FIRST_POINTS && (at = domain_search(where, i, FIRST_PATIENCE)); i++)
        if (enclosure_is_finite(evaluator_run(point_numbers(at, 0), f)))
            return true;
    return false;
}

static bool is_meromorphic(domain *where, const expr *f)
{
    int answer = expr_map_get_index(&where->brackets->is_meromorphic, f);
    if (answer < 0) {
        arena *scratch = arena_create();
        const expr_list nodes = expr_nodes(scratch, &f, 1);
        answer = true;
        LIST_EACH (const expr *, node, nodes)
            answer &= is_meromorphic_node(*node);
        arena_destroy(scratch);
        answer = answer && is_defined_somewhere(where, f);
        expr_map_put_index(&where->brackets->is_meromorphic, f, answer);
    }
    return answer;
}

/* By the chain rule through each generator's meaning. */
static const form *differentiate_polynomial(domain *where, const form *polynomial, const expr *symbol)
{
    ring *r = where->brackets->ring;
    const form *sum = r->zero;
    bool *is_here = ARENA_NEW(r->memory, bool, r->capacity);
    form_mark_generators(r, polynomial, is_here);
    for (int i = 0; i < r->capacity; i++) {
        const form *inner =
            is_here[i] ? ring_convert(r, domain_slope(where, r->generators[i].meaning, symbol)) : r->zero;
        if (form_is_zero(r, inner) || ring_has_stopped(r))
            continue;
        const int mark = r->forms.count;
        form *outer = form_new(r, 0);
        fmpq_mpoly_derivative(outer->top, polynomial->top, i, r->context);
        sum = ring_release(r, mark, form_add(r, sum, form_mul(r, form_finish(r, outer), inner)));
    }
    return sum;
}

/* (n/d)' = (n' - n d'/d)/d, where d'/d is a sum over the factors. */
static const form *differentiate(domain *where, const form *f, const expr *symbol)
{
    ring *r = where->brackets->ring;
    const form *top = form_top(r, f), *growth = r->zero;
    for (int i = 0; i < f->count; i++) {
        const form *base = r->factors.items[f->below[i].factor].value;
        const form *slope = differentiate_polynomial(where, base, symbol);
        growth = form_add(r, growth,
                          form_mul(r, form_ratio(r, f->below[i].exponent, 1), form_div(r, slope, base)));
    }
    const form *slope = differentiate_polynomial(where, top, symbol);
    const int mark = r->forms.count;
    return ring_release(r, mark,
                        form_mul(r, form_sub(r, slope, form_mul(r, top, growth)), form_inverse_bottom(r, f)));
}

static const form *partial(domain *where, const expr *f, const expr *symbol)
{
    struct bracket_cache *cache = where->brackets;
    expr_map *by_symbol = expr_map_get(&cache->partials, f);
    if (!by_symbol) {
        by_symbol = ARENA_NEW(where->memory, expr_map, 1);
        expr_map_put(&cache->partials, f, by_symbol);
        LIST_PUSH(where->memory, cache->maps, by_symbol);
        ring_normalize(cache->ring, f);
    }
    const form *slope = expr_map_get(by_symbol, symbol);
    if (!slope) {
        slope = differentiate(where, ring_convert(cache->ring, f), symbol);
        expr_map_put(by_symbol, symbol, slope);
    }
    return slope;
}

static bool bracket_vanishes(domain *where, const expr *f, const expr *g, const bracket_pair *pairs,
                             int count)
{
    ring *r = where->brackets->ring;
    const form **left = memory_allocate(4 * (size_t)count + 1, sizeof *left), **right = left + 2 * count;
    for (int k = 0; k < count; k++) {
        left[2 * k] = partial(where, f, pairs[k].a);
        right[2 * k] = partial(where, g, pairs[k].b);
        left[2 * k + 1] = partial(where, f, pairs[k].b);
        right[2 * k + 1] = partial(where, g, pairs[k].a);
        ring_convert(r, pairs[k].value);
    }
    const int mark = r->forms.count;
    for (int k = 0; k < count && !ring_has_stopped(r); k++) {
        const form *value = expr_map_get(&r->converted, pairs[k].value);
        right[2 * k] = form_mul(r, right[2 * k], value);
        right[2 * k + 1] = form_mul(r, right[2 * k + 1], form_neg(r, value));
    }
    const bool vanishes = form_is_zero(r, form_dot(r, left, right, 2 * count));
    ring_release(r, mark, NULL);
    free(left);
    return vanishes && !ring_has_stopped(r) && r->provisos.count == 0;
}

static bool proves_by_forms(domain *where, const expr *f, const expr *g, const bracket_pair *pairs, int count)
{
    if (!where->brackets) {
        where->brackets = ARENA_NEW(where->memory, struct bracket_cache, 1);
        where->brackets->capacity = RING_FIRST_CAPACITY;
    }
    struct bracket_cache *cache = where->brackets;
    bool again = is_meromorphic(where, f) && is_meromorphic(where, g), vanishes = false;
    for (int k = 0; k < count && again; k++)
        again = is_meromorphic(where, pairs[k].value);
    while (again) {
        if (!cache->ring)
            cache->ring = ring_create(where->pool, cache->capacity, proof_work);
        cache->ring->work_left = proof_work;
        vanishes = bracket_vanishes(where, f, g, pairs, count);
        again = ring_wants_more_room(cache->ring, &cache->capacity);
        if (ring_has_stopped(cache->ring))
            forget_ring(cache);
    }
    return vanishes;
}

static const expr *bracket_expression(domain *where, const expr *f, const expr *g, const bracket_pair *pairs,
                                      int count)
{
    expr_pool *pool = where->pool;
    expr_list symbols = {0};
    for (int k = 0; k < 2 * count; k++) {
        const expr *symbol = k < count ? pairs[k].a : pairs[k - count].b;
        if (!list_contains(symbols, symbol))
            LIST_PUSH(where->memory, symbols, symbol);
    }
    domain_learn_gradient(where, f, symbols);
    domain_learn_gradient(where, g, symbols);
    const expr **terms = ARENA_NEW(where->memory, const expr *, count);
    for (int k = 0; k < count; k++) {
        const expr *a = pairs[k].a, *b = pairs[k].b;
        const expr *forward = expr_mul(pool, domain_slope(where, f, a), domain_slope(where, g, b));
        const expr *backward = expr_mul(pool, domain_slope(where, f, b), domain_slope(where, g, a));
        terms[k] = expr_mul(pool, pairs[k].value, expr_sub(pool, forward, backward));
    }
    return expr_sum(pool, terms, count);
}

judgement judge_bracket(domain *where, const expr *f, const expr *g, const bracket_pair *pairs, int count)
{
    const expr *bracket = bracket_expression(where, f, g, pairs, count);
    if (!expr_is_zero(bracket) && !domain_first_witness(where, bracket) &&
        proves_by_forms(where, f, g, pairs, count))
        return judgement_of_proof(where, &(proof){.is_proved = true});
    return judge_zero(where, bracket);
}
