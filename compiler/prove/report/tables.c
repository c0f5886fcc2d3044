/* The bracket table, the grades of the impacts and the Casimirs. They are no claims, but they ask the same
 * questions of the same kernel, so all that they state is proved too. */
#include "prove/report/entries.h"

#include "prove/obligations/chart.h"
#include "prove/obligations/claims.h"
#include "prove/obligations/firing.h"
#include "prove/obligations/kinks.h"
#include "prove/obligations/shape.h"
#include "prove/obligations/sliding.h"
#include "prove/report/present.h"
#include "prove/report/rotations.h"
#include "prove/report/scope.h"
#include "prove/search/ansatz.h"

#include <string.h>

/* Products of integrals swell with their size, and above all with the number of their denominators. */
enum { MOST_NODES_MULTIPLIED = 200, MOST_DENOMINATORS_MULTIPLIED = 2 };

static bool are_small(prover *work, term_list integrals)
{
    expr_list values = {0};
    LIST_EACH (const term, each, integrals)
        LIST_PUSH(work->memory, values, each->formula.value);
    const expr_list nodes = expr_nodes(work->memory, values.items, values.count);
    return nodes.count <= MOST_NODES_MULTIPLIED && present_pole_count(nodes) <= MOST_DENOMINATORS_MULTIPLIED;
}

static chart ambient_chart(prover *work, const expr *condition)
{
    return chart_along(work, condition, expr_truth(work->pool, true), HAS_STATE, HAS_STATE);
}

static bool look_parallel(const chart *local, const expr *f, const expr *const *differential)
{
    witness *at = prover_point(local->work, local->condition, PROVER_POINTS / 2);
    matrix basis = {.columns = local->coordinates.count};
    return at && matrix_extend(local->work, &basis, at, chart_differential(local, f)) &&
           !matrix_extend(local->work, &basis, at, differential);
}

/* f in products of small integrals, or as a multiple of a large one; else NULL. */
static const expr *in_terms_of(prover *work, const expr *condition, const expr *f, term_list integrals)
{
    const bool takes_all = are_small(work, integrals);
    const chart local = ambient_chart(work, condition);
    const expr *const *differential = takes_all ? NULL : chart_differential(&local, f);
    known_list knowns = {0};
    LIST_EACH (const term, each, integrals)
        if (takes_all || look_parallel(&local, each->formula.value, differential))
            LIST_PUSH(work->memory, knowns, known_term(work, each));
    if (knowns.count == 0)
        return NULL;
    const expr *found =
        ansatz_express(&(ansatz){work, condition, knowns, takes_all ? ANSATZ_QUICK : ANSATZ_LINEAR}, f);
    return found && known_gives(work, condition, knowns, found, f) ? present_in_knowns(work, knowns, found)
                                                                   : NULL;
}

outcome entry_as_claimed(prover *work, claim_kind kind, const expr *when, term_list terms)
{
    const formula condition = {when, expr_truth(work->pool, true)};
    return claim_judge_at_once(
        work, &(claim){kind, .terms = terms, .when = condition, .surface = -1, .symmetry = -1});
}

outcome entry_conserved(prover *work, const expr *when, const term *f)
{
    return entry_as_claimed(work, CLAIM_INTEGRAL, when, (term_list){(term[]){*f}, 1, 0});
}

json_t *entry_rate(prover *work, const term *f)
{
    const outcome result = entry_conserved(work, expr_truth(work->pool, true), f);
    if (result.verdict != VERDICT_REFUTED)
        return json_pack("{ss}", "verdict", result.verdict == VERDICT_PROVED ? "conserved" : "undecided");
    json_t *entry = json_pack("{ss}", "verdict", "not conserved");
    if (!result.residual) /* it changes only in sliding */
        return entry;
    const expr *rate =
        rotations_named(work, result.residual, present_simplified(work, result.condition, result.residual));
    entry_set(entry, "rate", rate->content & HAS_SOLUTION ? NULL : present_short(work, rate));
    const expr *off = sliding_ruled_out(work);
    if (off->kind != EXPR_TRUE && !shape_is_meromorphic_in(work->pool, f->formula.value, HAS_STATE))
        entry_set(entry, "where", present_short(work, off));
    return entry;
}

