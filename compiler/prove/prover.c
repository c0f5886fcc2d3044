/* Builds the conditions that the claims are about, and remembers the judge's answers. A condition is brought
 * to a standard order of its conjuncts, so that claims which mean the same domain share one, with its points,
 * its normal forms and its verdicts. */
#include "prove/prover.h"

#include "algebra/algebra.h"
#include "prove/shape.h"

typedef struct domain_record {
    domain *where;
    expr_map verdicts; /* of judgement, by expression or pair */
    expr_map simplified;
} domain_record;

expr_list prover_velocities(const prover *work)
{
    expr_list velocities = {0};
    LIST_EACH (const variable, each, work->system->state)
        if (each->kind == VARIABLE_VELOCITY || each->kind == VARIABLE_ANGULAR_VELOCITY)
            LIST_PUSH(work->memory, velocities, each->symbol);
    return velocities;
}

/* ---- Conditions ---- */

static const expr *all_vanish(expr_pool *pool, term_list terms)
{
    const expr *all = expr_truth(pool, true);
    LIST_EACH (const term, each, terms)
        all = expr_and(pool, all, expr_and(pool, each->formula.defined, is_zero(pool, each->formula.value)));
    return all;
}

const expr *prover_assumed(const prover *work)
{
    const expr *all = expr_truth(work->pool, true);
    LIST_EACH (const term, each, work->system->assumptions)
        all = expr_and(work->pool, all, expr_and(work->pool, each->formula.defined, each->formula.value));
    return all;
}

const expr *prover_constrained(const prover *work)
{
    return all_vanish(work->pool, work->system->invariants);
}

const expr *prover_allowed_but_for(const prover *work, const surface *exempt)
{
    expr_pool *pool = work->pool;
    const expr *all = expr_and(pool, prover_assumed(work), prover_constrained(work));
    LIST_EACH (const surface, wall, work->system->surfaces)
        if (wall->is_wall && wall != exempt)
            all = expr_and(pool, expr_and(pool, all, wall->level.defined),
                           is_nonnegative(pool, wall->level.value));
    return all;
}

const expr *prover_differentiable(const prover *work, formula f)
{
    return expr_and(work->pool, f.defined, shape_off_kinks(work->pool, f.value));
}

const expr *prover_flow_is_smooth(const prover *work)
{
    return work->system->form == FORM_VECTOR_FIELD
               ? expr_truth(work->pool, true)
               : shape_off_kinks(work->pool, work->system->generator.formula.value);
}

const expr *prover_surface_equations(const prover *work, const surface *on)
{
    expr_pool *pool = work->pool;
    const expr *level = expr_and(pool, on->level.defined, is_zero(pool, on->level.value));
    return expr_and(pool, level, all_vanish(pool, on->given));
}

const expr *prover_on_surface(const prover *work, const surface *on)
{
    return expr_and(work->pool, prover_allowed_but_for(work, on), prover_surface_equations(work, on));
}

/* ---- Domains ---- */

prover prover_start(const hybrid_system *system)
{
    prover work = {.system = system, .pool = system->pool, .memory = system->memory};
    work.allowed = prover_allowed_but_for(&work, NULL);
    work.pairing = is_positive(work.pool, expr_new_symbol(work.pool, "pair", HAS_AUXILIARY));
    const variable *state = system->state.items;
    LIST_EACH (const bracket_entry, entry, system->bracket)
        LIST_PUSH(work.memory, work.bracket,
                  (bracket_pair){state[entry->row].symbol, state[entry->column].symbol, entry->value});
    return work;
}

void prover_finish(prover *work)
{
    for (int i = 0; i < work->owned.count; i++) {
        domain_destroy(work->owned.items[i]->where);
        expr_map_clear(&work->owned.items[i]->verdicts);
        expr_map_clear(&work->owned.items[i]->simplified);
    }
    expr_map_clear(&work->records);
}

