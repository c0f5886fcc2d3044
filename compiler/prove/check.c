/* Lays out the report with every entry undecided, and lists one task for each. A worker process does the
 * tasks in order, and each result is merged into its entry, so a task that breaks its budget just leaves its
 * entry as it was. Claims have the user's budget each. Explanations and tables share a small one, and change
 * no verdict. */
#include "prove/check.h"

#include "model/quantity.h"
#include "prove/obligations/claims.h"
#include "prove/obligations/shape.h"
#include "prove/report/conclusion.h"
#include "prove/report/entries.h"
#include "prove/worker.h"

#include <math.h>

/* In seconds: for all explanations together and for all tables together; and the least that one is given. */
static const double EXPLANATION_SECONDS = 4, TABLE_SECONDS = 10, GLANCE_SECONDS = 0.05;

typedef enum {
    TASK_DOMAIN,
    TASK_VERDICT,
    TASK_RESIDUAL,
    TASK_SPECIAL_CASES,
    TASK_IMPACT, /* the first of the tables */
    TASK_CANDIDATE,
    TASK_BRACKET,
    TASK_STRUCTURE,
    TASK_INTEGRABLE_LIST,
    TASK_ENERGY,
    TASK_MOVING_ENERGY,
} task_kind;

typedef struct {
    task_kind kind;
    json_t *entry;
    const claim *stated;
    const surface *on;
    const term *f, *g;
    const symmetry *field;
} task;

typedef struct {
    prover work;
    LIST(task) tasks;
    term_list quantities, integrals; /* H and the integrals, with and without the candidates */
    const claim *last_judged;        /* in this process */
    outcome last_outcome;
} checker;

/* ---- In the worker ---- */

/* Conditions are added in the order written, and the first that leaves nothing is at fault. */
static json_t *find_contradiction(prover *work)
{
    const hybrid_system *system = work->system;
    if (!prover_is_empty(work, work->allowed))
        return json_object();
    const expr *so_far = expr_truth(work->pool, true);
    int i = 0;
    for (; i < system->assumptions.count; i++) {
        const formula next = system->assumptions.items[i].formula;
        so_far = expr_and(work->pool, so_far, expr_and(work->pool, next.defined, next.value));
        if (prover_is_empty(work, so_far))
            return json_pack("{si}", "assumption", i);
    }
    so_far = expr_and(work->pool, so_far, work->constrained);
    for (int k = 0; k < system->surfaces.count && !prover_is_empty(work, so_far); k++) {
        const surface *wall = &system->surfaces.items[k];
        if (surface_is_solid(wall))
            so_far = expr_and(
                work->pool, so_far,
                expr_and(work->pool, wall->level.defined, is_nonnegative(work->pool, wall->level.value)));
        if (prover_is_empty(work, so_far))
            return json_pack("{si}", "wall", k);
    }
    return json_pack("{si}", "assumption", i - 1);
}

static json_t *run_task(void *context, int index)
{
    checker *check = context;
    prover *work = &check->work;
    const task *next = &check->tasks.items[index];
    const bool is_refuted =
        check->last_judged == next->stated && check->last_outcome.verdict == VERDICT_REFUTED;
    if (next->kind >= TASK_IMPACT && work->doubt)
        return next->kind == TASK_STRUCTURE || next->kind == TASK_INTEGRABLE_LIST
                   ? json_object()
                   : json_pack("{ss}", "reason", work->doubt);
    switch (next->kind) {
    case TASK_DOMAIN:
        return find_contradiction(work);
    case TASK_VERDICT:
        check->last_judged = next->stated;
        return entry_verdict(work, next->stated, &check->last_outcome);
    case TASK_RESIDUAL:
        return is_refuted ? entry_residual(work, &check->last_outcome) : json_object();
    case TASK_SPECIAL_CASES:
        if (next->stated->kind == CLAIM_INTEGRABLE && check->last_judged == next->stated &&
            check->last_outcome.verdict == VERDICT_PROVED)
            return entry_scope(work,
                               expr_and(work->pool, next->stated->when.defined, next->stated->when.value),
                               next->stated->terms);
        return is_refuted ? entry_special_cases(work, next->stated) : json_object();
    case TASK_IMPACT:
        return entry_impact(work, next->on, next->f, check->integrals);
    case TASK_CANDIDATE:
        return entry_rate(work, next->f);
    case TASK_BRACKET:
        return entry_bracket(work, next->f, next->g, check->integrals);
    case TASK_STRUCTURE:
        return entry_poisson_structure(work, check->quantities);
    case TASK_INTEGRABLE_LIST:
        return entry_integrable_list(work, check->integrals);
    case TASK_ENERGY:
        return entry_energy(work);
    default:
        return entry_moving_energy(work, next->field);
    }
}

