/* The solver of Coulomb's law on random small problems. Each solution is held against the law itself. Where
 * it finds none, every regime is tried with GSL's singular value decomposition. */
#include "numeric/coulomb.h"
#include "support/random.h"
#include "support/suite.h"

#include <gsl/gsl_linalg.h>

enum { WALLS = 4, CONES = 5, N = WALLS + 2 * CONES, FREEDOMS = 6, ROUNDS = 1500 };
static const double CLOSE = 1e-8;

typedef struct {
    double matrix[N * N], factor[N * N], system[N * N];
    double offset[N], rounding[N], z[N], first[N], ray[N], scale[N], centre[N], change[N], saved[N];
    unsigned char role[N], marks[N], saved_roles[N];
    ham_cone cones[CONES];
    ham_lcp lcp;
    ham_coulomb problem;
} example;

typedef struct {
    int dimension, walls;
    int is_impact; /* no direction is given, and the offset is the rate of some velocity */
} family;

/* Small whole numbers make redundant rows and ties common. */
static double random_entry(uint64_t *seed, int is_whole)
{
    return is_whole ? random_integer(seed, -1, 2) : random_real(seed, -1, 1);
}

static void random_cones(uint64_t *seed, family kind, example *e)
{
    for (int k = 0; k < e->problem.count; k++) {
        const double angle =
            kind.dimension == 2 ? random_real(seed, 0, 2 * M_PI) : M_PI * random_integer(seed, 0, 1);
        e->cones[k] = (ham_cone){.normal = k < kind.walls ? k : -1,
                                 .row = kind.walls + k * kind.dimension,
                                 .dimension = kind.dimension,
                                 .is_given = !kind.is_impact && random_integer(seed, 0, 1),
                                 .coefficient = random_real(seed, 0.05, 1.5),
                                 .direction = {cos(angle), kind.dimension == 2 ? sin(angle) : 0}};
    }
}

static void random_example(uint64_t *seed, family kind, example *e)
{
    const int cones = kind.walls + (!kind.is_impact && random_integer(seed, 0, 1));
    const int n = kind.walls + cones * kind.dimension, freedoms = random_integer(seed, 1, FREEDOMS);
    const int is_whole = random_integer(seed, 0, 1);
    *e = (example){.lcp = {n, e->matrix, e->offset, e->rounding, e->z, e->role, e->factor, e->first, e->ray},
                   .problem = {&e->lcp, kind.walls, cones, e->cones, e->scale, e->system, e->centre,
                               e->change, e->saved, e->marks, e->saved_roles}};
    random_cones(seed, kind, e);
    for (int k = 0; k < freedoms; k++) {
        double column[N] = {0};
        const double velocity = random_entry(seed, is_whole) - 0.5 * !is_whole;
        for (int i = 0; i < n; i++) {
            column[i] = random_entry(seed, is_whole);
            e->offset[i] -= column[i] * velocity;
            e->rounding[i] += HAM_LENIENCE * HAM_ROUNDING * fabs(column[i] * velocity);
        }
        for (int i = 0; i < n * n; i++)
            e->matrix[i] += column[i / n] * column[i % n];
    }
    for (int i = 0; i < n; i++)
        e->role[i] = HAM_LCP_BASIC;
    ham_regimes_find_scales(&e->problem);
    ham_coulomb_guess_sticking(&e->problem);
}

/* The greatest breach of the law by z, beside the size of z. `cones` has the given directions. */
static double breach(const example *e, const ham_cone *cones, const double *z)
{
    const int n = e->lcp.n;
    double w[N], worst = 0, size = 1;
    for (int i = 0; i < n; i++) {
        w[i] = e->offset[i];
        size += fabs(z[i]) * 1e-4;
        for (int j = 0; j < n; j++)
            w[i] += e->matrix[i * n + j] * z[j];
        if (i < e->problem.nwall)
            worst = fmax(worst, fabs(fmin(z[i], w[i])));
    }
    for (const ham_cone *cone = cones; cone < cones + e->problem.count; cone++) {
        const double bound = cone->coefficient * (cone->normal < 0 ? 1 : fmax(z[cone->normal], 0));
        double trial[2] = {0, 0};
        for (int i = 0; i < cone->dimension; i++)
            trial[i] = cone->is_given ? -bound * cone->direction[i] : z[cone->row + i] - w[cone->row + i];
        const double length = hypot(trial[0], trial[1]);
        for (int i = 0; i < cone->dimension; i++)
            worst = fmax(worst, fabs(z[cone->row + i] - trial[i] * (length > bound ? bound / length : 1)));
    }
    return worst / size;
}

