/* The regimes at an instant, and the forces that go with them.
 *
 * A friction with a slip slides against it. One without may take any force up to its static bound. If that is
 * not enough, it breaks loose, and the problem is solved again with its kinetic bound. */
#include "contact/active_set.h"
#include "contact/friction.h"
#include "contact/slip.h"

static const ham_choice all_is_well = {HAM_OK, -1};

/* The forces that the last series started with. The jets solve for what is added to them, so redundant forces
 * keep their shares. */
static const ham_real *planned_forces(const ham_rough *rough, const ham_point *at)
{
    return at->mode + ham_frictions_of(rough)->first_mode;
}

static ham_choice fault_of(const ham_rough *rough, int friction, ham_status status)
{
    const ham_friction *info = &ham_frictions_of(rough)->each[friction];
    return (ham_choice){status, ham_wall_of(rough->state, info->normal < 0 ? info->row : info->normal)};
}

static int are_in_order(ham_friction_coefficients values)
{
    return values.at_rest >= values.kinetic * (1 - HAM_HALF_DIGITS);
}

static ham_status pose_friction(const ham_rough *rough, int friction)
{
    const ham_point *at = &rough->state->at;
    const ham_slip *own = &rough->slips[friction];
    const int is_present = ham_friction_is_present(rough, friction);
    const int is_at_rest = !is_present || ham_slip_is_zero(rough, friction);
    ham_real direction[2];
    if (!is_at_rest && own->regime == HAM_SLIDING && (own->goes_on || ham_slip_is_biased(own))) {
        ham_slip_direction(rough, friction, at, direction);
    } else if (!is_at_rest) {
        ham_clear(direction, 2);
        ham_add(direction, own->slip, 1 / ham_length(own->slip, 2), 2);
    }
    const ham_friction_coefficients values = ham_rough_pose_cone(
        rough, friction, at, is_present ? HAM_LCP_IDLE : HAM_LCP_ABSENT, is_at_rest ? 0 : direction);
    ham_cone *cone = &rough->problem.cones[friction];
    if (!(values.kinetic >= 0) || (is_at_rest && !are_in_order(values)))
        return HAM_E_FRICTION;
    if (values.kinetic == 0 && values.at_rest == 0)
        ham_cone_set_role(&rough->problem, cone, HAM_LCP_ABSENT);
    else if (is_at_rest && rough->state->direction < 0)
        return HAM_E_BACKWARD; /* many motions lead into one that sticks */
    if (is_at_rest)
        cone->coefficient = values.at_rest * (1 + ham_rough_grip(rough, cone));
    return HAM_OK;
}

/* The first guess keeps each wall's load, and loads one that the free motion does not leave. */
static ham_choice pose(const ham_rough *rough)
{
    const ham_lcp *lcp = &rough->set->lcp;
    ham_delassus_choose(rough->set, rough->state, HAM_CLOSED);
    for (int k = 0; k < ham_frictions_of(rough)->count; k++) {
        const ham_status status = pose_friction(rough, k);
        if (status != HAM_OK)
            return fault_of(rough, k, status);
    }
    ham_rough_pose_forces(rough, &rough->state->at);
    ham_clear(lcp->z, lcp->n);
    for (int c = 0; c < rough->problem.nwall; c++) {
        if (lcp->role[c] != HAM_LCP_ABSENT && !rough->was_loaded[c] && lcp->offset[c] > lcp->rounding[c])
            lcp->role[c] = HAM_LCP_IDLE;
        if (lcp->role[c] != HAM_LCP_ABSENT && rough->was_loaded[c])
            lcp->z[c] = planned_forces(rough, &rough->state->at)[c];
    }
    for (int k = 0; k < ham_frictions_of(rough)->count; k++) {
        const ham_cone *cone = &rough->problem.cones[k];
        if (rough->slips[k].regime != HAM_IDLE && ham_cone_role(&rough->problem, cone) != HAM_LCP_ABSENT)
            ham_copy(lcp->z + cone->row, planned_forces(rough, &rough->state->at) + cone->row,
                     ham_cone_rows(cone));
    }
    ham_coulomb_guess_sticking(&rough->problem);
    return all_is_well;
}

static int slides(const ham_rough *rough, const ham_cone *cone)
{
    return ham_cone_role(&rough->problem, cone) == HAM_LCP_IDLE &&
           (cone->normal < 0 || rough->set->lcp.role[cone->normal] == HAM_LCP_BASIC);
}

