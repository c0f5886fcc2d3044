/* Moreau's law. Over the closed walls that are not opening, with their rates u and the Delassus matrix W, the
 * impulses L solve
 *
 *     0 <= L,    0 <= (1 + e) u + W L,
 *
 * with one of the two 0 for each wall. A plastic impact takes e = 0 and the opening walls too, so that it
 * leaves none closing. */
#include "contact/impact.h"

#include "contact/cusp.h"
#include "contact/delassus.h"
#include "event/queue.h"
#include "event/zeno.h"

static int has_restitution(const ham_model *model, int wall)
{
    return (model->functions[wall].flags & HAM_HAS_RESTITUTION) != 0;
}

/* The surface that the caller knows a wall or a corner as. */
static int surface_of(const ham_model *model, int wall)
{
    return wall < model->nsurface ? wall : model->functions[wall].wall;
}

/* A wall with a map of its own takes an impulse only while it is held, since it applies no map then. */
static int takes_impulses(const ham_contact_set *set, const ham_model *model, int wall, int plastic)
{
    return plastic || has_restitution(model, wall) || ham_is_held(set->state[wall]);
}

int ham_impact_choose(ham_contact_set *set, const ham_state *state, const ham_function_state *functions,
                      int plastic)
{
    int count = 0;
    for (int c = 0; c < ham_lcp_rows(&set->lcp); c++) {
        const int w = ham_wall_of(state, c);
        const int is_chosen = ham_is_touched(&functions[w]) && (plastic || functions[w].rate <= 0) &&
                              takes_impulses(set, ham_model_of(state), w, plastic);
        set->lcp.role[c] = is_chosen ? HAM_LCP_BASIC : HAM_LCP_ABSENT;
        count += is_chosen;
    }
    return count;
}

void ham_impact_pose(ham_contact_set *set, const ham_state *state, const ham_function_state *functions,
                     int plastic)
{
    const ham_model *model = ham_model_of(state);
    for (int c = 0; c < ham_lcp_rows(&set->lcp); c++) {
        const int w = ham_wall_of(state, c);
        if (set->lcp.role[c] == HAM_LCP_ABSENT)
            continue;
        const int rebounds = !plastic && functions[w].rate < 0 && has_restitution(model, w);
        const ham_real e = rebounds ? model->contacts->restitution(surface_of(model, w), &state->at) : 0;
        set->lcp.offset[c] = (1 + e) * functions[w].rate;
        set->lcp.rounding[c] = functions[w].rate_rounding / 2;
    }
}

static void pose_problem(ham_contact_set *set, const ham_state *state, const ham_function_state *functions,
                         int plastic)
{
    ham_delassus_find(set, state, &state->at);
    ham_impact_pose(set, state, functions, plastic);
}

/* What the impulses leave of a rate is rounding up to the size of their terms. A held wall also feels the
 * rounding of their directions, which the kinetic energy measures. */
void ham_impact_widen_roundings(const ham_contact_set *set, const ham_state *state,
                                ham_function_state *functions)
{
    const ham_lcp *lcp = &set->lcp;
    const ham_real hardest = ham_delassus_hardest(set);
    for (int c = 0; c < ham_lcp_rows(lcp); c++) {
        const int w = ham_wall_of(state, c);
        ham_real rounding = 0;
        if (lcp->role[c] == HAM_LCP_ABSENT)
            continue;
        ham_lcp_residual(lcp, c, &rounding);
        if (ham_is_held(set->state[w]))
            rounding += HAM_ROUNDING * hardest * HAM_MATH(sqrt)(ham_delassus_diagonal(set, c));
        functions[w].rate_rounding = ham_max(functions[w].rate_rounding, rounding);
    }
}

static int is_struck(const ham_contact_set *set, const ham_function_state *f, int contact)
{
    const ham_real impulse = set->lcp.z[contact];
    return impulse > 0 && HAM_LENIENCE * impulse * ham_delassus_diagonal(set, contact) > f->rate_rounding;
}

