/* Takes each kind of claim apart into the things that must hold. A claim is refuted by the first part that
 * is refuted, and proved if every part is. */
#include "prove/obligations/claims.h"

#include "expr/calculus.h"
#include "prove/obligations/firing.h"
#include "prove/obligations/invariance.h"
#include "prove/obligations/kinks.h"
#include "prove/obligations/shape.h"
#include "prove/obligations/sliding.h"

/* The values of a list are compared only where all of them are defined. */
static const expr *narrowed_by_terms(const prover *work, const expr *when, term_list terms)
{
    LIST_EACH (const term, each, terms)
        when = expr_and(work->pool, when, each->formula.defined);
    return when;
}

/* With the marks of the kinks that its derivatives pass. */
static const expr *written_domain(const prover *work, const claim *stated)
{
    return narrowed_by_terms(work, expr_and(work->pool, stated->when.defined, stated->when.value),
                             stated->terms);
}

static bool needs_flow(const claim *stated)
{
    return stated->kind != CLAIM_IDENTITY && stated->kind != CLAIM_INVOLUTION &&
           stated->kind != CLAIM_INDEPENDENT;
}

static const expr *model_domain(prover *work, const claim *stated)
{
    if (stated->surface >= 0)
        return firing_of(work, &work->system->surfaces.items[stated->surface])->impacts.outer;
    const expr *domain = work->allowed;
    if (stated->kind == CLAIM_INVOLUTION || stated->kind == CLAIM_INTEGRABLE)
        domain = expr_and(work->pool, domain, system_legendre_domain(work->system));
    return needs_flow(stated) ? expr_and(work->pool, domain, work->system->flow_defined) : domain;
}

/* A condition on a rate says nothing where the formula for that rate fails. */
static const expr *without_rates(prover *work, formula condition)
{
    return kinks_readings(work, condition.defined).count
               ? work->system->flow_defined
               : kinks_ignored(work, expr_and(work->pool, condition.defined, condition.value));
}

const expr *claim_domain(prover *work, const claim *stated)
{
    const expr *domain = model_domain(work, stated), *yes = expr_truth(work->pool, true);
    /* The claim's own conditions hold those of the map, which count only if its formulas are the map. */
    if (stated->surface >= 0 &&
        !firing_of(work, &work->system->surfaces.items[stated->surface])->is_map_known)
        return domain;
    LIST_EACH (const term, each, stated->terms)
        domain = expr_and(work->pool, domain, without_rates(work, (formula){yes, each->formula.defined}));
    return expr_and(work->pool, domain, without_rates(work, stated->when));
}

static outcome identity(prover *work, estimate where, const claim *stated)
{
    expr_pool *pool = work->pool;
    const term *sides = stated->terms.items;
    const surface *on = stated->surface < 0 ? NULL : &work->system->surfaces.items[stated->surface];
    const expr *difference = expr_sub(pool, sides[0].formula.value, sides[1].formula.value);
    const char *subject =
        expr_is_zero(sides[1].formula.value) ? sides[0].name : "the left side less the right";
    if (on && sliding_map_jumps(work, claim_domain(work, stated), on->map, difference))
        return outcome_undecided(work, "the claim may read a jump of the flow at the impact");
    if (on && stated->relation == EXPR_EQUAL)
        return firing_zero(work, on, where, difference, subject);
    const estimate model = on ? firing_of(work, on)->impacts : (estimate){work->allowed, work->allowed};
    where = (estimate){expr_and(pool, model.inner, where.inner), expr_and(pool, model.outer, where.outer)};
    const expr *zero = expr_integer(pool, 0);
    outcome found =
        stated->relation == EXPR_EQUAL
            ? prover_zero(work, where, difference, subject)
            : prover_inequality(work, where, expr_compare(pool, stated->relation, difference, zero));
    if (on)
        outcome_require(&found, firing_map_known(work, on));
    return on || difference->content & HAS_SOLUTION ? firing_confirmed(work, found) : found;
}

