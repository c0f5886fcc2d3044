"""Evaluates the language's expressions to 200 digits, with Python's parser and no part of hamc.

Where an expression has no value or no derivative, an ArithmeticError is raised.
"""
import ast
import decimal
import functools
import re
from decimal import Decimal
from typing import Any, Callable

import mpmath

from rotations import without_matrix

Point = dict[str, Decimal]
Formula = Callable[[Point], Any]

decimal.getcontext().prec = mpmath.mp.dps = 200
ZERO, ONE = Decimal(0), Decimal(1)
ROUNDING = Decimal("1e-70")  # anything smaller is 0, as sin(pi) is
STEP = Decimal("1e-40")  # of a difference quotient
CLEAR = Decimal("1e-12")  # a difference that is far beyond the error of those


def sign(value: Decimal) -> Decimal:
    return ZERO if abs(value) <= ROUNDING else ONE.copy_sign(value)


def snapped(value: Decimal) -> Decimal:
    return value if sign(value) else ZERO


def divide(above: Decimal, below: Decimal) -> Decimal:
    return above / snapped(below)


def remainder(a: Decimal, b: Decimal) -> Decimal:
    return a - b * (divide(a, b) + ROUNDING).to_integral_value(decimal.ROUND_FLOOR)


def through_mpmath(function: Any) -> Callable[..., Decimal]:
    return functools.lru_cache(4096)(lambda *values: Decimal(str(function(*(mpmath.mpf(str(v)) for v in values)))))


def angle(y: Decimal, x: Decimal) -> Decimal:
    if not sign(x) and not sign(y):
        raise ArithmeticError
    return Decimal(ATAN2(snapped(y), snapped(x)))


def power(base: Decimal, exponent: Decimal, may_be_zero: bool = False) -> Decimal:
    if exponent != exponent.to_integral_value() and sign(base) <= 0:
        if sign(base) or exponent < 0 or not may_be_zero:
            raise ArithmeticError
        return ZERO
    if exponent % 1 == Decimal("0.5"):
        return base.sqrt() ** (2 * exponent)
    return base ** exponent if exponent > 0 else divide(ONE, base ** -exponent)


def logarithm(value: Decimal) -> Decimal:
    if sign(value) <= 0:
        raise ArithmeticError
    return LOG(value)


def arcsine(value: Decimal) -> Decimal:
    return angle(value, snapped(1 - value * value).sqrt())


def elliptic(function: Any) -> Callable[..., Decimal]:
    """Of a parameter m < 1, which comes last. What the others give is left open."""
    def real(*values: Any) -> Any:
        if values[-1] >= 1:
            raise ArithmeticError
        return mpmath.re(function(*values))
    return through_mpmath(real)


def amplitude(u: Any, m: Any) -> Any:
    """Each period of 4 K adds a whole turn."""
    turn = mpmath.atan2(*(mpmath.re(mpmath.ellipfun(name, u, m)) for name in ("sn", "cn")))
    return turn + 2 * mpmath.pi * mpmath.nint(u / (4 * mpmath.ellipk(m)) - turn / (2 * mpmath.pi))


BODY_OF_V = "u^3/3 + u/(1 + u^2)"  # not the one that is judged: a proof is about every function
LOG = through_mpmath(mpmath.log)
ATAN2 = through_mpmath(mpmath.atan2)
FUNCTIONS: dict[str, Callable[..., Decimal]] = {
    "abs": abs, "min": min, "max": max, "sign": sign, "mod": remainder, "atan2": angle,
    "floor": lambda u: Decimal(u - remainder(u, ONE)),
    "sqrt": functools.lru_cache(4096)(Decimal.sqrt),
    "cbrt": through_mpmath(lambda u: mpmath.sign(u) * mpmath.cbrt(abs(u))),
    "log": logarithm, "asin": arcsine, "acos": lambda u: arcsine(ONE) - arcsine(u),
    "ellipk": elliptic(mpmath.ellipk), "ellipf": elliptic(mpmath.ellipf), "am": elliptic(amplitude),
    **{name: elliptic(functools.partial(mpmath.ellipfun, name)) for name in ["sn", "cn", "dn"]},
    "V": lambda u: Decimal(u ** 3 / 3 + u / (1 + u * u)),
    **{name: through_mpmath(getattr(mpmath, name)) for name in ["sin", "cos", "atan", "exp", "tanh"]},
}
OPERATORS: dict[type, str] = {
    ast.Add: "({} + {})", ast.Sub: "({} - {})", ast.Mult: "({} * {})", ast.Div: "divide({}, {})",
    ast.Pow: "power({}, {})", ast.USub: "(-{})", ast.Not: "(not {})", ast.And: "all([{}])", ast.Or: "any([{}])",
    ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!=",
}
PI = Decimal(str(+mpmath.pi))


