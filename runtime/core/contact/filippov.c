/* Sliding along switches, after Filippov, together with the frictionless walls.
 *
 * Where the flows on both sides push the motion onto a switch, it follows the mixture of the two that stays
 * on it. The share m of the far side's flow is like the force of a wall: m >= 0, the switch's rate towards
 * the near side is >= 0, and one of the two is 0. That complementarity problem is solved by Murty's rule.
 *
 * A switch that others hold at 0 is closed and bears no share, like a redundant wall.
 *
 * A share is also at most 1. Once it is above HAM_FAR_SHARE, the kink is flipped, which turns m into 1 - m
 * and changes nothing else. So every exit from sliding is a share that falls to 0, like a lift-off. */
#include "contact/active_set.h"
#include "contact/coupled.h"
#include "contact/law.h"
#include "event/queue.h"

static void count_sliding(ham_contact_set *set, const ham_state *state)
{
    set->is_any_held = 0;
    for (int c = 0; c < set->count; c++)
        set->is_any_held |= (unsigned char)ham_is_held(set->state[ham_wall_of(state, c)]);
    set->has_news |= set->is_any_held;
}

static void classify_switches(ham_contact_set *set, const ham_state *state,
                              const ham_function_state *functions, ham_contact_cause cause,
                              const ham_step *step)
{
    ham_frictionless.classify(set, state, functions, cause, step);
    for (int c = set->lcp.n; c < set->count; c++)
        if (!functions[ham_wall_of(state, c)].is_zero)
            ham_contact_apply(set, ham_wall_of(state, c), HAM_SEPARATES);
    count_sliding(set, state);
}

/* Makes the contacts from `first` on basic if they are held, or if the caller knows them to be. */
static void choose_rows(ham_contact_set *set, const ham_state *state, int first, int as_reported)
{
    for (int c = first; c < set->count; c++) {
        const int w = ham_wall_of(state, c), least = c < set->lcp.n ? HAM_CLOSED : HAM_LOADED;
        const int is_chosen = as_reported ? set->is_reported[w] : set->state[w] >= least;
        set->lcp.role[c] = is_chosen ? HAM_LCP_BASIC : HAM_LCP_ABSENT;
    }
}

static int solve_held(ham_contact_set *set, const ham_state *state, const ham_point *at, int as_reported)
{
    choose_rows(set, state, 0, as_reported);
    ham_clear(set->forces, set->count);
    ham_delassus_find(set, state, at);
    ham_model_of(state)->contacts->acceleration(at, set->accelerations);
    return ham_coupled_solve(set, state, at);
}

/* ---- The choice of the switches that slide ---- */

static ham_real rate_rounding(const ham_contact_set *set, int contact)
{
    return HAM_LENIENCE * HAM_ROUNDING * set->accelerations[contact].size;
}

static ham_real share_rounding(const ham_contact_set *set, int contact)
{
    return 2 * rate_rounding(set, contact) / ham_coupled_pivot(set, contact) + HAM_SUM_ROUNDING;
}

/* The switch's rate towards its own side, under the present forces; exactly 0 if that is rounding. */
static ham_real forced_rate(ham_contact_set *set, const ham_state *state, int contact)
{
    ham_delassus_respond(set, state, &state->at, set->forces);
    const ham_real rate = set->accelerations[contact].value + set->lcp.ray[contact];
    return ham_abs(rate) <= rate_rounding(set, contact) + HAM_SUM_ROUNDING * ham_abs(set->lcp.ray[contact])
               ? 0
               : rate;
}

/* Is the change of the flow that lies in the working space mere rounding, beside the terms of the flow under
 * the forces in `probe`? */
static int is_negligible(const ham_contact_set *set, const ham_state *state)
{
    const int n = ham_model_of(state)->nstate;
    ham_model_of(state)->force_scales(&state->at, set->probe, 1, state->scratch + n);
    for (int i = 0; i < n; i++)
        if (ham_abs(state->scratch[i]) > HAM_HALF_DIGITS * state->scratch[n + i])
            return 0;
    return 1;
}

typedef enum { POWERLESS, REDUNDANT, UNDETERMINED, INDEPENDENT } switch_power;

/* What a share of this switch would do, while the loaded rows make up for it. If it cannot change the
 * switch's own rate but does change the motion, then many motions stay on all the switches. */
static switch_power power_of(ham_contact_set *set, const ham_state *state, int contact)
{
    const int n = ham_model_of(state)->nstate;
    ham_real *own = state->scratch;
    ham_copy(own, ham_delassus_probe(set, state, &state->at, contact), n);
    const ham_real alone = set->lcp.ray[contact];
    ham_coupled_balance(set, set->lcp.ray, set->probe);
    const ham_real *others = ham_delassus_respond(set, state, &state->at, set->probe);
    if (alone + set->lcp.ray[contact] >
        2 * HAM_DEPENDENT_PIVOT * ham_abs(alone) + rate_rounding(set, contact))
        return INDEPENDENT;
    if (!(alone > rate_rounding(set, contact)))
        return POWERLESS;
    ham_add(own, others, 1, n);
    return is_negligible(set, state) ? REDUNDANT : UNDETERMINED;
}

