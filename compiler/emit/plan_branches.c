/* The branch points at which a function stays finite: 0 for a root or a positive power, and 1 or -1 for asin,
 * acos and acosh. Nothing in a series shows that it has passed one, so the distance from each becomes an
 * event function. Its mode lets the runtime hold the distance at a constant, which makes the equations smooth
 * there; runtime/core/event/domain.c tells when.
 *
 * At any other branch point, as of log or atan, the derivative has a pole. That bounds the step by itself. */
#include "emit/plan_passes.h"

#include "expr/calculus.h"

enum { AT_MINUS_ONE, AT_ZERO, AT_ONE, POINTS };

/* The branch points that one operand can reach. */
typedef struct {
    const expr *origin[POINTS]; /* the first node that has each, or NULL */
    const expr *is_used[POINTS];
    const expr *mode[POINTS];
    /* The condition that all walls which read it are open while it is held at 0; NULL if none reads it. */
    const expr *are_walls_open;
    bool is_one_sided; /* at 0 */
} operand_points;

typedef struct {
    plan *model;
    expr_list operands; /* as they were */
    expr_map points_of; /* each of those -> its operand_points */
    expr_map rewritten; /* the same, by what each has become */
    expr_map done;
} holder;

/* The condition that a power has a branch point at which it is finite. */
static const expr *is_root(expr_pool *pool, const expr *exponent)
{
    const expr *zero = expr_integer(pool, 0);
    if (exponent->kind == EXPR_NUMBER || (exponent->content & HAS_MOTION))
        return expr_truth(pool, exponent->kind == EXPR_NUMBER && !expr_is_integer(exponent) &&
                                    fmpq_sgn(&exponent->number) > 0);
    const expr *fraction = expr_call2(pool, CALL_MOD, exponent, expr_integer(pool, 1));
    return expr_and(pool, expr_compare(pool, EXPR_LESS, zero, exponent),
                    expr_compare(pool, EXPR_NOT_EQUAL, fraction, zero));
}

static void note_point(holder *pass, const expr *node, int point, const expr *is_used)
{
    arena *memory = pass->model->system->memory;
    const expr *operand = node->operands[0];
    if (is_used->kind == EXPR_FALSE)
        return;
    operand_points *points = (operand_points *)expr_map_get(&pass->points_of, operand);
    if (!points) {
        points = ARENA_NEW(memory, operand_points, 1);
        expr_map_put(&pass->points_of, operand, points);
        LIST_PUSH(memory, pass->operands, operand);
    }
    points->is_used[point] =
        points->origin[point] ? expr_or(pass->model->pool, points->is_used[point], is_used) : is_used;
    points->origin[point] = points->origin[point] ? points->origin[point] : node;
    points->is_one_sided |= node->kind == EXPR_POWER;
}

static void find_points(holder *pass, expr_list roots)
{
    expr_pool *pool = pass->model->pool;
    arena *scratch = arena_create();
    const expr_list nodes = expr_nodes(scratch, roots.items, roots.count);
    expr_map uses = expr_uses(pool, roots.items, roots.count);
    for (int i = 0; i < nodes.count; i++) {
        const expr *node = nodes.items[i], *is_used = expr_map_get(&uses, node);
        if (!node->count || !(node->operands[0]->content & HAS_MOTION))
            continue;
        /* These are never 0, and a mode on their powers would keep the rescaler from cancelling them. */
        const bool may_vanish =
            !expr_is_call(node->operands[0], CALL_EXP) && !expr_is_call(node->operands[0], CALL_COSH);
        if (node->kind == EXPR_POWER && may_vanish)
            note_point(pass, node, AT_ZERO, expr_and(pool, is_used, is_root(pool, node->operands[1])));
        if (expr_is_call(node, CALL_CBRT) && may_vanish)
            note_point(pass, node, AT_ZERO, is_used);
        if (expr_is_call(node, CALL_ASIN) || expr_is_call(node, CALL_ACOS))
            note_point(pass, node, AT_MINUS_ONE, is_used);
        if (expr_is_call(node, CALL_ASIN) || expr_is_call(node, CALL_ACOS) || expr_is_call(node, CALL_ACOSH))
            note_point(pass, node, AT_ONE, is_used);
    }
    expr_map_clear(&uses);
    arena_destroy(scratch);
    expr_sort_by_age(pass->operands.items, pass->operands.count);
}

