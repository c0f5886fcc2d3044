"""Random models whose claims turn on a thin set: the motion rests on it, runs along it, or crosses it at once.

No derivative at a point shows which, so the motions are known in closed form, and a false claim names a start.
"""
import random
from decimal import Decimal

from formula import Point
from regions import fill
from sample import PARAMETERS, Claim, Sample, Surface
from scenes import ONE_TO_ONE, Scene

# Each is a speed at which a level X >= 0 falls, with the time that it takes to reach 0.
DRAINS = [("sqrt(X)", "2*sqrt(X)"), ("cbrt(X)", "3*cbrt(X)^2/2"), ("cbrt(X)^2", "3*cbrt(X)"),
          ("sqrt(X)*(1 + X)", "2*atan(sqrt(X))"), ("sqrt(X)", "if(X > 0, 2*sqrt(X), 0)")]
# Each is 0 but at isolated values of X, all of them whole.
BLIPS = ["1 - sign(X)^2", "if(X == 1, 1, 0)", "floor(X) + floor(-X) + 1", "1 - sign(mod(X, 1))",
         "sign(X) - if(X > 0, 1, -1)", "atan2(0, X) + pi*(sign(X) - 1)/2"]
# Each is the height of a floor that is level at x = 0, with whether it rises from there.
FLOORS = [("0", False), ("-x^2", False), ("x^2", True), ("x^4", True), ("1 - cos(x)", True), ("max(x, 0)^3", True)]


class Thin(Scene):
    def __init__(self, chance: random.Random) -> None:
        super().__init__(chance, chance.choice([["field"], ["field"], ["canonical", "lagrangian"]]))

    def point(self, **values: float) -> Point:
        names = [*self.sample.state, *PARAMETERS, "n", "t"]
        return {name: Decimal(values.get(name, name in PARAMETERS)) for name in names}

    def drain(self) -> None:
        """x falls to 0, and stays there while y goes on."""
        speed, time = (fill(each, X="x") for each in self.chance.choice(DRAINS))
        self.sample.flow = {"x": f"-({speed})", "y": "1", "px": speed, "py": "0"}
        self.sample.assumptions = ["x >= 0"]
        arrival = f"{time} + {self.chance.choice('yt')}"
        self.sample.claims += [Claim("integral", [self.wrapped(arrival, ONE_TO_ONE)], False, failure=self.point()),
                               Claim("invariant", [arrival], False, failure=self.point()),
                               Claim("hybrid", [self.wrapped(arrival, ONE_TO_ONE)], True, "x > 0"),
                               Claim("hybrid", ["sqrt(x + px)"], True)]

    def cross(self) -> None:
        """The flow of y is 0 at all but single instants."""
        blip = fill(self.chance.choice(BLIPS), X=self.chance.choice("xt"))
        self.sample.flow = {"x": "1", "y": f"y*({blip})", "px": "0", "py": "0"}
        self.sample.claims += [Claim("integral", [self.wrapped("y", ONE_TO_ONE)], True),
                               Claim("invariant", ["y - 1"], True), Claim("hybrid", [f"x*({blip})"], True)]
        self.claim_symmetry({"y": "1"}, {"y": "y + s"}, True)

    def graze(self) -> None:
        """A start along the floor has no impact, but a floor that rises lifts it."""
        height, rises = self.chance.choice(FLOORS)
        self.set_dynamics("0", [])
        self.sample.surfaces = [Surface("floor", f"y - ({height})", is_wall=True, restitution="1")]
        failure = self.point(**{self.p: 1}) if rises else None
        self.sample.claims += [Claim("invariant", ["y", self.q], not rises, failure=failure),
                               Claim("invariant", [f"{self.p}^2 + {self.q}^2 - 1"], True)]

    def build(self) -> Sample:
        (self.chance.choice([self.drain, self.cross]) if self.sample.form == "field" else self.graze)()
        self.sample.points = [self.point(x=0.5, y=1, t=0.5), self.point(x=1.5, y=7, t=2.5, px=1, py=1)]
        return self.sample