static bool is_hamiltonian(const hybrid_system *system)
{
    LIST_EACH (const variable, each, system->state)
        if (each->force)
            return false;
    return (system->form == FORM_CANONICAL || system->form == FORM_POISSON) &&
           !system_has_friction_statement(system);
}

static outcome rate_vanishes(prover *work, const expr *condition, const term *f)
{
    const hybrid_system *system = work->system;
    const expr *value = f->formula.value;
    const char *subject = arena_printf(work->memory, "rate(%s)", f->name);
    condition = ALL_OF(work->pool, condition, system->flow_defined, f->formula.defined);
    const estimate where = kinks_of(work, condition, &value, 1);
    outcome found =
        is_hamiltonian(system) && !(value->content & HAS_TIME)
            ? prover_bracket_zero(work, where, value, system->generator.formula.value, subject)
            : firing_confirmed(work, prover_zero(work, where, system_rate(system, value), subject));
    return found.verdict == VERDICT_PROVED ? sliding_kept_on_roots(work, condition, value, NULL) : found;
}

static outcome bracket_vanishes(prover *work, const expr *condition, const term *f, const term *g)
{
    const hybrid_system *system = work->system;
    const expr *first = f->formula.value, *second = g->formula.value;
    const char *subject = arena_printf(work->memory, "{%s, %s}", f->name, g->name);
    condition = expr_and(work->pool, expr_and(work->pool, condition, f->formula.defined), g->formula.defined);
    condition = expr_and(work->pool, condition, system_legendre_domain(system));
    const estimate where = kinks_of(work, condition, (const expr *[]){first, second}, 2);
    if (system->form != FORM_LAGRANGIAN)
        return prover_bracket_zero(work, where, first, second, subject);
    const outcome found = prover_zero(work, where, system_bracket(system, first, second), subject);
    return claim_bracket_confirmed(work, where.outer, firing_confirmed(work, found));
}

static outcome conserved(prover *work, const expr *when, term_list terms)
{
    outcome whole = OUTCOME_PROVED;
    LIST_EACH (const term, each, terms)
        if (!outcome_require(&whole, rate_vanishes(work, expr_and(work->pool, work->allowed, when), each)))
            break;
    return whole;
}

static outcome in_involution(prover *work, const expr *when, term_list terms)
{
    const expr *condition = expr_and(work->pool, work->allowed, when);
    outcome whole = OUTCOME_PROVED;
    for (int j = 1; j < terms.count; j++)
        for (int i = 0; i < j && whole.verdict != VERDICT_REFUTED; i++)
            outcome_require(&whole, bracket_vanishes(work, condition, &terms.items[i], &terms.items[j]));
    return whole;
}

outcome claim_preserved(prover *work, const expr *when, const surface *on, const term *f)
{
    const expr *after = NULL;
    outcome whole = firing_value_after(work, on, f, &when, &after);
    const char *subject = arena_printf(work->memory, "the change of %s on %s", f->name, on->name);
    if (whole.verdict != VERDICT_REFUTED)
        outcome_require(&whole, firing_zero(work, on, (estimate){when, when},
                                            expr_sub(work->pool, after, f->formula.value), subject));
    return whole;
}

/* `kind` is CLAIM_HYBRID, CLAIM_GENERALIZED or CLAIM_JOINT. */
static outcome conserved_and_respected(prover *work, claim_kind kind, const expr *when, term_list terms)
{
    outcome whole = conserved(work, when, terms);
    LIST_EACH (const surface, on, work->system->surfaces)
        LIST_EACH (term, each, terms) {
            const term_list before = kind == CLAIM_JOINT ? terms : (term_list){each, 1, 0};
            const expr *after;
            if (on->has_map && whole.verdict != VERDICT_REFUTED)
                outcome_require(&whole, kind == CLAIM_HYBRID
                                            ? claim_preserved(work, when, on, each)
                                            : claim_transition(work, when, on, each, before, &after));
        }
    return whole;
}

