/* Accumulation is judged by ratios of times alone, so it depends on no unit.
 *
 * If the intervals shrink geometrically from D to d in a time T, the rest add up to T d/(D - d). Taking
 * d <= D/2 keeps that well conditioned however near 1 the ratio is, and lets the intervals in between be
 * irregular, as they are when several surfaces take turns. Estimates improve as the sequence goes on, until
 * the rounding of the state spoils them, so the one that agreed best with its forerunner is kept. */
#include "ham_rhythm.h"

enum { LEAST_MARKS = 3 };
#define MOSTLY_OVER HAM_REAL(0.015625)
#define BLUR HAM_REAL(0.001)
#define SPENT (16 * HAM_EPSILON)

static void begin(ham_rhythm *rhythm, ham_real interval)
{
    rhythm->first = rhythm->mark = interval < HAM_INFINITY ? interval : 0;
    rhythm->marks = rhythm->elapsed = rhythm->since = rhythm->expected = rhythm->best = 0;
    rhythm->doubt = HAM_INFINITY;
}

void ham_rhythm_clear(ham_rhythm *rhythm)
{
    begin(rhythm, 0);
    rhythm->age = rhythm->interval = HAM_INFINITY;
}

static void set_mark(ham_rhythm *rhythm, ham_real interval)
{
    const ham_real expected = rhythm->since * (interval / (rhythm->mark - interval));
    const ham_real doubt = ham_abs(rhythm->expected - rhythm->since - expected);
    rhythm->best -= rhythm->since;
    if (doubt <= rhythm->doubt || ham_abs(rhythm->best - expected) > expected / 2) {
        rhythm->best = expected;
        rhythm->doubt = doubt;
    }
    rhythm->expected = expected;
    rhythm->elapsed += rhythm->since;
    rhythm->since = 0;
    rhythm->mark = interval;
    rhythm->marks++;
}

void ham_rhythm_beat(ham_rhythm *rhythm)
{
    const ham_real interval = rhythm->age;
    if (interval == 0)
        return;
    rhythm->age = 0;
    rhythm->interval = interval;
    rhythm->since += interval;
    /* The further a sequence has come, the more of a setback it survives. */
    if ((interval / rhythm->mark) * (interval / rhythm->first) > 4)
        begin(rhythm, interval);
    else if (interval <= rhythm->mark / 2)
        set_mark(rhythm, interval);
}

int ham_rhythm_converges(const ham_rhythm *rhythm)
{
    return rhythm->marks >= LEAST_MARKS && rhythm->expected <= MOSTLY_OVER * rhythm->elapsed &&
           rhythm->since + rhythm->age <= 4 * rhythm->expected;
}

ham_real ham_rhythm_left(const ham_rhythm *rhythm)
{
    return ham_rhythm_converges(rhythm) ? ham_max(rhythm->best - rhythm->since - rhythm->age, 0) : 0;
}

int ham_rhythm_is_spent(const ham_rhythm *rhythm)
{
    return ham_rhythm_converges(rhythm) && rhythm->mark <= SPENT * rhythm->first &&
           rhythm->expected <= SPENT * rhythm->elapsed;
}

int ham_rhythm_is_blurred(const ham_rhythm *rhythm)
{
    return ham_abs(rhythm->best - rhythm->expected) > BLUR * rhythm->expected;
}