int ham_impact_queue(const ham_contact_set *set, const ham_state *state, const ham_function_state *functions,
                     ham_queue *queue)
{
    int count = 0;
    for (int c = 0; c < ham_lcp_rows(&set->lcp); c++) {
        const int w = ham_wall_of(state, c), surface = surface_of(ham_model_of(state), w);
        int is_new = is_struck(set, &functions[w], c);
        count += is_new;
        for (int i = 0; i < queue->count && w != surface; i++)
            is_new &= queue->events[i].surface != surface;
        if (is_new)
            ham_queue_push(queue, HAM_IMPACT, surface);
    }
    return count;
}

int ham_impact_first(const ham_contact_set *set, const ham_state *state, const ham_function_state *functions,
                     int plastic)
{
    for (int c = 0; c < ham_lcp_rows(&set->lcp); c++) {
        const int w = ham_wall_of(state, c);
        if (ham_is_closing(&functions[w]) && takes_impulses(set, ham_model_of(state), w, plastic))
            return c;
    }
    return -1;
}

ham_impulse ham_impact_solve(ham_contact_set *set, const ham_state *state, ham_function_state *functions,
                             int first, int plastic, ham_queue *queue)
{
    const ham_model *model = ham_model_of(state);
    ham_impulse impulse = {HAM_OWN_MAP, ham_wall_of(state, first), 0};
    int has_own_map = !plastic && impulse.wall < model->nsurface && has_restitution(model, impulse.wall);
    if (ham_impact_choose(set, state, functions, plastic) == 1 && has_own_map)
        return impulse;
    /* Redundant walls with different restitutions may ask for the impossible. */
    for (;;) {
        pose_problem(set, state, functions, plastic);
        if (ham_delassus_solve(set, state))
            break;
        impulse.kind = HAM_NO_SOLUTION;
        if (plastic)
            return impulse;
        plastic = 1;
        has_own_map = 0;
        ham_impact_choose(set, state, functions, plastic);
    }
    ham_impact_widen_roundings(set, state, functions);
    ham_delassus_share(set, state);
    impulse.struck = ham_impact_queue(set, state, functions, queue);
    if (impulse.struck == 1 && has_own_map && is_struck(set, &functions[impulse.wall], first)) {
        ham_queue_clear(queue);
        return impulse;
    }
    ham_impact_apply(set, state);
    impulse.kind = HAM_JOINT_IMPULSE;
    return impulse;
}

/* With one row, the law is either the wall's own map, or an impulse that takes all of its rate. */
static ham_impulse strike_lone_wall(ham_contact_set *set, const ham_state *state,
                                    ham_function_state *functions, int first, int plastic, ham_queue *queue)
{
    ham_impulse impulse = {HAM_OWN_MAP, ham_wall_of(state, first), 1};
    ham_function_state *f = &functions[impulse.wall];
    if (!plastic && has_restitution(ham_model_of(state), impulse.wall))
        return impulse;
    ham_delassus_probe(set, state, &state->at, 0);
    set->lcp.z[0] = -f->rate / set->lcp.ray[0];
    f->rate_rounding = ham_max(f->rate_rounding, -2 * HAM_SUM_ROUNDING * f->rate);
    ham_queue_push(queue, HAM_IMPACT, impulse.wall);
    ham_impact_apply(set, state);
    impulse.kind = set->lcp.ray[0] > 0 ? HAM_JOINT_IMPULSE : HAM_NO_SOLUTION;
    return impulse;
}

/* ---- The end of a sequence of impacts ---- */

static ham_real acceleration_at_end(const ham_step *step, int row)
{
    ham_real *p = ham_step_row(step, row);
    ham_poly_shift(p, step->jets->order, step->to.s - step->from);
    return step->jets->order < 2 ? 0 : 2 * p[2] / step->request.unit / step->request.unit;
}

