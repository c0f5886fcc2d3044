/* The flow jumps where a slip dies, and where a friction breaks loose with a static bound above its kinetic
 * one. The tangents are aligned with those events as with any other.
 *
 * Impulses and forces are known only as the solution of their equations, so those are differentiated
 * implicitly. */
#include "sensitivity/friction.h"

#include "contact/friction.h"
#include "contact/slip.h"
#include "sensitivity/saltation.h"

/* The event of one friction, and the rate with which its slip or its margin reaches 0. */
typedef struct {
    const ham_rough *rough;
    int friction;
    ham_real rate[2];
} friction_event;

static ham_real slope_at_end(const ham_step *step, int row)
{
    return ham_poly_slope(ham_step_row(step, row), step->jets->order, step->to.s - step->from) /
           step->request.unit;
}

/* The forces are no guide to the flow that has led here, since a slip of 0 has no direction. The series is.
 */
static ham_status align_with(const ham_tangents *all, ham_delay *delay, const friction_event *event)
{
    for (int i = 0; i < ham_model_of(all->state)->nstate; i++)
        all->rate[i] = slope_at_end(all->step, i);
    return ham_saltation_align(all, delay, event);
}

/* A slip dies along its own rate. */
static ham_real delay_of_stop(const ham_tangents *all, const void *context, const ham_tangent *along)
{
    const friction_event *event = context;
    const ham_real speed = ham_length(event->rate, 2);
    ham_real change = 0;
    for (int i = 0; i < ham_frictions_of(event->rough)->each[event->friction].dimension; i++)
        change += event->rate[i] / speed *
                  ham_model_of(all->state)
                      ->variations->rate(ham_slip_function(event->rough, event->friction, i), &all->state->at,
                                         along);
    return -change / speed;
}

/* The change of the bound less that of the force's size, from the changes of the forces and of the
 * coefficient. */
static ham_real change_of_margin(const friction_event *event, const ham_real *forces, ham_real coefficient)
{
    const ham_cone *cone = &event->rough->problem.cones[event->friction];
    const ham_real *z = event->rough->set->lcp.z;
    const ham_real bound = cone->normal < 0
                               ? coefficient
                               : coefficient * z[cone->normal] + cone->coefficient * forces[cone->normal];
    return bound - ham_dot(z, forces, cone->row, cone->row + cone->dimension) /
                       ham_length(z + cone->row, cone->dimension);
}

static int bound_function(const friction_event *event)
{
    return ham_slip_function(event->rough, event->friction,
                             ham_frictions_of(event->rough)->each[event->friction].dimension);
}

static ham_real delay_of_break(const ham_tangents *all, const void *context, const ham_tangent *along)
{
    const friction_event *event = context;
    const ham_variations *variations = ham_model_of(all->state)->variations;
    ham_real *forces = event->rough->problem.change;
    variations->friction->force(&all->state->at, along, all->contacts->lcp.z, forces);
    ham_regimes_balance(&event->rough->problem, forces, forces);
    return -change_of_margin(event, forces,
                             variations->value(bound_function(event), &all->state->at, along)) /
           event->rate[0];
}

/* Is a friction that sticks at its bound, and about to drop to a lower one? Sets the rate of its margin. */
static int breaks_loose(const ham_tangents *all, friction_event *event)
{
    const ham_model *model = ham_model_of(all->state);
    const ham_coulomb *problem = &event->rough->problem;
    const ham_cone *cone = &problem->cones[event->friction];
    const ham_real *force = all->contacts->lcp.z + cone->row, size = ham_length(force, cone->dimension);
    if (!(size > (1 - HAM_HALF_DIGITS) * ham_cone_bound(problem, cone)))
        return 0;
    ham_real direction[2] = {0, 0};
    ham_friction_coefficients values;
    ham_add(direction, force, -1 / size, cone->dimension);
    ham_frictions_of(event->rough)->coefficients(event->friction, &all->state->at, direction, &values);
    for (int c = 0; c < all->contacts->count; c++)
        problem->change[c] = slope_at_end(all->step, model->nstate + model->nfunction + c);
    event->rate[0] = change_of_margin(event, problem->change,
                                      slope_at_end(all->step, model->nstate + bound_function(event)));
    return event->rate[0] < 0 && values.kinetic < values.at_rest * (1 - HAM_HALF_DIGITS);
}

