/* The Taylor recurrences of powers and elementary functions.
 *
 * Write Da for the series with the coefficients a[k]/step, where step = unit/k. The chain rule, Dc =
 * f'(a)*Da, gives c[k] in one of two ways. Where f' is made of c, as for exp, sin and tan, c[k] = f'[0]*a[k]
 * + step*cauchy(Da, f'). Where it is a quotient made of a, as for log and the inverse functions, c[k] is
 * that quotient's coefficient times step. */
#include "emit/jets/series.h"

#include "emit/spell.h"

#include <float.h>
#include <math.h>

enum {
    SHORT_POWER = 8,  /* order 0 of a half-integer power up to this is a root and products */
    STEEP_POLE = 4,   /* below minus this exponent, a double may well underflow */
    EXPONENT_BITS = 5 /* a parameter's value below 2^5 is recognised as an integer exponent */
};

static value *call1(const series_algebra *algebra, builtin call, value *a)
{
    return value_call(algebra->graph, spell_call(call, algebra->single), a, NULL);
}

static value *times_step(const series_algebra *algebra, value *factor)
{
    return value_mul(algebra->graph, factor, algebra->graph->step);
}

/* Da */
static series rate_of(const series_algebra *algebra, series a)
{
    value_graph *graph = algebra->graph;
    value *weight = value_mul(graph, value_div(graph, graph->one, graph->unit), graph->order);
    return (series){a.factor, graph->zero, value_mul(graph, weight, a.rest)};
}

/* The rest of f(a), for a plain a, given f'(a). */
static value *chain(const series_algebra *algebra, series a, series slope)
{
    value_graph *graph = algebra->graph;
    value *cauchy = value_cauchy(graph, rate_of(algebra, a).rest, slope.rest);
    const value_term terms[] = {{value_mul(graph, slope.factor, slope.first), a.rest},
                                {times_step(algebra, slope.factor), cauchy}};
    return value_sum(graph, terms, COUNT_OF(terms));
}

/* The c that starts at `first` and has Dc = change/denominator. */
static series integral(series_algebra *algebra, value *first, series change, series denominator)
{
    const series rate = series_quotient(algebra, change, denominator);
    return series_of(algebra, first, value_mul(algebra->graph, times_step(algebra, rate.factor), rate.rest));
}

/* constant + sign*a^2 */
static series with_square(const series_algebra *algebra, double constant, double sign, series a)
{
    const series terms[] = {
        series_constant(algebra, value_number(algebra->graph, constant)),
        series_scale(algebra, value_number(algebra->graph, sign), series_product(algebra, a, a))};
    return series_plain(algebra, series_sum(algebra, terms, COUNT_OF(terms)));
}

static series exponential(series_algebra *algebra, series a, value *first)
{
    series c = series_of(algebra, first, NULL);
    if (series_begin_recurrence(algebra, "exp", a, series_constant(algebra, first), &c.rest))
        value_settle(c.rest, chain(algebra, a, c));
    LIST_PUSH(algebra->graph->memory, algebra->exponents, a);
    return c;
}

/* ---- Powers ---- */

static value *square_root(const series_algebra *algebra, value *a)
{
    return value_call(algebra->graph, algebra->single ? "sqrtf" : "sqrt", a, NULL);
}

static value *fixed_power(const series_algebra *algebra, value *base, value *exponent)
{
    value_graph *graph = algebra->graph;
    const double size = exponent->kind == VALUE_NUMBER ? fabs(exponent->number) : INFINITY;
    if (size > SHORT_POWER || 2 * size != floor(2 * size))
        return value_call(graph, algebra->single ? "powf" : "pow", base, exponent);
    value *power = series_integer_power(algebra, series_constant(algebra, base), (unsigned long)size).first;
    if (size != floor(size))
        power = value_mul(graph, power, square_root(algebra, base));
    return exponent->number < 0 ? value_div(graph, graph->one, power) : power;
}

/* A base that stays at 0 has a power that does too, and one that leaves 0 has no series. A huge slope in
 * place of the infinite one gives 0 in the first case, and an overflow in the second. */
static value *huge_at_zero(const series_algebra *algebra, value *base, value *slope)
{
    return value_select(algebra->graph, base, slope,
                        value_number(algebra->graph, algebra->single ? FLT_MAX : DBL_MAX));
}

