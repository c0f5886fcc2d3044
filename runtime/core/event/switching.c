/* Within a step each kink has a constant mode, so the step sees smooth equations only. The mode flips at the
 * instant at which the kink's argument crosses 0. */
#include "event/switching.h"

#include "event/zeno.h"

static int is_being_passed(const ham_function_state *f)
{
    return f->is_zero && f->side * f->rate < 0;
}

/* A switch is flipped here only as it is reached. After that, the contact law decides on it. */
static int next_kink(ham_function_state *functions, const ham_model *model)
{
    for (int w = model->nsurface; w < ham_sided_count(model); w++) {
        ham_function_state *f = &functions[w];
        const int was_due = ham_function_take_due(f);
        if (f->is_deferred)
            continue;
        if ((is_being_passed(f) && (was_due || model->functions[w].contact < 0)) ||
            (was_due && f->is_zero && f->rate == 0))
            return w;
    }
    return -1;
}

static ham_real value_at(const ham_model *model, int function, const ham_point *at)
{
    ham_sized value, rate;
    model->evaluate(function, at, &value, &rate);
    return value.value;
}

/* The motion has reached a neighbouring knot, which becomes the cell's own. That changes nothing in the
 * equations, since the kink there starts on the side that the motion comes from. */
static ham_real enter_cell(ham_function_state *functions, const ham_state *state, int cell)
{
    const ham_real knot = ham_model_of(state)->nearest_knot(cell, &state->at);
    const ham_point at = ham_point_in_mode(state, state->at, cell, knot);
    ham_function_state *own = &functions[cell], *kink = own + 1;
    own->value = value_at(ham_model_of(state), cell, &at);
    own->is_zero = 0;
    kink->value = value_at(ham_model_of(state), cell + 1, &at);
    kink->rounding = ham_max(kink->rounding, ham_abs(kink->value));
    kink->side = (signed char)-kink->side;
    kink->is_zero = kink->is_due = 1;
    return knot;
}

/* A jump that leaves a cell, or lands on its edge, takes the cell of the nearest knot. */
static ham_real read_kink(ham_function_state *f, const ham_state *state, int kink, const ham_real *force,
                          ham_continuity continuity)
{
    const ham_model *model = ham_model_of(state);
    const int was_moving = f->rate != 0;
    ham_function_read(f, state, kink, force, continuity);
    /* A jump has stopped the motion on the kink, so only the next series can say whether it passes. */
    if (was_moving && f->rate == 0)
        ham_function_take_due(f);
    if (!(model->functions[kink].flags & HAM_IS_CELL))
        return f->side;
    if (continuity == HAM_CONTINUOUS || (f->is_zero ? f->is_due : f->side > 0))
        return state->at.mode[kink - model->nsurface];
    const ham_real knot = model->nearest_knot(kink, &state->at);
    ham_state moved = *state;
    moved.at = ham_point_in_mode(state, state->at, kink, knot);
    f->rounding = f->rate_rounding = 0;
    ham_function_read(f, &moved, kink, force, HAM_UNRELATED);
    return knot;
}

static ham_real next_mode(ham_function_state *functions, const ham_state *state, int kink, int is_crossed)
{
    const ham_model *model = ham_model_of(state);
    if (model->functions[kink].flags & HAM_IS_CELL)
        return enter_cell(functions, state, kink);
    functions[kink].side = (signed char)-functions[kink].side;
    const unsigned flags = model->functions[kink].flags;
    const int is_stair = kink > 0 && (model->functions[kink - 1].flags & HAM_IS_CELL);
    const ham_point at = ham_point_in_mode(state, state->at, kink, functions[kink].side);
    for (int w = 0; w < model->nsurface && is_crossed && (flags & HAM_JUMPS); w++) {
        ham_function_state *f = &functions[w];
        ham_sized value, rate;
        model->evaluate(w, &at, &value, &rate);
        const ham_real rounding = ham_max(HAM_ROUNDING * value.size, f->rounding);
        /* A staircase may also land on the surface, as in floor(x) = 2 and mod(x, 1) = 0. */
        if (model->functions[w].kind == HAM_SURFACE && !f->is_zero &&
            (ham_abs(value.value) <= rounding ? is_stair
                                              : f->side * value.value < 0 && !(flags & HAM_IS_CUT)))
            f->is_due = 1;
    }
    return functions[kink].side;
}

/* The kink of a new cell has a new side too, and its rate must be read with the flow of that side. */
static void flip_kink(ham_function_state *functions, const ham_state *state, int kink, int is_crossed,
                      ham_real *modes)
{
    const ham_model *model = ham_model_of(state);
    modes[kink - model->nsurface] = next_mode(functions, state, kink, is_crossed);
    if (model->functions[kink].flags & HAM_IS_CELL)
        modes[kink + 1 - model->nsurface] = functions[kink + 1].side;
}

void ham_kink_restore_sides(ham_function_state *functions, const ham_model *model)
{
    for (int w = 0; w < model->nsurface; w++)
        if (functions[w].is_due && !functions[w].is_zero && model->functions[w].kind == HAM_SURFACE)
            functions[w].side = functions[w].value > 0 ? -1 : 1;
}

/* Only a flow that jumps can hold the motion on a kink. Crossings may also crowd because impacts do, and then
 * those have the last word. */
