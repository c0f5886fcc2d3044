/* Impacts with friction. The walls obey Moreau's law, as in impact.c. The impulses of each friction are a
 * cone, whose w is the slip after the impact plus its restitution times the slip before. */
#include "contact/cusp.h"
#include "contact/friction.h"
#include "contact/impact.h"
#include "contact/slip.h"

static void pose_cone(const ham_rough *rough, int friction, int plastic)
{
    const ham_friction *info = &ham_frictions_of(rough)->each[friction];
    const ham_lcp *lcp = &rough->set->lcp;
    const ham_point *at = &rough->state->at;
    ham_cone *cone = &rough->problem.cones[friction];
    ham_real slip[2] = {0, 0}, direction[2] = {0, 0}, rounding = 0;
    const int takes_part = info->normal >= 0 && lcp->role[info->normal] != HAM_LCP_ABSENT;
    if (takes_part)
        rounding = ham_slip_evaluate(rough, friction, at, slip);
    if (ham_length(slip, 2) > ham_max(rounding, rough->slips[friction].rounding))
        ham_add(direction, slip, 1 / ham_length(slip, 2), 2);
    const ham_friction_coefficients values =
        ham_rough_pose_cone(rough, friction, at, takes_part ? HAM_LCP_BASIC : HAM_LCP_ABSENT, direction);
    cone->is_given = 0;
    if (!(values.kinetic > 0))
        ham_cone_set_role(&rough->problem, cone, HAM_LCP_ABSENT);
    for (int i = 0; i < ham_slip_rows(info->dimension); i++) {
        lcp->offset[info->row + i] = (1 + (plastic ? 0 : values.restitution)) * slip[i];
        lcp->rounding[info->row + i] = rounding / HAM_LENIENCE;
    }
}

static int solve_from_rest(const ham_rough *rough)
{
    ham_rough_find_matrix(rough, &rough->state->at);
    ham_clear(rough->set->lcp.z, rough->set->lcp.n);
    ham_coulomb_guess_sticking(&rough->problem);
    return ham_coulomb_solve(&rough->problem) <= HAM_SOLVED;
}

int ham_friction_solve_impulses(const ham_rough *rough, const ham_function_state *functions, int plastic)
{
    ham_impact_choose(rough->set, rough->state, functions, plastic);
    ham_impact_pose(rough->set, rough->state, functions, plastic);
    for (int k = 0; k < ham_frictions_of(rough)->count; k++)
        pose_cone(rough, k, plastic);
    rough->own->was_plastic = (unsigned char)plastic;
    return solve_from_rest(rough);
}

static int has_rough_wall(const ham_rough *rough, const ham_function_state *functions, int plastic)
{
    ham_impact_choose(rough->set, rough->state, functions, plastic);
    for (int k = 0; k < ham_frictions_of(rough)->count; k++)
        if (ham_frictions_of(rough)->each[k].normal >= 0 &&
            rough->set->lcp.role[ham_frictions_of(rough)->each[k].normal] != HAM_LCP_ABSENT)
            return 1;
    return 0;
}

/* An impact in which no rough wall takes part follows the law without friction. */
struct ham_smooth_wall_law {
    int (*has_rough_wall)(const ham_rough *rough, const ham_function_state *functions, int plastic);
    ham_impulse (*impact)(ham_contact_set *set, const ham_state *state, ham_function_state *functions,
                          int first, int plastic, ham_queue *queue);
};

const struct ham_smooth_wall_law ham_smooth_walls = {has_rough_wall, ham_impact_solve};

/* The work of the impulses is each one times the mean of its rates before and after. Those are relative to
 * the walls, so what a moving wall does is left out. */
