"""Laws that hold for every billiard and every bouncing system, tried on seeded random ones at many scales.

The walls' shapes are parameters, so one compiled model serves all the trials of a kind.
"""
import numpy as np
import pytest

# A particle with two masses in a field, inside a polygon and an ellipse, around a disk.
BILLIARD = """
param L = 1, mx = 1, my = 1, g = 0, k = 0, e = 1, a = 1, b = 1, cx = 0, r = 0.1
param angle[i in 1..3] = 0, distance[i in 1..3] = 1
coords x, y
momenta px, py
hamiltonian H = px^2/(2*mx) + py^2/(2*my) + g*y + k*x^4
let gap[i in 1..5] = if(i <= 3, distance[min(i, 3)] - (cos(angle[min(i, 3)])*x + sin(angle[min(i, 3)])*y)/L,
                        if(i == 4, 1 - (x/(a*L))^2 - (y/(b*L))^2, (x/L - cx)^2 + (y/L)^2 - r^2))
for i in 1..5 { wall side: gap[i] >= 0 restitution e }
output clearance[i in 1..5] = gap[i]
"""

# Three balls in a shaft with a floor and a ceiling, two of them on a spring.
SHAFT = """
param L = 1, g = 0, k = 0, e = 1
param m[i in 1..3] = 1
coords q[1..3]
momenta p[1..3]
hamiltonian H = sum(i in 1..3, p[i]^2/(2*m[i]) + g*m[i]*q[i]) + k*(q[3] - q[2] - L/4)^2
let gap[i in 1..4] = (if(i == 4, 2*L, q[min(i, 3)]) - if(i == 1, 0, q[max(i - 1, 1)]))/L - 1/10
for i in 1..4 { wall side: gap[i] >= 0 restitution e }
output clearance[i in 1..4] = gap[i]
"""


class System:
    """A random system whose lengths, times and masses each have a scale from 1e-6 to 1e6."""

    def __init__(self, hamc, seed):
        self.hamc = hamc
        self.random = np.random.default_rng(seed)
        self.length, self.time, self.mass = 10 ** self.random.uniform(-6, 6, 3)
        self.energy = self.mass * (self.length / self.time) ** 2
        (self.billiard if seed % 2 else self.shaft)(self.random.uniform)
        half = len(self.names) // 2
        self.units = np.repeat([self.length, self.mass * self.length / self.time], half)
        self.form = np.kron([[0, 1], [-1, 0]], np.eye(half))

    def billiard(self, uniform):
        self.text, self.names = BILLIARD, ["x", "y", "px", "py"]
        self.start = np.array([uniform(-0.4, -0.2), *uniform(-0.3, 0.3, 1), *uniform(-1, 1, 2)])
        self.values = {"L": self.length, "mx": self.mass * uniform(0.5, 2), "my": self.mass * uniform(0.5, 2),
                       "g": self.energy / self.length * uniform(0, 1), "k": self.energy / self.length**4,
                       "a": uniform(0.8, 1.3), "b": uniform(0.8, 1.3), "cx": uniform(0.2, 0.5), "r": uniform(0.1, 0.3)}
        for i in (1, 2, 3):
            self.values |= {f"angle[{i}]": uniform(0, 2 * np.pi), f"distance[{i}]": uniform(0.55, 0.9)}

    def shaft(self, uniform):
        self.text, self.names = SHAFT, [f"{name}[{i}]" for name in "qp" for i in (1, 2, 3)]
        self.start = np.array([*(np.array([0.3, 0.8, 1.3]) + uniform(0, 0.3, 3)), *uniform(-1, 1, 3)])
        self.values = {"L": self.length, "g": self.length / self.time**2 * uniform(0.2, 1),
                       "k": self.mass / self.time**2 * uniform(0, 1)}
        self.values |= {f"m[{i}]": self.mass * uniform(0.3, 3) for i in (1, 2, 3)}

    def run(self, start, duration, *words, e=1):
        """`start` and `duration` are in the system's own units."""
        values = self.values | {"e": e} | dict(zip(self.names, start * self.units))
        settings = [word for name, value in values.items() for word in ("--set", f"{name}={float(value)!r}")]
        to = repr(float(duration * self.time))
        return self.hamc.run(self.text, "--to", to, "--every", f"{to}/100", *settings, *words)

    def flow(self, start, duration, e=1):
        last = self.run(start, duration, e=e)[0][-1]
        return np.array([last[name] for name in self.names]) / self.units

    def jacobian(self, duration, e=1):
        last = self.run(self.start, duration, "--sensitivity", e=e)[0][-1]
        raw = np.array([[last[f"d{a}/d{b}"] for b in self.names] for a in self.names])
        return raw * self.units / self.units[:, None]


@pytest.mark.parametrize("seed", range(24))
def test_no_wall_is_passed_and_energy_never_rises(hamc, seed):
    system = System(hamc, seed)
    e = [1, 1, 0, 0, *system.random.uniform(0, 0.9, 4)][seed % 8]
    rows, events = system.run(system.start, 40, e=e)
    assert any(event["kind"] == "impact" for event in events)
    assert min(value for row in rows + events for name, value in row.items() if "clearance" in name) > -2e-14
    assert min(value for row in rows for name, value in row.items() if name.startswith("lambda")) >= 0
    energies = np.array([row["H"] for row in rows]) / system.energy
    assert np.diff(energies).max() < 1e-13
    assert max(event["H"] - event["before_H"] for event in events) < 1e-14 * system.energy
    if e == 1:
        assert np.ptp(energies) < 1e-12


@pytest.mark.parametrize("seed", range(100, 108))
def test_elastic_motion_retraces_its_way(hamc, seed):
    system = System(hamc, seed)
    reverse = np.repeat([1, -1], len(system.names) // 2)
    back = system.flow(system.flow(system.start, 5) * reverse, 5) * reverse
    assert np.abs(back - system.start).max() < 1e-13 * np.linalg.norm(system.jacobian(5))


@pytest.mark.parametrize("seed", range(200, 208))
def test_the_jacobian_is_symplectic_and_leaves_the_trajectory_alone(hamc, seed):
    system = System(hamc, seed)
    jacobian = system.jacobian(5)
    assert np.abs(jacobian.T @ system.form @ jacobian - system.form).max() < 1e-13 * np.linalg.norm(jacobian) ** 2
    plain, with_tangents = (system.run(system.start, 5, *words)[1] for words in ([], ["--sensitivity"]))
    assert len(plain) > 0
    assert [event["t"] for event in plain] == pytest.approx([event["t"] for event in with_tangents], rel=1e-15)


@pytest.mark.parametrize("seed", range(300, 308))
def test_the_jacobian_agrees_with_differences(hamc, seed):
    system = System(hamc, seed)
    e = 1 if seed % 4 < 2 else 0.8
    jacobian = system.jacobian(3, e)
    nudge = 1e-7 * system.random.normal(size=len(system.names))
    difference = (system.flow(system.start + nudge, 3, e) - system.flow(system.start - nudge, 3, e)) / 2
    assert np.linalg.norm(difference - jacobian @ nudge) < 1e-6 * np.linalg.norm(difference)
