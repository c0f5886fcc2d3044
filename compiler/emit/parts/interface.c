/* The public functions of NAME.c: the equations on plain arrays, and the wrappers around a run. */
#include "emit/parts/parts.h"

#include "emit/template.h"
#include "expr/removable.h"

static void finish_equation(routine *function, const char *suffix, const char *output, const char *comment)
{
    const char *real = function->unit->real;
    routine_finish(function, comment, "void %s_%s(%s t, const %s *state, const %s *par, %s *%s)",
                   function->unit->options->prefix, suffix, real, real, real, real, output);
}

static void write_flow(c_unit *unit)
{
    const int count = unit->system->state.count;
    const expr **flow = ARENA_NEW(unit->memory, const expr *, count);
    for (int i = 0; i < count; i++)
        flow[i] = unit->system->state.items[i].flow;
    remove_singularities_of_all(unit->pool, flow, count);
    routine rhs = {.unit = unit}, jacobian = {.unit = unit};
    routine_store_all(&rhs, "dxdt", flow, count);
    finish_equation(&rhs, "rhs", "dxdt", "The free flow.");
    fill_jacobian(&jacobian, flow);
    finish_equation(&jacobian, "jacobian", "dfdx", "The flow's derivatives by the state.");
}

static const expr **values_of(const c_unit *unit, term_list terms)
{
    const expr **values = ARENA_NEW(unit->memory, const expr *, terms.count);
    for (int i = 0; i < terms.count; i++)
        values[i] = terms.items[i].formula.value;
    remove_singularities_of_all(unit->pool, values, terms.count);
    return values;
}

static void write_values(c_unit *unit, term_list terms, const char *suffix, const char *comment)
{
    routine function = {.unit = unit};
    routine_store_all(&function, "values", values_of(unit, terms), terms.count);
    finish_equation(&function, suffix, "values", comment);
}

static void write_gradients(c_unit *unit, term_list integrals)
{
    const int width = unit->system->state.count;
    const expr **values = values_of(unit, integrals);
    routine function = {.unit = unit};
    if (integrals.count > 0)
        routine_line(&function, "memset(gradient, 0, sizeof *gradient * %d * %d);", integrals.count, width);
    for (int i = 0; i < integrals.count; i++)
        store_gradient(&function, "gradient", i * width, values[i]);
    finish_equation(&function, "gradients", "gradient", "The integrals' derivatives by the state.");
}

static void fill_brackets(routine *function, int count)
{
    c_unit *unit = function->unit;
    const int width = unit->system->state.count;
    const expr **state = system_state_symbols(unit->system);
    const expr **df = unit_new_symbols(unit, "df", "df", state, width);
    const expr **dg = unit_new_symbols(unit, "dg", "dg", state, width);
    routine helper = {.unit = unit};
    routine_return(&helper, bracket_of_gradients(unit->system, df, dg));
    routine_finish(&helper, "The Poisson bracket of two functions with these gradients.",
                   "static %s bracket(const ham_point *at, const %s *df, const %s *dg)", unit->real,
                   unit->real, unit->real);

    routine_line(function, "%s gradient[%d * %d];", unit->real, count, width);
    routine_line(function, "%s_gradients(t, state, par, gradient);", unit->options->prefix);
    routine_line(function, "for (int i = 0; i < %d; i++)", count);
    routine_line(function, "    for (int k = 0; k < %d; k++)", count);
    routine_line(
        function,
        "        table[%d * i + k] = i == k ? 0 : bracket(at, gradient + %d * i, gradient + %d * k);", count,
        width, width);
}

static void write_brackets(c_unit *unit, int count)
{
    routine function = {.unit = unit};
    const bool has_bracket = system_has_bracket(unit->system);
    if (has_bracket && count == 1) {
        routine_line(&function, "table[0] = 0;");
    } else if (has_bracket && count > 0) {
        fill_brackets(&function, count);
    } else if (count > 0) {
        routine_line(&function, "for (int i = 0; i < %d * %d; i++)", count, count);
        routine_line(&function, "    table[i] = HAM_NAN;");
    }
    finish_equation(&function, "brackets", "table",
                    has_bracket ? "The integrals' brackets, from their gradients."
                                : "This model has no bracket.");
}

void write_equations(c_unit *unit)
{
    const term_list integrals = public_quantities(unit->system, false);
    write_start(unit);
    write_flow(unit);
    write_values(unit, integrals, "integrals", "The Hamiltonian, the integrals and the candidates.");
    write_gradients(unit, integrals);
    write_brackets(unit, integrals.count);
    write_values(unit, public_quantities(unit->system, true), "outputs", "The outputs, in free motion.");
}

void write_runs(c_unit *unit)
{
    const char *rebind = "    if (sim->core.tangent_store)\n"
                         "        sim->core.tangent_store = sim->tangent_store;\n";
    const template_field fields[] = {{"rebind_tangents", unit->options->variations ? rebind : ""}, {0}};
    template_fill(&unit->out, "sim.c.in", unit->options, fields);
    if (!unit->options->variations)
        return;
    write_start_tangent(unit);
    template_fill(&unit->out, "sensitivity.c.in", unit->options, NULL);
}
