/* A slip is 0 within the rounding of its terms, of the step that led here, and of the greatest slip so far.
 * Without the last, a slip that turns as it dies would never get there, since the steps shrink with it. A
 * slip that has just begun to grow is within rounding for a while, and still slides. */
#include "contact/slip.h"

#include "contact/slip_plane.h"

HAM_FOLDED int dimension_of(const ham_rough *rough, int friction)
{
    return ham_slip_rows(ham_frictions_of(rough)->each[friction].dimension);
}

ham_real ham_slip_evaluate(const ham_rough *rough, int friction, const ham_point *at, ham_real *slip)
{
    ham_real size = 0;
    slip[1] = 0;
    for (int i = 0; i < dimension_of(rough, friction); i++) {
        ham_sized gap, rate;
        ham_model_of(rough->state)->evaluate(ham_slip_function(rough, friction, i), at, &gap, &rate);
        slip[i] = rate.value;
        size += rate.size;
    }
    return HAM_LENIENCE * HAM_ROUNDING * size;
}

/* What the series of a step say of a slip. */
typedef struct {
    ham_real range, rounding;
    ham_real rate[2];
    int is_dying, is_growing;
} slip_history;

static slip_history history_of(const ham_rough *rough, int friction, const ham_step *step)
{
    const ham_slip *own = &rough->slips[friction];
    const ham_real s = step->to.s - step->from;
    slip_history past = {0};
    ham_real noise = 0;
    for (int i = 0; i < dimension_of(rough, friction); i++) {
        const int row = ham_model_of(rough->state)->nstate + ham_slip_function(rough, friction, i);
        const ham_real *p = ham_step_row(step, row);
        past.range += ham_poly_range(p, step->jets->order, s);
        past.rate[i] = ham_poly_slope(p, step->jets->order, s);
        noise += ham_step_noise(step, row);
    }
    past.rounding =
        own->least_rounding +
        HAM_LENIENCE * (HAM_ROUNDING / HAM_EPSILON * ham_step_accuracy(step) * past.range + noise * s);
    past.is_dying = ham_dot(past.rate, own->direction, 0, 2) < -HAM_LENIENCE * noise;
    past.is_growing = ham_dot(past.rate, own->direction, 0, 2) > noise;
    return past;
}

/* A slip in a plane may also end a step by turning through a right angle. */
int ham_slip_has_stopped(const ham_rough *rough, int friction, const ham_step *step, ham_real *rate)
{
    const ham_slip *own = &rough->slips[friction];
    const slip_history past = history_of(rough, friction, step);
    const int is_cause =
        step->to.why == HAM_BY_CONTACT && step->to.which == ham_slip_function(rough, friction, 0);
    ham_real slip[2];
    const ham_real rounding = ham_slip_evaluate(rough, friction, &rough->state->at, slip) + past.rounding;
    ham_copy(rate, past.rate, 2);
    if (is_cause)
        return dimension_of(rough, friction) == 1 || ham_slip_is_biased(own) ||
               ham_length(slip, 2) <= HAM_BLUR_RANGE * rounding;
    return past.is_dying && !ham_slip_wavers(own) && ham_length(slip, 2) <= rounding;
}

void ham_slip_direction(const ham_rough *rough, int friction, const ham_point *at, ham_real *direction)
{
    ham_copy(direction, rough->slips[friction].direction, 2);
    if (dimension_of(rough, friction) == 2)
        ham_frictions_of(rough)->planes->find_direction(rough, friction, at, direction);
}

/* Reads the slip. Returns how far it is from the last reading. */
static ham_real read_slip(const ham_rough *rough, int friction)
{
    ham_slip *own = &rough->slips[friction];
    ham_real change[2];
    ham_copy(change, own->slip, 2);
    const ham_real rounding = ham_slip_evaluate(rough, friction, &rough->state->at, own->slip);
    own->least_rounding = ham_max(own->least_rounding, rounding / HAM_LENIENCE);
    own->rounding = ham_max(own->rounding, rounding + own->least_rounding);
    ham_add(change, own->slip, -1, 2);
    return ham_length(change, 2);
}

