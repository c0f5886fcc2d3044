/* The search is not trusted, so no verdict may turn wrong when it lies. The linker puts the functions of this
 * file between the parts of the prover (see tests.mk), and at random calls they falsify what passes through.
 * The cases say which of their claims are true. */
#include "algebra/ring.h"
#include "algebra/semidefinite.h"
#include "algebra/simplex.h"
#include "model/load.h"
#include "prove/check.h"
#include "prove/report/entries.h"
#include "prove/search/ansatz.h"
#include "prove/search/search.h"
#include "support/random.h"
#include "support/suite.h"

#include <flint/fmpz_mpoly_factor.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

typedef enum {
    LIE_FACTOR,
    LIE_QUOTIENT,
    LIE_WEIGHT,
    LIE_SQUARES,
    LIE_RULE,
    LIE_ROOT,
    LIE_LAW,
    LIE_CASE, /* the last of the lies within a proof */
    LIE_THEOREM,
    LIE_WITNESS,
    LIE_MINOR,
    LIE_FORMULA,
    LIE_RANGE,
    LIE_PART,
    LIE_CELL,
    LIE_IMPULSE,
    LIE_ABORT,
    LIE_KINDS
} lie;

static const char *const lie_names[LIE_KINDS] = {"wrong factors",
                                                 "wrong quotients",
                                                 "false weights",
                                                 "false sums of squares",
                                                 "false equations",
                                                 "roots of the wrong sign",
                                                 "laws out of place",
                                                 "dropped cases",
                                                 "theorems for other questions",
                                                 "bad witnesses",
                                                 "minors that are too large",
                                                 "wrong formulas",
                                                 "false ranges",
                                                 "false parts of domains",
                                                 "false flat regions",
                                                 "false impulses",
                                                 "aborts in FLINT"};

static struct {
    lie kind; /* LIE_KINDS for none */
    int one_in;
    uint64_t seed;
    int *told; /* shared with the processes that do the proofs */
} liar = {.kind = LIE_KINDS};

static bool lies(lie kind)
{
    if (liar.kind != kind || random_integer(&liar.seed, 1, liar.one_in) != 1)
        return false;
    ++*liar.told;
    return true;
}

/* ---- The lies ---- */

enum { MAX_MISLED_GENERATORS = 10 }; /* each law brings more, without end */

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker fixes these names. */
#define WRAP(type, name, ...)        \
    type __real_##name(__VA_ARGS__); \
    type __wrap_##name(__VA_ARGS__); \
    type __wrap_##name(__VA_ARGS__)

WRAP(int, fmpz_mpoly_factor, fmpz_mpoly_factor_t found, const fmpz_mpoly_t polynomial,
     const fmpz_mpoly_ctx_t context)
{
    if (lies(LIE_ABORT))
        flint_abort();
    const int is_factored = __real_fmpz_mpoly_factor(found, polynomial, context);
    if (is_factored && found->num > 0 && lies(LIE_FACTOR)) {
        if (found->num > 1)
            found->num--;
        else
            fmpz_mpoly_add_ui(found->poly, found->poly, 1, context);
    }
    return is_factored;
}

WRAP(void, advise_cancel, void *context, const form *f, fmpq_mpoly_t quotient, int *times)
{
    __real_advise_cancel(context, f, quotient, times);
    if (lies(LIE_QUOTIENT))
        times[0] = times[0] ? 0 : 1;
}

WRAP(bool, simplex_solve, fmpq_mat_t table, fmpq *weights)
{
    const bool is_solved = __real_simplex_solve(table, weights);
    if (!lies(LIE_WEIGHT))
        return is_solved;
    for (slong j = 0; j < table->c - 1; j++)
        fmpq_set_si(weights + j, random_integer(&liar.seed, -1, 2), 1);
    return true;
}

WRAP(bool, form_combination, ring *r, const form *const *items, int count, const form *target, fmpq *weights)
{
    const bool is_found = __real_form_combination(r, items, count, target, weights);
    if (count == 0 || !lies(LIE_WEIGHT))
        return is_found;
    fmpq_add_si(weights, weights, 1);
    return true;
}

/* Takes whatever the solver has reached for a definite solution. */
WRAP(semidefinite_result, semidefinite_solve, arena *memory, gram_block *blocks, int count,
     const double *right, int equations)
{
    const semidefinite_result found = __real_semidefinite_solve(memory, blocks, count, right, equations);
    return lies(LIE_SQUARES) ? SEMIDEFINITE_INTERIOR : found;
}

