/* The kinds of jets differ only in their equations. Contact adds the forces' response to the flow, and a
 * tangent adds the derivative of every equation along it. */
#include "emit/jets/ode.h"

#include "algebra/algebra.h"
#include "expr/calculus.h"
#include "expr/rescale.h"

#include <string.h>

/* With friction, the jets solve for what is added to the forces that the runtime has planned. */
static void add_contact(ode *equations)
{
    const plan *model = equations->model;
    expr_pool *pool = equations->pool;
    force_system *forces = &equations->forces[0];
    expr_map totals = {0};
    forces->symbols = model->forces;
    for (int i = 0; i < model->forces.count; i++) {
        const expr *total = model->forces.items[i];
        if (model->frictions.count > 0)
            total = expr_add(pool, total, model->modes.items[model->first_friction_mode + i]);
        expr_map_put(&totals, model->forces.items[i], total);
        LIST_PUSH(equations->memory, forces->totals, total);
    }
    for (int i = 0; i < equations->unknowns.count; i++)
        equations->unknowns.items[i].rate =
            expr_add(pool, model->flow[i], expr_replace(pool, model->velocity_jump[i], &totals));
    for (int i = 0; i < model->forces.count; i++)
        LIST_PUSH(equations->memory, forces->residuals, expr_replace(pool, model->residuals[i], &totals));
    for (int i = 0; i < model->functions.count; i++)
        if (model->functions.items[i].in_contact)
            equations->functions.items[i] = model->functions.items[i].in_contact;
    equations->row_count += model->forces.count;
    expr_map_clear(&totals);
}

void ode_give_forces(ode *equations)
{
    force_system *forces = &equations->forces[0];
    forces->symbols = forces->totals = equations->model->forces;
    forces->are_given = true;
    for (int i = 0; i < forces->symbols.count; i++)
        LIST_PUSH(equations->memory, forces->residuals, expr_integer(equations->pool, 0));
    equations->row_count += forces->symbols.count;
}

static const expr *tangent_of(const ode *equations, const expr *symbol, expr_content role, expr_map *field)
{
    const char *name =
        arena_printf(expr_pool_arena(equations->pool), "the tangent of %s", symbol->symbol->name);
    const expr *tangent = expr_new_symbol(equations->pool, name, role);
    expr_map_put(field, symbol, tangent);
    return tangent;
}

void ode_add_tangent(ode *equations)
{
    arena *memory = equations->memory;
    const int count = equations->unknowns.count;
    expr_map field = {0};
    for (int i = 0; i < count; i++) {
        const expr *symbol = tangent_of(equations, equations->model->state[i], HAS_STATE, &field);
        LIST_PUSH(memory, equations->unknowns,
                  (unknown){symbol, NULL, NULL, "dx", i, equations->row_count + i, false});
    }
    LIST_EACH (const parameter, each, equations->model->system->parameters)
        LIST_PUSH(memory, equations->parameter_tangents,
                  tangent_of(equations, each->symbol, HAS_PARAMETER, &field));
    LIST_EACH (const expr *, force, equations->forces[0].symbols)
        LIST_PUSH(memory, equations->forces[1].symbols, tangent_of(equations, *force, HAS_AUXILIARY, &field));

    unknown *unknowns = equations->unknowns.items;
    for (int i = 0; i < count; i++)
        unknowns[count + i].rate = expr_derive(equations->pool, unknowns[i].rate, &field);
    LIST_EACH (const expr *, residual, equations->forces[0].residuals)
        LIST_PUSH(memory, equations->forces[1].residuals, expr_derive(equations->pool, *residual, &field));
    equations->row_count += count;
    expr_map_clear(&field);
}

