/* The nonsmooth Newton method of Alart and Curnier (Computer Methods in Applied Mechanics and Engineering 92,
 * 1991). Each round reads the regimes from the trial forces z - w/scale, and solves their linear system.
 *
 * Newton's method may cycle, and redundant rows have no unique solution. So it runs inside a proximal point
 * iteration, which damps each change of z. Strong damping makes it converge, and the damping falls as long as
 * it does. Acary, Bremond and Huber compare such methods (Advanced Topics in Nonsmooth Dynamics, 2018).
 *
 * No iteration can show that there is no solution. So before it gives up, the solver tries every regime. */
#include "numeric/coulomb.h"

#include "numeric/room.h"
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
    for (int i = 0; i < ham_cone_rows(cone); i++) {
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
    return ham_cone_bound(problem, cone) - ham_length(problem->lcp->z + cone->row, ham_cone_rows(cone));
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
    const ham_real *z = problem->lcp->z + cone->row, force = ham_length(z, ham_cone_rows(cone));
    for (int i = 0; i < ham_cone_rows(cone); i++) {
        /* Where w is small, rounding alone turns a force that bends. So that is judged as it now points. */
        const ham_real direction = ham_cone_bends(cone) && force > 0 ? -z[i] / force : cone->direction[i];
        miss[i] = z[i] + bound * direction;
        w[i] -= speed * direction;
    }
    return ham_length(w, 2) <= 2 * rounding &&
           ham_length(miss, ham_cone_rows(cone)) <= ham_cone_rounding(problem, cone);
}

/* The greatest force, and the size of what calls for the forces. Both are in the root of an energy. */
static ham_real greatest_force(const ham_coulomb *problem, ham_real *load)
{
    const ham_lcp *lcp = problem->lcp;
    ham_real force = 0;
    *load = 0;
    for (int i = 0; i < lcp->n; i++) {
        if (lcp->role[i] == HAM_LCP_ABSENT)
            continue;
        const ham_real root = HAM_MATH(sqrt)(problem->scale[i]);
        *load = ham_max(*load, (ham_abs(lcp->offset[i]) + lcp->rounding[i] / HAM_HALF_DIGITS) / root);
        force = ham_max(force, ham_abs(lcp->z[i]) * root);
    }
    for (int k = 0; k < problem->count; k++)
        if (takes_part(problem, &problem->cones[k]) && problem->cones[k].normal < 0)
            *load += problem->cones[k].coefficient * HAM_MATH(sqrt)(problem->scale[problem->cones[k].row]);
    return force;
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
    /* Forces can grow without bound where walls jam. In the end, their rounding would hide any misfit. */
    ham_real load;
    const ham_real force = greatest_force(problem, &load);
    return HAM_HALF_DIGITS * force <= HAM_LENIENCE * load;
}

int ham_coulomb_fits(const ham_coulomb *problem)
{
    return fits(problem, 0);
}

/* ---- Newton's method ---- */

