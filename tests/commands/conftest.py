"""What the tests of the commands share: the program, and a folder of their own to run it in."""
import csv
import io
import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
HAMC = os.environ.get("HAMC", str(ROOT / "build" / "hamc"))


def read_table(text):
    """The rows of a CSV text, as dictionaries, with numbers where a cell is one."""
    def cell(value):
        try:
            return float(value)
        except ValueError:
            return value
    return [{name: cell(value) for name, value in row.items()} for row in csv.DictReader(io.StringIO(text))]


class Hamc:
    """Runs the program in one folder. `status` is the exit status that it must give, or None for any."""

    def __init__(self, folder):
        self.folder = folder

    def __call__(self, *words, status=0, env=None, **options):
        done = subprocess.run([HAMC, *map(str, words)], cwd=self.folder, capture_output=True, encoding="utf-8",
                              errors="replace", timeout=300, env={**os.environ, **(env or {})}, **options)
        assert status in (None, done.returncode), f"exit {done.returncode}: {done.stderr[-2000:]}"
        return done

    def model(self, text, name="model.ham"):
        path = self.folder / name
        path.write_text(text, "utf-8")
        return path

    def run(self, text, *words, status=0):
        """The rows and the events of a run of this model."""
        done = self("run", self.model(text), *words, "--events", "events.csv", status=status)
        return read_table(done.stdout), read_table((self.folder / "events.csv").read_text("utf-8"))

    def report(self, verb, text, *words, status=0):
        return json.loads(self(verb, self.model(text), *words, "--json", status=status).stdout)


@pytest.fixture
def hamc(tmp_path):
    return Hamc(tmp_path)
