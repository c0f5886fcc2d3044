/* Lagrange's equations give accelerations, from M v' = b. Within a step the jets may follow the momenta
 * p = M v instead, for which p' = b + M' v. That cancels most of the inertial forces in b, and all of them
 * for a cyclic coordinate. The velocities are then solved from M v = p, order by order.
 *
 * Any M would do, by the product rule, as long as it is regular. So the rank monitor, which follows the
 * inverse of the mass matrix, keeps the domain what it was. But a mass with a removable singularity would
 * lose its digits there, so such a model keeps its velocities. */
#include "emit/jets/simplify.h"
#include "expr/calculus.h"

enum { MOST_VELOCITIES = 64, NOT_SMOOTH = HAS_KINK | HAS_BRANCH | HAS_FUNCTION | HAS_SPECIAL | HAS_ROOT };

typedef struct {
    ode *equations;
    simplifier pass;
    expr_map field;      /* the rates of the time and the configuration */
    expr_map velocities; /* each as a quotient of its momentum, where it is one */
} legendre;

static bool is_velocity(const variable *each)
{
    return each->kind == VARIABLE_VELOCITY || each->kind == VARIABLE_ANGULAR_VELOCITY;
}

/* Does it move, and only with the time and the configuration? */
static bool is_inertia(const ode *equations, const expr *mass)
{
    const expr_list symbols = expr_symbols(equations->memory, &mass, 1, HAS_STATE);
    LIST_EACH (const expr *, each, symbols) {
        const variable_kind kind = equations->model->system->state.items[(*each)->symbol->index].kind;
        if (kind != VARIABLE_COORDINATE && kind != VARIABLE_QUATERNION)
            return false;
    }
    return (mass->content & HAS_MOTION) && !(mass->content & NOT_SMOOTH);
}

/* `force` is b, and `row` has the entries of M that go with `velocities`. Returns the momentum's symbol. */
static const expr *add_momentum(legendre *change, const expr *force, const expr *const *row,
                                const expr *const *velocities, int count)
{
    ode *equations = change->equations;
    expr_pool *pool = equations->pool;
    for (int i = 0; i < count; i++)
        force =
            expr_add(pool, force, expr_mul(pool, expr_derive(pool, row[i], &change->field), velocities[i]));
    const step_momentum added = {expr_new_symbol(pool, "momentum", HAS_AUXILIARY),
                                 expr_dot(pool, row, velocities, count), simplified(&change->pass, force)};
    LIST_PUSH(equations->memory, equations->momenta, added);
    return added.symbol;
}

/* The unknowns whose rates are the entries of this solution; or false, if one of them is no unknown's. */
static bool find_members(const ode *equations, const expr *solution, unknown **members)
{
    int missing = solution->count - 1;
    LIST_EACH (unknown, each, equations->unknowns)
        if (each->rate->kind == EXPR_ENTRY && each->rate->operands[0] == solution &&
            !members[each->rate->index]) {
            members[each->rate->index] = each;
            missing--;
        }
    return missing == 0;
}

static void change_block(legendre *change, const expr *solution)
{
    ode *equations = change->equations;
    const expr *matrix = solution->operands[0];
    const int size = solution->count - 1;
    unknown **members = ARENA_NEW(equations->memory, unknown *, size);
    if (matrix->index != size || !is_inertia(equations, matrix) ||
        !find_members(equations, solution, members))
        return;
    const expr **velocities = ARENA_NEW(equations->memory, const expr *, size);
    const expr **z = ARENA_NEW(equations->memory, const expr *, size);
    for (int i = 0; i < size; i++)
        velocities[i] = members[i]->symbol;
    for (int i = 0; i < size; i++)
        z[i] = add_momentum(change, solution->operands[1 + i], matrix->operands + i * size, velocities, size);
    expr_solve(equations->pool, matrix, z, z);
    for (int i = 0; i < size; i++) {
        members[i]->rate = z[i];
        members[i]->is_solved = true;
    }
}

/* For a velocity that is in no block. Its mass comes from the Lagrangian. */
static void change_alone(legendre *change, unknown *velocity)
{
    expr_pool *pool = change->equations->pool;
    const expr *lagrangian = change->equations->model->system->generator.formula.value;
    const expr *mass = expr_diff(pool, expr_diff(pool, lagrangian, velocity->symbol), velocity->symbol);
    mass = simplified_divisor(&change->pass, expr_inline_functions(pool, mass));
    if (!is_inertia(change->equations, mass) || (velocity->rate->content & HAS_SOLUTION))
        return;
    const expr *symbol =
        add_momentum(change, expr_mul(pool, mass, velocity->rate), &mass, &velocity->symbol, 1);
    velocity->rate = expr_div(pool, symbol, mass);
    velocity->is_solved = true;
    expr_map_put(&change->velocities, velocity->symbol, velocity->rate);
}

static void change_all(legendre *change)
{
    const hybrid_system *system = change->equations->model->system;
    unknown *unknowns = change->equations->unknowns.items;
    int count = 0;
    expr_map_put(&change->field, system->time, expr_integer(system->pool, 1));
    for (int i = 0; i < system->state.count; i++) {
        count += is_velocity(&system->state.items[i]);
        if (!is_velocity(&system->state.items[i]))
            expr_map_put(&change->field, unknowns[i].symbol, unknowns[i].rate);
    }
    for (int i = 0; i < system->state.count && count <= MOST_VELOCITIES; i++) {
        if (!is_velocity(&system->state.items[i]) || unknowns[i].is_solved || expr_is_zero(unknowns[i].rate))
            continue;
        if (unknowns[i].rate->kind == EXPR_ENTRY)
            change_block(change, unknowns[i].rate->operands[0]);
        else
            change_alone(change, &unknowns[i]);
    }
}

ode_list ode_in_momenta(const ode *equations)
{
    const plan *model = equations->model;
    ode_list forms = {0};
    if (plan_count(model, HAM_RANK_MONITOR) == 0 || equations->forces[0].symbols.count > 0 ||
        equations->unknowns.count > model->system->state.count || model->system->constraints.count > 0 ||
        plan_has_seams(model))
        return forms;
    legendre change = {.equations = ode_copy(equations), .pass = simplifier_create(equations)};
    change_all(&change);
    if (change.equations->momenta.count > 0 && simplifier_finish(&change.pass, change.equations))
        LIST_PUSH(equations->memory, forms, change.equations);
    if (forms.count > 0 && change.velocities.count > 0) {
        ode *hamiltonian = ode_copy(change.equations);
        LIST_EACH (step_momentum, each, hamiltonian->momenta)
            each->rate = expr_replace(equations->pool, each->rate, &change.velocities);
        if (simplifier_finish(&change.pass, hamiltonian))
            LIST_PUSH(equations->memory, forms, hamiltonian);
    }
    simplifier_clear(&change.pass);
    expr_map_clear(&change.field);
    expr_map_clear(&change.velocities);
    return forms;
}
