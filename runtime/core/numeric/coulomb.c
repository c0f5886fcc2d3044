/* The nonsmooth Newton method of Alart and Curnier (Computer Methods in Applied Mechanics and Engineering 92,
 * 1991). Each round reads the regimes from the trial forces z - w/scale, and solves their linear system.
 *
 * Newton's method may cycle, and redundant rows have no unique solution. So it runs inside a proximal point
 * iteration, which damps each change of z. Strong damping makes it converge, and the damping falls as long as
 * it does. Acary, Bremond and Huber compare such methods (Advanced Topics in Nonsmooth Dynamics, 2018).
 *
 * No iteration can show that there is no solution. So before it gives up, the solver tries every regime. */
#include "numeric/coulomb.h"

#include "numeric/vector.h"

static int takes_part(const ham_coulomb *problem, const ham_cone *cone)
{
    return ham_cone_role(problem, cone) != HAM_LCP_ABSENT;
}

static int is_loaded(const ham_coulomb *problem, const ham_cone *cone)
{
    return cone->normal < 0 || problem->lcp->role[cone->normal] == HAM_LCP_BASIC;
}

/* Is this row's w 0? Rows that are redundant agree only as well as their geometry does. */
static int is_balanced(const ham_coulomb *problem, int row, ham_real damping)
{
    ham_real rounding;
    const ham_real w = ham_regimes_excess(problem, row, damping, &rounding);
    return ham_abs(w) <= (problem->marks[row] & HAM_ROW_IS_DEPENDENT ? HAM_BLUR_RANGE : 2) * rounding;
}

/* Writes the w of a cone, and returns how far its rounding reaches. */
static ham_real cone_excess(const ham_coulomb *problem, const ham_cone *cone, ham_real damping, ham_real *w)
{
    ham_real sum = 0, rounding;
    ham_clear(w, 2);
    for (int i = 0; i < cone->dimension; i++) {
        w[i] = ham_regimes_excess(problem, cone->row + i, damping, &rounding);
        sum += rounding;
    }
    return sum;
}

ham_real ham_cone_rounding(const ham_coulomb *problem, const ham_cone *cone)
{
    ham_real w[2], of_wall = 0;
    if (cone->normal >= 0) {
        ham_lcp_residual(problem->lcp, cone->normal, &of_wall);
        of_wall /= problem->scale[cone->normal];
    }
    return cone_excess(problem, cone, 0, w) / problem->scale[cone->row] + cone->coefficient * of_wall +
           HAM_SUM_ROUNDING * ham_abs(ham_cone_bound(problem, cone));
}

static ham_real room_in(const ham_coulomb *problem, const ham_cone *cone)
{
    return ham_cone_bound(problem, cone) - ham_length(problem->lcp->z + cone->row, cone->dimension);
}

static int cone_fits(const ham_coulomb *problem, const ham_cone *cone, ham_real damping)
{
    if (!takes_part(problem, cone) || !is_loaded(problem, cone) || cone->is_given)
        return 1;
    ham_real w[2], miss[2];
    if (ham_cone_role(problem, cone) == HAM_LCP_BASIC)
        return room_in(problem, cone) >= -ham_cone_rounding(problem, cone);
    const ham_real rounding = cone_excess(problem, cone, damping, w), speed = ham_length(w, 2);
    const ham_real bound = ham_cone_bound(problem, cone);
    const ham_real *z = problem->lcp->z + cone->row, force = ham_length(z, cone->dimension);
    for (int i = 0; i < cone->dimension; i++) {
        /* Where w is small, rounding alone turns a force that bends. So that is judged as it now points. */
        const ham_real direction = cone->bend > 0 && force > 0 ? -z[i] / force : cone->direction[i];
        miss[i] = z[i] + bound * direction;
        w[i] -= speed * direction;
    }
    return ham_length(w, 2) <= 2 * rounding &&
           ham_length(miss, cone->dimension) <= ham_cone_rounding(problem, cone);
}

