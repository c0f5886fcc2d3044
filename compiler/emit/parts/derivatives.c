/* First derivatives: along a tangent, for sensitivities, and as whole Jacobians.
 *
 * A Jacobian is written out entry by entry where its rows share little, as in a lattice. Where each row
 * depends on most of the flow, as behind a mass matrix, that would square the code; one derivative along a
 * tangent is then written, and called for each column. */
#include "emit/parts/parts.h"

#include "emit/gradient.h"
#include "expr/calculus.h"
#include "model/places.h"

/* Entry by entry, a Jacobian may take this many times the flow's nodes, and this many more. */
enum { JACOBIAN_GROWTH = 8, JACOBIAN_ALLOWANCE = 500 };

static void add_rates(c_unit *unit, expr_map *field, const expr *const *symbols, int count, const char *array)
{
    const expr **rates = unit_new_symbols(unit, array, "d", symbols, count);
    for (int i = 0; i < count; i++)
        expr_map_put(field, symbols[i], rates[i]);
}

expr_map tangent_field(c_unit *unit, bool moves_parameters)
{
    const hybrid_system *system = unit->system;
    expr_map field = {0};
    const expr *dt = expr_new_symbol(unit->pool, "dt", HAS_AUXILIARY);
    unit_bind(unit, dt, "along->dt", SCALAR);
    expr_map_put(&field, system->time, dt);
    add_rates(unit, &field, system_state_symbols(system), system->state.count, "along->dx");
    if (moves_parameters)
        add_rates(unit, &field, system_parameter_symbols(system), system->parameters.count, "along->dpar");
    return field;
}

const expr *derive_tangent(const c_unit *unit, const expr *f, expr_map *field)
{
    return expr_derive(unit->pool, expr_inline_functions(unit->pool, f), field);
}

/* Ends a switch on `function` whose cases return a derivative. */
static const char *finish_tangent(routine *function, const char *name, const char *comment, expr_map *field)
{
    routine_end_switch(function);
    routine_line(function, "return 0;");
    routine_finish(function, comment,
                   "static %s %s(int function, const ham_point *at, const ham_tangent *along)",
                   function->unit->real, name);
    expr_map_clear(field);
    return name;
}

const char *write_value_tangent(c_unit *unit, const plan *model)
{
    expr_map field = tangent_field(unit, true);
    routine function = {.unit = unit};
    for (int i = 0; i < model->functions.count && model->functions.items[i].kind < HAM_RANK_MONITOR; i++) {
        routine_case(&function, "function", i, model->functions.items[i].name);
        const surface *clock = i < unit->system->surfaces.count ? &unit->system->surfaces.items[i] : NULL;
        const expr *value =
            clock && clock->period
                ? expr_div(unit->pool, expr_sub(unit->pool, unit->system->time, clock->first_tick),
                           clock->period)
            : model->functions.items[i].in_contact ? model->functions.items[i].in_contact
                                                   : model->functions.items[i].value;
        routine_return(&function, derive_tangent(unit, value, &field));
    }
    return finish_tangent(&function, "value_tangent", "The derivative of an event function along a tangent.",
                          &field);
}

const char *write_rate_tangent(c_unit *unit, const plan *model)
{
    if (model->contacts.count == 0)
        return NULL;
    expr_map field = tangent_field(unit, true);
    routine function = {.unit = unit};
    LIST_EACH (const int, wall, model->contacts) {
        routine_case(&function, "function", *wall, model->functions.items[*wall].name);
        routine_return(&function, derive_tangent(unit, model->functions.items[*wall].rate, &field));
    }
    return finish_tangent(&function, "rate_tangent", "The derivative of a gap's rate along a tangent.",
                          &field);
}

