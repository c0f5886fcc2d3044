"""Output files, and an environment that fails: each fault gives the right result, or the right message."""
import os
import resource
import shutil
import signal
import stat
import subprocess
import time

import pytest
from conftest import HAMC, read_table
from samples import SPRING

SHORT = ["run", "model.ham", "--to", "1", "--every", "1"]
ENDLESS = {
    "run": ["run", "model.ham", "--to", "1e9", "--every", "0.1"],
    "sweep": ["sweep", "model.ham", "--to", "1", "--vary", "w=1:2:1e9", "--threads", "2"],
}


@pytest.fixture(autouse=True)
def model(hamc):
    return hamc.model(SPRING)


def start(hamc, *words):
    # A shell's background jobs, such as a test runner may be, ignore interrupts.
    return subprocess.Popen([HAMC, *words], cwd=hamc.folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))


def assert_whole_rows(data):
    lines = data.split(b"\n")
    assert len(lines) > 2 and lines[-1] == b"" and {line.count(b",") for line in lines[:-1]} == {lines[0].count(b",")}


def test_a_file_is_replaced_through_its_link_with_its_permissions(hamc):
    target = hamc.folder / "target.csv"
    target.write_text("old")
    target.chmod(0o640)
    (hamc.folder / "link.csv").symlink_to("target.csv")
    hamc(*SHORT, "-o", "link.csv")
    assert (hamc.folder / "link.csv").is_symlink() and stat.S_IMODE(target.stat().st_mode) == 0o640
    assert target.read_text() == hamc(*SHORT).stdout == hamc(*SHORT, "-o", "/dev/stdout").stdout


def test_a_named_pipe_stays_one(hamc):
    pipe = hamc.folder / "pipe"
    os.mkfifo(pipe)
    with start(hamc, *SHORT, "-o", "pipe"):
        assert len(read_table(pipe.read_text())) == 2
    assert pipe.is_fifo()


@pytest.mark.parametrize("words", ["-o model.ham", "--events ./link", "-o hard", "-o new --events ./new", "--events -"])
def test_nothing_is_written_over_the_model_or_another_output(hamc, model, words):
    (hamc.folder / "link").symlink_to(model)
    os.link(model, hamc.folder / "hard")
    hamc(*SHORT, *words.split(), status=2)
    assert model.read_text() == SPRING and sorted(os.listdir(hamc.folder)) == ["hard", "link", "model.ham"]


@pytest.mark.parametrize("path", ["missing/rows.csv", ".", "model.ham/rows.csv"])
def test_a_place_that_cannot_be_written(hamc, path):
    assert f"cannot write {path}" in hamc(*SHORT, "--events", "events.csv", "-o", path, status=5).stderr
    assert os.listdir(hamc.folder) == ["model.ham"]


@pytest.mark.parametrize("verb", ENDLESS)
def test_a_full_disk_leaves_the_old_file(hamc, verb):
    (hamc.folder / "rows.csv").write_text("old")
    done = hamc(*ENDLESS[verb], "-o", "rows.csv", "--events", "events.csv", status=5,
                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2 << 20, 2 << 20)))
    assert "cannot write rows.csv" in done.stderr and (hamc.folder / "rows.csv").read_text() == "old"
    assert sorted(os.listdir(hamc.folder)) == ["model.ham", "rows.csv"]


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize("words", [SHORT, ["--help"]])
def test_a_full_standard_output(hamc, words):
    with open("/dev/full", "w") as full:
        done = subprocess.run([HAMC, *words], cwd=hamc.folder, stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 5 and "No space left" in done.stderr


@pytest.mark.parametrize("verb", ENDLESS)
def test_a_closed_pipe_ends_it_quietly(hamc, verb):
    with start(hamc, *ENDLESS[verb], "--events", "events.csv") as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == -signal.SIGPIPE and os.listdir(hamc.folder) == ["model.ham"]


@pytest.mark.parametrize("verb", ENDLESS)
def test_an_interrupt_leaves_whole_rows_even_if_the_reader_has_stalled(hamc, verb):
    with start(hamc, *ENDLESS[verb]) as process:
        data = process.stdout.read(100000)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == -signal.SIGINT
        assert_whole_rows(data + process.stdout.read())


@pytest.mark.parametrize("verb", ENDLESS)
def test_an_interrupt_keeps_an_old_file_and_the_rows_of_a_new_one(hamc, verb):
    (hamc.folder / "events.csv").write_text("old")
    with start(hamc, *ENDLESS[verb], "-o", "rows.csv", "--events", "events.csv") as process:
        while process.poll() is None and not any(path.stat().st_size > 1000 for path in hamc.folder.glob(".hamc*")):
            time.sleep(0.005)
        process.send_signal(signal.SIGTERM)
        assert b"events.csv is unchanged" in process.stderr.read()
    assert (hamc.folder / "events.csv").read_text() == "old"
    assert_whole_rows((hamc.folder / "rows.csv").read_bytes())
    assert sorted(os.listdir(hamc.folder)) == ["events.csv", "model.ham", "rows.csv"]


@pytest.mark.skipif(not shutil.which("localedef"), reason="needs localedef")
def test_a_locale_with_a_decimal_comma(hamc):
    subprocess.run(["localedef", "-i", "de_DE", "-f", "ISO-8859-1", hamc.folder / "de_DE"], capture_output=True)
    german = {"LOCPATH": str(hamc.folder), "LC_ALL": "de_DE"}
    mark = subprocess.run(["locale", "decimal_point"], env={**os.environ, **german}, capture_output=True).stdout
    if mark != b",\n":
        pytest.skip("needs the sources of the locales")
    assert hamc(*SHORT, "--set", "x=0.5", env=german).stdout.splitlines()[1] == "0,0.5,0,0.125"
