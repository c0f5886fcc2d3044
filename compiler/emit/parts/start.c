/* NAME_defaults and NAME_init. Where the model has guesses, NAME_init solves them first, with the state as
 * the place for each trial. */
#include "model/start.h"

#include "emit/parts/parts.h"
#include "model/places.h"

static void write_equations_of_guess(c_unit *unit, const start_with_unknowns *start)
{
    const char *real = unit->real;
    routine residuals = {.unit = unit}, trial = {.unit = unit};
    routine_store_all(&residuals, "out", start->equations.items, start->equations.count);
    routine_finish(&residuals, "The holonomic constraints at the start, their sizes and their Jacobian.",
                   "static void constraints_at_start(const ham_point *at, %s *out)", real);
    routine_line(&trial, "%s x[%d] = {0};", real, unit->system->state.count);
    routine_line(&trial, "ham_point moved = *(const ham_point *)context;");
    for (int i = 0; i < start->unknowns.count; i++)
        routine_line(&trial, "x[%d] = guessed[%d];", start->unknowns.items[i]->symbol->index, i);
    routine_line(&trial, "moved.x = x;");
    routine_line(&trial, "constraints_at_start(&moved, out);");
    routine_finish(&trial, "The same, for values of the guessed coordinates.",
                   "static void try_guess(const void *context, const %s *guessed, %s *out)", real, real);
}

static void write_solve_guess(c_unit *unit, const start_with_unknowns *start)
{
    const int n = start->unknowns.count, m = start->equation_count;
    write_equations_of_guess(unit, start);
    routine function = {.unit = unit};
    routine_line(&function, "%s guessed[%d], work[HAM_NEWTON_SIZE(%d, %d)];", unit->real, n, n, m);
    routine_line(&function, "const ham_equations equations = {%d, %d, try_guess, at};", n, m);
    routine_store_all(&function, "guessed", start->guesses, n);
    routine_line(&function, "ham_newton_solve(&equations, guessed, work);");
    for (int i = 0; i < n; i++)
        routine_line(&function, "x[%d] = guessed[%d];", start->unknowns.items[i]->symbol->index, i);
    routine_finish(&function, "Solves the guessed coordinates of x. A run refuses the start if that fails.",
                   "static void solve_guess(const ham_point *at, %s *x)", unit->real);
}

void fill_start(routine *function, const start_with_unknowns *start)
{
    c_unit *unit = function->unit;
    if (start->unknowns.count > 0) {
        write_solve_guess(unit, start);
        routine_line(function, "solve_guess(at, state);");
    }
    for (int i = 0; i < unit->system->state.count; i++)
        if (!unit->system->state.items[i].is_guessed)
            routine_store(function, "state", i, start->state[i]);
}

void write_start(c_unit *unit)
{
    const char *prefix = unit->options->prefix, *real = unit->real;
    routine defaults = {.unit = unit}, init = {.unit = unit};
    routine_store_all(&defaults, "par", default_values(unit->system), unit->system->parameters.count);
    routine_finish(&defaults, "The default parameters.", "void %s_defaults(%s *par)", prefix, real);

    const start_with_unknowns start = start_to_solve(unit->system, unit->options->single);
    fill_start(&init, &start);
    routine_finish(&init, "The model's own start.", "void %s_init(%s t, %s *state, const %s *par)", prefix,
                   real, real, real);
}

void write_start_tangent(c_unit *unit)
{
    const hybrid_system *system = unit->system;
    const expr **rates = unit_new_symbols(unit, "along->dpar", "d", system_parameter_symbols(system),
                                          system->parameters.count);
    routine function = {.unit = unit};
    routine_store_all(&function, "dx", start_tangent(system, rates), system->state.count);
    routine_finish(&function, "The derivative of the model's own start along a tangent of the parameters.",
                   "static void start_tangent(const ham_point *at, const ham_tangent *along, %s *dx)",
                   unit->real);
}
