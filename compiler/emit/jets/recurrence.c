/* Gives the symbols of a motion their series, and lists what a step stores. An unknown's coefficient k + 1 is
 * its rate's coefficient k times unit/(k + 1). The contact forces' coefficient k comes from the residuals'
 * with that coefficient of the forces left out. A velocity that is solved from momenta is stored as any other
 * row is, but starts from the state itself. */
#include "emit/jets/recurrence.h"

#include "emit/jets/lower.h"
#include "emit/jets/second_order.h"
#include "expr/rescale.h"

typedef struct {
    const ode *equations;
    lowering pass;
    value_graph *graph;
    recurrence program;
} builder;

int output_lead(const output *stored)
{
    return (stored->state != NULL) + (stored->third != NULL);
}

bool recurrence_needs_last_order(const recurrence *program, bool in_lanes)
{
    const plan *model = program->equations->model;
    LIST_EACH (const output, each, program->outputs) {
        const bool is_branch =
            each->role == ROLE_BOUNDED &&
            model->functions.items[each->row - model->system->state.count].kind == HAM_BRANCH;
        if (each->row >= 0 && !each->state && !(in_lanes && is_branch))
            return true;
    }
    return false;
}

static void define_input(builder *build, const expr *symbol, const char *array, int index)
{
    lower_define(&build->pass, symbol,
                 series_constant(&build->pass.algebra, value_input(build->graph, array, index)));
}

static void define_inputs(builder *build)
{
    const plan *model = build->equations->model;
    for (int i = 0; i < model->system->parameters.count; i++)
        define_input(build, model->system->parameters.items[i].symbol, "par", i);
    for (int i = 0; i < build->equations->parameter_tangents.count; i++)
        define_input(build, build->equations->parameter_tangents.items[i], "dpar", i);
    for (int i = 0; i < model->modes.count; i++)
        define_input(build, model->modes.items[i], "mode", i);
}

/* No step in a lane is taken while the argument of a root is held, so nothing there chooses by those modes.
 */
static void free_branches(builder *build)
{
    const plan *model = build->equations->model;
    for (int i = 0; i < model->functions.count; i++)
        if (model->functions.items[i].kind == HAM_BRANCH)
            lower_define(&build->pass, plan_is_free(model, i),
                         series_constant(&build->pass.algebra, build->graph->one));
}

static void define_time(builder *build)
{
    value_graph *graph = build->graph;
    value *tick = value_select(graph, value_sub(graph, graph->order, graph->one), graph->zero, graph->unit);
    lower_define(&build->pass, build->equations->model->system->time,
                 series_of(&build->pass.algebra, value_input(graph, "t", -1), tick));
    if (build->equations->model->step_time)
        lower_define(&build->pass, build->equations->model->step_time,
                     series_of(&build->pass.algebra, graph->zero, tick));
}

static void define_unknowns(builder *build)
{
    value_graph *graph = build->graph;
    for (int i = 0; i < build->equations->unknowns.count; i++) {
        const unknown *each = &build->equations->unknowns.items[i];
        const output stored = {.role = ROLE_UNKNOWN,
                               .row = each->row,
                               .name = each->symbol->symbol->name,
                               .first = value_input(graph, each->source, each->index),
                               .state = each->is_solved ? NULL : value_state(graph)};
        value *rest = each->is_solved                     ? value_pending(graph)
                      : build->equations->degrees[i] == 0 ? graph->zero
                                                          : stored.state;
        lower_define(&build->pass, each->symbol, series_of(&build->pass.algebra, stored.first, rest));
        LIST_PUSH(graph->memory, build->program.outputs, stored);
    }
}

static series lower_plain(builder *build, const expr *node)
{
    return series_plain(&build->pass.algebra, lower(&build->pass, node));
}

/* One that is conserved is a constant. The others are stored after the state, in no row. */
static void define_momenta(builder *build)
{
    value_graph *graph = build->graph;
    LIST_EACH (const step_momentum, each, build->equations->momenta) {
        value *first = lower_plain(build, each->start).first;
        value *rest = expr_is_zero(each->rate) ? graph->zero : value_state(graph);
        lower_define(&build->pass, each->symbol, series_of(&build->pass.algebra, first, rest));
        if (rest != graph->zero)
            LIST_PUSH(graph->memory, build->program.outputs,
                      (output){ROLE_UNKNOWN, -1, each->symbol->symbol->name, .first = first, .state = rest});
    }
}

