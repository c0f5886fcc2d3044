/* Coulomb's law, as conditions on the forces of `friction` statements and on the impulses at rough walls. */
#ifndef OBLIGATIONS_FRICTION_H
#define OBLIGATIONS_FRICTION_H

#include "prove/obligations/prover.h"

/* ---- friction.c ---- */

/* The system as the lemmas read it. Its flow holds the forces of the statements, and jumps where a slip is 0.
 * The map of a rough wall holds the wall's impulse. Its `force` statements stay as they are. */
const hybrid_system *friction_included(const hybrid_system *system);
/* f with the symbol of each force in place of the formula that the flow has for it. */
const expr *friction_as_symbols(const prover *work, const expr *f);
/* Whether the flow jumps at this edge only because a slip is 0 there. */
bool friction_makes_edge(const prover *work, const expr *edge);

/* Narrows a set by the laws of the forces and impulses that it or f reads. */
estimate friction_obeyed(const prover *work, estimate where, const expr *f);

/* Holds wherever a surface that follows the event `stick` fires. */
const expr *friction_stuck(const prover *work, const surface *on);

/* The system with the flow of sticking, if its one statement is shown to stick firmly throughout the set. */
const hybrid_system *friction_sticking(prover *work, const expr *set);

/* ---- friction_impact.c ---- */

/* The slip that the impact law reads: that after the impact, plus its restitution times that before. */
expr_list friction_impact_slip(const hybrid_system *system, const surface *wall);
/* The law of the impulse at this surface, which is no condition unless it is a rough wall. */
estimate friction_impact_law(const prover *work, const surface *on);

/* An open part of the inner law of an impact, in which as many regular equations as the slip has entries
 * determine the impulse. */
typedef struct {
    const expr *holds;
    expr_list equations;
} impact_regime;

enum { REGIME_STICKING, REGIME_SLIDING, REGIME_COUNT };

impact_regime friction_impact_regime(const prover *work, const surface *wall, int regime);

/* ---- friction_symmetry.c. `narrowing` is where the field is defined, within the claim's `when`. ---- */

/* That the field keeps the law of each statement, or of this rough wall. Neither refutes. */
outcome friction_statements_kept(prover *work, const symmetry *field, const expr *narrowing);
outcome friction_wall_kept(prover *work, const symmetry *field, const expr *narrowing, const surface *wall);
/* A refutation, if the field is found not to commute with the impact; else undecided. */
outcome friction_impact_differs(prover *work, const symmetry *field, const expr *narrowing,
                                const surface *wall);
/* The state variables, with sliding friction added to their forces. It narrows the condition to sliding. */
const variable *friction_added_to_forces(const prover *work, const expr **condition);

#endif