/* Gives the frictions that break loose their kinetic coefficients. Returns whether that has lowered any. */
static int break_loose(const ham_rough *rough)
{
    int has_changed = 0;
    for (int k = 0; k < ham_frictions_of(rough)->count; k++) {
        ham_cone *cone = &rough->problem.cones[k];
        ham_friction_coefficients values;
        if (cone->is_given || !slides(rough, cone))
            continue;
        ham_frictions_of(rough)->coefficients(k, &rough->state->at, cone->direction, &values);
        if (values.kinetic < cone->coefficient * (1 - HAM_SUM_ROUNDING)) {
            cone->coefficient = values.kinetic;
            has_changed = 1;
        }
    }
    return has_changed;
}

/* Walls that no force at all can keep open are not the fault of friction. */
static ham_choice blame(const ham_rough *rough, ham_coulomb_outcome outcome)
{
    int culprit = -1;
    for (int k = ham_frictions_of(rough)->count - 1; k >= 0; k--) {
        const ham_cone *cone = &rough->problem.cones[k];
        if (cone->normal >= 0 && ham_cone_role(&rough->problem, cone) != HAM_LCP_ABSENT &&
            (culprit < 0 || cone->is_given))
            culprit = k;
    }
    ham_delassus_choose(rough->set, rough->state, HAM_CLOSED);
    if (outcome == HAM_UNSOLVED || culprit < 0 || !ham_friction_solve_smooth(rough->set, rough->state))
        return (ham_choice){HAM_E_UNRESOLVED, -1};
    return fault_of(rough, culprit, HAM_E_PAINLEVE);
}

static ham_coulomb_outcome solve_and_break_loose(const ham_rough *rough)
{
    ham_coulomb_outcome outcome;
    while ((outcome = ham_coulomb_solve(&rough->problem)) <= HAM_SOLVED) {
        if (outcome == HAM_SOLVED)
            ham_coulomb_make_room(&rough->problem);
        if (!break_loose(rough))
            break;
        /* The loads that held out longest are extreme, and sliding does not keep them. */
        ham_clear(rough->set->lcp.z, rough->set->lcp.n);
        ham_coulomb_guess_sticking(&rough->problem);
    }
    return outcome;
}

/* An accumulation of impacts leaves slips that are a little beyond rounding. A jam just stops those. */
static ham_choice solve_regimes(const ham_rough *rough, ham_coulomb_outcome *outcome)
{
    for (;;) {
        const ham_choice choice = pose(rough);
        if (choice.status != HAM_OK)
            return choice;
        *outcome = solve_and_break_loose(rough);
        if (*outcome <= HAM_SOLVED)
            return all_is_well;
        if (!ham_slips_drop_faint(rough))
            return blame(rough, *outcome);
    }
}

/* ---- Several solutions ---- */

/* Does the present z give other accelerations than those that are saved? */
static int moves_otherwise(const ham_coulomb *problem)
{
    const ham_lcp *lcp = problem->lcp;
    for (int c = 0; c < lcp->n; c++) {
        ham_real rounding = 0;
        const ham_real w = lcp->role[c] == HAM_LCP_ABSENT ? 0 : ham_lcp_residual(lcp, c, &rounding);
        if (ham_abs(w - problem->saved[c]) > HAM_CRAMPED / HAM_SUM_ROUNDING * rounding)
            return 1;
    }
    return 0;
}

/* A wall has lost the load that was planned for it. Do the other walls make up for that, to half the digits?
 */
static int is_nearly_redundant(const ham_rough *rough, int wall)
{
    const ham_lcp *lcp = &rough->set->lcp;
    const int nwall = rough->problem.nwall;
    ham_real *shift = rough->problem.change, square = 0;
    ham_copy(shift, planned_forces(rough, &rough->state->at), nwall);
    ham_add(shift, lcp->z, -1, nwall);
    for (int c = 0; c < nwall; c++)
        if (shift[c] != 0)
            square += shift[c] * ham_dot(lcp->matrix + (long)c * lcp->n, shift, 0, nwall);
    return square < HAM_HALF_DIGITS * shift[wall] * shift[wall] * rough->problem.scale[wall];
}

/* Do the present loaded walls give a second solution? `changed` has had its load taken off or put on.
 *
 * Where walls are nearly redundant, as under a chain that folds flat, rounding decides which of them bears
 * the load. So the one that has lost it may then close by a trifle. */
