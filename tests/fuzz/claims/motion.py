"""What a sample does at one point, from the textbook formulas and difference quotients."""
import functools
from decimal import Decimal
from typing import Callable

from formula import CLEAR, STEP, Formula, Point, Reader, mean_slope, names_in, shifted, sign, slope
from rotations import AXES, NORM, turned
from sample import Sample, Surface

Row = list[Decimal]
Slope = Callable[[Formula, Point, str], Decimal]
INSTANT = Decimal("1e-20")


def eliminated(rows: list[Row]) -> list[Row]:
    """The rows of the reduced echelon form that are not 0."""
    done: list[Row] = []
    for column in range(len(rows[0])):
        best = max(rows, key=lambda row: abs(row[column]), default=None)
        if best is None or abs(best[column]) < CLEAR ** 4:
            continue
        pivot = [entry / best[column] for entry in best]
        done, rows = ([[entry - row[column] * other for entry, other in zip(row, pivot)]
                       for row in part if row is not best] for part in (done, rows))
        done.append(pivot)
    return done


def extrapolated_slope(f: Formula, at: Point, name: str) -> Decimal:
    """Where the second derivative jumps, a quotient errs by about STEP, which would give 0 a sign."""
    wider = Decimal(f(shifted(at, name, 2 * STEP)) - f(shifted(at, name, -2 * STEP))) / (4 * STEP)
    return 2 * slope(f, at, name) - wider


