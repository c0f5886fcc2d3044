/* Lists the flow, the reactions, the maps, the symmetries' momenta and the integrals, section by section.
 * Each formula is simplified where that makes it shorter. An implicit block is solved if all that reads it
 * then stays short; otherwise its unknowns get names, and its rows follow the formulas that use them.
 * Simplifying runs in a worker, and if it takes too long the formulas are listed as they were derived. */
#include "prove/equations.h"

#include "model/places.h"
#include "model/quantity.h"
#include "prove/obligations/firing.h"
#include "prove/obligations/friction.h"
#include "prove/obligations/shape.h"
#include "prove/report/entries.h"
#include "prove/report/present.h"
#include "prove/report/rotations.h"
#include "prove/worker.h"

#include <string.h>

static const double SIMPLIFYING_SECONDS = 5;

enum {
    LONGEST_SOLVED = 500,
    LONGEST_LISTED = 100000,
    MOST_SOLVED_COUPLINGS = 6,
    MOST_SIMPLIFIED_NODES = 500
};

typedef struct {
    const char *left, *relation; /* printed already */
    const expr *right;
} line;

typedef LIST(line) line_list;

typedef struct {
    prover work;
    expr_style style;
    bool simplifies;
    json_t *sections;
    expr_map unknowns; /* the name of each entry of a block that is listed unsolved */
    int multipliers, others;
} lister;

static const char *styled(const lister *list, const char *plain, const char *latex)
{
    return list->style == EXPR_STYLE_LATEX ? latex : plain;
}

static const char *printed(const lister *list, const expr *f)
{
    text out = {0};
    expr_print(&out, present_abbreviated(&list->work, f), (expr_format){list->style, NULL, LONGEST_LISTED});
    return text_finish(&out, list->work.memory);
}

static const char *printed_name(const lister *list, const char *name)
{
    return printed(list, expr_new_symbol(list->work.pool, name, HAS_AUXILIARY));
}

static const char *rate_name(const lister *list, const variable *each)
{
    return arena_printf(list->work.memory, "%s'", each->name);
}

static int count_poles(const lister *list, const expr *f)
{
    return present_pole_count(expr_nodes(list->work.memory, &f, 1));
}

/* Using the equations of the condition may make a formula shorter, or longer. */
static const expr *simplest(lister *list, const expr *condition, const expr *f)
{
    const expr *on_condition = condition ? present_shortest(&list->work, condition, f) : f;
    if (condition && on_condition->content & HAS_SOLUTION)
        return f;
    const expr *anywhere = present_shortest(&list->work, NULL, f);
    /* Solving a constraint for a velocity may bring in a pole that the motion lacks. */
    if (condition && !(anywhere->content & HAS_SOLUTION) &&
        count_poles(list, on_condition) > count_poles(list, anywhere))
        return anywhere;
    return present_shorter(&list->work, anywhere, on_condition);
}

static const expr *shortest(lister *list, const expr *condition, const expr *f)
{
    if (!list->simplifies)
        return f;
    /* The normal form of a quotient in the quaternion takes long to find, and names no longer fit it. */
    const bool is_slow = rotations_are_read(&list->work, f) && count_poles(list, f) > 0;
    return rotations_named(&list->work, f, is_slow ? f : simplest(list, condition, f));
}

static const expr *in_own_names(lister *list, const expr *f)
{
    return rotations_matched(&list->work, list->simplifies ? rotations_named(&list->work, f, f) : f);
}

static void add_line(lister *list, json_t *lines, line next)
{
    json_array_append_new(lines, json_pack("{ssssss}", "left", next.left, "relation", next.relation, "right",
                                           printed(list, in_own_names(list, next.right))));
}

static void add_zero_line(lister *list, json_t *lines, const char *opening, const expr *f,
                          const char *relation)
{
    const char *left = arena_printf(list->work.memory, "%s%s", opening, printed(list, in_own_names(list, f)));
    add_line(list, lines, (line){left, relation, expr_integer(list->work.pool, 0)});
}

static json_t *add_section(const lister *list, const char *kind, const char *title)
{
    json_t *lines = json_array();
    json_array_append_new(list->sections,
                          json_pack("{ssssso}", "kind", kind, "title", title, "lines", lines));
    return lines;
}

/* ---- Implicit blocks ---- */

/* The inverse of a mass matrix with many varying entries is long, and takes long to find. So is that of a
 * block which reads an attitude. */
