/* NAME_model, the table through which the runtime sees a model, and the functions in it. An entry that the
 * model has no use for is left out, and so is NULL. */
#include "emit/parts/parts.h"

#include "emit/spell.h"
#include "model/modes.h"
#include "model/places.h"
#include "model/quantity.h"

typedef struct {
    c_unit *unit;
    const plan *model;
    text entries; /* of NAME_model */
    text shared;  /* more of them, which do not depend on its walls */
    table_sizes sizes;
} table;

static void add_entry(text *entries, const char *field, const char *value)
{
    if (value)
        text_printf(entries, "    .%s = %s,\n", field, value);
}

static void add_count(text *entries, const char *field, int value)
{
    text_printf(entries, "    .%s = %d,\n", field, value);
}

static void write_struct(c_unit *unit, const char *declaration, text *entries)
{
    text_printf(&unit->out, "\n%s = {\n%s};\n", declaration, text_string(entries));
    text_clear(entries);
}

/* Returns the address of their table. */
static const char *write_jets(table *all, unsigned kind)
{
    c_unit *unit = all->unit;
    text_append(&unit->out, "\n");
    plan followed = kind == JETS_SLOW ? plan_with_given_roots(all->model) : *all->model;
    if (followed.serves_crowd && kind == JETS_FREE) /* its functions are copies of the state's rows */
        followed.functions.count = 0;
    const emitted_jets jets = emit_jets(&unit->out, &followed, unit->options, kind);
    const int rows = unit->system->state.count + followed.functions.count;
    const int size =
        jets.size + (kind == JETS_SLOW ? HAM_DRAINS_SIZE(followed.drains.count, rows, jets.order) : 0);
    if (kind == JETS_FREE || kind == JETS_CONTACT)
        *(kind == JETS_FREE ? &all->sizes.free : &all->sizes.contact) = jets;
    series_size *most = kind & JETS_TANGENT ? &all->sizes.tangent : &all->sizes.plain;
    most->order = jets.order > most->order ? jets.order : most->order;
    most->size = size > most->size ? size : most->size;
    return arena_printf(unit->memory, "&%s", jets.name);
}

static const char *write_rhs(c_unit *unit, const plan *model)
{
    routine function = {.unit = unit};
    if (unit->options->for_run || plan_count(model, HAM_KINK) + plan_count(model, HAM_BRANCH) > 0)
        routine_store_all(&function, "dxdt", model->flow, unit->system->state.count);
    else
        routine_line(&function, "%s_rhs(at->t, at->x, at->par, dxdt);", unit->options->prefix);
    routine_finish(&function, "The flow, on the side of each kink that the runtime is on.",
                   "static void rhs(const ham_point *at, %s *dxdt)", unit->real);
    return "rhs";
}

/* Are the quantities just what NAME_integrals computes? */
static bool are_all_public_integrals(const hybrid_system *system)
{
    LIST_EACH (const quantity, each, system->quantities) {
        const expr *value = each->term.formula.value;
        if (each->kind == QUANTITY_OUTPUT || system_without_contact(system, value) != value)
            return false;
    }
    return true;
}

static const char *write_quantities(c_unit *unit, const plan *model)
{
    routine function = {.unit = unit};
    for (int i = 0; i < model->forces.count; i++)
        unit_bind(unit, model->forces.items[i], "force", i);
    if (!unit->options->for_run && model->switch_count == 0 && are_all_public_integrals(unit->system))
        routine_line(&function, "%s_integrals(at->t, at->x, at->par, values);", unit->options->prefix);
    else
        for (int i = 0; i < unit->system->quantities.count; i++)
            routine_store(&function, "values", i, modes_checked(unit->system, model->quantities[i]));
    routine_finish(&function, "The columns of the results, given the contact forces.",
                   "static void quantities(const ham_point *at, const %s *force, %s *values)", unit->real,
                   unit->real);
    return "quantities";
}

static const char *write_evaluate(c_unit *unit, const plan *model)
{
    if (model->functions.count == 0)
        return NULL;
    routine function = {.unit = unit};
    for (int i = 0; i < model->functions.count; i++) {
        routine_case(&function, "function", i, model->functions.items[i].name);
        routine_store_sized(&function, "value", SCALAR, model->functions.items[i].value);
        routine_store_sized(&function, "rate", SCALAR, model->functions.items[i].rate);
    }
    routine_finish(
        &function, "An event function and its rate, each with the size of its terms.",
        "static void evaluate(int function, const ham_point *at, ham_sized *value, ham_sized *rate)");
    return "evaluate";
}

