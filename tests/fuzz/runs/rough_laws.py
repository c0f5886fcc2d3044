"""Coulomb's law at each row and each impact of a rough scene, and whether a paradox that stops it is really there."""
import itertools

import numpy

from runs.history import TIE, History, States
from runs.laws import (BRIEF, FORCE_TOLERANCE, SPEED_TOLERANCE, TOLERANCE, check_contacts, check_forces, check_gaps,
                       check_totals, require)
from runs.mechanics import Mechanics, Snapshot, apply, lengths, pairs
from runs.runner import Failure

AT_REST, SLIDING = 1e-13, 1e-5  # slips between these two are not judged
BRIEF_SHARE = 1e-4  # of the time since the last impact
TOUCHED = 1e-13  # the gap at an impact is rounding
JAMMED = 1e4  # forces this many times the load are on their way to infinity


def check_friction(mechanics: Mechanics, history: History, at: Snapshot) -> None:
    t, walls, force = history.rows.t, mechanics.equations.wall_of_friction, history.friction
    load = numpy.hstack([history.forces, numpy.ones((len(t), 1))])[:, walls]
    size = 1 + abs(numpy.hstack([history.forces, force])).max(axis=1, keepdims=True)
    slip = at.slips.speed(history.rows.v)
    speed = lengths(slip)
    direction = slip / numpy.maximum(speed, SLIDING).repeat(2, axis=1)
    require("friction", "a sliding force differs from Coulomb's by", t,
            lengths(force + (at.kinetic * load).repeat(2, axis=1) * direction) * (speed > SLIDING) / size,
            FORCE_TOLERANCE)
    require("friction", "a force exceeds its static bound by", t, (lengths(force) - at.static * load) / size,
            FORCE_TOLERANCE)
    # A force that is at neither bound can only be one that sticks.
    is_inside = numpy.minimum(abs(lengths(force) - at.kinetic * load), at.static * load - lengths(force)) > 1e-6 * size
    creep = apply(at.slips.gradient, at.acceleration(history.forces, force)) + at.slips.curvature
    require("friction", "a contact that sticks has the slip", t, speed * is_inside, 100 * AT_REST)
    require("friction", "a contact that sticks has the acceleration", t, lengths(creep) * is_inside / size,
            FORCE_TOLERANCE)
    require("friction", "a force pushes a slip on that starts, with the power", t,
            (pairs(force) * pairs(creep)).sum(axis=2) * (speed < AT_REST) / size**2, FORCE_TOLERANCE)


def check_events(mechanics: Mechanics, history: History, at: Snapshot) -> None:
    """What the events say sticks has no slip, and what has a force well inside its bound is said to stick."""
    t, walls = history.rows.t, mechanics.equations.wall_of_friction
    names = [each.name for each in mechanics.equations.scene.frictions]
    is_said = numpy.array([[name in stuck for name in names] for stuck in history.sticking])
    is_clear = numpy.searchsorted(history.instants, t - BRIEF) == numpy.searchsorted(history.instants, t + BRIEF + TIE)
    load = numpy.hstack([history.forces, numpy.ones((len(t), 1))])[:, walls]
    speed = lengths(at.slips.speed(history.rows.v))
    require("events", "the events have a contact stick, but it has the slip", t,
            speed * is_said * is_clear[:, None] * (load > 1e-6), TOLERANCE)
    require("events", "no event has a contact stick, but its force is within its bound by", t,
            (at.kinetic * load - lengths(history.friction)) * ~is_said * is_clear[:, None], 1e-6)


def check_flicker(lines: list[str], time_unit: float) -> None:
    """Only an impact can end a sticking that has hardly begun. In an accumulation, all times shrink together."""
    events = [(float(t) / time_unit, kind, name) for t, kind, name, _ in (line.split(",", 3) for line in lines)]
    began: dict[str, float] = {}
    last_impact = -1.0
    for t, kind, name in events:
        last_impact = t if kind == "impact" else last_impact
        if kind == "slip" and t - began.get(name, -1) < min(BRIEF, BRIEF_SHARE * (t - last_impact)):
            raise Failure("events", f"at t = {t:.9g}, {name} sticks for no time")
        began = began | {name: t} if kind == "stick" else began if kind == "slip" else {}