static void define_rates(builder *build)
{
    LIST_EACH (const unknown, each, build->equations->unknowns)
        if (each->rate_symbol)
            lower_define(&build->pass, each->rate_symbol, lower(&build->pass, each->rate));
}

static void define_forces(builder *build, const force_system *forces)
{
    value_graph *graph = build->graph;
    expr_pool *pool = build->equations->pool;
    const int count = forces->symbols.count;
    value **known = ARENA_NEW(graph->memory, value *, count);
    expr_map unforced = {0};
    for (int i = 0; i < count; i++)
        expr_map_put(&unforced, forces->symbols.items[i], expr_integer(pool, 0));
    for (int i = 0; i < count; i++)
        known[i] = lower_plain(build, expr_replace(pool, forces->residuals.items[i], &unforced)).first;
    expr_map_clear(&unforced);

    value *firsts = value_routine(graph, VALUE_FORCES, 0, known, count);
    for (int i = 0; i < count; i++)
        lower_define(&build->pass, forces->symbols.items[i],
                     series_of(&build->pass.algebra, value_part(graph, firsts, i), value_pending(graph)));
    bool moves = forces->are_given || build->equations->model->serves_crowd;
    for (int i = 0; i < count; i++)
        known[i] = lower_plain(build, forces->residuals.items[i]).rest;
    value_drop_pending(graph, known, count);
    for (int i = 0; i < count; i++)
        moves |= known[i]->varies;
    value *rests = value_routine(graph, VALUE_FORCES, 1, known, count);
    rests->varies = moves;
    for (int i = 0; i < count; i++)
        value_settle(lower(&build->pass, forces->symbols.items[i]).rest,
                     moves ? value_part(graph, rests, i) : graph->zero);
}

static void integrate(builder *build, output *stored, const expr *rate)
{
    value_graph *graph = build->graph;
    const series lowered = lower_plain(build, rate);
    stored->second = value_mul(graph, graph->unit, lowered.first);
    stored->rest = value_output(graph, graph->next_step, lowered.rest);
}

static void integrate_unknowns(builder *build)
{
    output *stored = build->program.outputs.items;
    LIST_EACH (const unknown, each, build->equations->unknowns) {
        if (each->is_solved) {
            value *rest = lower_plain(build, each->rate).rest;
            value_settle(lower(&build->pass, each->symbol).rest, rest);
            stored++->rest = value_output(build->graph, build->graph->one, rest);
        } else {
            integrate(build, stored++, each->rate);
        }
    }
    LIST_EACH (const step_momentum, each, build->equations->momenta)
        if (!expr_is_zero(each->rate))
            integrate(build, stored++, each->rate);
}

static void store(builder *build, output_role role, int row, const char *name, series plain)
{
    value *rest = value_output(build->graph, build->graph->one, plain.rest);
    LIST_PUSH(build->graph->memory, build->program.outputs,
              (output){.role = role, .row = row, .name = name, .first = plain.first, .rest = rest});
}

static void store_rows(builder *build)
{
    const plan *model = build->equations->model;
    int row = model->system->state.count;
    for (int i = 0; i < model->functions.count; i++)
        store(build, model->functions.items[i].kind > HAM_BRANCH ? ROLE_ROW : ROLE_BOUNDED, row++,
              model->functions.items[i].name, lower_plain(build, build->equations->functions.items[i]));
    const force_system *forces = &build->equations->forces[0];
    for (int i = 0; i < forces->symbols.count; i++)
        store(build, ROLE_ROW, row++, forces->symbols.items[i]->symbol->name,
              lower_plain(build, forces->totals.items[i]));
}

static void store_hazards(builder *build)
{
    interner seen = {0};
    lower_guard_hazards(&build->pass);
    LIST_EACH (const hazard, each, build->pass.hazards) {
        const int key[] = {each->is_exponent, each->series.first->id, each->series.rest->id};
        const int known = seen.count;
        if (!series_is_constant(each->series) &&
            intern(build->graph->memory, &seen, key, sizeof key) == known)
            store(build, each->is_exponent ? ROLE_EXPONENT : ROLE_POLE, -1, NULL, each->series);
    }
}

/* ---- The values in use ---- */

typedef struct {
    arena *memory;
    bool *seen; /* by id */
    value_list ordered, cauchy_products;
} search;

