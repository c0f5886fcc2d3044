/* Runs that share lanes. */
#include "host/lanes.h"

#include "host/heap.h"

#include <stdlib.h>

struct ham_lanes {
    const ham_model *model;
};

ham_lanes *ham_lanes_create(const ham_model *model)
{
    ham_lanes *lanes = heap_allocate(1, sizeof *lanes);
    lanes->model = model;
    return lanes;
}

void ham_lanes_destroy(ham_lanes *lanes)
{
    free(lanes);
}

void ham_lanes_advance(ham_lanes *lanes, ham_lane lane[HAM_LANES], long max_steps)
{
    (void)lanes;
    for (int i = 0; i < HAM_LANES; i++)
        lane[i].status = lane[i].sim ? ham_sim_advance(lane[i].sim, lane[i].t_end, max_steps) : HAM_PAUSED;
}