static outcome free_of_time(prover *work, const expr *condition, term_list terms)
{
    outcome whole = OUTCOME_PROVED;
    LIST_EACH (const term, each, terms) {
        const expr *value = each->formula.value, *time = work->system->time;
        if (!(value->content & HAS_TIME))
            continue;
        const estimate where = kinks_of(work, condition, &value, 1);
        if (!outcome_require(&whole, prover_zero(work, where, expr_diff(work->pool, value, time),
                                                 arena_printf(work->memory, "diff(%s, t)", each->name))))
            break;
        if (shape_jump_edges(work->pool, value, HAS_TIME, false).count)
            outcome_require(&whole, outcome_undecided(work, "%s may jump in time", each->name));
    }
    return whole;
}

static outcome integrable(prover *work, const expr *when, term_list terms)
{
    when = narrowed_by_terms(work, when, terms);
    const expr *condition = expr_and(work->pool, work->allowed, when);
    outcome whole = free_of_time(work, condition, terms);
    if (outcome_require(&whole, invariance_of_domain(work, when)) &&
        outcome_require(&whole, claim_jacobi(work, when)) &&
        outcome_require(&whole, claim_liouville_count(work, condition, terms.count)) &&
        outcome_require(&whole, conserved(work, when, terms)) &&
        outcome_require(&whole, in_involution(work, when, terms)) &&
        outcome_require(&whole, claim_independent(work, when, terms)))
        outcome_require(&whole, conserved_and_respected(work, CLAIM_JOINT, when, terms));
    return claim_bracket_confirmed(work, condition, whole);
}

static outcome judge_on(prover *work, const claim *stated, const expr *when)
{
    switch (stated->kind) {
    case CLAIM_INTEGRAL:
        return conserved(work, when, stated->terms);
    case CLAIM_INVOLUTION:
        return in_involution(work, when, stated->terms);
    case CLAIM_INDEPENDENT:
        return claim_independent(work, when, stated->terms);
    case CLAIM_INTEGRABLE:
        return integrable(work, when, stated->terms);
    case CLAIM_SYMMETRY:
        return claim_symmetry(work, when, &work->system->symmetries.items[stated->symmetry], true);
    case CLAIM_INVARIANT:
        return invariance_of_terms(work, when, stated->terms);
    case CLAIM_JACOBI:
        return claim_jacobi(work, when);
    default:
        return conserved_and_respected(work, stated->kind, when, stated->terms);
    }
}

static bool lies_on_kinks(prover *work, const claim *stated)
{
    const bool is_of_terms = stated->kind != CLAIM_IDENTITY && stated->kind != CLAIM_INDEPENDENT;
    const bool is_dirac = stated->kind == CLAIM_INVOLUTION && work->system->form == FORM_LAGRANGIAN;
    expr_list differentiated = needs_flow(stated) || is_dirac ? kinks_generators(work) : (expr_list){0};
    for (int i = 0; is_of_terms && i < stated->terms.count; i++)
        LIST_PUSH(work->memory, differentiated, stated->terms.items[i].formula.value);
    return kinks_hold_domain(work,
                             expr_and(work->pool, model_domain(work, stated), written_domain(work, stated)),
                             differentiated.items, differentiated.count);
}

/* The other lemmas take their functions for functions of the state. */
static bool reads_friction(const prover *work, const claim *stated)
{
    bool reads = system_reads_friction(work->system, stated->when.value);
    LIST_EACH (const term, each, stated->terms)
        reads = reads || system_reads_friction(work->system, each->formula.value);
    return reads || system_reads_friction(work->system, written_domain(work, stated));
}

/* A bracket that constraints enter holds a solution. It is confirmed only in the state before an impact. */
static outcome written_brackets_confirmed(prover *work, const claim *stated, outcome found)
{
    unsigned content = stated->when.value->content;
    LIST_EACH (const term, each, stated->terms)
        content |= each->formula.value->content;
    if (!work->system->writes_brackets || work->system->constraints.count < 2 || !(content & HAS_SOLUTION))
        return found;
    const bool reads_maps = stated->surface >= 0 || (needs_flow(stated) && stated->kind != CLAIM_INTEGRAL);
    return reads_maps && prover_maps_change(work, work->configuration, NULL)
               ? outcome_undecided(work, "the constraints are not shown to be regular after each impact")
               : claim_bracket_confirmed(work, claim_domain(work, stated), found);
}