static value *visit(search *found, value *each)
{
    for (; each->kind == VALUE_PENDING; each = each->operands[0])
        if (!each->operands[0]->meaning)
            each->operands[0]->meaning = each->meaning;
    if (found->seen[each->id])
        return each;
    found->seen[each->id] = true;
    if (each->kind == VALUE_CAUCHY)
        LIST_PUSH(found->memory, found->cauchy_products, each);
    else
        for (int i = 0; i < each->count; i++)
            each->operands[i] = visit(found, each->operands[i]);
    LIST_PUSH(found->memory, found->ordered, each);
    return each;
}

/* Also puts what each pending value stands for in its place. */
static void find_values(recurrence *program)
{
    arena *memory = program->graph->memory;
    search found = {.memory = memory, .seen = ARENA_NEW(memory, bool, program->graph->values.count)};
    LIST_EACH (const output, each, program->outputs) {
        value *parts[] = {each->first, each->second, each->third, each->state, each->rest};
        for (int i = 0; i < COUNT_OF(parts); i++)
            if (parts[i])
                visit(&found, parts[i]);
    }
    LIST_EACH (value *, each, program->results)
        visit(&found, *each);
    for (int i = 0; i < found.cauchy_products.count; i++) {
        value *cauchy = found.cauchy_products.items[i];
        for (int side = 0; side < cauchy->count; side++)
            cauchy->operands[side] = visit(&found, cauchy->operands[side]);
    }
    program->values = found.ordered;
    program->cauchy_count = found.cauchy_products.count;
}

static recurrence create(const ode *unscaled, bool single, bool has_weights, bool in_lanes)
{
    const ode *equations = ode_rescale(unscaled);
    value_graph *graph = value_graph_create(equations->memory);
    builder build = {equations,
                     lowering_create(graph, equations->pool, ode_expressions(equations), single),
                     graph,
                     {.equations = unscaled, .graph = graph}};
    build.pass.algebra.has_weights = has_weights;
    graph->halves_squares = in_lanes;
    define_inputs(&build);
    if (in_lanes)
        free_branches(&build);
    define_time(&build);
    define_unknowns(&build);
    define_momenta(&build);
    define_rates(&build);
    for (int i = 0; i < COUNT_OF(equations->forces) && equations->forces[i].symbols.count; i++)
        define_forces(&build, &equations->forces[i]);
    integrate_unknowns(&build);
    store_rows(&build);
    if (equations->degree == NO_DEGREE)
        store_hazards(&build);
    build.program.misses_weights = build.pass.algebra.misses_weights;
    lowering_clear(&build.pass);
    find_values(&build.program);
    return build.program;
}

recurrence recurrence_create(const ode *equations, bool single)
{
    return create(equations, single, false, false);
}

recurrence recurrence_with_weights(const recurrence *plain)
{
    return create(plain->equations, false, true, false);
}

recurrence recurrence_for_lanes(const recurrence *single_run)
{
    recurrence program = create(single_run->equations, false, true, true);
    second_order_merge(&program);
    find_values(&program);
    return program;
}

recurrence recurrence_of_formulas(arena *memory, const plan *model, expr_list formulas, const expr *duration)
{
    rescaler rescaling = rescaler_create(model->pool, formulas.items, formulas.count);
    expr_list roots = {0};
    LIST_EACH (const expr *, each, formulas) {
        const expr *rescaled = expr_rescale(&rescaling, *each);
        LIST_PUSH(memory, roots, rescaled);
    }
    rescaler_clear(&rescaling);
    value_graph *graph = value_graph_create(memory);
    builder build = {ode_create(memory, model, false),
                     lowering_create(graph, model->pool, roots, false),
                     graph,
                     {.graph = graph}};
    define_inputs(&build);
    free_branches(&build);
    define_input(&build, model->system->time, "t", -1);
    if (model->step_time)
        lower_define(&build.pass, model->step_time, series_constant(&build.pass.algebra, graph->zero));
    for (int i = 0; i < model->system->state.count; i++)
        define_input(&build, model->state[i], "x", i);
    lower_define(&build.pass, duration,
                 series_constant(&build.pass.algebra, value_call(graph, "fabs", graph->unit, NULL)));
    LIST_EACH (const expr *, root, roots) {
        value *result = lower_plain(&build, *root).first;
        LIST_PUSH(memory, build.program.results, result);
    }
    lowering_clear(&build.pass);
    find_values(&build.program);
    return build.program;
}
