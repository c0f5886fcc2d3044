/* The unknowns are the start and, in an autonomous model, the period. The equations are the return of each
 * variable, the levels that are held, and a phase condition that keeps the start from sliding along the
 * orbit.
 *
 * In a family of orbits, and with constraints, some equations repeat others and some unknowns are free. Least
 * squares with a damping in proportion to the residual (Fan and Yuan, Computing 74, 2005) converge
 * quadratically all the same, and move the start no more than they must. */
#include "host/analysis/shooting.h"

#include "host/dense.h"
#include "host/heap.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_SHOTS = 150, MAX_SHOTS_FOR_PERIOD = 12, MAX_PROJECTIONS = 8, QUATERNION = 4 };

static const double CLOSED = 1e-12;               /* a miss, in its variable's scale */
static const double ROUNDING = 200 * DBL_EPSILON; /* or relative to the terms that the end is made of */
static const double LEAST_SCALE = 1e-4;           /* likewise */
static const double CONSERVED = 1e-10;            /* a level's change, in its scale */
static const double PERIOD_RANGE = 3; /* the factor by which the period may differ from the guess */
static const double GREATEST_GROWTH = 1e6;
static const double FIRST_DAMPING = 0.3, GREATEST_DAMPING = 1e6, STAGNANT = 0.9999;

/* ---- Memory ---- */

static int equation_count(const shooting *self)
{
    return self->size + self->problem->level_count + 1;
}

static size_t shot_bytes(const shooting *self)
{
    const size_t n = self->size;
    return (5 * n + n * n + self->problem->level_count * (n + 1) + equation_count(self)) * sizeof(double);
}

static shot shot_create(const shooting *self)
{
    const int n = self->size;
    shot made = {.x = heap_allocate(1, shot_bytes(self))};
    made.miss = made.x + n;
    made.rate = made.miss + n;
    made.last_rate = made.rate + n;
    made.terms = made.last_rate + n;
    made.monodromy = made.terms + n;
    made.levels = made.monodromy + n * n;
    made.residual = made.levels + self->problem->level_count * (n + 1);
    return made;
}

static void shot_copy(const shooting *self, shot *to, const shot *from)
{
    memcpy(to->x, from->x, shot_bytes(self));
    to->period = from->period;
    to->distance = from->distance;
}

shooting shooting_create(const orbit_problem *problem, motion *run)
{
    shooting self = {.problem = problem, .run = run, .size = run->model->nstate};
    self.scales = heap_allocate(self.size, sizeof(double));
    self.goals = heap_allocate(problem->level_count, sizeof(double));
    self.level_scales = heap_allocate(problem->level_count, sizeof(double));
    self.first = shot_create(&self);
    self.best = shot_create(&self);
    self.trial = shot_create(&self);
    return self;
}

void shooting_destroy(shooting *self)
{
    free(self->scales);
    free(self->goals);
    free(self->level_scales);
    free(self->first.x);
    free(self->best.x);
    free(self->trial.x);
}

/* ---- Shots ---- */

void orbit_unwind(const orbit_problem *problem, int size, const double *near, double *x, double *rows,
                  int columns)
{
    for (int i = 0; i < size; i++) {
        const orbit_variable *each = &problem->variables[i];
        if (each->period > 0)
            x[i] -= each->period * round((x[i] - near[i]) / each->period);
        if (!each->begins_quaternion || dense_dot(QUATERNION, x + i, near + i) >= 0)
            continue;
        for (int k = i; k < i + QUATERNION; k++)
            x[k] = -x[k];
        for (int k = i * columns; rows && k < (i + QUATERNION) * columns; k++)
            rows[k] = -rows[k];
    }
}

/* The share of the monodromy that may excuse a miss. Over a long stretch of chaos it would excuse any. */
static double credit(const shooting *self, const shot *each)
{
    const int n = self->size;
    double trace = 0;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            trace += each->monodromy[i * n + j] * each->monodromy[j * n + i];
    return fmin(1, GREATEST_GROWTH / sqrt(fabs(trace)));
}

/* The size of what each variable's end is made of, which its rounding is relative to. */
static void size_up(const shooting *self, shot *each)
{
    const int n = self->size;
    const double share = credit(self, each);
    for (int i = 0; i < n; i++) {
        each->terms[i] = fabs(each->x[i]) + fabs(each->last_rate[i]) * (fabs(self->t) + each->period);
        for (int j = 0; j < n; j++)
            each->terms[i] += share * fabs(each->monodromy[i * n + j]) *
                              (fabs(each->x[j]) + fabs(each->rate[j]) * each->period / (2 * M_PI));
    }
}

