/* The event functions at an instant: which are 0, and which way they move. */
#ifndef HAM_FUNCTIONS_H
#define HAM_FUNCTIONS_H

#include "step/control.h"

/* contact/active_set.c has the transitions between these. A function with no contact law is always open. */
typedef enum {
    HAM_OPEN,    /* it has a gap, or a normal velocity */
    HAM_OPENING, /* it has neither, but the present step takes it off */
    HAM_CLOSED,  /* it has neither, and bears no force */
    HAM_LOADED,  /* it is one of the independent closed walls that bear the forces; or a switch in sliding */
    HAM_CONTACT_STATES
} ham_contact_state;

static inline int ham_is_held(int contact_state)
{
    return contact_state >= HAM_CLOSED;
}

static inline int ham_is_touched(const ham_function_state *wall)
{
    return wall->is_zero && !wall->is_absent;
}

static inline int ham_is_closing(const ham_function_state *wall)
{
    return ham_is_touched(wall) && wall->rate < 0;
}

/* A wall without a guard, which the state is never behind. */
static inline int ham_is_solid(const ham_event_function *info)
{
    return info->kind == HAM_WALL && !(info->flags & HAM_HAS_GUARD);
}

/* The number of surfaces, walls and kinks: the functions that have sides. */
static inline int ham_sided_count(const ham_model *model)
{
    return model->nsurface + model->nkink;
}

static inline int ham_first_corner(const ham_model *model)
{
    return ham_sided_count(model) + model->nbranch;
}

/* Where the second modes of the switches begin. */
static inline int ham_first_switch_mode(const ham_model *model)
{
    return model->nkink + model->nbranch + model->ncorner;
}

/* Kinks come before surfaces, inner ones first, since a mode decides every function that holds it. */
HAM_FOLDED int ham_function_in_order(const ham_model *model, int i)
{
    return i < model->nkink ? model->nsurface + i : i - model->nkink;
}

/* The point, with another mode for one function. Its modes lie in the working space. */
static inline ham_point ham_point_in_mode(const ham_state *state, ham_point at, int function, ham_real mode)
{
    ham_copy(state->trial_mode, at.mode, ham_model_of(state)->nmode);
    state->trial_mode[function - ham_model_of(state)->nsurface] = mode;
    at.mode = state->trial_mode;
    return at;
}

/* What a function's value before a jump says about the one after it. */
typedef enum {
    HAM_UNRELATED, /* nothing, as at the start */
    HAM_MAY_JUMP,
    HAM_CONTINUOUS /* any change is rounding, as across the kink of abs */
} ham_continuity;

/* Evaluates a function after a jump. If its value has jumped too, it takes the side that it is on. Returns 0
 * if it is a wall, and the state is behind it. `force` is NULL, or has the contact forces if they change some
 * function's rate. */
HAM_INTERNAL int ham_function_read(ham_function_state *f, const ham_state *state, int function,
                                   const ham_real *force, ham_continuity continuity);

/* What the end of a step needs to know. */
typedef struct {
    const ham_state *state;
    const ham_step *step;
    const unsigned char *contact_state;
    const ham_real *force;
    int is_chatter; /* the step was next to nothing beside the flights before it */
} ham_arrival;

/* Evaluates a surface or a kink at the end of a step, and says whether it is 0 and due. Returns 1. */
HAM_INTERNAL int ham_function_arrive(ham_function_state *f, const ham_arrival *arrival, int function);
/* The first part of that, for walls too. It starts the roundings anew from what the step has added; the rate
 * keeps `inherited` besides. Returns 0 if the function is held, and so is closed again. */
HAM_INTERNAL int ham_function_follow(ham_function_state *f, const ham_arrival *arrival, int function,
                                     ham_real inherited);

static inline int ham_function_has_met_zero(const ham_function_state *f)
{
    return f->side * f->value < 0 || ham_abs(f->value) <= f->rounding;
}

/* With a loose tolerance, the error of the step takes the place of rounding. */
static inline void ham_function_mark_zero(ham_function_state *f)
{
    f->is_zero = 1;
    f->rounding = ham_max(f->rounding, ham_abs(f->value));
}

static inline void ham_function_init(ham_function_state *f)
{
    f->side = 1;
}

/* Was it due? It is no longer. */
static inline int ham_function_take_due(ham_function_state *f)
{
    const int was_due = f->is_due;
    f->is_due = 0;
    return was_due;
}

/* A surface that was due has been dealt with. */
static inline void ham_function_cross(ham_function_state *f)
{
    f->is_due = f->is_armed = 0;
    f->side = (signed char)(f->is_zero ? 0 : f->value > 0 ? 1 : -1);
}

/* After its map. Turned back, it is on its old side again, and another map may send it across anew. */
static inline void ham_function_rebound(ham_function_state *f, ham_real rate_before)
{
    if (f->side == 0 && ham_sign(f->rate) * rate_before < 0)
        f->side = f->rate > 0 ? 1 : -1;
}

/* The last instant is over, or is to be read anew. */
static inline void ham_function_unmark(ham_function_state *f)
{
    f->is_zero = f->is_due = f->is_carried = f->is_armed = f->is_absent = f->is_deferred = 0;
}

/* The time has moved on from it, and no new one is read. */
static inline void ham_function_pass(ham_function_state *f)
{
    ham_function_unmark(f);
    f->rounding = f->rate_rounding = 0;
}

/* The rate of a switch under forces that were chosen after it was read. */
static inline void ham_function_set_rate(ham_function_state *f, ham_real rate, ham_real rounding)
{
    f->rate = rate;
    f->rate_rounding = ham_max(f->rate_rounding, rounding);
}

/* A wall that the state is behind by its rounding has yielded already. */
static inline int ham_function_can_yield(const ham_function_state *f)
{
    return f->value > -f->rounding / 2;
}

/* Reads the gap of a touched wall as the greatest that its rounding allows. Returns 0 if it cannot. */
static inline int ham_function_yield(ham_function_state *f)
{
    if (!ham_function_can_yield(f))
        return 0;
    f->gap = f->value + 2 * f->rounding;
    f->gap_rounding = 0;
    f->is_carried = 1;
    f->is_zero = f->is_due = 0;
    return 1;
}

/* What is left of a wall's gap and rate counts as rounding from now on. */
static inline void ham_function_close(ham_function_state *f)
{
    f->is_zero = 1;
    f->rate_rounding = ham_max(f->rate_rounding, 2 * ham_abs(f->rate));
    f->rate = 0;
}

#endif
