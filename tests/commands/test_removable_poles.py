"""A motion gets past a point where a formula is 0/0. If hamc finds no limit there, the run may stop instead, but is
never held up or turned round."""
import mpmath
import numpy
import pytest
from scipy.integrate import fixed_quad

from conftest import read_table

QUOTIENTS = {
    "(exp(x) - 1)/x": lambda x: mpmath.expm1(x) / x,
    "(1 - cos(x))/x^2": lambda x: (1 - mpmath.cos(x)) / x ** 2,
    "1/tanh(x) - 1/x": lambda x: mpmath.coth(x) - 1 / x,
    "(sqrt(1 + x^2) - 1)/x^2": lambda x: 1 / (mpmath.sqrt(1 + x ** 2) + 1),
}

# For each use of a quotient f: the model, and how the speed of x depends on f, for the speed 2 at x = a.
USES = {
    "flow": ("state x\nflow x' = 2 + F\ninit x = a", lambda f, x, a: 2 + f(x)),
    "potential": ("coords x\nlagrangian L = x'^2/2 - F\ninit x = a, x' = 2",
                  lambda f, x, a: mpmath.sqrt(4 + 2 * (f(a) - f(x)))),
    "wire": ("coords x, y\nlagrangian L = (x'^2 + y'^2)/2\nconstraint y = F\ninit x = a, y = F, x' = 2",
             lambda f, x, a: 2 * mpmath.hypot(1, mpmath.diff(f, a)) / mpmath.hypot(1, mpmath.diff(f, x))),
}


@pytest.mark.parametrize("use", USES)
@pytest.mark.parametrize("quotient", QUOTIENTS)
@mpmath.workdps(60)
def test_the_time_is_that_of_the_way_gone(hamc, quotient, use):
    text, speed = USES[use]
    model = "param a = -1\n" + text.replace("F", f"({quotient})")
    starts = [-1, -0.8, -0.6, -0.4]
    ends = [hamc.run(model, "--to", 0.7, "--every", 0.7, "--set", f"a={a}", status=None)[0][-1] for a in starts]
    ends += read_table(hamc("sweep", hamc.model(model), "--to", 0.7, "--vary", "a=-1:-0.4:4", status=None).stdout)
    assert len(ends) == 2 * len(starts)
    for start, end in zip(2 * starts, ends):
        assert end["t"] == 0.7 or ("sqrt" in quotient and abs(end["x"]) < 0.01)
        time, _ = fixed_quad(numpy.vectorize(lambda x: float(1 / speed(QUOTIENTS[quotient], mpmath.mpf(x), start))),
                             start, end["x"], n=30)
        assert end["t"] == pytest.approx(time, abs=1e-8)


def test_a_start_where_rounding_outweighs_the_force_is_refused(hamc):
    model = "coords x\nlagrangian L = x'^2/2 - (sqrt(1 + x^2) - 1)/x^2\ninit x = 1e-7, x' = 1"
    assert [row["t"] for row in hamc.run(model, "--to", 1, status=4)[0]] == [0]
