/* On a switch that it slides along, the motion does not follow the flow as written there. It follows a
 * mixture of the limits of the flow from the two sides.
 *
 * Lemma. Let the functions of a claim about motions be smooth across the switch, so that it is linear in the
 * flow. Let its domain hold both sides near each point of the switch that it holds. If the claim is true on
 * that domain, it is true of both limits, and so of each mixture. A witness on a switch shows nothing.
 *
 * A motion may also stay where a slip of friction is 0. The law of friction gives its force there, so the
 * domain needs no sides. A written rate() may be used in any way, so it needs the lemma of irregular.c.
 *
 * One switch can be written in many ways. So two expressions are taken to meet if they share a variable. */
#include "prove/obligations/sliding.h"

#include "expr/calculus.h"
#include "prove/obligations/friction.h"
#include "prove/obligations/irregular.h"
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

/* The edges at which the flow jumps. The motion can slide along one only if the jump changes the rate of a
 * variable that it reads. */
static expr_list flow_edges(const prover *work, bool only_sliding)
{
    expr_list edges = {0};
    const int count = only_sliding && !may_jump_across(work) ? 0 : work->system->state.count;
    for (int i = 0; i < count; i++) {
        const variable *each = &work->system->state.items[i];
        const expr_list own = shape_jump_edges(work->pool, each->flow, HAS_STATE, false);
        LIST_EACH (const expr *, edge, own)
            if ((!only_sliding || expr_contains(*edge, each->symbol)) && !list_contains(edges, *edge))
                LIST_PUSH(work->memory, edges, *edge);
    }
    return edges;
}

/* The variables of f, and all those of the constraints if it shares one with them. */
static expr_list tied_variables(const prover *work, const expr *f)
{
    const expr_list own = expr_symbols(work->memory, &f, 1, HAS_STATE);
    return shape_reads_any(work->constrained, own)
               ? expr_symbols(work->memory, (const expr *[]){f, work->constrained}, 2, HAS_STATE)
               : own;
}

/* Lemma. No motion meets a thin kink of L near which the energy is unbounded, as at the speed of light. */
static bool is_missed(prover *work, const expr *domain, const expr *edge)
{
    const expr *lagrangian = work->system->generator.formula.value;
    const bool is_off = prover_shows_nonzero(work, domain, edge);
    if (is_off || work->system->form != FORM_LAGRANGIAN || !(lagrangian->content & HAS_ROOT))
        return is_off;
    const expr *met = expr_or(work->pool, kinks_of(work, domain, &lagrangian, 1).outer,
                              irregular_may_be_bounded(work, domain, work->system->energy.value));
    return prover_shows_nonzero(work, expr_and(work->pool, domain, met), edge);
}

static bool may_jump_at(prover *work, const expr *domain, const expr *f, const expr *edge)
{
    const expr_list own = shape_jump_edges(work->pool, f, HAS_STATE, false);
    LIST_EACH (const expr *, each, own)
        if (shape_reads_any(*each, tied_variables(work, edge)) &&
            !prover_shows_nonzero(work, expr_and(work->pool, domain, is_zero(work->pool, edge)), *each))
            return true;
    return false;
}

/* It does not if it and its slopes are continuous there, as those of abs(x)^3 are. A written rate leaves out
 * even such a kink, although a motion may stay on it, so there the formula alone decides. */
static bool may_bend_at(prover *work, const expr *domain, const expr *f, const expr *edge, bool by_formula)
{
    expr_list parts = shape_gradient(work->pool, f, expr_symbols(work->memory, &f, 1, HAS_MOTION));
    LIST_PUSH(work->memory, parts, f);
    const expr *on_edge = expr_and(work->pool, domain, is_zero(work->pool, edge));
    LIST_EACH (const expr *, each, parts)
        if (may_jump_at(work, domain, *each, edge) &&
            (by_formula || !irregular_is_continuous(work, on_edge, *each)))
            return true;
    return false;
}

bool sliding_map_jumps(prover *work, const expr *domain, assignment_list map, const expr *f)
{
    const expr_list edges = flow_edges(work, false);
    LIST_EACH (const expr *, edge, edges)
        LIST_EACH (const assignment, each, map)
            if (may_jump_at(work, domain, each->formula.value, *edge) && may_jump_at(work, domain, f, *edge))
                return true;
    return false;
}

