/* A claim's outcome, put into words and numbers. The verdict comes first and alone, so that the work of
 * explaining it, by factoring the residual or finding special parameters, can never cost the verdict. */
#include "prove/report/entries.h"

#include "base/text.h"
#include "expr/calculus.h"
#include "model/quantity.h"
#include "prove/obligations/claims.h"
#include "prove/obligations/firing.h"
#include "prove/obligations/invariance.h"
#include "prove/obligations/kinks.h"
#include "prove/obligations/shape.h"
#include "prove/report/present.h"
#include "prove/report/rotations.h"
#include "prove/search/special.h"

#include <math.h>

static expr_list witness_symbols(prover *work, const claim *stated, const outcome *result)
{
    const hybrid_system *system = work->system;
    expr_list symbols = {0};
    LIST_EACH (const parameter, each, system->parameters)
        LIST_PUSH(work->memory, symbols, each->symbol);
    unsigned content = (result->residual ? result->residual->content : 0) |
                       (result->condition ? result->condition->content : 0);
    LIST_EACH (const term, each, stated->terms)
        content |= each->formula.value->content;
    if (content & HAS_TIME)
        LIST_PUSH(work->memory, symbols, system->time);
    LIST_EACH (const variable, each, system->state)
        LIST_PUSH(work->memory, symbols, each->symbol);
    const expr *const read[] = {result->residual, result->condition,
                                stated->terms.count ? stated->terms.items[0].formula.value : NULL,
                                stated->terms.count > 1 ? stated->terms.items[1].formula.value : NULL};
    const expr_list unknowns = expr_symbols(work->memory, read, COUNT_OF(read), HAS_AUXILIARY);
    LIST_EACH (const expr *, each, unknowns)
        if (system_reads_friction(system, *each))
            LIST_PUSH(work->memory, symbols, *each);
    for (int i = 0; i < result->twins.count; i++)
        LIST_PUSH(work->memory, symbols, result->twins.items[i]);
    return symbols;
}

static void add_witness(prover *work, json_t *entry, const claim *stated, const outcome *result)
{
    const expr_list symbols = witness_symbols(work, stated, result);
    json_t *numbers = json_object();
    text exact = {0};
    for (int i = 0; i < symbols.count; i++) {
        const char *name = symbols.items[i]->symbol->name;
        const double value = present_value(result->witness, symbols.items[i]);
        json_object_set_new(numbers, name, isfinite(value) ? json_real(value) : json_null());
        text_printf(&exact, "%s%s = %s", i ? ", " : "", name,
                    present_number(work, result->witness, symbols.items[i]));
    }
    for (int i = 0; i < work->system->functions.count; i++) {
        const expr_function *function = work->system->functions.items[i];
        const expr *other = witness_body(result->witness, function);
        text_printf(&exact, ", %s(", function->name);
        for (int k = 0; k < function->arity; k++)
            text_printf(&exact, "%s%s", k ? ", " : "", function->formals[k]->symbol->name);
        text_printf(&exact, ") = %s", present_short(work, other ? other : function->body));
    }
    json_object_set_new(entry, "witness", numbers);
    entry_set(entry, "point", text_finish(&exact, work->memory));
}

/* Whether the node hides the sign of a factor that f also divides by, as abs(y) does in y/abs(y). */
static bool has_bare_sign(prover *work, const expr *node, expr_list nodes)
{
    if (!(node->content & HAS_MOTION) || expr_is_condition(node) ||
        (!expr_switch(work->pool, node) && !shape_is_half_power(node)))
        return false;
    const expr *simple = search_simplified(work, NULL, node);
    const expr_list parts = expr_nodes(work->memory, &simple, 1);
    LIST_EACH (const expr *, part, parts) {
        const bool is_sign =
            (*part)->kind == EXPR_CALL && ((*part)->call == CALL_SIGN || (*part)->call == CALL_ABS);
        const expr *edge =
            is_sign ? expr_and(work->pool, work->allowed, is_zero(work->pool, (*part)->operands[0])) : NULL;
        LIST_EACH (const expr *, divisor, nodes)
            if (edge && shape_is_divisor(*divisor) && (*divisor)->content & HAS_MOTION &&
                !prover_is_empty(work, edge) && prover_shows_zero(work, edge, (*divisor)->operands[0]))
                return true;
    }
    return false;
}

