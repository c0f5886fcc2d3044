/* A surface that is not periodic in an angle is met on one turn only, which is rarely what was meant. */
#include "model/mechanics/parts.h"
#include "model/mechanics/samples.h"
#include "model/mechanics/warnings.h"

#include "expr/calculus.h"
#include "expr/magnitude.h"

#include <math.h>

/* A plain surface keeps its zeroes when its level changes sign, as sin(theta/2) does. */
static bool repeats(const samples *set, const surface *sheet, const variable *angle)
{
    expr_pool *pool = set->system->pool;
    const expr *turned = expr_add(pool, angle->symbol, angle->period);
    const expr *roots[] = {sheet->level.value,
                           expr_substitute(pool, sheet->level.value, &angle->symbol, &turned, 1),
                           expr_magnitude(pool, sheet->level.value)};
    const expr_tape *tape = samples_tape(set, roots, COUNT_OF(roots));
    bool same = true, opposite = !sheet->is_wall;
    for (int k = 0; k < SAMPLE_COUNT; k++) {
        double values[COUNT_OF(roots)];
        expr_tape_run(tape, set->points[k], values);
        same &= !(fabs(values[1] - values[0]) > 1e-9 * values[2]);
        opposite &= !(fabs(values[1] + values[0]) > 1e-9 * values[2]);
    }
    return same || opposite;
}

void warn_of_aperiodic_surfaces(const hybrid_system *system, diagnostics *report)
{
    if (!system->surfaces.count)
        return;
    samples set = samples_create(system, 0);
    LIST_EACH (const surface, sheet, system->surfaces) {
        const expr_list symbols = expr_symbols(set.scratch, &sheet->level.value, 1, HAS_STATE);
        LIST_EACH (const expr *, symbol, symbols) {
            const variable *angle = &system->state.items[(*symbol)->symbol->index];
            if (!angle->period || repeats(&set, sheet, angle))
                continue;
            diagnose(
                report, SEVERITY_WARNING, sheet->where,
                "'%s' is not periodic in the angle '%s', which is not wrapped: it is met on one turn only",
                sheet->name, angle->name);
            break;
        }
    }
    samples_clear(&set);
}
