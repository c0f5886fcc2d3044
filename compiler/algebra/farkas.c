/* Signs by linear programming. To show p >= 0, suppose -p > 0, and look for a combination with weights >= 0
 * of that and of things known to be >= 0, at least one of them > 0, that is the zero polynomial (Farkas,
 * Motzkin). The things known are the facts, the rules with both signs, their multiples that share a term with
 * p, and monomials of known sign. The simplex method finds the weights, and they are checked. */
#include "algebra/ring.h"

#include <stdlib.h>

enum { MAX_GOAL_TERMS = 60, MAX_FACT_TERMS = 60, MAX_FACTS = 60, MAX_COLUMNS = 200, MAX_SQUARED_TERMS = 3 };

static void pivot(fmpq_mat_t table, slong row, slong column)
{
    fmpq_t scale;
    fmpq_init(scale);
    fmpq_inv(scale, fmpq_mat_entry(table, row, column));
    for (slong j = 0; j < table->c; j++)
        fmpq_mul(fmpq_mat_entry(table, row, j), fmpq_mat_entry(table, row, j), scale);
    for (slong i = 0; i < table->r; i++) {
        fmpq_set(scale, fmpq_mat_entry(table, i, column));
        for (slong j = 0; i != row && !fmpq_is_zero(scale) && j < table->c; j++)
            if (!fmpq_is_zero(fmpq_mat_entry(table, row, j)))
                fmpq_submul(fmpq_mat_entry(table, i, j), scale, fmpq_mat_entry(table, row, j));
    }
    fmpq_clear(scale);
}

/* The row with the least ratio, and among those the least basic variable: Bland's rule cannot cycle. */
static slong leaving_row(const fmpq_mat_t table, const slong *basic, slong column)
{
    fmpq_t ratio, least;
    fmpq_init(ratio);
    fmpq_init(least);
    slong best = -1;
    for (slong i = 0; i < table->r - 1; i++) {
        if (fmpq_sgn(fmpq_mat_entry(table, i, column)) <= 0)
            continue;
        fmpq_div(ratio, fmpq_mat_entry(table, i, table->c - 1), fmpq_mat_entry(table, i, column));
        const int order = best < 0 ? -1 : fmpq_cmp(ratio, least);
        if (order < 0 || (order == 0 && basic[i] < basic[best])) {
            best = i;
            fmpq_set(least, ratio);
        }
    }
    fmpq_clear(ratio);
    fmpq_clear(least);
    return best;
}

/* Phase one of the simplex method. The last column is the right side, and the last row the sum of the
 * others, which is brought down to zero if the equations have a solution >= 0. */
static bool find_weights(fmpq_mat_t table, fmpq *weights)
{
    const slong rows = table->r - 1, columns = table->c - 1;
    slong *basic = memory_allocate((size_t)rows, sizeof *basic);
    for (slong i = 0; i < rows; i++) {
        basic[i] = i - rows;
        for (slong j = 0; j <= columns; j++)
            fmpq_add(fmpq_mat_entry(table, rows, j), fmpq_mat_entry(table, rows, j),
                     fmpq_mat_entry(table, i, j));
    }
    for (slong j = 0; j < columns && !fmpq_is_zero(fmpq_mat_entry(table, rows, columns)); j++) {
        const slong row = fmpq_sgn(fmpq_mat_entry(table, rows, j)) > 0 ? leaving_row(table, basic, j) : -1;
        if (row >= 0) {
            pivot(table, row, j);
            basic[row] = j;
            j = -1;
        }
    }
    for (slong i = 0; i < rows; i++)
        if (basic[i] >= 0)
            fmpq_set(weights + basic[i], fmpq_mat_entry(table, i, columns));
    free(basic);
    return fmpq_is_zero(fmpq_mat_entry(table, rows, columns));
}

static bool is_certificate(ring *r, fact_list known, const fmpq *weights)
{
    const form *sum = r->zero;
    bool is_strict = false;
    for (int j = 0; j < known.count; j++) {
        if (fmpq_sgn(weights + j) < 0)
            return false;
        sum = form_add(r, sum, form_scale(r, known.items[j].value, weights + j));
        is_strict |= known.items[j].is_strict && !fmpq_is_zero(weights + j);
    }
    return is_strict && form_is_zero(r, sum);
}

