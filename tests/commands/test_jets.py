"""The generated jets, in vectors of every width and in lanes, against quadrature and SciPy."""
import platform
import random
import re
import subprocess

import mpmath
import numpy
import pytest
from conftest import read_table
from scipy.integrate import solve_ivp

TARGETS = ["cc", "cc -DHAM_PORTABLE"] + (["cc -mno-avx512f"] if platform.machine() == "x86_64" else [])
FUNCTIONS = ["sqrt(u)", "cbrt(u - 2)", "exp(u)", "log(u)", "sin(u)", "cos(u)", "tan(u)", "asin(u)", "acos(u)",
             "atan(u)", "sinh(u)", "cosh(u)", "tanh(u)", "asinh(u)", "acosh(1 + u)", "atanh(u)", "atan2(u, 1 - t)",
             "u^(-3/2)", "u^(2/7)", "u^-3", "(u - 1/2)^5", "u^t", "2^u", "t/(1 + u^2)", "1/cosh(u)",
             "1/(3 - exp(u))", "(sqrt(u) - 2)/sqrt(u)", "t*u*sin(u) + t*u*cos(u) + t/u"]


def integral(formula, start):
    """Over 0 <= t <= 1, along u = start*exp(t/2)."""
    names = {**vars(mpmath), "cbrt": lambda a: -mpmath.cbrt(-a)}
    code = formula.replace("^", "**")
    with mpmath.workdps(25):
        return float(mpmath.quad(lambda t: eval(code, names, {"t": t, "u": start * mpmath.exp(t / 2)}), [0, 1]))


def every_function():
    flows = "\n".join(f"flow y[{i}]' = {formula}" for i, formula in enumerate(FUNCTIONS, 1))
    return f"state u, y[1..{len(FUNCTIONS)}]\nflow u' = u/2\n{flows}\ninit u = 0.4"


def assert_integrals(row, start):
    for i, formula in enumerate(FUNCTIONS, 1):
        assert row[f"y[{i}]"] == pytest.approx(integral(formula, start), rel=1e-14, abs=1e-17), formula


@pytest.mark.parametrize("compiler", TARGETS[:2])
def test_every_function(hamc, compiler):
    done = hamc("run", hamc.model(every_function()), "--to", 1, "--every", 1, env={"CC": compiler})
    assert_integrals(read_table(done.stdout)[-1], 0.4)


def test_every_function_in_lanes(hamc):
    rows = read_table(hamc("sweep", hamc.model(every_function()), "--to", 1, "--vary", "u=0.25:0.5:2").stdout)
    for row in rows:
        assert_integrals(row, row["start_u"])


@pytest.mark.parametrize("compiler", TARGETS)
def test_like_functions_share_vectors(hamc, compiler):
    """Some angles and exponents are beyond the range of the vector functions."""
    model = hamc.model("""const N = 21
        state a[1..N], b[1..N], y[1..N], z[1..N]
        for i in 1..N { flow a[i]' = 1/8, b[i]' = -1, y[i]' = sin(a[i]) + 2*cos(a[i]), z[i]' = exp(b[i]) }
        init a[i in 1..N] = (-2)^i, b[i in 1..N] = 740 - 70*i""")
    end = read_table(hamc("run", model, "--to", 8, "--every", 8, env={"CC": compiler}).stdout)[-1]
    for i in range(1, 22):
        a, b = (-2.0) ** i, mpmath.mpf(740 - 70 * i)
        swept = mpmath.cos(a) - mpmath.cos(a + 1) + 2 * (mpmath.sin(a + 1) - mpmath.sin(a))
        assert end[f"y[{i}]"] == pytest.approx(float(8 * swept), abs=1e-14 * abs(a))
        assert end[f"z[{i}]"] == pytest.approx(float(mpmath.exp(b) - mpmath.exp(b - 8)), rel=1e-13, abs=1e-300)


