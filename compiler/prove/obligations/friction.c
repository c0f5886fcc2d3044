/* The force of a friction is an unknown of each question that reads it, and Coulomb's law is a part of that
 * question's domain. The outer law holds for each force that a run may have. The inner law holds only for a
 * force that a run surely has.
 *
 * Lemma. Let s be the slip of a statement, and a its rate under all forces. Then the statement slides, with a
 * force against s; or it sticks, with s = a = 0; or it sets off, with s = 0 and a force against a. The force
 * is sure in sliding, and in sticking strictly within the bound. It is also sure in setting
 * off, if the force that would stick exceeds the bound while all other statements slide.
 *
 * Where a formula of a law may jump, a run may read either of its limits. The outer law then allows any
 * force, and the inner law none. */
#include "prove/obligations/friction.h"

#include "expr/calculus.h"
#include "prove/obligations/coulomb.h"

/* ---- The flow ---- */

static expr_list forces_in_flow(expr_pool *pool, const friction *each)
{
    const expr_list force = coulomb_sliding_force(pool, each);
    const expr *rests =
        is_zero(pool, force.count == 1 ? each->slip[0].value : coulomb_slip_square(pool, each));
    for (int i = 0; i < force.count; i++)
        force.items[i] = expr_if(pool, rests, each->force[i], force.items[i]);
    return force;
}

static const expr *with_statements(const hybrid_system *system, const expr *free, const expr *added)
{
    expr_map formulas = {0};
    LIST_EACH (const friction, each, system->frictions)
        for (int i = 0; i < each->dimension; i++)
            expr_map_put(&formulas, each->force[i],
                         each->is_statement ? forces_in_flow(system->pool, each).items[i]
                                            : expr_integer(system->pool, 0));
    const expr *sum =
        added ? expr_add(system->pool, free, expr_replace(system->pool, added, &formulas)) : free;
    expr_map_clear(&formulas);
    return sum;
}

const hybrid_system *friction_included(const hybrid_system *system)
{
    if (system->frictions.count == 0 || system->without_friction)
        return system;
    hybrid_system *copy = system_with_flow(system, NULL);
    copy->without_friction = system;
    LIST_EACH (variable, each, copy->state) {
        each->flow = with_statements(system, each->flow, each->friction_kick);
        each->reaction = with_statements(system, each->reaction, each->friction_reaction);
    }
    copy->surfaces.count = copy->surfaces.capacity = 0;
    copy->surfaces.items = NULL;
    LIST_EACH (const surface, written, system->surfaces) {
        surface on = *written;
        on.speed = system_rate(copy, on.level.value);
        on.map = on.friction ? on.rough_map : on.map;
        LIST_PUSH(system->memory, copy->surfaces, on);
    }
    return copy;
}

const expr *friction_as_symbols(const prover *work, const expr *f)
{
    expr_map symbols = {0};
    LIST_EACH (const friction, each, work->system->frictions)
        for (int i = 0; i < each->dimension && each->is_statement; i++)
            expr_map_put(&symbols, forces_in_flow(work->pool, each).items[i], each->force[i]);
    f = symbols.count ? expr_replace(work->pool, f, &symbols) : f;
    expr_map_clear(&symbols);
    return f;
}

static bool has_edge(const prover *work, const expr *f, const expr *edge)
{
    return f && list_contains(shape_jump_edges(work->pool, f, HAS_MOTION, false), edge);
}

bool friction_makes_edge(const prover *work, const expr *edge)
{
    const hybrid_system *free = work->system->without_friction;
    if (!free)
        return false;
    bool is_other = false;
    LIST_EACH (const variable, each, free->state)
        is_other = is_other || has_edge(work, each->flow, edge) || has_edge(work, each->friction_kick, edge);
    LIST_EACH (const friction, each, free->frictions)
        is_other = is_other || has_edge(work, each->kinetic.value, edge) ||
                   has_edge(work, coulomb_slip_square(work->pool, each), edge);
    return !is_other;
}

/* ---- Statements ---- */

static expr_list rate_of_slip(const prover *work, const friction *each)
{
    const expr_list rate = coulomb_slip(work->pool, each);
    LIST_EACH (const expr *, entry, rate)
        *entry = friction_as_symbols(work, system_rate(work->system, *entry));
    return rate;
}

static const expr *others_slide(const prover *work, const friction *own)
{
    const expr *all = expr_truth(work->pool, true);
    LIST_EACH (const friction, each, work->system->frictions)
        if (each->is_statement && each != own)
            all = expr_and(work->pool, all, coulomb_slips(work->pool, coulomb_slip(work->pool, each)));
    return all;
}

static const expr *slides(expr_pool *pool, const friction *each, expr_list force, expr_list slip)
{
    if (slip.count == 1)
        return coulomb_opposes(pool, force, slip, each->kinetic.value);
    const expr *holds = coulomb_slips(pool, slip);
    const expr_list values = coulomb_sliding_force(pool, each);
    for (int i = 0; i < slip.count; i++)
        holds = expr_and(pool, holds, expr_compare(pool, EXPR_EQUAL, force.items[i], values.items[i]));
    return holds;
}

