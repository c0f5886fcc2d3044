"""A few of the random models of `make fuzz`, against SymPy and SciPy."""
import subprocess
import sys

from conftest import HAMC, ROOT


def test_random_models_agree_with_an_independent_evaluation(tmp_path):
    done = subprocess.run([sys.executable, "-B", ROOT / "tests" / "fuzz" / "compare.py", "--hamc", HAMC, "--count", "4",
                           "--keep", tmp_path], capture_output=True, text=True)
    assert done.returncode == 0 and "4 agreed" in done.stdout, done.stdout + done.stderr
