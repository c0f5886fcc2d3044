"""Lagrangians and constraints: the faults of a model, starts, and motions with closed forms."""
import math
import re

import pytest

PLANE = "coords x, y\nlagrangian L = (x'^2 + y'^2)/2\n"


@pytest.mark.parametrize("text, line, cause", [
    ("coords x, y\nlagrangian L = x'^2/2 + x*y'", 2, "degenerate"),
    ("coords x, y\nlagrangian L = (x' + cos(x)*y')^2", 2, "degenerate"),
    ("coords x, y, z\nlagrangian L = (x' + y')^2 + z'^2\nconstraint z' = x' + y'", 2, "degenerate"),
    (PLANE + "constraint x'^2 + y'^2 = 1", 3, "not affine"),
    (PLANE + "constraint abs(x') = y'", 3, "not affine"),
    (PLANE + "constraint x' = y'\nconstraint 2*x' = 2*y' + t", 4, "disagree"),
    (PLANE + "constraint x = 0\nconstraint x' = 1", "[34]", "disagree"),
    (PLANE + "constraint t = 1", 3, "no coordinate"),
    (PLANE + "constraint x = y\ninit x = 1e-30", 3, "start breaks"),
    (PLANE + "constraint x' = y'\ninit x' = 1, y' = 1.000001", 3, "start breaks"),
    (PLANE + "constraint y'*cos(x) = x'*sin(x)\ninit x = pi/2, x' = 1", 3, "start breaks"),
    ("attitude R body a, b, c\nlagrangian L = a^2 + b^2 + c^2\ninit R_x = 1", 1, "unit length"),
    ("coords r, f\nlagrangian L = (r'^2 + r^2*f'^2)/2", 2, "singular"),
    ("coords x\nlagrangian L = x'^2/2 - sign(x - 1000)/1e9", 2, "discontinuous"),
    ("coords x\nlagrangian L = x'^2/2 + abs(x')", 2, "discontinuous"),
    ("param k = 0\ncoords x\nmomenta p\nhamiltonian H = p^2/2 + k*sign(x)", 4, "discontinuous"),
    ("coords x\nmomenta p\nhamiltonian H = sqrt(1 + p^2)\nwall w: x >= 0 restitution 1", 4, "quadratic"),
    ("coords x, y\nmomenta p, q\nhamiltonian H = p^2 - q^2\nwall w: x >= 0 restitution 1", 4, "positive-definite"),
    ("coords x\nmomenta p\nhamiltonian H = p^2\nwall w: p >= 0 restitution 1", 4, "gap"),
    ("state x\nflow x' = 1\nwall w: x <= 1 restitution 1", 3, "restitution"),
])
def test_a_faulty_model_is_told_the_line_and_the_cause(hamc, text, line, cause):
    said = hamc("run", hamc.model(text), "--to", 1, status=2).stderr
    assert re.search(rf"model.ham:{line}:\d+: error: .*{cause}", said), said


@pytest.mark.parametrize("potential", ["x*sign(x)", "sign(x)*x^2", "max(x, -2*x)", "abs(x - 1)^3"])
def test_a_continuous_kink_is_no_fault(hamc, potential):
    assert hamc("show", hamc.model(f"coords x\nlagrangian L = x'^2/2 - {potential}")).stderr == ""


@pytest.mark.parametrize("statement, warned", [
    ("surface s: a = 1", True), ("wall s: sin(a/2) >= 0 { p -> -p }", True),
    ("surface s: sin(a/2) = 0", False), ("wall s: cos(a) >= 0 { p -> -p }", False),
])
def test_a_surface_that_is_not_periodic_draws_a_warning(hamc, statement, warned):
    model = hamc.model(f"coords a mod 2*pi\nmomenta p\nhamiltonian H = p^2\n{statement}")
    assert ("not periodic" in hamc("show", model).stderr) == warned


@pytest.mark.parametrize("text", [
    PLANE + "constraint (1 - t)*y' = 0\ninit x' = 1",
    PLANE + "constraint (1 - x)*y' = 0\ninit x' = 1",
    "coords r, f\nlagrangian L = (r'^2 + r^2*f'^2)/2\ninit r = 1, r' = -1",
])
def test_a_loss_of_rank_stops_the_run(hamc, text):
    done = hamc("run", hamc.model(text), "--to", 2, status=4)
    assert "rank" in done.stderr
    assert float(done.stdout.splitlines()[-1].split(",")[0]) == pytest.approx(1, abs=1e-6)


