/* `draw` statements. They are lowered last and leave nothing but figures, so a drawing never changes a run.
 */
#include "model/drawing.h"
#include "model/lower/lower.h"
#include "model/modes.h"
#include "syntax/nearest.h"

#include <string.h>

static bool read_kind(lowering *l, const node *word, figure_kind *kind)
{
    const char *words[FIGURE_KINDS];
    for (*kind = 0; *kind < FIGURE_KINDS; ++*kind) {
        words[*kind] = figure_word(*kind);
        if (strcmp(words[*kind], word->text) == 0)
            return true;
    }
    const char *nearest = nearest_name(word->text, words, FIGURE_KINDS);
    if (nearest)
        return fail(l, word->where, "unknown figure '%s'; did you mean '%s'?", word->text, nearest);
    return fail(l, word->where, "unknown figure '%s'; it is 'point', 'line', 'circle' or 'trace'",
                word->text);
}

static bool add_values(lowering *l, figure *drawn, const node *written, bool is_radius)
{
    const shaped *value = lower_shaped_formula(l, written, WANT_NUMBER).value;
    const bool is_list_of_points =
        value && drawn->kind == FIGURE_LINE && value->shape.rank == 2 && value->shape.columns == 2;
    if (!is_list_of_points)
        value = fitted(l, written->where, value, is_radius ? SCALAR_SHAPE : VECTOR_SHAPE(2),
                       is_radius ? "a radius" : "a point of a drawing");
    if (!value || !spend(l, written->where, value->count))
        return false;
    for (int i = 0; i < value->count; i++)
        LIST_PUSH(l->memory, drawn->values, value->entries[i]);
    return true;
}

static void lower_figure(lowering *l, const statement *written)
{
    static const char *const forms[FIGURE_KINDS] = {
        [FIGURE_POINT] = "one point, as in 'draw point [x, y]'",
        [FIGURE_LINE] = "two points or more, as in 'draw line [0, 0], [x, y]'",
        [FIGURE_CIRCLE] = "a centre and a radius, as in 'draw circle [x, y], 1'",
        [FIGURE_TRACE] = "one point, as in 'draw trace [x, y]'",
    };
    figure drawn = {0};
    if (!read_kind(l, written->name, &drawn.kind))
        return;
    const bool is_line = drawn.kind == FIGURE_LINE, is_circle = drawn.kind == FIGURE_CIRCLE;
    const bool has_its_items = is_line || written->items->count == 1 + is_circle;
    for (const node *item = written->items->first; item && has_its_items; item = item->next)
        if (!add_values(l, &drawn, item, is_circle && !item->next))
            return;
    if (!has_its_items || (is_line && drawn.values.count < 4))
        fail(l, written->where, "a %s takes %s", figure_word(drawn.kind), forms[drawn.kind]);
    LIST_PUSH(l->memory, l->system->figures, drawn);
}

void lower_figures(lowering *l)
{
    /* An index outside its table only leaves its figure out. It must not stop the run, or be blamed for that.
     */
    const int lookups = l->system->lookups.count, origins = l->system->origins.count;
    EACH_TASK (each, l)
        if (each->statement->kind == STATEMENT_DRAW)
            lower_figure(l, each->statement);
    l->system->lookups.count = lookups;
    l->system->origins.count = origins;
}
