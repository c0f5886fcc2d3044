/* Every change of the state, the mode or the parameters at an instant goes through ham_run_commit_jump. It
 * alone drops what the change makes stale, tells the tangents, and has the event functions read anew. */
#include "contact/ends.h"
#include "crowd.h"
#include "event/domain.h"
#include "event/switching.h"
#include "phases.h"
#include "step/projection.h"
#include "tangents.h"

/* ---- Reading the event functions ---- */

const ham_real *ham_run_driving_forces(ham_sim *sim)
{
    if (!sim->contacts.is_any_held || !ham_model_of(&sim->state)->contacts->rate_in_contact)
        return 0;
    return ham_run_law(sim)->forces(&sim->contacts, &sim->state, &sim->state.at, 0);
}

void ham_run_classify(ham_sim *sim, ham_contact_cause cause, const ham_step *step)
{
    const ham_model *model = ham_model_of(&sim->state);
    if (model->ends)
        model->ends->judge(sim->functions, &sim->state, &sim->contacts,
                           cause == HAM_AFTER_TURN && sim->at_start);
    if (model->contacts)
        ham_run_contact_phases(sim)->classify(sim, cause, step);
}

/* After a jump. A state behind a wall fails with this status. */
static void read_functions(ham_sim *sim, ham_contact_cause cause, ham_continuity continuity,
                           ham_status status)
{
    const ham_model *model = ham_model_of(&sim->state);
    /* The forces are known only once all walls have been read, so rates that depend on them take a second
     * round. */
    for (const ham_real *force = 0;;) {
        for (int i = 0; i < ham_sided_count(model); i++) {
            const int w = ham_function_in_order(model, i);
            if (w >= model->nsurface)
                sim->mode[w - model->nsurface] =
                    model->switching->read(&sim->functions[w], &sim->state, w, force, continuity);
            else if (!ham_function_read(&sim->functions[w], &sim->state, w, force, continuity))
                ham_run_fail(sim, status, w);
        }
        if (force)
            return;
        ham_run_classify(sim, cause, 0);
        if (!(force = ham_run_driving_forces(sim)))
            return;
    }
}

/* ---- Jumps ---- */

typedef struct {
    signed char behind_wall;     /* the status with which a state behind a wall fails */
    signed char off_constraints; /* likewise; or HAM_OK, if the jump cannot leave them */
    unsigned char cause;         /* a ham_contact_cause */
} jump_rules;

/* A constraint with a corner cannot be kept there without an impulse, so a kink fails for lack of rank. */
static const jump_rules rules_by_kind[] = {
    [HAM_JUMP_BY_MAP] = {HAM_E_MAP, HAM_E_MAP, HAM_AFTER_MOTION},
    [HAM_JUMP_BY_IMPULSE] = {HAM_E_MAP, HAM_OK, HAM_AFTER_MOTION},
    [HAM_JUMP_BY_KINK] = {HAM_E_MAP, HAM_E_RANK, HAM_AFTER_KINK},
    [HAM_JUMP_BY_BRANCH] = {HAM_E_UNRESOLVED, HAM_OK, HAM_AFTER_MOTION},
    [HAM_JUMP_BY_CLEARANCE] = {HAM_E_UNRESOLVED, HAM_E_UNRESOLVED, HAM_AFTER_MOTION},
    [HAM_JUMP_BY_POLE] = {HAM_E_UNRESOLVED, HAM_E_UNRESOLVED, HAM_AFTER_MOTION},
    [HAM_JUMP_BY_PARAMETERS] = {HAM_E_START, HAM_E_START, HAM_AFTER_MOTION},
    [HAM_JUMP_BY_TURN] = {HAM_E_START, HAM_E_START, HAM_AFTER_TURN}};

static ham_continuity continuity_across(const ham_model *model, ham_contact_cause cause, int function)
{
    if (cause == HAM_AFTER_KINK && !(model->functions[function].flags & HAM_JUMPS))
        return HAM_CONTINUOUS;
    return cause == HAM_AFTER_TURN ? HAM_UNRELATED : HAM_MAY_JUMP;
}

static void set_state(ham_sim *sim, const ham_real *x)
{
    const int n = ham_model_of(&sim->state)->nstate;
    ham_real *high = sim->x, *low = high + n;
    /* The jump has seen only the rounded state, so what it changes has no low part. */
    for (int i = 0; i < n; i++) {
        if (high[i] != x[i])
            low[i] = 0;
        high[i] = x[i];
    }
}

static void hold_branches(ham_sim *sim, ham_jump_kind kind, int function)
{
    const ham_model *model = ham_model_of(&sim->state);
    if (kind == HAM_JUMP_BY_CLEARANCE)
        sim->mode[function - model->nsurface] = HAM_BRANCH_FREE;
    else if (kind != HAM_JUMP_BY_BRANCH)
        model->domains->release(&sim->step, &sim->state, kind == HAM_JUMP_BY_KINK, sim->mode);
    if (kind == HAM_JUMP_BY_BRANCH || kind == HAM_JUMP_BY_KINK)
        model->domains->hold(sim->functions, &sim->step, &sim->state, function, sim->mode);
}

void ham_run_commit_jump(ham_sim *sim, ham_jump_kind kind, int function)
{
    const ham_model *model = ham_model_of(&sim->state);
    if (sim->sensitivity)
        ham_run_fail(sim, sim->sensitivity->jump(sim, kind, function), -1);
    if (sim->failure) {
        ham_run_fail(sim, sim->failure, function);
        return;
    }
    if (kind <= HAM_JUMP_BY_IMPULSE)
        set_state(sim, sim->state.scratch);
    if (kind == HAM_JUMP_BY_PARAMETERS)
        ham_copy(sim->par_in_force, sim->par, model->nparam);
    if (kind >= HAM_JUMP_BY_PARAMETERS && ham_has_crowd(model))
        model->crowd->law->restart(sim);
    if (model->has_valid_mode && !model->has_valid_mode(&sim->state.at, function))
        ham_run_fail(sim, function < 0 ? HAM_E_START : HAM_E_MODE, function);
    if (kind == HAM_JUMP_BY_MAP && model->invariants)
        ham_run_fail(sim, model->invariants->follow_map(&sim->state, sim->before, sim->x), -1);
    if (kind == HAM_JUMP_BY_KINK)
        model->switching->flip(sim->functions, &sim->state, function, ham_run_is_crossed(sim, function),
                               sim->mode);
    if (model->domains)
        hold_branches(sim, kind, function);

    sim->has_jumped |= kind != HAM_JUMP_BY_BRANCH && kind != HAM_JUMP_BY_CLEARANCE;
    ham_step_forget(&sim->step, kind > HAM_JUMP_BY_IMPULSE ||
                                    (kind == HAM_JUMP_BY_MAP && model->functions[function].kind != HAM_WALL));
    ham_contacts_forget(&sim->contacts, kind >= HAM_JUMP_BY_PARAMETERS);
    const jump_rules *rules = &rules_by_kind[kind];
    const ham_contact_cause cause = (ham_contact_cause)rules->cause;
    read_functions(sim, cause, continuity_across(model, cause, function), (ham_status)rules->behind_wall);
    if (model->broken_invariant && rules->off_constraints && model->broken_invariant(&sim->state.at) >= 0)
        ham_run_fail(sim, rules->off_constraints, function);
}
