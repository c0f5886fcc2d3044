"""One seed's scene: draws it, runs it in plain units and in others, and judges both runs."""
import functools
import random
from typing import Callable

import numpy

from runs.history import PLAIN_UNITS, Experiment, States
from runs.laws import TOLERANCE, check_gaps, check_laws, require
from runs.mechanics import Equations
from runs.runner import Array, Failure, Runner
from runs.scene import Scene
from runs.scene_families import FAMILIES
from runs.shooting import check_intervals
from runs.starts import draw_start

BLOCK = 5  # so many seeds in a row share a model
END, ROWS = 20.0, 256
UNIT_DECADES = 6
SQUEEZE_TOLERANCE = 1e-3  # an elastic squeeze has infinitely many impacts, so a run must give up short of its end
REST_SPANS, REST_STEPS = 100, 100  # a rest that lasts so many times as long as the run may take so many steps
SMOOTH_STEPS, STEPS_PER_EVENT = 10000, 2  # the liveliest scenes take 3000 steps with no events


def family(seed: int) -> Callable[[Scene, int], None]:
    return FAMILIES[seed // BLOCK % len(FAMILIES)]


@functools.cache
def equations_of(fill: Callable[[Scene, int], None], size: int, is_hamiltonian: bool) -> Equations:
    scene = Scene(is_hamiltonian)
    fill(scene, size)
    return Equations(scene)


def check_rest(experiment: Experiment, rows: States, steps: int) -> None:
    """If the run ends at rest, a much longer one must cost almost no more steps."""
    if experiment.mechanics.equations.is_driven or abs(rows.v[-3:]).max() > 1e-12:
        return
    longer = experiment.run(END * REST_SPANS, 10, with_events=False)
    longer.require_arrival(END * REST_SPANS, experiment.time_unit)
    later = experiment.rows(longer)
    check_gaps(later, experiment.mechanics.at(later.t, later.q, later.v))
    # Rounding may topple a rest that is unstable, and that motion has a right to its steps.
    if abs(later.q[1:] - rows.q[-1]).max() < 1e-6 and longer.steps - steps > REST_STEPS:
        raise Failure("costly rest", f"the rest from t = {END:g} to {END * REST_SPANS:g} takes "
                                     f"{longer.steps - steps} steps")


def check_run(experiment: Experiment, q: Array, v: Array) -> tuple[int, int]:
    mechanics, scene = experiment.mechanics, experiment.scene
    run = experiment.run(END, ROWS, with_events=not scene.stop_time)
    if scene.stop_time:
        run.require_stop(mechanics.values[scene.stop_time.text], experiment.time_unit, SQUEEZE_TOLERANCE)
        rows = experiment.rows(run)
        check_gaps(rows, mechanics.at(rows.t, rows.q, rows.v))
        return 0, 0
    run.require_arrival(END, experiment.time_unit)
    if run.steps > SMOOTH_STEPS + STEPS_PER_EVENT * run.events:
        raise Failure("crawl", f"{run.steps} steps for {run.events} events")
    history = experiment.history(run)
    require("jump", "the first row differs from the start by", history.rows.t,
            abs(numpy.hstack([history.rows.q[:1] - q, history.rows.v[:1] - v])), TOLERANCE)
    check_laws(mechanics, history)
    counts = (0, 0) if scene.has_maps else check_intervals(mechanics, history)
    check_rest(experiment, history.rows, run.steps)
    return counts


def try_seed(runner: Runner, seed: int) -> tuple[int, int]:
    """Raises a Failure, or returns how many intervals the independent method confirmed, and could not judge."""
    # The six variants of a family take turns, and the families are out of step, so that a short run has all kinds.
    turn, place = divmod(seed // BLOCK, len(FAMILIES))
    variant = turn + place + 1
    chance = random.Random(f"scene {seed}")
    mechanics, q, v = draw_start(equations_of(family(seed), 1 + variant % 3, variant % 2 == 1), chance)
    length, mass, time = (10 ** chance.uniform(-UNIT_DECADES, UNIT_DECADES) for _ in range(3))
    plain = check_run(Experiment(runner, mechanics, q, v, PLAIN_UNITS), q, v)
    try:
        other = check_run(Experiment(runner, mechanics, q, v, (length, mass, time)), q, v)
    except Failure as failure:
        raise Failure(failure.kind, f"in other units, {failure}") from failure
    return plain[0] + other[0], plain[1] + other[1]
