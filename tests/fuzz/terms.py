"""Random expressions, each built twice: as text in the language, and as a SymPy expression.

The text has only the parentheses that the documented precedence needs, and varies its signs as pasted text
does. Arguments are squeezed into each function's domain, so that every term has a value everywhere.
"""
# SymPy has no type annotations.
# mypy: allow-untyped-calls
import random
from dataclasses import dataclass, field, replace
from typing import Any, Callable

import sympy

SUM, PRODUCT, SIGNED, POWER, ATOM = range(5)
ENTIRE = ["sin", "cos", "atan", "tanh", "asinh"]
OF_SMALL = ["exp", "tan", "sinh", "cosh", "asin", "acos", "atanh", "sec"]
OF_LARGE = ["sqrt", "log", "cbrt", "acosh", "cot", "csc"]
ALIASES = {"log": "ln", "atan": "arctan", "asin": "arcsin", "acos": "arccos"}
# SymPy's lambdify loses parentheses around its own cot, sec and csc: it makes -1/tan(-u)**2 of cot(u)**2.
QUOTIENTS: dict[str, Callable[[Any], Any]] = {
    "cot": lambda u: sympy.cos(u) / sympy.sin(u), "sec": lambda u: 1 / sympy.cos(u), "csc": lambda u: 1 / sympy.sin(u)}


@dataclass(frozen=True)
class Term:
    text: str
    value: Any
    binding: int = ATOM

    def within(self, binding: int) -> str:
        return self.text if self.binding >= binding else f"({self.text})"

    def __add__(self, other: "Term") -> "Term":
        return Term(f"{self.within(SUM)} + {other.within(PRODUCT)}", self.value + other.value, SUM)

    def __sub__(self, other: "Term") -> "Term":
        return Term(f"{self.within(SUM)} - {other.within(PRODUCT)}", self.value - other.value, SUM)

    def __mul__(self, other: "Term") -> "Term":
        return Term(f"{self.within(PRODUCT)}*{other.within(SIGNED)}", self.value * other.value, PRODUCT)

    def __truediv__(self, other: "Term") -> "Term":
        return Term(f"{self.within(PRODUCT)}/{other.within(SIGNED)}", self.value / other.value, PRODUCT)

    def __pow__(self, other: "Term") -> "Term":
        return Term(f"{self.within(ATOM)}^{other.within(SIGNED)}", self.value ** other.value, POWER)

    def __neg__(self) -> "Term":
        return Term(f"-{self.within(SIGNED)}", -self.value, SIGNED)


def number(text: str) -> Term:
    return Term(text, sympy.Rational(text), PRODUCT if "/" in text else SIGNED if "-" == text[0] else ATOM)


def symbol(name: str) -> Term:
    return Term(name, sympy.Symbol(name, real=True))


def call(name: str, argument: Term) -> Term:
    return Term(f"{name}({argument.text})", (QUOTIENTS.get(name) or getattr(sympy, name))(argument.value))


ONE, TWO = number("1"), number("2")


@dataclass(frozen=True)
class Grammar:
    """What an expression may be made of."""
    chance: random.Random
    variables: list[Term]
    constants: list[Term] = field(default_factory=list)
    macros: list[Callable[[Term], Term]] = field(default_factory=list)
    may_kink: bool = False
    may_differentiate: bool = True  # by the variables, which the arguments of a `let` do not allow

    def leaf(self) -> Term:
        if self.variables and self.chance.random() < 0.7:
            return self.chance.choice(self.variables)
        literal = number(self.chance.choice(["1", "2", "3", "0.5", ".25", "1.5e-1", "2/3", "7/5"]))
        return self.chance.choice([literal, Term("pi", sympy.pi), *self.constants])

    def term(self, depth: int) -> Term:
        if depth <= 0:
            return self.leaf()
        rules = [self.arithmetic] * 6 + [self.power, self.function] * 2 + [self.special, self.series, self.macro]
        return self.chance.choice(rules + [self.kink] * self.may_kink)(depth - 1)

    def small(self, depth: int) -> Term:
        return call("sin", self.term(depth)) / TWO

    def large(self, depth: int) -> Term:
        """Between 1.5 and 2.5."""
        return TWO + self.small(depth)

    def arithmetic(self, depth: int) -> Term:
        a, b = self.term(depth), self.term(self.chance.randint(0, depth))
        return self.chance.choice([a + b, a - b, a * b, b * a, -a + b, a / self.large(depth - 1)])

    def power(self, depth: int) -> Term:
        if self.chance.random() < 0.5:
            return self.term(depth) ** number(self.chance.choice("0223"))
        exponent = number(self.chance.choice(["-1", "-2", "1/2", "-3/2", "0.3"]))
        return self.large(depth) ** self.chance.choice([exponent, self.small(0), -ONE ** TWO])

    def function(self, depth: int) -> Term:
        name = self.chance.choice(ENTIRE * 2 + OF_SMALL + OF_LARGE)
        argument = self.term if name in ENTIRE else self.small if name in OF_SMALL else self.large
        result = call(name, argument(depth))
        return replace(result, text=self.chance.choice([name, ALIASES.get(name, name)]) + result.text[len(name):])

    def special(self, depth: int) -> Term:
        a, b = replace(self, may_kink=False).term(depth), self.large(depth - 1)
        if self.may_differentiate and self.variables and self.chance.random() < 0.5:
            by = self.chance.choice(self.variables)
            return Term(f"diff({a.text}, {by.text})", a.value.diff(by.value))
        if self.constants and self.chance.random() < 0.5:
            c = self.chance.choice(self.constants)
            return Term(f"if(0 < {c.text} <= 1.01, {a.text}, {b.text})",
                        sympy.Piecewise((a.value, (c.value > 0) & (c.value <= 1.01)), (b.value, True)))
        return Term(f"atan2({a.text}, {b.text})", sympy.atan(a.value / b.value))

    def series(self, depth: int) -> Term:
        index, last = symbol(f"j{depth}"), self.chance.randint(0, 3)
        body = call("cos", index * self.term(depth))
        word, combine = self.chance.choice([("sum", sympy.Add), ("prod", sympy.Mul)])
        return Term(f"{word}({index.text} in 1..{last}, {body.text})",
                    combine(*(body.value.subs(index.value, i) for i in range(1, last + 1))))

    def macro(self, depth: int) -> Term:
        return self.chance.choice(self.macros)(self.term(depth)) if self.macros else self.term(depth)

    def kink(self, depth: int) -> Term:
        a, b = self.term(depth), self.term(depth)
        gap = sympy.Abs(a.value - b.value, evaluate=False)
        return self.chance.choice([Term(f"abs({(a - b).text})", gap),
                                   Term(f"min({a.text}, {b.text})", (a.value + b.value - gap) / 2),
                                   Term(f"max({a.text}, {b.text})", (a.value + b.value + gap) / 2)])


def as_pasted(text: str, chance: random.Random) -> str:
    """The same model, in other spellings."""
    spellings = [("*", "·"), (" - ", " −\u00a0"), ("^", "**"), ("theta", "θ"), ("pi", "π"), ("'", "′"),
                 ("->", "→"), ("<=", "≤"), (" + ", "\n    + "), (", ", ", # and\n    "), ("\n", "\r\n")]
    for plain, other in spellings:
        if chance.random() < 0.2:
            text = text.replace(plain, other)
    return text
