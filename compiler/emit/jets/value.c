/* Constructors of values. They fold numbers, drop zeroes and merge like terms, and never reassociate a sum
 * in a way that could cancel. */
#include "emit/jets/value.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A longer sum becomes a tree of short ones, which are alike and can share a loop. */
enum { LONGEST_SUM = 24, SUM_BRANCHES = 8 };

bool value_is(const value *candidate, double number)
{
    return candidate->kind == VALUE_NUMBER && candidate->number == number;
}

bool value_is_power_of_two(const value *candidate)
{
    int exponent = 0;
    return candidate->kind == VALUE_NUMBER && fabs(frexp(candidate->number, &exponent)) == 0.5;
}

bool value_is_routine(const value *candidate)
{
    return candidate->kind == VALUE_FACTOR || candidate->kind == VALUE_SOLVE ||
           candidate->kind == VALUE_INVERSE || candidate->kind == VALUE_FORCES;
}

bool value_is_square(const value *cauchy)
{
    return cauchy->operands[0] == cauchy->operands[1];
}

int value_matrix_size(const value *factor)
{
    return (int)lround(sqrt(factor->count));
}

static value *create(value_graph *graph, value model)
{
    value *made = ARENA_NEW(graph->memory, value, 1);
    *made = model;
    made->id = graph->values.count;
    made->operands = ARENA_NEW(graph->memory, value *, model.count + 1);
    for (int i = 0; i < model.count; i++) {
        made->operands[i] = model.operands[i];
        made->varies |= model.operands[i]->varies;
    }
    LIST_PUSH(graph->memory, graph->values, made);
    return made;
}

static value *share(value_graph *graph, value model)
{
    enum { KIND, INDEX, NAME, NUMBER, OPERANDS = NUMBER + sizeof(double) / sizeof(int) };
    int *key = memory_allocate(OPERANDS + (size_t)model.count, sizeof *key);
    key[KIND] = (int)model.kind;
    key[INDEX] = model.index;
    key[NAME] = model.name ? intern(graph->memory, &graph->names, model.name, strlen(model.name)) : -1;
    memcpy(&key[NUMBER], &model.number, sizeof model.number);
    for (int i = 0; i < model.count; i++)
        key[OPERANDS + i] = model.operands[i]->id;
    const int number =
        intern(graph->memory, &graph->keys, key, (OPERANDS + (size_t)model.count) * sizeof *key);
    free(key);
    if (number == graph->shared.count) {
        value *made = create(graph, model);
        LIST_PUSH(graph->memory, graph->shared, made);
    }
    return graph->shared.items[number];
}

static value *counter(value_graph *graph, const char *name)
{
    return create(graph, (value){.kind = VALUE_INPUT, .name = name, .index = -1, .varies = true});
}

value_graph *value_graph_create(arena *memory)
{
    value_graph *graph = ARENA_NEW(memory, value_graph, 1);
    graph->memory = memory;
    graph->zero = value_number(graph, 0);
    graph->one = value_number(graph, 1);
    graph->unit = value_input(graph, "unit", -1);
    graph->order = counter(graph, "order");
    graph->step = counter(graph, "step");
    graph->next_step = counter(graph, "next_step");
    graph->two_steps = counter(graph, "two_steps");
    return graph;
}

value *value_number(value_graph *graph, double number)
{
    return share(graph, (value){.kind = VALUE_NUMBER, .number = number == 0 ? 0 : number});
}

value *value_input(value_graph *graph, const char *name, int index)
{
    return share(graph, (value){.kind = VALUE_INPUT, .name = name, .index = index});
}

/* ---- Sums ---- */

static bool is_plain_sum(const value *candidate)
{
    return candidate->kind == VALUE_SUM && value_is(candidate->operands[0], 1);
}

/* A number comes first in a term, and then what is fixed. */
static int precedence(const value *factor)
{
    return factor->kind == VALUE_NUMBER ? 0 : factor->varies ? 2 : 1;
}

static value_term tidy_term(value_graph *graph, value_term term)
{
    value *a = term.coefficient, *b = term.source;
    if (precedence(a) > precedence(b) || (precedence(a) == precedence(b) && a->id > b->id)) {
        a = term.source;
        b = term.coefficient;
    }
    if (b->kind == VALUE_NUMBER)
        return (value_term){value_number(graph, a->number * b->number), graph->one};
    if (!is_plain_sum(b) || b->count != 3)
        return (value_term){a, b};
    /* The source is a product: a factor of it that joins the coefficient leaves the loop over orders. */
    value *inner = b->operands[1];
    if (value_is(a, 1) || (!a->varies && precedence(inner) < precedence(b) && (b->varies || !precedence(a))))
        return (value_term){value_mul(graph, a, inner), b->operands[2]};
    return (value_term){a, b};
}

