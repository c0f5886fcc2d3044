/* The file has two tables. `motion` is an ordinary model, whose walls are the coordinates themselves.
 * NAME_model has the walls as they were written, and leaves them to runtime/core/crowd. */
#include "emit/crowd/crowd.h"

#include "emit/crowd/admission.h"
#include "emit/parts/parts.h"
#include "emit/spell.h"
#include "expr/calculus.h"
#include "expr/magnitude.h"

/* No more walls can bear forces than the state has rates. The slots have room for as many again, and for this
 * many in any case. */
enum { FEWEST_SLOTS = 512 };

static const char *integers(c_unit *unit, const int *numbers, int count)
{
    text all = {0};
    for (int i = 0; i < count; i++)
        text_printf(&all, "%s%d", i ? ", " : "", numbers[i]);
    return text_finish(&all, unit->memory);
}

static void write_integers(c_unit *unit, const char *name, const int *numbers, int count)
{
    spell_line(&unit->out, 0, "static const int %s[] = {%s};", name, integers(unit, numbers, count));
}

/* ---- One family ---- */

/* By ham_gap_kind. */
static const struct {
    const char *kind, *on_intervals;
} operations[] = {{"NUMBER", "between"},    {"ADD", "add"},       {"SUBTRACT", "subtract"},
                  {"MULTIPLY", "multiply"}, {"SQUARE", "square"}, {"RECIPROCAL", "reciprocal"},
                  {"SQRT", "sqrt"},         {"SIN", "sin"},       {"COS", "cos"}};

static const char *number_text(c_unit *unit, double number)
{
    text out = {0};
    spell_real(&out, number, unit->options->single);
    return text_finish(&out, unit->memory);
}

/* Its size counts the rounding of the inputs' own derivatives, which are the last that it reads. */
static void store_derivative(routine *function, const char *name, const wall_family *family,
                             const expr *value, const expr *const *sizes)
{
    expr_pool *pool = function->unit->pool;
    const expr *size = expr_magnitude(pool, value);
    for (int i = 0; i < family->moving_count; i++) {
        const expr *weight = expr_call1(pool, CALL_ABS, family->partials.items[i]);
        size = expr_add(pool, size, expr_mul(pool, weight, sizes[i]));
    }
    routine_store_pair(function, name, SCALAR, value, size);
}

static void write_family_functions(c_unit *unit, const wall_family *family, const char *name)
{
    const char *real = unit->real;
    const int count = family->moving_count;
    const expr **du = unit_new_symbols(unit, "du", "d", family->inputs.items, count);
    const expr **ddu = unit_new_symbols(unit, "ddu", "dd", family->inputs.items, count);
    const expr **sizes = unit_new_symbols(unit, "size", "size", family->inputs.items, count);
    expr_map field = {0};
    for (int i = 0; i < family->inputs.count; i++)
        unit_bind(unit, family->inputs.items[i], "u", i);
    for (int i = 0; i < count; i++) {
        expr_map_put(&field, family->inputs.items[i], du[i]);
        expr_map_put(&field, du[i], ddu[i]);
    }
    const expr *rate = expr_derive(unit->pool, family->gap, &field);
    routine first = {.unit = unit}, second = {.unit = unit}, gradient = {.unit = unit},
            weights = {.unit = unit};
    routine_store_sized(&first, "gap", SCALAR, family->gap);
    store_derivative(&first, "rate", family, rate, sizes);
    routine_finish(
        &first, "The gap of these walls, and its rate.",
        "static void %s_evaluate(const %s *u, const %s *du, const %s *size, ham_sized *gap, ham_sized *rate)",
        name, real, real, real);
    store_derivative(&second, "acceleration", family, expr_derive(unit->pool, rate, &field), sizes);
    routine_finish(&second, "Its second derivative.",
                   "static void %s_accelerate(const %s *u, const %s *du, const %s *ddu, const %s *size, "
                   "ham_sized *acceleration)",
                   name, real, real, real, real);
    routine_store_all(&gradient, "gradient", family->partials.items, count);
    routine_finish(&gradient, "Its derivatives by the inputs that move.",
                   "static void %s_differentiate(const %s *u, %s *gradient)", name, real, real);
    for (int i = 0; i < count; i++)
        routine_store(&weights, "sizes", i, expr_magnitude(unit->pool, family->partials.items[i]));
    routine_finish(&weights, "The sizes of their terms.", "static void %s_weigh(const %s *u, %s *sizes)",
                   name, real, real);
    expr_map_clear(&field);
}