/* atan(y/x) jumps where x passes 0. */
static const expr *jump_in(prover *work, const expr *f)
{
    const expr_list nodes = expr_nodes(work->memory, &f, 1);
    for (int i = 0; i < nodes.count; i++) {
        const expr *node = nodes.items[i];
        if (has_bare_sign(work, node, nodes))
            return node;
        if (node->kind != EXPR_CALL || (node->call != CALL_ATAN && node->call != CALL_TANH))
            continue;
        if (!prover_shows(work, work->allowed, shape_smoothness(work->pool, node->operands, 1, HAS_MOTION)))
            return node;
    }
    return shape_jump(work->pool, f, HAS_MOTION);
}

const char *entry_jump_warning(prover *work, const term *integral)
{
    const expr *jump = jump_in(work, integral->formula.value);
    return jump ? arena_printf(work->memory,
                               "%s may jump where %s does; it is constant only between its jumps",
                               integral->name, present_short(work, jump))
                : NULL;
}

static const char *jump_warning(prover *work, const claim *stated)
{
    if (!claim_is_of_integrals(stated))
        return NULL;
    LIST_EACH (const term, each, stated->terms) {
        bool is_declared = false;
        LIST_EACH (const quantity, other, work->system->quantities)
            is_declared |=
                other->kind == QUANTITY_INTEGRAL && other->term.formula.value == each->formula.value;
        const char *warning =
            stated->kind == CLAIM_INTEGRAL || !is_declared ? entry_jump_warning(work, each) : NULL;
        if (warning)
            return warning;
    }
    return NULL;
}

/* The search cannot enclose a double zero that is irrational, as of sin(x) == 1, so those are tried. */
static bool has_point_at_extreme(prover *work, const expr *condition, const expr *wave)
{
    if (wave->kind != EXPR_CALL || (wave->call != CALL_SIN && wave->call != CALL_COS))
        return false;
    expr_pool *pool = work->pool;
    const expr_list symbols = expr_symbols(work->memory, &wave, 1, HAS_MOTION);
    if (symbols.count == 0)
        return false;
    const expr *const replaced[] = {wave->operands[0], symbols.items[0]};
    const expr *quarter_turn = expr_div(pool, expr_pi(pool), expr_integer(pool, 2));
    for (int quarters = -1; quarters <= 2; quarters++) {
        const expr *angle = expr_mul(pool, expr_integer(pool, quarters), quarter_turn), *slope;
        const expr *value = shape_solve(pool, expr_sub(pool, replaced[0], angle), replaced[1], &slope);
        const expr *const values[] = {angle, value};
        if (value && prover_point(work, expr_substitute(pool, condition, replaced, values, 2), 0))
            return true;
    }
    return false;
}

static bool has_point(prover *work, const expr *condition)
{
    if (prover_point(work, condition, 0))
        return true;
    const expr_list conjuncts = expr_conjuncts(work->memory, condition);
    LIST_EACH (const expr *, each, conjuncts)
        for (int side = 0; side < 2 && (*each)->kind == EXPR_EQUAL; side++)
            if (has_point_at_extreme(work, condition, (*each)->operands[side]))
                return true;
    return false;
}

/* As with `assume x > 0` and a wall at x = 0: the claim holds, but only because nothing hits the wall. */
static const char *idle_surface_warning(prover *work, const claim *stated)
{
    if (stated->kind < CLAIM_HYBRID || stated->kind > CLAIM_INTEGRABLE)
        return NULL;
    const expr *own = expr_and(work->pool, stated->when.defined, stated->when.value);
    LIST_EACH (const term, each, stated->terms)
        own = expr_and(work->pool, own, each->formula.defined);
    own = kinks_ignored(work, own);
    LIST_EACH (const surface, on, work->system->surfaces) {
        const expr *impacts =
            on->has_map ? expr_and(work->pool, firing_of(work, on)->impacts.outer, own) : NULL;
        if (impacts && prover_is_empty(work, impacts))
            return arena_printf(
                work->memory,
                "this proves nothing about %s, which never fires where the assumptions hold and "
                "the model and the claim are defined",
                on->name);
        if (impacts && !has_point(work, impacts))
            return arena_printf(
                work->memory,
                "no point was found at which %s fires; if there is none, this proves nothing about it",
                on->name);
    }
    return NULL;
}

/* The domain is not proved empty, or the claim would be an error, but it may be empty all the same. */
static const char *vacuity_warning(prover *work, const claim *stated)
{
    if (has_point(work, claim_domain(work, stated)))
        return idle_surface_warning(work, stated);
    return "no point was found that meets this claim's conditions and the model's; if there is none, this "
           "proves nothing";
}