/* Do the other sliding switches act alike on both sides of this one? Otherwise many mixtures stay on them
 * all. */
static int is_affine_in(ham_contact_set *set, const ham_state *state, int contact)
{
    const int n = ham_model_of(state)->nstate, kink = ham_wall_of(state, contact);
    for (int c = 0; c < set->count; c++)
        set->probe[c] = (ham_real)(c >= set->lcp.n && c != contact && set->lcp.role[c] == HAM_LCP_BASIC);
    ham_copy(state->scratch, ham_delassus_respond(set, state, &state->at, set->probe), n);
    const ham_point beyond =
        ham_point_in_mode(state, state->at, kink, -state->at.mode[kink - ham_model_of(state)->nsurface]);
    ham_add(state->scratch, ham_delassus_respond(set, state, &beyond, set->probe), -1, n);
    return is_negligible(set, state);
}

typedef enum { SWITCH_FITS, SWITCH_CHANGED, SWITCH_CROSSES, SWITCH_NOT_UNIQUE } switch_verdict;

/* A switch that could stay with a share of 0 is taken to slide, and the review of the series has the last
 * word. */
static switch_verdict judge_switch(ham_contact_set *set, const ham_state *state, int contact)
{
    unsigned char *role = &set->lcp.role[contact];
    if (*role == HAM_LCP_BASIC) {
        if (!(set->forces[contact] < -share_rounding(set, contact)))
            return SWITCH_FITS;
        *role = HAM_LCP_IDLE;
        return SWITCH_CHANGED;
    }
    const ham_real rate = forced_rate(set, state, contact);
    /* Redundant switches agree only as well as their geometry does. */
    const int is_faint = ham_abs(rate) <= HAM_BLUR_RANGE * rate_rounding(set, contact);
    *role = HAM_LCP_ABSENT;
    if (rate > 0 && !is_faint)
        return SWITCH_FITS;
    const switch_power power = power_of(set, state, contact);
    if (power == REDUNDANT && is_faint) {
        *role = HAM_LCP_IDLE;
        return SWITCH_FITS;
    }
    if (rate > 0)
        return SWITCH_FITS;
    if (power == INDEPENDENT) {
        *role = HAM_LCP_BASIC;
        return SWITCH_CHANGED;
    }
    if (rate != 0)
        return SWITCH_CROSSES;
    return power == UNDETERMINED ? SWITCH_NOT_UNIQUE : SWITCH_FITS;
}

static ham_choice choose_sliding(ham_contact_set *set, const ham_state *state,
                                 const ham_function_state *functions)
{
    int is_solved = solve_held(set, state, &state->at, 0), pivots = 0, crossing = -1;
    for (int c = set->lcp.n; c < set->count && is_solved; c++) {
        const int kink = ham_wall_of(state, c);
        const switch_verdict verdict = functions[kink].is_zero ? judge_switch(set, state, c) : SWITCH_FITS;
        if (verdict == SWITCH_CROSSES)
            crossing = kink;
        if (verdict == SWITCH_NOT_UNIQUE ||
            (verdict == SWITCH_CHANGED && ++pivots > HAM_PIVOTS_PER_WALL * set->count))
            return (ham_choice){HAM_E_STICKS, kink};
        if (verdict == SWITCH_CHANGED) {
            is_solved = ham_coupled_solve(set, state, &state->at);
            c = set->lcp.n - 1;
            crossing = -1;
        }
    }
    if (!is_solved)
        return (ham_choice){HAM_E_UNRESOLVED, -1};
    for (int c = set->lcp.n; c < set->count; c++) {
        if (!(set->forces[c] > HAM_FAR_SHARE))
            continue;
        if (set->forces[c] > 1 + share_rounding(set, c))
            set->lcp.role[c] = HAM_LCP_ABSENT;
        return (ham_choice){HAM_OK, ham_wall_of(state, c)};
    }
    if (crossing >= 0)
        return (ham_choice){HAM_OK, crossing};
    for (int c = set->lcp.n; c < set->count; c++)
        if (set->lcp.role[c] == HAM_LCP_BASIC && !is_affine_in(set, state, c))
            return (ham_choice){HAM_E_STICKS, ham_wall_of(state, c)};
    return (ham_choice){HAM_OK, -1};
}

