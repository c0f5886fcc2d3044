/* The points at which a surface fires. */
#ifndef OBLIGATIONS_FIRING_H
#define OBLIGATIONS_FIRING_H

#include "prove/obligations/prover.h"

typedef struct {
    estimate impacts; /* the allowed states at which it fires */
    const expr
        *crossings;    /* the inner ones without the law of a rough wall, which the outer ones lack anyway */
    const expr *guard; /* on the surface, the guard may hold just before only where this does */
    /* On the surface, the guard surely holds just before where this does, and a wall is closing. It leaves
     * out the edges that cut across the surface. */
    const expr *open_guard;
    const expr *jumps; /* where the equation may change sign without being 0, as x + sign(x) - 1/2 does */
    bool is_map_known; /* whether the formulas of the map say what a run does at each impact */
} firing;

const firing *firing_of(prover *work, const surface *on);
/* A refutation stands only if the equations of motion have a solution at its witness, and the constraints a
 * constant rank around it. */
outcome firing_confirmed(prover *work, outcome found);
outcome firing_map_known(prover *work, const surface *on);
/* That f is 0 at the impacts within `where`. */
outcome firing_zero(prover *work, const surface *on, estimate where, const expr *f, const char *subject);
/* Whether the derivatives that the domain of f marks are known on both sides of each impact within `when`. */
bool firing_keeps_derivatives(prover *work, const surface *on, const expr *when, formula f);
/* Narrows `where` to the points at which the map is applied and f has a value, and proves that it has one
 * afterwards too. `after` receives that. */
outcome firing_value_after(prover *work, const surface *on, const term *f, const expr **where,
                           const expr **after);

#endif