def test_large_model_without_a_pattern(hamc):
    """Hardly two equations are alike, so operations are grouped by their depth alone."""
    size, choose = 60, random.Random(1)

    def term(depth):
        if depth == 0:
            return f"x[{choose.randrange(size)}]"
        form = choose.choice(["sin({})", "cos({})*{}", "({} - {}/3)", "{}/(2 + {}**2)", "({}*t + {})/2"])
        return form.format(term(depth - 1), term(choose.randrange(depth)))

    rates = [f"{term(3)} - {term(2)}" for _ in range(size)]
    flows = "\n".join(f"flow x[{i}]' = {rate}" for i, rate in enumerate(rates))
    rows, _ = hamc.run(f"state x[0..{size - 1}]\n{flows}\ninit x[i in 0..{size - 1}] = sin(i)", "--to", 1)
    code = compile(f"[{', '.join(rates)}]", "rates", "eval")
    expected = solve_ivp(lambda t, x: eval(code, vars(numpy), {"t": t, "x": x}), (0, 1),
                         numpy.sin(numpy.arange(size)), method="DOP853", rtol=1e-13, atol=1e-13).y[:, -1]
    assert [rows[-1][f"x[{i}]"] for i in range(size)] == pytest.approx(expected, abs=1e-10)


DRIVEN = """param w = 1
    coords theta
    momenta p
    hamiltonian H = p^2/2 - cos(theta) + theta*sin(w*t)/4 + abs(theta)/8
    wall side: cos(theta) >= 1/2 restitution 0.9
    init p = 1.5"""


@pytest.mark.parametrize("compiler", [TARGETS[0], TARGETS[-1]])
def test_a_run_ignores_its_lane_and_its_neighbours(hamc, compiler):
    def sweep(grid):
        words = ["--to", 300, "--vary", f"w={grid}", "--threads", 1]
        return hamc("sweep", hamc.model(DRIVEN), *words, env={"CC": compiler}).stdout.splitlines()[1:]

    many = sweep("0.5:1.5:17")
    assert sweep("1.5:0.5:5") == many[::-4]
    assert sweep("1:1:1") == [many[8]]


def test_lanes_agree_with_single_runs(hamc):
    for row in read_table(hamc("sweep", hamc.model(DRIVEN), "--to", 12, "--vary", "w=0.5:1.5:3").stdout):
        rows, events = hamc.run(DRIVEN, "--to", 12, "--set", f"w={row['start_w']}")
        assert row["events"] == len(events) > 2
        assert (row["theta"], row["p"]) == pytest.approx((rows[-1]["theta"], rows[-1]["p"]), abs=1e-12)


def test_lanes_solve_a_mass_matrix(hamc):
    """Three pendulums in a chain, against their equations written by hand."""
    model = hamc.model("""coords q[1..3]
        lagrangian L = sum(i in 1..3, (4 - i)*cos(q[i]) +
                           sum(j in 1..3, (4 - max(i, j))*cos(q[i] - q[j])*q[i]'*q[j]'/2))
        init q[2] = 1/2, q[3] = -1""")
    index = numpy.arange(3)
    weights = 3 - numpy.maximum.outer(index, index)

    def rates(_, state):
        q, v = state[:3], state[3:]
        angles = numpy.subtract.outer(q, q)
        force = -(weights * numpy.sin(angles)) @ v**2 - (3 - index) * numpy.sin(q)
        return [*v, *numpy.linalg.solve(weights * numpy.cos(angles), force)]

    for row in read_table(hamc("sweep", model, "--to", 3, "--vary", "q[1]=0:2:3").stdout):
        start = [row["start_q[1]"], 0.5, -1, 0, 0, 0]
        expected = solve_ivp(rates, (0, 3), start, method="DOP853", rtol=1e-13, atol=1e-13).y[:3, -1]
        assert [row[f"q[{i}]"] for i in (1, 2, 3)] == pytest.approx(expected, abs=1e-10)


LINKAGE = """param a = 1
    coords x[1..2], y[1..2]
    lagrangian L = (x'^2 + y'^2)/2 - y[1] - y[2]
    constraint x[1]^2 + y[1]^2 = 1
    constraint (x[2] - x[1])^2 + (y[2] - y[1])^2 = 1
    init x[1] = sin(a), y[1] = -cos(a), x[2] = x[1] + 1, y[2] = y[1]\n"""


def linkage_in_angles(start, end):
    """Where the second bob is, from the equations of the two angles."""
    def rates(_, state):
        a, b, u, v = state
        cosine, sine = numpy.cos(a - b), numpy.sin(a - b)
        force = [-sine * v**2 - 2 * numpy.sin(a), sine * u**2 - numpy.sin(b)]
        return [u, v, *numpy.linalg.solve([[2, cosine], [cosine, 1]], force)]

    angles = solve(rates, [start, numpy.pi / 2, 0, 0], end)[:2]
    return sum(numpy.sin(angles)), -sum(numpy.cos(angles))


