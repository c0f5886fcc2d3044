"""The tools of the integration benchmarks, and how they take turns on a model."""

import csv
import io
import json
import math
import os
import platform
import subprocess
import sys
from pathlib import Path
from typing import Callable, Dict, Iterator, List, NamedTuple, Optional, Sequence, Tuple

from measure import HAMC, HERE, MODELS, PEERS, SCRATCH, run

ROUNDS = 3
STANDARD = ["disk", "double_pendulum", "henon_heiles", "kepler", "pendulum", "planets", "toda"]
FURTHER = ["bowl", "fpu", "spring", "top", "oblate", "three_body", "elastic_pendulum", "dipole", "cluster", "morse"]
WITH_IMPACTS = ["disk", "pendulum"]
CHAOTIC_IMPACTS = ["bowl"]  # no two tools need count the same
CHOSEN = os.environ.get("BENCH_MODELS", "").split() or STANDARD + FURTHER

COMPILER = os.environ.get("CC", "cc")
HAS_AVX512 = platform.machine() == "x86_64" and "__AVX512F__" in subprocess.run(
    f"{COMPILER} -march=native -dM -E -x c /dev/null", shell=True, capture_output=True, text=True).stdout
AVX2 = "-mno-avx512f"
PORTABLE = "-DHAM_PORTABLE"


class Result(NamedTuple):
    """Processor time, the root mean square of the relative energy error, and the number of impacts."""

    seconds: float
    error: float
    impacts: int


Tool = Callable[[str], Result]


def hamc(verb: str, model: str, options: Sequence[str], flags: str) -> Tuple[List[float], Dict[str, float]]:
    """The energies in a command's rows, and its statistics."""
    done = subprocess.run([HAMC, verb, MODELS / f"{model}.ham", *options, "--stats", "--json"], text=True,
                          capture_output=True, env={**os.environ, "CC": f"{COMPILER} {flags}"})
    if done.returncode:
        sys.exit(f"hamc {verb} {model}: {done.stderr}")
    energies = [float(row["H"]) for row in csv.DictReader(io.StringIO(done.stdout))]
    return energies, json.loads(done.stderr[done.stderr.index("{"):])


def energy_error(before: Sequence[float], after: Sequence[float]) -> float:
    return math.sqrt(sum((b / a - 1) ** 2 for a, b in zip(before, after)) / len(before))


def build_heyoka() -> Path:
    """Builds the driver with the environment's own compiler, unless it is up to date."""
    source, program = HERE / "heyoka.cpp", SCRATCH / "heyoka"
    if not program.exists() or program.stat().st_mtime < source.stat().st_mtime:
        compiler = next(Path(PEERS, "bin").glob("*-conda-*-g++"))
        libraries = ["heyoka", "fmt", "mp++", "boost_serialization", "tbb", "quadmath"]
        run([compiler, "-O2", "-std=c++23", "-fabi-version=19", f"-I{PEERS}/include", source, "-o", program,
             f"-L{PEERS}/lib", f"-Wl,-rpath,{PEERS}/lib", *(f"-l{name}" for name in libraries)])
    return program


def heyoka(task: str) -> Optional[Tool]:
    """None where heyoka is not installed."""
    if not PEERS:
        return None
    program = build_heyoka()

    def tool(model: str) -> Result:
        seconds, error, impacts = run([program, model, task]).output.split()[-3:]
        return Result(float(seconds), float(error), int(impacts))
    return tool


def take_turns(model: str, tools: Sequence[Optional[Tool]], rounds: int = ROUNDS) -> List[Optional[Result]]:
    """Each tool's best round. They must agree on the number of impacts."""
    turns = [{tool: tool(model) for tool in tools if tool} for _ in range(rounds)]
    best = [min(turn[tool] for turn in turns) if tool else None for tool in tools]
    counts = {result.impacts for result in best if result}
    if len(counts) > 1 and model not in CHAOTIC_IMPACTS:
        sys.exit(f"{model}: the tools count {sorted(counts)} impacts")
    return best


def cells(result: Optional[Result]) -> List[str]:
    return [f"{result.seconds:.3f}", f"{result.error:.1e}"] if result else ["-", "-"]


def lead(peer: Optional[Result], ours: Optional[Result]) -> str:
    return f"{peer.seconds / ours.seconds:.2f}" if peer and ours else "-"


def mean_lead(pairs: Sequence[Tuple[Optional[Result], Optional[Result]]]) -> str:
    """The geometric mean of the peer's time over ours."""
    ratios = [peer.seconds / ours.seconds for peer, ours in pairs if peer and ours]
    return f"{math.prod(ratios) ** (1 / len(ratios)):.2f}" if ratios else "-"


def mean_rows(groups: Dict[str, List[str]], results: Dict[str, List[Optional[Result]]],
              columns: Sequence[Tuple[int, int]]) -> Iterator[List[str]]:
    """A row for each group of models that was measured whole. A column names the peer's tool and ours."""
    for name, models in groups.items():
        if set(models) <= set(results):
            yield [f"geometric mean of {name}", "", "", "", "",
                   *(mean_lead([(results[model][peer], results[model][ours]) for model in models])
                     for peer, ours in columns)]
