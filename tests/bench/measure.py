"""What the sections of `make bench` share: their places, timed processes and tables."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Iterable, Mapping, NamedTuple, Optional, Sequence, Union

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
MODELS = HERE / "models"
HAMC = os.environ.get("HAMC", str(ROOT / "build" / "hamc"))
SCRATCH = Path(os.environ.get("BENCH_DIR", ROOT / "build" / "bench"))
PEERS = os.environ.get("PEERS", "")

MAXRSS_PER_MEBIBYTE = 1 << 20 if sys.platform == "darwin" else 1 << 10

Command = Sequence[Union[str, Path]]


class Usage(NamedTuple):
    """What a process and its children took, and what it wrote to standard output."""

    seconds: float
    cpu: float
    mebibytes: float
    output: str


def run(command: Command, statuses: Sequence[int] = (0,),
        environment: Optional[Mapping[str, str]] = None) -> Usage:
    """Runs a command that must end with one of `statuses`; `environment` adds to the present one."""
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=output, stderr=errors,
                                   env={**os.environ, **(environment or {})})
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if process.returncode not in statuses:
            sys.exit(f"{' '.join(map(str, command))}: status {process.returncode}\n{errors.read()}")
        return Usage(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / MAXRSS_PER_MEBIBYTE,
                     output.read())


def best_of(command: Command, rounds: int = 3, statuses: Sequence[int] = (0,)) -> Usage:
    """The fastest of several runs."""
    return min(run(command, statuses) for _ in range(rounds))


def table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Prints a Markdown table, each row as soon as it is measured."""
    print(f"## {title}\n\n| {' | '.join(header)} |\n{'|---' * len(header)}|", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
    print()