def test_an_override_is_followed_by_what_names_it(hamc):
    text = "param m = 1, k = 2*m\nstate x, y\nflow x' = 0, y' = 0\ninit x = k, y = x + 1"
    assert [hamc.run(text, "--to", 1, "--set", setting)[0][0]["y"] for setting in ("m=3", "k=5", "x=7")] == [7, 6, 8]
    assert "depends on itself" in hamc("run", "model.ham", "--to", 1, "--set", "m=k", status=2).stderr


def test_a_velocity_that_no_constraint_holds_starts_at_zero(hamc):
    rows, _ = hamc.run("coords x, y, z\nlagrangian L = x'^2 + x'*y' + y'^2 + z'^2\nconstraint z' = 2*x'\ninit z' = 1",
                       "--to", 1)
    assert (rows[0]["x'"], rows[0]["y'"]) == (0.5, 0)


@pytest.mark.parametrize("scale", [1e-12, 1, 1e12])
def test_a_bead_on_a_turning_rod_at_any_scale(hamc, scale):
    rows, _ = hamc.run(f"""
        coords x, y
        lagrangian L = {scale}*(x'^2 + y'^2)/2
        constraint y*cos(t) = x*sin(t)
        constraint (y*cos(t) - x*sin(t))' = 0
        output push = (reaction(y)*cos(t) - reaction(x)*sin(t))/{scale}
        init x = {scale}""", "--to", 5)
    assert rows[-1]["x"] == pytest.approx(scale * math.cosh(5) * math.cos(5), rel=1e-12)
    assert rows[-1]["push"] == pytest.approx(2 * scale * math.sinh(5), rel=1e-12)


def test_a_free_body_moves_alike_in_both_frames(hamc):
    body = "attitude R body w1, w2, w3\nlagrangian L = (w1^2 + 2*w2^2 + 3*w3^2)/2\ninit w1 = 1, w2 = 2, w3 = 1/2"
    space = """attitude R spatial w1, w2, w3
        lagrangian L = sum(j in 1..3, j*(R[1, j]*w1 + R[2, j]*w2 + R[3, j]*w3)^2)/2
        init w1 = 1, w2 = 2, w3 = 1/2"""
    ends = [hamc.run(text, "--to", 10)[0][-1] for text in (body, space)]
    for part in ("R_w", "R_x", "R_y", "R_z"):
        assert ends[0][part] == pytest.approx(ends[1][part], abs=1e-12)


def test_a_reaction_takes_its_share_of_a_contact_force(hamc):
    """A bead on a slope of 45 degrees rests against an upright wall."""
    rows, _ = hamc.run("""
        coords x, y
        lagrangian L = (x'^2 + y'^2)/2 - y
        constraint y = x
        wall stopper: x >= 0 restitution 0
        output support = reaction(y)""", "--to", 1)
    assert (rows[-1]["support"], rows[-1]["lambda_stopper"]) == pytest.approx((1, 1), abs=1e-14)


def test_constraints_and_quaternions_hold_over_a_million_steps(hamc):
    model = hamc.model("""
        coords x, y, z
        attitude R body w1, w2, w3
        lagrangian L = (x'^2 + y'^2 + z'^2 + w1^2 + 2*w2^2 + 3*w3^2)/2 - z
        constraint x^2 + y^2 + z^2 = 1
        constraint w3 = x*y' - y*x'
        output off = abs(x^2 + y^2 + z^2 - 1) + abs(w3 - x*y' + y*x') + abs(R_w^2 + R_x^2 + R_y^2 + R_z^2 - 1)
        init x = 1, y' = 1, w1 = 1, w2 = 2""")
    done = hamc("run", model, "--to", 400000, "--stats")
    assert int(re.search(r"steps +(\d+)", done.stderr)[1]) >= 10**6
    assert max(float(row.split(",")[-1]) for row in done.stdout.splitlines()[1:]) < 1e-12
