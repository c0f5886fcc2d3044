/* The bounds are convex, so a barrier method cannot miss any room that there is. The unknowns are a shift for
 * each dependent row, and the least room r. It minimises
 *
 *     -weight*r + |z|^2/2 - the sum of log((bound - r)^2 - |force|^2),
 *
 * by Newton's method, while the weight grows. The second term keeps a wedge from taking ever greater forces.
 * All forces here are pure numbers: they are multiplied by the root of their scale, and divided by their
 * size. */
#include "numeric/room.h"

#include "numeric/vector.h"

typedef struct {
    const ham_coulomb *problem;
    ham_real size, room;
    int count;        /* of the unknowns; the room is the last */
    ham_real *slopes; /* by row: the derivatives of its force by the unknowns */
    ham_real *hessian, *gradient;
} barrier;

static ham_real unit_of(const barrier *self, int row)
{
    return self->size / HAM_MATH(sqrt)(self->problem->scale[row]);
}

static ham_real force_of(const barrier *self, int row)
{
    return self->problem->lcp->z[row] / unit_of(self, row);
}

/* The equation of a dependent row keeps z from moving along its null vector. With a residual, it moves it. */
static void find_slopes(barrier *self)
{
    const ham_coulomb *problem = self->problem;
    const int n = problem->lcp->n;
    for (int row = 0; row < n && self->count < n; row++)
        self->count += (problem->marks[row] & HAM_ROW_IS_DEPENDENT) != 0;
    ham_clear(self->slopes, n * self->count);
    for (int row = 0, unknown = 0; unknown < self->count - 1; row++) {
        if (!(problem->marks[row] & HAM_ROW_IS_DEPENDENT))
            continue;
        problem->marks[row] |= HAM_ROW_IS_SOLVED;
        ham_clear(problem->change, n);
        problem->change[row] = unit_of(self, row);
        ham_regimes_balance(problem, problem->change, problem->change);
        for (int i = 0; i < n; i++)
            self->slopes[i * self->count + unknown] = problem->change[i] / unit_of(self, i);
        unknown++;
    }
}

/* Adds a term that depends on the unknowns only along v, and has these derivatives there. */
static void add_term(const barrier *self, const ham_real *v, ham_real first, ham_real second)
{
    ham_add(self->gradient, v, first, self->count);
    for (int i = 0; i < self->count; i++)
        ham_add(self->hessian + i * self->count, v, second * v[i], self->count);
}

/* The bound is on the force of so many of the cone's rows. */
static void add_barrier(const barrier *self, const ham_cone *cone, int rows)
{
    const int count = self->count;
    ham_real *v = self->problem->centre, unit = unit_of(self, cone->row);
    const ham_real bound = ham_cone_bound(self->problem, cone) / unit - self->room;
    const ham_real force = rows > 0 ? ham_length(self->problem->lcp->z + cone->row, rows) / unit : 0;
    const ham_real factor = 2 / ((bound - force) * (bound + force));
    ham_clear(v, count);
    if (cone->normal >= 0)
        ham_add(v, self->slopes + cone->normal * count,
                cone->coefficient * unit_of(self, cone->normal) / unit, count);
    v[count - 1] = -1;
    add_term(self, v, 0, -factor);
    for (int i = 0; i < count; i++)
        v[i] *= bound;
    for (int row = cone->row; row < cone->row + rows; row++) {
        add_term(self, self->slopes + row * count, 0, factor);
        ham_add(v, self->slopes + row * count, -force_of(self, row), count);
    }
    add_term(self, v, -factor, factor * factor);
}

static void differentiate(const barrier *self, ham_real weight)
{
    const ham_coulomb *problem = self->problem;
    ham_clear(self->hessian, self->count * self->count);
    ham_clear(self->gradient, self->count);
    self->gradient[self->count - 1] = -weight;
    for (int row = 0; row < problem->lcp->n; row++) {
        if (problem->lcp->role[row] != HAM_LCP_BASIC)
            continue;
        add_term(self, self->slopes + row * self->count, force_of(self, row), 1);
        if (row < problem->nwall) /* its load is the bound of a cone with no force */
            add_barrier(self, &(const ham_cone){.normal = row, .row = row, .coefficient = 1}, 0);
    }
    for (int k = 0; k < problem->count; k++)
        if (ham_cone_role(problem, &problem->cones[k]) == HAM_LCP_BASIC)
            add_barrier(self, &problem->cones[k], ham_cone_rows(&problem->cones[k]));
}

/* Divides the gradient by the Hessian, and returns the square of Newton's decrement. Near the bounds,
 * rounding hides the curvature of the directions that are far from them. Those were centred before, and are
 * left. */
static ham_real find_step(const barrier *self)
{
    const int count = self->count;
    ham_real *a = self->hessian, *g = self->gradient, *least = self->problem->centre, square = 0;
    for (int k = 0; k < count; k++)
        least[k] = HAM_SUM_ROUNDING * a[k * count + k];
    for (int k = 0; k < count; k++) {
        ham_real *pivot = a + k * count + k;
        if (!(*pivot > least[k]))
            *pivot = HAM_INFINITY;
        square += g[k] / *pivot * g[k];
        for (int i = k + 1; i < count; i++) {
            const ham_real share = -a[i * count + k] / *pivot;
            ham_add(a + i * count + k + 1, pivot + 1, share, count - k - 1);
            g[i] += share * g[k];
        }
    }
    for (int k = count - 1; k >= 0; k--)
        g[k] = (g[k] - ham_dot(a + k * count, g, k + 1, count)) / a[k * count + k];
    return square;
}

/* A step of less than 1 in the norm of the Hessian cannot leave the bounds. At a minimum, the room is within
 * a few times 1/weight of the most that there is. */
void ham_room_centre(const ham_coulomb *problem, ham_real size)
{
    const ham_lcp *lcp = problem->lcp;
    barrier self = {problem, size, -1, 1, lcp->factor, problem->system, problem->change};
    find_slopes(&self);
    ham_real weight = 1;
    for (int round = 0; round < HAM_MOST_CENTRINGS && HAM_EPSILON * weight < 1; round++) {
        differentiate(&self, weight);
        const ham_real decrement = HAM_MATH(sqrt)(find_step(&self)), share = 1 / (1 + decrement);
        for (int row = 0; row < lcp->n; row++)
            lcp->z[row] -= share * unit_of(&self, row) *
                           ham_dot(self.slopes + row * self.count, self.gradient, 0, self.count);
        self.room -= share * self.gradient[self.count - 1];
        if (decrement > 1)
            continue;
        if (self.room > 0)
            return;
        weight *= HAM_BARRIER_RISE;
    }
}