static int is_rival(const ham_rough *rough, int changed)
{
    const ham_coulomb *problem = &rough->problem;
    const ham_lcp *lcp = problem->lcp;
    const ham_real offset = lcp->offset[changed];
    ham_coulomb_guess_sticking(problem);
    ham_clear(lcp->z, lcp->n);
    if (!ham_regimes_solve(problem, 0) || !moves_otherwise(problem))
        return 0;
    if (lcp->role[changed] == HAM_LCP_IDLE && is_nearly_redundant(rough, changed))
        lcp->offset[changed] += HAM_CRAMPED * ham_abs(offset);
    const int fits = ham_coulomb_fits(problem);
    lcp->offset[changed] = offset;
    return fits;
}

/* Tries a wall with its load put on, or else taken off, or moved to another wall. */
static int has_rival_at(const ham_rough *rough, int wall)
{
    unsigned char *roles = rough->set->lcp.role;
    const unsigned char role = roles[wall];
    roles[wall] = role == HAM_LCP_BASIC ? HAM_LCP_IDLE : HAM_LCP_BASIC;
    int has_rival = is_rival(rough, wall);
    for (int c = 0; c < rough->problem.nwall && role == HAM_LCP_BASIC; c++) {
        if (c == wall || roles[c] != HAM_LCP_IDLE)
            continue;
        roles[c] = HAM_LCP_BASIC;
        has_rival |= is_rival(rough, wall);
        roles[c] = HAM_LCP_IDLE;
    }
    roles[wall] = role;
    return has_rival;
}

/* Tries each wall, and then a start with no forces. The solution is lost. */
static void look_for_rivals(const ham_rough *rough)
{
    const ham_coulomb *problem = &rough->problem;
    const ham_lcp *lcp = problem->lcp;
    ham_real rounding;
    int rough_wall = -1;
    for (int c = 0; c < lcp->n; c++)
        problem->saved[c] = lcp->role[c] == HAM_LCP_ABSENT ? 0 : ham_lcp_residual(lcp, c, &rounding);
    for (int k = 0; k < problem->count; k++)
        if (problem->cones[k].normal >= 0 && ham_cone_role(problem, &problem->cones[k]) != HAM_LCP_ABSENT)
            rough_wall = problem->cones[k].normal;
    for (int c = 0; c < problem->nwall && rough_wall >= 0; c++)
        if (lcp->role[c] != HAM_LCP_ABSENT && has_rival_at(rough, c))
            ham_rough_meet(rough, HAM_MET_AMBIGUITY, ham_wall_of(rough->state, c));
    if (rough_wall >= 0 && ham_coulomb_solve_afresh(problem) && moves_otherwise(problem))
        ham_rough_meet(rough, HAM_MET_AMBIGUITY, ham_wall_of(rough->state, rough_wall));
}

/* ---- Taking the solution ---- */

static ham_regime regime_of(const ham_rough *rough, const ham_cone *cone)
{
    if (ham_cone_role(&rough->problem, cone) == HAM_LCP_BASIC)
        return HAM_STICKING;
    return slides(rough, cone) ? HAM_SLIDING : HAM_IDLE;
}

/* Returns whether a regime has changed. The modes are the forces, then for each friction whether it slides,
 * and its direction, or its bias and the spin of that. */
static int take_regimes(const ham_rough *rough, ham_real *mode)
{
    const ham_model *model = ham_model_of(rough->state);
    const ham_lcp *lcp = &rough->set->lcp;
    int has_changed = 0;
    for (int c = 0; c < rough->problem.nwall; c++) {
        if (lcp->role[c] != HAM_LCP_ABSENT)
            ham_contact_apply(rough->set, ham_wall_of(rough->state, c),
                              lcp->role[c] == HAM_LCP_BASIC ? HAM_TAKES_LOAD : HAM_SHEDS_LOAD);
        has_changed |=
            lcp->role[c] == HAM_LCP_IDLE || rough->was_loaded[c] != (lcp->role[c] == HAM_LCP_BASIC);
        rough->was_loaded[c] = lcp->role[c] == HAM_LCP_BASIC;
    }
    ham_real *forces = mode + ham_frictions_of(rough)->first_mode, *next = forces + lcp->n;
    ham_copy(forces, lcp->z, lcp->n);
    for (int k = 0; k < ham_frictions_of(rough)->count; k++) {
        const ham_cone *cone = &rough->problem.cones[k];
        ham_slip *own = &rough->slips[k];
        const ham_regime regime = regime_of(rough, cone);
        has_changed |= regime != own->regime || (regime == HAM_SLIDING && !cone->is_given);
        /* A root of the speed may still be held at 0 from the last stop. */
        for (int b = 0; b < model->nbranch && own->regime == HAM_IDLE && regime == HAM_SLIDING; b++)
            mode[model->nkink + b] = HAM_BRANCH_FREE;
        if (regime == HAM_SLIDING)
            ham_slip_take_sliding(rough, k);
        else
            own->bias = own->goes_on = own->is_nascent = 0;
        own->regime = (unsigned char)regime;
        own->bears = 0;
        *next++ = regime == HAM_SLIDING;
        for (int i = 0; i < ham_cone_rows(cone); i++) {
            *next++ = own->direction[i] * (ham_cone_rows(cone) == 1 ? 1 : own->bias);
            forces[cone->row + i] *= regime != HAM_IDLE;
        }
        if (ham_cone_rows(cone) == 2) {
            *next++ = own->spin * rough->state->direction;
            own->start = rough->state->at.t;
        }
    }
    return has_changed;
}