static const char *write_map(c_unit *unit, const plan *model)
{
    routine function = {.unit = unit};
    bool has_map = false;
    for (int i = 0; i < unit->system->surfaces.count; i++) {
        const surface *on = &unit->system->surfaces.items[i];
        has_map |= on->has_map && !on->friction;
        if (on->map.count > 0)
            routine_case(&function, "surface", i, on->name);
        LIST_EACH (const assignment, entry, model->maps[i])
            routine_store(&function, "x_after", entry->variable,
                          modes_checked(unit->system, entry->formula.value));
    }
    if (!has_map)
        return NULL;
    routine_finish(&function, "What an impact on the surface changes.",
                   "static void map(int surface, const ham_point *at, %s *x_after)", unit->real);
    return "map";
}

static const char *write_projection(c_unit *unit, const plan *model)
{
    static const char *const stages[] = {"configuration", "velocities"};
    const assignment_list *maps = model->projection;
    if (maps[0].count + maps[1].count == 0)
        return NULL;
    routine whole = {.unit = unit};
    routine_line(&whole, "%s moved[%d];", unit->real, unit->system->state.count);
    routine_line(&whole, "memcpy(moved, x, sizeof moved);");
    for (int i = 0; i < COUNT_OF(stages); i++) {
        if (maps[i].count == 0)
            continue;
        routine stage = {.unit = unit};
        routine_store_map(&stage, "moved", &maps[i]);
        routine_finish(&stage,
                       arena_printf(unit->memory, "The %s, moved back onto the invariants.", stages[i]),
                       "static void project_%s(const ham_point *at, %s *moved)", stages[i], unit->real);
        routine_line(&whole, "project_%s(at, moved);", stages[i]);
        routine_line(&whole, "memcpy(x, moved, sizeof moved);");
    }
    routine_finish(&whole, "Removes the rounding that has taken x, which is at->x, off the invariants.",
                   "static void project(const ham_point *at, %s *x)", unit->real);
    return "project";
}

static const char *write_restitution(c_unit *unit)
{
    routine function = {.unit = unit};
    for (int i = 0; i < unit->system->surfaces.count; i++) {
        const surface *wall = &unit->system->surfaces.items[i];
        if (wall->restitution.value) {
            routine_case(&function, "surface", i, wall->name);
            routine_return(&function, wall->restitution.value);
        }
    }
    routine_end_switch(&function);
    routine_line(&function, "return 0;");
    routine_finish(&function, "A wall's coefficient of restitution.",
                   "static %s restitution(int surface, const ham_point *at)", unit->real);
    return "restitution";
}

static const char *write_respond(c_unit *unit, const plan *model)
{
    routine function = {.unit = unit};
    for (int i = 0; i < model->forces.count; i++)
        unit_bind(unit, model->forces.items[i], "impulse", i);
    routine_store_all(&function, "velocity_jump", model->velocity_jump, unit->system->state.count);
    routine_store_all(&function, "position_correction", model->position_correction,
                      unit->system->state.count);
    routine_store_all(&function, "rate_jump", model->rate_jump, model->contacts.count);
    const char *real = unit->real;
    routine_finish(
        &function,
        "What impulses on the walls do to the state, the configuration's rate and the gaps' rates.",
        "static void respond(const ham_point *at, const %s *impulse, %s *velocity_jump, "
        "%s *position_correction, %s *rate_jump)",
        real, real, real, real);
    return "respond";
}

static const char *write_acceleration(c_unit *unit, const plan *model)
{
    routine function = {.unit = unit};
    for (int i = 0; i < model->contacts.count; i++)
        routine_store_sized(&function, "acceleration", i, model->acceleration[i]);
    routine_finish(&function, "The second derivative of each wall's gap in free motion.",
                   "static void accelerations(const ham_point *at, ham_sized *acceleration)");
    return "accelerations";
}

