/* Runs the passes of lowering (lower/lower.h) and the stages of the mechanics, in turn. After an error the
 * passes go on, to find more, but the mechanics is left out. The names outlive the passes, so that the values
 * of options can be lowered among them. */
#include "model/load.h"

#include "model/lower/lower.h"
#include "model/mechanics.h"
#include "model/walls.h"
#include "syntax/spelling.h"

#include <string.h>

/* Empty, but for the symbols that every model has. */
static hybrid_system *system_create(void)
{
    expr_pool *pool = expr_pool_create();
    hybrid_system *system = ARENA_NEW(expr_pool_arena(pool), hybrid_system, 1);
    system->pool = pool;
    system->memory = expr_pool_arena(pool);
    system->time = expr_new_symbol(pool, "t", HAS_TIME);
    system->direction = expr_new_symbol(pool, "direction", HAS_AUXILIARY);
    static const expr_function marks[MARK_COUNT] = {
        {"kink", .arity = 1}, {"kink", .arity = 2}, {"reading", .arity = 2}};
    system->marks = arena_copy(system->memory, marks, MARK_COUNT, sizeof *marks);
    system->flow_defined = expr_truth(pool, true);
    return system;
}

void system_destroy(hybrid_system *system)
{
    if (system)
        expr_pool_destroy(system->pool);
}

static const char *stem_of(arena *memory, const char *path)
{
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path, *dot = strrchr(name, '.');
    return arena_string(memory, name, dot && dot != name ? (size_t)(dot - name) : strlen(name));
}

static void read_overrides(lowering *l, const char *const *definitions, int count, diagnostics *report)
{
    for (int i = 0; i < count; i++) {
        const source *given = source_from_option(l->memory, "-D", definitions[i], report);
        const node *definition = given ? parse_definition(l->memory, given, &l->log) : NULL;
        const node *named = definition ? definition->first : NULL;
        if (named && named->kind == NODE_INDEX)
            named = with_joined_subscripts(l, named);
        if (named)
            LIST_PUSH(l->memory, l->overrides, (override){named, .value = definition->last});
        else
            l->has_failed = true;
    }
}

static void run_stage(lowering *l, stage next, bool (*derive)(hybrid_system *, diagnostics *),
                      diagnostics *report)
{
    if (is_sound(l) && (!derive || derive(l->system, report)))
        l->derived = next;
    else
        l->has_failed = true;
    l->stage = next;
    l->nodes_paid = expr_pool_count(l->pool);
}

static bool derive_surfaces(hybrid_system *system, diagnostics *report)
{
    const bool has_impacts = mechanics_derive_impacts(system, report);
    return walls_derive_contact(system, has_impacts, report) && has_impacts;
}

static void run_passes(lowering *l, const statement *first, diagnostics *report)
{
    declare_statements(l, first);
    check_overrides(l);
    arrange_state(l);
    lower_parameters(l);
    lower_dynamics(l);
    run_stage(l, STAGE_FLOW, mechanics_derive_flow, report);
    lower_frictions(l);
    run_stage(l, STAGE_FRICTION, mechanics_derive_friction, report);
    lower_symmetries(l, report);
    run_stage(l, STAGE_SYMMETRIES, NULL, report);
    lower_assumptions(l);
    lower_start(l);
    lower_surfaces(l);
    run_stage(l, STAGE_IMPACTS, derive_surfaces, report);
    lower_claims(l);
    lower_figures(l);
}

/* Ends a piece of work: the model, or one option. Returns whether it was free of errors. */
static bool finish(lowering *l, diagnostics *report)
{
    expr_map_clear(&l->decided);
    expr_map_clear(&l->located);
    expr_map_clear(&l->gradients);
    return log_flush(&l->log, report) && !l->has_failed;
}

static hybrid_system *lower_source(hybrid_system *system, const char *const *definitions, int count,
                                   diagnostics *report)
{
    if (!system->source) {
        system_destroy(system);
        return NULL;
    }
    lowering *l = system->lowering = ARENA_NEW(system->memory, lowering, 1);
    *l = (lowering){
        system, system->memory, system->pool, {.memory = system->memory}, .context = CONTEXT_PLAIN};
    read_overrides(l, definitions, count, report);
    const statement *first = parse_model(l->memory, system->source, &l->log);
    run_passes(l, first, report);
    if (!system->name)
        system->name = stem_of(l->memory, system->source->path);
    if (finish(l, report))
        return system;
    system_destroy(system);
    return NULL;
}

hybrid_system *model_load(const char *path, const char *const *definitions, int count, diagnostics *report)
{
    hybrid_system *system = system_create();
    system->source = source_read(system->memory, path, report);
    return lower_source(system, definitions, count, report);
}

