/* The store of the frictions is HAM_FRICTION_SIZE reals long, and is laid out here. */
#include "contact/rough.h"

#include "contact/slip.h"

#include <string.h>

/* These do not compile if HAM_FRICTION_SIZE leaves too little room. */
typedef char
    ham_friction_state_fits[HAM_REALS_FOR(1, struct ham_friction_state) <= HAM_FRICTION_REALS ? 1 : -1];
typedef char
    ham_friction_fits[HAM_REALS_FOR(1, ham_slip) + HAM_REALS_FOR(1, ham_cone) <= HAM_FRICTION_REALS ? 1 : -1];

static void *take(ham_real **next, long length)
{
    *next += length;
    return *next - length;
}

ham_rough ham_rough_of(ham_contact_set *set, const ham_state *state)
{
    const ham_frictions *table = ham_model_of(state)->contacts->frictions;
    const int n = set->lcp.n;
    ham_real *next = (ham_real *)ham_rough_marks(set) + n;
    ham_rough rough = {.set = set, .state = state, .own = ham_rough_state(set)};
    ham_coulomb *problem = &rough.problem;
    problem->lcp = &set->lcp;
    problem->nwall = table->each[0].row;
    problem->count = table->count;
    problem->system = set->projector;
    problem->cones = take(&next, HAM_REALS_FOR(table->count, ham_cone));
    rough.slips = take(&next, HAM_REALS_FOR(table->count, ham_slip));
    problem->scale = take(&next, n);
    problem->centre = take(&next, n);
    problem->change = take(&next, n);
    problem->saved = take(&next, n);
    problem->marks = ham_rough_marks(set);
    problem->saved_roles = problem->marks + n;
    rough.was_loaded = problem->saved_roles + n;
    rough.polynomials = next;
    return rough;
}

void ham_rough_clear(const ham_rough *rough)
{
    memset(rough->own, 0, (size_t)((char *)rough->polynomials - (char *)rough->own));
    rough->own->unit = 1;
    for (int k = 0; k < ham_frictions_of(rough)->count; k++) {
        const ham_friction *info = &ham_frictions_of(rough)->each[k];
        ham_cone *cone = &rough->problem.cones[k];
        cone->normal = info->normal;
        cone->row = info->row;
        cone->dimension = ham_slip_rows(info->dimension);
    }
}

ham_friction_coefficients ham_rough_pose_cone(const ham_rough *rough, int friction, const ham_point *at,
                                              int role, const ham_real *direction)
{
    ham_cone *cone = &rough->problem.cones[friction];
    ham_friction_coefficients values = {0, 0, 0};
    cone->is_given = direction != 0;
    cone->bend = 0;
    for (int i = 0; i < 2; i++)
        cone->direction[i] = direction ? direction[i] : 0;
    if (role != HAM_LCP_ABSENT)
        ham_frictions_of(rough)->coefficients(friction, at, cone->direction, &values);
    cone->coefficient = values.kinetic;
    ham_cone_set_role(&rough->problem, cone, role);
    return values;
}

void ham_rough_find_matrix(const ham_rough *rough, const ham_point *at)
{
    ham_delassus_find(rough->set, rough->state, at);
    ham_regimes_find_scales(&rough->problem);
}

void ham_rough_pose_forces(const ham_rough *rough, const ham_point *at)
{
    ham_rough_find_matrix(rough, at);
    ham_delassus_pose_forces(rough->set, rough->state, at);
}

int ham_rough_recall(const ham_rough *rough, const ham_point *at)
{
    static const unsigned char roles[] = {HAM_LCP_ABSENT, HAM_LCP_IDLE, HAM_LCP_BASIC};
    int has_force = 0;
    for (int c = 0; c < rough->problem.nwall; c++) {
        rough->set->lcp.role[c] = rough->was_loaded[c] ? HAM_LCP_BASIC : HAM_LCP_ABSENT;
        has_force |= rough->was_loaded[c];
    }
    for (int k = 0; k < ham_frictions_of(rough)->count; k++) {
        const int regime = rough->slips[k].regime;
        ham_real direction[2];
        if (regime == HAM_SLIDING)
            ham_slip_direction(rough, k, at, direction);
        const ham_friction_coefficients values =
            ham_rough_pose_cone(rough, k, at, roles[regime], regime == HAM_SLIDING ? direction : 0);
        if (regime == HAM_STICKING)
            rough->problem.cones[k].coefficient = values.at_rest;
        has_force |= regime != HAM_IDLE;
    }
    return has_force;
}

void ham_rough_meet(const ham_rough *rough, unsigned flag, int function)
{
    if (!(rough->own->met & flag))
        rough->own->met_where[flag == HAM_MET_AMBIGUITY] = function;
    rough->own->met |= flag;
}
