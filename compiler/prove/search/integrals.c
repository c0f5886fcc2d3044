/* Two linear problems. The relations among the monomials themselves, such as (x^2 + y^2)/r^2 = 1 or a
 * constraint, tell which of them add nothing as functions. The relations among the rates of the others are
 * the integrals. Each relation ends on a monomial of its own, so the basis comes lowest degree first. */
#include "prove/search/integrals.h"

#include "algebra/algebra.h"
#include "model/places.h"
#include "model/quantity.h"
#include "prove/obligations/coulomb.h"
#include "prove/obligations/friction.h"
#include "prove/obligations/shape.h"
#include "prove/report/present.h"
#include "prove/search/ansatz.h"
#include "prove/search/phase.h"

#include <string.h>

enum { MOST_PRODUCTS = 400 };

/* ---- Clearing denominators ---- */

static const expr *denominator_of(expr_pool *pool, const expr *f)
{
    const expr *const *factors = f->kind == EXPR_PRODUCT ? f->operands : &f;
    const expr *below = expr_integer(pool, 1);
    for (int i = 0; i < (f->kind == EXPR_PRODUCT ? f->count : 1); i++) {
        const expr *factor = factors[i];
        if (factor->kind == EXPR_NUMBER) {
            fmpq_t whole;
            fmpq_init(whole);
            fmpz_set(fmpq_numref(whole), fmpq_denref(&factor->number));
            below = expr_mul(pool, below, expr_number(pool, whole));
            fmpq_clear(whole);
        } else if (shape_is_divisor(factor)) {
            below = expr_div(pool, below, factor);
        }
    }
    return below;
}

const expr *integrals_combine(expr_pool *pool, const expr *const *coefficients, const expr *const *items,
                              int count)
{
    const expr *scale = expr_integer(pool, 1);
    for (int i = 0; i < count; i++)
        if (!expr_is_zero(coefficients[i]))
            scale = expr_mul(pool, scale, denominator_of(pool, expr_mul(pool, scale, coefficients[i])));
    expr_list terms = {0};
    for (int i = 0; i < count; i++)
        if (!expr_is_zero(coefficients[i]))
            LIST_PUSH(
                expr_pool_arena(pool), terms,
                expr_mul(pool, present_compact(pool, expr_mul(pool, scale, coefficients[i])), items[i]));
    return expr_sum(pool, terms.items, terms.count);
}

/* ---- The search ---- */

const expr *integrals_rate(prover *work, const expr *f)
{
    const expr *rate = friction_as_symbols(work, system_rate(work->system, f));
    LIST_EACH (const friction, each, work->system->frictions)
        rate = expr_substitute(work->pool, rate, each->force, coulomb_sliding_force(work->pool, each).items,
                               each->dimension);
    return rate;
}

bool *integrals_dependent(prover *work, const expr *condition, expr_list items)
{
    const linear_relations found =
        algebra_relations(work->pool, condition, items.items, items.count, HAS_VARIABLE);
    bool *is_dependent = ARENA_NEW(work->memory, bool, items.count);
    LIST_EACH (const linear_relation, each, found.relations)
        is_dependent[each->last] = true;
    return found.is_complete ? is_dependent : NULL;
}

integral_basis integrals_search(const polynomial_space *space)
{
    prover *work = space->work;
    if (space->is_in_momenta && phase_has_momenta(work->system))
        return integrals_in_momenta(space);
    const int *degrees;
    const expr_list all = ansatz_monomials(work->pool, space->variables, space->degree, &degrees);
    const bool *is_dependent = integrals_dependent(work, space->condition, all);
    if (!is_dependent)
        return (integral_basis){0};
    expr_list monomials = {0}, rates = {0};
    LIST(int) kept_degrees = {0};
    for (int i = 1; i < all.count; i++) {
        if (is_dependent[i])
            continue;
        LIST_PUSH(work->memory, monomials, all.items[i]);
        LIST_PUSH(work->memory, rates, integrals_rate(work, all.items[i]));
        LIST_PUSH(work->memory, kept_degrees, degrees[i]);
    }
    if (rates.count == 0)
        return (integral_basis){.is_complete = true};
    const linear_relations found = (space->with_pivots ? algebra_relations_with_pivots : algebra_relations)(
        work->pool, space->condition, rates.items, rates.count, HAS_VARIABLE);
    integral_basis result = {
        .is_complete = found.is_complete, .dimension = found.relations.count, .pivots = found.pivots};
    LIST_EACH (const linear_relation, each, found.relations) {
        const expr *value =
            integrals_combine(work->pool, each->coefficients, monomials.items, each->last + 1);
        LIST_PUSH(work->memory, result.basis, (found_integral){value, kept_degrees.items[each->last], NULL});
    }
    return result;
}

/* ---- A basis that a reader knows ---- */