def names_in(text: str) -> set[str]:
    return set(re.findall(r"[A-Za-z]\w*'?", without_matrix(text)))


def shifted(at: Point, name: str, by: Decimal) -> Point:
    return {**at, name: at[name] + by}


def mean_slope(f: Formula, at: Point, name: str) -> Decimal:
    """On a kink, the mean of the two sides."""
    return Decimal(f(shifted(at, name, STEP)) - f(shifted(at, name, -STEP))) / (2 * STEP)


def slope(f: Formula, at: Point, name: str) -> Decimal:
    here = f(at)
    right, left = f(shifted(at, name, STEP)) - here, here - f(shifted(at, name, -STEP))
    if not right and not left:
        return ZERO
    right, left = right / STEP, left / STEP
    if abs(right - left) > CLEAR ** 2 or abs(right) * CLEAR > 1:
        raise ArithmeticError
    return Decimal(right + left) / 2


class Reader:
    """`operations` are those that take formulas rather than values, such as rate(f). Each gets the point last."""

    def __init__(self, operations: dict[str, Callable[..., Decimal]]) -> None:
        self.operations = operations
        self.scope: dict[str, Any] = {"divide": divide, "power": power, "pi": PI, **FUNCTIONS, **operations}
        self.read = functools.cache(self.compiled)

    def parsed(self, text: str) -> ast.expr:
        text = without_matrix(text)
        for ours, pythons in [("^", "**"), ("if(", "choose("), ("'", "_prime")]:
            text = text.replace(ours, pythons)
        return ast.parse(text, mode="eval").body

    def compiled(self, text: str) -> Formula:
        formula: Formula = eval(self.deferred(self.parsed(text)), self.scope)
        return formula

    def deferred(self, node: ast.expr) -> str:
        return f"lambda at: {self.source(node)}"

    def source(self, node: ast.expr) -> str:
        match node:
            case ast.Constant(value=value):
                self.scope[f"number{value}"] = Decimal(value)
                return f"number{value}"
            case ast.Name(id=name):
                return name if name == "pi" else "at[{!r}]".format(name.replace("_prime", "'"))
            case ast.UnaryOp(op=op, operand=operand):
                return OPERATORS[type(op)].format(self.source(operand))
            case ast.BinOp(left=left, op=ast.Pow(), right=ast.Constant(value=exponent)):
                return f"({self.source(left)} ** {exponent})"
            case ast.BinOp(left=ast.Call(func=ast.Name(id="abs" | "max")) as left, op=ast.Pow(), right=right):
                return f"power({self.source(left)}, {self.source(right)}, may_be_zero=True)"
            case ast.BinOp(left=left, op=op, right=right):
                return OPERATORS[type(op)].format(self.source(left), self.source(right))
            case ast.BoolOp(op=op, values=values):
                return OPERATORS[type(op)].format(", ".join(map(self.source, values)))
            case ast.Compare(left=left, ops=[op], comparators=[right]):
                return f"(sign({self.source(left)} - {self.source(right)}) {OPERATORS[type(op)]} 0)"
            case ast.Set(elts=pair):
                return f"bracket({', '.join(map(self.deferred, pair))}, at)"
            case ast.Call(func=ast.Name(id="choose"), args=arguments):
                return "({1} if {0} else {2})".format(*map(self.source, arguments))
            case ast.Call(func=ast.Name(id=name), args=[argument]) if name in self.operations:
                return f"{name}({self.deferred(argument)}, at)"
            case ast.Call(func=ast.Name(id=name), args=arguments):
                return f"{name}({', '.join(map(self.source, arguments))})"
        raise SyntaxError(ast.unparse(node))
