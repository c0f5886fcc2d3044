"""Random models that switch: a block slides with dry friction, a clock changes the mode, and a wall has ends.

The friction acts on x, and its reaction on y. The clock and the wall act on z, and leave the other two alone.
"""
import random

from formula import names_in
from regions import fill, half_space, random_region
from sample import Claim, Sample, Surface
from scenes import CONSTANTS, MANY_TO_ONE, ONE_TO_ONE, Scene

# Each is the sign of the slip S, away from S = 0.
SIGNS = ["sign(S)", "sign(S)", "sign(2*S)", "if(S > 0, 1, -1)", "if(S >= 0, 1, -1)", "-sign(-S)"]
# Each force on z, with its potential. Both may read the mode.
SPRINGS = [("0", "0"), ("-z", "z^2/2"), ("-n*z", "n*z^2/2"), ("if(n == 0, 0, -1)", "if(n == 0, 0, z)")]


class Brake(Scene):
    def __init__(self, chance: random.Random) -> None:
        super().__init__(chance, ["canonical", "lagrangian", "field"])
        self.r = "z'" if self.sample.form == "lagrangian" else "pz"
        self.sample.coordinates, self.sample.momenta = ["x", "y", "z"], [self.p, self.q, self.r]
        self.steady = ["x", self.p]
        self.sample.switch = chance.choice([self.p, self.p, f"{self.p} - 1"])

    def add_clock(self, energy: str, reads_mode: bool) -> bool:
        """Returns whether it keeps the energy of z."""
        regions = [random_region(self.chance, ["z", self.r], CONSTANTS + ["n"])] * self.sometimes(0.7)
        kick = self.chance.choice(["-1", "-1", "e"])
        clock = Surface("tick", "sin(pi*t)", is_clock=True, guard="".join(each.text for each in regions),
                        images={self.r: self.disguised(f"{kick}*{self.r}", regions), "n": "1 - n"})
        self.sample.surfaces.append(clock)
        ticks = [*regions, half_space("t", ">=")]
        self.claim("identity", [f"after({self.r})", f"{kick}*{self.r}"], True, "tick", ticks)
        self.claim("identity", [f"after({energy})", energy], kick == "-1" and not reads_mode, "tick", regions)
        return kick == "-1" and not reads_mode

    def add_ledge(self) -> bool:
        """Returns whether it is elastic."""
        region, bounce = random_region(self.chance, ["x", "y"], CONSTANTS + ["n"]), self.chance.choice(["1", "1", "e"])
        ledge = Surface("ledge", self.chance.choice(["z", "1 - z", "1 - z^2"]), is_wall=True, guard=region.text)
        if self.sample.form == "field":
            ledge.images = {self.r: f"-{bounce}*{self.r}"}
        else:
            ledge.restitution = bounce
        self.sample.surfaces.append(ledge)
        zero = self.chance.choice(region.continuous)
        self.claim("identity", [f"after({self.r}) + {zero}", f"-{bounce}*{self.r}"], True, "ledge")
        self.claim("identity", [f"min({ledge.level}, 0)", "0"], False)
        return bounce == "1"

    def claim_sliding(self, push: str, momentum: str) -> None:
        """`momentum` is conserved on both sides of the switch."""
        slip, sample = self.sample.switch, self.sample
        self.claim("integral", [self.wrapped(momentum, ONE_TO_ONE + MANY_TO_ONE)], "abs" not in momentum)
        self.claim("identity", [f"({slip})*rate({self.p})", f"({push})*({slip}) - abs({slip})"], True)
        self.claim("identity", [f"rate(({slip})^2/2)", f"({push})*({slip}) - abs({slip})"], True)
        relation = self.chance.choice(["==", ">=", "<=", ">"])
        force = self.chance.choice([push, f"{push} - 1", "0"])
        sample.claims.append(Claim("identity", [f"rate({self.p})", force], False, f"{slip} {relation} 0"))
        sample.claims.append(Claim("hybrid", [f"{self.p} + (1 - {push})*t"], False, f"{slip} {relation} 0"))

    def build(self) -> Sample:
        sample = self.sample
        self.assume()
        sample.has_named_modes = self.sometimes(0.3)
        friction = fill(self.chance.choice(SIGNS), S=sample.switch)
        push = self.chance.choice(["0", "1/2", "a"])
        reaction, momentum = self.chance.choice([(friction, f"{self.p} + {self.q} - {push}*t")] * 2 + [
            (f"({friction})^2 - {push}*({friction})", f"{self.q} + abs({sample.switch})")])
        spring, potential = self.chance.choice(SPRINGS)
        forces = [f"{push} - ({friction})", reaction, spring]
        self.set_dynamics("0", forces)
        if sample.form != "field":
            sample.forces = dict(zip(sample.coordinates, forces))
        self.claim_sliding(push, momentum)
        energy = f"{self.r}^2/2 + {potential}"
        is_kept = self.add_clock(energy, "n" in names_in(potential)) & self.add_ledge()
        self.claim("hybrid", [self.wrapped(energy, ONE_TO_ONE + MANY_TO_ONE)], is_kept)
        self.claim("generalized", [self.wrapped(energy, ONE_TO_ONE)], is_kept)
        self.claim("joint", [energy, momentum], is_kept and "abs" not in momentum)
        self.claim_symmetry({"y": "1"}, {"y": "y + s"}, "y" not in names_in(sample.surfaces[1].guard))
        self.claim_symmetry({"z": "1"}, {"z": "z + s"}, False)
        return sample
