"""The time of `hamc check` and `hamc find`, and of Toda's brackets beside SymPy's."""

import importlib.util
import sys
from typing import Iterator, Sequence

from measure import HAMC, ROOT, Usage, best_of, run, table

GALLERY = ROOT / "models"
TODA = GALLERY / "integrable" / "toda.ham"

# Flaschka's matrix as in the model, and each bracket expanded until it is seen to be 0.
SYMPY_TODA = """
import itertools, sys, sympy
n = int(sys.argv[1])
q, p = sympy.symbols(f"q:{n}"), sympy.symbols(f"p:{n}")
lax = sympy.diag(*p)
for i in range(n):
    lax[i, (i + 1) % n] = lax[(i + 1) % n, i] = sympy.exp((q[i] - q[(i + 1) % n]) / 2)
gradients, power = [], sympy.eye(n)
for k in range(1, n + 1):
    power = (power * lax).expand()
    gradients.append([(power.trace() / k).diff(x) for x in q + p])
for f, g in itertools.combinations(gradients, 2):
    assert sympy.expand(sum(f[i] * g[n + i] - f[n + i] * g[i] for i in range(n))) == 0
"""


def cells(usage: Usage) -> list[str]:
    return [f"{usage.seconds:.3f}", f"{usage.cpu:.3f}", f"{usage.mebibytes:.0f}"]


def papers() -> Iterator[Sequence[str]]:
    for model in sorted((GALLERY / "papers").glob("*.ham")):
        yield [model.stem, *cells(best_of([HAMC, "check", model], statuses=(0, 1)))]


def toda() -> Iterator[Sequence[str]]:
    eight = best_of([HAMC, "check", TODA, "-D", "N=8"])
    yield ["hamc, 8 particles", *cells(eight), "1"]
    yield ["hamc, 12 particles", *cells(run([HAMC, "check", TODA, "-D", "N=12"])), ""]
    if importlib.util.find_spec("sympy"):
        peer = run([sys.executable, "-c", SYMPY_TODA, "8"])
        yield ["SymPy, 8 particles", *cells(peer), f"{peer.cpu / eight.cpu:.0f}"]


def searches() -> Iterator[Sequence[str]]:
    for name, options in [("henon_heiles_family", "--degree 6"),
                          ("henon_heiles_family", "--degree 6 --solve b --solve B"),
                          ("kepler", "--degree 4 --with 1/r"), ("kovalevskaya", "--degree 6")]:
        model = GALLERY / "integrable" / f"{name}.ham"
        yield [f"{name} {options}", *cells(best_of([HAMC, "find", model, *options.split()]))]


if __name__ == "__main__":
    COSTS = ["seconds", "CPU seconds", "MiB"]
    table("hamc check on the papers' models", ["model", *COSTS], papers())
    table("The periodic Toda lattice: all brackets", ["program", *COSTS, "relative CPU time"], toda())
    table("hamc find", ["search", *COSTS], searches())