const char *write_map_tangent(c_unit *unit, const plan *model)
{
    const hybrid_system *system = unit->system;
    expr_map field = tangent_field(unit, true);
    routine function = {.unit = unit};
    for (int i = 0; i < system->surfaces.count; i++) {
        const surface *on = &system->surfaces.items[i];
        if (on->map.count > 0)
            routine_case(&function, "surface", i, on->name);
        LIST_EACH (const assignment, entry, model->maps[i])
            routine_store(&function, "dx_after", entry->variable,
                          derive_tangent(unit, entry->formula.value, &field));
    }
    routine_finish(
        &function, "The derivative of a surface's map along a tangent.",
        "static void map_tangent(int surface, const ham_point *at, const ham_tangent *along, %s *dx_after)",
        unit->real);
    expr_map_clear(&field);
    return "map_tangent";
}

void store_gradient(routine *function, const char *array, int first, const expr *f)
{
    const partial_list partials = sparse_gradient(function->unit->system, f, HAS_STATE | HAS_DISCRETE);
    LIST_EACH (const partial, each, partials)
        routine_store(function, array, first + each->symbol->symbol->index, each->value);
}

static long graph_size(const expr *const *roots, int count)
{
    arena *scratch = arena_create();
    const expr_list nodes = expr_nodes(scratch, roots, count);
    long size = 0;
    for (int i = 0; i < nodes.count; i++)
        size += 1 + nodes.items[i]->count;
    arena_destroy(scratch);
    return size;
}

static bool rows_share_little(const expr *const *flow, int count)
{
    long room = JACOBIAN_GROWTH * graph_size(flow, count) + JACOBIAN_ALLOWANCE;
    for (int i = 0; i < count && room > 0; i++)
        room -= graph_size(&flow[i], 1);
    return room > 0;
}

static void fill_by_columns(routine *function, const expr *const *flow)
{
    c_unit *unit = function->unit;
    const int count = unit->system->state.count;
    expr_map field = tangent_field(unit, false);
    routine helper = {.unit = unit};
    for (int i = 0; i < count; i++)
        routine_store(&helper, "column", i, derive_tangent(unit, flow[i], &field));
    routine_finish(&helper, "The derivative of the flow along a tangent.",
                   "static void flow_tangent(const ham_point *at, const ham_tangent *along, %s *column)",
                   unit->real);
    expr_map_clear(&field);

    routine_line(function, "%s dx[%d] = {0}, column[%d];", unit->real, count, count);
    routine_line(function, "const ham_tangent along = {.dx = dx};");
    routine_line(function, "for (int k = 0; k < %d; k++) {", count);
    routine_line(function, "    dx[k] = 1;");
    routine_line(function, "    flow_tangent(at, &along, column);");
    routine_line(function, "    dx[k] = 0;");
    routine_line(function, "    for (int i = 0; i < %d; i++)", count);
    routine_line(function, "        dfdx[i * %d + k] = column[i];", count);
    routine_line(function, "}");
}

void fill_jacobian(routine *function, const expr *const *flow)
{
    const int count = function->unit->system->state.count;
    if (!rows_share_little(flow, count)) {
        fill_by_columns(function, flow);
        return;
    }
    routine_line(function, "memset(dfdx, 0, sizeof *dfdx * %d * %d);", count, count);
    for (int i = 0; i < count; i++)
        store_gradient(function, "dfdx", i * count, flow[i]);
}

const char *write_table_jacobian(c_unit *unit, const plan *model)
{
    expr_map field = {0};
    expr_map_put(&field, unit->system->time, expr_integer(unit->pool, 1));
    routine by_time = {.unit = unit};
    for (int i = 0; i < unit->system->state.count; i++)
        routine_store(&by_time, "dfdt", i, derive_tangent(unit, model->flow[i], &field));
    routine_finish(&by_time, "The flow's partial derivative by time.",
                   "static void flow_drift(const ham_point *at, %s *dfdt)", unit->real);
    expr_map_clear(&field);

    routine function = {.unit = unit};
    routine_line(&function, "if (dfdt)");
    routine_line(&function, "    flow_drift(at, dfdt);");
    fill_jacobian(&function, model->flow);
    routine_finish(&function, "The flow's partial derivatives.",
                   "static void jacobian(const ham_point *at, %s *dfdx, %s *dfdt)", unit->real, unit->real);
    return "jacobian";
}
