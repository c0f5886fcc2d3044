/* Long sums of large products. The time goes into comparing and adding exponent vectors, so the factors are
 * first repacked without the generators that they do not hold, and freed of their denominators. */
#include "algebra/ring.h"

#include <stdlib.h>

/* Sends variable i to places[i]. These rise, so the terms stay in order; those that are -1 must be absent. */
static void repack(fmpq_mpoly_t to, const fmpq_mpoly_ctx_t to_context, const fmpq_mpoly_t from,
                   const fmpq_mpoly_ctx_t from_context, const slong *places)
{
    const slong variables = fmpq_mpoly_ctx_nvars(from_context);
    ulong *old = memory_allocate((size_t)(variables + fmpq_mpoly_ctx_nvars(to_context)), sizeof *old),
          *moved = old + variables;
    fmpq_mpoly_zero(to, to_context);
    for (slong t = 0; t < from->zpoly->length; t++) {
        fmpz_mpoly_get_term_exp_ui(old, from->zpoly, t, from_context->zctx);
        for (slong i = 0; i < variables; i++)
            if (places[i] >= 0)
                moved[places[i]] = old[i];
        fmpz_mpoly_push_term_fmpz_ui(to->zpoly, from->zpoly->coeffs + t, moved, to_context->zctx);
    }
    fmpq_set(to->content, from->content);
    free(old);
}

static const form *dot_polynomials(ring *r, const form *const *a, const form *const *b, int count)
{
    bool *is_here = ARENA_NEW(r->memory, bool, r->capacity);
    for (int k = 0; k < count; k++) {
        form_mark_generators(r, a[k], is_here);
        form_mark_generators(r, b[k], is_here);
        ring_spend(r, a[k]->top, b[k]->top);
    }
    slong *inward = ARENA_NEW(r->memory, slong, 2 * r->capacity), *outward = inward + r->capacity, used = 0;
    for (int i = 0; i < r->capacity; i++) {
        inward[i] = is_here[i] ? used : -1;
        if (is_here[i])
            outward[used++] = i;
    }
    fmpq_mpoly_ctx_t compact;
    fmpq_mpoly_ctx_init(compact, FLINT_MAX(used, 1), ORD_LEX);
    fmpq_mpoly_t first, second, product, sum;
    fmpq_mpoly_struct *const all[] = {first, second, product, sum};
    for (int i = 0; i < COUNT_OF(all); i++)
        fmpq_mpoly_init(all[i], compact);
    for (int k = 0; k < count && !r->failure; k++) {
        repack(first, compact, a[k]->top, r->context, inward);
        repack(second, compact, b[k]->top, r->context, inward);
        fmpq_mpoly_mul(product, first, second, compact);
        fmpq_mpoly_add(sum, sum, product, compact);
    }
    form *result = form_new(r, 0);
    repack(result->top, r->context, sum, compact, outward);
    for (int i = 0; i < COUNT_OF(all); i++)
        fmpq_mpoly_clear(all[i], compact);
    fmpq_mpoly_ctx_clear(compact);
    return form_finish(r, result);
}

const form *form_dot(ring *r, const form *const *a, const form *const *b, int count)
{
    const int mark = r->forms.count;
    const form **tops = memory_allocate(2 * (size_t)count + 1, sizeof *tops);
    const form *first = form_common_denominator(r, a, count, tops);
    const form *second = form_common_denominator(r, b, count, tops + count);
    const form *sum = form_reduce(r, dot_polynomials(r, tops, tops + count, count));
    free(tops);
    return ring_release(r, mark, form_is_zero(r, sum) ? sum : form_div(r, form_div(r, sum, first), second));
}
