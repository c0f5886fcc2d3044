/* Calls. A name that the model declares with arguments comes first; any other call is of a built-in function,
 * even where a variable has the same name. The arguments of a `let` are entries themselves, lowered if and
 * when its body reads them, so that it means just what its text would in the same place. */
#include "model/lower/lower.h"

#include "expr/calculus.h"

#include <stdlib.h>
#include <string.h>

static const expr *apply_builtin(lowering *l, const node *call, builtin which, const expr *const *arguments)
{
    if (!demand(l, expr_call_domain(l->pool, which, arguments), call->where,
                "this has no real value: the argument is outside the function's domain"))
        return NULL;
    const expr *value = checked(l, call->where, expr_call(l->pool, which, arguments));
    const bool is_special = which == CALL_MOD || which >= CALL_ELLIPK;
    if (value && is_special && (value->content & (HAS_MOTION | HAS_AUXILIARY)))
        l->trail.rough = call;
    return value;
}

static bool lower_arguments(lowering *l, const node *call, const expr **arguments)
{
    bool are_valid = true;
    for (const node *argument = call->first->next; argument; argument = argument->next)
        are_valid &= (*arguments++ = lower_number(l, argument)) != NULL;
    return are_valid;
}

static const expr *lower_sqrt(lowering *l, const node *call)
{
    const expr *u = lower_number(l, call->last);
    if (!u || !demand(l, expr_compare(l->pool, EXPR_LESS_EQUAL, expr_integer(l->pool, 0), u), call->where,
                      "the square root of a negative number"))
        return NULL;
    return checked(l, call->where, expr_sqrt(l->pool, u));
}

static const expr *over_circular(lowering *l, const node *call, builtin divisor, bool has_cosine)
{
    const expr *u = lower_number(l, call->last);
    if (!u)
        return NULL;
    const expr *inverse = raise_to(l, call, expr_call1(l->pool, divisor, u), expr_integer(l->pool, -1));
    return inverse && has_cosine
               ? checked(l, call->where, expr_mul(l->pool, expr_call1(l->pool, CALL_COS, u), inverse))
               : inverse;
}

static const expr *lower_cot(lowering *l, const node *call)
{
    return over_circular(l, call, CALL_SIN, true);
}

static const expr *lower_sec(lowering *l, const node *call)
{
    return over_circular(l, call, CALL_COS, false);
}

static const expr *lower_csc(lowering *l, const node *call)
{
    return over_circular(l, call, CALL_SIN, false);
}

/* Collects the last argument for each value of the ranges from `range` on. */
static bool collect_terms(lowering *l, const node *range, expr_list *terms)
{
    if (!range->next) {
        operands_push(terms, lower_number(l, range));
        return terms->items[terms->count - 1];
    }
    if (range->kind != NODE_RANGE || !range->text)
        return fail(l, range->where, "expected an index and its range, as in i in 1..N");
    long index, last;
    if (!lower_range(l, range, &index, &last))
        return false;
    local bound = {range->text, .outer = l->scope.locals};
    l->scope.locals = &bound;
    bool is_valid = true;
    for (; is_valid && index <= last; index++) {
        bound.index = expr_integer(l->pool, index);
        is_valid = collect_terms(l, range->next, terms);
    }
    l->scope.locals = bound.outer;
    return is_valid;
}

static const expr *lower_series(lowering *l, const node *call)
{
    expr_list terms = {0};
    if (!collect_terms(l, call->first->next, &terms))
        operands_push(&terms, NULL);
    return combine(l, call, !strcmp(call->first->text, "sum"), &terms);
}

static const expr *lower_extreme(lowering *l, const node *call)
{
    const builtin which = strcmp(call->first->text, "min") ? CALL_MAX : CALL_MIN;
    const expr *extreme = lower_number(l, call->first->next);
    for (const node *argument = call->first->next->next; argument; argument = argument->next) {
        const expr *next = lower_number(l, argument);
        extreme = extreme && next ? checked(l, call->where, expr_call2(l->pool, which, extreme, next)) : NULL;
    }
    return extreme;
}

enum { MANY = 1000 };

typedef struct {
    const char *name;
    int least, most; /* arguments */
    const expr *(*lower)(lowering *l, const node *call);
    builtin call; /* where there is no `lower` */
} form;

