/* What a run is set up with: constants, the parameters' defaults, periods, assumptions and the start. */
#include "model/lower/lower.h"

#include "model/guess.h"

static formula in_parameters(lowering *l, formula value, const node *written, const char *what)
{
    if (value.value && !(check_roles(l, value.value, HAS_PARAMETER, written->where, what) &&
                         check_roles(l, value.defined, HAS_PARAMETER, written->where, what)))
        value.value = NULL;
    return value;
}

static void lower_period(lowering *l, const task *declaration)
{
    variable *angle = &l->system->state.items[declaration->declared->symbol->symbol->index];
    const span where = declaration->value->where;
    if (angle->kind != VARIABLE_COORDINATE && angle->kind != VARIABLE_PLAIN) {
        fail(l, where, "only a variable of 'coords' or 'state' can be an angle");
        return;
    }
    angle->period =
        in_parameters(l, lower_formula(l, declaration->value, WANT_NUMBER), declaration->value, "a period")
            .value;
    const expr *zero = expr_integer(l->pool, 0);
    if (angle->period &&
        decide_constants(l, expr_compare(l->pool, EXPR_LESS, zero, angle->period))->kind == EXPR_FALSE)
        fail(l, where, "a period must be positive");
}

static void lower_default(lowering *l, const task *declaration)
{
    entry *named = declaration->declared;
    l->system->parameters.items[named->symbol->symbol->index].default_value =
        in_parameters(l, default_formula(l, declaration), declaration->value, "a parameter");
    /* Its shape is not known, so each use might draw an error that only follows from this one. */
    if (!named->share->whole->value)
        named->value = NULL;
}

void lower_parameters(lowering *l)
{
    EACH_TASK (each, l) {
        entry *named = each->declared;
        const statement_kind kind = each->statement->kind;
        if (kind == STATEMENT_CONST || (kind == STATEMENT_PARAM && named->body))
            entry_formula(l, named, WANT_NUMBER);
        else if (kind == STATEMENT_PARAM)
            lower_default(l, each);
        else if (each->value && !named->body && kind != STATEMENT_DISCRETE)
            lower_period(l, each);
    }
}

static void lower_assumption(lowering *l, const node *written)
{
    const formula assumed = lower_formula(l, written, WANT_CONDITION);
    if (!assumed.value)
        return;
    const expr *marked = begin_marking(l) ? lower_formula(l, written, WANT_CONDITION).defined : NULL;
    l->context = CONTEXT_PLAIN;
    if (assumed.value->kind == EXPR_TRUE && assumed.defined->kind == EXPR_TRUE && !has_marks(l, marked))
        return;
    const char *text = span_text(l->memory, written->where);
    if (assumed.value->kind == EXPR_FALSE)
        fail(l, written->where, "the assumption %s is false%s", text,
             l->overrides.count ? " with the values of -D" : "");
    if (l->scope.locals)
        text = arena_printf(l->memory, "%s%s", text, index_values(l));
    LIST_PUSH(l->memory, l->system->assumptions, (term){text, assumed, written->where});
    if (has_marks(l, marked))
        LIST_PUSH(l->memory, l->system->unheeded, (term){text, marks_of(l, marked), written->where});
}

void lower_assumptions(lowering *l)
{
    assume_named_values(l);
    EACH_TASK (each, l)
        if (each->statement->kind == STATEMENT_ASSUME)
            EACH_CHILD (item, each->statement->items)
                lower_assumption(l, item);
}

/* `giver` is the entry that gives the variable, or NULL. An entry of `init` may read those of earlier
 * definitions and of its own. A discrete variable is declared above the `init`, so its value may read any. */
static void check_reading(lowering *l, const assignment *reader, const variable *read,
                          const assignment *giver)
{
    const bool is_velocity = read->kind == VARIABLE_VELOCITY || read->kind == VARIABLE_ANGULAR_VELOCITY;
    const bool is_declaration = l->system->state.items[reader->variable].where.begin == reader->where.begin;
    if (!giver && is_velocity && l->system->constraints.count)
        fail(l, reader->where, "this reads %s, which is left to the constraints; give it first", read->name);
    else if (giver == reader)
        fail(l, reader->where, "the start of %s depends on itself", read->name);
    else if (giver && giver->where.begin > reader->where.begin && !is_declaration)
        fail_with_note(l, reader->where, giver->where, "it is given here",
                       "this reads %s, whose start is given only later", read->name);
}

