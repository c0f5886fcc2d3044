/* Where the arrays of a run lie in its store. */
#ifndef HAM_WORKSPACE_H
#define HAM_WORKSPACE_H

#include "ham.h"

/* Sets every pointer into the store. A run needs that at its start, and after it or its store was copied.
 * Returns the size of the store. */
HAM_INTERNAL long ham_workspace_lay_out(ham_sim *sim);

static inline void ham_workspace_attach(ham_sim *sim)
{
    if (sim->x != sim->store || sim->attached != sim)
        ham_workspace_lay_out(sim);
}

/* A pointer of the run, as it would be if the run had been attached to its present store. */
static inline const void *ham_workspace_find(const ham_sim *sim, const void *array)
{
    return (const char *)sim->store + ((const char *)array - (const char *)sim->x);
}

/* Points the step at the series of its present jets, and at what those need as a context. */
HAM_INTERNAL void ham_workspace_place_series(ham_sim *sim);

/* Where the model's own jets keep their series. */
static inline ham_real *ham_workspace_own_series(const ham_sim *sim)
{
    return sim->own_series + (HAM_SMALL ? 0 : sim->series_shift);
}

#endif
