/* On the unit sphere, each product of two parts of a quaternion is linear in the entries of R. So each part
 * of a formula that is quadratic in the quaternions is rewritten in R, and simplified. A `let` that is linear
 * in R is solved for one entry of R, and putting that in may make the other entries cancel. The shortest form
 * wins. */
#include "prove/report/rotations.h"

#include "expr/calculus.h"
#include "model/mechanics.h"
#include "model/places.h"
#include "prove/report/present.h"

#include <string.h>

enum { MOST_LETS = 100, MOST_PASSES = 3, MOST_DEGREE = 64, NO_DEGREE = MOST_DEGREE + 1 };

typedef struct {
    const expr *quaternion[4], *matrix[3][3];
} rotation;

typedef struct {
    const expr *symbol, *value;
    const char *vector; /* the name without its indices */
} named_value;

/* The lets of one vector, each solved for an entry of R. */
typedef struct {
    const char *vector;
    expr_list entries, solutions;
    expr_list symbols, values; /* of those lets, in R */
} elimination;

typedef struct {
    prover *work;
    expr_pool *pool;
    LIST(rotation) rotations;
    LIST(named_value) lets;
    LIST(elimination) eliminations;
    expr_map matches, degrees, rewritten;
} naming;

static bool is_quaternion(const prover *work, const expr *f)
{
    const int index = f->kind == EXPR_SYMBOL && f->content == HAS_STATE ? f->symbol->index : -1;
    return index >= 0 && index < work->system->state.count && work->system->state.items[index].symbol == f &&
           work->system->state.items[index].kind == VARIABLE_QUATERNION;
}

bool rotations_are_read(const prover *work, const expr *f)
{
    if (!work->system->attitudes.count)
        return false;
    arena *scratch = arena_create();
    const expr_list symbols = expr_symbols(scratch, &f, 1, HAS_STATE);
    bool is_read = false;
    for (int i = 0; i < symbols.count; i++)
        is_read |= is_quaternion(work, symbols.items[i]);
    arena_destroy(scratch);
    return is_read;
}

/* ---- The names ---- */

/* A product takes in the number of each factor, so 2*(x*y - w*z) is found by its bracket alone. */
static void add_match(naming *names, const expr *value, const expr *symbol)
{
    const expr *coefficient, *rest = expr_split_coefficient(names->pool, value, &coefficient);
    if (!expr_map_get(&names->matches, rest))
        expr_map_put(&names->matches, rest, expr_div(names->pool, symbol, coefficient));
}

static void add_rotation(naming *names, const attitude *body)
{
    rotation added;
    for (int i = 0; i < 4; i++)
        added.quaternion[i] = names->work->system->state.items[body->quaternion + i].symbol;
    for (int i = 0; i < 9; i++) {
        const char *name = arena_printf(names->work->memory, "%s[%d,%d]", body->name, i / 3 + 1, i % 3 + 1);
        added.matrix[i / 3][i % 3] = expr_new_symbol(names->pool, name, HAS_STATE);
        add_match(names, mechanics_rotation_entry(names->pool, added.quaternion, i / 3, i % 3),
                  added.matrix[i / 3][i % 3]);
    }
    LIST_PUSH(names->work->memory, names->rotations, added);
}

/* Only the abbreviations before `end` count. A `let` comes before the entry of R that it may equal. */
static naming naming_start(prover *work, const term *end)
{
    naming names = {work, .pool = work->pool};
    LIST_EACH (const term, each, work->system->abbreviations) {
        const expr *value = each->formula.value;
        if (each == end || names.lets.count == MOST_LETS)
            break;
        if (!value->count || !rotations_are_read(work, value))
            continue;
        const named_value added = {expr_new_symbol(work->pool, each->name, HAS_STATE), value,
                                   arena_string(work->memory, each->name, strcspn(each->name, "["))};
        LIST_PUSH(work->memory, names.lets, added);
        add_match(&names, value, added.symbol);
    }
    LIST_EACH (const attitude, body, work->system->attitudes)
        add_rotation(&names, body);
    return names;
}

static const expr *naming_finish(naming *names, const expr *result)
{
    expr_map_clear(&names->matches);
    expr_map_clear(&names->degrees);
    expr_map_clear(&names->rewritten);
    return result;
}

