/* Every threshold of the runtime, and every bound on its work.
 *
 * No threshold is absolute. Each is a pure number that multiplies something of the motion's own: the size of
 * an expression's terms, a step, or an interval between events. So a run is the same in any units. */
#ifndef HAM_TOLERANCES_H
#define HAM_TOLERANCES_H

#include "numeric/real.h"

/* ---- Rounding ---- */

/* A value is 0 if it is within this share of the size of its terms. The size is a first-order error bound for
 * half an epsilon in each operation, so this leaves a factor of 8 for the errors of the state itself. */
#define HAM_ROUNDING (4 * HAM_EPSILON)
/* A law counts as broken only this many times beyond rounding, so that what one part has taken for 0 is never
 * a fault to another. */
#define HAM_LENIENCE 8
/* The rounding of a sum of many terms, or of a result that has passed through a linear solve. */
#define HAM_SUM_ROUNDING (4 * HAM_ROUNDING)
/* Where a solve is ill-conditioned, or a short path is known only by its ends, half of the digits remain. */
#define HAM_HALF_DIGITS HAM_MATH(sqrt)(HAM_EPSILON)
/* Numbers below this have lost digits to underflow, or will once they are multiplied by an epsilon. */
#define HAM_UNDERFLOW (HAM_TINY / HAM_EPSILON)

/* ---- Linear algebra ---- */

/* A pivot of the Delassus matrix that is this far below its diagonal entry is the rounding of a sum of
 * squares, and its wall depends on the others. */
#define HAM_DEPENDENT_PIVOT (64 * HAM_ROUNDING)
/* The angle between such a wall's normal and the others' is at most this. */
#define HAM_DEPENDENT_ANGLE HAM_MATH(sqrt)(HAM_DEPENDENT_PIVOT)
/* A scaled pivot of the mass matrix with constraints below this is rounding that a few stages of elimination
 * have amplified. */
#define HAM_SINGULAR_PIVOT (1024 * HAM_ROUNDING)
/* Elimination in lanes does not pivot, and loses as much as a pivot is below its diagonal entry: here 2^-8 at
 * most. A mass that is so far below another counts as light; see numeric/kkt.c. */
#define HAM_CLEAR_PIVOT HAM_REAL(0.00390625)
/* A sum that is this much smaller than its terms is only what a projection has left of them. */
#define HAM_REMNANT (256 * HAM_ROUNDING)
/* The same after a projection onto constraints, which is as exact as the worst block that is solved. */
#define HAM_CONSTRAINT_REMNANT (HAM_EPSILON / HAM_SINGULAR_PIVOT / 2)

/* From a guess, Newton's method first takes this share of its step, 2^-10, and tries at most this many steps.
 */
#define HAM_FIRST_NEWTON_SHARE HAM_REAL(0.0009765625)
enum { HAM_MOST_NEWTON_TRIALS = 1000 };

/* ---- The reach of a series. Places and steps are in its unit of time. ---- */

/* The first unit, for jets that are not exact. Each order multiplies by unit/k. If that were rounded, it
 * would be rounded alike in every step, and the energy would drift; so the unit is a multiple of every k up
 * to 16. */
#define HAM_FIRST_UNIT (HAM_REAL(45045.0) / 32768)
/* The unit is halved or doubled to keep the steps between these, where the quick estimate of the reach holds.
 */
#define HAM_SHORT_STEP HAM_REAL(0.875)
#define HAM_LONG_STEP HAM_REAL(2.0)
/* No step is longer. The unit follows the steps, so this bounds their growth. */
#define HAM_LONGEST_STEP HAM_REAL(8.0)
/* What a unit is multiplied by when its coefficients overflow: 2^-8, which takes 2^-160 from order 20. */
#define HAM_RETRY_SHRINK HAM_REAL(0.00390625)