/* It does if the comparisons that read the edge's variables are strict and continuous there. */
static bool holds_both_sides(prover *work, const expr *domain, const expr *edge)
{
    const expr *on_edge = expr_and(work->pool, domain, is_zero(work->pool, edge));
    const expr_list conjuncts = expr_conjuncts(work->memory, domain), symbols = tied_variables(work, edge);
    LIST_EACH (const expr *, each, conjuncts)
        if (shape_reads_any(*each, symbols) && !expr_contains(work->constrained, *each) &&
            (may_jump_at(work, domain, *each, edge) ||
             !prover_shows(work, on_edge, shape_strict(work->pool, *each, HAS_STATE))))
            return false;
    return true;
}

/* ---- Claims about motions ---- */

static bool is_covered_at(prover *work, const claim *stated, const expr *domain, const expr *edge)
{
    LIST_EACH (const term, each, stated->terms)
        if (may_bend_at(work, domain, each->formula.value, edge, false))
            return false;
    for (int i = 0; stated->kind == CLAIM_SYMMETRY && i < work->system->state.count; i++)
        if (may_bend_at(work, domain, work->system->symmetries.items[stated->symmetry].lift[i], edge, false))
            return false;
    return friction_makes_edge(work, edge) || holds_both_sides(work, domain, edge);
}

const expr *sliding_ruled_out(prover *work)
{
    const expr_list edges = flow_edges(work, true);
    const expr *off = expr_truth(work->pool, true);
    LIST_EACH (const expr *, edge, edges)
        if (!friction_makes_edge(work, *edge))
            off = expr_and(work->pool, off, is_nonzero(work->pool, *edge));
    return off;
}

outcome sliding_covered(prover *work, const claim *stated, const expr *domain, outcome found)
{
    if (found.witness && !witness_satisfies(found.witness, sliding_ruled_out(work)))
        return outcome_undecided(work, "%s at a point where the motion may slide along a switch",
                                 found.reason);
    const expr_list edges = flow_edges(work, true);
    LIST_EACH (const expr *, edge, edges)
        if (found.verdict == VERDICT_PROVED && !is_covered_at(work, stated, domain, *edge) &&
            !is_missed(work, domain, *edge))
            return outcome_undecided(work, "this is not shown for a motion that slides along a switch");
    return found;
}

/* ---- Written rates ---- */

static flow_reading reading_of(const prover *work, const expr *mark)
{
    return work->system->readings.items[fmpz_get_si(fmpq_numref(&mark->operands[0]->number))];
}

/* The jumps may cancel only on the constraints, as those of a reaction do in the rate of the energy. */
static bool is_continuous_at(prover *work, const expr *rate, const expr *on_edge)
{
    const expr *space = expr_and(work->pool, work->constrained, work->system->flow_defined);
    const expr *simple = search_simplified(work, space, rate), *at = expr_and(work->pool, space, on_edge);
    return (known_gives(work, space, (known_list){0}, simple, rate) &&
            irregular_is_continuous(work, at, simple)) ||
           irregular_is_continuous(work, at, rate);
}

/* The formula is the rate at a point on an edge of the flow if it is continuous there. Where the motion
 * crosses, a rate that jumps does not exist. That leaves out a thin set, if the domain holds both sides.
 * And the formula need not be the rate on an edge where the claim holds whatever its rates are. */
static bool rate_holds(prover *work, const claim *stated, const expr *mark, estimate domain,
                       const expr **sure)
{
    const hybrid_system *system = work->system;
    expr_pool *pool = work->pool;
    long impacts = 0;
    bool holds = expr_get_long(mark->operands[1], &impacts);
    const flow_reading read = reading_of(work, mark);
    const expr *defined = kinks_ignored(work, read.defined);
    const expr *around = impacts ? defined : expr_and(pool, domain.outer, defined);
    const expr_list edges = flow_edges(work, false), switches = flow_edges(work, true);
    LIST_EACH (const expr *, edge, edges) {
        formula landing = {*edge, defined};
        for (long i = 0; i < impacts; i++)
            landing = system_after(system, &system->surfaces.items[stated->surface], landing);
        if (is_missed(work, expr_and(pool, domain.outer, landing.defined), landing.value))
            continue;
        const bool slides = list_contains(switches, *edge);
        const expr *on_edge = is_zero(pool, *edge);
        const bool bends = slides && may_bend_at(work, around, read.function, *edge, true);
        const bool jumps = may_jump_at(work, around, read.rate, *edge);
        if (bends || jumps)
            *sure = expr_and(pool, *sure, is_nonzero(pool, landing.value));
        if (!holds || !(bends || jumps) ||
            (stated->open.value &&
             prover_shows(work, expr_and(pool, domain.outer, on_edge), stated->open.value)))
            continue;
        if (!slides && !impacts && holds_both_sides(work, domain.inner, *edge))
            on_edge = expr_and(pool, on_edge, is_zero(pool, system_rate(system, *edge)));
        holds = !bends && (prover_is_empty(work, expr_and(pool, around, on_edge)) ||
                           is_continuous_at(work, read.rate, on_edge));
    }
    return holds && sliding_kept_on_roots(work, around, read.function, read.rate).verdict == VERDICT_PROVED;
}

