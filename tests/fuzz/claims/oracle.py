"""Searches for a point at which a claim fails, by the definitions of docs/language.md.

The points lie on the grid from which the samples take their constants, so they hit kinks and edges exactly.
Finding none shows nothing.
"""
import contextlib
import functools
import itertools
import random
import re
from decimal import Decimal
from typing import Callable, Iterable

from formula import CLEAR, PI, ROUNDING, Formula, Point, mean_slope, names_in, shifted, sign
from motion import INSTANT, Motion, advanced, eliminated, reading
from rotations import NORM, QUATERNION
from sample import PARAMETERS, Claim, Sample, Surface

GRID = [Decimal(each) for each in "-3 -2 -1 -1 -0.5 0 0 0.5 1 1 2 3".split()]
POINTS, ATTEMPTS, NEWTON_STEPS, PATH_STEPS = 32, 300, 12, 4


def first(points: Iterable[Point], test: Callable[[Point], object]) -> Point | None:
    for at in points:
        with contextlib.suppress(ArithmeticError):
            if test(at):
                return at
    return None


def differ(these: Point, those: Point) -> bool:
    return any(abs(these[name] - those[name]) > CLEAR for name in these)


def normalized(row: list[Decimal]) -> list[Decimal]:
    """The gradient of exp(-150 + x) is tiny, but far above the rounding of a difference quotient."""
    size = max(abs(each) for each in row)
    return [each / size for each in row] if size > ROUNDING ** 2 else row


