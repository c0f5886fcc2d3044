/* The ring of normal forms, shared by the files of algebra/ and prove/judge/.
 *
 * A form is a polynomial over Q in the ring's generators, divided by a product of irreducible ones. Each
 * generator stands for a real function, its `meaning`. The ring describes one set of points: those where the
 * conditions given to ring_assume hold, each of `provisos` holds, and all that was converted is defined.
 * Everything here keeps one invariant: at each such point, every rule and fact is true, no denominator
 * vanishes, and a converted form has its expression's value. A relation may be missed, but is never invented.
 *
 * Forms are immutable and belong to the ring. Once it has failed or is empty, results mean nothing. */
#ifndef ALGEBRA_RING_H
#define ALGEBRA_RING_H

#include "algebra/algebra.h"
#include "algebra/flint.h"
#include "algebra/signs.h"
#include "expr/walk.h"

#include <flint/nmod_vec.h>

typedef struct {
    int factor; /* its place in the ring's table */
    int exponent;
} factor_power;

typedef struct {
    fmpq_mpoly_t top;
    int count;
    factor_power *below; /* by rising factor, with positive exponents */
} form;

typedef LIST(const form *) form_list;

/* A polynomial with coprime integer coefficients, the first of them positive. It is irreducible, unless it
 * was too hard to factor. */
typedef struct {
    form *value;
    int generator; /* that it is, or -1 */
    sign_set sign;
    int sign_version;    /* the ring's version when the sign was last looked for */
    int reduced_version; /* its rule_version when no rule applied */
} factor;

/* constant * the product of the powers, whose exponents may be negative. */
typedef struct {
    const form *constant;
    LIST(factor_power) powers;
} factorization;

typedef enum {
    GENERATOR_SYMBOL,
    GENERATOR_PI,
    GENERATOR_UNKNOWN, /* an entry of an implicit block's solution */
    GENERATOR_OPAQUE,  /* a function known only to give equal values for equal arguments */
    GENERATOR_ROOT,    /* argument^(1/order), of an argument >= 0 */
    GENERATOR_SIGN,    /* 1 where argument >= 0, else -1 */
    GENERATOR_LOG,     /* log|argument| */
    GENERATOR_EXP,
    GENERATOR_SIN, /* the next generator is the cosine of the same argument */
    GENERATOR_COS,
    GENERATOR_COS_PI,  /* cos(pi/order) */
    GENERATOR_ANGLE,   /* atan2 of two arguments */
    GENERATOR_INVERSE, /* of the factor numbered `order`; it appears only within normalize.c */
} generator_kind;

typedef struct {
    generator_kind kind;
    const expr *meaning;
    const expr *origin; /* of an opaque function: a call of it */
    const form *self;
    int factor;
    const form *arguments[FUNCTION_MAX_ARITY];
    int order;        /* of EXP and SIN: which basis of arguments it is in */
    bool is_replaced; /* by a finer one, as exp(x) is by exp(x/2) */

    /* The rule self^degree = value, unless degree is 0. The value has a lower degree in this generator, and
     * no chain of other rules leads back to it. */
    int degree;
    const form *value;
    bool is_imposed; /* the rule comes from an equation, not from the meaning alone */
} generator;

/* A polynomial that is >= 0, or > 0. */
typedef struct {
    const form *value;
    bool is_strict;
} fact;

typedef LIST(fact) fact_list;

/* A condition that would let the ring say more, if it were known to hold or to fail. */
typedef struct {
    const expr *condition;
    int generator; /* that it would explain, or -1 */
} question;