static const expr *is_free(expr_pool *pool, const expr *mode)
{
    return expr_compare(pool, EXPR_LESS, mode, expr_integer(pool, 0));
}

const expr *plan_is_free(const plan *model, int branch)
{
    return is_free(model->pool, model->modes.items[branch - model->system->surfaces.count]);
}

/* The node while this mode is free, and else `held`. */
static const expr *unless_held(expr_pool *pool, const expr *mode, const expr *node, const expr *held)
{
    return expr_if(pool, is_free(pool, mode), node, held);
}

/* Negative powers of a held base are held with it, or they would still have their pole. */
static const expr *hold_power(expr_pool *pool, const expr *node, const expr *mode)
{
    const expr *zero = expr_integer(pool, 0), *exponent = node->operands[1];
    if ((exponent->content & HAS_MOTION) || (expr_is_integer(exponent) && fmpq_sgn(&exponent->number) > 0))
        return node;
    const expr *held = expr_pow(pool, expr_call1(pool, CALL_ABS, mode), exponent);
    /* At 0 the power is 0 for every positive exponent, but its derivative by the exponent would have no
     * value. */
    if (exponent->kind != EXPR_NUMBER)
        held = expr_if(pool,
                       expr_and(pool, expr_compare(pool, EXPR_EQUAL, mode, zero),
                                expr_compare(pool, EXPR_LESS, zero, exponent)),
                       zero, held);
    return unless_held(pool, mode, node, held);
}

static const expr *hold_node(void *context, const expr *node)
{
    const holder *pass = context;
    expr_pool *pool = pass->model->pool;
    const operand_points *points = node->count ? expr_map_get(&pass->rewritten, node->operands[0]) : NULL;
    if (!points)
        return node;
    if (node->kind == EXPR_POWER && points->mode[AT_ZERO])
        return hold_power(pool, node, points->mode[AT_ZERO]);
    if (expr_is_call(node, CALL_CBRT) && points->mode[AT_ZERO])
        return unless_held(pool, points->mode[AT_ZERO], node,
                           expr_call1(pool, CALL_CBRT, points->mode[AT_ZERO]));
    const expr *result = node;
    for (int point = AT_MINUS_ONE; point <= AT_ONE; point += AT_ONE - AT_MINUS_ONE)
        if (points->mode[point] && (expr_is_call(node, CALL_ASIN) || expr_is_call(node, CALL_ACOS) ||
                                    (expr_is_call(node, CALL_ACOSH) && point == AT_ONE)))
            result = unless_held(pool, points->mode[point], result,
                                 expr_call1(pool, node->call, expr_integer(pool, point - AT_ZERO)));
    return result;
}

static const expr *with_holds(holder *pass, const expr *f)
{
    return expr_rewrite(pass->model->pool, f, HAS_MOTION, hold_node, pass, &pass->done);
}

/* Each gap is asked for its own modes, since there may be as many modes as walls. */
static void find_open_walls(const holder *pass)
{
    const plan *model = pass->model;
    expr_pool *pool = model->pool;
    const expr *zero = expr_integer(pool, 0);
    expr_map points_of_mode = {0};
    LIST_EACH (const expr *, operand, pass->operands) {
        const operand_points *points = expr_map_get(&pass->points_of, *operand);
        if (points->mode[AT_ZERO])
            expr_map_put(&points_of_mode, points->mode[AT_ZERO], points);
    }
    LIST_EACH (const int, wall, model->contacts) {
        const expr *gap = model->functions.items[*wall].value;
        const expr_list modes = expr_symbols(model->system->memory, &gap, 1, HAS_AUXILIARY);
        LIST_EACH (const expr *, mode, modes) {
            operand_points *points = (operand_points *)expr_map_get(&points_of_mode, *mode);
            if (!points)
                continue;
            const expr *there = expr_substitute(pool, gap, mode, &zero, 1);
            const expr *is_open = there->content & HAS_MOTION ? expr_truth(pool, false)
                                                              : expr_compare(pool, EXPR_LESS, zero, there);
            points->are_walls_open =
                points->are_walls_open ? expr_and(pool, points->are_walls_open, is_open) : is_open;
        }
    }
    expr_map_clear(&points_of_mode);
}

