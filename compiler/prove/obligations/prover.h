/* The leaves of every obligation: questions about formulas on a domain, which is a condition. Each goes to
 * the search, and only a theorem or a witness of the kernel that answers just that question counts. */
#ifndef OBLIGATIONS_PROVER_H
#define OBLIGATIONS_PROVER_H

#include "prove/obligations/advice.h"

/* The symbols that vary over a surface. The parameters do not. */
enum { HAS_VARIABLE = HAS_MOTION | HAS_DISCRETE };

/* How many of a domain's points are tried. The first few are special ones. */
enum { PROVER_POINTS = 10 };

struct prover {
    const hybrid_system *system;
    expr_pool *pool;
    arena *memory;
    const expr *assumed, *constrained;
    const expr *allowed;          /* those two, and the walls */
    const expr *configuration;    /* the holonomic constraints, and the lengths of the quaternions */
    expr_map gradients;           /* by the state */
    expr_map impacts;             /* see firing.h */
    expr_map filled, pole_values; /* conditions without their poles, and what stands for each pole */
    const expr *evaluated;        /* where the formulas of a run have values; NULL until it is needed */
    const char *doubt;            /* why the domains are not known, or NULL. No theorem counts then */
    expr_list forgotten;          /* conjuncts that no proof may use: see symmetry.c */
    struct search *search;
};

/* Two conditions that enclose a set which cannot be written exactly. A proof must cover the outer one, and a
 * witness must lie in the inner one. */
typedef struct {
    const expr *inner, *outer;
} estimate;

typedef enum { VERDICT_UNDECIDED, VERDICT_PROVED, VERDICT_REFUTED } verdict;

/* The verdict on a claim or on a part of one. */
typedef struct {
    verdict verdict;
    const char *reason; /* unless proved */

    /* If refuted, each where there is one. */
    witness *witness;
    expr_list twins;      /* more symbols of the witness: a second point */
    const expr *residual; /* should be 0 wherever `condition` holds, and is not at the witness */
    const expr *condition;
    const char *subject; /* what the residual is */
} outcome;

prover prover_start(const hybrid_system *system);
void prover_finish(prover *work);
/* Finishes a prover that has borrowed the search of another. The search owns the witnesses. */
void prover_hand_back(prover *inner, prover *work);
expr_list prover_velocities(const prover *work);                 /* the angular ones too */
const expr *const *prover_gradient(prover *work, const expr *f); /* by the state */
/* Whether the map of some surface, other than this one, assigns to a variable that f reads. */
bool prover_maps_change(const prover *work, const expr *f, const surface *exempt);

/* ---- Domains ---- */

const expr *prover_within_walls(const prover *work, const surface *exempt); /* all but this one */
/* The allowed states, on either side of this surface if it is a wall. */
const expr *prover_allowed_but_for(const prover *work, const surface *exempt);
/* Those of them at which the flow is defined as written, and those that a run may reach. */
estimate prover_reachable(prover *work, const surface *exempt);
/* A run reads the level as it is simplified, so x^2/x = 0 fires at x = 0. This counts such points too. */
const expr *prover_level_defined(prover *work, const surface *on);
const expr *prover_surface_equations(prover *work, const surface *on); /* with `given` */
estimate estimate_within(const prover *work, estimate set, const expr *condition);

/* ---- Questions. What is asked of an empty domain holds. ---- */

bool prover_is_empty(prover *work, const expr *condition);
witness *prover_point(prover *work, const expr *condition, int index); /* NULL from PROVER_POINTS on */
/* These speak of every point where f, or each comparison of the consequence, has a value or a pole. */
bool prover_shows_zero(prover *work, const expr *condition, const expr *f);
bool prover_shows(prover *work, const expr *condition, const expr *consequence);
bool prover_shows_nonzero(prover *work, const expr *condition, const expr *f);

/* That f is 0 throughout. It need have no value where the equations of motion have no solution. The forces of
 * `friction` statements obey their laws. */
outcome prover_zero(prover *work, estimate where, const expr *f, const char *subject);
/* The same for an inequality. */
outcome prover_inequality(prover *work, estimate where, const expr *inequality);
outcome prover_bracket_zero(prover *work, estimate where, const expr *f, const expr *g, const char *subject);

/* ---- Outcomes ---- */

/* Of a claim with no parts so far. Only this folder may use it, which the include check sees to. */
#define OUTCOME_PROVED ((outcome){.verdict = VERDICT_PROVED})
/* The last arguments are those of printf, and give the reason. */
#define outcome_undecided(work, ...) ((outcome){.reason = arena_printf((work)->memory, __VA_ARGS__)})
#define outcome_refuted(work, at, ...) \
    ((outcome){VERDICT_REFUTED, arena_printf((work)->memory, __VA_ARGS__), .witness = (at)})
/* Adds one more thing that must hold. Returns false once the whole is refuted. */
bool outcome_require(outcome *whole, outcome part);

/* ---- known.c ---- */

known known_term(prover *work, const term *named);
known known_value(prover *work, const expr *value, const expr *shown, bool is_coefficient);
/* A formula in the formals, with the values in their place. */
const expr *known_evaluate(prover *work, known_list list, const expr *form);
/* Whether the formula is proved to have a value throughout the domain, and to have this one. */
bool known_gives(prover *work, const expr *condition, known_list list, const expr *form, const expr *value);
/* The terms, each with fewer kinks if that is proved to keep its value on the domain. */
term_list known_pruned(prover *work, const expr *condition, term_list terms);

#endif