static void choose_regime(const ham_coulomb *problem, ham_cone *cone, const ham_real *trial)
{
    const ham_real bound = cone->coefficient * (cone->normal < 0 ? 1 : ham_max(trial[cone->normal], 0));
    const ham_real length = ham_length(trial + cone->row, ham_cone_rows(cone));
    const int sticks = !cone->is_given && is_loaded(problem, cone) && length <= bound;
    ham_cone_set_role(problem, cone, sticks ? HAM_LCP_BASIC : HAM_LCP_IDLE);
    cone->bend = 0;
    if (sticks || cone->is_given || !(length > 0))
        return;
    for (int i = 0; i < ham_cone_rows(cone); i++)
        cone->direction[i] = -trial[cone->row + i] / length;
    if (ham_cone_rows(cone) == 2)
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
 * an exact solve, in which it keeps its direction.
 *
 * Returns 0 if that is singular. A disk in a square corner with a coefficient of 1 can bear any force at both
 * bounds, and the iteration may have drifted along those. Such a ray of solutions ends in a regular one. */
static int settle_roles(const ham_coulomb *problem)
{
    const ham_lcp *lcp = problem->lcp;
    ham_copy(problem->centre, lcp->z, lcp->n);
    for (int k = 0; k < problem->count; k++)
        problem->cones[k].bend = 0;
    if (!ham_regimes_solve(problem, 0))
        return 0;
    const int is_better = fits(problem, 0);
    prefer_sticking(problem, 2);
    if (!is_better)
        ham_copy(lcp->z, problem->centre, lcp->n);
    for (int k = 0; k < problem->count; k++) {
        ham_cone *cone = &problem->cones[k];
        ham_real w[2];
        if (ham_cone_role(problem, cone) != HAM_LCP_IDLE || cone->is_given || ham_cone_rows(cone) == 1)
            continue;
        const ham_real bound = ham_cone_bound(problem, cone);
        cone_excess(problem, cone, 0, w);
        cone->bend = bound > 0 ? bound / (bound + ham_length(w, 2) / problem->scale[cone->row]) : 0;
    }
    ham_regimes_factor(problem, 0);
    return 1;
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
        const int digit = take_digit(&number, 1 + 2 * ham_cone_rows(cone));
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
                       ham_cone_rows(&problem->cones[k]) == 2;
    for (long number = 0; number < HAM_MOST_REGIMES; number++) {
        if (!set_regimes(problem, number))
            return HAM_INSOLUBLE;
        if (solve_from_zero(problem) &&
            (fits(problem, 0) || (has_guesses && relax(problem, HAM_GUESS_ROUNDS))) && settle_roles(problem))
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
        return HAM_SOLVED;
    if ((relax_nearby(problem) && settle_roles(problem)) ||
        (ham_coulomb_solve_afresh(problem) && settle_roles(problem)))
        return HAM_SOLVED;
    return try_all_regimes(problem);
}

int ham_coulomb_solve_afresh(const ham_coulomb *problem)
{
    ham_clear(problem->lcp->z, problem->lcp->n);
    return relax(problem, HAM_RIVAL_RELAXATIONS);
}

/* ---- Room for redundant forces ---- */

/* Does a cone stick at its bound, with a force or a bound that can be shifted to others? */
static int is_cramped(const ham_coulomb *problem)
{
    for (int k = 0; k < problem->count; k++) {
        const ham_cone *cone = &problem->cones[k];
        const ham_real bound = ham_cone_bound(problem, cone);
        const int marks = problem->marks[cone->row] | problem->marks[cone->row + ham_cone_rows(cone) - 1] |
                          (cone->normal < 0 ? 0 : problem->marks[cone->normal]);
        if (ham_cone_role(problem, cone) == HAM_LCP_BASIC && (marks & HAM_ROW_IS_FREE) &&
            room_in(problem, cone) < HAM_CRAMPED * bound && bound > ham_cone_rounding(problem, cone))
            return 1;
    }
    return 0;
}

/* Walls that stay closed may take a load. A cone that barely slides may yet be held by other forces, by a
 * margin that the solver cannot resolve. */
void ham_coulomb_make_room(const ham_coulomb *problem)
{
    const ham_lcp *lcp = problem->lcp;
    ham_copy(problem->saved, lcp->z, lcp->n);
    memcpy(problem->saved_roles, lcp->role, (size_t)lcp->n);
    for (int i = 0; i < problem->nwall; i++)
        if (lcp->role[i] == HAM_LCP_IDLE && is_balanced(problem, i, 0))
            lcp->role[i] = HAM_LCP_BASIC;
    prefer_sticking(problem, HAM_HALF_DIGITS / HAM_SUM_ROUNDING);
    if (ham_regimes_solve(problem, 0) && is_cramped(problem)) {
        ham_real load;
        const ham_real force = greatest_force(problem, &load);
        ham_room_centre(problem, ham_min(force, load));
        if (ham_regimes_solve(problem, 0) && fits(problem, 0))
            return;
    }
    ham_copy(lcp->z, problem->saved, lcp->n);
    memcpy(lcp->role, problem->saved_roles, (size_t)lcp->n);
}