static domain_record *create_record(prover *work, const expr *condition)
{
    domain_record *record = ARENA_NEW(work->memory, domain_record, 1);
    record->where = domain_create(work->pool, condition);
    LIST_EACH (const parameter, each, work->system->parameters)
        if (each->default_value.value)
            domain_prefer(record->where, each->symbol, each->default_value.value);
    LIST_EACH (const assignment, each, work->system->start)
        domain_prefer(record->where, work->system->state.items[each->variable].symbol, each->formula.value);
    LIST_PUSH(work->memory, work->owned, record);
    expr_map_put(&work->records, condition, record);
    return record;
}

static domain_record *record_of(prover *work, const expr *condition)
{
    domain_record *record = expr_map_get(&work->records, condition);
    if (record)
        return record;
    expr_list conjuncts = expr_conjuncts(work->memory, condition);
    expr_sort_by_age(conjuncts.items, conjuncts.count);
    const expr *standard = all_of(work->pool, conjuncts);
    record = expr_map_get(&work->records, standard);
    if (!record)
        record = create_record(work, standard);
    expr_map_put(&work->records, condition, record);
    return record;
}

domain *prover_domain(prover *work, const expr *condition)
{
    return record_of(work, condition)->where;
}

point *prover_point(prover *work, const expr *condition, int index)
{
    return index < PROVER_POINTS ? domain_point(prover_domain(work, condition), index) : NULL;
}

bool prover_is_empty(prover *work, const expr *condition)
{
    return judge_is_empty(prover_domain(work, condition));
}

/* ---- Questions ---- */

static const judgement *remember(prover *work, domain_record *record, const expr *key, judgement answer)
{
    if (answer.verdict == VERDICT_UNDECIDED && judge_is_empty(record->where))
        answer.verdict = VERDICT_PROVED;
    const judgement *kept = arena_copy(work->memory, &answer, 1, sizeof answer);
    expr_map_put(&record->verdicts, key, kept);
    return kept;
}

bool prover_shows_zero(prover *work, const expr *condition, const expr *f)
{
    if (expr_is_zero(f))
        return true;
    domain_record *record = record_of(work, condition);
    const judgement *known = expr_map_get(&record->verdicts, f);
    if (known)
        return known->verdict == VERDICT_PROVED;
    if (!judge_proves_zero(record->where, f))
        return judge_is_empty(record->where);
    remember(work, record, f, (judgement){.verdict = VERDICT_PROVED});
    return true;
}

/* No witness is wanted here, so it is enough to ask whether the opposite can happen. */
bool prover_shows(prover *work, const expr *condition, const expr *consequence)
{
    const expr_list parts = expr_conjuncts(work->memory, consequence);
    for (int i = 0; i < parts.count; i++) {
        const expr *part = parts.items[i], *breach = expr_not(work->pool, part);
        if (part->kind == EXPR_EQUAL ? !prover_shows_zero(work, condition, comparison_gap(work->pool, part))
                                     : !prover_is_empty(work, expr_and(work->pool, condition, breach)))
            return false;
    }
    return true;
}

const expr *prover_off_kinks(prover *work, const expr *condition, const expr *smooth)
{
    const expr *both = expr_and(work->pool, condition, smooth);
    return both != condition && prover_is_empty(work, both) ? condition : both;
}

const expr *prover_simplified(prover *work, const expr *condition, const expr *f)
{
    domain_record *record = record_of(work, condition);
    if (!expr_map_get(&record->simplified, f))
        expr_map_put(&record->simplified, f,
                     algebra_simplify(work->pool, domain_condition(record->where), f));
    return expr_map_get(&record->simplified, f);
}

static outcome outcome_of(const prover *work, const judgement *answer, const expr *condition,
                          const char *subject)
{
    if (answer->verdict == VERDICT_PROVED)
        return OUTCOME_PROVED;
    if (answer->verdict == VERDICT_UNDECIDED)
        return outcome_undecided(work, "%s is not shown to be 0: %s", subject, answer->reason);
    outcome result = outcome_refuted(work, answer->witness, "%s is not 0", subject);
    result.condition = condition;
    result.subject = subject;
    return result;
}

