/* A single run checks its steps with the functions of ham_model. Lanes get the same formulas in vectors: they
 * come from the plan as it is written, and pass through the jets' own passes as series that are constant. */
#include "emit/jets/lanes.h"

#include "emit/divisors.h"
#include "emit/scales.h"
#include "emit/spell.h"
#include "expr/calculus.h"
#include "expr/magnitude.h"
#include "expr/walk.h"

typedef struct {
    const printer *jets;
    const plan *model;
    const expr *duration; /* a symbol for the length of the unit of time */
    text *out, entries;
    int room; /* the most that any formulas need */
} writer;

static void write_formulas(writer *pass, const char *member, const char *noun, const char *comment,
                           expr_list formulas)
{
    arena *memory = pass->jets->memory;
    const recurrence program = recurrence_of_formulas(memory, pass->model, formulas, pass->duration);
    const layout storage = layout_create(&program, group_values(&program, true), 1);
    printer print = printer_create(&storage, arena_printf(memory, "%s_%s", pass->jets->name, noun), false);
    print.lanes = true;
    text body = {0};
    spell_comment(&body, 0, "%s", comment);
    const int room = print_results(&print, &body);
    print_with_tables(&print, pass->out, &body);
    pass->room = room > pass->room ? room : pass->room;
    spell_line(&pass->entries, 1, ".%s = %s,", member, print.name);
}

static void push_sized(const writer *pass, expr_list *formulas, const expr *f)
{
    f = expr_inline_functions(pass->model->pool, f);
    LIST_PUSH(pass->jets->memory, *formulas, f);
    LIST_PUSH(pass->jets->memory, *formulas, expr_magnitude(pass->model->pool, f));
}

static void write_arguments(writer *pass)
{
    const plan *model = pass->model;
    expr_list formulas = {0};
    for (int i = 0; i < model->functions.count; i++) {
        const event_function *each = &model->functions.items[i];
        if (each->kind != HAM_BRANCH)
            continue;
        push_sized(pass, &formulas, each->value);
        const expr **sized = formulas.items + formulas.count - 2;
        if (each->flags & HAM_IS_TWO_SIDED)
            sized[0] = expr_call1(model->pool, CALL_ABS, sized[0]);
        if (each->flags & HAM_IS_FROM_ONE)
            sized[1] = expr_add(model->pool, sized[1], expr_integer(model->pool, 1));
        LIST_PUSH(pass->jets->memory, formulas, each->rate);
    }
    spell_line(&pass->entries, 1, ".nbranch = %d,", plan_count(model, HAM_BRANCH));
    spell_line(&pass->entries, 1, ".nsurface = %d,", model->system->surfaces.count);
    write_formulas(pass, "arguments", "arguments",
                   "For each branch point: the distance from it, and the size and rate of that.", formulas);
}

static void write_equations(writer *pass)
{
    const plan *model = pass->model;
    expr_list formulas = {0};
    for (int i = 0; i < model->system->state.count; i++)
        LIST_PUSH(pass->jets->memory, formulas, model->flow[i]);
    LIST_EACH (const event_function, each, model->functions)
        if (each->kind < HAM_BRANCH)
            push_sized(pass, &formulas, each->value);
    write_formulas(pass, "equations", "equations",
                   "The flow, then each surface and kink with the size of its terms.", formulas);
}

static void write_projections(writer *pass)
{
    static const char *const stages[] = {"configuration", "velocities"};
    const plan *model = pass->model;
    arena *memory = pass->jets->memory;
    const int count = model->system->state.count;
    for (int i = 0; i < COUNT_OF(stages); i++) {
        if (model->projection[i].count == 0)
            continue;
        const expr **moved = arena_copy(memory, model->state, (size_t)count, sizeof *moved);
        LIST_EACH (const assignment, entry, model->projection[i])
            moved[entry->variable] = entry->formula.value;
        write_formulas(
            pass, arena_printf(memory, "projections[%d]", i), arena_printf(memory, "project_%s", stages[i]),
            arena_printf(memory, "The state, with its %s moved back onto the invariants.", stages[i]),
            (expr_list){moved, count, 0});
    }
}

static void write_invariants(writer *pass)
{
    const hybrid_system *system = pass->model->system;
    expr_list formulas = {0};
    for (int i = 0; i < system->invariants.count; i++) {
        LIST_PUSH(pass->jets->memory, formulas, pass->model->invariants[i]);
        LIST_PUSH(pass->jets->memory, formulas, system->invariant_sizes.items[i]);
    }
    spell_line(&pass->entries, 1, ".ninvariant = %d,", system->invariants.count);
    write_formulas(pass, "invariants", "invariants", "Each invariant, with the size of its terms.", formulas);
}

/* No run in a lane is in contact. */
static void write_force_scales(writer *pass)
{
    const plan *model = pass->model;
    expr_list scales = {force_scales(model, pass->duration), model->system->state.count, 0};
    expr_map unforced = {0};
    LIST_EACH (const event_function, each, model->functions)
        scales.count += each->kind <= HAM_BRANCH;
    LIST_EACH (const expr *, force, model->forces)
        expr_map_put(&unforced, *force, expr_integer(model->pool, 0));
    LIST_EACH (const expr *, scale, scales)
        *scale = expr_replace(model->pool, *scale, &unforced);
    expr_map_clear(&unforced);
    write_formulas(pass, "force_scales", "force_scales",
                   "How far the forces would move the state and the event functions if none cancelled.",
                   scales);
}

static bool assumes_of_motion(const hybrid_system *system)
{
    LIST_EACH (const term, each, system->assumptions)
        if (each->formula.value->content & HAS_MOTION)
            return true;
    return false;
}

void lanes_finish(const printer *jets, text *out, const plan *model)
{
    const hybrid_system *system = model->system;
    writer pass = {jets, model, expr_new_symbol(model->pool, "duration", HAS_AUXILIARY), out, {0}, 0};
    const bool has_branches = plan_count(model, HAM_BRANCH) > 0;
    if (has_branches)
        write_arguments(&pass);
    /* With constraints, no step that has shrunk is taken in a lane. */
    if (has_branches || (system->constraints.count == 0 && has_divisors(model)))
        write_equations(&pass);
    if (system->invariants.count > 0) {
        write_invariants(&pass);
        write_projections(&pass);
    }
    if (system->constraints.count > 0)
        write_force_scales(&pass);
    spell_line(out, 0, "static const ham_lanes_model %s_model = {", jets->name);
    spell_line(out, 1, ".layout = &%s_layout,", jets->name);
    spell_line(out, 1, ".expand = %s_expand,", jets->name);
    spell_line(out, 1, ".is_timeless = %d,", !print_uses_input(jets, "t"));
    spell_line(out, 1, ".room = %d,", print_series_size(jets));
    text_printf(out, "%s};\n\n", text_string(&pass.entries));
    text_clear(&pass.entries);
    spell_line(out, 0, "HAM_DEFINE_LANES(%s, %d, %d, %d);\n", jets->name,
               print_series_size(jets) + 3 * system->state.count + pass.room, assumes_of_motion(system),
               jets->storage->program->cauchy_count == 0);
}
