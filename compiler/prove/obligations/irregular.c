/* Where all operations are analytic and no wall is in contact, a motion follows the flow as it is written,
 * and the chain rule is right. Elsewhere a derived formula may say anything: for sign(x) log(1 + |x|), whose
 * slope at 0 is 1, the chain rule gives 0. So a lemma either gives up the formula there, or uses this one.
 *
 * Lemma. Let a derived formula be continuous at a point. Then it is the derivative there, by the mean value
 * theorem. If it is the rate of a smooth function, each mixture of the flows nearby gives it too. */
#include "prove/obligations/irregular.h"

#include "expr/calculus.h"
#include "model/mechanics.h"
#include "prove/obligations/shape.h"

const expr *irregular_zeros(prover *work, const expr *condition, expr_list edges)
{
    const expr *any = expr_truth(work->pool, false);
    for (int i = 0; i < edges.count; i++)
        if (!list_contains((expr_list){edges.items, i, 0}, edges.items[i]) &&
            !prover_shows_nonzero(work, condition, edges.items[i]))
            any = expr_or(work->pool, any, is_zero(work->pool, edges.items[i]));
    return any;
}

const expr *irregular_value(prover *work, const expr *condition, const expr *g)
{
    return irregular_zeros(work, condition, shape_jump_edges(work->pool, g, HAS_MOTION, true));
}

/* f is surely unbounded where a continuous formula for its inverse has the value 0. */
const expr *irregular_may_be_bounded(prover *work, const expr *condition, const expr *f)
{
    expr_pool *pool = work->pool;
    const expr *one = expr_integer(pool, 1), *inverse = search_reciprocal(work, f);
    const expr *valued = shape_defined(pool, inverse);
    return !shape_jump(pool, inverse, HAS_MOTION) &&
                   prover_shows_zero(work, ALL_OF(pool, condition, valued, shape_has_value(pool, f)),
                                     expr_sub(pool, expr_mul(pool, inverse, f), one))
               ? expr_or(pool, expr_not(pool, valued), is_nonzero(pool, inverse))
               : expr_truth(pool, true);
}

/* Whether the forces of lasting contact with the wall may change the rate of a variable of g. */
static bool is_pushed(const prover *work, const expr *g, const surface *wall)
{
    const expr_list symbols = expr_symbols(work->memory, &g, 1, HAS_STATE);
    const expr *const *field = NULL;
    LIST_EACH (const expr *, each, symbols) {
        const int index = (*each)->symbol->index;
        if (work->system->state.items[index].kind <= VARIABLE_QUATERNION)
            continue;
        field = field ? field : mechanics_response_to_gap(work->system, wall->level.value, NULL);
        if (wall->friction || !expr_is_zero(field[index]))
            return true;
    }
    return false;
}

/* The kinks of g count even if they cancel in its rate, as that of 2 sqrt(h) does under h' = -sqrt(h). A wall
 * with a contact law that is met in contact with another makes a joint impact, which no claim covers. */
const expr *irregular_rate(prover *work, const expr *condition, const expr *g, const surface *on)
{
    expr_pool *pool = work->pool;
    expr_list edges = shape_jump_edges(pool, system_rate(work->system, g), HAS_MOTION, true);
    const expr_list nodes = expr_nodes(work->memory, &g, 1);
    LIST_EACH (const expr *, node, nodes)
        if ((*node)->content & HAS_MOTION && expr_edge(pool, *node))
            LIST_PUSH(work->memory, edges, expr_edge(pool, *node));
    const expr *any = irregular_zeros(work, condition, edges);
    LIST_EACH (const surface, wall, work->system->surfaces)
        if (wall->force && !on->force && is_pushed(work, g, wall))
            any = expr_or(pool, any,
                          expr_and(pool, is_zero(pool, wall->level.value), is_zero(pool, wall->speed)));
    return expr_or(pool, any, irregular_value(work, condition, g));
}

/* On its edge, a jump takes any value, and a comparison either. */
static const expr *loosen(void *context, const expr *node)
{
    expr_pool *pool = context;
    const expr *edge = is_comparison(node) ? comparison_gap(pool, node) : shape_step_edge(pool, node);
    if (!edge)
        return node;
    const expr *any = expr_new_symbol(pool, "side", HAS_AUXILIARY), *on_edge = is_zero(pool, edge);
    return is_comparison(node) ? expr_or(pool, expr_and(pool, on_edge, is_positive(pool, any)),
                                         expr_and(pool, is_nonzero(pool, edge), node))
                               : expr_if(pool, on_edge, any, node);
}

bool irregular_is_continuous(prover *work, const expr *condition, const expr *f)
{
    expr_pool *pool = work->pool;
    const expr *loose = expr_rewrite_once(pool, f, HAS_MOTION, loosen, pool);
    return prover_shows(work, condition, shape_has_value(pool, loose)) &&
           prover_shows_zero(work, condition, expr_sub(pool, loose, f));
}

/* The derivative of a record is an arbitrary function already. */
bool irregular_is_derivative(prover *work, const expr *condition, const expr *derived)
{
    return !(derived->content & (HAS_KINK | HAS_BRANCH | HAS_SPECIAL)) ||
           irregular_is_continuous(
               work, expr_and(work->pool, condition, shape_has_value(work->pool, derived)), derived);
}
