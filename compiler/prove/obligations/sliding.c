/* On a switch that it slides along, the motion does not follow the flow as written there. It follows a
 * mixture of the limits of the flow from the two sides.
 *
 * Lemma. Let a claim be linear in the flow, with coefficients that are continuous across the switch. Let its
 * domain hold both sides near each point of the switch that it holds. If the claim is true on that domain, it
 * is true of both limits, and so of each mixture. An identity is linear in this sense if it is affine in the
 * nodes that jump, and so is an inequality unless it is strict. A witness on a switch shows nothing.
 *
 * A motion may also stay where a slip of friction is 0. The law of friction gives its force there, so it only
 * remains to show that no function in a claim about the motion has a kink there.
 *
 * One switch can be written in many ways. So two expressions are taken to meet if they share a variable. */
#include "prove/obligations/sliding.h"

#include "expr/calculus.h"
#include "prove/obligations/friction.h"
#include "prove/obligations/kinks.h"
#include "prove/obligations/shape.h"

/* The field of a Hamiltonian jumps along its kinks, never across them. A force or a bracket may do either. */
static bool may_jump_across(const prover *work)
{
    bool may = work->system->form > FORM_POISSON || system_has_friction_statement(work->system);
    LIST_EACH (const variable, each, work->system->state)
        may |= each->force != NULL;
    LIST_EACH (const bracket_entry, each, work->system->bracket)
        may = may || shape_jump_edges(work->pool, each->value, HAS_STATE, false).count;
    return may;
}

/* The motion can slide along an edge only if a jump there changes the rate of a variable that it reads. */
static expr_list sliding_edges(prover *work)
{
    if (!work->knows_switches && may_jump_across(work))
        LIST_EACH (const variable, each, work->system->state) {
            const expr_list own = shape_jump_edges(work->pool, each->flow, HAS_STATE, false);
            LIST_EACH (const expr *, edge, own)
                if (expr_contains(*edge, each->symbol) && !list_contains(work->switches, *edge))
                    LIST_PUSH(work->memory, work->switches, *edge);
        }
    work->knows_switches = true;
    return work->switches;
}

/* The variables of f, and all those of the constraints if it shares one with them. */
static expr_list tied_variables(const prover *work, const expr *f)
{
    const expr_list own = expr_symbols(work->memory, &f, 1, HAS_STATE);
    return shape_reads_any(work->constrained, own)
               ? expr_symbols(work->memory, (const expr *[]){f, work->constrained}, 2, HAS_STATE)
               : own;
}

static bool may_meet(prover *work, const expr *domain, const expr *s, const expr *edge)
{
    return shape_reads_any(s, tied_variables(work, edge)) &&
           !prover_shows_nonzero(work, expr_and(work->pool, domain, is_zero(work->pool, edge)), s);
}

static bool may_jump_at(prover *work, const expr *domain, const expr *f, const expr *edge)
{
    const expr_list own = shape_jump_edges(work->pool, f, HAS_STATE, false);
    LIST_EACH (const expr *, each, own)
        if (may_meet(work, domain, *each, edge))
            return true;
    return false;
}

static bool may_bend_at(prover *work, const expr *domain, const expr *f, const expr *edge)
{
    const expr_list slopes = shape_gradient(work->pool, f, tied_variables(work, edge));
    LIST_EACH (const expr *, slope, slopes)
        if (may_jump_at(work, domain, *slope, edge))
            return true;
    return may_jump_at(work, domain, f, edge);
}

const expr *sliding_along_jump(prover *work, const expr *domain, const expr *f, bool with_derivatives)
{
    const expr_list edges = sliding_edges(work);
    const expr *any = expr_truth(work->pool, false);
    LIST_EACH (const expr *, edge, edges)
        if ((with_derivatives ? may_bend_at : may_jump_at)(work, domain, f, *edge))
            any = expr_or(work->pool, any, is_zero(work->pool, *edge));
    return any;
}

/* Whether the domain holds each state near a point of the edge that differs in these variables alone, and
 * meets the constraints. It does if the comparisons that read them are strict and continuous there. */
static bool is_open_in(prover *work, const expr *domain, const expr *edge, expr_list symbols)
{
    const expr *on_edge = expr_and(work->pool, domain, is_zero(work->pool, edge));
    const expr_list conjuncts = expr_conjuncts(work->memory, domain);
    LIST_EACH (const expr *, each, conjuncts)
        if (shape_reads_any(*each, symbols) && !expr_contains(work->constrained, *each) &&
            (may_jump_at(work, domain, *each, edge) ||
             !prover_shows(work, on_edge, shape_strict(work->pool, *each, HAS_STATE))))
            return false;
    return true;
}

static bool is_read_by_one_edge(const prover *work, const expr *symbol)
{
    int readers = 0;
    LIST_EACH (const expr *, edge, work->switches)
        readers += expr_contains(*edge, symbol);
    return readers == 1 && !expr_contains(work->constrained, symbol);
}