static bool shoot(shooting *self, shot *each)
{
    const int n = self->size;
    motion *run = self->run;
    if (!motion_start(run, self->t, each->x) || !motion_set_tangents(run, n, NULL))
        return false;
    run->model->rhs(ham_sim_point(&run->sim), each->rate);
    if (!motion_reach(run, self->t + each->period))
        return false;
    const double *tangents = ham_sim_tangents(&run->sim);
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            each->monodromy[i * n + j] = tangents[j * n + i];
    memcpy(each->miss, ham_sim_state(&run->sim), n * sizeof(double));
    orbit_unwind(self->problem, n, each->x, each->miss, each->monodromy, n);
    ham_point end = *ham_sim_point(&run->sim);
    end.x = each->miss;
    run->model->rhs(&end, each->last_rate);
    dense_add(n, -1, each->x, each->miss);
    size_up(self, each);
    self->problem->evaluate_levels(self->problem->context, self->t, each->x, each->levels);
    return true;
}

/* A discrete variable is solved for only if a map sets it from the others; else it is a mode or a counter. */
static bool is_unknown(const shooting *self, int i)
{
    const orbit_variable *variables = self->problem->variables;
    bool is_free = !variables[i].is_discrete;
    for (int j = 0; j < self->size && !is_free; j++)
        is_free = !variables[j].is_discrete && self->best.monodromy[i * self->size + j] != 0;
    return is_free && !variables[i].is_ignored;
}

static void weigh(const shooting *self, shot *each)
{
    const int n = self->size;
    for (int i = 0; i < n; i++)
        each->residual[i] = is_unknown(self, i) ? each->miss[i] / self->scales[i] : 0;
    for (int k = 0; k < self->problem->level_count; k++) {
        const double scale = self->level_scales[k];
        each->residual[n + k] = scale > 0 ? (each->levels[k * (n + 1)] - self->goals[k]) / scale : 0;
    }
    each->distance = dense_norm(equation_count(self), each->residual);
}

/* A miss in units of what is allowed; less than any other for a variable that is ignored. */
static double excess(const shooting *self, int i)
{
    if (self->problem->variables[i].is_ignored)
        return -1;
    return fabs(self->best.miss[i]) / (CLOSED * self->scales[i] + ROUNDING * self->best.terms[i]);
}

int shooting_worst(const shooting *self)
{
    int worst = 0;
    for (int i = 1; i < self->size; i++)
        if (!(excess(self, i) <= excess(self, worst)))
            worst = i;
    return worst;
}

static bool is_closed(const shooting *self)
{
    return excess(self, shooting_worst(self)) <= 1;
}

bool shooting_begin(shooting *self, double t, const double *x, double period, const double *extents)
{
    self->t = t;
    self->guess = self->first.period = period;
    memcpy(self->first.x, x, self->size * sizeof *x);
    if (!shoot(self, &self->first))
        return false;
    for (int i = 0; i < self->size; i++) {
        const double scale = fmax(extents[i], LEAST_SCALE * self->first.terms[i]);
        self->scales[i] = scale > 0 ? scale : 1;
    }
    return true;
}

/* ---- Levels ---- */

/* The scale of a level that the first shot conserves, and else 0. */
static double scale_of_level(const shooting *self, int k)
{
    const int n = self->size;
    const double *row = self->first.levels + k * (n + 1);
    double scale = 0;
    for (int i = 0; i < n; i++)
        scale += fabs(row[1 + i]) * self->scales[i];
    if (self->problem->levels[k] == LEVEL_CONSTRAINT)
        return scale;
    const shot *scratch = &self->trial;
    memcpy(scratch->x, self->first.x, n * sizeof(double));
    dense_add(n, 1, self->first.miss, scratch->x);
    self->problem->evaluate_levels(self->problem->context, self->t, scratch->x, scratch->levels);
    return fabs(scratch->levels[k * (n + 1)] - row[0]) <= CONSERVED * scale ? scale : 0;
}

