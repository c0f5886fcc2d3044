/* `if(v == 0, a, b)` is a common way to write static friction, but Filippov's sliding reads only the flows on
 * the two sides of a switch. So the branch for the switch itself would be dropped without a word. */
#include "model/mechanics/parts.h"
#include "model/mechanics/warnings.h"

#include "expr/print.h"

void warn_of_equal_branches(const hybrid_system *system, diagnostics *report)
{
    LIST_EACH (const variable, each, system->state) {
        const expr *written = system->form == FORM_VECTOR_FIELD ? each->flow : each->force;
        if (!written || !(written->content & HAS_BRANCH))
            continue;
        const expr_list nodes = expr_nodes(system->memory, &written, 1);
        LIST_EACH (const expr *, node, nodes) {
            if (((*node)->kind != EXPR_EQUAL && (*node)->kind != EXPR_NOT_EQUAL) ||
                !((*node)->content & HAS_STATE))
                continue;
            diagnose(report, SEVERITY_WARNING, each->where,
                     "the motion of '%s' tests %s, but while it slides along a switch, only the flows on the "
                     "two sides count",
                     each->name, expr_to_string(system->memory, *node));
            return;
        }
    }
}