/* One variable is enough if it crosses the edge at a constant slope, and leaves the other edges alone. */
static bool holds_both_sides(prover *work, const expr *domain, const expr *edge)
{
    const expr_list symbols = tied_variables(work, edge);
    const expr *slope = NULL;
    LIST_EACH (const expr *, each, symbols)
        if (is_read_by_one_edge(work, *each) && shape_solve(work->pool, edge, *each, &slope) &&
            slope->kind == EXPR_NUMBER && is_open_in(work, domain, edge, (expr_list){each, 1, 0}))
            return true;
    return is_open_in(work, domain, edge, symbols);
}

/* s^3 = s holds for each value of a sign, but not for a mixture of them. Nor is a jump of a jump affine,
 * although its slope is 0. */
static bool is_affine_in_jumps(expr_pool *pool, const expr *rest)
{
    const expr *mixed = expr_new_symbol(pool, "mixed", HAS_AUXILIARY), *zero = expr_integer(pool, 0);
    for (const expr *jump; (jump = shape_jump(pool, rest, HAS_STATE));) {
        const expr *f = expr_substitute(pool, rest, &jump, &mixed, 1), *slope = expr_diff(pool, f, mixed);
        if (shape_jump(pool, f, HAS_AUXILIARY) || expr_contains(slope, mixed) ||
            shape_jump(pool, slope, HAS_STATE))
            return false;
        rest = expr_substitute(pool, rest, &jump, &zero, 1);
    }
    return true;
}

static const expr *difference_of(const prover *work, const claim *stated)
{
    return expr_sub(work->pool, stated->terms.items[0].formula.value, stated->terms.items[1].formula.value);
}

/* With y' = sign(x)^2, the jumps of rate(x)^2 - rate(y) cancel, although it is not 0 for a mixture. So where
 * the flow is not affine in its jumps, an identity may be nonlinear without showing it. */
static bool may_hide_jumps(prover *work, const expr *domain, const expr *edge)
{
    LIST_EACH (const variable, each, work->system->state)
        if (work->system->writes_rates && !is_affine_in_jumps(work->pool, each->flow) &&
            may_jump_at(work, domain, each->flow, edge))
            return true;
    return false;
}

/* A condition such as rate(x) <= 0 may hold while the motion slides, and yet fail there as it is written. */
static bool has_jumping_condition(prover *work, const claim *stated, const expr *edge)
{
    if (!stated->when.value)
        return false;
    const expr *steady = work->allowed;
    const expr_list conjuncts = expr_conjuncts(work->memory, stated->when.value);
    LIST_EACH (const expr *, each, conjuncts)
        if (!shape_jump(work->pool, *each, HAS_STATE))
            steady = expr_and(work->pool, steady, *each);
    return may_jump_at(work, steady, stated->when.value, edge);
}

static bool reads_flow(prover *work, const claim *stated, const expr *domain, const expr *edge)
{
    if (stated->kind == CLAIM_IDENTITY)
        return may_jump_at(work, domain, difference_of(work, stated), edge) ||
               may_hide_jumps(work, domain, edge);
    return stated->kind != CLAIM_INVOLUTION && stated->kind != CLAIM_INDEPENDENT &&
           stated->kind != CLAIM_JACOBI;
}

static bool is_linear(prover *work, const claim *stated, const expr *domain, const expr *edge)
{
    if (stated->kind == CLAIM_IDENTITY)
        return stated->relation != EXPR_LESS &&
               !system_reads_friction(work->system, difference_of(work, stated)) &&
               is_affine_in_jumps(work->pool, difference_of(work, stated)) &&
               !may_hide_jumps(work, domain, edge);
    LIST_EACH (const term, each, stated->terms)
        if (may_bend_at(work, domain, each->formula.value, edge))
            return false;
    for (int i = 0; stated->kind == CLAIM_SYMMETRY && i < work->system->state.count; i++)
        if (may_bend_at(work, domain, work->system->symmetries.items[stated->symmetry].lift[i], edge))
            return false;
    return true;
}

/* A derivative leaves its kinks out as thin. But the motion may stay on this one, and has a rate there. */
static bool leaves_out(prover *work, const claim *stated, const expr *domain, const expr *edge)
{
    expr_list marked = {0};
    LIST_PUSH(work->memory, marked, stated->when.defined);
    LIST_EACH (const term, each, stated->terms)
        LIST_PUSH(work->memory, marked, each->formula.defined);
    const expr_list nodes =
        expr_nodes(work->memory, marked.items, work->system->writes_rates ? marked.count : 0);
    LIST_EACH (const expr *, node, nodes)
        if (kinks_is_mark(work, *node) && may_meet(work, domain, (*node)->operands[0], edge))
            return true;
    return false;
}

