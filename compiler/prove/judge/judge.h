/* The only code that may call a formula proved or refuted on a domain. docs/proofs.md gives the argument.
 *
 * Proved: it holds at every point of the domain where it is defined, for every arbitrary function.
 * Refuted: it is defined and fails at a certified point. All else is undecided. The work is bounded in size
 * but not in time, so a caller with a deadline runs it in a process of its own. */
#ifndef JUDGE_JUDGE_H
#define JUDGE_JUDGE_H

#include "prove/judge/point.h"

typedef enum { VERDICT_UNDECIDED, VERDICT_PROVED, VERDICT_REFUTED } verdict;

/* The reason lives in the pool's arena, the witness in the domain. */
typedef struct {
    verdict verdict;
    point *witness;     /* if refuted */
    const char *reason; /* if undecided: what was missing, and what the numbers suggest */
} judgement;

/* Is f zero? */
judgement judge_zero(domain *where, const expr *f);
/* The same with no search for a witness beyond the first few points: for trying many candidates. */
bool judge_proves_zero(domain *where, const expr *f);

/* {a, b} = value, for two symbols; {b, a} follows. */
typedef struct {
    const expr *a, *b, *value;
} bracket_pair;

/* Is the Poisson bracket {f, g} zero? For large f and g, much faster than judge_zero on the bracket. */
judgement judge_bracket(domain *where, const expr *f, const expr *g, const bracket_pair *pairs, int count);

/* Whether the domain is proved to have no point. On such a domain nothing is called proved. */
bool judge_is_empty(domain *where);

#endif
