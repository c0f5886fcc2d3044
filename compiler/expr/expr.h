/* The expression graph: immutable, hash-consed nodes over exact rationals. Equal structure means equal
 * pointers. Sums and products are flat, with like terms collected and a number, if any, first.
 *
 * A constructor may simplify, but only so that the value stays the same wherever the original is defined:
 * x/x is 1 and sqrt(x)^2 is x. The domain as written is kept beside the value (see `formula`).
 *
 * Constructors never fail. What has no value, such as 1/0, and what exceeds the pool's limits is the node
 * EXPR_UNDEFINED, which spreads to all that is built on it, except through a branch of EXPR_IF. */
#ifndef EXPR_EXPR_H
#define EXPR_EXPR_H

#include "base/memory.h"

#include <flint/fmpq.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum {
    EXPR_UNDEFINED,
    EXPR_NUMBER,
    EXPR_PI,
    EXPR_SYMBOL,
    EXPR_SUM,      /* two or more terms */
    EXPR_PRODUCT,  /* two or more factors; a quotient has a factor with a negative exponent */
    EXPR_POWER,    /* base, exponent. sqrt(u) is u^(1/2). Unless the exponent is an integer, base >= 0 */
    EXPR_CALL,     /* a built-in function of its operands */
    EXPR_FUNCTION, /* a derivative, possibly the zeroth, of an arbitrary function, at its operands */
    EXPR_IF,       /* condition, value if it holds, value if not */

    /* The implicit block A z = b. A is the symmetric saddle matrix [M S^T; S 0], where M has `index` rows.
     * Rows of S may be redundant. The first `index` unknowns, and S^T times the others, are unique all the
     * same. No expression depends on the choice of the others where S has a constant rank. */
    EXPR_MATRIX,   /* all the entries of A, row by row */
    EXPR_SOLUTION, /* the vector z; its operands are the matrix and then the entries of b */
    EXPR_ENTRY,    /* entry `index` of its one operand, a solution */

    /* Conditions. Negation is pushed down into the comparisons, each of which has two operands. */
    EXPR_TRUE,
    EXPR_FALSE,
    EXPR_LESS,
    EXPR_LESS_EQUAL,
    EXPR_EQUAL,
    EXPR_NOT_EQUAL,
    EXPR_AND, /* two operands, not flattened: a conjunction is a shared graph, see expr_conjuncts */
    EXPR_OR,
} expr_kind;

/* cot, sec and csc are written with sin and cos. Elliptic functions take the parameter m last. */
typedef enum {
    CALL_CBRT,
    CALL_EXP,
    CALL_LOG,
    CALL_SIN,
    CALL_COS,
    CALL_TAN,
    CALL_ASIN,
    CALL_ACOS,
    CALL_ATAN,
    CALL_SINH,
    CALL_COSH,
    CALL_TANH,
    CALL_ASINH,
    CALL_ACOSH,
    CALL_ATANH,
    CALL_ATAN2, /* y, x */
    CALL_ABS,
    CALL_SIGN,
    CALL_MIN,
    CALL_MAX,
    CALL_MOD, /* a - b*floor(a/b) */
    CALL_FLOOR,
    CALL_ELLIPK,
    CALL_ELLIPE,
    CALL_ELLIPF,
    CALL_ELLIPE_INCOMPLETE,
    CALL_SN,
    CALL_CN,
    CALL_DN,
    CALL_AM, /* Jacobi's amplitude, which the derivatives of sn, cn and dn by m need */
    CALL_COUNT
} builtin;

const char *builtin_name(builtin call); /* as the language spells it */
int builtin_arity(builtin call);

/* What an expression holds, anywhere below it. The first five are also the roles of symbols. */
typedef enum {
    HAS_TIME = 1 << 0,
    HAS_STATE = 1 << 1, /* a state variable that flows */
    HAS_DISCRETE = 1 << 2,
    HAS_PARAMETER = 1 << 3,
    HAS_AUXILIARY = 1 << 4, /* any other symbol: a formal argument, a contact force, a mode, an unknown */
    HAS_FUNCTION = 1 << 5,
    HAS_SOLUTION = 1 << 6,
    HAS_KINK = 1 << 7,    /* abs, sign, min or max */
    HAS_SPECIAL = 1 << 8, /* an elliptic function, mod or floor */
    HAS_BRANCH = 1 << 9,  /* EXPR_IF */
    HAS_ROOT = 1 << 10,   /* expr_is_root or atan2, of something that holds a symbol */
    HAS_MOTION = HAS_TIME | HAS_STATE,
    HAS_SYMBOL = HAS_MOTION | HAS_DISCRETE | HAS_PARAMETER | HAS_AUXILIARY,
} expr_content;

typedef struct expr expr;
typedef struct expr_record expr_record;
typedef LIST(const expr *) expr_list;

typedef struct {
    const char *name; /* as the language spells it: x, x', q[3] */
    int index;        /* its place in the state or among the parameters; set by whoever orders them */
} expr_symbol;

enum { FUNCTION_MAX_ARITY = 8, FUNCTION_MAX_ORDER = 255 };

/* An arbitrary smooth function, and the body that stands for it in runs. */
typedef struct expr_function {
    const char *name;
    int arity;
    const expr *formals[FUNCTION_MAX_ARITY]; /* auxiliary symbols */
    const expr *body, *defined;              /* in the formals, the parameters and earlier functions */
    const expr_record *record;               /* if it is one, or reads one: see record.h */
    bool may_jump, is_staircase;             /* of those; the derivatives of any record may jump */
    const struct expr_function *edge;        /* of a record: an unknown function that is 0 at its knots */
} expr_function;

