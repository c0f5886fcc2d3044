/* In free motion, the series of a gap is just its program on the series of the coordinates.
 *
 * In contact, the motion's jets ask at each order k for the forces on the coordinates. Those are the walls'
 * forces times their gradients, and all but the newest coefficient of the walls' forces is known. Without it,
 * the coordinates would get some coefficient k + 2, and so would the gaps. It is what makes those vanish. */
#include "crowd/series.h"

#include "crowd/slots.h"
#include "numeric/lcp.h"
#include "step/rest.h"
#include "taylor/series.h"

static const ham_crowd_store *store_of_series(const ham_real *series)
{
    return (const ham_crowd_store *)(const void *)series;
}

/* The rows of an input of a wall start as those of a constant. */
static void load_constants(const ham_crowd_store *store, const ham_slot *slot, ham_real *rows)
{
    for (int i = slot->family->program.nmoving; i < slot->family->program.ninput; i++) {
        ham_clear(rows + i * store->length, store->length);
        rows[i * store->length] = ham_crowd_constant(store, slot->inputs[i]);
    }
}

/* ---- The forces of contact ---- */

typedef struct {
    ham_crowd_store *store;
    const ham_request *request; /* whose `solve_forces` is for the slots */
    const unsigned char *role;  /* by slot, in the complementarity problem */
    int order;                  /* that is asked for next */
} contact_expansion;

