/* The longer reasons that the lemmas give for their verdicts. */
#include "prove/obligations/prover.h"
#include "prove/report/present.h"

const char *reason_transition(const transition *problem, const char *verb)
{
    prover *work = problem->work;
    return arena_printf(work->memory, "on %s, %s after an impact %s a function of %s before it",
                        problem->on->name, problem->f->name, verb, present_list(work, problem->before));
}

const char *reason_count(prover *work, int size, int rank, int count)
{
    return arena_printf(work->memory,
                        "Liouville's theorem needs %d integral%s in dimension %d with a bracket of rank %d, "
                        "and the list has %d",
                        size - rank / 2, size - rank / 2 == 1 ? "" : "s", size, rank, count);
}

const char *reason_at_impacts(prover *work, const surface *on, const expr *inner, const expr *f,
                              const char *subject, const char *otherwise)
{
    if (!prover_shows_zero(work, inner, f))
        return otherwise;
    return arena_printf(work->memory,
                        "%s is 0 at the simple crossings of %s, but that is not shown where it may fire "
                        "at a tangency, a kink, an edge of its guard or the start",
                        subject, on->name);
}

const char *reason_dependence(prover *work, const term *f, known_list others, const expr *form)
{
    return form ? present_relation(work, f, present_in_knowns(work, others, form))
                : arena_printf(work->memory, "the differential of %s is a combination of the others'",
                               f->name);
}

const char *reason_not_analytic(prover *work, expr_list wild, expr_list roots, const expr *hull)
{
    return arena_printf(work->memory,
                        "the rank is full at some points, but %s is not known to be analytic on a "
                        "connected set that holds the domain",
                        present_short(work, wild.count    ? wild.items[0]
                                            : roots.count ? roots.items[0]
                                                          : hull));
}