/* Beside these, each function of the graph goes by its own name. */
static const form forms[] = {
    {"sqrt", 1, 1, .lower = lower_sqrt},
    {"if", 3, 3, .lower = lower_if},
    {"sum", 2, LIMIT_INDICES + 1, .lower = lower_series},
    {"prod", 2, LIMIT_INDICES + 1, .lower = lower_series},
    {"cot", 1, 1, .lower = lower_cot},
    {"sec", 1, 1, .lower = lower_sec},
    {"csc", 1, 1, .lower = lower_csc},
    {"min", 2, MANY, .lower = lower_extreme},
    {"max", 2, MANY, .lower = lower_extreme},
    {"diff", 2, 2, .lower = lower_diff},
    {"rate", 1, 1, .lower = lower_rate},
    {"after", 1, 1, .lower = lower_after},
    {"energy", 0, 0, .lower = lower_energy},
    {"momentum", 1, 1, .lower = lower_momentum},
    {"reaction", 1, 1, .lower = lower_reaction},
    {"ellipe", 1, 2, .call = CALL_ELLIPE},
    {"ln", 1, 1, .call = CALL_LOG},
    {"arcsin", 1, 1, .call = CALL_ASIN},
    {"arccos", 1, 1, .call = CALL_ACOS},
    {"arctan", 1, 1, .call = CALL_ATAN},
};

static form nth_form(int n)
{
    if (n < COUNT_OF(forms))
        return forms[n];
    const builtin call = (builtin)(n - COUNT_OF(forms));
    return (form){builtin_name(call), builtin_arity(call), builtin_arity(call), .call = call};
}

enum { FORM_COUNT = COUNT_OF(forms) + CALL_COUNT };
_Static_assert((int)FORM_COUNT <= (int)MAX_BUILTIN_NAMES, "room for the names");

int builtin_names(const char **names)
{
    for (int i = 0; i < FORM_COUNT; i++)
        names[i] = nth_form(i).name;
    return FORM_COUNT;
}

static form find_form(const char *name)
{
    for (int i = 0; i < FORM_COUNT; i++) {
        const form candidate = nth_form(i);
        if (candidate.name[0] == name[0] && !strcmp(candidate.name, name))
            return candidate;
    }
    return (form){0};
}

static bool check_arity(lowering *l, const node *call, const char *name, int least, int most)
{
    const int count = call->count - 1;
    if (count >= least && count <= most)
        return true;
    const int needed = count < least ? least : most;
    return fail(l, call->where, "'%s' takes %s%d argument%s, not %d", name,
                least == most   ? ""
                : count < least ? "at least "
                                : "at most ",
                needed, needed == 1 ? "" : "s", count);
}

static const expr *call_form(lowering *l, const node *call, form called)
{
    if (!check_arity(l, call, called.name, called.least, called.most))
        return NULL;
    if (called.lower)
        return called.lower(l, call);
    const expr *arguments[2];
    if (!lower_arguments(l, call, arguments))
        return NULL;
    const bool is_incomplete = called.call == CALL_ELLIPE && call->count == 3;
    return apply_builtin(l, call, is_incomplete ? CALL_ELLIPE_INCOMPLETE : called.call, arguments);
}

const expr *lower_body(lowering *l, const entry *named, entry *arguments)
{
    const scope here = l->scope;
    local *formals = memory_allocate((size_t)named->signature->count, sizeof *formals), *next = formals;
    l->scope = named->scope;
    for (const node *formal = named->signature->first->next; formal; formal = formal->next) {
        *next = (local){formal->text, .bound = arguments++, .outer = l->scope.locals};
        l->scope.locals = next++;
    }
    const expr *value = lower_any(l, named->body);
    l->scope = here;
    free(formals);
    return value;
}

static const expr *expand_let(lowering *l, const node *call, const entry *named)
{
    entry *arguments = memory_allocate((size_t)call->count, sizeof *arguments), *next = arguments;
    const node *formal = named->signature->first->next;
    for (const node *given = call->first->next; given; given = given->next, formal = formal->next)
        *next++ = (entry){formal->text,  given->where,      STATEMENT_LET,
                          .body = given, .scope = l->scope, .is_argument = true};
    const expr *value = spend(l, call->where, call->count) ? lower_body(l, named, arguments) : NULL;
    free(arguments);
    return value;
}