static const char *write_rate_in_contact(c_unit *unit, const plan *model)
{
    routine function = {.unit = unit};
    for (int i = 0; i < model->forces.count; i++)
        unit_bind(unit, model->forces.items[i], "force", i);
    for (int i = 0; i < model->functions.count; i++) {
        if (model->rate_in_contact[i]) {
            routine_case(&function, "function", i, model->functions.items[i].name);
            routine_store_sized(&function, "rate", SCALAR, model->rate_in_contact[i]);
        }
    }
    if (!function.in_switch)
        return NULL;
    routine_finish(
        &function, "The rate of an event function that the walls' forces act on.",
        "static void rate_in_contact(int function, const ham_point *at, const %s *force, ham_sized *rate)",
        unit->real);
    return "rate_in_contact";
}

static bool is_contact_force(const plan *model, const expr *symbol)
{
    const int index = symbol->symbol->index;
    return index >= 0 && index < model->forces.count && model->forces.items[index] == symbol;
}

static bool has_constant_delassus(const plan *model)
{
    const unsigned roles = HAS_MOTION | HAS_DISCRETE | HAS_AUXILIARY;
    const expr_list symbols =
        expr_symbols(model->system->memory, model->rate_jump, model->contacts.count, roles);
    for (int i = 0; i < symbols.count; i++)
        if (!is_contact_force(model, symbols.items[i]))
            return false;
    return true;
}

static bool shows_contact_forces(const plan *model)
{
    const expr_list symbols = expr_symbols(model->system->memory, model->quantities,
                                           model->system->quantities.count, HAS_AUXILIARY);
    for (int i = 0; i < symbols.count; i++)
        if (is_contact_force(model, symbols.items[i]))
            return true;
    return false;
}

static const char *write_contact_functions(c_unit *unit, const plan *model)
{
    text places = {0};
    LIST_EACH (const int, each, model->contacts)
        text_printf(&places, "%s%d", places.length ? ", " : "", *each);
    text_append(&unit->out, "\n");
    spell_line(&unit->out, 0, "static const int contact_functions[] = {%s};", text_string(&places));
    text_clear(&places);
    return "contact_functions";
}

static const char *write_contacts(table *all)
{
    c_unit *unit = all->unit;
    if (all->model->contacts.count == 0)
        return NULL;
    text entries = {0};
    add_count(&entries, "count", all->model->contacts.count);
    add_count(&entries, "nswitch", all->model->switch_count);
    add_count(&entries, "is_constant", has_constant_delassus(all->model));
    add_count(&entries, "is_shown", shows_contact_forces(all->model));
    add_entry(&entries, "functions", write_contact_functions(unit, all->model));
    add_entry(&entries, "phases", "&ham_contact_phases");
    add_entry(&entries, "law",
              all->model->frictions.count ? "&ham_coulomb_friction"
              : all->model->switch_count  ? "&ham_filippov"
                                          : "&ham_frictionless");
    const bool has_several = all->model->contacts.count > 1;
    add_entry(&entries, "impacts",
              all->model->frictions.count ? "&ham_rough_impacts"
              : has_several               ? "&ham_smooth_impacts"
                                          : "&ham_lone_impacts");
    add_entry(&entries, "pivoting", has_several && !are_all_walls_rough(all->model) ? "&ham_pivoting" : NULL);
    add_entry(&entries, "jets", write_jets(all, JETS_CONTACT));
    add_entry(&entries, "restitution", write_restitution(unit));
    add_entry(&entries, "respond", write_respond(unit, all->model));
    add_entry(&entries, "acceleration", write_acceleration(unit, all->model));
    add_entry(&entries, "rate_in_contact", write_rate_in_contact(unit, all->model));
    add_entry(&entries, "frictions", write_frictions(unit, all->model));
    write_struct(unit, "static const ham_contacts contacts", &entries);
    return "&contacts";
}

static const char *write_drains(table *all)
{
    c_unit *unit = all->unit;
    const plan *model = all->model;
    if (model->drains.count == 0)
        return NULL;
    text entries = {0}, places = {0};
    routine function = {.unit = unit};
    for (int d = 0; d < model->drains.count; d++) {
        const planned_drain *each = &model->drains.items[d];
        text_printf(&places, "%s%d", d ? ", " : "", each->function);
        routine_case(&function, "drain", d, model->functions.items[each->function].name);
        routine_return(&function, each->exponent);
    }
    routine_end_switch(&function);
    routine_line(&function, "return 1;");
    routine_finish(&function, "The exponent of a root that drains its own argument.",
                   "static %s drain_exponent(int drain, const ham_point *at)", unit->real);
    spell_line(&unit->out, 0, "\nstatic const int drain_functions[] = {%s};",
               text_finish(&places, unit->memory));
    add_entry(&entries, "phases", "&ham_drain_phases");
    add_entry(&entries, "law", "&ham_slow_solutions");
    add_count(&entries, "count", model->drains.count);
    add_entry(&entries, "functions", "drain_functions");
    add_entry(&entries, "exponent", "drain_exponent");
    add_entry(&entries, "shut", "ham_shut_drains");
    add_entry(&entries, "jets", write_jets(all, JETS_SLOW));
    add_count(&entries, "size", all->sizes.plain.size);
    write_struct(unit, "static const ham_drains drains", &entries);
    return "&drains";
}

