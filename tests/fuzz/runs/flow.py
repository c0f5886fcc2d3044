"""The description of a flow in two variables, and its text as a model in any units."""
import functools
import random
from dataclasses import dataclass, field
from typing import Callable

from runs.runner import Values
from terms import Term, symbol

X, V, S = symbol("x"), symbol("v"), symbol("s")  # the state and the time, in plain units
ADAPTIVE_METHODS = ["taylor"] * 4 + ["rk8pd", "bsimp", "msbdf"]
Draw = Callable[[random.Random], float]


def between(low: float, high: float) -> Draw:
    """Now and then a round number, as people write them, since those make times and places coincide."""
    def draw(chance: random.Random) -> float:
        value = chance.uniform(low, high)
        return min(max(round(2 * value) / 2, low), high) if chance.random() < 0.25 else value
    return draw


def decades(low: float, high: float) -> Draw:
    return lambda chance: float(10 ** chance.uniform(low, high))


def one_of(*values: float) -> Draw:
    return lambda chance: chance.choice(values)


@dataclass(eq=False)
class Flow:
    """The value of a term may be another formula than its text, for the same function, that SciPy finds easier."""
    rates: tuple[Term, Term] = (V, -X)
    draws: dict[str, Draw] = field(default_factory=lambda: {"x": between(-1, 1), "v": between(0.3, 1)})
    end: Callable[[Values], float] = lambda values: 8.0
    methods: list[str] = field(default_factory=ADAPTIVE_METHODS.copy)
    constants: Values = field(default_factory=dict)  # parameters that the text fixes
    hamiltonian: Term | None = None  # stands in the text in place of the rates
    feature: Term | None = None  # the flow has a narrow feature where this is of order 1
    stop_time: Callable[[Values], float] | None = None  # where no motion goes on
    solution: tuple[Term, Term] | None = None  # in closed form, for a flow that is too stiff for SciPy
    comes_to_rest: bool = False
    level: Term | None = None  # of a surface, which counts its crossings in n and keeps the time of the last
    crossings: Callable[[Values], list[float]] | None = None

    def parameter(self, name: str, draw: Draw) -> Term:
        self.draws[name] = draw
        return symbol(name)

    def constant(self, name: str, value: float) -> Term:
        self.constants[name] = value
        return self.parameter(name, one_of(value))

    def start(self, x: Draw, v: Draw) -> None:
        self.draws |= {"x": x, "v": v}

    @property
    def parameter_names(self) -> list[str]:
        return [name for name in self.draws if name not in ("x", "v")]

    @functools.cached_property
    def text(self) -> str:
        lines = ["param x_unit = 1, v_unit = 1, t_unit = 1",
                 *(f"const {name} = {self.constants[name]}" if name in self.constants else f"param {name} = 1"
                   for name in self.parameter_names),
                 "coords X\nmomenta V" if self.hamiltonian else "state X, V",
                 "let x = X/x_unit, v = V/v_unit, s = t/t_unit"]
        if self.hamiltonian:
            lines.append(f"hamiltonian H = x_unit*v_unit/t_unit*({self.hamiltonian.text})")
        else:
            lines += [f"flow {name}' = {name.lower()}_unit/t_unit*({rate.text})"
                      for name, rate in zip("XV", self.rates)]
        if self.level:
            lines += ["discrete n = 0, last = 0", f"surface level: {self.level.text} = 0 {{ n -> n + 1, last -> s }}"]
        return "\n".join(lines) + "\n"
