/* The implicit block, in three stages. The unknowns are scaled so that M has a unit diagonal and the rows of
 * S unit length, which removes all units. Gram-Schmidt with pivoting then picks independent rows of S, anew
 * at each factoring, so no fixed choice among redundant constraints can become singular. What is left is
 * solved by Gaussian elimination with row pivoting, which also copes with an M that is singular by itself.
 *
 * Where some part is light, the rows of S are the first pivots, each for the unknown that weighs most in it.
 * So that part takes its acceleration from the heavy ones that hold it. Its own equation would give that as a
 * difference of large forces over a small mass. A build for size does without this. */
#include "numeric/kkt.h"

#include "ham_tolerances.h"
#include "numeric/vector.h"

/* After the matrix come the scale of each unknown (0 for a row left out), the row exchanges, the reciprocals
 * of the pivots, and working space for S. That is left with the number of column exchanges, which is less
 * than n, and with those. */
#define SCALES(block, size) ((block) + (size) * (size))
#define EXCHANGES(block, size) (SCALES(block, size) + (size))
#define RECIPROCALS(block, size) (EXCHANGES(block, size) + (size))
#define REMAINDERS(block, size) (RECIPROCALS(block, size) + (size))

static ham_real largest_scaled(int count, const ham_real *row, const ham_real *scale)
{
    ham_real largest = 0;
    for (int i = 0; i < count; i++)
        largest = ham_max(ham_abs(row[i] * scale[i]), largest);
    return largest;
}

static void scale_constraints(int n, int size, ham_real *block)
{
    ham_real *scale = SCALES(block, size);
    for (int i = n; i < size; i++) {
        const ham_real largest = largest_scaled(n, block + i * size, scale);
        scale[i] = largest > HAM_TINY ? 1 / largest : 0;
    }
}

static void scale_masses(int n, int size, ham_real *block)
{
    for (int i = 0; i < n; i++) {
        const ham_real mass = ham_abs(block[i * size + i]);
        SCALES(block, size)[i] = mass > HAM_TINY ? 1 / HAM_MATH(sqrt)(mass) : 0;
    }
}

/* An unknown without mass takes its scale from what it is coupled to. */
static void scale_massless(int n, int size, ham_real *block)
{
    ham_real *scale = SCALES(block, size);
    for (int i = 0; i < n; i++) {
        if (scale[i] == 0) {
            const ham_real largest = largest_scaled(size, block + i * size, scale);
            scale[i] = largest > HAM_TINY ? 1 / largest : 1;
        }
    }
}

/* Redundant constraints may agree only on the constraint manifold, which the state meets to rounding. So a
 * row counts as dependent well above that level: below the square root of epsilon in length. */
static int longest_row(int n, int m, const ham_real *rows)
{
    int longest = -1;
    ham_real most = HAM_EPSILON;
    for (int i = 0; i < m; i++) {
        const ham_real squared = ham_dot(rows + i * n, rows + i * n, 0, n);
        if (squared > most) {
            most = squared;
            longest = i;
        }
    }
    return longest;
}

/* Sets the scale of each dependent row of S to 0, and returns the number of the others. */
static int drop_dependent_rows(int n, int m, ham_real *block)
{
    const int size = n + m;
    ham_real *scale = SCALES(block, size), *chosen = EXCHANGES(block, size), *rows = REMAINDERS(block, size);
    int rank = 0;
    for (int i = 0; i < m; i++) {
        chosen[i] = 0;
        for (int j = 0; j < n; j++)
            rows[i * n + j] = block[(n + i) * size + j] * scale[j] * scale[n + i];
    }
    for (int next; (next = longest_row(n, m, rows)) >= 0; rank++) {
        ham_real *row = rows + next * n;
        const ham_real squared = ham_dot(row, row, 0, n);
        chosen[next] = 1;
        for (int i = 0; i < m; i++)
            if (chosen[i] == 0)
                ham_add(rows + i * n, row, -ham_dot(rows + i * n, row, 0, n) / squared, n);
        for (int j = 0; j < n; j++)
            row[j] = 0;
    }
    for (int i = 0; i < m; i++)
        scale[n + i] *= chosen[i];
    return rank;
}

static void apply_scales(int size, ham_real *block)
{
    const ham_real *scale = SCALES(block, size);
    for (int i = 0; i < size; i++) {
        for (int j = 0; j < size; j++)
            block[i * size + j] = block[i * size + j] * scale[i] * scale[j];
        if (scale[i] == 0)
            block[i * size + i] = 1;
    }
}

/* In a scaled block: is some mass small beside another, as it stands or as a constraint passes it on? */
static int has_light_part(int n, int size, const ham_real *block)
{
    const ham_real *scale = SCALES(block, size);
    ham_real least = HAM_HUGE, most = 0;
    int is_lopsided = 0;
    for (int j = 0; j < n; j++) {
        least = ham_min(scale[j], least);
        most = ham_max(scale[j], most);
        for (int i = n; i < size; i++) {
            const ham_real weight = block[i * size + j] * block[i * size + j];
            is_lopsided |= (weight > 0) & (weight < HAM_CLEAR_PIVOT * HAM_CLEAR_PIVOT);
        }
    }
    return is_lopsided || least * least < HAM_CLEAR_PIVOT * most * most;
}

