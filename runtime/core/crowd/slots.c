/* A gap is a function of coordinates, and the crowd's motion has a wall for each coordinate. So all follows
 * by the chain rule: a force on a gap is its gradient's worth of forces on the coordinates. */
#include "crowd/slots.h"

#include <string.h>

/* The inputs of one wall. */
typedef struct {
    ham_real values[HAM_MOST_GAP_INPUTS], rates[HAM_MOST_GAP_INPUTS];
} wall_inputs;

static void gather_values(const ham_slot *slot, const ham_point *at, ham_real *values)
{
    const ham_crowd_store *store = ham_crowd_at(at);
    for (int i = 0; i < slot->family->program.ninput; i++) {
        const int input = slot->inputs[i];
        values[i] = input < store->ncoordinate    ? at->x[input]
                    : input == store->ncoordinate ? at->t
                                                  : ham_crowd_constant(store, input);
    }
}

/* `sizes` gets those of the rates. */
static void gather_inputs(const ham_slot *slot, const ham_point *at, wall_inputs *inputs, ham_real *sizes)
{
    const ham_crowd_store *store = ham_crowd_at(at);
    gather_values(slot, at, inputs->values);
    for (int i = 0; i < slot->family->program.nmoving; i++) {
        ham_sized value, rate = {1, 0};
        if (slot->inputs[i] < store->ncoordinate)
            store->crowd->motion->evaluate(slot->inputs[i], at, &value, &rate);
        inputs->rates[i] = rate.value;
        sizes[i] = rate.size;
    }
}

void ham_slots_evaluate(int slot, const ham_point *at, ham_sized *value, ham_sized *rate)
{
    const ham_slot *own = &ham_crowd_at(at)->slots[slot];
    wall_inputs inputs;
    ham_real sizes[HAM_MOST_GAP_INPUTS];
    gather_inputs(own, at, &inputs, sizes);
    own->family->evaluate(inputs.values, inputs.rates, sizes, value, rate);
}

ham_real ham_slots_restitution(int slot, const ham_point *at)
{
    const ham_crowd_store *store = ham_crowd_at(at);
    return ham_crowd_constant(store, store->slots[slot].inputs[store->slots[slot].family->program.ninput]);
}

void ham_slots_accelerate(const ham_point *at, ham_sized *accelerations)
{
    const ham_crowd_store *store = ham_crowd_at(at);
    const ham_sized none = {0, 0}, *of_coordinates = store->forces->accelerations;
    store->crowd->motion->contacts->acceleration(at, store->forces->accelerations);
    for (int s = 0; s < store->contacts.count; s++) {
        const ham_slot *slot = &store->slots[s];
        wall_inputs inputs;
        ham_real second[HAM_MOST_GAP_INPUTS], sizes[HAM_MOST_GAP_INPUTS];
        gather_inputs(slot, at, &inputs, sizes);
        for (int i = 0; i < slot->family->program.nmoving; i++) {
            const ham_sized own =
                slot->inputs[i] < store->ncoordinate ? of_coordinates[slot->inputs[i]] : none;
            second[i] = own.value;
            sizes[i] = own.size;
        }
        slot->family->accelerate(inputs.values, inputs.rates, second, sizes, &accelerations[s]);
    }
}

/* ---- Impulses and forces ---- */

static void find_gradient(const ham_slot *slot, const ham_point *at, ham_real *gradient)
{
    ham_real values[HAM_MOST_GAP_INPUTS];
    gather_values(slot, at, values);
    slot->family->differentiate(values, gradient);
}

/* Rows of HAM_MOST_GAP_INPUTS: the derivatives of each slot's gap by its inputs that move. */
static const ham_real *all_gradients(const ham_point *at)
{
    const ham_crowd_store *store = ham_crowd_at(at);
    struct ham_crowd_forces *forces = store->forces;
    const int n = store->ncoordinate;
    if (forces->has_gradients && forces->gradients_at[n] == at->t &&
        memcmp(forces->gradients_at, at->x, (size_t)n * sizeof *at->x) == 0)
        return forces->gradients;
    for (int s = 0; s < store->contacts.count; s++)
        find_gradient(&store->slots[s], at, forces->gradients + (long)s * HAM_MOST_GAP_INPUTS);
    ham_copy(forces->gradients_at, at->x, n);
    forces->gradients_at[n] = at->t;
    forces->has_gradients = 1;
    return forces->gradients;
}