static void write_enclosure(c_unit *unit, const wall_family *family, const char *name, int first)
{
    text *out = &unit->out;
    text_append(out, "\n");
    spell_comment(out, 0, "What intervals show of that gap.");
    spell_line(out, 0, "HAM_KERNEL int %s_enclose(const ham_interval *box, const int *inputs)", name);
    text_printf(out, "{\n    ham_interval v[%d];\n    int flags = 0;\n", family->value_count);
    for (int i = 0; i < family->inputs.count; i++)
        spell_line(out, 1, "v[%d] = box[inputs[%d]];", i, i);
    for (int i = family->inputs.count; i < family->value_count; i++) {
        const ham_gap_operation *each = &family->operations.items[i - family->inputs.count];
        const char *number = number_text(unit, each->number), *function = operations[each->kind].on_intervals;
        if (each->kind == HAM_GAP_NUMBER)
            spell_line(out, 1, "v[%d] = ham_interval_%s(%s, %s);", i, function, number, number);
        else if (each->kind <= HAM_GAP_MULTIPLY)
            spell_line(out, 1, "v[%d] = ham_interval_%s(v[%d], v[%d]);", i, function, each->a, each->b);
        else
            spell_line(out, 1, "v[%d] = ham_interval_%s(v[%d]%s);", i, function, each->a,
                       each->kind == HAM_GAP_RECIPROCAL || each->kind == HAM_GAP_SQRT ? ", &flags" : "");
    }
    text_printf(out, "    return flags | (v[%d].low > 0 ? 0 : HAM_GAP_MAY_CLOSE);\n}\n\n", family->gap_value);
    spell_line(out, 0, "HAM_DEFINE_FILTER(%s, %d, %d)", name, first, family->inputs.count + 1);
}

static void write_family_tables(c_unit *unit, const wall_family *family, const char *name)
{
    text_printf(&unit->out, "\nstatic const ham_gap_operation %s_operations[] = {\n", name);
    LIST_EACH (const ham_gap_operation, each, family->operations)
        spell_line(&unit->out, 1, "{HAM_GAP_%s, %d, %d, %s},", operations[each->kind].kind, each->a, each->b,
                   number_text(unit, each->number));
    text_append(&unit->out, "};\n");
    write_integers(unit, arena_printf(unit->memory, "%s_partials", name), family->partial_values.items,
                   family->partial_values.count);
    write_integers(unit, arena_printf(unit->memory, "%s_inputs", name), family->places.items,
                   family->places.count);
}

/* ---- All of them ---- */

