/* Each component of a slip becomes a contact, after the walls and corners. Its force is found with theirs,
 * from an equation that the modes select: the slip stays 0, or the force is its bound against the slip.
 * runtime/core/contact/friction.c sets those modes. */
#include "emit/plan_passes.h"

#include "expr/calculus.h"

static const expr *new_symbol(const plan *model, const char *stem, int number)
{
    return expr_new_symbol(model->pool, arena_printf(model->system->memory, "%s%d", stem, number),
                           HAS_AUXILIARY);
}

typedef struct {
    expr_pool *pool;
    const expr *square, *speed;
} speed_rule;

/* norm(slip) has no series at 0, but the slip along its direction has. */
static const expr *put_speed(void *context, const expr *node)
{
    const speed_rule *rule = context;
    long power = 0;
    const bool is_root = node->kind == EXPR_POWER && node->operands[0] == rule->square;
    const expr *twice = is_root ? expr_mul(rule->pool, expr_integer(rule->pool, 2), node->operands[1]) : NULL;
    return twice && !(expr_get_long(twice, &power) && power % 2 == 0)
               ? expr_pow(rule->pool, rule->speed, twice)
               : node;
}

/* A coefficient that reads abs(slip) or its sign takes the friction's own direction, and has no kink of its
 * own. */
static const expr *smooth_coefficient(smoother *pass, const planned_friction *each, const expr *written)
{
    expr_pool *pool = pass->model->pool;
    const expr *slip[2] = {0};
    for (int i = 0; i < each->dimension; i++)
        slip[i] = expr_inline_functions(pool, each->written->slip[i].value);
    written = expr_inline_functions(pool, written);
    if (each->dimension == 1)
        return smoothed_with_side(pass, written, each->slip[0], each->direction[0]);
    speed_rule rule = {pool, expr_dot(pool, slip, slip, 2), expr_dot(pool, slip, each->direction, 2)};
    expr_map done = {0};
    written = expr_rewrite(pool, written, HAS_MOTION, put_speed, &rule, &done);
    expr_map_clear(&done);
    return smoothed(pass, written);
}

static bool reads_direction(const planned_friction *each, const expr *f)
{
    return expr_contains(f, each->direction[0]) || expr_contains(f, each->direction[each->dimension - 1]);
}

typedef struct {
    expr_pool *pool;
    const planned_friction *friction;
} root_rule;

static const expr *put_magnitude_under_root(void *context, const expr *node)
{
    const root_rule *rule = context;
    if (node->kind != EXPR_POWER || expr_is_integer(node->operands[1]) ||
        !reads_direction(rule->friction, node->operands[0]))
        return node;
    const expr *base = node->operands[0];
    const expr *is_below = expr_compare(rule->pool, EXPR_LESS, base, expr_integer(rule->pool, 0));
    return expr_pow(rule->pool, expr_if(rule->pool, is_below, expr_neg(rule->pool, base), base),
                    node->operands[1]);
}

static planned_friction smooth_friction(plan *model, smoother *pass, const friction *written, int column)
{
    expr_pool *pool = model->pool;
    const expr *const zeros[] = {expr_integer(pool, 0), expr_integer(pool, 0)};
    planned_friction each = {
        .written = written, .dimension = written->dimension, .wall = -1, .column = column};
    for (int i = 0; i < each.dimension; i++) {
        each.force[i] = written->force[i];
        each.direction[i] = new_symbol(model, "direction", column + i);
        each.slip[i] = smoothed(pass, written->slip[i].value);
    }
    each.kinetic = smooth_coefficient(pass, &each, written->kinetic.value);
    expr_map done = {0};
    each.at_instant = expr_rewrite(pool, each.kinetic, HAS_AUXILIARY, put_magnitude_under_root,
                                   &(root_rule){pool, &each}, &done);
    expr_map_clear(&done);
    each.at_rest = expr_substitute(pool, smooth_coefficient(pass, &each, written->at_rest.value),
                                   each.direction, zeros, each.dimension);
    for (int i = 0; i < model->system->surfaces.count; i++)
        if (model->system->surfaces.items[i].friction == written)
            each.wall = i;
    return each;
}

void plan_smooth_friction(plan *model, smoother *pass)
{
    const hybrid_system *system = model->system;
    if (system->frictions.count == 0)
        return;
    pass->stage = SMOOTHING_EQUATIONS;
    LIST_EACH (const friction, each, system->frictions) {
        const planned_friction smooth = smooth_friction(model, pass, each, model->friction_columns);
        LIST_PUSH(system->memory, model->frictions, smooth);
        model->friction_columns += each->dimension;
    }
    pass->stage = SMOOTHING_NORMALS;
    model->friction_jump = ARENA_NEW(system->memory, const expr *, system->state.count);
    for (int i = 0; i < system->state.count; i++)
        model->friction_jump[i] = smoothed(pass, system->state.items[i].friction_kick);
}

