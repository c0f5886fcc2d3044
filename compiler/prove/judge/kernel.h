/* What the files of the judge share. Nothing outside this folder includes it. */
#ifndef JUDGE_KERNEL_H
#define JUDGE_KERNEL_H

#include "algebra/enclose.h"
#include "algebra/ring.h"
#include "prove/judge/judge.h"
#include "prove/judge/occurs.h"

struct domain {
    expr_pool *pool;
    arena *memory;
    const expr *condition;
    expr_list conjuncts;

    expr_list preferred;       /* symbols */
    expr_map preferred_values; /* to numbers */

    LIST(point *) points;
    int attempts, failures; /* of the search; failures since the last success */
    LIST(domain *) parts;   /* narrower domains that hold witnesses */
    expr_map slopes;        /* expressions, to maps from symbols to partial derivatives */
    LIST(expr_map *) slope_maps;
    expr_map implications; /* premises and a conclusion, to the proviso under which it follows */
    expr_map row_choices;  /* matrices, to their independent rows */
    expr_map other_bodies; /* by each function's first formal */

    ring *ring; /* that assumes the condition, and has learnt nothing else */
    int capacity;
    truth is_empty; /* fails if it could not be proved */
    struct bracket_cache *brackets;
};

enum { PRECISION_LEVELS = 3, FIRST_PRECISION = 256, SECOND_PRECISION = 2048, LAST_PRECISION = 8192 };

/* The point, with other values for some symbols. It must outlive its evaluator. */
typedef struct {
    point *at;
    expr_list symbols;
    arb_srcptr values;
} view;

struct point {
    domain *home;
    int attempt;     /* its place in the search, which sets the style of its values */
    expr_map values; /* symbols to numbers; a symbol gets one when it is first read */
    expr_list conditions;

    /* The equations have exactly one solution for the unknowns near this box, and it lies in the box. */
    expr_list equations, unknowns;
    arb_ptr box;
    slong box_precision;

    view itself;
    evaluator *numbers[PRECISION_LEVELS];
};

/* ---- domain.c ---- */

const expr *domain_slope(domain *where, const expr *f, const expr *symbol);
void domain_learn_gradient(domain *where, const expr *f, expr_list symbols); /* many slopes in one pass */
domain *domain_part(domain *whole, const expr *condition); /* narrower, and ends with the whole */

/* ---- point.c ---- */

point *point_create(domain *home, int attempt);
void point_destroy(point *at);
void point_set(point *at, const expr *symbol, const expr *number);
/* Takes over `box`, which has an entry for each unknown. */
void point_set_system(point *at, expr_list equations, expr_list unknowns, arb_ptr box);
evaluator *point_numbers(point *at, int level);
bool point_meets(point *at, const expr *condition); /* point_satisfies, at the first precision */
evaluator *view_evaluator(view *seen, slong precision);

/* ---- implied.c: what balls cannot show at a point, but its equations imply ---- */

bool point_implies(point *at, const expr *comparison);
const expr *point_independent_rows(point *at, const expr *matrix, bool *is_kept);

/* ---- draw.c ---- */

uint64_t point_random(const point *at, uint64_t salt);
const expr *point_draw(const point *at, const expr *symbol, uint64_t salt);
bool point_is_simple(const point *at); /* whether its values should be */
bool point_has_other_bodies(const point *at);
const expr *simplest_number(expr_pool *pool, const arb_t within);

/* ---- newton.c: `equations` are comparisons, and `x` has an entry for each of `symbols` ---- */

arb_ptr point_values(point *at, expr_list symbols);
/* Moves x to where the two sides of each agree. It proves nothing. */
bool newton_descend(point *at, expr_list equations, expr_list symbols, arb_ptr x, slong precision);
/* Turns a good approximation into a box that provably holds a solution, and only one. */
bool newton_certify(point *at, expr_list equations, expr_list symbols, arb_ptr x, slong precision);

/* ---- solve.c and search.c ---- */

/* Adds the equation to those that the point solves. It avoids moving the `pinned` symbols. */
bool point_solve(point *at, const expr *equation, expr_list pinned);
void point_rationalize(point *at);
enum { FIRST_POINTS = 3, FIRST_PATIENCE = 3 };
/* Like domain_point, but gives up after this many failed attempts in a row. */
point *domain_search(domain *where, int index, int patience);

/* ---- cases.c and lemmas.c ---- */

typedef struct {
    bool is_proved;
    bool is_vacuous;       /* every case was empty */
    const char *limit;     /* that was hit, or NULL */
    const expr *open_case; /* the conditions under which the proof failed */
} proof;

extern const double proof_work;
proof prove_by_cases(domain *where, const expr *f);
proof prove_zero(domain *where, const expr *f); /* the same, after some lemmas */

/* ---- judge.c ---- */

point *domain_first_witness(domain *where, const expr *f); /* among the first few points, or NULL */
judgement judgement_of_proof(domain *where, const proof *done);

/* ---- bracket.c ---- */

void bracket_cache_destroy(struct bracket_cache *cache);

#endif
