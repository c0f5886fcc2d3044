/* A switch is a kink that the motion may slide along: the flow jumps there, and the jump changes the rate of
 * the kink's argument. It becomes a contact, whose force is the share of the other side's flow in the motion.
 * runtime/core/contact/filippov.c finds that share. */
#include "emit/plan_passes.h"

#include "expr/calculus.h"
#include "expr/record.h"
#include "model/quantity.h"

typedef struct {
    const expr *side, *share;
    const expr *is_on; /* the condition that the motion is on the switch */
    bool is_affine;    /* the flow is so in the side */
} sliding_switch;

typedef LIST(sliding_switch) switch_list;

static expr_list nodes_of(const plan *model, const expr *const *roots, int count)
{
    return expr_nodes(model->system->memory, roots, count);
}

static bool decides_condition(const plan *model, const expr *const *roots, int count, const expr *side)
{
    const expr_list nodes = nodes_of(model, roots, count);
    LIST_EACH (const expr *, node, nodes)
        if ((*node)->kind == EXPR_IF && expr_contains((*node)->operands[0], side))
            return true;
    return false;
}

static const expr *other_side_less_own(expr_pool *pool, const expr *f, const expr *side)
{
    const expr *other = expr_neg(pool, side);
    return expr_contains(f, side) ? expr_sub(pool, expr_substitute(pool, f, &side, &other, 1), f)
                                  : expr_integer(pool, 0);
}

/* Writes the other side's flow less this side's, and returns whether the flow is affine in the side. The
 * difference is then a derivative, in which no terms cancel. */
static bool find_jump(const plan *model, const expr *side, const expr **jump)
{
    expr_pool *pool = model->pool;
    const int count = model->system->state.count;
    bool is_affine = !decides_condition(model, model->flow, count, side);
    for (int i = 0; i < count && is_affine; i++) {
        const expr *slope = expr_diff(pool, model->flow[i], side);
        is_affine = !expr_contains(slope, side);
        jump[i] = expr_mul(pool, expr_mul(pool, expr_integer(pool, -2), side), slope);
    }
    for (int i = 0; i < count && !is_affine; i++)
        jump[i] = other_side_less_own(pool, model->flow[i], side);
    return is_affine;
}

static bool changes_rate(const plan *model, const expr *argument, const expr *const *jump)
{
    expr_map field = {0};
    for (int i = 0; i < model->system->state.count; i++)
        expr_map_put(&field, model->state[i], jump[i]);
    const bool changes = !expr_is_zero(expr_derive(model->pool, argument, &field));
    expr_map_clear(&field);
    return changes;
}

static bool is_call_of(const expr *node, builtin first, builtin last)
{
    return node->kind == EXPR_CALL && node->call >= first && node->call <= last;
}

static bool jumps(const expr *node)
{
    return (node->kind >= EXPR_LESS && node->kind <= EXPR_NOT_EQUAL) ||
           is_call_of(node, CALL_SIGN, CALL_SIGN) || is_call_of(node, CALL_MOD, CALL_FLOOR) ||
           record_reader_of(node) == RECORD_JUMPING_PIECE;
}

static bool has_kink(const expr *node)
{
    return jumps(node) || is_call_of(node, CALL_ABS, CALL_MAX) || record_reader_of(node) == RECORD_PIECE;
}

/* The jumps of the flow that stand inside the argument of another kink, smoothed. While the motion slid along
 * one, that kink would be on both of its sides at once. */
static const expr *nested_jumps(const plan *model, smoother *pass)
{
    arena *memory = model->system->memory;
    expr_list flow = {0}, arguments = {0}, inner = {0};
    LIST_EACH (const variable, each, model->system->state)
        LIST_PUSH(memory, flow, expr_inline_functions(model->pool, each->flow));
    const expr_list outer = nodes_of(model, flow.items, flow.count);
    LIST_EACH (const expr *, node, outer)
        for (int i = 0; i < (*node)->count && has_kink(*node); i++)
            LIST_PUSH(memory, arguments, (*node)->operands[i]);
    const expr_list nested = nodes_of(model, arguments.items, arguments.count);
    LIST_EACH (const expr *, node, nested) {
        const expr *jump = jumps(*node) ? smoothed(pass, *node) : NULL;
        if (jump)
            LIST_PUSH(memory, inner,
                      jump->kind >= EXPR_TRUE ? expr_if(model->pool, jump, expr_integer(model->pool, 1),
                                                        expr_integer(model->pool, 0))
                                              : jump);
    }
    return expr_dot(model->pool, inner.items, inner.items, inner.count);
}

