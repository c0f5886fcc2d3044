/* How far a statement of the report reaches: for which parameters, at which states, and for how long. No
 * verdict rests on these lemmas, but the kernel proves their conditions too. */
#include "prove/report/scope.h"

#include "prove/obligations/claims.h"
#include "prove/obligations/firing.h"
#include "prove/obligations/generic.h"
#include "prove/obligations/kinks.h"
#include "prove/obligations/shape.h"
#include "prove/obligations/variety.h"
#include "prove/report/entries.h"

enum { LARGEST_MINOR_IN_PARAMETERS = 3 }; /* a larger one is dear, and seldom has one sign */

const char *scope_of_generic(const prover *work, unsigned content)
{
    const char *values = !(content & HAS_DISCRETE) ? "parameters"
                         : content & HAS_PARAMETER ? "parameters and discrete variables"
                                                   : "discrete variables";
    const char *states = content & HAS_MOTION ? "almost everywhere" : "";
    if (content & (HAS_PARAMETER | HAS_DISCRETE))
        states = arena_printf(work->memory, "%s%sfor almost all values of the %s", states,
                              *states ? ", " : "", values);
    if (content & HAS_FUNCTION)
        states = arena_printf(work->memory, "%s%sfor almost all functions", states, *states ? ", " : "");
    return *states ? states : NULL;
}

int scope_bracket_rank(prover *work)
{
    const matrix bracket = matrix_of_bracket(work);
    const expr_list cases = variety_cases(work, work->allowed);
    if (cases.count != 1)
        return -1;
    const local_rank found = claim_rank_nearby(work, cases.items[0], &bracket, bracket.rows + 1);
    /* Minors that vanish around a point vanish everywhere if they are meromorphic. */
    const expr_list nodes = expr_nodes(work->memory, bracket.entries.items, bracket.entries.count);
    for (int i = 0; found.rank < bracket.rows - 1 && i < nodes.count; i++)
        if (!shape_is_meromorphic(nodes.items[i]))
            return -1;
    const bool is_proved =
        found.is_exact && generic_rank(work, cases.items[0], &bracket, found.rank).verdict == VERDICT_PROVED;
    return is_proved ? found.rank : -1;
}

/* Lemma. Functions that are meromorphic in the state are independent almost everywhere on an open domain, for
 * every allowed value of the parameters, if one minor at one state is 0 for none of these values. */
static bool are_always_independent(prover *work, const expr *condition, term_list terms)
{
    enum { MOST_STATES = 2 };
    expr_pool *pool = work->pool;
    expr_list values = {0};
    LIST_EACH (const term, each, terms)
        LIST_PUSH(work->memory, values, each->formula.value);
    const expr_list symbols = expr_symbols(work->memory, values.items, values.count, HAS_STATE);
    const expr *fixed = shape_without(pool, condition, HAS_MOTION);
    const expr_list conjuncts = expr_conjuncts(work->memory, condition);
    LIST_EACH (const expr *, each, conjuncts)
        if ((*each)->content & HAS_MOTION && condition_has_equation(*each))
            return false;
    matrix jacobian = {.columns = symbols.count};
    LIST_EACH (const term, each, terms) {
        if (!shape_is_meromorphic_in(pool, each->formula.value, HAS_STATE))
            return false;
        matrix_append(work, &jacobian, shape_gradient(pool, each->formula.value, symbols).items);
    }
    const expr **state = ARENA_NEW(work->memory, const expr *, symbols.count + 1);
    witness *at;
    for (int i = 0; i < MOST_STATES && (at = prover_point(work, condition, i)); i++) {
        for (int k = 0; k < symbols.count; k++)
            state[k] = expr_number(pool, witness_enclose(at, symbols.items[k], 0)->exact);
        const expr *minor = search_minor_formula(work, at, jacobian.entries, jacobian.columns);
        if (minor &&
            prover_shows(
                work, fixed,
                expr_substitute(pool, expr_and(pool, shape_has_value(pool, minor), is_nonzero(pool, minor)),
                                symbols.items, state, symbols.count)))
            return true;
    }
    return false;
}

const expr *scope_modes(const prover *work, const expr *when)
{
    const expr_list conjuncts = expr_conjuncts(work->memory, expr_and(work->pool, work->assumed, when));
    expr_list found = {0};
    LIST_EACH (const expr *, each, conjuncts) {
        const expr_list discrete = expr_symbols(work->memory, each, 1, HAS_DISCRETE);
        bool is_assigned = false;
        LIST_EACH (const expr *, symbol, discrete)
            is_assigned |= prover_maps_change(work, *symbol, NULL);
        if (is_assigned)
            LIST_PUSH(work->memory, found, *each);
    }
    return all_of(work->pool, found);
}

static bool are_modes_kept(prover *work, const expr *when)
{
    when = kinks_ignored(work, when);
    const formula modes = {scope_modes(work, when), expr_truth(work->pool, true)};
    LIST_EACH (const surface, on, work->system->surfaces)
        if (on->has_map && modes.value->kind != EXPR_TRUE &&
            !prover_shows(work, expr_and(work->pool, firing_of(work, on)->impacts.outer, when),
                          system_after(work->system, on, modes).value))
            return false;
    return true;
}

json_t *entry_scope(prover *work, const expr *when, term_list integrals)
{
    unsigned content = 0;
    const expr *defined = expr_truth(work->pool, true);
    LIST_EACH (const term, each, integrals) {
        content |= each->formula.value->content;
        defined = expr_and(work->pool, defined, kinks_ignored(work, each->formula.defined));
    }
    const expr *domain =
        ALL_OF(work->pool, work->allowed, work->system->flow_defined, kinks_ignored(work, when));
    const bool is_always = !(content & (HAS_PARAMETER | HAS_DISCRETE | HAS_FUNCTION)) ||
                           (integrals.count <= LARGEST_MINOR_IN_PARAMETERS &&
                            are_always_independent(work, expr_and(work->pool, domain, defined), integrals));
    return json_pack("{sbsbsb}", "always_independent", is_always, "always_defined",
                     prover_shows(work, domain, defined), "always_kept", are_modes_kept(work, when));
}
