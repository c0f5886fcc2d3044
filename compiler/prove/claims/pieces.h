/* What stays the same on each connected piece of a surface. Only the surface's own equations and guard count
 * here, with the conditions on the parameters: `assume`, `when` and other walls do not cut a piece in two. */
#ifndef CLAIMS_PIECES_H
#define CLAIMS_PIECES_H

#include "prove/prover.h"

/* Expressions in the state that are constant on each piece, as theta is where cos(theta) = 0. */
expr_list pieces_constants(prover *work, const expr *when, const surface *on);

/* Partitions of the surface that cut no piece. Each is a list of conditions, just one of which holds at each
 * point. The signs that are looked at are those of the guard and of the kinks in `involved`. */
typedef LIST(expr_list) partition_list;
partition_list pieces_partitions(prover *work, const expr *when, const surface *on, expr_list involved);

/* Whether two points of impact that differ in these symbols alone lie on one piece. */
bool pieces_are_convex_in(prover *work, const surface *on, expr_list symbols);

#endif
