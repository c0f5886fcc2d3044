/* Which walls of a crowd are in its slots. A wall gets one when the next step may come near it. It keeps it
 * while it is touched or held, and while its last impact may belong to a sequence that accumulates.
 *
 * The walls that are near a step grow in number with its length. So a step ends at a *horizon*, which follows
 * the intervals between impacts: few walls are then in the slots, and few steps end with no event. */
#include "crowd.h"

#include "crowd/cull.h"
#include "crowd/series.h"
#include "crowd/slots.h"
#include "event/zeno.h"
#include "phases.h"
#include "workspace.h"

#include <string.h>

static ham_crowd_store *crowd_store_of(ham_sim *sim)
{
    return (ham_crowd_store *)(void *)sim->own_series;
}

static int is_surface(const ham_sim *sim, int wall)
{
    return sim->model->functions[wall].kind == HAM_SURFACE;
}

/* The slots are in the order written, but with the surfaces last. So the number of a contact is its slot. */
static int comes_before(const ham_sim *sim, int wall, int other)
{
    return is_surface(sim, wall) == is_surface(sim, other) ? wall < other : is_surface(sim, other);
}

static void count_slots(ham_sim *sim, int count)
{
    ham_crowd_store *store = crowd_store_of(sim);
    store->model.nsurface = store->model.nfunction = count;
    while (count > 0 && is_surface(sim, store->slots[count - 1].wall))
        count--;
    sim->contacts.count = sim->contacts.lcp.n = store->contacts.count = count;
}

static void attach_crowd(ham_sim *sim, ham_real *place)
{
    ham_crowd_store *store = ham_crowd_store_attach(sim->model, place);
    const int is_new = sim->state.direction == 0, count = is_new ? 0 : ham_slot_count(store);
    store->model = *sim->model;
    store->model.functions = store->functions;
    store->model.evaluate = ham_slots_evaluate;
    store->model.map = ham_slots_map;
    store->model.guard = ham_slots_guard;
    store->model.rest = &ham_crowd_rest;
    store->model.contacts = &store->contacts;
    store->contacts = *sim->model->contacts;
    store->contacts.restitution = ham_slots_restitution;
    store->contacts.respond = ham_slots_respond;
    store->contacts.acceleration = ham_slots_accelerate;
    sim->state.model = &store->model;
    sim->own_series = sim->mode = place;
    count_slots(sim, count);
    ham_clear(store->forces->pushes, store->ncoordinate + 1);
}

/* ---- Slots and walls. Once a wall has lost its slot, the run's notes have `capacity` + its number. ---- */

static int wall_in_slot(const ham_sim *sim, int function)
{
    const ham_crowd_store *store = ham_workspace_find(sim, sim->own_series);
    const ham_slot *slots = ham_workspace_find(sim, store->slots);
    return function < 0                 ? function
           : function < store->capacity ? slots[function].wall
                                        : function - store->capacity;
}

static int slot_of_wall(const ham_sim *sim, int wall)
{
    const ham_crowd_store *store = ham_workspace_find(sim, sim->own_series);
    const ham_slot *slots = ham_workspace_find(sim, store->slots);
    int low = 0, high = wall < 0 ? 0 : ham_slot_count(store);
    while (low < high) {
        const int middle = (low + high) / 2;
        if (comes_before(sim, slots[middle].wall, wall))
            low = middle + 1;
        else
            high = middle;
    }
    return low < ham_slot_count(store) && slots[low].wall == wall ? low : -1;
}

/* ---- Filling the slots with the wanted walls ---- */

static void move_slots(const ham_crowd_store *store, int count, void *array, size_t size)
{
    char *entries = array, *before = store->moved;
    memcpy(before, entries, (size_t)ham_slot_count(store) * size);
    for (int s = 0; s < count; s++)
        if (store->sources[s] < 0)
            memset(entries + (size_t)s * size, 0, size);
        else if (store->sources[s] != s)
            memcpy(entries + (size_t)s * size, before + (size_t)store->sources[s] * size, size);
}

/* A projection onto other walls may have left the state a little behind one that slept. */
static void wake_wall(ham_sim *sim, int slot, ham_status status)
{
    ham_function_state *f = &sim->functions[slot];
    ham_function_init(f);
    ham_intervals_clear(&sim->zeno.of[slot]);
    if (ham_function_read(f, &sim->state, slot, 0, HAM_UNRELATED))
        return;
    ham_real extent = 0;
    for (int i = 0; i < crowd_store_of(sim)->ncoordinate && status != HAM_E_START; i++)
        extent = ham_max(extent, ham_abs(sim->x[i]));
    extent *= ham_slots_spread(&sim->state.at, slot, 0);
    if (!(-f->value <= HAM_MATH(sqrt)(ham_step_accuracy(&sim->step)) * extent))
        ham_run_fail(sim, status, slot);
    f->rounding = -2 * f->value;
    f->is_zero = 1;
}

