/* Private to the plan: the passes that add event functions and modes to it, in this order. */
#ifndef EMIT_PLAN_PASSES_H
#define EMIT_PLAN_PASSES_H

#include "emit/plan.h"
#include "expr/removable.h"

/* Appends a function that comes from this node, and returns the symbol of its mode. */
const expr *plan_add_mode(plan *model, ham_function_kind kind, const expr *origin, const expr *value);

typedef enum {
    SMOOTHING_EQUATIONS, /* adds the kinks that it meets, and notes where the equations jump */
    SMOOTHING_NORMALS,   /* adds them, but a jump of a wall's normal is no jump of the flow */
    SMOOTHING_GUARDS,    /* adds them, and notes that they end walls */
    SMOOTHING_KNOWN      /* uses the modes that exist, and leaves other kinks as they are */
} smoothing;

/* All zeroes but the first two is a new one. The kinks are added in order, inner ones first. */
typedef struct {
    plan *model;
    remover *quotients;
    smoothing stage;
    expr_map places;        /* a kink's argument -> its place among the modes */
    expr_map cells;         /* the argument of a floor, or the piece of a record -> the mode of its cell */
    expr_map guarded, done; /* what guard_unread_kinks has made of each node, and what the smoothing has */
    const expr *tied, *tied_side; /* a kink's argument that has no mode of its own, and its sign; or NULL */
} smoother;

/* f with functions inlined, removable singularities removed, and kinks replaced by modes. */
const expr *smoothed(smoother *pass, const expr *f);
/* The same, with this symbol for the sign of u. */
const expr *smoothed_with_side(smoother *pass, const expr *f, const expr *u, const expr *side);
void smoother_clear(smoother *pass);
/* f, with a value for the argument of each kink also where its branch is not taken. */
const expr *guard_unread_kinks(smoother *pass, const expr *f);
/* The sign of u, constant within a step. `origin` names the kink. */
const expr *smoother_side(smoother *pass, const expr *u, const expr *origin, bool jumps);
/* Notes in the flags of the kink with this mode what `origin` does there. */
void smoother_mark(smoother *pass, int place, const expr *origin, bool jumps);
/* Once the flow is smoothed: sign(u)*sqrt(abs(u)) and its like do not jump, although a factor does. */
void plan_unmark_continuous_kinks(plan *model);
/* For a name: f in the words of the model, with the modes of kinks written as what they stand for. */
const char *plan_spell(const plan *model, const expr *f);
/* A call of atan, with a kink in place of each pole of its argument. */
const expr *smooth_arctangent(smoother *pass, const expr *node);

/* A call of floor or mod, with a cell and a kink in place of its jumps. */
const expr *smooth_staircase(smoother *pass, const expr *node);
/* Likewise, the piece of a record that its argument is in. */
const expr *smooth_piece(smoother *pass, const expr *node);

/* Adds the switches among the kinks to the contacts, and lets the quantities read them. */
void plan_add_switches(plan *model, smoother *pass);

/* Adds the branch arguments of the flow and the event functions, and lets their modes hold them. */
void plan_add_branches(plan *model);

/* Adds the corners that the walls have at this kink, across which they are continuous. */
void plan_add_corners(plan *model, int kink);
/* Adds to a response what a corner's force does: the same as its wall's, on the other side of the kink. */
void plan_add_response(const plan *model, const expr **response, const expr *exists, expr_map *other_piece);

/* Gives a model that has no contacts so far the responses 0. */
void plan_start_responses(plan *model);

/* Friction is smoothed with the flow, copied for the corner that has just been added, and made contacts of
 * last. */
void plan_smooth_friction(plan *model, smoother *pass);
void plan_add_corner_friction(plan *model, int wall, const expr *exists, const expr *side);
void plan_add_friction(plan *model);

/* Last, since it reads the rates. */
void plan_find_drains(plan *model);

#endif
