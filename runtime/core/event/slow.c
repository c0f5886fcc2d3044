/* The usual recurrence finds each coefficient of the argument u from the one before, and multiplies its
 * rounding by the rate of relaxation. For the slow solution it is run the other way. The jets are given a
 * series y for the root u^p, and so are not stiff. They return the series of u, which must be y^(1/p). What
 * coefficient k + 1 lacks of that corrects coefficient k of y, by Newton's method with a fixed matrix. The
 * stiffer the drain, the sooner this converges.
 *
 * The result is used only if it meets the equations to rounding, and starts at the present state. So the
 * ordinary series still follow every transient that the time can resolve. */
#include "event/slow.h"

ham_slow_solver ham_slow_solver_of(ham_step *step, const ham_state *state)
{
    const ham_model *model = ham_model_of(state);
    const ham_drains *table = model->drains;
    ham_slow_solver all = {.step = step, .state = state, .table = table, .layout = table->jets->layout};
    all.request = step->request;
    all.count = table->count;
    all.rows = model->nstate + model->nfunction;
    all.order = table->jets->order;
    all.drains = (ham_drain *)(step->series + table->jets->size);
    all.roots = (ham_real *)all.drains + (long)all.count * HAM_DRAIN_REALS;
    all.arguments = all.roots + all.count * (all.order + 1L);
    all.responses = all.arguments + all.count * (all.order + 1L);
    all.matrix = all.responses + (long)all.count * all.rows;
    all.wanted = all.matrix + HAM_KKT_SIZE(all.count, 0L);
    all.found = all.wanted + all.count;
    return all;
}

static ham_real *root_of(const ham_slow_solver *all, int d)
{
    return all->roots + d * (all->order + 1L);
}

static ham_real *argument_of(const ham_slow_solver *all, int d)
{
    return all->arguments + d * (all->order + 1L);
}

static ham_real *term(const ham_slow_solver *all, int row, int order)
{
    return &all->step->series[(long)order * all->layout->stride + all->layout->column_of[row]];
}

static int row_of(const ham_slow_solver *all, int d)
{
    return ham_model_of(all->state)->nstate + all->table->functions[d];
}

/* A root that takes a negative argument is odd. */
static ham_real odd_power(ham_real base, ham_real exponent)
{
    return ham_sign(base) * HAM_MATH(pow)(ham_abs(base), exponent);
}

/* ---- Expanding with given roots ---- */

static void give_roots(void *context, const ham_real *unused, ham_real *roots)
{
    ham_slow_solver *all = context;
    (void)unused;
    for (int d = 0; d < all->count; d++)
        roots[d] = all->next_order <= all->order ? root_of(all, d)[all->next_order] : 0;
    all->next_order++;
}

static ham_real expand_jets(ham_slow_solver *all)
{
    all->next_order = 0;
    return all->table->jets->expand(&all->request, all->step->series);
}

/* The request's point, with this mode for each root that is given. */
static void set_modes(ham_slow_solver *all, ham_real mode)
{
    all->request.at = all->step->request.at;
    for (int d = 0; d < all->count; d++)
        if (ham_drain_is_given(all, d))
            all->request.at = ham_point_in_mode(all->state, all->request.at, all->table->functions[d], mode);
}

/* The first guess is that each root stays as it is. */
static void guess_roots(ham_slow_solver *all)
{
    all->request.unit = all->step->request.unit;
    ham_clear(all->roots, all->count * (all->order + 1));
    set_modes(all, 0);
    for (int d = 0; d < all->count; d++) {
        ham_drain *each = &all->drains[d];
        root_of(all, d)[0] = each->scale =
            ham_drain_is_given(all, d) ? odd_power(each->argument, each->exponent) : 1;
        each->rate_size = ham_drain_is_given(all, d)
                              ? ham_drain_rate(all->state, all->table->functions[d], all->request.at).size
                              : 0;
    }
    set_modes(all, HAM_BRANCH_GIVEN);
}

/* The flow is mostly affine in a root, so a difference gives the derivative. The matrix has no units. Returns
 * 0 if it is singular. */
