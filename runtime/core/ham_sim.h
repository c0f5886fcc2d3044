/* The layout of a run. It is here only so that callers can give a run its memory; use it through ham.h. */
#ifndef HAM_SIM_H
#define HAM_SIM_H

#include "ham_model.h"
#include "ham_rhythm.h"

/* A time as the exact sum of two reals. */
typedef struct {
    ham_real high, low;
} ham_time;

enum { HAM_MET_KINDS = 4 };

/* What is read most comes first, where small processors reach it with their short instructions. */
typedef struct ham_sim {
    unsigned char by_method;    /* `jets` is `method` */
    unsigned char is_backward;  /* the unit is negative */
    unsigned char at_start;     /* no time has passed yet */
    unsigned char has_jumped;   /* at this instant */
    unsigned char keeps_series; /* nothing at this instant has made it stale */
    unsigned char is_unbounded; /* its reach is a horizon, not a limit of accuracy */
    unsigned char continues;    /* the last one was followed to its end */
    unsigned char in_contact, has_news, has_forces, knows_response;
    int phase, failure;

    const ham_model *model;
    const ham_jets *jets;
    ham_real *store;     /* holds no pointers, and begins with the state */
    const ham_real *par; /* the caller's */

    /* Parts of the store, found again whenever it has moved. */
    ham_real *x;      /* the present state, followed by what rounding took from it */
    ham_real *base;   /* the same where the series starts */
    ham_real *before; /* the state just before the last event */
    ham_real *mode, *levels, *swings, *work, *polynomials, *series, *contact_store;
    struct ham_gauge *gauges;

    /* The instant. Its counts bound the work that is done without the time moving on. */
    int cause;      /* the watch that ends the step, or -1 */
    int rounds;     /* of jumps */
    int expansions; /* of series that led nowhere */
    int turn;       /* the surface whose map is next in order */
    int flips;      /* of modes */
    int pivots;     /* among the resting walls */
    int event_kind, event_surface;

    const struct ham_follower *follower; /* of tangents, or NULL */
    const ham_jets *method;              /* or NULL */
    ham_point here;                      /* the present */

    /* The series, and the step along it. Places on a series are in its unit. */
    ham_request request;
    ham_time start, end; /* of the series; of the step */
    ham_real reach;      /* as far as the series may be followed */
    ham_real from, to;   /* the step */
    ham_real trusted;    /* a duration that needs no second look; 0 without history */
    ham_real longest;    /* duration of a step since the last jump */
    ham_real last;       /* duration of the step that led here */
    ham_real skipped;    /* duration of the steps in a lane that the gauges have not been told of */
    long steps;

    ham_real longest_flight; /* between two impacts on one surface: the scale of the motion's times */
    int crowd;               /* impacts since the last step that was beyond the rounding of that */
    struct {
        ham_real force, response, slack;
    } alone; /* of a model's only contact wall */
    unsigned met;
    int met_where[HAM_MET_KINDS];

    void *method_context;
    ham_real *method_store, *tangent_store;
    int ntangent;
} ham_sim;

#endif
