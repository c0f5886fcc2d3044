/* Smooths all that a step expands, lists the watches, and derives their rates from the smooth forms. */
#include "emit/plan_kinks.h"

#include "expr/calculus.h"

static void smooth_dynamics(plan *model, smoother *pass)
{
    const hybrid_system *system = model->system;
    const int count = system->state.count;
    model->flow = ARENA_NEW(system->memory, const expr *, count);
    for (int i = 0; i < count; i++)
        model->flow[i] = smoothed(pass, system->state.items[i].flow);
    if (!model->contacts.count)
        return;
    model->kick = ARENA_NEW(system->memory, const expr *, count);
    model->shift = ARENA_NEW(system->memory, const expr *, count);
    for (int i = 0; i < count; i++) {
        model->kick[i] = smoothed(pass, system->state.items[i].kick);
        model->shift[i] = smoothed(pass, system->state.items[i].shift);
    }
}

static void add_surfaces(plan *model, smoother *pass)
{
    const hybrid_system *system = model->system;
    for (int i = 0; i < system->surfaces.count; i++) {
        const surface *sheet = &system->surfaces.items[i];
        const ham_watch_kind kind = sheet->is_wall ? HAM_WATCH_WALL : HAM_WATCH_SURFACE;
        LIST_PUSH(system->memory, model->watches,
                  (watch){kind, sheet->name, smoothed(pass, sheet->level.value), NULL, false, false});
        if (sheet->force) {
            LIST_PUSH(system->memory, model->contacts, i);
            LIST_PUSH(system->memory, model->forces, sheet->force);
        }
    }
}

static void add_edges(plan *model)
{
    arena *memory = model->system->memory;
    expr_list roots = {0};
    for (int i = 0; i < model->system->state.count; i++)
        LIST_PUSH(memory, roots, model->flow[i]);
    LIST_EACH (const watch, item, model->watches)
        LIST_PUSH(memory, roots, item->level);
    plan_add_edges(model, roots.items, roots.count);
}

static expr_map field_of(const plan *model, const expr *const *rates)
{
    expr_map field = {0};
    for (int i = 0; i < model->system->state.count; i++)
        expr_map_put(&field, model->state[i], rates[i]);
    return field;
}

static const expr **derive_contact_speeds(const plan *model, expr_map *field)
{
    const expr **rates = ARENA_NEW(model->system->memory, const expr *, model->contacts.count);
    for (int i = 0; i < model->contacts.count; i++)
        rates[i] = expr_derive(model->pool, model->watches.items[model->contacts.items[i]].speed, field);
    return rates;
}

/* Only surfaces and kinks that read a velocity feel the forces. */
static const expr **derive_driven_speeds(const plan *model, expr_map *kick)
{
    const expr **speeds = ARENA_NEW(model->system->memory, const expr *, model->watches.count);
    for (int i = 0; i < model->system->surfaces.count + model->modes.count; i++) {
        const watch *item = &model->watches.items[i];
        const expr *added = expr_derive(model->pool, item->level, kick);
        speeds[i] = expr_is_zero(added) ? NULL : expr_add(model->pool, item->speed, added);
    }
    return speeds;
}

static void derive_rates(plan *model)
{
    expr_map flow = field_of(model, model->flow);
    expr_map_put(&flow, model->system->time, expr_integer(model->pool, 1));
    LIST_EACH (watch, item, model->watches)
        item->speed = item->kind == HAM_WATCH_PACE ? expr_integer(model->pool, 0)
                                                   : expr_derive(model->pool, item->level, &flow);
    if (model->contacts.count) {
        expr_map kick = field_of(model, model->kick);
        model->acceleration = derive_contact_speeds(model, &flow);
        model->response = derive_contact_speeds(model, &kick);
        model->driven_speed = derive_driven_speeds(model, &kick);
        expr_map_clear(&kick);
    }
    expr_map_clear(&flow);
}

const plan *plan_create(const hybrid_system *system)
{
    plan *model = ARENA_NEW(system->memory, plan, 1);
    *model = (plan){.system = system, .pool = system->pool, .state = system_state_symbols(system)};
    smoother pass = {.model = model};
    add_surfaces(model, &pass);
    smooth_dynamics(model, &pass);
    const expr *probe = system->rank_probe ? smoothed(&pass, system->rank_probe) : NULL;
    LIST_EACH (const watch, kink, pass.kinks)
        LIST_PUSH(system->memory, model->watches, *kink);
    smoother_clear(&pass);
    add_edges(model);
    if (probe)
        LIST_PUSH(system->memory, model->watches,
                  (watch){HAM_WATCH_PACE, "the mass matrix and the constraints", probe, NULL, false, false});
    derive_rates(model);
    return model;
}