void plan_add_corner_friction(plan *model, int wall, const expr *exists, const expr *side)
{
    expr_pool *pool = model->pool;
    const expr *zero = expr_integer(pool, 0);
    planned_friction piece = {0};
    expr_map other_piece = {0};
    LIST_EACH (const planned_friction, each, model->frictions) {
        piece = each->wall == wall ? *each : piece;
        for (int i = 0; i < each->dimension; i++)
            expr_map_put(&other_piece, each->force[i], zero);
    }
    piece.wall = model->functions.count - 1;
    expr_map_put(&other_piece, side, expr_neg(pool, side));
    for (int i = 0; i < piece.dimension; i++) {
        const int number = model->friction_columns + 2 * model->frictions.count + i;
        const expr *force = new_symbol(model, "corner_friction", number),
                   *direction = new_symbol(model, "direction", number);
        expr_map_put(&other_piece, piece.force[i], force);
        expr_map_put(&other_piece, piece.direction[i], direction);
        piece.force[i] = force;
        piece.direction[i] = direction;
    }
    for (int i = 0; i < piece.dimension; i++)
        piece.slip[i] = expr_if(pool, exists, expr_replace(pool, piece.slip[i], &other_piece), zero);
    if (piece.written) {
        piece.kinetic = expr_replace(pool, piece.kinetic, &other_piece);
        piece.at_instant = expr_replace(pool, piece.at_instant, &other_piece);
        piece.at_rest = expr_replace(pool, piece.at_rest, &other_piece);
        plan_add_response(model, model->friction_jump, exists, &other_piece);
        LIST_PUSH(model->system->memory, model->frictions, piece);
    }
    expr_map_clear(&other_piece);
}

static void add_rows(plan *model, planned_friction *each)
{
    arena *memory = model->system->memory;
    const expr *zero = expr_integer(model->pool, 0);
    each->row = model->contacts.count;
    for (int i = 0; i < each->dimension; i++) {
        LIST_PUSH(memory, model->contacts, model->functions.count);
        LIST_PUSH(memory, model->functions,
                  (event_function){.kind = HAM_SLIP_ROW,
                                   .name = each->written->name,
                                   .value = zero,
                                   .in_contact = each->slip[i]});
        each->force[i]->symbol->index = model->forces.count;
        LIST_PUSH(memory, model->forces, each->force[i]);
    }
    LIST_PUSH(memory, model->functions,
              (event_function){.kind = HAM_FRICTION_BOUND, .name = each->written->name, .value = zero});
}

static const expr *add_mode(plan *model, const char *stem)
{
    const expr *mode = new_symbol(model, stem, model->modes.count);
    mode->symbol->index = model->modes.count;
    LIST_PUSH(model->system->memory, model->modes, mode);
    return mode;
}

/* In a plane, the modes are a bias that is added to the slip, and the rate at which that turns. */
static void add_biased_direction(plan *model, const planned_friction *each, const expr **direction)
{
    expr_pool *pool = model->pool;
    const expr *bias[2];
    for (int i = 0; i < 2; i++)
        bias[i] = add_mode(model, "bias");
    if (!model->step_time)
        model->step_time = expr_new_symbol(pool, "step_time", HAS_AUXILIARY);
    const expr *turn = expr_mul(pool, add_mode(model, "spin"), model->step_time);
    direction[0] = expr_add(pool, each->slip[0], expr_sub(pool, bias[0], expr_mul(pool, turn, bias[1])));
    direction[1] = expr_add(pool, each->slip[1], expr_add(pool, bias[1], expr_mul(pool, turn, bias[0])));
    const expr *length = expr_sqrt(pool, expr_dot(pool, direction, direction, 2));
    for (int i = 0; i < 2; i++)
        direction[i] = expr_div(pool, direction[i], length);
}

/* On a line, the direction is a mode. */
static void add_law(plan *model, planned_friction *each)
{
    expr_pool *pool = model->pool;
    const expr *direction[2] = {0};
    each->slides = expr_compare(pool, EXPR_LESS, expr_integer(pool, 0), add_mode(model, "slides"));
    if (each->dimension == 1)
        direction[0] = add_mode(model, "heading");
    else
        add_biased_direction(model, each, direction);
    /* A root of the speed has its branch point only while the friction slides. */
    LIST_EACH (event_function, branch, model->functions)
        if (reads_direction(each, branch->value))
            branch->value =
                expr_if(pool, each->slides,
                        expr_substitute(pool, branch->value, each->direction, direction, each->dimension),
                        expr_integer(pool, 1));
    const expr *kinetic = expr_substitute(pool, each->kinetic, each->direction, direction, each->dimension);
    const expr *bound =
        each->wall < 0 ? kinetic
                       : expr_mul(pool, kinetic, model->forces.items[plan_contact_of(model, each->wall)]);
    for (int i = 0; i < each->dimension; i++)
        each->sliding_law[i] = expr_add(pool, each->force[i], expr_mul(pool, bound, direction[i]));
    model->functions.items[model->contacts.items[each->row] + each->dimension].in_contact =
        expr_if(pool, each->slides, kinetic, each->at_rest);
}

void plan_add_friction(plan *model)
{
    expr_pool *pool = model->pool;
    const hybrid_system *system = model->system;
    if (model->frictions.count == 0)
        return;
    plan_start_responses(model);
    for (int i = 0; i < system->state.count; i++)
        model->velocity_jump[i] = expr_add(pool, model->velocity_jump[i], model->friction_jump[i]);
    LIST_EACH (planned_friction, each, model->frictions)
        add_rows(model, each);
    model->first_friction_mode = model->modes.count;
    for (int c = 0; c < model->contacts.count; c++)
        add_mode(model, "planned_force");
    LIST_EACH (planned_friction, each, model->frictions)
        add_law(model, each);
    for (int i = 0; i < system->surfaces.count; i++)
        LIST_EACH (const planned_friction, each, model->frictions)
            if (each->wall < 0 && each->written == system->surfaces.items[i].followed)
                model->functions.items[i].wall = model->contacts.items[each->row];
}
