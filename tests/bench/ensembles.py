"""Sixty-four runs on one thread, beside heyoka's batch mode."""

from typing import Dict, Iterator, List, Optional

from contest import (AVX2, CHOSEN, HAS_AVX512, STANDARD, WITH_IMPACTS, Result, Tool, cells, energy_error, hamc,
                     heyoka, lead, mean_rows, take_turns)
from measure import table

GRID = ["--vary", "s=0:7:64", "--threads", "1"]


def sweep(flags: str = "") -> Tool:
    def tool(model: str) -> Result:
        before, _ = hamc("sweep", model, ["--to", "0", *GRID], flags)
        after, statistics = hamc("sweep", model, ["--to", "T/10", *GRID], flags)
        return Result(statistics["seconds"], energy_error(before, after), int(statistics["events"]))
    return tool


def rows() -> Iterator[List[str]]:
    tools = [sweep(), heyoka("ensemble")] + ([sweep(AVX2), heyoka("ensemble4")] if HAS_AVX512 else [None, None])
    results: Dict[str, List[Optional[Result]]] = {}
    for model in CHOSEN:
        ours, peer, narrow, narrow_peer = results[model] = take_turns(model, tools)
        yield [model, *cells(ours), *cells(peer), lead(peer, ours), lead(narrow_peer, narrow)]
    groups = {"the first seven": STANDARD, "the two of those with impacts": WITH_IMPACTS,
              "the five smooth ones": [model for model in STANDARD if model not in WITH_IMPACTS]}
    yield from mean_rows(groups, results, [(1, 0), (3, 2)])


if __name__ == "__main__":
    table("Ensembles", ["Model", "hamc, s", "Error", "heyoka, s", "Error", "heyoka / hamc", "Both with 4 lanes"],
          rows())