static bool is_worth_solving(const lister *list, const expr *f)
{
    const expr_list nodes = expr_nodes(list->work.memory, &f, 1);
    for (int i = 0; i < nodes.count; i++) {
        const expr *block = nodes.items[i];
        int couplings = 0;
        for (int k = 1; block->kind == EXPR_MATRIX && k < block->index; k++)
            for (int j = 0; j < k; j++)
                couplings += (block->operands[k * expr_matrix_size(block) + j]->content & HAS_STATE) != 0;
        if (couplings > MOST_SOLVED_COUPLINGS ||
            (block->kind == EXPR_MATRIX && rotations_are_read(&list->work, block)))
            return false;
    }
    return list->simplifies;
}

static bool simplify_all(lister *list, const expr *condition, line_list lines, const expr **simplified)
{
    bool is_solved = true;
    for (int i = 0; i < lines.count; i++) {
        const expr *f = simplified[i] = lines.items[i].right;
        if (!(f->content & HAS_SOLUTION)) {
            simplified[i] = shortest(list, condition, f);
        } else if (is_solved) {
            simplified[i] = is_worth_solving(list, f) ? shortest(list, condition, f) : f;
            is_solved = !(simplified[i]->content & HAS_SOLUTION) &&
                        strlen(present_text(&list->work, simplified[i])) <= LONGEST_SOLVED;
        }
    }
    return is_solved;
}

static const char *unknown_name(lister *list, const expr *entry, bool is_multiplier)
{
    LIST_EACH (const variable, each, list->work.system->state)
        if (each->flow == entry)
            return rate_name(list, each);
    return is_multiplier ? arena_printf(list->work.memory, "mu[%d]", ++list->multipliers)
                         : arena_printf(list->work.memory, "zeta[%d]", ++list->others);
}

static const expr *with_names(const lister *list, const expr *f)
{
    const expr_list nodes = expr_nodes(list->work.memory, &f, 1);
    expr_map names = {0};
    for (int i = 0; i < nodes.count; i++)
        if (expr_map_get(&list->unknowns, nodes.items[i]))
            expr_map_put(&names, nodes.items[i], expr_map_get(&list->unknowns, nodes.items[i]));
    f = expr_replace(list->work.pool, f, &names);
    expr_map_clear(&names);
    return f;
}

/* Names the unknowns of a block and lists its rows, unless that was done before. */
static void list_block(lister *list, const expr *solution, json_t *rows)
{
    expr_pool *pool = list->work.pool;
    const expr *block = solution->operands[0];
    const int size = expr_matrix_size(block);
    const expr **unknowns = ARENA_NEW(list->work.memory, const expr *, size),
               **row = ARENA_NEW(list->work.memory, const expr *, size);
    expr_solve(pool, block, solution->operands + 1, unknowns);
    if (expr_map_get(&list->unknowns, unknowns[0]))
        return;
    for (int k = 0; k < size; k++) {
        const expr *symbol =
            expr_new_symbol(pool, unknown_name(list, unknowns[k], k >= block->index), HAS_AUXILIARY);
        expr_map_put(&list->unknowns, unknowns[k], symbol);
        unknowns[k] = symbol;
    }
    for (int i = 0; i < size; i++) {
        for (int k = 0; k < size; k++)
            row[k] = shortest(list, NULL, with_names(list, block->operands[i * size + k]));
        add_line(list, rows,
                 (line){printed(list, in_own_names(list, expr_dot(pool, row, unknowns, size))), "=",
                        shortest(list, NULL, with_names(list, solution->operands[i + 1]))});
    }
}

static json_t *list_lines(lister *list, const char *kind, const char *title, const expr *condition,
                          line_list lines)
{
    const expr **simplified = ARENA_NEW(list->work.memory, const expr *, lines.count + 1);
    const bool is_solved = simplify_all(list, condition, lines, simplified);
    json_t *listed = add_section(list, kind, title), *rows = json_array();
    for (int i = 0; i < lines.count; i++) {
        line next = lines.items[i];
        if (is_solved || !(next.right->content & HAS_SOLUTION)) {
            next.right = simplified[i];
        } else {
            const expr_list nodes = expr_nodes(list->work.memory, &next.right, 1);
            for (int k = 0; k < nodes.count; k++)
                if (nodes.items[k]->kind == EXPR_SOLUTION)
                    list_block(list, nodes.items[k], rows);
            next.right = with_names(list, next.right);
        }
        if (strcmp(next.left, printed(list, next.right)) != 0)
            add_line(list, listed, next);
    }
    json_array_extend(listed, rows);
    json_decref(rows);
    return listed;
}