static series root(series_algebra *algebra, series a)
{
    value_graph *graph = algebra->graph;
    series c = series_of(algebra, square_root(algebra, a.first), NULL);
    if (series_begin_recurrence(algebra, "sqrt", a, a, &c.rest)) {
        value *slope = huge_at_zero(algebra, c.first, value_div(graph, value_number(graph, 0.5), c.first));
        const value_term terms[] = {{slope, a.rest},
                                    {value_times(graph, -1, slope), value_cauchy(graph, c.rest, c.rest)}};
        value_settle(c.rest, value_sum(graph, terms, COUNT_OF(terms)));
    }
    return c;
}

bool series_use_weights(series_algebra *algebra)
{
    algebra->misses_weights = !algebra->has_weights;
    return algebra->has_weights;
}

/* The rest of Da/a. Its poles are those of a negative power, which is watched already. */
static value *logarithmic_rate(series_algebra *algebra, series a)
{
    const int poles = algebra->poles.count;
    const series rate = series_quotient(algebra, rate_of(algebra, a), a);
    algebra->poles.count = poles;
    return rate.rest;
}

/* The two terms of c = a^p that the earlier orders make up; `inverse` is 1/a[0]. They follow from a*Dc =
 * p*c*Da. Without weights, cauchy(a, Dc) = cauchy(a, c)/step - cauchy(Da, c). But all negative powers of one
 * base can share the quotient g = Da/a, since Dc = p*g*c. */
static void power_history(series_algebra *algebra, series a, series c, value *p, value *inverse,
                          value_term terms[2])
{
    value_graph *graph = algebra->graph;
    if (p->kind == VALUE_NUMBER && p->number != 0 && series_use_weights(algebra)) {
        terms[0] = (value_term){times_step(algebra, value_div(graph, inverse, graph->unit)),
                                value_weighted_cauchy(graph, a.rest, c.rest, p->number)};
        terms[1] = (value_term){graph->zero, graph->zero};
        return;
    }
    if (p->kind == VALUE_NUMBER && p->number < 0) {
        value *g = logarithmic_rate(algebra, a);
        value *opposite = value_times(graph, -p->number, value_mul(graph, inverse, c.first));
        terms[0] = (value_term){times_step(algebra, opposite), value_cauchy(graph, a.rest, g)};
        terms[1] = (value_term){times_step(algebra, p), value_cauchy(graph, g, c.rest)};
        return;
    }
    terms[0] = (value_term){value_times(graph, -1, inverse), value_cauchy(graph, a.rest, c.rest)};
    terms[1] = (value_term){times_step(algebra, value_mul(graph, value_add(graph, p, graph->one), inverse)),
                            value_cauchy(graph, rate_of(algebra, a).rest, c.rest)};
}

static series real_power(series_algebra *algebra, series a, value *p, value *first)
{
    value_graph *graph = algebra->graph;
    const bool has_pole = p->kind == VALUE_NUMBER && p->number < 0;
    series c = series_of(algebra, first, NULL);
    if (series_begin_recurrence(algebra, "pow", a, series_of(algebra, first, p), &c.rest)) {
        value *inverse = value_div(graph, graph->one, a.first);
        value *slope = value_mul(graph, value_mul(graph, p, inverse), first);
        if (!has_pole) {
            slope = huge_at_zero(algebra, a.first, slope);
            inverse = value_select(graph, a.first, inverse, graph->one);
        }
        value_term terms[3] = {{slope, a.rest}};
        power_history(algebra, a, c, p, inverse, terms + 1);
        value_settle(c.rest, value_sum(graph, terms, COUNT_OF(terms)));
    }
    if (p->kind == VALUE_NUMBER ? has_pole : true) {
        value *negative = has_pole ? graph->one : value_call(graph, "ham_less", p, graph->zero);
        LIST_PUSH(graph->memory, algebra->poles,
                  series_select(algebra, negative, c, series_constant(algebra, graph->zero)));
    }
    return c;
}

/* A steep negative power underflows far from its pole, and in float any does. The pole must still show there.
 * So the series starts from 1, and the true first term is the factor. */
static series steep_power(series_algebra *algebra, series a, value *p, value *first)
{
    return series_scale(algebra, first, real_power(algebra, a, p, algebra->graph->one));
}

series series_reciprocal_power(series_algebra *algebra, series base, unsigned long exponent)
{
    value_graph *graph = algebra->graph;
    base = series_plain(algebra, base);
    const series inverse = series_constant(algebra, value_div(graph, graph->one, base.first));
    const series first = series_integer_power(algebra, inverse, exponent);
    return series_is_constant(base)
               ? first
               : steep_power(algebra, base, value_number(graph, -(double)exponent), first.first);
}

