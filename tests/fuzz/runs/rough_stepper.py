"""The impulses of one step of Moreau's time-stepper, with Coulomb's friction."""
import ctypes
import functools
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy

from runs.history import States
from runs.mechanics import Levels, Mechanics, Snapshot, apply, lengths, transposed
from runs.runner import Array, Mask

AT_REST = 1e-7  # a slower slip is none
STEPS_OF_FALL = 8  # a wall that closes faster than after so many steps of free fall is struck


@functools.cache
def solver() -> Any:
    with tempfile.TemporaryDirectory() as folder:
        library = Path(folder) / "gauss_seidel.so"
        source = Path(__file__).with_name("gauss_seidel.c")
        subprocess.run(["cc", "-O2", "-shared", "-fPIC", source, "-o", library, "-lm"], check=True)
        return ctypes.CDLL(str(library)).solve_impulses


class RoughStepper:
    """Remembers the impulses of the last step, and which frictions stuck in it. Those have their static bound."""

    def __init__(self, mechanics: Mechanics, start: States, h: float) -> None:
        at = mechanics.at(start.t, start.q, start.v)
        self.mechanics, self.h = mechanics, h
        self.sticks = lengths(at.slips.speed(start.v)) < AT_REST
        self.is_loaded = (abs(at.gaps.value) < AT_REST) & (abs(at.gaps.speed(start.v)) < AT_REST)
        self.impulses = numpy.zeros((len(start.q), at.gaps.value.shape[1] + at.slips.value.shape[1]))

    def rates(self, levels: Levels, v: Array, half_steps: int) -> Array:
        """At the start (-1) or the end (1) of a step, from its middle. The rates of the middle itself would give the
        first step half of its centrifugal forces, and that could break a contact loose for good."""
        return levels.speed(v) + half_steps * self.h / 2 * levels.curvature

    def after_impulses(self, at: Snapshot, before: Array, free: Array, is_closed: Mask) -> Array:
        # A curved wall would open by the drift of one step, and its neighbours would lose their static bounds.
        is_closed = is_closed | self.is_loaded
        walls, values = self.mechanics.equations.wall_of_friction, self.mechanics.values
        closing = numpy.maximum(-self.rates(at.gaps, before, -1), 0)
        is_struck = (closing * is_closed > STEPS_OF_FALL * self.h).any(axis=1, keepdims=True) & (walls >= 0)
        bounds = numpy.where(self.sticks & ~is_struck, at.static, at.kinetic) * numpy.where(walls < 0, self.h, 1)
        rebound = values.get("et", 0) * self.rates(at.slips, before, -1) * is_struck.repeat(2, axis=1)
        offset = numpy.hstack([self.rates(at.gaps, free, 1) - values["e"] * closing,
                               self.rates(at.slips, free, 1) + rebound])
        gradient = numpy.concatenate([at.gaps.gradient, at.slips.gradient], axis=1)
        push = at.mobility @ transposed(gradient)
        arrays = [walls.astype(numpy.intc), gradient @ push, offset, is_closed.astype(float), bounds]
        arrays = [numpy.ascontiguousarray(each) for each in arrays]
        solver()(len(free), is_closed.shape[1], len(walls), *(each.ctypes for each in arrays), self.impulses.ctypes)
        after = free + apply(push, self.impulses)
        self.is_loaded = is_closed & (abs(self.rates(at.gaps, after, 1)) < AT_REST)
        # A contact that bounces on the spot neither sticks nor slides while it is open.
        is_open = ~numpy.hstack([is_closed, numpy.ones((len(free), 1), dtype=bool)])[:, walls]
        self.sticks = numpy.where(is_open, self.sticks, lengths(self.rates(at.slips, after, 1)) < AT_REST)
        return after
