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
# Each is a function of the sign of X, and some have no value at X = 0.
SIDES = ["sign(X)", "abs(X)/X", "X/sqrt(X^2)", "atan(X) + atan(1/X)", "if(X > 0, 1, -1)"]
GAPS = ["X != 0", "X^2 > 1", "abs(X) >= 1", "(X < -1 or X > 1)"]
# Each is 0 if R is 1 or -1, but not if it is 0.
STEPS = ["sign(R)^2 - 1", "if(abs(R) < 1/2, 1, 0)", "mod(R, 2) - 1", "floor(R^2) - 1"]
# Each has the slope 1 at X = 0, where the chain rule gives another.
SEAMS = ["sign(X)*log(1 + abs(X))", "if(X < 0, X, 0) + if(X > 0, X, 0)", "max(X, 0) - max(-X, 0)", "if(X == 0, 0, X)"]
# Each is 0 just where X <= 0, or X < 0.
HALF_LINES = ["X + (X^4)^(1/4)", "X + abs(X)", "atan(X) + atan(1/X) + pi/2", "X*sqrt(1 + X^2) + sqrt(X^2 + X^4)"]
# Each is 0 where X < 0, and there holds a part that has no value and is not read.
UNREAD = ["if(X > 0 and log(X) > 1, 1, 0)", "if(X <= 0 or sqrt(X) > 1, 0, 1)", "if(X > 0, if(log(X) > 1, 1, 0), 0)"]