/* A parameter may turn out to be a small integer, and the base may then pass through 0. */
static series power_by_parameter(series_algebra *algebra, series a, value *p)
{
    value_graph *graph = algebra->graph;
    const series one = series_constant(algebra, graph->one);
    series by_products = one, square = a;
    value *recognised = graph->zero;
    for (int bit = 0; bit < EXPONENT_BITS; bit++) {
        value *weight = value_number(graph, 1 << bit);
        value *is_set = value_call(graph, "ham_has_bit", p, weight);
        by_products = series_product(algebra, by_products, series_select(algebra, is_set, square, one));
        recognised = value_add(graph, recognised, value_mul(graph, weight, is_set));
        square = series_product(algebra, square, square);
    }
    return series_select(algebra, value_call(graph, "ham_equal", p, recognised), by_products,
                         real_power(algebra, a, p, fixed_power(algebra, a.first, p)));
}

series series_power(series_algebra *algebra, series base, series exponent)
{
    base = series_plain(algebra, base);
    exponent = series_plain(algebra, exponent);
    value *p = exponent.first, *first = fixed_power(algebra, base.first, p);
    if (!series_is_constant(exponent)) {
        const series logarithm = series_product(algebra, exponent, series_call(algebra, CALL_LOG, &base));
        return exponential(algebra, series_plain(algebra, logarithm), first);
    }
    if (series_is_constant(base))
        return series_constant(algebra, first);
    if (p->kind != VALUE_NUMBER)
        return power_by_parameter(algebra, base, p);
    if (p->number == -0.5 &&
        !series_use_weights(algebra)) /* a square and a product, instead of two products */
        return series_quotient(algebra, series_constant(algebra, algebra->graph->one), root(algebra, base));
    if (p->number < (algebra->single ? 0 : -STEEP_POLE))
        return steep_power(algebra, base, p, first);
    return p->number == 0.5 ? root(algebra, base) : real_power(algebra, base, p, first);
}

/* ---- Functions whose derivatives are made of themselves ---- */

static series sine_or_cosine(series_algebra *algebra, builtin call, series a)
{
    const bool circular = call == CALL_SIN || call == CALL_COS;
    series sine = series_of(algebra, call1(algebra, circular ? CALL_SIN : CALL_SINH, a.first), NULL);
    series cosine = series_of(algebra, call1(algebra, circular ? CALL_COS : CALL_COSH, a.first), NULL);
    series_begin_recurrence(algebra, circular ? "cos" : "cosh", a, a, &cosine.rest);
    if (series_begin_recurrence(algebra, circular ? "sin" : "sinh", a, a, &sine.rest)) {
        value *sign = value_number(algebra->graph, circular ? -1 : 1);
        value_settle(sine.rest, chain(algebra, a, cosine));
        value_settle(cosine.rest, chain(algebra, a, series_scale(algebra, sign, sine)));
    }
    if (!circular)
        LIST_PUSH(algebra->graph->memory, algebra->exponents, a);
    return call == CALL_SIN || call == CALL_SINH ? sine : cosine;
}

static value *fixed_sech(const series_algebra *algebra, value *a)
{
    return value_div(algebra->graph, algebra->graph->one, call1(algebra, CALL_COSH, a));
}

static series tangent(series_algebra *algebra, builtin call, series a)
{
    series c = series_of(algebra, call1(algebra, call, a.first), NULL);
    if (series_begin_recurrence(algebra, builtin_name(call), a, a, &c.rest)) {
        series slope = with_square(algebra, 1, call == CALL_TAN ? 1 : -1, c);
        if (call == CALL_TANH) /* 1 - tanh^2 cancels */
            slope.first =
                value_mul(algebra->graph, fixed_sech(algebra, a.first), fixed_sech(algebra, a.first));
        value_settle(c.rest, chain(algebra, a, slope));
    }
    LIST_PUSH(algebra->graph->memory, algebra->poles, c);
    if (call == CALL_TANH)
        LIST_PUSH(algebra->graph->memory, algebra->exponents, a);
    return c;
}

