/* Errors of lowering, and the budget that keeps a short text from expanding without end. */
#include "model/lower/lower.h"

#include "base/text.h"

static void append_indices(text *out, const local *innermost, int room)
{
    while (innermost && !innermost->index)
        innermost = innermost->outer;
    long value;
    if (!innermost || !room || !expr_get_long(innermost->index, &value))
        return;
    append_indices(out, innermost->outer, room - 1);
    text_printf(out, "%s%s = %ld", out->length ? ", " : " (", innermost->name, value);
}

const char *index_values(lowering *l)
{
    text out = {0};
    append_indices(&out, l->scope.locals, LIMIT_INDICES);
    text_append(&out, out.length ? ")" : "");
    return text_finish(&out, l->memory);
}

static void log_fault(lowering *l, message fault, const char *format, va_list arguments)
{
    /* Once there is an error, nothing rests on the rest, so a loop of mistakes need not run long. */
    enum { MOST_REPEATS = 20000 };
    if (l->has_halted || l->is_probing)
        return;
    fault.text =
        arena_printf(l->memory, "%s%s", arena_vprintf(l->memory, format, arguments), index_values(l));
    log_add(&l->log, fault);
    l->has_halted = log_is_full(&l->log) || l->log.errors > MOST_REPEATS;
}

void *fail(lowering *l, span where, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    log_fault(l, (message){SEVERITY_ERROR, .where = where}, format, arguments);
    va_end(arguments);
    return NULL;
}

void *fail_with_note(lowering *l, span where, span other, const char *note, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const bool adds_place = other.source && (other.source != where.source || other.begin != where.begin);
    log_fault(l, (message){SEVERITY_ERROR, where, .note_where = other, .note = adds_place ? note : NULL},
              format, arguments);
    va_end(arguments);
    return NULL;
}

bool exceed(lowering *l, span where, const char *what, long limit)
{
    if (!l->has_halted)
        log_error(&l->log, where, "%s the limit of %ld", what, limit);
    l->has_halted = true;
    return false;
}

bool spend(lowering *l, span where, long steps)
{
    steps += STEPS_PER_NODE * (long)(expr_pool_count(l->pool) - l->nodes_paid);
    l->nodes_paid = expr_pool_count(l->pool);
    if (steps > LIMIT_EXPANSION_STEPS - l->steps)
        return exceed(l, where, "the model expands to more operations than", LIMIT_EXPANSION_STEPS);
    l->steps += steps;
    return !l->has_halted;
}

bool pay_for_derived(lowering *l, span where)
{
    const long built = expr_pool_count(l->pool) - l->nodes_paid;
    return spend(l, where, (STEPS_PER_DERIVED_NODE - STEPS_PER_NODE) * built);
}

const expr *checked_derivative(lowering *l, span where, const expr *value)
{
    return pay_for_derived(l, where) ? checked(l, where, value) : NULL;
}

int count_nodes(const expr *root)
{
    arena *scratch = arena_create();
    const int count = expr_nodes(scratch, &root, 1).count;
    arena_destroy(scratch);
    return count;
}

long cost_of_pass(const expr *traversed)
{
    enum { OPERANDS_PER_STEP = 4 };
    arena *scratch = arena_create();
    const expr_list nodes = expr_nodes(scratch, &traversed, 1);
    long operands = 0;
    LIST_EACH (const expr *, each, nodes) {
        const long count = (*each)->count;
        /* The product rule builds a new product for each factor. */
        operands +=
            1 + count + ((*each)->kind == EXPR_PRODUCT ? OPERANDS_PER_STEP * 2 * count * (count - 2) : 0);
    }
    arena_destroy(scratch);
    return operands / OPERANDS_PER_STEP;
}

bool pay_for(lowering *l, span where, const expr *traversed)
{
    return spend(l, where, cost_of_pass(traversed));
}

bool is_sound(const lowering *l)
{
    return !l->log.errors && !l->has_failed;
}
