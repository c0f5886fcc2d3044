/* The tasks of a worker: the basis, the special values of parameters, and what the impacts do. The search
 * only proposes; the kernel proves each integral before it enters the report. More integrals can exist only
 * where a pivot of the elimination vanishes, so each pivot that reads a chosen parameter is assumed to, and
 * the search is made again. */
#include "prove/find.h"

#include "algebra/algebra.h"
#include "prove/obligations/claims.h"
#include "prove/obligations/firing.h"
#include "prove/obligations/shape.h"
#include "prove/report/entries.h"
#include "prove/report/present.h"
#include "prove/search/ansatz.h"
#include "prove/search/integrals.h"
#include "prove/search/phase.h"
#include "prove/search/special.h"
#include "prove/worker.h"

#include <math.h>

static const double IMPACT_SECONDS = 10;

enum { TASK_BASIS, TASK_SOLVE, TASK_PRESERVED, TASK_IMPACTS, TASK_COUNT };

typedef struct {
    prover work;
    const find_options *options;
    polynomial_space space;
    integral_basis found; /* incomplete in a process that did not find it */
    expr_list tried;      /* the conditions that --solve has been through */
} finder;

double find_monomial_count(const hybrid_system *system, const find_options *options)
{
    const bool counts_half = options->is_in_momenta && phase_has_momenta(system);
    return ansatz_monomial_count((system->state.count + options->with.count) / (1 + counts_half),
                                 options->degree);
}

/* Its domain is that of the formula that is printed, whatever else the search has tried. */
static term as_term(prover *work, const expr *label, const expr *value)
{
    return (term){.name = present_text(work, label), .formula = {value, shape_has_value(work->pool, value)}};
}

/* Adds "integrals" and "details", or "failure". `equations` give the parameters special values. */
static json_t *describe_basis(const polynomial_space *space, const expr *equations, integral_basis *found)
{
    prover *work = space->work;
    json_t *integrals = json_array(), *details = json_array();
    json_t *entry = json_pack("{soso}", "integrals", integrals, "details", details);
    if (work->doubt) {
        found->is_complete = false;
        found->failure = work->doubt;
    }
    if (!found->is_complete) {
        entry_set(entry, "failure",
                  found->failure ? found->failure : "the linear system outgrew the limits of the algebra");
        return entry;
    }
    if (found->is_narrowed)
        entry_set(entry, "warning", "leading terms of a high degree in the coordinates were too many to try");
    integrals_tidy(space, found);
    LIST_EACH (const found_integral, each, found->basis) {
        const term named = as_term(work, each->label, each->value);
        const outcome proof = entry_conserved(work, equations, &named);
        if (proof.verdict != VERDICT_PROVED) {
            entry_set(entry, "failure",
                      arena_printf(work->memory, "a candidate of degree %d is left out: %s", each->degree,
                                   proof.reason));
            found->is_complete = false;
            continue;
        }
        json_array_append_new(integrals, json_string(present_source(work, each->value)));
        const bool is_product = each->label->kind != EXPR_SYMBOL;
        json_t *detail =
            json_pack("{sssssisb}", "name", named.name, "formula", present_text(work, each->value), "degree",
                      each->degree, "is_product", is_product);
        entry_set(detail, "warning", is_product ? NULL : entry_jump_warning(work, &named));
        json_array_append_new(details, detail);
    }
    return entry;
}

/* ---- Special values ---- */

static bool is_new_case(finder *search, const expr *equations)
{
    prover *work = &search->work;
    for (int i = 0; i < search->tried.count; i++)
        if (prover_shows(work, equations, search->tried.items[i]) &&
            prover_shows(work, search->tried.items[i], equations))
            return false;
    LIST_PUSH(work->memory, search->tried, equations);
    return prover_point(work, expr_and(work->pool, search->space.condition, equations), 0) != NULL;
}

static void solve_for_more(finder *search, const expr *equations, const integral_basis *general, int depth,
                           json_t *entry)
{
    prover *work = &search->work;
    for (int i = 0; depth < search->options->solved.count && i < general->pivots.count; i++) {
        const expr *pivot = general->pivots.items[i];
        if (!shape_reads_any(pivot, search->options->solved))
            continue;
        const expr *narrower =
            expr_and(work->pool, equations, special_equation(work, pivot, search->options->solved));
        if (!is_new_case(search, narrower))
            continue;
        polynomial_space space = search->space;
        space.condition = expr_and(work->pool, space.condition, narrower);
        space.with_pivots = depth + 1 < search->options->solved.count;
        integral_basis special = integrals_search(&space);
        if (!special.is_complete || special.dimension > general->dimension) {
            json_t *solution = describe_basis(&space, narrower, &special);
            entry_set(solution, "condition", present_equations(work, narrower));
            entry_set(entry, "failure", entry_text(solution, "failure"));
            json_array_append_new(json_object_get(entry, "solutions"), solution);
        }
        solve_for_more(search, narrower, &special, depth + 1, entry);
    }
}

/* ---- Impacts ---- */

/* By this surface and all before it. A combination may have a value where the integrals that it is made of
 * have none, so what is proved of those does not carry over. */
static bool is_preserved_up_to(prover *work, const surface *last, const term *f)
{
    for (const surface *on = work->system->surfaces.items; on <= last; on++)
        if (on->has_map &&
            (entry_lacks_value_on(work, on, f) ||
             claim_preserved(work, expr_truth(work->pool, true), on, f).verdict != VERDICT_PROVED))
            return false;
    return true;
}

