"""One model of each family of `make fuzz-runs`, against the laws of mechanics and independent methods."""
import os
import subprocess
import sys

import pytest

from conftest import HAMC, ROOT


def try_runs(folder, *options):
    """Returns how many were tried, and how many rows were confirmed. The time allowed is only there to end a hang."""
    done = subprocess.run([sys.executable, "-B", "-m", "runs", "--hamc", HAMC, "--keep", folder, "--seconds", "20",
                           "--scenes", "0", "--flows", "0", "--machines", "0", *options],
                          capture_output=True, text=True,
                          env={**os.environ, "PYTHONPATH": str(ROOT / "tests" / "fuzz")})
    assert done.returncode == 0, done.stdout + done.stderr
    totals = next(line for line in done.stdout.splitlines() if line.startswith("all"))
    tried, _, confirmed, _ = map(int, totals.split()[1:])
    return tried, confirmed


@pytest.mark.parametrize("sort, count, least_rows",
                         [("scenes", 105, 40000), ("flows", 150, 4500), ("machines", 125, 10000), ("roughs", 30, 6000)])
def test_random_runs_obey_the_laws_and_agree_with_independent_methods(tmp_path, sort, count, least_rows):
    tried, confirmed = try_runs(tmp_path, f"--{sort}", str(count))
    assert tried == count and confirmed >= least_rows


def test_disks_slide_on_in_long_steps_after_a_stack_beside_them_has_come_to_rest(tmp_path):
    """The stack's series are all noise, and the same in every step."""
    tried, confirmed = try_runs(tmp_path, "--scene", "1678")
    assert tried == 1 and confirmed >= 400


def test_tables_whose_feet_barely_give_way(tmp_path):
    """The forces of the first have next to no room. The second begins to turn about a point near one foot."""
    tried, confirmed = try_runs(tmp_path, "--rough", "943", "--rough", "1190")
    assert tried == 2 and confirmed >= 400


def test_rods_whose_rattling_in_a_jam_hovers_just_above_rounding(tmp_path):
    tried, confirmed = try_runs(tmp_path, "--rough", "3217", "--rough", "3369")
    assert tried == 2 and confirmed >= 400


def test_the_time_stepper_keeps_a_disk_stuck_that_needs_its_static_bound_in_a_drum(tmp_path):
    tried, confirmed = try_runs(tmp_path, "--rough", "3457", "--rough", "3459")
    assert tried == 2 and confirmed >= 500


def test_a_disk_is_said_to_roll_while_another_leans_on_a_wall_with_no_load(tmp_path):
    tried, confirmed = try_runs(tmp_path, "--rough", "5603")
    assert tried == 1 and confirmed >= 200
