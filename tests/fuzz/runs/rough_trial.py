"""One seed's scene with friction: draws it, runs it in plain units and in others, and judges both runs."""
import dataclasses
import random
from typing import Callable

from runs.history import PLAIN_UNITS, Experiment, States
from runs.rough_families import FAMILIES
from runs.rough_laws import check_flicker, check_paradox, check_rough_laws
from runs.runner import Failure, Runner
from runs.scene import Scene
from runs.scene_trial import END, ROWS, UNIT_DECADES, check_rest, equations_of
from runs.shooting import check_intervals
from runs.starts import draw_start

BLOCK = 5  # so many seeds in a row share a model


def family(seed: int) -> Callable[[Scene, int], None]:
    return FAMILIES[seed // BLOCK % len(FAMILIES)]


def check_run(experiment: Experiment) -> tuple[int, int]:
    mechanics, run = experiment.mechanics, experiment.run(END, ROWS, with_events=True)
    if "Painlev" in run.message and run.status:
        rows = experiment.rows(run)
        check_paradox(mechanics, States(rows.t[-1:], rows.q[-1:], rows.v[-1:]))
        run = dataclasses.replace(run, columns={name: column[:-1] for name, column in run.columns.items()})
    else:
        run.require_arrival(END, experiment.time_unit)
    if run.gains_energy and mechanics.values.get("et") == mechanics.values["e"]:
        raise Failure("energy", "the run warns of a gain, which equal coefficients of restitution cannot give")
    if len(run.columns["t"]) < 2:
        return 0, 0
    history = experiment.history(run)
    check_rough_laws(mechanics, history)
    check_flicker(experiment.runner.events()[1], experiment.time_unit)
    if experiment.units != PLAIN_UNITS:
        return 0, 0
    if not run.status:
        check_rest(experiment, history.rows, run.steps)
    # Where the forces are not unique, the time-stepper may rightly take others.
    return (0, len(history.rows.t) - 1) if run.is_ambiguous else check_intervals(mechanics, history)


def try_seed(runner: Runner, seed: int) -> tuple[int, int]:
    """Raises a Failure, or returns how many intervals the independent method confirmed, and could not judge."""
    turn, place = divmod(seed // BLOCK, len(FAMILIES))
    variant = turn + place + 1
    chance = random.Random(f"rough {seed}")
    mechanics, q, v = draw_start(equations_of(family(seed), 1 + variant % 3, variant % 2 == 1), chance)
    values = mechanics.values
    if chance.random() < 0.5:
        values["grip"] = 1
    if "et" in values:
        values["et"] = chance.choice([0, 0, values["e"], values["e"] * values["et"]])
        # With unequal coefficients, an elastic rod that jams between two walls would gain energy without end.
        values["et"] = 1 if values["e"] == 1 else values["et"]
    length, mass, time = (10 ** chance.uniform(-UNIT_DECADES, UNIT_DECADES) for _ in range(3))
    counts = check_run(Experiment(runner, mechanics, q, v, PLAIN_UNITS))
    try:
        check_run(Experiment(runner, mechanics, q, v, (length, mass, time)))
    except Failure as failure:
        raise Failure(failure.kind, f"in other units, {failure}") from failure
    return counts
