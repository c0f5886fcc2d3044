/* Each function here walks the graph once and looks at one operation at a time, so each errs on the safe
 * side: x*abs(x) is not seen to be smooth at 0. */
#include "prove/obligations/shape.h"

#include "expr/calculus.h"

/* ---- Conditions ---- */

/* Halving keeps the depth logarithmic. */
const expr *all_of(expr_pool *pool, expr_list conditions)
{
    if (conditions.count <= 1)
        return conditions.count ? conditions.items[0] : expr_truth(pool, true);
    const int half = conditions.count / 2;
    const expr *first = all_of(pool, (expr_list){conditions.items, half, 0});
    return expr_and(pool, first,
                    all_of(pool, (expr_list){conditions.items + half, conditions.count - half, 0}));
}

const expr *all_zero(expr_pool *pool, expr_list values)
{
    expr_list equations = {0};
    for (int i = 0; i < values.count; i++)
        LIST_PUSH(expr_pool_arena(pool), equations, is_zero(pool, values.items[i]));
    return all_of(pool, equations);
}

bool list_contains(expr_list list, const expr *item)
{
    LIST_EACH (const expr *, each, list)
        if (*each == item)
            return true;
    return false;
}

static bool has_equation(const expr *condition, expr_map *seen)
{
    if ((condition->kind != EXPR_AND && condition->kind != EXPR_OR) || !expr_map_add(seen, condition))
        return condition->kind == EXPR_EQUAL;
    return has_equation(condition->operands[0], seen) || has_equation(condition->operands[1], seen);
}

bool condition_has_equation(const expr *condition)
{
    expr_map seen = {0};
    const bool is_found = has_equation(condition, &seen);
    expr_map_clear(&seen);
    return is_found;
}

const expr *shape_without(expr_pool *pool, const expr *condition, unsigned roles)
{
    const expr_list conjuncts = expr_conjuncts(expr_pool_arena(pool), condition);
    for (int i = 0; i < conjuncts.count; i++)
        if (conjuncts.items[i]->content & roles)
            conjuncts.items[i] = expr_truth(pool, true);
    return all_of(pool, conjuncts);
}

const expr *shape_strict(expr_pool *pool, const expr *condition, unsigned roles)
{
    if (!(condition->content & roles))
        return condition;
    if (condition->kind == EXPR_EQUAL)
        return expr_truth(pool, false);
    if (condition->kind == EXPR_LESS_EQUAL)
        return expr_compare(pool, EXPR_LESS, condition->operands[0], condition->operands[1]);
    if (condition->kind == EXPR_OR) {
        const expr *first = shape_strict(pool, condition->operands[0], roles);
        return expr_or(pool, first, shape_strict(pool, condition->operands[1], roles));
    }
    if (condition->kind != EXPR_AND)
        return condition;
    expr_list conjuncts = expr_conjuncts(expr_pool_arena(pool), condition);
    for (int i = 0; i < conjuncts.count; i++)
        conjuncts.items[i] = shape_strict(pool, conjuncts.items[i], roles);
    return all_of(pool, conjuncts);
}

/* ---- Powers ---- */

const expr *shape_simple_zeros(expr_pool *pool, const expr *f)
{
    if (f->kind == EXPR_PRODUCT) {
        const expr_list factors = {(const expr **)f->operands, f->count, 0};
        const expr *product = expr_integer(pool, 1);
        LIST_EACH (const expr *, each, factors)
            if (!expr_is_call(*each, CALL_ABS) || !list_contains(factors, (*each)->operands[0]))
                product = expr_mul(pool, product, shape_simple_zeros(pool, *each));
        return product;
    }
    const bool is_odd_power =
        f->kind == EXPR_POWER && expr_is_arithmetic(f) && fmpz_is_odd(fmpq_numref(&f->operands[1]->number));
    /* sign(tan(x)) jumps where tan(x) has a pole. */
    const bool is_odd_call =
        expr_is_call(f, CALL_CBRT) ||
        (expr_is_call(f, CALL_SIGN) && !shape_jump_edges(pool, f->operands[0], HAS_MOTION, true).count);
    return is_odd_power || is_odd_call ? shape_simple_zeros(pool, f->operands[0]) : f;
}

bool shape_is_half_power(const expr *node)
{
    return node->kind == EXPR_POWER && node->operands[1]->kind == EXPR_NUMBER &&
           fmpz_equal_ui(fmpq_denref(&node->operands[1]->number), 2);
}