static bool is_covered_at(prover *work, const claim *stated, const expr *domain, const expr *edge)
{
    if (leaves_out(work, stated, domain, edge))
        return false;
    if (friction_makes_edge(work, edge))
        return stated->kind == CLAIM_IDENTITY || !reads_flow(work, stated, domain, edge) ||
               is_linear(work, stated, domain, edge);
    return !has_jumping_condition(work, stated, edge) &&
           (!reads_flow(work, stated, domain, edge) ||
            (holds_both_sides(work, domain, edge) && is_linear(work, stated, domain, edge)) ||
            prover_shows_nonzero(work, domain, edge));
}

const expr *sliding_ruled_out(prover *work)
{
    const expr_list edges = sliding_edges(work);
    const expr *off = expr_truth(work->pool, true);
    LIST_EACH (const expr *, edge, edges)
        if (!friction_makes_edge(work, *edge))
            off = expr_and(work->pool, off, is_nonzero(work->pool, *edge));
    return off;
}

/* A map may put the state onto the switch. The formula for after(rate(f)) then has the flow as it is written
 * there, and shows no jump. This is the edge after the map, or 1 if that does not matter. */
static const expr *edge_after_map(const prover *work, const claim *stated, const expr *edge)
{
    const hybrid_system *system = work->system;
    const expr *after =
        stated->kind == CLAIM_IDENTITY && stated->surface >= 0 && system->writes_rates
            ? system_after(system, &system->surfaces.items[stated->surface], (formula){edge, work->assumed})
                  .value
            : edge;
    return after == edge || friction_makes_edge(work, edge) ? expr_integer(work->pool, 1) : after;
}

outcome sliding_covered(prover *work, const claim *stated, const expr *domain, outcome found)
{
    const expr_list edges = sliding_edges(work);
    LIST_EACH (const expr *, edge, edges) {
        const expr *landing = is_nonzero(work->pool, edge_after_map(work, stated, *edge));
        if (found.witness ? !witness_satisfies(found.witness, landing)
                          : found.verdict == VERDICT_PROVED && !prover_shows(work, domain, landing))
            return outcome_undecided(work, "the motion may slide along a switch after the impact");
        if (found.witness && !witness_satisfies(found.witness, is_nonzero(work->pool, *edge)) &&
            !friction_makes_edge(work, *edge) &&
            (reads_flow(work, stated, domain, *edge) || has_jumping_condition(work, stated, *edge)))
            return outcome_undecided(work, "%s at a point where the motion may slide along a switch",
                                     found.reason);
        if (found.verdict == VERDICT_PROVED && !is_covered_at(work, stated, domain, *edge))
            return outcome_undecided(work, "this is not shown for a motion that slides along a switch");
    }
    return found;
}

/* ---- The edges of roots ---- */

/* Whether the node is continuous at its edge, but not Lipschitz. */
static bool is_steep_root(const expr *node)
{
    return node->content & HAS_STATE && expr_is_root(node) && !shape_is_divisor(node) &&
           (node->kind != EXPR_POWER || fmpq_cmp_ui(&node->operands[1]->number, 1) < 0);
}

/* Under h' = -sqrt(h) a motion comes to rest at h = 0, and 2 sqrt(h) + t then grows. So a kink of f is not
 * left out where the motion may stay on such an edge. The root gets a symbol, so that it cannot cancel a pole
 * of df. */
outcome sliding_kept_on_roots(prover *work, const expr *domain, const expr *f, const expr *rate)
{
    const hybrid_system *system = work->system;
    expr_pool *pool = work->pool;
    expr_list flow = {0};
    for (int i = 0; f->content & (HAS_ROOT | HAS_BRANCH) && i < system->state.count; i++)
        LIST_PUSH(work->memory, flow, system->state.items[i].flow);
    const expr_list nodes = expr_nodes(work->memory, flow.items, flow.count);
    LIST_EACH (const expr *, root, nodes) {
        const expr *edge = is_steep_root(*root) ? expr_edge(pool, *root) : NULL;
        if (!edge || prover_shows_nonzero(work, domain, edge))
            continue;
        const expr *held = expr_new_symbol(pool, "root", HAS_AUXILIARY),
                   **field = system_state_symbols(system);
        for (int i = 0; i < flow.count; i++)
            field[i] = expr_substitute(pool, flow.items[i], root, &held, 1);
        const expr *rests =
            ALL_OF(pool, domain, is_zero(pool, edge), is_zero(pool, system_rate(system, edge)),
                   expr_compare(pool, EXPR_EQUAL, held, *root));
        const expr *change =
            expr_add(pool, system_derive_along(system, f, field), expr_diff(pool, f, system->time));
        if (!prover_shows_zero(work, rests, rate ? expr_sub(pool, change, rate) : change))
            return outcome_undecided(work, "this is not shown for a motion that stays where %s is 0",
                                     present_short(work, edge));
    }
    return OUTCOME_PROVED;
}