static int factor_pulls(ham_slow_solver *all)
{
    expand_jets(all);
    for (int d = 0; d < all->count; d++)
        for (int row = 0; row < all->rows; row++)
            all->responses[d * all->rows + row] = ham_drain_is_given(all, d) ? *term(all, row, 1) : 0;
    for (int d = 0; d < all->count; d++) {
        if (!ham_drain_is_given(all, d))
            continue;
        ham_real *response = all->responses + (long)d * all->rows;
        root_of(all, d)[0] *= 2;
        expand_jets(all);
        root_of(all, d)[0] /= 2;
        for (int row = 0; row < all->rows; row++)
            response[row] = (*term(all, row, 1) - response[row]) / all->request.unit;
        all->drains[d].pull = response[row_of(all, d)];
    }
    for (int i = 0; i < all->count; i++)
        for (int d = 0; d < all->count; d++)
            all->matrix[i * all->count + d] =
                ham_drain_is_given(all, i)
                    ? all->responses[d * all->rows + row_of(all, i)] / all->drains[i].pull
                    : (ham_real)(i == d);
    ham_kkt_factor_mass(all->count, all->matrix);
    return ham_all_finite(all->matrix, HAM_KKT_SIZE(all->count, 0));
}

/* Replaces changes of the arguments by the shares of the pulls that make them in a unit of time. */
static void solve_pulls(const ham_slow_solver *all, ham_real *changes)
{
    for (int d = 0; d < all->count; d++)
        changes[d] = ham_drain_is_given(all, d) ? changes[d] / all->drains[d].pull : 0;
    ham_kkt_solve(all->count, 0, all->matrix, changes);
}

/* The series of y^(1/p), by the usual recurrence for a power. */
static void invert_root(const ham_slow_solver *all, int d)
{
    const ham_real *y = root_of(all, d), power = 1 / all->drains[d].exponent;
    ham_real *u = argument_of(all, d);
    u[0] = odd_power(y[0], power);
    for (int k = 1; k <= all->order; k++) {
        ham_real sum = 0;
        for (int j = 0; j < k; j++)
            sum += (power * (ham_real)(k - j) - (ham_real)j) * (y[k - j] / y[0]) * u[j];
        u[k] = sum / (ham_real)k;
    }
}

/* Moves the terms of one order along the pulls, until each argument has its own. The jets get those as small
 * differences of great flows, whose rounding must not stay behind in a row that is a multiple of one. Leaves
 * the shares of the pulls in `wanted`. */
static void align_terms(const ham_slow_solver *all, int order)
{
    for (int d = 0; d < all->count; d++) {
        all->wanted[d] = argument_of(all, d)[order];
        all->found[d] = *term(all, row_of(all, d), order);
    }
    solve_pulls(all, all->wanted);
    solve_pulls(all, all->found);
    for (int row = 0; row < all->rows; row++) {
        ham_real rest = *term(all, row, order), size = 0, own = 0;
        for (int d = 0; d < all->count; d++) {
            const ham_real response = all->responses[d * all->rows + row];
            rest -= response * all->found[d];
            size += ham_abs(response * all->found[d]);
            own += response * all->wanted[d];
        }
        *term(all, row, order) = (ham_abs(rest) <= HAM_SUM_ROUNDING * size ? 0 : rest) + own;
    }
    ham_add(all->wanted, all->found, -1, all->count);
}

/* ---- The iteration ---- */

/* The steps stay clear of the zeros of the roots, as they do of those of their arguments. */
static ham_real reach_of(const ham_slow_solver *all)
{
    ham_real s = ham_series_reach_slowly(all->layout, all->step->series, all->request.tolerance, NULL);
    for (int d = 0; d < all->count; d++) {
        const ham_real *y = root_of(all, d);
        while (ham_poly_range(y, all->order, ham_min(s, HAM_LONGEST_STEP)) > HAM_BRANCH_SHARE * ham_abs(y[0]))
            s = ham_min(s, HAM_LONGEST_STEP) * HAM_BOUND_SHRINK;
    }
    return s;
}

static void scale_unit(ham_slow_solver *all, ham_real factor)
{
    all->request.unit *= factor;
    for (int d = 0; d < all->count; d++)
        for (int k = 1; k <= all->order; k++)
            for (int later = k; later <= all->order; later++)
                root_of(all, d)[later] *= factor;
}

