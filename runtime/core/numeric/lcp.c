/* The dual active-set method of Goldfarb and Idnani (Mathematical Programming 27, 1983).
 *
 * z stays non-negative and w stays 0 on the basic rows. The most violated row is raised until its w reaches
 * 0, or until a basic z does, which then leaves. A row that depends on the basic ones can only push one out,
 * so redundant rows need no special care.
 *
 * The factor L D L^T has the basic rows alone, each at its place among them, so open walls cost next to
 * nothing. It keeps to the envelope of A, which makes a chain of bodies cheap. */
#include "numeric/lcp.h"

#include "numeric/vector.h"

static int is_basic(const ham_lcp *lcp, int row)
{
    return lcp->role[row] == HAM_LCP_BASIC;
}

HAM_FOLDED const ham_real *matrix_row(const ham_lcp *lcp, int row)
{
    return lcp->matrix + (long)row * ham_lcp_rows(lcp);
}

HAM_FOLDED ham_real *factor_row(const ham_lcp *lcp, int place)
{
    return lcp->factor + (long)place * ham_lcp_rows(lcp);
}

/* The first column of a row's envelope. Code that is built for size keeps no envelope. */
static int first_column(const ham_lcp *lcp, int place)
{
    return HAM_SMALL ? 0 : (int)lcp->first[place];
}

/* Fills the factor's row at this place. Returns 0 if the row of A depends on the basic ones before it. */
static int eliminate(const ham_lcp *lcp, int row, int place)
{
    const ham_real *a = matrix_row(lcp, row);
    ham_real *l = factor_row(lcp, place);
    for (int j = 0, column = 0; j <= row; j++) {
        l[column] = a[j];
        column += is_basic(lcp, j);
    }
    int first = 0;
    while (!HAM_SMALL && first < place && l[first] == 0)
        first++;
    lcp->first[place] = (ham_real)first;
    for (int j = first; j < place; j++) {
        const int from = first_column(lcp, j);
        l[j] -= ham_dot(l, factor_row(lcp, j), from > first ? from : first, j);
    }
    for (int j = first; j < place; j++) {
        const ham_real scaled = l[j];
        l[j] = scaled / factor_row(lcp, j)[j];
        l[place] -= scaled * l[j];
    }
    return l[place] > HAM_DEPENDENT_PIVOT * a[row];
}

void ham_lcp_factor(const ham_lcp *lcp)
{
    for (int i = 0, place = 0; i < ham_lcp_rows(lcp); i++) {
        if (is_basic(lcp, i) && eliminate(lcp, i, place))
            place++;
        else if (is_basic(lcp, i))
            lcp->role[i] = HAM_LCP_IDLE;
    }
}

/* The basic unknowns are solved for at the front of z, and then moved to their rows. */
void ham_lcp_balance(const ham_lcp *lcp, const ham_real *offset, ham_real *z)
{
    int count = 0;
    for (int i = 0; i < ham_lcp_rows(lcp); i++) {
        if (is_basic(lcp, i)) {
            z[count] = -offset[i] - ham_dot(factor_row(lcp, count), z, first_column(lcp, count), count);
            count++;
        }
    }
    for (int i = 0; i < count; i++)
        z[i] /= factor_row(lcp, i)[i];
    for (int i = count - 1; i > 0; i--) {
        const ham_real *l = factor_row(lcp, i), known = z[i];
        for (int j = first_column(lcp, i); j < i; j++)
            z[j] -= l[j] * known;
    }
    for (int i = ham_lcp_rows(lcp) - 1; i >= 0; i--)
        z[i] = is_basic(lcp, i) ? z[--count] : 0;
}

/* An entry of A is a scalar product, so its rounding goes by the lengths of the two vectors, even where they
 * are at right angles and the entry is nothing but that rounding. */
ham_real ham_lcp_residual(const ham_lcp *lcp, int row, ham_real *rounding)
{
    const ham_real *a = matrix_row(lcp, row);
    ham_real sum = lcp->offset[row], size = ham_abs(sum);
    for (int j = 0; j < ham_lcp_rows(lcp); j++) {
        if (lcp->z[j] != 0 && (a[j] != 0 || matrix_row(lcp, j)[row] != 0)) {
            sum += a[j] * lcp->z[j];
            size += HAM_MATH(sqrt)(a[row]) * HAM_MATH(sqrt)(matrix_row(lcp, j)[j]) * ham_abs(lcp->z[j]);
        }
    }
    *rounding = lcp->rounding[row] + HAM_SUM_ROUNDING * size;
    return sum;
}

