/* All that the obligations ask of code that is not trusted. A theorem or a witness is the kernel's, and the
 * caller checks that it says what is needed. Any other answer is a guess, or words for a message. */
#ifndef OBLIGATIONS_ADVICE_H
#define OBLIGATIONS_ADVICE_H

#include "model/system.h"
#include "prove/kernel/witness.h"

typedef struct prover prover;

/* A Poisson bracket of two functions, as the dot product of `left` and `right`. Each entry of `left` is a
 * partial derivative of the first, and each of `right` one of the second times a weight. */
typedef struct {
    const expr *functions[2], *value;
    expr_list symbols, weights, left, right;
} bracket_sum;

typedef struct {
    int size, *rows, *columns;
} minor_choice;

/* An expression in the state that a formula may use, through the symbol `formal`. */
typedef struct {
    const expr *value, *formal;
    const expr *shown;   /* what a report writes for it */
    bool is_coefficient; /* it may stand anywhere in a coefficient, not just in powers */
} known;

typedef LIST(known) known_list;

/* A value that is known before an impact, besides the given ones. With no `image` it is constant on each
 * piece of the surface. Otherwise `image` is a monotone function of it, and equals `formula` in the earlier
 * formals. */
typedef struct {
    known argument;
    const expr *image, *formula;
} further_known;

/* Whether a value after an impact is a function of others before it, on each piece of the surface. */
typedef struct {
    prover *work;
    const surface *on;
    const expr *when;
    const term *f;
    term_list before;
    const expr *after;     /* f after the impact, in the state before it */
    const expr *condition; /* the impacts at which all of these are defined: the inner or the outer ones */
} transition;

typedef struct {
    const expr *formula; /* in the formals, and in conditions that tell the pieces apart; or NULL */
    LIST(further_known) further;
    const expr *unsolved; /* a part of the impacts on which the search failed, or NULL */
} transition_guess;

/* The points of a domain that seem to refute a claim, and what the numbers suggest, or NULL. */
typedef struct {
    LIST(int) indices;
    const char *remark;
} point_choice;

/* A point, and a second one that has the `twins` in place of the `varied` symbols. */
typedef struct {
    witness *at;
    expr_list varied, twins;
} point_pair;

/* A function of one formal, and what stands for that. Both are NULL if there is none. */
typedef struct {
    const expr *outer, *argument;
} composition;

/* A formula in the state for the impulse at a rough wall, and where a run seems to have that impulse. */
typedef struct {
    expr_list impulse; /* empty past the last index */
    const expr *holds;
} solved_impact;

/* ---- prove/search/: theorems and witnesses. Each may return NULL, and remembers its answer. ---- */

const theorem *search_proof(prover *work, const expr *condition, const expr *f); /* that f is 0 */
const theorem *search_bracket_proof(prover *work, const expr *condition, const bracket_sum *sum);
const theorem *search_emptiness(prover *work, const expr *condition);
/* That the inequality `denied` holds nowhere on the condition; or else a point where both do. */
const theorem *search_denial(prover *work, const expr *condition, const expr *denied);
witness *search_violation(prover *work, const expr *condition, const expr *denied);
witness *search_point(prover *work, const expr *condition, int index);
/* Right after a proof has failed, on this condition or a wider one. `missing` receives what it lacked. */
witness *search_counterexample(prover *work, const expr *condition, const expr *f, const char **missing);
void search_finish(prover *work);

/* ---- Formulas ---- */

const expr *search_simplified(prover *work, const expr *condition, const expr *f); /* NULL for no condition */
const expr *search_pruned(prover *work, const expr *condition, const expr *f);     /* with fewer kinks */
const expr *search_reciprocal(prover *work, const expr *f);        /* with no poles where f has them */
expr_list search_alternatives(prover *work, const expr *equation); /* by its factors, or its kinks */
expr_list search_solved(prover *work, const expr *equations);      /* each a symbol less its value */
expr_list search_modes(prover *work); /* conditions and variables to take apart, in this order */
expr_list search_cells(prover *work, const expr *s);      /* conditions on which s may be 0 throughout */
expr_list search_switches(prover *work, expr_list roots); /* whose signs settle the kinks and radicals */
/* f, as a function of the innermost node through which alone it reads the variables. */
composition search_composition(prover *work, const expr *f, const expr *formal);
/* Bounds on the formal of `outer` that the argument seems to keep. */
const expr *search_range(prover *work, const expr *condition, const expr *outer, const expr *formal,
                         const expr *argument);
const expr *search_relation(prover *work, const expr *condition, known_list knowns, const expr *f);

/* ---- Ranks and transitions ---- */

minor_choice search_minor(prover *work, witness *at, expr_list entries, int columns); /* large, and not 0 */
/* Each is NULL if it is too large to write: a minor of all the rows that is not 0 at the point, and weights
 * with which the rows add up to 0. */
const expr *search_minor_formula(prover *work, witness *at, expr_list entries, int columns);
const expr **search_row_weights(prover *work, witness *at, expr_list entries, int columns);
point_choice search_dependence(prover *work, const expr *condition, term_list terms);
transition_guess search_transition(const transition *problem, known_list before);
expr_list search_doubtful_parts(const transition *problem, const expr *unsolved); /* of its condition */
point_choice search_variation(const transition *problem); /* where the value after seems to raise the rank */
solved_impact search_impulse(const transition *problem, int index);
point_pair search_twins(const transition *problem); /* that agree before and differ after */

/* ---- prove/report/ ---- */

const expr *present_name(const prover *work, const term *named); /* a symbol that prints as the term */
const expr *present_in_knowns(prover *work, known_list list, const expr *form); /* each as it is `shown` */
const char *present_short(const prover *work, const expr *f); /* cut with "..." after two lines */
/* That f is this formula in the others; or, if that is NULL, that its differential depends on theirs. */
const char *reason_dependence(prover *work, const term *f, known_list others, const expr *form);
const char *reason_not_analytic(prover *work, expr_list wild, expr_list roots, const expr *hull);
const char *reason_transition(const transition *problem, const char *verb);
const char *reason_count(prover *work, int size, int rank,
                         int count); /* that Liouville's theorem needs another */
/* Why f is not shown to be 0 at the impacts: `otherwise`, unless it is 0 at the inner ones. */
const char *reason_at_impacts(prover *work, const surface *on, const expr *inner, const expr *f,
                              const char *subject, const char *otherwise);

#endif