/* What is cut off errs the same way in every step, unlike rounding, so it must be this much smaller. */
#define HAM_MARGIN HAM_REAL(0.125)
/* Series may have gaps, so the tail is the last four terms. Each counts for this much of the one after it. */
#define HAM_TAIL_WEIGHT HAM_REAL(0.125)
enum { HAM_TAIL = 4, HAM_HEAD = 4, HAM_MIDDLE = 8 };
/* Terms that grow before they fall cancel, and magnify rounding. So the two in the middle may be only this
 * many times what the tail may be; at full precision that lets exp(-t) take steps of about 3. */
#define HAM_MIDDLE_FACTOR (1 / (24 * HAM_MARGIN * HAM_EPSILON))
/* The terms of a polynomial that is exact may add up to this many times its values, which costs three bits.
 */
#define HAM_MOST_CANCELLATION 8
/* Coefficients this small may have lost digits to underflow, and are no error. */
#define HAM_NEGLIGIBLE (16 * HAM_TINY)

/* The tolerance for a series with a pole: 2^-13, which at order 20 ends a step two thirds of the way there.
 * An exponent has the same, but for a factor by which it is recognised. */
#define HAM_POLE_TOLERANCE HAM_REAL(0.0001220703125)
#define HAM_EXPONENT_TOLERANCE (HAM_POLE_TOLERANCE / 2)
/* In one step, an exponent may change by this much and this share of its size. Then its function is either
 * still negligible, or large enough to show in the tails. */
#define HAM_EXPONENT_CHANGE HAM_REAL(8.0)
#define HAM_EXPONENT_SHARE HAM_REAL(0.25)
/* The argument of a root may change by this share of itself. Any share below 1 keeps the branch point out of
 * the step's disk. With this one, the terms that are cut off add up to at most 1/HAM_MARGIN times the first.
 */
#define HAM_BRANCH_SHARE (1 - HAM_MARGIN)
/* A held argument is set free where its series reaches twice its resolution, if evaluation there gives this
 * many times that resolution. So the two may differ by rounding, and it is still not held again at once. */
#define HAM_CLEARANCE_SEEN HAM_REAL(1.5)
/* In a step of another method, it may fall by this share. */
#define HAM_METHOD_SHARE (1 - HAM_MARGIN * HAM_MARGIN)
/* What a step is multiplied by, until one of those bounds holds. */
#define HAM_BOUND_SHRINK HAM_REAL(0.75)

/* ---- Checks on a step ---- */

/* A step up to this many times a trusted one needs no check, since the unit may double in any step. */
#define HAM_TRUSTED_GROWTH 2
/* A step is trimmed by at most one part in this many, which the 1% error of its reach hides. */
#define HAM_TRIM_RATIO 4096
/* The defect of a series is about its order times its error. It may be this many tolerances for each order.
 */
#define HAM_DEFECT_ALLOWANCE 8
/* What a series leaves out falls by 2^order when the step is halved, and rounding by 2 at most. A fall by
 * more than this is taken to be the former. */
#define HAM_STEEP_FALL 64
/* A projection onto the constraints may move the state by this many square roots of the tolerance. */
#define HAM_DRIFT_ALLOWANCE 16

/* ---- Singular points. The first three are shares of the longest step since the last jump. ---- */

/* Steps this short may be closing in on a point where the constraints lose rank. */
#define HAM_SHRUNK_STEP HAM_REAL(0.01)
/* Steps this short are tested for a singularity whose place is blurred by rounding. */
#define HAM_SUSPECT_STEP HAM_REAL(1e-4)
/* Steps this short cannot be told from none. */
#define HAM_COLLAPSED_STEP HAM_ROUNDING
/* A step covers an eighth or more of the way to a singularity at full precision, and steps that have
 * collapsed at a flat power less. The singularity lies within this many, and its square is a generous bound.
 */
#define HAM_NEAR_IN_STEPS 64
/* What vanishes at a branch point is this much greater where the argument has grown by so many times its
 * value. That holds for every power above 1/32. */
