/* Which walls are held, and which of those bear the forces.
 *
 * At the start of every step, the forces that solve the complementarity problem of the accelerations pick an
 * independent set of loaded walls. The jets keep those as constraints. Where a force and an acceleration are
 * both 0, the series decides: a wall whose force is about to turn negative sheds its load, and one whose gap
 * is about to takes one, the first in order each time (Murty's rule). In exact arithmetic that ends. If it
 * does not, the choices differ only by rounding, and the present one is kept until it is clearly wrong.
 *
 * The forces that the caller sees are solved anew, with the least norm. So they do not depend on which of
 * several redundant walls were loaded. */
#include "contact/active_set.h"

#include "contact/delassus.h"
#include "contact/law.h"
#include "event/queue.h"
#include "invariant.h"

ham_contact_state ham_contact_transition(ham_contact_state state, ham_contact_input input)
{
    enum { NEVER = HAM_CONTACT_STATES };
    /* clang-format off */
    static const unsigned char next[HAM_CONTACT_STATES][HAM_CONTACT_INPUTS] = {
        /*              separates  approaches  touches     takes load  sheds load  departs */
        /* open */     {HAM_OPEN,  HAM_OPEN,   HAM_CLOSED, NEVER,      NEVER,      NEVER},
        /* opening */  {HAM_OPEN,  HAM_OPEN,   HAM_CLOSED, NEVER,      NEVER,      NEVER},
        /* closed */   {HAM_OPEN,  HAM_CLOSED, HAM_CLOSED, HAM_LOADED, HAM_CLOSED, HAM_OPENING},
        /* loaded */   {HAM_OPEN,  HAM_LOADED, HAM_LOADED, HAM_LOADED, HAM_CLOSED, NEVER}};
    /* clang-format on */
    return (ham_contact_state)next[state][input];
}

void ham_contact_apply(ham_contact_set *set, int wall, ham_contact_input input)
{
    set->state[wall] = (unsigned char)ham_contact_transition((ham_contact_state)set->state[wall], input);
    HAM_ASSERT(set->state[wall] != HAM_CONTACT_STATES);
}

static void classify(ham_contact_set *set, const ham_state *state, const ham_function_state *functions,
                     ham_contact_cause cause, const ham_step *step)
{
    int is_any_held = 0;
    (void)step;
    for (int c = 0; c < ham_lcp_rows(&set->lcp); c++) {
        const int w = ham_wall_of(state, c);
        const ham_function_state *f = &functions[w];
        if (!ham_is_touched(f) && set->state[w] == HAM_OPEN)
            continue;
        if (cause == HAM_AFTER_TURN)
            set->is_reported[w] = 0;
        if (!ham_is_touched(f) || f->rate > 0 || state->direction < 0 ||
            (f->rate < 0 && cause != HAM_AFTER_MOTION))
            ham_contact_apply(set, w, HAM_SEPARATES);
        else
            ham_contact_apply(set, w, f->rate < 0 ? HAM_APPROACHES : HAM_TOUCHES);
        is_any_held |= ham_is_held(set->state[w]);
    }
    set->is_any_held = (unsigned char)is_any_held;
    set->has_news |= set->is_any_held;
    set->has_forces = 0;
    if (!is_any_held)
        set->wait = 0;
}

static int solve_contact_forces(ham_contact_set *set, const ham_state *state, const ham_point *at)
{
    ham_delassus_find(set, state, at);
    ham_delassus_pose_forces(set, state, at);
    return ham_delassus_solve(set, state);
}

void ham_contact_load_basic(ham_contact_set *set, const ham_state *state)
{
    for (int c = 0; c < ham_lcp_rows(&set->lcp); c++)
        if (set->lcp.role[c] != HAM_LCP_ABSENT)
            ham_contact_apply(set, ham_wall_of(state, c),
                              set->lcp.role[c] == HAM_LCP_BASIC ? HAM_TAKES_LOAD : HAM_SHEDS_LOAD);
}

static ham_choice choose_loaded(ham_contact_set *set, const ham_state *state, ham_function_state *functions,
                                ham_real *mode)
{
    (void)functions;
    (void)mode;
    const int is_solved =
        ham_delassus_choose(set, state, HAM_CLOSED) == 0 || solve_contact_forces(set, state, &state->at);
    ham_contact_load_basic(set, state);
    return (ham_choice){is_solved ? HAM_OK : HAM_E_UNRESOLVED, -1};
}

/* ---- The review of that choice ---- */

/* What must not turn negative: the force of a loaded wall, or the gap of a closed one. */
typedef struct {
    ham_real *p;
    ham_real rounding;
    int lead; /* its first coefficient that is not rounding, or -1 */
} outlook;

static outlook outlook_of(const ham_contact_set *set, const ham_state *state, const ham_step *step,
                          int contact)
{
    const ham_model *model = ham_model_of(state);
    const int wall = ham_wall_of(state, contact), is_loaded = set->state[wall] == HAM_LOADED;
    const ham_real half_square = step->request.unit * step->request.unit / 2;
    outlook view;
    view.rounding = ham_delassus_rounding(set, contact);
    view.rounding = is_loaded ? view.rounding / ham_delassus_diagonal(set, contact)
                              : view.rounding * half_square + ham_step_noise(step, model->nstate + wall);
    view.p = ham_step_row(step, model->nstate + (is_loaded ? model->nfunction + contact : wall));
    view.lead = ham_step_leading(step, view.p, is_loaded ? 0 : 2, view.rounding);
    return view;
}

