/* The ring's own bookkeeping: its generators, its table of irreducible factors, the memory of its forms, and
 * the limits on their size. FLINT fixes the number of variables in advance, so a ring that needs more fails,
 * and its user starts again with a larger one. */
#include "algebra/ring.h"

#include <stdlib.h>

enum { MAX_CAPACITY = 2048, VARIABLES_PER_WORD = 8, MAX_EXPONENT_BITS = 32, MAX_WORDS = 1 << 26 };

static form *allocate_form(ring *r, int factor_count)
{
    form *f = memory_allocate(1, sizeof(form) + (size_t)factor_count * sizeof(factor_power));
    fmpq_mpoly_init(f->top, r->context);
    f->below = (factor_power *)(f + 1);
    return f;
}

static void free_form(ring *r, form *f)
{
    fmpq_mpoly_clear(f->top, r->context);
    free(f);
}

static double words_of(const ring *r, const form *f)
{
    const fmpz_mpoly_struct *terms = f->top->zpoly;
    return (double)terms->length * (1 + (double)terms->bits * r->capacity / FLINT_BITS);
}

form *form_new(ring *r, int factor_count)
{
    form *f = allocate_form(r, factor_count);
    LIST_PUSH(r->memory, r->forms, f);
    return f;
}

const form *form_finish(ring *r, form *f)
{
    if (fmpq_mpoly_is_zero(f->top, r->context))
        f->count = 0;
    r->words += words_of(r, f);
    if (r->words > MAX_WORDS)
        ring_fail(r, "the normal forms outgrow their memory");
    if (f->top->zpoly->bits > MAX_EXPONENT_BITS)
        ring_fail(r, "a degree is too high");
    return r->failure ? r->one : f;
}

const form *ring_release(ring *r, int mark, const form *result)
{
    int kept = mark;
    for (int i = mark; i < r->forms.count; i++) {
        form *f = r->forms.items[i];
        if (f == result) {
            r->forms.items[kept++] = f;
            continue;
        }
        r->words -= words_of(r, f);
        free_form(r, f);
    }
    r->forms.count = kept;
    return result;
}

ring *ring_create(expr_pool *pool, int capacity, double work)
{
    ring *r = memory_allocate(1, sizeof *r);
    r->pool = pool;
    r->memory = arena_create();
    r->capacity = capacity;
    r->generators = ARENA_NEW(r->memory, generator, capacity);
    r->version = r->rule_version = 1;
    r->work_left = work;
    fmpq_mpoly_ctx_init(r->context, capacity, ORD_LEX);
    r->zero = form_new(r, 0);
    form *one = form_new(r, 0);
    fmpq_mpoly_one(one->top, r->context);
    r->one = one;
    return r;
}

void ring_destroy(ring *r)
{
    if (!r)
        return;
    ring_release(r, 0, NULL);
    LIST_EACH (factor, each, r->factors)
        free_form(r, each->value);
    ring_forget_forms(r);
    expr_map_clear(&r->atoms);
    expr_map_clear(&r->assumed);
    fmpq_mpoly_ctx_clear(r->context);
    arena_destroy(r->memory);
    free(r);
}

bool ring_wants_more_room(const ring *r, int *capacity)
{
    if (!r->is_full || r->capacity >= MAX_CAPACITY)
        return false;
    *capacity = (r->capacity * 3 / 2 / VARIABLES_PER_WORD + 1) * VARIABLES_PER_WORD;
    return true;
}

bool ring_has_stopped(const ring *r)
{
    return r->failure || r->is_empty;
}

/* Whichever comes first stands: what follows either is computed from values that mean nothing. */
void ring_fail(ring *r, const char *limit)
{
    if (!ring_has_stopped(r))
        r->failure = limit;
}

void ring_set_empty(ring *r)
{
    if (!ring_has_stopped(r))
        r->is_empty = true;
}

int ring_intern_factor(ring *r, const fmpq_mpoly_t irreducible)
{
    for (int i = 0; i < r->factors.count; i++)
        if (fmpq_mpoly_equal(r->factors.items[i].value->top, irreducible, r->context))
            return i;
    form *value = allocate_form(r, 0);
    fmpq_mpoly_set(value->top, irreducible, r->context);
    LIST_PUSH(r->memory, r->factors, (factor){.value = value, .generator = -1, .sign = SIGN_ANY});
    return r->factors.count - 1;
}

generator *ring_add_generator(ring *r, generator_kind kind, const expr *meaning, sign_set sign)
{
    if (ring_has_stopped(r))
        return NULL;
    if (r->count == r->capacity) {
        r->is_full = true;
        ring_fail(r, "there are too many symbols and functions");
        return NULL;
    }
    form *self = form_new(r, 0);
    fmpq_mpoly_gen(self->top, r->count, r->context);
    const int index = ring_intern_factor(r, self->top);
    factor *entry = &r->factors.items[index];
    entry->generator = r->count;
    entry->sign = sign;
    generator *g = &r->generators[r->count++];
    *g = (generator){.kind = kind, .meaning = meaning, .self = entry->value, .factor = index};
    return g;
}

generator *ring_find_generator(ring *r, generator_kind kind, const form *argument)
{
    for (generator *g = r->generators; g < r->generators + r->count; g++)
        if (g->kind == kind && !g->is_replaced && form_equal(r, g->arguments[0], argument))
            return g;
    return NULL;
}

void ring_ask(ring *r, const expr *condition, const generator *about)
{
    LIST_PUSH(r->memory, r->questions, (question){condition, about ? (int)(about - r->generators) : -1});
}