/* The size of the terms in an argument's rate, on the way to s. */
static ham_real flow_size(const ham_slow_solver *all, int i, ham_real s)
{
    ham_real size = all->drains[i].rate_size;
    for (int d = 0; d < all->count; d++) {
        const ham_real *y = root_of(all, d);
        size += ham_abs(all->responses[d * all->rows + row_of(all, i)] / all->drains[d].scale) *
                (ham_abs(y[0]) + ham_poly_range(y, all->order, s));
    }
    return size;
}

/* One round. It aligns the series, and leaves in place of each argument's terms the corrections of its root,
 * one order up. Returns the reach, or NaN if the series is not finite. */
static ham_real try_roots(ham_slow_solver *all)
{
    if (!(expand_jets(all) > 0))
        return HAM_NAN;
    for (int d = 0; d < all->count; d++)
        invert_root(all, d);
    for (int k = 1; k <= all->order; k++) {
        align_terms(all, k);
        for (int d = 0; d < all->count; d++)
            argument_of(all, d)[k] = all->wanted[d] * all->drains[d].scale * (ham_real)k / all->request.unit;
    }
    return reach_of(all);
}

static int has_converged(const ham_slow_solver *all, ham_real s)
{
    for (int d = 0; d < all->count; d++) {
        const ham_drain *each = &all->drains[d];
        const ham_real defect =
            ham_poly_range(argument_of(all, d), all->order, s) / s * ham_abs(each->pull / each->scale);
        if (ham_drain_is_given(all, d) && !(defect <= HAM_SUM_ROUNDING * flow_size(all, d, s)))
            return 0;
    }
    return 1;
}

/* The correction of a root that is far too great may have no digit right, and those of the later terms are
 * for another motion. Such a root starts again from next to nothing. Returns 0 if even that was too great. */
static int correct_roots(const ham_slow_solver *all)
{
    int restarts = 0;
    for (int d = 0; d < all->count; d++) {
        ham_real *y = root_of(all, d);
        if (argument_of(all, d)[1] / y[0] >= -HAM_BRANCH_SHARE)
            continue;
        if (!(ham_abs(y[0]) > HAM_UNDERFLOW))
            return 0;
        y[0] = ham_sign(y[0]) * HAM_UNDERFLOW;
        ham_clear(y + 1, all->order);
        restarts = 1;
    }
    for (int d = 0; d < all->count && !restarts; d++)
        ham_add(root_of(all, d), argument_of(all, d) + 1, 1, all->order);
    return 1;
}

/* The ordinary series would get as far with less work. */
static int is_too_short(const ham_slow_solver *all, ham_real s)
{
    for (int d = 0; d < all->count; d++) {
        const ham_drain *each = &all->drains[d];
        const ham_real relaxation =
            ham_abs(each->pull / each->scale * each->exponent * root_of(all, d)[0] / argument_of(all, d)[0]);
        const ham_real least = ham_drain_is_suspect(all->step, 1 / relaxation) ? 1 : HAM_LEAST_STIFFNESS;
        if (ham_drain_is_given(all, d) && relaxation * ham_abs(all->request.unit) * s < least)
            return 1;
    }
    return 0;
}

/* Returns the reach of the slow solution, or 0 if there is none. */
static ham_real iterate(ham_slow_solver *all)
{
    for (int rounds = 0; rounds < HAM_MOST_SLOW_ROUNDS && ham_abs(all->request.unit) > HAM_UNDERFLOW;) {
        const ham_real reach = try_roots(all);
        if (!(reach >= HAM_RETRY_SHRINK)) {
            scale_unit(all, HAM_RETRY_SHRINK);
            continue;
        }
        if (has_converged(all, ham_min(reach, HAM_LONGEST_STEP)))
            return reach;
        if ((++rounds > 1 && is_too_short(all, reach)) || !correct_roots(all))
            return 0;
    }
    return 0;
}

/* ---- Joining the slow solution ---- */

/* How far the argument is from its slow solution. That may fall below its resolution, so it keeps a distance
 * at which no step ends with it held. */