/* Moves the unknown that weighs most in this row of S to column k. */
static void exchange_columns(int n, int size, ham_real *block, int k, const ham_real *constraint)
{
    int best = k;
    for (int j = k + 1; j < n; j++)
        if (ham_abs(constraint[j]) > ham_abs(constraint[best]))
            best = j;
    if (k == n - 1)
        return;
    REMAINDERS(block, size)[0] = (ham_real)(k + 1);
    REMAINDERS(block, size)[k + 1] = (ham_real)best;
    for (int i = 0; best != k && i < size; i++)
        ham_exchange(block + i * size + k, block + i * size + best);
}

static int factor_with_pivoting(int n, int size, ham_real *block)
{
    int constraint = !HAM_SMALL && has_light_part(n, size, block) ? n : size;
    for (int k = 0; k < size; k++) {
        ham_real *row = block + k * size;
        while (constraint < size && SCALES(block, size)[constraint] == 0)
            constraint++;
        const int is_held = constraint < size;
        int best = is_held ? constraint++ : k;
        if (is_held)
            exchange_columns(n, size, block, k, block + best * size);
        for (int i = k + 1; !is_held && i < size; i++)
            if (ham_abs(block[i * size + k]) > ham_abs(block[best * size + k]))
                best = i;
        EXCHANGES(block, size)[k] = (ham_real)best;
        for (int j = 0; best != k && j < size; j++)
            ham_exchange(row + j, block + best * size + j);
        /* The pivot of a constraint divides twice: once more for its multiplier. */
        if (!((is_held ? row[k] * row[k] : ham_abs(row[k])) > HAM_SINGULAR_PIVOT))
            return 0;
        RECIPROCALS(block, size)[k] = 1 / row[k];
        for (ham_real *other = row + size; other < block + size * size; other += size) {
            other[k] *= RECIPROCALS(block, size)[k];
            if (other[k] != 0)
                ham_add(other + k + 1, row + k + 1, -other[k], size - k - 1);
        }
    }
    return 1;
}

static int factor_scaled(int n, int size, ham_real *block)
{
    apply_scales(size, block);
    if (!HAM_SMALL && 0 < n && n < size)
        REMAINDERS(block, size)[0] = 0;
    if (factor_with_pivoting(n, size, block))
        return 1;
    for (int i = 0; i < size; i++) {
        SCALES(block, size)[i] = RECIPROCALS(block, size)[i] = HAM_NAN;
        EXCHANGES(block, size)[i] = (ham_real)i;
    }
    return 0;
}

int ham_kkt_factor(int n, int m, ham_real *block)
{
    const int size = n + m;
    scale_masses(n, size, block);
    scale_constraints(n, size, block);
    scale_massless(n, size, block);
    scale_constraints(n, size, block);
    const int rank = drop_dependent_rows(n, m, block);
    return factor_scaled(n, size, block) ? rank : -1;
}

void ham_kkt_factor_mass(int n, ham_real *block)
{
    scale_masses(n, n, block);
    scale_massless(n, n, block);
    factor_scaled(n, n, block);
}

/* The newest unknown comes last, so that the rest of the sum need not wait for it. */
static ham_real back_substituted(int size, const ham_real *row, const ham_real *z, int i)
{
    if (HAM_SMALL)
        return z[i] - ham_dot(row, z, i + 1, size);
    ham_real rest = z[i];
    for (int j = size - 1; j > i; j--)
        rest -= row[j] * z[j];
    return rest;
}

void ham_kkt_solve(int n, int m, const ham_real *block, ham_real *z)
{
    const int size = n + m;
    const ham_real *scale = SCALES(block, size);
    for (int i = 0; i < size; i++)
        z[i] *= scale[i];
    /* Most right sides are unit vectors, whose leading zeros take no work. */
    for (int i = 0, zeros = 0; i < size; i++) {
        ham_exchange(z + i, z + (int)EXCHANGES(block, size)[i]);
        if (!HAM_SMALL && zeros == i && z[i] == 0)
            zeros++;
        else
            z[i] -= ham_dot(block + i * size, z, zeros, i);
    }
    for (int i = size - 1; i >= 0; i--)
        z[i] = back_substituted(size, block + i * size, z, i) * RECIPROCALS(block, size)[i];
    for (int k = !HAM_SMALL && n > 0 && m > 0 ? (int)REMAINDERS(block, size)[0] : 0; k > 0; k--)
        ham_exchange(z + k - 1, z + (int)REMAINDERS(block, size)[k]);
    for (int i = 0; i < size; i++)
        z[i] *= scale[i];
}