/* ---- Sections ---- */

static void push(const lister *list, line_list *lines, const char *name, const expr *right)
{
    LIST_PUSH(list->work.memory, *lines, (line){printed_name(list, name), "=", right});
}

static void list_definitions(lister *list)
{
    const hybrid_system *system = list->work.system;
    json_t *lines = add_section(list, "definitions", "Definitions");
    LIST_EACH (const term, each, system->abbreviations) {
        const expr *value = each->formula.value;
        if (value->count && rotations_are_read(&list->work, value)) {
            const expr *right = rotations_definition(&list->work, each, list->simplifies);
            json_array_append_new(lines, json_pack("{ssssss}", "left", printed_name(list, each->name),
                                                   "relation", "=", "right", printed(list, right)));
        } else if (value->kind == EXPR_POWER &&
                   present_abbreviated(&list->work, value)->kind == EXPR_SYMBOL) {
            const char *root = styled(list, "sqrt(", "\\sqrt{"), *end = styled(list, ")", "}");
            json_array_append_new(lines,
                                  json_pack("{ssssss++}", "left", printed_name(list, each->name), "relation",
                                            "=", "right", root, printed(list, value->operands[0]), end));
        }
    }
    if (system->generator.formula.value)
        add_line(list, lines,
                 (line){printed_name(list, system->generator.name), "=", system->generator.formula.value});
    if (system->form == FORM_LAGRANGIAN)
        add_line(list, lines,
                 (line){styled(list, "energy()", "E"), "=", shortest(list, NULL, system->energy.value)});
    LIST_EACH (const symmetry, each, system->symmetries)
        if (each->momentum.value)
            add_line(list, lines,
                     (line){arena_printf(list->work.memory,
                                         list->style == EXPR_STYLE_LATEX ? "J_{%s}" : "momentum(%s)",
                                         printed_name(list, each->name)),
                            "=", shortest(list, NULL, each->momentum.value)});
}

/* One equation for the matrix stands for the four of the quaternion. */
static void list_attitude(const lister *list, const attitude *body, json_t *lines)
{
    const char *left = printed_name(list, arena_printf(list->work.memory, "%s'", body->name));
    json_array_append_new(lines, json_pack("{ssssss}", "left", left, "relation", "=", "right",
                                           rotations_rate_text(&list->work, body, list->style)));
}

static bool is_unit_length(const hybrid_system *system, const term *invariant)
{
    LIST_EACH (const attitude, body, system->attitudes)
        if (invariant->where.begin == body->where.begin)
            return true;
    return false;
}

static void list_motion(lister *list)
{
    const hybrid_system *system = list->work.system;
    line_list flow = {0}, reactions = {0};
    LIST_EACH (const variable, each, system->state) {
        if (each->kind != VARIABLE_DISCRETE && each->kind != VARIABLE_QUATERNION &&
            !(system->form == FORM_LAGRANGIAN && each->kind == VARIABLE_COORDINATE))
            push(list, &flow, rate_name(list, each), friction_as_symbols(&list->work, each->flow));
        if (each->reaction && system->constraints.count > 0)
            LIST_PUSH(
                system->memory, reactions,
                (line){arena_printf(system->memory,
                                    list->style == EXPR_STYLE_LATEX ? "\\mathcal{R}_{%s}" : "reaction(%s)",
                                    printed_name(list, each->name)),
                       "=", friction_as_symbols(&list->work, each->reaction)});
    }
    json_t *lines = list_lines(list, "flow", "Equations of motion", list->work.allowed, flow);
    LIST_EACH (const attitude, body, system->attitudes)
        list_attitude(list, body, lines);
    lines = add_section(list, "constraints", "Constraints");
    LIST_EACH (const term, each, system->invariants)
        if (!is_unit_length(system, each))
            add_zero_line(list, lines, "", each->formula.value, "=");
    list_lines(list, "reactions", "Reaction forces", list->work.allowed, reactions);
}

/* The norm of a vector, or of a scalar. */
static const expr *size_of(expr_pool *pool, const expr *const *entries, int count)
{
    return count == 1 ? expr_call1(pool, CALL_ABS, entries[0])
                      : expr_sqrt(pool, expr_dot(pool, entries, entries, count));
}