/* The basic row whose z reaches 0 first along the ray, before this distance; or -1. */
static int first_to_leave(const ham_lcp *lcp, int entering, ham_real *distance)
{
    const ham_real diagonal = matrix_row(lcp, entering)[entering];
    int leaving = -1;
    for (int j = 0; j < ham_lcp_rows(lcp); j++) {
        const ham_real ray = lcp->ray[j];
        if (ray < 0 &&
            ray * ray * matrix_row(lcp, j)[j] > HAM_DEPENDENT_PIVOT * HAM_DEPENDENT_PIVOT * diagonal &&
            lcp->z[j] < -ray * *distance) {
            *distance = ham_max(lcp->z[j] / -ray, 0);
            leaving = j;
        }
    }
    return leaving;
}

int ham_lcp_enter(const ham_lcp *lcp, int row)
{
    const ham_real *a = matrix_row(lcp, row);
    for (;;) {
        ham_real rounding;
        ham_lcp_balance(lcp, a, lcp->ray);
        ham_real pivot = a[row];
        for (int j = 0; j < ham_lcp_rows(lcp); j++)
            if (is_basic(lcp, j))
                pivot += a[j] * lcp->ray[j];
        const ham_real shortfall = ham_max(-ham_lcp_residual(lcp, row, &rounding), 0);
        ham_real distance = pivot > HAM_DEPENDENT_PIVOT * a[row] ? shortfall / pivot : HAM_INFINITY;
        const int leaving = first_to_leave(lcp, row, &distance);
        if (!(distance < HAM_INFINITY))
            return 0;
        for (int j = 0; j < ham_lcp_rows(lcp); j++)
            lcp->z[j] = ham_max(lcp->z[j] + distance * lcp->ray[j], 0);
        lcp->z[row] += distance;
        if (leaving < 0)
            break;
        lcp->role[leaving] = HAM_LCP_IDLE;
        lcp->z[leaving] = 0;
        ham_lcp_factor(lcp);
    }
    lcp->role[row] = HAM_LCP_BASIC;
    ham_lcp_factor(lcp);
    return 1;
}

/* Makes rows idle until the balance has no negative z. */
static void drop_negative(const ham_lcp *lcp)
{
    for (int dropped = 1; dropped;) {
        dropped = 0;
        ham_lcp_factor(lcp);
        ham_lcp_balance(lcp, lcp->offset, lcp->z);
        for (int i = 0; i < ham_lcp_rows(lcp); i++) {
            if (lcp->z[i] < 0) {
                lcp->role[i] = HAM_LCP_IDLE;
                dropped = 1;
            }
        }
    }
}

static int most_violated(const ham_lcp *lcp)
{
    ham_real worst = 0;
    int row = -1;
    for (int i = 0; i < ham_lcp_rows(lcp); i++) {
        if (lcp->role[i] != HAM_LCP_IDLE)
            continue;
        ham_real rounding;
        const ham_real w = ham_lcp_residual(lcp, i, &rounding);
        if (w >= -rounding)
            continue;
        const ham_real violation = -w / HAM_MATH(sqrt)(matrix_row(lcp, i)[i]);
        if (!(violation <= worst)) {
            worst = violation;
            row = i;
        }
    }
    return row;
}

int ham_lcp_solve_single(const ham_lcp *lcp)
{
    drop_negative(lcp);
    return lcp->role[0] != HAM_LCP_IDLE || lcp->offset[0] >= -lcp->rounding[0];
}

/* The rounding of one z is an error in each w that it acts on, and so on along a chain of rows. A row whose
 * own terms are all 0 has no other rounding than that. */