json_t *entry_bracket(prover *work, const term *f, const term *g, term_list integrals)
{
    const outcome result = entry_as_claimed(work, CLAIM_INVOLUTION, work->system->flow_defined,
                                            (term_list){(term[]){*f, *g}, 2, 0});
    if (result.verdict == VERDICT_PROVED)
        return json_pack("{ssss}", "verdict", "zero", "value", "0");
    if (result.verdict == VERDICT_UNDECIDED)
        return json_pack(
            "{ssss}", "verdict", "undecided", "value",
            present_short(work, system_bracket(work->system, f->formula.value, g->formula.value)));
    const expr *plain = present_simplified(work, result.condition, result.residual);
    const expr *value = in_terms_of(work, result.condition, plain, integrals);
    return json_pack("{ssss}", "verdict", "nonzero", "value",
                     present_text(work, value ? value : rotations_named(work, result.residual, plain)));
}

static json_t *graded(prover *work, const char *grade, const expr *after)
{
    return json_pack("{ssss}", "grade", grade, "after", present_text(work, after));
}

/* f after the impact, as f and its change. */
static const expr *in_the_state(prover *work, const surface *on, const term *f)
{
    const formula after = system_after(work->system, on, f->formula);
    const expr *condition = expr_and(work->pool, firing_of(work, on)->impacts.outer, after.defined);
    const expr *change = expr_sub(work->pool, after.value, f->formula.value);
    change = rotations_named(work, change, present_simplified(work, condition, change));
    return expr_add(work->pool, present_name(work, f), change);
}

/* Of dependent integrals a formula uses the first. It reads best with f itself, and without H. */
static int place_in_formula(const prover *work, const term *integral, const term *f)
{
    if (integral->formula.value == f->formula.value)
        return 0;
    return integral->formula.value == work->system->generator.formula.value ? 2 : 1;
}

bool entry_lacks_value_on(prover *work, const surface *on, const term *f)
{
    const expr *impacts = firing_of(work, on)->impacts.outer;
    return on->has_map && f->formula.defined->content & HAS_MOTION &&
           prover_is_empty(work, expr_and(work->pool, impacts, kinks_ignored(work, f->formula.defined))) &&
           !prover_is_empty(work, impacts);
}

static json_t *ungraded(prover *work, const term *f, const char *reason)
{
    return json_pack("{ssssss}", "grade", "undecided", "after",
                     arena_printf(work->memory, "after(%s)", f->name), "reason", reason);
}

static bool is_named_in(prover *work, const expr *form, const term *f)
{
    const char *name = present_name(work, f)->symbol->name;
    const expr_list symbols = expr_symbols(work->memory, &form, 1, HAS_AUXILIARY);
    LIST_EACH (const expr *, each, symbols)
        if (strcmp((*each)->symbol->name, name) == 0)
            return true;
    return false;
}

/* A transition is proved where all the integrals have values, but a reader sees only those that it names. So
 * it is proved again without any other that may leave out an impact. */
static outcome joint_transition(prover *work, const surface *on, const term *f, term_list integrals,
                                const expr **after)
{
    const outcome found = claim_transition(work, expr_truth(work->pool, true), on, f, integrals, after);
    if (found.verdict != VERDICT_PROVED)
        return found;
    const expr *impacts = expr_and(work->pool, firing_of(work, on)->impacts.outer, f->formula.defined);
    term_list kept = {0};
    LIST_EACH (const term, each, integrals)
        if (is_named_in(work, *after, each) || prover_shows(work, impacts, each->formula.defined))
            LIST_PUSH(work->memory, kept, *each);
    if (kept.count == integrals.count)
        return found;
    const outcome fewer = joint_transition(work, on, f, kept, after);
    return fewer.verdict == VERDICT_PROVED
               ? fewer
               : outcome_undecided(work, "an integral is not shown to have a value at every impact");
}

static json_t *grade_of(prover *work, const surface *on, const term *f, term_list integrals)
{
    const expr *always = expr_truth(work->pool, true), *after;
    if (claim_preserved(work, always, on, f).verdict == VERDICT_PROVED)
        return graded(work, "preserved", present_name(work, f));
    term alone = *f;
    const outcome by_itself = claim_transition(work, always, on, f, (term_list){&alone, 1, 0}, &after);
    if (by_itself.verdict == VERDICT_PROVED)
        return graded(work, "generalized", after);
    term_list ordered = {0};
    for (int place = 0; place <= 2; place++)
        LIST_EACH (const term, each, integrals)
            if (place_in_formula(work, each, f) == place)
                LIST_PUSH(work->memory, ordered, *each);
    const bool is_alone = ordered.count == 1 && ordered.items[0].formula.value == f->formula.value;
    const outcome jointly = is_alone ? by_itself : joint_transition(work, on, f, ordered, &after);
    if (jointly.verdict == VERDICT_PROVED)
        return graded(work, "joint", after);
    const bool is_broken = by_itself.verdict == VERDICT_REFUTED && jointly.verdict == VERDICT_REFUTED;
    after = in_the_state(work, on, f);
    json_t *entry = graded(work, is_broken ? "broken" : "undecided", after);
    if (after->content & HAS_SOLUTION || !firing_of(work, on)->is_map_known)
        entry_set(entry, "after", arena_printf(work->memory, "after(%s)", f->name));
    if (!is_broken)
        entry_set(entry, "reason", jointly.verdict == VERDICT_UNDECIDED ? jointly.reason : by_itself.reason);
    return entry;
}

