/* The intervals between one surface's events, and whether they add up to a finite time. */
#ifndef HAM_RHYTHM_H
#define HAM_RHYTHM_H

#include "ham_real.h"

/* A mark is set at each event whose interval is at most half that of the mark before. */
typedef struct {
    ham_real age;      /* the time since the last event; the owner adds to it */
    ham_real interval; /* the last one */
    ham_real first;    /* the interval that began the sequence */
    ham_real mark;     /* the interval at the last mark */
    ham_real marks;    /* their number */
    ham_real elapsed;  /* from the first interval's end to the last mark */
    ham_real since;    /* from the last mark to the last event */
    ham_real expected; /* from the last mark to the accumulation, by the last two marks */
    ham_real best;     /* the same, by the two estimates that agreed best */
    ham_real doubt;    /* how far those two differed */
} ham_rhythm;

void ham_rhythm_clear(ham_rhythm *rhythm);
void ham_rhythm_beat(ham_rhythm *rhythm); /* an event, now */

/* Is most of a shrinking sequence over? If so, the time from now to its end; else 0. */
int ham_rhythm_converges(const ham_rhythm *rhythm);
ham_real ham_rhythm_left(const ham_rhythm *rhythm);

/* Is all that is left of the sequence within rounding of its length? */
int ham_rhythm_is_spent(const ham_rhythm *rhythm);

/* Do the latest intervals stray from what earlier ones agreed on? */
int ham_rhythm_is_blurred(const ham_rhythm *rhythm);

#endif