static ham_status pass_friction_events(const ham_tangents *all)
{
    const ham_rough rough = ham_rough_of(all->contacts, all->state);
    ham_status status = HAM_OK;
    if (all->step->jets != ham_model_of(all->state)->contacts->jets)
        return HAM_OK;
    ham_friction_forces(all->contacts, all->state, &all->state->at, 1);
    for (int k = 0; k < ham_frictions_of(&rough)->count && status == HAM_OK; k++) {
        friction_event event = {&rough, k, {0, 0}};
        if (!rough.slips[k].bears)
            continue;
        if (rough.slips[k].regime == HAM_STICKING && breaks_loose(all, &event)) {
            status = align_with(all, delay_of_break, &event);
        } else if (rough.slips[k].regime == HAM_SLIDING &&
                   ham_slip_has_stopped(&rough, k, all->step, event.rate)) {
            event.rate[0] /= all->step->request.unit;
            event.rate[1] /= all->step->request.unit;
            status = ham_length(event.rate, 2) > 0 ? align_with(all, delay_of_stop, &event) : HAM_E_GRAZING;
        }
    }
    return status;
}

/* Walls that are reached at once must be so by the neighbouring motions too. */
static ham_status pass_rough_impact(const ham_tangents *all)
{
    const ham_model *model = ham_model_of(all->state);
    const ham_rough rough = ham_rough_of(all->contacts, all->state);
    const ham_coulomb *problem = &rough.problem;
    for (int c = 0; c < problem->nwall; c++) {
        const int wall = ham_wall_of(all->state, c);
        if (ham_is_closing(&all->functions[wall]) &&
            ham_saltation_align_with(all, wall, all->functions[wall].rate) != HAM_OK)
            return HAM_E_JOINT;
    }
    if (!ham_friction_solve_impulses(&rough, all->functions, rough.own->was_plastic))
        return HAM_E_JOINT;
    for (int which = 0; which < all->count; which++) {
        const ham_tangent along = ham_tangent_at(all, which, all->dt[which]);
        ham_real *dx = all->dx + (long)which * model->nstate;
        model->variations->friction->impulse(&all->state->at, &along, problem->lcp->z,
                                             !rough.own->was_plastic, all->x, problem->change,
                                             problem->centre);
        ham_regimes_vary(problem, problem->centre, problem->change);
        ham_add(dx, all->x, 1, model->nstate);
        ham_add(dx, ham_delassus_respond(all->contacts, all->state, &all->state->at, problem->change), 1,
                model->nstate);
    }
    return HAM_OK;
}

/* A neighbouring motion gets back onto a sliding wall by an impulse, which has friction too. */
static void project_tangent_on_slips(ham_contact_set *set, const ham_state *state, const ham_point *at,
                                     const ham_tangent *along, ham_real *dx)
{
    const ham_rough rough = ham_rough_of(set, state);
    const ham_lcp *lcp = &set->lcp;
    ham_rough_recall(&rough, at);
    ham_rough_find_matrix(&rough, at);
    ham_regimes_factor(&rough.problem, 0);
    for (int c = 0; c < lcp->n; c++)
        lcp->offset[c] = lcp->role[c] == HAM_LCP_BASIC
                             ? ham_model_of(state)->variations->rate(ham_wall_of(state, c), at, along)
                             : 0;
    ham_regimes_balance(&rough.problem, lcp->offset, lcp->z);
    ham_add(dx, ham_delassus_respond(set, state, at, lcp->z), 1, ham_model_of(state)->nstate);
}

const struct ham_friction_saltation_law ham_friction_saltation = {pass_friction_events, pass_rough_impact,
                                                                  project_tangent_on_slips};