/* Replaces the list by those of its combinations that this impact preserves. */
static void keep_preserved(finder *search, const surface *on, expr_list *labels, expr_list *values)
{
    prover *work = &search->work;
    const expr **changes = ARENA_NEW(work->memory, const expr *, values->count + 1);
    const expr *condition =
        ALL_OF(work->pool, firing_of(work, on)->impacts.outer, work->allowed, work->system->flow_defined);
    for (int i = 0; i < values->count; i++) {
        const formula after =
            system_after(work->system, on, (formula){values->items[i], expr_truth(work->pool, true)});
        changes[i] = expr_sub(work->pool, after.value, values->items[i]);
    }
    /* To the linear algebra an impulse must be a variable, or it would enter the coefficients. */
    for (int k = 0; on->friction && k < on->friction->dimension; k++) {
        const expr *varying = expr_new_symbol(work->pool, "impulse", HAS_STATE);

        for (int i = 0; i < values->count; i++)
            changes[i] = expr_substitute(work->pool, changes[i], on->friction->impulse + k, &varying, 1);
    }
    const linear_relations found =
        algebra_relations(work->pool, condition, changes, values->count, HAS_VARIABLE);
    expr_list new_labels = {0}, new_values = {0};
    LIST_EACH (const linear_relation, each, found.relations) {
        const expr *value = integrals_combine(work->pool, each->coefficients, values->items, each->last + 1);
        const expr *label = integrals_combine(work->pool, each->coefficients, labels->items, each->last + 1);
        const term combination = as_term(work, label, value);
        if (!is_preserved_up_to(work, on, &combination))
            continue;
        LIST_PUSH(work->memory, new_values, value);
        LIST_PUSH(work->memory, new_labels, label);
    }
    *labels = new_labels;
    *values = new_values;
}

static json_t *describe_preserved(finder *search)
{
    prover *work = &search->work;
    expr_list labels = {0}, values = {0};
    LIST_EACH (const found_integral, each, search->found.basis) {
        LIST_PUSH(work->memory, labels, each->label);
        LIST_PUSH(work->memory, values, each->value);
    }
    bool is_narrowed = false;
    LIST_EACH (const surface, on, work->system->surfaces)
        if (on->has_map && values.count > 0) {
            keep_preserved(search, on, &labels, &values);
            is_narrowed = true;
        }
    if (!is_narrowed)
        return json_object();
    json_t *preserved = json_array();
    for (int i = 0; i < labels.count; i++)
        json_array_append_new(preserved, json_string(present_text(work, labels.items[i])));
    return json_pack("{so}", "preserved", preserved);
}

static json_t *describe_impacts(finder *search)
{
    prover *work = &search->work;
    term_list generators = {0};
    LIST_EACH (const found_integral, each, search->found.basis)
        if (each->label->kind == EXPR_SYMBOL)
            LIST_PUSH(work->memory, generators, as_term(work, each->label, each->value));
    json_t *impacts = json_array();
    LIST_EACH (const surface, on, work->system->surfaces)
        for (int i = 0; on->has_map && i < generators.count; i++) {
            json_t *impact = json_pack("{ssss}", "surface", on->name, "integral", generators.items[i].name);
            json_object_update_new(impact, entry_impact(work, on, &generators.items[i], generators));
            json_array_append_new(impacts, impact);
        }
    return json_pack("{so}", "impacts", impacts);
}

/* ---- The tasks ---- */

static json_t *run_task(void *context, int task)
{
    finder *search = context;
    if (task == TASK_BASIS) {
        search->found = integrals_search(&search->space);
        return describe_basis(&search->space, expr_truth(search->work.pool, true), &search->found);
    }
    if (!search->found.is_complete || (task == TASK_SOLVE && search->options->solved.count == 0))
        return json_object();
    if (task != TASK_SOLVE)
        return task == TASK_PRESERVED ? describe_preserved(search) : describe_impacts(search);
    json_t *entry = json_pack("{s[]}", "solutions");
    solve_for_more(search, expr_truth(search->work.pool, true), &search->found, 0, entry);
    return entry;
}

static polynomial_space space_of(prover *work, const find_options *options)
{
    polynomial_space space = {.work = work,
                              .condition = expr_and(work->pool, work->allowed, work->system->flow_defined),
                              .degree = options->degree,
                              .is_in_momenta = options->is_in_momenta,
                              .with_pivots = options->solved.count > 0};
    LIST_EACH (const variable, each, work->system->state)
        LIST_PUSH(work->memory, space.variables, each->symbol);
    LIST_EACH (const term, each, options->with) {
        LIST_PUSH(work->memory, space.variables, each->formula.value);
        space.condition = expr_and(work->pool, space.condition, each->formula.defined);
    }
    return space;
}

json_t *find_integrals(const hybrid_system *system, const find_options *options)
{
    finder search = {.work = prover_start(system), .options = options};
    search.space = space_of(&search.work, options);
    json_t *report = json_pack("{sssis[]s[]s[]}", "model", "", "degree", options->degree, "integrals",
                               "details", "impacts");
    entry_set(report, "model", system->name);
    if (system->parameters.count > 0)
        json_object_set_new(report, "is_generic", json_true());
    if (options->is_in_momenta)
        json_object_set_new(report, "in_momenta", json_true());
    worker tasks = {run_task, NULL, &search, TASK_COUNT, .next = 0};
    for (int task = 0; task < TASK_COUNT; task++) {
        json_t *result = worker_next(&tasks, task > TASK_SOLVE ? fmin(IMPACT_SECONDS, options->seconds)
                                                               : options->seconds);
        if (result)
            json_object_update_new(report, result);
        else
            entry_set(report, task > TASK_SOLVE ? "impacts_failure" : "failure", tasks.failure);
    }
    worker_stop(&tasks);
    prover_finish(&search.work);
    return report;
}