bool sliding_rates_hold(prover *work, const claim *stated, const expr *marked, estimate domain,
                        const expr **sure)
{
    const expr_list marks = kinks_readings(work, marked);
    bool all = true;
    LIST_EACH (const expr *, mark, marks)
        all &= rate_holds(work, stated, *mark, domain, sure);
    return all;
}

/* ---- The motion along one switch ---- */

/* Lemma. Let s and the flows on its two sides be smooth at a zero of s, and let both flows push onto s = 0.
 * Then the motion from there follows, for a while, the one mixture of them that keeps s at 0.
 *
 * `holds` receives those conditions. Smoothness does not see the knots of a record, or a slip of friction. */
static const hybrid_system *sliding_along(prover *work, const expr *s, const expr **holds)
{
    expr_pool *pool = work->pool;
    const hybrid_system *system = work->system;
    const int count = system->state.count;
    const expr **above = ARENA_NEW(work->memory, const expr *, 2 * count), **below = above + count;
    for (int i = 0; i < 2 * count; i++)
        above[i] = shape_beside(pool, system->state.items[i % count].flow, s, i < count ? 1 : -1);
    const expr *drift = expr_diff(pool, s, system->time);
    const expr *down = expr_add(pool, drift, system_derive_along(system, s, above));
    const expr *up = expr_add(pool, drift, system_derive_along(system, s, below));
    *holds = ALL_OF(pool, expr_truth(pool, !system->records.count && !system->frictions.count),
                    is_zero(pool, s), shape_smoothness(pool, &s, 1, HAS_MOTION),
                    shape_smoothness(pool, above, 2 * count, HAS_MOTION), is_negative(pool, down),
                    is_positive(pool, up));
    const expr *share = expr_div(pool, up, expr_sub(pool, up, down));
    for (int i = 0; i < count; i++)
        below[i] = expr_add(pool, below[i], expr_mul(pool, share, expr_sub(pool, above[i], below[i])));
    return system_with_flow(system, below);
}

const hybrid_system *sliding_throughout(prover *work, const expr *set)
{
    const expr_list edges = flow_edges(work, true);
    LIST_EACH (const expr *, edge, edges) {
        const expr *holds;
        const hybrid_system *sliding = sliding_along(work, *edge, &holds);
        if (prover_shows(work, set, holds))
            return sliding;
    }
    return NULL;
}

/* Where the claim fails if the motion follows this system's flow. */
static const expr *fails_under(prover *work, const claim *stated, const hybrid_system *sliding)
{
    expr_pool *pool = work->pool;
    const expr *fails = stated->open.value
                            ? expr_and(pool, stated->open.defined, expr_not(pool, stated->open.value))
                            : expr_truth(pool, false);
    const expr_list marks = kinks_readings(work, fails);
    LIST_EACH (const expr *, mark, marks) {
        const flow_reading read = reading_of(work, *mark);
        fails = expr_substitute(pool, fails, &read.unknown,
                                (const expr *[]){system_rate(sliding, read.function)}, 1);
    }
    LIST_EACH (const term, each, stated->terms)
        if (claim_is_of_integrals(stated))
            fails = expr_or(pool, fails,
                            expr_and(pool, shape_smoothness(pool, &each->formula.value, 1, HAS_MOTION),
                                     is_nonzero(pool, system_rate(sliding, each->formula.value))));
    return fails->content & HAS_AUXILIARY ? expr_truth(pool, false) : fails;
}

witness *sliding_counterexample(prover *work, const claim *stated, const expr *domain)
{
    const expr_list edges = kinks_readings(work, domain).count ? (expr_list){0} : flow_edges(work, true);
    witness *at = NULL;
    for (int i = 0; i < edges.count && !at; i++) {
        const expr *holds, *fails = fails_under(work, stated, sliding_along(work, edges.items[i], &holds));
        at = prover_point(work, kinks_avoided(work, ALL_OF(work->pool, domain, holds, fails)), 0);
    }
    return at;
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
        if (!edge || is_missed(work, domain, edge))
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
