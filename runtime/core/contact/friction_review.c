/* Ends a step where a regime does: a load turns negative, a sticking force leaves its bound, or a slip dies.
 *
 * A *margin* is a series that the regime needs to be positive. The step goes on until it is negative by twice
 * its rounding. If that proves too little to change the choice, the next step goes further by a factor. */
#include "contact/active_set.h"
#include "contact/friction.h"
#include "contact/slip.h"
#include "contact/slip_plane.h"

typedef struct {
    const ham_rough *rough;
    const ham_step *step;
    ham_limit *limit;
} reviewer;

static ham_real *series_of_function(const reviewer *self, int function)
{
    return ham_step_row(self->step, ham_model_of(self->rough->state)->nstate + function);
}

static ham_real *series_of_force(const reviewer *self, int contact)
{
    return series_of_function(self, ham_model_of(self->rough->state)->nfunction + contact);
}

static int true_degree(const ham_real *p, int degree)
{
    while (degree > 0 && p[degree] == 0)
        degree--;
    return degree;
}

/* Adds a multiple of a*b to the sum, with all its terms. */
static void add_product(ham_real *sum, ham_real factor, const ham_real *a, int a_degree, const ham_real *b,
                        int b_degree)
{
    for (int k = true_degree(a, a_degree); k >= 0; k--)
        ham_add(sum + k, b, factor * a[k], b_degree + 1);
}

/* How far below 0 a margin with this first value and this range may go. From a value of 0, nothing else is
 * small beside the motion. One that starts far below 0 breaks the law, and ends the run. */
static ham_real overshoot(const reviewer *self, ham_real value, ham_real rounding, ham_real range,
                          int function)
{
    if (-value > HAM_HALF_DIGITS * (rounding / HAM_ROUNDING + range))
        *self->limit = ham_limit_at(0, HAM_E_UNRESOLVED, function);
    return 2 * rounding + (value <= rounding ? HAM_LENIENCE * ham_max(-value, 0) + HAM_ROUNDING * range : 0);
}

static void find_end(const reviewer *self, const ham_real *p, int degree, int function)
{
    ham_real *scratch = self->rough->polynomials + 6 * (self->step->jets->order + 1);
    const ham_real s = ham_first_crossing(p, true_degree(p, degree), self->limit->s, 0, scratch);
    if (s != s)
        *self->limit = ham_limit_at(0, HAM_E_UNRESOLVED, function);
    else
        ham_limit_lower(self->limit, ham_max(s, 0), HAM_BY_CONTACT, function);
}

static void note_if_fleeting(const reviewer *self, const ham_real *margin, ham_real rounding)
{
    const int lead = ham_step_leading(self->step, margin, 0, rounding);
    self->rough->own->is_fleeting |= lead >= 0 && margin[lead] < 0;
}

static void follow_margin(const reviewer *self, ham_real *p, int degree, ham_real rounding, int function)
{
    note_if_fleeting(self, p, rounding);
    p[0] += overshoot(self, p[0], rounding, ham_poly_range(p, degree, self->limit->s), function);
    if (p[0] > 0)
        find_end(self, p, degree, function);
}

/* A wall whose own terms are all 0 still feels the rounding of the other forces. */
static ham_real load_rounding(const reviewer *self, int wall)
{
    return ham_delassus_rounding(self->rough->set, wall) / self->rough->problem.scale[wall];
}

/* A closed wall that begins to be pressed has its acceleration for a margin. Its gap would show the load far
 * later, and the friction of that time would be lost. */
static void follow_idle_wall(const reviewer *self, int contact)
{
    const ham_rough *rough = self->rough;
    if (!ham_contact_is_broken(rough->set, rough->state, self->step, contact)) {
        ham_contact_follow(rough->set, rough->state, self->step, contact, self->limit);
        return;
    }
    const int wall = ham_wall_of(rough->state, contact), degree = self->step->jets->order - 2;
    const ham_real *gap = series_of_function(self, wall), unit = self->step->request.unit;
    ham_real rounding;
    ham_lcp_residual(&rough->set->lcp, contact, &rounding);
    for (int k = 0; k <= degree; k++)
        rough->polynomials[k] = (ham_real)((k + 1) * (k + 2)) * gap[k + 2];
    follow_margin(self, rough->polynomials, degree, rounding * unit * unit, wall);
}

