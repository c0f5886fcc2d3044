"""The single runs again, in strict C99 without vectors and by GSL's rk8pd. They are slow, and get one round."""

from typing import Iterator, List

from contest import CHOSEN, PORTABLE, STANDARD, cells, take_turns
from measure import table
from single import single_runs


def rows() -> Iterator[List[str]]:
    tools = [single_runs(PORTABLE), single_runs("", "--method", "rk8pd")]
    for model in filter(STANDARD.__contains__, CHOSEN):
        portable, gsl = take_turns(model, tools, rounds=1)
        yield [model, *cells(portable), *cells(gsl)]


if __name__ == "__main__":
    table("Without vectors, and by GSL", ["Model", "Portable, s", "Error", "rk8pd, s", "Error"], rows())
