/* Surfaces, walls and clocks, with their guards, `given` equations and maps. The grammar lets either have any
 * clause, so that a misplaced one can be explained here. */
#include "model/lower/lower.h"

#include <string.h>

static formula lower_level(lowering *l, const statement *written)
{
    const node *relation = without_groups(written->items->first);
    const bool is_wall = written->kind == STATEMENT_WALL;
    const joint by =
        relation->kind == NODE_COMPARISON && relation->count == 2 ? relation->last->joint : JOINT_NONE;
    if (is_wall ? by == JOINT_GREATER_EQUAL : by == JOINT_EQUAL)
        return scalar_formula(l, lower_difference(l, relation->first, relation->last, WANT_SMOOTH),
                              relation->where);
    if (is_wall && by == JOINT_LESS_EQUAL)
        return scalar_formula(l, lower_difference(l, relation->last, relation->first, WANT_SMOOTH),
                              relation->where);
    fail(l, relation->where,
         is_wall ? "a wall is one inequality, lhs >= rhs or lhs <= rhs"
                 : "a surface is one equation, lhs = rhs; an inequality is a 'wall'");
    return (formula){0};
}

static void check_clauses(lowering *l, const statement *written)
{
    const bool is_wall = written->kind == STATEMENT_WALL;
    if (!is_wall && written->restitution)
        fail(l, written->restitution->where, "only a wall has a 'restitution'; give the surface a map");
    else if (written->restitution && written->map)
        fail(l, written->map->where, "a wall has a 'restitution' or a map, not both");
    else if (is_wall && !written->restitution && !written->map && !written->friction)
        fail(l, written->where, "a wall needs 'restitution EXPR' or a map, such as { p -> -p }");
}

static void add_given(lowering *l, const node *equation, surface *made)
{
    const shaped_formula difference = lower_difference(l, equation->first, equation->last, WANT_NUMBER);
    const char *text = span_text(l->memory, equation->where);
    for (int i = 0; difference.value && i < difference.value->count; i++)
        LIST_PUSH(l->memory, made->given, (term){text, formula_at(difference, i), equation->where});
    const expr *marked =
        begin_marking(l) ? lower_difference(l, equation->first, equation->last, WANT_NUMBER).defined : NULL;
    l->context = CONTEXT_PLAIN;
    if (!has_marks(l, marked))
        return;
    formula marks = marks_of(l, marked);
    /* The equation is read on its surface alone. One that follows an event has no level yet. */
    if (made->level.value)
        marks.defined =
            expr_and(l->pool, marks.defined,
                     expr_compare(l->pool, EXPR_EQUAL, made->level.value, expr_integer(l->pool, 0)));
    LIST_PUSH(l->memory, l->system->unheeded, (term){.formula = marks});
}

static void lower_given(lowering *l, const node *equations, surface *made)
{
    EACH_CHILD (each, equations) {
        const node *equation = without_groups(each);
        if (equation->kind == NODE_AND) {
            lower_given(l, equation, made);
        } else if (is_equation(equation)) {
            add_given(l, equation, made);
        } else {
            fail(l, equation->where, "'given' takes equations, lhs = rhs");
        }
    }
}

static void lower_map(lowering *l, const node *entries, surface *made, expr_map *given)
{
    EACH_CHILD (each, entries) {
        if (!spend(l, each->where, 1))
            return;
        made->stops |= each->kind == NODE_STOP;
        if (each->kind == NODE_PLASTIC)
            made->plastic = each->where;
        if (each->kind == NODE_DEFINITION)
            lower_assignments(l, each, ASSIGN_JUMP, WANT_NUMBER, given, &made->map);
        if (each->kind != NODE_LOOP)
            continue;
        const scope outer = l->scope;
        const instance_list rounds = expand_subscripts(l, "", each->first->first);
        LIST_EACH (const instance, round, rounds) {
            l->scope = round->scope;
            lower_map(l, each->last, made, given);
        }
        l->scope = outer;
    }
}

static formula lower_constant(lowering *l, const node *written)
{
    const formula given = lower_formula(l, written, WANT_SMOOTH);
    if (!given.value || !(given.value->content & (HAS_MOTION | HAS_DISCRETE)))
        return given;
    fail(l, written->where, "the times of a clock may read only parameters");
    return (formula){0};
}

