/* Kinks become modes. The rewriting is right for a mode of 0 too, which the runtime gives to an argument that
 * is identically 0. */
#include "emit/plan_passes.h"

#include <stdlib.h>

static bool is_negative(expr_pool *pool, const expr *node)
{
    const expr *coefficient;
    expr_split_coefficient(pool, node, &coefficient);
    return coefficient->kind == EXPR_NUMBER && fmpq_sgn(&coefficient->number) < 0;
}

static const expr *with_terms_negated(expr_pool *pool, const expr *sum)
{
    const expr **terms = memory_allocate((size_t)sum->count, sizeof *terms);
    for (int i = 0; i < sum->count; i++)
        terms[i] = expr_neg(pool, sum->operands[i]);
    const expr *negated = expr_sum(pool, terms, sum->count);
    free(terms);
    return negated;
}

/* One argument for u and its multiples, and for a - b and b - a, so that they share a kink. */
static const expr *standard_argument(expr_pool *pool, const expr *u, bool *flipped)
{
    const expr *coefficient;
    *flipped = is_negative(pool, u);
    u = expr_split_coefficient(pool, u, &coefficient);
    if (u->kind != EXPR_SUM || !is_negative(pool, u->operands[u->count - 1]))
        return u;
    *flipped = !*flipped;
    return with_terms_negated(pool, u);
}

static const expr *written_argument(expr_pool *pool, const expr *u, const expr *origin)
{
    if (origin->kind == EXPR_CALL)
        return u;
    return expr_is_zero(origin->operands[1]) ? origin->operands[0]
                                             : expr_sub(pool, origin->operands[1], origin->operands[0]);
}

void smoother_mark(smoother *pass, int place, const expr *origin, bool jumps)
{
    plan *model = pass->model;
    unsigned *flags = &model->functions.items[model->system->surfaces.count + place].flags;
    if (jumps && pass->stage == SMOOTHING_EQUATIONS)
        *flags |= HAM_JUMPS;
    if (jumps && pass->stage == SMOOTHING_GUARDS)
        *flags |= HAM_ENDS_WALL;
    if (origin->kind == EXPR_CALL &&
        (origin->call == CALL_ATAN2 || origin->call == CALL_ATAN || origin->call == CALL_MOD))
        *flags |= HAM_IS_CUT;
}

const expr *smoother_side(smoother *pass, const expr *u, const expr *origin, bool jumps)
{
    plan *model = pass->model;
    if (!(u->content & HAS_MOTION))
        return expr_call1(model->pool, CALL_SIGN, u);
    bool flipped;
    const expr *argument = standard_argument(model->pool, u, &flipped);
    if (argument == pass->tied)
        return flipped ? expr_neg(model->pool, pass->tied_side) : pass->tied_side;
    int place = expr_map_get_index(&pass->places, argument);
    if (place < 0 && pass->stage == SMOOTHING_KNOWN)
        return expr_call1(model->pool, CALL_SIGN, u);
    if (place < 0) {
        place = plan_add_mode(model, HAM_KINK, origin, argument)->symbol->index;
        expr_map_put_index(&pass->places, argument, place);
        model->functions.items[model->functions.count - 1].argument =
            written_argument(model->pool, u, origin);
        model->functions.items[model->functions.count - 1].is_seam = remover_is_seam(pass->quotients, origin);
    }
    smoother_mark(pass, place, origin, jumps);
    return flipped ? expr_neg(model->pool, model->modes.items[place]) : model->modes.items[place];
}

static const expr *smooth_comparison(smoother *pass, expr_kind relation, const expr *node, bool jumps)
{
    expr_pool *pool = pass->model->pool;
    const expr *side = smoother_side(pass, expr_sub(pool, node->operands[1], node->operands[0]), node, jumps);
    return expr_compare(pool, relation, expr_integer(pool, 0), side);
}

/* In the left half plane, the angle is that of the opposite point, and half a turn by the sign of y. */
static const expr *smooth_angle(smoother *pass, const expr *node)
{
    expr_pool *pool = pass->model->pool;
    const expr *y = node->operands[0], *x = node->operands[1];
    const expr *zero = expr_integer(pool, 0), *one = expr_integer(pool, 1), *pi = expr_pi(pool);
    const expr *left = expr_compare(pool, EXPR_LESS, smoother_side(pass, x, node, false), zero);
    const expr *below = expr_compare(pool, EXPR_LESS, smoother_side(pass, y, node, true), zero);
    const expr *mirror = expr_if(pool, left, expr_neg(pool, one), one);
    const expr *turn = expr_if(pool, left, expr_if(pool, below, expr_neg(pool, pi), pi), zero);
    const expr *mirrored_y = expr_mul(pool, mirror, y);
    return expr_add(pool, turn, expr_call2(pool, CALL_ATAN2, mirrored_y, expr_mul(pool, mirror, x)));
}

