/* One backward pass, by just the symbols that occur. */
#include "emit/gradient.h"

#include "expr/calculus.h"

partial_list sparse_gradient(const hybrid_system *system, const expr *f, unsigned roles)
{
    arena *scratch = arena_create();
    f = expr_inline_functions(system->pool, f);
    const expr_list symbols = expr_symbols(scratch, &f, 1, roles);
    const expr **values = ARENA_NEW(scratch, const expr *, symbols.count);
    expr_gradient(system->pool, f, symbols.items, symbols.count, values);
    partial_list partials = {0};
    for (int i = 0; i < symbols.count; i++)
        if (!expr_is_zero(values[i]))
            LIST_PUSH(system->memory, partials, (partial){symbols.items[i], values[i]});
    arena_destroy(scratch);
    return partials;
}