/* The gap R - sqrt(x^2 + y^2) has no normal at the centre. It needs none there, since it is open. */
static const expr *drop_pole(void *context, const expr *node)
{
    const holder *pass = context;
    expr_pool *pool = pass->model->pool;
    const expr *exponent = node->kind == EXPR_POWER ? node->operands[1] : NULL;
    const bool is_pole = exponent && exponent->kind == EXPR_NUMBER && fmpq_sgn(&exponent->number) < 0;
    const operand_points *points = is_pole ? expr_map_get(&pass->rewritten, node->operands[0]) : NULL;
    if (!points || !points->are_walls_open)
        return node;
    const expr *zero = expr_integer(pool, 0);
    const expr *is_held = expr_compare(pool, EXPR_LESS_EQUAL, zero, points->mode[AT_ZERO]);
    return expr_if(pool, expr_and(pool, is_held, points->are_walls_open), zero, node);
}

static void drop_poles_of_open_walls(holder *pass)
{
    plan *model = pass->model;
    expr_pool *pool = model->pool;
    const expr **responses[] = {model->velocity_jump, model->position_correction, model->friction_jump};
    expr_map done = {0};
    find_open_walls(pass);
    for (int k = 0; k < COUNT_OF(responses); k++)
        for (int i = 0; responses[k] && i < model->system->state.count; i++)
            responses[k][i] = expr_rewrite(pool, responses[k][i], HAS_MOTION, drop_pole, pass, &done);
    LIST_EACH (planned_friction, each, model->frictions)
        for (int i = 0; i < each->dimension && each->wall >= 0; i++)
            each->slip[i] = expr_rewrite(pool, each->slip[i], HAS_MOTION, drop_pole, pass, &done);
    expr_map_clear(&done);
}

/* Inner operands come first, so each is final by the time that an outer one is rewritten. */
static void add_functions(holder *pass, const expr *written)
{
    plan *model = pass->model;
    expr_pool *pool = model->pool;
    operand_points *points = (operand_points *)expr_map_get(&pass->points_of, written);
    const expr *operand = with_holds(pass, written), *one = expr_integer(pool, 1);
    for (int point = 0; point < POINTS; point++) {
        const expr *origin = points->origin[point];
        if (!origin)
            continue;
        const expr *distance = expr_sub(pool, operand, expr_integer(pool, point - AT_ZERO));
        if (point == AT_ONE && !expr_is_call(origin, CALL_ACOSH))
            distance = expr_neg(pool, distance);
        points->mode[point] =
            plan_add_mode(model, HAM_BRANCH, origin, expr_if(pool, points->is_used[point], distance, one));
        if (point != AT_ZERO || !points->is_one_sided)
            model->functions.items[model->functions.count - 1].flags =
                point == AT_ZERO ? HAM_IS_TWO_SIDED : HAM_IS_FROM_ONE;
    }
    expr_map_put(&pass->rewritten, operand, points);
}

void plan_add_branches(plan *model)
{
    arena *memory = model->system->memory;
    const int states = model->system->state.count, functions = model->functions.count;
    holder pass = {.model = model};
    expr_list roots = {0};
    for (int i = 0; i < states; i++)
        LIST_PUSH(memory, roots, model->flow[i]);
    LIST_EACH (const event_function, each, model->functions)
        LIST_PUSH(memory, roots, each->value);
    LIST_EACH (const planned_friction, each, model->frictions) {
        LIST_PUSH(memory, roots, each->kinetic);
        LIST_PUSH(memory, roots, each->at_rest);
    }
    find_points(&pass, roots);
    LIST_EACH (const expr *, operand, pass.operands)
        add_functions(&pass, *operand);
    for (int i = 0; i < states && pass.operands.count; i++)
        model->flow[i] = with_holds(&pass, model->flow[i]);
    for (int i = 0; i < functions && pass.operands.count; i++)
        model->functions.items[i].value = with_holds(&pass, model->functions.items[i].value);
    LIST_EACH (planned_friction, each, model->frictions) {
        each->kinetic = with_holds(&pass, each->kinetic);
        each->at_instant = with_holds(&pass, each->at_instant);
        each->at_rest = with_holds(&pass, each->at_rest);
    }
    drop_poles_of_open_walls(&pass);
    expr_map_clear(&pass.points_of);
    expr_map_clear(&pass.rewritten);
    expr_map_clear(&pass.done);
}
