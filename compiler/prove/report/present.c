/* The graph orders terms and factors by their age, and factors completely. A page does neither: it has the
 * terms that vary first, a bracket of parameters in front of its term, and 1 - e^2 left whole. */
#include "prove/report/present.h"

#include "expr/print.h"
#include "prove/obligations/shape.h"

#include <math.h>
#include <string.h>

enum { SHORT_LENGTH = 200, LONGEST_COMPARED = 20000, MOST_MERGED_TERMS = 4 };
enum { ACCURATE_BITS = 128, SHOWN_DIGITS = 20 };

/* ---- Compact forms ---- */

static bool is_negated(expr_pool *pool, const expr *f)
{
    const expr *coefficient;
    expr_split_coefficient(pool, f, &coefficient);
    return fmpq_sgn(&coefficient->number) < 0;
}

/* The sum times `factor`, term by term. */
static const expr *distribute(expr_pool *pool, const expr *sum, const expr *factor)
{
    const bool both = factor->kind == EXPR_SUM;
    expr_list terms = {0};
    for (int i = 0; i < sum->count; i++)
        for (int k = 0; k < (both ? factor->count : 1); k++)
            LIST_PUSH(expr_pool_arena(pool), terms,
                      expr_mul(pool, sum->operands[i], both ? factor->operands[k] : factor));
    return expr_sum(pool, terms.items, terms.count);
}

static const expr *base_of(const expr *factor, long *exponent)
{
    if (factor->kind == EXPR_POWER && expr_get_long(factor->operands[1], exponent))
        return factor->operands[0];
    *exponent = 1;
    return factor;
}

static bool is_short_sum(const expr *f)
{
    return f->kind == EXPR_SUM && f->count <= MOST_MERGED_TERMS;
}

static void merge_conjugates(expr_pool *pool, const expr **factors, int count)
{
    for (int i = 0; i < count; i++)
        for (int k = 0; k < count; k++) {
            long exponent, other_exponent;
            const expr *base = base_of(factors[i], &exponent), *other = base_of(factors[k], &other_exponent);
            if (i == k || exponent != other_exponent || !is_short_sum(base) || !is_short_sum(other))
                continue;
            const expr *product = distribute(pool, base, other);
            if (product->kind == EXPR_SUM && product->count == 2) {
                factors[i] = expr_powi(pool, product, exponent);
                factors[k] = expr_integer(pool, 1);
            }
        }
}

static void absorb_sign(expr_pool *pool, const expr **factors, int count)
{
    for (int i = 1; is_negated(pool, factors[0]) && i < count; i++) {
        long exponent;
        const expr *base = base_of(factors[i], &exponent);
        int negated = 0;
        for (int k = 0; base->kind == EXPR_SUM && k < base->count; k++)
            negated += is_negated(pool, base->operands[k]);
        if (negated > 0 && 2 * negated >= base->count && exponent % 2) {
            factors[i] = expr_powi(pool, distribute(pool, base, expr_integer(pool, -1)), exponent);
            factors[0] = expr_neg(pool, factors[0]);
        }
    }
}

static bool has_factor(const expr *f, const expr *factor)
{
    for (int i = 0; f->kind == EXPR_PRODUCT && i < f->count; i++)
        if (f->operands[i] == factor)
            return true;
    return f == factor;
}

static const expr *numeric_content(expr_pool *pool, const expr *sum)
{
    fmpq_t content;
    fmpq_init(content);
    for (int i = 0; i < sum->count; i++) {
        const expr *coefficient;
        expr_split_coefficient(pool, sum->operands[i], &coefficient);
        fmpq_gcd(content, content, &coefficient->number);
    }
    const expr *number = expr_number(pool, content);
    fmpq_clear(content);
    return number;
}

/* m*g*l - m*g*l*e^2 becomes m*g*l*(1 - e^2). */
static const expr *with_common_factor(expr_pool *pool, const expr *sum)
{
    const expr *first = sum->operands[0], *common = numeric_content(pool, sum);
    for (int i = 0; i < (first->kind == EXPR_PRODUCT ? first->count : 1); i++) {
        const expr *factor = first->kind == EXPR_PRODUCT ? first->operands[i] : first;
        bool is_common = factor->kind != EXPR_NUMBER;
        for (int k = 1; k < sum->count; k++)
            is_common = is_common && has_factor(sum->operands[k], factor);
        common = is_common ? expr_mul(pool, common, factor) : common;
    }
    return expr_is_one(common) ? sum
                               : expr_mul(pool, common, distribute(pool, sum, expr_powi(pool, common, -1)));
}

