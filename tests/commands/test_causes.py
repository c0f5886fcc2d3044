"""A run that must stop names the operation that stops it, and points at its line."""
import re

import pytest

# x falls from 1 to 0 in the time 1. Line 4 has operations of each kind that stay harmless, and line 5 the culprit.
FALL = """state x, y, z, still
init x = 1
flow x' = -1, still' = 0
flow z' = log(x + 5) + 1/(x + 4) + sqrt(x + 3) + asin(x/9) + tan(x/9) + (x + 6)^-2 + 1/(1 + exp(2000*x))
"""


def complaint(hamc, model, *words, verb="run", status=4):
    """The line and the words of the message about the end of the run."""
    done = hamc(verb, hamc.model(model), "--to", 2, *words, status=status)
    found = re.search(r"^(?:.*model\.ham:(\d+):\d+|hamc): \w+: the run stopped at (.*)", done.stderr, re.MULTILINE)
    return int(found[1] or 0), found[2]


@pytest.mark.parametrize("culprit, words", [
    ("log(x)", "the argument of log(x) reaches 0"),
    ("y/x + 1/x", "the divisor x reaches 0"),
    ("1/(2*x*(x + 7))", "the divisor (2*x*(x + 7)) reaches 0"),
    ("1/sqrt(x)", "the divisor sqrt(x) reaches 0"),
    ("1/(1 - t)^2", "the divisor (1 - t)^2 reaches 0"),
    ("x^-3", "the base of the power x^-3 reaches 0"),
    ("x^(3/2)", "the base of the power x^(3/2) reaches 0"),
    ("sqrt(x)", "the argument of sqrt(x) reaches 0"),
    ("x*sqrt(x)", "the argument of sqrt(x) reaches 0"),
    ("asin(t)", "the argument of asin(t) reaches 1 or -1"),
    ("acosh(1 + x)", "the argument of acosh(1 + x) reaches 1"),
    ("atanh(x - 1)", "the argument of atanh(x - 1) reaches 1 or -1"),
    ("tan(pi*t/2)", "tan(pi*t/2) reaches a pole"),
    ("cot(x)", "cot(x) reaches a pole"),
    ("sum(i in 1..3, 1/(t - i))", "the divisor (t - i) (i = 1) reaches 0"),
])
def test_the_function_and_its_line(hamc, culprit, words):
    line, message = complaint(hamc, FALL + f"flow y' = {culprit}")
    assert line == 5 and words in message


def test_a_start_on_the_rim_of_a_bowl(hamc):
    line, message = complaint(hamc, "coords x, y\nlagrangian L = (x'^2 + y'^2)/2 - y\n"
                                    "wall bowl: y >= -sqrt(1 - x^2) restitution 0\ninit x = 1")
    assert line == 3 and "no gradient where the argument of sqrt(1 - x^2) reaches 0" in message


@pytest.mark.parametrize("method", ["rk8pd", "bsimp", "msbdf"])
def test_with_another_method(hamc, method):
    line, message = complaint(hamc, FALL + "flow y' = log(x)", "--method", method, "--tol", 1e-8)
    assert line == 5 and "log(x)" in message


@pytest.mark.parametrize("definition, use", [("let V(u)", "V(2*x)"), ("let V(u)", "V'(x)"), ("function V(u)", "V(2*x)"),
                                             ("function V(u)", "V'(x)")])
def test_inside_a_definition(hamc, definition, use):
    line, message = complaint(hamc, FALL + f"{definition} = log(u)\nflow y' = {use}")
    assert line == 5 and "log(u)" in message


def test_backwards_in_time(hamc):
    line, message = complaint(hamc, FALL + "flow y' = log(t - 2.5)", "--from", 3)
    assert line == 5 and "log(t - 2.5)" in message


def test_a_collision_names_the_potential_and_not_its_derivative(hamc):
    model = "coords x, y\nmomenta p, r\nlet V = -1/sqrt(x^2 + y^2)\nhamiltonian H = (p^2 + r^2)/2 + V\ninit x = 1"
    line, message = complaint(hamc, model)
    assert line == 3 and "the divisor sqrt(x^2 + y^2) reaches 0" in message


def test_a_plain_blow_up_blames_no_function(hamc):
    line, message = complaint(hamc, "state x, y\nflow x' = x^2, y' = log(x) + 1/x + sqrt(5 - t)\ninit x = 1")
    assert line == 0 and "blow-up" in message and "reaches" not in message


@pytest.mark.parametrize("statement, words", [
    ("surface s: tan(pi*t/2) = -1", "tan(pi*t/2) reaches a pole"),
    ("surface s: x = 0.5 { y -> log(x - 1) }", "the argument of log(x - 1) is beyond 0"),
    ("output o = sqrt(x + 2) + sqrt(x - 0.0005)", "the argument of sqrt(x - 0.0005) is beyond 0"),
])
def test_outside_the_flow(hamc, statement, words):
    line, message = complaint(hamc, FALL + statement + "\nflow y' = 0")
    assert line == 5 and words in message


def test_the_kink_of_the_flow_and_not_that_of_a_surface(hamc):
    """The crossings of a twisting controller accumulate."""
    model = ("state x, v\nsurface fast: abs(v) = 5\nlet drag = v*abs(v)\n"
             "flow x' = v, v' = -drag - 2*sign(x) - sign(v)\ninit v = 1")
    line, message = complaint(hamc, model)
    assert line == 4 and ("sign(v)" in message or "sign(x)" in message) and "abs" not in message


def test_the_first_failure_of_a_sweep(hamc):
    model = FALL + "param a = 0, b = 2*a\nflow y' = log(x + b)"
    line, message = complaint(hamc, model, "--vary", "a=1:0.25:2", verb="sweep", status=None)
    assert line == 6 and "log(x + b)" in message
