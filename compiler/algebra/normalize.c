/* Normal forms of whole formulas. Over a common denominator, a sum over pairs of particles is vast even if it
 * comes to zero. So where there are many denominators, the formula is first expanded with a generator for the
 * inverse of each, and most terms cancel as they stand. What is left is split by the generators that no
 * denominator holds, and each part is added up among the terms whose denominators share the same generators.
 */
#include "algebra/ring.h"

#include <string.h>

enum { MANY_DENOMINATORS = 3 };

bool is_arithmetic(const expr *node)
{
    long exponent = 0;
    return node->kind == EXPR_SUM || node->kind == EXPR_PRODUCT ||
           (node->kind == EXPR_POWER && expr_get_long(node->operands[1], &exponent) && exponent > 0);
}

/* Converts all that lies below the arithmetic, and notes the denominators that are not generators. */
static void convert_leaves(ring *r, const expr *node, expr_map *seen, form_list *denominators)
{
    if (expr_map_get(seen, node) || ring_has_stopped(r))
        return;
    expr_map_put(seen, node, node);
    for (int i = 0; is_arithmetic(node) && i < node->count; i++)
        convert_leaves(r, node->operands[i], seen, denominators);
    const form *leaf = is_arithmetic(node) ? r->one : ring_convert(r, node);
    for (int i = 0; i < leaf->count && denominators->count < MANY_DENOMINATORS; i++) {
        const factor *below = &r->factors.items[leaf->below[i].factor];
        bool is_new = below->generator < 0;
        LIST_EACH (const form *, old, *denominators)
            is_new &= *old != below->value;
        if (is_new)
            LIST_PUSH(r->memory, *denominators, below->value);
    }
}

static const form *inverse_generator(ring *r, int index)
{
    const form *value = r->factors.items[index].value;
    for (const generator *g = r->generators; g < r->generators + r->count; g++)
        if (g->kind == GENERATOR_INVERSE && g->arguments[0] == value)
            return g->self;
    generator *g =
        ring_add_generator(r, GENERATOR_INVERSE, expr_powi(r->pool, form_expression(r, value), -1), SIGN_ANY);
    if (!g)
        return r->one;
    g->arguments[0] = value;
    g->order = index;
    return g->self;
}

static const form *defer_division(ring *r, const form *f)
{
    const form *product = form_top(r, f);
    for (int i = 0; i < f->count; i++)
        product =
            form_mul(r, product, form_pow(r, inverse_generator(r, f->below[i].factor), f->below[i].exponent));
    return product;
}

static const form *expand(ring *r, const expr *node)
{
    const form *value = ring_has_stopped(r) ? r->one : expr_map_get(&r->expanded, node);
    if (value)
        return value;
    if (is_arithmetic(node)) {
        const form **u = ARENA_NEW(r->memory, const form *, node->count);
        for (int i = 0; i < node->count; i++)
            u[i] = expand(r, node->operands[i]);
        value = node->kind == EXPR_SUM ? form_sum(r, u, node->count)
                : node->kind == EXPR_PRODUCT
                    ? form_product(r, u, node->count)
                    : form_pow(r, u[0], fmpz_get_si(fmpq_numref(&node->operands[1]->number)));
    } else {
        value = defer_division(r, ring_convert(r, node));
    }
    expr_map_put(&r->expanded, node, value);
    return value;
}

/* ---- Dividing at last ---- */

typedef struct {
    bool *support; /* the generators in its terms' denominators */
    int size;
    form_list terms;
} group;

typedef LIST(group) group_list;

static void add_to_group(ring *r, group_list *groups, const form *term)
{
    group own = {.support = ARENA_NEW(r->memory, bool, r->count)};
    for (int i = 0; i < term->count; i++)
        form_mark_generators(r, r->factors.items[term->below[i].factor].value, own.support);
    int place = 0;
    while (place < groups->count && memcmp(groups->items[place].support, own.support, (size_t)r->count) != 0)
        place++;
    for (int i = 0; i < r->count; i++)
        own.size += own.support[i];
    if (place == groups->count)
        LIST_PUSH(r->memory, *groups, own);
    LIST_PUSH(r->memory, groups->items[place].terms, term);
}

