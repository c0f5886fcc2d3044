"""Bad models, and the exact messages that they get.

A case in tests/diagnostics is a line "== title", with "| options" if it has any, the model, a line "--", and the
messages. The exit status must be 2 if they hold an error, and 0 if not.
"""
import re

import pytest

from conftest import ROOT


def read_cases():
    for path in sorted((ROOT / "tests" / "diagnostics").glob("*.txt")):
        for case in re.split(r"^== ", path.read_text("utf-8"), flags=re.M)[1:]:
            heading, body = case.split("\n", 1)
            title, _, options = heading.partition(" | ")
            text, messages = re.split(r"^--\n", body, flags=re.M)
            yield pytest.param(text, options.split(), messages.rstrip("\n") + "\n", id=title)


@pytest.mark.parametrize("text, options, messages", read_cases())
def test_messages(hamc, text, options, messages):
    done = hamc("show", hamc.model(text, "m.ham").name, *options, status=2 if "error: " in messages else 0)
    assert done.stderr == messages


def test_a_long_line_is_clipped_around_the_place(hamc):
    terms = "θ + " * 5000
    done = hamc("show", hamc.model(f"state θ\nflow θ' = {terms}oops + {terms}1\n").name, status=2)
    heading, quoted, caret = done.stderr.splitlines()
    assert heading.startswith("model.ham:2:20011: ")
    assert len(quoted) < 200 and quoted.index("oops") == caret.index("^")


def test_control_characters_are_never_echoed(hamc):
    done = hamc("show", hamc.model("state x\nflow x' = \x1b[2J # \x07\u202e\x9b\n", "a\x1b.ham"), status=2)
    assert "U+001B" in done.stderr
    assert not set(done.stderr) & set("\x1b\x07\u202e\x9b")