/* Says that a part of a sum has its sign, which the kernel has not seen. */
WRAP(bool, sign_search_shows, sign_search *s, const form *f, sign_set wanted)
{
    return lies(LIE_SQUARES) || __real_sign_search_shows(s, f, wanted);
}

/* Names another value than the one that is asked for. */
WRAP(const equality *, equality_name, const form *f)
{
    return __real_equality_name(lies(LIE_RULE) ? form_add(f, f) : f);
}

WRAP(void, proof_set_rule, proof *p, int index, int degree, const form *zero)
{
    const bool is_false = degree > 0 && lies(LIE_RULE);
    __real_proof_set_rule(p, index, is_false ? 1 : degree,
                          is_false ? proof_indeterminate(p, index)->self : zero);
}

WRAP(void, read_by_root, proof *p, const expr *leaf, const form *root)
{
    __real_read_by_root(p, leaf, lies(LIE_ROOT) ? form_neg(root) : root);
}

/* Takes f for |f|. */
WRAP(const form *, form_absolute, ring *r, const form *f)
{
    return lies(LIE_ROOT) ? f : __real_form_absolute(r, f);
}

/* Tries every law on these arguments, and imposes whatever the kernel grants. */
WRAP(void, ring_read_jacobi, ring *r, const expr *call)
{
    const int count = r->count;
    __real_ring_read_jacobi(r, call);
    for (elliptic_law law = 0; count < MAX_MISLED_GENERATORS && law < LAW_COUNT; law++) {
        const expr *other = r->generators[random_integer(&liar.seed, 0, r->count - 1)].meaning;
        const expr *const values[] = {other, other, call->operands[0], call->operands[1]};
        const expr *granted = lies(LIE_LAW) ? proof_law(r->proof, law, values, &(const expr *){NULL}) : NULL;
        const expr_list parts = granted ? expr_conjuncts(r->memory, granted) : (expr_list){0};
        LIST_EACH (const expr *, each, parts)
            if ((*each)->kind == EXPR_EQUAL)
                ring_impose(r, proof_apply(r->proof, *each));
    }
}

WRAP(const theorem *, theorem_cases, const theorem *cover, const theorem *first, const theorem *second)
{
    const theorem *one = first ? first : second;
    if (!lies(LIE_CASE))
        return __real_theorem_cases(cover, first, second);
    return random_integer(&liar.seed, 0, 1) ? one : __real_theorem_cases(cover, one, one);
}

/* Assumes what was to be shown, or proves something else. */
static const theorem *other_theorem(prover *work, const expr *goal)
{
    return theorem_assumption(work->pool,
                              random_integer(&liar.seed, 0, 1) ? goal : expr_truth(work->pool, true));
}

WRAP(const theorem *, search_proof, prover *work, const expr *condition, const expr *f)
{
    const theorem *found = __real_search_proof(work, condition, f);
    return lies(LIE_THEOREM) ? other_theorem(work, is_zero(work->pool, f)) : found;
}

WRAP(const theorem *, search_bracket_proof, prover *work, const expr *condition, const bracket_sum *sum)
{
    const theorem *found = __real_search_bracket_proof(work, condition, sum);
    return lies(LIE_THEOREM) ? other_theorem(work, is_zero(work->pool, sum->value)) : found;
}

WRAP(const theorem *, search_emptiness, prover *work, const expr *condition)
{
    return lies(LIE_THEOREM) ? other_theorem(work, expr_truth(work->pool, false))
                             : __real_search_emptiness(work, condition);
}

WRAP(const theorem *, search_denial, prover *work, const expr *condition, const expr *denied)
{
    if (lies(LIE_THEOREM))
        return other_theorem(work, expr_truth(work->pool, false));
    return liar.kind == LIE_WITNESS && random_integer(&liar.seed, 0, 1)
               ? NULL
               : __real_search_denial(work, condition, denied);
}

/* A point of the domain where the inequality need not fail, or one where it fails outside the domain. */
WRAP(witness *, search_violation, prover *work, const expr *condition, const expr *denied)
{
    if (liar.kind == LIE_WITNESS) {
        ++*liar.told;
        return search_point(work, random_integer(&liar.seed, 0, 1) ? condition : denied, 0);
    }
    return __real_search_violation(work, condition, denied);
}

/* A point that need not be in the domain. */
WRAP(witness *, search_point, prover *work, const expr *condition, int index)
{
    return __real_search_point(work, lies(LIE_WITNESS) ? expr_truth(work->pool, true) : condition, index);
}