static estimate statement_law(const prover *work, const friction *each)
{
    expr_pool *pool = work->pool;
    const expr_list force = vector_of(pool, each->force, each->dimension), slip = coulomb_slip(pool, each);
    const expr_list rate = rate_of_slip(work, each), holding = vector_solving(pool, rate, force);
    const expr *kinetic = each->kinetic.value, *at_rest = each->at_rest.value, *rests = all_zero(pool, slip);
    const expr *sliding = slides(pool, each, force, slip),
               *sticking = expr_and(pool, rests, all_zero(pool, rate));
    const expr *setting_off = expr_and(pool, rests, coulomb_opposes(pool, force, rate, kinetic));
    const expr *const read[] = {vector_dot(pool, slip, slip), vector_dot(pool, rate, rate), kinetic, at_rest};
    const expr *jumps = coulomb_on_jumps(pool, read, COUNT_OF(read)), *alone = others_slide(work, each);

    const expr *sure = expr_and(pool, sticking, coulomb_within(pool, EXPR_LESS, force, at_rest));
    if (holding.items[0]->kind != EXPR_UNDEFINED) {
        /* Where the constraints leave the slip fewer directions than entries, `holding` means nothing. */
        const expr *is_regular = vector_increases(pool, rate, force);
        const expr *is_held = coulomb_within(pool, EXPR_LESS_EQUAL, holding, at_rest);
        const expr *is_firm = expr_and(pool, is_regular, coulomb_within(pool, EXPR_LESS, holding, at_rest));
        sure = expr_or(pool, sure, ALL_OF(pool, setting_off, alone, is_regular, expr_not(pool, is_held)));
        /* At the static bound itself, sticking may just be ending. */
        if (alone->kind == EXPR_TRUE)
            setting_off = expr_and(pool, setting_off, expr_not(pool, is_firm));
    }
    const expr *may = expr_or(
        pool, expr_and(pool, sticking, coulomb_within(pool, EXPR_LESS_EQUAL, force, at_rest)), setting_off);
    may = expr_and(pool, expr_compare(pool, EXPR_LESS_EQUAL, kinetic, at_rest), may);
    may = expr_and(pool, is_nonnegative(pool, kinetic), expr_or(pool, sliding, may));
    const expr *takes =
        expr_or(pool, coulomb_takes_energy(pool, force, slip), coulomb_on_jumps(pool, read, 1));
    return (estimate){
        ALL_OF(pool, coulomb_valid(pool, each), expr_not(pool, jumps), expr_or(pool, sliding, sure)),
        expr_and(pool, takes, expr_or(pool, may, jumps))};
}

/* The inner impacts of a wall hold its law already. A statement's law may bring in the forces of others. */
estimate friction_obeyed(const prover *work, estimate where, const expr *f)
{
    LIST_EACH (const surface, wall, work->system->surfaces) {
        const expr_list impulse =
            wall->friction ? vector_of(work->pool, wall->friction->impulse, wall->friction->dimension)
                           : (expr_list){0};
        if (shape_reads_any(f, impulse) || shape_reads_any(where.outer, impulse))
            where.outer = expr_and(work->pool, where.outer, friction_impact_law(work, wall).outer);
    }
    expr_list added = {0};
    for (int count = -1; count < added.count;) {
        count = added.count;
        LIST_EACH (const friction, each, work->system->frictions) {
            const expr_list force = vector_of(work->pool, each->force, each->dimension);
            if (!each->is_statement || list_contains(added, force.items[0]) ||
                !(shape_reads_any(f, force) || shape_reads_any(where.inner, force) ||
                  shape_reads_any(where.outer, force)))
                continue;
            LIST_PUSH(work->memory, added, force.items[0]);
            const estimate law = statement_law(work, each);
            where = (estimate){expr_and(work->pool, where.inner, law.inner),
                               expr_and(work->pool, where.outer, law.outer)};
        }
    }
    return where;
}

/* Strictly within the bound, sticking lasts for a while, since all that the law reads is continuous. */
const hybrid_system *friction_sticking(prover *work, const expr *set)
{
    expr_pool *pool = work->pool;
    const friction *only = NULL;
    LIST_EACH (const friction, each, work->system->frictions)
        only = each->is_statement && others_slide(work, each)->kind == EXPR_TRUE ? each : only;
    if (!only)
        return NULL;
    const expr_list rate = rate_of_slip(work, only);
    const expr_list unknowns = vector_of(pool, only->force, only->dimension),
                    force = vector_solving(pool, rate, unknowns);
    const expr *const read[] = {vector_dot(pool, rate, rate), coulomb_slip_square(pool, only),
                                only->at_rest.value};
    if (force.items[0]->kind == EXPR_UNDEFINED ||
        !prover_shows(work, set,
                      ALL_OF(pool, all_zero(pool, coulomb_slip(pool, only)),
                             is_positive(pool, only->at_rest.value), vector_increases(pool, rate, unknowns),
                             expr_not(pool, coulomb_on_jumps(pool, read, COUNT_OF(read))),
                             coulomb_within(pool, EXPR_LESS, force, only->at_rest.value))))
        return NULL;
    const expr **flow = system_state_symbols(work->system);
    for (int i = 0; i < work->system->state.count; i++)
        flow[i] = expr_substitute(pool, friction_as_symbols(work, work->system->state.items[i].flow),
                                  only->force, force.items, force.count);
    return system_with_flow(work->system, flow);
}

/* Another map at the same instant may change the slip again. */
const expr *friction_stuck(const prover *work, const surface *on)
{
    const expr *always = expr_truth(work->pool, true);
    const expr *rests =
        on->trigger == TRIGGER_STICK ? all_zero(work->pool, coulomb_slip(work->pool, on->followed)) : always;
    return prover_maps_change(work, rests, on) || shape_jump(work->pool, rests, HAS_MOTION) ? always : rests;
}
