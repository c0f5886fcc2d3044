"""The examples of tests/embedding, and what standalone output promises a linker."""
import math
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import HAMC, ROOT
from scipy.special import ellipkinc

STRICT = "-pedantic -Wall -Wextra -Werror"


def swing_time(energy):
    """From the bottom to the stop."""
    return ellipkinc(math.asin(math.sqrt(1 / energy)), energy / 2)


ENERGIES = [1 + 0.62 * 0.81**n for n in range(3)]
SWINGS = [swing_time(ENERGIES[0]), swing_time(ENERGIES[0]) + 2 * swing_time(ENERGIES[1])]
FALL = math.sqrt(2 / 9.81)


def run(folder, *words, succeeds=True):
    """Standard output, or all output of a command that must fail."""
    environment = {name: value for name, value in os.environ.items() if name not in ("MAKEFLAGS", "CC")}
    environment.update(HAMC=HAMC, CFLAGS=f"-std=c99 -O0 {STRICT}", CXXFLAGS=f"-std=c++11 {STRICT}")
    done = subprocess.run(list(map(str, words)), cwd=folder, env=environment, capture_output=True, text=True,
                          timeout=120)
    assert (done.returncode == 0) == succeeds, done.stdout[-2000:] + done.stderr[-2000:]
    return done.stdout if succeeds else done.stdout + done.stderr


def labelled(output):
    """The numbers of the lines `label number`, by label."""
    values = {}
    for label, number in re.findall(r"(?m)^([a-z_]+) (\S+)$", output):
        values.setdefault(label, []).append(float(number))
    return values


@pytest.fixture
def examples(tmp_path):
    return Path(shutil.copytree(ROOT / "tests" / "embedding", tmp_path / "examples"))


def follows_its_model(folder, build, program):
    def impacts():
        return [float(word) for word in run(folder, program).split()]

    model = folder / "../models/pendulum.ham"
    run(folder, *build)
    assert impacts() == pytest.approx([SWINGS[0], ENERGIES[1], SWINGS[1], ENERGIES[2]], abs=1e-13)
    model.write_text(model.read_text().replace("e = 0.9", "e = 1"))
    run(folder, *build)
    assert impacts()[:4] == pytest.approx([SWINGS[0], 1.62, 3 * SWINGS[0], 1.62], abs=1e-13)
    model.write_text(model.read_text() + "integral momentum = p\n")
    for _ in range(2):
        assert re.search(r"(?m)^\S*pendulum\.ham:12:\d+: error: ", run(folder, *build, succeeds=False))


def test_make(examples):
    follows_its_model(examples / "make", ["make"], "./swing")


def test_cmake(examples, tmp_path):
    package = tmp_path / "prefix/lib/cmake/hamc"
    package.mkdir(parents=True)
    shutil.copy(ROOT / "compiler/install/hamc-config.cmake", package)
    (tmp_path / "prefix/bin").mkdir()
    (tmp_path / "prefix/bin/hamc").symlink_to(HAMC)
    run(examples / "cmake", "cmake", "-B", "build", f"-DCMAKE_PREFIX_PATH={tmp_path}/prefix")
    follows_its_model(examples / "cmake", ["cmake", "--build", "build"], "build/swing")
    assert float(run(examples / "cmake", "build/swing_elastic").split()[1]) == pytest.approx(1.62)


def test_two_models_in_cxx(examples):
    run(examples / "two_models", "make")
    values = labelled(run(examples / "two_models", "./race"))
    assert values["pendulum"] == pytest.approx(SWINGS[:1], abs=1e-13)
    assert values["rest"] == pytest.approx([9 * FALL] * 2, abs=1e-10) and len(set(values["rest"])) == 1
    assert values["weight"] == pytest.approx([2 * 9.81] * 2)


def test_control_loop(examples):
    run(examples / "control", "make")
    values = labelled(run(examples / "control", "./balance"))
    assert len(values["contact"]) == 1 and values["contact"][0] < 1
    assert values["liftoff"] == pytest.approx([1], abs=1e-12)
    assert abs(values["theta"][0]) < 1e-6


