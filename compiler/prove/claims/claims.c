/* Takes each kind of claim apart into the things that must hold. A claim is refuted by the first part that
 * is refuted, and proved if every part is. */
#include "prove/claims/claims.h"

#include "expr/calculus.h"
#include "prove/firing.h"
#include "prove/shape.h"

static const expr *condition_of(const prover *work, formula when)
{
    return expr_and(work->pool, when.defined, when.value);
}

/* The values of a list are compared only where all of them are defined. */
static const expr *narrowed_by_terms(const prover *work, const expr *when, term_list terms)
{
    LIST_EACH (const term, each, terms)
        when = expr_and(work->pool, when, each->formula.defined);
    return when;
}

const expr *claim_domain(prover *work, const claim *stated)
{
    const expr *where = stated->surface < 0
                            ? work->allowed
                            : firing_impacts(work, &work->system->surfaces.items[stated->surface]).possible;
    if (stated->kind != CLAIM_IDENTITY && stated->kind != CLAIM_INVOLUTION &&
        stated->kind != CLAIM_INDEPENDENT)
        where = expr_and(work->pool, where, work->system->flow_defined);
    return narrowed_by_terms(work, expr_and(work->pool, where, condition_of(work, stated->when)),
                             stated->terms);
}

static outcome sides_agree(prover *work, const expr *when, const claim *stated)
{
    const term *sides = stated->terms.items;
    const expr *difference = expr_sub(work->pool, sides[0].formula.value, sides[1].formula.value);
    const char *subject =
        expr_is_zero(sides[1].formula.value) ? sides[0].name : "the left side less the right";
    if (stated->surface >= 0)
        return firing_zero(work, &work->system->surfaces.items[stated->surface], when, difference, subject);
    return prover_zero(work, expr_and(work->pool, work->allowed, when), difference, subject);
}

/* A side that jumps on a kink of H or L may be a rate, which has no value there. */
static outcome identity(prover *work, const expr *when, const claim *stated)
{
    const outcome found = sides_agree(work, when, stated);
    if (found.verdict != VERDICT_REFUTED || !shape_jump(work->pool, found.residual, HAS_STATE))
        return found;
    const expr *smooth = prover_flow_is_smooth(work);
    const outcome off_kinks = sides_agree(work, expr_and(work->pool, when, smooth), stated);
    return off_kinks.verdict == VERDICT_REFUTED ? off_kinks : outcome_off_kinks(work, found, smooth);
}

static outcome conserved(prover *work, const expr *when, term_list terms)
{
    outcome whole = OUTCOME_PROVED;
    LIST_EACH (const term, each, terms)
        if (!outcome_require(&whole, prover_conserved(work, expr_and(work->pool, work->allowed, when), each)))
            break;
    return whole;
}

static outcome in_involution(prover *work, const expr *when, term_list terms)
{
    const expr *condition = expr_and(work->pool, work->allowed, when);
    outcome whole = OUTCOME_PROVED;
    for (int j = 1; j < terms.count; j++)
        for (int i = 0; i < j; i++)
            if (!outcome_require(&whole, prover_commute(work, condition, &terms.items[i], &terms.items[j])))
                return whole;
    return whole;
}

outcome claim_preserved(prover *work, const expr *when, const surface *on, const term *f)
{
    expr_pool *pool = work->pool;
    const formula after = system_after(work->system, on, f->formula);
    const expr *defined = expr_and(pool, f->formula.defined, after.defined);
    return firing_zero(work, on, expr_and(pool, when, defined), expr_sub(pool, after.value, f->formula.value),
                       arena_printf(work->memory, "the change of %s on %s", f->name, on->name));
}

static outcome respected(prover *work, claim_kind kind, const expr *when, const surface *on, term *f,
                         term_list all)
{
    const expr *after;
    if (kind == CLAIM_HYBRID)
        return claim_preserved(work, when, on, f);
    return claim_transition(work, when, on, f, kind == CLAIM_JOINT ? all : (term_list){f, 1, 0}, &after);
}

/* `kind` is CLAIM_HYBRID, CLAIM_GENERALIZED or CLAIM_JOINT. */
static outcome conserved_and_respected(prover *work, claim_kind kind, const expr *when, term_list terms)
{
    outcome whole = conserved(work, when, terms);
    LIST_EACH (const surface, on, work->system->surfaces)
        LIST_EACH (term, each, terms)
            if (on->has_map && whole.verdict != VERDICT_REFUTED)
                outcome_require(&whole, respected(work, kind, when, on, each, terms));
    return whole;
}

static outcome free_of_time(prover *work, const expr *condition, term_list terms)
{
    outcome whole = OUTCOME_PROVED;
    LIST_EACH (const term, each, terms) {
        const expr *value = each->formula.value, *time = work->system->time;
        if (!(value->content & HAS_TIME))
            continue;
        const expr *where = expr_and(work->pool, condition, prover_differentiable(work, each->formula));
        if (!outcome_require(&whole, prover_zero(work, where, expr_diff(work->pool, value, time),
                                                 arena_printf(work->memory, "diff(%s, t)", each->name))))
            break;
        if (shape_jump(work->pool, value, HAS_TIME))
            outcome_require(&whole, outcome_undecided(work, "%s may jump in time", each->name));
    }
    return whole;
}

outcome claim_integrable(prover *work, const expr *when, term_list terms)
{
    when = narrowed_by_terms(work, when, terms);
    const expr *condition = expr_and(work->pool, work->allowed, when);
    outcome whole = free_of_time(work, condition, terms);
    if (whole.verdict != VERDICT_REFUTED && outcome_require(&whole, claim_jacobi(work, when)) &&
        outcome_require(&whole, claim_liouville_count(work, condition, terms.count)) &&
        outcome_require(&whole, conserved(work, when, terms)) &&
        outcome_require(&whole, in_involution(work, when, terms)) &&
        outcome_require(&whole, claim_independent(work, when, terms)))
        outcome_require(&whole, conserved_and_respected(work, CLAIM_JOINT, when, terms));
    return whole;
}

outcome claim_judge(prover *work, const claim *stated)
{
    const expr *when = narrowed_by_terms(work, condition_of(work, stated->when), stated->terms);
    switch (stated->kind) {
    case CLAIM_INTEGRAL:
        return conserved(work, when, stated->terms);
    case CLAIM_INVOLUTION:
        return in_involution(work, when, stated->terms);
    case CLAIM_INDEPENDENT:
        return claim_independent(work, when, stated->terms);
    case CLAIM_INTEGRABLE:
        return claim_integrable(work, when, stated->terms);
    case CLAIM_IDENTITY:
        return identity(work, when, stated);
    case CLAIM_SYMMETRY:
        return claim_symmetry(work, when, &work->system->symmetries.items[stated->symmetry]);
    case CLAIM_JACOBI:
        return claim_jacobi(work, when);
    default:
        return conserved_and_respected(work, stated->kind, when, stated->terms);
    }
}