static const char *write_variations(table *all)
{
    c_unit *unit = all->unit;
    if (!unit->options->variations)
        return NULL;
    text entries = {0};
    add_entry(&entries, "jets", write_jets(all, JETS_TANGENT));
    if (all->model->contacts.count > 0)
        add_entry(&entries, "contact_jets", write_jets(all, JETS_CONTACT | JETS_TANGENT));
    add_entry(&entries, "value", write_value_tangent(unit, all->model));
    add_entry(&entries, "rate", write_rate_tangent(unit, all->model));
    add_entry(&entries, "map", write_map_tangent(unit, all->model));
    add_entry(&entries, "friction", write_friction_variations(unit, all->model));
    write_struct(unit, "static const ham_variations variations", &entries);
    return "&variations";
}

static const char *quoted(c_unit *unit, const char *string)
{
    text literal = {0};
    spell_string(&literal, string);
    return text_finish(&literal, unit->memory);
}

static void write_name_list(table *all, const char *field, text *names)
{
    if (names->length == 0)
        return;
    spell_line(&all->unit->out, 0, "static const char *const %s[] = {%s};", field, text_string(names));
    add_entry(&all->shared, field, field);
    text_clear(names);
}

static void write_names(table *all)
{
    c_unit *unit = all->unit;
    text names = {0};
    text_append(&unit->out, "\n");
    LIST_EACH (const variable, each, unit->system->state)
        text_printf(&names, "%s%s", names.length ? ", " : "", quoted(unit, each->name));
    write_name_list(all, "state_names", &names);
    LIST_EACH (const parameter, each, unit->system->parameters)
        text_printf(&names, "%s%s", names.length ? ", " : "", quoted(unit, each->name));
    write_name_list(all, "parameter_names", &names);
    LIST_EACH (const quantity, each, unit->system->quantities)
        text_printf(&names, "%s%s", names.length ? ", " : "", quoted(unit, each->term.name));
    write_name_list(all, "quantity_names", &names);
}

/* Such a surface sets its own next time, which rounding may swallow once t is large. */
static bool is_timer(const hybrid_system *system, const surface *on)
{
    LIST_EACH (const assignment, entry, on->map) {
        const variable *target = &system->state.items[entry->variable];
        if (expr_is_zero(target->flow) && expr_contains(on->level.value, target->symbol))
            return !on->is_wall && on->trigger == TRIGGER_CROSSING && (on->level.value->content & HAS_TIME);
    }
    return false;
}

static bool has_triggers(const hybrid_system *system)
{
    LIST_EACH (const surface, on, system->surfaces)
        if (!on->is_wall && (on->has_when || on->trigger >= TRIGGER_CONTACT || is_timer(system, on)))
            return true;
    return false;
}

static const char *function_law(const event_function *function, bool is_contact)
{
    switch (function->kind) {
    case HAM_SURFACE:
        return "&ham_surfaces";
    case HAM_WALL:
        return is_contact ? "&ham_contact_walls" : "&ham_walls";
    case HAM_KINK:
        return "&ham_kinks";
    default:
        return "NULL";
    }
}

