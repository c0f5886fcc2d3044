"""Models as editors save them, and paths that are no model at all."""
import pytest

from conftest import read_table

MODEL = "param ω = 3 # in s⁻¹\nstate 𝑥\nflow\t𝑥′ = ω²\n"


def last_x(done):
    return read_table(done.stdout)[-1]["x"]


def run_bytes(hamc, content, status=0):
    (hamc.folder / "m.ham").write_bytes(content)
    return hamc("run", "m.ham", "--to", 1, status=status)


@pytest.mark.parametrize("encoding, mark, line_end", [
    ("utf-8", "\ufeff", "\n"), ("utf-8", "", "\r\n"), ("utf-8", "", "\r"), ("utf-16-le", "\ufeff", "\r\n"),
    ("utf-16-be", "\ufeff", "\n"), ("utf-16-le", "", "\n"), ("utf-16-be", "", "\r"),
])
def test_encodings_and_line_ends(hamc, encoding, mark, line_end):
    text = mark + MODEL.replace("\n", line_end)
    done = run_bytes(hamc, text.rstrip().encode(encoding))
    assert last_x(done) == 9 and done.stderr == ""
    assert run_bytes(hamc, (text + "init y = 1").encode(encoding), status=2).stderr.startswith("m.ham:4:6: error")


def test_latin_1_is_read_with_a_warning(hamc):
    done = run_bytes(hamc, "# Hénon\nparam µ = 3\nstate x\nflow x’ = 2·mu² – 1\n".encode("cp1252"))
    assert last_x(done) == 17
    assert done.stderr.startswith("m.ham:1:4: warning") and "Latin-1" in done.stderr


@pytest.mark.parametrize("content, cause", [
    (MODEL.encode("utf-32"), "UTF-32"), (MODEL.encode() + b"\0", "NUL"), (b"\x7fELF\2\1\1" + bytes(99), "binary"),
])
def test_what_is_not_text(hamc, content, cause):
    assert cause in run_bytes(hamc, content, status=2).stderr


@pytest.mark.parametrize("path, cause", [(".", "directory"), ("absent.ham", "No such file"), ("/dev/zero", "16 MiB")])
def test_what_is_not_a_model_file(hamc, path, cause):
    assert cause in hamc("check", path, status=2, env={"LC_ALL": "C"}).stderr


def test_a_model_from_a_pipe(hamc):
    assert last_x(hamc("run", "/dev/stdin", "--to", 1, input=MODEL)) == 9
