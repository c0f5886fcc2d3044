/* Smooths all that a step expands, lists the event functions, and derives their rates from the smooth forms.
 */
#include "emit/plan_passes.h"

#include "algebra/algebra.h"
#include "expr/calculus.h"
#include "expr/print.h"
#include "model/quotients.h"

enum { NAME_LIMIT = 60 };

int plan_count(const plan *model, ham_function_kind kind)
{
    int count = 0;
    LIST_EACH (const event_function, each, model->functions)
        count += each->kind == kind;
    return count;
}

int plan_contact_of(const plan *model, int function)
{
    int contact = model->contacts.count - 1;
    while (contact >= 0 && model->contacts.items[contact] != function)
        contact--;
    return contact;
}

const expr *plan_clock_rate(expr_pool *pool, const surface *each)
{
    return each->period ? expr_powi(pool, each->period, -1) : expr_integer(pool, 0);
}

bool plan_has_seams(const plan *model)
{
    LIST_EACH (const event_function, each, model->functions)
        if (each->is_seam)
            return true;
    return false;
}

bool plan_has_wall_ends(const plan *model)
{
    LIST_EACH (const event_function, each, model->functions)
        if (each->guard)
            return true;
    return false;
}

const char *plan_spell(const plan *model, const expr *f)
{
    const int first = model->system->surfaces.count;
    for (int i = first + plan_count(model, HAM_KINK) - 1; i >= first && (f->content & HAS_AUXILIARY); i--) {
        const event_function *kink = &model->functions.items[i];
        const expr *meaning = kink->knot ? kink->knot : expr_call1(model->pool, CALL_SIGN, kink->value);
        f = expr_substitute(model->pool, f, &model->modes.items[i - first], &meaning, 1);
    }
    text name = {0};
    expr_print(&name, f, (expr_format){.limit = NAME_LIMIT});
    return text_finish(&name, model->system->memory);
}

const expr *plan_add_mode(plan *model, ham_function_kind kind, const expr *origin, const expr *value)
{
    static const char *const stems[] = {[HAM_KINK] = "side", [HAM_BRANCH] = "held", [HAM_CORNER] = "corner"};
    arena *memory = model->system->memory;
    const char *name = plan_spell(model, origin);
    LIST_PUSH(memory, model->functions, (event_function){.kind = kind, .name = name, .value = value});
    const expr *mode = expr_new_symbol(
        model->pool, arena_printf(memory, "%s%d", stems[kind], model->modes.count), HAS_AUXILIARY);
    mode->symbol->index = model->modes.count;
    LIST_PUSH(memory, model->modes, mode);
    return mode;
}

/* Of a wall with a guard: another such wall with the opposite gap, or -1. The two form a mirror. */
static int opposite_wall(const hybrid_system *system, const surface *wall)
{
    for (int i = 0; i < system->surfaces.count && wall->is_wall && !surface_is_solid(wall); i++) {
        const surface *other = &system->surfaces.items[i];
        if (other->is_wall && !surface_is_solid(other) &&
            expr_is_zero(algebra_simplify(system->pool, NULL,
                                          expr_add(system->pool, wall->level.value, other->level.value))))
            return i;
    }
    return -1;
}

static void add_surfaces(plan *model, smoother *pass)
{
    const hybrid_system *system = model->system;
    for (int i = 0; i < system->surfaces.count; i++) {
        const surface *each = &system->surfaces.items[i];
        LIST_PUSH(system->memory, model->functions,
                  (event_function){.kind = each->is_wall ? HAM_WALL : HAM_SURFACE,
                                   .name = each->name,
                                   .wall = each->trigger >= TRIGGER_CONTACT ? each->wall
                                                                            : opposite_wall(system, each)});
        if (each->force) {
            LIST_PUSH(system->memory, model->contacts, i);
            LIST_PUSH(system->memory, model->forces, each->force);
        }
    }
    for (int i = 0; i < system->surfaces.count; i++) {
        const surface *each = &system->surfaces.items[i];
        const expr *value = each->trigger == TRIGGER_CROSSING ? smoothed(pass, each->level.value)
                                                              : expr_integer(model->pool, 1);
        model->functions.items[i].value = value;
    }
}