/* Forces can grow without bound where walls jam. In the end, their rounding would hide any misfit. */
static int is_moderate(const ham_coulomb *problem)
{
    const ham_lcp *lcp = problem->lcp;
    ham_real force = 0, load = 0;
    for (int i = 0; i < lcp->n; i++) {
        if (lcp->role[i] == HAM_LCP_ABSENT)
            continue;
        const ham_real root = HAM_MATH(sqrt)(problem->scale[i]);
        load = ham_max(load, (ham_abs(lcp->offset[i]) + lcp->rounding[i] / HAM_ROUNDING) / root);
        force = ham_max(force, ham_abs(lcp->z[i]) * root);
    }
    for (int k = 0; k < problem->count; k++)
        if (takes_part(problem, &problem->cones[k]) && problem->cones[k].normal < 0)
            load += problem->cones[k].coefficient * HAM_MATH(sqrt)(problem->scale[problem->cones[k].row]);
    return HAM_HALF_DIGITS * force <= HAM_LENIENCE * load;
}

static int fits(const ham_coulomb *problem, ham_real damping)
{
    const ham_lcp *lcp = problem->lcp;
    for (int i = 0; i < lcp->n; i++) {
        if (lcp->role[i] == HAM_LCP_BASIC && !is_balanced(problem, i, damping))
            return 0;
        if (i >= problem->nwall || lcp->role[i] == HAM_LCP_ABSENT)
            continue;
        ham_real rounding;
        const ham_real w = ham_regimes_excess(problem, i, damping, &rounding);
        if (!((lcp->role[i] == HAM_LCP_BASIC ? lcp->z[i] * problem->scale[i] : w) >= -rounding))
            return 0;
    }
    for (int k = 0; k < problem->count; k++)
        if (!cone_fits(problem, &problem->cones[k], damping))
            return 0;
    return is_moderate(problem);
}

int ham_coulomb_fits(const ham_coulomb *problem)
{
    return fits(problem, 0);
}

/* ---- Newton's method ---- */

static void choose_regime(const ham_coulomb *problem, ham_cone *cone, const ham_real *trial)
{
    const ham_real bound = cone->coefficient * (cone->normal < 0 ? 1 : ham_max(trial[cone->normal], 0));
    const ham_real length = ham_length(trial + cone->row, cone->dimension);
    const int sticks = !cone->is_given && is_loaded(problem, cone) && length <= bound;
    ham_cone_set_role(problem, cone, sticks ? HAM_LCP_BASIC : HAM_LCP_IDLE);
    cone->bend = 0;
    if (sticks || cone->is_given || !(length > 0))
        return;
    for (int i = 0; i < cone->dimension; i++)
        cone->direction[i] = -trial[cone->row + i] / length;
    if (cone->dimension == 2)
        cone->bend = bound / length;
}

static void choose_regimes(const ham_coulomb *problem, ham_real damping)
{
    const ham_lcp *lcp = problem->lcp;
    ham_real *trial = problem->change, rounding;
    for (int i = 0; i < lcp->n; i++) {
        if (lcp->role[i] == HAM_LCP_ABSENT)
            continue;
        trial[i] = lcp->z[i] - ham_regimes_excess(problem, i, damping, &rounding) / problem->scale[i];
        if (i < problem->nwall)
            lcp->role[i] = trial[i] > 0 ? HAM_LCP_BASIC : HAM_LCP_IDLE;
    }
    for (int k = 0; k < problem->count; k++)
        if (takes_part(problem, &problem->cones[k]))
            choose_regime(problem, &problem->cones[k], trial);
}

static int solve_damped(const ham_coulomb *problem, ham_real damping)
{
    for (int round = 0; round < HAM_MOST_NEWTON_ROUNDS; round++) {
        choose_regimes(problem, damping);
        if (!ham_regimes_solve(problem, damping))
            return 0;
        if (fits(problem, damping))
            return 1;
    }
    return 0;
}