/* One law of Coulomb's, for a force or an impulse: the slip gets a name, and then come the two regimes. */
static void list_law(lister *list, const char *title, const friction *each, const expr *const *force,
                     line_list slip, const expr *const bounds[2])
{
    expr_pool *pool = list->work.pool;
    const expr *names[2];
    for (int i = 0; i < each->dimension; i++) {
        const char *own = strchr(force[i]->symbol->name, '_');
        const char *name =
            arena_printf(list->work.memory, "%s%s", force == each->force ? "slip" : "sigma", own);
        names[i] = expr_new_symbol(pool, name, HAS_AUXILIARY);
        slip.items[i].left = printed(list, names[i]);
    }
    json_t *lines = list_lines(list, "friction", title, NULL, slip);
    const expr *speed = size_of(pool, names, each->dimension);
    for (int i = 0; i < each->dimension; i++) {
        const expr *way =
            each->dimension == 1 ? expr_call1(pool, CALL_SIGN, names[i]) : expr_div(pool, names[i], speed);
        const char *left =
            arena_printf(list->work.memory, "%s%s", styled(list, "sliding: ", "\\text{sliding: } "),
                         printed(list, force[i]));
        add_line(list, lines, (line){left, "=", expr_neg(pool, expr_mul(pool, bounds[0], way))});
    }
    const char *sticking = styled(list, "sticking: ", "\\text{sticking: } ");
    for (int i = 0; i < each->dimension; i++)
        add_zero_line(list, lines, sticking, names[i], "=");
    const char *size = printed(list, size_of(pool, force, each->dimension));
    add_line(list, lines,
             (line){arena_printf(list->work.memory, "%s%s", sticking, size), styled(list, "<=", "\\le"),
                    bounds[1]});
}

/* `load` is the force of its wall, or 1. */
static void list_friction(lister *list, const friction *each, const expr *load)
{
    expr_pool *pool = list->work.pool;
    line slip[] = {{"", "=", each->slip[0].value}, {"", "=", each->slip[1].value}};
    const expr *const bounds[] = {expr_mul(pool, each->kinetic.value, load),
                                  expr_mul(pool, each->at_rest.value, load)};
    list_law(list,
             arena_printf(list->work.memory,
                          each->is_statement ? "Friction %s" : "Friction in contact with %s", each->name),
             each, each->force, (line_list){slip, each->dimension, 0}, bounds);
}

/* The map holds the tangential impulse, which this law determines. */
static void list_rough_impact(lister *list, const surface *wall)
{
    const hybrid_system *system = list->work.system;
    expr_pool *pool = system->pool;
    const friction *each = wall->friction;
    const char *name = arena_printf(system->memory, "Lambda_%s", wall->name);
    const expr *bound = expr_mul(pool, each->kinetic.value, expr_new_symbol(pool, name, HAS_AUXILIARY));
    line_list lines = {0};
    for (int i = 0; i < each->dimension; i++)
        push(list, &lines, "slip",
             expr_add(pool, system_after(system, wall, each->slip[i]).value,
                      expr_mul(pool, each->restitution.value, each->slip[i].value)));
    push(list, &lines, name, wall->normal_impulse);
    list_law(list, arena_printf(system->memory, "Friction in an impact on %s", wall->name), each,
             each->impulse, lines, (const expr *[]){bound, bound});
}

/* The rate of the level stands for the direction, unless the level may jump or have a multiple zero. */
static const expr *shown_guard(lister *list, const surface *on)
{
    prover *work = &list->work;
    expr_pool *pool = work->pool;
    const expr *level = on->level.value, *const *direction = &work->system->direction;
    if (!expr_contains(on->guard.value, *direction))
        return on->guard.value;
    const expr_list slopes = shape_gradient(pool, level, expr_symbols(work->memory, &level, 1, HAS_MOTION));
    const expr *critical = ALL_OF(pool, work->assumed, is_zero(pool, level), all_zero(pool, slopes));
    if (shape_jump_edges(pool, level, HAS_MOTION, false).count ||
        !(list->simplifies ? prover_is_empty(work, critical) : critical->kind == EXPR_FALSE))
        return on->guard.value;
    const char *rate = arena_printf(work->memory, "rate(%s)", present_text(work, level));
    const expr *speed = expr_new_symbol(pool, styled(list, rate, "rate"), HAS_AUXILIARY);
    return expr_substitute(pool, on->guard.value, direction,
                           on->speed->content & HAS_SOLUTION ? &speed : &on->speed, 1);
}

