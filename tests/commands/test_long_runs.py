"""Runs that go on for long: a rest must cost next to nothing, and a timer must lose no tick in silence."""
import json
import struct
import subprocess
from fractions import Fraction

import pytest
from conftest import read_table

PLANE = "coords x, y\nmomenta px, py\nhamiltonian H = (px^2 + py^2)/2 + 9.81*y\n"
# Each model, and the values at which it comes to rest.
RESTS = {
    "groove": (PLANE + "wall a: y >= 2*x restitution 0.5\nwall b: y >= -3*x restitution 0.5\ninit x = 0.1, y = 1",
               {"x": 0, "y": 0, "lambda_a": 9.81 * 3 / 5, "lambda_b": 9.81 * 2 / 5}),
    "corner": (PLANE + "wall a: y >= abs(x) restitution 0.5\ninit x = 0.3, y = 1", {"y": 0, "lambda_a": 9.81}),
    "pendulum on a stop": ("coords q\nmomenta p\nhamiltonian H = p^2/2 - cos(q)\n"
                           "wall a: q >= pi/6 restitution 0.5\ninit q = 1", {"p": 0, "lambda_a": 0.5}),
    "rod on a stop": ("coords x, y\nlagrangian L = (x'^2 + y'^2)/2 - 2*y\nconstraint x^2 + y^2 = 1\n"
                      "wall a: x >= 0.6 restitution 0.5\ninit x = 0.8, y = -0.6", {"y": -0.8, "lambda_a": 1.5}),
    "empty tank": ("state h\nflow h' = -sqrt(h)\ninit h = 1", {"h": 0}),
}


@pytest.mark.parametrize("name", RESTS)
def test_a_long_rest_costs_almost_no_steps(hamc, name):
    text, expected = RESTS[name]
    steps = []
    for end in 100, 1e9:
        done = hamc("run", hamc.model(text + "\n"), "--to", end, "--every", end, "--stats", "--json")
        steps.append(json.loads(done.stderr[done.stderr.index("{"):])["steps"])
        last = read_table(done.stdout)[-1]
        assert {column: last[column] for column in expected} == pytest.approx(expected, abs=1e-13)
    assert steps[1] - steps[0] <= 30  # a doubling of the step for each of the 24 doublings of the time


TIMER = "model timer\nparam Ts = 0.001\ndiscrete k = 1\nstate x\nflow x' = 1\nsurface tick: t = k*Ts { k -> k + 1 }\n"
COUNTER = """
#include "timer.h"
#include <stdio.h>
#include <stdlib.h>

int main(int count, char **words)
{
    static float par[timer_NPARAM], x[timer_NSTATE];
    static timer_sim sim;
    timer_defaults(par);
    par[timer_P_Ts] = 1 / strtof(words[count - 1], NULL);
    timer_init(0, x, par);
    ham_status status = timer_start(&sim, 0, x, par);
    for (long second = 1, ticks = 0; second <= 1100 && status == HAM_OK; second++) {
        while ((status = timer_advance(&sim, (float)second, 0)) == HAM_EVENT)
            ticks++;
        printf("%d %.9g %ld\\n", status, timer_time(&sim), ticks);
    }
    return 0;
}
"""
HAM_OK, HAM_E_UNRESOLVED = 0, -10


def test_a_timer_in_float_loses_no_tick_in_silence(hamc):
    hamc("gen", hamc.model(TIMER), "--real", "float", "--standalone")
    hamc.model(COUNTER, "main.c")
    subprocess.run("cc -O1 main.c timer.c ham*.c -lm -o main", shell=True, cwd=hamc.folder, check=True)

    def end_of_run(hertz):
        output = subprocess.run(["./main", str(hertz)], cwd=hamc.folder, capture_output=True, text=True, check=True)
        for line in output.stdout.splitlines():
            status, time, ticks = map(float, line.split())
            assert abs(ticks - hertz * time) <= 1.5, line
        return status, time

    assert end_of_run(100) == (HAM_OK, 1100)
    # Near t = 1024, four roundings of t and of k*Ts add up to a millisecond.
    status, time = end_of_run(1000)
    assert (status, time) == (HAM_OK, 1100) or (status == HAM_E_UNRESOLVED and time > 500)