/* The level is sin(pi (t - first tick)/period). */
static void lower_clock(lowering *l, const statement *written, surface *made)
{
    expr_pool *pool = l->pool;
    const formula period = lower_constant(l, written->items->first);
    const formula first = written->from ? lower_constant(l, written->from)
                                        : (formula){expr_integer(pool, 0), expr_truth(pool, true)};
    if (!period.value || !first.value)
        return;
    const expr *is_positive =
        decide_constants(l, expr_compare(pool, EXPR_LESS, expr_integer(pool, 0), period.value));
    if (is_positive->kind == EXPR_FALSE) {
        fail(l, written->items->where, "the period of a clock must be positive");
        return;
    }
    const expr *phase = expr_div(pool, expr_sub(pool, l->system->time, first.value), period.value);
    made->trigger = TRIGGER_CLOCK;
    made->period = period.value;
    made->first_tick = first.value;
    made->level = (formula){expr_call1(pool, CALL_SIN, expr_mul(pool, expr_pi(pool), phase)),
                            expr_and(pool, expr_and(pool, period.defined, first.defined), is_positive)};
}

static surface_trigger trigger_named(const char *word)
{
    surface_trigger trigger = TRIGGER_CONTACT;
    while (strcmp(word, system_event_name(trigger)) != 0)
        trigger++;
    return trigger;
}

/* What it follows may be written later, so it is looked up once all are lowered. */
static void follow_event(lowering *l, const statement *written, surface *made)
{
    const entry *named = find_label(l, &l->surfaces, written->items->first);
    if (!named || named->index < 0)
        return;
    const surface_trigger trigger = trigger_named(written->event->text);
    const surface *wall = named->origin == STATEMENT_WALL ? &l->system->surfaces.items[named->index] : NULL;
    const friction *rough = named->origin == STATEMENT_FRICTION ? &l->system->frictions.items[named->index]
                            : wall                              ? wall->friction
                                                                : NULL;
    if (trigger >= TRIGGER_STICK ? !rough : !wall) {
        fail(l, written->items->where, "only a %s has a '%s', and '%s' is none",
             trigger >= TRIGGER_STICK ? "friction or a wall with friction" : "wall", written->event->text,
             named->name);
        return;
    }
    made->trigger = trigger;
    made->wall = wall ? named->index : -1;
    made->followed = trigger >= TRIGGER_STICK ? rough : NULL;
    made->level = wall ? wall->level : (formula){expr_integer(l->pool, 0), expr_truth(l->pool, true)};
}

static surface lower_surface(lowering *l, const statement *written, const char *name)
{
    const expr *always = expr_truth(l->pool, true);
    surface made = {.name = name,
                    .where = written->where,
                    .is_wall = written->kind == STATEMENT_WALL,
                    .guard = {always, always},
                    .has_when = written->when != NULL,
                    .has_map = written->map || written->restitution};
    if (written->kind == STATEMENT_CLOCK)
        lower_clock(l, written, &made);
    else if (!written->event)
        made.level = lower_level(l, written);
    if (made.level.value && !(made.level.value->content & HAS_MOTION))
        log_warning(&l->log, written->items->where,
                    "this reads neither the moving state nor t, so it is never crossed");
    if (written->when) {
        const bool has_direction = written->kind == STATEMENT_SURFACE && !written->event;
        l->context = has_direction ? CONTEXT_GUARD : CONTEXT_PLAIN;
        made.guard = lower_formula(l, written->when, WANT_CONDITION);
        l->context = CONTEXT_PLAIN;
    }
    if (written->given)
        lower_given(l, written->given, &made);
    if (written->restitution)
        made.restitution = lower_formula(l, written->restitution, WANT_NUMBER);
    expr_map given = {0};
    if (written->map)
        lower_map(l, written->map, &made, &given);
    expr_map_clear(&given);
    return made;
}

void lower_surfaces(lowering *l)
{
    hybrid_system *system = l->system;
    EACH_TASK (each, l) {
        const statement_kind kind = each->statement->kind;
        if (kind != STATEMENT_SURFACE && kind != STATEMENT_WALL && kind != STATEMENT_CLOCK)
            continue;
        if (system->surfaces.count == LIMIT_SURFACES)
            exceed(l, each->statement->where, "there are more surfaces and walls than", LIMIT_SURFACES);
        check_clauses(l, each->statement);
        surface made = lower_surface(l, each->statement, each->declared->name);
        if (each->statement->friction && each->declared->index >= 0)
            made.friction = &system->frictions.items[each->declared->index];
        each->declared->index = system->surfaces.count;
        LIST_PUSH(l->memory, system->surfaces, made);
    }
    EACH_TASK (each, l)
        if (each->statement->event)
            follow_event(l, each->statement, &system->surfaces.items[each->declared->index]);
}
