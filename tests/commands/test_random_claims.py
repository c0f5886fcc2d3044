"""A few of the random claims of `make fuzz`, whose truth is known by construction or by a counterexample."""
import subprocess
import sys

from conftest import HAMC, ROOT


def test_random_claims_get_no_wrong_verdict(tmp_path):
    done = subprocess.run([sys.executable, "-B", ROOT / "tests" / "fuzz" / "claims" / "verdicts.py", "--hamc", HAMC,
                           "--count", "3", "--keep", tmp_path], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    totals = next(line for line in done.stdout.splitlines() if line.startswith("all"))
    true_proved, _, _, false_refuted, _, _ = map(int, totals.split()[1:])
    assert true_proved >= 10 and false_refuted >= 10, done.stdout