#define HAM_LIMIT_PROBE 15
#define HAM_LIMIT_GROWTH HAM_REAL(1.09)
/* A step over a singular point has an error of the order of rounding, times up to this many for the width
 * within which the point is blurred. */
#define HAM_PASSAGE_ALLOWANCE (HAM_LENIENCE * HAM_LENIENCE * 4)

/* ---- Drains ---- */

/* A look for a slow solution that finds none costs about as much as this many steps. */
#define HAM_STEPS_BETWEEN_LOOKS 64
/* A slow step costs some 32 ordinary ones, in each of which a drain relaxes 8 times. */
#define HAM_LEAST_STIFFNESS 256
/* Steps below this share of the time, 2^-26, would take minutes to double it. */
#define HAM_STALLED_STEP HAM_REAL(1.4901161193847656e-8)

/* ---- Accumulating events ---- */

/* A sequence converges once its intervals have halved this often, and this share of its time is left. */
#define HAM_LEAST_HALVINGS 3
#define HAM_MOSTLY_OVER HAM_REAL(0.015625)
/* Two estimates of the time that is left disagree if they differ by this share. */
#define HAM_BLURRED_ESTIMATE HAM_REAL(0.001)
/* Rounding can make them disagree only while a function stays within so many roundings of 0: the next power
 * of two above the reciprocal of that share, with a margin of 4. */
#define HAM_BLUR_RANGE 4096
/* Bounces within that range have stopped fading if this many bring no halving. Those with a restitution of up
 * to 0.997 would bring one, and for the others the estimate of the time that is left is good by then. */
#define HAM_IDLE_EVENTS 256
/* A bounce with this share of the greatest speed, and of the longest flight, has the rounding of a sum for
 * its share of the greatest height. */
#define HAM_FAINT_BOUNCE HAM_MATH(sqrt)(HAM_SUM_ROUNDING)
/* One with up to this many times that speed and flight has a height within HAM_BLUR_RANGE roundings. */
#define HAM_NEARLY_FAINT 64
/* Two walls share an accumulation if their intervals are within this factor. */
#define HAM_INTERVAL_SPREAD 64
/* Intervals that shrink like a power of their count, as in an elastic squeeze, never reach rounding. Such a
 * sequence is tested for a squeeze when one halving takes this many events. With no contact law to test it
 * by, it ends at the second number, which leaves room for Galperin's blocks to count seven digits of pi. */
#define HAM_SLOW_HALVING 4096
#define HAM_SLOWEST_HALVING (256L * HAM_SLOW_HALVING)

/* ---- Switches and clocks ---- */

/* A sliding switch changes its side once the far side has this share. Any share above 1/2 will do. */
#define HAM_FAR_SHARE HAM_REAL(0.75)
/* The jumps of a staircase are lost once rounding moves them by this share of a step. */
#define HAM_BLURRED_CELL HAM_REAL(0.015625)
/* However coarse the time is, a tick ties with nothing that is further off than this share of its period. */
#define HAM_TICK_SHARE HAM_REAL(0.015625)
/* Two estimates of an accumulation's limit are of one sequence if they differ by less than this share of the
 * time that was left. */
#define HAM_LIMIT_SHARE HAM_REAL(0.015625)

/* ---- Friction ---- */

/* The damping of the solver rises by the first factor where Newton's method fails, and else falls by the
 * second. The first is the greater, so that most rounds succeed. */
#define HAM_DAMPING_RISE 64
#define HAM_DAMPING_FALL 8
/* Redundant forces are shifted once one is within this share of its bound. The solver of the regimes may blur
 * them by its square. */
#define HAM_CRAMPED HAM_MATH(sqrt)(HAM_HALF_DIGITS)
/* The weight of the room against its barrier rises by this factor, which costs about three of Newton's steps.
 */
