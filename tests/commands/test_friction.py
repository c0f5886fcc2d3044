"""The commands other than `run` and `check`, on models with friction."""
import sys

import pytest

from test_gen import build_and_run, run

PAD = """
param F = 1, Fs = F
coords x
momenta p
hamiltonian H = p^2/2 + x^2/2
friction pad: F static Fs along rate(x)
init x = 2.5
"""

# A puck slides on a table, and strikes a rough cushion. Two blocks rub on each other.
TABLE = """
model table
param F = 1, mu = 1/4
assume F > 0, mu > 0
coords x, y, theta, a, b
momenta px, py, l, pa, pb
hamiltonian H = (px^2 + py^2 + 2*l^2 + pa^2 + pb^2)/2
friction cloth: F along [rate(x), rate(y)]
wall cushion: y <= 1 restitution 1/2 friction mu along rate(x) - rate(theta)
friction blocks: 2*F along rate(a - b)
integral total = pa + pb
assert hybrid total
assert involution px, py
assert rate(H) == -F*norm([px, py]) - 2*F*abs(pa - pb)
assert after(px + l) == px + l on cushion
init px = 3, py = 4, pa = 1
"""


def shown(hamc, model, *options):
    sections = hamc.report("show", model, *options)["sections"]
    return {each["title"]: ["{left} {relation} {right}".format(**line) for line in each["lines"]] for each in sections}


def test_show_gives_the_forces_and_their_laws(hamc):
    sections = shown(hamc, PAD)
    assert sections["Equations of motion"] == ["x' = p", "p' = friction_pad - x"]
    assert sections["Friction pad"] == ["slip_pad = p", "sliding: friction_pad = -F*sign(slip_pad)",
                                        "sticking: slip_pad = 0", "sticking: abs(friction_pad) <= Fs"]
    assert shown(hamc, PAD, "--latex")["Friction pad"][-1].startswith(r"\text{sticking: } \left|")


def test_show_gives_a_rough_impact(hamc):
    sections = shown(hamc, TABLE)
    assert sections["Map of cushion"] == ["px -> px + impulse_cushion", "py -> -py/2", "l -> l - impulse_cushion"]
    assert "Lambda_cushion = 3*py/2" in sections["Friction in an impact on cushion"]
    assert "sticking: abs(friction_cushion) <= mu*lambda_cushion" in sections["Friction in contact with cushion"]


def test_show_gives_the_slip_for_a_surface_that_follows_a_statement(hamc):
    sections = shown(hamc, PAD + "surface s: stick pad { stop }")
    assert sections["Surface s, at each stick of pad, where the run stops"] == ["p = 0"]


def test_show_takes_friction_mode_by_mode(hamc):
    model = "discrete brake in {free, set}\ncoords x\nlagrangian L = x'^2/2\nfriction f: 1 + brake along x'\n"
    assert "sliding: friction_f = -2*sign(slip_f)" in shown(hamc, model)["Friction f, when brake == set"]


@pytest.mark.parametrize("search", ["--degree", "--momenta"])
def test_find_lists_only_what_friction_conserves(hamc, search):
    model = "coords a, b\nlagrangian L = a'^2/2 + b'^2\nfriction f: 1 along a' - b'\n"
    assert hamc.report("find", model, search, 1)["integrals"] == ["a' + 2*b'"]


def test_find_combines_integrals_that_a_rough_impact_changes(hamc):
    model = """coords x, y, a; lagrangian L = (x'^2 + y'^2 + a'^2)/2 - y
        wall w: y >= 0 restitution 1 friction 1 along x' - a'"""
    assert hamc.report("find", model, "--degree", 1)["preserved"] == ["F1 + F2"]


def test_coq_gets_no_claim_that_rests_on_friction(hamc):
    done = hamc("check", hamc.model(TABLE), "--coq", "table.v")
    assert done.stderr.count("it rests on the law of friction") == 4
    assert "px_commutes_with_py" in (hamc.folder / "table.v").read_text("utf-8")


@pytest.mark.parametrize("words, message", [
    (["run", "--to", 1, "--set", "F=-1"], "its bound is negative (F = -1)"),
    (["run", "--to", 1, "--set", "Fs=0.5"], "its static bound is less than its kinetic one"),
    (["run", "--to", 1, "--method", "verlet", "--step", 0.1], "with friction the flow is not Hamiltonian"),
    (["actions"], "with friction, the flow is not Hamiltonian"),
])
def test_refusals_point_at_the_friction(hamc, words, message):
    done = hamc(words[0], hamc.model(PAD).name, *words[1:], status=2)
    assert done.stderr.startswith("model.ham:6:1: error: ") and message in done.stderr


