/* The force of a sliding cone follows that of its wall, and not the other way round, so the system is not
 * symmetric. It is solved by Gaussian elimination with exchanges of rows. Of many walls few are loaded, so
 * the system has only the rows whose z can change. The problem's `first` lists them in the order of
 * elimination.
 *
 * A basic row that depends on the others says nothing new. Its place is taken by the null vector of A that it
 * stands for, so that z changes at right angles to all null vectors. */
#include "numeric/regimes.h"

#include "numeric/vector.h"

ham_real ham_length(const ham_real *v, int dimension)
{
    if (ham_slip_rows(dimension) == 1)
        return ham_abs(v[0]);
    const ham_real first = ham_abs(v[0]), second = ham_abs(v[1]);
    const ham_real greater = ham_max(first, second), ratio = ham_min(first, second) / greater;
    return ratio > 0 ? greater * HAM_MATH(sqrt)(1 + ratio * ratio) : first + second;
}

/* Where no force acts on a row, any scale will do. */
void ham_regimes_find_scales(const ham_coulomb *problem)
{
    const ham_lcp *lcp = problem->lcp;
    for (int i = 0; i < lcp->n; i++) {
        ham_real *diagonal = lcp->matrix + (long)i * lcp->n + i;
        *diagonal = ham_max(*diagonal, 0);
        problem->scale[i] = *diagonal;
    }
    for (int k = 0; k < problem->count; k++) {
        ham_real *first = problem->scale + problem->cones[k].row,
                 *last = first + ham_cone_rows(&problem->cones[k]) - 1;
        *first = *last = ham_max(*first, *last);
    }
    for (int i = 0; i < lcp->n; i++)
        if (problem->scale[i] == 0)
            problem->scale[i] = 1;
}

ham_real ham_regimes_excess(const ham_coulomb *problem, int row, ham_real damping, ham_real *rounding)
{
    const ham_real w = ham_lcp_residual(problem->lcp, row, rounding), z = problem->lcp->z[row];
    const ham_real stiffness = damping * problem->scale[row];
    *rounding += HAM_SUM_ROUNDING * stiffness * ham_abs(z);
    return damping > 0 ? w + stiffness * (z - problem->centre[row]) : w;
}

/* ---- The system ---- */

static int row_at(const ham_coulomb *problem, int place)
{
    return (int)problem->lcp->first[place];
}

/* An entry of the damped A. */
static ham_real entry_of(const ham_coulomb *problem, int row, int column, ham_real damping)
{
    const ham_real entry = problem->lcp->matrix[(long)row * problem->lcp->n + column];
    return row == column ? entry + damping * problem->scale[row] : entry;
}

/* How far this w turns entry i of the force of a cone that bends. */
static ham_real turn_of(const ham_coulomb *problem, const ham_cone *cone, const ham_real *w, int i)
{
    const ham_real across[2] = {-cone->direction[1], cone->direction[0]};
    return cone->bend * ham_dot(across, w, 0, 2) / problem->scale[cone->row] * across[i];
}

/* An entry of z + bound*direction = 0, where the direction turns against z - w/scale. */
static ham_real sliding_entry(const ham_coulomb *problem, const ham_cone *cone, int row, int column,
                              ham_real damping)
{
    const int i = row - cone->row;
    const ham_real entry =
        column == cone->normal ? cone->coefficient * cone->direction[i] : (ham_real)(column == row);
    if (!(ham_cone_bends(cone)))
        return entry;
    const ham_real w[2] = {entry_of(problem, cone->row, column, damping - 1),
                           entry_of(problem, cone->row + 1, column, damping - 1)};
    return entry + turn_of(problem, cone, w, i);
}

