"""A runtime that is built for one model, by -DHAM_ONLY_MODEL."""
import subprocess

import pytest
from conftest import ROOT

MAIN = """
#include "m.h"
#include <stdio.h>
int main(void) {
    static double par[m_NPARAM + 1], x[m_NSTATE];
    static m_sim sim;
    m_defaults(par), m_init(0, x, par);
    ham_status status = m_start(&sim, 0, x, par);
    printf("%d\\n", status);
    do {
        status = m_advance(&sim, 6, 0);
        printf("%d %a\\n", status, m_time(&sim));
    } while (status == HAM_EVENT);
    for (int i = 0; i < m_NSTATE && status == HAM_OK; i++)
        printf("%a\\n", m_state(&sim)[i]);
}
"""


def output_of(folder, *words):
    (folder / "main.c").write_text(MAIN)
    subprocess.run(["cc", "-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror", *words, "main.c", "m.c",
                    "ham_runtime.c", "-lm"], cwd=folder, check=True)
    return subprocess.run(["./a.out"], cwd=folder, capture_output=True, text=True, check=True).stdout.splitlines()


@pytest.mark.parametrize("model", ["impacts/sliding_off_a_dome", "switching/sliding_relay"])
def test_it_gives_the_same_bits(hamc, model):
    """Both have one contact, but only for the wall is that a row of the complementarity problem."""
    hamc("gen", ROOT / "models" / f"{model}.ham", "--name", "m", "--standalone")
    shared = output_of(hamc.folder)
    assert shared[1].startswith("1 ") and any(line.startswith("0 ") for line in shared)
    assert output_of(hamc.folder, "-DHAM_ONLY_MODEL=m_model") == shared


def test_it_refuses_another_model(hamc):
    hamc("gen", ROOT / "models/papers/ball.ham", "--name", "m", "--standalone")
    hamc("gen", ROOT / "models/papers/disk.ham", "--name", "other")
    assert output_of(hamc.folder, "-DHAM_ONLY_MODEL=other_model", "other.c") == ["-2", "-2 0x0p+0"]