static const expr *new_symbol(const plan *model, const char *stem, expr_list *among)
{
    arena *memory = model->system->memory;
    const expr *symbol =
        expr_new_symbol(model->pool, arena_printf(memory, "%s%d", stem, among->count), HAS_AUXILIARY);
    symbol->symbol->index = among->count;
    LIST_PUSH(memory, *among, symbol);
    return symbol;
}

static const expr **zeros(const plan *model)
{
    const expr **all = ARENA_NEW(model->system->memory, const expr *, model->system->state.count);
    for (int i = 0; i < model->system->state.count; i++)
        all[i] = expr_integer(model->pool, 0);
    return all;
}

void plan_start_responses(plan *model)
{
    if (model->contacts.count == 0) {
        model->velocity_jump = zeros(model);
        model->position_correction = zeros(model);
    }
}

static sliding_switch add_switch(plan *model, int function, const expr *const *jump, bool is_affine)
{
    expr_pool *pool = model->pool;
    plan_start_responses(model);
    const expr *share = new_symbol(model, "share", &model->forces), *zero = expr_integer(pool, 0);
    const expr *is_on = expr_compare(pool, EXPR_LESS, zero, new_symbol(model, "on_switch", &model->modes));
    for (int i = 0; i < model->system->state.count; i++) {
        const expr *added = expr_mul(pool, share, jump[i]);
        model->velocity_jump[i] =
            expr_add(pool, model->velocity_jump[i], is_affine ? added : expr_if(pool, is_on, added, zero));
    }
    LIST_PUSH(model->system->memory, model->contacts, function);
    model->switch_count++;
    return (sliding_switch){model->modes.items[function - model->system->surfaces.count], share, is_on,
                            is_affine};
}

/* While a switch slides, its sign takes the value between -1 and 1 that the motion has. Where the flow or the
 * quantity has no such value to read, the quantity is mixed as the flow is. */
static const expr *in_sliding(const plan *model, smoother *pass, const expr *written, switch_list switches)
{
    expr_pool *pool = model->pool;
    const expr *smooth = smoothed(pass, written), *value = smooth, *zero = expr_integer(pool, 0),
               *slides = expr_truth(pool, false);
    LIST_EACH (const sliding_switch, each, switches) {
        if (!expr_contains(smooth, each->side))
            continue;
        const expr *sign = expr_mul(
            pool, each->side,
            expr_sub(pool, expr_integer(pool, 1), expr_mul(pool, expr_integer(pool, 2), each->share)));
        value =
            each->is_affine && !decides_condition(model, &smooth, 1, each->side)
                ? expr_substitute(pool, value, &each->side, &sign, 1)
                : expr_add(pool, value,
                           expr_if(pool, each->is_on,
                                   expr_mul(pool, each->share, other_side_less_own(pool, value, each->side)),
                                   zero));
        slides = expr_or(pool, slides, each->is_on);
    }
    return expr_if(pool, slides, value, written);
}

void plan_add_switches(plan *model, smoother *pass)
{
    const hybrid_system *system = model->system;
    const expr **jump = zeros(model), *nested = NULL;
    switch_list switches = {0};
    for (int i = system->surfaces.count; i < model->functions.count && model->frictions.count == 0; i++) {
        event_function *kink = &model->functions.items[i];
        const expr *side = model->modes.items[i - system->surfaces.count];
        if (kink->kind != HAM_KINK || !(kink->flags & HAM_JUMPS) || !(kink->value->content & HAS_STATE))
            continue;
        const bool is_affine = find_jump(model, side, jump);
        if (!changes_rate(model, kink->value, jump))
            continue;
        nested = nested ? nested : nested_jumps(model, pass);
        if (expr_contains(nested, side))
            continue;
        LIST_PUSH(system->memory, switches, add_switch(model, i, jump, is_affine));
        kink->name = plan_spell(model, kink->argument);
    }
    model->quantities = ARENA_NEW(system->memory, const expr *, system->quantities.count);
    for (int i = 0; i < system->quantities.count; i++)
        model->quantities[i] = system->quantities.items[i].term.formula.value;
    remove_singularities_of_all(model->pool, model->quantities, system->quantities.count);
    for (int i = 0; i < system->quantities.count && switches.count > 0; i++)
        model->quantities[i] = in_sliding(model, pass, model->quantities[i], switches);
}