bool shape_is_divisor(const expr *node)
{
    return node->kind == EXPR_POWER && node->operands[1]->kind == EXPR_NUMBER &&
           fmpq_sgn(&node->operands[1]->number) < 0;
}

/* ---- Smoothness ---- */

typedef const expr *node_condition(expr_pool *pool, const expr *node);

/* The conjunction over the nodes that hold any of `content`, or over all nodes if that is 0. */
static const expr *at_every_node(expr_pool *pool, const expr *const *roots, int count, unsigned content,
                                 node_condition *own)
{
    arena *scratch = arena_create();
    const expr_list nodes = expr_nodes(scratch, roots, count);
    expr_list conditions = {0};
    for (int i = 0; i < nodes.count; i++) {
        const expr *condition =
            !content || nodes.items[i]->content & content ? own(pool, nodes.items[i]) : NULL;
        if (condition && condition->kind != EXPR_TRUE)
            LIST_PUSH(scratch, conditions, condition);
    }
    const expr *all = all_of(pool, conditions);
    arena_destroy(scratch);
    return all;
}

static bool is_step(const expr *node)
{
    return expr_is_call(node, CALL_SIGN) || expr_is_call(node, CALL_FLOOR) || expr_is_call(node, CALL_MOD);
}

/* As max(u, 0)^(3/2), which is constant where u < 0. */
static bool is_clamped_power(const expr *node)
{
    if (node->kind != EXPR_POWER || node->operands[1]->kind != EXPR_NUMBER || shape_is_divisor(node))
        return false;
    const expr *base = node->operands[0];
    return expr_is_call(base, CALL_MAX) &&
           (expr_is_zero(base->operands[0]) || expr_is_zero(base->operands[1]));
}

/* The open condition under which this one operation is analytic in its operands. */
static const expr *own_smoothness(expr_pool *pool, const expr *node)
{
    if (expr_switch(pool, node) || is_step(node) || expr_is_call(node, CALL_CBRT))
        return is_nonzero(pool, expr_edge(pool, node));
    if (expr_is_call(node, CALL_ATAN2))
        return expr_or(pool, is_nonzero(pool, node->operands[0]), is_positive(pool, node->operands[1]));
    if (is_clamped_power(node))
        return is_nonzero(pool, expr_switch(pool, node->operands[0]));
    if (node->kind == EXPR_POWER && !expr_is_integer(node->operands[1]))
        return is_positive(pool, node->operands[0]);
    return shape_strict(pool, expr_own_domain(pool, node), HAS_SYMBOL);
}

const expr *shape_smoothness(expr_pool *pool, const expr *const *roots, int count, unsigned roles)
{
    return at_every_node(pool, roots, count, roles, own_smoothness);
}

const expr *shape_defined(expr_pool *pool, const expr *f)
{
    return at_every_node(pool, &f, 1, 0, expr_own_domain);
}

const expr *shape_has_value(expr_pool *pool, const expr *f)
{
    if (!(f->content & HAS_BRANCH))
        return shape_defined(pool, f);
    const expr_list nodes = expr_nodes(expr_pool_arena(pool), &f, 1);
    expr_map uses = expr_uses(pool, &f, 1);
    for (int i = 0; i < nodes.count; i++)
        nodes.items[i] = expr_or(pool, expr_not(pool, expr_map_get(&uses, nodes.items[i])),
                                 expr_own_domain(pool, nodes.items[i]));
    expr_map_clear(&uses);
    return all_of(pool, nodes);
}

const expr *shape_step_edge(expr_pool *pool, const expr *node)
{
    const expr_function *called = node->kind == EXPR_FUNCTION ? node->function : NULL;
    if (called && called->edge && (called->may_jump || node->orders[0]))
        return expr_apply(pool, called->edge, NULL, node->operands);
    return is_step(node) || expr_is_call(node, CALL_ATAN2) ? expr_edge(pool, node) : NULL;
}

const expr *shape_jump(expr_pool *pool, const expr *f, unsigned roles)
{
    const expr_list nodes = expr_nodes(expr_pool_arena(pool), &f, 1);
    LIST_EACH (const expr *, node, nodes)
        if ((*node)->kind == EXPR_IF ? (*node)->operands[0]->content & roles
                                     : (*node)->content & roles && shape_step_edge(pool, *node))
            return *node;
    return NULL;
}

static void append_comparisons(expr_pool *pool, const expr *condition, unsigned roles, expr_list *edges)
{
    if (is_comparison(condition) && condition->content & roles)
        LIST_PUSH(expr_pool_arena(pool), *edges, comparison_gap(pool, condition));
    for (int i = 0; !is_comparison(condition) && i < condition->count; i++)
        append_comparisons(pool, condition->operands[i], roles, edges);
}