/* ---- Quadratic forms ---- */

/* In the quaternions, as f is written. NO_DEGREE unless all of its terms are even, or all are odd. */
static int degree_of(naming *names, const expr *f)
{
    int degree = f->count ? expr_map_get_index(&names->degrees, f) : is_quaternion(names->work, f);
    if (degree >= 0)
        return degree;
    long exponent;
    degree = degree_of(names, f->operands[0]);
    if (f->kind == EXPR_POWER && expr_get_long(f->operands[1], &exponent) && exponent > 0) {
        degree = exponent > MOST_DEGREE && degree ? NO_DEGREE : degree * (int)exponent;
    } else {
        const bool is_polynomial = f->kind == EXPR_SUM || f->kind == EXPR_PRODUCT;
        for (int i = 1; i < f->count && degree < NO_DEGREE; i++) {
            const int next = degree_of(names, f->operands[i]);
            if (f->kind == EXPR_SUM)
                degree = (degree + next) % 2 ? NO_DEGREE : next > degree ? next : degree;
            else
                degree += next;
        }
        degree = degree && !is_polynomial ? NO_DEGREE : degree;
    }
    degree = degree > MOST_DEGREE ? NO_DEGREE : degree;
    expr_map_put_index(&names->degrees, f, degree);
    return degree;
}

/* The weights of 1 and of each entry of R, as sums that are still to be added. */
typedef struct {
    expr_list constant, entries[3][3];
} linear_form;

/* Adds the product of parts a and b of the quaternion, times 4 `weight`. Here a <= b, and part 0 is the
 * scalar one. For example, 4 x y = R[1,2] + R[2,1] and 4 w z = R[2,1] - R[1,2]. */
static void add_product(naming *names, linear_form *form, int a, int b, const expr *weight)
{
    arena *memory = names->work->memory;
    const expr *negated = expr_neg(names->pool, weight);
    if (a == b) {
        LIST_PUSH(memory, form->constant, weight);
        for (int i = 0; i < 3; i++)
            LIST_PUSH(memory, form->entries[i][i], a == 0 || a == 1 + i ? weight : negated);
        return;
    }
    const int row = a ? a - 1 : (b + 1) % 3, column = a ? b - 1 : b % 3;
    LIST_PUSH(memory, form->entries[row][column], weight);
    LIST_PUSH(memory, form->entries[column][row], a ? weight : negated);
}

static const expr *total(naming *names, expr_list terms)
{
    const expr *sum = expr_sum(names->pool, terms.items, terms.count);
    return sum->count ? present_shortest(names->work, NULL, sum) : sum;
}

/* f has the degree 2, so it is its own Taylor polynomial. What mixes two attitudes is left as it is. */
static const expr *in_entries_of(naming *names, const rotation *body, const expr *f)
{
    expr_pool *pool = names->pool;
    const expr *zero = expr_integer(pool, 0), *const zeroes[] = {zero, zero, zero, zero};
    linear_form form = {0};
    LIST_PUSH(names->work->memory, form.constant, expr_substitute(pool, f, body->quaternion, zeroes, 4));
    for (int a = 0; a < 4; a++) {
        const expr *slope = expr_diff(pool, f, body->quaternion[a]);
        if (rotations_are_read(names->work, expr_substitute(pool, slope, body->quaternion, zeroes, 4)))
            return f;
        for (int b = a; b < 4; b++)
            add_product(names, &form, a, b,
                        expr_mul(pool, expr_ratio(pool, 1, a == b ? 8 : 4),
                                 expr_diff(pool, slope, body->quaternion[b])));
    }
    const expr *sum = total(names, form.constant);
    for (int i = 0; i < 9; i++)
        sum = expr_add(pool, sum,
                       expr_mul(pool, total(names, form.entries[i / 3][i % 3]), body->matrix[i / 3][i % 3]));
    return sum;
}

static const expr *in_matrix_entries(naming *names, const expr *f)
{
    LIST_EACH (const rotation, body, names->rotations)
        f = in_entries_of(names, body, f);
    return f;
}

/* ---- Rewriting ---- */

static const expr *eliminated(const naming *names, const elimination *rules, const expr *f)
{
    for (int i = 0; i < rules->entries.count; i++)
        f = expr_substitute(names->pool, f, &rules->entries.items[i], &rules->solutions.items[i], 1);
    return f;
}