static const expr *smooth_call(smoother *pass, const expr *node)
{
    expr_pool *pool = pass->model->pool;
    const expr *const *u = node->operands;
    switch (node->call) {
    case CALL_ABS:
        return expr_mul(pool, smoother_side(pass, u[0], node, false), u[0]);
    case CALL_SIGN:
        return smoother_side(pass, u[0], node, true);
    case CALL_MIN:
    case CALL_MAX:
        return expr_if(pool, smooth_comparison(pass, EXPR_LESS, node, false), u[node->call == CALL_MAX],
                       u[node->call == CALL_MIN]);
    case CALL_ATAN2:
        return smooth_angle(pass, node);
    case CALL_MOD:
    case CALL_FLOOR:
        return smooth_staircase(pass, node);
    case CALL_ATAN:
        return smooth_arctangent(pass, node);
    default:
        return node;
    }
}

/* The series of a root divides by its base, so max(0, u)^(3/2) takes the power of each branch apart. */
static const expr *smooth_power(expr_pool *pool, const expr *base, const expr *exponent)
{
    if (base->kind != EXPR_IF || expr_is_integer(exponent))
        return expr_pow(pool, base, exponent);
    const expr *then = smooth_power(pool, base->operands[1], exponent);
    return expr_if(pool, base->operands[0], then, smooth_power(pool, base->operands[2], exponent));
}

static const expr *smooth_node(void *context, const expr *node)
{
    smoother *pass = context;
    if (!(node->content & HAS_MOTION))
        return node;
    switch (node->kind) {
    case EXPR_CALL:
        return smooth_call(pass, node);
    case EXPR_FUNCTION: /* of a record's readers, only the piece has an argument that moves */
        return smooth_piece(pass, node);
    case EXPR_POWER:
        return smooth_power(pass->model->pool, node->operands[0], node->operands[1]);
    case EXPR_LESS:
    case EXPR_LESS_EQUAL:
    case EXPR_EQUAL:
    case EXPR_NOT_EQUAL:
        return smooth_comparison(pass, node->kind, node, !remover_is_seam(pass->quotients, node));
    default:
        return node;
    }
}

const expr *smoothed(smoother *pass, const expr *f)
{
    expr_pool *pool = pass->model->pool;
    f = remove_singularities(pass->quotients, guard_unread_kinks(pass, expr_inline_functions(pool, f)));
    return expr_rewrite(pool, f, HAS_MOTION, smooth_node, pass, &pass->done);
}

const expr *smoothed_with_side(smoother *pass, const expr *f, const expr *u, const expr *side)
{
    const expr_map done = pass->done;
    bool flipped;
    pass->done = (expr_map){0};
    pass->tied = standard_argument(pass->model->pool, u, &flipped);
    pass->tied_side = flipped ? expr_neg(pass->model->pool, side) : side;
    f = smoothed(pass, f);
    expr_map_clear(&pass->done);
    pass->done = done;
    pass->tied = NULL;
    return f;
}

/* Does the flow keep nothing of the side, where the argument is 0? */
static bool flow_is_continuous(const plan *model, const expr *argument, const expr *side)
{
    expr_pool *pool = model->pool;
    expr_map on_kink = {0};
    bool is_continuous = true;
    expr_map_put(&on_kink, argument, expr_integer(pool, 0));
    if (argument->kind == EXPR_SUM)
        expr_map_put(&on_kink, with_terms_negated(pool, argument), expr_integer(pool, 0));
    for (int i = 0; i < model->system->state.count && is_continuous; i++) {
        const expr *there =
            expr_contains(model->flow[i], side) ? expr_replace(pool, model->flow[i], &on_kink) : NULL;
        is_continuous = !there || (there->kind != EXPR_UNDEFINED && !expr_contains(there, side));
    }
    expr_map_clear(&on_kink);
    return is_continuous;
}

void plan_unmark_continuous_kinks(plan *model)
{
    const int first = model->system->surfaces.count;
    expr_list values = {0};
    expr_map read_by_functions = {0};
    LIST_EACH (const event_function, each, model->functions)
        LIST_PUSH(model->system->memory, values, each->value);
    const expr_list sides = expr_symbols(model->system->memory, values.items, values.count, HAS_AUXILIARY);
    LIST_EACH (const expr *, side, sides)
        expr_map_add(&read_by_functions, *side);
    for (int k = 0; k < model->modes.count; k++) {
        event_function *kink = &model->functions.items[first + k];
        const bool is_stair = k > 0 && (kink[-1].flags & HAM_IS_CELL);
        if (kink->flags == HAM_JUMPS && !is_stair &&
            !expr_map_get(&read_by_functions, model->modes.items[k]) &&
            flow_is_continuous(model, kink->value, model->modes.items[k]))
            kink->flags = 0;
    }
    expr_map_clear(&read_by_functions);
}

void smoother_clear(smoother *pass)
{
    remover_destroy(pass->quotients);
    expr_map_clear(&pass->places);
    expr_map_clear(&pass->cells);
    expr_map_clear(&pass->guarded);
    expr_map_clear(&pass->done);
}