/* A full pool builds nothing more. */
static bool is_spent(void *context)
{
    const checker *check = context;
    return expr_pool_limit(check->work.pool) != NULL;
}

/* ---- The layout ---- */

static void plan(checker *check, task next)
{
    LIST_PUSH(check->work.memory, check->tasks, next);
}

static json_t *add_entry(json_t *report, const char *table, json_t *entry)
{
    json_array_append_new(json_object_get(report, table), entry);
    return entry;
}

static void plan_claims(checker *check, json_t *report)
{
    LIST_EACH (const claim, each, check->work.system->claims) {
        json_t *entry = add_entry(report, "claims", json_pack("{si}", "line", span_line(each->where)));
        entry_set(entry, "text", each->text);
        entry_set(entry, "verdict", "undecided");

        for (task_kind kind = TASK_VERDICT; kind <= TASK_SPECIAL_CASES; kind++)
            plan(check, (task){kind, entry, .stated = each});
    }
}

static void plan_impacts(checker *check, json_t *report)
{
    LIST_EACH (const surface, on, check->work.system->surfaces)
        LIST_EACH (const term, f, check->quantities) {
            if (!on->has_map)
                continue;
            json_t *entry =
                json_pack("{ssssssss}", "surface", on->name, "integral", f->name, "grade", "undecided",
                          "after", arena_printf(check->work.memory, "after(%s)", f->name));
            plan(check, (task){TASK_IMPACT, add_entry(report, "impacts", entry), .on = on, .f = f});
        }
}

static void plan_brackets(checker *check, json_t *report)
{
    const hybrid_system *system = check->work.system;
    for (int i = 0; i < check->quantities.count; i++)
        for (int k = i + 1; k < check->quantities.count; k++) {
            const term *f = &check->quantities.items[i], *g = &check->quantities.items[k];
            json_t *entry =
                json_pack("{ssssssss}", "f", f->name, "g", g->name, "verdict", "undecided", "value",
                          arena_printf(check->work.memory, "{%s, %s}", f->name, g->name));
            plan(check, (task){TASK_BRACKET, add_entry(report, "brackets", entry), .f = f, .g = g});
        }
    if (system->form == FORM_POISSON)
        plan(check, (task){TASK_STRUCTURE, .entry = report});
    LIST_EACH (const claim, each, system->claims)
        if (each->kind == CLAIM_INTEGRABLE)
            return;
    plan(check, (task){TASK_INTEGRABLE_LIST, .entry = report});
}

static void plan_energies(checker *check, json_t *report)
{
    const hybrid_system *system = check->work.system;
    json_t *energy = json_pack("{ss}", "verdict", "undecided");
    json_object_set_new(report, "energy", energy);
    json_object_set_new(report, "symmetries", json_array());
    plan(check, (task){TASK_ENERGY, .entry = energy});
    LIST_EACH (const symmetry, each, system->symmetries)
        plan(check,
             (task){TASK_MOVING_ENERGY,
                    add_entry(report, "symmetries", json_pack("{ss}", "name", each->name)), .field = each});
    if (system->symmetries.count > 1 && system->constraints.count > 0) {
        json_t *combination = json_object();
        json_object_set_new(report, "combination", combination);
        plan(check, (task){TASK_MOVING_ENERGY, .entry = combination});
    }
}

static term as_claimed(const quantity *column)
{
    term marked = column->term;
    marked.formula.defined = column->marked;
    return marked;
}

static void plan_tables(checker *check, json_t *report)
{
    const hybrid_system *system = check->work.system;
    LIST_EACH (const quantity, each, system->quantities) {
        if (each->kind != QUANTITY_OUTPUT)
            LIST_PUSH(system->memory, check->quantities, as_claimed(each));
        if (each->kind == QUANTITY_HAMILTONIAN || each->kind == QUANTITY_INTEGRAL)
            LIST_PUSH(system->memory, check->integrals, as_claimed(each));
    }
    json_object_set_new(report, "candidates", json_array());
    LIST_EACH (const quantity, each, system->quantities)
        if (each->kind == QUANTITY_CANDIDATE)
            plan(check,
                 (task){TASK_CANDIDATE,
                        add_entry(report, "candidates",
                                  json_pack("{ssss}", "name", each->term.name, "verdict", "undecided")),
                        .f = arena_copy(system->memory, (term[]){as_claimed(each)}, 1, sizeof(term))});
    plan_impacts(check, report);
    if (system->form == FORM_LAGRANGIAN)
        plan_energies(check, report);
    if (system_has_bracket(system))
        plan_brackets(check, report);
}

