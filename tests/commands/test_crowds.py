"""Models with many walls, of which a run follows only those that are near."""
import itertools
import math

import numpy as np
import pytest
from conftest import ROOT, read_table

GAS = (ROOT / "tests" / "bench" / "models" / "gas.ham").read_text()

# Unlike balls in a box with a rising floor. {pair} is the gap of two.
BALLS = """
const K = {side}, N = K^2
param e = 1, g = 0, lift = 0
coords x[1..N], y[1..N]
let m[i in 1..N] = 1 + (i % 3)/2, r[i in 1..N] = 2/5 + (i % 4)/10
lagrangian L = sum(i in 1..N, m[i]*((x[i]'^2 + y[i]'^2)/2 - g*y[i]))
for i in 1..N {{
    wall left: x[i] >= r[i] {{ x[i]' -> -e*x[i]' }}
    wall right: x[i] <= 2*K - r[i] restitution e
    wall floor: y[i] >= r[i] + lift*t restitution e
    for j in i + 1..N {{ wall pair: {pair} restitution e }}
}}
init x[i in 1..N] = 1 + 2*((i - 1) % K), y[i in 1..N] = 1 + 2*(i - 1 - (i - 1) % K)/K
init x[i in 1..N]' = cos(i^2), y[i in 1..N]' = sin(i^2)
"""
SQUARED = "(x[i] - x[j])^2 + (y[i] - y[j])^2 >= (r[i] + r[j])^2"
DISTANCE = "sqrt((x[i] - x[j])^2 + (y[i] - y[j])^2) >= r[i] + r[j]"


def first_root(c, b, a):
    """Where c + b t + a t^2 first falls through 0, from t = 0 on."""
    square = b * b - 4 * a * c
    if square <= 0 or (b >= 0 and a >= 0):
        return math.inf
    return 2 * c / (math.sqrt(square) - b) if b < 0 else (b + math.sqrt(square)) / (-2 * a)


class Balls:
    """The same balls, with the time of every possible impact in closed form."""

    def __init__(self, side, e=1, g=0, lift=0):
        i = np.arange(1, side * side + 1)
        self.width, self.e, self.g, self.lift = 2 * side, e, g, lift
        self.m, self.r = 1 + i % 3 / 2, 0.4 + i % 4 / 10

    def next_impact(self, t, q, v):
        """Its delay, the wall's name, the normal on each ball, and the wall's own speed."""
        found = []
        for i, (x, y) in enumerate(q):
            r, (vx, vy) = self.r[i], v[i]
            found += [(first_root(x - r, vx, 0), f"left[{i + 1}]", {i: (1, 0)}, 0),
                      (first_root(self.width - r - x, -vx, 0), f"right[{i + 1}]", {i: (-1, 0)}, 0),
                      (first_root(y - r - self.lift * t, vy - self.lift, -self.g / 2), f"floor[{i + 1}]",
                       {i: (0, 1)}, self.lift)]
        for i, j in itertools.combinations(range(len(q)), 2):
            d, w = q[i] - q[j], v[i] - v[j]
            delay = first_root(d @ d - (self.r[i] + self.r[j]) ** 2, 2 * d @ w, w @ w)
            if delay < math.inf:
                found.append((delay, f"pair[{i + 1},{j + 1}]", {i: d + delay * w, j: -d - delay * w}, 0))
        return min(found, key=lambda impact: impact[0])

    def after_impact(self, t, q, v):
        delay, name, normals, speed = self.next_impact(t, q, v)
        q, v = q + delay * v - (0, self.g * delay ** 2 / 2), v - (0, self.g * delay)
        rate = sum(np.dot(normal, v[i]) for i, normal in normals.items()) - speed
        impulse = -(1 + self.e) * rate / sum(np.dot(normal, normal) / self.m[i] for i, normal in normals.items())
        for i, normal in normals.items():
            v[i] += impulse * np.array(normal) / self.m[i]
        return name, t + delay, q, v


def state_of(row, count):
    return (row["t"], *(np.array([[row[f"{axis}[{i + 1}]{prime}"] for axis in "xy"] for i in range(count)])
                        for prime in ("", "'")))