static int turns_negative(const outlook *view)
{
    return view->lead >= 0 && view->p[view->lead] < 0;
}

int ham_contact_is_broken(const ham_contact_set *set, const ham_state *state, const ham_step *step,
                          int contact)
{
    const outlook view = outlook_of(set, state, step, contact);
    return turns_negative(&view);
}

/* Returns whether it has changed the load of a wall. */
static int pivot(ham_contact_set *set, const ham_state *state, const ham_step *step)
{
    const struct ham_pivoting_law *pivoting = ham_model_of(state)->contacts->pivoting;
    for (int c = 0; c < ham_lcp_rows(&set->lcp); c++) {
        if (set->lcp.role[c] == HAM_LCP_ABSENT || !ham_contact_is_broken(set, state, step, c))
            continue;
        if (set->lcp.role[c] == HAM_LCP_IDLE && pivoting) {
            pivoting->enter(&set->lcp, c);
        } else {
            set->lcp.role[c] = set->lcp.role[c] == HAM_LCP_IDLE ? HAM_LCP_BASIC : HAM_LCP_IDLE;
            ham_lcp_factor(&set->lcp);
        }
        ham_contact_load_basic(set, state);
        return 1;
    }
    return 0;
}

void ham_contact_follow(ham_contact_set *set, const ham_state *state, const ham_step *step, int contact,
                        ham_limit *limit)
{
    const int wall = ham_wall_of(state, contact), order = step->jets->order;
    const int is_loaded = set->state[wall] == HAM_LOADED;
    const outlook view = outlook_of(set, state, step, contact);
    if (view.lead < 0)
        return;
    if (turns_negative(&view)) {
        ham_clear(view.p, view.lead);
        view.p[0] = HAM_LENIENCE * (view.rounding + ham_abs(view.p[0]));
        ham_step_find_root(step, view.p, order, 0, limit, HAM_BY_CONTACT, wall);
        return;
    }
    if (!is_loaded)
        ham_contact_apply(set, wall, HAM_DEPARTS);
    ham_step_find_root(step, view.p + view.lead, order - view.lead, view.lead == 0 ? view.rounding : 0, limit,
                       is_loaded || wall >= ham_model_of(state)->nsurface ? HAM_BY_CONTACT : HAM_BY_CROSSING,
                       wall);
}

static int review(ham_contact_set *set, const ham_state *state, const ham_step *step, int plans,
                  ham_limit *limit)
{
    int held = 0;
    for (int c = 0; c < ham_lcp_rows(&set->lcp); c++)
        held += set->lcp.role[c] != HAM_LCP_ABSENT;
    if (plans <= HAM_PLANS_PER_FUNCTION * (held + 1) && pivot(set, state, step))
        return 0;
    set->is_any_held = 0;
    for (int c = 0; c < ham_lcp_rows(&set->lcp); c++) {
        if (set->lcp.role[c] != HAM_LCP_ABSENT)
            ham_contact_follow(set, state, step, c, limit);
        set->is_any_held |= (unsigned char)ham_is_held(set->state[ham_wall_of(state, c)]);
    }
    if (set->wait > 0)
        ham_limit_lower(limit, set->wait / step->request.unit, HAM_BY_CONTACT, -1);
    return 1;
}

/* ---- What the caller sees ---- */

static void report_changes(ham_contact_set *set, const ham_state *state, ham_queue *queue)
{
    const ham_model *model = ham_model_of(state);
    if (set->wait > 0)
        return;
    for (int c = 0; c < ham_lcp_rows(&set->lcp); c++) {
        const int w = model->contacts->functions[c], is_held = ham_is_held(set->state[w]);
        if (is_held != set->is_reported[w] && w < model->nsurface)
            ham_queue_push(queue, is_held ? HAM_CONTACT : HAM_LIFTOFF, w);
        set->is_reported[w] = (unsigned char)is_held;
    }
    set->has_news = set->is_any_held;
}

static const ham_real *least_forces(ham_contact_set *set, const ham_state *state, const ham_point *at,
                                    int as_reported)
{
    if (set->has_forces && !as_reported)
        return set->forces;
    set->has_forces = !as_reported;
    int count = 0;
    for (int c = 0; c < ham_lcp_rows(&set->lcp); c++) {
        const int w = ham_wall_of(state, c),
                  is_chosen = as_reported ? set->is_reported[w] : ham_is_held(set->state[w]);
        set->lcp.role[c] = is_chosen ? HAM_LCP_BASIC : HAM_LCP_ABSENT;
        set->forces[c] = 0;
        count += is_chosen;
    }
    if (count == 0)
        return set->forces;
    if (solve_contact_forces(set, state, at)) {
        ham_delassus_share(set, state);
        ham_copy(set->forces, set->lcp.z, ham_lcp_rows(&set->lcp));
    }
    return set->forces;
}

const struct ham_contact_law ham_frictionless = {.classify = classify,
                                                 .project = ham_delassus_project,
                                                 .check = ham_delassus_check,
                                                 .choose_loaded = choose_loaded,
                                                 .solve_forces = ham_delassus_solve_forces,
                                                 .review = review,
                                                 .report = report_changes,
                                                 .forces = least_forces};