/* Solves the linear system of the regimes that were planned, and leaves it factored. */
static int solve_planned(const ham_rough *rough, const ham_point *at)
{
    const ham_lcp *lcp = &rough->set->lcp;
    ham_rough_pose_forces(rough, at);
    ham_copy(lcp->z, planned_forces(rough, at), lcp->n);
    return ham_regimes_solve(&rough->problem, 0);
}

/* The rates of surfaces and kinks that read a velocity have changed with the regimes. */
static void renew_rates(const ham_rough *rough, ham_function_state *functions)
{
    const ham_model *model = ham_model_of(rough->state);
    for (int w = 0; w < ham_sided_count(model) && model->contacts->rate_in_contact; w++) {
        ham_sized rate = {HAM_NAN, 0};
        if (functions[w].is_zero)
            model->contacts->rate_in_contact(w, &rough->state->at, rough->set->lcp.z, &rate);
        const ham_real rounding = HAM_LENIENCE * HAM_ROUNDING * rate.size;
        if (rate.value == rate.value)
            ham_function_set_rate(&functions[w],
                                  ham_abs(rate.value) > rounding ? rate.value * rough->state->direction : 0,
                                  rounding);
    }
}

/* As ham_rough_recall, with the walls that are closed but bear no load. */
static void recall_with_idle_walls(const ham_rough *rough)
{
    ham_rough_recall(rough, &rough->state->at);
    for (int c = 0; c < rough->problem.nwall; c++)
        if (rough->set->state[ham_wall_of(rough->state, c)] == HAM_CLOSED)
            rough->set->lcp.role[c] = HAM_LCP_IDLE;
}

ham_choice ham_friction_choose(ham_contact_set *set, const ham_state *state, ham_function_state *functions,
                               ham_real *mode)
{
    const ham_rough rough = ham_rough_of(set, state);
    if (!set->is_any_held)
        return all_is_well;
    if (rough.own->short_steps >= HAM_STALLED_STEPS)
        return (ham_choice){HAM_E_STALLED, -1};
    ham_coulomb_outcome outcome;
    const ham_choice choice = solve_regimes(&rough, &outcome);
    if (choice.status != HAM_OK)
        return choice;
    /* Where only shifted loads can hold a body, it could slide as well. */
    if ((take_regimes(&rough, mode) || outcome != HAM_AS_GUESSED) && !(rough.own->met & HAM_MET_AMBIGUITY))
        look_for_rivals(&rough);
    rough.own->is_chosen = 1;
    set->has_forces = 0;
    recall_with_idle_walls(&rough);
    if (!solve_planned(&rough, &state->at))
        return blame(&rough, HAM_INSOLUBLE);
    renew_rates(&rough, functions);
    return all_is_well;
}

const ham_real *ham_friction_forces(ham_contact_set *set, const ham_state *state, const ham_point *at,
                                    int as_reported)
{
    const ham_rough rough = ham_rough_of(set, state);
    if (set->has_forces && !as_reported)
        return set->forces;
    set->has_forces = !as_reported;
    ham_coulomb_outcome outcome;
    const int is_solved = as_reported || rough.own->is_chosen
                              ? ham_rough_recall(&rough, at) && solve_planned(&rough, at)
                              : set->is_any_held && solve_regimes(&rough, &outcome).status == HAM_OK;
    for (int c = 0; c < set->count; c++)
        set->forces[c] = is_solved ? set->lcp.z[c] : 0;
    return set->forces;
}
