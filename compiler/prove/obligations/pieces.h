/* What stays the same on each connected piece of a surface. Only the surface's own equations and guard count
 * here, with the conditions on the parameters: `assume`, `when` and other walls do not cut a piece in two. */
#ifndef OBLIGATIONS_PIECES_H
#define OBLIGATIONS_PIECES_H

#include "prove/obligations/prover.h"

/* Whether the value is constant on each piece, as theta is where cos(theta) = 0. */
bool pieces_fix(const transition *problem, const expr *value);

/* Whether a comparison that reads the state holds on all of a piece, or on none of it. */
bool pieces_keep(const transition *problem, const expr *test);

/* Whether two points of impact that differ in these symbols alone lie on one piece. */
bool pieces_are_convex_in(prover *work, const surface *on, expr_list symbols);

#endif