static int compare_terms(const void *left, const void *right)
{
    const value_term *a = left, *b = right;
    return a->source != b->source ? a->source->id - b->source->id : a->coefficient->id - b->coefficient->id;
}

/* Sorts the terms, merges those of one source and drops those that vanish. Returns how many are left. */
static int merge_terms(value_graph *graph, value_term *terms, int count)
{
    qsort(terms, (size_t)count, sizeof *terms, compare_terms);
    int kept = 0;
    for (int i = 0; i < count;) {
        value_term term = terms[i++];
        for (; i < count && terms[i].source == term.source; i++) {
            value *other = terms[i].coefficient;
            if (term.coefficient->kind == VALUE_NUMBER && other->kind == VALUE_NUMBER)
                term.coefficient = value_number(graph, term.coefficient->number + other->number);
            else if (term.source->varies && !other->varies && !term.coefficient->varies)
                term.coefficient = value_add(graph, term.coefficient, other);
            else
                break;
        }
        if (!value_is(term.coefficient, 0))
            terms[kept++] = term;
    }
    return kept;
}

static value *sum_as_written(value_graph *graph, const value_term *terms, int count)
{
    value *operands[1 + 2 * LONGEST_SUM] = {graph->one};
    for (int i = 0; i < count; i++) {
        operands[1 + 2 * i] = terms[i].coefficient;
        operands[2 + 2 * i] = terms[i].source;
    }
    return share(graph, (value){.kind = VALUE_SUM, .count = 1 + 2 * count, .operands = operands});
}

static bool has_only_numbers_as_coefficients(const value *sum)
{
    for (int i = 1; i < sum->count; i += 2)
        if (sum->operands[i]->kind != VALUE_NUMBER)
            return false;
    return true;
}

static value *single_term(value_graph *graph, value_term term)
{
    if (term.source == graph->one)
        return term.coefficient;
    if (term.coefficient == graph->one)
        return term.source;
    const value *sum = term.source;
    if (!value_is_power_of_two(term.coefficient) || !is_plain_sum(sum) ||
        !has_only_numbers_as_coefficients(sum))
        return sum_as_written(graph, &term, 1);
    /* So -(a - b) is the same value as b - a. */
    value_term terms[LONGEST_SUM];
    const int count = sum->count / 2;
    for (int i = 0; i < count; i++)
        terms[i] = (value_term){value_mul(graph, term.coefficient, sum->operands[1 + 2 * i]),
                                sum->operands[2 + 2 * i]};
    return sum_as_written(graph, terms, count);
}

static int shorten(value_graph *graph, value_term *terms, int count)
{
    int kept = 0;
    for (int i = 0; i < count; i += SUM_BRANCHES) {
        value *part = sum_as_written(graph, terms + i, count - i < SUM_BRANCHES ? count - i : SUM_BRANCHES);
        terms[kept++] = (value_term){graph->one, part};
    }
    return kept;
}

value *value_sum(value_graph *graph, const value_term *terms, int count)
{
    value_term *tidy = memory_allocate((size_t)count + 1, sizeof *tidy);
    for (int i = 0; i < count; i++)
        tidy[i] = tidy_term(graph, terms[i]);
    count = merge_terms(graph, tidy, count);
    while (count > LONGEST_SUM)
        count = shorten(graph, tidy, count);
    value *sum = count == 0   ? graph->zero
                 : count == 1 ? single_term(graph, tidy[0])
                              : sum_as_written(graph, tidy, count);
    free(tidy);
    return sum;
}

value *value_add(value_graph *graph, value *a, value *b)
{
    return value_sum(graph, (value_term[]){{graph->one, a}, {graph->one, b}}, 2);
}

value *value_sub(value_graph *graph, value *a, value *b)
{
    return value_sum(graph, (value_term[]){{graph->one, a}, {value_number(graph, -1), b}}, 2);
}

value *value_mul(value_graph *graph, value *coefficient, value *source)
{
    if (coefficient == graph->one || source == graph->one)
        return coefficient == graph->one ? source : coefficient;
    return value_sum(graph, &(value_term){coefficient, source}, 1);
}