static const form *support_of(ring *r, fact_list known)
{
    const form **values = memory_allocate((size_t)known.count, sizeof *values);
    for (int j = 0; j < known.count; j++)
        values[j] = known.items[j].value;
    const form *support = form_support(r, values, known.count);
    free(values);
    return support;
}

static bool are_contradictory(ring *r, fact_list known, const form *support)
{
    const slong rows = form_length(r, support);
    fmpq_mat_t table;
    fmpq_mat_init(table, rows + 2, known.count + 1);
    for (int j = 0; j < known.count; j++) {
        form_write_column(r, table, j, known.items[j].value, support);
        fmpq_set_si(fmpq_mat_entry(table, rows, j), known.items[j].is_strict, 1);
    }
    fmpq_one(fmpq_mat_entry(table, rows, known.count));
    fmpq *weights = _fmpq_vec_init(known.count);
    const bool is_found = find_weights(table, weights) && is_certificate(r, known, weights);
    _fmpq_vec_clear(weights, known.count);
    fmpq_mat_clear(table);
    return is_found;
}

/* ---- What is known ---- */

static void add_if_signed(ring *r, arena *scratch, fact_list *known, const form *value, sign_set sign)
{
    if (!(sign & SIGN_NEGATIVE))
        LIST_PUSH(scratch, *known, (fact){value, !(sign & SIGN_ZERO)});
    if (!(sign & SIGN_POSITIVE))
        LIST_PUSH(scratch, *known, (fact){form_neg(r, value), !(sign & SIGN_ZERO)});
}

/* A fact that has been reduced may have a denominator, whose square is positive. */
static fact_list all_facts(ring *r)
{
    fact_list all = {.items = r->usable.items, .capacity = r->usable.capacity};
    LIST_EACH (const fact, each, r->facts) {
        if (form_length(r, each->value) > MAX_FACT_TERMS)
            continue;
        const form *value = form_reduce(r, each->value), *top = form_top(r, value);
        for (int i = 0; i < value->count; i++) {
            const factor below = r->factors.items[value->below[i].factor];
            if (value->below[i].exponent % 2 && (below.sign & SIGN_NEGATIVE))
                top = below.sign & SIGN_POSITIVE ? form_mul_unreduced(r, top, below.value) : form_neg(r, top);
        }
        if (form_length(r, top) <= MAX_FACT_TERMS)
            LIST_PUSH(r->memory, all, (fact){top, each->is_strict});
    }
    for (const generator *g = r->generators; g < r->generators + r->count; g++)
        if (g->degree > 1 && form_length(r, g->value) <= MAX_FACT_TERMS)
            add_if_signed(r, r->memory, &all, ring_rule_polynomial(r, g), SIGN_ZERO);
    return all;
}

/* Those that share a generator with the goal, then with these, and so on. */
static fact_list related_facts(ring *r, arena *scratch, const form *goal)
{
    const fact_list all = r->usable;
    bool *is_related = ARENA_NEW(scratch, bool, r->capacity), *is_taken = ARENA_NEW(scratch, bool, all.count);
    bool *uses = ARENA_NEW(scratch, bool, all.count * r->capacity);
    for (int j = 0; j < all.count; j++)
        form_mark_generators(r, all.items[j].value, uses + j * r->capacity);
    form_mark_generators(r, goal, is_related);
    fact_list related = {0};
    for (int before = -1; before < related.count;) {
        before = related.count;
        for (int j = 0; j < all.count && related.count < MAX_FACTS; j++)
            for (int i = 0; i < r->count && !is_taken[j]; i++)
                if (is_related[i] && uses[j * r->capacity + i]) {
                    is_taken[j] = true;
                    LIST_PUSH(scratch, related, all.items[j]);
                }
        for (int j = before; j < related.count; j++)
            form_mark_generators(r, related.items[j].value, is_related);
    }
    return related;
}

