/* The branch points of roots and inverse functions, which are mostly also the edges of their domains. */
#ifndef HAM_DOMAIN_H
#define HAM_DOMAIN_H

#include "event/functions.h"

struct ham_domain_law {
    /* Keeps the series clear of the branch points whose arguments are free. */
    void (*bound)(const ham_step *step, const ham_state *state, ham_limit *limit);
    /* Instead, for the step of another method: does it stay clear of them? With a reach of 0, it asks only
     * whether one may start here. */
    int (*admits)(const ham_step *step, const ham_state *state, ham_real reach, int follows_series);
    /* Ends the step where a held argument comes clear, or leaves its domain. */
    void (*follow)(const ham_function_state *functions, const ham_step *step, const ham_state *state,
                   ham_limit *limit);
    /* The series has given out. Returns HAM_BY_BRANCH with the argument that is to be held, a failure, or
     * HAM_BY_ACCURACY if no branch point is the cause. */
    ham_limit (*explain)(const ham_step *step, const ham_state *state, int has_series);
    /* Holds all arguments that are at their branch points, and notes their values. The cause is one of them,
     * or a kink that has flipped. A surface that comes to rest with one becomes due. */
    void (*hold)(ham_function_state *functions, const ham_step *step, const ham_state *state, int cause,
                 ham_real *mode);
    /* After any other jump: sets the arguments free. */
    void (*release)(const ham_step *step, const ham_state *state, int at_kink, ham_real *mode);
};

static inline int ham_is_any_branch_held(const ham_state *state)
{
    const ham_model *model = ham_model_of(state);
    for (int k = model->nkink; k < model->nkink + model->nbranch; k++)
        if (state->at.mode[k] != HAM_BRANCH_FREE)
            return 1;
    return 0;
}

#endif