/* Returns its size. */
static int fill_system(const ham_coulomb *problem, ham_real damping)
{
    const ham_lcp *lcp = problem->lcp;
    const ham_cone *cone = problem->cones;
    ham_real *entry = problem->system;
    int size = 0;
    for (int i = 0; i < lcp->n; i++) {
        problem->marks[i] =
            lcp->role[i] > (i < problem->nwall ? HAM_LCP_IDLE : HAM_LCP_ABSENT) ? HAM_ROW_IS_SOLVED : 0;
        if (problem->marks[i])
            lcp->first[size++] = (ham_real)i;
    }
    for (int place = 0; place < size; place++) {
        const int row = row_at(problem, place);
        while (cone->row + ham_cone_rows(cone) <= row)
            cone++;
        for (int j = 0; j < size; j++)
            *entry++ = lcp->role[row] == HAM_LCP_BASIC
                           ? entry_of(problem, row, row_at(problem, j), damping)
                           : sliding_entry(problem, cone, row, row_at(problem, j), damping);
    }
    return size;
}

/* ---- Redundant rows. The work is done on a copy of the system, in the problem's `factor`. ---- */

static int is_basic_at(const ham_coulomb *problem, int place)
{
    return problem->lcp->role[row_at(problem, place)] == HAM_LCP_BASIC;
}

/* The place of the dependent row with the greatest pivot; or -1 if all that are left are rounding. */
static int next_independent(const ham_coulomb *problem, int size)
{
    ham_real greatest = HAM_DEPENDENT_PIVOT;
    int next = -1;
    for (int i = 0; i < size; i++) {
        const int row = row_at(problem, i);
        const ham_real pivot = problem->lcp->factor[i * size + i] / problem->scale[row];
        if (problem->marks[row] == HAM_ROW_IS_DEPENDENT && pivot > greatest) {
            greatest = pivot;
            next = i;
        }
    }
    return next;
}

/* Gauss-Jordan elimination on the basic rows, with the greatest pivot first. A fixed order would not do: a
 * box that is turned by a small angle has a small pivot early, which would hide the rank of the later rows.
 */
static void find_dependent_rows(const ham_coulomb *problem, int size)
{
    ham_real *a = problem->lcp->factor;
    ham_copy(a, problem->system, size * size);
    for (int i = 0; i < size; i++)
        if (is_basic_at(problem, i))
            problem->marks[row_at(problem, i)] = HAM_ROW_IS_DEPENDENT;
    for (int k; (k = next_independent(problem, size)) >= 0;) {
        problem->marks[row_at(problem, k)] = HAM_ROW_IS_SOLVED;
        for (int i = 0; i < size; i++)
            if (i != k && a[i * size + k] != 0)
                ham_add(a + i * size, a + k * size, -a[i * size + k] / a[k * size + k], size);
    }
}

static void put_null_vector(const ham_coulomb *problem, int size, int dependent)
{
    ham_real *v = problem->system + dependent * size;
    for (int k = 0; k < size; k++) {
        const int row = row_at(problem, k);
        const ham_real *reduced = problem->lcp->factor + k * size;
        const int is_pivot = is_basic_at(problem, k) && (problem->marks[row] & HAM_ROW_IS_SOLVED);
        v[k] = is_pivot ? -reduced[dependent] / reduced[k] : (ham_real)(k == dependent);
        if (v[k] * v[k] * problem->scale[row] > HAM_EPSILON * problem->scale[row_at(problem, dependent)])
            problem->marks[row] |= HAM_ROW_IS_FREE;
    }
}

/* ---- Solving it ---- */

/* The rows are in units of their own. Times this weight, they all are in the root of an energy. */
static ham_real weight_of(const ham_coulomb *problem, int row)
{
    const ham_real root = HAM_MATH(sqrt)(problem->scale[row]);
    const int is_excess =
        problem->lcp->role[row] == HAM_LCP_BASIC && (problem->marks[row] & HAM_ROW_IS_SOLVED);
    return is_excess ? 1 / root : root;
}

static void decompose(const ham_coulomb *problem, int size)
{
    ham_real *a = problem->system, *weights = problem->lcp->factor;
    for (int i = 0; i < size; i++)
        weights[i] = weight_of(problem, row_at(problem, i));
    for (int k = 0; k < size; k++) {
        int best = k;
        for (int i = k + 1; i < size; i++)
            if (ham_abs(a[i * size + k]) * weights[i] > ham_abs(a[best * size + k]) * weights[best])
                best = i;
        ham_real *pivot_row = a + k * size;
        for (int j = 0; j < size; j++)
            ham_exchange(pivot_row + j, a + best * size + j);
        ham_exchange(problem->lcp->first + k, problem->lcp->first + best);
        weights[best] = weights[k];
        for (ham_real *row = pivot_row + size; row < a + size * size; row += size) {
            if (row[k] != 0) {
                row[k] /= pivot_row[k];
                ham_add(row + k + 1, pivot_row + k + 1, -row[k], size - k - 1);
            }
        }
    }
}

