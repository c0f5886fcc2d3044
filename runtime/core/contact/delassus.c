/* A row of the matrix is what the model answers to a unit impulse on that wall. Only the rows of closed walls
 * are ever asked for, and where the model says that they are constant, only once. */
#include "contact/delassus.h"

#include "invariant.h"

ham_real ham_delassus_hardest(const ham_contact_set *set)
{
    ham_real hardest = 0;
    for (int c = 0; c < ham_lcp_rows(&set->lcp); c++)
        if (set->lcp.z[c] > 0)
            hardest = ham_max(hardest, set->lcp.z[c] * HAM_MATH(sqrt)(ham_delassus_diagonal(set, c)));
    return hardest;
}

ham_real ham_delassus_rounding(const ham_contact_set *set, int contact)
{
    ham_real rounding;
    ham_lcp_residual(&set->lcp, contact, &rounding);
    if (ham_lcp_rows(&set->lcp) == 1)
        return rounding;
    return rounding +
           HAM_ROUNDING * ham_delassus_hardest(set) * HAM_MATH(sqrt)(ham_delassus_diagonal(set, contact));
}

int ham_delassus_choose(ham_contact_set *set, const ham_state *state, ham_contact_state least)
{
    int count = 0;
    for (int c = 0; c < ham_lcp_rows(&set->lcp); c++) {
        const int is_chosen = set->state[ham_wall_of(state, c)] >= least;
        set->lcp.role[c] = is_chosen ? HAM_LCP_BASIC : HAM_LCP_ABSENT;
        count += is_chosen;
    }
    return count;
}

ham_real *ham_delassus_respond(ham_contact_set *set, const ham_state *state, const ham_point *at,
                               const ham_real *impulse)
{
    ham_real *jump = state->scratch + 2 * ham_model_of(state)->nstate;
    ham_model_of(state)->contacts->respond(at, impulse, jump, jump + ham_model_of(state)->nstate,
                                           set->lcp.ray);
    return jump;
}

ham_real *ham_delassus_probe(ham_contact_set *set, const ham_state *state, const ham_point *at, int contact)
{
    ham_clear(set->probe, set->count);
    set->probe[contact] = 1;
    return ham_delassus_respond(set, state, at, set->probe);
}

void ham_delassus_find(ham_contact_set *set, const ham_state *state, const ham_point *at)
{
    const int n = ham_lcp_rows(&set->lcp);
    for (int c = 0; c < n; c++) {
        set->is_known[c] = set->knows_matrix && set->is_known[c];
        if (set->lcp.role[c] == HAM_LCP_ABSENT || set->is_known[c])
            continue;
        ham_delassus_probe(set, state, at, c);
        ham_copy(set->lcp.matrix + (long)c * n, set->lcp.ray, n);
        set->is_known[c] = 1;
    }
    set->knows_matrix = (unsigned char)ham_model_of(state)->contacts->is_constant;
}

/* Redundant walls agree only to the rounding of their geometry, which their condition amplifies. So a problem
 * with no solution is tried again with more room, before it counts as one. */
int ham_delassus_solve(ham_contact_set *set, const ham_state *state)
{
    const struct ham_pivoting_law *pivoting = ham_model_of(state)->contacts->pivoting;
    int (*const solve)(const ham_lcp *) = pivoting ? pivoting->solve : ham_lcp_solve_single;
    const ham_lcp *lcp = &set->lcp;
    HAM_ASSERT(pivoting || ham_lcp_rows(lcp) == 1);
    if (!solve(lcp)) {
        for (int c = 0; c < ham_lcp_rows(lcp); c++)
            lcp->rounding[c] =
                lcp->role[c] == HAM_LCP_ABSENT
                    ? 0
                    : HAM_BLUR_RANGE * (lcp->rounding[c] + HAM_ROUNDING * ham_abs(lcp->offset[c]));
        if (!solve(lcp))
            return 0;
    }
    return ham_all_finite(lcp->z, ham_lcp_rows(lcp));
}

void ham_delassus_solve_forces(void *set, const ham_real *acceleration, ham_real *force)
{
    ham_lcp_balance(&((ham_contact_set *)set)->lcp, acceleration, force);
}

/* ---- The projection onto the held walls, by Newton's method in the metric of the kinetic energy ---- */

/* Reads the gaps or the rates into the offset, if they are beyond this many roundings, and returns the
 * greatest. The rounding includes that of the first reading. */
