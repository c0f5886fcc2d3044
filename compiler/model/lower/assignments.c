/* Definitions whose targets are state variables: the entries of `init`, maps, `flow`, `force` and symmetries.
 */
#include "model/lower/lower.h"

static int refuse_target(lowering *l, const entry *named, span where, assigning how)
{
    const bool wants_discrete = named->origin == STATEMENT_PARAM && how == ASSIGN_JUMP;
    fail(l, where, "'%s' is %s, not a state variable%s", named->name, describe_entry(named),
         wants_discrete ? "; a value that impacts change is declared 'discrete'" : "");
    return -1;
}

const entry *find_target(lowering *l, const target *written, const char *full_name)
{
    const entry *named = find_entry(l, written->name);
    if (named && written->indexed)
        return find_member(l, &l->values, named, full_name, written->where);
    if (named && named->rank)
        return fail(l, written->where, "'%s' is a table, and needs its indices here", named->name);
    return named;
}

int find_variable(lowering *l, const target *written, const char *full_name, assigning how)
{
    const entry *named = find_target(l, written, full_name);
    if (!named)
        return -1;
    const expr *symbol = named->body ? NULL : named->formula.value;
    if (!symbol || symbol->kind != EXPR_SYMBOL || !(symbol->content & (HAS_STATE | HAS_DISCRETE)))
        return refuse_target(l, named, written->where, how);
    const variable *found = &l->system->state.items[symbol->symbol->index];
    if (!written->is_primed || how == ASSIGN_RATE)
        return symbol->symbol->index;
    if (l->derived < STAGE_STATE)
        return -1;
    if (l->system->form == FORM_LAGRANGIAN && found->kind == VARIABLE_COORDINATE)
        return found->partner;
    if (found->kind == VARIABLE_COORDINATE)
        fail(l, written->where, "%s' is not a state variable; the momentum is '%s'", found->name,
             l->system->state.items[found->partner].name);
    else
        fail(l, written->where, "%s' is not a state variable", found->name);
    return -1;
}

static bool is_first(lowering *l, int index, const node *written, expr_map *given)
{
    const variable *assigned = &l->system->state.items[index];
    const node *earlier = expr_map_get(given, assigned->symbol);
    if (earlier)
        return fail_with_note(l, written->where, earlier->where, "it was first given here",
                              "%s is given twice", assigned->name);
    expr_map_put(given, assigned->symbol, written);
    return true;
}

void lower_assignments(lowering *l, const node *definition, assigning how, wanted kind, expr_map *given,
                       assignment_list *list)
{
    target read;
    if (!read_target(l, definition->first, TARGET_INDEXED | TARGET_PRIMED, &read))
        return;
    const scope outer = l->scope;
    const instance_list instances = expand_target(l, &read);
    LIST_EACH (const instance, each, instances) {
        l->scope = each->scope;
        const int index = find_variable(l, &read, each->name, how);
        const formula value = lower_formula(l, definition->last, kind);
        if (index < 0 || (given && !is_first(l, index, definition->first, given)) || !value.value)
            break;
        LIST_PUSH(l->memory, *list, (assignment){index, value, definition->where});
    }
    l->scope = outer;
}
