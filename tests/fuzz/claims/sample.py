"""A small model with claims, as the texts of its parts."""
from dataclasses import dataclass, field

from formula import Point

PARAMETERS = ["a", "b", "e"]


@dataclass
class Surface:
    name: str
    level: str
    is_wall: bool = False
    guard: str = ""
    given: str = ""  # an expression that is 0
    restitution: str = ""
    images: dict[str, str] = field(default_factory=dict)
    is_plastic: bool = False
    is_clock: bool = False  # it ticks at t = 0, 1, ..., where its level is 0

    def text(self) -> str:
        words = [f"wall {self.name}: {self.level} >= 0" if self.is_wall else f"surface {self.name}: {self.level} = 0"]
        words = [f"clock {self.name}: every 1"] if self.is_clock else words
        words += [f"when {self.guard}"] * bool(self.guard) + [f"given {self.given} = 0"] * bool(self.given)
        entries = ", ".join(f"{name} -> {image}" for name, image in self.images.items())
        entries += ", plastic" * self.is_plastic
        return " ".join(words + [f"restitution {self.restitution}" if self.restitution else f"{{ {entries} }}"])


@dataclass
class Claim:
    kind: str  # a keyword of the language, "identity", "inequality" or "jacobi"
    terms: list[str]
    is_true: bool  # by construction; if not, nothing is known
    when: str = ""
    on: str = ""
    orbit: dict[str, str] = field(default_factory=dict)  # of a symmetry: the state after its flow has run for s
    relation: str = "=="  # between the two terms of an identity or an inequality
    failure: Point | None = None  # a start from which it fails, by a closed form of the motion

    def text(self, number: int) -> str:
        if self.kind == "integral":
            return f"integral f{number} = {self.terms[0]}"
        if self.kind == "symmetry":
            return f"symmetry Y{number}: {', '.join(self.terms)}"
        items = [f"{each} == 0" for each in self.terms] if self.kind == "invariant" else self.terms
        is_comparison = self.kind in ("identity", "inequality")
        body = f" {self.relation} ".join(items) if is_comparison else f"{self.kind} {', '.join(items)}"
        return f"assert {body}" + f" on {self.on}" * bool(self.on) + f" when {self.when}" * bool(self.when)


@dataclass
class Sample:
    form: str  # "canonical", "poisson", "lagrangian" or "field"
    coordinates: list[str]
    momenta: list[str]  # or velocities
    generator: str = ""  # H or L
    flow: dict[str, str] = field(default_factory=dict)
    bracket: dict[tuple[str, str], str] = field(default_factory=dict)
    constraint: str = ""  # an expression in the velocities that is 0, and holds z'
    condition: str = ""  # under which that one holds
    has_named_modes: bool = False  # n is 0, 1 or 2
    has_record: bool = False  # V is one, which proofs take for any function too
    named_rate: str = ""  # such as "rate(x)": the claims read it through a `let` that the flow has read first
    holonomic: str = ""  # or one in the coordinates, which holds z
    attitude: str = ""  # "body" or "spatial"; the coordinates are then its quaternion
    forces: dict[str, str] = field(default_factory=dict)
    switch: str = ""  # along which the motion may slide; it grows with the first momentum
    body_of_v: str = "u^2"
    more_parameters: list[str] = field(default_factory=list)
    points: list[Point] = field(default_factory=list)  # if any, the oracle tries these instead of random ones
    assumptions: list[str] = field(default_factory=list)
    surfaces: list[Surface] = field(default_factory=list)
    claims: list[Claim] = field(default_factory=list)

    @property
    def state(self) -> list[str]:
        return self.coordinates + self.momenta

    @property
    def residual(self) -> str:
        """What the constraint makes 0, in the mode at hand."""
        return f"if({self.condition}, {self.constraint}, 0)" if self.condition else self.constraint

    def dynamics(self) -> list[str]:
        coords, state = f"coords {', '.join(self.coordinates)}", f"state {', '.join(self.state)}"
        if self.form == "field":
            flows = [f"flow {name}' = {rate}" for name, rate in self.flow.items()]
            if self.named_rate:
                flows[-1:] = [f"let named = {self.named_rate}", f"{flows[-1]} + 0*named"]
            return [state, *flows]
        if self.form == "lagrangian":
            variables = f"attitude R {self.attitude} {', '.join(self.momenta)}" if self.attitude else coords
            when = f" when {self.condition}" * bool(self.condition)
            constraints = [f"constraint {each} = 0{when}" for each in (self.constraint, self.holonomic) if each]
            return [variables, f"lagrangian L = {self.generator}", *constraints]
        energy = f"hamiltonian H = {self.generator}"
        if self.form == "canonical":
            return [coords, f"momenta {', '.join(self.momenta)}", energy]
        return [state, *(f"bracket {{{f}, {g}}} = {value}" for (f, g), value in self.bracket.items()), energy]

    def lines(self) -> list[tuple[str, Claim | None]]:
        """Each line of the model, with the claim that it makes."""
        head = ["param a = 1, b = 2, e = 1/2" + "".join(f", {each} = 1" for each in self.more_parameters),
                "data V = [[0, 0], [1, 1], [2, 4]]" if self.has_record else f"function V(u) = {self.body_of_v}",
                "discrete n in {first, second, third}" if self.has_named_modes else "discrete n = 1", *self.dynamics()]
        head += [f"force {name}: {force}" for name, force in self.forces.items() if force != "0"]
        head += [f"assume {each}" for each in self.assumptions] + [each.text() for each in self.surfaces]
        lines: list[tuple[str, Claim | None]] = [(text, None) for text in head]
        for number, claim in enumerate(self.claims):
            if claim.kind == "jacobi":
                first = next(i for i, text in enumerate(head) if text.startswith("bracket"))
                lines[first] = (head[first], claim)
            else:
                text = claim.text(number)
                lines.append((text.replace(self.named_rate, "named") if self.named_rate else text, claim))
        return lines

    def text(self) -> str:
        return "".join(f"{text}\n" for text, _ in self.lines())