/* V'(a) for a `let`: its body at a fresh symbol, differentiated, and then taken at a. */
static const expr *differentiate_let(lowering *l, const node *call, const entry *named, int order)
{
    const expr *at = lower_number(l, call->last);
    const expr *symbol = expr_new_symbol(l->pool, named->signature->last->text, HAS_AUXILIARY);
    entry argument = {symbol->symbol->name, .origin = STATEMENT_LET, .context = CONTEXT_ANY,
                      .formula.value = symbol};
    const int first = l->conditions.count;
    const expr *value = at ? as_number(l, lower_body(l, named, &argument), call->where) : NULL;
    for (int i = 0; i < order && value; i++)
        value = pay_for(l, call->where, value) ? checked(l, call->where, expr_diff(l->pool, value, symbol))
                                               : NULL;
    if (!value)
        return NULL;
    const expr *defined = take_conditions(l, first);
    if (!demand(l, expr_substitute(l->pool, defined, &symbol, &at, 1), call->where, "this has no value"))
        return NULL;
    return checked(l, call->where, expr_substitute(l->pool, value, &symbol, &at, 1));
}

/* In proofs it is any smooth function, so its body's domain is no part of the call's. */
static const expr *apply_function(lowering *l, const node *call, const entry *named, int order)
{
    const expr *arguments[FUNCTION_MAX_ARITY];
    const uint8_t orders[FUNCTION_MAX_ARITY] = {(uint8_t)order};
    if (!named->function || !lower_arguments(l, call, arguments))
        return NULL;
    const expr *value = checked(l, call->where, expr_apply(l->pool, named->function, orders, arguments));
    if (value && named->rough && (value->content & (HAS_MOTION | HAS_AUXILIARY)))
        l->trail.rough = named->rough;
    return value;
}

static const expr *call_declared(lowering *l, const node *call, const entry *named, int order)
{
    const int arity = named->signature->count - 1;
    if (!check_arity(l, call, named->name, arity, arity))
        return NULL;
    if (order && arity > 1)
        return fail(l, call->first->where, "'%s' has several arguments, so a prime is ambiguous; use diff()",
                    named->name);
    if (order > LIMIT_DERIVATIVE &&
        !exceed(l, call->where, "this derivative is higher than", LIMIT_DERIVATIVE))
        return NULL;
    if (named->origin == STATEMENT_FUNCTION)
        return apply_function(l, call, named, order);
    return order ? differentiate_let(l, call, named, order) : expand_let(l, call, named);
}

/* sin²(x), as papers print it. A negative superscript might mean the inverse function, and is refused. */
static const expr *lower_raised_call(lowering *l, const node *call, form called)
{
    const node *raised = call->first;
    if (raised->last->text[0] == '-')
        return fail(l, raised->where, "this is ambiguous: write 1/%s(...), or name the inverse function",
                    called.name);
    node *name = arena_copy(l->memory, raised->first, 1, sizeof *name);
    node *plain = arena_copy(l->memory, call, 1, sizeof *plain);
    name->next = raised->next;
    plain->first = name;
    const expr *base = as_number(l, call_form(l, plain, called), call->where);
    return raise_to(l, call, base, lower_number(l, raised->last));
}

static const expr *refuse_call(lowering *l, const node *call, const node *name)
{
    const entry *named = name ? find_visible(l, name->text) : NULL;
    const bool is_known =
        named ||
        (name && (find_local(l, name->text) || !strcmp(name->text, "t") || !strcmp(name->text, "pi")));
    if (name && !is_known)
        return fail_unknown(l, &l->values, name);
    if (named && named->rank)
        return fail(l, call->where, "'%s' is a table: its indices go in square brackets", named->name);
    return fail(l, call->first->where, "this is not a function; a product is written with '*'");
}

const expr *lower_call(lowering *l, const node *call)
{
    int order = 0;
    const node *callee = call->first;
    for (; callee->kind == NODE_PRIME; callee = callee->first)
        order++;
    const bool is_raised = !order && callee->kind == NODE_POWER;
    const node *name = is_raised ? callee->first : callee;
    if (name->kind != NODE_NAME)
        return refuse_call(l, call, NULL);

    const entry *named = find_visible(l, name->text);
    if (named && named->signature && !is_raised)
        return call_declared(l, call, named, order);
    const form called = find_form(name->text);
    if (!called.name || (named && (is_raised || order)))
        return refuse_call(l, call, name);
    if (order)
        return fail(l, call->first->where, "a built-in function takes no prime; use diff()");
    return is_raised ? lower_raised_call(l, call, called) : call_form(l, call, called);
}
