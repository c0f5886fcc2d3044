/* coeff(f, z, k). Each node of f that reads z is expanded into a Laurent polynomial: a polynomial in z and
 * 1/z. Nothing else is multiplied out, so the coefficients share their parts as f did. */
#include "algebra/algebra.h"
#include "model/lower/lower.h"

#include <stdlib.h>

typedef struct {
    long lowest; /* the power of z that the first term has */
    int count;
    const expr *terms[];
} laurent;

typedef struct {
    lowering *l;
    span where;
    const expr *z;
    arena *scratch;
    expr_map expanded; /* each node that reads z, to its polynomial or to NOT_POLYNOMIAL */
} expansion;

static const laurent NOT_POLYNOMIAL = {0};

/* Each of these gives NULL past a limit, and for what is no polynomial. */

static laurent *laurent_create(expansion *work, long lowest, long count)
{
    if (labs(lowest) > LIMIT_EXPONENT || labs(lowest + count - 1) > LIMIT_EXPONENT)
        exceed(work->l, work->where, "this has an exponent that is larger than", LIMIT_EXPONENT);
    if (!spend(work->l, work->where, count))
        return NULL;
    laurent *made = arena_allocate(work->scratch, 1, sizeof *made + (size_t)count * sizeof *made->terms);
    made->lowest = lowest;
    made->count = (int)count;
    return made;
}

static const laurent *monomial(expansion *work, const expr *coefficient, long power)
{
    laurent *made = laurent_create(work, power, 1);
    if (made)
        made->terms[0] = checked(work->l, work->where, coefficient);
    return made && made->terms[0] ? made : NULL;
}

static const laurent *polynomial_of(expansion *work, const expr *f)
{
    const laurent *found = expr_map_get(&work->expanded, f);
    return !found ? monomial(work, f, 0) : found == &NOT_POLYNOMIAL ? NULL : found;
}

static const expr *coefficient_of(const expansion *work, const laurent *p, long power)
{
    const long place = power - p->lowest;
    return place >= 0 && place < p->count ? p->terms[place] : expr_integer(work->l->pool, 0);
}

static const laurent *multiply(expansion *work, const laurent *a, const laurent *b)
{
    enum { STEPS_PER_PAIR = 4 };
    laurent *product = a && b ? laurent_create(work, a->lowest + b->lowest, a->count + b->count - 1) : NULL;
    if (!product || !spend(work->l, work->where, STEPS_PER_PAIR * (long)a->count * b->count))
        return NULL;
    const expr **reversed = ARENA_NEW(work->scratch, const expr *, b->count);
    for (int i = 0; i < b->count; i++)
        reversed[i] = b->terms[b->count - 1 - i];
    for (int k = 0; k < product->count; k++) {
        const int first = k < b->count ? 0 : k - b->count + 1, last = k < a->count ? k : a->count - 1;
        product->terms[k] = sum_of_products(work->l, work->where, a->terms + first,
                                            reversed + b->count - 1 - k + first, last - first + 1);
        if (!product->terms[k])
            return NULL;
    }
    return product;
}

static const laurent *power_of(expansion *work, const laurent *base, long exponent)
{
    if (!base || exponent == 1)
        return base;
    if (base->count == 1)
        return monomial(work, expr_powi(work->l->pool, base->terms[0], exponent), base->lowest * exponent);
    if (exponent < 1)
        return NULL;
    const laurent *root = power_of(work, base, exponent / 2), *square = multiply(work, root, root);
    return exponent % 2 ? multiply(work, square, base) : square;
}

/* A sum, or an `if`, is linear in its operands from `first` on, so it acts on each power alone. */
static const laurent *expand_linear(expansion *work, const expr *f, int first)
{
    const laurent **parts = ARENA_NEW(work->scratch, const laurent *, f->count);
    long lowest = LIMIT_EXPONENT, end = -LIMIT_EXPONENT;
    for (int i = first; i < f->count; i++) {
        if (!(parts[i] = polynomial_of(work, f->operands[i])))
            return NULL;
        lowest = parts[i]->lowest < lowest ? parts[i]->lowest : lowest;
        end = parts[i]->lowest + parts[i]->count > end ? parts[i]->lowest + parts[i]->count : end;
    }
    laurent *result = laurent_create(work, lowest, end - lowest);
    const expr **operands = arena_copy(work->scratch, f->operands, (size_t)f->count, sizeof *operands);
    for (int k = 0; result && k < result->count; k++) {
        for (int i = first; i < f->count; i++)
            operands[i] = coefficient_of(work, parts[i], lowest + k);
        result->terms[k] = checked(work->l, work->where, expr_rebuild(work->l->pool, f, operands));
        if (!result->terms[k] || !spend(work->l, work->where, f->count))
            return NULL;
    }
    return result;
}

