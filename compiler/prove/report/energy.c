/* The energy of a Lagrangian system, and its moving energies, after Fasso and Sansonetto.
 *
 * Constraints S v + s = 0 with s != 0 do work, so the energy changes at the power of their reaction. If a
 * field Y preserves L and the kernel of S, and satisfies the constraints itself, then E - <p, Y> is
 * conserved. A model states its symmetries without a speed, so Y is sought among their multiples, by a linear
 * relation. */
#include "prove/report/entries.h"

#include "algebra/algebra.h"
#include "base/text.h"
#include "model/quantity.h"
#include "prove/obligations/claims.h"
#include "prove/obligations/shape.h"
#include "prove/report/present.h"
#include "prove/report/rotations.h"

/* The velocity on which the force on this variable does work, or NULL. */
static const variable *velocity_of(const hybrid_system *system, const variable *each)
{
    if (each->kind == VARIABLE_COORDINATE)
        return &system->state.items[each->partner];
    return each->kind == VARIABLE_ANGULAR_VELOCITY ? each : NULL;
}

static const expr *reaction_power(prover *work, const expr *condition, text *written)
{
    const expr *power = expr_integer(work->pool, 0);
    LIST_EACH (const variable, each, work->system->state) {
        const variable *velocity = velocity_of(work->system, each);
        if (!velocity || !each->reaction || prover_shows_zero(work, condition, each->reaction))
            continue;
        power = expr_add(work->pool, power, expr_mul(work->pool, each->reaction, velocity->symbol));
        text_printf(written, "%sreaction(%s)*%s", written->length ? " + " : "", each->name, velocity->name);
    }
    return power;
}

json_t *entry_energy(prover *work)
{
    const term energy = {.name = "energy()", .formula = work->system->energy};
    json_t *entry = entry_rate(work, &energy);
    const outcome result = entry_conserved(work, expr_truth(work->pool, true), &energy);
    if (result.verdict != VERDICT_REFUTED || !result.residual)
        return entry;
    text written = {0};
    const expr *power = reaction_power(work, result.condition, &written);
    if (written.length > 0 &&
        prover_shows_zero(work, result.condition, expr_sub(work->pool, result.residual, power)))
        entry_set(entry, "power", text_string(&written));
    text_clear(&written);
    return entry;
}

/* ---- Moving energies ---- */

/* The sum over the constraints of S Y, or of s if there is no field. A weight keeps each apart. */
static const expr *weighted_constraints(prover *work, const symmetry *field, const expr *const *weights)
{
    const hybrid_system *system = work->system;
    expr_map velocities = {0};
    LIST_EACH (const variable, each, system->state)
        if (velocity_of(system, each))
            expr_map_put(&velocities, velocity_of(system, each)->symbol, expr_integer(work->pool, 0));
    for (int i = 0; field && i < field->components.count; i++) {
        const assignment *component = &field->components.items[i];
        const variable *velocity = velocity_of(system, &system->state.items[component->variable]);
        if (velocity)
            expr_map_put(&velocities, velocity->symbol, component->formula.value);
    }
    const expr *sum = expr_integer(work->pool, 0);
    for (int i = 0; i < system->constraints.count; i++) {
        const constraint *each = &system->constraints.items[i];
        const expr *value = expr_replace(work->pool, field ? each->linear : each->residual, &velocities);
        sum = expr_add(work->pool, sum, expr_mul(work->pool, weights[i], value));
    }
    expr_map_clear(&velocities);
    return sum;
}

typedef LIST(const symmetry *) symmetry_list;

/* Constants c for which the sum of c[k] times field k satisfies the constraints, or NULL. */
static const expr **find_speeds(prover *work, symmetry_list fields, bool *are_linear)
{
    const int count = work->system->constraints.count;
    const expr **weights = ARENA_NEW(work->memory, const expr *, count + 1);
    for (int i = 0; i < count; i++)
        weights[i] = expr_new_symbol(work->pool, "weight", HAS_STATE);
    const expr **items = ARENA_NEW(work->memory, const expr *, fields.count + 1);
    for (int k = 0; k <= fields.count; k++)
        items[k] = weighted_constraints(work, k < fields.count ? fields.items[k] : NULL, weights);
    *are_linear = prover_shows_zero(work, work->allowed, items[fields.count]);
    const linear_relations found =
        algebra_relations(work->pool, work->allowed, items, fields.count + 1, HAS_VARIABLE);
    LIST_EACH (const linear_relation, each, found.relations)
        if (each->last == fields.count &&
            prover_shows_zero(work, work->allowed,
                              expr_dot(work->pool, each->coefficients, items, fields.count + 1)))
            return each->coefficients;
    return NULL;
}

