/* Coulomb's law of friction, on walls and as statements, together with the walls that are smooth.
 *
 * At each instant, one problem gives the regime of every wall and every friction (friction_choice.c). The
 * jets keep those regimes, and the step ends where one of them is broken by more than rounding
 * (friction_review.c). So the problem of the next instant has a clear answer, and nothing need be read from
 * the signs of higher derivatives. */
#include "contact/friction.h"

#include "contact/slip.h"
#include "event/queue.h"

/* The work at one instant is bounded, but the steps of friction can be far too short to show in the time. */
static void note_progress(struct ham_friction_state *own, const ham_step *step)
{
    own->short_time += ham_step_duration(step, step->to.s - step->from);
    own->short_steps++;
    if (own->short_time >= HAM_STALLED_SHARE * step->longest) {
        own->short_time = 0;
        own->short_steps = 0;
    }
}

static void classify_frictions(ham_contact_set *set, const ham_state *state,
                               const ham_function_state *functions, ham_contact_cause cause,
                               const ham_step *step)
{
    const ham_rough rough = ham_rough_of(set, state);
    if (cause == HAM_AFTER_TURN)
        ham_rough_clear(&rough);
    ham_frictionless.classify(set, state, functions, cause, step);
    ham_slips_read(&rough, step);
    if (step)
        note_progress(rough.own, step);
    rough.own->is_chosen = 0;
    rough.own->unit = step ? ham_abs(step->request.unit) : rough.own->unit;
    for (int c = 0; c < rough.problem.nwall && step && step->jets != ham_model_of(state)->contacts->jets; c++)
        rough.was_loaded[c] = 0;
    set->is_any_held |= ham_frictions_of(&rough)->has_statement;
    set->has_news |= set->is_any_held;
}

static void solve_series_forces(void *context, const ham_real *residual, ham_real *force)
{
    const ham_contact_set *set = context;
    const ham_coulomb factored = {.lcp = &set->lcp, .system = set->projector, .marks = ham_rough_marks(set)};
    ham_regimes_balance(&factored, residual, force);
}

static int project_walls_alone(const ham_rough *rough, ham_real *x)
{
    ham_delassus_choose(rough->set, rough->state, HAM_CLOSED);
    ham_rough_find_matrix(rough, &rough->state->at);
    ham_regimes_factor(&rough->problem, 0);
    for (int c = 0; c < rough->problem.nwall; c++)
        if (rough->problem.marks[c] & HAM_ROW_IS_DEPENDENT)
            rough->set->lcp.role[c] = HAM_LCP_IDLE;
    return ham_delassus_correct(rough->set, rough->state, solve_series_forces, x);
}

/* Within a step, the slips that are held at 0 are those that stick. At an instant, they are all that are 0,
 * unless they had no force: holding those would take the first motion out of others that begin to slide. */
static int is_held_at_zero(const ham_rough *rough, int friction)
{
    if (rough->own->is_chosen)
        return rough->slips[friction].regime == HAM_STICKING;
    return rough->slips[friction].regime != HAM_IDLE && ham_friction_is_present(rough, friction) &&
           ham_slip_is_zero(rough, friction);
}

/* Takes out the slips that are held at 0, and keeps the walls' rates. Returns how many there are. */
static int take_out_slips(const ham_rough *rough, ham_real *x)
{
    const ham_state *state = rough->state;
    const ham_lcp *lcp = &rough->set->lcp;
    int count = 0, is_off = 0;
    ham_delassus_choose(rough->set, state, HAM_CLOSED);
    ham_clear(lcp->offset, lcp->n);
    for (int k = 0; k < ham_frictions_of(rough)->count; k++) {
        const ham_friction *info = &ham_frictions_of(rough)->each[k];
        const int is_held = is_held_at_zero(rough, k);
        ham_real slip[2];
        ham_rough_pose_cone(rough, k, &state->at, is_held ? HAM_LCP_BASIC : HAM_LCP_ABSENT, 0);
        if (!is_held)
            continue;
        ham_slip_evaluate(rough, k, &state->at, slip);
        ham_copy(lcp->offset + info->row, slip, ham_slip_rows(info->dimension));
        is_off |= slip[0] != 0 || slip[1] != 0;
        count++;
    }
    if (is_off) {
        ham_rough_find_matrix(rough, &state->at);
        ham_regimes_factor(&rough->problem, 0);
        ham_regimes_balance(&rough->problem, lcp->offset, lcp->z);
        ham_delassus_move(ham_delassus_respond(rough->set, state, &state->at, lcp->z),
                          ham_model_of(state)->nstate, x);
    }
    return count;
}

/* At an instant, each round may show that more slips were only rounding. */
static int project_on_slips(ham_contact_set *set, const ham_state *state, ham_real *x)
{
    const ham_rough rough = ham_rough_of(set, state);
    const int is_far = project_walls_alone(&rough, x);
    if (rough.own->is_chosen)
        take_out_slips(&rough, x);
    for (int held = 0; !rough.own->is_chosen;) {
        int count = 0;
        ham_slips_allow_projection(&rough);
        for (int k = 0; k < ham_frictions_of(&rough)->count; k++)
            count += is_held_at_zero(&rough, k);
        if (count <= held)
            break;
        held = take_out_slips(&rough, x);
    }
    return is_far;
}

/* Sticking may outlast the load, where other contacts hold the slip at 0. A piece of a wall in a corner has
 * no events of its own. */
static void report_frictions(ham_contact_set *set, const ham_state *state, ham_queue *queue)
{
    const ham_rough rough = ham_rough_of(set, state);
    if (rough.own->is_fleeting || set->wait > 0)
        return;
    ham_frictionless.report(set, state, queue);
    for (int k = 0; k < ham_frictions_of(&rough)->count; k++) {
        ham_slip *own = &rough.slips[k];
        const int function = ham_frictions_of(&rough)->each[k].function;
        const int bears = own->bears && ham_friction_is_present(&rough, k);
        const int sticks =
            bears ? own->regime == HAM_STICKING
                  : own->is_reported && ham_friction_is_present(&rough, k) && ham_slip_is_zero(&rough, k);
        if (sticks && rough.own->is_at_bound)
            continue;
        if (sticks != own->is_reported && bears && function >= 0)
            ham_queue_push(queue, sticks ? HAM_STICK : HAM_SLIP, function);
        own->is_reported = (unsigned char)sticks;
    }
}

const struct ham_contact_law ham_coulomb_friction = {.classify = classify_frictions,
                                                     .project = project_on_slips,
                                                     .check = ham_delassus_check,
                                                     .choose_loaded = ham_friction_choose,
                                                     .solve_forces = solve_series_forces,
                                                     .review = ham_friction_review,
                                                     .report = report_frictions,
                                                     .forces = ham_friction_forces};
