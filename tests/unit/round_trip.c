/* What the printer writes, the parser must read back as the very same node. The expressions are built at
 * random from the graph's constructors, so neither side has a hand in them. */
#include "expr/print.h"
#include "model/load.h"
#include "support/random.h"
#include "support/suite.h"

#include <string.h>

static const char model[] = "param k = 1, a[i in -1..1] = i\n"
                            "function V(u) = u^3\n"
                            "coords θ, q[1..2]\n"
                            "discrete sin = 0\n"
                            "lagrangian L = θ'^2 + q[1]'^2 + q[2]'^2\n";

typedef struct {
    hybrid_system *system;
    uint64_t seed;
} sampler;

static const expr *random_leaf(sampler *from)
{
    const hybrid_system *system = from->system;
    switch (random_integer(&from->seed, 0, 5)) {
    case 0:
        return expr_ratio(system->pool, random_integer(&from->seed, -9, 9),
                          random_integer(&from->seed, 1, 3));
    case 1:
        return random_integer(&from->seed, 0, 1) ? system->time : expr_pi(system->pool);
    case 2:
        return system->parameters.items[random_integer(&from->seed, 0, system->parameters.count - 1)].symbol;
    default:
        return system->state.items[random_integer(&from->seed, 0, system->state.count - 1)].symbol;
    }
}

static const expr *random_expression(sampler *from, int depth)
{
    if (!depth)
        return random_leaf(from);
    expr_pool *pool = from->system->pool;
    const expr *a = random_expression(from, depth - 1);
    const expr *b = random_expression(from, random_integer(&from->seed, 0, depth - 1));
    const expr *x = from->system->state.items[0].symbol;
    const uint8_t orders[FUNCTION_MAX_ARITY] = {(uint8_t)random_integer(&from->seed, 0, 3)};
    switch (random_integer(&from->seed, 0, 8)) {
    case 0:
        return expr_add(pool, a, b);
    case 1:
        return expr_sub(pool, b, a);
    case 2:
        return expr_mul(pool, a, b);
    case 3:
        return expr_div(pool, b, a);
    case 4:
        return expr_pow(pool, expr_add(pool, a, x), b);
    case 5:
        return expr_powi(pool, a, random_integer(&from->seed, -3, 3));
    case 6:
        return expr_apply(pool, from->system->functions.items[0], orders, &a);
    case 7:
        return expr_if(
            pool, expr_compare(pool, (expr_kind)random_integer(&from->seed, EXPR_LESS, EXPR_NOT_EQUAL), a, x),
            b, x);
    default:
        return expr_call2(pool, (builtin)random_integer(&from->seed, 0, CALL_COUNT - 1), expr_add(pool, a, x),
                          expr_add(pool, b, x));
    }
}

START_TEST(printed_expressions_read_back)
{
    enum { SAMPLES = 3000 };
    diagnostics quiet = {0};
    sampler from = {model_load_text("model.ham", model, strlen(model), NULL, 0, &quiet), 1};
    ck_assert_ptr_nonnull(from.system);
    int read_back = 0;
    for (int i = 0; i < SAMPLES; i++) {
        const expr *built = random_expression(&from, 1 + i % 4);
        const char *printed = expr_to_string(from.system->memory, built);
        const expr *read = model_expression(from.system, "--with", printed, HAS_SYMBOL, &quiet).value;
        /* A few, such as 1/0 or (-2)^x, have no value, and are refused. */
        ck_assert_msg(!read || read == built, "%s reads back as %s", printed,
                      expr_to_string(from.system->memory, read));
        read_back += read != NULL;
    }
    ck_assert_int_gt(read_back, SAMPLES * 95 / 100);
    system_destroy(from.system);
}
END_TEST

Suite *test_suite(void)
{
    return suite_of("round_trip", (const TTest *[]){printed_expressions_read_back, NULL});
}