@pytest.mark.parametrize("compiler", [TARGETS[0], TARGETS[-1]])
@pytest.mark.parametrize("redundant", ["", "constraint x[2]^2 + y[2]^2 = 2*(x[1]*x[2] + y[1]*y[2])"])
def test_lanes_solve_constraints(hamc, compiler, redundant):
    """A redundant constraint needs pivoting, which is done lane by lane."""
    done = hamc("sweep", hamc.model(LINKAGE + redundant), "--to", 5, "--vary", "a=0.2:1.2:3", env={"CC": compiler})
    for row in read_table(done.stdout):
        assert (row["x[2]"], row["y[2]"]) == pytest.approx(linkage_in_angles(row["start_a"], 5), abs=1e-10)


def test_lanes_stay_on_constraints_whatever_their_neighbours(hamc):
    """With a = 0, the constraint on z says nothing, so that lane alone needs pivoting."""
    model = hamc.model("""param a = 1
        coords x, y, z
        lagrangian L = (x'^2 + y'^2 + z'^2)/2 - y - z^2/2
        constraint x^2 + y^2 = 1
        constraint a*(z - x*y) = 0
        init x = 1, z' = 1, y' = 1""")

    def sweep(grid):
        return hamc("sweep", model, "--to", 2000, "--vary", f"a={grid}", "--threads", 1).stdout.splitlines()

    many = sweep("0:2:9")
    assert sweep("2:0:3")[1:] == many[:0:-4]
    free, *held = read_table("\n".join(many))
    assert free["z"] == pytest.approx(numpy.sin(2000), abs=1e-11)
    for row in held:
        assert (row["x"] ** 2 + row["y"] ** 2, row["z"]) == pytest.approx((1, row["x"] * row["y"]), abs=1e-15)


def test_lanes_turn_an_attitude(hamc):
    """The axis of a free symmetric top goes round its momentum, which is (1, 0, c), at the rate of that length."""
    model = hamc.model("""param c = 1
        attitude R body w1, w2, w3
        lagrangian L = (w1^2 + w2^2 + w3^2/2)/2
        output height = R[3, 3], length = R_w^2 + R_x^2 + R_y^2 + R_z^2
        init w1 = 1, w3 = 2*c""")
    for row in read_table(hamc("sweep", model, "--to", 3000, "--vary", "c=0.5:2:4").stdout):
        square = 1 + row["start_c"] ** 2
        assert row["height"] == pytest.approx(1 - (1 - numpy.cos(3000 * numpy.sqrt(square))) / square, abs=1e-10)
        assert row["length"] == pytest.approx(1, abs=1e-15)


def test_lanes_stop_where_constraints_lose_rank(hamc):
    """A bead on a figure of eight, which gets to the crossing only if it is fast enough."""
    text = """param v = 1
        coords x, y
        lagrangian L = (x'^2 + y'^2)/2 + x
        constraint y^2 = x^2 - x^4
        init x = 1, y' = v"""
    slow, fast = read_table(hamc("sweep", hamc.model(text), "--to", 9, "--vary", "v=1:2:2").stdout)
    assert (slow["status"], slow["t"]) == (0, 9)
    assert fast["status"] != 0 and abs(fast["x"]) < 1e-2


def test_lanes_keep_to_the_branch_of_a_root(hamc):
    """The series of the first root is that of 5 - t, to rounding. The tank runs dry at t = 2*sqrt(h)."""
    model = hamc.model("""state y, h, a, b
        flow y' = sqrt((5 - t)^2 + 1e-30), h' = -sqrt(h), a' = 9*b, b' = -9*a
        init a = 1""")
    for row in read_table(hamc("sweep", model, "--to", 8, "--vary", "h=1:25:4").stdout):
        assert row["y"] == pytest.approx(17, abs=1e-12)
        assert row["h"] == pytest.approx(max(numpy.sqrt(row["start_h"]) - 4, 0) ** 2, abs=1e-12)


def test_energy_does_not_drift(hamc):
    """An error that is the same in each of the 30,000 steps would come to 1e-12."""
    rows, _ = hamc.run("""coords x, y
        momenta px, py
        hamiltonian H = (px^2 + py^2 + x^2 + y^2)/2 + x^2*y - y^3/3
        init y = 0.1, px = 0.35, py = 0.1""", "--to", 40000)
    assert max(abs(row["H"] / rows[0]["H"] - 1) for row in rows) < 1e-13


