/* The last pass, in the order written: the columns of the results, the claims, and the abbreviations. */
#include "model/lower/lower.h"

#include "model/quantity.h"

#include <string.h>

static claim new_claim(lowering *l, claim_kind kind, span where, const char *text)
{
    const expr *always = expr_truth(l->pool, true);
    return (claim){kind,
                   where,
                   arena_printf(l->memory, "%s%s", text, index_values(l)),
                   .relation = EXPR_EQUAL,
                   .when = {always, always},
                   .surface = -1,
                   .symmetry = -1};
}

static term term_at(lowering *l, const char *name, shaped_formula whole, int place, span where)
{
    return (term){entry_name(l, name, whole.value->shape, place), formula_at(whole, place), where};
}

/* Each entry becomes a column, a term or a claim with a text of its own, so it counts like a statement. */
static bool pay_for_entries(lowering *l, span where, const shaped *value)
{
    if (!value)
        return false;
    l->stated_entries += value->count - 1;
    if (l->tasks.count + l->stated_entries > LIMIT_STATEMENTS)
        return exceed(l, where, "with one for each entry, there are more statements than", LIMIT_STATEMENTS);
    return spend(l, where, (long)value->count * ((where.end - where.begin) / BYTES_PER_STEP));
}

static const char *text_of_entry(lowering *l, const char *text, shape size, int place)
{
    return size.rank ? arena_printf(l->memory, "%s (%s)", text, entry_name(l, "entry ", size, place)) : text;
}

/* In `output F[i in 1..N] = sum(j in 1..i - 1, r[j])`, the first sum is empty, and yet a vector. */
static shaped_formula column_formula(lowering *l, const task *declaration)
{
    entry *named = declaration->declared;
    shaped_formula whole = entry_formula(l, named, WANT_NUMBER);
    if (!whole.value || !whole.value->is_shapeless || !strchr(named->name, '['))
        return whole;
    const entry *table =
        table_find(&l->values, arena_string(l->memory, named->name, strcspn(named->name, "[")));
    entry *const siblings[] = {named->next, table->first, table->last};
    for (int i = 0; i < COUNT_OF(siblings) && whole.value && whole.value->is_shapeless; i++) {
        const shaped *model = siblings[i] && siblings[i]->body == named->body
                                  ? entry_formula(l, siblings[i], WANT_NUMBER).value
                                  : NULL;
        whole.value = model ? adapted(l, named->where, whole.value, model->shape) : whole.value;
    }
    return whole;
}

static void lower_columns(lowering *l, const task *declaration, quantity_kind kind)
{
    entry *named = declaration->declared;
    const span where = {named->where.source, named->where.begin, named->body->where.end};
    l->context = kind == QUANTITY_OUTPUT ? CONTEXT_OUTPUT : CONTEXT_PLAIN;
    const shaped_formula whole = column_formula(l, declaration);
    /* A run reads the column on kinks too, but what is proved about it must heed them. */
    l->context = CONTEXT_CLAIM;
    const bool may_have_marks = whole.value && kind != QUANTITY_OUTPUT && l->has_left_out_marks;
    const expr *marked = may_have_marks ? column_formula(l, declaration).defined : whole.defined;
    l->context = CONTEXT_PLAIN;
    if (!pay_for_entries(l, where, whole.value))
        return;
    const char *text = kind == QUANTITY_INTEGRAL
                           ? arena_printf(l->memory, "integral %s", span_text(l->memory, where))
                           : NULL;
    for (int i = 0; i < whole.value->count; i++) {
        term column = term_at(l, named->name, whole, i, where);
        LIST_PUSH(l->memory, l->system->quantities, (quantity){kind, column, marked});
        if (!text)
            continue;
        column.formula.defined = marked;
        claim made = new_claim(l, CLAIM_INTEGRAL, where, text_of_entry(l, text, whole.value->shape, i));
        LIST_PUSH(l->memory, made.terms, column);
        LIST_PUSH(l->memory, l->system->claims, made);
    }
}

/* What reports call the expression. For a vector or a matrix, the text can take an index. */
static const char *name_of_term(lowering *l, const node *written, shape size)
{
    char name[FULL_NAME_BYTES];
    if (written->kind == NODE_INDEX && written->first->kind == NODE_NAME &&
        constant_member_name(l, written, name))
        return arena_string(l->memory, name, strlen(name));
    const entry *named = written->kind == NODE_NAME ? find_visible(l, written->text) : NULL;
    if (named)
        return named->name;
    const char *text = span_text(l->memory, written->where);
    const bool takes_index = written->kind == NODE_CALL || written->kind == NODE_BRACKET ||
                             written->kind == NODE_GROUP || written->kind == NODE_NUMBER;
    return size.rank && !takes_index ? arena_printf(l->memory, "(%s)", text) : text;
}

