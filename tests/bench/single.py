"""Single runs from eight starts, beside heyoka."""

from typing import Dict, Iterator, List, Optional

from contest import (AVX2, CHOSEN, HAS_AVX512, STANDARD, Result, Tool, cells, energy_error, hamc, heyoka,
                     lead, mean_rows, take_turns)
from measure import table

STARTS = 8


def single_runs(flags: str = "", *options: str) -> Tool:
    def tool(model: str) -> Result:
        runs = [hamc("run", model, ["--to", "T", "--every", "T", "--set", f"s={s}", *options], flags)
                for s in range(STARTS)]
        return Result(sum(statistics["seconds"] for _, statistics in runs),
                      energy_error([rows[0] for rows, _ in runs], [rows[-1] for rows, _ in runs]),
                      int(sum(statistics["events"] for _, statistics in runs)))
    return tool


def beside_heyoka() -> Iterator[List[str]]:
    tools = [single_runs(), heyoka("single"), single_runs(AVX2) if HAS_AVX512 else None]
    results: Dict[str, List[Optional[Result]]] = {}
    for model in CHOSEN:
        ours, peer, narrow = results[model] = take_turns(model, tools)
        yield [model, *cells(ours), *cells(peer), lead(peer, ours), lead(peer, narrow)]
    yield from mean_rows({"the first seven": STANDARD, "all": CHOSEN}, results, [(1, 0), (1, 2)])


if __name__ == "__main__":
    table("Single runs", ["Model", "hamc, s", "Error", "heyoka, s", "Error", "heyoka / hamc", "With AVX2"],
          beside_heyoka())
