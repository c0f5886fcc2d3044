#!/usr/bin/env python3
"""Puts random models through hamc, and compares the results with SymPy's equations and SciPy's trajectories.

Each model must generate, compile strictly and run. Its vector field and output must agree with a 40-digit
evaluation, its Jacobian with differences of that, and the end of a short run, across an impact, with DOP853;
so must the same run in a lane of a sweep. A model that fails is kept under its seed;
`--seed N --count 1` repeats it.
"""
import argparse
import collections
import csv
import ctypes
import io
import itertools
import os
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, Sequence

import mpmath
import numpy
import sympy
from scipy.integrate import solve_ivp

from models import KICK_TIME, TIME, Model, random_model

STRICT_C = shlex.split(os.environ.get("CC", "cc")) + "-std=c99 -pedantic -Wall -Wextra -Werror -fPIC".split()
END_TIME = 0.25
DIGITS = 40
VALUE_TOLERANCE = 1e-10
RUN_TOLERANCE = 1e-7  # DOP853 steps over kinks at a loss
WILD = 30  # a state beyond this is on its way to blow up, and errors grow with it


class Mismatch(Exception):
    pass


class Reference:
    """The model's equations, evaluated without hamc."""

    def __init__(self, model: Model) -> None:
        self.size = len(model.state)
        arguments = [TIME.value, *(each.value for each in model.state), *model.parameters]
        self.parameters = [float(value) for value in model.parameters.values()]
        self.start = [float(value) for value in model.start]
        system = [model.matrix.tolist(), model.right]
        self.precise, self.quick, self.kicked, self.output = (
            sympy.lambdify(arguments, formulas, module, dummify=True) for formulas, module in
            [(system, "mpmath"), (system, "math"), (model.kicked, "mpmath"), (model.output, "mpmath")])

    def rates(self, t: float, x: Any) -> Any:
        matrix, right = self.precise(*map(mpmath.mpf, [t, *x, *self.parameters]))
        return mpmath.lu_solve(mpmath.matrix(matrix), mpmath.matrix(right))[:self.size, 0]

    def jacobian(self, t: float, x: Sequence[float]) -> list[Any]:
        point, step = mpmath.matrix(x), mpmath.eye(self.size) * mpmath.mpf(10) ** (-DIGITS // 2)
        columns = [(self.rates(t, point + step[:, j]) - self.rates(t, point - step[:, j])) / (2 * step[j, j])
                   for j in range(self.size)]
        return [column[i] for i in range(self.size) for column in columns]

    def flow(self, begin: float, end: float, start: Sequence[float]) -> list[float]:
        def rates(t: float, x: Any) -> Any:
            if max(abs(x)) > WILD:
                raise OverflowError
            matrix, right = self.quick(t, *x, *self.parameters)
            return numpy.linalg.solve(numpy.array(matrix, float), numpy.array(right, float))[:self.size]
        solution = solve_ivp(rates, (begin, end), start, "DOP853", rtol=1e-12, atol=1e-13)
        if not solution.success:
            raise OverflowError
        return list(solution.y[:, -1])

    def end(self) -> list[float]:
        before = self.flow(0, KICK_TIME, self.start)
        return self.flow(KICK_TIME, END_TIME, [float(x) for x in self.kicked(KICK_TIME, *before, *self.parameters)])


def execute(words: Sequence[object], folder: Path) -> str:
    done = subprocess.run([str(word) for word in words], cwd=folder, capture_output=True, text=True, timeout=600)
    if done.returncode:
        raise Mismatch(f"{words[0]} {words[1]} exits with {done.returncode}: {done.stderr[-1000:]}")
    return done.stdout


def compare(what: str, found: Sequence[float], expected: Sequence[Any], tolerance: float) -> None:
    scale = 1 + max(abs(float(value)) for value in expected)
    if not all(abs(a - float(b)) <= tolerance * scale for a, b in zip(found, expected, strict=True)):
        raise Mismatch(f"{what}: {list(found)}, but expected {[float(value) for value in expected]}")


def check_generated(library: ctypes.CDLL, model: Model, reference: Reference) -> None:
    parameters = (ctypes.c_double * len(reference.parameters))()
    library.sample_defaults(parameters)
    compare("defaults", parameters[:], reference.parameters, VALUE_TOLERANCE)
    x = (ctypes.c_double * reference.size)()
    library.sample_init(ctypes.c_double(0), x, parameters)
    compare("init", x[:], reference.start, VALUE_TOLERANCE)

    t = 0 if model.is_constrained else 0.3  # off its constraints, a flow is a matter of convention
    expected = {"rhs": list(reference.rates(t, x[:])),
                "outputs": [reference.output(*map(mpmath.mpf, [t, *x[:], *reference.parameters]))]}
    if not model.is_constrained:
        expected["jacobian"] = reference.jacobian(t, x[:])
    for name, values in expected.items():
        found = (ctypes.c_double * len(values))()
        getattr(library, f"sample_{name}")(ctypes.c_double(t), x, parameters, found)
        compare(name, found[:], values, VALUE_TOLERANCE)


def check(hamc: Path, folder: Path, model: Model, seed: int) -> str:
    (folder / "sample.ham").write_text(model.text, "utf-8", newline="")
    execute([hamc, "gen", "sample.ham", "-o", ".", "--allow-undecided"], folder)
    library = folder / f"sample{seed}.so"
    execute([*STRICT_C, "-shared", "sample.c", folder / "runtime.so", "-Iruntime", "-lm", "-o", library], folder)
    reference = Reference(model)
    check_generated(ctypes.CDLL(str(library)), model, reference)
    library.unlink()
    try:
        expected = reference.end()
    except OverflowError:
        return "agreed, but blow up before the end of the run"
    (folder / "swept.ham").write_text(model.text + "\nparam swept_along = 0\n", "utf-8", newline="")
    commands = {"run": f"sample.ham --every {END_TIME}", "sweep": "swept.ham --vary swept_along=0:1:2"}
    for verb, words in commands.items():
        table = execute([hamc, verb, *words.split(), "--to", END_TIME], folder)
        last = list(csv.DictReader(io.StringIO(table)))[-1]
        found = [float(last[each.text]) for each in model.state]
        compare(f"the end of the {verb}", found, expected, RUN_TOLERANCE)
    return "agreed"


def build_runtime(hamc: Path, folder: Path) -> None:
    execute([hamc, "gen", "--runtime-only", "-o", "runtime"], folder)
    sources = sorted((folder / "runtime").glob("*.c"))
    execute([*STRICT_C, "-shared", *sources, "-lm", "-o", folder / "runtime.so"], folder)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hamc", type=lambda path: Path(path).resolve(), required=True)
    parser.add_argument("--seed", type=int, default=1, help="of the first model")
    parser.add_argument("--seconds", type=float, default=float("inf"))
    parser.add_argument("--count", type=int)
    parser.add_argument("--keep", type=Path, required=True, help="the folder for the models that fail")
    options = parser.parse_args()
    mpmath.mp.dps = DIGITS

    outcomes: collections.Counter[str] = collections.Counter()
    began = time.monotonic()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_CACHE_HOME"] = folder
        build_runtime(options.hamc, Path(folder))
        for seed in itertools.islice(itertools.count(options.seed), options.count):
            model = random_model(seed)
            try:
                outcomes[check(options.hamc, Path(folder), model, seed)] += 1
            except (Mismatch, subprocess.TimeoutExpired) as fault:
                outcomes["failed"] += 1
                options.keep.mkdir(parents=True, exist_ok=True)
                (options.keep / f"seed{seed}.ham").write_text(model.text, "utf-8", newline="")
                print(f"seed {seed}: {fault}", flush=True)
            if time.monotonic() - began > options.seconds:
                break
    print(f"in {time.monotonic() - began:.0f} s:", "; ".join(f"{count} {what}" for what, count in outcomes.items()))
    return 1 if outcomes["failed"] else 0


if __name__ == "__main__":
    sys.exit(main())
