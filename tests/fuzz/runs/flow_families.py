"""The families of flows. Each fills a flow for a variant, a number that takes its hazards in turn."""
# SymPy has no type annotations.
# mypy: allow-untyped-calls
import random
from typing import Sequence, TypeVar

import numpy
import sympy
from scipy.optimize import brentq

from runs.flow import Flow, S, V, X, between, decades, one_of
from runs.hazards import BRANCHES, EDGES, FEEDS, JUMPS, NEAR_KINKS, OVERFLOWS, PULSES, QUOTIENTS, applied
from runs.runner import Values
from terms import ONE, TWO, Grammar, Term, call, number, symbol

Item = TypeVar("Item")
ZERO = number("0")
SYMPLECTIC_METHODS = ["verlet", "verlet6", "verlet8", "gauss2", "gauss4", "gauss6", "gauss8"]


def in_turn(hazards: Sequence[Item], variant: int) -> Item:
    return hazards[variant % len(hazards)]


def grammar(flow: Flow, variant: int, variables: list[Term], may_kink: bool) -> Grammar:
    constants = [flow.parameter(name, between(0.25, 2)) for name in "ab"]
    return Grammar(random.Random(f"terms {variant}"), variables, constants, may_kink=may_kink, may_differentiate=False)


def width(flow: Flow, variant: int, low: int, high: int) -> Term:
    """Between these powers of 10. It may be a constant, since hamc compiles a root differently if it knows its sign."""
    if variant % 5 in (2, 4):
        return flow.parameter("d", decades(low, high))
    return flow.constant("d", float(f"1e{random.Random(f'width {variant}').randint(low, high)}"))


def formula(flow: Flow, variant: int) -> None:
    """Random terms in all the functions, with kinks. A cubic keeps most of the motions bounded."""
    terms = grammar(flow, variant, [X, V, S], may_kink=True)
    flow.rates = (V + terms.function(1) - X ** number("3"), terms.term(3) + terms.function(1) - X - V ** number("3"))
    flow.end = lambda values: 4.0


def symplectic(flow: Flow, variant: int) -> None:
    terms = grammar(flow, variant, [X], may_kink=False)
    flow.hamiltonian = V ** TWO / TWO + X ** TWO / TWO + terms.function(0) + call("sin", terms.term(1) + S)
    flow.rates = (V, Term("", -flow.hamiltonian.value.diff(X.value)))
    flow.methods, flow.end = SYMPLECTIC_METHODS, lambda values: 2.0


def timed_branch(flow: Flow, variant: int) -> None:
    hazard = in_turn(BRANCHES + JUMPS, variant)
    earliest = 0.5 if "1/u" in hazard[0] else 0  # hamc rightly refuses a start on a pole
    phase = flow.parameter("w", between(0.5, 1.5)) * (S - flow.parameter("c", between(earliest, 4)))
    flow.rates = (applied(hazard, phase) - flow.parameter("k", one_of(0, 0.5)) * X, ZERO)


def swept_branch(flow: Flow, variant: int) -> None:
    """An oscillator swings through the branch point, back and forth."""
    place = flow.parameter("w", between(0.5, 2)) * (X - flow.parameter("c", between(-0.5, 0.5)))
    flow.rates = (V, -X - flow.parameter("a", between(0.1, 0.5)) * applied(in_turn(BRANCHES, variant + 7), place))
    flow.start(between(-1, 1), between(1, 2))


