/* `along y'` on the wall `y >= 0` is a typing error. It would run, with friction bearing some load. */
#include "model/mechanics/parts.h"
#include "model/mechanics/warnings.h"

/* Do f and g read the rates in the same proportions? */
static bool are_parallel(const hybrid_system *system, const expr *f, const expr *g)
{
    expr_pool *pool = system->pool;
    const sparse_row a = rate_gradient(system, f), b = rate_gradient(system, g);
    bool is_parallel = a.count == b.count && a.count > 0;
    for (int i = 0; i < a.count && is_parallel; i++)
        is_parallel =
            a.items[i].column == b.items[i].column && expr_mul(pool, a.items[i].value, b.items[0].value) ==
                                                          expr_mul(pool, a.items[0].value, b.items[i].value);
    return is_parallel;
}

void warn_of_normal_slips(const hybrid_system *system, diagnostics *report)
{
    LIST_EACH (const surface, wall, system->surfaces)
        for (int i = 0; wall->friction && i < wall->friction->dimension && system->mechanics->count > 1; i++)
            if (are_parallel(system, wall->friction->slip[i].value, wall->speed))
                diagnose(report, SEVERITY_WARNING, wall->friction->slip_where,
                         "this slip is the speed towards the wall, and not one along it");
}
