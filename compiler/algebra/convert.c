/* From expressions to forms. The ring speaks only of points where what it converts is defined, so it learns
 * here that divisors are not zero and radicands not negative. For that reason a branch is entered only if it
 * is known to be taken. A function with no rules of its own becomes an opaque generator. */
#include "algebra/ring.h"

#include <stdlib.h>
#include <string.h>

static const form *half_of(ring *r, const form *f)
{
    return form_mul(r, f, form_ratio(r, 1, 2));
}

static const form *convert_atom(ring *r, const expr *node, generator_kind kind)
{
    const generator *g = expr_map_get(&r->atoms, node);
    if (!g && (g = ring_add_generator(r, kind, node, SIGN_ANY)))
        expr_map_put(&r->atoms, node, g);
    return g ? g->self : r->one;
}

static bool is_same_function(const expr *a, const expr *b)
{
    if (a->kind != b->kind || a->kind == EXPR_IF)
        return false;
    if (a->kind == EXPR_FUNCTION)
        return a->function == b->function && !memcmp(a->orders, b->orders, sizeof a->orders);
    return a->kind == EXPR_POWER || a->call == b->call;
}

/* `u` holds the forms of the node's operands. */
static const form *convert_opaque(ring *r, const expr *node, const form *const *u)
{
    for (const generator *g = r->generators; g < r->generators + r->count; g++) {
        bool is_same = g->kind == GENERATOR_OPAQUE && g->origin && is_same_function(g->origin, node);
        for (int i = 0; is_same && i < node->count; i++)
            is_same = form_equal(r, g->arguments[i], u[i]);
        if (is_same)
            return g->self;
    }
    const expr *operands[FUNCTION_MAX_ARITY];
    for (int i = 0; i < node->count; i++)
        operands[i] = form_expression(r, u[i]);
    generator *g = ring_add_generator(r, GENERATOR_OPAQUE, expr_rebuild(r->pool, node, operands), SIGN_ANY);
    if (!g)
        return r->one;
    g->origin = node;
    memcpy(g->arguments, u, (size_t)node->count * sizeof *u);
    return g->self;
}

/* cn^2 = 1 - sn^2 and dn^2 = 1 - m sn^2. */
static const form *convert_jacobi(ring *r, const expr *node, const form *const *u)
{
    const form *sn = ring_convert(r, expr_call(r->pool, CALL_SN, node->operands));
    const form *value = convert_opaque(r, node, u), *square = form_mul(r, sn, sn);
    if (node->kind == EXPR_CALL && node->call == CALL_DN)
        square = form_mul(r, square, u[1]);
    ring_impose(r, form_sub(r, form_add(r, form_mul(r, value, value), square), r->one));
    return value;
}

static const form *divide(ring *r, const form *a, const form *b)
{
    ring_learn(r, b, SIGN_NONZERO);
    return form_div(r, a, b);
}

static const form *absolute(ring *r, const form *f)
{
    return form_mul(r, form_unit_sign(r, f), f);
}

static const form *logarithm(ring *r, const form *f)
{
    ring_learn(r, f, SIGN_POSITIVE);
    return form_log(r, f);
}

static const form *convert_hyperbolic(ring *r, builtin call, const form *u)
{
    if (call == CALL_TANH) {
        const form *rise = form_exp(r, form_add(r, u, u));
        return form_div(r, form_sub(r, rise, r->one), form_add(r, rise, r->one));
    }
    const form *rise = form_exp(r, u), *fall = form_invert(r, rise);
    return half_of(r, call == CALL_SINH ? form_sub(r, rise, fall) : form_add(r, rise, fall));
}

