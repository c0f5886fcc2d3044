"""--method: each method's order or tolerance, on rows and on events, and what it refuses."""
from math import asin, log2, pi, sin, sqrt

import pytest
from scipy.special import ellipj, ellipkinc

PENDULUM = """
coords theta mod 2*pi; momenta p; hamiltonian H = p^2/2 + 1 - cos(theta)
wall floor: cos(theta) >= 0 restitution 1
init p = 1.8
"""
KAPPA = 0.81
QUARTER = ellipkinc(asin(sqrt(1 / (2 * KAPPA))), KAPPA)  # the time of the first impact

QUARTIC = "coords x; momenta p; hamiltonian H = p^2/2 + x^4/4; init x = 1"

ROBERTSON = """
state a, b, c
flow a' = -0.04*a + 1e4*b*c, b' = 0.04*a - 1e4*b*c - 3e7*b^2, c' = 3e7*b^2
init a = 1
"""

ORDERS = {"verlet": 2, "verlet6": 6, "verlet8": 8, "gauss2": 2, "gauss4": 4, "gauss6": 6, "gauss8": 8}
ADAPTIVE = ["rk8pd", "bsimp", "msbdf"]


def errors_on_the_pendulum(hamc, *method):
    """The greatest error of the rows, which fall inside the steps, and of the impacts' times."""
    rows, events = hamc.run(PENDULUM, "--to", 6, "--every", 0.07, "--method", *method)

    def theta(t):
        swing = round(t / (2 * QUARTER))
        return (-1)**swing * 2 * asin(sqrt(KAPPA) * ellipj(t - 2 * QUARTER * swing, KAPPA)[0])
    assert len(events) == 3 and all(abs(abs(event["theta"]) - pi / 2) < 1e-14 for event in events)
    return (max(abs(row["theta"] - theta(row["t"])) for row in rows),
            max(abs(event["t"] - (2 * k + 1) * QUARTER) for k, event in enumerate(events)))


@pytest.mark.parametrize("method, order", ORDERS.items())
def test_rows_and_impacts_have_the_order_of_the_method(hamc, method, order):
    coarse, fine = (errors_on_the_pendulum(hamc, method, "--step", QUARTER / count) for count in (4.03, 8.03))
    assert [log2(a / b) for a, b in zip(coarse, fine)] == pytest.approx([order, order], abs=0.5)


@pytest.mark.parametrize("method", ADAPTIVE)
@pytest.mark.parametrize("tolerance", [1e-7, 1e-12])
def test_rows_and_impacts_follow_the_tolerance(hamc, method, tolerance):
    assert max(errors_on_the_pendulum(hamc, method, "--tol", tolerance)) < 100 * tolerance


@pytest.mark.parametrize("method", ["verlet", "verlet6", "gauss4"])
def test_the_energy_error_does_not_grow_in_ten_million_steps(hamc, method):
    rows, _ = hamc.run(QUARTIC, "--to", 5e5, "--every", 97.3, "--method", method, "--step", 0.05)
    errors = [abs(row["H"] - 0.25) for row in rows]
    assert 0 < max(errors[-500:]) < 1.02 * max(errors[:500]) < 0.05**ORDERS[method]


def test_sums_are_compensated(hamc):
    rows, _ = hamc.run("coords x; momenta p; hamiltonian H = p^2/2; init x = 1, p = 0.1", "--to", 1000,
                       "--method", "verlet", "--step", 0.001)
    assert rows[-1]["x"] == pytest.approx(101, abs=3e-14)


def test_a_splitting_keeps_its_order_with_a_drive(hamc):
    model = "coords x; momenta p; hamiltonian H = p^2/2 + p*sin(2*t) + x^2/2 - x*cos(3*t); init x = 1"
    exact = hamc.run(model, "--to", 4)[0][-1]["x"]
    coarse, fine = (hamc.run(model, "--to", 4, "--method", "verlet6", "--step", h)[0][-1]["x"] for h in (0.1, 0.05))
    assert log2((coarse - exact) / (fine - exact)) == pytest.approx(6, abs=0.2)


@pytest.mark.parametrize("method", [["verlet", "--step", 0.3], ["gauss4", "--step", 0.3], *zip(ADAPTIVE)])
def test_neither_the_grid_nor_a_section_changes_the_trajectory(hamc, method):
    def end(model, every):
        return hamc.run(model, "--to", 20, "--every", every, "--method", *method)[0][-1]
    assert end(QUARTIC, 20) == end(QUARTIC, 0.11)
    if "--step" in method:
        assert end(QUARTIC + "; surface plane: x = 0.2", 20) == pytest.approx(end(QUARTIC, 20), abs=1e-13)