@pytest.mark.parametrize("pair, settings", [(SQUARED, {}), (SQUARED, {"e": 0.95, "g": 1, "lift": 0.05}),
                                            (DISTANCE, {"g": 0.5})])
def test_each_impact_is_the_next_one(hamc, pair, settings):
    """The reference starts anew from each impact, since chaos would part the two within a few dozen."""
    words = [word for name, value in settings.items() for word in ("--set", f"{name}={value}")]
    rows, events = hamc.run(BALLS.format(side=5, pair=pair), "--to", 1000, "--max-events", 400, *words)
    assert len(events) == 400
    for before, event in zip([rows[0], *events], events):
        name, *expected = Balls(5, **settings).after_impact(*state_of(before, 25))
        assert event["surface"] == name
        for found, wanted in zip(state_of(event, 25), expected):
            assert np.abs(found - wanted).max() < 1e-10


def test_a_pile_comes_to_rest_in_balance(hamc):
    rows, _ = hamc.run(BALLS.format(side=3, pair=SQUARED) + "wall lid: y[1] <= 99 restitution e\n",
                       "--to", 1000, "--every", 1000, "--set", "e=0", "--set", "g=1")
    row, balls = rows[-1], Balls(3)
    _, q, v = state_of(row, 9)
    force = np.array([[row[f"lambda_left[{i}]"] - row[f"lambda_right[{i}]"], row[f"lambda_floor[{i}]"] - balls.m[i - 1]]
                      for i in range(1, 10)])
    for i, j in itertools.combinations(range(9), 2):
        pushed, d = row[f"lambda_pair[{i + 1},{j + 1}]"], q[i] - q[j]
        gap = np.linalg.norm(d) - balls.r[i] - balls.r[j]
        assert gap > -1e-12 and pushed >= 0 and abs(gap * pushed) < 1e-12
        force[i] += 2 * pushed * d
        force[j] -= 2 * pushed * d
    assert np.abs(v).max() < 1e-12 and np.abs(force).max() < 1e-11


def test_sliding_off_a_sphere(hamc):
    """From rest at the angle a from the top, a particle leaves where the cosine is 2/3 of that of a."""
    _, events = hamc.run("""
        coords x[1..8], y[1..8]
        lagrangian L = sum(i in 1..8, (x[i]'^2 + y[i]'^2)/2 - y[i])
        for i in 1..8 { wall sphere: x[i]^2 + y[i]^2 >= 1 restitution 0 }
        for i in 1..8, k in 1..7 { wall far: x[i] >= -k restitution 1 }
        init x[i in 1..8] = sin(i/8), y[i in 1..8] = cos(i/8)""", "--to", 10)
    heights = {event["surface"]: event for event in events if event["kind"] == "liftoff"}
    for i in range(1, 9):
        assert heights[f"sphere[{i}]"][f"y[{i}]"] == pytest.approx(2 / 3 * math.cos(i / 8), abs=1e-12)


def test_rows_do_not_change_the_motion(hamc):
    ends = [read_table(hamc("run", hamc.model(GAS), "-D", "K=4", "--to", 50, "--every", every).stdout)[-1]
            for every in (50, 0.1)]
    assert ends[0] == ends[1]


def test_a_sweep_starts_each_run_afresh(hamc):
    path = hamc.model(GAS)
    swept = read_table(hamc("sweep", path, "-D", "K=4", "--vary", "s=0:2:3", "--to", 50, "--threads", 1).stdout)[-1]
    alone = read_table(hamc("run", path, "-D", "K=4", "--set", "s=2", "--to", 50).stdout)[-1]
    assert swept["x[7]"] == alone["x[7]"]


def test_a_failure_names_its_wall(hamc):
    done = hamc("run", hamc.model(BALLS.format(side=4, pair=SQUARED)), "--set", "y[3]'=0.29", "--set", "y[3]=0.71",
                "--to", -1, status=4)
    assert "floor[3]" in done.stderr