/* The values of the loaded slots lie one after another. Steps to the next such slot, and returns its rows. */
static ham_real *next_loaded(const contact_expansion *work, int *slot, ham_real *rows)
{
    const ham_crowd_store *store = work->store;
    rows = rows ? rows + store->slots[*slot].family->program.ntotal * store->length : store->value_rows;
    do
        ++*slot;
    while (*slot < store->contacts.count && work->role[*slot] != HAM_LCP_BASIC);
    return *slot < store->contacts.count ? rows : 0;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `rows` is declared here */
#define HAM_EACH_LOADED(work, slot, rows)                                 \
    for (ham_real *rows = (slot = -1, next_loaded(work, &slot, 0)); rows; \
         rows = next_loaded(work, &slot, rows))
/* NOLINTEND(bugprone-macro-parentheses) */

static void expand_loaded_gaps(const contact_expansion *work, int k)
{
    const ham_crowd_store *store = work->store;
    int s;
    HAM_EACH_LOADED (work, s, rows) {
        const ham_gap_program *program = &store->slots[s].family->program;
        for (int i = 0; i < program->nmoving; i++)
            rows[i * store->length + k] =
                store->coordinate_rows[store->slots[s].inputs[i] * store->length + k];
        ham_gap_expand(program, rows, store->length, program->ninput, program->nvalue, k);
    }
}

static void begin_contact(const contact_expansion *work)
{
    const ham_crowd_store *store = work->store;
    const ham_request *request = work->request;
    ham_real *time = store->coordinate_rows + store->ncoordinate * store->length;
    int s;
    for (int i = 0; i < store->ncoordinate; i++) {
        ham_sized value, rate;
        store->crowd->motion->evaluate(i, &request->at, &value, &rate);
        store->coordinate_rows[i * store->length] = value.value;
        store->coordinate_rows[i * store->length + 1] = rate.value * request->unit;
    }
    ham_clear(time, store->length);
    time[0] = request->at.t;
    time[1] = request->unit;
    HAM_EACH_LOADED (work, s, rows)
        load_constants(store, &store->slots[s], rows);
    expand_loaded_gaps(work, 0);
    expand_loaded_gaps(work, 1);
}

/* Adds to coefficient k of the forces on the coordinates what the walls' coefficients from `first` to before
 * `end` give. Then follows the coordinates and the gaps to order k + 2. */
static void add_wall_forces(const contact_expansion *work, int first, int end, const ham_real *acceleration,
                            ham_real *force)
{
    const ham_crowd_store *store = work->store;
    const int k = work->order, n = store->model.nstate;
    const ham_real unit = work->request->unit, share = unit * unit / (ham_real)((k + 1) * (k + 2));
    ham_real *jumps = store->forces->jumps;
    int s;
    HAM_EACH_LOADED (work, s, rows) {
        const ham_slot *slot = &store->slots[s];
        const ham_real *wall_force = store->force_rows + s * store->length;
        for (int i = 0; i < slot->family->program.nmoving; i++)
            for (int j = first; j < end && slot->inputs[i] < store->ncoordinate; j++)
                force[slot->inputs[i]] +=
                    wall_force[j] * rows[slot->family->program.partials[i] * store->length + k - j];
    }
    store->crowd->motion->contacts->respond(&work->request->at, force, jumps, jumps + n, jumps + 2 * n);
    for (int i = 0; i < store->ncoordinate; i++)
        store->coordinate_rows[i * store->length + k + 2] = (acceleration[i] + jumps[2 * n + i]) * share;
    expand_loaded_gaps(work, k + 2);
}

static void solve_coordinate_forces(void *context, const ham_real *acceleration, ham_real *force)
{
    contact_expansion *work = context;
    const ham_crowd_store *store = work->store;
    const int k = work->order;
    const ham_real unit = work->request->unit, share = unit * unit / (ham_real)((k + 1) * (k + 2));
    ham_real *residuals = store->residuals, *wall_forces = residuals + store->capacity;
    int s;
    HAM_EACH_LOADED (work, s, rows) {
        const ham_gap_program *program = &store->slots[s].family->program;
        ham_gap_expand(program, rows, store->length, program->nvalue, program->ntotal, k);
    }
    ham_clear(force, store->ncoordinate);
    add_wall_forces(work, 0, k, acceleration, force);
    HAM_EACH_LOADED (work, s, rows)
        residuals[s] = rows[store->slots[s].family->program.gap * store->length + k + 2] / share;
    work->request->solve_forces(work->request->context, residuals, wall_forces);
    for (s = 0; s < store->contacts.count; s++)
        store->force_rows[s * store->length + k] = wall_forces[s];
    add_wall_forces(work, k, k + 1, acceleration, force);
    work->order++;
}

/* ---- The members of ham_jets ---- */

ham_real ham_crowd_expand(const ham_request *request, ham_real *series)
{
    ham_crowd_store *store = (ham_crowd_store *)(void *)series;
    store->jets = store->crowd->motion->jets;
    store->order = store->model.jets->order;
    return store->jets->expand(request, store->series);
}

ham_real ham_crowd_expand_in_contact(const ham_request *request, ham_real *series)
{
    ham_crowd_store *store = (ham_crowd_store *)(void *)series;
    contact_expansion work = {store, request, ((const ham_contact_set *)request->context)->lcp.role, 0};
    ham_request inner = *request;
    inner.solve_forces = solve_coordinate_forces;
    inner.context = &work;
    store->jets = store->crowd->motion->contacts->jets;
    store->order = store->jets->order;
    begin_contact(&work);
    return store->jets->expand(&inner, store->series);
}

void ham_crowd_change(const ham_real *series, ham_real s, ham_real *dx)
{
    const ham_crowd_store *store = store_of_series(series);
    store->jets->change(store->series, s, dx);
}

void ham_crowd_row(const ham_real *series, int row, ham_real *coefficients)
{
    const ham_crowd_store *store = store_of_series(series);
    const int slot = row - store->model.nstate, count = ham_slot_count(store);
    if (slot < 0) {
        store->jets->row(store->series, row, coefficients);
        for (int k = store->jets->order + 1; k <= store->order; k++)
            coefficients[k] = 0;
    } else {
        ham_copy(coefficients,
                 slot < count ? store->gap_rows + slot * store->length
                              : store->force_rows + (slot - count) * store->length,
                 store->order + 1);
    }
}

void ham_crowd_bounds(const ham_real *series, ham_real s, ham_real *value, ham_real *range)
{
    const ham_crowd_store *store = store_of_series(series);
    for (int slot = 0; slot < ham_slot_count(store); slot++) {
        value[slot] = store->gap_rows[slot * store->length];
        range[slot] = ham_poly_range(store->gap_rows + slot * store->length, store->order, s);
    }
}

/* ---- The rows of the gaps ---- */

static ham_real row_reach(const ham_crowd_store *store, const ham_step *step, const ham_real *p, int row)
{
    static const int first_row[] = {0};
    static const ham_real tolerances[] = {0};
    const ham_layout alone = {.order = store->order,
                              .stride = 1,
                              .exponents = {1, 1},
                              .row_of = first_row,
                              .tolerances = tolerances,
                              .is_held = store->jets->layout->is_held};
    const ham_real noise = ham_step_noise(step, row);
    return ham_series_reach_slowly(&alone, p, step->request.tolerance, &noise);
}

/* A series can run smoothly past a branch point or a faint pole, as that of sqrt(x^2 + 1e-12) does. So the
 * argument of a root or a reciprocal must stay clear of 0 on the step's whole disk. */
static ham_real reach_of_arguments(const ham_crowd_store *store, const ham_gap_program *program, ham_real s)
{
    for (int i = 0; i < program->nvalue - program->ninput; i++) {
        const ham_gap_operation *each = &program->operations[i];
        const ham_real *p = store->value_rows + each->a * store->length;
        if (each->kind != HAM_GAP_SQRT && each->kind != HAM_GAP_RECIPROCAL)
            continue;
        while (s > HAM_UNDERFLOW && ham_poly_range(p, store->order, s) > HAM_BRANCH_SHARE * ham_abs(p[0]))
            s *= HAM_BOUND_SHRINK;
    }
    return s;
}

/* Leaves the rows of all its values in `value_rows`. */
static void expand_gap(const ham_crowd_store *store, const ham_step *step, int s)
{
    const ham_slot *slot = &store->slots[s];
    const ham_gap_program *program = &slot->family->program;
    ham_real *rows = store->value_rows;
    for (int i = 0; i < program->ninput; i++) {
        const int input = slot->inputs[i];
        ham_real *row = rows + i * store->length;
        for (int k = 0; k <= store->order; k++)
            row[k] = 0;
        if (input < store->ncoordinate) {
            store->jets->row(store->series, input, row);
        } else if (input == store->ncoordinate) {
            row[0] = step->request.at.t;
            row[1] = step->request.unit;
        } else {
            row[0] = ham_crowd_constant(store, input);
        }
    }
    for (int k = 0; k <= store->order; k++) {
        ham_gap_expand(program, rows, store->length, program->ninput, program->nvalue, k);
        store->gap_rows[s * store->length + k] = rows[program->gap * store->length + k];
    }
}

ham_real ham_crowd_expand_gaps(ham_crowd_store *store, const ham_step *step)
{
    const int count = ham_slot_count(store), first = store->model.nstate;
    ham_real reach = step->reach;
    for (int s = 0; s < count && reach > 0; s++) {
        const ham_real *gap = store->gap_rows + s * store->length;
        expand_gap(store, step, s);
        if (!ham_all_finite(gap, store->order + 1))
            return 0;
        if (!step->jets->exact)
            reach = reach_of_arguments(store, &store->slots[s].family->program,
                                       ham_min(reach, row_reach(store, step, gap, first + s)));
        if (store->jets->layout->is_held && s < store->contacts.count)
            reach = ham_min(reach,
                            row_reach(store, step, store->force_rows + s * store->length, first + count + s));
    }
    return reach;
}

/* ---- The rounding of forces that cancel ---- */

static ham_real greatest_wall_force(const ham_crowd_store *store)
{
    ham_real greatest = 0;
    for (int s = 0; s < store->contacts.count; s++)
        greatest = ham_max(greatest, ham_abs(store->force_rows[s * store->length]));
    return greatest;
}

/* For the rows of the motion's series. The force on a coordinate is itself a sum whose terms may cancel, so
 * it counts as one more event function here. */
static void scale_motion(const ham_point *at, const ham_real *unused, ham_real duration, ham_real *scales)
{
    const ham_crowd_store *store = ham_crowd_at(at);
    ham_real *sizes = scales + store->model.nstate + store->ncoordinate, greatest = 0;
    (void)unused;
    ham_clear(sizes, store->ncoordinate);
    for (int s = 0; s < store->contacts.count; s++)
        ham_slots_weigh(at, s, store->force_rows[s * store->length], sizes);
    store->crowd->motion->force_scales(at, sizes, duration, scales);
    for (int i = 0; i < store->ncoordinate; i++)
        greatest = ham_max(greatest, sizes[i]);
    for (int i = 0; i < store->ncoordinate; i++)
        sizes[i] = greatest;
}

static ham_real discount_crowd_noise(ham_step *step, const ham_state *state, ham_real reach)
{
    const ham_crowd_store *store = ham_crowd_at(&state->at);
    const int n = store->model.nstate, count = ham_slot_count(store);
    const ham_model motion = {.nstate = n, .nfunction = 2 * store->ncoordinate, .force_scales = scale_motion};
    ham_jets jets = *store->jets;
    ham_step inner = *step;
    ham_state present = *state;
    jets.timeless = step->jets->timeless;
    inner.jets = &jets;
    inner.series = store->series;
    inner.noise = store->noise;
    present.model = &motion;
    reach = ham_rest.discount_noise(&inner, &present, reach);

    const ham_real of_forces = HAM_SUM_ROUNDING * greatest_wall_force(store);
    ham_copy(step->noise, store->noise, n);
    for (int s = 0; s < count; s++) {
        step->noise[n + s] = ham_slots_spread(&step->request.at, s, store->noise);
        step->noise[n + count + s] = of_forces;
        if (inner.is_still)
            ham_clear(store->force_rows + s * store->length + 1, store->order);
    }
    step->is_noisy = 1;
    step->is_still = inner.is_still;
    return reach;
}

static void restrain_crowd(ham_step *step, const ham_state *state)
{
    ham_rest.restrain(step, state);
}

const struct ham_rest_law ham_crowd_rest = {discount_crowd_noise, restrain_crowd};
