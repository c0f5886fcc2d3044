/* A wall with a guard has two sides, like a surface. At an instant its side is the one that the motion came
 * from, and it acts only if that is the open one. The comparisons in its guard are kinks, so a step ends
 * where the guard changes. */
#include "contact/ends.h"

#include "contact/delassus.h"

/* For an impact, each kink within rounding counts as a tie, so that `<=` includes an end. For lasting
 * contact, the guard is that of the step to come, in which only the deferred kinks are ties. */
static int exists(const ham_function_state *functions, const ham_state *state, int wall, int with_ties)
{
    const ham_model *model = ham_model_of(state);
    ham_point at = state->at;
    for (int w = model->nsurface; w < ham_sided_count(model); w++) {
        const ham_function_state *f = &functions[w];
        const int is_tie = with_ties && ham_abs(f->value) <= HAM_LENIENCE * HAM_LENIENCE * f->rounding;
        if ((model->functions[w].flags & HAM_ENDS_WALL) && (is_tie || f->is_deferred))
            at = ham_point_in_mode(state, at, w, 0);
    }
    return model->guard(wall, &at, 1);
}

/* 1 if two walls are parallel and face the same way, -1 if they face opposite ways, and else 0. */
static int alignment(const ham_state *state, ham_contact_set *set, int contact, int other)
{
    ham_delassus_probe(set, state, &state->at, contact);
    const ham_real own = set->lcp.ray[contact];
    ham_delassus_probe(set, state, &state->at, other);
    const ham_real mutual = set->lcp.ray[contact];
    return (mutual / own) * (mutual / set->lcp.ray[other]) > 1 - HAM_HALF_DIGITS ? (int)ham_sign(mutual) : 0;
}

/* At a seam, the state glides from a held wall onto this one, which is parallel to it. It is then on this
 * one's open side if the two face the same way, whichever side it came from. */
static void pass_seam(ham_function_state *f, const ham_state *state, ham_contact_set *set, int contact)
{
    for (int c = 0; c < set->lcp.n; c++) {
        const int side =
            ham_is_held(set->state[ham_wall_of(state, c)]) ? alignment(state, set, contact, c) : 0;
        if (side != 0) {
            f->side = (signed char)side;
            ham_function_close(f);
        }
    }
}

static int is_near(const ham_function_state *wall)
{
    return wall->side > 0 && wall->value <= HAM_LENIENCE * HAM_LENIENCE * wall->rounding;
}

/* Is the state in front of two walls that meet at an angle, and on both? */
static int is_in_corner(const ham_function_state *functions, const ham_state *state, ham_contact_set *set)
{
    for (int c = 0, first = -1; c < set->lcp.n; c++) {
        if (!is_near(&functions[ham_wall_of(state, c)]))
            continue;
        if (first >= 0 && alignment(state, set, first, c) == 0)
            return 1;
        first = c;
    }
    return 0;
}

/* Where two walls end in a corner, rounding must not let a body slide past the end of one before it has met
 * the other. So there, the walls go on until their ends are clearly passed. */
static void defer_ends(ham_function_state *functions, const ham_state *state, ham_contact_set *set)
{
    for (int w = ham_model_of(state)->nsurface; w < ham_sided_count(ham_model_of(state)); w++) {
        ham_function_state *f = &functions[w];
        const unsigned flags = ham_model_of(state)->functions[w].flags;
        f->is_deferred = 0;
        if ((flags & (HAM_ENDS_WALL | HAM_JUMPS)) != HAM_ENDS_WALL || !f->is_zero || f->side == 0)
            continue;
        ham_sized value, rate;
        ham_model_of(state)->evaluate(w, &state->at, &value, &rate);
        f->is_deferred = ham_abs(value.value) < HAM_LENIENCE * HAM_ROUNDING * value.size &&
                         is_in_corner(functions, state, set);
    }
}

static int glides(const ham_function_state *f)
{
    return ham_abs(f->rate) <= HAM_BLUR_RANGE * f->rate_rounding;
}

static void judge_ends(ham_function_state *functions, const ham_state *state, ham_contact_set *set,
                       int is_start)
{
    defer_ends(functions, state, set);
    for (int w = 0; w < ham_model_of(state)->nsurface; w++) {
        const ham_event_function *info = &ham_model_of(state)->functions[w];
        ham_function_state *f = &functions[w];
        f->is_absent = 0;
        if (info->kind != HAM_WALL || ham_is_solid(info))
            continue;
        /* In a corner, this wall must be met no later than the end of its neighbour, however both are
         * rounded. */
        if (!f->is_zero && f->side > 0 && f->rate < 0 && !f->is_carried &&
            f->value <= HAM_LENIENCE * f->rounding) {
            f->is_zero = 1;
            f->rounding = ham_max(f->rounding, f->value);
        }
        if (!f->is_zero)
            continue;
        /* A start on a mirror with two sides is on the side that it moves to. */
        if (is_start && info->wall >= 0 && exists(functions, state, info->wall, 1))
            f->side = (signed char)ham_sign(f->rate);
        if (info->contact >= 0 && set->is_any_held && !ham_is_held(set->state[w]) && glides(f))
            pass_seam(f, state, set, info->contact);
        f->is_absent = f->side <= 0 || !exists(functions, state, w, f->rate != 0);
    }
}

const struct ham_ends_law ham_wall_ends = {judge_ends};
