/* One sentence on integrability, from the verdicts that the report already holds, with all that they rest on:
 * the assumptions, a claim's `when`, the arbitrary functions and the `given` equations. */
#include "prove/report/conclusion.h"

#include "base/text.h"
#include "model/quantity.h"
#include "prove/report/entries.h"
#include "prove/report/present.h"
#include "prove/report/scope.h"

#include <string.h>

static bool has_impacts(const hybrid_system *system)
{
    LIST_EACH (const surface, each, system->surfaces)
        if (each->has_map)
            return true;
    return false;
}

/* As it was written, unless that was in a loop. */
static const char *assumption_text(const prover *work, const term *assumption)
{
    return strchr(assumption->name, '[') ? present_text(work, assumption->formula.value) : assumption->name;
}

/* Whether this part of entry_scope is proved, for the claim or else for the list that hamc chose. */
static bool has_scope(const hybrid_system *system, const claim *proved, const json_t *report, const char *key)
{
    const json_t *entry =
        proved ? json_array_get(json_object_get(report, "claims"), (size_t)(proved - system->claims.items))
               : report;
    return json_is_true(json_object_get(entry, key));
}

/* As a rule, independence and the bracket's rank are proved only for almost all of what they read. */
static unsigned generic_content(const hybrid_system *system, const claim *proved, const json_t *report)
{
    unsigned content = 0;
    LIST_EACH (const bracket_entry, each, system->bracket)
        content |= each->value->content;
    LIST_EACH (const constraint, each, system->constraints)
        content |= each->written.value->content;
    if (has_scope(system, proved, report, "always_independent"))
        return content;
    LIST_EACH (const quantity, each, system->quantities)
        if (!proved && each->kind != QUANTITY_OUTPUT)
            content |= each->term.formula.value->content;
    for (int i = 0; proved && i < proved->terms.count; i++)
        content |= proved->terms.items[i].formula.value->content;
    return content;
}

/* `generic` is the content of which only almost all values are covered. */
static void append_scope(text *out, const prover *work, const expr *when, bool with_impacts, unsigned generic)
{
    const hybrid_system *system = work->system;
    const bool has_several = system->assumptions.count > 1 || (when && when->kind != EXPR_TRUE);
    for (int i = 0; i < system->assumptions.count; i++) {
        const char *each = assumption_text(work, &system->assumptions.items[i]);
        text_printf(out, has_several && strstr(each, " or ") ? "%s(%s)" : "%s%s", i ? ", " : ", whenever ",
                    each);
    }
    if (when && when->kind != EXPR_TRUE)
        text_printf(out, "%s%s", system->assumptions.count ? " and " : ", whenever ",
                    present_equations(work, when));
    else if (system->assumptions.count == 0 && system->parameters.count > 0 && !(generic & HAS_PARAMETER))
        text_append(out, ", for all values of the parameters");
    if (generic & (HAS_PARAMETER | HAS_DISCRETE))
        text_printf(out, ", %s", scope_of_generic(work, generic & (HAS_PARAMETER | HAS_DISCRETE)));
    for (int i = 0; i < system->functions.count; i++)
        text_printf(out, "%s%s",
                    i                        ? ", "
                    : generic & HAS_FUNCTION ? ", for almost all "
                                             : ", for arbitrary ",
                    system->functions.items[i]->name);
    term_list thin = {0};
    LIST_EACH (const surface, each, system->surfaces)
        if (with_impacts && each->has_map && each->given.count > 0)
            LIST_PUSH(work->memory, thin, (term){.name = each->name});
    if (thin.count > 0)
        text_printf(out, ", provided that impacts on %s meet their `given`", present_list(work, thin));
}

/* The first claim of integrability with this verdict, one without `when` if there is any. */
static const claim *integrable_claim(const hybrid_system *system, const json_t *report, const char *wanted)
{
    const claim *found = NULL;
    for (int i = system->claims.count - 1; i >= 0; i--) {
        const claim *each = &system->claims.items[i];
        if (each->kind == CLAIM_INTEGRABLE &&
            entry_is(json_array_get(json_object_get(report, "claims"), (size_t)i), "verdict", wanted) &&
            (!found || each->when.value->kind == EXPR_TRUE || found->when.value->kind != EXPR_TRUE))
            found = each;
    }
    return found;
}

static void append_proved_integrals(text *out, const prover *work, const json_t *report)
{
    term_list proved = {0};
    for (int i = 0; i < work->system->claims.count; i++) {
        const claim *each = &work->system->claims.items[i];
        if (each->kind == CLAIM_INTEGRAL &&
            entry_is(json_array_get(json_object_get(report, "claims"), (size_t)i), "verdict", "proved"))
            LIST_EACH (const term, integral, each->terms)
                LIST_PUSH(work->memory, proved, *integral);
    }
    if (proved.count == 0)
        return;
    text_printf(out, "; the %sflow conserves %s", has_impacts(work->system) ? "free " : "",
                present_list(work, proved));
    append_scope(out, work, NULL, false, 0);
}

static void append_no_result(text *out, const prover *work, const json_t *report)
{
    const hybrid_system *system = work->system;
    const claim *open = integrable_claim(system, report, "undecided"),
                *wrong = integrable_claim(system, report, "refuted");
    if (open)
        text_printf(out, "Complete integrability with %s is undecided", present_list(work, open->terms));
    else if (wrong)
        text_printf(out, "Complete integrability does not follow from %s", present_list(work, wrong->terms));
    else if (system_has_bracket(system))
        text_append(out, "Complete integrability is neither claimed nor shown");
    else
        text_append(out, "This model has no Poisson bracket, so Liouville integrability is not judged");
    append_proved_integrals(out, work, report);
}

void conclusion_add(const prover *work, json_t *report)
{
    const hybrid_system *system = work->system;
    json_t *assumptions = json_array();
    LIST_EACH (const term, each, system->assumptions)
        json_array_append_new(assumptions, json_string(assumption_text(work, each)));
    json_object_set_new(report, "assumptions", assumptions);

    const claim *proved = integrable_claim(system, report, "proved");
    const char *list = proved ? present_list(work, proved->terms) : entry_text(report, "integrable");
    text out = {0};
    if (list) {
        text_printf(&out, "The %ssystem is completely integrable, with %s",
                    has_impacts(system) ? "hybrid " : "", list);
        if (!has_scope(system, proved, report, "always_defined"))
            text_append(&out, " where defined");
        append_scope(&out, work, proved ? proved->when.value : NULL, true,
                     generic_content(system, proved, report));
        const expr *modes = scope_modes(work, proved ? proved->when.value : expr_truth(work->pool, true));
        if (modes->kind != EXPR_TRUE && !has_scope(system, proved, report, "always_kept"))
            text_printf(&out, ", and only for as long as the maps keep %s", present_equations(work, modes));
    } else {
        append_no_result(&out, work, report);
    }
    text_append(&out, ".");
    entry_set(report, "conclusion", text_finish(&out, work->memory));
}
