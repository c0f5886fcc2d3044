/* Reduction by rules, and equations as rules. The rules form a triangular set, after Ritt and Wu, in an order
 * of the generators that is settled as the equations arrive. An equation becomes a rule for one of its
 * generators by dividing by the leading coefficient, under a proviso if that might vanish. A rule that the
 * new one displaces or simplifies goes back among the equations. */
#include "algebra/ring.h"

#include <stdlib.h>

enum { MAX_EQUATION_STEPS = 2000 };

/* The last generator whose rule applies to the numerator, or -1. */
static int reducible_generator(const ring *r, const form *f)
{
    slong *degrees = memory_allocate((size_t)r->capacity, sizeof *degrees);
    fmpq_mpoly_degrees_si(degrees, f->top, r->context);
    int index = r->count - 1;
    while (index >= 0 && (r->generators[index].degree == 0 || degrees[index] < r->generators[index].degree))
        index--;
    free(degrees);
    return index;
}

static bool is_factor_reduced(ring *r, int index)
{
    factor *each = &r->factors.items[index];
    if (each->reduced_version != r->rule_version && reducible_generator(r, each->value) < 0)
        each->reduced_version = r->rule_version;
    return each->reduced_version == r->rule_version;
}

static bool is_reduced(ring *r, const form *f)
{
    for (int i = 0; i < f->count; i++)
        if (!is_factor_reduced(r, f->below[i].factor))
            return false;
    return reducible_generator(r, f) < 0;
}

/* With f = (q g^n + s)/d and the rule g^n = a/b, this is (q a + s b)/(b d). */
static const form *apply_rule_once(ring *r, const form *f, const generator *g)
{
    form *quotient = form_new(r, f->count), *remainder = form_new(r, 0), *power = form_new(r, 0);
    fmpq_mpoly_pow_ui(power->top, g->self->top, (ulong)g->degree, r->context);
    fmpq_mpoly_divrem(quotient->top, remainder->top, f->top, form_finish(r, power)->top, r->context);
    for (; quotient->count < f->count; quotient->count++)
        quotient->below[quotient->count] = f->below[quotient->count];
    const form *high = form_mul_unreduced(r, form_finish(r, quotient), g->value);
    const form *low = form_finish(r, remainder);
    if (g->value->count)
        low = form_mul_unreduced(r, low, form_bottom(r, g->value));

    /* A product that is zero has dropped its denominator, and the rule's value then has none. */
    const form *over = form_is_zero(r, high) ? f : high;
    form *sum = form_new(r, over->count);
    fmpq_mpoly_add(sum->top, high->top, low->top, r->context);
    for (; sum->count < over->count; sum->count++)
        sum->below[sum->count] = over->below[sum->count];
    return form_finish(r, sum);
}

static const form *reduce_top(ring *r, const form *f)
{
    const int mark = r->forms.count;
    for (int index; !ring_has_stopped(r) && (index = reducible_generator(r, f)) >= 0;) {
        const generator *g = &r->generators[index];
        if (form_degree(r, f, index) / g->degree > RING_MAX_DEGREE)
            ring_fail(r, "a degree is too high");
        while (!ring_has_stopped(r) && form_degree(r, f, index) >= g->degree)
            f = ring_release(r, mark, apply_rule_once(r, f, g));
    }
    return f;
}

/* Factors of the denominator that are older than a rule are reduced and inverted again. */
static const form *reduce_bottom(ring *r, const form *f)
{
    form *rest = form_new(r, f->count);
    fmpq_mpoly_set(rest->top, f->top, r->context);
    const form *inverse = r->one;
    for (const factor_power *power = f->below; power < f->below + f->count; power++) {
        if (is_factor_reduced(r, power->factor))
            rest->below[rest->count++] = *power;
        else
            inverse =
                form_mul(r, inverse, form_pow(r, r->factors.items[power->factor].value, -power->exponent));
    }
    return form_mul(r, form_finish(r, rest), inverse);
}

