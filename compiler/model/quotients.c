#include "model/quotients.h"

#include "expr/walk.h"

remover *system_remover(const hybrid_system *system)
{
    expr_list roots = {0};
    LIST_EACH (const variable, each, system->state)
        LIST_PUSH(system->memory, roots, each->flow);
    LIST_EACH (const surface, each, system->surfaces)
        LIST_PUSH(system->memory, roots, each->level.value);
    LIST_EACH (const friction, each, system->frictions)
        LIST_PUSH(system->memory, roots, each->kinetic.value);
    LIST_EACH (const expr *, root, roots)
        *root = expr_inline_functions(system->pool, *root);
    return remover_create(system->pool, roots.items, roots.count);
}