static void smooth_guards(plan *model, smoother *pass)
{
    /* A comparison that the equations hold too must be met again, to be marked. */
    expr_map_clear(&pass->done);
    pass->stage = SMOOTHING_GUARDS;
    for (int i = 0; i < model->system->surfaces.count; i++) {
        const surface *each = &model->system->surfaces.items[i];
        const expr *guard =
            each->is_wall && !surface_is_solid(each) ? smoothed(pass, each->guard.value) : NULL;
        model->functions.items[i].guard = guard;
    }
}

/* By kink so far: is everything that has been smoothed continuous across it? A cell has no other side. */
static const bool *continuous_kinks(const plan *model)
{
    bool *is_continuous = ARENA_NEW(model->system->memory, bool, model->modes.count);
    for (int k = 0; k < model->modes.count; k++)
        is_continuous[k] =
            !(model->functions.items[model->system->surfaces.count + k].flags & (HAM_JUMPS | HAM_IS_CELL));
    return is_continuous;
}

static void smooth_dynamics(plan *model, smoother *pass)
{
    const hybrid_system *system = model->system;
    const int count = system->state.count;
    model->flow = ARENA_NEW(system->memory, const expr *, count);
    for (int i = 0; i < count; i++)
        model->flow[i] = smoothed(pass, system->state.items[i].flow);
    if (system->frictions.count == 0) /* whose bounds may jump at the same kinks */
        plan_unmark_continuous_kinks(model);
    if (!model->contacts.count)
        return;
    pass->stage = SMOOTHING_NORMALS;
    model->velocity_jump = ARENA_NEW(system->memory, const expr *, count);
    model->position_correction = ARENA_NEW(system->memory, const expr *, count);
    for (int i = 0; i < count; i++) {
        model->velocity_jump[i] = smoothed(pass, system->state.items[i].kick);
        model->position_correction[i] = smoothed(pass, system->state.items[i].shift);
    }
}

static assignment_list smooth_assignments(smoother *pass, assignment_list written)
{
    assignment_list all = {0};
    LIST_EACH (const assignment, each, written) {
        assignment copy = *each;
        copy.formula.value = smoothed(pass, copy.formula.value);
        LIST_PUSH(pass->model->system->memory, all, copy);
    }
    return all;
}

/* On a kink, the normal of a wall or a constraint is that of the piece that the run is on. */
static void smooth_normals(plan *model, smoother *pass)
{
    const hybrid_system *system = model->system;
    pass->stage = SMOOTHING_KNOWN;
    model->maps = ARENA_NEW(system->memory, assignment_list, system->surfaces.count);
    for (int i = 0; i < system->surfaces.count; i++) {
        const surface *each = &system->surfaces.items[i];
        model->maps[i] = each->restitution.value ? smooth_assignments(pass, each->map) : each->map;
    }
    for (int i = 0; i < COUNT_OF(model->projection); i++)
        model->projection[i] = smooth_assignments(pass, system->projection[i]);
    model->invariants = ARENA_NEW(system->memory, const expr *, system->invariants.count);
    for (int i = 0; i < system->invariants.count; i++)
        model->invariants[i] = smoothed(pass, system->invariants.items[i].formula.value);
}

static expr_map field_of(const plan *model, const expr *const *rates)
{
    expr_map field = {0};
    for (int i = 0; i < model->system->state.count; i++)
        expr_map_put(&field, model->state[i], rates[i]);
    return field;
}

