/* Each mode is described as a system of its own, in which lookups, reactions and named values have their
 * names back. Sections that all modes share are then listed once. */
#include "cli/show_modes.h"

#include "model/mode_cases.h"
#include "model/modes.h"
#include "prove/report/entries.h"

/* More would be no help to a reader. */
enum { MOST_MODES_SHOWN = 16 };

/* ---- Names ---- */

static const expr *label(const hybrid_system *system, const char *name)
{
    return expr_new_symbol(system->pool, name, HAS_AUXILIARY);
}

static const expr *drop_range_test(void *context, const expr *node)
{
    (void)context;
    return node->kind == EXPR_IF && node->operands[2]->kind == EXPR_UNDEFINED ? node->operands[1] : node;
}

typedef struct {
    expr_pool *pool;
    expr_map *labels, *done;
} labeller;

static const expr *with_labels(const void *context, const expr *f)
{
    const labeller *pass = context;
    return expr_rewrite(pass->pool, expr_replace(pass->pool, f, pass->labels), HAS_BRANCH, drop_range_test,
                        NULL, pass->done);
}

/* A lookup among moving entries stays a choice, since its derivatives are listed too. */
static hybrid_system *with_named_lookups(const hybrid_system *system)
{
    expr_map labels = {0}, done = {0};
    LIST_EACH (const table_lookup, each, system->lookups)
        if (!(each->value->content & HAS_MOTION) && !expr_map_get(&labels, each->value))
            expr_map_put(&labels, each->value, label(system, each->name));
    hybrid_system *copy = modes_copy_system(system, with_labels, &(labeller){system->pool, &labels, &done});
    expr_map_clear(&labels);
    expr_map_clear(&done);
    return copy;
}

static void name_reactions(const hybrid_system *system, surface *on, expr_style style)
{
    expr_map labels = {0};
    LIST_EACH (const variable, each, system->state)
        if (each->reaction && (each->reaction->content & HAS_SOLUTION) &&
            !expr_map_get(&labels, each->reaction))
            expr_map_put(
                &labels, each->reaction,
                label(system, arena_printf(system->memory,
                                           style == EXPR_STYLE_LATEX ? "R_%s" : "reaction(%s)", each->name)));
    on->level.value = expr_replace(system->pool, on->level.value, &labels);
    on->guard.value = expr_replace(system->pool, on->guard.value, &labels);
    expr_map_clear(&labels);
}

static void name_new_values(const hybrid_system *system, surface *on)
{
    LIST_EACH (assignment, entry, on->map) {
        const variable *changed = &system->state.items[entry->variable];
        long number = 0;
        if (expr_get_long(entry->formula.value, &number) && number >= 0 &&
            number < changed->value_names.count)
            entry->formula.value = label(system, changed->value_names.items[number]);
    }
}

/* Surfaces that cannot fire in this mode are left out. */
static json_t *describe_mode(const hybrid_system *system, expr_style style)
{
    hybrid_system *shown = with_named_lookups(system);
    int kept = 0;
    LIST_EACH (surface, on, shown->surfaces) {
        name_reactions(shown, on, style);
        name_new_values(shown, on);
        if (on->guard.value->kind != EXPR_FALSE || !modes_have_cases(system))
            shown->surfaces.items[kept++] = *on;
    }
    shown->surfaces.count = kept;
    return equations_describe(shown, style);
}

/* ---- Joining the modes ---- */

static bool lists(const json_t *report, const json_t *section)
{
    const json_t *sections = json_object_get(report, "sections");
    for (size_t i = 0; i < json_array_size(sections); i++)
        if (json_equal(json_array_get(sections, i), section))
            return true;
    return false;
}

static bool is_shared(const json_t *reports, const json_t *section)
{
    for (size_t i = 0; i < json_array_size(reports); i++)
        if (!lists(json_array_get(reports, i), section))
            return false;
    return true;
}

static json_t *join_modes(const hybrid_system *system, mode_case_list modes, const json_t *reports)
{
    json_t *shared = json_array(), *own = json_array();
    for (int mode = 0; mode < modes.count; mode++) {
        const json_t *sections = json_object_get(json_array_get(reports, (size_t)mode), "sections");
        for (size_t i = 0; i < json_array_size(sections); i++) {
            json_t *section = json_array_get(sections, i);
            if (!is_shared(reports, section)) {
                section = json_copy(section);
                entry_set(section, "when", modes.items[mode].name);
                entry_set(section, "title",
                          arena_printf(system->memory, "%s, when %s", entry_text(section, "title"),
                                       modes.items[mode].name));
                json_array_append_new(own, section);
            } else if (mode == 0) {
                json_array_append(shared, section);
            }
        }
    }
    json_array_extend(shared, own);
    json_decref(own);
    return shared;
}

json_t *show_describe_modes(const hybrid_system *system, expr_style style)
{
    const mode_case_list modes = modes_split(system, MOST_MODES_SHOWN);
    if (modes.count <= 1)
        return describe_mode(system, style);
    json_t *reports = json_array(), *joined = json_object();
    LIST_EACH (const mode_case, each, modes)
        json_array_append_new(reports, describe_mode(each->system, style));
    entry_set(joined, "model", system->name);
    json_object_set_new(joined, "sections", join_modes(system, modes, reports));
    json_decref(reports);
    return joined;
}
