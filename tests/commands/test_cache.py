"""The cache of compiled models, watched through a compiler that logs its calls."""
import os
import signal
import stat
import subprocess
import time

import pytest
from conftest import HAMC, read_table

MODEL = "model line\nconst c = 2\nparam k = 1\nstate x\nflow x' = c*k\n"


class Workshop:
    """A cache and a compiler of the test's own. `prelude` is shell code that the compiler runs first."""

    def __init__(self, hamc):
        self.hamc, self.cache, self.log = hamc, hamc.folder / "cache" / "hamc", hamc.folder / "log"
        self.compiler = hamc.folder / "my cc"
        (hamc.folder / "tmp").mkdir()
        self.env = {"CC": f"'{self.compiler}' -pipe", "HAMC_CFLAGS": "-O0", "XDG_CACHE_HOME": str(self.cache.parent),
                    "TMPDIR": str(hamc.folder / "tmp")}
        hamc.model(MODEL)
        self.install()

    def install(self, prelude=""):
        self.compiler.write_text(f'#!/bin/sh\necho "$*" >> "{self.log}"\n{prelude}\nexec cc "$@"\n')
        self.compiler.chmod(0o755)

    def builds(self, *words, gives=2, **env):
        """How often a run calls the compiler."""
        self.log.write_text("")
        done = self.hamc("run", "model.ham", "--to", 1, *words, env={**self.env, **env})
        assert read_table(done.stdout)[-1]["x"] == pytest.approx(gives)
        return len(self.log.read_text().splitlines())

    def start(self):
        return subprocess.Popen([HAMC, "run", "model.ham", "--to", "1", "-o", "/dev/null"], cwd=self.hamc.folder,
                                env={**os.environ, **self.env})


@pytest.fixture
def shop(hamc):
    return Workshop(hamc)


def test_what_goes_into_the_key(shop):
    assert [shop.builds(), shop.builds(), shop.builds("--set", "k=3", gives=6)] == [1, 0, 0]
    assert shop.builds("-D", "c=5", gives=5) == 1
    assert shop.builds(HAMC_CFLAGS="-O0 -DOTHER") == 1 and "-DOTHER" in shop.log.read_text()
    shop.hamc.model(MODEL.replace("c = 2", "c = 7"))
    assert shop.builds(gives=7) == 1
    shop.install("# a new version")
    assert shop.builds(gives=7) == 1


@pytest.mark.parametrize("name, damage", [
    ("model.so", lambda path: path.write_bytes(path.read_bytes()[:5000])),
    ("model.so", lambda path: path.write_bytes(path.read_bytes().replace(b"line", b"lion"))),
    ("model.so", lambda path: path.chmod(0o777)),
    ("seal", lambda path: path.unlink()),
])
def test_a_damaged_entry_is_built_anew(shop, name, damage):
    shop.builds()
    damage(next(shop.cache.glob(f"*/{name}")))
    assert [shop.builds(), shop.builds()] == [1, 0]


def test_it_is_private_and_one_that_others_could_write_is_not_trusted(shop):
    shop.builds()
    assert all(stat.S_IMODE(path.stat().st_mode) & 0o077 == 0 for path in [shop.cache, *shop.cache.rglob("*")])
    shop.cache.chmod(0o777)
    assert shop.builds() == 1


def test_without_a_home_it_moves_to_the_temporary_directory(shop):
    homeless = {"XDG_CACHE_HOME": "", "HOME": str(shop.hamc.folder / "model.ham")}
    assert [shop.builds(**homeless), shop.builds(**homeless)] == [1, 0]
    assert os.listdir(shop.env["TMPDIR"]) == [f"hamc-cache-{os.geteuid()}"]


def test_the_least_recently_used_and_abandoned_builds_are_removed(shop):
    shop.builds()
    oldest, = shop.cache.iterdir()
    megabytes = sum(path.stat().st_size for path in oldest.iterdir()) / 2**20
    abandoned = shop.cache / "hamc-build-killed"
    abandoned.mkdir()
    for path in oldest, abandoned:
        os.utime(path, (0, 0))
    shop.builds("-D", "c=3", gives=3, HAMC_CACHE_MB=str(1.5 * megabytes))
    assert not oldest.exists() and len(os.listdir(shop.cache)) == 1


def test_concurrent_runs_leave_one_entry(shop):
    assert [process.wait() for process in [shop.start() for _ in range(4)]] == [0] * 4
    assert len(os.listdir(shop.cache)) == 1 and shop.builds() == 0


def test_an_interrupt_during_the_build_leaves_nothing(shop):
    shop.install("sleep 100")
    with shop.start() as process:
        while process.poll() is None and not shop.log.exists():
            time.sleep(0.005)
        process.terminate()
    assert process.returncode == -signal.SIGTERM and not os.listdir(shop.cache)


def test_a_compiler_that_cannot_tune_for_the_machine(shop):
    shop.install('case "$*" in *=native*) exit 1;; esac')
    assert shop.builds() > 1 and shop.builds() == 0


def test_a_missing_or_failing_compiler(shop):
    words = ["run", "model.ham", "--to", 1]
    assert "install gcc" in shop.hamc(*words, env={"CC": "no-such-compiler; true"}, status=5).stderr
    assert "-Ofast" in shop.hamc(*words, env={"HAMC_CFLAGS": "-Ofast"}, status=5).stderr
    shop.install("echo out of order >&2; exit 1")
    assert "out of order" in shop.hamc(*words, env=shop.env, status=5).stderr and not os.listdir(shop.cache)
