#!/usr/bin/env python3
"""Puts random models with claims through `hamc check`, and compares its verdicts with what is known.

A claim that is true by construction must not be refuted. One for which an independent evaluation finds a
counterexample must be neither proved nor said to have an empty domain. One that is proved must
also hold along runs. Each seed gives a model and some mutants.
A model with a wrong verdict is kept under its seed; `--seed N --count 1` repeats it.
"""
import argparse
import collections
import itertools
import json
import random
import re
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from typing import Iterator

from dissipation import Damped
from machines import Bead, Driven, Top
from mutants import slipped_model, with_slipped_claims
from oracle import Oracle
from sample import Claim, Sample
from scenes import Clutch, Disc, Slab
from sizes import Sized
from special import Special
from switching import Brake
from thin import Thin
from trajectories import Runs

MUTANTS = 2
# A seed takes the scene whose turn it is.
SCENES: list[type[Slab | Disc | Driven | Bead | Top | Sized | Clutch | Special | Brake | Damped | Thin]] = [
    Slab, Driven, Bead, Top, Sized, Disc, Slab, Clutch, Special, Brake, Damped, Thin]
WRONG = {("true", "refuted"), ("false", "proved"), ("false", "empty")}
Tally = collections.Counter[tuple[str, str, str]]  # by kind, truth and verdict
RUN, LATE = ("any", "tried along runs", "proved"), ("any", "out of time", "undecided")


class Fault(Exception):
    pass


def judged(hamc: Path, path: Path, sample: Sample, seconds: str, tally: Tally) -> Iterator[tuple[Claim, str]]:
    """Each claim with hamc's verdict. An error in a claim stops the report, so the others are judged again."""
    path.write_text(sample.text(), "utf-8")
    done = subprocess.run([hamc, "check", path, "--json", "--proof-seconds", seconds], capture_output=True, text=True)
    claims = [claim for _, claim in sample.lines()]
    if done.returncode in (0, 1, 3):
        for entry in json.loads(done.stdout)["claims"]:
            claim = claims[entry["line"] - 1]
            assert claim
            if re.search("ended (by|with)", entry.get("reason", "")):
                raise Fault(f"line {entry['line']}: {entry['reason']}")
            tally[LATE] += "budget of" in entry.get("reason", "")
            yield claim, entry["verdict"]
        return
    if done.returncode != 2:
        raise Fault(f"hamc exits with {done.returncode}: {done.stderr[-1000:]}")
    errors = [(claims[int(line) - 1], text) for line, text in re.findall(r":(\d+):\d+: error: (.*)", done.stderr)]
    refused = [claim for claim, _ in errors if claim and claim.kind != "jacobi"]
    yield from ((claim, "empty") for claim, text in errors if claim and "domain is empty" in text)
    if refused and len(refused) == len(errors):
        others = [each for each in sample.claims if each not in refused]
        yield from judged(hamc, path, replace(sample, claims=others), seconds, tally)


def faults(options: argparse.Namespace, path: Path, sample: Sample, chance: random.Random,
           tally: Tally) -> Iterator[str]:
    verdicts = list(judged(options.hamc, path, sample, options.proof_seconds, tally))
    if not verdicts:
        return
    oracle = Oracle(sample, chance)
    runs = Runs(options.hamc, path.parent, oracle, [claim for claim, verdict in verdicts if verdict == "proved"])
    for claim, verdict in verdicts:
        point, source = claim.failure or oracle.counterexample(claim), ""
        if not point and verdict == "proved" and sample.surfaces:
            (point, is_tried), source = runs.counterexample(claim), " in a run"
            tally[RUN] += is_tried
        truth = "false" if point else "true" if claim.is_true else "unknown"
        tally[claim.kind, truth, verdict] += 1
        where = ", ".join(f"{name} = {value:.6g}" for name, value in (point or {}).items()) + source * bool(point)
        if point and claim.is_true:
            yield f"the test contradicts itself on `{claim.text(0)}`, which is {verdict}, at {where}"
        elif (truth, verdict) in WRONG:
            yield f"`{claim.text(0)}` is {truth}, but {verdict}" + f", at {where}" * bool(where)


def by_verdict(tally: Tally) -> collections.Counter[str]:
    verdicts = collections.Counter[str]()
    for (kind, _, verdict), count in tally.items():
        verdicts[verdict] += count * (kind != RUN[0])
    return verdicts


def print_table(tally: Tally) -> None:
    columns = [("true", "proved"), ("true", "undecided"), ("true", "refuted"),
               ("false", "refuted"), ("false", "undecided"), ("false", "proved")]
    print(f"{'':12}" + "".join(f"{truth + ', ' + verdict:>18}" for truth, verdict in columns))
    kinds = sorted({kind for kind, _, _ in tally} - {RUN[0]})
    for name, members in [*((kind, [kind]) for kind in kinds), ("all", kinds)]:
        print(f"{name:12}" + "".join(f"{sum(tally[kind, *each] for kind in members):18}" for each in columns))
    verdicts = by_verdict(tally)
    print(f"{verdicts.total()} claims, of known truth or not: {verdicts['undecided']} undecided "
          f"({verdicts['undecided'] / max(verdicts.total(), 1):.1%}, {tally[LATE]} for lack of time), "
          f"{verdicts['proved']} proved, and {tally[RUN]} of those tried along runs")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hamc", type=Path, required=True)
    parser.add_argument("--seed", type=int, default=1, help="of the first model")
    parser.add_argument("--seconds", type=float, default=float("inf"))
    parser.add_argument("--count", type=int, help="of seeds")
    parser.add_argument("--claims", type=float, default=float("inf"), help="stop once so many are judged")
    parser.add_argument("--scene", choices=sorted({each.__name__ for each in SCENES}), help="take only its seeds")
    parser.add_argument("--proof-seconds", default="1", help="for each claim")
    parser.add_argument("--keep", type=Path, required=True, help="the folder for the models that fail")
    options = parser.parse_args()

    tally: Tally = collections.Counter()
    began, failed = time.monotonic(), 0
    with tempfile.TemporaryDirectory() as folder:
        seeds = (each for each in itertools.count(options.seed)
                 if options.scene in (None, SCENES[each % len(SCENES)].__name__))
        for seed in itertools.islice(seeds, options.count):
            chance = random.Random(seed)
            original = SCENES[seed % len(SCENES)](chance).build()
            samples = [with_slipped_claims(original, chance)]
            samples += [slipped_model(original, chance) for _ in range(MUTANTS) if original.surfaces]
            for number, sample in enumerate(samples):
                name = f"claims{seed}_{number}.ham"
                try:
                    found = list(faults(options, Path(folder) / name, sample, random.Random(seed), tally))
                except (Fault, subprocess.CalledProcessError) as fault:
                    found = [str(fault)]
                for message in found:
                    failed += 1
                    options.keep.mkdir(parents=True, exist_ok=True)
                    (options.keep / name).write_text(sample.text(), "utf-8")
                    print(f"{name}: {message}", flush=True)
            if time.monotonic() - began > options.seconds or by_verdict(tally).total() >= options.claims:
                break
    print_table(tally)
    print(f"seeds {options.seed} to {seed} in {time.monotonic() - began:.0f} s: {failed} faults")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