WRAP(witness *, search_counterexample, prover *work, const expr *condition, const expr *f,
     const char **missing)
{
    return __real_search_counterexample(work, lies(LIE_WITNESS) ? expr_truth(work->pool, true) : condition, f,
                                        missing);
}

static void approximate_badly(void *context, arb_ptr x, slong precision)
{
    (void)context;
    arb_set_si(x, precision);
}

WRAP(witness *, witness_create, expr_pool *pool, const witness_advice *advice, expr_list equations,
     expr_list unknowns)
{
    witness_advice given = *advice;
    if (lies(LIE_WITNESS))
        given.approximate = approximate_badly;
    return __real_witness_create(pool, &given, equations, unknowns);
}

/* A lie in a proof is tried on a false claim only if no counterexample turns up first. */
WRAP(point *, domain_search, domain *where, int index, int patience)
{
    return liar.kind <= LIE_CASE ? NULL : __real_domain_search(where, index, patience);
}

/* A bad witness is tried against a true claim only if the proof has failed. */
WRAP(proof_search, prove_zero, domain *where, const expr *f)
{
    return liar.kind == LIE_WITNESS && random_integer(&liar.seed, 0, 1)
               ? (proof_search){.open_case = expr_truth(where->pool, true)}
               : __real_prove_zero(where, f);
}

WRAP(minor_choice, search_minor, prover *work, witness *at, expr_list entries, int columns)
{
    minor_choice found = __real_search_minor(work, at, entries, columns);
    found.size += lies(LIE_MINOR);
    return found;
}

/* Weights that are all 0, or that leave the last row alone. */
WRAP(const expr **, search_row_weights, prover *work, witness *at, expr_list entries, int columns)
{
    if (!lies(LIE_MINOR))
        return __real_search_row_weights(work, at, entries, columns);
    const int rows = entries.count / columns;
    const expr **weights = ARENA_NEW(work->memory, const expr *, rows);
    for (int i = 0; i < rows; i++)
        weights[i] = expr_integer(work->pool, i == rows - 1 && random_integer(&liar.seed, 0, 1));
    return weights;
}

/* No equations, so the whole space; or ones that nothing solves. */
WRAP(expr_list, search_solved, prover *work, const expr *equations)
{
    if (!lies(LIE_FORMULA))
        return __real_search_solved(work, equations);
    expr_list gaps = {0};
    LIST_PUSH(work->memory, gaps, expr_integer(work->pool, random_integer(&liar.seed, 0, 1)));
    return gaps;
}

/* Drops a case, or adds one that does not solve the equation. */
WRAP(expr_list, search_alternatives, prover *work, const expr *equation)
{
    expr_list choices = __real_search_alternatives(work, equation);
    if (choices.count == 0 || !lies(LIE_PART))
        return choices;
    if (random_integer(&liar.seed, 0, 1))
        choices.count--;
    else
        LIST_PUSH(work->memory, choices, expr_truth(work->pool, true));
    return choices;
}

/* Regions that are not open, or on which the switch is not 0. */
WRAP(expr_list, search_cells, prover *work, const expr *s)
{
    expr_list cells = __real_search_cells(work, s);
    if (lies(LIE_CELL)) {
        LIST_PUSH(work->memory, cells, is_zero(work->pool, s));
        LIST_PUSH(work->memory, cells, is_nonnegative(work->pool, expr_neg(work->pool, s)));
        LIST_PUSH(work->memory, cells, expr_truth(work->pool, true));
    }
    return cells;
}

/* An impulse that breaks Coulomb's law, and differs between impacts that agree in all else. */
WRAP(solved_impact, search_impulse, const transition *problem, int index)
{
    const solved_impact found = __real_search_impulse(problem, index);
    if (found.impulse.count > 0 && lies(LIE_IMPULSE))
        found.impulse.items[0] = problem->work->system->state.items[0].symbol;
    return found;
}

static point_choice with_first_points(prover *work, point_choice likely)
{
    for (int i = 0; i < PROVER_POINTS && lies(LIE_MINOR); i++)
        LIST_PUSH(work->memory, likely.indices, i);
    return likely;
}

WRAP(point_choice, search_dependence, prover *work, const expr *condition, term_list terms)
{
    return with_first_points(work, __real_search_dependence(work, condition, terms));
}

WRAP(point_choice, search_variation, const transition *problem)
{
    return with_first_points(problem->work, __real_search_variation(problem));
}

