/* What the parts of the runtime share.
 *
 * A run goes round three phases. At an instant, events are settled one at a time (ham_instant.c). Then the
 * motion is expanded in a series, and a step along it is planned up to the first crossing (ham_step.c,
 * ham_survey.c). The step stays until the caller asks for a time beyond it. Contact, hidden watches and
 * tangents are reached only through the tables below, so a program links just those that it needs. */
#ifndef HAM_PARTS_H
#define HAM_PARTS_H

#include "ham.h"
#include "ham_roots.h"

enum { HAM_SETTLING, HAM_EXPANDING, HAM_STEPPING };

/* A failure is declared only this many times beyond rounding. */
#define HAM_LENIENCE 8

enum {
    HAM_IS_ON = 1 << 0,        /* within rounding of 0 at this instant */
    HAM_IS_DUE = 1 << 1,       /* crossed at this instant, and not yet dealt with */
    HAM_IS_BLAMED = 1 << 2,    /* has a part in the failure */
    HAM_IS_RESTING = 1 << 3,   /* a wall with a contact law, closed and with no speed */
    HAM_IS_LOADED = 1 << 4,    /* one of the independent resting walls that carry the forces */
    HAM_IS_ANNOUNCED = 1 << 5, /* in contact, as far as the caller has been told */
    HAM_IS_STRUCK = 1 << 6,    /* took an impulse that the caller has not been told of */
    HAM_IS_ENDED = 1 << 7      /* its events have accumulated */
};

/* What is known of one watched function. Its level and speed are those of the last instant; the speed is in
 * the direction of travel, and exactly 0 if it is within rounding. A slack is how far rounding reaches. */
typedef struct ham_gauge {
    signed char side; /* that the motion is on; 0 on a surface, until it is seen to leave */
    unsigned char flags;
    unsigned char lead; /* the order of the derivative by which a released wall opens, or 0 */
    ham_real level, slack, speed, speed_slack;
    ham_rhythm rhythm;
    ham_real padding; /* to 16 reals, so that an index is a shift */
} ham_gauge;

struct ham_contact_law {
    /* One impact with this closing wall. Returns 0, with nothing done, if its own map would do the same. */
    int (*strike)(ham_sim *sim, int wall, int plastic);
    /* Takes all normal speed from the walls whose impacts have accumulated together with this one's. */
    void (*absorb)(ham_sim *sim, int wall);
    /* Puts the present state on the resting walls, with no speed off them. Returns whether it was so far off
     * that their curvature showed. */
    int (*hold)(ham_sim *sim);
    /* At the end of an instant: puts the state on the resting walls, and picks the loaded ones. */
    void (*seat)(ham_sim *sim);
    /* Checks that choice against the series. Returns 0 if it has changed; else it has cut the step short at
     * the first lift-off. */
    int (*review)(ham_sim *sim);
    /* Makes the next change in the set of walls in contact the present event, if there is one. */
    int (*announce)(ham_sim *sim);
    /* The least-norm forces at a point, on the walls that have this flag. */
    const ham_real *(*forces)(ham_sim *sim, const ham_point *at, unsigned flag);
    /* Adds to a rate what the series' forces at s do to it. */
    void (*push)(ham_sim *sim, const ham_point *at, ham_real s, ham_real *dxdt);
};

struct ham_hidden_law {
    int (*flip_kink)(ham_sim *sim); /* at an instant; returns whether a mode has changed */
    /* Does this surface's level turn back, or stay, at a kink that is being passed? Then it is a touch. */
    int (*turns_at_kink)(ham_sim *sim, int surface);
    /* Keeps the step short of the edges. Returns 0 if the motion is at one, and has passed it or failed. */
    int (*survey_edges)(ham_sim *sim);
    /* The steps collapse, or there is no series. Returns whether an edge has been passed or blamed for it, or
     * a pace if a smaller unit is certain not to help. */
    int (*meet_singularity)(ham_sim *sim, int has_series, int is_certain);
};

/* For what can be crossed: surfaces and kinks. The motion is always on one side of a wall. */
struct ham_crossing_law {
    void (*arm)(ham_sim *sim); /* at the start */
    int (*take_side)(ham_sim *sim, int watch, int side);
    int (*try_surface)(ham_sim *sim, int surface); /* returns whether it has fired */
};