/* The proximal point iteration, from the present z. */
static int relax(const ham_coulomb *problem, int rounds)
{
    const ham_lcp *lcp = problem->lcp;
    ham_real damping = HAM_HALF_DIGITS;
    for (; rounds > 0; rounds--) {
        ham_copy(problem->centre, lcp->z, lcp->n);
        if (!solve_damped(problem, damping)) {
            ham_copy(lcp->z, problem->centre, lcp->n);
            damping *= HAM_DAMPING_RISE;
        } else if (fits(problem, 0)) {
            return 1;
        } else {
            damping = ham_max(damping / HAM_DAMPING_FALL, HAM_DEPENDENT_PIVOT);
        }
    }
    return 0;
}

/* ---- All regimes in turn ---- */

/* Takes the next digit off a number whose digits have different bases. */
static int take_digit(long *number, int base)
{
    const int digit = (int)(*number % base);
    *number /= base;
    return digit;
}

/* Sets the regimes with this number. A cone in a plane slides along one of its axes, as a guess. Returns 0 if
 * there are not so many. */
static int set_regimes(const ham_coulomb *problem, long number)
{
    for (int i = 0; i < problem->nwall; i++)
        if (problem->lcp->role[i] != HAM_LCP_ABSENT)
            problem->lcp->role[i] = take_digit(&number, 2) ? HAM_LCP_BASIC : HAM_LCP_IDLE;
    ham_coulomb_guess_sticking(problem);
    for (int k = 0; k < problem->count; k++) {
        ham_cone *cone = &problem->cones[k];
        if (!takes_part(problem, cone) || cone->is_given)
            continue;
        const int digit = take_digit(&number, 1 + 2 * cone->dimension);
        if (digit == 0)
            continue;
        ham_cone_set_role(problem, cone, HAM_LCP_IDLE);
        cone->direction[0] = cone->direction[1] = 0;
        cone->direction[(digit - 1) / 2] = digit % 2 ? 1 : -1;
    }
    return number == 0;
}

static int solve_from_zero(const ham_coulomb *problem)
{
    ham_clear(problem->lcp->z, problem->lcp->n);
    return ham_regimes_solve(problem, 0);
}

static ham_coulomb_outcome try_all_regimes(const ham_coulomb *problem)
{
    int has_guesses = 0;
    for (int k = 0; k < problem->count; k++)
        has_guesses |= takes_part(problem, &problem->cones[k]) && !problem->cones[k].is_given &&
                       problem->cones[k].dimension == 2;
    for (long number = 0; number < HAM_MOST_REGIMES; number++) {
        if (!set_regimes(problem, number))
            return HAM_INSOLUBLE;
        if (solve_from_zero(problem) &&
            (fits(problem, 0) || (has_guesses && relax(problem, HAM_GUESS_ROUNDS))))
            return HAM_SOLVED;
    }
    return HAM_UNSOLVED;
}

/* ---- The solver ---- */

void ham_coulomb_guess_sticking(const ham_coulomb *problem)
{
    for (int k = 0; k < problem->count; k++) {
        ham_cone *cone = &problem->cones[k];
        cone->bend = 0;
        if (takes_part(problem, cone))
            ham_cone_set_role(problem, cone,
                              is_loaded(problem, cone) && !cone->is_given ? HAM_LCP_BASIC : HAM_LCP_IDLE);
    }
}

/* A cone whose w is within so many roundings of 0 is taken to stick. */
static void prefer_sticking(const ham_coulomb *problem, ham_real roundings)
{
    for (int k = 0; k < problem->count; k++) {
        const ham_cone *cone = &problem->cones[k];
        ham_real w[2];
        if (!takes_part(problem, cone) || cone->is_given || !is_loaded(problem, cone))
            continue;
        const ham_real rounding = cone_excess(problem, cone, 0, w);
        if (ham_length(w, 2) <= roundings * rounding)
            ham_cone_set_role(problem, cone, HAM_LCP_BASIC);
    }
}

/* The iteration leaves each w its rounding, which others may magnify. So whether a cone slides is read from
 * an exact solve, in which it keeps its direction. */