def near_kink(flow: Flow, variant: int) -> None:
    """In a drag, a spring or a drive. The drag is too weak to stick, which would make the flow stiff."""
    width(flow, variant, -9, -4)
    argument = [V, X - flow.parameter("c", between(-0.5, 0.5)), S - TWO][(variant + variant // len(NEAR_KINKS)) % 3]
    flow.rates = (V, -X - flow.parameter("a", between(0.02, 0.08)) * applied(in_turn(NEAR_KINKS, variant), argument))
    flow.start(between(-1, 1), between(1.5, 2))
    flow.end = lambda values: 6.0


def quotient(flow: Flow, variant: int) -> None:
    """A drag, a spring or a drive passes a point where its formula is 0/0."""
    offset = [V, X, S - TWO][variant % 3] - flow.parameter("c", between(-0.5, 0.5))
    argument = flow.parameter("w", between(0.5, 1.5)) * offset
    flow.rates = (V, -X - flow.parameter("a", between(0.05, 0.2)) * applied(in_turn(QUOTIENTS, variant), argument))
    flow.start(between(-1, 1), between(1, 2))
    flow.end = lambda values: 6.0


def overflow(flow: Flow, variant: int) -> None:
    """A particle passes a step or a bump, in place or in time, and goes far beyond it."""
    flow.feature = ([X, S - TWO][variant % 2] - flow.parameter("c", between(0, 1))) / width(flow, variant, -3, -2)
    flow.rates = (V, flow.parameter("a", between(0.1, 0.5)) * call("cos", S / number("4"))
                  * applied(in_turn(OVERFLOWS, variant), flow.feature))
    flow.start(between(-1, -0.1), between(1, 2))
    flow.end = lambda values: 6.0


def pulse(flow: Flow, variant: int) -> None:
    """A kick of order 1, late and brief, on a free particle or an oscillator."""
    d = width(flow, variant, -4, -1)
    flow.feature = (S - flow.parameter("c", between(1, 7))) / d
    flow.rates = (V, applied(in_turn(PULSES, variant), flow.feature) / d - flow.parameter("k", one_of(0, 1)) * X)


def barrier(flow: Flow, variant: int) -> None:
    """A particle comes from afar, and is turned back or delayed."""
    flow.feature = X / width(flow, variant, -3, 0)
    height = applied(in_turn(PULSES, variant + 3), flow.feature)
    flow.hamiltonian = V ** TWO / TWO + height
    flow.rates = (V, Term("", -height.value.diff(X.value)))
    flow.start(between(-30, -5), one_of(0.8, 1, 1.2, 1.7, 2))
    flow.end = lambda values: -2.15 * values["x"] / values["v"]  # with no row on the steep barrier


def edge_rest(flow: Flow, variant: int) -> None:
    """Rest on the edge of a root: from the start, until a force sets in, or from the time that a tank is empty."""
    a = flow.parameter("a", between(0.5, 1.5))
    drag = a * call("sqrt", X ** TWO + V ** TWO)
    if variant % 4 == 0:
        flow.rates = (V - drag * X, -X - drag * V)
        flow.start(one_of(0), one_of(0))
    elif variant % 4 == 1:
        push = applied(("max(0, u)", "Max(0, u)"), S - flow.parameter("c", between(0, 4)))
        flow.rates = (push - drag * X, -push / TWO - drag * V)
        flow.start(one_of(0), one_of(0))
    else:
        room = X if variant % 4 == 2 else ONE - X ** TWO
        outflow = a * applied(EDGES[0], room)
        flow.rates = (-outflow if variant % 4 == 2 else outflow, ZERO)
        flow.start(between(0, 1), one_of(0))
    flow.comes_to_rest = variant % 4 != 1


def cascade(flow: Flow, variant: int) -> None:
    """One root leaves its edge, and drives the argument of a second off its own. Neither edge need be at 0."""
    level = [1, 0, 30][variant % 3]
    edge, c = flow.parameter("edge", one_of(level)), flow.parameter("c", between(0, 2))
    first, second = (flow.parameter(name, between(0.5, 1.5)) for name in "ab")
    roots = [("sqrt(max(0, u))", "sqrt(Max(0, u))"), ("sign(u)*sqrt(abs(u))", "sign(u)*sqrt(Abs(u))"),
             ("max(0, u)^1.5", "Max(0, u)**1.5"), ("abs(u)^0.75", "Abs(u)**0.75")]
    inflow = applied([roots[0], roots[2]][variant % 2], S - c)
    flow.rates = (first * inflow, second * applied(in_turn(roots, variant // 2), X - edge))
    flow.start(one_of(level), one_of(0))
    flow.end = lambda values: 4.0


def drain(flow: Flow, variant: int) -> None:
    """A root drains its own argument x - edge, which is next to nothing. The flow is made for the solution: the inflow
    is such that the root is d times a shape g. v sums that root, so it shows an error however low x is."""
    level = [0, 0, 1, 0, 30][variant % 5]
    edge, a = flow.parameter("edge", one_of(level)), flow.parameter("a", between(0.5, 1.5))
    d = flow.parameter("d", decades(-4 if level else -12, -1.5))
    root, power = [(EDGES[0], 2), (("cbrt(u)", "u"), 3), (("sign(u)*sqrt(abs(u))", "u"), 2),
                   (("max(0, u)^0.25", "u"), 4)][variant % 4]
    shapes = FEEDS + [("sin(u)", "cos(u)", "1 - cos(u)")] * (power == 3)
    shape = in_turn(shapes, variant + variant // 4)
    g, slope, area = (applied((text, text.replace("max", "Max")), S) for text in shape)
    n = number(str(power))
    outflow = applied(root, X - edge)
    flow.rates = (a * d * g + n * (d * g) ** number(str(power - 1)) * d * slope - a * outflow, outflow / d)
    flow.solution = (edge + (d * g) ** n, area)
    flow.start(one_of(level), one_of(0))
    flow.methods = ["taylor"] * 4 + ["bsimp", "msbdf"]


def edge_end(flow: Flow, variant: int) -> None:
    """The last instant of the run is the edge of a domain."""
    c = flow.parameter("c", one_of(0.25, 0.5, 1, 2, 4))
    flow.rates = (applied(in_turn(EDGES, variant), ONE - S / c) - flow.parameter("k", between(0, 1)) * X, ZERO)
    flow.end = lambda values: values["c"]


def dead_end(flow: Flow, variant: int) -> None:
    """The motion blows up, meets a pole or leaves a domain at the time c, and the run must stop there."""
    c = flow.parameter("c", between(0.5, 4))
    room = ONE - S / c
    ends = [*(applied(edge, room) for edge in EDGES[:4]), call("log", room), ONE / room, ONE / room ** TWO,
            call("atanh", S / c), call("cot", room), X ** TWO / c]
    flow.rates = (ends[3 * variant % len(ends)], ZERO)
    flow.start(one_of(1), one_of(0))
    flow.stop_time = lambda values: values["c"]


def branch_level(flow: Flow, variant: int) -> None:
    """A surface whose level passes branch points. Its crossings come from a fine grid and Brent's method."""
    w, c = flow.parameter("w", between(0.5, 2)), flow.parameter("c", between(0.5, 4))
    height = flow.parameter("h", lambda chance: chance.uniform(0.2, 0.9))
    flow.level = applied(in_turn(BRANCHES, variant + 13), w * (S - c)) - height
    level = sympy.lambdify([each.value for each in (S, w, c, height)], flow.level.value, "math")

    def crossings(values: Values) -> list[float]:
        known = values["w"], values["c"], values["h"]
        grid = numpy.linspace(0, flow.end(values), 4001).tolist()
        changes = numpy.flatnonzero(numpy.diff([level(s, *known) > 0 for s in grid]))
        return [brentq(level, grid[i], grid[i + 1], known, xtol=1e-14) for i in changes]
    flow.crossings = crossings


def timer(flow: Flow, variant: int) -> None:
    """Every row, and the end, ties with a tick."""
    period = flow.parameter("period", one_of(0.001, 0.003, 0.01, 0.07, 0.1, 1 / 3))
    flow.parameter("ticks", one_of(16, 32, 48))
    flow.level = [S - (symbol("n") + ONE) * period, call("sin", Term("pi", sympy.pi) * S / period)][variant % 2]
    flow.end = lambda values: values["ticks"] * values["period"]
    flow.crossings = lambda values: [k * values["period"] for k in range(1, int(values["ticks"]) + 1)]


FAMILIES = [formula, timed_branch, swept_branch, near_kink, overflow, pulse, barrier, edge_rest, edge_end, dead_end,
            branch_level, timer, symplectic, cascade, drain, quotient]