ode *ode_create(arena *memory, const plan *model, bool in_contact)
{
    ode *equations = ARENA_NEW(memory, ode, 1);
    *equations = (ode){.model = model, .pool = model->pool, .memory = memory};
    for (int i = 0; i < model->system->state.count; i++)
        LIST_PUSH(memory, equations->unknowns,
                  (unknown){model->state[i], model->flow[i], NULL, "x", i, i, false});
    LIST_EACH (const event_function, each, model->functions)
        LIST_PUSH(memory, equations->functions, each->value);
    equations->row_count = equations->unknowns.count + equations->functions.count;
    if (in_contact)
        add_contact(equations);
    return equations;
}

#define COPY_LIST(memory, list)                                                                   \
    ((list).items = arena_copy(memory, (list).items, (size_t)(list).count, sizeof *(list).items), \
     (list).capacity = (list).count)

ode *ode_copy(const ode *equations)
{
    arena *memory = equations->memory;
    ode *copy = arena_copy(memory, equations, 1, sizeof *equations);
    COPY_LIST(memory, copy->unknowns);
    COPY_LIST(memory, copy->momenta);
    COPY_LIST(memory, copy->functions);
    COPY_LIST(memory, copy->lemmas);
    for (int i = 0; i < COUNT_OF(copy->forces); i++)
        COPY_LIST(memory, copy->forces[i].residuals);
    return copy;
}

bool ode_is_same(const ode *a, const ode *b)
{
    const expr_list first = ode_expressions(a), second = ode_expressions(b);
    return first.count == second.count &&
           memcmp(first.items, second.items, (size_t)first.count * sizeof *first.items) == 0;
}

bool ode_prove(const ode *equations, expr_map *proved)
{
    expr_pool *pool = equations->pool;
    LIST_EACH (const expr *, lemma, equations->lemmas) {
        if (!expr_map_get(proved, *lemma) &&
            !theorem_shows(algebra_prove_zero(pool, NULL, *lemma), expr_truth(pool, true), *lemma,
                           expr_compare(pool, EXPR_EQUAL, *lemma, expr_integer(pool, 0))))
            return false;
        expr_map_add(proved, *lemma);
    }
    return true;
}

static void map_list(expr_list roots, expr_rule *rule, void *context)
{
    LIST_EACH (const expr *, root, roots)
        *root = rule(context, *root);
}

ode *ode_map(const ode *equations, expr_rule *rule, void *context)
{
    ode *copy = ode_copy(equations);
    LIST_EACH (unknown, each, copy->unknowns)
        each->rate = rule(context, each->rate);
    LIST_EACH (step_momentum, each, copy->momenta) {
        each->start = rule(context, each->start);
        each->rate = rule(context, each->rate);
    }
    map_list(copy->functions, rule, context);
    for (int i = 0; i < COUNT_OF(copy->forces); i++)
        map_list(copy->forces[i].residuals, rule, context);
    return copy;
}

static const expr *rescale_root(void *pass, const expr *root)
{
    return expr_rescale(pass, root);
}

ode *ode_rescale(const ode *equations)
{
    const expr_list roots = ode_expressions(equations);
    rescaler pass = rescaler_create(equations->pool, roots.items, roots.count);
    ode *rescaled = ode_map(equations, rescale_root, &pass);
    rescaler_clear(&pass);
    return rescaled;
}

expr_list ode_expressions(const ode *equations)
{
    expr_list all = {0};
    LIST_EACH (const unknown, each, equations->unknowns)
        LIST_PUSH(equations->memory, all, each->rate);
    LIST_EACH (const step_momentum, each, equations->momenta) {
        LIST_PUSH(equations->memory, all, each->start);
        LIST_PUSH(equations->memory, all, each->rate);
    }
    LIST_EACH (const expr *, value, equations->functions)
        LIST_PUSH(equations->memory, all, *value);
    for (int i = 0; i < COUNT_OF(equations->forces); i++)
        LIST_EACH (const expr *, residual, equations->forces[i].residuals)
            LIST_PUSH(equations->memory, all, *residual);
    return all;
}
