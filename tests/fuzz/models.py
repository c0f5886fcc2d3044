"""Random models of all four forms, each with its equations of motion derived here, from the textbook formulas."""
# SymPy has no type annotations.
# mypy: allow-untyped-calls
import random
from dataclasses import dataclass, field, replace
from typing import Any

import sympy

from terms import ONE, TWO, Grammar, Term, as_pasted, call, number, symbol

TIME = symbol("t")
KICK_TIME = 0.125
AWKWARD_NAMES = ["x", "theta", "int", "E", "I", "gamma", "lambda", "y0", "state", "wall", "stop", "sum", "rate"]


@dataclass
class Model:
    """The rates are the first entries of z, where matrix * z = right. At KICK_TIME the state becomes `kicked`."""
    text: str = ""
    state: list[Term] = field(default_factory=list)
    start: list[Any] = field(default_factory=list)
    parameters: dict[Any, Any] = field(default_factory=dict)
    matrix: Any = None
    right: list[Any] = field(default_factory=list)
    kicked: list[Any] = field(default_factory=list)
    output: Any = None
    is_constrained: bool = False


class Writer:
    def __init__(self, seed: int) -> None:
        self.chance = random.Random(seed)
        self.model = Model()
        self.lines = ["model sample"]
        self.grammar = Grammar(self.chance, [])
        self.depth = self.chance.randint(1, 3)
        self.solved: dict[Any, Any] = {}  # velocities that the start leaves to a constraint

    def term(self, variables: list[Term], may_kink: bool = False) -> Term:
        return replace(self.grammar, variables=variables, may_kink=may_kink).term(self.depth)

    def declare_values(self) -> None:
        value = sympy.Rational(self.chance.randint(1, 8), 4)
        self.lines += [f"const c = {value}", "param a = c, b = 2 - a/3"]
        a, b, u = symbol("a"), symbol("b"), symbol("u")
        self.model.parameters = {a.value: value, b.value: 2 - value / 3}
        self.grammar = replace(self.grammar, constants=[a, b, Term("c", value)])
        keyword, order = self.chance.choice(["let", "function"]), self.chance.randint(0, 2)
        body = replace(self.grammar, variables=[u], may_differentiate=keyword == "function").term(2)
        self.lines.append(f"{keyword} V(u) = {body.text}")
        name, derivative = "V" + "'" * order, body.value.diff(u.value, order)
        self.grammar.macros.append(lambda at: Term(f"{name}({at.text})", derivative.subs(u.value, at.value)))

    def declare(self, keyword: str, count: int, array: str) -> list[Term]:
        if keyword == "momenta" or self.chance.random() < 0.5:
            self.lines.append(f"{keyword} {array}[1..{count}]")
            names = [f"{array}[{i + 1}]" for i in range(count)]
        else:
            names = self.chance.sample(AWKWARD_NAMES, count)
            self.lines.append(f"{keyword} {', '.join(names)}")
        self.model.state += map(symbol, names)
        return self.model.state[-count:]

    def with_time(self, variables: list[Term]) -> list[Term]:
        return variables + [TIME] * (self.chance.random() < 0.3)

    def force(self, on: Term) -> Any:
        if self.chance.random() < 0.6:
            return 0
        force = self.term(self.with_time(self.model.state), may_kink=True)
        self.lines.append(f"force {on.text}: {force.text}")
        return force.value

    def hamiltonian(self) -> Any:
        variables = self.with_time(self.model.state)
        energy = self.term(variables) + self.term(variables) * self.chance.choice(variables)
        self.lines.append(f"hamiltonian H = {energy.text}")
        return energy.value

    def vector_field(self) -> None:
        for variable in self.declare("state", self.chance.randint(1, 4), "z"):
            rate = self.term(self.with_time(self.model.state), may_kink=True)
            self.lines.append(f"flow {variable.text}' = {rate.text}")
            self.model.right.append(rate.value)

    def canonical(self) -> None:
        count = self.chance.randint(1, 3)
        q, p = self.declare("coords", count, "q"), self.declare("momenta", count, "p")
        energy = self.hamiltonian()
        self.model.right = [energy.diff(each.value) for each in p]
        self.model.right += [self.force(each) - energy.diff(each.value) for each in q]

    def poisson(self) -> None:
        """A Nambu bracket, {x, y} = dC/dz and so on, is Poisson for every C."""
        x = self.declare("state", 3, "m")
        casimir = self.term(x) + x[0] * x[1] + x[2]
        self.lines.append(f"let C = {casimir.text}")
        self.lines += [f"bracket {{{x[i - 2].text}, {x[i - 1].text}}} = diff(C, {x[i].text})" for i in range(3)]
        gradients = [sympy.Matrix([f.diff(each.value) for each in x]) for f in (self.hamiltonian(), casimir.value)]
        self.model.right = list(gradients[0].cross(gradients[1]))
        self.lines.append("integral casimir = C")

    def lagrangian(self) -> None:
        q = self.declare("coords", self.chance.randint(1, 3), "q")
        v = [symbol(each.text + "'") for each in q]
        self.model.state += v

        def drift(f: Any) -> Any:
            return f.diff(TIME.value) + sum(f.diff(a.value) * b.value for a, b in zip(q, v))

        position = self.term(self.with_time(q))
        lagrangian = Term(f"({position.text})'", drift(position.value)) ** TWO / TWO - self.term(self.with_time(q))
        for each in v:
            lagrangian += (TWO + call("sin", self.term(q))) * each ** TWO / TWO
        self.lines.append(f"lagrangian L = {lagrangian.text}")
        momenta: Any = sympy.Matrix([lagrangian.value.diff(each.value) for each in v])
        mass = momenta.jacobian([each.value for each in v])
        forces = [self.force(a) + lagrangian.value.diff(a.value) - drift(p) for a, p in zip(q, momenta)]
        if len(q) > 1 and self.chance.random() < 0.4:
            residual = self.constraint(q, v)
            row = sympy.Matrix([residual]).jacobian([each.value for each in v])
            mass = mass.row_join(row.T).col_join(row.row_join(sympy.zeros(1)))
            forces.append(-drift(residual))
        self.model.matrix = sympy.diag(sympy.eye(len(q)), mass)
        self.model.right = [each.value for each in v] + forces

    def constraint(self, q: list[Term], v: list[Term]) -> Any:
        speed = self.term(q) * v[1] + self.term(self.with_time(q))
        self.lines.append(f"constraint {v[0].text} = {speed.text}")
        self.solved[v[0].value] = speed.value
        self.model.is_constrained = True
        return v[0].value - speed.value

    def kick(self) -> None:
        state = self.model.state
        moved = [] if self.model.is_constrained else self.chance.sample(state, min(2, len(state)))
        images = {each: call("sin", self.term(state + [TIME], may_kink=True)) + ONE / number("7") for each in moved}
        entries = ", ".join(f"{each.text} -> {image.text}" for each, image in images.items())
        self.lines.append(f"surface kick: t = {KICK_TIME} {{ {entries} }}")
        self.model.kicked = [images.get(each, each).value for each in state]

    def finish(self) -> Model:
        model = self.model
        output = self.term(model.state + [TIME], may_kink=True)
        start = {each.value: sympy.Rational(self.chance.randint(-1000, 1000), 1009) for each in model.state}
        given = [f"{each.text} = {start[each.value]}" for each in model.state if each.value not in self.solved]
        self.lines += [f"output w = {output.text}", f"init {', '.join(given)}", ""]
        model.start = [self.solved.get(each.value, each.value).subs(start).subs(model.parameters).subs(TIME.value, 0)
                       for each in model.state]
        model.output = output.value
        model.matrix = model.matrix or sympy.eye(len(model.state))
        model.text = as_pasted("\n".join(self.lines), self.chance)
        return model


def random_model(seed: int) -> Model:
    writer = Writer(seed)
    writer.declare_values()
    writer.chance.choice([writer.vector_field, writer.canonical, writer.poisson, writer.lagrangian])()
    writer.kick()
    return writer.finish()