@pytest.mark.parametrize("method", ["bsimp", "msbdf"])
def test_stiff_problems_give_the_published_values(hamc, method):
    """Both are from Mazzia and Magherini's Test Set for Initial Value Problem Solvers."""
    end = hamc.run(ROBERTSON, "--to", 1e11, "--every", 1e11, "--method", method)[0][-1]
    assert [end[name] for name in "abc"] == pytest.approx(
        [0.2083340149701255e-7, 0.8333360770334713e-13, 0.9999999791665050], rel=1e-6, abs=0)
    end = hamc.run("state x, v; flow x' = v, v' = 1000*(1 - x^2)*v - x; init x = 2", "--to", 2000,
                   "--every", 2000, "--method", method)[0][-1]
    assert [end["x"], end["v"]] == pytest.approx([1.706167732170469, -0.8928097010248125e-3], rel=1e-9, abs=0)


@pytest.mark.parametrize("method", ["bsimp", "msbdf"])
def test_rows_and_events_inside_stiff_steps(hamc, method):
    """Prothero and Robinson's equation falls back on sin(t) within 1e-8 after each jump."""
    rows, events = hamc.run("""
        state x; flow x' = -1e9*(x - sin(t)) + cos(t)
        surface half: x = 1/2 when rising { x -> 1 }""", "--to", 8, "--every", 0.1, "--method", method, "--tol", 1e-10)
    assert [event["t"] for event in events] == pytest.approx([pi / 6, 13 * pi / 6], abs=1e-9)
    assert [row["x"] for row in rows] == pytest.approx([sin(row["t"]) for row in rows], abs=1e-9)


@pytest.mark.parametrize("method", [["verlet6", "--step", 0.05], ["msbdf", "--tol", 1e-8], ["rk8pd"]])
def test_a_chattering_ball_comes_to_rest_and_lifts_off(hamc, method):
    _, events = hamc.run("""
        coords y; momenta p; hamiltonian H = p^2/2 + y
        wall table: y >= 1.2*sin(t - 2) restitution 1/2
        init y = 1.2*sin(-2) + 0.1, p = 1.2*cos(2)""", "--to", 3.2, "--method", *method)
    assert [event["kind"] for event in events[-2:]] == ["contact", "liftoff"]
    assert events[-1]["t"] == pytest.approx(2 + asin(1 / 1.2), abs=1e-9)


def test_taylor_suggests_a_stiff_method_only_for_a_stiff_model(hamc):
    assert "--method bsimp" in hamc("run", hamc.model(ROBERTSON), "--to", 100).stderr
    assert hamc("run", hamc.model(QUARTIC), "--to", 1e5).stderr == ""


def test_stages_that_do_not_converge_stop_the_run(hamc):
    done = hamc("run", hamc.model(QUARTIC), "--to", 100, "--method", "gauss4", "--step", 20, status=4)
    assert "smaller --step" in done.stderr


@pytest.mark.parametrize("model, words, message", [
    ("coords x; momenta p; hamiltonian H = (1 + x^2)*p^2", "verlet --step 1", "separable"),
    (QUARTIC + "; force x: -p", "gauss4 --step 1", "not Hamiltonian"),
    (ROBERTSON, "gauss4 --step 1", "no Hamiltonian"),
    ("coords x, y; lagrangian L = x'^2 + y'^2; constraint x' = y*y'", "gauss2 --step 1", "constraints"),
    (QUARTIC, "verlet", "--step H"),
    (QUARTIC, "verlet --step -1", "--step"),
    (QUARTIC, "verlet --step 1 --tol 1e-9", "does not apply"),
    (QUARTIC, "rk8pd --step 1", "its own steps"),
    (QUARTIC, "rk8pd --sensitivity", "needs --method taylor"),
    (QUARTIC, "verlett", "verlet"),
])
def test_a_method_that_does_not_fit_is_refused(hamc, model, words, message):
    assert message in hamc("run", hamc.model(model), "--to", 1, "--method", *words.split(), status=2).stderr


@pytest.mark.parametrize("method", ADAPTIVE)
def test_bounces_accumulate_at_the_right_time(hamc, method):
    rows, events = hamc.run("""
        coords y; momenta p; hamiltonian H = p^2/2 + y
        wall floor: y >= 0 restitution 1/2
        init p = 1""", "--to", 6, "--every", 6, "--method", method)
    assert (events[-1]["kind"], events[-1]["t"]) == ("contact", pytest.approx(4, abs=1e-10))
    assert rows[-1]["lambda_floor"] == pytest.approx(1)