def test_python(examples):
    folder = examples / "python"
    run(folder, HAMC, "gen", "../models/pendulum.ham", "--python", "--sensitivity")
    values = labelled(run(folder, sys.executable, "swing.py"))
    assert values["impact"] == pytest.approx(SWINGS, abs=1e-13)
    assert values["energy"] == pytest.approx(ENERGIES[2:], abs=1e-13)
    assert values["theta"] == pytest.approx([math.pi / 2], abs=1e-8)
    run(folder, sys.executable, "-c", """if True:
        import copy, numpy, pendulum, pytest
        pytest.raises(ValueError, pendulum.rhs, 0, [1, 2, 3])
        pytest.raises(TypeError, pendulum.defaults, mass=1)
        pytest.raises(pendulum.SimulationError, pendulum.Sim, 0, [3, 0])
        sim = pendulum.Sim()
        pytest.raises(RuntimeError, lambda: sim.event)
        sim.track()
        twin = copy.copy(sim)
        assert sim.advance(5) == twin.advance(5) == pendulum.Status.EVENT and sim.time == twin.time
        assert twin.advance(2) == pendulum.Status.OK
        assert numpy.linalg.det(twin.sensitivity()[0]) == pytest.approx(0.81)""")
    run(folder, sys.executable, "-m", "flake8", "--max-line-length=120", "pendulum.py")


def test_standalone_needs_only_libm_and_has_no_writable_data(hamc):
    hamc("gen", ROOT / "tests/embedding/models/ball.ham", "--standalone", "--sensitivity")
    sources = [path for path in hamc.folder.glob("*.c") if path.name != "ball_check.c"]
    # Position-independent code would keep its constant tables of pointers in a section that nm calls data.
    run(hamc.folder, "cc", "-fno-pic", "-fno-stack-protector", "-r", "-nostdlib", *sources, "-o", "all.o")
    symbols = [line.split()[-2:] for line in run(hamc.folder, "nm", "all.o").splitlines()]
    assert {kind for kind, _ in symbols} <= set("TtRrU")
    declared = set(re.findall(r"\w+", subprocess.run(["cc", "-std=c99", "-E", "-P", "-"], input="#include <math.h>",
                                                     capture_output=True, text=True, check=True).stdout))
    assert {name for kind, name in symbols if kind == "U" and not name.startswith("mem")} <= declared


@pytest.mark.parametrize("real, accuracy", [("float", 2e-5), ("double", 1e-13)])
def test_cortex_m4(examples, real, accuracy):
    folder = examples / "cortex_m4"
    values = labelled(run(folder, "make", "-s", "run", f"REAL={real}"))
    assert values["pendulum_impact"] == pytest.approx(SWINGS, abs=accuracy)
    assert values["ball_impact"][:10] == pytest.approx([FALL * (9 - 10 * 0.8**n) for n in range(1, 11)], abs=accuracy)
    assert values["ball_contact"] == pytest.approx([9 * FALL], abs=max(accuracy, 1e-10))
    assert values["servo_tick"] == pytest.approx([k / 10 for k in range(51)], abs=accuracy)
    assert values["servo_x"] == pytest.approx([0.8**50], rel=10 * accuracy)
    if real == "float":
        assert values["pendulum_state"][0] <= 2048 and values["pendulum_stack"][0] <= 1024
        # This processor has no double arithmetic of its own, so any would show as a call.
        assert not re.findall(r"__aeabi_(?:d\w+|\w+2d)\b", run(folder, "arm-none-eabi-nm", "float/libmodels.a"))


@pytest.mark.parametrize("statement, alone, kibibytes", [("surface floor: cos(theta) = 0", "1", 14),
                                                         ("wall floor: cos(theta) >= 0", "1", 20),
                                                         ("wall floor: cos(theta) >= 0", "", 24.5)])
