/* Arithmetic on Taylor series. With c = a*b, coefficient k is a[0]*b[k] + b[0]*a[k] + cauchy(a, b); a
 * quotient solves the same equation for one factor. */
#include "emit/jets/series.h"

#include <math.h>
#include <string.h>

series series_of(const series_algebra *algebra, value *first, value *rest)
{
    return (series){algebra->graph->one, first, rest};
}

series series_constant(const series_algebra *algebra, value *constant)
{
    return series_of(algebra, constant, algebra->graph->zero);
}

bool series_is_constant(series a)
{
    return value_is(a.rest, 0);
}

series series_plain(const series_algebra *algebra, series a)
{
    value_graph *graph = algebra->graph;
    return series_of(algebra, value_mul(graph, a.factor, a.first), value_mul(graph, a.factor, a.rest));
}

series series_scale(const series_algebra *algebra, value *factor, series a)
{
    a.factor = value_mul(algebra->graph, factor, a.factor);
    return series_is_constant(a) || value_is(a.factor, 0) ? series_plain(algebra, a) : a;
}

/* What to take out of a sum so that x - y, y - x and 2*x - 2*y are multiples of one series. */
static double common_factor(const series *terms, int count)
{
    const series *leader = NULL;
    bool has_constant = false;
    for (const series *term = terms; term < terms + count; term++) {
        if (series_is_constant(*term))
            has_constant = true;
        else if (term->factor->kind != VALUE_NUMBER ||
                 (leader && fabs(term->factor->number) != fabs(leader->factor->number)))
            return 1;
        else if (!leader || term->rest->id < leader->rest->id)
            leader = term;
    }
    if (!leader || (has_constant && !value_is_power_of_two(leader->factor)))
        return 1;
    return leader->factor->number;
}

series series_sum(const series_algebra *algebra, const series *terms, int count)
{
    value_graph *graph = algebra->graph;
    value *common = value_number(graph, common_factor(terms, count));
    value_term *firsts = ARENA_NEW(graph->memory, value_term, count);
    value_term *rests = ARENA_NEW(graph->memory, value_term, count);
    for (int i = 0; i < count; i++) {
        value *factor = value_div(graph, terms[i].factor, common);
        firsts[i] = (value_term){factor, terms[i].first};
        rests[i] = (value_term){factor, terms[i].rest};
    }
    const series sum = series_of(algebra, value_sum(graph, firsts, count), value_sum(graph, rests, count));
    return series_scale(algebra, common, sum);
}

/* The 2 stays outside, so a sum of squares is doubled once, and needs no doubled copies of order 0. */
static series twice_half_square(value_graph *graph, value *factor, series a)
{
    const value_term terms[] = {{a.first, a.rest},
                                {value_number(graph, 0.5), value_cauchy(graph, a.rest, a.rest)}};
    return (series){value_times(graph, 2, factor),
                    value_times(graph, 0.5, value_mul(graph, a.first, a.first)),
                    value_sum(graph, terms, COUNT_OF(terms))};
}

series series_product(const series_algebra *algebra, series a, series b)
{
    if (series_is_constant(a))
        return series_scale(algebra, a.first, b);
    if (series_is_constant(b))
        return series_scale(algebra, b.first, a);
    value_graph *graph = algebra->graph;
    value *factor = value_mul(graph, a.factor, b.factor);
    if (graph->halves_squares && a.first == b.first && a.rest == b.rest)
        return twice_half_square(graph, factor, a);
    const value_term terms[] = {
        {a.first, b.rest}, {b.first, a.rest}, {graph->one, value_cauchy(graph, a.rest, b.rest)}};
    return (series){factor, value_mul(graph, a.first, b.first), value_sum(graph, terms, COUNT_OF(terms))};
}

bool series_begin_recurrence(series_algebra *algebra, const char *name, series a, series b, value **rest)
{
    arena *memory = algebra->graph->memory;
    const int key[] = {intern(memory, &algebra->graph->names, name, strlen(name)), a.first->id, a.rest->id,
                       b.first->id, b.rest->id};
    const int number = intern(memory, &algebra->recurrence_keys, key, sizeof key);
    const bool is_new = number == algebra->recurrences.count;
    if (is_new)
        LIST_PUSH(memory, algebra->recurrences, value_pending(algebra->graph));
    *rest = algebra->recurrences.items[number];
    return is_new;
}

series series_quotient(series_algebra *algebra, series numerator, series denominator)
{
    value_graph *graph = algebra->graph;
    value *inverse = value_div(graph, graph->one, denominator.first);
    if (series_is_constant(denominator))
        return series_scale(algebra, inverse, numerator);
    value *first =
        value_is(numerator.first, 0) ? graph->zero : value_div(graph, numerator.first, denominator.first);
    value *rest = NULL;
    if (series_begin_recurrence(algebra, "quotient", numerator, denominator, &rest)) {
        value *opposite = value_times(graph, -1, inverse);
        const value_term terms[] = {{inverse, numerator.rest},
                                    {value_mul(graph, opposite, first), denominator.rest},
                                    {opposite, value_cauchy(graph, denominator.rest, rest)}};
        value_settle(rest, value_sum(graph, terms, COUNT_OF(terms)));
    }
    const series quotient = {value_div(graph, numerator.factor, denominator.factor), first, rest};
    LIST_PUSH(graph->memory, algebra->poles, series_of(algebra, first, rest));
    return quotient;
}

series series_select(const series_algebra *algebra, value *condition, series then, series otherwise)
{
    value_graph *graph = algebra->graph;
    if (condition->kind == VALUE_NUMBER)
        return value_is(condition, 0) ? otherwise : then;
    /* A sign stays outside, so that x and 1 - x still share their products. */
    value *sign = value_is(then.factor, -1) && series_is_constant(otherwise) ? then.factor : graph->one;
    then = series_plain(algebra, series_scale(algebra, sign, then));
    otherwise = series_plain(algebra, series_scale(algebra, sign, otherwise));
    return series_scale(algebra, sign,
                        series_of(algebra, value_select(graph, condition, then.first, otherwise.first),
                                  value_select(graph, condition, then.rest, otherwise.rest)));
}

/* By products, since the recurrence for a real power divides by a base that may be 0. */
series series_integer_power(const series_algebra *algebra, series base, unsigned long exponent)
{
    if (exponent <= 1)
        return exponent == 1 ? base : series_constant(algebra, algebra->graph->one);
    if (exponent % 2 == 1)
        return series_product(algebra, base, series_integer_power(algebra, base, exponent - 1));
    const series root = series_integer_power(algebra, base, exponent / 2);
    return series_product(algebra, root, root);
}