static void take_choice(ham_contact_set *set, const ham_state *state)
{
    ham_contact_load_basic(set, state);
    for (int c = set->lcp.n; c < set->count; c++) {
        const int kink = ham_wall_of(state, c), role = set->lcp.role[c];
        ham_contact_apply(set, kink, role == HAM_LCP_ABSENT ? HAM_SEPARATES : HAM_TOUCHES);
        if (role != HAM_LCP_ABSENT)
            ham_contact_apply(set, kink, role == HAM_LCP_BASIC ? HAM_TAKES_LOAD : HAM_SHEDS_LOAD);
    }
    count_sliding(set, state);
}

/* Many motions lead into one that slides, so it cannot be followed backwards. */
static ham_choice choose_backwards(const ham_contact_set *set, const ham_state *state,
                                   const ham_function_state *functions)
{
    for (int c = set->lcp.n; c < set->count; c++) {
        const int kink = ham_wall_of(state, c);
        if (ham_is_held(set->state[kink]))
            return (ham_choice){HAM_E_BACKWARD, kink};
        if (functions[kink].is_zero && functions[kink].side * functions[kink].rate < 0)
            return (ham_choice){HAM_OK, kink};
    }
    return (ham_choice){HAM_OK, -1};
}

static ham_choice choose_with_switches(ham_contact_set *set, const ham_state *state,
                                       ham_function_state *functions, ham_real *mode)
{
    int is_needed = set->is_any_held;
    (void)mode;
    for (int c = set->lcp.n; c < set->count; c++)
        is_needed |= functions[ham_wall_of(state, c)].is_zero;
    if (!is_needed || state->direction < 0)
        return choose_backwards(set, state, functions);
    set->has_forces = 0;
    const ham_choice choice = choose_sliding(set, state, functions);
    if (choice.status != HAM_OK)
        return choice;
    take_choice(set, state);
    for (int c = set->lcp.n; c < set->count && choice.kink < 0; c++) {
        ham_function_state *f = &functions[ham_wall_of(state, c)];
        if (f->is_zero && f->side != 0)
            ham_function_set_rate(
                f, set->lcp.role[c] != HAM_LCP_ABSENT ? 0 : f->side * forced_rate(set, state, c),
                rate_rounding(set, c));
    }
    return choice;
}

/* ---- Along a step ---- */

static ham_real *share_series(const ham_state *state, const ham_step *step, int contact)
{
    return ham_step_row(step, ham_model_of(state)->nstate + ham_model_of(state)->nfunction + contact);
}

/* Lowers the limit to where the share reaches 0 or 1. One that is about to turn negative by a mere rounding
 * is kept until it is clearly so. */
static void follow_share(const ham_contact_set *set, const ham_state *state, const ham_step *step,
                         int contact, ham_limit *limit)
{
    const int kink = ham_wall_of(state, contact), order = step->jets->order;
    const ham_real rounding = share_rounding(set, contact);
    ham_real *p = share_series(state, step, contact);
    int lead = ham_step_leading(step, p, 0, rounding);
    if (lead < 0)
        return;
    if (p[lead] < 0) {
        p[0] = HAM_LENIENCE * (rounding + ham_abs(p[0]));
        lead = 0;
    }
    ham_step_find_root(step, p + lead, order - lead, lead == 0 ? rounding : 0, limit, HAM_BY_CONTACT, kink);
    p = share_series(state, step, contact);
    ham_poly_negate(p, order);
    p[0] += 1;
    ham_step_find_root(step, p, order, rounding, limit, HAM_BY_CONTACT, kink);
}

/* The sign with which the argument of a closed switch leaves 0, counted towards its own side; or 0. */
static ham_real departure(const ham_contact_set *set, const ham_state *state, const ham_step *step,
                          int contact)
{
    const int kink = ham_wall_of(state, contact), row = ham_model_of(state)->nstate + kink;
    const ham_real *p = ham_step_row(step, row);
    const int lead = ham_step_leading(step, p, 2,
                                      rate_rounding(set, contact) * step->request.unit / step->reach +
                                          ham_step_noise(step, row));
    return lead < 0 ? 0 : ham_sign(p[lead]) * state->at.mode[kink - ham_model_of(state)->nsurface];
}

/* Returns whether it has changed the role of a switch, whose share or argument turns negative at once. */
static int pivot_switch(ham_contact_set *set, const ham_state *state, const ham_step *step)
{
    for (int c = set->lcp.n; c < set->count; c++) {
        unsigned char *role = &set->lcp.role[c];
        if (*role == HAM_LCP_BASIC) {
            const ham_real *p = share_series(state, step, c);
            const int lead = ham_step_leading(step, p, 0, share_rounding(set, c));
            if (lead >= 0 && p[lead] < 0) {
                *role = HAM_LCP_IDLE;
                return 1;
            }
        } else if (*role == HAM_LCP_IDLE && departure(set, state, step, c) < 0) {
            *role = HAM_LCP_BASIC;
            return 1;
        }
    }
    return 0;
}

