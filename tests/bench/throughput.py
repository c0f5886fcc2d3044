"""What surrounds the integration: the start of a cached run, the writing of rows, and the spread of a sweep."""

import os
from typing import Iterator

from measure import HAMC, ROOT, SCRATCH, Usage, best_of, run, table

MODEL = ROOT / "models" / "chaos" / "henon_heiles.ham"
MILLION = 1_000_000


def measurements() -> Iterator[tuple[str, Usage]]:
    yield "a cached run, from start to exit", best_of([HAMC, "run", MODEL, "--to", "0"], rounds=20)

    rows = SCRATCH / "rows.csv"
    yield "a million rows of 6 columns, to a file", best_of(
        [HAMC, "run", MODEL, "--to", "1000", "--every", f"1000/{MILLION}", "-o", rows])
    rows.unlink()

    sweep = [HAMC, "sweep", str(MODEL), "-o", os.devnull]
    for threads in "12":
        yield f"a sweep of 4,000 runs, --threads {threads}", best_of(
            [*sweep, "--to", "1000", "--vary", "y=-0.4:0.6:4000", "--threads", threads])
    yield "a sweep of a million short runs, --threads 2", run(
        [*sweep, "--to", "1", "--vary", f"y=-0.4:0.6:{MILLION}", "--threads", "2"])
    yield "16 sections of some 150,000 rows each, --threads 2", run(
        [*sweep, "--to", "1e6", "--vary", "y=-0.4:0.6:16", "--section", "plane", "--threads", "2"])


if __name__ == "__main__":
    table("Start, output and sweeps", ["Work", "Seconds", "CPU seconds", "MiB"],
          ((work, f"{used.seconds:.3f}", f"{used.cpu:.3f}", f"{used.mebibytes:.0f}") for work, used in measurements()))