const form *form_reduce(ring *r, const form *f)
{
    const bool has_rules = r->rule_version > 1;
    if (!has_rules || ring_has_stopped(r) || is_reduced(r, f))
        return f;
    const int mark = r->forms.count;
    f = form_cancel(r, reduce_top(r, f));
    return ring_release(r, mark, f->count ? reduce_bottom(r, f) : f);
}

void ring_set_rule(ring *r, generator *g, int degree, const form *value)
{
    g->degree = degree;
    g->value = value;
    r->version++;
    r->rule_version++;
}

const form *ring_rule_polynomial(ring *r, const generator *g)
{
    form *power = form_new(r, 0);
    fmpq_mpoly_pow_ui(power->top, g->self->top, (ulong)g->degree, r->context);
    const form *left = form_mul_unreduced(r, form_finish(r, power), form_bottom(r, g->value));
    return form_sub(r, left, form_top(r, g->value));
}

/* ---- Choosing the generator that an equation is solved for ---- */

static void mark_below(const ring *r, int index, bool *is_below)
{
    if (r->generators[index].degree == 0)
        return;
    bool *next = memory_allocate((size_t)r->capacity, sizeof *next);
    form_mark_generators(r, r->generators[index].value, next);
    for (int i = 0; i < r->count; i++)
        if (next[i] && i != index && !is_below[i]) {
            is_below[i] = true;
            mark_below(r, i, is_below);
        }
    free(next);
}

static int role_rank(const expr *meaning)
{
    static const unsigned roles[] = {HAS_STATE, HAS_TIME, HAS_AUXILIARY, HAS_DISCRETE, HAS_PARAMETER};
    int rank = 0;
    while (rank < COUNT_OF(roles) && !(meaning->content & roles[rank]))
        rank++;
    return rank;
}

static bool is_in_an_argument(const ring *r, int index)
{
    for (const generator *g = r->generators; g < r->generators + r->count; g++)
        if (g->arguments[0] && form_degree(r, g->arguments[0], index) > 0)
            return true;
    return false;
}

enum { COST_COUNT = 8 };

/* Costs are compared in order. */
static void rule_costs(ring *r, const form *polynomial, int index, slong *costs)
{
    const generator *g = &r->generators[index];
    const slong degree = form_degree(r, polynomial, index);
    const form *leading = form_coefficient(r, polynomial, index, degree);
    *costs++ = g->kind == GENERATOR_UNKNOWN;
    *costs++ = role_rank(g->meaning);
    *costs++ = !signs_within(form_sign(r, leading), SIGN_NONZERO);
    *costs++ = degree;
    *costs++ = g->kind != GENERATOR_SYMBOL;
    *costs++ = is_in_an_argument(r, index);
    *costs++ = form_length(r, leading) + fmpq_mpoly_total_degree_si(leading->top, r->context);
    *costs = -g->meaning->id;
}

static bool is_cheaper(const slong *a, const slong *b)
{
    int i = 0;
    while (i < COST_COUNT - 1 && a[i] == b[i])
        i++;
    return a[i] < b[i];
}

/* A generator that the rule of another one here leads to would close a cycle. */
static int choose_generator(ring *r, const form *polynomial)
{
    bool *is_here = ARENA_NEW(r->memory, bool, 2 * r->capacity), *is_below = is_here + r->capacity;
    form_mark_generators(r, polynomial, is_here);
    for (int i = 0; i < r->count; i++)
        if (is_here[i])
            mark_below(r, i, is_below);
    int best = -1;
    slong costs[2][COST_COUNT], *least = costs[0], *these = costs[1];
    for (int i = 0; i < r->count; i++) {
        if (!is_here[i] || is_below[i])
            continue;
        rule_costs(r, polynomial, i, these);
        if (best < 0 || is_cheaper(these, least)) {
            slong *spare = least;
            least = these;
            these = spare;
            best = i;
        }
    }
    return best;
}