/* A wall holds its gap's rate at 0, and a switch its argument. */
static const expr **derive_contact_rates(const plan *model, expr_map *field)
{
    const expr **rates = ARENA_NEW(model->system->memory, const expr *, model->contacts.count);
    for (int i = 0; i < model->contacts.count; i++) {
        const int place = model->contacts.items[i];
        const event_function *each = &model->functions.items[place];
        const expr *held =
            each->kind == HAM_KINK
                ? expr_mul(model->pool, model->modes.items[place - model->system->surfaces.count],
                           each->value)
                : each->rate;
        rates[i] = expr_derive(model->pool, held, field);
    }
    return rates;
}

/* Only surfaces and kinks that read a velocity feel the forces. */
static const expr **derive_rates_in_contact(const plan *model, expr_map *jump)
{
    const expr **rates = ARENA_NEW(model->system->memory, const expr *, model->functions.count);
    for (int i = 0; i < model->functions.count && model->functions.items[i].kind <= HAM_KINK; i++) {
        const event_function *each = &model->functions.items[i];
        const expr *added = expr_derive(model->pool, each->value, jump);
        rates[i] = expr_is_zero(added) ? NULL : expr_add(model->pool, each->rate, added);
    }
    return rates;
}

static const expr **derive_residuals(const plan *model)
{
    const expr **residuals = ARENA_NEW(model->system->memory, const expr *, model->contacts.count);
    for (int c = 0; c < model->contacts.count; c++)
        residuals[c] = expr_add(model->pool, model->acceleration[c], model->rate_jump[c]);
    LIST_EACH (const planned_friction, each, model->frictions)
        for (int i = 0; i < each->dimension; i++)
            residuals[each->row + i] =
                expr_if(model->pool, each->slides, each->sliding_law[i], residuals[each->row + i]);
    return residuals;
}

static void derive_rates(plan *model)
{
    expr_map flow = field_of(model, model->flow);
    expr_map_put(&flow, model->system->time, expr_integer(model->pool, 1));
    LIST_EACH (event_function, each, model->functions)
        each->rate = each->kind == HAM_SLIP_ROW       ? each->in_contact
                     : each->kind == HAM_RANK_MONITOR ? expr_integer(model->pool, 0)
                                                      : expr_derive(model->pool, each->value, &flow);
    for (int i = 0; i < model->system->surfaces.count; i++)
        if (model->system->surfaces.items[i].trigger != TRIGGER_CROSSING)
            model->functions.items[i].rate = plan_clock_rate(model->pool, &model->system->surfaces.items[i]);
    if (model->contacts.count) {
        expr_map jump = field_of(model, model->velocity_jump);
        model->acceleration = derive_contact_rates(model, &flow);
        model->rate_jump = derive_contact_rates(model, &jump);
        model->rate_in_contact = derive_rates_in_contact(model, &jump);
        model->residuals = derive_residuals(model);
        expr_map_clear(&jump);
    }
    expr_map_clear(&flow);
}

const plan *plan_create(const hybrid_system *system)
{
    plan *model = ARENA_NEW(system->memory, plan, 1);
    *model = (plan){.system = system, .pool = system->pool, .state = system_state_symbols(system)};
    smoother pass = {.model = model, .quotients = system_remover(system)};
    add_surfaces(model, &pass);
    const int surface_kinks = model->modes.count;
    const bool *is_continuous = continuous_kinks(model);
    smooth_dynamics(model, &pass);
    const expr *probe = system->rank_probe ? smoothed(&pass, system->rank_probe) : NULL;
    plan_smooth_friction(model, &pass);
    smooth_guards(model, &pass);
    smooth_normals(model, &pass);
    plan_add_branches(model);
    for (int k = 0; k < surface_kinks; k++)
        if (is_continuous[k] && !model->functions.items[system->surfaces.count + k].is_seam)
            plan_add_corners(model, k);
    plan_add_switches(model, &pass);
    plan_add_friction(model);
    smoother_clear(&pass);
    if (probe)
        LIST_PUSH(system->memory, model->functions,
                  (event_function){.kind = HAM_RANK_MONITOR,
                                   .name = "the mass matrix and the constraints",
                                   .value = probe});
    derive_rates(model);
    plan_find_drains(model);
    return model;
}