static void solve_for_entry(naming *names, elimination *rules, const named_value *let)
{
    expr_pool *pool = names->pool;
    arena *memory = names->work->memory;
    const expr *value = in_matrix_entries(names, let->value), *f = eliminated(names, rules, value);
    const expr *zero = expr_integer(pool, 0);
    for (int i = 0; i < 9 * names->rotations.count; i++) {
        const expr *entry = names->rotations.items[i / 9].matrix[i % 9 / 3][i % 3];
        const expr *slope = expr_diff(pool, f, entry), *rest = expr_substitute(pool, f, &entry, &zero, 1);
        if (expr_is_zero(slope))
            continue;
        LIST_PUSH(memory, rules->entries, entry);
        LIST_PUSH(memory, rules->solutions, expr_div(pool, expr_sub(pool, let->symbol, rest), slope));
        LIST_PUSH(memory, rules->symbols, let->symbol);
        LIST_PUSH(memory, rules->values, value);
        return;
    }
}

static void list_eliminations(naming *names)
{
    elimination *rules = NULL;
    LIST_EACH (const named_value, each, names->lets) {
        if (degree_of(names, each->value) != 2)
            continue;
        if (!rules || strcmp(rules->vector, each->vector) != 0) {
            LIST_PUSH(names->work->memory, names->eliminations, (elimination){.vector = each->vector});
            rules = &names->eliminations.items[names->eliminations.count - 1];
        }
        solve_for_entry(names, rules, each);
    }
}

/* A form with no quaternion beats any that has one. */
static const expr *better(const naming *names, const expr *f, const expr *g)
{
    const bool f_reads = rotations_are_read(names->work, f), g_reads = rotations_are_read(names->work, g);
    return f_reads == g_reads ? present_shorter(names->work, f, g) : f_reads ? g : f;
}

static int count_divisors(const naming *names, const expr *f)
{
    const expr_list nodes = expr_nodes(names->work->memory, &f, 1);
    int count = 0;
    for (int i = 0; i < nodes.count; i++) {
        const expr *exponent = nodes.items[i]->kind == EXPR_POWER ? nodes.items[i]->operands[1] : NULL;
        count += exponent && exponent->kind == EXPR_NUMBER && fmpq_sgn(&exponent->number) < 0;
    }
    return count;
}

/* Solving a `let` may bring in a divisor. A form that keeps one would not hold everywhere. */
static bool is_equivalent(const naming *names, const elimination *rules, const expr *f, const expr *other)
{
    const expr *back =
        expr_substitute(names->pool, other, rules->symbols.items, rules->values.items, rules->symbols.count);
    const expr *own =
        expr_substitute(names->pool, f, rules->symbols.items, rules->values.items, rules->symbols.count);
    return count_divisors(names, other) <= count_divisors(names, f) &&
           prover_shows_zero(names->work, expr_truth(names->pool, true), expr_sub(names->pool, own, back));
}

static const expr *rewrite_quadratic(naming *names, const expr *f)
{
    const expr *plain = present_shortest(names->work, NULL, in_matrix_entries(names, f));
    const expr *best = better(names, expr_replace(names->pool, f, &names->matches), plain);
    LIST_EACH (const elimination, rules, names->eliminations) {
        const expr *solved = eliminated(names, rules, plain);
        const expr *other = solved == plain ? best : present_shortest(names->work, NULL, solved);
        if (better(names, best, other) != best && is_equivalent(names, rules, plain, other))
            best = other;
    }
    return best;
}

static const expr *rewrite(naming *names, const expr *f);

/* The quadratic terms of a sum go together, and so do the odd factors of a product. */
static const expr *rewrite_operands(naming *names, const expr *f)
{
    expr_list together = {0}, others = {0};
    for (int i = 0; i < f->count; i++) {
        const int degree = degree_of(names, f->operands[i]);
        if ((f->kind == EXPR_SUM && degree <= 2 && degree != 1) || (f->kind == EXPR_PRODUCT && degree == 1))
            LIST_PUSH(names->work->memory, together, f->operands[i]);
        else
            LIST_PUSH(names->work->memory, others, rewrite(names, f->operands[i]));
    }
    if (!together.count)
        return expr_rebuild(names->pool, f, others.items);
    const expr *(*join)(expr_pool *, const expr *const *, int) =
        f->kind == EXPR_SUM ? expr_sum : expr_product;
    const expr *part = join(names->pool, together.items, together.count);
    part = degree_of(names, part) == 2 ? rewrite(names, part) : part;
    LIST_PUSH(names->work->memory, others, part);
    return join(names->pool, others.items, others.count);
}