void ham_regimes_factor(const ham_coulomb *problem, ham_real damping)
{
    const int size = fill_system(problem, damping);
    if (damping == 0)
        find_dependent_rows(problem, size);
    for (int i = 0; i < size; i++)
        if (problem->marks[row_at(problem, i)] & HAM_ROW_IS_DEPENDENT)
            put_null_vector(problem, size, i);
    decompose(problem, size);
}

void ham_regimes_balance(const ham_coulomb *problem, const ham_real *residual, ham_real *change)
{
    ham_real *y = problem->lcp->ray;
    int size = 0, k = 0;
    for (int i = 0; i < problem->lcp->n; i++)
        size += problem->marks[i] != 0;
    for (; k < size; k++) {
        const int row = row_at(problem, k);
        y[k] = (problem->marks[row] & HAM_ROW_IS_SOLVED ? -residual[row] : 0) -
               ham_dot(problem->system + k * size, y, 0, k);
    }
    for (int i = problem->lcp->n - 1; i >= 0; i--) {
        change[i] = 0;
        if (!problem->marks[i])
            continue;
        const ham_real *row = problem->system + --k * size;
        change[i] = y[k] = (y[k] - ham_dot(row, y, k + 1, size)) / row[k];
    }
}

/* Replaces the w of a sliding cone by the residuals of its rows. `along` is the part that lies in its
 * direction. */
static void put_sliding_residual(const ham_coulomb *problem, const ham_cone *cone, ham_real along,
                                 ham_real *w)
{
    const ham_real before[2] = {w[0], w[ham_cone_rows(cone) - 1]};
    for (int i = 0; i < ham_cone_rows(cone); i++)
        w[i] = along * cone->direction[i] + (ham_cone_bends(cone) ? turn_of(problem, cone, before, i) : 0);
}

int ham_regimes_solve(const ham_coulomb *problem, ham_real damping)
{
    const ham_lcp *lcp = problem->lcp;
    ham_real *residual = problem->change, rounding;
    for (int i = 0; i < lcp->n; i++)
        if (lcp->role[i] == HAM_LCP_ABSENT || (i < problem->nwall && lcp->role[i] == HAM_LCP_IDLE))
            lcp->z[i] = 0;
    /* A sliding force starts in its own direction, so that only the change of w can turn it. */
    for (int k = 0; k < problem->count; k++) {
        const ham_cone *cone = &problem->cones[k];
        for (int i = 0; i < ham_cone_rows(cone) && ham_cone_role(problem, cone) == HAM_LCP_IDLE; i++)
            lcp->z[cone->row + i] = -ham_cone_bound(problem, cone) * cone->direction[i];
    }
    for (int i = 0; i < lcp->n; i++)
        residual[i] = lcp->role[i] == HAM_LCP_ABSENT ? 0 : ham_regimes_excess(problem, i, damping, &rounding);
    for (int k = 0; k < problem->count; k++)
        if (ham_cone_role(problem, &problem->cones[k]) == HAM_LCP_IDLE)
            put_sliding_residual(problem, &problem->cones[k], 0, residual + problem->cones[k].row);
    ham_regimes_factor(problem, damping);
    ham_regimes_balance(problem, residual, residual);
    ham_add(lcp->z, residual, 1, lcp->n);
    return ham_all_finite(lcp->z, lcp->n);
}

void ham_regimes_vary(const ham_coulomb *problem, const ham_real *coefficients, ham_real *change)
{
    for (int k = 0; k < problem->count; k++) {
        const ham_cone *cone = &problem->cones[k];
        if (ham_cone_role(problem, cone) == HAM_LCP_IDLE)
            put_sliding_residual(problem, cone,
                                 coefficients[k] * (cone->normal < 0 ? 1 : problem->lcp->z[cone->normal]),
                                 change + cone->row);
    }
    ham_regimes_balance(problem, change, change);
}