static void write_families(c_unit *unit, const hybrid_system *system, const wall_families *found)
{
    int *members = ARENA_NEW(unit->memory, int, system->surfaces.count);
    index_list walls = {0};
    text entries = {0};
    LIST_EACH (const wall_family, family, found->families) {
        const char *name = arena_printf(unit->memory, "family%d", (int)(family - found->families.items) + 1);
        text_append(&unit->out, "\n");
        spell_comment(&unit->out, 0, "%.80s and its like, %d in all.",
                      system->surfaces.items[family->walls.items[0]].name, family->walls.count);
        write_family_tables(unit, family, name);
        write_family_functions(unit, family, name);
        write_enclosure(unit, family, name, walls.count);
        spell_line(&entries, 1,
                   "{{%d, %d, %d, %d, %s_operations, %d, %s_partials}, %d, %d, %s_inputs, %s_evaluate, "
                   "%s_accelerate, %s_differentiate, %s_weigh, %s_enclose, %s_filter},",
                   family->moving_count, family->inputs.count, family->value_count,
                   family->inputs.count + family->operations.count, name, family->gap_value, name,
                   walls.count, family->walls.count, name, name, name, name, name, name, name);
        LIST_EACH (const int, wall, family->walls) {
            members[*wall] = walls.count;
            LIST_PUSH(unit->memory, walls, *wall);
        }
    }
    text_printf(&unit->out, "\nstatic const ham_wall_family families[] = {\n%s};\n", text_string(&entries));
    text_clear(&entries);
    write_integers(unit, "member_of_wall", members, walls.count);
    write_integers(unit, "wall_of_member", walls.items, walls.count);
}

/* The greatest among the gaps, or -1. */
static int degree_of_gaps(const wall_families *found, int of_coordinates)
{
    int greatest = of_coordinates;
    LIST_EACH (const wall_family, family, found->families) {
        const int degree = family_degree(family, of_coordinates);
        greatest = degree < 0 || greatest < 0 ? -1 : degree > greatest ? degree : greatest;
    }
    return greatest;
}

static bool reads_time(const hybrid_system *system)
{
    LIST_EACH (const surface, each, system->surfaces)
        if (each->level.value->content & HAS_TIME)
            return true;
    return false;
}

static void write_crowd_jets(c_unit *unit, const char *name, const char *expand, emitted_jets jets)
{
    spell_line(&unit->out, 0,
               "static const ham_jets %s = {.order = %d, .exact = %d, .timeless = %d, .expand = %s, "
               ".change = ham_crowd_change, .row = ham_crowd_row, .bounds = ham_crowd_bounds, "
               ".add_change = %d >= HAM_LONG_STATE ? %s_add_change : NULL};",
               name, jets.order, jets.is_exact, jets.is_timeless, expand, unit->system->state.count,
               jets.name);
}

/* A gap has a higher degree than the coordinates, or is no polynomial at all. */
static void write_all_jets(c_unit *unit, const hybrid_system *system, const wall_families *found,
                           table_sizes motion)
{
    emitted_jets in_flight = motion.free, in_contact = motion.contact;
    const int highest = tuning_exact_degree(unit->options->single),
              degree = degree_of_gaps(found, in_flight.order);
    if (in_flight.is_exact) {
        in_flight.is_exact = degree >= 0 && degree <= highest;
        in_flight.order = in_flight.is_exact ? degree : highest;
    }
    in_flight.is_timeless &= !reads_time(system);
    in_contact.is_timeless &= !reads_time(system);
    text_append(&unit->out, "\n");
    write_crowd_jets(unit, "crowd_jets", "ham_crowd_expand", in_flight);
    write_crowd_jets(unit, "crowd_contact_jets", "ham_crowd_expand_in_contact", in_contact);
}

static void write_walls(c_unit *unit, const hybrid_system *system)
{
    const int wanted = system->state.count > FEWEST_SLOTS ? system->state.count : FEWEST_SLOTS;
    const int capacity = system->surfaces.count < wanted ? system->surfaces.count : wanted;
    int *slots = ARENA_NEW(unit->memory, int, capacity);
    for (int i = 0; i < capacity; i++)
        slots[i] = i;
    text_append(&unit->out,
                "\n#define WALL(number, own_flags, text) \\\n    {.name = text, .kind = HAM_WALL, .flags = "
                "own_flags, .contact = number, .law = &ham_contact_walls}\n"
                "#define SURFACE(own_flags, text) \\\n    {.name = text, .kind = HAM_SURFACE, .flags = "
                "own_flags, .contact = -1, .law = &ham_surfaces}\n"
                "static const ham_event_function walls[] = {\n");
    for (int i = 0; i < system->surfaces.count; i++) {
        const surface *each = &system->surfaces.items[i];
        if (each->is_wall)
            text_printf(&unit->out, "    WALL(%d, ", i);
        else
            text_append(&unit->out, "    SURFACE(");
        text_printf(&unit->out, "%s, ", function_flags(unit, &(event_function){0}, each));
        spell_string(&unit->out, each->name);
        text_append(&unit->out, "),\n");
    }
    text_append(&unit->out, "};\n");
    write_integers(unit, "slots", slots, capacity);
    spell_line(&unit->out, 0,
               "static const ham_contacts crowd_contacts = {.count = %d, .functions = slots, "
               ".phases = &ham_contact_phases, .law = &ham_frictionless, "
               ".impacts = &ham_smooth_impacts, .pivoting = &ham_pivoting, .jets = &crowd_contact_jets};",
               capacity);
}