static const form *convert_inverse(ring *r, builtin call, const form *u)
{
    const form *above = form_add(r, r->one, u), *below = form_sub(r, r->one, u);
    if (call == CALL_ASINH)
        return logarithm(r, form_add(r, u, form_sqrt(r, form_add(r, form_mul(r, u, u), r->one))));
    if (call == CALL_ACOSH) {
        ring_learn(r, below, SIGN_NONPOSITIVE);
        return logarithm(r, form_add(r, u, form_sqrt(r, form_neg(r, form_mul(r, above, below)))));
    }
    if (call == CALL_ATANH) {
        const form *first = logarithm(r, above);
        return half_of(r, form_sub(r, first, logarithm(r, below)));
    }
    ring_learn(r, above, SIGN_NONNEGATIVE);
    ring_learn(r, below, SIGN_NONNEGATIVE);
    const form *other = form_sqrt(r, form_mul(r, above, below));
    return call == CALL_ASIN ? form_atan2(r, u, other) : form_atan2(r, other, u);
}

static const form *convert_kink(ring *r, const expr *node, const form *const *u)
{
    if (node->call == CALL_MIN || node->call == CALL_MAX) {
        const form *sum = form_add(r, u[0], u[1]), *gap = absolute(r, form_sub(r, u[0], u[1]));
        return half_of(r, node->call == CALL_MAX ? form_add(r, sum, gap) : form_sub(r, sum, gap));
    }
    if (ring_sign(r, node->operands[0]) == SIGN_ZERO)
        return r->zero;
    if (node->call == CALL_SIGN)
        ring_provide_nonzero(r, u[0]);
    return node->call == CALL_SIGN ? form_unit_sign(r, u[0])
                                   : (node->call == CALL_ABS ? absolute : form_cube_root)(r, u[0]);
}

static const form *convert_call(ring *r, const expr *node, const form *const *u)
{
    switch (node->call) {
    case CALL_EXP:
        return form_exp(r, u[0]);
    case CALL_LOG:
        return logarithm(r, u[0]);
    case CALL_SIN:
        return form_rotation(r, u[0]).sin;
    case CALL_COS:
        return form_rotation(r, u[0]).cos;
    case CALL_TAN: {
        const rotation turn = form_rotation(r, u[0]);
        return divide(r, turn.sin, turn.cos);
    }
    case CALL_SINH:
    case CALL_COSH:
    case CALL_TANH:
        return convert_hyperbolic(r, node->call, u[0]);
    case CALL_ATAN:
    case CALL_ATAN2:
        return form_atan2(r, u[0], node->call == CALL_ATAN ? r->one : u[1]);
    case CALL_ASIN:
    case CALL_ACOS:
    case CALL_ASINH:
    case CALL_ACOSH:
    case CALL_ATANH:
        return convert_inverse(r, node->call, u[0]);
    case CALL_ABS:
    case CALL_SIGN:
    case CALL_MIN:
    case CALL_MAX:
    case CALL_CBRT:
        return convert_kink(r, node, u);
    case CALL_CN:
    case CALL_DN:
        return convert_jacobi(r, node, u);
    default:
        return convert_opaque(r, node, u);
    }
}

static const form *convert_power(ring *r, const expr *node, const form *const *u)
{
    const expr *exponent = node->operands[1];
    if (exponent->kind != EXPR_NUMBER)
        return form_exp(r, form_mul(r, u[1], logarithm(r, u[0])));
    const fmpz *times = fmpq_numref(&exponent->number), *order = fmpq_denref(&exponent->number);
    if (!fmpz_fits_si(times) || fmpz_cmp_si(order, RING_MAX_DEGREE) > 0)
        return convert_opaque(r, node, u);
    if (fmpz_sgn(times) < 0)
        ring_learn(r, u[0], SIGN_NONZERO);
    if (fmpz_is_one(order))
        return form_pow(r, u[0], fmpz_get_si(times));
    ring_learn_structure(r, node->operands[0]);
    ring_learn(r, u[0], SIGN_NONNEGATIVE);
    return form_radical(r, u[0], fmpz_get_si(times), fmpz_get_si(order));
}

