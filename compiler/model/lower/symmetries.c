/* Symmetries: their components as written, and then the lift, which the mechanics derives. */
#include "model/lower/lower.h"

#include "model/mechanics.h"

static void check_component(lowering *l, const node *written, int index)
{
    const variable *moved = &l->system->state.items[index];
    target read;
    if (moved->kind == VARIABLE_ANGULAR_VELOCITY &&
        read_target(l, written, TARGET_INDEXED | TARGET_PRIMED, &read) && read.is_primed)
        fail(l, written->where, "a symmetry turns an attitude by an angular velocity, with no prime: %s = 1",
             moved->name);
    else if (moved->kind == VARIABLE_DISCRETE)
        fail(l, written->where, "a symmetry cannot move '%s', which is discrete", moved->name);
    else if (moved->kind == VARIABLE_MOMENTUM || moved->kind == VARIABLE_QUATERNION)
        fail(l, written->where,
             "a symmetry is given on coordinates and angular velocities; its action on '%s' follows",
             moved->name);
}

static symmetry lower_symmetry(lowering *l, const task *declaration)
{
    symmetry made = {declaration->declared->name, .where = declaration->statement->where};
    expr_map given = {0};
    EACH_CHILD (definition, declaration->statement->items) {
        const int first = made.components.count;
        lower_assignments(l, definition, ASSIGN_RATE, WANT_NUMBER, &given, &made.components);
        for (int i = first; i < made.components.count; i++)
            check_component(l, definition->first, made.components.items[i].variable);
        assignment_list marked = {0};
        if (begin_marking(l))
            lower_assignments(l, definition, ASSIGN_RATE, WANT_NUMBER, NULL, &marked);
        l->context = CONTEXT_PLAIN;
        LIST_EACH (const assignment, each, marked)
            if (has_marks(l, each->formula.defined))
                made.marked = made.marked ? expr_and(l->pool, made.marked, each->formula.defined)
                                          : each->formula.defined;
    }
    expr_map_clear(&given);
    return made;
}

void lower_symmetries(lowering *l, diagnostics *report)
{
    hybrid_system *system = l->system;
    EACH_TASK (each, l) {
        if (each->statement->kind != STATEMENT_SYMMETRY)
            continue;
        symmetry made = lower_symmetry(l, each);
        if (!is_sound(l) || !spend(l, made.where, system->state.count))
            continue;
        if (!mechanics_lift(system, &made, report)) {
            l->has_failed = true;
            continue;
        }
        each->declared->index = system->symmetries.count;
        LIST_PUSH(l->memory, system->symmetries, made);
    }
}
