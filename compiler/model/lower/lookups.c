/* An index that reads discrete variables, as in up[gear]. Its value is a choice among all the entries that
 * the other subscripts allow, and it has none where the index is outside the table. */
#include "model/lower/lower.h"

#include "model/modes.h"

/* ---- Candidates ---- */

bool any_varies(const subscripts *at)
{
    for (int i = 0; i < at->count; i++)
        if (at->varying[i])
            return true;
    return false;
}

static subscripts leading_subscripts(subscripts at, int most)
{
    at.count = at.count < most ? at.count : most;
    return at;
}

static const expr *picks(lowering *l, const subscripts *at, const subscripts *own)
{
    const expr *all = expr_truth(l->pool, true);
    for (int i = 0; i < own->count; i++) {
        const expr *index = at->varying[i] ? at->varying[i] : expr_integer(l->pool, at->values[i]);
        all = expr_and(l->pool, all,
                       expr_compare(l->pool, EXPR_EQUAL, index, expr_integer(l->pool, own->values[i])));
    }
    return all;
}

/* With fewer subscripts than the table has indices, the members of one slice make one candidate. */
index_choices list_candidates(lowering *l, const entry *table, const subscripts *at, span where)
{
    index_choices found = {0};
    expr_map seen = {0};
    for (const entry *member = table->first;
         member && member->position < l->scope.horizon && spend(l, where, STEPS_PER_NODE);
         member = member->next) {
        const subscripts own = leading_subscripts(subscripts_in_name(member->name), at->count);
        const expr *is_picked = picks(l, at, &own);
        if (is_picked->kind != EXPR_FALSE && expr_map_add(&seen, is_picked))
            LIST_PUSH(l->memory, found, (index_choice){own, is_picked});
    }
    expr_map_clear(&seen);
    if (found.count == 0 && !table_find(&l->doubtful, table->name))
        fail(l, where, "this is outside the table '%s', whatever the discrete variables are", table->name);
    return l->has_halted ? (index_choices){0} : found;
}

/* This and the choice below go by halves, which keeps the graph shallow. */
static const expr *any_is_picked(expr_pool *pool, const index_choice *candidates, int count)
{
    if (count == 1)
        return candidates->is_picked;
    const expr *lower = any_is_picked(pool, candidates, count / 2);
    return expr_or(pool, lower, any_is_picked(pool, candidates + count / 2, count - count / 2));
}

formula within_candidates(lowering *l, index_choices candidates, formula value, span where)
{
    const expr *is_inside = any_is_picked(l->pool, candidates.items, candidates.count);
    value.value = checked(l, where, expr_if(l->pool, is_inside, value.value, expr_undefined(l->pool)));
    value.defined = expr_and(l->pool, is_inside, value.defined);
    if (value.value)
        LIST_PUSH(l->memory, l->system->lookups,
                  (table_lookup){span_text(l->memory, where), value.value, is_inside, where});
    return value;
}

/* ---- Choosing ---- */

static const expr *choose_entry(expr_pool *pool, const index_choice *candidates, const shaped *const *values,
                                int count, int place)
{
    if (count == 1)
        return (*values)->entries[place];
    const int half = count / 2;
    const expr *lower = choose_entry(pool, candidates, values, half, place);
    const expr *upper = choose_entry(pool, candidates + half, values + half, count - half, place);
    return expr_if(pool, any_is_picked(pool, candidates, half), lower, upper);
}

/* `values` has one for each candidate. */
static const shaped *choose(lowering *l, index_choices candidates, const shaped **values, span where)
{
    const shaped *model = values[0];
    for (int i = 1; i < candidates.count; i++)
        if (!match_shapes(l, where, "choose between", &model, &values[i]))
            return NULL;
    for (int i = 0; i < candidates.count; i++)
        if (!(values[i] = adapted(l, where, values[i], model->shape)))
            return NULL;
    shaped *chosen = shaped_create(l, where, model->shape);
    for (int i = 0; chosen && i < chosen->count; i++) {
        if (!spend(l, where, STEPS_PER_NODE * candidates.count))
            return NULL;
        const formula any = {choose_entry(l->pool, candidates.items, values, candidates.count, i),
                             expr_truth(l->pool, true)};
        const formula inside = within_candidates(l, candidates, any, where);
        chosen->entries[i] = inside.value;
        require(l, inside.defined);
    }
    return checked_entries(l, where, chosen);
}

/* A member needs a value only where it is picked. */
static const shaped *choose_member(lowering *l, entry *table, const subscripts *at, span where)
{
    const index_choices candidates = list_candidates(l, table, at, where);
    const shaped **values = ARENA_NEW(l->memory, const shaped *, candidates.count);
    for (int i = 0; i < candidates.count; i++) {
        const int mark = l->conditions.count;
        values[i] = as_numbers(l, subscripted_value(l, table, &candidates.items[i].at, where), where);
        require(l,
                expr_or(l->pool, expr_not(l->pool, candidates.items[i].is_picked), take_conditions(l, mark)));
        if (!values[i])
            return NULL;
    }
    return candidates.count ? choose(l, candidates, values, where) : NULL;
}

/* An entry of a vector, or a row of a matrix. */
static const shaped *choose_part(lowering *l, const shaped *value, const expr *index, span where)
{
    index_choices candidates = {0};
    const shaped **parts = ARENA_NEW(l->memory, const shaped *, value->shape.rows);
    for (int i = 0; i < value->shape.rows; i++) {
        const index_choice next = {{.count = 1, .values = {i + 1}},
                                   expr_compare(l->pool, EXPR_EQUAL, index, expr_integer(l->pool, i + 1))};
        LIST_PUSH(l->memory, candidates, next);
        if (!(parts[i] = pick(l, value, &next.at, 0, where)))
            return NULL;
    }
    return choose(l, candidates, parts, where);
}

const shaped *look_up_in_value(lowering *l, const shaped *value, const subscripts *at, int first, span where)
{
    if (!any_varies(at))
        return pick(l, value, at, first, where);
    for (int i = first; value && i < at->count; i++)
        value = at->varying[i]
                    ? choose_part(l, value, at->varying[i], where)
                    : pick(l, value, &(subscripts){.count = 1, .values = {at->values[i]}}, 0, where);
    return value;
}

/* Apart from its caller, so that a constant index takes no more of the stack for it. */
__attribute__((noinline)) static const shaped *look_up_varying(lowering *l, entry *named,
                                                               const subscripts *at, span where)
{
    enum { EXTRA_LEVELS = 4 }; /* for the stack that the way here takes */
    const subscripts own = leading_subscripts(*at, named->rank);
    l->depth += EXTRA_LEVELS;
    const shaped *value =
        any_varies(&own) ? choose_member(l, named, &own, where) : subscripted_value(l, named, &own, where);
    l->depth -= EXTRA_LEVELS;
    return look_up_in_value(l, value, at, own.count, where);
}

const shaped *look_up(lowering *l, entry *named, const subscripts *at, span where)
{
    return any_varies(at) ? look_up_varying(l, named, at, where) : subscripted_value(l, named, at, where);
}