struct expr {
    expr_kind kind;
    int id;           /* dense, in order of creation, so greater than each operand's */
    unsigned content; /* of expr_content */
    int depth;        /* of the longest path down to a leaf */
    uint64_t hash;
    union {
        fmpq number;         /* EXPR_NUMBER */
        expr_symbol *symbol; /* EXPR_SYMBOL */
        builtin call;        /* EXPR_CALL */
        int index;           /* EXPR_MATRIX, EXPR_ENTRY */
        struct {             /* EXPR_FUNCTION */
            const expr_function *function;
            uint8_t orders[FUNCTION_MAX_ARITY]; /* of differentiation, by argument */
        };
    };
    int count;
    const expr *operands[];
};

/* ---- The pool owns every node ---- */

enum {
    EXPR_MAX_CELLS = 1 << 25,       /* the pool's size, in words: 256 MiB */
    EXPR_MAX_NUMBER_BITS = 1 << 20, /* of a numerator and denominator together */
    EXPR_MAX_DEPTH = 10000,         /* so that a recursive pass fits the stack */
};

typedef struct expr_pool expr_pool;

expr_pool *expr_pool_create(void);
void expr_pool_destroy(expr_pool *pool);
arena *expr_pool_arena(expr_pool *pool); /* for what should live as long as the nodes */
int expr_pool_count(const expr_pool *pool);
/* The limit that a constructor last ran into, as a phrase for a message, or NULL if none ever did. */
const char *expr_pool_limit(const expr_pool *pool);
bool expr_pool_is_full(const expr_pool *pool);

/* ---- Leaves ---- */

const expr *expr_undefined(expr_pool *pool);
const expr *expr_number(expr_pool *pool, const fmpq_t value);
const expr *expr_integer(expr_pool *pool, long value);
const expr *expr_ratio(expr_pool *pool, long numerator, long denominator);
const expr *expr_pi(expr_pool *pool);
const expr *expr_new_symbol(expr_pool *pool, const char *name, expr_content role); /* always a new one */

/* ---- Arithmetic. Build long sums and products in one call: adding term by term is quadratic. ---- */

const expr *expr_sum(expr_pool *pool, const expr *const *terms, int count);
const expr *expr_product(expr_pool *pool, const expr *const *factors, int count);
const expr *expr_add(expr_pool *pool, const expr *a, const expr *b);
const expr *expr_sub(expr_pool *pool, const expr *a, const expr *b);
const expr *expr_mul(expr_pool *pool, const expr *a, const expr *b);
const expr *expr_div(expr_pool *pool, const expr *a, const expr *b);
const expr *expr_neg(expr_pool *pool, const expr *a);
const expr *expr_pow(expr_pool *pool, const expr *base, const expr *exponent);
const expr *expr_powi(expr_pool *pool, const expr *base, long exponent);
const expr *expr_sqrt(expr_pool *pool, const expr *a);
const expr *expr_dot(expr_pool *pool, const expr *const *a, const expr *const *b, int count);

const expr *expr_call(expr_pool *pool, builtin call, const expr *const *arguments);
const expr *expr_call1(expr_pool *pool, builtin call, const expr *a);
const expr *expr_call2(expr_pool *pool, builtin call, const expr *a, const expr *b);
/* `orders` has FUNCTION_MAX_ARITY entries, or is NULL for the function itself. */
const expr *expr_apply(expr_pool *pool, const expr_function *function, const uint8_t *orders,
                       const expr *const *arguments);
const expr *expr_if(expr_pool *pool, const expr *condition, const expr *then, const expr *otherwise);

/* `entries` is size by size. expr_solve writes one expression for each unknown. */
const expr *expr_matrix(expr_pool *pool, const expr *const *entries, int size, int leading);
int expr_matrix_size(const expr *matrix);
void expr_solve(expr_pool *pool, const expr *matrix, const expr *const *right, const expr **unknowns);

/* ---- Conditions. Comparisons of rationals, and of a node with itself, are folded. ---- */

const expr *expr_truth(expr_pool *pool, bool holds);
const expr *expr_compare(expr_pool *pool, expr_kind relation, const expr *a, const expr *b);
const expr *expr_and(expr_pool *pool, const expr *a, const expr *b);
const expr *expr_or(expr_pool *pool, const expr *a, const expr *b);
const expr *expr_not(expr_pool *pool, const expr *condition);

/* A node like `node`, on other operands, simplified anew. */
const expr *expr_rebuild(expr_pool *pool, const expr *node, const expr *const *operands);

/* ---- Questions ---- */

bool expr_is_zero(const expr *node); /* the number 0, literally */
bool expr_is_one(const expr *node);
bool expr_is_integer(const expr *node);
bool expr_get_long(const expr *node, long *value); /* false unless it is an integer that fits */
bool expr_is_condition(const expr *node);
bool expr_is_call(const expr *node, builtin call);
bool expr_is_root(const expr *node);       /* a fractional power, cbrt, asin, acos or acosh */
bool expr_is_arithmetic(const expr *node); /* a sum, a product or a positive whole power */
int expr_eager_count(const expr *node);    /* the first so many operands have a value wherever the node has */
double expr_number_to_double(const expr *number); /* the nearest */
/* Splits off the rational factor: 3*x*y gives 3 and x*y; x gives 1 and x; 3 gives 3 and 1. */
const expr *expr_split_coefficient(expr_pool *pool, const expr *node, const expr **coefficient);

#endif
