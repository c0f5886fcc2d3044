"""`hamc find`. That each result is an integral is tested by the cases; here, that it is the right one."""
import pytest

from conftest import ROOT

KEPLER = (ROOT / "tests/cases/proofs/find_kepler.ham").read_text()
HENON_HEILES = (ROOT / "tests/cases/proofs/find_henon_heiles.ham").read_text()


def test_runge_lenz_is_recovered(hamc):
    found = hamc.report("find", KEPLER, "--degree", 3, "--with", "1/r")
    assert [d["degree"] for d in found["details"]] == [2, 2, 3, 3]
    first, second = found["integrals"][2:]
    hamc.report("check", KEPLER + f"assert ({first})^2 + ({second})^2 == m^2*k^2 + 2*m*H*(x*py - y*px)^2\n")


def test_products_are_named_as_such(hamc):
    found = hamc.report("find", KEPLER, "--degree", 4, "--with", "1/r")
    assert {d["name"] for d in found["details"] if d["is_product"]} == {"H^2", "H*F1", "F1^2"}


def test_one_parameter_is_solved_for(hamc):
    [solution] = hamc.report("find", HENON_HEILES, "--degree", 4, "--solve", "b")["solutions"]
    assert solution["condition"] == "b = 6" and len(solution["integrals"]) == 2


def test_the_three_integrable_cases_of_henon_heiles(hamc):
    found = hamc.report("find", HENON_HEILES, "--degree", 6, "--solve", "b", "--solve", "B")
    cases = {frozenset(s["condition"].split(" and ")) for s in found["solutions"]}
    assert {frozenset(c) for c in (["b = 6"], ["b = 1", "B = 1"], ["b = 16", "B = 16"])} <= cases
    assert all("b = 6" in case or case in ({"b = 1", "B = 1"}, {"b = 16", "B = 16"}) for case in cases)


def test_resonances_may_be_irrational(hamc):
    text = "param k = 1\nassume k > 0\ncoords x, y\nmomenta p, s\nhamiltonian H = (p^2 + s^2 + 2*x^2 + k^2*y^2)/2\n"
    [solution] = hamc.report("find", text, "--degree", 2, "--solve", "k")["solutions"]
    assert len(solution["integrals"]) == 4
    hamc.report("check", text + f"assert k == sqrt(2) when {solution['condition'].replace('=', '==')}\n")


def test_the_impacts_on_what_is_found(hamc):
    text = "param g = 1, e = 1/2\nassume g > 0, 0 < e < 1\ncoords x, y\nmomenta u, v\n" \
           "hamiltonian H = (u^2 + v^2)/2 + g*y\nwall floor: y >= 0 restitution e\n"
    found = hamc.report("find", text, "--degree", 2)
    grades = {i["integral"]: i["grade"] for i in found["impacts"]}
    assert found["integrals"][0] == "u" and grades["F1"] == "preserved" and grades["H"] == "joint"
    assert found["preserved"] == ["F1", "F1^2"]


def test_an_empty_basis_is_a_result(hamc):
    assert "No integral" in hamc("find", hamc.model("state x\nflow x' = -x\n"), "--degree", 3).stdout


def test_time_may_be_a_variable(hamc):
    found = hamc.report("find", "state x\nflow x' = -x\n", "--degree", 2, "--with", "exp(t)")
    assert found["integrals"] == ["x*exp(t)"]


@pytest.mark.parametrize("words, says", [
    ([], "--degree"), (["--degree", "-1"], "--degree"), (["--degree", "1/2"], "--degree"),
    (["--degree", "1000000"], "limit"), (["--degree", "2", "--with", "1/rr"], "rr"),
    (["--degree", "2", "--solve", "x"], "parameter"), (["--degree", "2", "--solve", "kk"], "kk"),
])
def test_bad_options(hamc, words, says):
    assert says in hamc("find", hamc.model(KEPLER), *words, status=2).stderr