/* sn' = cn dn, cn' = -sn dn, dn' = -m sn cn and am' = dn (DLMF 22.13, 22.16). The parameter m is constant. */
static series jacobi(series_algebra *algebra, builtin call, series a, series m)
{
    value_graph *graph = algebra->graph;
    series f[CALL_COUNT];
    bool is_new = false;
    for (builtin each = CALL_SN; each <= CALL_DN; each++) {
        f[each] =
            series_of(algebra, value_call(graph, spell_call(each, algebra->single), a.first, m.first), NULL);
        is_new = series_begin_recurrence(algebra, builtin_name(each), a, m, &f[each].rest);
    }
    if (is_new) {
        const series slopes[] = {
            series_product(algebra, f[CALL_CN], f[CALL_DN]),
            series_scale(algebra, value_number(graph, -1), series_product(algebra, f[CALL_SN], f[CALL_DN])),
            series_scale(algebra, value_times(graph, -1, m.first),
                         series_product(algebra, f[CALL_SN], f[CALL_CN]))};
        for (builtin each = CALL_SN; each <= CALL_DN; each++)
            value_settle(f[each].rest, chain(algebra, a, slopes[each - CALL_SN]));
    }
    if (call != CALL_AM)
        return f[call];
    return series_of(algebra, value_call(graph, spell_call(call, algebra->single), a.first, m.first),
                     chain(algebra, a, f[CALL_DN]));
}

/* E(a, m) has the slope sqrt(1 - m sin(a)^2). It stands in the derivatives of Jacobi's functions by m. */
static series second_elliptic_integral(series_algebra *algebra, value *first, series a, series m)
{
    const series sine = sine_or_cosine(algebra, CALL_SIN, a);
    const series terms[] = {
        series_constant(algebra, algebra->graph->one),
        series_scale(algebra, value_times(algebra->graph, -1, m.first), series_product(algebra, sine, sine))};
    return series_of(
        algebra, first,
        chain(algebra, a, root(algebra, series_plain(algebra, series_sum(algebra, terms, COUNT_OF(terms))))));
}

/* ---- Functions whose derivatives are quotients ---- */

static series inverse_function(series_algebra *algebra, builtin call, series a)
{
    const bool adds = call == CALL_ATAN || call == CALL_ASINH;
    series denominator =
        with_square(algebra, call == CALL_ACOSH ? -1 : 1, adds || call == CALL_ACOSH ? 1 : -1, a);
    if (call != CALL_ATAN && call != CALL_ATANH)
        denominator = root(algebra, denominator);
    value *sign = value_number(algebra->graph, call == CALL_ACOS ? -1 : 1);
    return integral(algebra, call1(algebra, call, a.first), series_scale(algebra, sign, rate_of(algebra, a)),
                    denominator);
}

static series angle(series_algebra *algebra, value *first, series y, series x)
{
    const series against = series_scale(algebra, value_number(algebra->graph, -1), y);
    const series turn[] = {series_product(algebra, x, rate_of(algebra, y)),
                           series_product(algebra, against, rate_of(algebra, x))};
    const series squares[] = {series_product(algebra, x, x), series_product(algebra, y, y)};
    return integral(algebra, first, series_sum(algebra, turn, 2), series_sum(algebra, squares, 2));
}

series series_call(series_algebra *algebra, builtin call, const series *arguments)
{
    const bool binary = builtin_arity(call) == 2;
    const series a = series_plain(algebra, arguments[0]),
                 b = binary ? series_plain(algebra, arguments[1]) : a;
    value *first =
        value_call(algebra->graph, spell_call(call, algebra->single), a.first, binary ? b.first : NULL);
    if (series_is_constant(a) && series_is_constant(b))
        return series_constant(algebra, first);
    switch (call) {
    case CALL_CBRT:
        return real_power(algebra, a, value_number(algebra->graph, 1.0 / 3), first);
    case CALL_EXP:
        return exponential(algebra, a, first);
    case CALL_LOG:
        return integral(algebra, first, rate_of(algebra, a), a);
    case CALL_SIN:
    case CALL_COS:
    case CALL_SINH:
    case CALL_COSH:
        return sine_or_cosine(algebra, call, a);
    case CALL_TAN:
    case CALL_TANH:
        return tangent(algebra, call, a);
    case CALL_ASIN:
    case CALL_ACOS:
    case CALL_ATAN:
    case CALL_ASINH:
    case CALL_ACOSH:
    case CALL_ATANH:
        return inverse_function(algebra, call, a);
    case CALL_ATAN2:
        return angle(algebra, first, a, b);
    case CALL_SN:
    case CALL_CN:
    case CALL_DN:
    case CALL_AM:
        return jacobi(algebra, call, a, b);
    case CALL_ELLIPE_INCOMPLETE:
        return second_elliptic_integral(algebra, first, a, b);
    default: /* the plan leaves no other function of the motion; a run would stop at once */
        return series_of(algebra, first, value_number(algebra->graph, NAN));
    }
}
