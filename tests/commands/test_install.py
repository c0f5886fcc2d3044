"""Installs hamc from its archive and from a clone, deletes the source, and uses what is left."""
import math
import os
import shutil
import subprocess

import pytest

from conftest import ROOT, read_table

MODEL = """
model spring
coords x
momenta p
hamiltonian H = p^2/2 + x^2/2
wall stop: x >= 0 { p -> -p }
assert hybrid H
init x = 1
"""
# The make that runs the tests must not hand its own settings down.
ENVIRONMENT = {name: value for name, value in os.environ.items()
               if name not in ("MAKEFLAGS", "MFLAGS", "MAKELEVEL", "BUILD", "CC", "CFLAGS")}


def shell(command, folder, **more):
    done = subprocess.run(command, shell=True, cwd=folder, env={**ENVIRONMENT, **more}, capture_output=True, text=True)
    assert done.returncode == 0, f"{command}\n{done.stdout[-2000:]}{done.stderr[-2000:]}"
    return done.stdout


def from_archive(folder):
    shell(f"make dist BUILD={folder}/dist", ROOT)
    shell("tar -xzf dist/hamc-*.tar.gz && mv hamc-* source", folder)


def from_clone(folder):
    if not (ROOT / ".git").exists():
        pytest.skip("this tree is not a git repository")
    shell(f"git clone -q {ROOT.as_uri()} source", folder)


def files_under(folder):
    return sorted(path.relative_to(folder) for path in folder.rglob("*") if not path.is_dir())


@pytest.mark.parametrize("fetch, compiler", [(from_archive, "gcc"), (from_clone, "clang")])
def test_an_installed_hamc_needs_no_source(tmp_path, fetch, compiler):
    source, prefix = tmp_path / "source", tmp_path / "prefix"
    fetch(tmp_path)
    make = f"make CC={compiler} CFLAGS=-O0"
    shell(f"{make} install PREFIX={prefix}", source)
    shell(f"{make} install PREFIX=/opt/hamc 'DESTDIR={tmp_path}/staging area'", source)
    assert files_under(tmp_path / "staging area/opt/hamc") == files_under(prefix)
    shell(f"{make} uninstall PREFIX=/opt/hamc 'DESTDIR={tmp_path}/staging area'", source)
    assert files_under(tmp_path / "staging area") == []
    if fetch is from_clone:
        assert "completely integrable" in shell(f"{make} demo", source)
    shutil.rmtree(source)

    def use(command):
        return shell(command, tmp_path, PATH=f"{prefix}/bin:{os.environ['PATH']}",
                     PKG_CONFIG_PATH=f"{prefix}/lib/pkgconfig", MANPATH=f"{prefix}/share/man")

    (tmp_path / "spring.ham").write_text(MODEL)
    assert use("hamc --version").split()[1] == use("pkg-config --modversion hamc").strip()
    assert "proved" in use("hamc check spring.ham")
    use("hamc gen spring.ham -o c && cc c/*.c $(pkg-config --cflags --libs hamc) -o check && ./check")
    assert read_table(use("hamc run spring.ham --to 2"))[-1]["x"] == pytest.approx(-math.cos(2), abs=1e-14)
    assert "lyapunov" in use("man hamc")
    assert "hamc" in use(f"bash -c '. {prefix}/share/bash-completion/completions/hamc && complete -p hamc'")