static const char *write_maps(c_unit *unit, const hybrid_system *system)
{
    routine function = {.unit = unit};
    for (int i = 0; i < system->surfaces.count; i++) {
        const surface *wall = &system->surfaces.items[i];
        if (!wall->restitution.value && wall->map.count > 0) {
            routine_case(&function, "wall", i, wall->name);
            routine_store_map(&function, "x_after", &wall->map);
        }
    }
    routine_finish(&function, "What an impact changes, on a wall or a surface with a map of its own.",
                   "static void wall_map(int wall, const ham_point *at, %s *x_after)", unit->real);
    return "wall_map";
}

static void write_crowd(c_unit *unit, const hybrid_system *system, const wall_families *found, text *shared)
{
    const char *map = found->map_count > 0 ? write_maps(unit, system) : "NULL";
    const char *guard = write_guard(unit, system, NULL);
    routine constants = {.unit = unit};
    routine_store_all(&constants, "values", found->constants.items, found->constants.count);
    routine_finish(&constants, "The parts of the gaps that do not move, and the restitutions.",
                   "static void constants(const ham_point *at, %s *values)", unit->real);
    text_append(&unit->out, "\n");
    spell_line(&unit->out, 0,
               "static const ham_crowd crowd = {.law = &ham_crowds, .motion = &motion, .nfamily = %d, "
               ".nconstant = %d, .is_polynomial = %d, .families = families, .members = member_of_wall, "
               ".walls = wall_of_member, .constants = constants, .map = %s, .guard = %s};",
               found->families.count, found->constants.count, degree_of_gaps(found, 1) >= 0, map,
               guard ? guard : "NULL");
    text_printf(&unit->out,
                "\nconst ham_model %s_model = {\n%s    .nsurface = %d,\n    .nfunction = %d,\n"
                "    .functions = walls,\n    .jets = &crowd_jets,\n    .contacts = &crowd_contacts,\n"
                "    .triggers = &ham_triggers,\n    .crowd = &crowd,\n};\n",
                unit->options->prefix, text_string(shared), system->surfaces.count, system->surfaces.count);
}

bool emit_crowd(emitted_file *file, const hybrid_system *system, const emit_options *options,
                crowd_obstacle *obstacle)
{
    wall_families found;
    plan motion;
    if (!crowd_admits(system, &found, &motion, obstacle))
        return false;
    motion.serves_crowd = true;
    emit_options single_runs = *options;
    single_runs.lanes = false;
    c_unit unit = unit_create(motion.system, &single_runs);
    text shared = {0}, heading = {0};
    const table_sizes sizes = write_motion_table(&unit, &motion, &shared);
    write_families(&unit, system, &found);
    write_all_jets(&unit, system, &found, sizes);
    write_walls(&unit, system);
    write_crowd(&unit, system, &found, &shared);
    write_heading(&heading, system);
    text_append(&heading, "#include \"ham.h\"\n");
    *file = unit_finish(&unit, arena_printf(unit.memory, "%s.c", options->prefix), &heading);
    text_clear(&heading);
    text_clear(&shared);
    return true;
}