static void add_terms(lowering *l, const char *name, shaped_formula whole, span where, claim *made)
{
    for (int i = 0; i < whole.value->count; i++) {
        const term added = term_at(l, name, whole, i, where);
        LIST_PUSH(l->memory, made->terms, added);
    }
}

/* Here a table need not be rectangular, and its members need not have one shape. */
static void add_members(lowering *l, const entry *table, span where, claim *made)
{
    for (entry *member = table->first; member && member->position < l->scope.horizon && spend(l, where, 1);
         member = member->next) {
        const shaped_formula whole = entry_formula(l, member, WANT_NUMBER);
        if (pay_for_entries(l, where, whole.value))
            add_terms(l, member->name, whole, where, made);
    }
}

static void lower_list(lowering *l, const node *list, claim *made)
{
    EACH_CHILD (item, list) {
        const entry *table = item->kind == NODE_NAME ? find_visible(l, item->text) : NULL;
        if (table && table->rank) {
            add_members(l, table, item->where, made);
            continue;
        }
        const shaped_formula whole = lower_shaped_formula(l, item, WANT_NUMBER);
        if (pay_for_entries(l, item->where, whole.value))
            add_terms(l, name_of_term(l, item, whole.value->shape), whole, item->where, made);
    }
    if (!made->terms.count && is_sound(l))
        fail(l, list->where, "this list has no entries");
}

bool lower_sides(lowering *l, const node *equation, shaped_formula sides[2])
{
    sides[0] = lower_shaped_formula(l, equation->first, WANT_NUMBER);
    sides[1] = lower_shaped_formula(l, equation->last, WANT_NUMBER);
    return match_shapes(l, equation->last->where, "compare", &sides[0].value, &sides[1].value);
}

static void lower_condition_of(lowering *l, const statement *written, claim *made)
{
    if (written->when)
        made->when = lower_formula(l, written->when, WANT_CONDITION);
}

/* The left side less the right, with an unknown for each rate that may jump. It has no value if there can be
 * no such rate, or if the claim does more than compute with them. */
static shaped_formula open_difference(lowering *l, const node *left, const shaped_formula sides[2])
{
    if (l->context != CONTEXT_CLAIM || l->system->readings.count == 0 ||
        !((sides[0].defined->content | sides[1].defined->content) & HAS_FUNCTION))
        return (shaped_formula){0};
    l->context = CONTEXT_OPEN_CLAIM;
    l->is_tentative = true;
    const shaped_formula difference = lower_difference(l, left, left->next, WANT_NUMBER);
    const bool is_given_up = l->is_postponed;
    l->is_tentative = l->is_postponed = false;
    l->context = CONTEXT_CLAIM;
    return is_given_up ? (shaped_formula){0} : difference;
}

/* A comparison of vectors or matrices is one claim for each entry. The smaller side becomes the first term.
 */
static void add_comparison(lowering *l, const node *left, const shaped_formula sides[2], claim common)
{
    const node *right = left->next;
    const joint by = right->joint;
    const bool is_mirrored = by == JOINT_GREATER || by == JOINT_GREATER_EQUAL;
    common.relation = by == JOINT_EQUAL                         ? EXPR_EQUAL
                      : by == JOINT_LESS || by == JOINT_GREATER ? EXPR_LESS
                                                                : EXPR_LESS_EQUAL;
    const shape size = sides[0].value->shape;
    const char *const names[] = {name_of_term(l, left, size), name_of_term(l, right, size)};
    const shaped_formula open = open_difference(l, left, sides);
    for (int i = 0; i < sides[0].value->count; i++) {
        term *terms = ARENA_NEW(l->memory, term, 2);
        terms[is_mirrored] = term_at(l, names[0], sides[0], i, left->where);
        terms[!is_mirrored] = term_at(l, names[1], sides[1], i, right->where);
        claim made = common;
        made.text = text_of_entry(l, common.text, size, i);
        made.terms = (term_list){terms, 2, 2};
        made.place = i;
        if (open.value && open.value->count == sides[0].value->count) {
            const expr *gap =
                is_mirrored ? expr_neg(l->pool, open.value->entries[i]) : open.value->entries[i];
            made.open = (formula){expr_compare(l->pool, common.relation, gap, expr_integer(l->pool, 0)),
                                  open.defined};
        }
        LIST_PUSH(l->memory, l->system->claims, made);
    }
}