struct ham_invariant_law {
    int (*project)(ham_sim *sim);
    void (*mend)(ham_sim *sim); /* after a map */
    /* Fails if the planned step leaves the constraints, or shortens it if it `is_open`: bounded by no series.
     * NULL without constraints. */
    void (*limit)(ham_sim *sim, int is_new, int is_open);
};

struct ham_follower {
    void (*plan)(ham_sim *sim);              /* the step has been planned */
    void (*carry)(ham_sim *sim, ham_real s); /* the step ends at s */
    /* This watch's map is about to be applied, or its mode to change; -1 stands for a joint impact. */
    void (*jump)(ham_sim *sim, int watch);
};

static inline ham_real ham_direction(const ham_sim *sim)
{
    return sim->is_backward ? -1 : 1;
}

/* Kinks come before surfaces, inner ones first, since a mode decides every level that holds it. */
static inline int ham_watch_in_order(const ham_model *model, int i)
{
    return i < model->nkink ? model->nsurface + i : i - model->nkink;
}

static inline void ham_copy(ham_real *to, const ham_real *from, int count)
{
    for (int i = 0; i < count; i++)
        to[i] = from[i];
}

static inline void ham_add(ham_real *sum, const ham_real *term, ham_real factor, int count)
{
    for (int i = 0; i < count; i++)
        sum[i] += factor * term[i];
}

static inline void ham_clear(ham_real *values, int count)
{
    for (int i = 0; i < count; i++)
        values[i] = 0;
}

/* ham_sim.c */
void ham_attach(ham_sim *sim);
void ham_fail(ham_sim *sim, ham_status status, int watch); /* the first failure stands; watch may be -1 */
void ham_meet(ham_sim *sim, unsigned flag, int where);
void ham_remember(ham_sim *sim); /* the present state, as the one before an event */
int ham_report(ham_sim *sim, ham_event_kind kind, int surface); /* returns 1 */
int ham_all_finite(const ham_real *values, int count);

/* ham_step.c */
void ham_step_prepare(ham_sim *sim);         /* the series is to start at the present */
void ham_step_plan(ham_sim *sim);            /* from `from` on, along the series */
int ham_step_show(ham_sim *sim, ham_real s); /* the state at s becomes the present one, if finite */
int ham_step_project(ham_sim *sim);          /* the state onto the invariants; returns the rounds it took */
/* At rest nothing else bounds the steps, and rounding in the forces moves the state by their square. This
 * keeps the next one shorter. */
void ham_step_restrain(ham_sim *sim);
void ham_step_arrive(ham_sim *sim); /* at `to` */

void ham_step_pass_time(ham_sim *sim, ham_real duration); /* the last instant is over */
ham_real ham_step_place(const ham_sim *sim, ham_real t);  /* of a time on the series, at least `from` */
ham_time ham_time_after(ham_time time, ham_real duration);

/* ham_defect.c: the greatest s, up to the given one, at which the series still solves the equations. */
ham_real ham_defect_limit(ham_sim *sim, ham_real s);
ham_real ham_cancellation_limit(ham_sim *sim, ham_real s); /* and at which its terms do not cancel */

/* ham_survey.c */
/* Cuts the step short at the first crossing. Returns 0 if there is no step to take. */
int ham_survey(ham_sim *sim);
int ham_survey_take_side(ham_sim *sim, int watch, int side); /* returns 0 if that ends the step at once */
ham_real *ham_survey_row(ham_sim *sim, int row);             /* in sim->polynomials, about `from` */
/* The first coefficient from p[first] on that stands out from rounding, or -1. `slack` is that of p[first].
 */
int ham_survey_leading(const ham_sim *sim, const ham_real *p, int first, ham_real slack);
/* Cuts the step short where p, which starts positive, first crosses 0. */
void ham_survey_cut(ham_sim *sim, int watch, const ham_real *p, int degree, ham_real slack);

/* ham_gauges.c */
void ham_gauges_begin(ham_sim *sim);  /* at the start, or on turning round */
void ham_gauges_arrive(ham_sim *sim); /* at the end of a step */
/* After a jump. Fails with this status if a wall has been passed. */
void ham_gauges_renew(ham_sim *sim, ham_status status);

/* ham_instant.c */
int ham_instant_next(ham_sim *sim); /* returns 1 with an event, or 0 when the instant is over */
void ham_instant_open(ham_sim *sim);
/* Are the events of this watch over, as far as the numbers can follow them? */
int ham_has_accumulated(const ham_gauge *gauge, ham_real speed_before);
void ham_instant_jump(ham_sim *sim, const ham_real *x_after);

#endif