static void settle_roles(const ham_coulomb *problem)
{
    const ham_lcp *lcp = problem->lcp;
    ham_copy(problem->centre, lcp->z, lcp->n);
    for (int k = 0; k < problem->count; k++)
        problem->cones[k].bend = 0;
    const int is_finite = ham_regimes_solve(problem, 0), is_better = is_finite && fits(problem, 0);
    if (is_finite)
        prefer_sticking(problem, 2);
    if (!is_better)
        ham_copy(lcp->z, problem->centre, lcp->n);
    for (int k = 0; k < problem->count; k++) {
        ham_cone *cone = &problem->cones[k];
        ham_real w[2];
        if (ham_cone_role(problem, cone) != HAM_LCP_IDLE || cone->is_given || cone->dimension == 1)
            continue;
        const ham_real bound = ham_cone_bound(problem, cone);
        cone_excess(problem, cone, 0, w);
        cone->bend = bound > 0 ? bound / (bound + ham_length(w, 2) / problem->scale[cone->row]) : 0;
    }
    ham_regimes_factor(problem, 0);
}

/* From the z that a guess has led to, and then from the one before it. */
static int relax_nearby(const ham_coulomb *problem)
{
    if (ham_all_finite(problem->lcp->z, problem->lcp->n) && relax(problem, HAM_GUESS_ROUNDS))
        return 1;
    ham_copy(problem->lcp->z, problem->saved, problem->lcp->n);
    return relax(problem, HAM_MOST_RELAXATIONS);
}

ham_coulomb_outcome ham_coulomb_solve(const ham_coulomb *problem)
{
    const ham_lcp *lcp = problem->lcp;
    ham_copy(problem->saved, lcp->z, lcp->n);
    if (solve_from_zero(problem) && fits(problem, 0))
        return HAM_AS_GUESSED;
    ham_copy(lcp->z, problem->saved, lcp->n);
    if (ham_regimes_solve(problem, 0) && fits(problem, 0))
        return HAM_AS_GUESSED;
    const ham_coulomb_outcome outcome = relax_nearby(problem) ? HAM_SOLVED : try_all_regimes(problem);
    if (outcome == HAM_SOLVED)
        settle_roles(problem);
    return outcome;
}

int ham_coulomb_solve_afresh(const ham_coulomb *problem)
{
    ham_clear(problem->lcp->z, problem->lcp->n);
    return relax(problem, HAM_ROOM_RELAXATIONS);
}

/* ---- Room for redundant forces ---- */

/* Does the cone stick, with a force or a bound that can be shifted to others? */
static int can_shift(const ham_coulomb *problem, const ham_cone *cone)
{
    const unsigned char *marks = problem->was_basic;
    const int own = marks[cone->row] | marks[cone->row + cone->dimension - 1];
    return own && ((own | (cone->normal < 0 ? 0 : marks[cone->normal])) & HAM_ROW_IS_FREE);
}

/* The series use up the room of all cones equally fast. So a wall with less than the greatest of the saved
 * loads needs this many times the share of room. */
static ham_real need_of(const ham_coulomb *problem, const ham_cone *cone)
{
    const ham_real load = cone->normal < 0 ? 0 : problem->saved[cone->normal];
    ham_real greatest = 0;
    for (int c = 0; c < problem->nwall; c++)
        greatest = ham_max(greatest, problem->saved[c]);
    return load > 0 ? greatest / load : 1;
}

/* Takes a share off the cones, up to a half, or gives it back. */
static void narrow_cones(const ham_coulomb *problem, ham_real share, int is_undone)
{
    for (int k = 0; k < problem->count; k++) {
        ham_cone *cone = &problem->cones[k];
        const ham_real factor = 1 - ham_min(share * need_of(problem, cone), HAM_REAL(0.5));
        if (can_shift(problem, cone))
            cone->coefficient *= is_undone ? 1 / factor : factor;
    }
}

/* The least share of room in a cone that can shift. One with a quarter has all that it needs. */
static ham_real least_room(const ham_coulomb *problem, int by_need)
{
    ham_real least = 1;
    for (int k = 0; k < problem->count; k++) {
        const ham_cone *cone = &problem->cones[k];
        const ham_real bound = ham_cone_bound(problem, cone), share = room_in(problem, cone) / bound;
        if (can_shift(problem, cone) && bound > ham_cone_rounding(problem, cone))
            least = ham_min(by_need && 4 * share < 1 ? share / need_of(problem, cone) : share, least);
    }
    return least;
}