/* A pole can hide a jump only with the help of a function that has branches, as in abs(x)/x and atan(1/x). */
expr_list shape_jump_edges(expr_pool *pool, const expr *f, unsigned roles, bool with_poles)
{
    arena *memory = expr_pool_arena(pool);
    const expr_list nodes = expr_nodes(memory, &f, 1);
    const bool counts_poles = with_poles || !shape_is_meromorphic_in(pool, f, roles);
    expr_list edges = {0};
    for (int i = 0; i < nodes.count; i++) {
        const expr *node = nodes.items[i];
        if (!(node->content & roles))
            continue;
        const bool is_logarithm = expr_is_call(node, CALL_LOG) ||
                                  (node->kind == EXPR_POWER && node->operands[1]->kind != EXPR_NUMBER);
        const bool is_pole = (counts_poles && shape_is_divisor(node)) || (with_poles && is_logarithm);
        if (node->kind == EXPR_IF) {
            append_comparisons(pool, node->operands[0], roles, &edges);
        } else if (expr_is_call(node, CALL_ATAN2)) {
            LIST_PUSH(memory, edges, node->operands[0]);
            LIST_PUSH(memory, edges, expr_dot(pool, node->operands, node->operands, 2));
        } else if (is_pole || shape_step_edge(pool, node)) {
            LIST_PUSH(memory, edges, is_pole ? node->operands[0] : shape_step_edge(pool, node));
        } else if (expr_is_call(node, CALL_TAN) && counts_poles) {
            LIST_PUSH(memory, edges, expr_call1(pool, CALL_COS, node->operands[0]));
        } else if (with_poles && (expr_is_call(node, CALL_ATANH) || expr_is_call(node, CALL_ELLIPK))) {
            LIST_PUSH(memory, edges,
                      expr_sub(pool, expr_powi(pool, node->operands[0], 2), expr_integer(pool, 1)));
        }
    }
    return edges;
}

bool shape_is_meromorphic(const expr *node)
{
    if (node->kind == EXPR_POWER)
        return expr_is_integer(node->operands[1]);
    if (node->kind != EXPR_CALL)
        return !is_comparison(node);
    return node->call == CALL_EXP || node->call == CALL_SIN || node->call == CALL_COS ||
           node->call == CALL_TAN || node->call == CALL_SINH || node->call == CALL_COSH ||
           node->call == CALL_TANH;
}

bool shape_is_meromorphic_in(expr_pool *pool, const expr *f, unsigned roles)
{
    const expr_list nodes = expr_nodes(expr_pool_arena(pool), &f, 1);
    LIST_EACH (const expr *, node, nodes)
        if ((*node)->content & roles && ((*node)->kind == EXPR_FUNCTION || !shape_is_meromorphic(*node)))
            return false;
    return true;
}

bool shape_is_rational(expr_pool *pool, const expr *f)
{
    const expr_list nodes = expr_nodes(expr_pool_arena(pool), &f, 1);
    for (int i = 0; i < nodes.count; i++)
        if (nodes.items[i]->kind > EXPR_POWER || !shape_is_meromorphic(nodes.items[i]))
            return false;
    return true;
}

const expr *shape_branch(expr_pool *pool, const expr *kink, int sign)
{
    if (is_comparison(kink))
        return expr_compare(pool, kink->kind, expr_integer(pool, sign), expr_integer(pool, 0));
    if (kink->call == CALL_SIGN)
        return expr_integer(pool, sign);
    if (kink->call == CALL_ABS)
        return expr_mul(pool, expr_integer(pool, sign), kink->operands[0]);
    return kink->operands[(kink->call == CALL_MAX) == (sign < 0)];
}

const expr *shape_beside(expr_pool *pool, const expr *f, const expr *s, int side)
{
    const expr_list nodes = expr_nodes(expr_pool_arena(pool), &f, 1);
    expr_map branches = {0};
    LIST_EACH (const expr *, node, nodes) {
        const expr *own = expr_switch(pool, *node);
        if (own == s || (own && expr_is_zero(expr_add(pool, own, s))))
            expr_map_put(&branches, *node, shape_branch(pool, *node, own == s ? side : -side));
    }
    f = expr_replace(pool, f, &branches);
    expr_map_clear(&branches);
    return f;
}

const expr *shape_side(expr_pool *pool, const expr *kink, int sign)
{
    return (sign < 0 ? is_negative : sign > 0 ? is_positive : is_zero)(pool, expr_switch(pool, kink));
}