const expr *present_compact(expr_pool *pool, const expr *f)
{
    const expr *coefficient, *rest = expr_split_coefficient(pool, f, &coefficient);
    if (rest->kind == EXPR_SUM)
        f = expr_mul(pool, coefficient, with_common_factor(pool, rest));
    if (f->kind != EXPR_PRODUCT)
        return f;
    const expr **factors = arena_copy(expr_pool_arena(pool), f->operands, (size_t)f->count, sizeof *factors);
    merge_conjugates(pool, factors, f->count);
    absorb_sign(pool, factors, f->count);
    return expr_product(pool, factors, f->count);
}

/* The normal form on a condition holds only in general, so it may drop a case. The one on no condition drops
 * fewer. */
const expr *present_simplified(prover *work, const expr *condition, const expr *f)
{
    const expr *everywhere = expr_truth(work->pool, true);
    condition = condition ? condition : everywhere;
    for (const expr *used = condition;; used = everywhere) {
        const expr *simple = present_compact(work->pool, search_simplified(work, used, f));
        const expr *error = expr_sub(work->pool, f, simple), *valued = shape_has_value(work->pool, simple);
        if (simple->kind != EXPR_UNDEFINED &&
            (prover_shows_zero(work, expr_and(work->pool, used, valued), error) ||
             prover_shows_zero(work, expr_and(work->pool, condition, valued), error)))
            return simple;
        if (used == everywhere)
            return f;
    }
}

static size_t length_of(const prover *work, const expr *f)
{
    text out = {0};
    expr_print(&out, present_abbreviated(work, f), (expr_format){.limit = LONGEST_COMPARED});
    const size_t length = f->content & HAS_SOLUTION ? SIZE_MAX : out.length;
    text_clear(&out);
    return length;
}

const expr *present_shorter(const prover *work, const expr *f, const expr *g)
{
    return length_of(work, g) < length_of(work, f) ? g : f;
}

const expr *present_shortest(prover *work, const expr *condition, const expr *f)
{
    const expr *simple = present_compact(work->pool, search_simplified(work, condition, f));
    return present_shorter(work, f, simple) == f
               ? f
               : present_shorter(work, f, present_simplified(work, condition, f));
}

int present_pole_count(expr_list nodes)
{
    int count = 0;
    for (int i = 0; i < nodes.count; i++)
        count += nodes.items[i]->content & HAS_STATE && shape_is_divisor(nodes.items[i]);
    return count;
}

/* ---- Names ---- */

const expr *present_abbreviated(const prover *work, const expr *f)
{
    expr_pool *pool = work->pool;
    expr_map roots = {0}, replacements = {0};
    LIST_EACH (const term, each, work->system->abbreviations) {
        const expr *value = each->formula.value;
        if (value->kind == EXPR_POWER && value->operands[1] == expr_ratio(pool, 1, 2) &&
            value->content & HAS_VARIABLE)
            expr_map_put(&roots, value->operands[0], expr_new_symbol(pool, each->name, HAS_STATE));
    }
    const expr_list nodes = roots.count ? expr_nodes(work->memory, &f, 1) : (expr_list){0};
    for (int i = 0; i < nodes.count; i++) {
        const expr *node = nodes.items[i],
                   *root = node->kind == EXPR_POWER ? expr_map_get(&roots, node->operands[0]) : NULL;
        if (root && (shape_is_half_power(node) || expr_is_integer(node->operands[1])))
            expr_map_put(&replacements, node,
                         expr_pow(pool, root, expr_add(pool, node->operands[1], node->operands[1])));
    }
    f = replacements.count ? expr_replace(pool, f, &replacements) : f;
    expr_map_clear(&roots);
    expr_map_clear(&replacements);
    return f;
}

const expr *present_name(const prover *work, const term *named)
{
    const bool is_compound = strpbrk(named->name, "+-*/^") != NULL;
    return expr_new_symbol(work->pool,
                           is_compound ? arena_printf(work->memory, "(%s)", named->name) : named->name,
                           HAS_AUXILIARY);
}

const expr *present_in_knowns(prover *work, known_list list, const expr *form)
{
    list.items = arena_copy(work->memory, list.items, (size_t)list.count, sizeof(known));
    LIST_EACH (known, each, list)
        each->value = each->shown;
    return known_evaluate(work, list, form);
}

const char *present_list(const prover *work, term_list terms)
{
    text out = {0};
    for (int i = 0; i < terms.count; i++)
        text_printf(&out, "%s%s", i == 0 ? "" : i == terms.count - 1 ? " and " : ", ", terms.items[i].name);
    return text_finish(&out, work->memory);
}

/* ---- Values at a witness ---- */

/* The first enclosure that is good for a double, or else the last. */
static const enclosure *accurate_value(witness *at, const expr *f)
{
    const enclosure *value = witness_enclose(at, f, 0);
    for (int level = 1; level < PRECISION_LEVELS && arb_rel_accuracy_bits(value->ball) < ACCURATE_BITS;
         level++)
        value = witness_enclose(at, f, level);
    return value;
}

