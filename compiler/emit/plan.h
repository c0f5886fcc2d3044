/* The system as a run needs it: functions replaced by their bodies, and the flow and the surfaces made
 * smooth.
 *
 * Each kink in them (abs, sign, min, max, the cut of atan2, a branch on the motion) becomes a hidden surface
 * and a mode, an auxiliary symbol that is 1, -1 or 0 and constant within a step: abs(u) is mode*u. What is
 * left of EXPR_IF and of kinks is constant within a step too, and an atan2 that is left is away from its cut.
 */
#ifndef EMIT_PLAN_H
#define EMIT_PLAN_H

#include "ham_model.h"
#include "model/system.h"

typedef struct {
    ham_watch_kind kind;
    const char *name;
    const expr *level; /* smooth */
    const expr *speed; /* its rate in free motion; 0 for a pace */
    bool jumps;        /* a kink across which the flow may be discontinuous */
    bool is_cut;       /* of an atan2 */
} watch;

typedef struct {
    const hybrid_system *system;
    expr_pool *pool;
    const expr **state;  /* the symbols */
    const expr **flow;   /* smooth, by state variable */
    LIST(watch) watches; /* in the order of ham_watch_kind; the first are the system's surfaces */
    expr_list modes;     /* by kink; each symbol's index is its place here */

    /* The walls with a contact law. The arrays are NULL if there are none. */
    LIST(int) contacts;         /* their places among the surfaces */
    expr_list forces;           /* their symbols; each one's index is its place here */
    const expr **kick, **shift; /* smooth, by state variable, linear in the forces */
    const expr **acceleration;  /* by contact: the speed's rate in free motion */
    const expr **driven_speed;  /* by watch: its rate under the forces; NULL where they change nothing */
    const expr **response;      /* by contact: what the forces add to the acceleration, linear in them */
} plan;

const plan *plan_create(const hybrid_system *system); /* in the system's arena */

#endif
