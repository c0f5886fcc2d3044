/* The parts of the phase machine, which sim.c describes. Together they are the only writers of a ham_sim. */
#ifndef HAM_PHASES_H
#define HAM_PHASES_H

#include "contact/law.h"
#include "event/zeno.h"

/* What one kind of event function does at an instant; see laws.c. */
struct ham_function_law {
    /* At the end of a step. Returns 0 if the step has passed a wall. */
    int (*arrive)(ham_function_state *f, const ham_arrival *arrival, int function);
    /* It is 0 or due. Returns whether it has fired or flipped. */
    int (*settle)(ham_sim *sim, int function);
    /* Its map has been applied, and the run goes on. */
    void (*follow_map)(ham_sim *sim, int surface, ham_real value_before, ham_real rate_before);
};

/* The stages that only a model with contacts has; see contacts.c. */
struct ham_contact_phases {
    /* Closes and opens the walls. If a step has just ended, it also puts the state back on those that are
     * held. */
    void (*classify)(ham_sim *sim, ham_contact_cause cause, const ham_step *step);
    void (*end_sequence)(ham_sim *sim, int wall); /* of impacts, which accumulate */
    int (*next_impulse)(ham_sim *sim);            /* returns 0 if no wall needs one */
    /* For the next step. Returns 0 if the instant goes on, since a switch had to be flipped. */
    int (*choose_forces)(ham_sim *sim);
    void (*report)(ham_sim *sim); /* the changes of contact, once that step is planned */
};

/* The stage that only a model with drains has. */
struct ham_drain_phases {
    int (*step)(ham_sim *sim); /* returns 0 if it leaves this step to the ordinary series */
};

/* What only runs with another method need. They alone name it, so no other program links it. */
struct ham_method_law {
    int (*step)(ham_sim *sim);
    void (*polish)(const ham_step *step, const ham_state *state, ham_limit *limit);
};

static inline const struct ham_contact_law *ham_run_law(const ham_sim *sim)
{
    return ham_model_of(&sim->state)->contacts->law;
}

static inline const struct ham_contact_phases *ham_run_contact_phases(const ham_sim *sim)
{
    return ham_model_of(&sim->state)->contacts->phases;
}

static inline int ham_run_is_in_contact(const ham_sim *sim)
{
    return ham_model_of(&sim->state)->contacts && sim->step.jets == ham_model_of(&sim->state)->contacts->jets;
}

/* The first failure stands. `function` is one that has a part in it, or -1. */
static inline void ham_run_fail(ham_sim *sim, int status, int function)
{
    if (!sim->failure)
        sim->failure = status;
    if (function >= 0 && sim->failure == status)
        sim->is_blamed[function] = 1;
}

static inline void ham_run_meet(ham_sim *sim, unsigned flag, int where)
{
    for (int place = 0; place < HAM_MET_BY_RUN; place++)
        if (flag == 1U << place && !(sim->met & flag))
            sim->met_where[place] = where;
    sim->met |= flag;
}

static inline void ham_run_remember_state(ham_sim *sim)
{
    ham_copy_long(sim->before, sim->x, ham_model_of(&sim->state)->nstate);
}

/* At the start a flip only puts a mode right, and a motion that has slid along the kink is on it already. */
static inline int ham_run_is_crossed(const ham_sim *sim, int kink)
{
    return !sim->at_start && !ham_is_held(sim->contacts.state[kink]) && !sim->contacts.is_reported[kink];
}

/* ---- jump.c ---- */

typedef enum {
    HAM_JUMP_BY_MAP,        /* of a surface; the new state is in the working space */
    HAM_JUMP_BY_IMPULSE,    /* on several walls; likewise */
    HAM_JUMP_BY_KINK,       /* its mode flips */
    HAM_JUMP_BY_BRANCH,     /* its argument is held from now on */
    HAM_JUMP_BY_CLEARANCE,  /* and is set free again */
    HAM_JUMP_BY_POLE,       /* inside an event function, whose value jumps there */
    HAM_JUMP_BY_PARAMETERS, /* the caller's are taken up */
    HAM_JUMP_BY_TURN        /* the run starts, or turns round */
} ham_jump_kind;

/* `function` is the one that causes it, or -1. */
HAM_INTERNAL void ham_run_commit_jump(ham_sim *sim, ham_jump_kind kind, int function);
/* The contact forces, if the rate of some event function depends on them; else NULL. */
HAM_INTERNAL const ham_real *ham_run_driving_forces(ham_sim *sim);
/* `step` is the one that has just ended, or NULL. */
HAM_INTERNAL void ham_run_classify(ham_sim *sim, ham_contact_cause cause, const ham_step *step);

/* ---- settle.c ---- */

/* Deals with one event of the present instant, or ends the instant. */
HAM_INTERNAL void ham_run_settle(ham_sim *sim);
HAM_INTERNAL void ham_run_fire(ham_sim *sim, int surface);
HAM_INTERNAL void ham_run_check_given(ham_sim *sim, int surface);
/* The verdict is acted on once the caller has heard of the impact. */
HAM_INTERNAL void ham_run_note_impact(ham_sim *sim, int surface, ham_zeno_verdict verdict);
HAM_INTERNAL void ham_run_end_in_zeno(ham_sim *sim, int surface, ham_status status);

static inline void ham_run_record_bounce(ham_sim *sim, int wall)
{
    const int can_be_faint = ham_model_of(&sim->state)->contacts->impacts->fades != 0;
    ham_run_note_impact(sim, wall,
                        ham_intervals_record_bounce(&sim->zeno.of[wall], &sim->functions[wall],
                                                    can_be_faint ? sim->zeno.longest : 0));
}

/* ---- plan.c ---- */

/* Expands a series from the present, and plans a step along it. Returns 1 if the caller is to expand. */
HAM_INTERNAL int ham_run_expand(ham_sim *sim, int in_lane);
HAM_INTERNAL int ham_run_step_by_method(ham_sim *sim);
HAM_INTERNAL void ham_run_supply(ham_sim *sim, ham_real reach); /* of a series that has been expanded */
HAM_INTERNAL void ham_run_plan(ham_sim *sim);                   /* along the present series */

#endif