static term without_marks(prover *work, term f)
{
    f.formula.defined = kinks_ignored(work, f.formula.defined);
    return f;
}

json_t *entry_impact(prover *work, const surface *on, const term *f, term_list integrals)
{
    const expr *always = expr_truth(work->pool, true);
    if (entry_lacks_value_on(work, on, f))
        return ungraded(work, f, "it has no value as written where the surface fires");
    if (!firing_keeps_derivatives(work, on, always, f->formula))
        return ungraded(work, f, "it reads a derivative that is not known on both sides of each impact");
    term_list usable = {0};
    LIST_EACH (const term, each, integrals)
        if (firing_keeps_derivatives(work, on, always, each->formula))
            LIST_PUSH(work->memory, usable, without_marks(work, *each));
    json_t *entry = grade_of(work, on, (term[]){without_marks(work, *f)}, usable);
    if (usable.count < integrals.count && entry_is(entry, "grade", "broken")) {
        entry_set(entry, "grade", "undecided");
        entry_set(entry, "reason", "an integral reads a derivative that is not known at each impact");
    }
    return entry;
}

static bool is_casimir(prover *work, const term *f)
{
    const expr *always = expr_truth(work->pool, true);
    LIST_EACH (const variable, each, work->system->state) {
        term pair[] = {*f, {.name = each->name, .formula = {each->symbol, always}}};
        if (entry_as_claimed(work, CLAIM_INVOLUTION, always, (term_list){pair, 2, 0}).verdict !=
            VERDICT_PROVED)
            return false;
    }
    return true;
}

json_t *entry_poisson_structure(prover *work, term_list quantities)
{
    json_t *casimirs = json_array(), *entry = json_pack("{so}", "casimirs", casimirs);
    LIST_EACH (const term, each, quantities)
        if (is_casimir(work, each))
            json_array_append_new(casimirs, json_string(each->name));
    const int rank = scope_bracket_rank(work);
    if (rank >= 0)
        json_object_set_new(entry, "rank", json_integer(rank));
    unsigned content = work->constrained->content;
    LIST_EACH (const bracket_entry, each, work->system->bracket)
        content |= each->value->content;
    entry_set(entry, "rank_holds", rank < 0 ? NULL : scope_of_generic(work, content));
    return entry;
}

/* Takes each integral, from `first` on and round again, that commutes with those taken and looks new. */
static term_list commuting_list(prover *work, term_list integrals, int first)
{
    const expr *condition = expr_and(work->pool, work->allowed, work->system->flow_defined);
    const chart local = ambient_chart(work, condition);
    witness *at = prover_point(work, condition, PROVER_POINTS / 2);
    matrix basis = {.columns = local.coordinates.count};
    term_list chosen = {0};
    for (int i = 0; at && i < integrals.count; i++) {
        const term *next = &integrals.items[(first + i) % integrals.count];
        bool fits = !(next->formula.value->content & HAS_TIME) &&
                    entry_conserved(work, expr_truth(work->pool, true), next).verdict == VERDICT_PROVED;
        LIST_EACH (const surface, on, work->system->surfaces)
            fits = fits && !entry_lacks_value_on(work, on, next);
        LIST_EACH (const term, each, chosen)
            fits = fits && entry_as_claimed(work, CLAIM_INVOLUTION, work->system->flow_defined,
                                            (term_list){(term[]){*each, *next}, 2, 0})
                                   .verdict == VERDICT_PROVED;
        if (fits && matrix_extend(work, &basis, at, chart_differential(&local, next->formula.value)))
            LIST_PUSH(work->memory, chosen, *next);
    }
    return chosen;
}

json_t *entry_integrable_list(prover *work, term_list integrals)
{
    json_t *entry = json_object();
    for (int first = 0; first < 2 && first < integrals.count && json_object_size(entry) == 0; first++) {
        const term_list list = commuting_list(work, integrals, first);
        if (list.count == 0 ||
            entry_as_claimed(work, CLAIM_INTEGRABLE, expr_truth(work->pool, true), list).verdict !=
                VERDICT_PROVED)
            continue;
        entry_set(entry, "integrable", present_list(work, list));
        json_object_update_new(entry, entry_scope(work, expr_truth(work->pool, true), list));
    }
    return entry;
}