/* Returns whether a wall that has woken is touched already. One that the state is behind fails with `status`.
 */
static int fill_slots(ham_sim *sim, int count, ham_status status)
{
    ham_crowd_store *store = crowd_store_of(sim);
    /* The last three are where the run first met a joint impact, contact, and a surface at its start. */
    int *const notes[] = {&sim->queue.last.surface, &sim->mapped, &sim->met_where[1], &sim->met_where[2],
                          &sim->met_where[4]};
    int walls[sizeof notes / sizeof *notes], is_touched = 0;
    for (size_t i = 0; i < sizeof notes / sizeof *notes; i++)
        walls[i] = *notes[i] < ham_slot_count(store) || *notes[i] >= store->capacity
                       ? wall_in_slot(sim, *notes[i])
                       : -1;
    for (int s = 0, old = 0; s < count; s++) {
        while (old < ham_slot_count(store) && comes_before(sim, store->slots[old].wall, store->wanted[s]))
            old++;
        store->sources[s] =
            old < ham_slot_count(store) && store->slots[old].wall == store->wanted[s] ? old : -1;
    }
    move_slots(store, count, store->slots, sizeof *store->slots);
    move_slots(store, count, sim->functions, sizeof *sim->functions);
    move_slots(store, count, sim->zeno.of, sizeof *sim->zeno.of);
    move_slots(store, count, sim->contacts.state, 1);
    move_slots(store, count, sim->contacts.is_reported, 1);
    for (int s = 0; s < count; s++)
        if (store->sources[s] < 0)
            store->slots[s] = ham_slot_for(store->crowd, store->wanted[s]);
    count_slots(sim, count);
    ham_slots_forget(store);
    ham_contacts_forget(&sim->contacts, 1);
    sim->step.to.which = -1;
    sim->turn = 0;
    for (int s = 0; s < count; s++) {
        store->functions[s] = sim->model->functions[store->wanted[s]];
        store->functions[s].contact = s < store->contacts.count ? s : -1;
        if (store->sources[s] >= 0)
            continue;
        wake_wall(sim, s, status);
        is_touched |= sim->functions[s].is_zero;
    }
    for (size_t i = 0; i < sizeof notes / sizeof *notes; i++) {
        const int slot = slot_of_wall(sim, walls[i]);
        *notes[i] = slot >= 0 || walls[i] < 0 ? slot : store->capacity + walls[i];
    }
    return is_touched;
}

/* ---- Which walls are wanted ---- */

/* The list is in the order of the slots. So are the walls of each family, and so few are passed. */
static int want_wall(const ham_sim *sim, int *wanted, int count, int wall)
{
    int place = count;
    while (place > 0 && comes_before(sim, wall, wanted[place - 1]))
        place--;
    if (place > 0 && wanted[place - 1] == wall)
        return count;
    for (int i = count; i > place; i--)
        wanted[i] = wanted[i - 1];
    wanted[place] = wall;
    return count + 1;
}

static int is_engaged(const ham_sim *sim, int slot)
{
    return sim->functions[slot].is_zero || sim->contacts.state[slot] != HAM_OPEN ||
           sim->contacts.is_reported[slot];
}

static int has_recent_impact(const ham_sim *sim, int slot, ham_real horizon)
{
    const ham_intervals *intervals = &sim->zeno.of[slot];
    return intervals->age <=
               (intervals->interval < HAM_INFINITY ? HAM_KEPT_INTERVALS * intervals->interval : 0) ||
           intervals->age <= horizon;
}

/* A gap has no series through a pole or a branch point. */
static int is_smooth_in_box(const ham_crowd_store *store, int slot)
{
    return store->crowd->is_polynomial || !(ham_cull_slot(store, &store->slots[slot]) & HAM_GAP_MAY_BREAK);
}

/* Lists the walls that the broad phase has left, and those that keep their slots; with `keeps_all`, all that
 * can. Returns their number, which may be too great for the slots. */
static int choose_walls(ham_sim *sim, ham_real horizon, int keeps_all)
{
    ham_crowd_store *store = crowd_store_of(sim);
    const ham_cull_level *near = store->levels;
    int count = 0;
    for (int s = 0; s < ham_slot_count(store); s++)
        if (is_engaged(sim, s) ||
            ((keeps_all || has_recent_impact(sim, s, horizon)) && is_smooth_in_box(store, s)))
            store->wanted[count++] = store->slots[s].wall;
    for (int i = 0; i < near->count && count <= store->capacity; i++)
        count = want_wall(sim, store->wanted, count, store->crowd->walls[near->members[i]]);
    return count;
}