static int gains_energy(const ham_rough *rough)
{
    const ham_lcp *lcp = &rough->set->lcp;
    ham_real work = 0, size = 0;
    for (int c = 0; c < lcp->n; c++) {
        if (lcp->z[c] == 0)
            continue;
        ham_sized gap, before;
        ham_real rounding;
        ham_model_of(rough->state)->evaluate(ham_wall_of(rough->state, c), &rough->state->at, &gap, &before);
        work += lcp->z[c] * (before.value + (ham_lcp_residual(lcp, c, &rounding) - lcp->offset[c]) / 2);
        size += ham_abs(lcp->z[c]) * rounding;
    }
    /* A load that is rounding may be negative, and its friction then drives a slip of any size. */
    for (const ham_cone *cone = rough->problem.cones; cone < rough->problem.cones + rough->problem.count;
         cone++)
        if (ham_cone_role(&rough->problem, cone) == HAM_LCP_IDLE)
            size += ham_cone_rounding(&rough->problem, cone) *
                    ham_length(lcp->offset + cone->row, ham_cone_rows(cone));
    return work > HAM_BLUR_RANGE * size;
}

/* What the impulses leave of a slip is rounding up to the size of their terms. */
static void widen_slip_roundings(const ham_rough *rough)
{
    for (int k = 0; k < ham_frictions_of(rough)->count; k++) {
        const ham_cone *cone = &rough->problem.cones[k];
        ham_slip *own = &rough->slips[k];
        if (ham_cone_role(&rough->problem, cone) == HAM_LCP_ABSENT)
            continue;
        own->rounding = ham_max(own->rounding, 2 * rough->problem.scale[cone->row] *
                                                   ham_cone_rounding(&rough->problem, cone));
        /* That of the wall's rate holds for this instant only. */
        ham_real lasting;
        ham_lcp_residual(rough->problem.lcp, cone->row, &lasting);
        own->least_rounding = ham_max(own->least_rounding, lasting / HAM_LENIENCE);
    }
}

static ham_impulse rough_impact(ham_contact_set *set, const ham_state *state, ham_function_state *functions,
                                int first, int plastic, ham_queue *queue)
{
    const ham_rough rough = ham_rough_of(set, state);
    ham_impulse impulse = {HAM_NO_SOLUTION, ham_wall_of(state, first), 0};
    rough.own->was_plastic = (unsigned char)plastic;
    if (ham_frictions_of(&rough)->smooth &&
        !ham_frictions_of(&rough)->smooth->has_rough_wall(&rough, functions, plastic))
        return ham_frictions_of(&rough)->smooth->impact(set, state, functions, first, plastic, queue);
    if (!ham_friction_solve_impulses(&rough, functions, plastic) &&
        (plastic || !ham_friction_solve_impulses(&rough, functions, 1)))
        return impulse;
    if (ham_cusp_may_be_jammed(set, state, functions) &&
        (ham_cusp_is_trap(set, state, functions) ||
         !ham_friction_solve_impulses(&rough, functions, rough.own->was_plastic)))
        return impulse;
    if (gains_energy(&rough))
        ham_rough_meet(&rough, HAM_MET_ENERGY_GAIN, impulse.wall);
    widen_slip_roundings(&rough);
    ham_impact_widen_roundings(set, state, functions);
    ham_impact_apply(set, state);
    ham_clear(set->lcp.z + rough.problem.nwall, set->lcp.n - rough.problem.nwall);
    impulse.struck = ham_impact_queue(set, state, functions, queue);
    impulse.kind = HAM_JOINT_IMPULSE;
    return impulse;
}

int ham_friction_solve_smooth(ham_contact_set *set, const ham_state *state)
{
    const ham_rough rough = ham_rough_of(set, state);
    return solve_from_rest(&rough);
}

/* A projection has no friction. So it can stand for an impulse only if no wall that it acts on goes on
 * sliding. */
static int rough_bounces_fade(ham_contact_set *set, const ham_state *state, const ham_step *step,
                              ham_function_state *functions, const ham_zeno *zeno)
{
    if (!ham_impact_fades(set, state, step, functions, zeno))
        return 0;
    const ham_rough rough = ham_rough_of(set, state);
    for (int k = 0; k < ham_frictions_of(&rough)->count; k++) {
        const int normal = rough.problem.cones[k].normal;
        if (normal >= 0 && functions[ham_wall_of(state, normal)].is_zero &&
            !ham_slip_is_faint(&rough.slips[k]))
            return 1;
    }
    ham_impact_keep_held(set, state, functions);
    return 1;
}

const struct ham_impact_law ham_rough_impacts = {rough_impact, rough_bounces_fade, ham_impact_can_give_way,
                                                 ham_cusp_open, ham_friction_solve_smooth};
