/* What the work on one system shares: the conditions that its claims are about, and the judge's answers. */
#ifndef PROVE_PROVER_H
#define PROVE_PROVER_H

#include "model/system.h"
#include "prove/judge/judge.h"

/* The symbols that vary over a surface. The parameters do not. */
enum { HAS_VARIABLE = HAS_MOTION | HAS_DISCRETE };

/* How many of a domain's points are tried. The first few are special ones. */
enum { PROVER_POINTS = 10 };

typedef struct {
    const hybrid_system *system;
    expr_pool *pool;
    arena *memory;
    const expr *allowed; /* the assumptions, the constraints and the walls */

    expr_map records; /* by condition */
    LIST(struct domain_record *) owned;
    LIST(bracket_pair) bracket;
    const expr *pairing; /* joins two expressions into one key */
} prover;

/* The verdict on a claim or on a part of one. */
typedef struct {
    verdict verdict;
    const char *reason; /* unless proved */

    /* If refuted, each where there is one. */
    point *witness;
    expr_list twins;      /* more symbols of the witness: a second point */
    const expr *residual; /* should be 0 wherever `condition` holds, and is not at the witness */
    const expr *condition;
    const char *subject; /* what the residual is */
} outcome;

prover prover_start(const hybrid_system *system);
void prover_finish(prover *work);

expr_list prover_velocities(const prover *work); /* the angular ones too */

/* ---- Conditions ---- */

const expr *prover_assumed(const prover *work);
const expr *prover_constrained(const prover *work);
/* The allowed states, on either side of this surface if it is a wall. */
const expr *prover_allowed_but_for(const prover *work, const surface *exempt);
/* Where the formula is defined as written and has a derivative. */
const expr *prover_differentiable(const prover *work, formula f);
/* Off the kinks of H or L, on which the flow has no value. */
const expr *prover_flow_is_smooth(const prover *work);
/* The surface's equations, with `given`. */
const expr *prover_surface_equations(const prover *work, const surface *on);
/* The allowed states that satisfy those equations, whether or not the surface fires there. */
const expr *prover_on_surface(const prover *work, const surface *on);

/* ---- Questions. Each is put to the judge once. What is asked of an empty domain holds. ---- */

domain *prover_domain(prover *work, const expr *condition);
point *prover_point(prover *work, const expr *condition, int index); /* NULL from PROVER_POINTS on */
bool prover_is_empty(prover *work, const expr *condition);
bool prover_shows_zero(prover *work, const expr *condition, const expr *f);
bool prover_shows(prover *work, const expr *condition, const expr *consequence);
/* Both, unless the condition lies wholly on the kinks that `smooth` leaves out: then the condition. */
const expr *prover_off_kinks(prover *work, const expr *condition, const expr *smooth);
const expr *prover_simplified(prover *work, const expr *condition, const expr *f); /* see algebra_simplify */

outcome prover_zero(prover *work, const expr *condition, const expr *f, const char *subject);
/* These two narrow the condition to where the terms can be differentiated. */
outcome prover_commute(prover *work, const expr *condition, const term *f, const term *g);
outcome prover_conserved(prover *work, const expr *condition, const term *f);

/* power.c: a short proof that the rate of an energy is 0 on the constraints. False says nothing. */
bool prover_shows_power_balance(prover *work, const expr *rate);

/* ---- Outcomes ---- */

#define OUTCOME_PROVED ((outcome){.verdict = VERDICT_PROVED})
PRINTF_LIKE(2) outcome outcome_undecided(const prover *work, const char *format, ...);
PRINTF_LIKE(3) outcome outcome_refuted(const prover *work, point *witness, const char *format, ...);
/* A formula for a derivative means nothing on a kink, so a witness there leaves the question open. */
outcome outcome_off_kinks(const prover *work, outcome found, const expr *smooth);
/* Adds one more thing that must hold. Returns false once the whole is refuted. */
bool outcome_require(outcome *whole, outcome part);

#endif
