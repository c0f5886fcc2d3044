/* In the Poisson form, a wall with the gap h pushes along the field {h, x}. In canonical variables that is
 * the force dh/dq. Newton's formula for an impact holds if the field changes the gap's rate linearly and its
 * curves are straight, which is proved here. If they are other polynomial curves, the wall gets a plain map
 * instead, and no law of contact. */
#include "model/mechanics/parts.h"

#include "expr/signs.h"

enum { HIGHEST_DEGREE = 8 };

bool is_constant_along(const hybrid_system *system, const expr *f, const expr *const *field)
{
    return is_proved_zero(system, system_derive_along(system, f, field));
}

/* Derivatives do not show a kink, so the field must not move the argument of any function. */
bool is_polynomial_along(const hybrid_system *system, const expr *f, const expr *const *field)
{
    const expr_list nodes = expr_nodes(system->memory, &f, 1);
    LIST_EACH (const expr *, node, nodes)
        for (int i = 0; !expr_is_arithmetic(*node) && (*node)->kind != EXPR_IF && i < (*node)->count; i++)
            if (!expr_is_condition((*node)->operands[i]) &&
                !is_constant_along(system, (*node)->operands[i], field))
                return false;
    return true;
}

/* The flow of the field for this long, by a Lie series. It is the whole flow if the series ends. */
const char *derive_curved_map(hybrid_system *system, surface *wall)
{
    expr_pool *pool = system->pool;
    const expr *const *field = mechanics_response_to_gap(system, wall->level.value, NULL);
    const expr *yield = system_derive_along(system, wall->speed, field);
    const expr *rebound = expr_add(pool, expr_integer(pool, 1), wall->restitution.value);
    const expr *impulse = expr_neg(pool, expr_div(pool, expr_mul(pool, rebound, wall->speed), yield));
    const expr *defined = expr_and(pool, expr_and(pool, wall->restitution.defined, wall->level.defined),
                                   is_nonzero(pool, yield));
    if (!is_polynomial_along(system, wall->speed, field) || !is_constant_along(system, yield, field))
        return "a Hamiltonian that is quadratic along the gap's Hamiltonian field";
    assignment_list map = {0};
    bool is_curved = false;
    for (int i = 0; i < system->state.count && !expr_is_zero(yield); i++) {
        const expr *image = system->state.items[i].symbol, *slope = field[i], *weight = impulse;
        int order = 1;
        for (; order <= HIGHEST_DEGREE && !is_proved_zero(system, slope); order++) {
            image = expr_add(pool, image, expr_mul(pool, weight, slope));
            slope = system_derive_along(system, slope, field);
            weight = expr_mul(pool, weight, expr_div(pool, impulse, expr_integer(pool, order + 1)));
        }
        if (order > HIGHEST_DEGREE || !is_polynomial_along(system, field[i], field))
            return "a gap whose Hamiltonian field moves the state along polynomial curves";
        is_curved |= order > 2;
        if (order > 1)
            LIST_PUSH(system->memory, map, (assignment){i, {image, defined}, wall->where});
    }
    if (!is_curved)
        return NULL;
    wall->map = map;
    wall->has_map = true;
    wall->restitution = (formula){0};
    return NULL;
}
