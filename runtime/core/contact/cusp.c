/* Where curved walls touch each other, rounding decides whether they form a cusp that lets a body through, or
 * a wedge that traps it. So the walls around a body that seems trapped yield by their rounding. If they have
 * done so before, the trap is real. */
#include "contact/cusp.h"

#include "contact/impact.h"

/* A carried gap is more exact than the shape of its wall, so within rounding it counts as none. */
static int is_in_rounding(const ham_function_state *f)
{
    return ham_is_touched(f) || (f->is_carried && !f->is_absent && f->gap <= f->rounding);
}

static int may_yield(const ham_contact_set *set, const ham_function_state *functions, int wall)
{
    return is_in_rounding(&functions[wall]) && set->state[wall] != HAM_LOADED;
}

int ham_cusp_is_trap(ham_contact_set *set, const ham_state *state, const ham_function_state *functions)
{
    for (int c = 0; c < ham_lcp_rows(&set->lcp); c++)
        set->lcp.role[c] = is_in_rounding(&functions[ham_wall_of(state, c)]) ? HAM_LCP_BASIC : HAM_LCP_ABSENT;
    ham_delassus_find(set, state, &state->at);
    ham_impact_pose(set, state, functions, 1);
    return !ham_model_of(state)->contacts->impacts->solve(set, state);
}

int ham_cusp_open(ham_contact_set *set, const ham_state *state, ham_function_state *functions, int has_failed)
{
    const ham_model *model = ham_model_of(state);
    int has_yielded = 0;
    if (model->contacts->is_constant)
        return 0;
    /* The rattle in a trap takes thousands of impacts to fail, and with friction each of them costs speed. */
    if (!has_failed && !(++set->rattles % HAM_RATTLES == 0 && ham_cusp_is_trap(set, state, functions)))
        return 0;
    for (int w = 0; w < model->nsurface; w++)
        if (model->functions[w].contact >= 0 && may_yield(set, functions, w))
            has_yielded |= ham_function_yield(&functions[w]);
    return has_yielded;
}

/* Between walls at a small angle, the impulses are greater than the speeds that they stop by the inverse of
 * that angle. Both are compared as roots of kinetic energies. */
int ham_cusp_may_be_jammed(const ham_contact_set *set, const ham_state *state,
                           const ham_function_state *functions)
{
    const ham_model *model = ham_model_of(state);
    int struck = 0, can_yield = 0;
    ham_real closing = 0;
    for (int c = 0; c < ham_lcp_rows(&set->lcp) && !model->contacts->is_constant; c++) {
        const int w = ham_wall_of(state, c);
        if (model->functions[w].kind == HAM_SLIP_ROW || !(set->lcp.z[c] > 0))
            continue;
        struck++;
        can_yield |=
            w < model->nsurface && may_yield(set, functions, w) && ham_function_can_yield(&functions[w]);
        closing = ham_max(closing, -functions[w].rate / HAM_MATH(sqrt)(ham_delassus_diagonal(set, c)));
    }
    return struck > 1 && can_yield && closing <= HAM_DEPENDENT_ANGLE * ham_delassus_hardest(set);
}
