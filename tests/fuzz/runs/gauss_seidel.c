/* The projected Gauss-Seidel method for the impulses of one step of the time-stepper, for many states at
 * once. It shares no code with hamc. Row i of each array belongs to state i. The walls come first, and then
 * two rows for each friction. */
#include <math.h>

/* Where friction bears strongly on the load, full steps can cycle. So the later sweeps take a share of them.
 */
enum { FULL_SWEEPS = 100, MOST_SWEEPS = 3000 };
static const double LATER_SHARE = 0.5;
static const double CONVERGED = 1e-10;

typedef struct {
    int walls, rows;
    const double *matrix, *offset;
    double *impulse;
} problem;

void solve_impulses(int states, int walls, int frictions, const int *wall_of, const double *matrices,
                    const double *offsets, const double *is_closed, const double *bounds, double *impulses);

static double rate_of(const problem *p, int row)
{
    double rate = p->offset[row];
    for (int j = 0; j < p->rows; j++)
        rate += p->matrix[row * p->rows + j] * p->impulse[j];
    return rate;
}

/* Each of these two returns the change of the rates that it has made. */
static double relax_wall(const problem *p, int row, double is_closed, double share)
{
    const double diagonal = p->matrix[row * p->rows + row], before = p->impulse[row];
    p->impulse[row] = is_closed != 0 ? fmax(before - share * rate_of(p, row) / diagonal, 0) : 0;
    return fabs(p->impulse[row] - before) * diagonal;
}

static double relax_friction(const problem *p, int row, double bound, double share)
{
    const double trace = p->matrix[row * p->rows + row] + p->matrix[(row + 1) * p->rows + row + 1];
    double *pair = p->impulse + row;
    const double before[] = {pair[0], pair[1]};
    const double trial[] = {pair[0] - share * rate_of(p, row) / trace,
                            pair[1] - share * rate_of(p, row + 1) / trace};
    const double length = hypot(trial[0], trial[1]);
    for (int i = 0; i < 2; i++)
        pair[i] = length > bound ? trial[i] * bound / length : trial[i];
    return hypot(pair[0] - before[0], pair[1] - before[1]) * trace;
}

/* `impulses` holds the first guess. `bounds` are per unit of the wall's impulse, if the friction has a wall.
 */
void solve_impulses(int states, int walls, int frictions, const int *wall_of, const double *matrices,
                    const double *offsets, const double *is_closed, const double *bounds, double *impulses)
{
    const int rows = walls + 2 * frictions;
    for (int i = 0; i < states; i++) {
        const problem p = {walls, rows, matrices + i * rows * rows, offsets + i * rows, impulses + i * rows};
        double change = INFINITY;
        for (int sweep = 0; sweep < MOST_SWEEPS && change > CONVERGED; sweep++) {
            const double share = sweep < FULL_SWEEPS ? 1 : LATER_SHARE;
            change = 0;
            for (int row = 0; row < walls; row++)
                change += relax_wall(&p, row, is_closed[i * walls + row], share);
            for (int k = 0; k < frictions; k++)
                change += relax_friction(
                    &p, walls + 2 * k,
                    bounds[i * frictions + k] * (wall_of[k] < 0 ? 1 : p.impulse[wall_of[k]]), share);
        }
    }
}