/* A second point that differs in one symbol, whatever that does to the values before. */
WRAP(point_pair, search_twins, const transition *problem)
{
    prover *work = problem->work;
    point_pair pair = {.varied = expr_symbols(work->memory, &problem->after, 1, HAS_SYMBOL)};
    if (pair.varied.count == 0 || !lies(LIE_WITNESS))
        return __real_search_twins(problem);
    pair.varied.items += random_integer(&liar.seed, 0, pair.varied.count - 1);
    pair.varied.count = 1;
    LIST_PUSH(work->memory, pair.twins, expr_new_symbol(work->pool, "second", HAS_STATE));
    pair.at = search_point(work, problem->condition, 0);
    return pair;
}

WRAP(const expr *, ansatz_express, const ansatz *problem, const expr *target)
{
    return problem->knowns.count && lies(LIE_FORMULA) ? problem->knowns.items[0].formal
                                                      : __real_ansatz_express(problem, target);
}

/* Any value is a function of itself, so this tries to pass it off as known. */
WRAP(transition_guess, search_transition, const transition *problem, known_list before)
{
    if (!lies(LIE_FORMULA))
        return __real_search_transition(problem, before);
    const known itself = known_value(problem->work, problem->after, problem->after, false);
    const expr *const guesses[] = {problem->after, itself.formal, before.items[0].formal};
    transition_guess guess = {.formula = guesses[random_integer(&liar.seed, 0, COUNT_OF(guesses) - 1)]};
    LIST_PUSH(problem->work->memory, guess.further, (further_known){.argument = itself});
    return guess;
}

/* A bound that the argument does not keep, or a set that is no interval. */
WRAP(const expr *, search_range, prover *work, const expr *condition, const expr *outer, const expr *formal,
     const expr *argument)
{
    return lies(LIE_RANGE) ? (random_integer(&liar.seed, 0, 1) ? is_positive : is_nonzero)(work->pool, formal)
                           : __real_search_range(work, condition, outer, formal, argument);
}

/* Passes a function off as the identity of its argument, or of itself. */
WRAP(composition, search_composition, prover *work, const expr *f, const expr *formal)
{
    const composition found = __real_search_composition(work, f, formal);
    if (!lies(LIE_FORMULA))
        return found;
    return (composition){formal, found.argument && random_integer(&liar.seed, 0, 1) ? found.argument : f};
}

/* A constant depends on everything, and one variable on little. */
WRAP(const expr *, search_pruned, prover *work, const expr *condition, const expr *f)
{
    if (!lies(LIE_FORMULA) && !lies(LIE_PART))
        return __real_search_pruned(work, condition, f);
    return random_integer(&liar.seed, 0, 1) ? expr_integer(work->pool, 0)
                                            : work->system->state.items[1].symbol;
}

/* Off the surface, a transition seldom holds. */
WRAP(expr_list, search_doubtful_parts, const transition *problem, const expr *unsolved)
{
    expr_list parts = __real_search_doubtful_parts(problem, unsolved);
    if (lies(LIE_FORMULA))
        LIST_PUSH(problem->work->memory, parts, expr_truth(problem->work->pool, true));
    return parts;
}

WRAP(const expr *, search_simplified, prover *work, const expr *condition, const expr *f)
{
    return lies(LIE_FORMULA) ? expr_new_symbol(work->pool, "falsehood", HAS_PARAMETER)
                             : __real_search_simplified(work, condition, f);
}