static bool is_inequality(const node *written)
{
    bool is_ordered = written->kind == NODE_COMPARISON;
    for (const node *side = is_ordered ? written->first->next : NULL; side; side = side->next)
        is_ordered = is_ordered && side->joint != JOINT_EQUAL && side->joint != JOINT_NOT_EQUAL;
    return is_ordered;
}

/* A chain such as 0 <= f < 1 is one claim for each link. */
static void lower_comparisons(lowering *l, const statement *written, claim common)
{
    const node *chain = without_groups(written->items->first);
    const bool is_valid = is_equation(chain) || is_inequality(chain);
    if (!is_valid)
        fail(l, written->items->where,
             "expected one equation, lhs == rhs, an inequality, or a claim such as 'involution f, g'");
    lower_condition_of(l, written, &common);
    shaped_formula right =
        is_valid ? lower_shaped_formula(l, chain->first, WANT_NUMBER) : (shaped_formula){0};
    for (const node *left = is_valid ? chain->first : NULL; left && left->next; left = left->next) {
        shaped_formula sides[] = {right, lower_shaped_formula(l, left->next, WANT_NUMBER)};
        right = sides[1];
        claim link = common;
        if (chain->count > 2)
            link.text = arena_printf(
                l->memory, "%s (%s)", common.text,
                span_text(l->memory, (span){left->where.source, left->where.begin, left->next->where.end}));
        if (match_shapes(l, left->next->where, "compare", &sides[0].value, &sides[1].value) &&
            pay_for_entries(l, written->where, sides[0].value))
            add_comparison(l, left, sides, link);
    }
}

/* Each equation becomes a term, its left side less the right, for each of its entries. */
static void lower_invariant(lowering *l, const statement *written, claim *made)
{
    EACH_CHILD (item, written->items) {
        const node *equation = without_groups(item);
        shaped_formula sides[2];
        if (!is_equation(equation))
            fail(l, item->where, "an invariant set is given by equations, as in 'invariant f == 0, g == 0'");
        if (!is_equation(equation) || !lower_sides(l, equation, sides) ||
            !pay_for_entries(l, item->where, sides[0].value))
            continue;
        const char *name = name_of_term(l, equation, sides[0].value->shape);
        for (int i = 0; i < sides[0].value->count; i++) {
            term added = term_at(l, name, sides[0], i, item->where);
            const formula right = formula_at(sides[1], i);
            added.formula = (formula){expr_sub(l->pool, added.formula.value, right.value),
                                      expr_and(l->pool, added.formula.defined, right.defined)};
            LIST_PUSH(l->memory, made->terms, added);
        }
    }
    lower_condition_of(l, written, made);
    if (written->when && made->when.value)
        check_roles(l, expr_and(l->pool, made->when.value, made->when.defined), HAS_PARAMETER,
                    written->when->where, "the condition of an invariant set");
}

static void lower_assertion(lowering *l, const task *asserted)
{
    static const claim_kind kinds[] = {
        [ASSERT_IDENTITY] = CLAIM_IDENTITY,       [ASSERT_INVOLUTION] = CLAIM_INVOLUTION,
        [ASSERT_INDEPENDENT] = CLAIM_INDEPENDENT, [ASSERT_HYBRID] = CLAIM_HYBRID,
        [ASSERT_GENERALIZED] = CLAIM_GENERALIZED, [ASSERT_JOINT] = CLAIM_JOINT,
        [ASSERT_INTEGRABLE] = CLAIM_INTEGRABLE,   [ASSERT_INVARIANT] = CLAIM_INVARIANT,
    };
    const statement *written = asserted->statement;
    if (!spend(l, written->where, (written->where.end - written->where.begin) / BYTES_PER_STEP))
        return;
    claim made =
        new_claim(l, kinds[written->assertion], written->where, span_text(l->memory, written->where));
    made.task = (int)(asserted - l->tasks.items);
    if (made.kind == CLAIM_INVOLUTION || made.kind == CLAIM_INTEGRABLE)
        has_bracket(l, written->where);
    if (written->name && (made.surface = find_labelled(l, &l->surfaces, written->name)) < 0)
        return;

    l->context = written->name ? made.surface : CONTEXT_CLAIM;
    if (made.kind == CLAIM_IDENTITY) {
        lower_comparisons(l, written, made);
    } else if (made.kind == CLAIM_INVARIANT) {
        lower_invariant(l, written, &made);
        LIST_PUSH(l->memory, l->system->claims, made);
    } else {
        lower_list(l, written->items, &made);
        lower_condition_of(l, written, &made);
        LIST_PUSH(l->memory, l->system->claims, made);
    }
    l->context = CONTEXT_PLAIN;
}

