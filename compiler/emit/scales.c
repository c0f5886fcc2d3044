#include "emit/scales.h"

#include "emit/gradient.h"
#include "expr/calculus.h"
#include "expr/magnitude.h"
#include "expr/walk.h"

/* How far f moves if each variable moves by its scale, whatever the signs. */
static const expr *spread(const plan *model, const expr *f, const expr *const *scales)
{
    expr_pool *pool = model->pool;
    const partial_list partials = sparse_gradient(model->system, f, HAS_STATE);
    expr_list terms = {0};
    LIST_EACH (const partial, each, partials)
        if (scales[each->symbol->symbol->index])
            LIST_PUSH(
                model->system->memory, terms,
                expr_mul(pool, expr_call1(pool, CALL_ABS, each->value), scales[each->symbol->symbol->index]));
    return expr_sum(pool, terms.items, terms.count);
}

/* A friction is solved for together with the load of its wall, so it has the rounding of that load. */
static const expr *with_loads_in_frictions(const plan *model, const expr *magnitude)
{
    expr_pool *pool = model->pool;
    LIST_EACH (const planned_friction, each, model->frictions)
        for (int i = 0; i < each->dimension && each->wall >= 0; i++) {
            const expr *load = model->forces.items[plan_contact_of(model, each->wall)];
            const expr *sum =
                expr_add(pool, expr_call1(pool, CALL_ABS, each->force[i]), expr_call1(pool, CALL_ABS, load));
            magnitude = expr_substitute(pool, magnitude, &each->force[i], &sum, 1);
        }
    return magnitude;
}

const expr **force_scales(const plan *model, const expr *duration)
{
    const hybrid_system *system = model->system;
    expr_pool *pool = model->pool;
    const int count = system->state.count;
    /* The forces move the velocities, and those move the configuration. */
    const expr **of_velocity = ARENA_NEW(system->memory, const expr *, count);
    const expr **scales = ARENA_NEW(system->memory, const expr *, count + model->functions.count);
    for (int i = 0; i < count; i++) {
        if (is_configuration(&system->state.items[i]))
            continue;
        const expr *rate =
            model->contacts.count ? expr_add(pool, model->flow[i], model->velocity_jump[i]) : model->flow[i];
        scales[i] = of_velocity[i] =
            expr_mul(pool, duration, with_loads_in_frictions(model, expr_magnitude_with_loads(pool, rate)));
    }
    for (int i = 0; i < count; i++)
        if (!scales[i])
            scales[i] = expr_mul(pool, duration, spread(model, model->flow[i], of_velocity));
    for (int i = 0; i < model->functions.count; i++) {
        const event_function *each = &model->functions.items[i];
        /* The rank monitor has no derivative that is worth its code, so it is known to its own rounding. */
        scales[count + i] =
            each->kind == HAM_RANK_MONITOR ? expr_integer(pool, 0) : spread(model, each->value, scales);
    }
    LIST_EACH (const planned_friction, each, model->frictions) {
        const expr **of_rows = scales + count + model->contacts.items[each->row];
        for (int i = 0; i < each->dimension; i++)
            of_rows[i] = spread(model, each->slip[i], scales);
        of_rows[each->dimension] = spread(model, each->at_rest, scales);
    }
    return scales;
}