class Oracle:
    def __init__(self, sample: Sample, chance: random.Random) -> None:
        self.sample, self.chance, self.motion = sample, chance, Motion(sample)
        self.read = self.motion.read
        self.inside = sample.points or self.collect(None)
        self.impacts = {each.name: self.collect(each) for each in sample.surfaces}

    # ---- Points ----

    def solved(self, text: str, at: Point, names: Iterable[str], guesses: Iterable[Decimal] = ()) -> Point:
        """The point, with one of these variables moved to where the expression is 0."""
        return self.zero_of(self.read(text or "0"), at, sorted(names_in(text) & set(names)), guesses)

    def zero_of(self, f: Formula, at: Point, movable: list[str], guesses: Iterable[Decimal] = ()) -> Point:
        if not sign(f(at)):
            return at
        if not movable:
            raise ArithmeticError
        name = self.chance.choice(movable)
        guessed = first(({**at, name: each} for each in guesses), lambda near: not f(near))
        at = guessed or at
        for _ in range(NEWTON_STEPS):
            if abs(f(at)) < ROUNDING ** 2:
                return at
            at = shifted(at, name, -f(at) / mean_slope(f, at, name))
            if abs(at[name]) > 4 * PI:
                break
        raise ArithmeticError

    def settled(self, surface: Surface | None, at: Point, guesses: Iterable[Decimal] = ()) -> Point:
        if surface:
            at = self.solved(surface.given, self.solved(surface.level, at, self.sample.state, guesses), at)
        if self.sample.attitude:
            length = self.read(f"sqrt{NORM}")(at)
            at = at | {name: at[name] / length for name in QUATERNION}
        at = self.solved(self.sample.holonomic, at, ["z"], guesses)
        return self.zero_of(self.motion.residual, at, ["z'"])

    def jittered(self, at: Point, kept: Iterable[str] = ()) -> Point:
        return at | {name: at[name] + Decimal(self.chance.uniform(-0.01, 0.01)) for name in at if name not in kept}

    def fires(self, surface: Surface, at: Point) -> bool:
        earlier = self.motion.just_before(surface, at) if self.motion.lies_on(surface, at) else None
        walls = [each for each in self.sample.surfaces if each.is_wall and not each.guard]
        return (earlier is not None and self.motion.guard_holds(surface, at, earlier)
                and all(sign(self.read(each.level)(earlier)) >= 0 for each in walls))

    def collect(self, surface: Surface | None) -> list[Point]:
        points: list[Point] = []
        for _ in range(ATTEMPTS):
            at = {name: self.chance.choice(GRID) for name in [*self.sample.state, *PARAMETERS, "n", "t"]}
            with contextlib.suppress(ArithmeticError):
                at = self.settled(surface, at, self.chance.sample(GRID, len(GRID)))
                if self.motion.allows(at) and (not surface or self.fires(surface, at)):
                    points.append(at)
            if len(points) == POINTS:
                break
        return points

    def covers(self, claim: Claim, at: Point) -> bool:
        if claim.kind not in ("identity", "inequality", "symmetry"):
            for each in claim.terms:
                self.read(each)(at)
        return self.motion.allows(at) and bool(self.read(claim.when or "0 == 0")(at))

    def search(self, claim: Claim, points: Iterable[Point], fails: Callable[[Point], object]) -> Point | None:
        return first(points, lambda at: self.covers(claim, at) and fails(at))

    def nonzero(self, claim: Claim, texts: Iterable[str], points: list[Point] | None = None) -> Point | None:
        formulas = [self.read(each) for each in texts]
        return self.search(claim, self.inside if points is None else points,
                           lambda at: any(abs(f(at)) > CLEAR for f in formulas))

    def at_impact(self, claim: Claim, surface: Surface, points: list[Point]) -> Point | None:
        """What a claim asks of each single impact. Those about integrals need a value after it."""
        def loses_value(at: Point) -> bool:
            image = self.motion.image(surface, at)
            return any(reading(self.read(f), image) is None for f in claim.terms)

        self.motion.struck = surface
        if claim.kind == "identity":
            return self.nonzero(claim, ["({}) - ({})".format(*claim.terms)], points)
        if claim.kind == "inequality":
            return self.violation(claim, points)
        changes = [f"after({f}) - ({f})" for f in claim.terms if claim.kind == "hybrid"]
        return self.search(claim, points, loses_value) or self.nonzero(claim, changes, points)

    def at_any_impact(self, claim: Claim) -> Point | None:
        return self.on_any_surface(lambda surface: self.at_impact(claim, surface, self.impacts[surface.name])
                                   if claim.on in ("", surface.name) else None)

    def on_any_surface(self, search: Callable[[Surface], Point | None]) -> Point | None:
        return next(filter(None, map(search, self.sample.surfaces)), None)

    # ---- Claims that fail at one point ----

    def identity(self, claim: Claim) -> Point | None:
        """While a switch slides, a jump that the claim itself writes has no value that can be read off the point."""
        if claim.on:
            return self.at_any_impact(claim)
        difference = "({}) - ({})".format(*claim.terms)
        jumps = names_in(f"{difference} {claim.when}") & {"sign", "if", "mod", "floor", "atan2"}
        points = [at for at in self.inside if not (jumps and self.motion.is_on_switch(at))]
        return self.nonzero(claim, [difference], points)

    def violation(self, claim: Claim, points: list[Point]) -> Point | None:
        """Two sides that agree to all the digits of a difference quotient count as equal."""
        excess = self.read("({}) - ({})".format(*claim.terms))
        return self.search(claim, points, lambda at: excess(at) > (-CLEAR ** 3 if claim.relation == "<" else CLEAR))

    def inequality(self, claim: Claim) -> Point | None:
        return self.at_any_impact(claim) if claim.on else self.violation(claim, self.inside)

    def invariant(self, claim: Claim) -> Point | None:
        """The set is left if the distance from it grows at once. That is so for x^2 too, whose rate is 0."""
        functions = [self.read(each) for each in claim.terms]

        def on_set(points: list[Point]) -> list[Point]:
            names = ["y", self.sample.momenta[1]]
            resting = [at | dict.fromkeys(names[:count], Decimal(0)) for at in points for count in range(3)]
            return [at for at in resting if first([at], lambda near: not any(sign(f(near)) for f in functions))]

        def drifts(at: Point) -> bool:
            later = advanced(at, self.motion.flow(at), INSTANT)
            sizes = [max(abs(each) for each in self.motion.gradient(f, later, mean_slope).values()) for f in functions]
            return (not any(self.motion.lies_on(each, at) for each in self.sample.surfaces)
                    and any(0 < size * INSTANT * CLEAR < abs(f(later)) for f, size in zip(functions, sizes)))

        def is_thrown_off(surface: Surface, at: Point) -> bool:
            return self.fires(surface, at) and any(abs(f(self.motion.image(surface, at))) > CLEAR for f in functions)

        return self.search(claim, on_set(self.inside), drifts) or self.on_any_surface(lambda surface: self.search(
            claim, on_set(self.impacts[surface.name]), functools.partial(is_thrown_off, surface)))

    def integral(self, claim: Claim) -> Point | None:
        def changes_while_sliding(at: Point) -> bool:
            return any(abs(self.motion.sliding_rate(self.read(f), at)) > CLEAR for f in claim.terms)
        return (self.nonzero(claim, [f"rate({f})" for f in claim.terms])
                or self.search(claim, filter(self.motion.is_on_switch, self.inside), changes_while_sliding))

    def involution(self, claim: Claim) -> Point | None:
        return self.nonzero(claim, [f"{{{f}, {g}}}" for f, g in itertools.combinations(claim.terms, 2)])

    def jacobi(self, claim: Claim) -> Point | None:
        def cyclic_sum(*names: str) -> str:
            return " + ".join(f"{{{names[i]}, {self.entry(names[i - 2], names[i - 1])}}}" for i in range(3))
        return self.nonzero(claim, itertools.starmap(cyclic_sum, itertools.combinations(self.sample.state, 3)))

    def entry(self, f: str, g: str) -> str:
        return self.sample.bracket.get((f, g)) or f"-({self.sample.bracket.get((g, f), 0)})"

    def hybrid(self, claim: Claim) -> Point | None:
        return self.integral(claim) or self.at_any_impact(claim)

    # ---- Ranks, which fail on an open set if they do at a random point ----

    def at_random_point(self, claim: Claim, fails: Callable[[Point], object]) -> Point | None:
        equations = [each for each in [*self.sample.assumptions, claim.when] if "==" in each and " or " not in each]
        equations = [each for each in equations if " and " in each or not each.startswith("(not ")]  # those are open
        pinned = names_in(" ".join(equations)) - set(self.sample.state) | set("n" * self.sample.has_named_modes)
        points = (self.jittered(at, pinned) for at in self.inside)
        return first(points, lambda at: self.covers(claim, near := self.settled(None, at)) and fails(near))

    def independent(self, claim: Claim) -> Point | None:
        sample = self.sample
        texts = [*claim.terms, sample.holonomic, NORM * bool(sample.attitude)]
        formulas = [self.read(each) for each in texts if each]

        def falls_short(at: Point) -> bool:
            residuals = [self.motion.residual] * self.motion.is_constrained(at)
            rows = [list(self.motion.gradient(f, at).values()) for f in [*formulas, *residuals]]
            return len(eliminated([normalized(row) for row in rows])) < len(rows)
        return self.at_random_point(claim, falls_short)

    def integrable(self, claim: Claim) -> Point | None:
        def is_miscounted(at: Point) -> bool:
            fields = [list(self.motion.field_of(self.read(name), at).values()) for name in self.sample.state]
            rank = len(eliminated(fields))
            return len(claim.terms) != (rank if self.sample.form == "lagrangian" else len(fields)) - rank // 2

        def reads_time(at: Point) -> bool:
            return any(abs(self.read(f)(at) - self.read(f)({**at, "t": time})) > CLEAR
                       for f in claim.terms for time in GRID if self.covers(claim, {**at, "t": time}))

        equations = re.findall(r"(?:^|and )([^=<>]*) == 0", claim.when) if " or " not in claim.when else []
        equations = [each for each in equations if each.count("(") == each.count(")")]
        leaves_domain = self.nonzero(claim, [f"rate({each})" for each in equations if "not" not in claim.when])
        return (leaves_domain or self.involution(claim) or self.independent(claim)
                or self.at_random_point(claim, is_miscounted) or self.search(claim, self.inside, reads_time)
                or self.joint(claim) or (self.jacobi(claim) if self.sample.bracket else None))

    # ---- Transitions, which fail at two points of one piece ----

    def are_joined(self, surface: Surface, start: Point, end: Point) -> bool:
        """Whether it fires all along the segment, but for single tangencies. The steps hit every grid point."""
        way = {name: end[name] - start[name] for name in start}
        steps = int(PATH_STEPS * max(abs(each) for each in way.values())) or 1
        last_tangency = -2
        for i in range(steps + 1):
            at = self.settled(None, advanced(start, way, Decimal(i) / steps))
            if self.fires(surface, at):
                continue
            if i == last_tangency + 1 or not self.motion.lies_on(surface, at) or self.motion.just_before(surface, at):
                return False
            last_tangency = i
        return True

    def has_twin(self, claim: Claim, terms: list[str], surface: Surface, at: Point) -> bool:
        def values(point: Point) -> Point:
            return {f: self.read(f)(point) for f in terms}

        def is_twin(other: Point) -> bool:
            other = self.settled(None, other)
            return (not any(sign(value - before[f]) for f, value in values(other).items())
                    and differ(after, values(self.motion.image(surface, other)))
                    and self.covers(claim, other) and self.are_joined(surface, at, other))
        before, after = values(at), values(self.motion.image(surface, at))
        others = ({**at, name: value} for name in [*self.sample.state, "t"]
                  if name != "z" or not self.sample.holonomic  # that might be a leap to another sheet
                  for value in [-at[name], self.chance.choice(GRID)] if at[name] in GRID and value != at[name])
        return bool(first((each for each in others if self.motion.lies_on(surface, each)), is_twin))

    def transition(self, claim: Claim, terms: list[str]) -> Point | None:
        return self.on_any_surface(lambda surface: self.search(
            claim, self.impacts[surface.name], functools.partial(self.has_twin, claim, terms, surface)))

    def joint(self, claim: Claim) -> Point | None:
        return self.integral(claim) or self.at_any_impact(claim) or self.transition(claim, claim.terms)

    def generalized(self, claim: Claim) -> Point | None:
        return (self.integral(claim) or self.at_any_impact(claim)
                or next(filter(None, (self.transition(claim, [f]) for f in claim.terms)), None))

    # ---- Symmetries, by their finite flows ----

    def moved(self, claim: Claim, at: Point, time: Decimal) -> Point:
        return at | {name: self.read(text)({**at, "s": time}) for name, text in claim.orbit.items()}

    def stays(self, claim: Claim, at: Point, time: Decimal) -> bool:
        return all(self.motion.allows(self.moved(claim, at, time * i / PATH_STEPS)) for i in range(PATH_STEPS + 1))

    def symmetry(self, claim: Claim) -> Point | None:
        motion, time = self.motion, self.chance.choice([Decimal(1), Decimal(2), Decimal(-1)])
        moved, stays = functools.partial(self.moved, claim, time=time), functools.partial(self.stays, claim, time=time)
        reads_time = "t" in names_in(" ".join(claim.terms))
        generator = self.read("0" if reads_time else self.sample.generator or "0")

        def leaves_constraint(at: Point) -> bool:
            return bool(abs(self.read(self.sample.holonomic or "0")(self.moved(claim, at, INSTANT))) > INSTANT * CLEAR)

        def changes_motion(at: Point) -> bool:
            if abs(generator(moved(at)) - generator(at)) > CLEAR:
                return True
            flow = motion.flow(at)
            later, earlier = (moved(advanced(at, flow, each)) for each in (INSTANT, -INSTANT))
            carried = {name: (later[name] - earlier[name]) / (2 * INSTANT) for name in flow}
            return differ(carried, motion.flow(moved(at)))

        def changes_impact(surface: Surface, at: Point) -> bool:
            if not motion.lies_on(surface, moved(at)):
                return True
            earlier = motion.just_before(surface, moved(at))
            if earlier and not motion.guard_holds(surface, moved(at), earlier):
                return True
            return differ(moved(motion.image(surface, at)), motion.image(surface, moved(at)))

        return (first(self.inside, lambda at: leaves_constraint(at) or (stays(at) and changes_motion(at)))
                or self.on_any_surface(lambda surface: first(
                    self.impacts[surface.name], lambda at: changes_impact(surface, at) and stays(at))))

    def counterexample(self, claim: Claim) -> Point | None:
        search: Callable[[Claim], Point | None] = getattr(self, claim.kind)
        return search(claim)