hybrid_system *model_load_text(const char *path, const char *text, size_t length,
                               const char *const *definitions, int count, diagnostics *report)
{
    hybrid_system *system = system_create();
    system->source = source_from_bytes(system->memory, path, text, length, report);
    return lower_source(system, definitions, count, report);
}

static const node *parse_option(lowering *l, const char *option, const char *text, diagnostics *report)
{
    l->steps = 0;
    l->nodes_paid = expr_pool_count(l->pool);
    l->has_halted = false;
    l->scope = (scope){.horizon = l->position};
    const source *given = source_from_option(l->memory, option, text, report);
    return given ? parse_expression(l->memory, given, &l->log) : NULL;
}

static shaped_formula lower_option(lowering *l, const node *written, unsigned roles)
{
    shaped_formula result = written ? lower_shaped_formula(l, written, WANT_NUMBER) : (shaped_formula){0};
    if (result.value && !check_roles(l, bundled(l, result.value), roles, written->where, "this value"))
        result.value = NULL;
    if (written && !result.value && is_sound(l)) /* an entry that failed for an earlier option */
        fail(l, written->where, "this has no value");
    return result;
}

formula model_expression(hybrid_system *system, const char *option, const char *text, unsigned roles,
                         diagnostics *report)
{
    lowering *l = system->lowering;
    const node *written = parse_option(l, option, text, report);
    const formula result =
        written ? scalar_formula(l, lower_option(l, written, roles), written->where) : (formula){0};
    finish(l, report);
    return result;
}

static const shaped *find_parameters(lowering *l, entry *named, const target *read, const subscripts *at)
{
    if (read->is_primed)
        return fail(l, read->where, "a parameter has no velocity");
    const trail outer = trail_begin(l);
    const shaped *symbols = subscripted_value(l, named, at, read->where);
    const bool is_fixed = l->trail.reads_override;
    trail_end(l, outer);
    return is_fixed ? fail(l, read->where, "an entry of '%s' is fixed by -D", named->name) : symbols;
}

static const shaped *find_symbols(lowering *l, const node *written)
{
    target read;
    subscripts at = {0};
    if (!read_target(l, written, TARGET_INDEXED | TARGET_PRIMED, &read) ||
        (read.indexed && !lower_subscripts(l, read.indexed, &at)))
        return NULL;
    if (is_reserved(read.name->text))
        return fail(l, written->where, "'%s' is not a parameter or a state variable", read.name->text);
    entry *named = find_entry(l, read.name);
    const entry *member = named ? entry_at(l, named, &at, written->where) : NULL;
    if (!member)
        return NULL;
    if (member->body && !(member->origin == STATEMENT_LET && member->value && member->value->shape.rank))
        return fail(l, written->where, "'%s' is %s, not a parameter or a state variable%s", member->name,
                    describe_entry(member), member->origin == STATEMENT_CONST ? "; -D changes it" : "");
    return member->origin == STATEMENT_PARAM ? find_parameters(l, named, &read, &at)
                                             : find_variables(l, &read, &at, ASSIGN_VALUE);
}

const expr *model_symbol(hybrid_system *system, const char *option, const char *name, diagnostics *report)
{
    lowering *l = system->lowering;
    const node *written = parse_option(l, option, name, report);
    const shaped *symbols = written ? find_symbols(l, written) : NULL;
    const expr *symbol = symbols ? symbols->entries[0] : NULL;
    if (symbols && symbols->shape.rank)
        symbol = fail(l, written->where, "this is %s; name one of them, as in %s",
                      describe_shape(l, symbols->shape), symbol->symbol->name);
    finish(l, report);
    return symbol;
}

int model_settings(hybrid_system *system, const char *name, const char *text, setting **settings,
                   diagnostics *report)
{
    lowering *l = system->lowering;
    const node *named = parse_option(l, "--set", name, report);
    const shaped *symbols = named ? find_symbols(l, named) : NULL;
    const node *written = symbols ? parse_option(l, "--set", text, report) : NULL;
    const shaped_formula given = lower_option(l, written, HAS_PARAMETER);
    const shaped *values = given.value && given.value->shape.rank
                               ? fitted(l, written->where, given.value, symbols->shape, "what it sets")
                               : given.value;
    const int count = values ? symbols->count : 0;
    *settings = ARENA_NEW(l->memory, setting, count);
    for (int i = 0; i < count; i++) {
        const expr *value = values->entries[values->shape.rank ? i : 0];
        (*settings)[i] = (setting){symbols->entries[i],
                                   .value = expr_if(l->pool, given.defined, value, expr_undefined(l->pool))};
    }
    finish(l, report);
    return count;
}

const char *model_plain_name(arena *memory, const char *name)
{
    return name_spelling(memory, name, (int)strlen(name));
}
