/* What each kind of event function does at an instant. A model links only the laws of its own functions. */
#include "event/switching.h"
#include "event/trigger.h"
#include "event/wall.h"
#include "phases.h"

static void record_impact(ham_sim *sim, int surface, ham_real value_before, ham_real rate_before)
{
    (void)value_before;
    const int is_over = ham_intervals_record(&sim->zeno.of[surface], &sim->functions[surface], rate_before);
    ham_run_note_impact(sim, surface, is_over ? HAM_ACCUMULATED : HAM_GOES_ON);
}

/* ---- A surface fires once for each crossing at which its guard holds. ---- */

static int try_surface(ham_sim *sim, int surface)
{
    const ham_model *model = ham_model_of(&sim->state);
    ham_function_state *f = &sim->functions[surface];
    if (f->is_due && model->switching && !sim->at_start)
        model->switching->drop_touch(sim->functions, &sim->state, surface);
    if (!f->is_due)
        return 0;
    const int fires = !(model->functions[surface].flags & HAM_HAS_GUARD) ||
                      model->triggers->guard_holds(f, &sim->state, &sim->step, surface, !sim->has_jumped);
    ham_function_cross(f);
    if (fires)
        ham_run_fire(sim, surface);
    return fires;
}

static void follow_surface_map(ham_sim *sim, int surface, ham_real value_before, ham_real rate_before)
{
    const ham_model *model = ham_model_of(&sim->state);
    ham_function_state *f = &sim->functions[surface];
    ham_function_rebound(f, rate_before);
    if ((model->functions[surface].flags & HAM_IS_TIMER) && model->triggers->has_lost_time(f, value_before) &&
        !ham_intervals_converge(&sim->zeno.of[surface]))
        ham_run_fail(sim, HAM_E_UNRESOLVED, surface);
    record_impact(sim, surface, value_before, rate_before);
}

const struct ham_function_law ham_surfaces = {ham_function_arrive, try_surface, follow_surface_map};

/* ---- A wall fires while it is closing. ---- */

static int try_wall(ham_sim *sim, int wall)
{
    ham_function_state *f = &sim->functions[wall];
    const ham_event_function *info = &ham_model_of(&sim->state)->functions[wall];
    /* A wall that is reached with no speed holds the state, if it has a contact law. */
    const int is_pressed =
        ham_function_take_due(f) && f->rate == 0 && !ham_is_held(sim->contacts.state[wall]);
    if (!ham_is_touched(f))
        return 0;
    if (f->rate < 0 || (is_pressed && (sim->state.direction < 0 || (info->flags & HAM_STOPS))))
        ham_run_fire(sim, wall);
    else if (is_pressed)
        ham_run_end_in_zeno(sim, wall, HAM_E_ZENO);
    else
        return 0;
    return 1;
}

static void follow_bounce(ham_sim *sim, int wall, ham_real value_before, ham_real rate_before)
{
    (void)value_before;
    (void)rate_before;
    ham_run_record_bounce(sim, wall);
}

const struct ham_function_law ham_walls = {ham_wall_arrive, try_wall, record_impact};
const struct ham_function_law ham_contact_walls = {ham_wall_arrive, try_wall, follow_bounce};

/* ---- A kink flips its mode. ---- */

static int flip(ham_sim *sim, int kink)
{
    const ham_model *model = ham_model_of(&sim->state);
    const ham_real rate_before = ham_run_is_crossed(sim, kink) ? sim->functions[kink].rate : 0;
    ham_run_commit_jump(sim, HAM_JUMP_BY_KINK, kink);
    ham_kink_restore_sides(sim->functions, model);
    const ham_status status =
        ham_kink_judge(&sim->zeno, sim->functions, model, kink, rate_before, ++sim->flips);
    if (status != HAM_OK)
        ham_run_fail(sim, status, kink);
    return 1;
}

const struct ham_function_law ham_kinks = {ham_function_arrive, flip, 0};
