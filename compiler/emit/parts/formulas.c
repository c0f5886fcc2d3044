/* The expressions behind the public functions, which the header, the wrapper and the check need too. */
#include "emit/parts/parts.h"

#include "model/places.h"
#include "model/quantity.h"

term_list public_quantities(const hybrid_system *system, bool outputs)
{
    term_list terms = {0};
    LIST_EACH (const quantity, each, system->quantities) {
        if ((each->kind == QUANTITY_OUTPUT) != outputs)
            continue;
        term copy = each->term;
        copy.formula.value = system_without_contact(system, copy.formula.value);
        LIST_PUSH(system->memory, terms, copy);
    }
    return terms;
}

const expr **default_values(const hybrid_system *system)
{
    const expr **values = ARENA_NEW(system->memory, const expr *, system->parameters.count);
    const expr **symbols = system_parameter_symbols(system);
    for (int i = 0; i < system->parameters.count; i++) {
        values[i] = expr_inline_functions(system->pool, system->parameters.items[i].default_value.value);
        if (values[i]->content & HAS_PARAMETER)
            values[i] = expr_substitute(system->pool, values[i], symbols, values, i);
    }
    return values;
}

const expr *bracket_of_gradients(const hybrid_system *system, const expr *const *df, const expr *const *dg)
{
    expr_pool *pool = system->pool;
    if (system->form == FORM_LAGRANGIAN) {
        /* The entries are constants here, so these are the linear functions with such gradients. */
        const expr *const *state = system_state_symbols(system);
        return system_bracket(system, expr_dot(pool, df, state, system->state.count),
                              expr_dot(pool, dg, state, system->state.count));
    }
    expr_list terms = {0};
    LIST_EACH (const bracket_entry, entry, system->bracket) {
        const expr *minor = expr_sub(pool, expr_mul(pool, df[entry->row], dg[entry->column]),
                                     expr_mul(pool, df[entry->column], dg[entry->row]));
        if (!expr_is_zero(minor))
            LIST_PUSH(system->memory, terms, expr_mul(pool, entry->value, minor));
    }
    return expr_sum(pool, terms.items, terms.count);
}