static int review_with_switches(ham_contact_set *set, const ham_state *state, const ham_step *step, int plans,
                                ham_limit *limit)
{
    const int may_pivot = plans <= HAM_PLANS_PER_FUNCTION * (set->count + 1);
    if ((may_pivot && pivot_switch(set, state, step)) ||
        !ham_frictionless.review(set, state, step, plans, limit)) {
        ham_coupled_factor(set, state, &state->at);
        take_choice(set, state);
        return 0;
    }
    for (int c = set->lcp.n; c < set->count; c++) {
        if (set->lcp.role[c] == HAM_LCP_BASIC)
            follow_share(set, state, step, c, limit);
        else if (set->lcp.role[c] == HAM_LCP_IDLE && departure(set, state, step, c) != 0)
            ham_contact_apply(set, ham_wall_of(state, c), HAM_SEPARATES);
    }
    count_sliding(set, state);
    return 1;
}

/* The jump of the state, along the differences of the flows, that takes out the errors which are in `forces`.
 */
static const ham_real *correction(ham_contact_set *set, const ham_state *state, const ham_point *at)
{
    set->has_forces = 0;
    choose_rows(set, state, set->lcp.n, 0);
    ham_coupled_factor(set, state, at);
    ham_coupled_balance(set, set->forces, set->forces);
    return ham_delassus_respond(set, state, at, set->forces);
}

static int project_on_switches(ham_contact_set *set, const ham_state *state, ham_real *x)
{
    const int is_far = ham_delassus_project(set, state, x);
    int is_off = 0;
    ham_clear(set->forces, set->count);
    for (int c = set->lcp.n; c < set->count; c++) {
        const int kink = ham_wall_of(state, c);
        ham_sized value = {0, 0}, rate;
        if (ham_is_held(set->state[kink]))
            ham_model_of(state)->evaluate(kink, &state->at, &value, &rate);
        set->forces[c] = state->at.mode[kink - ham_model_of(state)->nsurface] * value.value;
        is_off |= ham_abs(value.value) > HAM_EPSILON * value.size;
    }
    if (is_off)
        ham_delassus_move(correction(set, state, &state->at), ham_model_of(state)->nstate, x);
    return is_far;
}

static int check_switches(const ham_contact_set *set, const ham_state *state, const ham_step *step,
                          ham_function_state *functions)
{
    for (int c = set->lcp.n; c < set->count; c++) {
        ham_function_state *f = &functions[ham_wall_of(state, c)];
        ham_sized value, rate;
        ham_model_of(state)->evaluate(ham_wall_of(state, c), &state->at, &value, &rate);
        f->rounding = ham_max(f->rounding, ham_abs(value.value - f->value));
        f->value = value.value;
    }
    return ham_delassus_check(set, state, step, functions);
}

static void project_tangent(ham_contact_set *set, const ham_state *state, const ham_point *at,
                            const ham_tangent *along, ham_real *dx)
{
    const ham_model *model = ham_model_of(state);
    ham_clear(set->forces, set->count);
    for (int c = set->lcp.n; c < set->count; c++) {
        const int kink = ham_wall_of(state, c);
        set->forces[c] = at->mode[kink - model->nsurface] * model->variations->value(kink, at, along);
    }
    ham_add(dx, correction(set, state, at), 1, model->nstate);
}

/* ---- What the caller sees ---- */

static void report_switches(ham_contact_set *set, const ham_state *state, ham_queue *queue)
{
    ham_frictionless.report(set, state, queue);
    for (int c = set->lcp.n; c < set->count; c++) {
        const int kink = ham_wall_of(state, c), slides = ham_is_held(set->state[kink]);
        if (slides != set->is_reported[kink])
            ham_queue_push(queue, slides ? HAM_STICK : HAM_SLIP, kink);
        set->is_reported[kink] = (unsigned char)slides;
    }
}

static const ham_real *forces_with_switches(ham_contact_set *set, const ham_state *state, const ham_point *at,
                                            int as_reported)
{
    if (set->has_forces && !as_reported)
        return set->forces;
    set->has_forces = !as_reported;
    if (solve_held(set, state, at, as_reported)) {
        ham_delassus_share(set, state);
        ham_copy(set->forces, set->lcp.z, set->lcp.n);
    }
    return set->forces;
}

const struct ham_contact_law ham_filippov = {.classify = classify_switches,
                                             .project = project_on_switches,
                                             .check = check_switches,
                                             .choose_loaded = choose_with_switches,
                                             .solve_forces = ham_coupled_balance,
                                             .review = review_with_switches,
                                             .report = report_switches,
                                             .forces = forces_with_switches,
                                             .project_tangent = project_tangent};
