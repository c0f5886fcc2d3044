"""`hamc show`: what it prints must be true of the model, and solved only where that stays short."""
import pytest

from conftest import ROOT


def case(name):
    lines = (ROOT / f"tests/cases/{name}.ham").read_text().splitlines(True)
    return "".join(line for line in lines if "#!" not in line and not line.startswith("assert"))


def lines_of(report, kind):
    return [(line["left"], line["right"]) for s in report["sections"] if s["kind"] == kind for line in s["lines"]]


def test_hamiltons_equations(hamc):
    said = hamc("show", hamc.model(case("papers/pendulum"))).stdout
    assert "theta' = p/(m*l^2)" in said and "p' = -m*g*l*sin(theta)" in said and "p -> -e*p" in said


@pytest.mark.parametrize("name", ["papers/turntable", "rolling/sleigh", "rolling/cartesian_pendulum",
                                  "rolling/upright_disk", "rolling/double_pendulum", "proofs/kovalevskaya"])
def test_solved_equations_can_be_claimed(hamc, name):
    report = hamc.report("show", case(name))
    claims = [f"assert rate({left[:-1]}) == {right}\n" for left, right in lines_of(report, "flow")]
    claims += [f"assert {left} == {right}\n" for left, right in lines_of(report, "reactions")]
    assert claims
    hamc.report("check", case(name) + "".join(claims))


def test_a_derived_map(hamc):
    assert lines_of(hamc.report("show", case("papers/ball")), "map") == [("p", "-gamma*p")]


def test_a_long_chain_stays_a_linear_system(hamc):
    rows = lines_of(hamc.report("show", case("rolling/chain"), "-D", "N=4"), "flow")
    assert len(rows) == 4 and all(f"q[{i}]''" in left for left, _ in rows for i in range(1, 5))


def test_latex(hamc):
    said = hamc("show", hamc.model(case("rolling/turntable_rim")), "--latex").stdout
    assert r"\ddot{x} &=" in said and r"\Omega" in said and r"\mapsto" in said
    assert said.count("{") == said.count("}") and said.count(r"\begin{align*}") == said.count(r"\end{align*}")
