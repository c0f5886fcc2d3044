/* The method of Benettin, Galgani, Giorgilli and Strelcyn (Meccanica 15, 1980): a frame of tangents moves
 * with the state and is made orthonormal again and again, and the logarithms of the factors add up.
 *
 * The frame loses as many digits as its factors are apart, so the interval is chosen to keep them close, and
 * one that comes out too long is done again. A jump cannot be shortened. It gets an interval almost to
 * itself, and a tangent that it leaves in the span of the earlier ones is given up, with the exponent
 * -infinity. */
#include "host/analysis/lyapunov.h"

#include "host/dense.h"
#include "host/heap.h"

#include <gsl/gsl_randist.h>
#include <gsl/gsl_statistics_double.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCKS = 32, FEWEST_BLOCKS = 4, STEPS_AT_A_TIME = 256 };

/* Of the logarithms of an interval's factors. */
static const double WANTED_SPREAD = 4, WIDEST_SPREAD = 10;
/* The share of an interval that goes with a jump that has to be taken apart from the flow. */
static const double JUMP_SHARE = 1e-3;
/* A tangent is in the span of others if less than this share of its length is outside it. */
static const double COLLAPSED = 1e3 * DBL_EPSILON;

/* Under a shear the error falls like log(t)/t, which is slower than its change over half the time shows. */
static const double SHEAR_ALLOWANCE = 1.5;

struct lyapunov {
    motion *run, saved;
    double begin, end, now;
    double interval;

    int alive;       /* tangents */
    int oblique;     /* the most of them that have lain off the axes */
    double *frame;   /* a row for each of them */
    double *factors; /* logarithms, of the last interval */
    int blocks;      /* equal parts of the time that are done */
    double *growth;  /* for each tangent, a row with its sum in each block */
};

static void renew_frame(lyapunov *self)
{
    self->alive = self->run->model->nstate;
    self->oblique = 0;
    motion_set_tangents(self->run, self->alive, NULL);
}

lyapunov *lyapunov_create(motion *run, double begin, double end)
{
    const int n = run->model->nstate;
    lyapunov *self = heap_allocate(1, sizeof *self);
    *self = (lyapunov){.run = run,
                       .saved = motion_create(run->model, run->par),
                       .begin = begin,
                       .end = end,
                       .now = ham_sim_time(&run->sim),
                       .interval = fmin(end - begin, 1) / BLOCKS,
                       .frame = heap_allocate(n, n * sizeof(double)),
                       .factors = heap_allocate(n, sizeof(double)),
                       .growth = heap_allocate(n, BLOCKS * sizeof(double))};
    renew_frame(self);
    return self;
}

void lyapunov_destroy(lyapunov *self)
{
    motion_destroy(&self->saved);
    free(self->frame);
    free(self->factors);
    free(self->growth);
    free(self);
}

/* Gram and Schmidt's process, done twice for accuracy. Unlike a QR factorisation, it lets a collapsed tangent
 * take nothing from the later ones. Returns the spread of the factors, 1 included. */
static double orthonormalise(lyapunov *self)
{
    const int n = self->run->model->nstate;
    double least = 0, most = 0;
    for (int k = 0; k < self->alive; k++) {
        double *tangent = self->frame + k * n;
        const double whole = dense_norm(n, tangent);
        if (!isfinite(whole))
            return NAN;
        for (int j = 0; j < 2 * k; j++) {
            const double *earlier = self->frame + (j % k) * n;
            dense_add(n, -dense_dot(n, earlier, tangent), earlier, tangent);
        }
        const double rest = dense_norm(n, tangent), factor = rest > COLLAPSED * whole ? rest : 0;
        for (int i = 0; i < n; i++)
            tangent[i] = factor > 0 ? tangent[i] / factor : 0;
        self->factors[k] = log(factor);
        least = fmin(least, self->factors[k]);
        most = fmax(most, self->factors[k]);
    }
    return most - least;
}

static double read_frame(lyapunov *self)
{
    const int n = self->run->model->nstate;
    memcpy(self->frame, ham_sim_tangents(&self->run->sim), sizeof(double) * self->alive * n);
    return orthonormalise(self);
}

static bool is_oblique(const lyapunov *self, int k)
{
    const int n = self->run->model->nstate;
    int components = 0;
    for (int i = 0; i < n; i++)
        components += self->frame[k * n + i] != 0;
    return components > 1;
}

/* The frame starts as the axes, which is exact for variables that do not mix. Among those that do, an axis
 * may lie in a subspace that only rounding leads out of, as when the motion starts along it, and two
 * exponents would trade a growth of 1/DBL_EPSILON. So tangents that leave the axes are mixed at random, with
 * a fixed seed. */