class Motion:
    def __init__(self, sample: Sample) -> None:
        self.sample = sample
        self.struck: Surface | None = None  # the surface that after() is about
        self.flows: dict[tuple[object, ...], Point] = {}
        self.reader = Reader({"rate": self.rate, "bracket": self.bracket, "after": self.after})
        self.read = self.reader.read
        self.turns = [turned(sample.attitude, axis) for axis in AXES]

    def allows(self, at: Point) -> bool:
        walls = [each for each in self.sample.surfaces if each.is_wall and not each.guard]
        conditions = self.sample.assumptions + [f"{each.level} >= 0" for each in walls]
        conditions += ["n == 0 or n == 1 or n == 2"] * self.sample.has_named_modes
        return all(self.read(each)(at) for each in conditions) and self.meets_constraints(at)

    def is_constrained(self, at: Point) -> bool:
        sample = self.sample
        return bool((sample.constraint or sample.holonomic) and self.read(sample.condition or "0 == 0")(at))

    def meets_constraints(self, at: Point) -> bool:
        return not sign(self.read(self.sample.holonomic or "0")(at)) and not sign(self.residual(at))

    def residual(self, at: Point) -> Decimal:
        """Of the constraint on the velocities."""
        if self.sample.holonomic:
            return along(self.read(self.sample.holonomic), at, self.coasting(at), mean_slope)
        return Decimal(self.read(self.sample.residual or "0")(at))

    def directions(self, at: Point) -> list[Point]:
        """Form 3: for each velocity, the rate of the configuration that a unit of it gives."""
        if not self.sample.attitude:
            return [{q: Decimal(1)} for q in self.sample.coordinates]
        return [{q: self.read(text)(at) / 2 for q, text in each.items()} for each in self.turns]

    def coasting(self, at: Point) -> Point:
        field = {"t": Decimal(1), **dict.fromkeys(self.sample.coordinates, Decimal(0))}
        for v, direction in zip(self.sample.momenta, self.directions(at)):
            field = advanced(field, direction, at[v])
        return field

    def gyroscopic(self, at: Point) -> Row:
        """The term of Euler's equations: the momentum times the angular velocity, or the reverse in space."""
        velocities = self.sample.momenta
        if not self.sample.attitude:
            return [Decimal(0)] * len(velocities)
        u, v = [self.momentum(each)(at) for each in velocities], [at[each] for each in velocities]
        way = 1 if self.sample.attitude == "body" else -1
        return [way * (u[i - 2] * v[i - 1] - u[i - 1] * v[i - 2]) for i in range(3)]

    def applied(self, at: Point) -> Row:
        """The `force` statements, by momentum or velocity."""
        targets = self.sample.momenta if self.sample.attitude else self.sample.coordinates
        return [self.read(self.sample.forces.get(each, "0"))(at) for each in targets]

    def gradient(self, f: Formula, at: Point, by: Slope = slope) -> Point:
        return {name: by(f, at, name) for name in self.sample.state}

    def field_of(self, f: Formula, at: Point, by: Slope = slope) -> Point:
        """{x, f} for each variable x."""
        if self.sample.form == "lagrangian":
            return self.symplectic_field(f, at)
        sample, gradient = self.sample, self.gradient(f, at, by)
        field = dict.fromkeys(sample.state, Decimal(0))
        for (q, p), text in (sample.bracket or dict.fromkeys(zip(sample.coordinates, sample.momenta), "1")).items():
            field[q] += self.read(text)(at) * gradient[p]
            field[p] -= self.read(text)(at) * gradient[q]
        return field

    def action_form(self, name: str, at: Point) -> Decimal:
        """Form 3: the coefficient of d(name) in p dq. The directions are orthogonal, so each is its own dual."""
        return sum((self.momentum(v)(at) * each[name] / sum(entry * entry for entry in each.values())
                    for v, each in zip(self.sample.momenta, self.directions(at)) if name in each), Decimal(0))

    def symplectic_field(self, f: Formula, at: Point) -> Point:
        """The X along the constraints with omega(X, .) = df there, where omega = -d(p dq)."""
        sample = self.sample
        self.flow(at)  # which has no value on a kink of L
        ties = [self.read(NORM)] * bool(sample.attitude)
        ties += [self.read(sample.holonomic), self.residual] if sample.holonomic else []
        normals = [self.gradient(each, at) for each in ties]
        slopes = {name: self.gradient(functools.partial(self.action_form, name), at) for name in sample.state}
        rows = [[slopes[a][b] - slopes[b][a] for a in sample.state] + [each[b] for each in normals] + [right]
                for b, right in self.gradient(f, at).items()]
        rows += [[*each.values(), *[Decimal(0)] * (len(ties) + 1)] for each in normals]
        solved = eliminated(rows)
        if len(solved) < len(rows) or abs(solved[-1][-2]) < CLEAR:
            raise ArithmeticError
        return {name: row[-1] for name, row in zip(sample.state, solved)}

    def bracket(self, f: Formula, g: Formula, at: Point) -> Decimal:
        return along(f, at, self.field_of(g, at))

    def response(self, at: Point, forces: Row, drift: Decimal) -> Point:
        """Form 3: the change of the velocities under these forces and the constraint's reaction."""
        velocities = self.sample.momenta
        rows = [[mean_slope(self.momentum(v), at, w) for w in velocities] for v in velocities]
        if self.is_constrained(at):
            normal = [mean_slope(self.residual, at, v) for v in velocities]
            rows = [row + [entry] for row, entry in zip(rows, normal)] + [normal + [Decimal(0)]]
        solved = eliminated([row + [right] for row, right in zip(rows, forces + [-drift])])
        if len(solved) < len(rows) or abs(solved[-1][-2]) < CLEAR:
            raise ArithmeticError
        return {v: row[-1] for v, row in zip(velocities, solved)}

    def momentum(self, velocity: str) -> Formula:
        return functools.partial(mean_slope, self.read(self.sample.generator), name=velocity)

    def flow(self, at: Point, by: Slope = slope) -> Point:
        key = (by, *at.values())
        if key not in self.flows:
            self.flows[key] = self.mixed_flow(at, by) if self.is_on_switch(at) else self.derived_flow(at, by)
        return self.flows[key]

    def is_on_switch(self, at: Point) -> bool:
        return not sign(self.read(self.sample.switch or "1")(at))

    def mixed_flow(self, at: Point, by: Slope) -> Point:
        """Filippov's. A motion that does not slide spends no time on the switch, so it has no flow there."""
        name = self.sample.momenta[0]
        below, above = (self.derived_flow(shifted(at, name, side * INSTANT), by) for side in (-1, 1))
        if min(below[name], -above[name]) < CLEAR:
            raise ArithmeticError
        share = below[name] / (below[name] - above[name])
        return {each: below[each] + share * (above[each] - below[each]) for each in below} | {name: Decimal(0)}

    def sliding_rate(self, f: Formula, at: Point) -> Decimal:
        """From both ends of a short path, so that f may have a kink along the switch."""
        flow = self.flow(at)
        earlier, later = ((f(advanced(at, flow, each)) - f(at)) / each for each in (-STEP, STEP))
        if abs(later - earlier) > CLEAR:
            raise ArithmeticError
        return Decimal(later)

    def derived_flow(self, at: Point, by: Slope) -> Point:
        sample = self.sample
        if sample.form == "field":
            return {"t": Decimal(1), **{name: self.read(rate)(at) for name, rate in sample.flow.items()}}
        generator = self.read(sample.generator)
        if sample.form != "lagrangian":
            forces = dict(zip(sample.momenta, self.applied(at)))
            return {"t": Decimal(1), **advanced(self.field_of(generator, at, by), forces, Decimal(1))}
        coasting = self.coasting(at)
        parts = zip(sample.momenta, self.directions(at), self.applied(at), self.gyroscopic(at))
        loads = [along(generator, at, direction, by) - along(self.momentum(v), at, coasting, by) + force + gyroscopic
                 for v, direction, force, gyroscopic in parts]
        return coasting | self.response(at, loads, along(self.residual, at, coasting, by))

    def rate(self, f: Formula, at: Point) -> Decimal:
        return along(f, at, self.flow(at))

    def reads_one_variable(self, surface: Surface) -> bool:
        return len(names_in(surface.level) & {*self.sample.state, "t"}) == 1

    def rebound(self, wall: Surface, at: Point) -> Point:
        """Newton's law. The gap's rate is affine in the impulse, so one trial impulse gives the right one."""
        sample, gap = self.sample, self.read(wall.level)
        has_no_corners = self.reads_one_variable(wall)
        by = mean_slope if has_no_corners else extrapolated_slope
        normal = {name: by(gap, at, name) for name in [*sample.coordinates, "t"]}
        if has_no_corners:  # only the side matters then, and the slope of x^3 is all but 0
            normal = {name: entry / abs(entry) if entry else entry for name, entry in normal.items()}
        push = [normal[q] for q in sample.coordinates]
        is_lagrangian = sample.form == "lagrangian"
        kick = self.response(at, push, Decimal(0)) if is_lagrangian else dict(zip(sample.momenta, push))
        if sample.form == "poisson":
            kick = self.field_of(lambda near: -sum(normal[q] * near[q] for q in sample.coordinates), at)
        before, trial = (sum((normal[name] * self.flow(each, mean_slope)[name] for name in normal), Decimal(0))
                         for each in (at, advanced(at, kick, Decimal(1))))
        if abs(trial - before) < CLEAR:
            raise ArithmeticError
        return advanced(at, kick, (1 + self.read(wall.restitution)(at)) * before / (before - trial))

    def image(self, surface: Surface, at: Point) -> Point:
        if surface.restitution:
            return self.rebound(surface, at)
        at = at | {name: self.read(text)(at) for name, text in surface.images.items()}
        if not surface.is_plastic:
            return at
        no_force = [Decimal(0)] * len(self.sample.momenta)
        return advanced(at, self.response(at, no_force, self.read(self.sample.residual)(at)), Decimal(1))

    def after(self, f: Formula, at: Point) -> Decimal:
        assert self.struck
        return Decimal(f(self.image(self.struck, at)))

    def lies_on(self, surface: Surface, at: Point) -> bool:
        return not any(sign(self.read(each)(at)) for each in [surface.level, surface.given or "0"])

    def just_before(self, surface: Surface, at: Point) -> Point | None:
        """The state an instant earlier, with the direction of the crossing. None if the surface is not crossed."""
        flow = self.flow(at, mean_slope)
        earlier, later = advanced(at, flow, -INSTANT), advanced(at, flow, INSTANT)
        source, target = (self.read(surface.level)(each) for each in (earlier, later))
        # A straight step along a tangent says nothing about the side to which the motion bends.
        is_tangent = abs(source) < INSTANT * CLEAR and not self.reads_one_variable(surface)
        if sign(source) * sign(target) >= 0 or is_tangent:
            return None
        return earlier | {"rising": Decimal(target > 0), "falling": Decimal(target < 0)}

    def guard_holds(self, surface: Surface, at: Point, earlier: Point) -> bool:
        """A clock and a wall read their guards at the point itself."""
        guard = self.read(surface.guard or "1")
        if surface.is_clock:
            return bool(at["t"] >= 0 and guard(at))
        return bool(earlier["falling"] and guard(at) if surface.is_wall else guard(earlier))


def reading(condition: Formula, at: Point) -> bool | None:
    try:
        return bool(condition(at))
    except ArithmeticError:
        return None


def along(f: Formula, at: Point, field: Point, by: Slope = slope) -> Decimal:
    slopes = {name: by(f, at, name) for name in field}
    total = sum((slopes[name] * speed for name, speed in field.items()), Decimal(0))
    if by is slope and abs(total) > CLEAR and not is_differentiable(f, at, slopes):
        raise ArithmeticError
    return total


def is_differentiable(f: Formula, at: Point, slopes: Point) -> bool:
    """Partial derivatives do not show that: y*sign(x)^2 has both at the origin. So a slanted step is tried too."""
    slant = {name: 1 + Decimal(i) / 7 for i, name in enumerate(slopes)}
    expected = sum(slopes[name] * slant[name] for name in slopes)
    return bool(abs((f(advanced(at, slant, STEP)) - f(at)) / STEP - expected) < CLEAR)


def advanced(at: Point, field: Point, time: Decimal) -> Point:
    for name, speed in field.items():
        at = shifted(at, name, time * speed)
    return at