CLOCK = "model timer\ndiscrete odd = 0\nstate x\nflow x' = 1 - 2*odd\nclock tick: every 0.001 { odd -> 1 - odd }\n"
LAST_HOUR = """
#include "timer.h"
#include <stdio.h>

int main(void)
{
    static float par[1], x[timer_NSTATE];
    static timer_sim sim;
    long ticks = 0;
    ham_status status = timer_start(&sim, 23 * 3600, x, par);
    for (long second = 23 * 3600; second <= 24 * 3600 && status == HAM_OK; second++)
        while ((status = timer_advance(&sim, (float)second, 0)) == HAM_EVENT)
            ticks++;
    printf("%d %ld %.9g\\n", status, ticks, timer_state(&sim)[0]);
    return 0;
}
"""


def test_a_clock_in_float_keeps_every_tick_in_the_last_hour_of_a_day(hamc):
    """There a float tells times apart only by eight ticks, and the ticks' numbers are beyond 2^24."""
    hamc("gen", hamc.model(CLOCK), "--real", "float", "--standalone")
    hamc.model(LAST_HOUR, "main.c")
    subprocess.run("cc -O1 main.c timer.c ham*.c -lm -o main", shell=True, cwd=hamc.folder, check=True)
    output = subprocess.run(["./main"], cwd=hamc.folder, capture_output=True, text=True, check=True)
    status, ticks, x = map(float, output.stdout.split())
    period = Fraction(struct.unpack("f", struct.pack("f", 0.001))[0])
    assert (status, ticks) == (HAM_OK, 24 * 3600 // period - 23 * 3600 // period)
    assert abs(x) <= 0.002  # it goes up and down by turns, for equal times


HERTZ = """model ball
coords y
lagrangian L = y'^2/2 - 9.81*y - 2e11*max(0, -y)^2.5
surface top: y' = 0 when falling and y > 0 and t > 0.1 { stop }
"""
BOUNCE = """
#include "ball.h"
#include <stdio.h>

int main(void)
{
    static ball_sim sim;
    for (float height = 0.125f; height < 100; height *= 3) {
        const float par[] = {0}, x[] = {height, 0};
        ham_status status = ball_start(&sim, 0, x, par);
        while (status >= HAM_OK)
            status = ball_advance(&sim, 100, 0);
        printf("%d %.9g\\n", status, ball_state(&sim)[0] / height);
    }
}
"""


def test_hertz_contact_in_float_keeps_the_energy(hamc):
    """The contact is up to a million times shorter than the fall before it."""
    hamc("gen", hamc.model(HERTZ), "--real", "float", "--standalone")
    hamc.model(BOUNCE, "main.c")
    subprocess.run("cc main.c ball.c ham*.c -lm -o main", shell=True, cwd=hamc.folder, check=True)
    output = subprocess.run(["./main"], cwd=hamc.folder, capture_output=True, text=True, check=True)
    ends = [tuple(map(float, line.split())) for line in output.stdout.splitlines()]
    assert len(ends) == 7 and all(status == -1 and abs(share - 1) < 1e-3 for status, share in ends), ends


def test_a_tank_whose_feed_starts_as_rounding_takes_few_steps(hamc):
    """The level is that of SciPy's Radau, from the slow solution at t = 0.01."""
    result = hamc("run", hamc.model("state h\nflow h' = 1 - cos(t) - sqrt(h)"), "--to", 3, "--every", 3, "--stats")
    assert float(result.stdout.split(",")[-1]) == pytest.approx(1.33683689970718, abs=1e-12)
    assert int(result.stderr.split()[3]) < 1000