static void list_surface(lister *list, const surface *on)
{
    const hybrid_system *system = list->work.system;
    const char *kind = on->is_wall ? "Wall" : on->trigger == TRIGGER_CLOCK ? "Clock" : "Surface";
    const char *event =
        on->trigger < TRIGGER_CONTACT
            ? ""
            : arena_printf(system->memory, ", at each %s of %s",
                           on->trigger == TRIGGER_LIFTOFF ? "lift-off" : system_event_name(on->trigger),
                           on->followed ? on->followed->name : system->surfaces.items[on->wall].name);
    const char *title = arena_printf(system->memory, "%s %s%s%s", kind, on->name, event,
                                     on->stops ? ", where the run stops" : "");
    json_t *lines = add_section(list, "surface", title);
    if (on->trigger == TRIGGER_CLOCK) {
        add_line(list, lines, (line){"", styled(list, "every", "\\text{every }"), on->period});
        add_line(list, lines, (line){"", styled(list, "from", "\\text{from }"), on->first_tick});
    } else if (on->followed && on->followed->is_statement) {
        for (int i = 0; i < on->followed->dimension; i++)
            add_zero_line(list, lines, "", on->followed->slip[i].value, "=");
    } else {
        add_zero_line(list, lines, "", on->level.value, on->is_wall ? styled(list, ">=", "\\ge") : "=");
    }
    const expr *guard = shown_guard(list, on);
    if (guard->kind != EXPR_TRUE)
        add_line(list, lines, (line){"", styled(list, "when", "\\text{when }"), guard});
    LIST_EACH (const term, each, on->given)
        add_zero_line(list, lines, styled(list, "given ", "\\text{given } "), each->formula.value, "=");
    line_list map = {0};
    LIST_EACH (const assignment, each, on->map)
        LIST_PUSH(system->memory, map,
                  (line){printed_name(list, system->state.items[each->variable].name),
                         styled(list, "->", "\\mapsto"), each->formula.value});
    /* A map that the model spells out is applied whether or not the `given` equations hold. */
    surface whole = *on;
    whole.given.count = 0;
    /* Where a gap has no gradient, the formula of its map does not give the map's value. */
    const bool is_on_level = list->simplifies && firing_of(&list->work, on)->jumps->kind == EXPR_FALSE &&
                             (!on->restitution.value || firing_of(&list->work, on)->is_map_known);
    list_lines(list, "map", arena_printf(system->memory, "Map of %s", on->name),
               is_on_level ? expr_and(list->work.pool, prover_allowed_but_for(&list->work, &whole),
                                      prover_surface_equations(&list->work, &whole))
                           : NULL,
               map);
    if (on->friction) {
        list_rough_impact(list, on);
        list_friction(list, on->friction, on->force);
    }
}

/* `show` proves nothing, so the title does not say that they are conserved. */
static void list_integrals(lister *list)
{
    line_list integrals = {0};
    expr_list values = {0};
    LIST_EACH (const quantity, each, list->work.system->quantities) {
        if (each->kind == QUANTITY_INTEGRAL) {
            push(list, &integrals, each->term.name, each->term.formula.value);
            LIST_PUSH(list->work.memory, values, each->term.formula.value);
        }
    }
    /* Running out of time here would cost the simplified forms of all the other sections. */
    list->simplifies &=
        expr_nodes(list->work.memory, values.items, values.count).count <= MOST_SIMPLIFIED_NODES;
    list_lines(list, "integrals", "Claimed integrals", NULL, integrals);
}

static json_t *run_task(void *context, int task)
{
    lister *list = context;
    const hybrid_system *system = list->work.system;
    list->simplifies = task == 0;
    list->sections = json_array();
    list_definitions(list);
    list_motion(list);
    LIST_EACH (const friction, each, system->frictions)
        if (each->is_statement)
            list_friction(list, each, expr_integer(system->pool, 1));
    LIST_EACH (const surface, each, system->surfaces)
        list_surface(list, each);
    list_integrals(list);
    expr_map_clear(&list->unknowns);
    for (size_t i = json_array_size(list->sections); i-- > 0;)
        if (json_array_size(json_object_get(json_array_get(list->sections, i), "lines")) == 0)
            json_array_remove(list->sections, i);
    json_t *report = json_object();
    entry_set(report, "model", system->name);
    json_object_set_new(report, "sections", list->sections);
    return report;
}

json_t *equations_describe(const hybrid_system *system, expr_style style)
{
    lister list = {.work = prover_start(system), .style = style};
    worker simplifier = {run_task, NULL, &list, 1, .next = 0};
    json_t *report = worker_next(&simplifier, SIMPLIFYING_SECONDS);
    worker_stop(&simplifier);
    if (!report)
        report = run_task(&list, 1);
    prover_finish(&list.work);
    return report;
}