bool shooting_can_hold(const shooting *self, level_kind kind)
{
    for (int k = 0; k < self->problem->level_count; k++)
        if (self->problem->levels[k] == kind && scale_of_level(self, k) > 0)
            return true;
    return false;
}

static void hold_levels(shooting *self, level_kind held)
{
    for (int k = 0; k < self->problem->level_count; k++) {
        const level_kind kind = self->problem->levels[k];
        self->level_scales[k] = kind <= held ? scale_of_level(self, k) : 0;
        self->goals[k] = kind == LEVEL_CONSTRAINT ? 0 : self->first.levels[k * (self->size + 1)];
    }
}

/* ---- Steps ---- */

/* The residual's derivatives. The last column is the period's, and the last row the phase condition. */
static void linearise(const shooting *self, bool moves_start, double *matrix)
{
    const int n = self->size, columns = n + 1, levels = self->problem->level_count;
    const shot *at = &self->best;
    const bool is_autonomous = !self->problem->forced_period;
    double *phase = matrix + (n + levels) * columns;
    for (int j = 0; j < n; j++) {
        if (!is_unknown(self, j))
            continue;
        if (is_autonomous)
            matrix[j * columns + n] = at->last_rate[j] * self->guess / self->scales[j];
        if (!moves_start)
            continue;
        for (int i = 0; i < n; i++)
            if (is_unknown(self, i))
                matrix[i * columns + j] =
                    (at->monodromy[i * n + j] - (i == j)) * self->scales[j] / self->scales[i];
        for (int k = 0; k < levels; k++)
            if (self->level_scales[k] > 0)
                matrix[(n + k) * columns + j] =
                    at->levels[k * columns + 1 + j] * self->scales[j] / self->level_scales[k];
        if (is_autonomous)
            phase[j] = at->rate[j] * self->guess / self->scales[j];
    }
}

static void restore_constraints(const shooting *self, double *x)
{
    const ham_model *model = self->run->model;
    const ham_point at = {self->t, x, self->run->par, ham_sim_point(&self->run->sim)->mode};
    for (int k = 0; model->project && k < MAX_PROJECTIONS; k++)
        model->project(&at, x);
}

static bool try_step(shooting *self, bool moves_start, double damping)
{
    const int n = self->size, rows = equation_count(self);
    double *matrix = heap_allocate(rows + 1, (n + 1) * sizeof *matrix), *step = matrix + rows * (n + 1);
    linearise(self, moves_start, matrix);
    dense_solve(rows, n + 1, matrix, self->best.residual, damping * self->best.distance, step);
    shot *trial = &self->trial;
    for (int i = 0; i < n; i++)
        trial->x[i] = self->best.x[i] - (moves_start && is_unknown(self, i) ? step[i] * self->scales[i] : 0);
    trial->period = self->best.period - (self->problem->forced_period ? 0 : step[n] * self->guess);
    free(matrix);
    if (moves_start)
        restore_constraints(self, trial->x);
    if (!(trial->period > self->guess / PERIOD_RANGE && trial->period < self->guess * PERIOD_RANGE) ||
        !shoot(self, trial))
        return false;
    weigh(self, trial);
    return trial->distance < self->best.distance;
}

static void descend(shooting *self, bool moves_start)
{
    double damping = FIRST_DAMPING;
    for (int shots = moves_start ? MAX_SHOTS : MAX_SHOTS_FOR_PERIOD; shots > 0; shots--) {
        const double before = self->best.distance;
        if (before <= DBL_EPSILON || damping > GREATEST_DAMPING)
            return;
        const bool is_better = try_step(self, moves_start, damping);
        if (is_better) {
            shot_copy(self, &self->best, &self->trial);
            self->iterations++;
        }
        if ((self->best.distance > before / 2 && is_closed(self)) ||
            (is_better && damping <= FIRST_DAMPING / 100 && self->best.distance > STAGNANT * before))
            return;
        damping *= is_better ? 0.2 : 10;
    }
}

/* The period comes first, by itself, so that a start which lies on an orbit stays where it is. */
bool shooting_refine(shooting *self, level_kind held)
{
    hold_levels(self, held);
    shot_copy(self, &self->best, &self->first);
    weigh(self, &self->best);
    self->iterations = 0;
    if (!self->problem->forced_period)
        descend(self, false);
    if (self->best.distance > 16 * DBL_EPSILON || !is_closed(self))
        descend(self, true);
    return is_closed(self);
}