/* A claim about the motion says little on a set that the motion leaves. */
static const char *invariance_warning(prover *work, const claim *stated)
{
    if (stated->kind != CLAIM_INTEGRAL && stated->kind != CLAIM_SYMMETRY &&
        (stated->kind < CLAIM_HYBRID || stated->kind > CLAIM_JOINT))
        return NULL;
    const expr *when = kinks_ignored(work, expr_and(work->pool, stated->when.defined, stated->when.value));
    const outcome found = invariance_of_domain(work, when);
    return found.verdict == VERDICT_PROVED
               ? NULL
               : arena_printf(work->memory,
                              "this holds only while the motion stays in the claim's domain, and %s",
                              found.reason);
}

/* A run takes x^n for any x while the parameter n is whole, but a proof needs x > 0. */
static const char *power_warning(prover *work, const claim *stated)
{
    expr_list written = kinks_generators(work);
    LIST_EACH (const variable, each, work->system->state)
        LIST_PUSH(work->memory, written, each->flow);
    for (int i = 0; stated->kind != CLAIM_INTEGRAL && i < work->system->surfaces.count; i++)
        LIST_PUSH(work->memory, written, work->system->surfaces.items[i].level.value);
    const bool is_of_motion = claim_is_of_integrals(stated) || stated->kind == CLAIM_INVARIANT;
    const expr_list nodes = expr_nodes(work->memory, written.items, is_of_motion ? written.count : 0);
    const expr *around = expr_and(work->pool, work->allowed, stated->when.value);
    LIST_EACH (const expr *, node, nodes) {
        const expr *const *operands = (*node)->operands;
        if ((*node)->kind == EXPR_POWER && operands[1]->content & HAS_PARAMETER &&
            operands[0]->content & HAS_STATE &&
            prover_point(work, expr_and(work->pool, around, is_negative(work->pool, operands[0])), 0))
            return arena_printf(work->memory,
                                "this is proved only where %s > 0, since the exponent of %s is no constant",
                                present_short(work, operands[0]), present_short(work, *node));
    }
    return NULL;
}

json_t *entry_verdict(prover *work, const claim *stated, outcome *result)
{
    static const char *const words[] = {
        [VERDICT_UNDECIDED] = "undecided", [VERDICT_PROVED] = "proved", [VERDICT_REFUTED] = "refuted"};
    json_t *entry = json_object();
    *result = (outcome){0};
    if (prover_is_empty(work, claim_domain(work, stated))) {
        entry_set(entry, "error",
                  "this claim's domain is empty: no point meets its conditions and the model's, "
                  "with its expressions defined");
        return entry;
    }
    *result = claim_judge(work, stated);
    entry_set(entry, "verdict", words[result->verdict]);
    if (result->verdict == VERDICT_PROVED) {
        entry_set(entry, "reason", "");
        const char *warning = power_warning(work, stated);
        warning = warning ? warning : vacuity_warning(work, stated);
        warning = warning ? warning : invariance_warning(work, stated);
        entry_set(entry, "warning", warning ? warning : jump_warning(work, stated));
        return entry;
    }
    entry_set(entry, "summary", result->reason);
    entry_set(entry, "reason", result->reason);
    if (result->verdict != VERDICT_REFUTED || !result->witness)
        return entry;
    add_witness(work, entry, stated, result);
    entry_set(entry, "reason",
              arena_printf(work->memory, "%s, at %s", result->reason, entry_text(entry, "point")));
    const double value = result->residual ? present_value(result->witness, result->residual) : NAN;
    if (isfinite(value) && value != 0)
        json_object_set_new(entry, "value", json_real(value));
    return entry;
}

json_t *entry_residual(prover *work, const outcome *refutation)
{
    json_t *entry = json_object();
    if (refutation->residual) {
        const expr *residual = present_simplified(work, refutation->condition, refutation->residual);
        residual = rotations_named(work, refutation->residual, residual);
        entry_set(entry, "subject", refutation->subject);
        entry_set(entry, "residual", residual->content & HAS_SOLUTION ? NULL : present_short(work, residual));
    }
    return entry;
}

json_t *entry_special_cases(prover *work, const claim *refuted)
{
    const expr_list cases = special_cases(work, refuted);
    json_t *texts = json_array();
    for (int i = 0; i < cases.count; i++)
        json_array_append_new(texts, json_string(present_equations(work, cases.items[i])));
    return json_pack("{so}", "holds_if", texts);
}