static void stir_frame(lyapunov *self)
{
    const int n = self->run->model->nstate;
    int oblique = 0;
    for (int k = 0; k < self->alive; k++)
        oblique += is_oblique(self, k);
    if (oblique <= self->oblique)
        return;
    self->oblique = oblique;
    gsl_rng *random = gsl_rng_alloc(gsl_rng_taus2);
    for (int k = 0; k < self->alive; k++)
        for (int j = k + 1; j < self->alive && is_oblique(self, k); j++)
            if (is_oblique(self, j))
                dense_add(n, gsl_ran_ugaussian(random), self->frame + j * n, self->frame + k * n);
    gsl_rng_free(random);
    orthonormalise(self);
}

static double block_end(const lyapunov *self)
{
    if (self->now < self->begin)
        return self->begin;
    return self->end - (self->end - self->begin) / BLOCKS * (BLOCKS - 1 - self->blocks);
}

static void accept_interval(lyapunov *self)
{
    const int n = self->run->model->nstate;
    const bool counts = self->now >= self->begin;
    int kept = 0;
    for (int k = 0; k < self->alive; k++) {
        if (isinf(self->factors[k]))
            continue;
        double *sums = self->growth + kept * BLOCKS;
        memmove(self->frame + kept * n, self->frame + k * n, n * sizeof(double));
        memmove(sums, self->growth + k * BLOCKS, BLOCKS * sizeof(double));
        sums[self->blocks] += counts ? self->factors[k] : 0;
        kept++;
    }
    const double time = ham_sim_time(&self->run->sim);
    self->blocks += counts && self->run->status == HAM_OK && time == block_end(self);
    self->now = time;
    self->alive = kept;
    stir_frame(self);
    if (!counts && kept < n) /* what collapses in the transient may live in the end */
        renew_frame(self);
    else if (kept > 0)
        motion_set_tangents(self->run, kept, self->frame);
}

bool lyapunov_advance(lyapunov *self)
{
    if (self->blocks == BLOCKS || self->alive == 0 || self->run->status < HAM_OK)
        return false;
    const double shortest = 16 * DBL_EPSILON * fabs(self->now) + DBL_MIN;
    double goal = fmin(self->now + fmax(self->interval, shortest), block_end(self));
    motion_copy(&self->saved, self->run);
    for (;;) {
        const bool has_failed = motion_advance(self->run, goal, STEPS_AT_A_TIME) < HAM_OK;
        const double elapsed = ham_sim_time(&self->run->sim) - self->now;
        const double spread = read_frame(self), margin = JUMP_SHARE * self->interval + shortest;
        const bool has_jumped = motion_has_jumped(self->run);
        if (has_failed || spread <= WIDEST_SPREAD || elapsed <= 2 * (has_jumped ? margin : shortest)) {
            if (has_failed && !(spread <= WIDEST_SPREAD))
                return false;
            if (isnan(spread)) {
                self->run->status = HAM_E_BLOW_UP;
                return false;
            }
            if (!has_jumped && elapsed > self->interval / 2)
                self->interval = elapsed * fmin(2, WANTED_SPREAD / spread);
            accept_interval(self);
            return true;
        }
        if (!has_jumped)
            self->interval = elapsed * fmax(WANTED_SPREAD / spread, 1.0 / 16);
        goal = self->now + (has_jumped ? elapsed - margin : self->interval);
        motion_copy(self->run, &self->saved);
    }
}

/* The larger of the standard error of the blocks, which suits chaos, and the change over the second half of
 * the time, which suits a transient or a shear. */
static double estimate_error(const lyapunov *self, const double *sums)
{
    if (self->blocks < FEWEST_BLOCKS)
        return NAN;
    const double scatter = gsl_stats_sd(sums, 1, self->blocks) / sqrt(self->blocks);
    const double trend = gsl_stats_mean(sums, 1, self->blocks) - gsl_stats_mean(sums, 1, self->blocks / 2);
    return fmax(scatter, SHEAR_ALLOWANCE * fabs(trend)) * BLOCKS / (self->end - self->begin);
}

static int by_falling_value(const void *left, const void *right)
{
    const double a = ((const lyapunov_exponent *)left)->value, b = ((const lyapunov_exponent *)right)->value;
    return (a < b) - (a > b);
}

double lyapunov_spectrum(const lyapunov *self, lyapunov_exponent *exponents)
{
    const int n = self->run->model->nstate;
    if (self->now <= self->begin && self->alive > 0)
        return self->begin;
    for (int k = 0; k < n; k++) {
        const double *sums = self->growth + k * BLOCKS;
        const double total = BLOCKS * gsl_stats_mean(sums, 1, BLOCKS);
        exponents[k] = k < self->alive ? (lyapunov_exponent){total / (self->now - self->begin),
                                                             estimate_error(self, sums)}
                                       : (lyapunov_exponent){-INFINITY, NAN};
    }
    qsort(exponents, n, sizeof *exponents, by_falling_value);
    return self->alive > 0 ? self->now : self->end;
}