/* The widest group goes first, since its sum may lose denominators and so join a narrower one. */
static const form *add_by_groups(ring *r, group_list groups)
{
    form_list sums = {0};
    while (groups.count && !ring_has_stopped(r)) {
        int widest = 0;
        for (int i = 1; i < groups.count; i++)
            widest = groups.items[i].size > groups.items[widest].size ? i : widest;
        const group taken = groups.items[widest];
        groups.items[widest] = groups.items[--groups.count];
        const form *sum = form_sum(r, taken.terms.items, taken.terms.count);
        if (taken.terms.count == 1)
            LIST_PUSH(r->memory, sums, sum);
        else if (!form_is_zero(r, sum))
            add_to_group(r, &groups, sum);
    }
    return form_sum(r, sums.items, sums.count);
}

static const form *divide_part(ring *r, const form *part, const bool *is_inverse)
{
    const int mark = r->forms.count;
    const part_list terms = form_collect(r, part, is_inverse);
    slong *exponents = ARENA_NEW(r->memory, slong, r->capacity);
    group_list groups = {0};
    for (int k = 0; k < terms.count && !ring_has_stopped(r); k++) {
        fmpq_mpoly_get_term_exp_si(exponents, terms.items[k].monomial->top, 0, r->context);
        form *term = form_new(r, r->count);
        fmpq_mpoly_set(term->top, terms.items[k].coefficient->top, r->context);
        for (int i = 0; i < r->count; i++) {
            if (!exponents[i])
                continue;
            const factor_power power = {r->generators[i].order, (int)exponents[i]};
            int place = term->count++;
            for (; place > 0 && term->below[place - 1].factor > power.factor; place--)
                term->below[place] = term->below[place - 1];
            term->below[place] = power;
        }
        add_to_group(r, &groups, form_reduce(r, form_cancel(r, form_finish(r, term))));
    }
    return ring_release(r, mark, add_by_groups(r, groups));
}

static const form *divide(ring *r, const form *expanded)
{
    bool *is_inverse = ARENA_NEW(r->memory, bool, 2 * r->capacity), *is_free = is_inverse + r->capacity;
    for (int i = 0; i < r->count; i++)
        if ((is_inverse[i] = r->generators[i].kind == GENERATOR_INVERSE))
            form_mark_generators(r, r->generators[i].arguments[0], is_free);
    for (int i = 0; i < r->count; i++)
        is_free[i] = !is_free[i] && !is_inverse[i];
    const int mark = r->forms.count;
    const part_list parts = form_collect(r, expanded, is_free);
    form_list sums = {0};
    LIST_EACH (const form_part, part, parts) {
        const form *sum = form_mul(r, part->monomial, divide_part(r, part->coefficient, is_inverse));
        LIST_PUSH(r->memory, sums, sum);
    }
    return ring_release(r, mark,
                        form_mul(r, form_sum(r, sums.items, sums.count), form_inverse_bottom(r, expanded)));
}

/* ---- The whole formula ---- */

/* Angles that occur alone make the better basis: x - y has two terms in x and y, but along a chain of
 * differences each further link would double them. */
static void convert_plain_angles(ring *r, const expr *const *roots, int count)
{
    arena *scratch = arena_create();
    const expr_list nodes = expr_nodes(scratch, roots, count);
    LIST_EACH (const expr *, node, nodes)
        if ((*node)->kind == EXPR_CALL && ((*node)->call == CALL_SIN || (*node)->call == CALL_COS) &&
            (*node)->operands[0]->kind == EXPR_SYMBOL)
            ring_convert(r, *node);
    arena_destroy(scratch);
}

static int count_replaced(const ring *r)
{
    int count = 0;
    for (int i = 0; i < r->count; i++)
        count += r->generators[i].is_replaced;
    return count;
}

void ring_forget_forms(ring *r)
{
    expr_map_clear(&r->converted);
    expr_map_clear(&r->expanded);
}

bool ring_convert_leaves(ring *r, const expr *const *roots, int count)
{
    convert_plain_angles(r, roots, count);
    form_list denominators = {0};

    /* In a finer basis radicands may have become squares, so they are converted again. */
    for (int pass = 0, replaced = -1; pass < 2 && replaced != count_replaced(r); pass++) {
        if (pass)
            ring_forget_forms(r);
        replaced = count_replaced(r);
        expr_map seen = {0};
        for (int i = 0; i < count; i++)
            convert_leaves(r, roots[i], &seen, &denominators);
        expr_map_clear(&seen);
    }
    return denominators.count == MANY_DENOMINATORS;
}

const form *ring_normalize(ring *r, const expr *f)
{
    if (!ring_convert_leaves(r, &f, 1) || !is_arithmetic(f))
        return ring_convert(r, f);
    return divide(r, form_reduce(r, expand(r, f)));
}
