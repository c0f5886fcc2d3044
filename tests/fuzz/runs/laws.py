"""The laws that every motion of a scene obeys, however chaotic: gaps, contact forces, impacts, energy and momentum."""
import numpy
from scipy.optimize import nnls

from runs.history import TIE, History, States
from runs.mechanics import Mechanics, Snapshot, apply, transposed
from runs.runner import Array, Failure, Mask

# Rounding, with a margin for its growth over many thousands of steps and events.
TOLERANCE = 1e-9
# An accumulation ends once the gap is within rounding, which leaves a speed of the order of the root of rounding.
SPEED_TOLERANCE = 1e-6
FORCE_TOLERANCE = 1e-7
# A gap or a speed below these is rounding and nothing else.
SHUT, STILL = 1e-13, 1e-12
# In an inelastic collapse the gaps reach rounding while the speeds are still large. So a passage as brief as this may
# stand for the rest of an accumulation, and lose energy.
BRIEF = 1e-9
JOINT_IMPACTS = 25  # the strongest so many are solved anew
IMPACT_ROUNDS = 20


def require(kind: str, what: str, t: Array, excess: Array, tolerance: float) -> None:
    """Reports the first state with an entry of `excess` that is above the tolerance, or is not a number."""
    broken = numpy.argwhere(~(excess <= tolerance))
    if len(broken):
        raise Failure(kind, f"at t = {t[broken[0][0]]:.9g}, {what} {excess[tuple(broken[0])]:.3g}")


def check_gaps(states: States, at: Snapshot) -> None:
    require("gap", "the state is behind a wall by", states.t, -at.gaps.value, TOLERANCE)
    require("gap", "a constraint is broken by", states.t, abs(at.links.value), TOLERANCE)
    require("gap", "a constraint drifts at the speed", states.t, abs(at.links.speed(states.v)), TOLERANCE)


def check_forces(mechanics: Mechanics, history: History, at: Snapshot) -> None:
    """Signorini's conditions on the gap, on its speed and on its acceleration."""
    t, gap, speed = history.rows.t, at.gaps.value, at.gaps.speed(history.rows.v)
    walls = mechanics.equations.wall_of_piece
    siblings = walls[:, None] == walls
    nearest = numpy.where(siblings, gap[:, None, :], numpy.inf).min(axis=2)
    is_acting = gap <= nearest + TOLERANCE
    forces = history.forces[:, walls] * is_acting
    size = 1 + abs(forces).max(axis=1, keepdims=True)
    is_loaded = forces > FORCE_TOLERANCE * size
    require("complementarity", "a wall pulls with the force", t, -forces / size, FORCE_TOLERANCE)
    require("complementarity", "a wall bears a force, but is open by", t, gap * is_loaded, TOLERANCE)

    # A wall has one column, which does not tell how the pieces of a corner share its force.
    is_known = ((is_acting.astype(int) @ siblings) == 1).all(axis=1, keepdims=True)
    acceleration = apply(at.gaps.gradient, at.acceleration(forces, history.friction)) + at.gaps.curvature
    acceleration = acceleration * is_known / size
    is_resting = (gap < SHUT) & (abs(speed) < STILL)
    # A wall may open at a speed below STILL, for a flight so brief that the event at its end ties with the row.
    ties = history.instants.searchsorted(t + TIE) > history.instants.searchsorted(t, "right")
    is_resting &= ~ties[:, None]
    require("complementarity", "a wall bears a force, but has the speed", t, abs(speed) * is_loaded * is_known,
            SPEED_TOLERANCE)
    require("complementarity", "a loaded wall has the acceleration", t, abs(acceleration) * is_loaded, FORCE_TOLERANCE)
    require("complementarity", "a closed wall lacks a force, and closes with the acceleration", t,
            -acceleration * is_resting, FORCE_TOLERANCE)


def check_passages(mechanics: Mechanics, history: History, rows: Snapshot, before: Snapshot, after: Snapshot) -> None:
    """A passage leads from a row or an instant to the next. It keeps the energy, and the position does not jump."""
    order = numpy.append(history.rows.t + TIE, history.before.t).argsort(kind="stable")

    def leaving(at_rows: Array, at_instants: Array) -> Array:
        return numpy.asarray(numpy.concatenate([at_rows, at_instants])[order[:-1]])

    def arriving(at_rows: Array, at_instants: Array) -> Array:
        return numpy.asarray(numpy.concatenate([at_rows, at_instants])[order[1:]])

    t = arriving(history.rows.t, history.before.t)
    passed = numpy.searchsorted(history.instants, history.rows.t + TIE).astype(float)
    is_passage = leaving(passed, history.ranks + 1) == arriving(passed, history.ranks)
    # Rounding decides on which side of an event a row at its time falls.
    is_tied = (passed != numpy.searchsorted(history.instants, history.rows.t - TIE)).astype(float)
    is_passage &= leaving(is_tied, 0 * history.ranks) + arriving(is_tied, 0 * history.ranks) == 0
    is_brief = t - leaving(history.rows.t, history.after.t) < BRIEF
    moved = abs(arriving(history.rows.q, history.before.q) - leaving(history.rows.q, history.after.q)).max(axis=1)
    require("jump", "the position has jumped with no event by", t, moved * (is_passage & is_brief), 1000 * BRIEF)

    gaps = leaving(rows.gaps.value, after.gaps.value)
    speeds = leaving(rows.gaps.speed(history.rows.v), after.gaps.speed(history.after.v))
    is_touching = (gaps < TOLERANCE) & ((speeds < SPEED_TOLERANCE) | is_brief[:, None])
    is_driven = (is_touching & mechanics.equations.is_moving).any(axis=1)  # such a wall does work
    energy = leaving(rows.energy, after.energy)
    gain = (arriving(rows.energy, before.energy) - energy) / (1 + abs(energy)) * (is_passage & ~is_driven)
    require("energy", "the energy has changed with no impact by", t, numpy.where(is_brief, gain, abs(gain)), TOLERANCE)