typedef struct ring {
    expr_pool *pool;
    arena *memory;
    fmpq_mpoly_ctx_t context;
    int capacity, count;
    generator *generators;
    const form *zero, *one;

    LIST(form *) forms;
    LIST(factor) factors;
    fact_list facts;
    int assumed_facts; /* the first so many come from the conditions */
    fact_list usable;  /* the facts and rules as farkas.c needs them */
    int usable_version;
    LIST(question) questions;
    expr_list provisos; /* conditions f != 0, taken for granted: what lies outside them is a separate case */
    expr_map converted; /* to forms */
    expr_map expanded;  /* to forms that hold inverse generators */
    expr_map atoms;     /* symbols and unknowns, to their generators */
    expr_map assumed;   /* the conditions */

    int version;      /* counts the changes to facts and rules */
    int rule_version; /* and those to rules alone */
    int sign_depth;   /* of the questions of sign that are open */
    double work_left; /* in products of two terms */
    double words;     /* held by the forms */

    const char *failure; /* the limit that was hit */
    bool is_full;        /* that limit was the capacity */
    bool is_empty;       /* the set of points is */
    bool is_narrowed;    /* something was learnt from the definedness of what was converted */
} ring;

/* ---- ring.c ---- */

enum { RING_FIRST_CAPACITY = 24, RING_MAX_DEGREE = 1 << 12 };

ring *ring_create(expr_pool *pool, int capacity, double work);
void ring_destroy(ring *r);
/* If the ring ran out of generators and may have more, raises `capacity` for a new try. */
bool ring_wants_more_room(const ring *r, int *capacity);
void ring_fail(ring *r, const char *limit);
void ring_set_empty(ring *r);
bool ring_has_stopped(const ring *r);
/* Returns NULL, and fails, if there is no room. */
generator *ring_add_generator(ring *r, generator_kind kind, const expr *meaning, sign_set sign);
/* The generator of this kind, not replaced, on this first argument; or NULL. */
generator *ring_find_generator(ring *r, generator_kind kind, const form *argument);
void ring_ask(ring *r, const expr *condition, const generator *about);

form *form_new(ring *r, int factor_count); /* zero, to be filled in and passed to form_finish */
const form *form_finish(ring *r, form *f);
/* Frees the forms made since r->forms.count was `mark`, except `result`. Only arithmetic may lie between. */
const form *ring_release(ring *r, int mark, const form *result);
int ring_intern_factor(ring *r, const fmpq_mpoly_t irreducible);

/* ---- form.c: arithmetic ---- */

const form *form_number(ring *r, const fmpq_t value);
const form *form_ratio(ring *r, long numerator, long denominator);
const form *form_polynomial(ring *r, const fmpq_mpoly_t value);
const form *form_top(ring *r, const form *f);
const form *form_bottom(ring *r, const form *f);
const form *form_inverse_bottom(ring *r, const form *f);
const form *form_scale(ring *r, const form *f, const fmpq_t by);
const form *form_neg(ring *r, const form *f);
const form *form_add(ring *r, const form *a, const form *b);
const form *form_sub(ring *r, const form *a, const form *b);
const form *form_sum(ring *r, const form *const *terms, int count);
const form *form_mul(ring *r, const form *a, const form *b);
const form *form_product(ring *r, const form **factors, int count); /* overwrites `factors` */
const form *form_mul_unreduced(ring *r, const form *a, const form *b);
const form *form_dot(ring *r, const form *const *a, const form *const *b, int count); /* in dot.c */
void ring_spend(ring *r, const fmpq_mpoly_t a,
                const fmpq_mpoly_t b); /* the work of their product, or fails */
const form *form_cancel(ring *r, const form *f);
/* These three need a divisor that is not zero at any point. */
const form *form_invert(ring *r, const form *f);
const form *form_div(ring *r, const form *a, const form *b);
const form *form_pow(ring *r, const form *f, long exponent);
/* The numerators of `forms` over their least common denominator, which is returned. */
const form *form_common_denominator(ring *r, const form *const *forms, int count, const form **tops);

/* ---- structure.c: the parts of a form ---- */