static const char *declared_as(prover *work, const expr *value)
{
    LIST_EACH (const quantity, each, work->system->quantities)
        if (prover_shows_zero(work, work->allowed, expr_sub(work->pool, each->term.formula.value, value)))
            return each->term.name;
    return NULL;
}

static const char *describe(prover *work, json_t *entry, symmetry_list fields, const expr *const *speeds)
{
    expr_pool *pool = work->pool;
    term moving = {.name = "the moving energy", .formula = work->system->energy};
    const expr *field = expr_integer(pool, 0), *written = expr_new_symbol(pool, "energy()", HAS_AUXILIARY);
    for (int k = 0; k < fields.count; k++) {
        const symmetry *each = fields.items[k];
        const char *momentum = arena_printf(work->memory, "momentum(%s)", each->name);
        field = expr_add(pool, field,
                         expr_mul(pool, speeds[k], expr_new_symbol(pool, each->name, HAS_AUXILIARY)));
        written = expr_sub(pool, written,
                           expr_mul(pool, speeds[k], expr_new_symbol(pool, momentum, HAS_AUXILIARY)));
        moving.formula.value =
            expr_sub(pool, moving.formula.value, expr_mul(pool, speeds[k], each->momentum.value));
        moving.formula.defined = expr_and(pool, moving.formula.defined, each->momentum.defined);
    }
    if (entry_conserved(work, expr_truth(work->pool, true), &moving).verdict != VERDICT_PROVED)
        return arena_printf(work->memory,
                            "%s satisfies the constraints, but %s is not shown to be conserved: that "
                            "needs a system free of t and of forces",
                            present_text(work, field), present_text(work, written));
    entry_set(entry, "field", present_text(work, field));
    entry_set(entry, "moving_energy", present_text(work, written));
    const expr *value = moving.formula.value;
    entry_set(entry, "formula",
              present_text(work, rotations_named(work, value, present_shortest(work, NULL, value))));
    entry_set(entry, "integral", declared_as(work, moving.formula.value));
    return NULL;
}

/* Why the conditions do not hold, or NULL after describing the moving energy. */
static const char *obstacle(prover *work, json_t *entry, const symmetry *field)
{
    symmetry_list fields = {0};
    LIST_EACH (const symmetry, each, work->system->symmetries) {
        if (field && each != field)
            continue;
        const outcome result = claim_symmetry(work, expr_truth(work->pool, true), each, false);
        if (result.verdict == VERDICT_PROVED)
            LIST_PUSH(work->memory, fields, each);
        else if (field)
            return result.verdict == VERDICT_REFUTED ? result.reason : "it is not shown to be a symmetry";
    }
    bool are_linear;
    const expr **speeds = find_speeds(work, fields, &are_linear);
    if (are_linear)
        return work->system->constraints.count ? "the constraints are linear, so no frame needs to move"
                                               : "there are no constraints, so no frame needs to move";
    return speeds ? describe(work, entry, fields, speeds)
                  : "no multiple of it was found to satisfy the constraints";
}

json_t *entry_moving_energy(prover *work, const symmetry *field)
{
    json_t *entry = json_object();
    const char *reason = obstacle(work, entry, field);
    json_object_set_new(entry, "holds", json_boolean(!reason));
    entry_set(entry, "reason", reason);
    if (field) {
        const term momentum = {.name = "the momentum", .formula = field->momentum};
        const verdict conserved = entry_conserved(work, expr_truth(work->pool, true), &momentum).verdict;
        if (conserved != VERDICT_UNDECIDED)
            json_object_set_new(entry, "momentum_conserved", json_boolean(conserved == VERDICT_PROVED));
    }
    return entry;
}