def check_lone_impacts(mechanics: Mechanics, history: History, at: Snapshot) -> None:
    """Where one wall is closed, the jump of the velocity tells its impulses."""
    before, after, values = history.before, history.after, mechanics.values
    require("jump", "the position jumps by", before.t, abs(after.q - before.q), TOLERANCE)
    is_closed, speed = at.gaps.value < TOLERANCE, at.gaps.speed(before.v)
    # Another event may come while a wall is about to be struck, within the tolerance of its gap.
    is_firm = (speed * (at.gaps.value < TOUCHED)).min(axis=1, initial=0) < -100 * SPEED_TOLERANCE
    for i in numpy.flatnonzero((is_closed.sum(axis=1) == 1) & is_firm)[:40]:
        wall = is_closed[i].argmax()
        own = numpy.flatnonzero(mechanics.equations.wall_of_friction == wall)
        rows = [2 * k + j for k in own for j in (0, 1)]
        push = at.mobility[i] @ numpy.vstack([at.gaps.gradient[i, wall], at.slips.gradient[i, rows]]).T
        impulse = numpy.linalg.lstsq(push, after.v[i] - before.v[i], rcond=1e-6)[0]
        rest = at.slips.speed(after.v)[i, rows] + values.get("et", 0) * at.slips.speed(before.v)[i, rows]
        trial, bound = impulse[1:] - rest, at.kinetic[i, own].sum() * impulse[0]
        allowed = trial * min(1, bound / max(float(numpy.linalg.norm(trial)), 1e-300))
        is_determined = numpy.linalg.matrix_rank(push, 1e-4) == push.any(axis=0).sum()
        misses = [*(push @ impulse - after.v[i] + before.v[i]), *((impulse[1:] - allowed) * is_determined),
                  at.gaps.speed(after.v)[i, wall] + values["e"] * speed[i, wall]]
        require("impact", "the impulses depart from their law by", before.t[i:i + 1], abs(numpy.array([misses])),
                100 * TOLERANCE)


def check_rough_laws(mechanics: Mechanics, history: History) -> None:
    all_states = history.rows, history.before, history.after
    rows, before, after = (mechanics.at(each.t, each.q, each.v) for each in all_states)
    for states, at in zip(all_states, (rows, before, after)):
        check_gaps(states, at)
    if mechanics.equations.scene.walls:
        check_forces(mechanics, history, rows)
        check_contacts(mechanics, history, after)
    check_friction(mechanics, history, rows)
    check_events(mechanics, history, rows)
    if mechanics.values.get("et") in (None, mechanics.values["e"]):
        check_totals(mechanics, history.rows.t, rows)
    if len(history.ranks) and mechanics.equations.scene.walls:
        check_lone_impacts(mechanics, history, before)


def check_paradox(mechanics: Mechanics, last: States) -> None:
    """Tries every regime of the closed walls. In a plane, a slip of 0 is taken to stick."""
    at = mechanics.at(last.t, last.q, last.v)
    closed = numpy.flatnonzero((at.gaps.value[0] < TOLERANCE) & (at.gaps.speed(last.v)[0] < TOLERANCE))
    walls = mechanics.equations.wall_of_friction
    gradient = numpy.vstack([at.gaps.gradient[0], at.slips.gradient[0]])
    count, slip = at.gaps.value.shape[1], pairs(at.slips.speed(last.v))[0]
    free = at.acceleration(numpy.zeros((1, count)), numpy.zeros((1, 2 * len(walls))))[0]
    matrix = gradient @ at.mobility[0] @ gradient.T
    offset = gradient @ free + numpy.append(at.gaps.curvature[0], at.slips.curvature[0])
    is_sliding = numpy.linalg.norm(slip, axis=1) > TOLERANCE
    options = [[slip[k] / numpy.linalg.norm(slip[k])] if is_sliding[k] else
               [numpy.array([way, 0.0]) for way in ((0, 1, -1) if wall < 0 or wall in closed else (1,))]
               for k, wall in enumerate(walls)]
    for *loads, directions in itertools.product(*[(0, 1)] * len(closed), itertools.product(*options)):
        system, right = numpy.eye(len(offset)), numpy.zeros(len(offset))
        held = [wall for wall, is_loaded in zip(closed, loads) if is_loaded]
        for k, direction in enumerate(directions):
            rows = [count + 2 * k, count + 2 * k + 1]
            if not direction.any():
                held += rows
            elif walls[k] < 0:
                right[rows] = -at.kinetic[0, k] * direction
            else:
                system[rows, walls[k]] = at.kinetic[0, k] * direction
        system[held], right[held] = matrix[held], -offset[held]
        z = numpy.linalg.lstsq(system, right, rcond=1e-12)[0]
        w, bound = matrix @ z + offset, at.static[0] * numpy.append(z[:count], 1)[walls]
        along = (w[count:].reshape(-1, 2) * directions).sum(axis=1) * ~is_sliding * (bound > 0)
        margins = [*z[closed], *w[closed], *(bound - lengths(z[None, count:])[0]), *along, *-abs(system @ z - right)]
        if min(margins) > -TOLERANCE and abs(z).max() < JAMMED * (1 + abs(offset).max()):
            raise Failure("false stop", f"at t = {last.t[0]:.9g}, Painleve's paradox is not there, since forces fit")