/* Moves to the nearest z with which all that were basic are so again. Returns whether it is a solution. */
static int stick_again(const ham_coulomb *problem)
{
    const ham_lcp *lcp = problem->lcp;
    for (int i = 0; i < lcp->n; i++)
        if (problem->was_basic[i] && (i >= problem->nwall || lcp->z[i] > 0))
            lcp->role[i] = HAM_LCP_BASIC;
    for (int k = 0; k < problem->count; k++)
        if (takes_part(problem, &problem->cones[k]) && !is_loaded(problem, &problem->cones[k]))
            ham_cone_set_role(problem, &problem->cones[k], HAM_LCP_IDLE);
    if (!ham_regimes_solve(problem, 0))
        return 0;
    int found = fits(problem, 0);
    for (int i = 0; i < lcp->n; i++)
        found &= !problem->was_basic[i] || is_balanced(problem, i, 0);
    return found;
}

/* A cone that barely slides counts as basic: other forces may yet hold it, by a margin that the solver cannot
 * resolve. */
static void note_basic_rows(const ham_coulomb *problem)
{
    const ham_lcp *lcp = problem->lcp;
    int has_changed = 0;
    for (int i = 0; i < lcp->n; i++)
        problem->was_basic[i] = lcp->role[i];
    prefer_sticking(problem, HAM_HALF_DIGITS / HAM_SUM_ROUNDING);
    for (int i = 0; i < lcp->n; i++)
        has_changed |= problem->was_basic[i] != lcp->role[i];
    if (has_changed)
        ham_regimes_factor(problem, 0);
    for (int i = 0; i < lcp->n; i++) {
        const unsigned char role = problem->was_basic[i];
        problem->was_basic[i] = lcp->role[i] == HAM_LCP_BASIC ? problem->marks[i] : 0;
        lcp->role[i] = role;
    }
}

/* Solves with the cones narrowed by 2^-halvings, and returns the room that this leaves in the true ones.
 * Cones that are too narrow slide, but often with the very forces that leave the most room. */
static ham_real room_after_narrowing(const ham_coulomb *problem, int halvings)
{
    const ham_real share = HAM_MATH(ldexp)(1, -halvings);
    ham_copy(problem->lcp->z, problem->saved, problem->lcp->n);
    narrow_cones(problem, share, 0);
    relax(problem, HAM_ROOM_RELAXATIONS);
    narrow_cones(problem, share, 1);
    return stick_again(problem) ? least_room(problem, 1) : 0;
}

/* The narrowing is found by bisection of its logarithm. Its room is a fixed share of the most that there is,
 * so the steps close in geometrically on the time at which none is left. */
void ham_coulomb_make_room(const ham_coulomb *problem)
{
    const ham_lcp *lcp = problem->lcp;
    note_basic_rows(problem);
    const ham_real present = least_room(problem, 0);
    if (present > HAM_CRAMPED)
        return;
    ham_copy(problem->saved, lcp->z, lcp->n);
    ham_real most = ham_max(2 * present, HAM_ROUNDING);
    int too_few = 0, best = 0, tried = 0;
    while (-HAM_MATH(ilogb)(most) - too_few > 2) {
        tried = too_few < 2 ? too_few + 1 : (too_few - HAM_MATH(ilogb)(most)) / 2;
        const ham_real room = room_after_narrowing(problem, tried);
        if (room > most) {
            most = room;
            best = tried;
        }
        if (!(room >= HAM_MATH(ldexp)(1, -tried - 1)))
            too_few = tried;
    }
    if (best > 0 && (tried == best || room_after_narrowing(problem, best) > 0))
        return;
    ham_copy(lcp->z, problem->saved, lcp->n);
    choose_regimes(problem, 0);
    if (!stick_again(problem)) {
        ham_copy(lcp->z, problem->saved, lcp->n);
        relax(problem, HAM_MOST_RELAXATIONS);
        settle_roles(problem);
    }
}