static void add_multiples(ring *r, arena *scratch, fact_list *known, fact each, const form *goal)
{
    const sign_set sign = each.is_strict ? SIGN_POSITIVE : SIGN_NONNEGATIVE;
    fmpq_mpoly_t quotient;
    fmpq_mpoly_init(quotient, r->context);
    for (slong u = 0; u < form_length(r, each.value); u++) {
        const form *own = form_term(r, each.value, u);
        for (slong t = 0; t < form_length(r, goal) && known->count < MAX_COLUMNS; t++) {
            if (r->failure ||
                !fmpq_mpoly_divides(quotient, form_term(r, goal, t)->top, own->top, r->context) ||
                fmpq_mpoly_is_fmpq(quotient, r->context))
                continue;
            const form *by = form_polynomial(r, quotient);
            add_if_signed(r, scratch, known, form_mul_unreduced(r, by, each.value),
                          signs_of_product(sign, term_sign(r, by, 0)));
        }
    }
    fmpq_mpoly_clear(quotient, r->context);
}

static sign_set combine(ring *r, arena *scratch, const form *goal, sign_set sign)
{
    fact_list known = related_facts(r, scratch, goal);
    const int related = known.count;
    if (related == 0)
        return sign;
    for (int j = 0; j < related; j++)
        if (form_length(r, known.items[j].value) > 1)
            add_multiples(r, scratch, &known, known.items[j], goal);
    if (form_length(r, goal) <= MAX_SQUARED_TERMS)
        LIST_PUSH(scratch, known, (fact){form_mul_unreduced(r, goal, goal), false});
    const int supposed = known.count;
    LIST_PUSH(scratch, known, (fact){goal, false});
    const form *support = support_of(r, known);
    for (slong t = 0; t < form_length(r, support); t++)
        add_if_signed(r, scratch, &known, form_term(r, support, t), term_sign(r, support, t));

    for (sign_set side = SIGN_NEGATIVE; side <= SIGN_POSITIVE; side <<= 2) {
        known.items[supposed] = (fact){side == SIGN_POSITIVE ? goal : form_neg(r, goal), true};
        if ((sign & side) && !ring_has_stopped(r) && are_contradictory(r, known, support))
            sign &= ~side;
        known.items[supposed].is_strict = false;
        if (!(sign & side) && (sign & SIGN_ZERO) && !ring_has_stopped(r) &&
            are_contradictory(r, known, support))
            sign &= ~SIGN_ZERO;
    }
    return sign;
}

/* Whether some term of some fact, other than a constant, divides this monomial. */
static bool is_divided_by_a_fact(const ring *r, const ulong *monomial, ulong *own)
{
    LIST_EACH (const fact, each, r->usable)
        for (slong u = 0; u < form_length(r, each->value); u++) {
            fmpq_mpoly_get_term_exp_ui(own, each->value->top, u, r->context);
            bool divides = true, is_constant = true;
            for (int i = 0; i < r->count && divides; i++) {
                divides = own[i] <= monomial[i];
                is_constant &= own[i] == 0;
            }
            if (divides && !is_constant)
                return true;
        }
    return false;
}

/* Most questions end here: a term of unknown sign that nothing can cancel. A constant term lets the square of
 * the goal cancel it. */
static bool can_cancel_open_terms(const ring *r, const form *goal)
{
    ulong *exponents = memory_allocate(2 * (size_t)r->capacity, sizeof *exponents);
    const slong length = form_length(r, goal);
    const bool has_square = length <= MAX_SQUARED_TERMS &&
                            fmpz_mpoly_get_coeff_si_ui(goal->top->zpoly, exponents, r->context->zctx);
    bool can_cancel = r->usable.count > 0;
    for (slong t = 0; t < length && can_cancel && !has_square; t++) {
        fmpq_mpoly_get_term_exp_ui(exponents, goal->top, t, r->context);
        can_cancel = !signs_are_open(term_sign(r, goal, t)) ||
                     is_divided_by_a_fact(r, exponents, exponents + r->capacity);
    }
    free(exponents);
    return can_cancel;
}

sign_set farkas_sign(ring *r, const form *polynomial, sign_set known)
{
    if (form_length(r, polynomial) > MAX_GOAL_TERMS || ring_has_stopped(r))
        return known;
    if (r->usable_version != r->version) {
        r->usable = all_facts(r);
        r->usable_version = r->version;
    }
    if (!can_cancel_open_terms(r, polynomial))
        return known;
    const int mark = r->forms.count;
    arena *scratch = arena_create();
    const sign_set sign = combine(r, scratch, polynomial, known);
    arena_destroy(scratch);
    ring_release(r, mark, NULL);
    return r->failure ? known : sign;
}