/* ---- Equations ---- */

static void withdraw_rule(ring *r, generator *g, form_list *pending)
{
    const form *polynomial = ring_rule_polynomial(r, g);
    LIST_PUSH(r->memory, *pending, polynomial);
    ring_set_rule(r, g, 0, NULL);
}

static void install_rule(ring *r, const form *polynomial, form_list *pending)
{
    const int index = choose_generator(r, polynomial);
    if (index < 0 || ring_has_stopped(r))
        return;
    generator *g = &r->generators[index];
    const slong degree = form_degree(r, polynomial, index);
    const form *leading = form_coefficient(r, polynomial, index, degree);
    ring_provide_nonzero(r, leading);
    const form *value = form_sub(r, form_pow(r, g->self, degree), form_div(r, polynomial, leading));
    if (ring_has_stopped(r))
        return;
    if (g->degree)
        withdraw_rule(r, g, pending);
    ring_set_rule(r, g, (int)degree, value);
    g->is_imposed = true;
    for (generator *other = r->generators; other < r->generators + r->count; other++)
        if (other->degree > 1 && !is_reduced(r, other->value))
            withdraw_rule(r, other, pending);
    if (degree == 1)
        ring_learn(r, value, r->factors.items[g->factor].sign);
}

static bool terms_share_a_sign(const ring *r, const form *polynomial)
{
    sign_set signs = SIGN_NONE;
    for (slong t = 0; t < form_length(r, polynomial); t++)
        signs |= term_sign(r, polynomial, t);
    return !signs_are_open(signs);
}

/* Real terms of one sign add up to zero only if each is zero. */
static bool split_real_equation(ring *r, const form *equation, form_list *pending)
{
    const bool is_termwise = form_length(r, equation) > 1 && terms_share_a_sign(r, equation);
    for (slong t = 0; is_termwise && t < form_length(r, equation); t++) {
        const form *term = form_term(r, equation, t);
        LIST_PUSH(r->memory, *pending, term);
    }
    for (int i = 0; i < r->count && !is_termwise; i++) {
        const form *rest = form_beyond_square(r, equation, i);
        if (!rest || (form_sign(r, rest) & SIGN_NEGATIVE))
            continue;
        form *slope = form_new(r, 0);
        fmpq_mpoly_derivative(slope->top, equation->top, i, r->context);
        const form *root = form_finish(r, slope);
        LIST_PUSH(r->memory, *pending, root);
        LIST_PUSH(r->memory, *pending, rest);
        return true;
    }
    return is_termwise;
}

/* The product of the factors that can vanish, each once. */
static const form *essential_part(ring *r, const form *equation)
{
    const factorization parts = form_factor(r, form_top(r, equation));
    const form *product = r->one;
    LIST_EACH (const factor_power, power, parts.powers) {
        if (signs_within(factor_sign(r, power->factor), SIGN_NONZERO))
            continue;
        const form *value = r->factors.items[power->factor].value;
        if (product != r->one)
            ring_ask(r,
                     expr_compare(r->pool, EXPR_EQUAL, form_expression(r, value), expr_integer(r->pool, 0)),
                     NULL);
        product = form_mul_unreduced(r, product, value);
    }
    return product;
}

void ring_impose(ring *r, const form *zero)
{
    form_list pending = {0};
    LIST_PUSH(r->memory, pending, zero);
    for (int step = 0; step < pending.count && !ring_has_stopped(r); step++) {
        if (step == MAX_EQUATION_STEPS)
            ring_fail(r, "the equations do not settle");
        const form *equation = form_reduce(r, pending.items[step]);
        if (form_is_zero(r, equation))
            continue;
        equation = essential_part(r, equation);
        if (equation == r->one) {
            ring_set_empty(r);
        } else if (!split_real_equation(r, equation, &pending)) {
            install_rule(r, equation, &pending);
        }
    }
}