/* A corner has the restitution of its wall. */
const char *function_flags(c_unit *unit, const event_function *function, const surface *on)
{
    const surface *wall = function->kind == HAM_CORNER ? &unit->system->surfaces.items[function->wall] : on;
    const bool has_guard = on && on->guard.value->kind != EXPR_TRUE;
    const struct {
        bool is_set;
        const char *name;
    } flags[] = {
        {on && on->has_map, "HAM_HAS_MAP"},
        {has_guard, "HAM_HAS_GUARD"},
        {on && on->given.count > 0, "HAM_HAS_GIVEN"},
        {wall && wall->restitution.value, "HAM_HAS_RESTITUTION"},
        {on && on->stops, "HAM_STOPS"},
        {on && on->has_when && !on->is_wall && on->trigger == TRIGGER_CROSSING && (on->has_map || on->stops),
         "HAM_FIRES_AT_START"},
        {function->flags & HAM_JUMPS, "HAM_JUMPS"},
        {function->flags & HAM_IS_CUT, "HAM_IS_CUT"},
        {on && is_timer(unit->system, on), "HAM_IS_TIMER"},
        {function->flags & HAM_IS_TWO_SIDED, "HAM_IS_TWO_SIDED"},
        {function->flags & HAM_IS_FROM_ONE, "HAM_IS_FROM_ONE"},
        {function->flags & HAM_IS_CELL, "HAM_IS_CELL"},
        {function->flags & HAM_ENDS_WALL, "HAM_ENDS_WALL"},
        {on && on->trigger == TRIGGER_CLOCK, "HAM_IS_CLOCK"},
        {on && on->trigger == TRIGGER_CONTACT, "HAM_FOLLOWS_CONTACT"},
        {on && on->trigger == TRIGGER_LIFTOFF, "HAM_FOLLOWS_LIFTOFF"},
        {on && on->trigger == TRIGGER_STICK, "HAM_FOLLOWS_STICK"},
        {on && on->trigger == TRIGGER_SLIP, "HAM_FOLLOWS_SLIP"}};
    text all = {0};
    for (int i = 0; i < COUNT_OF(flags); i++)
        if (flags[i].is_set)
            text_printf(&all, "%s%s", all.length ? " | " : "", flags[i].name);
    text_append(&all, all.length ? "" : "0");
    return text_finish(&all, unit->memory);
}

static const char *write_functions(c_unit *unit, const plan *model)
{
    static const char *const kinds[] = {[HAM_SURFACE] = "SURFACE",
                                        [HAM_WALL] = "WALL",
                                        [HAM_KINK] = "KINK",
                                        [HAM_BRANCH] = "BRANCH",
                                        [HAM_CORNER] = "CORNER",
                                        [HAM_SLIP_ROW] = "SLIP_ROW",
                                        [HAM_FRICTION_BOUND] = "FRICTION_BOUND",
                                        [HAM_RANK_MONITOR] = "RANK_MONITOR"};
    if (model->functions.count == 0)
        return NULL;
    text entries = {0};
    int *contact_of = ARENA_NEW(unit->memory, int, model->functions.count); /* counted from 1 */
    for (int c = 0; c < model->contacts.count; c++)
        contact_of[model->contacts.items[c]] = c + 1;
    for (int i = 0; i < model->functions.count; i++) {
        const event_function *each = &model->functions.items[i];
        const surface *on = i < unit->system->surfaces.count ? &unit->system->surfaces.items[i] : NULL;
        const char *links = each->kind == HAM_CORNER ? arena_printf(unit->memory, ", .wall = %d, .kink = %d",
                                                                    each->wall, each->kink)
                            : each->guard || (on && on->trigger >= TRIGGER_CONTACT)
                                ? arena_printf(unit->memory, ", .wall = %d", each->wall)
                                : "";
        spell_line(&entries, 1, "{.name = %s, .kind = HAM_%s, .flags = %s, .contact = %d%s, .law = %s},",
                   quoted(unit, each->name), kinds[each->kind], function_flags(unit, each, on),
                   contact_of[i] - 1, links, function_law(each, contact_of[i] > 0));
    }
    write_struct(unit, "static const ham_event_function functions[]", &entries);
    return "functions";
}

static void add_switching(c_unit *unit, const plan *model, text *entries)
{
    const char *schedule = write_schedule(unit);
    add_entry(entries, "schedule", schedule);
    add_entry(entries, "clocks", schedule ? "&ham_clocks" : NULL);
    add_entry(entries, "nearest_knot", write_nearest_knot(unit, model));
    add_entry(entries, "ends", plan_has_wall_ends(model) ? "&ham_wall_ends" : NULL);
}