static void add_symmetry_claim(lowering *l, const task *declaration)
{
    const span where = declaration->statement->where;
    claim made = new_claim(l, CLAIM_SYMMETRY, where, span_text(l->memory, where));
    made.symmetry = declaration->declared->index;
    if (is_sound(l) && l->system->symmetries.items[made.symmetry].marked)
        made.when.defined = l->system->symmetries.items[made.symmetry].marked;
    LIST_PUSH(l->memory, l->system->claims, made);
}

static void add_jacobi_claim(lowering *l, span where)
{
    l->scope.locals = NULL;
    claim made = new_claim(l, CLAIM_JACOBI, where, "the Jacobi identity");
    LIST_PUSH(l->memory, l->system->claims, made);
}

/* Even an unused `let` is checked, though it may be meant for a context that it never gets. */
static void check_abbreviation(lowering *l, entry *named)
{
    if (named->signature) {
        check_unused_body(l, named);
    } else if (named->progress == ENTRY_UNSEEN) {
        l->may_postpone = true;
        settle_entry(l, named, named->where);
        l->may_postpone = l->is_postponed = false;
    }
}

static void add_abbreviation(lowering *l, const entry *named)
{
    enum { MOST_NAMED_ENTRIES = 10000 }; /* names serve a reader, and a larger matrix has none */
    const shaped_formula whole = {named->progress == ENTRY_DONE ? named->value : NULL, named->defined};
    if (!whole.value || named->context != CONTEXT_ANY || expr_is_condition(whole.value->entries[0]) ||
        (whole.value->shape.rank && l->system->abbreviations.count + whole.value->count > MOST_NAMED_ENTRIES))
        return;
    for (int i = 0; i < whole.value->count; i++) {
        const term added = term_at(l, named->name, whole, i, named->where);
        LIST_PUSH(l->memory, l->system->abbreviations, added);
    }
}

static void list_abbreviations(lowering *l)
{
    LIST_EACH (entry *, each, l->entries) {
        if ((*each)->origin != STATEMENT_LET)
            continue;
        add_abbreviation(l, *each);
        for (const entry *member = (*each)->first; member; member = member->next)
            add_abbreviation(l, member);
        if ((*each)->rank)
            check_unused_body(l, *each);
    }
}

/* Declared names differ from each other already; what is left is the columns that hamc names. */
static void check_column(lowering *l, const char *name, span where, const char *note)
{
    const entry *named = table_find(&l->values, name);
    if (!named || named->rank || (named->value && named->value->shape.rank))
        return;
    const bool is_variable = named->symbol && !(named->symbol->content & HAS_PARAMETER);
    if (is_variable || named->origin == STATEMENT_HAMILTONIAN || named->origin == STATEMENT_INTEGRAL ||
        named->origin == STATEMENT_CANDIDATE || named->origin == STATEMENT_OUTPUT)
        fail_with_note(l, named->where, where, note, "two columns of the results would be named '%s'",
                       named->name);
}

static void check_force_columns(lowering *l)
{
    LIST_EACH (const surface, wall, l->system->surfaces)
        if (wall->is_wall)
            check_column(l, arena_printf(l->memory, "lambda_%s", wall->name), wall->where,
                         "the other is this wall's contact force");
    LIST_EACH (const friction, each, l->system->frictions)
        for (int i = 0; i < each->dimension; i++)
            check_column(l, each->force[i]->symbol->name, each->where, "the other is this friction's force");
}

void lower_claims(lowering *l)
{
    hybrid_system *system = l->system;
    if (system->form == FORM_CANONICAL || system->form == FORM_POISSON)
        LIST_PUSH(l->memory, system->quantities,
                  (quantity){QUANTITY_HAMILTONIAN, system->generator, system->generator.formula.defined});
    int brackets = 0;
    EACH_TASK (each, l) {
        const statement_kind kind = each->statement->kind;
        if (kind == STATEMENT_INTEGRAL)
            lower_columns(l, each, QUANTITY_INTEGRAL);
        else if (kind == STATEMENT_CANDIDATE)
            lower_columns(l, each, QUANTITY_CANDIDATE);
        else if (kind == STATEMENT_OUTPUT)
            lower_columns(l, each, QUANTITY_OUTPUT);
        else if (kind == STATEMENT_ASSERT)
            lower_assertion(l, each);
        else if (kind == STATEMENT_SYMMETRY)
            add_symmetry_claim(l, each);
        else if (kind == STATEMENT_BRACKET && !brackets++)
            add_jacobi_claim(l, each->statement->where);
        else if (kind == STATEMENT_LET)
            check_abbreviation(l, each->declared);
    }
    list_abbreviations(l);
    check_force_columns(l);
}
