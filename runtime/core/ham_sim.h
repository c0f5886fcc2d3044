/* The layout of a run. It is here only so that callers can give a run its memory; use it through ham.h. */
#ifndef HAM_SIM_H
#define HAM_SIM_H

#include "ham_model.h"

/* A time as the exact sum of two reals. */
typedef struct {
    ham_real high, low;
} ham_time;

enum { HAM_MET_KINDS = 4 };

typedef struct ham_sim {
    const ham_model *model;
    ham_real *store;     /* holds no pointers, and begins with the state */
    const ham_real *par; /* the caller's */

    /* Parts of the store, found again whenever it has moved. */
    ham_real *x, *before; /* the state at `now`, and just before the last event */
    ham_real *base, *low; /* the state where the step starts, as a sum of two reals */
    ham_real *mode, *work, *polynomials, *series, *contact_store;
    struct ham_gauge *gauges;

    /* The step. Its request holds the start, the parameters in force, the unit and the tolerance. */
    ham_request request;
    const ham_jets *jets;
    ham_time start, end;
    ham_real now;
    ham_real length;  /* in units */
    int cause;        /* the watch that ends the step, or -1 */
    ham_real trusted; /* a duration that needs no second look; 0 without history */
    ham_real longest; /* step since the last event */
    ham_real last;    /* duration of the step that led here */
    long steps;

    /* The instant. */
    int phase, failure;
    int rounds; /* of events and changes of mind without the time moving on */
    int event_kind, event_surface;
    unsigned char is_fresh, has_jumped, in_contact, has_news;

    unsigned met;
    int met_where[HAM_MET_KINDS];

    /* Optional parts, in storage of their own. */
    const ham_jets *method;
    void *method_context;
    ham_real *method_store;
    const struct ham_follower *follower;
    ham_real *tangent_store;
    int ntangent;
} ham_sim;

#endif
