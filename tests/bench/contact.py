"""Impacts and contact: ten million elastic impacts, a column of 50 balls, and a ball beside Siconos."""

import csv
import re
import subprocess
from pathlib import Path
from typing import Iterator

from measure import HAMC, HERE, ROOT, SCRATCH, Usage, run, table

BALL = ROOT / "tests" / "cases" / "contact" / "ball_scales.ham"  # dropped from 1 with g = 2 and e = 1/2
COLUMN = ROOT / "models" / "impacts" / "column.ham"
IMPACTS = 10**7
BALLS = 50
REST_TIME, PROBE_TIME, PROBE_HEIGHT = 3, 2.25, 1 / 16

Row = dict[str, str]


def timed(verb: str, model: Path, *words: str) -> tuple[Usage, list[Row]]:
    """A run with a warm cache, and its rows."""
    run([HAMC, verb, model, *words, "--max-events", "1"])
    usage = run([HAMC, verb, model, *words])
    return usage, list(csv.DictReader(usage.output.splitlines()))


def long_runs() -> Iterator[list[object]]:
    height = 1.1
    usage, rows = timed("sweep", BALL, "--vary", "e=1:1:1", "--set", f"h={height}",
                        "--to", f"{2 * IMPACTS}*sqrt({height})")
    drift = abs(float(rows[0]["H"]) / (2 * height) - 1)
    yield [f"{IMPACTS:,} elastic impacts", f"{usage.cpu:.2f}", f"{usage.mebibytes:.0f}",
           f"{IMPACTS - int(rows[0]['events'])} lost, energy off by {drift:.0e}"]
    for e in (0, 0.5, 0.9):
        usage, rows = timed("run", COLUMN, "-D", f"N={BALLS}", "--set", f"e={e}", "--to", "20")
        forces = [float(value) for name, value in rows[-1].items() if name.startswith("lambda")]
        error = max(abs(force / (9.81 * (BALLS - i)) - 1) for i, force in enumerate(forces))
        yield [f"a column of {BALLS} balls, e = {e}", f"{usage.cpu:.2f}", f"{usage.mebibytes:.0f}",
               f"forces off by {error:.0e}"]


def compared(tool: str, height: float, rest: float, seconds: float) -> list[object]:
    return [tool, f"{abs(height - PROBE_HEIGHT):.0e}", f"{abs(rest - REST_TIME):.0e}", f"{seconds:.1e}"]


def hamc_ball() -> list[object]:
    events = SCRATCH / "ball_events.csv"
    done = subprocess.run([HAMC, "run", BALL, "--to", "4", "--every", str(PROBE_TIME), "--events", events, "--stats"],
                          capture_output=True, text=True, check=True)
    height = list(csv.DictReader(done.stdout.splitlines()))[1]["y"]
    rest = list(csv.DictReader(events.read_text().splitlines()))[-1]["t"]
    return compared("hamc", float(height), float(rest), float(re.findall(r"seconds\s+(\S+)", done.stderr)[0]))


def balls() -> Iterator[list[object]]:
    yield hamc_ball()
    program = SCRATCH / "siconos_ball"
    includes = [f"-I/usr/include/siconos/{part}" for part in ("", "kernel", "numerics")]
    built = subprocess.run(["c++", "-O2", *includes, str(HERE / "siconos_ball.cpp"), "-o", str(program),
                            "-lsiconos_kernel", "-lsiconos_numerics"], capture_output=True, check=False)
    if built.returncode != 0:
        yield ["Siconos: needs Debian's libsiconos-kernel-dev and libsiconos-numerics-dev", "", "", ""]
        return
    for step in ("1e-3", "1e-4", "1e-5"):
        yield compared(f"Siconos, step {step}", *map(float, run([program, step]).output.split()[-3:]))


if __name__ == "__main__":
    table("Many impacts", ["run", "CPU, s", "memory, MiB", "result"], long_runs())
    table("A ball through its accumulation", ["tool", "error in height", "error in time of rest", "seconds"], balls())