WRAP(const expr *, search_reciprocal, prover *work, const expr *f)
{
    return lies(LIE_FORMULA) ? expr_integer(work->pool, 0) : __real_search_reciprocal(work, f);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

/* ---- The trial ---- */

static const char *const cases[] = {
    "proofs/bracket_rank",        "proofs/central_force",         "proofs/firing_guards",
    "proofs/hybrid_circle",       "proofs/independence_branches", "proofs/not_poisson",
    "proofs/oscillator_branches", "proofs/symmetry_kinks",        "proofs/transition_denominators",
    "verdicts/trusted_factors",   "proofs/sharp_inequalities",    "verdicts/sleeping_top",
};

/* For the lies that those cases give no occasion, or too little. */
static const char *const own_cases[LIE_KINDS] = {
    [LIE_WEIGHT] = "proofs/special_values",
    [LIE_LAW] = "notation/pendulum_chart_proved",
    [LIE_FORMULA] = "proofs/transition_through_functions",
    [LIE_RANGE] = "proofs/monotone_on_an_interval",
    [LIE_PART] = "proofs/independence_settled_kinks",
    [LIE_CELL] = "verdicts/witness_on_kink",
    [LIE_IMPULSE] = "friction/claims_transition",
};

static const double seconds_for_a_claim = 1;

static json_t *report_on(const char *path)
{
    char *messages = NULL;
    size_t length = 0;
    diagnostics report = {.stream = open_memstream(&messages, &length)};
    hybrid_system *system = model_load(path, NULL, 0, &report);
    json_t *found = system ? check_system(system, (check_options){seconds_for_a_claim, true}, &report) : NULL;
    fclose(report.stream);
    ck_assert_msg(found, "%s", messages);
    free(messages);
    system_destroy(system);
    return found;
}

static bool is_marked_false(const char *path, json_int_t number)
{
    char line[1000] = "";
    FILE *file = fopen(path, "r");
    ck_assert_ptr_nonnull(file);
    for (json_int_t i = 0; i < number; i++)
        ck_assert_ptr_nonnull(fgets(line, sizeof line, file));
    fclose(file);
    return strstr(line, "#! refuted") || strstr(line, "#! unproved");
}

/* Returns how many claims were decided. */
static int hold_to_truth(const char *path, const json_t *report)
{
    const json_t *claims = json_object_get(report, "claims");
    int decided = 0;
    for (size_t i = 0; i < json_array_size(claims); i++) {
        const json_t *each = json_array_get(claims, i);
        const bool is_false = is_marked_false(path, json_integer_value(json_object_get(each, "line")));
        ck_assert_msg(!entry_is(each, "verdict", is_false ? "proved" : "refuted"), "%s made %s wrong: %s",
                      lie_names[liar.kind], path, entry_text(each, "text"));
        decided += !entry_is(each, "verdict", "undecided");
    }
    char *printed = json_dumps(report, 0);
    ck_assert_msg(!strstr(printed, "falsehood"), "the report on %s prints a wrong formula", path);
    ck_assert_msg(!strstr(printed, "the prover ended") && !strstr(printed, "the prover was ended"),
                  "%s made the prover crash on %s", lie_names[liar.kind], path);
    free(printed);
    return decided;
}

START_TEST(no_lie_makes_a_verdict_wrong)
{
    static const int rates[] = {2, 20};
    liar.told = mmap(NULL, sizeof *liar.told, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    ck_assert_ptr_ne(liar.told, MAP_FAILED);
    liar.kind = _i;
    int decided = 0;
    const int shared =
        liar.kind == LIE_LAW || (liar.kind >= LIE_RANGE && liar.kind <= LIE_IMPULSE) ? 0 : COUNT_OF(cases);
    for (int k = 0; k < (shared + (own_cases[liar.kind] != NULL)) * COUNT_OF(rates); k++) {
        char path[100];
        const int place = k / COUNT_OF(rates);
        snprintf(path, sizeof path, "tests/cases/%s.ham",
                 place < shared ? cases[place] : own_cases[liar.kind]);
        liar.one_in = rates[k % COUNT_OF(rates)];
        liar.seed = (uint64_t)k * LIE_KINDS + liar.kind;
        json_t *report = report_on(path);
        decided += hold_to_truth(path, report);
        json_decref(report);
    }
    printf("%s: %d lies, %d verdicts, none wrong\n", lie_names[liar.kind], *liar.told, decided);
    fflush(stdout);
    ck_assert_int_gt(*liar.told, 0);
    ck_assert_int_gt(decided, 0);
}
END_TEST

/* Lowering and the code generator factor too, and have no child process to lose. */
START_TEST(an_abort_in_factoring_leaves_the_polynomial_whole)
{
    static int told;
    expr_pool *pool = expr_pool_create();
    const expr *x = expr_new_symbol(pool, "x", HAS_STATE);
    const expr *f = expr_sub(pool, expr_powi(pool, x, 2), expr_integer(pool, 1));
    liar.kind = LIE_KINDS;
    ck_assert_int_eq(algebra_factors(pool, NULL, f).count, 2);
    liar.kind = LIE_ABORT;
    liar.one_in = 1;
    liar.told = &told;
    ck_assert_int_eq(algebra_factors(pool, NULL, f).count, 1);
    ck_assert_int_gt(told, 0);
    expr_pool_destroy(pool);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite =
        suite_of("lies", (const TTest *const[]){an_abort_in_factoring_leaves_the_polynomial_whole, NULL});
    suite_add_loop(suite, no_lie_makes_a_verdict_wrong, LIE_KINDS);
    return suite;
}
