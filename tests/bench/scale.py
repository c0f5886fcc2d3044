"""From text to the first result with nothing cached, and how the costs grow with a model."""

import tempfile
from typing import Iterator, List

from contest import ROUNDS, hamc, heyoka
from measure import HAMC, MODELS, SCRATCH, Usage, run, table


def first_result(model: str, size: int) -> Usage:
    with tempfile.TemporaryDirectory(dir=SCRATCH) as cache:
        return run([HAMC, "run", MODELS / f"{model}.ham", "-D", f"N={size}", "--to", "1", "--every", "1"],
                   environment={"XDG_CACHE_HOME": cache})


def beside_heyoka() -> Iterator[List[str]]:
    peer = heyoka("first")
    turns = [(first_result("toda", 32).seconds, peer("toda").seconds if peer else 0) for _ in range(ROUNDS)]
    ours, theirs = min(turn[0] for turn in turns), min(turn[1] for turn in turns)
    yield ["toda", f"{ours:.2f}", *([f"{theirs:.2f}", f"{theirs / ours:.1f}"] if peer else ["-", "-"])]


def growth() -> Iterator[List[str]]:
    for model, sizes, span, unit in (("toda", (32, 250, 1000), "200", "steps"), ("planets", (5, 20), "500", "steps"),
                                     ("beads", (50, 200), "20", "events")):
        for size in sizes:
            first = first_result(model, size)
            _, statistics = hamc("run", model, ["-D", f"N={size}", "--to", span, "--every", span], "")
            yield [model, str(size), f"{first.seconds:.2f}", f"{first.mebibytes:.0f}",
                   f"{statistics['seconds'] / statistics[unit] * 1e6:.1f} for each of its {unit}"]


if __name__ == "__main__":
    table("Text to first result", ["Model", "hamc, s", "heyoka, s", "heyoka / hamc"], beside_heyoka())
    table("Scale", ["Model", "N", "First result, s", "MiB", "Microseconds"], growth())
