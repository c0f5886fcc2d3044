/* Where q' = c*p for a fixed c, and no other formula reads p, the series of p is that of the rate of q. So it
 * need not be stored: the force gives q two orders ahead, and the runtime reads both rows from that column.
 * This halves the columns of the state, which in lanes are much of what a step takes from the cache. */
#include "emit/jets/second_order.h"

/* The slots of the sum next_step*(c*p). */
enum { SCALE, FACTOR, SOURCE, SLOTS };

/* A smaller state gains no time, and a driver's change is rounded a few times more. */
enum { SMALLEST_STATE = 6 };

static const int *count_readers(const recurrence *program)
{
    int *readers = ARENA_NEW(program->graph->memory, int, program->graph->values.count);
    LIST_EACH (value *const, each, program->values)
        for (int i = 0; i < (*each)->count; i++)
            readers[(*each)->operands[i]->id]++;
    return readers;
}

static bool is_integrated_row(const output *stored)
{
    return stored->state && stored->row >= 0;
}

static void merge(value_graph *graph, output *coordinate, const output *driver)
{
    value **slots = coordinate->rest->operands;
    coordinate->driver_row = driver->row;
    coordinate->driver_factor = slots[FACTOR];
    coordinate->third = value_mul(graph, value_times(graph, 0.5, graph->unit),
                                  value_mul(graph, slots[FACTOR], driver->second));
    driver->rest->operands[SCALE] = graph->one;
    slots[SCALE] = graph->two_steps;
    slots[SOURCE] = driver->rest;
    /* No other factor joins the force's own: their product would be rounded, and no longer agree with
     * order 2. */
    if (slots[FACTOR] == graph->one)
        coordinate->rest = value_output(graph, graph->two_steps, driver->rest);
}

void second_order_merge(recurrence *program)
{
    if (program->equations->unknowns.count < SMALLEST_STATE)
        return;
    arena *memory = program->graph->memory;
    const int *readers = count_readers(program);
    output **owner = ARENA_NEW(memory, output *, program->graph->values.count); /* by the id of a state */
    bool *is_merged = ARENA_NEW(memory, bool, program->outputs.count);
    output *const outputs = program->outputs.items;
    LIST_EACH (output, each, program->outputs)
        if (is_integrated_row(each) && readers[each->state->id] == 1)
            owner[each->state->id] = each;
    LIST_EACH (output, each, program->outputs) {
        if (!is_integrated_row(each) || is_merged[each - outputs] || each->rest->count != SLOTS)
            continue;
        const output *driver = owner[each->rest->operands[SOURCE]->id];
        if (!driver || driver == each || driver->third || each->rest->operands[FACTOR]->varies)
            continue;
        merge(program->graph, each, driver);
        is_merged[driver - outputs] = true;
    }
    int kept = 0;
    for (int i = 0; i < program->outputs.count; i++)
        if (!is_merged[i])
            outputs[kept++] = outputs[i];
    program->outputs.count = kept;
}