static int has_wanted_walls(const ham_crowd_store *store, int count)
{
    int same = 0;
    while (same < count && same < ham_slot_count(store) && store->slots[same].wall == store->wanted[same])
        same++;
    return same == count && same == ham_slot_count(store);
}

static void restart_crowd(ham_sim *sim)
{
    ham_crowd_store *store = crowd_store_of(sim);
    store->crowd->constants(&sim->state.at, store->constants);
    store->horizon = HAM_INFINITY;
    store->chosen_in = -1;
    ham_cull_forget(store);
    ham_cull_at(store, &sim->state.at);
    const int count = choose_walls(sim, 0, 0);
    fill_slots(sim, count < store->capacity ? count : store->capacity, HAM_E_START);
    if (count > store->capacity)
        ham_run_fail(sim, HAM_E_UNRESOLVED, -1);
}

/* ---- A step ---- */

/* By how the last step ended. */
static void adapt_horizon(ham_sim *sim)
{
    ham_crowd_store *store = crowd_store_of(sim);
    int idle = 0;
    for (int s = 0; s < store->contacts.count; s++)
        idle += !is_engaged(sim, s);
    if (2 * sim->step.last > store->horizon && !sim->has_jumped)
        store->horizon *= 2;
    else if (idle > HAM_IDLE_SLOTS && sim->has_jumped)
        store->horizon *= HAM_HORIZON_SHRINK;
}

/* Halves the horizon until the walls within it fit the slots and have series. Returns their number, or -1. In
 * contact, any change of the slots costs a second series, so there the walls stay until many are needless. */
static int look_to_horizon(ham_sim *sim, int is_first)
{
    ham_crowd_store *store = crowd_store_of(sim);
    const ham_step *step = &sim->step;
    const ham_real longest = ham_step_duration(step, step->reach);
    for (int round = 0; round < HAM_MOST_HALVINGS; round++) {
        const ham_real horizon = ham_min(store->horizon, longest);
        const int flags = ham_cull_along(store, step, horizon / ham_abs(step->request.unit));
        int count = flags & HAM_GAP_MAY_BREAK ? store->capacity + 1 : choose_walls(sim, horizon, 0);
        if (count <= store->capacity && ham_run_is_in_contact(sim) &&
            (!is_first || ham_slot_count(store) <= 2 * count + HAM_IDLE_SLOTS)) {
            const int with_all = choose_walls(sim, horizon, 1);
            count = with_all <= store->capacity ? with_all : choose_walls(sim, horizon, 0);
        }
        if (count <= store->capacity)
            return count;
        if (horizon <= HAM_COLLAPSED_STEP * ham_max(longest, sim->zeno.longest))
            break;
        store->horizon = horizon / 2;
    }
    return -1;
}

static int watch_crowd(ham_sim *sim)
{
    ham_crowd_store *store = crowd_store_of(sim);
    ham_step *step = &sim->step;
    const int is_first = store->chosen_in != step->count;
    if (is_first)
        adapt_horizon(sim);
    store->chosen_in = step->count;
    store->horizon = ham_min(store->horizon, 2 * ham_step_duration(step, HAM_LONGEST_STEP));
    const int count = look_to_horizon(sim, is_first);
    if (count < 0) {
        ham_run_fail(sim, HAM_E_UNRESOLVED, -1);
        return 0;
    }
    const int has_changed = !has_wanted_walls(store, count);
    const int is_touched = has_changed && fill_slots(sim, count, HAM_E_UNRESOLVED);
    if (is_touched)
        ham_run_classify(sim, HAM_AFTER_MOTION, 0);
    if (is_touched || (has_changed && ham_run_is_in_contact(sim))) {
        ham_step_forget(step, 0);
        sim->phase = HAM_SETTLING;
        return 0;
    }
    ham_step_bound(step, store->horizon / ham_abs(step->request.unit));
    const ham_real reach = ham_crowd_expand_gaps(store, step);
    if (!(reach > 0) && !ham_step_shrink_unit(step))
        ham_run_fail(sim, HAM_E_BLOW_UP, -1);
    if (reach > 0)
        ham_step_shorten(step, reach);
    return reach > 0 && !sim->failure;
}

const struct ham_crowd_law ham_crowds = {ham_crowd_store_size, attach_crowd, restart_crowd,
                                         watch_crowd,          wall_in_slot, slot_of_wall};