static ham_real offset_of(const ham_slow_solver *all, int d)
{
    const ham_drain *each = &all->drains[d];
    const ham_real resolution = HAM_ROUNDING * each->size + HAM_UNDERFLOW,
                   slow = ham_abs(argument_of(all, d)[0]);
    const ham_real offset = ham_max(slow, HAM_BRANCH_SHARE * slow + 2 * resolution) - ham_abs(each->argument);
    return ham_drain_is_given(all, d) && 2 * ham_abs(offset) > resolution ? ham_sign(each->argument) * offset
                                                                          : 0;
}

/* An offset is no transient if the errors of a step explain it, or if it decays within the rounding of the
 * time. */
static int is_on_solution(const ham_slow_solver *all, ham_real s)
{
    const ham_real duration = ham_abs(all->request.unit) * s;
    const ham_real time = duration + (all->table->jets->timeless ? 0 : ham_abs(all->state->at.t));
    for (int d = 0; d < all->count; d++) {
        const ham_drain *each = &all->drains[d];
        const ham_real size = each->size + flow_size(all, d, s) * duration + ham_abs(each->rate) * time;
        if (!(ham_abs(offset_of(all, d)) <=
              HAM_ARGUMENT_ROUNDING(size, ham_abs(each->argument), ham_step_accuracy(all->step))))
            return 0;
    }
    return 1;
}

/* Moves the start of the series by the offsets, as the drains would. */
static void join_solution(const ham_slow_solver *all)
{
    const int n = ham_model_of(all->state)->nstate;
    for (int d = 0; d < all->count; d++)
        all->wanted[d] = offset_of(all, d);
    solve_pulls(all, all->wanted);
    for (int row = 0; row < all->rows; row++) {
        ham_real move = 0;
        for (int d = 0; d < all->count; d++)
            move += all->responses[d * all->rows + row] * all->wanted[d];
        *term(all, row, 0) += move;
        if (row < n && move != 0) {
            all->step->base[row] += move;
            all->step->base[n + row] = 0;
        }
    }
}

/* The equations compute each root from the state, and so with the rounding of its argument and of the flows
 * that cancel in it. The check of the step must allow for that. */
static void note_noise(const ham_slow_solver *all, ham_real s)
{
    ham_real *noise = all->step->noise;
    ham_clear(noise, all->rows);
    for (int d = 0; d < all->count; d++) {
        const ham_drain *each = &all->drains[d];
        const ham_real argument_size = ham_abs(*term(all, row_of(all, d), 0)) + HAM_ROUNDING * each->size;
        const ham_real blur =
            ham_abs((odd_power(argument_size, each->exponent) - ham_abs(root_of(all, d)[0])) / each->scale) +
            HAM_SUM_ROUNDING * flow_size(all, d, s) / ham_abs(each->pull);
        for (int i = 0; i < ham_model_of(all->state)->nstate && ham_drain_is_given(all, d); i++)
            noise[i] += blur * ham_abs(all->responses[d * all->rows + i] * all->request.unit);
    }
    all->step->is_noisy = 1;
}

/* Drains that only feed each other have no slow solution but 0. Returns one whose argument is there already,
 * within rounding; or -1. */
static int find_spent_drain(const ham_slow_solver *all)
{
    for (int d = 0; d < all->count; d++)
        if (ham_drain_is_given(all, d) && !(ham_abs(root_of(all, d)[0]) > HAM_UNDERFLOW) &&
            ham_drain_is_empty(&all->drains[d]))
            return d;
    return -1;
}

ham_limit ham_slow_solve(ham_slow_solver *all)
{
    all->request.solve_forces = give_roots;
    all->request.context = all;
    guess_roots(all);
    const ham_real reach = factor_pulls(all) ? iterate(all) : 0, s = ham_min(reach, HAM_LONGEST_STEP);
    const int spent = find_spent_drain(all);
    if (spent >= 0)
        return ham_drain_hold(all, spent);
    if (!(reach > 0) || !is_on_solution(all, s))
        return ham_limit_at(0, HAM_BY_ACCURACY, -1);
    join_solution(all);
    note_noise(all, s);
    all->step->request.unit = all->request.unit;
    return ham_limit_at(reach, HAM_BY_ACCURACY, -1);
}