def solve(rates, start, end):
    return solve_ivp(rates, (0, end), start, method="DOP853", rtol=1e-13, atol=1e-13).y[:, -1]


def packed_model(factors):
    """Products of sums, hardly two of the same lengths, and a square if the count is odd. Also the rates."""
    choose = random.Random(factors)

    def linear(length):
        return "(" + " + ".join(f"x[{i}]*{choose.randrange(1, 30)}/97" for i in choose.sample(range(7), length)) + ")"

    lengths = [(a, b) for a in range(2, 8) for b in range(a, 8)]
    terms = [f"{linear(a)}*{linear(b)}" for a, b in lengths[:factors // 2]] + [f"{linear(2)}**2"] * (factors % 2)
    rates = [" + ".join([f"x[{(i + 1) % 7}] - x[{(i - 1) % 7}]", *terms[i::7]]) for i in range(7)]
    flows = "\n".join(f"flow x[{i}]' = {rate}" for i, rate in enumerate(rates))
    return f"state x[0..6]\n{flows}\ninit x[i in 0..6] = sin(i)", compile(f"[{', '.join(rates)}]", "rates", "eval")


@pytest.mark.parametrize("factors, target", [(16, 0), (13, -1), (24, 0), (25, 1), (32, -1), (33, 0)])
def test_packed_operands_where_the_kernel_changes(hamc, factors, target):
    text, code = packed_model(factors)
    model = hamc.model(text)
    hamc("gen", model, "-o", ".")
    counts = re.findall(r"factors\d, \d+, (\d+), k", (hamc.folder / "model.c").read_text("utf-8"))
    assert sum(map(int, counts)) == factors
    end = read_table(hamc("run", model, "--to", 2, "--every", 2, env={"CC": TARGETS[target]}).stdout)[-1]
    expected = solve(lambda _, x: eval(code, {"x": x}), numpy.sin(numpy.arange(7)), 2)
    assert [end[f"x[{i}]"] for i in range(7)] == pytest.approx(expected, abs=1e-11)


def test_packed_short_vectors_stay_within_their_factors(hamc):
    """With two reals in a vector, 13 factors are too many for a filter and less than half of the largest packed set."""
    hamc("gen", hamc.model(packed_model(13)[0]), "--standalone", "-o", ".")
    subprocess.run(["cc", "-std=c99", "-O2", "-Wall", "-Werror", "-c", "model.c"], cwd=hamc.folder, check=True)


@pytest.mark.parametrize("compiler", [TARGETS[0], TARGETS[-1]])
def test_lanes_weight_many_powers(hamc, compiler):
    """There are enough for loops in lanes, and the two exponents must not share one."""
    model = hamc.model("""const N = 150
        param w = 1
        state u[1..N], y[1..N]
        for i in 1..N { flow u[i]' = w*u[i]/i, y[i]' = u[i]^if(i % 3 == 0, -3/2, -2/7) + sin(y[i] - t)^2/10^40 }
        init u[i in 1..N] = 1""")
    for row in read_table(hamc("sweep", model, "--to", 9, "--vary", "w=-1:2:2", env={"CC": compiler}).stdout):
        for i in range(1, 151):
            rate = (-2 / 7 if i % 3 else -3 / 2) * row["start_w"] / i
            assert row[f"y[{i}]"] == pytest.approx(numpy.expm1(9 * rate) / rate, rel=1e-14)


def test_lanes_gather_a_factor_with_its_like(hamc):
    """The mixing makes the model long enough for loops in lanes. Of a^2 and b^2, only one is a factor."""
    model = hamc.model("""param r = 1/2
        state x[0..15], a, b, c
        let f[i in 0..15, k in 0..40] = if(k == 0, x[i], r*f[i, k - 1] + (1 - r)*f[(i + 1) % 16, k - 1])
        flow a' = -b, b' = a, c' = b^3
        for i in 0..15 { flow x[i]' = if(i % 2 == 1, a^2, b^2) - f[i, 40] }""")

    def rates(_, state):
        mixed, (a, b, _) = state[:16], state[16:]
        for _ in range(40):
            mixed = (mixed + numpy.roll(mixed, -1)) / 2
        return [*(numpy.tile([b**2, a**2], 8) - mixed), -b, a, b**3]

    for row in read_table(hamc("sweep", model, "--to", 3, "--vary", "a=1:2:2").stdout):
        expected = solve(rates, [0] * 16 + [row["start_a"], 0, 0], 3)[:16]
        assert [row[f"x[{i}]"] for i in range(16)] == pytest.approx(expected, abs=1e-10)


@pytest.mark.parametrize("coupling", [0, 1.5])
def test_inertial_forces_in_velocities(hamc, coupling):
    """A driven double pendulum, against Lagrange's equations. With m = 0, the angles do not couple."""
    rows, _ = hamc.run("""param m = 1
        coords x, y
        momenta p, r
        let c = m*cos(x - y)/2
        hamiltonian H = (p^2 + 2*r^2 - 2*c*p*r)/(2*(2 - c^2)) - 2*cos(x) - cos(y)
        force y: sin(2*t)
        init x = 1, y = -1/2""", "--to", 5, "--set", f"m={coupling}")

    def rates(t, state):
        x, y, u, v = state
        c, s = coupling * numpy.cos(x - y) / 2, coupling * numpy.sin(x - y) / 2
        force = [-s * v**2 - 2 * numpy.sin(x), s * u**2 - numpy.sin(y) + numpy.sin(2 * t)]
        return [u, v, *numpy.linalg.solve([[2, c], [c, 1]], force)]

    assert (rows[-1]["x"], rows[-1]["y"]) == pytest.approx(tuple(solve(rates, [1, -0.5, 0, 0], 5)[:2]), abs=1e-11)


def test_lanes_leave_a_held_root_to_its_run(hamc):
    """An argument that is within rounding of 0 is held there. Taken as it is, it would add 4e-7 to y."""
    model = hamc.model("state h, y, u\nflow h' = 0, y' = sqrt(h - 1) + cos(u), u' = 1\ninit h = 2")
    held, free = read_table(hamc("sweep", model, "--to", 30, "--vary", f"h={1 + 2**-52!r}:2:2").stdout)
    assert (held["y"], free["y"]) == pytest.approx((numpy.sin(30), 30 + numpy.sin(30)), abs=1e-13)


@pytest.mark.parametrize("verb, n, flags", [("run", 5, ""), ("run", 5, "-Os"), ("sweep", 3, "")])
def test_central_forces(hamc, verb, n, flags):
    """Each pair has a quotient by a root, a real power and a steep whole one. Ten pairs are enough for loops, and
    three for lanes to form their differences anew."""
    model = hamc.model(f"""const N = {n}
        coords x[1..N], y[1..N]
        momenta px[1..N], py[1..N]
        let r[i in 1..N, j in 1..N] = sqrt((x[i] - x[j])^2 + (y[i] - y[j])^2)
        hamiltonian H = (px^2 + py^2)/2 + sum(i in 1..N, sum(j in i + 1..N, cos(r[i, j]) - 1/r[i, j] + 1/r[i, j]^6))
        init x[i in 1..N] = cos(i)*sqrt(i), y[i in 1..N] = sin(i)*sqrt(i)""")

    def rates(_, state):
        gaps = state[:2 * n].reshape(2, n, 1) - state[:2 * n].reshape(2, 1, n)
        r = numpy.hypot(*gaps) + numpy.eye(n)
        return [*state[2 * n:], *(gaps * (numpy.sin(r) - r**-2 + 6 * r**-7) / r).sum(axis=2).flat]

    index = numpy.arange(1, n + 1)
    expected = solve(rates, [*numpy.cos(index) * index**0.5, *numpy.sin(index) * index**0.5, *[0] * 2 * n], 3)
    words = ["--every", 3] if verb == "run" else ["--vary", "px[1]=0:0:1"]
    end = read_table(hamc(verb, model, "--to", 3, *words, env={"HAMC_CFLAGS": flags}).stdout)[-1]
    assert [end[f"{axis}[{i}]"] for axis in "xy" for i in index] == pytest.approx(expected[:2 * n], abs=1e-10)


def test_lanes_see_the_pole_of_a_power_that_underflows(hamc):
    """The oscillator keeps the steps plain, and knows nothing of the pulse."""
    model = hamc.model("""state y, u, a, b
        flow y' = 10^12/(1 + (10^12*u)^2)^14, u' = 1, a' = b, b' = -a
        init a = 1""")
    area = float(mpmath.beta(0.5, 13.5))
    for row in read_table(hamc("sweep", model, "--to", 40, "--vary", "u=-30:-20:3").stdout):
        assert row["y"] == pytest.approx(area, rel=1e-12)


@pytest.mark.parametrize("compiler", [TARGETS[0], TARGETS[-1]])
def test_lanes_read_a_momentum_off_its_coordinate(hamc, compiler):
    """Only x and a share their columns with a driver: the drag reads v, and b cannot stand for c as well. The factor
    of x may be 0, or so small that its series underflows."""
    model = hamc.model("""param w = 1
        state x, p, y, v, a, b, c
        flow x' = w*p, p' = sin(t) - x*sqrt(1 + y^2), y' = v, v' = a - y - v/5, a' = b/3, b' = c, c' = cos(x) - a/9
        init x = 1, p = 0.5, y = 1, b = 1""")
    (hamc.folder / "w.csv").write_text("w\n0.3\n-0.1\n0\n1e-310\n")
    for row in read_table(hamc("sweep", model, "--to", 9, "--inputs", "w.csv", env={"CC": compiler}).stdout):
        def rates(t, state):
            x, p, y, v, a, b, c = state
            return [row["start_w"] * p, numpy.sin(t) - x * numpy.hypot(1, y), v, a - y - v / 5, b / 3, c,
                    numpy.cos(x) - a / 9]

        assert [row[name] for name in "xpyvabc"] == pytest.approx(solve(rates, [1, 0.5, 1, 0, 0, 1, 0], 9), rel=1e-10)


@pytest.mark.parametrize("second", ["1", "1e-160", "1e155"])
def test_lanes_keep_the_energy_in_any_unit_of_time(hamc, second):
    """Neither the mass nor the stiffness is a short number, and the square of a step need not be a double."""
    model = hamc.model(f"""param a = 1, second = {second}
        state x[1..3], p[1..3]
        flow x[i in 1..3]' = p[i]/(3*second), p[i in 1..3]' = -(x[i] + x[i]^3)/(7*second)
        output H = p[1]^2/3 + (x[1]^2 + x[1]^4/2)/7
        init x[i in 1..3] = a/i""")
    for row in read_table(hamc("sweep", model, "--to", "30000*second", "--vary", "a=1:2:2").stdout):
        assert row["H"] == pytest.approx((row["start_a"] ** 2 + row["start_a"] ** 4 / 2) / 7, rel=1e-13)


def test_lanes_keep_a_momentum_whose_coordinate_leaves_the_range(hamc):
    """The terms of x underflow in the first two runs. In the last, the step over the mass overflows."""
    model = hamc.model("""param m = 1, force = 1, second = 1
        state x, p, y, q, z, r
        flow x' = p/m, p' = force*cos(t/second)
        flow y' = q/second, q' = -sin(y)/second, z' = r/second, r' = -z/second
        init y = 1, z = 1""")
    (hamc.folder / "runs.csv").write_text("m,force,second\n1e70,1e-250,1\n1e30,1e-280,1\n1e-300,1e-100,1e12\n")
    for row in read_table(hamc("sweep", model, "--to", "30*second", "--inputs", "runs.csv").stdout):
        assert row["p"] / row["start_force"] / row["start_second"] == pytest.approx(numpy.sin(30), rel=1e-13)


@pytest.mark.parametrize("coords", ["x, y, a, b", "b, a, y, x"])
def test_a_light_part_that_constraints_hold_follows_the_heavy_ones(hamc, coords):
    """The springs pull on x and y, which have almost no mass. They move with a and b, as two oscillators."""
    model = hamc.model(f"""param m = 1
        coords {coords}
        lagrangian L = (m*x'^2 + 1000*m*y'^2 + a'^2 + b'^2)/2 - x^2 - 4*y^2
        constraint x + y = a
        constraint x - y = b
        init x = 1, y = 1, a = 2""")
    masses = [1e-3, 1e-7, 1e-9, 1e-11, 1e-12]
    (hamc.folder / "m.csv").write_text("m\n" + "".join(f"{m}\n" for m in masses))
    lanes = read_table(hamc("sweep", model, "--to", 9, "--inputs", "m.csv").stdout)
    for m, in_lane in zip(masses, lanes, strict=True):
        alone = read_table(hamc("run", model, "--to", 9, "--every", 9, "--set", f"m={m}").stdout)[-1]
        exact = numpy.cos(9 * numpy.sqrt([2 / (2 + m), 8 / (2 + 1000 * m)]))
        for row in alone, in_lane:
            assert [row["x"], row["y"]] == pytest.approx(list(exact), abs=1e-12)