static const laurent *expand_node(expansion *work, const expr *f)
{
    long exponent;
    if (f == work->z)
        return monomial(work, expr_integer(work->l->pool, 1), 1);
    if (f->kind == EXPR_SUM || (f->kind == EXPR_IF && !expr_map_get(&work->expanded, f->operands[0])))
        return expand_linear(work, f, f->kind == EXPR_IF);
    if (f->kind == EXPR_POWER && expr_get_long(f->operands[1], &exponent))
        return power_of(work, polynomial_of(work, f->operands[0]), exponent);
    if (f->kind != EXPR_PRODUCT)
        return NULL;
    const laurent *product = polynomial_of(work, f->operands[0]);
    for (int i = 1; product && i < f->count; i++)
        product = multiply(work, product, polynomial_of(work, f->operands[i]));
    return product;
}

static bool reads_z(const expansion *work, const expr *f)
{
    for (int i = 0; i < f->count; i++)
        if (expr_map_get(&work->expanded, f->operands[i]))
            return true;
    return f == work->z || (f->kind == EXPR_FUNCTION && expr_contains(f->function->body, work->z));
}

static const laurent *expand(expansion *work, const expr *f)
{
    if (!pay_for(work->l, work->where, f))
        return NULL;
    arena *walk = arena_create();
    const expr_list nodes = expr_nodes(walk, &f, 1);
    LIST_EACH (const expr *, each, nodes) {
        if (expr_map_get(&work->expanded, *each) || !reads_z(work, *each))
            continue;
        const laurent *found = expand_node(work, *each);
        expr_map_put(&work->expanded, *each, found ? found : &NOT_POLYNOMIAL);
    }
    arena_destroy(walk);
    return polynomial_of(work, f);
}

/* A denominator may cancel only once the terms are brought together, as in (z - a)*(1 + 1/(z - a)). */
static const expr *find_coefficient(expansion *work, const expr *f, long power)
{
    lowering *l = work->l;
    const laurent *found = expand(work, f);
    if (!found && !l->has_halted) {
        const expr *reduced = algebra_simplify(l->pool, NULL, f);
        found = expand(work, reduced);
        found = found && is_plainly_zero(l, expr_sub(l->pool, f, reduced)) ? found : NULL;
    }
    if (!found)
        return fail(l, work->where, "coeff() needs a polynomial in %s and 1/%s", work->z->symbol->name,
                    work->z->symbol->name);
    return coefficient_of(work, found, power);
}

/* A coefficient does not depend on z, and neither does its domain. Of a divisor c z^k, c is left. */
static void require_without_z(expansion *work, const expr *defined)
{
    lowering *l = work->l;
    const expr_list conditions = expr_conjuncts(work->scratch, defined);
    LIST_EACH (const expr *, each, conditions) {
        const expr *const *sides = (*each)->operands;
        if (!pay_for(l, work->where, *each) || !expr_contains(*each, work->z)) {
            require(l, *each);
        } else if ((*each)->kind == EXPR_NOT_EQUAL && expr_is_zero(sides[1])) {
            const laurent *divisor = expand(work, sides[0]);
            if (divisor && divisor->count == 1)
                require(l, expr_compare(l->pool, EXPR_NOT_EQUAL, divisor->terms[0], sides[1]));
        }
    }
}

static const expr *lower_indeterminate(lowering *l, const node *written)
{
    const expr *z = as_number(l, lower_variables(l, written, "coeff()"), written->where);
    if (z && z->content != HAS_PARAMETER)
        return fail(l, written->where, "coeff() takes the powers of a parameter, and this is none");
    return z;
}

const shaped *lower_coeff(lowering *l, const node *call)
{
    const int first = l->conditions.count, context = l->context;
    /* In an output, a large det() would be a quotient and no polynomial. */
    l->context = context == CONTEXT_OUTPUT ? CONTEXT_PLAIN : context;
    const shaped *f = lower_shaped(l, call->first->next);
    l->context = context;
    const expr *defined = take_conditions(l, first), *z = lower_indeterminate(l, call->first->next->next);
    long power;
    if (!lower_whole_number(l, call->last, "the power in coeff()", &power) || !f || !z)
        return NULL;
    for (int i = 0; i < f->count; i++)
        require_known(l, f->entries[i]);
    require_known(l, defined);
    expansion work = {l, call->first->next->where, z, .scratch = arena_create()};
    shaped *result = shaped_create(l, call->where, f->shape);
    for (int i = 0; result && i < f->count; i++)
        if (!(result->entries[i] = find_coefficient(&work, f->entries[i], power)))
            result = NULL;
    require_without_z(&work, defined);
    expr_map_clear(&work.expanded);
    arena_destroy(work.scratch);
    return result;
}