value *value_times(value_graph *graph, double coefficient, value *source)
{
    return value_mul(graph, value_number(graph, coefficient), source);
}

value *value_output(value_graph *graph, value *scale, value *source)
{
    value *alone[] = {scale, graph->one, source};
    const bool inlines = is_plain_sum(source) && (source->count == 3 || scale != graph->one);
    value *output =
        create(graph, inlines ? *source : (value){.kind = VALUE_SUM, .count = 3, .operands = alone});
    output->operands[0] = scale;
    output->varies = true;
    return output;
}

/* ---- The other operations ---- */

value *value_div(value_graph *graph, value *a, value *b)
{
    if (b->kind == VALUE_NUMBER && a->kind == VALUE_NUMBER)
        return value_number(graph, a->number / b->number);
    if (value_is_power_of_two(b))
        return value_times(graph, 1 / b->number, a);
    return share(graph, (value){.kind = VALUE_QUOTIENT, .count = 2, .operands = (value *[]){a, b}});
}

value *value_call(value_graph *graph, const char *function, value *a, value *b)
{
    value *operands[] = {a, b};
    return share(graph,
                 (value){.kind = VALUE_CALL, .name = function, .count = b ? 2 : 1, .operands = operands});
}

value *value_select(value_graph *graph, value *condition, value *then, value *otherwise)
{
    if (condition->kind == VALUE_NUMBER || then == otherwise)
        return value_is(condition, 0) ? otherwise : then;
    value *operands[] = {condition, then, otherwise};
    return share(graph, (value){.kind = VALUE_SELECT, .count = 3, .operands = operands});
}

value *value_cauchy(value_graph *graph, value *a, value *b)
{
    if (a == graph->zero || b == graph->zero)
        return graph->zero;
    value *operands[] = {a->id < b->id ? a : b, a->id < b->id ? b : a};
    value *product = share(graph, (value){.kind = VALUE_CAUCHY, .count = 2, .operands = operands});
    return a == b && graph->halves_squares ? value_times(graph, 2, product) : product;
}

value *value_weighted_cauchy(value_graph *graph, value *a, value *b, double power)
{
    return share(graph,
                 (value){.kind = VALUE_CAUCHY, .number = power, .count = 2, .operands = (value *[]){a, b}});
}

value *value_routine(value_graph *graph, value_kind kind, int index, value *const *operands, int count)
{
    return share(graph,
                 (value){.kind = kind, .index = index, .count = count, .operands = (value **)operands});
}

value *value_part(value_graph *graph, value *routine, int index)
{
    return share(graph, (value){.kind = VALUE_PART, .index = index, .count = 1, .operands = &routine});
}

value *value_state(value_graph *graph)
{
    return create(graph, (value){.kind = VALUE_STATE, .varies = true});
}

value *value_pending(value_graph *graph)
{
    return create(graph, (value){.kind = VALUE_PENDING, .varies = true});
}

void value_settle(value *pending, value *meaning)
{
    pending->operands[0] = meaning;
    pending->count = 1;
}

/* ---- Dropping what is pending ---- */

static value *rebuild(value_graph *graph, value *old, value **operands)
{
    value model = *old;
    model.operands = operands;
    if (old->kind != VALUE_SUM)
        return share(graph, model);
    value_term terms[LONGEST_SUM];
    const int count = old->count / 2;
    for (int i = 0; i < count; i++)
        terms[i] = (value_term){operands[1 + 2 * i], operands[2 + 2 * i]};
    return value_mul(graph, operands[0], value_sum(graph, terms, count));
}

static value *without_pending(value_graph *graph, value *old, value **done)
{
    if (!old->varies || old->kind == VALUE_CAUCHY)
        return old;
    if (old->kind == VALUE_PENDING)
        return old->count ? without_pending(graph, old->operands[0], done) : graph->zero;
    if (!done[old->id]) {
        value **operands = ARENA_NEW(graph->memory, value *, old->count + 1);
        bool changed = false;
        for (int i = 0; i < old->count; i++) {
            operands[i] = without_pending(graph, old->operands[i], done);
            changed |= operands[i] != old->operands[i];
        }
        done[old->id] = changed ? rebuild(graph, old, operands) : old;
    }
    return done[old->id];
}

void value_drop_pending(value_graph *graph, value **values, int count)
{
    value **done = ARENA_NEW(graph->memory, value *, graph->values.count);
    for (int i = 0; i < count; i++)
        values[i] = without_pending(graph, values[i], done);
}