static const expr *rewrite(naming *names, const expr *f)
{
    const int degree = degree_of(names, f);
    const expr *result = degree < 2 ? f : expr_map_get(&names->rewritten, f);
    if (result)
        return result;
    const expr *matched = expr_replace(names->pool, f, &names->matches);
    if (degree == 2)
        result = matched->kind == EXPR_SYMBOL ? matched : rewrite_quadratic(names, f);
    else
        result = rotations_are_read(names->work, matched) ? rewrite_operands(names, f) : matched;
    expr_map_put(&names->rewritten, f, result);
    return result;
}

static const expr *shortest_in_names(naming *names, const expr *f)
{
    /* Once the inner parts have names, what is around them may be quadratic too. */
    for (int pass = 0; pass < MOST_PASSES; pass++)
        f = rewrite(names, f);
    /* Over a common denominator, a quotient such as the impulse of an impact would only grow. */
    const bool stays =
        expr_is_condition(f) || rotations_are_read(names->work, f) ||
        (present_pole_count(expr_nodes(names->work->memory, &f, 1)) && !(f->content & HAS_SOLUTION));
    return stays ? f : present_shortest(names->work, NULL, f);
}

const expr *rotations_matched(prover *work, const expr *f)
{
    if (!rotations_are_read(work, f))
        return f;
    naming names = naming_start(work, NULL);
    return naming_finish(&names, expr_replace(work->pool, f, &names.matches));
}

const expr *rotations_named(prover *work, const expr *derived, const expr *simplified)
{
    if ((simplified->content & HAS_SOLUTION) || !rotations_are_read(work, simplified))
        return simplified;
    naming names = naming_start(work, NULL);
    list_eliminations(&names);
    const expr *best = shortest_in_names(&names, simplified);
    const expr *other = derived == simplified ? best : shortest_in_names(&names, derived);
    return naming_finish(&names, other->content & HAS_SOLUTION ? best : better(&names, best, other));
}

const expr *rotations_definition(prover *work, const term *abbreviation, bool simplifies)
{
    naming names = naming_start(work, abbreviation);
    const expr *value = abbreviation->formula.value;
    return naming_finish(&names, simplifies ? shortest_in_names(&names, value)
                                            : expr_replace(work->pool, value, &names.matches));
}

/* ---- The rate of R ---- */

/* w, if the components are just w[1] to w[3], and else a list of them. */
static void print_angular_velocity(text *out, const prover *work, const attitude *body, expr_style style)
{
    const variable *parts = &work->system->state.items[body->angular_velocity];
    const char *stem = arena_string(work->memory, parts->name, strcspn(parts->name, "["));
    bool is_array = true;
    for (int i = 0; i <= 4; i++)
        is_array &= system_find_variable(work->system, arena_printf(work->memory, "%s[%d]", stem, i)) ==
                    (i % 4 ? body->angular_velocity + i - 1 : -1);
    if (is_array) {
        expr_print_name(out, stem, style);
        return;
    }
    for (int i = 0; i < 3; i++) {
        text_append(out, i ? ", " : "[");
        expr_print_name(out, parts[i].name, style);
    }
    text_append(out, "]");
}

const char *rotations_rate_text(const prover *work, const attitude *body, expr_style style)
{
    const bool is_latex = style == EXPR_STYLE_LATEX;
    text matrix = {0}, spin = {0};
    expr_print_name(&matrix, body->name, style);
    text_append(&spin, is_latex ? "\\widehat{" : "hat(");
    print_angular_velocity(&spin, work, body, style);
    text_append(&spin, is_latex ? "}" : ")");
    const char *factors[] = {text_finish(&matrix, work->memory), text_finish(&spin, work->memory)};
    return arena_printf(work->memory, "%s%s%s", factors[body->is_spatial], is_latex ? "\\," : "*",
                        factors[!body->is_spatial]);
}