static bool is_always_defined(const expr *node)
{
    if (node->kind != EXPR_CALL)
        return node->kind == EXPR_FUNCTION;
    return node->call == CALL_EXP || node->call == CALL_SIN || node->call == CALL_COS ||
           node->call == CALL_SINH || node->call == CALL_COSH || node->call == CALL_TANH;
}

static const form *convert_application(ring *r, const expr *node)
{
    const form *u[FUNCTION_MAX_ARITY];
    for (int i = 0; i < FUNCTION_MAX_ARITY; i++)
        u[i] = i < node->count ? ring_convert(r, node->operands[i]) : r->one;
    const int version = r->version;
    const form *value = node->kind == EXPR_POWER  ? convert_power(r, node, u)
                        : node->kind == EXPR_CALL ? convert_call(r, node, u)
                                                  : convert_opaque(r, node, u);
    r->is_narrowed |= r->version != version && !is_always_defined(node);
    return value;
}

static const form *convert_branch(ring *r, const expr *node)
{
    const expr *open = NULL;
    const truth answer = ring_decide(r, node->operands[0], &open);
    if (answer != TRUTH_UNKNOWN)
        return ring_convert(r, node->operands[answer == TRUTH_HOLDS ? 1 : 2]);
    const form *value = convert_atom(r, node, GENERATOR_OPAQUE);
    ring_ask(r, open, expr_map_get(&r->atoms, node));
    r->is_narrowed = true;
    return value;
}

/* The operands have been converted, so that this is only arithmetic. */
static const form *multiply_out(ring *r, const expr *product)
{
    const form **factors = memory_allocate((size_t)product->count, sizeof *factors);
    for (int i = 0; i < product->count; i++)
        factors[i] = expr_map_get(&r->converted, product->operands[i]);
    const form *value = form_product(r, factors, product->count);
    free(factors);
    return value;
}

static void convert_operands(ring *r, const expr *node)
{
    for (int i = 0; i < node->count; i++)
        ring_convert(r, node->operands[i]);
}

/* Products in a sum are large and seldom shared, so they are not remembered. */
static const form *add_up(ring *r, const expr *const *terms, int count)
{
    if (count == 1) {
        const form *known = expr_map_get(&r->converted, terms[0]);
        return known ? known : multiply_out(r, terms[0]);
    }
    const int mark = r->forms.count;
    const form *first = add_up(r, terms, count / 2);
    return ring_release(r, mark, form_add(r, first, add_up(r, terms + count / 2, count - count / 2)));
}

static const form *convert_sum(ring *r, const expr *sum)
{
    for (int i = 0; i < sum->count; i++)
        if (sum->operands[i]->kind == EXPR_PRODUCT)
            convert_operands(r, sum->operands[i]);
        else
            ring_convert(r, sum->operands[i]);
    return ring_has_stopped(r) ? r->one : add_up(r, sum->operands, sum->count);
}

static const form *convert_anew(ring *r, const expr *node)
{
    switch (node->kind) {
    case EXPR_NUMBER:
        return form_number(r, &node->number);
    case EXPR_PI:
        return ring_pi(r);
    case EXPR_SYMBOL:
        return convert_atom(r, node, GENERATOR_SYMBOL);
    case EXPR_ENTRY:
        return convert_atom(r, node, GENERATOR_UNKNOWN);
    case EXPR_SUM:
        return convert_sum(r, node);
    case EXPR_PRODUCT:
        convert_operands(r, node);
        return ring_has_stopped(r) ? r->one : multiply_out(r, node);
    case EXPR_POWER:
    case EXPR_CALL:
    case EXPR_FUNCTION:
        return convert_application(r, node);
    case EXPR_IF:
        return convert_branch(r, node);
    default:
        ring_fail(r, "an expression has no value");
        return r->one;
    }
}

const form *ring_convert(ring *r, const expr *f)
{
    if (ring_has_stopped(r))
        return r->one;
    const form *known = expr_map_get(&r->converted, f);
    const form *value = form_reduce(r, known ? known : convert_anew(r, f));
    if (value != known)
        expr_map_put(&r->converted, f, value);
    return value;
}