class Thin(Scene):
    def __init__(self, chance: random.Random) -> None:
        super().__init__(chance, chance.choice([["field"], ["canonical", "lagrangian"]]))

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

    def slide(self) -> None:
        """From x = 0 the motion slides, with sign(x) = t/2 and y = t^2/4, until t = 2."""
        side = self.chance.choice(["sign(x)", "if(x > 0, 1, -1)"])
        self.sample.flow = {"x": f"t/2 - {side}", "y": side, "px": "0", "py": "0"}
        self.sample.named_rate = self.chance.choice(["", "rate(y)"])
        for zero in (fill(self.chance.choice(STEPS), R="rate(y)"), "rate(rate(y))"):
            when = self.chance.choice(["", "t < 1", "y >= 0"])
            self.sample.claims += [Claim("identity", [zero, "0"], False, when, failure=self.point())]
        self.sample.claims.append(Claim("invariant", ["x"], False, failure=self.point()))

    def allow(self) -> None:
        """While x slides its rate is 0, so the assumption allows x = 0."""
        side = self.chance.choice(["sign(x)", "if(x > 0, 1, -1)"])
        self.sample.flow = {"x": f"1/2 - {side}", "y": "1", "px": "0", "py": "0"}
        self.sample.assumptions = [self.chance.choice(["rate(x) <= 0", "rate(x + y) <= 1"])]
        self.sample.claims.append(Claim("inequality", ["0", "x"], False, relation="<", failure=self.point()))

    def admit(self) -> None:
        """While x slides y has the rate 1/2, so the assumption has a value at x = 0, and holds there."""
        self.sample.flow = {"x": "1/2 - sign(x)", "y": "sign(x)", "px": "0", "py": "0"}
        self.sample.assumptions = [self.chance.choice(["1/rate(y) > 0", "sqrt(rate(y) - 1/4) >= 0"])]
        self.sample.claims.append(Claim("inequality", ["0", "x"], False, relation="<", failure=self.point()))

    def spare(self) -> None:
        """The map acts only where x < 0, and the flow has a value there."""
        unread = fill(self.chance.choice(UNREAD), X="x")
        self.sample.flow = {"x": "0", "y": "1", "px": unread, "py": "0"}
        self.sample.surfaces = [Surface("gate", "y - 1", images={"x": "abs(x)"})]
        self.sample.claims += [Claim("hybrid", ["x"], False, failure=self.point(x=-1)),
                               Claim("integral", [f"{unread} + y*min(x, 0)"], False, failure=self.point(x=-1))]

    def skip(self) -> None:
        """A shift across x = 0 changes the model, although the domain leaves that line out."""
        side, place = fill(self.chance.choice(SIDES), X="x"), self.chance.choice(["force", "level", "guard", "map"])
        bounce = "(2 + max(min(x, 1), -1))/4 + 0*sqrt(x^2 - 1)" if place == "map" else "1"
        self.set_dynamics("0", [])
        self.sample.assumptions = [fill(self.chance.choice(GAPS), X="x")] * (self.sometimes() or "/" not in side)
        self.sample.forces = {"y": side} if place == "force" else {}
        self.sample.surfaces = [Surface("floor", f"y - ({side})" if place == "level" else "y", is_wall=True,
                                        guard="x > 0" * (place == "guard"), restitution=bounce)]
        self.claim_symmetry({"x": "1"}, {"x": "x + s"}, False)
        self.sample.claims[-1].failure = self.point(x=2, y=2)

    def strike(self) -> None:
        """The map halves the speed at x = 0, where the force jumps. At x = 1 it does nothing."""
        self.set_dynamics("0", [])
        self.sample.forces = {"x": "-" + fill(self.chance.choice(SIDES[:3]), X="x")}
        level = self.chance.choice(["x*(1 - x)", "sign((1 - x)/x)"])
        self.sample.surfaces = [Surface("gate", level, images={self.p: f"{self.p}*(1 + x)/2"})]
        energy = f"{self.p}^2/2 + abs(x)"
        self.sample.claims += [Claim("hybrid", [energy], False, failure=self.point(x=0.5, **{self.p: -3})),
                               Claim("hybrid", [energy], True, "x > 0")]

    def drop(self) -> None:
        """The floor has a kink in its formula at x = 0, but no corner. Nothing comes from below it."""
        self.set_dynamics("y", [])
        height = self.chance.choice(["max(0, abs(x) - 1)", "max(x, 0)^3", "if(x > 0, x^2, 0)", "x*abs(x)"])
        self.sample.surfaces = [Surface("floor", f"y - ({height})", is_wall=True, restitution="1/2"),
                                Surface("hatch", "y", guard=f"y < {height}", images={"n": "n + 1"})]
        self.sample.claims += [Claim("hybrid", [f"{self.q}^2/2 + y"], False, "x == 0", failure=self.point(y=1)),
                               Claim("hybrid", ["n"], True, "x == 0")]

    def land(self) -> None:
        """The map starts a slide, in which x has the rate 0. So a shift by abs(x) is no symmetry either."""
        self.sample.flow = {"x": "-sign(x)", "y": "-py", "px": "1 - 2*sign(px)", "py": "0"}
        self.sample.surfaces = [Surface("gate", "t - 1", images={"px": "0"})]
        self.claim_symmetry({"y": "abs(x)", "py": "1"}, {"y": "y + s*abs(x)", "py": "py + s"}, False)
        self.sample.claims[-1].failure = self.point(x=1)
        self.sample.claims.append(Claim("identity", ["after(rate(px))", "1"], False, on="gate", failure=self.point()))
        self.sample.claims.append(Claim("hybrid", ["rate(px)^2"], False, "px > 0", failure=self.point(px=2)))

    def spill(self) -> None:
        """The level stands still while x falls, and rises once x rests at 0."""
        speed, time = (fill(each, X="x") for each in self.chance.choice(DRAINS))
        self.sample.flow = {"x": f"-({speed})", "y": "1", "px": "0", "py": "0"}
        self.sample.assumptions = ["x >= 0"]
        guard = self.chance.choice(["", "rising"])
        self.sample.surfaces = [Surface("gate", f"{time} + y - 2", guard=guard, images={"n": "n + 1"})]
        self.sample.claims += [Claim(kind, ["n"], False, failure=self.point()) for kind in ("hybrid", "invariant")]
        self.sample.claims += [Claim("identity", [f"rate({time} + y)", "0"], False, failure=self.point()),
                               Claim("identity", ["after(n)", "n + 1"], True, on="gate")]

    def cancel(self) -> None:
        """While x slides, y has the rate (n + a)/4, although its formula reads neither."""
        side = self.chance.choice(["sign(x)", "if(x > 0, 1, -1)"])
        self.sample.flow = {"x": f"n + a - 4*{side}", "y": side, "px": "0", "py": "0"}
        self.sample.surfaces = [Surface("gate", "t - 1", images={"n": "n + 1"})]
        self.sample.claims += [Claim("identity", ["after(rate(y))", "rate(y)"], False, on="gate", failure=self.point()),
                               Claim("identity", ["rate(x + 4*y)", "n + a"], True),
                               Claim("integral", ["x + 4*y - (n + a)*t"], True)]

    def leave(self) -> None:
        """The motion passes a pole of its flow, where the set ends."""
        speed = self.chance.choice(["x/x", "sin(x)/x", "2 + abs(x)/x"])
        self.sample.flow = {"x": speed, "y": "0", "px": "0", "py": "0"}
        half_line = fill(self.chance.choice(HALF_LINES), X="x")
        self.sample.claims += [Claim("invariant", [half_line], False, failure=self.point(x=-1)),
                               Claim("invariant", ["y - 1"], True), Claim("invariant", ["y^2 + px - 1"], True)]

    def bounce(self) -> None:
        """The floor is smooth, and slopes at x = 0. Only contact with it changes the speed along x gradually."""
        self.set_dynamics("y", [])
        height = fill(self.chance.choice([*SEAMS, "X", "X"]), X="x")
        self.sample.surfaces = [Surface("floor", f"y - ({height})", is_wall=True, restitution="0"),
                                Surface("gate", f"{self.p} + 1", images={"n": "n + 1"})]
        self.sample.claims += [
            Claim("identity", [f"after({self.p})", self.p], False, "x == 0", "floor", failure=self.point(y=1)),
            Claim("invariant", ["n"], False, failure=self.point()),
            Claim("identity", ["after(n)", "n + 1"], True, on="gate"),
            Claim("integral", [self.p], True)]

    def build(self) -> Sample:
        fields = [self.drain, self.cross, self.slide, self.land, self.spill, self.cancel, self.leave, self.allow,
                  self.admit, self.spare]
        bodies = [self.graze, self.skip, self.strike, self.drop, self.bounce]
        self.chance.choice(fields if self.sample.form == "field" else bodies)()
        points = [self.point(x=0.5, y=2, t=0.5), self.point(x=1.5, y=7, t=2.5, px=1, py=1)]
        self.sample.points = points[bool(self.sample.assumptions):]
        return self.sample