#define HAM_BARRIER_RISE 4
/* Forces that exceed their bounds by this share give accelerations with three digits beyond their rounding.
 */
#define HAM_CLEAR_BREAK (HAM_BLUR_RANGE * HAM_ROUNDING)
/* The bias of a slip in a plane may cause this many tolerances of error. */
#define HAM_BIAS_ALLOWANCE 32
/* The steps have stalled if so many add up to less than this share, 2^-26, of the longest since the last
 * jump. A slip in a plane takes a few thousand to set off. A greater share would stop a fast motion that
 * follows a long rest. */
#define HAM_STALLED_STEPS 262144L
#define HAM_STALLED_SHARE HAM_REAL(1.490116119384765625e-8)

/* ---- Crowds of walls. All but the first bear on speed alone. ---- */

/* A box is wider than the motion by this share of its numbers. That covers the rounding of intervals, and
 * leaves no wall asleep whose gap could count as 0. */
#define HAM_BOX_PAD (HAM_BLUR_RANGE * HAM_ROUNDING)
/* The margin of a box changes by this factor each time that it is made. */
#define HAM_BOX_GROWTH HAM_REAL(1.125)
/* A list of walls is picked anew, in a smaller box, once its use has cost this many times its picking. */
#define HAM_STALE_LIST 4
/* With more walls than this in the slots that are not touched, each impact shortens the horizon by this
 * factor. A step that ends there doubles it, so at most one in ten does. */
#define HAM_IDLE_SLOTS 6
#define HAM_HORIZON_SHRINK HAM_REAL(0.9375)
/* A wall keeps its slot, and so the history of its impacts, for this many of its last intervals. */
#define HAM_KEPT_INTERVALS 2

/* ---- Bounds on work ---- */

enum {
    HAM_MOST_INTERVALS = 4096,   /* of one search for a root */
    HAM_MOST_REFINEMENTS = 200,  /* of one root; bisection alone needs one for each bit */
    HAM_MOST_HALVINGS = 2200,    /* of one step: from the greatest double to the least */
    HAM_IDLE_HALVINGS = 10,      /* with no steep fall, before a defect is taken for rounding */
    HAM_MOST_PROJECTIONS = 8,    /* of Newton's method, which starts within half of the digits */
    HAM_MOST_SLOW_ROUNDS = 64,   /* for a slow solution; a few for each order */
    HAM_MOST_STALLS = 32768,     /* of a stiff drain; far more than a passage through 0 takes */
    HAM_PIVOTS_PER_WALL = 16,    /* of one complementarity problem */
    HAM_MOST_NEWTON_ROUNDS = 12, /* of a problem with friction, at one damping */
    HAM_MOST_RELAXATIONS = 200,  /* dampings of one such problem */
    HAM_RIVAL_RELAXATIONS = 40,  /* the same, in a search for a second solution */
    HAM_GUESS_ROUNDS = 4,        /* the same, from a guess that may be far off */
    HAM_MOST_CENTRINGS = 400,    /* of a search for room, whose weight rises 26 times */
    HAM_MOST_REGIMES = 8192,     /* that are tried in turn; five rough walls have 7,776 */
    HAM_MOST_IMPACTS = 10000,    /* at one instant; then as many without restitution */
    HAM_IMPACTS_BETWEEN = 8,     /* two on one surface, in a sequence that the tangents follow */
    HAM_MOST_REPEATS = 64,       /* of a map that leaves its surface with no rate, at one instant */
    HAM_RATTLES = 16,            /* impacts between two searches for a trap; each costs about one */
    HAM_FLIPS_PER_KINK = 4,      /* between two impacts at one instant */
    HAM_STRICT_PLANS = 16,       /* at one instant, before ties count as rounding */
    HAM_MOST_PLANS = 256,        /* at one instant */
    HAM_PLANS_PER_FUNCTION = 4   /* more than each of those two, for each event function */
};

#endif