double present_value(witness *at, const expr *f)
{
    const enclosure *value = accurate_value(at, f);
    if (!enclosure_is_finite(value))
        return NAN;
    return arb_contains_zero(value->ball) ? 0 : arf_get_d(arb_midref(value->ball), ARF_RND_NEAR);
}

const char *present_number(const prover *work, witness *at, const expr *f)
{
    const enclosure *value = accurate_value(at, f);
    char *digits =
        value->is_exact ? fmpq_get_str(NULL, 10, value->exact) : arb_get_str(value->ball, SHOWN_DIGITS, 0);
    const char *copy = arena_printf(work->memory, "%s", digits);
    flint_free(digits);
    return copy;
}

/* ---- Text ---- */

/* The bracket of parameters that can stand in front of a product, or NULL. */
static const expr *leading_bracket(const expr *f)
{
    const expr *bracket = NULL;
    int above = 0;
    for (int i = 0; f->kind == EXPR_PRODUCT && i < f->count; i++) {
        const expr *factor = f->operands[i];
        const bool is_below = shape_is_divisor(factor);
        if (factor->kind == EXPR_NUMBER && !fmpz_is_one(fmpq_numref(&factor->number)))
            return NULL;
        if (!bracket && factor->kind == EXPR_SUM && !(factor->content & (HAS_VARIABLE | HAS_AUXILIARY)))
            bracket = factor;
        else
            above += factor->kind != EXPR_NUMBER && !is_below;
    }
    if (f->count == 2 && f->operands[0]->kind == f->operands[1]->kind)
        return NULL; /* what is left would need brackets */
    return above > 0 ? bracket : NULL;
}

static void print_term(text *out, expr_pool *pool, const expr *f, bool is_first, expr_format format)
{
    const bool negated = is_negated(pool, f);
    text_append(out, negated ? (is_first ? "-" : " - ") : is_first ? "" : " + ");
    f = negated ? expr_neg(pool, f) : f;
    const expr *bracket = f->kind == EXPR_SUM ? f : leading_bracket(f);
    if (bracket) {
        text_append(out, "(");
        expr_print(out, bracket, format);
        text_append(out, bracket == f ? ")" : ")*");
    }
    if (bracket != f)
        expr_print(out, bracket ? expr_div(pool, f, bracket) : f, format);
}

static int place_of(expr_pool *pool, const expr *f)
{
    return f->content & HAS_AUXILIARY ? is_negated(pool, f) : 2;
}

static const char *print_within(const prover *work, const expr *f, size_t limit)
{
    expr_pool *pool = work->pool;
    const expr_format format = {.limit = limit};
    text out = {0};
    if (f->kind == EXPR_PRODUCT)
        print_term(&out, pool, f, true, format);
    else if (f->kind != EXPR_SUM || !(f->content & HAS_AUXILIARY))
        expr_print(&out, f, format);
    else
        for (int place = 0; place <= 2; place++)
            for (int i = 0; i < f->count; i++)
                if (place_of(pool, f->operands[i]) == place)
                    print_term(&out, pool, f->operands[i], out.length == 0, format);
    return text_finish(&out, work->memory);
}

const char *present_source(const prover *work, const expr *f)
{
    return print_within(work, f, 0);
}

const char *present_text(const prover *work, const expr *f)
{
    return print_within(work, present_abbreviated(work, f), 0);
}

const char *present_short(const prover *work, const expr *f)
{
    return print_within(work, present_abbreviated(work, f), SHORT_LENGTH);
}

const char *present_equations(const prover *work, const expr *condition)
{
    const expr_list conjuncts = expr_conjuncts(work->memory, condition);
    text out = {0};
    for (int i = 0; i < conjuncts.count; i++) {
        const expr *each = conjuncts.items[i];
        text_append(&out, i ? " and " : "");
        if (each->kind != EXPR_EQUAL) {
            text_printf(&out, each->kind == EXPR_OR ? "(%s)" : "%s", present_text(work, each));
            continue;
        }
        const int left = each->operands[0]->kind == EXPR_NUMBER ||
                         (each->operands[0]->kind != EXPR_SYMBOL && each->operands[1]->kind == EXPR_SYMBOL);
        text_printf(&out, "%s = %s", present_text(work, each->operands[left]),
                    present_text(work, each->operands[!left]));
    }
    return text_finish(&out, work->memory);
}

const char *present_relation(const prover *work, const term *f, const expr *value)
{
    const char *written = present_short(work, value);
    return strcmp(written, f->name) == 0
               ? arena_printf(work->memory, "%s is a function of the others", written)
               : arena_printf(work->memory, "%s = %s", f->name, written);
}