int ham_impact_fades(ham_contact_set *set, const ham_state *state, const ham_step *step,
                     ham_function_state *functions, const ham_zeno *zeno)
{
    const ham_model *model = ham_model_of(state);
    if (!(step->last < HAM_FAINT_BOUNCE * zeno->longest))
        return 0;
    ham_real wait = set->wait;
    for (int c = 0; c < ham_lcp_rows(&set->lcp); c++) {
        const int w = ham_wall_of(state, c);
        const ham_function_state *f = &functions[w];
        if (!ham_is_closing(f))
            continue;
        /* With any other map, the bounces could grow again. */
        if (w >= model->nsurface || !has_restitution(model, w) ||
            model->contacts->restitution(w, &state->at) > 1 ||
            !ham_zeno_is_faint(zeno, model->nsurface, w, f, acceleration_at_end(step, model->nstate + w)))
            return 0;
        wait = ham_max(wait, ham_intervals_time_left(&zeno->of[w]));
    }
    set->wait = wait;
    return 1;
}

/* A wall that is held has come back from all the harder bounces, so it would from this one too. If its faint
 * rate counts as 0, the projection gives it the impulse that its load would have. */
void ham_impact_keep_held(const ham_contact_set *set, const ham_state *state, ham_function_state *functions)
{
    for (int c = 0; c < ham_lcp_rows(&set->lcp); c++) {
        ham_function_state *f = &functions[ham_wall_of(state, c)];
        if (set->state[ham_wall_of(state, c)] == HAM_LOADED)
            f->rate_rounding = ham_max(f->rate_rounding, HAM_FAINT_BOUNCE * f->greatest_rate);
    }
}

static int smooth_bounces_fade(ham_contact_set *set, const ham_state *state, const ham_step *step,
                               ham_function_state *functions, const ham_zeno *zeno)
{
    const int fades = ham_impact_fades(set, state, step, functions, zeno);
    if (fades)
        ham_impact_keep_held(set, state, functions);
    return fades;
}

static int shares_sequence(const ham_state *state, const ham_zeno *zeno, int wall, int other)
{
    return other < ham_model_of(state)->nsurface && ham_intervals_share(&zeno->of[wall], &zeno->of[other]);
}

/* In the limit, the walls of the sequence are all closed. If no velocity then keeps the state out of them
 * all, they squeeze it. A heavy body that only seems to, as in Galperin's billiard, can be stopped by an
 * impulse. */
int ham_impact_can_give_way(ham_contact_set *set, const ham_state *state, const ham_function_state *functions,
                            const ham_zeno *zeno, int wall)
{
    for (int c = 0; c < ham_lcp_rows(&set->lcp); c++) {
        const int w = ham_wall_of(state, c);
        const int takes_part = ham_is_held(set->state[w]) || shares_sequence(state, zeno, wall, w);
        set->lcp.role[c] = takes_part ? HAM_LCP_BASIC : HAM_LCP_ABSENT;
    }
    pose_problem(set, state, functions, 1);
    return ham_model_of(state)->contacts->impacts->solve(set, state);
}

void ham_impact_end_sequence(ham_contact_set *set, const ham_state *state, ham_function_state *functions,
                             const ham_zeno *zeno, int wall)
{
    for (int c = 0; c < ham_lcp_rows(&set->lcp); c++) {
        const int w = ham_wall_of(state, c);
        ham_function_state *f = &functions[w];
        /* Only a wall that is closed already, as far as its gap can show, may be held. */
        if (w == wall || (shares_sequence(state, zeno, wall, w) && ham_abs(f->value) <= f->rounding &&
                          ham_abs(f->rate) * zeno->of[w].interval <= HAM_BLUR_RANGE * f->rounding))
            ham_function_close(f);
    }
    set->wait = ham_intervals_time_left(&zeno->of[wall]);
}

const struct ham_impact_law ham_smooth_impacts = {ham_impact_solve, smooth_bounces_fade,
                                                  ham_impact_can_give_way, ham_cusp_open, ham_delassus_solve};
const struct ham_impact_law ham_lone_impacts = {.impact = strike_lone_wall};
