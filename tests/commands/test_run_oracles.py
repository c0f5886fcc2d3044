"""The checks of `make fuzz-runs` can fail: each catches a hamc that runs a slightly different model."""
import os
import subprocess
import sys

import pytest

from conftest import HAMC, ROOT

BALL_ON_WAVES, DISKS_ON_SPRINGS, COLUMN, FORMULA, TIMER = (
    "--scene=176", "--scene=190", "--scene=16", "--flow=1", "--flow=110")


def fuzz_runs(hamc, folder, seed):
    return subprocess.run([sys.executable, "-B", "-m", "runs", "--hamc", hamc, "--keep", folder, seed], text=True,
                          capture_output=True, env={**os.environ, "PYTHONPATH": str(ROOT / "tests" / "fuzz")})


@pytest.mark.parametrize("seed", [BALL_ON_WAVES, DISKS_ON_SPRINGS, COLUMN, FORMULA])
def test_the_true_model_passes(tmp_path, seed):
    done = fuzz_runs(HAMC, tmp_path, seed)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("seed, edit, kind", [
    (BALL_ON_WAVES, "s/>= 0/>= -1e-7/", "gap"),
    (BALL_ON_WAVES, "s/restitution e/restitution e*0.99999/", "impact"),
    (BALL_ON_WAVES, "$a force x1: 1e-7", "energy"),
    (BALL_ON_WAVES, "$a surface halt: t = 5 { stop }", "false stop"),
    (COLUMN, r"s/under1: y1/under1: 1.001*y1/", "complementarity"),
    (COLUMN, r"$a discrete n = 0\nsurface tick: sin(t) = 0 { n -> n + 1 }", "costly rest"),
    (COLUMN, r"$a surface idle: sin(6000*t) = 2", "crawl"),
    # A motion that is too fast obeys every law, so only the time-stepper can tell.
    (DISKS_ON_SPRINGS, r"s/H = \(.*\)/H = 1.5*(\1)/", "disagreement"),
    (FORMULA, "s/V' = /V' = 1.0001*/", "disagreement"),
    (TIMER, "s/n -> n + 1/n -> n + 2/", "crossings")])
def test_a_false_model_fails(tmp_path, seed, edit, kind):
    (tmp_path / "edit.sed").write_text(edit + "\n")
    impostor = tmp_path / "hamc"
    impostor.write_text(f'#!/bin/sh\nsed -f "{tmp_path}/edit.sed" "$2" > edited.ham\n'
                        f'shift 2\nexec "{HAMC}" run edited.ham "$@"\n')
    impostor.chmod(0o755)
    done = fuzz_runs(impostor, tmp_path, seed)
    assert done.returncode == 1 and done.stdout.startswith(kind + ":"), done.stdout + done.stderr
    kept, = tmp_path.glob("*.ham")
    assert f"run {kept} --to" in kept.read_text()