ham_real ham_slots_spread(const ham_point *at, int slot, const ham_real *scales)
{
    const ham_crowd_store *store = ham_crowd_at(at);
    const ham_slot *own = &store->slots[slot];
    ham_real gradient[HAM_MOST_GAP_INPUTS], sum = 0;
    find_gradient(own, at, gradient);
    for (int i = 0; i < own->family->program.nmoving; i++)
        if (own->inputs[i] < store->ncoordinate)
            sum += ham_abs(gradient[i]) * (scales ? scales[own->inputs[i]] : 1);
    return sum;
}

void ham_slots_weigh(const ham_point *at, int slot, ham_real force, ham_real *sizes)
{
    const ham_crowd_store *store = ham_crowd_at(at);
    const ham_slot *own = &store->slots[slot];
    ham_real values[HAM_MOST_GAP_INPUTS], weights[HAM_MOST_GAP_INPUTS];
    gather_values(own, at, values);
    own->family->weigh(values, weights);
    for (int i = 0; i < own->family->program.nmoving; i++)
        if (own->inputs[i] < store->ncoordinate)
            sizes[own->inputs[i]] += ham_abs(force) * weights[i];
}

/* The time has an entry after the coordinates, which takes any push and never jumps. */
static void push_along(const ham_slot *slot, const ham_real *gradient, ham_real impulse, ham_real *pushes)
{
    for (int i = 0; i < slot->family->program.nmoving; i++)
        pushes[slot->inputs[i]] += impulse * gradient[i];
}

static ham_real rate_along(const ham_slot *slot, const ham_real *gradient, const ham_real *rates)
{
    ham_real sum = 0;
    for (int i = 0; i < slot->family->program.nmoving; i++)
        sum += gradient[i] * rates[slot->inputs[i]];
    return sum;
}

/* Takes up the pushes, and returns the jumps of the coordinates' rates. */
static const ham_real *respond_to_pushes(const ham_point *at, ham_real *velocity_jump,
                                         ham_real *position_correction)
{
    const ham_crowd_store *store = ham_crowd_at(at);
    ham_real *rates = store->forces->jumps + 2 * store->model.nstate;
    store->crowd->motion->contacts->respond(at, store->forces->pushes, velocity_jump, position_correction,
                                            rates);
    ham_clear(store->forces->pushes, store->ncoordinate + 1);
    rates[store->ncoordinate] = 0;
    return rates;
}

void ham_slots_respond(const ham_point *at, const ham_real *impulse, ham_real *velocity_jump,
                       ham_real *position_correction, ham_real *rate_jump)
{
    const ham_crowd_store *store = ham_crowd_at(at);
    const ham_real *gradients = all_gradients(at);
    for (int s = 0; s < store->contacts.count; s++)
        if (impulse[s] != 0)
            push_along(&store->slots[s], gradients + (long)s * HAM_MOST_GAP_INPUTS, impulse[s],
                       store->forces->pushes);
    const ham_real *rates = respond_to_pushes(at, velocity_jump, position_correction);
    for (int s = 0; s < store->contacts.count; s++)
        rate_jump[s] = rate_along(&store->slots[s], gradients + (long)s * HAM_MOST_GAP_INPUTS, rates);
}

/* Newton's impact: the impulse that turns the gap's rate u into -e u. */
static void apply_restitution(int slot, const ham_point *at, ham_real *x_after)
{
    const ham_crowd_store *store = ham_crowd_at(at);
    const ham_slot *own = &store->slots[slot];
    ham_real gradient[HAM_MOST_GAP_INPUTS], *jump = store->forces->jumps;
    ham_sized gap, rate;
    ham_slots_evaluate(slot, at, &gap, &rate);
    find_gradient(own, at, gradient);
    push_along(own, gradient, 1, store->forces->pushes);
    const ham_real yield = rate_along(own, gradient, respond_to_pushes(at, jump, jump + store->model.nstate));
    const int first = store->ncoordinate;
    ham_add(x_after + first, jump + first, -(1 + ham_slots_restitution(slot, at)) * rate.value / yield,
            store->model.nstate - first);
}

void ham_slots_map(int slot, const ham_point *at, ham_real *x_after)
{
    const ham_crowd_store *store = ham_crowd_at(at);
    if (store->functions[slot].flags & HAM_HAS_RESTITUTION)
        apply_restitution(slot, at, x_after);
    else
        store->crowd->map(store->slots[slot].wall, at, x_after);
}

int ham_slots_guard(int slot, const ham_point *at, int direction)
{
    const ham_crowd_store *store = ham_crowd_at(at);
    return store->crowd->guard(store->slots[slot].wall, at, direction);
}