static void arrive(const ham_rough *rough, int friction, const ham_step *step)
{
    ham_slip *own = &rough->slips[friction];
    ham_real rate[2];
    const int has_stopped = own->regime == HAM_SLIDING && ham_slip_has_stopped(rough, friction, step, rate);
    /* A bound that grows from 0 shows only after a fleeting step, which must not set the friction sliding. */
    const int is_untried =
        own->regime == HAM_IDLE && rough->own->is_fleeting && ham_slip_is_zero(rough, friction);
    own->rounding = own->goes_on = 0;
    read_slip(rough, friction);
    if (step->jets != ham_model_of(rough->state)->contacts->jets) {
        own->regime = HAM_IDLE;
        own->bears = 0;
        return;
    }
    const slip_history past = history_of(rough, friction, step);
    const ham_real length = ham_length(own->slip, 2);
    own->rounding += past.rounding;
    if (has_stopped || is_untried || own->regime == HAM_STICKING) {
        own->rounding = ham_max(own->rounding, 2 * length);
    } else if (own->regime == HAM_SLIDING) {
        /* Where another regime ends, slips that waver may no longer agree, so all are chosen anew. */
        own->goes_on = ham_slip_wavers(own) ? step->to.why != HAM_BY_CONTACT : past.is_growing;
        if (dimension_of(rough, friction) == 2)
            ham_frictions_of(rough)->planes->follow_direction(rough, friction, step, past.rate,
                                                              past.is_dying);
    }
}

void ham_slips_read(const ham_rough *rough, const ham_step *step)
{
    for (int k = 0; k < ham_frictions_of(rough)->count; k++) {
        ham_slip *own = &rough->slips[k];
        if (step)
            arrive(rough, k, step);
        else if (read_slip(rough, k) > own->rounding)
            own->age = own->bias = own->spin = own->goes_on = own->is_nascent = 0;
    }
}

void ham_slips_allow_projection(const ham_rough *rough)
{
    for (int k = 0; k < ham_frictions_of(rough)->count; k++) {
        const ham_real moved = read_slip(rough, k);
        rough->slips[k].rounding += 2 * moved;
    }
}

int ham_slips_drop_faint(const ham_rough *rough)
{
    int has_dropped = 0;
    for (int k = 0; k < ham_frictions_of(rough)->count; k++) {
        ham_slip *own = &rough->slips[k];
        if (ham_slip_is_zero(rough, k) || !ham_slip_is_faint(own))
            continue;
        own->rounding = ham_length(own->slip, 2);
        own->goes_on = 0;
        has_dropped = 1;
    }
    return has_dropped;
}

int ham_slip_is_zero(const ham_rough *rough, int friction)
{
    const ham_slip *own = &rough->slips[friction];
    const int goes_on = own->goes_on && (dimension_of(rough, friction) == 1 || ham_slip_is_biased(own));
    return !goes_on && ham_length(own->slip, 2) <= own->rounding;
}

void ham_slip_take_sliding(const ham_rough *rough, int friction)
{
    const ham_cone *cone = &rough->problem.cones[friction];
    ham_slip *own = &rough->slips[friction];
    own->push = ham_abs(ham_cone_bound(&rough->problem, cone)) * rough->problem.scale[cone->row] +
                ham_length(rough->set->lcp.offset + cone->row, ham_cone_rows(cone));
    if (!cone->is_given || !ham_slip_is_biased(own))
        ham_copy(own->direction, cone->direction, 2);
    own->starts = !cone->is_given || (ham_slip_wavers(own) && ham_length(own->slip, 2) <= own->rounding);
    own->goes_on |= own->starts;
    if (own->regime != HAM_SLIDING)
        own->age = own->bias = own->spin = 0;
    if (!cone->is_given && ham_cone_rows(cone) == 2 && !ham_slip_is_biased(own))
        ham_frictions_of(rough)->planes->begin_bias(rough, friction);
}