@pytest.mark.parametrize("line, status, message", [
    ("wall f: y >= 0 restitution 0 friction mu along y'", 0, "the speed towards the wall"),
    ("wall f: y + x >= 0 restitution 0 friction mu along 2*x' + 2*y'", 0, "the speed towards the wall"),
    ("wall f: y >= 0 restitution 0 friction mu along x' static 2", 2, "in that order"),
    ("wall f: y >= 0 restitution 0 friction mu kinetic 2 along x'", 2, "in that order"),
    ("friction f: mu along x' when t > 1", 2, "if(CONDITION, BOUND, 0)"),
])
def test_a_mistyped_friction_is_named(hamc, line, status, message):
    model = hamc.model(f"param mu = 1\ncoords x, y\nlagrangian L = x'^2 + y'^2 - y\n{line}\n")
    assert message in hamc("show", model, status=status).stderr


def test_a_slip_must_have_a_value_at_the_start(hamc):
    done = hamc("run", hamc.model(PAD.replace("along rate(x)", "along rate(x)*sqrt(1 - x)")), "--to", 1, status=2)
    assert "its slip has no value" in done.stderr


def test_an_orbit_knows_the_period_of_a_shaken_belt(hamc):
    """The friction is viscous, so the cycle is that of x'' + x' + x = 5 + sin(t), which is 5 - cos(t)."""
    model = """coords x; lagrangian L = x'^2/2 - x^2/2; init x = 4
        friction f: abs(x' - 5 - sin(t)) along x' - 5 - sin(t)"""
    assert hamc.report("orbit", model, "--period", "2*pi")["state"]["x"] == pytest.approx(4, abs=1e-9)
    assert "it is the same after 6.283185307" in hamc("orbit", "model.ham", "--period", 6).stderr


@pytest.mark.parametrize("real", ["double", "float"])
def test_generated_code_passes_its_check(hamc, real):
    hamc("gen", hamc.model(TABLE), "--standalone", "--real", real)
    build_and_run(hamc.folder, ["-lm"], "table.c", "table_check.c", "ham_runtime.c")


def test_python_gives_the_forces_and_names_the_events(hamc):
    hamc("gen", hamc.model(TABLE), "--python")
    run(hamc.folder, "env", "CFLAGS=-O0", sys.executable, "-c", """if True:
        import pytest, table
        sim = table.Sim()
        sim.advance(0.1)
        assert sim.friction("cloth") == pytest.approx([-0.6, -0.8], abs=1e-14)
        assert (sim.friction("cushion"), sim.friction("blocks")) == (0, pytest.approx(-2))
        pytest.raises(ValueError, sim.friction, "felt")
        events = [(each.kind, each.surface) for each in table.simulate([0, 9])[1]]
        assert events == [("stick", "blocks"), ("impact", "cushion"), ("stick", "cloth")]""")


def test_the_new_words_still_name_variables_and_clauses_may_start_lines(hamc):
    rows, events = hamc.run("""
        param friction = 1, static = 2, along = 3
        coords stick, slip
        lagrangian L = stick'^2/2 + slip'^2/2 - stick
        wall floor: stick >= 0 restitution 0
            friction friction
            static static
            along slip'
        friction brake: friction static static
            along along*slip'
        surface mark: slip = along/8 when static > friction
        init slip' = 2""", "--to", 1)
    assert rows[-1]["slip"] == pytest.approx(0.5, abs=1e-13)
    assert [each["t"] for each in events if each["surface"] == "mark"] == [pytest.approx(0.25)]


def test_a_stick_on_two_fingers_that_nearly_meet_has_one_motion(hamc):
    """The fingers slide in turn, and close in on the centre. At the end they are 0.002 apart."""
    model = hamc.model("""
        param mu = 0.3, mus = 0.5, u = 0.01
        coords x, y, a
        lagrangian L = (x'^2 + y'^2 + a'^2/3)/2 - 10*y
        let glide = x'*cos(a) + y'*sin(a)
        wall l: y*cos(a) >= (x + 0.8 - u*t)*sin(a) restitution 0 friction mu static mus along glide - u*cos(a)
        wall r: y*cos(a) >= (x - 0.5 + u*t)*sin(a) restitution 0 friction mu static mus along glide + u*cos(a)
        init x' = -u""")
    assert "several accelerations" not in hamc("run", model, "--to", 64.9).stderr