static void spread_rounding(const ham_lcp *lcp)
{
    const int n = ham_lcp_rows(lcp);
    ham_real *total = lcp->ray;
    for (int i = 0; i < n; i++)
        if (lcp->role[i] != HAM_LCP_ABSENT)
            ham_lcp_residual(lcp, i, &total[i]);
    for (int has_spread = 1; has_spread;) {
        has_spread = 0;
        for (int j = 0; j < n; j++) {
            const ham_real *a = matrix_row(lcp, j);
            for (int i = 0; i < n && lcp->role[j] != HAM_LCP_ABSENT; i++) {
                if (a[i] == 0 || lcp->role[i] == HAM_LCP_ABSENT)
                    continue;
                const ham_real error = ham_abs(a[i]) * total[j] / a[j];
                if (error > HAM_LENIENCE * total[i]) {
                    lcp->rounding[i] = total[i] = error;
                    has_spread = 1;
                }
            }
        }
    }
}

int ham_lcp_solve(const ham_lcp *lcp)
{
    /* Only the first guess is solved anew. Later, rounding could make a z that has just entered negative
     * again, and the method would cycle. */
    drop_negative(lcp);
    int row = most_violated(lcp);
    for (int left = HAM_PIVOTS_PER_WALL * ham_lcp_rows(lcp); row >= 0 && left > 0 && ham_lcp_enter(lcp, row);
         left--)
        row = most_violated(lcp);
    spread_rounding(lcp);
    return row < 0;
}

/* Keeps the rows with w = 0, and makes as many of them basic as can be. Returns whether any is left idle. */
static int has_redundant_rows(const ham_lcp *lcp)
{
    int idle = 0;
    for (int i = 0; i < ham_lcp_rows(lcp); i++) {
        ham_real rounding;
        if (lcp->role[i] == HAM_LCP_IDLE) {
            lcp->role[i] = ham_lcp_residual(lcp, i, &rounding) > rounding ? HAM_LCP_ABSENT : HAM_LCP_BASIC;
            idle |= is_basic(lcp, i);
        }
    }
    if (!idle)
        return 0;
    ham_lcp_factor(lcp);
    for (int i = 0; i < ham_lcp_rows(lcp); i++)
        if (lcp->role[i] == HAM_LCP_IDLE)
            return 1;
    return 0;
}

/* Adds to the projector the null vector that this redundant row stands for. */
static void add_null_vector(const ham_lcp *lcp, int row, ham_real *projector)
{
    const int n = ham_lcp_rows(lcp);
    ham_real *v = lcp->ray, *along = lcp->offset;
    ham_lcp_balance(lcp, matrix_row(lcp, row), v);
    v[row] = 1;
    for (int pass = 0; pass < 2; pass++) {
        for (int i = 0; i < n; i++)
            along[i] = lcp->role[i] ? ham_dot(projector + (long)i * n, v, 0, n) : 0;
        for (int i = 0; i < n; i++)
            v[i] -= along[i];
    }
    const ham_real square = ham_dot(v, v, 0, n);
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n && lcp->role[i]; j++)
            projector[(long)i * n + j] += v[i] * v[j] / square;
}

/* With P the projector on the null space of A, the solutions are the non-negative (z - P z) + P y. The
 * conditions for the least norm are then a problem of the same kind, with P for A and the solution for w. */
void ham_lcp_least_norm(const ham_lcp *lcp, ham_real *projector)
{
    const int n = ham_lcp_rows(lcp);
    if (!has_redundant_rows(lcp))
        return;
    ham_real greatest = 0;
    for (int i = 0; i < n; i++) {
        greatest = ham_max(greatest, lcp->z[i]);
        for (int j = 0; j < n && lcp->role[i]; j++)
            projector[(long)i * n + j] = 0;
    }
    for (int i = 0; i < n; i++)
        if (lcp->role[i] == HAM_LCP_IDLE)
            add_null_vector(lcp, i, projector);

    ham_lcp inner = *lcp;
    inner.matrix = projector;
    for (int i = 0; i < n; i++) {
        inner.role[i] = lcp->role[i] ? HAM_LCP_IDLE : HAM_LCP_ABSENT;
        inner.offset[i] = lcp->role[i] ? lcp->z[i] - ham_dot(matrix_row(&inner, i), lcp->z, 0, n) : 0;
        inner.rounding[i] = HAM_DEPENDENT_PIVOT * greatest;
    }
    ham_lcp_solve(&inner);
    for (int i = 0; i < n; i++) {
        ham_real rounding;
        inner.ray[i] = inner.role[i] == HAM_LCP_IDLE ? ham_lcp_residual(&inner, i, &rounding) : 0;
    }
    for (int i = 0; i < n; i++)
        lcp->z[i] = ham_max(inner.ray[i], 0);
}