/* Writes the series of the bound, of twice the order. */
static void find_bound(const reviewer *self, int friction, ham_real *bound)
{
    const ham_friction *info = &ham_frictions_of(self->rough)->each[friction];
    const int order = self->step->jets->order;
    ham_real *coefficient = bound + 2 * (order + 1);
    const ham_real factor = 1 + ham_rough_grip(self->rough, &self->rough->problem.cones[friction]);
    ham_copy(
        coefficient,
        series_of_function(self, ham_slip_function(self->rough, friction, ham_slip_rows(info->dimension))),
        order + 1);
    ham_clear(bound, 2 * order + 1);
    if (info->normal < 0)
        ham_add(bound, coefficient, factor, order + 1);
    else
        add_product(bound, factor, coefficient, order, series_of_force(self, info->normal), order);
}

/* The direction of a slip that wavers is blurred, and so are the forces that answer it. The room of a
 * friction that bears no load is all rounding, and says nothing. */
static void note_if_at_bound(const reviewer *self, const ham_cone *cone, ham_real room, ham_real slope,
                             ham_real bound)
{
    ham_real blur = HAM_HALF_DIGITS;
    for (int k = 0; k < ham_frictions_of(self->rough)->count; k++)
        if (ham_slip_wavers(&self->rough->slips[k]))
            blur = HAM_CRAMPED;
    const int bears = self->rough->slips[cone - self->rough->problem.cones].bears;
    self->rough->own->is_at_bound |= bears && room < blur * bound && slope < 0;
}

/* bound - force and bound + force are margins. */
static void follow_force_on_line(const reviewer *self, const ham_cone *cone, const ham_real *bound,
                                 int function)
{
    const int order = self->step->jets->order;
    ham_real *margin = self->rough->polynomials + 2 * (order + 1);
    for (int sign = -1; sign <= 1; sign += 2) {
        ham_copy(margin, bound, 2 * order + 1);
        ham_add(margin, series_of_force(self, cone->row), (ham_real)sign, order + 1);
        note_if_at_bound(self, cone, margin[0], margin[1], bound[0]);
        follow_margin(self, margin, 2 * order, ham_cone_rounding(&self->rough->problem, cone), function);
    }
}

/* The margin is bound^2 - |force|^2. The overshoot is added before the bound is squared. */
void ham_friction_follow_in_plane(const ham_rough *rough, const ham_cone *cone, const ham_step *step,
                                  int function, ham_limit *limit)
{
    const reviewer *self = &(const reviewer){rough, step, limit};
    const ham_real *bound = rough->polynomials;
    const int order = self->step->jets->order;
    const ham_real rounding = ham_cone_rounding(&rough->problem, cone);
    ham_real *margin = self->rough->polynomials + 2 * (order + 1), force[2];
    ham_real range = ham_poly_range(bound, 2 * order, self->limit->s);
    ham_clear(margin, 4 * order + 1);
    for (int i = 0; i < 2; i++) {
        const ham_real *f = series_of_force(self, cone->row + i);
        force[i] = f[0];
        range += ham_poly_range(f, order, self->limit->s);
        add_product(margin, -1, f, order, f, order);
    }
    const ham_real room = bound[0] - ham_length(force, 2),
                   added = overshoot(self, room, rounding, range, function);
    note_if_at_bound(self, cone, room, margin[1] + 2 * bound[0] * bound[1], bound[0]);
    if (room >= range)
        return;
    add_product(margin, 1, bound, 2 * order, bound, 2 * order);
    note_if_fleeting(self, margin, (2 * ham_abs(bound[0]) + rounding) * rounding);
    ham_add(margin, bound, 2 * added, 2 * order + 1);
    margin[0] = (room + added) * (bound[0] + added + ham_length(force, 2));
    find_end(self, margin, 4 * order, function);
}

/* The part of the slip along its first direction. One that starts from 0 has that root divided out. */
static void follow_slip(const reviewer *self, int friction)
{
    const ham_rough *rough = self->rough;
    const ham_cone *cone = &rough->problem.cones[friction];
    const int order = self->step->jets->order, function = ham_slip_function(rough, friction, 0);
    const ham_slip *own = &rough->slips[friction];
    ham_real *p = rough->polynomials, rounding = 0;
    ham_clear(p, order + 1);
    for (int i = 0; i < ham_cone_rows(cone); i++) {
        ham_add(p, series_of_function(self, function + i), cone->direction[i], order + 1);
        rounding += ham_step_noise(self->step, ham_model_of(rough->state)->nstate + function + i);
    }
    if (ham_slip_wavers(own))
        p[0] += own->rounding;
    if (p[0] > own->rounding || (p[0] > 0 && (!own->goes_on || ham_slip_wavers(own))))
        find_end(self, p, order, function);
    else if (p[1] < -HAM_LENIENCE * rounding && !own->starts)
        ham_limit_lower(self->limit, 0, HAM_BY_CONTACT, function);
    else
        follow_margin(self, p + 1, order - 1, HAM_LENIENCE * rounding, function);
}