static int sticks(ham_zeno *zeno, const ham_function_state *functions, const ham_model *model, int kink,
                  ham_real rate_before)
{
    if (rate_before == 0)
        return 0;
    int has_accumulated = ham_intervals_record(&zeno->of[kink], &functions[kink], rate_before) &&
                          ham_intervals_converge(&zeno->of[kink]);
    for (int w = 0; w < model->nsurface; w++)
        has_accumulated &= !ham_intervals_converge(&zeno->of[w]);
    return has_accumulated;
}

ham_status ham_kink_judge(ham_zeno *zeno, const ham_function_state *functions, const ham_model *model,
                          int kink, ham_real rate_before, int flips)
{
    const ham_event_function *info = &model->functions[kink];
    /* Far from 0, above all in float, rounding swallows the steps of a staircase. */
    if ((info->flags & HAM_IS_CELL) && (info[1].flags & HAM_JUMPS) &&
        functions[kink].rounding > HAM_BLURRED_CELL * functions[kink].value)
        return HAM_E_UNRESOLVED;
    if (!(info->flags & HAM_JUMPS)) /* as far as the formulas show; x/abs(x) jumps all the same */
        return flips > HAM_MOST_PLANS * model->nkink ? HAM_E_STICKS : HAM_OK;
    return sticks(zeno, functions, model, kink, rate_before) || flips > HAM_FLIPS_PER_KINK * model->nkink + 1
               ? HAM_E_STICKS
               : HAM_OK;
}

static void drop_touch(ham_function_state *functions, const ham_state *state, int surface)
{
    const ham_model *model = ham_model_of(state);
    ham_point beyond = state->at;
    int passes_kink = 0;
    for (int w = model->nsurface; w < ham_sided_count(model); w++) {
        if (is_being_passed(&functions[w]) && !(model->functions[w].flags & HAM_JUMPS)) {
            beyond = ham_point_in_mode(state, beyond, w, (ham_real)-functions[w].side);
            passes_kink = 1;
        }
    }
    if (!passes_kink || functions[surface].rate == 0)
        return;
    ham_sized value, rate;
    model->evaluate(surface, &beyond, &value, &rate);
    if (rate.value * state->direction * ham_sign(functions[surface].rate) <= HAM_ROUNDING * rate.size)
        functions[surface].is_due = 0;
}

/* A corner is never searched for. It is closed where its wall and its kink are, and shares the wall's
 * rounding.
 */
static void read_corner(ham_function_state *functions, const ham_state *state, int corner, int is_held_still)
{
    ham_function_state *f = &functions[corner];
    const ham_function_state *wall = &functions[ham_model_of(state)->functions[corner].wall];
    f->rounding = wall->rounding;
    f->rate_rounding = ham_max(wall->rate_rounding, f->is_zero ? f->rate_rounding : 0);
    ham_function_read(f, state, corner, 0, HAM_UNRELATED);
    f->is_zero = f->value != 1;
    if (f->is_zero && is_held_still) {
        f->rate_rounding = wall->rate_rounding;
        ham_function_close(f);
    }
}

/* A kink such as x = 0 may be far finer than its wall, whose other piece is closed all the same if its gap is
 * within that wall's rounding. */
static ham_real corner_width(const ham_function_state *functions, const ham_event_function *corner,
                             int is_held)
{
    if (!functions[corner->wall].is_zero)
        return 0;
    return is_held || functions[corner->kink].is_zero ? HAM_INFINITY : functions[corner->wall].rounding;
}

static int kink_of_switch(const ham_model *model, int place)
{
    return model->contacts->functions[model->contacts->count - model->contacts->nswitch + place];
}

static void open_pieces(ham_function_state *functions, const ham_state *state,
                        const unsigned char *contact_state, int ends_step, ham_real *mode)
{
    const ham_model *model = ham_model_of(state);
    for (int w = ham_first_corner(model); w < ham_first_corner(model) + model->ncorner; w++) {
        mode[w - model->nsurface] =
            corner_width(functions, &model->functions[w], ham_is_held(contact_state[w]));
        read_corner(functions, state, w, ends_step && ham_is_held(contact_state[w]));
    }
    for (int i = 0; i < model->contacts->nswitch; i++)
        mode[ham_first_switch_mode(model) + i] = functions[kink_of_switch(model, i)].is_zero;
}

static void close_pieces(const ham_model *model, const unsigned char *contact_state, ham_real *mode)
{
    for (int w = ham_first_corner(model); w < ham_first_corner(model) + model->ncorner; w++)
        mode[w - model->nsurface] = ham_is_held(contact_state[w]) ? HAM_INFINITY : 0;
    for (int i = 0; i < model->contacts->nswitch; i++)
        mode[ham_first_switch_mode(model) + i] =
            (ham_real)ham_is_held(contact_state[kink_of_switch(model, i)]);
}

static int is_held_in_corner(const ham_model *model, const unsigned char *contact_state, int kink)
{
    const ham_event_function *corners = model->functions + ham_first_corner(model);
    for (int i = 0; i < model->ncorner; i++)
        if (corners[i].kink == kink && ham_is_held(contact_state[ham_first_corner(model) + i]) &&
            ham_is_held(contact_state[corners[i].wall]))
            return 1;
    return 0;
}

const struct ham_switching_law ham_switching = {.read = read_kink,
                                                .next_kink = next_kink,
                                                .flip = flip_kink,
                                                .drop_touch = drop_touch,
                                                .open_pieces = open_pieces,
                                                .close_pieces = close_pieces,
                                                .is_held_in_corner = is_held_in_corner,
                                                .linger = ham_detect_linger};
