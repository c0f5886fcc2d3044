/* Proof by cases. A ring tries to show that f is zero under a list of conditions. If it does, what is left
 * are the points that its provisos set aside. If it does not, the list is split on an `or`, or on a question
 * that the ring has raised. Either way the new cases cover the old one, and all of them must be proved. */

#include "prove/judge/kernel.h"

enum { MAX_CASES = 3000, MAX_DEPTH = 48 };
const double proof_work = 2e10;

typedef struct {
    domain *where;
    const expr *f;
    arena *memory;
    int cases;
    proof result;
    expr_list exceptions; /* on the way to the case in hand */
} prover;

typedef struct {
    bool is_shown;
    expr_list provisos;
    const expr *question; /* or an `or` among the conditions */
} outcome;

static expr_list with_condition(arena *memory, expr_list conditions, const expr *dropped, const expr *added)
{
    expr_list list = {0};
    LIST_EACH (const expr *, each, conditions)
        if (*each != dropped)
            LIST_PUSH(memory, list, *each);
    const expr_list more = expr_conjuncts(memory, added);
    LIST_EACH (const expr *, each, more)
        if (!list_contains(list, *each))
            LIST_PUSH(memory, list, *each);
    return list;
}

static const expr *find_alternative(expr_list conditions, bool with_equation)
{
    LIST_EACH (const expr *, each, conditions)
        if ((*each)->kind == EXPR_OR && (!with_equation || condition_has_equation(*each)))
            return *each;
    return NULL;
}

/* Questions about what is left come first, then those about the equations, then the others. Last come those
 * that the ring has answered too late: a new ring that knows the answer from the start will do better. */
static const expr *find_question(ring *r, const form *residual)
{
    enum { ABOUT_RESIDUAL, ABOUT_EQUATIONS, OTHER, ANSWERED, NONE };
    bool *is_left = ARENA_NEW(r->memory, bool, r->capacity);
    form_mark_generators(r, residual, is_left);
    const expr *best = NULL;
    for (int i = 0, count = r->questions.count, least = NONE; i < count && !ring_has_stopped(r); i++) {
        const question asked = r->questions.items[i];
        int rank = asked.generator < 0 ? ABOUT_EQUATIONS : is_left[asked.generator] ? ABOUT_RESIDUAL : OTHER;
        if (rank >= least || !is_comparison(asked.condition) || expr_map_get(&r->assumed, asked.condition) ||
            expr_map_get(&r->assumed, expr_not(r->pool, asked.condition)))
            continue;
        const expr *open = NULL;
        if (ring_decide(r, asked.condition, &open) != TRUTH_UNKNOWN)
            rank = asked.generator >= 0 && r->generators[asked.generator].kind == GENERATOR_SIGN ? ANSWERED
                                                                                                 : NONE;
        best = rank < least ? asked.condition : best;
        least = FLINT_MIN(least, rank);
    }
    return best;
}

static outcome try_in(ring *r, const expr *f, expr_list conditions)
{
    const form *residual = NULL;
    if (ring_shows_zero(r, f, &residual))
        return (outcome){.is_shown = true};
    const int rule_version = r->rule_version;
    r->is_narrowed = true;
    ring_tighten(r);
    if (r->rule_version != rule_version) {
        ring_forget_forms(r);
        if (ring_shows_zero(r, f, &residual))
            return (outcome){.is_shown = true};
    }
    const expr *split = find_alternative(conditions, true);
    split = split ? split : find_question(r, residual);
    return (outcome){.is_shown = r->is_empty,
                     .question = split ? split : find_alternative(conditions, false)};
}

/* The whole domain's ring is kept for the next proof, unless this one has taught it something. */
static outcome try_case(prover *p, expr_list conditions, bool is_whole)
{
    domain *where = p->where;
    ring *r = is_whole ? where->ring : NULL;
    where->ring = is_whole ? NULL : where->ring;
    outcome found = {0};
    for (bool again = true; again;) {
        if (!r) {
            r = ring_create(where->pool, where->capacity, proof_work);
            ring_assume(r, conditions, p->exceptions);
        }
        r->work_left = proof_work;
        found = try_in(r, p->f, conditions);
        if ((again = ring_wants_more_room(r, &where->capacity))) {
            ring_destroy(r);
            r = NULL;
        }
    }
    LIST_EACH (const expr *, proviso, r->provisos)
        LIST_PUSH(p->memory, found.provisos, *proviso);
    p->result.limit = r->failure;
    p->result.is_vacuous &= !found.is_shown || r->is_empty;
    if (is_whole && !r->is_narrowed && !ring_has_stopped(r))
        where->ring = r;
    else
        ring_destroy(r);
    return found;
}

static bool prove_case(prover *p, expr_list conditions, int depth);