/* Of the terms, if the claim is about their values after impacts; and of a domain that must be invariant. */
static bool are_known_at_impacts(prover *work, const claim *stated)
{
    if (stated->kind == CLAIM_INTEGRAL || (stated->kind != CLAIM_INVARIANT && !claim_is_of_integrals(stated)))
        return true;
    const expr *when = without_rates(work, stated->when);
    LIST_EACH (const surface, on, work->system->surfaces)
        LIST_EACH (const term, each, stated->terms) {
            formula f = each->formula;
            if (stated->kind == CLAIM_INTEGRABLE)
                f.defined = expr_and(work->pool, f.defined, stated->when.defined);
            if (!firing_keeps_derivatives(work, on, when, f))
                return false;
        }
    return true;
}

static outcome refuted_in_sliding(prover *work, const claim *stated, outcome otherwise)
{
    const expr *written = stated->open.value ? expr_and(work->pool, stated->when.defined, stated->when.value)
                                             : written_domain(work, stated);
    witness *at =
        sliding_counterexample(work, stated, expr_and(work->pool, model_domain(work, stated), written));
    return at ? firing_confirmed(work,
                                 outcome_refuted(work, at, "it fails while the motion slides along a switch"))
              : otherwise;
}

outcome claim_judge_at_once(prover *work, const claim *stated)
{
    if (stated->kind != CLAIM_IDENTITY && reads_friction(work, stated))
        return outcome_undecided(work, "only an equation or an inequality may read a force of friction");
    if (work->doubt)
        return outcome_undecided(work, "%s", work->doubt);
    if (!are_known_at_impacts(work, stated))
        return outcome_undecided(work, "a derivative is not known on both sides of each impact");
    const expr *marked = written_domain(work, stated), *written = kinks_ignored(work, marked);
    estimate where = marked == written ? (estimate){marked, marked}
                                       : kinks_of(work, expr_and(work->pool, work->assumed, marked), NULL, 0);
    const estimate domain = {expr_and(work->pool, model_domain(work, stated), written),
                             claim_domain(work, stated)};
    const bool rates_hold = sliding_rates_hold(work, stated, marked, domain, &where.inner);
    claim plain = *stated;
    plain.terms.items =
        arena_copy(work->memory, stated->terms.items, (size_t)stated->terms.count, sizeof(term));
    LIST_EACH (term, each, plain.terms)
        each->formula.defined = kinks_ignored(work, each->formula.defined);
    /* A kink that is thin among the states may hold a whole surface, so a claim about motions keeps it. */
    outcome found = stated->kind == CLAIM_IDENTITY
                        ? identity(work, where, stated)
                        : judge_on(work, &plain, needs_flow(stated) ? written : where.outer);
    if (found.witness && !witness_satisfies(found.witness, expr_and(work->pool, work->assumed, where.inner)))
        found = outcome_undecided(work, "%s at a point that may lie on a kink, or outside the domain",
                                  found.reason);
    found = written_brackets_confirmed(work, stated, found);
    if (found.verdict == VERDICT_PROVED && lies_on_kinks(work, stated))
        found = outcome_undecided(work, "the whole domain lies on a kink, where derivatives are not known");
    if (found.verdict == VERDICT_PROVED && !rates_hold)
        found = outcome_undecided(work, "a rate is not known where the flow jumps, or on the edge of a root");
    if (needs_flow(stated) && stated->kind != CLAIM_JACOBI)
        found = sliding_covered(work, stated, domain.inner, found);
    if (found.verdict == VERDICT_UNDECIDED && (stated->open.value || claim_is_of_integrals(stated)))
        found = refuted_in_sliding(work, stated, found);
    return expr_pool_limit(work->pool) ? outcome_undecided(work, "%s", expr_pool_limit(work->pool)) : found;
}
