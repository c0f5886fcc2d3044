"""Runs hamc on one model under a limit of processor time, and reads what it wrote."""
import csv
import json
import resource
import shlex
import signal
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Mapping, Sequence

import numpy
from numpy.typing import NDArray

Array = NDArray[numpy.float64]
Mask = NDArray[numpy.bool_]
Values = dict[str, float]

MODEL_FILE, EVENTS_FILE = "sample.ham", "events.csv"
STOPPED = 4  # the exit status of a run that ends early
COMPILER_SECONDS = 120


class Failure(Exception):
    def __init__(self, kind: str, detail: str) -> None:
        super().__init__(detail)
        self.kind = kind


@dataclass(frozen=True)
class Run:
    status: int
    message: str
    steps: int
    events: int
    columns: dict[str, Array]
    is_ambiguous: bool  # it has warned that friction allowed several motions
    gains_energy: bool  # it has warned of Kane's paradox

    def table(self, names: Sequence[str]) -> Array:
        """The name "" stands for a column of zeros."""
        columns = [self.columns[name] if name else 0 * self.columns["t"] for name in names]
        return numpy.array(columns).reshape(len(names), len(self.columns["t"])).T

    def require_arrival(self, end: float, time_unit: float) -> None:
        reached = self.columns["t"][-1] / time_unit
        if self.status:
            raise Failure("false stop", f"at t = {reached:.9g}: {self.message}")
        if abs(reached - end) > 1e-12 * end:
            raise Failure("false stop", f"the last row is at t = {reached:.9g}, with status 0")

    def require_stop(self, time: float, time_unit: float, tolerance: float) -> None:
        reached = self.columns["t"][-1] / time_unit
        if self.status != STOPPED or reached > time * (1 + tolerance):
            raise Failure("missed stop", f"the motion ends at t = {time:.9g}, the run at {reached:.9g} "
                                         f"with status {self.status}")
        if reached < time * (1 - tolerance):
            raise Failure("false stop", f"at t = {reached:.9g}, before the motion ends at {time:.9g}: {self.message}")


class Runner:
    """Remembers the model and the words of its last run, which reproduce a failure."""

    def __init__(self, hamc: Path, folder: Path, seconds: int) -> None:
        self.hamc, self.folder, self.seconds = hamc, folder, seconds
        self.text = ""
        self.words: list[str] = []
        self.compiled: set[tuple[str, str]] = set()

    def command(self, model: Path) -> str:
        return shlex.join([str(self.hamc), "run", str(model), *self.words])

    def run(self, text: str, values: Mapping[str, float], end: float, rows: int, options: Sequence[str] = (),
            method: str = "taylor") -> Run:
        if text != self.text:
            self.text = text
            (self.folder / MODEL_FILE).write_text(text, "utf-8")
        self.words = ["--to", repr(end), "--every", repr(end / rows), "--stats", "--json", *options]
        self.words += ["--method", method] * (method != "taylor")
        self.words += [word for name, value in values.items() for word in ("--set", f"{name}={float(value)!r}")]
        # The C compiler would inherit the limit of a run, so a run of no length fills the cache first.
        if (text, method) not in self.compiled:
            self.execute([*self.words, "--to", "0"], COMPILER_SECONDS)
            self.compiled.add((text, method))
        return read_run(*self.execute(self.words, self.seconds))

    def execute(self, words: Sequence[str], seconds: int) -> tuple[int, str, str]:
        # Processor time, unlike time on the clock, does not depend on the load of the machine.
        with subprocess.Popen([str(self.hamc), "run", MODEL_FILE, *words], cwd=self.folder, encoding="utf-8",
                              stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
            resource.prlimit(process.pid, resource.RLIMIT_CPU, (seconds, seconds))
            output, errors = process.communicate()
        if process.returncode in (-signal.SIGKILL, -signal.SIGXCPU):
            raise Failure("time-out", f"no end after {seconds} s of processor time and {self.drop_events()} events")
        return process.returncode, output, errors

    def drop_events(self) -> int:
        """Removes the log that a killed run has left unfinished. Its length tells a busy run from a stuck one."""
        count = 0
        for partial in self.folder.glob(".hamc-*.tmp"):
            count += partial.read_bytes().count(b"\n")
            partial.unlink()
        return count

    def events(self) -> tuple[list[str], list[str]]:
        """The names of the columns, and the lines, of the last run's events."""
        header, *lines = (self.folder / EVENTS_FILE).read_text("utf-8").splitlines()
        return next(csv.reader([header])), lines


def read_run(status: int, output: str, errors: str) -> Run:
    lines = errors.splitlines()
    message = next((line for line in lines if "error:" in line), " ".join(lines)[-300:])
    message = message.split("error: ")[-1]
    table = output.splitlines()
    if status not in (0, STOPPED) or len(table) < 2:
        raise Failure("crash" if status < 0 else "refusal", f"status {status}: {message}")
    counts = next(json.loads(line) for line in lines if line.startswith("{"))
    numbers = numpy.loadtxt(table[1:], delimiter=",", ndmin=2)
    if not numpy.isfinite(numbers).all():
        raise Failure("not finite", "a row holds a value that is not finite")
    return Run(status, message, counts["steps"], counts["events"], dict(zip(next(csv.reader(table[:1])), numbers.T)),
               "several accelerations" in errors, "gained energy" in errors)
