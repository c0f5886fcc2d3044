/* Long sums of large products. The time goes into comparing and adding exponent vectors, so the factors are
 * first repacked without the generators that they do not hold, and freed of their denominators. */
#include "algebra/ring.h"

#include <stdlib.h>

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
        fmpq_mpoly_compose_fmpq_mpoly_gen(first, a[k]->top, inward, r->context, compact);
        fmpq_mpoly_compose_fmpq_mpoly_gen(second, b[k]->top, inward, r->context, compact);
        fmpq_mpoly_mul(product, first, second, compact);
        fmpq_mpoly_add(sum, sum, product, compact);
    }
    form *result = form_new(r, 0);
    fmpq_mpoly_compose_fmpq_mpoly_gen(result->top, sum, outward, compact, r->context);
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
