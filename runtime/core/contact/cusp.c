/* Where curved walls touch each other, rounding decides whether they form a cusp that lets a body through, or
 * a wedge that traps it. So the walls around a body that seems trapped yield by their rounding. If they have
 * done so before, the trap is real. */
#include "contact/cusp.h"

#include "contact/impact.h"

/* Walls count as dependent while their normals still differ by a small angle, and a motion between them
 * closes them at that share of its speed. The greatest speed that one of them has felt stands in for that.
 * Speeds are compared as roots of kinetic energies. */
static int close_as_in_cusp(ham_contact_set *set, const ham_state *state, const ham_function_state *functions)
{
    ham_real felt = 0, closing = 0;
    ham_impact_choose(set, state, functions, 1);
    ham_delassus_find(set, state, &state->at);
    for (int c = 0; c < ham_lcp_rows(&set->lcp); c++) {
        const ham_function_state *f = &functions[ham_wall_of(state, c)];
        if (set->lcp.role[c] == HAM_LCP_ABSENT)
            continue;
        const ham_real length = HAM_MATH(sqrt)(ham_delassus_diagonal(set, c));
        felt = ham_max(felt, f->greatest_rate / length);
        closing = ham_max(closing, -f->rate / length);
    }
    return closing <= HAM_DEPENDENT_ANGLE * felt;
}

int ham_cusp_open(ham_contact_set *set, const ham_state *state, ham_function_state *functions)
{
    const ham_model *model = ham_model_of(state);
    int has_yielded = 0;
    if (model->contacts->is_constant || !close_as_in_cusp(set, state, functions))
        return 0;
    for (int w = 0; w < model->nsurface; w++)
        if (model->functions[w].contact >= 0 && ham_is_touched(&functions[w]) && set->state[w] != HAM_LOADED)
            has_yielded |= ham_function_yield(&functions[w]);
    return has_yielded;
}