static ham_real read_errors(const ham_lcp *lcp, const ham_state *state, int of_rate, int is_first,
                            ham_real roundings)
{
    ham_real greatest = 0;
    for (int c = 0; c < ham_lcp_rows(lcp); c++) {
        if (lcp->role[c] != HAM_LCP_BASIC)
            continue;
        ham_sized reading[2];
        ham_model_of(state)->evaluate(ham_wall_of(state, c), &state->at, &reading[0], &reading[1]);
        const ham_real error = reading[of_rate].value;
        if (is_first)
            lcp->rounding[c] = HAM_ROUNDING * (reading[of_rate].size + ham_abs(error));
        lcp->offset[c] = ham_abs(error) > roundings * lcp->rounding[c] ? error : 0;
        greatest = ham_max(greatest, ham_abs(lcp->offset[c]));
    }
    return greatest;
}

void ham_delassus_move(const ham_real *move, int n, ham_real *x)
{
    if (!ham_all_finite(move, n))
        return;
    for (int i = 0; i < n; i++) {
        if (move[i] != 0) {
            const ham_real sum = x[i] + move[i];
            x[i] = ham_abs(sum) > HAM_REMNANT * ham_abs(move[i]) ? sum : 0;
            x[n + i] = 0;
        }
    }
}

static void correct(ham_contact_set *set, const ham_state *state, ham_force_solver *balance, int of_rate,
                    ham_real *x)
{
    const int n = ham_model_of(state)->nstate;
    balance(set, set->lcp.offset, set->lcp.z);
    ham_delassus_move(ham_delassus_respond(set, state, &state->at, set->lcp.z) + (of_rate ? 0 : n), n, x);
}

int ham_delassus_correct(ham_contact_set *set, const ham_state *state, ham_force_solver *balance, ham_real *x)
{
    const ham_lcp *lcp = &set->lcp;
    const int is_curved = !ham_model_of(state)->contacts->is_constant;
    set->has_forces = 0;
    /* A gap within one epsilon of its terms cannot be bettered. Trying would only shake its neighbours. */
    const ham_real first = read_errors(lcp, state, 0, 1, HAM_EPSILON / HAM_ROUNDING);
    ham_real error = first;
    int is_far = 0;
    for (int i = 0; i < HAM_MOST_PROJECTIONS && error > 0; i++) {
        correct(set, state, balance, 0, x);
        error = read_errors(lcp, state, 0, 0, 1);
        /* Walls that are nearly parallel need more rounds too, however short the step was. */
        is_far |= is_curved && error > HAM_HALF_DIGITS * first;
    }
    for (int i = 0;
         i < HAM_MOST_PROJECTIONS && read_errors(lcp, state, 1, i == 0, i == 0 ? 0 : HAM_LENIENCE) > 0; i++)
        correct(set, state, balance, 1, x);
    return is_far;
}

int ham_delassus_project(ham_contact_set *set, const ham_state *state, ham_real *x)
{
    ham_delassus_choose(set, state, HAM_CLOSED);
    ham_delassus_find(set, state, &state->at);
    ham_lcp_factor(&set->lcp);
    return ham_delassus_correct(set, state, ham_delassus_solve_forces, x);
}

/* A projection spreads one wall's rounding to its neighbours, whose own may be far finer, as that of y >= 0
 * is. So the held walls are judged together. */
int ham_delassus_check(const ham_contact_set *set, const ham_state *state, const ham_step *step,
                       ham_function_state *functions)
{
    ham_real gap = 0, rounding = 0;
    for (int c = 0; c < ham_lcp_rows(&set->lcp); c++) {
        const int w = ham_wall_of(state, c);
        ham_function_state *f = &functions[w];
        ham_sized value, rate;
        ham_model_of(state)->evaluate(w, &state->at, &value, &rate);
        const ham_real moved = ham_abs(value.value - f->value);
        f->value = value.value;
        if (ham_is_held(set->state[w])) {
            gap = ham_max(gap, ham_abs(f->value));
            rounding +=
                f->rounding + ham_step_noise(step, ham_model_of(state)->nstate + w) + HAM_HALF_DIGITS * moved;
        } else {
            f->rounding = ham_max(f->rounding, 2 * moved);
            if (ham_is_closing(f))
                f->rate_rounding = ham_max(f->rate_rounding, 2 * ham_abs(rate.value - f->rate));
        }
    }
    return gap <= HAM_BLUR_RANGE * rounding;
}

const struct ham_pivoting_law ham_pivoting = {ham_lcp_solve, ham_lcp_enter, ham_lcp_least_norm};