outcome prover_zero(prover *work, const expr *condition, const expr *f, const char *subject)
{
    if (expr_is_zero(f))
        return OUTCOME_PROVED;
    domain_record *record = record_of(work, condition);
    const judgement *known = expr_map_get(&record->verdicts, f);
    if (!known)
        known = remember(work, record, f, judge_zero(record->where, f));
    outcome result = outcome_of(work, known, condition, subject);
    result.residual = f;
    return result;
}

static outcome bracket_vanishes(prover *work, const expr *condition, const expr *f, const expr *g,
                                const char *subject)
{
    if (f == g)
        return OUTCOME_PROVED;
    domain_record *record = record_of(work, condition);
    const expr *key = expr_if(work->pool, work->pairing, f->id < g->id ? f : g, f->id < g->id ? g : f);
    const judgement *known = expr_map_get(&record->verdicts, key);
    if (!known)
        known = remember(work, record, key,
                         judge_bracket(record->where, f, g, work->bracket.items, work->bracket.count));
    outcome result = outcome_of(work, known, condition, subject);
    if (result.verdict == VERDICT_REFUTED)
        result.residual = system_bracket(work->system, f, g);
    return result;
}

outcome prover_commute(prover *work, const expr *condition, const term *f, const term *g)
{
    expr_pool *pool = work->pool;
    const expr *smooth =
        expr_and(pool, shape_off_kinks(pool, f->formula.value), shape_off_kinks(pool, g->formula.value));
    condition = expr_and(pool, expr_and(pool, condition, f->formula.defined), g->formula.defined);
    const outcome found =
        bracket_vanishes(work, prover_off_kinks(work, condition, smooth), f->formula.value, g->formula.value,
                         arena_printf(work->memory, "{%s, %s}", f->name, g->name));
    return outcome_off_kinks(work, found, smooth);
}

static bool is_hamiltonian(const hybrid_system *system)
{
    LIST_EACH (const variable, each, system->state)
        if (each->force)
            return false;
    return system->form == FORM_CANONICAL || system->form == FORM_POISSON;
}

static outcome rate_vanishes(prover *work, const expr *condition, const term *f)
{
    const hybrid_system *system = work->system;
    const expr *value = f->formula.value;
    const char *subject = arena_printf(work->memory, "rate(%s)", f->name);
    if (is_hamiltonian(system) && !(value->content & HAS_TIME))
        return bracket_vanishes(work, condition, value, system->generator.formula.value, subject);
    const expr *rate = system_rate(system, value);
    if (system->constraints.count > 0 && prover_shows_power_balance(work, rate))
        return OUTCOME_PROVED;
    return prover_zero(work, condition, rate, subject);
}

outcome prover_conserved(prover *work, const expr *condition, const term *f)
{
    expr_pool *pool = work->pool;
    const expr *smooth = expr_and(pool, shape_off_kinks(pool, f->formula.value), prover_flow_is_smooth(work));
    condition = expr_and(pool, expr_and(pool, condition, work->system->flow_defined), f->formula.defined);
    return outcome_off_kinks(work, rate_vanishes(work, prover_off_kinks(work, condition, smooth), f), smooth);
}

/* ---- Outcomes ---- */

outcome outcome_undecided(const prover *work, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *reason = arena_vprintf(work->memory, format, arguments);
    va_end(arguments);
    return (outcome){.verdict = VERDICT_UNDECIDED, .reason = reason};
}

outcome outcome_refuted(const prover *work, point *witness, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *reason = arena_vprintf(work->memory, format, arguments);
    va_end(arguments);
    return (outcome){.verdict = VERDICT_REFUTED, .reason = reason, .witness = witness};
}

outcome outcome_off_kinks(const prover *work, outcome found, const expr *smooth)
{
    if (found.verdict != VERDICT_REFUTED || point_satisfies(found.witness, smooth))
        return found;
    return outcome_undecided(work, "%s on a kink, where the derivatives may have no value", found.reason);
}

bool outcome_require(outcome *whole, outcome part)
{
    if (whole->verdict == VERDICT_PROVED ||
        (whole->verdict == VERDICT_UNDECIDED && part.verdict == VERDICT_REFUTED))
        *whole = part;
    return whole->verdict != VERDICT_REFUTED;
}
