/* The formulas of emit/scales.h and emit/divisors.h, as functions for a single run. */
#include "emit/parts/parts.h"

#include "emit/divisors.h"
#include "emit/scales.h"

const char *write_force_scales(c_unit *unit, const plan *model)
{
    const hybrid_system *system = unit->system;
    expr_pool *pool = unit->pool;
    const int count = system->state.count;
    if (model->contacts.count == 0 && system->constraints.count == 0)
        return NULL;
    const expr *duration = expr_new_symbol(pool, "duration", HAS_AUXILIARY);
    unit_bind(unit, duration, "duration", SCALAR);
    for (int i = 0; i < model->forces.count; i++)
        unit_bind(unit, model->forces.items[i], "force", i);
    routine function = {.unit = unit};
    routine_store_all(&function, "scales", force_scales(model, duration), count + model->functions.count);
    routine_finish(&function,
                   "How far the forces would move the state and the event functions if none cancelled.",
                   "static void force_scales(const ham_point *at, const %s *force, %s duration, %s *scales)",
                   unit->real, unit->real, unit->real);
    return "force_scales";
}

const char *write_log_divisors(c_unit *unit, const plan *model)
{
    const expr *logarithm = log_divisors(model);
    if (!logarithm)
        return NULL;
    routine function = {.unit = unit};
    routine_return(&function, logarithm);
    routine_finish(&function, "The logarithm of the product of the flow's divisors.",
                   "static %s log_divisors(const ham_point *at)", unit->real);
    return "log_divisors";
}
