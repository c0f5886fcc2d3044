/* The store of a run: its arrays fit and do not overlap, and a copy of it is a run of its own. */
#include "workspace.h"
#include "support/ball.h"
#include "support/random.h"
#include "support/suite.h"

#include <stdlib.h>
#include <string.h>

/* Marks the bytes of an array as taken. */
static void claim(const ham_sim *sim, char *is_taken, const void *array, long count, size_t size)
{
    const long offset = (const char *)array - (const char *)sim->store, bytes = count * (long)size;
    ck_assert_int_ge(offset, 0);
    ck_assert_int_le(offset + bytes, ham_store_size(sim->model) * (long)sizeof(ham_real));
    ck_assert_int_eq(offset % (long)sizeof(ham_real), 0);
    ck_assert_ptr_null(memchr(is_taken + offset, 1, (size_t)bytes));
    memset(is_taken + offset, 1, (size_t)bytes);
}

#define CLAIM(member, count) claim(sim, is_taken, sim->member, count, sizeof *sim->member)

/* The counts here are those that the comments in ham_sim.h promise. */
static void claim_motion(const ham_sim *sim, char *is_taken, long order, long series)
{
    const long n = sim->model->nstate, functions = sim->model->nfunction;
    CLAIM(x, 2 * n);
    CLAIM(before, n);
    CLAIM(par_in_force, sim->model->nparam);
    CLAIM(mode, functions);
    CLAIM(state.scratch, 4 * n);
    CLAIM(state.trial_mode, functions);
    CLAIM(step.base, 2 * n);
    CLAIM(step.series, series);
    CLAIM(step.polynomials, 3 * (order + 1));
    CLAIM(step.noise, n + functions + sim->model->contacts->count);
    CLAIM(step.values, functions);
    CLAIM(step.ranges, functions);
}

static void claim_events(const ham_sim *sim, char *is_taken)
{
    const long functions = sim->model->nfunction, contacts = sim->model->contacts->count;
    CLAIM(functions, functions);
    CLAIM(zeno.of, functions);
    CLAIM(queue.events, functions + 1);
    CLAIM(is_blamed, functions);
    CLAIM(contacts.state, functions);
    CLAIM(contacts.is_reported, functions);
    CLAIM(contacts.is_known, contacts);
    CLAIM(contacts.forces, contacts);
    CLAIM(contacts.lcp.matrix, contacts * contacts);
    CLAIM(contacts.lcp.factor, contacts * contacts);
    CLAIM(contacts.lcp.role, contacts);
    CLAIM(contacts.lcp.z, contacts);
}

START_TEST(the_arrays_fit_and_lie_apart)
{
    uint64_t seed = 1;
    for (int trial = 0; trial < 200; trial++) {
        const int order = random_integer(&seed, 2, 24), series = random_integer(&seed, 2, 300);
        /* Either of the two jets may be the greater. */
        const ham_jets jets[] = {{.order = order, .size = series}, {.order = order - 1, .size = series / 2}};
        const ham_contacts contacts = {.count = random_integer(&seed, 0, 9), .jets = &jets[trial % 2]};
        const ham_model model = {.nstate = random_integer(&seed, 1, 20),
                                 .nparam = random_integer(&seed, 0, 5),
                                 .nfunction = contacts.count + random_integer(&seed, 0, 9),
                                 .jets = &jets[1 - trial % 2],
                                 .contacts = &contacts};
        ham_sim sim = {.model = &model, .store = calloc(ham_store_size(&model), sizeof(ham_real))};
        const size_t bytes = ham_store_size(&model) * sizeof(ham_real);
        char *is_taken = calloc(bytes, 1);
        ham_workspace_lay_out(&sim);
        ck_assert_ptr_eq(sim.x, sim.store);
        ck_assert_int_eq((uintptr_t)sim.step.series % HAM_CACHE_LINE, 0);
        claim_motion(&sim, is_taken, order, series);
        claim_events(&sim, is_taken);
        free(is_taken);
        free(sim.store);
    }
}
END_TEST

static void finish(ball *run, double t_end)
{
    while (ham_sim_advance(&run->sim, t_end, 0) == HAM_EVENT)
        continue;
    ck_assert_double_eq(ham_sim_time(&run->sim), t_end);
}

START_TEST(a_run_needs_no_clean_store_and_writes_only_there)
{
    struct {
        ball run;
        unsigned char beyond[64];
    } memory;
    unsigned char untouched[sizeof memory.beyond];
    memset(&memory, 0xff, sizeof memory);
    memset(untouched, 0xff, sizeof untouched);
    ck_assert_int_eq(ham_store_size(&ball_model), BALL_STORE);
    ball_drop(&memory.run, 1, 0.5, 0);
    finish(&memory.run, 4);
    ck_assert_double_eq(ham_sim_force(&memory.run.sim, BALL_GROUND), 2);
    ck_assert_mem_eq(memory.beyond, untouched, sizeof untouched);
}
END_TEST

/* The ball bounces until about t = 2, rests, and lifts off at t = 4. The copy lies at every place in a cache
 * line. */
START_TEST(a_copy_goes_on_as_the_original_would)
{
    for (int tenths = 0; tenths < 50; tenths++) {
        ball original, unbroken;
        ham_real *memory = malloc(sizeof(ball) + HAM_CACHE_LINE);
        ball *copy = (ball *)(memory + tenths % (HAM_CACHE_LINE / sizeof *memory));
        ball_drop(&unbroken, 1, 0.3, 0.5);
        finish(&unbroken, 6);
        ball_drop(&original, 1, 0.3, 0.5);
        finish(&original, tenths / 10.0);
        *copy = original;
        copy->sim.store = copy->store;
        memset(&original.sim, 0xff, sizeof original.sim);
        memset(original.store, 0xff, sizeof original.store);
        finish(copy, 6);
        ck_assert_mem_eq(ham_sim_state(&copy->sim), ham_sim_state(&unbroken.sim),
                         BALL_NSTATE * sizeof(double));
        free(memory);
    }
}
END_TEST

Suite *test_suite(void)
{
    return suite_of("workspace", (const TTest *[]){the_arrays_fit_and_lie_apart,
                                                   a_run_needs_no_clean_store_and_writes_only_there,
                                                   a_copy_goes_on_as_the_original_would, NULL});
}