/* A comparison that is sure to be read when f is evaluated, and that the conditions do not name; or NULL. */
static const expr *find_open_branch(expr_pool *pool, const expr *f, expr_list conditions)
{
    const bool is_lazy = f->kind == EXPR_IF || f->kind == EXPR_AND || f->kind == EXPR_OR;
    for (int i = 0; (f->content & HAS_BRANCH) && i < (is_lazy ? 1 : f->count); i++) {
        const expr *inner = find_open_branch(pool, f->operands[i], conditions);
        if (inner)
            return inner;
    }
    const expr *test = is_lazy ? f->operands[0] : NULL;
    const bool is_open = test && is_comparison(test) && !list_contains(conditions, test) &&
                         !list_contains(conditions, expr_not(pool, test));
    return is_open ? test : NULL;
}

/* A ring can do nothing with an equation that has open branches, so those are split first. */
static bool prove_exception(prover *p, expr_list conditions, const expr *exception, int depth)
{
    expr_pool *pool = p->where->pool;
    const expr *test = depth <= MAX_DEPTH ? find_open_branch(pool, exception, conditions) : NULL;
    if (!test)
        return prove_case(p, with_condition(p->memory, conditions, NULL, exception), depth);
    return prove_exception(p, with_condition(p->memory, conditions, NULL, test), exception, depth + 1) &&
           prove_exception(p, with_condition(p->memory, conditions, NULL, expr_not(pool, test)), exception,
                           depth + 1);
}

static bool prove_exceptions(prover *p, expr_list conditions, expr_list provisos, int depth)
{
    LIST_EACH (const expr *, proviso, provisos) {
        const expr *exception = expr_not(p->where->pool, *proviso);
        /* If it comes up again although it was taken first, there is no way on. */
        const bool is_stuck =
            p->exceptions.count && p->exceptions.items[p->exceptions.count - 1] == exception;
        LIST_PUSH(p->memory, p->exceptions, exception);
        if (!prove_exception(p, conditions, exception, is_stuck ? MAX_DEPTH + 1 : depth + 1))
            return false;
        p->exceptions.count--;
        conditions = with_condition(p->memory, conditions, NULL, *proviso);
    }
    return true;
}

/* A question is defined only under the provisos of the ring that raised it. */
static bool prove_both(prover *p, expr_list conditions, outcome found, int depth)
{
    const expr *split = found.question;
    if (split->kind == EXPR_OR)
        return prove_case(p, with_condition(p->memory, conditions, split, split->operands[0]), depth + 1) &&
               prove_case(p, with_condition(p->memory, conditions, split, split->operands[1]), depth + 1);
    expr_list generic = conditions;
    LIST_EACH (const expr *, proviso, found.provisos)
        generic = with_condition(p->memory, generic, NULL, *proviso);
    return prove_case(p, with_condition(p->memory, generic, NULL, split), depth + 1) &&
           prove_case(p, with_condition(p->memory, generic, NULL, expr_not(p->where->pool, split)),
                      depth + 1) &&
           prove_exceptions(p, conditions, found.provisos, depth);
}

/* The search for a witness solves an equation, but would never hit a <= b and b <= a together. */
static const expr *pinched(expr_pool *pool, const expr *condition, expr_list conditions)
{
    if (condition->kind != EXPR_LESS_EQUAL)
        return condition;
    const expr *a = condition->operands[0], *b = condition->operands[1];
    return list_contains(conditions, expr_compare(pool, EXPR_LESS_EQUAL, b, a))
               ? expr_compare(pool, EXPR_EQUAL, a->id < b->id ? b : a, a->id < b->id ? a : b)
               : condition;
}

static bool prove_case(prover *p, expr_list conditions, int depth)
{
    if (++p->cases > MAX_CASES || depth > MAX_DEPTH) {
        p->result.limit = "there are too many cases";
    } else {
        const outcome found = try_case(p, conditions, depth == 0);
        if (found.is_shown)
            return prove_exceptions(p, conditions, found.provisos, depth);
        if (found.question && !p->result.limit)
            return prove_both(p, conditions, found, depth);
    }
    LIST_EACH (const expr *, each, conditions)
        if (!list_contains(p->where->conjuncts, *each))
            p->result.open_case =
                expr_and(p->where->pool, p->result.open_case, pinched(p->where->pool, *each, conditions));
    return false;
}

proof prove_by_cases(domain *where, const expr *f)
{
    prover p = {.where = where,
                .f = f,
                .memory = arena_create(),
                .result = {.is_vacuous = true, .open_case = expr_truth(where->pool, true)}};
    p.result.is_proved = prove_case(&p, where->conjuncts, 0);
    arena_destroy(p.memory);
    return p.result;
}