def test_code_size(examples, statement, alone, kibibytes):
    model = examples / "models" / "pendulum.ham"
    model.write_text(model.read_text().replace("wall floor: cos(theta) >= 0", statement))
    output = run(examples / "cortex_m4", "make", "-s", "size", "MODELS=pendulum", f"ALONE={alone}")
    code, data, zeroes = map(int, output.splitlines()[-1].split()[:3])
    assert code <= kibibytes * 1024 and data == zeroes == 0


def test_friction_on_the_cortex_m4(examples):
    """The times come from matrix exponentials with located events."""
    shutil.copy(ROOT / "models" / "friction" / "woodpecker.ham", examples / "models")
    output = run(examples / "cortex_m4", "make", "-s", "run", "size", "PROGRAM=peck", "MODELS=woodpecker", "ALONE=1")
    strikes, code = labelled(output)["beak"], int(output.splitlines()[-1].split()[0])
    assert len(strikes) == 10
    assert [strikes[0], strikes[1], strikes[9]] == pytest.approx([0.080988805, 0.226841494, 1.394693951], abs=1e-5)
    assert code <= 40 * 1024


def test_python_names_the_switch_that_sticks(tmp_path):
    """A block with the speed 1 is braked by 2."""
    (tmp_path / "block.ham").write_text("state v\nflow v' = -2*sign(v)\ninit v = 1\n")
    run(tmp_path, HAMC, "gen", "block.ham", "--python")
    output = run(tmp_path, sys.executable, "-c", "import block; print(*block.simulate([0, 1])[1][0][:3])")
    assert output.split() == ["0.5", "stick", "v"]


def test_tracking_from_init_counts_a_start_that_is_solved_from_the_parameters(hamc):
    """On a circle of radius r, y is solved from the constraint and y' is completed from x'."""
    model = hamc.model("""
        param r = 5, a = 3, u = 2
        coords x, y; lagrangian L = (x'^2 + y'^2)/2
        constraint x^2 + y^2 = r^2
        init x = a, x' = u; guess y = 4""", "ring.ham")
    hamc("gen", model, "--python", "--sensitivity")
    run(hamc.folder, sys.executable, "-c", """if True:
        import numpy, pytest, ring
        sim = ring.Sim()
        sim.track(True)
        assert not sim.sensitivity()[1].any()
        sim.track_init()
        expected = [[0, 1, 0], [5 / 4, -3 / 4, 0], [0, 0, 1], [15 / 32, -25 / 32, -3 / 4]]
        assert sim.sensitivity()[1] == pytest.approx(numpy.array(expected), abs=1e-14)""")


def test_init_completes_no_velocity_by_mere_rounding(tmp_path):
    """The body turns about its foot, whose velocity is a difference of equal terms."""
    (tmp_path / "leg.ham").write_text("""
        param l = 0.7, lean = 0.3, spin = 1.3
        coords x, y, a, u, w
        lagrangian L = (3*(x'^2 + y'^2) + 0.7*a'^2 + 0.1*(u'^2 + w'^2))/2 - 3*y
        constraint u = x + l*sin(a), w = y - l*cos(a)
        init a = lean, x = -l*sin(lean), y = l*cos(lean), a' = spin, x' = -spin*l*cos(lean), y' = -spin*l*sin(lean)
        """)
    (tmp_path / "main.c").write_text("""
        #include "leg.h"
        int main(void)
        {
            ham_real x[10], par[3];
            leg_defaults(par);
            for (par[1] = 0.23f; par[1] < 1.5f; par[1] += 0.23f) {
                leg_init(0, x, par);
                if (x[8] != 0 || x[9] != 0)
                    return 1;
            }
            return 0;
        }
        """)
    for real in "double", "float":
        run(tmp_path, HAMC, "gen", "leg.ham", "--standalone", "--real", real)
        run(tmp_path, "cc", *(["-DHAM_FLOAT"] * (real == "float")), "main.c", "leg.c", "ham_runtime.c", "-lm")
        run(tmp_path, "./a.out")