def test_more_walls_than_each_step_could_follow(hamc):
    """A billiard in a polygon with so many sides is a circle, in which the angular momentum is conserved."""
    path = hamc.model("""
        const N = 10001
        coords x, y; momenta px, py
        hamiltonian H = (px^2 + py^2)/2
        for i in 1..N { wall side: x*cos(2*pi*i/N) + y*sin(2*pi*i/N) <= 1 restitution 1 }
        init x = 0.6, py = 1""")
    end = read_table(hamc("run", path, "--to", 20, "--every", 20).stdout)[-1]
    assert end["x"] * end["py"] - end["y"] * end["px"] == pytest.approx(0.6, abs=13 * 2 * math.pi / 10001)
    assert math.hypot(end["x"], end["y"]) < 1
    assert "limit of 10000" in hamc("gen", path, "-o", "generated", status=2).stderr
    path.write_text(path.read_text() + "\ndiscrete n = 0")
    assert ":7:10: error: there are more" in hamc("run", path, "--to", 1, status=2).stderr


def test_surfaces_fire_between_the_impacts(hamc):
    """Between two events each ball flies straight, so the crossings there follow from the state at the first."""
    lines = "for i in 1..N { surface middle: x[i] = K when rising }\n"
    model = BALLS.format(side=4, pair=SQUARED).replace("for i in", lines + "for i in", 1)
    rows, events = hamc.run(model + "surface out: y[1] = 30 { stop }", "--to", 1000)
    assert events[-1]["kind"] == "stop" and events[-1]["y[1]"] == pytest.approx(30, abs=1e-12)
    assert sum(event["kind"] == "cross" for event in events) > 20
    for before, event in zip([rows[0], *events], events[:-1]):
        t, q, v = state_of(before, 16)
        crossings = [((4 - x) / speed, f"middle[{i + 1}]") for i, (x, speed) in enumerate(zip(q[:, 0], v[:, 0]))
                     if x < 4 - 1e-12 and speed > 0]
        delay, name = min([*crossings, Balls(4).next_impact(t, q, v)[:2]])
        assert (event["surface"], event["t"]) == (name, pytest.approx(t + delay, abs=1e-10))


def test_a_surface_fires_during_contact(hamc):
    """From rest at the angle a on a sphere, the speed at the height y has the square 2 (cos a - y)."""
    _, events = hamc.run("""
        coords x[1..8], y[1..8]
        lagrangian L = sum(i in 1..8, (x[i]'^2 + y[i]'^2)/2 - y[i])
        surface mark: y[1] = 0.8
        for i in 1..8 { wall sphere: x[i]^2 + y[i]^2 >= 1 restitution 0 }
        for i in 1..8, k in 1..7 { wall far: x[i] >= -k restitution 1 }
        init x[i in 1..8] = sin(i/8), y[i in 1..8] = cos(i/8)""", "--to", 10)
    mark, = (event for event in events if event["surface"] == "mark")
    assert mark["x[1]"] == pytest.approx(0.6, abs=1e-13)
    assert mark["x[1]'"] ** 2 + mark["y[1]'"] ** 2 == pytest.approx(2 * (math.cos(1 / 8) - 0.8), abs=1e-13)


def test_a_body_may_be_typed_by_its_masses(hamc):
    """The rod flies lengthwise, and its end strikes the side that faces it at t = 1.5."""
    path = hamc.model("""
        const N = 129
        coords x, y, a
        let P(s) = [x, y] + s*[cos(a), sin(a)]/2
        lagrangian L = (P(-1)'^2 + P(1)'^2)/2
        for i in 1..N, s in 0..1 { wall side: P(2*s - 1)·[cos(2*pi*i/N), sin(2*pi*i/N)] <= 2 restitution 1 }
        init x' = 1""")
    done = hamc("run", path, "--to", 2, "--every", 2)
    end = read_table(done.stdout)[-1]
    assert (end["x"], end["x'"]) == pytest.approx((1, -1), abs=1e-12) and done.stderr == ""
    assert "only `run` and `sweep` make one" in hamc("gen", path, "-o", "generated").stderr