bool form_is_zero(const ring *r, const form *f); /* as it stands; false once the ring has failed */
bool form_equal(ring *r, const form *a, const form *b);
bool form_get_number(const ring *r, const form *f, fmpq_t value);
slong form_length(const ring *r, const form *f);
slong form_degree(const ring *r, const form *f, int index); /* of the numerator, in one generator */
const form *form_coefficient(ring *r, const form *f, int index, slong degree); /* in the numerator */
const form *form_term(ring *r, const form *f, slong place);                    /* of the numerator */
void form_mark_generators(const ring *r, const form *f, bool *seen);
bool form_is_constant(const ring *r, const form *f); /* its meaning holds no symbol */
factorization form_factor(ring *r, const form *f);   /* of a form that is not zero */
/* `values` has a form for each generator that is to be replaced, and NULL for the others. */
const form *form_substitute(ring *r, const form *f, const form *const *values);

/* The numerator as a sum of monomials in the chosen generators, times coefficients in the others. */
typedef struct {
    const form *monomial, *coefficient;
} form_part;
typedef LIST(form_part) part_list;
part_list form_collect(ring *r, const form *f, const bool *chosen);

/* ---- rules.c: reduction, and equations ---- */

const form *form_reduce(ring *r, const form *f);
void ring_set_rule(ring *r, generator *g, int degree, const form *value);
const form *ring_rule_polynomial(ring *r, const generator *g); /* zero at every point */
void ring_impose(ring *r, const form *zero);

/* ---- facts.c and farkas.c: signs ---- */

sign_set form_sign(ring *r, const form *f);
sign_set factor_sign(ring *r, int index);
sign_set term_sign(const ring *r, const form *f, slong place);
const form *form_beyond_square(ring *r, const form *f, int index);
void ring_learn(ring *r, const form *f, sign_set sign);
/* Takes f != 0 for granted, with a proviso for each factor that might vanish. */
void ring_provide_nonzero(ring *r, const form *f);
/* Narrows `known` by positive combinations of the facts. */
sign_set farkas_sign(ring *r, const form *polynomial, sign_set known);
/* Finds facts that contradict each other, or can hold only as equations. */
void ring_tighten(ring *r);

/* ---- convert.c, normalize.c and conditions.c: from expressions ---- */

const form *ring_convert(ring *r, const expr *f);
void ring_forget_forms(ring *r); /* so that arguments are normalized anew, under new rules */
/* ring_convert for a whole formula, with more care for the order of the work. */
const form *ring_normalize(ring *r, const expr *f);
bool is_arithmetic(const expr *node); /* a sum, a product or a positive integer power */
/* Converts what lies below the arithmetic. Returns whether that brings many denominators. */
bool ring_convert_leaves(ring *r, const expr *const *roots, int count);
sign_set ring_sign(ring *r, const expr *f);
/* Learns the signs that show in how f is written, as that of a sum of squares. */
sign_set ring_learn_structure(ring *r, const expr *f);
/* If the answer is unknown, `open` receives a comparison that it waits for. */
truth ring_decide(ring *r, const expr *condition, const expr **open);
/* If it has very many parts, as with a wall for each particle, the condition without its inequalities on
 * the state; else the condition itself. */
const expr *condition_lightened(expr_pool *pool, const expr *condition);
/* Once, before all else. Each `or` is passed over. The `exceptions` are equations among the conditions that
 * deny a proviso; they are taken early, last first, so that it is not raised again. */
void ring_assume(ring *r, expr_list conditions, expr_list exceptions);

/* ---- radicals.c and angles.c: the generators that functions bring ---- */

typedef struct {
    const form *cos, *sin;
} rotation;

const form *form_unit_sign(ring *r, const form *f); /* 1 or -1; f's sign where f is not zero */
const form *form_radical(ring *r, const form *f, long times, long order); /* f^(times/order), f >= 0 */
const form *form_sqrt(ring *r, const form *f);
const form *form_cube_root(ring *r, const form *f);
const form *form_log(ring *r, const form *f); /* log|f|, f != 0 */
rotation form_rotation(ring *r, const form *angle);
const form *form_atan2(ring *r, const form *y, const form *x);
const form *ring_pi(ring *r);
generator *ring_add_sine(ring *r, const form *argument);
sign_set sine_sign_from_range(ring *r, const generator *g); /* or a cosine's */
rotation rotation_pow(ring *r, rotation turn, long times);
/* Positive if the angle lies between these multiples of pi/2, nonnegative if it may touch them, else any. */
sign_set form_between_quarters(ring *r, const form *angle, long from, long to);