static void check_order(lowering *l, const assignment_list *start)
{
    const unsigned roles = HAS_STATE | HAS_DISCRETE;
    arena *scratch = arena_create();
    const assignment **givers = ARENA_NEW(scratch, const assignment *, l->system->state.count);
    LIST_EACH (const assignment, each, *start)
        givers[each->variable] = each;
    LIST_EACH (const assignment, reader, *start) {
        if (!(reader->formula.value->content & roles) || !pay_for(l, reader->where, reader->formula.value))
            continue;
        const expr_list read = expr_symbols(scratch, &reader->formula.value, 1, roles);
        LIST_EACH (const expr *, symbol, read) {
            const int index = (*symbol)->symbol->index;
            check_reading(l, reader, &l->system->state.items[index], givers[index]);
        }
    }
    arena_destroy(scratch);
}

static void add_discrete_start(lowering *l, const task *declaration, const expr_map *given,
                               assignment_list *start)
{
    const expr *symbol = declaration->declared->symbol;
    const formula value = default_formula(l, declaration);
    const span where = {declaration->value->where.source, declaration->declared->where.begin,
                        declaration->value->where.end};
    if (value.value && !expr_map_get(given, symbol))
        LIST_PUSH(l->memory, *start, (assignment){symbol->symbol->index, value, where});
}

/* `init` replaces the value that a discrete variable was declared with. */
static void drop_replaced(const lowering *l, assignment_list *start)
{
    int *last = ARENA_NEW(l->memory, int, l->system->state.count), kept = 0;
    for (int i = 0; i < start->count; i++)
        last[start->items[i].variable] = i;
    for (int i = 0; i < start->count; i++)
        if (last[start->items[i].variable] == i)
            start->items[kept++] = start->items[i];
    start->count = kept;
}

static void lower_guess(lowering *l, const node *definition, expr_map *given, assignment_list *start)
{
    const int first = start->count;
    lower_assignments(l, definition, ASSIGN_VALUE, WANT_NUMBER, given, start);
    for (int i = first; i < start->count; i++) {
        variable *guessed = &l->system->state.items[start->items[i].variable];
        guessed->is_guessed = true;
        if (guessed->kind != VARIABLE_COORDINATE)
            fail(l, definition->first->where, "only a coordinate takes a guess, and %s is none; %s",
                 guessed->name,
                 guessed->kind == VARIABLE_VELOCITY || guessed->kind == VARIABLE_ANGULAR_VELOCITY
                     ? "a velocity that 'init' leaves out is solved from the constraints"
                     : "give it with 'init'");
    }
}

static void warn_of_idle_guesses(lowering *l)
{
    const hybrid_system *system = l->system;
    const expr_list constraints = guess_constraints(system);
    const expr_list read = expr_symbols(l->memory, constraints.items, constraints.count, HAS_STATE);
    bool *is_read = ARENA_NEW(l->memory, bool, system->state.count);
    LIST_EACH (const expr *, symbol, read)
        is_read[(*symbol)->symbol->index] = true;
    LIST_EACH (const assignment, each, system->start)
        if (system->state.items[each->variable].is_guessed && !is_read[each->variable])
            log_warning(&l->log, each->where,
                        "no holonomic constraint reads %s; to start it here, use 'init'",
                        system->state.items[each->variable].name);
}

static void check_guesses(lowering *l)
{
    const expr_list guessed = guess_unknowns(l->system);
    if (guessed.count > LIMIT_GUESSES)
        exceed(l, l->system->state.items[guessed.items[0]->symbol->index].where,
               "more coordinates are guessed than", LIMIT_GUESSES);
    else if (guessed.count > 0 && is_sound(l))
        warn_of_idle_guesses(l);
}

void lower_start(lowering *l)
{
    assignment_list start = {0};
    expr_map given = {0};
    EACH_TASK (each, l) {
        if (each->statement->kind == STATEMENT_DISCRETE && each->value)
            add_discrete_start(l, each, &given, &start);
        else if (each->statement->kind == STATEMENT_INIT)
            EACH_CHILD (definition, each->statement->items)
                lower_assignments(l, definition, ASSIGN_VALUE, WANT_NUMBER, &given, &start);
        else if (each->statement->kind == STATEMENT_GUESS)
            EACH_CHILD (definition, each->statement->items)
                lower_guess(l, definition, &given, &start);
    }
    expr_map_clear(&given);
    drop_replaced(l, &start);
    check_order(l, &start);
    l->system->start = start;
    check_guesses(l);
}