static void add_sizes(table *all)
{
    const hybrid_system *system = all->unit->system;
    add_entry(&all->shared, "name", quoted(all->unit, system->name));
    add_count(&all->shared, "nstate", system->state.count);
    add_count(&all->shared, "nparam", system->parameters.count);
    add_count(&all->shared, "nquantity", system->quantities.count);
    int discrete = 0;
    LIST_EACH (const variable, each, system->state)
        discrete += each->kind == VARIABLE_DISCRETE;
    add_count(&all->entries, "ndiscrete", discrete);
    add_count(&all->entries, "nsurface", system->surfaces.count);
    add_count(&all->entries, "nkink", plan_count(all->model, HAM_KINK));
    add_count(&all->entries, "nbranch", plan_count(all->model, HAM_BRANCH));
    add_count(&all->entries, "ncorner", plan_count(all->model, HAM_CORNER));
    add_count(&all->entries, "nfunction", all->model->functions.count);
    add_count(&all->entries, "nmode", all->model->modes.count);
}

static table fill_table(c_unit *unit, const plan *model)
{
    table all = {.unit = unit, .model = model};
    text *entries = &all.entries, *shared = &all.shared;
    for (int i = 0; i < model->modes.count; i++)
        unit_bind(unit, model->modes.items[i], "mode", i);
    if (model->step_time)
        unit_bind(unit, model->step_time, "HAM_REAL(0.0)", SCALAR);
    add_sizes(&all);
    add_entry(shared, "rhs", write_rhs(unit, model));
    add_entry(shared, "quantities", write_quantities(unit, model));
    const char *evaluate = write_evaluate(unit, model);
    add_entry(entries, "evaluate", evaluate);
    add_entry(entries, "guard", write_guard(unit, unit->system, model->functions.items));
    add_switching(unit, model, entries);
    add_entry(entries, "given", write_given(unit));
    add_entry(entries, "map", write_map(unit, model));
    add_entry(entries, "has_valid_mode", write_has_valid_mode(unit));
    add_entry(shared, "broken_assumption", write_broken_assumption(unit));
    add_entry(shared, "broken_invariant", write_broken_invariant(unit, model));
    const char *projection = write_projection(unit, model);
    add_entry(shared, "project", projection);
    if (projection)
        add_entry(shared, "invariants",
                  unit->system->constraints.count ? "&ham_constrained" : "&ham_normalised");
    add_entry(entries, "jacobian", unit->options->jacobian ? write_table_jacobian(unit, model) : NULL);
    add_entry(entries, "features", unit->options->features ? write_features(unit, model) : NULL);
    add_entry(entries, "jets", write_jets(&all, JETS_FREE));
    add_entry(entries, "contacts", write_contacts(&all));
    add_entry(entries, "drains", write_drains(&all));
    add_entry(entries, "variations", write_variations(&all));
    const char *force_scales = write_force_scales(unit, model);
    add_entry(entries, "force_scales", force_scales);
    add_entry(entries, "rest", force_scales ? "&ham_rest" : NULL);
    const char *log_divisors = write_log_divisors(unit, model);
    add_entry(entries, "log_divisors", log_divisors);
    add_entry(entries, "poles", log_divisors ? "&ham_poles" : NULL);
    add_entry(entries, "triggers", has_triggers(unit->system) ? "&ham_triggers" : NULL);
    add_entry(entries, "switching", plan_count(model, HAM_KINK) ? "&ham_switching" : NULL);
    add_entry(entries, "domains", plan_count(model, HAM_BRANCH) ? "&ham_domains" : NULL);
    add_entry(entries, "rank", plan_count(model, HAM_RANK_MONITOR) ? "&ham_rank_monitor" : NULL);
    write_names(&all);
    const char *functions = write_functions(unit, model);
    add_entry(entries, "functions", functions);
    add_count(entries, "nwatch", model->functions.count);
    add_entry(entries, "watches", functions);
    add_entry(entries, "level", evaluate);
    return all;
}

static void finish_table(table *all, const char *declaration)
{
    text_append(&all->shared, text_string(&all->entries));
    text_clear(&all->entries);
    write_struct(all->unit, declaration, &all->shared);
}

table_sizes write_table(c_unit *unit, const plan *model)
{
    table all = fill_table(unit, model);
    finish_table(&all, arena_printf(unit->memory, "const ham_model %s_model", unit->options->prefix));
    return all.sizes;
}

table_sizes write_motion_table(c_unit *unit, const plan *model, text *shared)
{
    table all = fill_table(unit, model);
    text_append(shared, text_string(&all.shared));
    finish_table(&all, "static const ham_model motion");
    return all.sizes;
}
