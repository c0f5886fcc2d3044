"""Integrates a flow with SciPy's DOP853, and finds out how far the result can be trusted."""
# SymPy has no type annotations.
# mypy: allow-untyped-calls
import math
import warnings
from dataclasses import dataclass

import numpy
import sympy
from scipy.integrate import ode

from runs.flow import Flow, S, V, X
from runs.runner import Array, Values
from terms import symbol

NUDGE = 1e-10  # of the start of the second integration, which shows how fast errors grow
HORIZON = 100  # rows are trusted until errors have grown by this factor
WILD = 1e3  # a state beyond this is on its way to blow up
MOST_STEPS = 5000  # between two rows; a flow that needs more is stiff


@dataclass(frozen=True)
class Trajectory:
    """The rows that can be trusted, each with the factor by which an error at the start may have grown there."""
    states: Array
    growth: Array


class Reference:
    def __init__(self, flow: Flow) -> None:
        self.flow = flow
        arguments = [S.value, X.value, V.value, *(symbol(name).value for name in flow.parameter_names)]
        rates = [rate.value for rate in flow.rates]
        self.rates = sympy.lambdify(arguments, rates, "math")
        u = flow.feature.value if flow.feature else sympy.Integer(0)
        self.feature = sympy.lambdify(arguments, [u, u.diff(S.value) + u.diff(X.value) * rates[0]], "math")

    def integrate(self, values: Values, times: Array, nudge: float, tolerance: float, longest_step: float) -> Array:
        """Rows that the integration does not reach are NaN."""
        parameters = [values[name] for name in self.flow.parameter_names]

        def rates(s: float, state: Array) -> list[float]:
            try:
                return [float(rate) for rate in self.rates(s, *state.tolist(), *parameters)]
            except (ArithmeticError, ValueError, TypeError):
                return [math.nan, math.nan]

        solver = ode(rates).set_integrator("dop853", rtol=tolerance, atol=tolerance / 10, max_step=longest_step,
                                           nsteps=MOST_STEPS + int(times[1] / longest_step))
        solver.set_initial_value([values["x"] - nudge * math.tanh(values["x"]), values["v"] * (1 + nudge)])
        rows = numpy.full((len(times), 2), math.nan)
        for i, time in enumerate(times):
            while solver.t < time * (1 - 1e-14):
                # One call covers at most half the way to a narrow feature, so that no step can leap over it.
                distance, pace = self.feature(solver.t, *solver.y.tolist(), *parameters)
                reach = solver.t + (1 + abs(distance)) / (2 * abs(pace) + 1e-300)
                with warnings.catch_warnings(action="ignore"):
                    solver.integrate(reach if reach < time * (1 - 1e-9) else time)
                if not solver.successful() or not abs(solver.y).max() < WILD:
                    return rows
            rows[i] = solver.y
        return rows

    def trajectory(self, values: Values, times: Array, longest_step: float) -> Trajectory:
        if self.flow.solution:
            known = {symbol(name).value: values[name] for name in self.flow.parameter_names}
            states = [[float(each.value.evalf(30, subs=known | {S.value: time})) for each in self.flow.solution]
                      for time in times]
            return Trajectory(numpy.array(states), numpy.ones(len(times)))
        fine = self.integrate(values, times, 0, 1e-13, longest_step)
        other = self.integrate(values, times, NUDGE, 7e-13, 1.7 * longest_step)
        spread = abs(fine - other).max(axis=1) / (1 + abs(fine).max(axis=1))
        growth = 1 + numpy.maximum.accumulate(spread) / NUDGE
        return Trajectory(fine[growth < HORIZON], growth[growth < HORIZON])