typedef LIST(found_integral) integral_list;

static expr_list values_after_one(prover *work, const found_integral *items, int count)
{
    expr_list values = {0};
    LIST_PUSH(work->memory, values, expr_integer(work->pool, 1));
    for (int i = 0; i < count; i++)
        LIST_PUSH(work->memory, values, items[i].value);
    return values;
}

static term_list own_quantities(const polynomial_space *space)
{
    const hybrid_system *system = space->work->system;
    term_list own = {0};
    LIST_EACH (const quantity, each, system->quantities)
        if (each->kind != QUANTITY_OUTPUT && !(each->term.formula.value->content & HAS_SOLUTION))
            LIST_PUSH(system->memory, own, each->term);
    if (space->is_in_momenta && system->form == FORM_LAGRANGIAN)
        LIST_PUSH(system->memory, own, (term){.name = "energy()", .formula = system->energy});
    return own;
}

/* The model's own quantities that lie in the span, each with the degree that it has there. */
static integral_list declared_in_span(const polynomial_space *space, const integral_basis *found)
{
    prover *work = space->work;
    integral_list declared = {0};
    const term_list own = own_quantities(space);
    LIST_EACH (const term, each, own) {
        expr_list items = values_after_one(work, found->basis.items, found->basis.count);
        LIST_PUSH(work->memory, items, each->formula.value);
        const linear_relations relations =
            algebra_relations(work->pool, space->condition, items.items, items.count, HAS_VARIABLE);
        if (relations.relations.count != 1 || relations.relations.items[0].last != items.count - 1)
            continue;
        int top = found->basis.count;
        while (top > 0 && expr_is_zero(relations.relations.items[0].coefficients[top]))
            top--;
        if (top > 0)
            LIST_PUSH(work->memory, declared,
                      (found_integral){present_shortest(work, NULL, each->formula.value),
                                       found->basis.items[top - 1].degree, present_name(work, each)});
    }
    return declared;
}

static void append_products(prover *work, integral_list *list, int degree)
{
    const int count = list->count;
    expr_map seen = {0};
    for (int i = 0; i < count; i++)
        for (int k = 0; k < count && list->count - count < MOST_PRODUCTS; k++) {
            const found_integral a = list->items[i], b = list->items[k];
            if (a.degree + b.degree != degree || b.label->kind != EXPR_SYMBOL)
                continue;
            const expr *label = expr_mul(work->pool, a.label, b.label);
            if (!expr_map_get(&seen, label))
                LIST_PUSH(work->memory, *list,
                          (found_integral){expr_mul(work->pool, a.value, b.value), degree, label});
            expr_map_put(&seen, label, label);
        }
    expr_map_clear(&seen);
}

static void append_of_degree(prover *work, integral_list *list, const found_integral *items, int count,
                             int degree)
{
    for (int i = 0; i < count; i++)
        if (items[i].degree == degree)
            LIST_PUSH(work->memory, *list, items[i]);
}

static const expr *next_label(prover *work, int *serial)
{
    for (;;) {
        const char *name = arena_printf(work->memory, "F%d", ++*serial);
        bool is_taken =
            system_find_variable(work->system, name) >= 0 || system_find_parameter(work->system, name) >= 0;
        LIST_EACH (const quantity, each, work->system->quantities)
            is_taken |= strcmp(each->term.name, name) == 0;
        if (!is_taken)
            return expr_new_symbol(work->pool, name, HAS_AUXILIARY);
    }
}

void integrals_tidy(const polynomial_space *space, integral_basis *found)
{
    prover *work = space->work;
    const integral_list declared = found->basis.count ? declared_in_span(space, found) : (integral_list){0};
    integral_list chosen = {0};
    int serial = 0;
    for (int degree = 0; found->basis.count > 0 && degree <= space->degree; degree++) {
        const int settled = chosen.count;
        append_products(work, &chosen, degree);
        append_of_degree(work, &chosen, declared.items, declared.count, degree);
        const int preferred = chosen.count;
        append_of_degree(work, &chosen, found->basis.items, found->basis.count, degree);
        const bool *is_dependent =
            preferred > settled ? integrals_dependent(work, space->condition,
                                                      values_after_one(work, chosen.items, chosen.count))
                                : NULL;
        int kept = settled;
        for (int i = settled; i < chosen.count; i++)
            if (is_dependent ? !is_dependent[i + 1] : i >= preferred) {
                chosen.items[kept] = chosen.items[i];
                chosen.items[kept++].label =
                    i < preferred ? chosen.items[i].label : next_label(work, &serial);
            }
        chosen.count = kept;
    }
    found->basis.count = 0;
    LIST_EACH (const found_integral, each, chosen)
        if (!space->is_in_momenta || each->label->kind == EXPR_SYMBOL)
            LIST_PUSH(work->memory, found->basis, *each);
}
