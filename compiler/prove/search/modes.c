/* Which modes to take apart, when a claim is undecided for all of them at once. */
#include "prove/obligations/claims.h"
#include "prove/obligations/shape.h"

enum { MOST_MODES = 256 };

/* The conditions of constraints that the named values do not settle come first, since those values would
 * change how they are written. */
expr_list search_modes(prover *work)
{
    expr_list choices = {0};
    LIST_EACH (const constraint, each, work->system->constraints) {
        const expr_list symbols = expr_symbols(work->memory, &each->condition, 1, HAS_SYMBOL);
        LIST_EACH (const expr *, symbol, symbols)
            if (!list_contains(choices, each->condition) && mode_count(work, *symbol) == 0)
                LIST_PUSH(work->memory, choices, each->condition);
    }
    LIST_EACH (const variable, each, work->system->state)
        if (each->value_names.count)
            LIST_PUSH(work->memory, choices, each->symbol);
    long modes = 1;
    LIST_EACH (const expr *, each, choices)
        modes *= modes <= MOST_MODES ? mode_count(work, *each) : 1;
    return modes > 1 && modes <= MOST_MODES ? choices : (expr_list){0};
}