/* ---- basis.c: arguments as combinations of earlier ones ---- */

typedef struct {
    generator *of;
    long times, parts; /* parts is 1 if `of` is an exponential or a sine */
} multiple;
typedef LIST(multiple) multiple_list;

/* Writes f as a sum of multiples of the arguments of generators of `kind`, EXP or SIN, and of the generators
 * that the function undoes: logarithms, or angles and pi. */
multiple_list ring_decompose(ring *r, generator_kind kind, const form *f);
const form *form_exp(ring *r, const form *f);

/* ---- linear.c ---- */

/* The monomials of the polynomials, each with its place, counted from 1, as its coefficient. */
const form *form_support(ring *r, const form *const *polynomials, int count);
slong form_place_in(const ring *r, const form *support, const ulong *exponents); /* counted from 0 */
void form_write_column(ring *r, fmpq_mat_t matrix, slong column, const form *polynomial, const form *support);

/* Finds rationals with the sum of weights[i] * items[i] equal to `target`, using early items if it can. */
bool form_combination(ring *r, const form *const *items, int count, const form *target, fmpq *weights);

typedef struct {
    int rows, columns;
    const form **entries;
    int *pivot_row;   /* for each column, or -1 */
    form_list pivots; /* all that was divided by */
} form_matrix;

form_matrix form_matrix_create(ring *r, int rows, int columns); /* zeroes */
const form **form_matrix_row(const form_matrix *matrix, int row);
/* Gauss-Jordan elimination with pivots in the first `searched` columns, taken from left to right or else
 * smallest first. The result holds where no pivot vanishes. */
void form_matrix_eliminate(ring *r, form_matrix *matrix, int searched, bool left_to_right);

/* ---- blocks.c ---- */

/* f without the unknowns of implicit blocks. Its denominator may vanish where f is defined, so only two
 * things may be concluded: its numerator vanishes wherever f does, and if it is the zero form then f is zero.
 * For any other use, first provide that `divisors` are not zero. */
const form *ring_solve_blocks(ring *r, const form *f, form_list *divisors);
/* Marks the constraint rows of a block's matrix on which its other ones depend, under the ring's provisos. */
void ring_independent_rows(ring *r, const expr *matrix, bool *is_kept);

/* ---- vanishing.c ---- */

/* Whether f is zero, by its normal form or by an argument from signs. If not, `residual` is what is left. */
bool ring_shows_zero(ring *r, const expr *f, const form **residual);

/* ---- algebra.c and relations.c: generic results ---- */

/* Runs the task in a new ring that assumes the condition, and again in a larger one while it lacks room. */
typedef void ring_task(ring *r, void *context);
void ring_run(expr_pool *pool, const expr *condition, double work, ring_task *task, void *context);
const form *ring_generic_form(ring *r, const expr *f); /* with its blocks solved */
bool *ring_select(ring *r, unsigned content);          /* the generators that hold any of it */
void ring_list_factors(ring *r, const form *f, expr_list *found);
/* Items that are NULL are left out. */
linear_relations ring_relations(ring *r, const form *const *items, int count, const bool *varies,
                                bool with_pivots);

/* ---- sample.c: images modulo a prime ---- */

nmod_t image_modulus(void);
ulong image_random(ulong *seed, nmod_t modulus);
ulong image_of_top(const ring *r, const form *f, const ulong *values, nmod_t modulus);
/* Marks items that, in all likelihood, take part in no linear relation. */
void ring_sample_relations(ring *r, const expr *const *items, int count, unsigned variables,
                           bool *is_unrelated);

/* ---- display.c: back to expressions ---- */

const expr *form_expression(ring *r, const form *f); /* expanded, with exactly the form's value */
const expr *form_display(ring *r, const form *f);    /* factored and short */

#endif