def check_totals(mechanics: Mechanics, t: Array, rows: Snapshot) -> None:
    require("momentum", "a conserved momentum has changed by", t, abs(rows.momenta - rows.momenta[0]), TOLERANCE)
    if not mechanics.equations.is_driven and not mechanics.equations.scene.has_maps:
        require("energy", "the energy has grown by", t[1:], numpy.diff(rows.energy) / (1 + abs(rows.energy[1:])),
                TOLERANCE)


def check_contacts(mechanics: Mechanics, history: History, after: Snapshot) -> None:
    for i, wall in enumerate(mechanics.equations.scene.walls):
        gap = after.gaps.value[:, mechanics.equations.wall_of_piece == i].min(axis=1)
        require("complementarity", f"the events have {wall.name} in contact, but it is open by", history.after.t,
                gap * [wall.name in contacts for contacts in history.contacts_after], TOLERANCE)


def check_impacts(mechanics: Mechanics, history: History, at: Snapshot) -> None:
    before, after, e = history.before, history.after, mechanics.values["e"]
    require("jump", "the position jumps by", before.t, abs(after.q - before.q), TOLERANCE)
    is_closed, speed = at.gaps.value < TOLERANCE, at.gaps.speed(before.v)

    # With one closed wall, Newton's law has a closed form.
    normal = (at.gaps.gradient * is_closed[:, :, None]).sum(axis=1)
    push = apply(at.mobility, normal)
    closing = numpy.minimum(speed * is_closed, 0).sum(axis=1)
    impulse = -(1 + e) * closing / numpy.maximum((normal * push).sum(axis=1), 1e-300)
    error = abs(after.v - before.v - impulse[:, None] * push).max(axis=1)
    is_single, is_firm = is_closed.sum(axis=1) <= 1, closing < -100 * SPEED_TOLERANCE
    require("impact", "the velocity departs from Newton's law by", before.t, error * (is_single & is_firm), TOLERANCE)
    require("impact", "the velocity jumps with no cause by", before.t, error * (is_single & ~is_firm),
            1000 * SPEED_TOLERANCE)

    strength = abs(after.v - before.v).max(axis=1) * ~is_single
    for i in sorted(numpy.argsort(-strength)[:JOINT_IMPACTS]):
        if strength[i] > 100 * SPEED_TOLERANCE:
            check_joint_impact(mechanics, history, at, i, is_closed[i])


def check_joint_impact(mechanics: Mechanics, history: History, at: Snapshot, i: int, is_closed: Mask) -> None:
    t, before, after = history.before.t[i:i + 1], history.before.v[i], history.after.v[i]
    gradient, drift = at.gaps.gradient[i, is_closed], at.gaps.drift[i, is_closed]
    residual = nnls(at.mobility[i] @ gradient.T, after - before)[1]
    require("momentum", "no impulses of the closed walls explain the jump, which is off by", t, numpy.array([residual]),
            SPEED_TOLERANCE)

    # The outcome is discontinuous in the gaps, so it is only judged where each wall is plainly struck or in contact.
    walls = [mechanics.equations.scene.walls[wall].name for wall in mechanics.equations.wall_of_piece[is_closed]]
    speed = gradient @ before + drift
    is_in_contact = numpy.array([wall in history.contacts_before[i] for wall in walls]) & (abs(speed) < STILL)
    is_struck = speed < -SPEED_TOLERANCE
    is_alone = (abs(history.instants - t) < BRIEF).sum() == 1
    is_shut = (at.gaps.value[i, is_closed] < SHUT).all()
    if is_alone and is_shut and is_struck.sum() == 1 and (is_in_contact | is_struck).all():
        expected = moreau_impact(at.mobility[i], gradient, drift, before, mechanics.values["e"])
        if expected is not None:
            require("impact", "the velocity departs from Moreau's law by", t, abs(after - expected)[None],
                    SPEED_TOLERANCE)


def moreau_impact(mobility: Array, gradient: Array, drift: Array, v: Array, e: float) -> Array | None:
    """Solves the walls that are not opening, until none is closing. None if that takes long or is ill-conditioned."""
    for _ in range(IMPACT_ROUNDS):
        speed = gradient @ v + drift
        if (speed > -STILL).all():
            return v
        taking_part = speed < STILL
        push = mobility @ gradient[taking_part].T
        delassus = gradient[taking_part] @ push
        if numpy.linalg.cond(delassus) > 1e4:
            return None
        # With W = C C', the complementarity problem is least squares over impulses that are not negative.
        factor = numpy.linalg.cholesky(delassus)
        v = v + push @ nnls(transposed(factor), -numpy.linalg.solve(factor, (1 + e) * speed[taking_part]))[0]
    return None


def check_laws(mechanics: Mechanics, history: History) -> None:
    all_states = history.rows, history.before, history.after
    rows, before, after = (mechanics.at(each.t, each.q, each.v) for each in all_states)
    for states, at in zip(all_states, (rows, before, after)):
        check_gaps(states, at)
    check_forces(mechanics, history, rows)
    check_contacts(mechanics, history, after)
    check_passages(mechanics, history, rows, before, after)
    check_totals(mechanics, history.rows.t, rows)
    if len(history.ranks) and not mechanics.equations.scene.has_maps:
        check_impacts(mechanics, history, before)