/* ---- Doing the tasks ---- */

static bool report_contradiction(const hybrid_system *system, const json_t *found, diagnostics *report)
{
    const json_t *wall = json_object_get(found, "wall"), *assumption = json_object_get(found, "assumption");
    if (!wall && !assumption)
        return false;
    const json_int_t index = json_integer_value(wall ? wall : assumption);
    const span where = wall         ? system->surfaces.items[index].where
                       : index >= 0 ? system->assumptions.items[index].where
                                    : system->invariants.items[0].where;
    diagnose(report, SEVERITY_ERROR, where,
             "the domain is empty: this %s contradicts the model's other conditions",
             wall         ? "wall"
             : index >= 0 ? "assumption"
                          : "constraint");
    return true;
}

typedef struct {
    double claim, explanations, tables; /* seconds; the last two run down */
} budget;

static void do_task(worker *tasks, const task *next, budget *left)
{
    double *shared = next->kind >= TASK_IMPACT   ? &left->tables
                     : next->kind > TASK_VERDICT ? &left->explanations
                                                 : NULL;
    const double began = worker_seconds(tasks);
    json_t *result = worker_next(tasks, shared ? fmax(*shared / 2, GLANCE_SECONDS) : left->claim);
    if (shared)
        *shared -= worker_seconds(tasks) - began;
    if (result) {
        json_object_update(next->entry, result);
        json_decref(result);
    } else if (next->kind == TASK_VERDICT) {
        entry_set(next->entry, "summary", tasks->failure);
        entry_set(next->entry, "reason", tasks->failure);
    }
}

/* Returns false after reporting an empty domain. */
static bool do_tasks(checker *check, double seconds, diagnostics *report)
{
    worker tasks = {run_task, is_spent, check, check->tasks.count, .next = 0};
    budget left = {seconds, fmin(EXPLANATION_SECONDS, seconds), fmin(TABLE_SECONDS, 2 * seconds)};
    bool is_sound = true;
    LIST_EACH (const task, next, check->tasks) {
        if (next->kind >= TASK_IMPACT && (!is_sound || left.tables <= 0))
            break;
        do_task(&tasks, next, &left);
        if (next->kind == TASK_DOMAIN && report_contradiction(check->work.system, next->entry, report)) {
            is_sound = false;
            break;
        }
        if (next->kind == TASK_VERDICT && entry_text(next->entry, "error")) {
            diagnose(report, SEVERITY_ERROR, next->stated->where, "%s", entry_text(next->entry, "error"));
            is_sound = false;
        }
    }
    worker_stop(&tasks);
    return is_sound;
}

static const char *worst_verdict(const json_t *claims)
{
    const char *worst = "proved";
    for (size_t i = 0; i < json_array_size(claims); i++) {
        if (entry_is(json_array_get(claims, i), "verdict", "refuted"))
            return "refuted";
        if (entry_is(json_array_get(claims, i), "verdict", "undecided"))
            worst = "undecided";
    }
    return worst;
}

/* With no report to fill in, it looks at the domain alone. */
static bool fill_in(json_t *findings, const hybrid_system *system, check_options options, diagnostics *report)
{
    checker check = {.work = prover_start(system)};

    json_t *contradiction = json_object();
    plan(&check, (task){TASK_DOMAIN, .entry = contradiction});
    if (findings)
        plan_claims(&check, findings);
    if (options.with_tables)
        plan_tables(&check, findings);
    const bool is_sound = do_tasks(&check, options.seconds, report);
    if (is_sound && options.with_tables)
        conclusion_add(&check.work, findings);
    json_decref(contradiction);
    prover_finish(&check.work);
    return is_sound;
}

json_t *check_system(const hybrid_system *system, check_options options, diagnostics *report)
{
    json_t *findings =
        json_pack("{sssss[]s[]s[]}", "model", "", "verdict", "", "claims", "brackets", "impacts");
    entry_set(findings, "model", system->name);
    if (!fill_in(findings, system, options, report)) {
        json_decref(findings);
        return NULL;
    }
    entry_set(findings, "verdict", worst_verdict(json_object_get(findings, "claims")));
    return findings;
}

bool check_domain(const hybrid_system *system, double seconds, diagnostics *report)
{
    return fill_in(NULL, system, (check_options){seconds, false}, report);
}