/* A coefficient must not turn negative, and one that is 0 must not turn positive unnoticed. */
static void follow_coefficient(const reviewer *self, int friction)
{
    const ham_rough *rough = self->rough;
    const int function =
        ham_slip_function(rough, friction, ham_frictions_of(rough)->each[friction].dimension);
    const int order = self->step->jets->order;
    const ham_real noise = ham_step_noise(self->step, ham_model_of(rough->state)->nstate + function);
    for (int sign = 1; sign >= -1; sign -= 2) {
        ham_real *p = series_of_function(self, function);
        if (sign < 0 && p[0] != 0)
            return;
        if (sign < 0)
            ham_poly_negate(p, order);
        follow_margin(self, p, order, noise + HAM_SUM_ROUNDING * ham_abs(p[0]), function);
    }
}

static void follow_friction(const reviewer *self, int friction)
{
    const ham_rough *rough = self->rough;
    const ham_cone *cone = &rough->problem.cones[friction];
    ham_slip *own = &rough->slips[friction];
    const int function = ham_slip_function(rough, friction, ham_cone_rows(cone));
    ham_real *bound = rough->polynomials;
    if (cone->normal >= 0 && !rough->was_loaded[cone->normal])
        return;
    if (own->regime != HAM_STICKING)
        follow_coefficient(self, friction);
    if (own->regime == HAM_IDLE)
        return;
    const ham_real rounding = cone->normal < 0 ? 0 : load_rounding(self, cone->normal);
    own->bears = cone->normal < 0 ||
                 ham_step_leading(self->step, series_of_force(self, cone->normal), 0, rounding) >= 0;
    if (own->regime == HAM_SLIDING) {
        if (ham_slip_is_biased(own))
            ham_frictions_of(rough)->planes->bound_bias_error(rough, friction, self->step, self->limit);
        follow_slip(self, friction);
        return;
    }
    find_bound(self, friction, bound);
    if (ham_cone_rows(cone) == 1)
        follow_force_on_line(self, cone, bound, function);
    else
        ham_frictions_of(rough)->planes->follow_force(rough, cone, self->step, function, self->limit);
}

int ham_friction_review(ham_contact_set *set, const ham_state *state, const ham_step *step, int plans,
                        ham_limit *limit)
{
    const ham_rough rough = ham_rough_of(set, state);
    const reviewer self = {&rough, step, limit};
    (void)plans;
    rough.own->is_fleeting = rough.own->is_at_bound = 0;
    for (int k = 0; k < ham_frictions_of(&rough)->count; k++)
        follow_friction(&self, k);
    set->is_any_held = ham_frictions_of(&rough)->has_statement;
    for (int c = 0; c < rough.problem.nwall; c++) {
        const int wall = ham_wall_of(state, c);
        if (set->lcp.role[c] == HAM_LCP_BASIC)
            follow_margin(&self, series_of_force(&self, c), step->jets->order, load_rounding(&self, c), wall);
        else if (set->lcp.role[c] == HAM_LCP_IDLE)
            follow_idle_wall(&self, c);
        set->is_any_held |= (unsigned char)ham_is_held(set->state[wall]);
    }
    rough.own->is_fleeting &= limit->why == HAM_BY_CONTACT;
    /* A slip in a plane sets off with steps too short for the time to show, and may stick again within them.
     */
    for (int k = 0; k < ham_frictions_of(&rough)->count && ham_frictions_of(&rough)->planes; k++)
        rough.own->is_fleeting |=
            rough.slips[k].is_reported && rough.slips[k].regime == HAM_SLIDING &&
            rough.slips[k].age + ham_step_duration(step, limit->s) < HAM_EPSILON * ham_abs(state->at.t);
    if (set->wait > 0)
        ham_limit_lower(limit, set->wait / step->request.unit, HAM_BY_CONTACT, -1);
    return 1;
}
