"""What surrounds the integration: the start of a cached run, the writing of rows, and the spread of a sweep."""

import os
from typing import Iterator

from measure import HAMC, ROOT, SCRATCH, best_of, run, table

MODEL = ROOT / "models" / "chaos" / "henon_heiles.ham"
MILLION = 1_000_000


def measurements() -> Iterator[tuple[str, str]]:
    rows = SCRATCH / "rows.csv"
    start = best_of([HAMC, "run", MODEL, "--to", "0"], rounds=20)
    yield "a cached run, from start to exit", f"{1000 * start.seconds:.1f} ms"

    writing = best_of([HAMC, "run", MODEL, "--to", "1000", "--every", f"1000/{MILLION}", "-o", rows])
    yield "a million rows of 6 columns, to a file", f"{writing.seconds:.2f} s"

    sweep = [HAMC, "sweep", str(MODEL), "-o", os.devnull]
    ensemble = [*sweep, "--to", "1000", "--vary", "y=-0.4:0.6:4000", "--threads"]
    one, two = (best_of([*ensemble, threads]).seconds for threads in "12")
    yield "a sweep of 4,000 runs on 1 and on 2 threads", f"{one:.2f} s, {two:.2f} s: {one / two:.2f} times"

    many = run([*sweep, "--to", "1", "--vary", f"y=-0.4:0.6:{MILLION}", "--threads", "2"])
    yield "a sweep of a million short runs, on 2 threads", f"{many.seconds:.2f} s, {many.mebibytes:.0f} MiB"

    long = run([*sweep, "--to", "1e6", "--vary", "y=-0.4:0.6:16", "--section", "plane", "--threads", "2"])
    yield "16 sections of some 150,000 rows each, on 2 threads", f"{long.seconds:.2f} s, {long.mebibytes:.0f} MiB"
    rows.unlink()


if __name__ == "__main__":
    table("Start, output and sweeps", ["Work", "Measured"], measurements())