/* Each wall is loaded or not, and each cone sticks or slides one way or the other. */
static void solve_regime(const example *e, const ham_cone *cones, int regime, double *z)
{
    const int n = e->lcp.n;
    double u[N * N] = {0}, v[N * N], singular[N], work[N], right[N] = {0};
    for (int i = 0; i < n; i++) {
        const ham_cone *cone = i < e->problem.nwall ? NULL : &cones[i - e->problem.nwall];
        const int base = cone ? 3 : 2, digit = regime % base;
        regime /= base;
        if (digit == 0 && !(cone && cone->is_given)) {
            for (int j = 0; j < n; j++)
                u[i * n + j] = e->matrix[i * n + j];
            right[i] = -e->offset[i];
            continue;
        }
        u[i * n + i] = 1;
        const double ratio =
            !cone ? 0 : cone->coefficient * (cone->is_given ? cone->direction[0] : 2 * digit - 3);
        if (cone && cone->normal >= 0)
            u[i * n + cone->normal] = ratio;
        else
            right[i] = -ratio;
    }
    const size_t size = (size_t)n;
    gsl_matrix_view u_view = gsl_matrix_view_array(u, size, size),
                    v_view = gsl_matrix_view_array(v, size, size);
    gsl_vector_view s_view = gsl_vector_view_array(singular, size),
                    work_view = gsl_vector_view_array(work, size);
    gsl_vector_view right_view = gsl_vector_view_array(right, size), z_view = gsl_vector_view_array(z, size);
    gsl_linalg_SV_decomp(&u_view.matrix, &v_view.matrix, &s_view.vector, &work_view.vector);
    for (int i = 0; i < n; i++)
        singular[i] = singular[i] < CLOSE ? 0 : singular[i];
    gsl_linalg_SV_solve(&u_view.matrix, &v_view.matrix, &s_view.vector, &right_view.vector, &z_view.vector);
}

static int some_regime_fits(const example *e, const ham_cone *cones)
{
    const int regimes = (int)(pow(2, e->problem.nwall) * pow(3, e->problem.count));
    for (int regime = 0; regime < regimes; regime++) {
        double z[N];
        solve_regime(e, cones, regime, z);
        if (breach(e, cones, z) < CLOSE)
            return 1;
    }
    return 0;
}

/* Returns how many had no solution. */
static int check_family(family kind, uint64_t seed)
{
    int unsolved = 0;
    for (int round = 0; round < ROUNDS; round++) {
        example e;
        random_example(&seed, kind, &e);
        const example before = e;
        if (ham_coulomb_solve(&e.problem) <= HAM_SOLVED) {
            ck_assert_msg(breach(&e, before.cones, e.z) < CLOSE, "round %d breaks the law", round);
            ham_coulomb_make_room(&e.problem);
            ck_assert_msg(breach(&e, before.cones, e.z) < CLOSE, "round %d breaks the law, with room", round);
        } else {
            unsolved++;
            ck_assert_msg(kind.dimension == 2 || !some_regime_fits(&e, before.cones),
                          "round %d has a solution", round);
        }
    }
    return unsolved;
}

START_TEST(planar_forces_are_found_wherever_a_regime_fits)
{
    const int unsolved = check_family((family){.dimension = 1, .walls = 1 + _i}, 1 + (uint64_t)_i);
    ck_assert(0 < unsolved && unsolved < ROUNDS / 2);
}
END_TEST

START_TEST(spatial_forces_obey_the_law)
{
    ck_assert_int_lt(check_family((family){.dimension = 2, .walls = 1 + _i}, 11 + (uint64_t)_i), ROUNDS / 2);
}
END_TEST

/* A plastic impact always has a solution (Anitescu and Potra, Nonlinear Dynamics 14, 1997). */
START_TEST(every_plastic_impact_is_solved)
{
    const family kind = {.dimension = 1 + _i % 2, .walls = 1 + _i / 2, .is_impact = 1};
    ck_assert_int_eq(check_family(kind, 21 + (uint64_t)_i), 0);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_of("coulomb", (const TTest *const[]){NULL});
    suite_add_loop(suite, planar_forces_are_found_wherever_a_regime_fits, 3);
    suite_add_loop(suite, spatial_forces_obey_the_law, 2);
    suite_add_loop(suite, every_plastic_impact_is_solved, 2 * WALLS);
    return suite;
}
